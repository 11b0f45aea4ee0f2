/** The response of the reader's graph. Python wrote its equations, and the player's own integrator runs them. */

/** @import { Spec, Values } from "../../widgets/js/player/types.js" */
/** @import { GraphResponse, GraphSpec } from "./types.js" */
import { formatNumber } from "../../widgets/js/format.js";
import { ADAPTIVE } from "../../widgets/js/motion/stepping.js";
import { compile } from "../../widgets/js/player/compile.js";
import { Trajectory } from "../../widgets/js/player/trajectory.js";

// A quantity this many times larger than it truly gets would flatten the true curve.
const RUNAWAY = 10;
// Two curves that stay within this share of their size look like one.
const UNSEEN = 0.02;
const ALIKE = "À ces valeurs, votre erreur ne se voit presque pas sur les courbes tracées.";

/**
 * @typedef {object} Reading An observed quantity.
 * @property {number} slot Its rank among the true values.
 * @property {number} own Its rank among those of the reader's graph, or −1.
 * @property {boolean} isPlotted
 */

/**
 * @param {GraphSpec} question
 * @param {GraphResponse} response
 * @param {boolean} isRight
 */
export function responder({ task, slots, curves }, response, isRight) {
  const spec = compile(response.player);
  const readings = Object.keys({ ...task.measured, ...task.integrals, ...task.formulas }).map((name) => ({
    slot: slots.indexOf(name),
    own: response.slots.indexOf(name),
    isPlotted: curves.includes(name),
  }));
  return (/** @type {Trajectory} */ exact) => new Responding(exact, spec, readings, isRight);
}

class Responding extends Trajectory {
  #exact;
  #own;
  #readings;
  #isRight;
  /** @type {number[] | undefined} The greatest size of each reading, in the true motion. */
  #sizes;

  /**
   * @param {Trajectory} exact
   * @param {Spec} spec
   * @param {Reading[]} readings
   * @param {boolean} isRight
   */
  constructor(exact, spec, readings, isRight) {
    super(exact.spec, exact.parameters, ADAPTIVE, 0);
    this.#exact = exact;
    this.#readings = readings;
    this.#isRight = isRight;
    this.#own = new Trajectory({ ...spec, duration: () => [exact.duration] }, exact.parameters, ADAPTIVE, 0);
    /** @type {Values[]} */
    this.samples = [];
    this.done = this.failed;
  }

  get end() {
    return this.samples[this.samples.length - 1]?.[0] ?? 0;
  }

  /** @param {number} deadline */
  work(deadline) {
    const [exact, own] = [this.#exact, this.#own];
    if (this.done || !exact.done) return;
    const sizes = (this.#sizes ??= this.#readings.map(({ slot }) => greatest(exact.samples, slot)));
    own.work(deadline);
    for (const values of own.samples.slice(this.samples.length)) {
      const leaves = this.#readings.some(
        (each, i) => sizes[i] && Math.abs(values[each.own]) > RUNAWAY * sizes[i],
      );
      if (leaves && !this.#isRight) return this.#leave(values[0]);
      this.samples.push(this.#observed(values));
    }
    if (!own.done) return;
    [this.done, this.failed] = [true, own.failed];
    this.ending = own.ending || (this.#isRight || this.#differs(sizes) ? "" : ALIKE);
  }

  /** @param {number} time */
  at(time) {
    return { values: this.#observed(this.#own.at(Math.min(time, this.end)).values), mode: 0 };
  }

  /** @param {number} time */
  #leave(time) {
    this.done = this.failed = true;
    this.ending =
      `À t\u00a0=\u00a0${formatNumber(time, 3)}\u00a0s, la réponse de votre graphe dépasse ${RUNAWAY}\u00a0fois ` +
      "celle du système\u00a0: le tracé s’arrête là.";
  }

  /** @param {number[]} sizes */
  #differs(sizes) {
    const compared = this.samples.filter((_, rank) => rank % 10 === 0);
    return compared.some((values) => {
      const truth = this.#exact.at(values[0]).values;
      const gap = (/** @type {number} */ slot) => Math.abs(values[slot] - truth[slot]);
      return this.#readings.some(({ slot, isPlotted }, i) => isPlotted && !(gap(slot) <= UNSEEN * sizes[i]));
    });
  }

  /**
   * A right graph may have no variable for a quantity, which then has its true value.
   * @param {Values} own
   */
  #observed(own) {
    const borrows = this.#isRight && this.#readings.some((each) => each.own < 0);
    const values = borrows ? this.#exact.at(own[0]).values : [own[0], ...this.#exact.samples[0].slice(1)];
    for (const each of this.#readings) {
      if (each.own >= 0 || !borrows) values[each.slot] = own[each.own] ?? NaN;
    }
    return values;
  }
}

/**
 * @param {Values[]} samples
 * @param {number} slot
 */
function greatest(samples, slot) {
  return samples.reduce((size, values) => Math.max(size, Math.abs(values[slot])), 0);
}
