/** Say between which values each guard and each surface must stay, for a step to hold. */

/** @import { Guards } from "./guards.js" */
/** @import { Position } from "./position.js" */
/** @import { Regime } from "./regime.js" */
/** @import { Step } from "./types.js" */
import { zeros } from "./linear.js";
import { Bands } from "./scan.js";

/**
 * For a step that reaches the state `y` at the time `end`.
 * @param {Position} now
 * @param {Guards} guards
 * @param {number} end
 * @param {number[]} y
 */
export function bandsOf(now, { sides, armed }, end, y) {
  const [{ t, regime, tuning }, count] = [now, sides.length];
  // The step's polynomial is rounded as its largest values are.
  const doubt = now.doubt().map((each, j) => each + tuning.ROUNDING * Math.abs(y[j]));
  if (regime.contacts.some(({ grazes }) => grazes)) {
    now.noise().forEach((each, j) => (doubt[j] += (end - t) * each));
  }
  const [values, blur] = [regime.watched(t, now.y), regime.blur(t, now.y, doubt)];
  for (const row of regime.slidingRows) blur[row] = 0;
  for (const index of regime.mode.norms) blur[count + index] = 0;
  const calm = t > tuning.CALM * now.chosenAt;
  const onEdge = regime.contacts.flatMap(({ members }) => members.map(({ index }) => count + index));
  const edges = sides
    .map((side) => [
      side < 0 ? -Infinity : side * tuning.JUST_OVER_ZERO,
      side > 0 ? Infinity : side * tuning.JUST_OVER_ZERO,
    ])
    .concat(bounds(regime))
    .map(([floor, ceiling], i) => {
      // What creeps up to its edge may never get there: it must pass by more than its error.
      const off = i < count ? sides[i] && !armed[i] : calm && !onEdge.includes(i);
      const near = off && Math.min(values[i] - floor, ceiling - values[i]) < tuning.CREEPING * blur[i];
      const creeps = near && end * Math.abs(now.slopes(now.rates())[i]) < tuning.CREEPING_TRAVEL * blur[i];
      const room = creeps ? tuning.CREEPING_ROOM * blur[i] : 0;
      return [floor - room, ceiling + room];
    });
  return new Bands(edges, values, blur, regime.mode.limits);
}

/**
 * The least and the greatest value that the regime allows each surface, or the share of its jump.
 * @param {Regime} regime
 */
function bounds({ mode, cells, sliding }) {
  const edges = cells.map((cell, i) => [
    (mode.periodic[i] && !Number.isNaN(cell)) || cell >= 0 ? Math.floor(cell) : -Infinity,
    (mode.periodic[i] && !Number.isNaN(cell)) || cell <= 0 ? Math.ceil(cell) : Infinity,
  ]);
  for (const { members } of sliding) {
    members.forEach(({ index }, rank) => (edges[index] = rank ? [-Infinity, Infinity] : [0, 1]));
  }
  for (const index of mode.norms) edges[index] = [0, Infinity];
  return edges;
}

/**
 * Whether all that is watched moves too little to matter, as in most steps of a fixed grid.
 * @param {Position} now
 * @param {Guards} guards
 * @param {Step} step
 */
export function isFar({ y, regime, tuning }, { sides }, step) {
  const [middle, { periodic, limits }] = [(step.start + step.end) / 2, regime.mode];
  const first = regime.watched(step.start, y);
  const [second, last] = [regime.watched(middle, step.at(middle)), regime.watched(step.end, step.y)];
  const gauges = first.slice(first.length - limits.length);
  const room = [
    ...sides.map((side, i) => side * first[i]),
    ...regime.surfaces(first).map((u, i) => Math.abs(periodic[i] ? u - Math.round(u) : u)),
    ...limits.map(([slack, share], i) => slack + share * Math.abs(gauges[i])),
  ];
  return room.every(
    (each, i) => each > tuning.FAR * (Math.abs(second[i] - first[i]) + Math.abs(last[i] - first[i])),
  );
}

/**
 * Whether guards keep further from zero than they travel. A map makes do with this glance at most steps.
 * @param {Position} now
 * @param {Guards} guards
 * @param {Step} step
 */
export function seemsFar({ y, regime, model }, { sides }, { start, end, at }) {
  let before = regime.watched(start, y);
  if (before.length > sides.length) return false; // switches and gauges need the whole search
  const [room, travel] = [before.map(() => Infinity), zeros(before)];
  for (const share of model.tables.glances) {
    const t = share < 1 ? start + share * (end - start) : end;
    const after = regime.watched(t, at(t, true));
    for (let i = 0; i < after.length; i++) {
      room[i] = Math.min(room[i], sides[i] * before[i], sides[i] * after[i]);
      travel[i] += Math.abs(after[i] - before[i]);
    }
    before = after;
  }
  return room.every((each, i) => each > travel[i]);
}
