/** What a step may lose, and the steps of a fixed grid. */

/** @import { Field, Scheme, Sizes, Step, Steps, Tables } from "./types.js" */
import { combine, zeros } from "./linear.js";

export const ADAPTIVE = "adaptive";

/**
 * The error that a step may make on the state j, whose size is `y` within it.
 * @type {(sizes: Sizes, j: number, y: number, noise: number) => number}
 */
export const allowedError = ({ reached, scale, tolerance, noisiest }, j, y, noise) =>
  tolerance * (reached[j] + y) + Math.min(noise, noisiest * (scale[j] + y));

/** The motion cannot be computed further. The message says why, in French. */
export class Breakdown extends Error {}

/**
 * The grid starts afresh at each event. A time between two points is a side step.
 * @param {Tables} tables
 * @param {Scheme} scheme
 * @param {number} h
 * @param {number[]} scale The order of magnitude of each state.
 * @param {number} last The time not to pass.
 * @returns {Steps}
 */
export function fixedSteps({ tuning }, { a, b }, h, scale, last) {
  const c = a.map((row) => row.reduce((sum, weight) => sum + weight, 0));
  const implicit = a.some((row, i) => row.slice(i).some(Boolean));
  /** @type {Step | null} */
  let current = null;
  let [origin, count] = [0, 0];

  /** @type {(field: Field, t: number, y: number[], h: number) => number[]} */
  function advance(field, t, y, h) {
    const k = b.map(() => zeros(y));
    for (let iteration = 0; iteration < tuning.FIXED_ITERATIONS; iteration++) {
      const before = k.slice();
      for (let i = 0; i < a.length; i++) k[i] = field.rates(t + c[i] * h, combine(y, h, a[i], k));
      const settled = (/** @type {number[]} */ stage, /** @type {number} */ i) =>
        stage.every(
          (rate, j) => h * Math.abs(rate - before[i][j]) <= tuning.FINEST * (scale[j] + Math.abs(y[j])),
        );
      if (!implicit || k.every(settled)) return combine(y, h, b, k);
    }
    throw new Breakdown("l’équation implicite du schéma ne converge plus. Réduisez le pas.");
  }

  return {
    fixed: true,
    step(field, t, y) {
      if (current && t < current.end) return { ...current, start: t };
      if (!current) [origin, count] = [t, 0];
      const end = Math.min(origin + ++count * h, last);
      const at = (/** @type {number} */ time) => advance(field, t, y, time - t);
      return (current = { start: t, end, y: at(end), at, again: at });
    },
    retakesShorter: () => false,
    restart(event) {
      if (event) current = null;
    },
  };
}
