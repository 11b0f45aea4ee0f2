/** The workers of a survey. They get work only from a frame, so they rest when the player is out of sight. */

/** @import { Job, Survey } from "./types.js" */

/** @typedef {{job: Job, done: (crossings: number[][][]) => void}} Task */

const MOST_WORKERS = 4;
// One under way and one waiting: no idle time between frames, and little to throw away at a change.
const JOBS_EACH = 2;

export class Crew {
  /** @type {{worker: Worker, tasks: Task[]}[]} */
  #hands = [];
  failed = false;

  /**
   * @param {Survey} survey
   * @param {() => void} wake Asks for a frame.
   * @param {AbortSignal | undefined} signal
   */
  constructor(survey, wake, signal) {
    const address = URL.createObjectURL(new Blob([survey.worker], { type: "text/javascript" }));
    const count = Math.min(MOST_WORKERS, Math.max(1, navigator.hardwareConcurrency - 1 || 1));
    for (let i = 0; i < count; i++) {
      const hand = { worker: new Worker(address), tasks: /** @type {Task[]} */ ([]) };
      hand.worker.postMessage(survey.program);
      hand.worker.onmessage = ({ data }) => {
        hand.tasks.shift()?.done(data);
        wake();
      };
      hand.worker.onerror = () => {
        this.failed = true;
        wake();
      };
      signal?.addEventListener("abort", () => hand.worker.terminate());
      this.#hands.push(hand);
    }
  }

  /**
   * Hands out what it can.
   * @param {() => Task | undefined} next
   * @returns {boolean} Whether any work is under way.
   */
  feed(next) {
    for (let queued = 0; queued < JOBS_EACH; queued++) {
      for (const { worker, tasks } of this.#hands) {
        const task = tasks.length === queued ? next() : undefined;
        if (!task) continue;
        tasks.push(task);
        worker.postMessage(task.job);
      }
    }
    return !this.failed && this.#hands.some(({ tasks }) => tasks.length);
  }
}
