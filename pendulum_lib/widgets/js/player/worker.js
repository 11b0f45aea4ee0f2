/** Follows motions off the main thread, and reports when and where a guard rises through zero. */

/** @import { Job, Program } from "./types.js" */
import { compile } from "./compile.js";
import { adaptiveSteps } from "../motion/adaptive.js";
import { Breakdown } from "../motion/steppers.js";
import { Walk } from "../motion/walk.js";

const MAX_STEPS = 200_000;

/**
 * @param {Program} program
 * @param {number[]} p The parameters.
 * @param {Job} job
 * @returns {number[][]} For each crossing its time, then its dot. A motion that breaks down ends with NaN.
 */
export function crossings(program, p, { duration, tolerance, once }) {
  const walk = new Walk(program, p, tolerance);
  const steps = adaptiveSteps(program.tables, duration / 1000);
  const guards = walk.regime.values(0, walk.y).slice(0, program.modes[0].events.length);
  if (once && guards.some((guard) => guard > 0)) return [[0]];
  const found = [];
  try {
    for (let count = 0; walk.t < duration && !walk.stoppedBy; count++) {
      if (count > MAX_STEPS) throw new Breakdown();
      const known = walk.events.length;
      walk.advance(steps, duration, () => {});
      if (walk.events.length > known) found.push([walk.t, ...program.dot(walk.t, walk.y, p)]);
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
