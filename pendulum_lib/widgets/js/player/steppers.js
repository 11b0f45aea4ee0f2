/** Runge-Kutta steps, from the tables that Python uses. */

/** @import { EmbeddedScheme, Scheme } from "./types.js" */

/**
 * `jump` makes one step of length h. `next` chooses a step no longer than `longest`, and makes it.
 * Both throw a `Breakdown` when they cannot.
 * @typedef {(t: number, y: number[]) => number[]} Rates
 * @typedef {(share: number) => number[]} Within The state part of the way through a step.
 * @typedef {object} Stepper
 * @property {(f: Rates, t: number, y: number[], h: number) => number[]} jump
 * @property {(f: Rates, t: number, y: number[], longest: number) => {h: number, y: number[], within: Within}} next
 * @property {() => void} restart To be called after an event.
 */

export const ADAPTIVE = "adaptive";
const TOLERANCE = 1e-11;
// So short that a guard which leaves zero is seen before it comes back.
export const FIRST_STEP = 1e-9;
const MAX_ITERATIONS = 200;
const ROUND_OFF = 1e-14;

/** The motion cannot be computed further. The message says why, in French. */
export class Breakdown extends Error {}

/**
 * y + h Σ weights[i] k[i]
 * @param {number[]} y
 * @param {number} h
 * @param {number[]} weights
 * @param {number[][]} k
 */
function combine(y, h, weights, k) {
  const result = y.slice();
  for (let i = 0; i < weights.length; i++) {
    const weight = h * weights[i];
    const slope = k[i];
    if (weight) for (let j = 0; j < result.length; j++) result[j] += weight * slope[j];
  }
  return result;
}

/**
 * @param {number[][]} a
 * @returns {(f: Rates, t: number, y: number[], h: number, k: number[][]) => number[][]} One pass over the stages k.
 */
function sweeper(a, first = 0) {
  const c = a.map((row) => row.reduce((sum, weight) => sum + weight, 0));
  return (f, t, y, h, k) => {
    for (let i = first; i < a.length; i++) k[i] = f(t + c[i] * h, combine(y, h, a[i], k));
    return k;
  };
}

/**
 * @param {Scheme} scheme
 * @param {number} step
 * @param {number[]} scale The order of magnitude of each state.
 * @returns {Stepper}
 */
export function fixedStepper({ a, b }, step, scale) {
  const sweep = sweeper(a);
  const implicit = a.some((row, i) => row.slice(i).some(Boolean));
  /** @type {Stepper["jump"]} */
  const jump = (f, t, y, h) => {
    let k = b.map(() => y.map(() => 0));
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      const before = k;
      k = sweep(f, t, y, h, k.slice());
      const settled = (/** @type {number[]} */ stage, /** @type {number} */ i) =>
        stage.every(
          (rate, j) => h * Math.abs(rate - before[i][j]) <= ROUND_OFF * (scale[j] + Math.abs(y[j])),
        );
      if (!implicit || k.every(settled)) return combine(y, h, b, k);
    }
    throw new Breakdown("l’équation implicite du schéma ne converge plus. Réduisez le pas.");
  };
  return {
    jump,
    next(f, t, y, longest) {
      const h = Math.min(step, longest);
      return { h, y: jump(f, t, y, h), within: (share) => jump(f, t, y, share * h) };
    },
    restart() {},
  };
}

/**
 * Dormand and Prince's method of order 8, with its two error estimates and its interpolant of degree 7.
 * @param {EmbeddedScheme} scheme Its rows `a` are the stages, the result, then the interpolant's three stages.
 * @param {number[]} scale
 * @returns {Stepper}
 */
export function adaptiveStepper({ a, d, e3, e5 }, scale, tolerance = TOLERANCE, firstStep = FIRST_STEP) {
  const b = a[e5.length];
  const [sweep, sweepFurther] = [sweeper(a.slice(0, b.length)), sweeper(a, b.length)];
  const zero = scale.map(() => -0); // not 0: arrays of integers would slow `combine` for all
  let proposed = firstStep;

  /** @type {(f: Rates, t: number, y: number[], h: number, k: number[][], reached: number[]) => Within} */
  function interpolant(f, t, y, h, k, reached) {
    /** @type {number[][] | undefined} */
    let higher;
    return (x) => {
      if (x === 1) return reached;
      if (!higher) sweepFurther(f, t, y, h, k);
      const [d0, d1, d2, d3] = (higher ??= d.map((weights) => combine(zero, h, weights, k)));
      const state = y.slice();
      for (let j = 0; j < y.length; j++) {
        const change = reached[j] - y[j];
        const first = h * k[0][j];
        const last = h * k[b.length][j];
        const tail =
          2 * change - first - last + (1 - x) * (d0[j] + x * (d1[j] + (1 - x) * (d2[j] + x * d3[j])));
        state[j] += x * (change + (1 - x) * (first - change + x * tail));
      }
      return state;
    };
  }

  return {
    jump: (f, t, y, h) => combine(y, h, b, sweep(f, t, y, h, [])),
    next(f, t, y, longest) {
      for (let h = Math.min(proposed, longest); t + h > t; h = proposed) {
        const k = sweep(f, t, y, h, []);
        const reached = combine(y, h, b, k);
        const allowed = y.map((value, j) => tolerance * (scale[j] + Math.abs(value)));
        const [third, fifth] = [e3, e5].map((weights) =>
          combine(zero, 1, weights, k).reduce((sum, error, j) => sum + (error / allowed[j]) ** 2, 0),
        );
        const error = fifth === 0 ? 0 : (h * fifth) / Math.sqrt((fifth + 0.01 * third) * y.length);
        proposed = h * (Number.isNaN(error) ? 0.2 : Math.min(10, Math.max(0.2, 0.8 * error ** -0.125)));
        if (error < 1) return { h, y: reached, within: interpolant(f, t, y, h, k, reached) };
      }
      throw new Breakdown("les équations deviennent singulières. Changez les paramètres.");
    },
    restart() {
      proposed = firstStep;
    },
  };
}
