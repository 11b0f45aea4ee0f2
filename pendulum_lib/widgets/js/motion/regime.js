/** The equations of a mode with every branch chosen, or mixed where the motion slides along a surface. */

/** @import { Law, Mode, Tables } from "./types.js" */
import { combine, minus, solve } from "./linear.js";

/**
 * Switches on one surface, each at its level and turned its way, and the side that the motion takes.
 * @typedef {{members: {index: number, level: number, way: number}[], side: number, secondOrder?: boolean, grazes?: boolean}} Contact
 * @typedef {{mode: Mode, p: number[], tables: Tables}} Setting
 */

export const SLIDES = 2; // a fourth side, after −1, 0 and 1
export const BESIDE = 0.5; // the branch of a side, taken on the surface itself: there, its root is zero

/** @type {(cells: number[], contact: Contact, side: number) => number[]} */
function placed(cells, { members }, side) {
  const result = cells.slice();
  for (const { index, level, way } of members) result[index] = level + (way * side) / 2;
  return result;
}

export class Regime {
  #turn = 0;
  #factors;

  /**
   * @param {Setting} setting
   * @param {Contact[]} contacts
   * @param {number[]} [cells] Hold the other switches. A cell that is NaN follows its surface.
   */
  constructor(setting, contacts = [], cells) {
    this.setting = setting;
    this.mode = setting.mode;
    this.p = setting.p;
    this.tuning = setting.tables.tuning;
    this.contacts = contacts;
    this.free = this.mode.periodic.map(() => NaN);
    this.cells = contacts.reduce(
      (held, contact) => placed(held, contact, contact.side === SLIDES ? -BESIDE : contact.side),
      cells ?? this.free,
    );
    this.sliding = contacts.filter(({ side }) => side === SLIDES);
    this.across = this.sliding.map((contact) => placed(this.cells, contact, BESIDE));
    this.slidingRows = this.sliding.map(({ members }) => this.mode.events.length + members[0].index);
    this.sticks = this.mode.norms.some((_, k) => this.p[this.p.length - 1 - k] > 0);
    this.clinging = contacts.filter(({ side }) => side === 0 || side === SLIDES);
    this.clings = this.sticks || this.clinging.length > 0; // the motion stays on some surface
    this.#factors = setting.tables.patterns.map((pattern) =>
      pattern.map((each) => 1 + this.tuning.JOLT * each),
    );
  }

  /** Whether the motion stays on the surface of a switch. @param {number} index */
  holds(index) {
    return this.clinging.some(({ members }) => members.some((each) => each.index === index));
  }

  /** Their rows, among the values, the slopes or the blur of all that is watched. @param {number[]} watched */
  surfaces(watched) {
    return watched.slice(this.mode.events.length, this.mode.events.length + this.cells.length);
  }

  /**
   * Only the surfaces that the motion stays on are held, so that a jump takes its written value.
   * @param {number} t
   * @param {number[]} y
   */
  outputs(t, y) {
    const { mode, p, setting } = this;
    if (!this.clinging.length) return mode.outputs(t, y, p, this.free);
    const loose = new Regime(setting, this.clinging);
    const [held, free] = [this, loose].map(({ cells }) => this.surfaces(mode.watched(t, y, p, cells)));
    // Unless it jumps with another, at this very instant.
    const staying = loose.contacts.filter(({ members: [{ index }] }) => held[index] === free[index]);
    return new Regime(setting, staying).mixed(mode.outputs, t, y);
  }

  /** @param {number} t @param {number[]} y */
  rates(t, y) {
    if (!this.sliding.length) return this.#branch(t, y, this.cells);
    const { base, jumps, shares } = this.mixture(t, y);
    return combine(base, 1, shares, jumps).map((rate, j) =>
      Math.abs(rate) < this.tuning.CANCELLED * jumps.reduce((sum, jump) => sum + Math.abs(jump[j]), 0)
        ? 0
        : rate,
    );
  }

  /**
   * The rates under the sliding surfaces, their jump across each, and the share of it that applies.
   * @param {number} t
   * @param {number[]} y
   */
  mixture(t, y) {
    const base = this.#branch(t, y, this.cells);
    const jumps = this.across.map((cells) => minus(this.#branch(t, y, cells), base));
    const [drift, effects] = [this.slopes(t, y, 1, base), jumps.map((jump) => this.slopes(t, y, 0, jump))];
    const rows = this.sliding.map((contact) => this.slopeRow(contact));
    const matrix = rows.flatMap((row) => effects.map((effect) => effect[row]));
    return {
      base,
      jumps,
      shares: solve(
        matrix,
        rows.map((row) => -drift[row]),
      ),
    };
  }

  /** Near zero, a norm turns too sharply for finite differences. @param {number} t @param {number[]} y */
  jacobian(t, y) {
    if (!this.mode.norms.length || this.sliding.length) return null;
    const units = y.map((_, j) => y.map((_, i) => +(i === j)));
    const columns = units.map((unit) => this.slopes(t, y, 0, unit).slice(-y.length));
    return columns.flat().every(Number.isFinite) ? columns : null;
  }

  /** @param {Contact} contact */
  slopeRow({ members, secondOrder }) {
    return this.mode.events.length + members[0].index + (secondOrder ? this.cells.length : 0);
  }

  /** Of the guards, the surfaces, then their speeds. @param {number} t @param {number[]} y @param {number} dt @param {number[]} dy */
  slopes(t, y, dt, dy) {
    return this.mode.slopes(t, y, this.p, this.cells, [dt, ...dy]);
  }

  /** @param {Law} law The outputs, or what is watched. @param {number} t @param {number[]} y */
  mixed(law, t, y) {
    const base = law(t, y, this.p, this.cells);
    if (!this.sliding.length) return base;
    const jumps = this.across.map((cells) => minus(law(t, y, this.p, cells), base));
    return combine(base, 1, this.mixture(t, y).shares, jumps);
  }

  /** The guards, the surfaces, then the gauges. @param {number} t @param {number[]} y */
  values(t, y) {
    return this.mixed(this.mode.watched, t, y);
  }

  /** The same, with the share of a jump in place of its sliding surface. @param {number} t @param {number[]} y */
  watched(t, y) {
    const values = this.values(t, y);
    if (this.sliding.length)
      this.mixture(t, y).shares.forEach((share, i) => (values[this.slidingRows[i]] = share));
    return values;
  }

  /**
   * What rounding, and a doubt on the state, leave uncertain in the rates.
   * @param {number} t
   * @param {number[]} y
   * @param {number[]} rates
   * @param {number[]} [doubt]
   */
  noise(t, y, rates, doubt) {
    const plain = this.sliding.length ? this.#branch(t, y, this.cells) : rates;
    this.#turn = 1 - this.#turn; // by chance, one pattern may cancel itself in a formula
    return this.#shift(this.mode.shakenRates, t, y, plain, this.#turn, doubt);
  }

  /** The same for the guards and the surfaces. @param {number} t @param {number[]} y @param {number[]} doubt */
  blur(t, y, doubt) {
    const values = this.mode.watched(t, y, this.p, this.cells);
    const other = this.#shift(this.mode.shakenWatched, t, y, values, 1, doubt);
    return this.#shift(this.mode.shakenWatched, t, y, values, 0, doubt).map((each, i) =>
      Math.max(each, other[i]),
    );
  }

  /** A number of about 1 in size, with no pattern in `i` that a formula could share. @param {number} i @param {number} turn */
  scattered(i, turn) {
    const pattern = this.setting.tables.patterns[turn];
    return pattern[i % pattern.length];
  }

  /** @type {(shaken: Law, t: number, y: number[], values: number[], turn: number, doubt?: number[]) => number[]} */
  #shift(shaken, t, y, values, turn, doubt) {
    const { JOLT } = this.tuning;
    const moved = y.slice();
    for (let j = 0; j < y.length; j++)
      moved[j] += (JOLT * y[j] + (doubt?.[j] ?? 0)) * this.scattered(j, turn);
    const shifts = shaken(t + JOLT * t, moved, this.p, this.cells, this.#factors[turn]);
    for (let i = 0; i < shifts.length; i++) {
      const shift = Math.abs(shifts[i] - values[i]);
      shifts[i] = shift < Infinity ? shift : 0;
    }
    return shifts;
  }

  /** @param {number} t @param {number[]} y @param {number[]} cells */
  #branch(t, y, cells) {
    const rates = this.mode.rates(t, y, this.p, cells);
    if ((t && !cells.length) || rates.every(Number.isFinite)) return rates;
    // A branch such as a square root cannot be carried on past its surface, nor sin(t)/t back to 0.
    return this.mode.rates(t || this.tuning.JUST_AFTER, y, this.p, this.free);
  }
}
