/** Tell when the guard of an event has crossed zero. */

/** @import { Position } from "./position.js" */
/** @import { Bands } from "./scan.js" */
import { Breakdown } from "./stepping.js";

/** @typedef {Map<number, {way: number, depth: number}>} Arrivals Of the guards that have just crossed zero. */

/**
 * Those of the current mode. `sides` tells from which side each may next cross zero, if from any.
 * A guard at zero is `armed` to cross it, unless it is passing through: a ball on the floor can bounce.
 */
export class Guards {
  /**
   * @param {Position} now
   * @param {number[] | null} cameBy The rates before the instant, if there was a before.
   * @param {Arrivals} arrived
   */
  constructor(now, cameBy, arrived) {
    this.now = now;
    this.events = now.regime.mode.events;
    this.acts = this.events.map((event) => event.stops || event.resets || event.next !== now.mode);
    this.armed = this.events.map(() => false);
    const [values, blur] = [this.values(), now.blur()];
    this.sides = this.events.map((event, i) => {
      const { way, depth } = arrived.get(i) ?? { way: event.direction, depth: 0 };
      if (!(Math.abs(values[i]) <= blur[i] || values[i] === depth)) return Math.sign(values[i]) || 0;
      if (cameBy && [cameBy, now.rates()].every((k) => way * now.slopes(k)[i] > 0)) return way;
      this.armed[i] = this.acts[i] || arrived.has(i);
      return this.armed[i] ? -way : 0;
    });
  }

  values() {
    return this.now.regime.values(this.now.t, this.now.y);
  }

  /**
   * Those at zero or past it. Within the blur is enough, for the next branch might hold one there.
   * @param {Bands} bands
   * @param {boolean[]} left
   * @param {number[]} values
   * @param {number[]} blur
   * @param {boolean} lastChance
   */
  reached(bands, left, values, blur, lastChance) {
    return this.sides.map((side, i) => {
      const wasClear = (side > 0 ? bands.low[i] : -bands.high[i]) > 0 || (lastChance && !this.armed[i]);
      return (left[i] && side * values[i] <= 0) || (wasClear && Math.abs(values[i]) <= blur[i]);
    });
  }

  /**
   * Changes sides once the branches are chosen anew, which may make a guard jump from `before`.
   * @param {boolean[]} reached
   * @param {boolean[]} left
   * @param {number[]} before
   */
  cross(reached, left, before) {
    const [after, blur] = [this.values(), this.now.blur()];
    /** @type {Arrivals} */
    const arrived = new Map();
    this.events.forEach(({ direction }, i) => {
      const [side, jumped] = [this.sides[i], !(Math.abs(after[i] - before[i]) <= blur[i])];
      if (side && (reached[i] || (jumped && side * after[i] <= blur[i]))) {
        arrived.set(i, { way: -side, depth: before[i] });
        this.sides[i] = -side;
      }
      // As a sawtooth lands on zero.
      if (jumped && Math.abs(after[i]) <= blur[i]) {
        const fires = arrived.has(i) && direction !== side;
        this.sides[i] = this.acts[i] && !fires ? -direction : 0;
      } else if (jumped || (left[i] && !side)) this.sides[i] = Math.sign(after[i]) || 0;
    });
    return arrived;
  }

  /**
   * Refuses an event that follows its `last` occurrence too closely to be told from it.
   * @param {number} index
   * @param {number} last
   * @param {number[]} cameBy
   * @param {number} blur
   * @param {number} span
   */
  checkGap(index, last, cameBy, blur, span) {
    const { t, tuning } = this.now;
    const height = (t - last) * Math.abs(this.now.slopes(cameBy)[index]);
    const bounces = this.armed[index] && 0 < height && height < tuning.LOWEST_BOUNCE * blur;
    if (bounces || t - last < tuning.INSTANT * Math.max(t, tuning.EARLY * span)) {
      throw new Breakdown("un même événement se répète sans fin.");
    }
  }
}
