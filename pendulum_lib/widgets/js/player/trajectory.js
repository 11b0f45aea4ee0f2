/** One motion, computed a little at a time, through its modes and events. */

/** @import { Spec, Values } from "./types.js" */
/** @import { Rates } from "./steppers.js" */
import { CHATTER, crossingsOf, sinks } from "./events.js";
import { formatNumber } from "../format.js";
import { ADAPTIVE, Breakdown, adaptiveStepper, fixedStepper } from "./steppers.js";

/** @typedef {{t: number, y: number[], mode: number}} Knot */

const SAMPLES = 2000;
const MAX_STEPS = 200_000;
// These two are those of simulation/_integrate.py.
const RUNAWAY = 1e12;
const GUARD_CHECKS = 200;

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
    this.adaptive = method === ADAPTIVE;
    this.results = spec.results(parameters);
    const scale = spec.states.map((state) => state.scale);
    this.stepper = this.adaptive
      ? adaptiveStepper(spec.adaptive, scale)
      : fixedStepper(spec.schemes[method], step, scale);
    /** @type {Rates[]} */
    this.rates = spec.modes.map((mode) => (t, y) => mode.rates(t, y, parameters));

    const y = spec.initial(parameters);
    const mode = spec.starts(parameters).indexOf(1);
    const sizes = [y, this.rates[Math.max(mode, 0)](0, y)].flatMap((row) =>
      row.map((x, i) => x / scale[i] || 0),
    );
    this.bounds = scale.map((each) => RUNAWAY * each * Math.max(1, ...sizes.map(Math.abs)));
    /** @type {Knot[]} The ends of the steps. Any other instant is one short step away from a knot. */
    this.knots = [{ t: 0, y, mode: Math.max(mode, 0) }];
    /** Evenly spaced, with two more at each event: what curves are drawn through. */
    this.samples = [this.#values(this.knots[0])];
    this.nextSample = 1;
    /** @type {{t: number, mode: number, index: number}[]} */
    this.events = [];
    /** What ended the motion early: the label of an event, or why it could not be computed. */
    this.ending = "";
    this.failed = false;

    const duration = spec.duration(this.samples[0])[0];
    this.duration = Number.isFinite(duration) ? Math.max(duration, 0) : 0;
    this.done = this.duration === 0;
    const broken = spec.conditions(parameters).indexOf(0);
    if (broken >= 0) this.#fail(spec.conditionTexts[broken]);
    else if (mode < 0 || ![...y, duration].every(Number.isFinite)) {
      this.#fail("Le modèle n’est pas défini pour ces valeurs : changez les paramètres.");
    }
  }

  /** The time up to which the motion is known. */
  get end() {
    return this.knots[this.knots.length - 1].t;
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
      knot = this.#from(knot, t);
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

  /** @param {Knot} knot */
  #values({ t, y, mode }) {
    const outputs = this.spec.modes[mode].outputs(t, y, this.parameters);
    return [t].concat(this.parameters, y, outputs, this.results);
  }

  /**
   * @param {Knot} knot
   * @param {number} t
   * @returns {Knot}
   */
  #from(knot, t) {
    if (t === knot.t) return knot;
    return { t, y: this.stepper.jump(this.rates[knot.mode], knot.t, knot.y, t - knot.t), mode: knot.mode };
  }

  #advance() {
    if (this.knots.length > MAX_STEPS) {
      throw new Breakdown(`il a déjà pris ${MAX_STEPS.toLocaleString("fr")} pas. Changez les réglages.`);
    }
    const start = this.knots[this.knots.length - 1];
    const watchful = this.adaptive && this.spec.modes[start.mode].events.length > 0;
    const left = this.duration - start.t;
    const longest = watchful ? Math.min(left, this.duration / GUARD_CHECKS) : left;
    const { h, y, within } = this.stepper.next(this.rates[start.mode], start.t, start.y, longest);
    const runaway = y.findIndex((value, i) => !(Math.abs(value) <= this.bounds[i]));
    if (runaway >= 0) {
      const remedy = this.adaptive ? "Changez les paramètres." : "Réduisez le pas ou changez de schéma.";
      throw new Breakdown(`la grandeur «\u00a0${this.spec.states[runaway].label}\u00a0» diverge. ${remedy}`);
    }
    const reached = { t: left - h < 1e-9 * h ? this.duration : start.t + h, y, mode: start.mode };
    const crossings = crossingsOf(
      this.spec.modes[start.mode],
      this.parameters,
      start,
      reached,
      (t) => this.#from(start, t).y,
    );
    const stop = crossings.length ? this.#from(start, crossings[0].t) : reached;
    for (let t; (t = (this.nextSample / SAMPLES) * this.duration) <= stop.t; this.nextSample++) {
      this.samples.push(
        this.#values({ t, y: t === reached.t ? y : within((t - start.t) / h), mode: start.mode }),
      );
    }
    const fired = crossings.filter(({ t }) => t === stop.t).map(({ index }) => index);
    this.knots.push(fired.length ? this.#switch(stop, fired) : stop);
    this.done ||= stop.t >= this.duration;
  }

  /**
   * Applies the events of one instant, in the order declared, until one leaves the mode.
   * @param {Knot} knot
   * @param {number[]} fired
   */
  #switch(knot, fired) {
    const { t, mode } = knot;
    this.samples.push(this.#values(knot));
    for (const index of fired) {
      const law = this.spec.modes[mode];
      const event = law.events[index];
      const y = event.reset(t, knot.y, this.parameters);
      const goesOn = !event.stops && event.next === mode;
      const earlier = this.events.findLast((each) => each.mode === mode && each.index === index);
      if ((earlier && t - earlier.t < CHATTER) || (goesOn && sinks(law, index, this.parameters, knot, y))) {
        throw new Breakdown("un même événement se répète sans fin.");
      }
      this.events.push({ t, mode, index });
      knot = { t, y, mode: event.next };
      if (event.stops) [this.done, this.ending] = [true, event.label];
      if (!goesOn) break;
    }
    this.samples.push(this.#values(knot));
    this.stepper.restart();
    return knot;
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
