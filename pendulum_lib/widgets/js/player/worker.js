/** Follows motions off the main thread, and reports when and where a guard rises through zero. */

/** @import { Job, Program } from "./types.js" */
import { compile } from "./compile.js";
import { Breakdown, adaptiveStepper } from "./steppers.js";

const LOOKS = 6; // at the guard in each step, or one that rises and falls back would go unseen
const BISECTIONS = 30;
const MAX_STEPS = 200_000;

/**
 * @param {Program} program
 * @param {number[]} p The parameters.
 * @param {Job} job
 * @returns {number[][]} For each crossing its time, then its dot. A motion that breaks down ends with NaN.
 */
export function crossings(
  { adaptive, states, initial, rates, guard, dot },
  p,
  { duration, tolerance, once },
) {
  const scale = states.map((state) => state.scale);
  const stepper = adaptiveStepper(adaptive, scale, tolerance, duration / 1000);
  const f = (/** @type {number} */ t, /** @type {number[]} */ y) => rates(t, y, p);
  let y = initial(p);
  let [before] = guard(0, y, p);
  if (once && before >= 0) return [[0]];
  const found = [];
  try {
    for (let t = 0, steps = 0; duration - t > 1e-12 * duration; steps++) {
      if (steps > MAX_STEPS) throw new Breakdown();
      const { h, y: reached, within } = stepper.next(f, t, y, duration - t);
      for (let look = 1; look <= LOOKS; look++) {
        let [low, high] = [(look - 1) / LOOKS, look / LOOKS];
        const [after] = guard(t + high * h, within(high), p);
        if (before < 0 && after >= 0) {
          for (let i = 0; i < BISECTIONS; i++) {
            const middle = (low + high) / 2;
            if (guard(t + middle * h, within(middle), p)[0] < 0) low = middle;
            else high = middle;
          }
          found.push([t + high * h, ...dot(t + high * h, within(high), p)]);
          if (once) return found;
        }
        before = after;
      }
      [t, y] = [t + h, reached];
    }
  } catch (error) {
    if (!(error instanceof Breakdown)) throw error;
    found.push([NaN]);
  }
  return found;
}

/** The first message is the program; each of the others is a job, and gets an answer. */
export function serve() {
  /** @type {Program | null} */
  let program = null;
  addEventListener("message", ({ data }) => {
    const known = program;
    if (!known) program = /** @type {any} */ (compile(JSON.parse(data)));
    else postMessage(data.runs.map((/** @type {number[]} */ p) => crossings(known, p, data)));
  });
}
