/** Follow a system one step at a time, through its switches, its events and its modes. */

/** @import { Sample } from "./scan.js" */
/** @import { ModeEvent, Model, Step, Steps } from "./types.js" */
import { FIRST_STEP } from "./adaptive.js";
import { Choice, boundsOf } from "./branching.js";
import { zeros } from "./linear.js";
import { JOLT, Regime, clings } from "./regime.js";
import { Bands, firstExit } from "./scan.js";
import { Breakdown, TOLERANCE } from "./steppers.js";

/** @typedef {Map<number, {way: number, depth: number}>} Arrivals Of the guards that have just crossed zero. */

const [RUNAWAY, FIXED_RUNAWAY] = [1e150, 1e12];
const LOOKS = [0.23, 0.52, 0.79, 1];
const SMALLEST = 1e-60;
const INSTANT = 1e-9;
const [LOWEST_BOUNCE, CREEPING, LEAST_SWING] = [1e3, 1e4, 1e3];
const [NARROWEST, FINEST] = [1e-10, 1e-14];

export class Walk {
  t = 0;
  /** @type {{t: number, mode: number, index: number}[]} */
  events = [];
  /** @type {ModeEvent | null} */
  stoppedBy = null;
  /** @type {Map<string, number>} When each event last occurred. */
  #latest = new Map();
  /** @type {number[]} From which side each guard may next cross zero. */
  #sides = [];
  /** @type {boolean[]} */
  #armed = [];
  /** @type {Map<number, number[]>} When each surface was last crossed, and how fast. */
  #passes = new Map();
  #chosenAt = 0;
  #started = false;
  #usual;
  #size;

  /**
   * @param {Model} model
   * @param {number[]} p The parameters.
   */
  constructor(model, p, tolerance = TOLERANCE) {
    this.model = model;
    this.p = p;
    this.y = model.initial(p);
    this.mode = Math.max(model.starts(p).indexOf(1), 0);
    this.regime = this.asWritten = this.#entered();
    this.scale = model.states.map((state) => state.scale);
    this.#size = this.scale.map((each) => SMALLEST * each);
    this.sizes = { reached: this.#size, scale: this.scale, tolerance };
    const sizes = [this.y, this.asWritten.rates(0, this.y)].flatMap((row) =>
      row.map((x, i) => Math.abs(x) / this.scale[i] || 0),
    );
    this.#usual = Math.max(1, ...sizes);
    this.fixed = false;
  }

  get field() {
    return this.fixed ? this.asWritten : this.regime;
  }

  get #declared() {
    return this.model.modes[this.mode].events;
  }

  /**
   * Makes one step, or its part before something happens.
   * @param {Steps} steps
   * @param {number} end Nothing happens after this time.
   * @param {(step: Step, until: number, cut: boolean) => void} record Is shown the step before the walk moves on.
   */
  advance(steps, end, record) {
    if (!this.#started) this.#start(steps.fixed);
    this.#fitWidths();
    // What is left of a speed that sticks tells the friction, however small it is.
    const sizes = this.regime.sticks ? { ...this.sizes, tolerance: FINEST } : this.sizes;
    const step = steps.step(this.field, this.t, this.y, sizes);
    if (!step) return this.#meetSingularity(steps);
    if (this.#outgrows(step) && steps.retakesShorter(step)) return;
    const { regime } = this;
    const { periodic, limits } = regime.mode;
    const branches = periodic.length + limits.length > 0;
    if ((this.#declared.length || (!this.fixed && branches)) && (branches || !this.#isFar(step))) {
      let retaken = false;
      const sample = (/** @type {number} */ t) => {
        const y = step.at(t);
        return { t, y, values: regime.watched(t, y) };
      };
      const bands = this.#bands(step);
      const found = firstExit(
        this.model.tables.scan,
        sample,
        step,
        bands,
        () => (retaken = steps.retakesShorter(step)),
      );
      if (retaken) return;
      if (found && found.t <= end) {
        record(step, found.t, true);
        steps.restart(this.#cross(found, bands, step.end - step.start));
        return;
      }
    }
    this.#check(step.y);
    record(step, step.end, false);
    this.#reach(step.end, step.y);
  }

  /**
   * Whether plain guards keep further from zero than they travel, as in most steps of a map.
   * @param {Step} step
   */
  #isFar({ start, end, at }) {
    let before = this.regime.watched(start, this.y);
    const [room, travel] = [before.map(() => Infinity), zeros(before)];
    for (const share of LOOKS) {
      const t = share < 1 ? start + share * (end - start) : end;
      const after = this.regime.watched(t, at(t, true));
      for (let i = 0; i < after.length; i++) {
        room[i] = Math.min(room[i], this.#sides[i] * before[i], this.#sides[i] * after[i]);
        travel[i] += Math.abs(after[i] - before[i]);
      }
      before = after;
    }
    return room.every((each, i) => each > travel[i]);
  }

  /**
   * A tank that empties as √h ends within its error of zero. It may stay there, or an event may occur.
   * @param {Steps} steps
   */
  #meetSingularity(steps) {
    const { t, y } = this;
    const emptied = this.#doubt().map((doubt, j) => (Math.abs(y[j]) < doubt ? 0 : y[j]));
    const there = { t, y: emptied, values: this.regime.watched(t, emptied) };
    const occurred = this.#cross(there, this.#bands({ start: t, end: t, y }), 0, true);
    const stays =
      emptied.some((value, j) => value !== y[j]) && this.field.rates(t, emptied).every(Number.isFinite);
    if (stays || occurred) return steps.restart(occurred);
    this.#check(y, 1e6);
    throw new Breakdown("les équations deviennent singulières. Changez les paramètres.");
  }

  /** @param {boolean} fixed */
  #start(fixed) {
    [this.#started, this.fixed] = [true, fixed];
    this.#reach(0, this.y);
    this.#choose(this.#choice());
    this.#takeSides(null, new Map());
  }

  /** The current mode as written, where no norm has a width yet. */
  #entered() {
    const mode = this.model.modes[this.mode];
    this.#passes.clear();
    return new Regime({ mode, p: this.p.concat(zeros(mode.norms)), patterns: this.model.tables.patterns });
  }

  /** Tells the norms that stick from those that do not, and gives each its width. */
  #fitWidths() {
    const { y } = this;
    if (this.fixed) return;
    this.regime.mode.norms.forEach((index, k) => {
      const slot = this.p.length + k;
      const [before, [norm, least]] = [this.regime.p[slot], this.#norm(index, this.#leeway(FINEST))];
      if (before > Math.max(norm, least / 3)) return;
      const width = norm < before ? 3 * least : this.#norm(index, this.#leeway(TOLERANCE / 10))[1];
      // One that lets go sticks again only if its width was far too narrow.
      const sticks = norm < before || norm < (before > 0 ? 0.1 : 0.6) * width;
      // The next step finds where it goes in, and the events there.
      if (sticks && before < 0 && -before < 2 * norm) return;
      this.regime = this.#withWidth(sticks ? width : -Math.min(width, norm), slot);
      for (let j = 0; sticks && j < y.length; j++) {
        this.#size[j] = Math.min(Math.max(Math.abs(y[j]), SMALLEST * this.scale[j]), this.#size[j]);
      }
    });
  }

  /** Whether the states grow so much that their rounding would hide a norm that sticks. @param {Step} step */
  #outgrows({ y }) {
    return this.regime.mode.norms.some((index, k) => {
      const [width, rounding] = [this.regime.p[this.p.length + k], y.map((value) => NARROWEST * value)];
      return width > 0 && width < this.#norm(index, rounding)[1] / 10;
    });
  }

  /**
   * Its value, and what a doubt on the state leaves uncertain in it.
   * @param {number} index
   * @param {number[]} doubt
   */
  #norm(index, doubt) {
    const [plain, row] = [this.#withWidth(0), this.#declared.length + index];
    const norm = plain.values(this.t, this.y)[row];
    const moved = doubt.map((each, j) => this.y.map((value, i) => (i === j ? value + each : value)));
    const rounding = (plain.blur(this.t, this.y, zeros(doubt))[row] * NARROWEST) / JOLT;
    return [
      norm,
      Math.max(SMALLEST, rounding, ...moved.map((y) => Math.abs(plain.values(this.t, y)[row] - norm))),
    ];
  }

  /** What the state gains in a share of the time, with friction or without, and its rounding. @param {number} share */
  #leeway(share) {
    const { t, y, regime } = this;
    // At rest, friction is 0/0.
    const astir = y.map((value, j) => value + (TOLERANCE / 10) * this.#size[j] * regime.scattered(j, 0));
    const [a, b] = [0, Infinity].map((width) => this.#withWidth(width).rates(t, astir));
    const pushes = y.map((_, j) => (Math.abs(a[j]) || 0) + (Math.abs(b[j]) || 0));
    return y.map(
      (value, j) => Math.max(share * t, FINEST * FIRST_STEP) * pushes[j] + NARROWEST * Math.abs(value),
    );
  }

  /** For the norm of this slot, or for all. @param {number} width @param {number} [slot] */
  #withWidth(width, slot) {
    const { setting, contacts, cells, p } = this.regime;
    const changed = p.map((each, i) => (i >= this.p.length && i === (slot ?? i) ? width : each));
    return new Regime({ ...setting, p: changed }, contacts, cells);
  }

  /**
   * Swings about a surface may shrink without end. Once they are negligible, the motion stays on it.
   * @param {number} index
   * @param {number[]} cameBy
   * @returns {boolean} Whether it now does.
   */
  #settles(index, cameBy) {
    const [t, row] = [this.t, this.#declared.length + index];
    const [speed, least] = [Math.abs(this.#slopes(cameBy)[row]), LEAST_SWING * this.#blur()[row]];
    const [then, faster] = this.#passes.get(index) ?? [0, 0];
    this.#passes.set(index, [t, speed]);
    if (!(speed < faster && (speed * (t - then)) / 4 < least)) return false;
    const { y, delay } = this.#choice().after(this.regime, this.y, []).stilled(index);
    if (!(speed * delay < 4 * least)) return false;
    const regime = new Choice(this.regime.setting, t, y, this.#doubt()).after(this.regime, this.y, []).made();
    const held = regime.contacts.filter(clings).flatMap(({ members }) => members);
    if (!held.some((each) => each.index === index)) return false;
    [this.y, this.regime, this.#chosenAt] = [y, regime, t];
    return true;
  }

  /** @param {number} t @param {number[]} y */
  #reach(t, y) {
    this.#check(y);
    this.t = t;
    this.y = y;
    for (let j = 0; j < y.length; j++) {
      this.#size[j] = Math.max(this.#size[j], Math.min(Math.abs(y[j]), this.scale[j]));
    }
  }

  /** What is uncertain in the state. One that friction has held at zero has no size to go by. */
  #doubt() {
    const { regime, t, y } = this;
    const noise =
      regime.sticks || regime.contacts.some(clings) ? regime.noise(t, y, regime.rates(t, y)) : null;
    return this.#size.map((size, j) => (TOLERANCE / 10) * size + (noise ? INSTANT * t * noise[j] : 0));
  }

  /** @param {ModeEvent} event */
  #acts(event) {
    return event.stops || event.resets || event.next !== this.mode;
  }

  #choice() {
    this.#fitWidths();
    return new Choice(this.regime.setting, this.t, this.y, this.#doubt());
  }

  /** @param {Choice} choice */
  #choose(choice) {
    this.#chosenAt = this.t;
    this.regime = this.fixed ? choice.asWritten() : choice.made();
  }

  #blur() {
    return this.regime.blur(this.t, this.y, this.#doubt());
  }

  /** @param {number[]} rates */
  #slopes(rates) {
    return this.regime.slopes(this.t, this.y, 1, rates);
  }

  /** @param {Pick<Step, "start" | "end" | "y">} step */
  #bands({ start, end, y }) {
    const { regime } = this;
    // The step's polynomial is rounded as its largest values are.
    const doubt = this.#doubt().map((each, j) => each + 1e-15 * Math.abs(y[j]));
    if (regime.contacts.some(({ grazes }) => grazes)) {
      const noise = regime.noise(start, this.y, regime.rates(start, this.y));
      noise.forEach((each, j) => (doubt[j] += (end - start) * each));
    }
    const [values, blur] = [regime.watched(start, this.y), regime.blur(start, this.y, doubt)];
    for (const row of regime.slidingRows) blur[row] = 0;
    const count = this.#sides.length;
    for (const index of regime.mode.norms) blur[count + index] = 0;
    const calm = start > 1.01 * this.#chosenAt; // amid quick switches, nothing creeps
    const onEdge = regime.contacts.flatMap(({ members }) => members.map(({ index }) => count + index));
    const edges = this.#sides
      .map((side) => [
        side < 0 ? -Infinity : side * Number.MIN_VALUE,
        side > 0 ? Infinity : side * Number.MIN_VALUE,
      ])
      .concat(boundsOf(regime))
      .map(([floor, ceiling], i) => {
        // What creeps up to its edge may never get there: it must pass by more than its error.
        const off = i < count ? this.#sides[i] && !this.#armed[i] : calm && !onEdge.includes(i);
        const near = off && Math.min(values[i] - floor, ceiling - values[i]) < CREEPING * blur[i];
        const creeps =
          near && end * Math.abs(this.#slopes(this.field.rates(start, this.y))[i]) < 100 * CREEPING * blur[i];
        return creeps ? [floor - 10 * blur[i], ceiling + 10 * blur[i]] : [floor, ceiling];
      });
    return new Bands(edges, values, blur, regime.mode.limits);
  }

  /**
   * Goes to where a quantity left its band, chooses the branches anew, and applies the events.
   * @param {Sample} found
   * @param {Bands} bands
   * @param {number} span
   * @returns {boolean} Whether an event occurred.
   */
  #cross({ t, y, values }, bands, span, lastChance = false) {
    const left = bands.edges.map((_, i) => bands.left(values, i));
    this.#reach(t, y);
    const [cameBy, before, blurBefore] = [this.field.rates(t, y), this.regime.values(t, y), this.#blur()];
    const switches = left.slice(this.#declared.length);
    this.regime.mode.norms.forEach((index, k) => {
      // A speed that sticks has reached zero.
      if (!switches[index] || !(this.regime.p[this.p.length + k] < 0)) return;
      const leeway = this.#leeway(TOLERANCE / 10).map((each) => 4 * each);
      this.regime.blur(t, y, leeway).forEach((each, i) => (blurBefore[i] = Math.max(blurBefore[i], each)));
    });
    if (this.fixed || !switches.includes(true) || !this.#settles(switches.indexOf(true), cameBy)) {
      this.#choose(this.#choice().after(this.regime, y, switches));
    }
    const [after, blur] = [this.regime.values(t, this.y), this.#blur()];
    /** @type {Arrivals} */
    const arrived = new Map();
    this.#sides = this.#sides.map((side, i) => {
      // A guard that comes within its blur crosses now: the next branch might hold it there.
      const wasClear = (side > 0 ? bands.low[i] : -bands.high[i]) > 0 || (lastChance && !this.#armed[i]);
      const cameClose = wasClear && Math.abs(before[i]) <= blurBefore[i];
      const jumped = !(Math.abs(after[i] - before[i]) <= blur[i]);
      const crossed =
        side && ((left[i] && side * before[i] <= 0) || cameClose || (jumped && side * after[i] <= blur[i]));
      if (crossed) arrived.set(i, { way: -side, depth: before[i] });
      const event = this.#declared[i];
      // As a sawtooth lands on zero.
      if (jumped && Math.abs(after[i]) <= blur[i]) {
        return this.#acts(event) && !(crossed && event.direction !== side) ? -event.direction : 0;
      }
      if (jumped || (left[i] && !side)) return Math.sign(after[i]) || 0;
      return crossed ? -side : side;
    });
    const fired = [...arrived].filter(([i, { way }]) => this.#declared[i].direction !== -way).map(([i]) => i);
    for (const index of fired) this.#checkGap(index, cameBy, bands.noise[index], span);
    if (fired.length) this.#fire(fired, cameBy, arrived);
    return fired.length > 0;
  }

  /**
   * Refuses an event that follows its last occurrence too closely to be told from it.
   * @param {number} index
   * @param {number[]} cameBy
   * @param {number} blur
   * @param {number} span
   */
  #checkGap(index, cameBy, blur, span) {
    const event = this.#declared[index];
    const gap = this.t - (this.#latest.get(event.name) ?? NaN);
    const height = gap * Math.abs(this.#slopes(cameBy)[index]);
    const bounces = this.#armed[index] && 0 < height && height < LOWEST_BOUNCE * blur;
    if (this.#acts(event) && (bounces || gap < INSTANT * Math.max(this.t, span / 1000))) {
      throw new Breakdown("un même événement se répète sans fin.");
    }
  }

  /**
   * Applies the events of one instant, in the order declared, until one leaves the mode.
   * @param {number[]} fired
   * @param {number[]} cameBy The rates before the instant.
   * @param {Arrivals} arrived
   */
  #fire(fired, cameBy, arrived) {
    const { t, y: before, mode } = this;
    let [y, next] = [before, mode];
    for (const index of fired) {
      const event = this.#declared[index];
      this.#latest.set(event.name, t);
      this.events.push({ t, mode, index });
      [y, next] = [event.reset(t, y, this.p), event.next];
      if (event.stops) this.stoppedBy = event;
      if (event.stops || next !== mode) break;
    }
    this.#reach(t, y);
    if (next !== mode) {
      this.mode = next;
      this.regime = this.asWritten = this.#entered();
      this.#choose(this.#choice());
      this.#takeSides(cameBy, new Map());
    } else if (y.some((value, j) => value !== before[j])) {
      this.#choose(this.#choice().after(this.regime, before, []));
      this.#takeSides(cameBy, arrived);
    }
  }

  /**
   * A guard at zero is armed to cross it, unless it is passing through: a ball on the floor can bounce.
   * @param {number[] | null} cameBy
   * @param {Arrivals} arrived
   */
  #takeSides(cameBy, arrived) {
    const [values, blur] = [this.regime.values(this.t, this.y), this.#blur()];
    this.#armed = [];
    this.#sides = this.#declared.map((event, i) => {
      const { way, depth } = arrived.get(i) ?? { way: event.direction, depth: 0 };
      if (!(Math.abs(values[i]) <= blur[i] || values[i] === depth)) return Math.sign(values[i]) || 0;
      const passes =
        cameBy && [cameBy, this.field.rates(this.t, this.y)].every((k) => way * this.#slopes(k)[i] > 0);
      if (passes) return way;
      this.#armed[i] = this.#acts(event) || arrived.has(i);
      return this.#armed[i] ? -way : 0;
    });
  }

  /** @param {number[]} y */
  #check(y, growth = this.fixed ? FIXED_RUNAWAY : RUNAWAY) {
    const runaway = y.findIndex((value, i) => !(Math.abs(value) / this.scale[i] / this.#usual <= growth));
    if (runaway < 0) return;
    const remedy = this.fixed ? "Réduisez le pas ou changez de schéma." : "Changez les paramètres.";
    throw new Breakdown(`la grandeur «\u00a0${this.model.states[runaway].label}\u00a0» diverge. ${remedy}`);
  }
}
