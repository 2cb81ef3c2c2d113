/**
 * Wraps `work` so that one run is under way at a time. Calls that come meanwhile make one more run,
 * so a busy worker gets no backlog and the last call is never lost.
 */
export function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let [isRunning, isDue] = [false, false];
  return async () => {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isDue) {
        isDue = false;
        await work();
      }
    } finally {
      isRunning = false;
    }
  };
}
