/** One motion, computed a little at a time, through its modes and events. */

/** @import { Regime } from "../motion/regime.js" */
/** @import { Step } from "../motion/types.js" */
/** @import { Spec, Values } from "./types.js" */
import { formatNumber } from "../format.js";
import { adaptiveSteps } from "../motion/adaptive.js";
import { ADAPTIVE, Breakdown, fixedSteps } from "../motion/stepping.js";
import { Walk } from "../motion/walk.js";

/**
 * The start of a step. `onward` gives the state within it, once it is made.
 * @typedef {{t: number, y: number[], mode: number, regime: Regime, onward?: Step["again"]}} Knot
 */

const SAMPLES = 2000;

export class Trajectory {
  /**
   * @param {Spec} spec
   * @param {number[]} parameters
   * @param {string} method
   * @param {number} step
   */
  constructor(spec, parameters, method, step) {
    this.spec = spec;
    this.parameters = parameters;
    this.results = spec.results(parameters);
    this.walk = new Walk(spec, parameters);
    /** @type {Knot[]} */
    this.knots = [{ t: 0, y: this.walk.y, mode: this.walk.mode, regime: this.walk.asWritten }];
    /** Evenly spaced, with two more at each event or jump: what curves are drawn through. */
    this.samples = [this.#values(this.knots[0])];
    this.nextSample = 1;
    this.events = this.walk.events;
    /** What ended the motion early: the label of an event, or why it could not be computed. */
    this.ending = "";
    this.failed = false;

    const duration = spec.duration(this.samples[0])[0];
    this.duration = Number.isFinite(duration) ? Math.max(duration, 0) : 0;
    this.done = this.duration === 0;
    // An event that falls on the last time counts, on whichever side of it rounding puts it.
    this.last = this.duration * (1 + spec.tables.tuning.TOLERANCE);
    this.steps =
      method === ADAPTIVE
        ? adaptiveSteps(spec.tables)
        : fixedSteps(spec.tables, spec.schemes[method], step, this.walk.scale, this.last);
    const broken = spec.conditions(parameters).indexOf(0);
    if (broken >= 0) this.#fail(spec.conditionTexts[broken]);
    else if (!spec.starts(parameters).includes(1) || ![...this.walk.y, duration].every(Number.isFinite)) {
      this.#fail("Le modèle n’est pas défini pour ces valeurs : changez les paramètres.");
    }
  }

  /** The time up to which the motion is known. */
  get end() {
    return Math.min(this.knots[this.knots.length - 1].t, this.duration);
  }

  /** @param {number} deadline On the clock of `performance.now`. One step at least is made. */
  work(deadline) {
    try {
      while (!this.done) {
        this.#advance();
        if (performance.now() > deadline) return;
      }
    } catch (error) {
      if (!(error instanceof Breakdown)) throw error;
      // The motion holds up to the jump or the event that could not be passed.
      const { t, y, mode, field } = this.walk;
      if (t > this.end) this.knots.push({ t, y, mode, regime: field });
      this.#fail(
        `Le calcul s’arrête à t\u00a0=\u00a0${formatNumber(this.end, 3)}\u00a0s\u00a0: ${error.message}`,
      );
    }
  }

  /**
   * The motion at `time`, or at its end if that comes first.
   * @param {number} time
   * @returns {{values: Values, mode: number}}
   */
  at(time) {
    const t = Math.min(time, this.end);
    let knot = this.knots[countUntil(this.knots, (each) => each.t, t) - 1];
    try {
      if (t > knot.t && knot.onward) knot = { ...knot, t, y: knot.onward(t) };
    } catch (error) {
      // An implicit scheme at its limit may fail part of a step that it made whole: show the knot.
      if (!(error instanceof Breakdown)) throw error;
    }
    return { values: this.#values(knot), mode: knot.mode };
  }

  /** @param {string} reason */
  #fail(reason) {
    this.done = this.failed = true;
    this.ending = reason;
  }

  /**
   * @param {Knot} knot
   * @param {boolean} oneSided At a jump, whether to give the value on the regime's side of it.
   */
  #values({ t, y, regime }, oneSided = false) {
    const outputs = oneSided ? regime.mixed(regime.mode.outputs, t, y) : regime.outputs(t, y);
    return [t].concat(this.parameters, y, outputs, this.results);
  }

  #advance() {
    const { MAX_STEPS } = this.spec.tables.tuning;
    if (this.knots.length > MAX_STEPS) {
      throw new Breakdown(`il a déjà pris ${MAX_STEPS.toLocaleString("fr")} pas. Changez les réglages.`);
    }
    const { walk, samples } = this;
    const [start, occurred] = [this.knots[this.knots.length - 1], this.events.length];
    /** @type {Knot[]} */
    const cuts = [];
    walk.advance(this.steps, this.last, (step, until, cut) => {
      start.regime = walk.field;
      if (start.t === 0) samples[0] = this.#values(start);
      start.onward = step.again;
      const { mode, regime } = start;
      const reach = Math.min(until, this.duration);
      for (let t; (t = (this.nextSample / SAMPLES) * this.duration) <= reach; this.nextSample++) {
        const knot = { t, y: step.at(t), mode, regime };
        const values = this.#values(knot);
        // A root may be lost too briefly for the step to have seen it.
        const fault = values.some(Number.isNaN) && walk.faultAt(t, knot.y);
        if (fault && cut && until - t < walk.tuning.ROOT_AHEAD * until) break;
        if (fault) {
          const sound = Math.max(samples[samples.length - 1][0], start.t);
          walk.reach(sound, step.at(sound));
          throw new Breakdown(fault);
        }
        samples.push(values);
      }
      if (cut) cuts.push({ t: reach, y: step.at(until), mode, regime });
    });
    if (walk.t === start.t && walk.y === start.y) return;
    const reached = { t: walk.t, y: walk.y, mode: walk.mode, regime: walk.field };
    // A fast square wave would flood the curves.
    if (cuts.length && (this.events.length > occurred || samples.length < 3 * SAMPLES)) {
      samples.push(this.#values(cuts[0], true), this.#values({ ...reached, t: cuts[0].t }, true));
    }
    this.knots.push(reached);
    if (walk.stoppedBy) this.ending = walk.stoppedBy.label;
    this.done = Boolean(walk.stoppedBy) || walk.t >= this.last;
  }
}

/**
 * How many of the `items`, sorted by time, come no later than `time`.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} timeOf
 * @param {number} time
 */
export function countUntil(items, timeOf, time) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}
