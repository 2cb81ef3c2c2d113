interface Task {
  isEdit: boolean;
  work(): void;
}

/**
 * Does work on a simulation in the order that it was given. An edit waits while a second worker is
 * stepping, and all later work waits behind it. No work may throw.
 */
export class Turns {
  readonly #isStepping: () => boolean;
  readonly #tasks: Task[] = [];
  #isHeld = false;
  #isWorking = false;

  constructor(isStepping: () => boolean) {
    this.#isStepping = isStepping;
  }

  add(task: Task): void {
    this.#tasks.push(task);
    this.resume();
  }

  /** Keeps later work waiting until the function that it returns is called. */
  hold(): () => void {
    this.#isHeld = true;
    return () => {
      this.#isHeld = false;
      this.resume();
    };
  }

  /** Does all the work whose turn has come. */
  resume(): void {
    if (this.#isWorking) return;
    this.#isWorking = true;
    try {
      const isDue = (task?: Task) => task && !this.#isHeld && !(task.isEdit && this.#isStepping());
      while (isDue(this.#tasks[0])) this.#tasks.shift()?.work();
    } finally {
      this.#isWorking = false;
    }
  }
}
