/** Solves an equation for its unknown, numerically, whatever its form. */

/** @import { Tree } from "./types.js" */
import { atPoint, sizeOf, valueOf } from "./algebra.js";

export const ROUND_OFF = 1e-9;
const EXACT = 1e-14;
/** A gap that no root within one step of the grid would leave. */
const FAR = 0.3;
const DECADES = 9;
const STEPS_PER_DECADE = 3;

/** Multiples of the value expected. They crowd around it, so that a root next to it is seen too. */
const ABOVE = [
  ...[1.001, 1.01, 1.03, 1.1, 1.2, 1.4, 1.7],
  ...Array.from({ length: DECADES * STEPS_PER_DECADE }, (_, i) => 10 ** ((i + 1) / STEPS_PER_DECADE)),
];
const POSITIVE = [...ABOVE.map((ratio) => 1 / ratio).reverse(), 1, ...ABOVE];
const GRID = [...POSITIVE.map((ratio) => -ratio).reverse(), 0, ...POSITIVE];

/**
 * By how much two sides differ, from −1 to 1.
 * @param {Tree[]} sides
 * @param {number[]} point
 * @param {number} unknown
 */
export function gapOf([left, right], point, unknown) {
  const gap = valueOf(left, point, unknown) - valueOf(right, point, unknown);
  return gap === 0 ? 0 : gap / (sizeOf(left, point, unknown) + sizeOf(right, point, unknown));
}

/**
 * The values of the unknown that make two sides equal. An identity has hundreds.
 * @param {Tree[]} sides
 * @param {number[]} point
 * @param {number} expected Where to look closest.
 */
export function rootsOf(sides, point, expected) {
  const reduced = sides.map((side) => atPoint(side, point));
  const gap = (/** @type {number} */ unknown) => gapOf(reduced, point, unknown);
  const places = GRID.map((ratio) => ratio * Math.abs(expected || 1));
  const gaps = places.map(gap).map((value) => (Math.abs(value) < EXACT ? 0 : value));
  const found = places.flatMap((place, i) => {
    const [before, here, after] = [gaps[i - 1], gaps[i], gaps[i + 1]];
    if (here === 0) return [place];
    if (here * after < 0) return [crossing(gap, place, places[i + 1])];
    if (Math.abs(here) > FAR || !(before / here > 1 + ROUND_OFF && after / here > 1 + ROUND_OFF)) return [];
    // The sides come closer and part again: they may touch, or cross twice.
    const closest = lowest((unknown) => gap(unknown) / here, places[i - 1], places[i + 1]);
    if (gap(closest) / Math.sign(here) > -EXACT) return [closest];
    return [crossing(gap, places[i - 1], closest), crossing(gap, closest, places[i + 1])];
  });
  // The sign also changes across a pole.
  return found.filter((root) => Math.abs(gap(root)) < ROUND_OFF);
}

/**
 * Whether an equation holds whatever the unknown.
 * @param {number[]} roots
 */
export function isIdentity(roots) {
  return roots.length >= POSITIVE.length;
}

/**
 * By bisection.
 * @param {(x: number) => number} f
 * @param {number} low
 * @param {number} high
 */
function crossing(f, low, high) {
  const sign = Math.sign(f(low));
  for (let i = 0; i < 55; i++) {
    const middle = (low + high) / 2;
    if (Math.sign(f(middle)) === sign) low = middle;
    else high = middle;
  }
  return high;
}

/**
 * By ternary search.
 * @param {(x: number) => number} f
 * @param {number} low
 * @param {number} high
 */
function lowest(f, low, high) {
  for (let i = 0; i < 70; i++) {
    const third = (high - low) / 3;
    if (f(low + third) < f(high - third)) high -= third;
    else low += third;
  }
  return high;
}
