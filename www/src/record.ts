import { windowOf } from "./custom-element.js";
import { StarwheelError } from "./errors.js";
import { positive, refuse } from "./input/values.js";

/** A video is gathered in memory, at about a megabyte a second. */
const MOST_SECONDS = 600;
const BITS_PER_SECOND = 8e6;

/**
 * A video of what `canvas` shows in the next `seconds`, in the browser's own format: WebM or MP4.
 * Aborting `signal` ends it early.
 */
export async function record(
  canvas: HTMLCanvasElement,
  seconds: number,
  signal?: AbortSignal,
): Promise<Blob> {
  if (positive("seconds", seconds) > MOST_SECONDS) {
    throw refuse("seconds", `at most ${MOST_SECONDS}`, seconds);
  }
  const window = windowOf(canvas);
  // A copy keeps its size, and gives frames while the canvas is still or belongs to a worker.
  const { width, height } = canvas;
  const copy = Object.assign(window.document.createElement("canvas"), { width, height });
  const context = copy.getContext("2d");
  let refresh = 0;
  const paint = () => {
    context?.clearRect(0, 0, width, height);
    context?.drawImage(canvas, 0, 0, width, height);
    refresh = window.requestAnimationFrame(paint);
  };
  const stream = copy.captureStream();
  const recorder = new MediaRecorder(stream, { videoBitsPerSecond: BITS_PER_SECOND });
  const recorded = new Promise<BlobEvent>((resolve) => {
    recorder.ondataavailable = resolve;
  });
  const stop = () => recorder.stop();
  recorder.start();
  paint();
  const timer = setTimeout(stop, 1000 * seconds);
  signal?.addEventListener("abort", stop);

  const { data } = await recorded;
  clearTimeout(timer);
  signal?.removeEventListener("abort", stop);
  window.cancelAnimationFrame(refresh);
  for (const track of stream.getTracks()) track.stop();
  if (data.size > 0) return data;
  throw new StarwheelError("unsupported", "no frame was recorded; keep the tab in view for longer");
}
