// Runs tasks of any kind on a number of engines, in the order given.

import { EngineThread } from "./engine-thread.js";

/**
 * @typedef {{message: string, mode: string | null, network?: () => Promise<ArrayBuffer>}} Job
 * @typedef {{job: Job, message: string, id?: string, onResult: (message: string) => void,
 *   onFailure: (error: Error) => void, onBeat?: () => void}} Task
 */

/** Each engine takes tens of megabytes, and a phone has few fast cores. */
const MOST_BY_DEFAULT = 8;
export const CORES = navigator.hardwareConcurrency || 2;
export const DEFAULT_THREADS = Math.min(CORES, MOST_BY_DEFAULT);

export class Pool {
  /** @type {EngineThread[]} */
  #idle;
  /** @type {Map<EngineThread, Task | null>} A cancelled task that is still running is null. */
  #busy = new Map();
  /** @type {Task[]} */
  #queue = [];

  /** @param {number} size */
  constructor(size) {
    this.size = size;
    this.#idle = Array.from({ length: size }, () => new EngineThread());
  }

  /** @param {Task} task */
  submit(task) {
    this.#queue.push(task);
    this.#dispatch();
  }

  /** @param {(task: Task) => boolean} isUnwanted */
  cancel(isUnwanted) {
    this.#queue = this.#queue.filter((task) => !isUnwanted(task));
    for (const [thread, task] of this.#busy) if (task && isUnwanted(task)) this.#busy.set(thread, null);
  }

  /** Frees every engine's memory. */
  stop() {
    this.cancel(() => true);
    for (const thread of [...this.#idle, ...this.#busy.keys()]) thread.stop();
  }

  #dispatch() {
    while (this.#idle.length && this.#queue.length) {
      this.#run(/** @type {EngineThread} */ (this.#idle.pop()), /** @type {Task} */ (this.#queue.shift()));
    }
  }

  /**
   * @param {EngineThread} thread
   * @param {Task} task
   */
  async #run(thread, task) {
    const { job } = task;
    const isWanted = () => this.#busy.get(thread) === task;
    this.#busy.set(thread, task);
    try {
      if (thread.job !== job) {
        await thread.call("job", job.message, { mode: job.mode, file: await job.network?.() });
        thread.job = job;
      }
      // A short task that nobody wants is left to end, since a new engine would take longer to start.
      const onNews = () => (isWanted() ? task.onBeat?.() : thread.stop());
      const result = isWanted() && await thread.call("task", task.message, { onNews });
      if (isWanted()) task.onResult(result);
    } catch (error) {
      if (isWanted()) task.onFailure(/** @type {Error} */ (error));
    }
    this.#busy.delete(thread);
    this.#idle.push(thread);
    this.#dispatch();
  }
}
