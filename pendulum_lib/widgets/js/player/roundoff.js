/**
 * Tells what round-off leaves of a zero from a value that is truly tiny, such as the charge of a picofarad.
 * No threshold can. But round-off changes altogether when the parameters change in their last digits, and a true
 * value does not: so a motion that shows something tiny is computed again, as a twin.
 */

/** @import { Trajectory } from "./trajectory.js" */
/** @import { Values } from "./types.js" */
import { countUntil } from "./trajectory.js";

// Above this size, a quantity is believed without a twin.
export const SUSPECT = 1e-7;
// The integrator's error, as a share of the largest value so far.
const RESOLUTION = 1e-10;
const NUDGE = 1e-13;
const CLEARLY = 1e3;
const STRIDE = 20; // samples

/**
 * Each value moves by its own share, so that no equality between them survives.
 * @param {number} value
 * @param {number} rank
 */
export function nudged(value, rank) {
  return value * (1 + NUDGE * Math.sin(rank + 1));
}

export class RoundOff {
  /** @type {Trajectory | null} Made when first needed. The session computes it with the motion. */
  twin = null;
  /** @type {WeakMap<Values, Values>} The twin at the instant of a sample. */
  #beside = new WeakMap();
  #makeTwin;

  /**
   * @param {Trajectory} motion
   * @param {() => Trajectory} makeTwin
   */
  constructor(motion, makeTwin) {
    this.motion = motion;
    this.#makeTwin = makeTwin;
  }

  /**
   * The value in a slot at one instant, or 0 if it is round-off.
   * @param {Values} values
   * @param {number} slot
   */
  cleaned(values, slot) {
    const { samples } = this.motion;
    // A little ahead too, for a quantity that starts from zero.
    const seen = Math.min(samples.length, countUntil(samples, (each) => each[0], values[0]) + STRIDE);
    let peak = Math.abs(values[slot]);
    for (let i = 0; i < seen; i++) peak = Math.max(peak, Math.abs(samples[i][slot]) || 0);
    const lost = Math.abs(values[slot]) <= RESOLUTION * peak && Number.isFinite(peak);
    return lost || (peak < SUSPECT && this.isAll((each) => each[slot], values[0])) ? 0 : values[slot];
  }

  /**
   * Whether a quantity is nothing but round-off until `time`: it has never stood clear of its gap to the twin's.
   * @param {(values: Values) => number} read
   * @param {number} time
   */
  isAll(read, time = Infinity) {
    const twin = (this.twin ??= this.#makeTwin());
    const { samples } = this.motion;
    let [peak, gap] = [0, 0];
    for (let i = 0; i < samples.length && samples[i][0] <= twin.end; i += STRIDE) {
      const other = this.#beside.get(samples[i]) ?? twin.at(samples[i][0]).values;
      this.#beside.set(samples[i], other);
      peak = Math.max(peak, Math.abs(read(samples[i])) || 0);
      gap = Math.max(gap, Math.abs(read(samples[i]) - read(other)) || 0);
      if (gap > 0 && peak > CLEARLY * gap) return false;
      if (samples[i][0] > time) break;
    }
    return gap > 0;
  }
}
