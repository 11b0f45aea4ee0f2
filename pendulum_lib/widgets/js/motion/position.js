/** Where a motion has got to, and how well that is known. */

/** @import { Model } from "./types.js" */
import { combine, zeros } from "./linear.js";
import { Regime } from "./regime.js";
import { Breakdown } from "./stepping.js";

/** The state `y` at the time `t`, in a mode and a regime. */
export class Position {
  t = 0;
  /** Whether the step is. */
  fixed = false;
  /** When the regime was chosen. */
  chosenAt = 0;
  /** @type {Map<number, number[]>} When each surface was last crossed, and how fast. */
  passes = new Map();
  #usual;

  /**
   * @param {Model} model
   * @param {number[]} p The parameters.
   * @param {number} [tolerance]
   */
  constructor(model, p, tolerance) {
    this.model = model;
    this.tuning = model.tables.tuning;
    this.p = p;
    this.y = model.initial(p);
    this.mode = Math.max(model.starts(p).indexOf(1), 0);
    this.regime = this.asWritten = this.#written();
    this.scale = model.states.map((state) => state.scale);
    this.size = this.scale.map((each) => this.tuning.SMALLEST * each);
    this.tolerance = tolerance ?? this.tuning.TOLERANCE;
    // A state that starts at zero says nothing of its size: the other states and the rates do.
    const sizes = [this.y, this.rates()].flatMap((row) =>
      row.map((x, i) => Math.abs(x) / this.scale[i] || 0),
    );
    this.#usual = Math.max(1, ...sizes);
  }

  /** Takes a mode as written: no branch is chosen yet, and no norm has a width. @param {number} mode */
  enter(mode) {
    this.mode = mode;
    this.regime = this.asWritten = this.#written();
    this.passes.clear();
  }

  /** @param {number} t @param {number[]} y */
  reach(t, y) {
    this.check(y);
    this.t = t;
    this.y = y;
    for (let j = 0; j < y.length; j++) {
      this.size[j] = Math.max(this.size[j], Math.min(Math.abs(y[j]), this.scale[j]));
    }
  }

  /** The equations that the steps follow. */
  get field() {
    return this.fixed ? this.asWritten : this.regime;
  }

  get sizes() {
    // What is left of a speed that sticks tells the friction, however small it is.
    const tolerance = this.regime.sticks ? this.tuning.FINEST : this.tolerance;
    return { reached: this.size, scale: this.scale, tolerance, noisiest: this.tuning.NOISIEST };
  }

  rates() {
    return this.field.rates(this.t, this.y);
  }

  /** How fast the guards and the surfaces change, if the state does at these rates. @param {number[]} rates */
  slopes(rates) {
    return this.regime.slopes(this.t, this.y, 1, rates);
  }

  /** What rounding leaves uncertain in the rates. */
  noise() {
    return this.regime.noise(this.t, this.y, this.regime.rates(this.t, this.y));
  }

  /** What is uncertain in the state. One that friction has held at zero has no size to go by. */
  doubt() {
    const { TOLERANCE, INSTANT } = this.tuning;
    const noise = this.regime.clings ? this.noise() : null;
    return this.size.map((size, j) => TOLERANCE * size + (noise ? INSTANT * this.t * noise[j] : 0));
  }

  /** What is uncertain in the guards and the surfaces. */
  blur() {
    return this.regime.blur(this.t, this.y, this.doubt());
  }

  /** What is wrong with the first implicit solve that fails there, if one does. @param {number} t @param {number[]} y */
  faultAt(t, y) {
    const { verdicts, faults } = this.regime.mode;
    return verdicts(t, y, this.p).reduce((found, verdict, i) => found || (faults[i][verdict - 1] ?? ""), "");
  }

  /** Refuses an implicit solve that has no root, or several, now or so many seconds later. */
  checkRoots(ahead = 0) {
    if (!this.regime.mode.faults.length) return;
    const { TOLERANCE, ROOT_AHEAD } = this.tuning;
    // A tank that has emptied may be an error under zero.
    const y = this.y.map((value, j) => (Math.abs(value) < TOLERANCE * this.size[j] ? 0 : value));
    const rates = this.rates().map((rate) => rate || 0);
    const [later, sooner, now] = [ahead + ROOT_AHEAD * this.t, ahead, 0].map((h) =>
      this.faultAt(this.t + h, combine(y, h, [1], [rates])),
    );
    if (now || (ahead && (later || sooner))) throw new Breakdown(later || sooner || now);
  }

  /** Refuses a state that has grown more than so many times. @param {number[]} y */
  check(y, growth = this.fixed ? this.tuning.FIXED_RUNAWAY : this.tuning.RUNAWAY) {
    const runaway = y.findIndex((value, i) => !(Math.abs(value) / this.scale[i] / this.#usual <= growth));
    if (runaway < 0) return;
    const remedy = this.fixed ? "Réduisez le pas ou changez de schéma." : "Changez les paramètres.";
    throw new Breakdown(`la grandeur «\u00a0${this.model.states[runaway].label}\u00a0» diverge. ${remedy}`);
  }

  #written() {
    const mode = this.model.modes[this.mode];
    return new Regime({ mode, p: this.p.concat(zeros(mode.norms)), tables: this.model.tables });
  }
}
