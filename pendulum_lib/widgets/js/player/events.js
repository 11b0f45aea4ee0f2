/** When the guards of a mode cross zero, by the same rules as simulation/_integrate.py. */

/** @import { Mode } from "./types.js" */
import { FIRST_STEP } from "./steppers.js";

/** @typedef {{t: number, y: number[]}} Instant */

/** Seconds between two occurrences of one event, under which it is taken to repeat for ever. */
export const CHATTER = 1e-7;

/**
 * The events of a step, earliest first, each bisected to the first float past its crossing.
 * @param {Mode} mode
 * @param {number[]} parameters
 * @param {Instant} start
 * @param {Instant} end
 * @param {(t: number) => number[]} stateAt At any time of the step.
 * @returns {{t: number, index: number}[]}
 */
export function crossingsOf({ guards, events }, parameters, start, end, stateAt) {
  if (!events.length) return [];
  const guardsAt = (/** @type {Instant} */ { t, y }) => guards(t, y, parameters);
  /** @type {(from: Instant, to: Instant) => {t: number, index: number}[]} */
  const between = (from, to) => {
    const [before, after] = [from, to].map(guardsAt);
    return events.flatMap(({ direction }, index) => {
      const side = Math.sign(before[index]);
      if (!(side !== 0 && side * direction <= 0 && side * after[index] <= 0)) return [];
      let [low, high] = [from.t, to.t];
      for (let t; low < (t = (low + high) / 2) && t < high;) {
        if (side * guardsAt({ t, y: stateAt(t) })[index] > 0) low = t;
        else high = t;
      }
      return [{ t: high, index }];
    });
  };
  // A look just after the start: a short bounce may leave the floor and come back within one fixed step.
  const t = Math.min(start.t + FIRST_STEP, end.t);
  const early = { t, y: stateAt(t) };
  return [...between(start, early), ...between(early, end)].sort((a, b) => a.t - b.t);
}

/**
 * Whether a reset halts or turns back its guard, which yet goes deeper within CHATTER.
 * Such a bounce is too short to be seen: unchecked, the ball would fall through the floor.
 * @param {Mode} mode
 * @param {number} index
 * @param {number[]} parameters
 * @param {Instant} before
 * @param {number[]} after
 */
export function sinks({ rates, guards }, index, parameters, { t, y: before }, after) {
  if (after.every((value, i) => value === before[i])) return false;
  /** @type {(y: number[], slopeAt: number[], h: number) => number[]} */
  const moved = (y, slopeAt, h) => rates(t, slopeAt, parameters).map((rate, i) => y[i] + h * rate);
  const later = (/** @type {number[]} */ y, slopeAt = y) =>
    guards(t + CHATTER, moved(y, slopeAt, CHATTER), parameters)[index];
  const inward = Math.sign(later(before) - guards(t, before, parameters)[index]);
  const depth = inward * guards(t, after, parameters)[index];
  // The slope at mid-step also feels the guard's curvature.
  const curved = later(after, moved(after, after, CHATTER / 2));
  return inward * later(after) <= depth && inward * curved > Math.max(depth, 0);
}
