/** Follow a system one step at a time, through its switches, its events and its modes. */

/** @import { Arrivals } from "./guards.js" */
/** @import { Bands, Sample } from "./scan.js" */
/** @import { ModeEvent, Model, Step, Steps } from "./types.js" */
import { bandsOf, isFar, seemsFar } from "./bands.js";
import { choose, settles } from "./branching.js";
import { Guards } from "./guards.js";
import { blurOnArrival, fitWidths, outgrows } from "./norms.js";
import { Position } from "./position.js";
import { firstExit } from "./scan.js";
import { Breakdown } from "./stepping.js";

export class Walk extends Position {
  /** @type {{t: number, mode: number, index: number}[]} */
  events = [];
  /** @type {ModeEvent | null} */
  stoppedBy = null;
  /** @type {Map<string, number>} When each event last occurred. */
  #latest = new Map();
  /** @type {Guards | null} None before the first step. */
  #guards = null;
  #hasty;

  /**
   * @param {Model} model
   * @param {number[]} p The parameters.
   * @param {number} [tolerance] That of a map, which is in a hurry.
   */
  constructor(model, p, tolerance) {
    super(model, p, tolerance);
    this.#hasty = tolerance !== undefined;
  }

  /**
   * Makes one step, or its part before something happens.
   * @param {Steps} steps
   * @param {number} end Nothing happens after this time.
   * @param {(step: Step, until: number, cut: boolean) => void} record Is shown the step before the walk moves on.
   */
  advance(steps, end, record) {
    const guards = (this.#guards ??= this.#start(steps.fixed));
    fitWidths(this);
    const step = steps.step(this.field, this.t, this.y, this.sizes);
    if (!step) return this.#meetSingularity(guards, steps);
    if (this.fixed && !step.y.every(Number.isFinite)) this.checkRoots(step.end - this.t);
    if (outgrows(this, step.y) && steps.retakesShorter(step)) return;
    if (this.#mayHideSomething(guards, step)) {
      const bands = bandsOf(this, guards, step.end, step.y);
      const found = firstExit(step, this.regime, bands, steps.retakesShorter);
      if (found === "retaken") return;
      if (found && found.t <= end) {
        record(step, found.t, true);
        return steps.restart(this.#cross(guards, found, bands, step.end - step.start));
      }
    }
    this.check(step.y);
    record(step, step.end, false);
    this.reach(step.end, step.y);
  }

  /** @param {boolean} fixed */
  #start(fixed) {
    this.fixed = fixed;
    this.reach(0, this.y);
    this.checkRoots();
    choose(this);
    return new Guards(this, null, new Map());
  }

  /** @param {Guards} guards @param {Step} step */
  #mayHideSomething(guards, step) {
    const { events, periodic, limits } = this.regime.mode;
    if (this.fixed) return events.length > 0 && !isFar(this, guards, step);
    if (this.#hasty) return !seemsFar(this, guards, step);
    return events.length + periodic.length + limits.length > 0;
  }

  /**
   * A tank that empties as √h ends within its error of zero. It may stay there, or an event may occur.
   * @param {Guards} guards
   * @param {Steps} steps
   */
  #meetSingularity(guards, steps) {
    const { t, y } = this;
    const emptied = this.doubt().map((doubt, j) => (Math.abs(y[j]) < doubt ? 0 : y[j]));
    const there = { t, y: emptied, values: this.regime.watched(t, emptied) };
    const occurred = this.#cross(guards, there, bandsOf(this, guards, t, y), 0, true);
    const stays =
      emptied.some((value, j) => value !== y[j]) && this.field.rates(t, emptied).every(Number.isFinite);
    if (!occurred) this.checkRoots(this.tuning.ROOT_AHEAD * (t || this.tuning.FIRST_STEP));
    if (stays || occurred) return steps.restart(occurred);
    this.check(y, this.tuning.SINGULAR_RUNAWAY);
    throw new Breakdown("les équations deviennent singulières. Changez les paramètres.");
  }

  /**
   * Goes to where a quantity left its band, and chooses the branches anew.
   * @param {Guards} guards
   * @param {Sample} found
   * @param {Bands} bands
   * @param {number} span
   * @returns {boolean} Whether an event occurred.
   */
  #cross(guards, { t, y, values }, bands, span, lastChance = false) {
    const left = bands.edges.map((_, i) => bands.left(values, i));
    const switches = left.slice(guards.events.length);
    this.reach(t, y);
    if (!lastChance) this.checkRoots();
    const [cameBy, before] = [this.rates(), guards.values()];
    const reached = guards.reached(bands, left, before, blurOnArrival(this, switches), lastChance);
    if (!settles(this, switches, cameBy)) choose(this, y, switches);
    const arrived = guards.cross(reached, left, before);
    const fired = [...arrived].filter(([i, { way }]) => guards.events[i].direction !== -way).map(([i]) => i);
    for (const i of fired) {
      const last = this.#latest.get(guards.events[i].name);
      if (guards.acts[i] && last !== undefined) guards.checkGap(i, last, cameBy, bands.noise[i], span);
    }
    if (fired.length) this.#fire(fired, cameBy, arrived);
    return fired.length > 0;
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
      const event = this.regime.mode.events[index];
      this.#latest.set(event.name, t);
      this.events.push({ t, mode, index });
      [y, next] = [event.reset(t, y, this.p), event.next];
      if (event.stops) this.stoppedBy = event;
      if (event.stops || next !== mode) break;
    }
    this.reach(t, y);
    if (next !== mode) {
      this.enter(next);
      choose(this);
      this.#guards = new Guards(this, cameBy, new Map());
    } else if (y.some((value, j) => value !== before[j])) {
      choose(this, before);
      this.#guards = new Guards(this, cameBy, arrived);
    }
  }
}
