/** Dry friction in a plane. Within a tiny width, a norm is replaced by that width, and the body sticks. */

/** @import { Position } from "./position.js" */
import { zeros } from "./linear.js";
import { Regime } from "./regime.js";

/** Tells the norms that stick from those that do not, and gives each its width. @param {Position} now */
export function fitWidths(now) {
  const { FINEST, TOLERANCE, SMALLEST, STICKS, STICKS_AGAIN, WIDENING } = now.tuning;
  for (const { slot, index } of normsOf(now)) {
    const [before, [norm, least]] = [now.regime.p[slot], measured(now, index, leeway(now, FINEST))];
    if (before > Math.max(norm, least / WIDENING)) continue;
    const width = norm < before ? WIDENING * least : measured(now, index, leeway(now, TOLERANCE))[1];
    const sticks = norm < before || norm < (before > 0 ? STICKS_AGAIN : STICKS) * width;
    // The next step finds where it goes in, and the events there.
    if (sticks && before < 0 && -before < 2 * norm) continue;
    now.regime = withWidth(now, sticks ? width : -Math.min(width, norm), slot);
    if (sticks) {
      now.size = now.y.map((x, j) => Math.min(Math.max(Math.abs(x), SMALLEST * now.scale[j]), now.size[j]));
    }
  }
}

/**
 * Whether a state is so large that its rounding would hide a norm that sticks.
 * @param {Position} now
 * @param {number[]} y
 */
export function outgrows(now, y) {
  return normsOf(now).some(({ slot, index }) => {
    const [width, rounding] = [now.regime.p[slot], y.map((value) => now.tuning.NARROWEST * value)];
    return width > 0 && width < measured(now, index, rounding)[1] / now.tuning.OUTGROWN;
  });
}

/**
 * `now.blur()`, or more if a norm is among the switches that `left`: its speed counts as zero.
 * @param {Position} now
 * @param {boolean[]} left
 */
export function blurOnArrival(now, left) {
  const blur = now.blur();
  if (!normsOf(now).some(({ slot, index }) => left[index] && now.regime.p[slot] < 0)) return blur;
  const doubt = leeway(now, now.tuning.TOLERANCE).map((each) => 4 * each);
  return now.regime.blur(now.t, now.y, doubt).map((each, i) => Math.max(blur[i], each));
}

/** The slot of each in p, and the index of its switch. A fixed step leaves them as written. @param {Position} now */
function normsOf({ fixed, regime, p }) {
  return fixed ? [] : regime.mode.norms.map((index, k) => ({ slot: p.length + k, index }));
}

/**
 * A norm's value, and what a doubt on the state leaves uncertain in it.
 * @param {Position} now
 * @param {number} index
 * @param {number[]} doubt
 */
function measured(now, index, doubt) {
  const { t, y, tuning } = now;
  const [plain, row] = [withWidth(now, 0), now.regime.mode.events.length + index];
  const norm = plain.values(t, y)[row];
  const moved = doubt.map((each, j) => y.map((value, i) => (i === j ? value + each : value)));
  const shifts = moved.map((state) => Math.abs(plain.values(t, state)[row] - norm));
  const rounding = (plain.blur(t, y, zeros(doubt))[row] * tuning.NARROWEST) / tuning.JOLT;
  return [norm, Math.max(tuning.SMALLEST, rounding, ...shifts)];
}

/**
 * What the state gains in a share of the time, with friction or without, and its rounding.
 * @param {Position} now
 * @param {number} share
 */
function leeway(now, share) {
  const { t, y, size, regime, tuning } = now;
  // At rest, friction is 0/0.
  const astir = y.map((value, j) => value + tuning.TOLERANCE * size[j] * regime.scattered(j, 0));
  const [a, b] = [0, Infinity].map((width) => withWidth(now, width).rates(t, astir));
  const pushes = y.map((_, j) => (Math.abs(a[j]) || 0) + (Math.abs(b[j]) || 0));
  const time = Math.max(share * t, tuning.FINEST * tuning.FIRST_STEP);
  return y.map((value, j) => time * pushes[j] + tuning.NARROWEST * Math.abs(value));
}

/** For the norm of this slot, or for all. @param {Position} now @param {number} width @param {number} [slot] */
function withWidth(now, width, slot) {
  const { setting, contacts, cells, p } = now.regime;
  const changed = p.map((each, i) => (i >= now.p.length && i === (slot ?? i) ? width : each));
  return new Regime({ ...setting, p: changed }, contacts, cells);
}
