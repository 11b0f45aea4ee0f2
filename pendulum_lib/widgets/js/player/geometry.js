/** Where a shape is, in the coordinates of its scene or plot. */

/** @import { Trajectory } from "./trajectory.js" */
/** @import { Shape, Values } from "./types.js" */

/** @typedef {number[]} Point Three coordinates. */

/** @type {WeakMap<Trajectory, Map<Shape, Point[]>>} */
const tracks = new WeakMap();
const NOWHERE = [NaN, NaN, NaN];

/**
 * For each sample of the shape, its points; none if the shape is hidden.
 * @param {Shape} shape
 * @param {Values} values
 * @returns {Point[][]}
 */
export function pointsOf(shape, values) {
  const samples = shape.samples ?? 1;
  const rows = [];
  for (let i = 0; i < samples; i++) {
    const numbers = shape.at(values, i && i / (samples - 1));
    if (i === 0 && !numbers[0]) return [];
    const row = [];
    for (let j = 2; j < numbers.length; j += 3) row.push(numbers.slice(j, j + 3));
    rows.push(row);
  }
  return rows;
}

/**
 * A trace's point at each sample of the motion, NaN where it is hidden. Each is computed once.
 * @param {Shape} shape
 * @param {Trajectory} motion
 */
export function trackOf(shape, motion) {
  const known = tracks.get(motion) ?? new Map();
  /** @type {Point[]} */
  const track = known.get(shape) ?? [];
  tracks.set(motion, known.set(shape, track));
  while (track.length < motion.samples.length) {
    const numbers = shape.at(motion.samples[track.length], 0);
    track.push(numbers[0] ? numbers.slice(2) : NOWHERE);
  }
  return track;
}

/**
 * @param {Shape[]} shapes
 * @param {string[]} layers
 */
export function shownAmong(shapes, layers) {
  return shapes.filter(({ layer }) => layer === null || layers.includes(layer));
}
