/** Solves the equations of an `Implicit` in numbers, to round-off and at any scale. */

/** @import { Tables } from "./types.js" */
import { factored, solve } from "./linear.js";

/**
 * Of the unknowns and of what is given: the residuals, their sizes, then their slopes row by row.
 * @typedef {(x: number[], given: number[]) => number[]} Equations
 * @typedef {{first: number, last: number}} Rows So many residuals, with their own unknowns.
 */

const [SOLVED, NO_ROOT, SEVERAL_ROOTS] = [0, 1, 2];
const STRICTLY = 2;

/**
 * The `root` that formulas call. It gives the unknowns, NaN unless there is just one root, then the verdict.
 * @param {Tables["tuning"]} tuning
 * @returns {(key: number, count: number, equations: Equations, given: number[]) => number[]}
 */
export function rootFinder(tuning) {
  /** @type {Map<number, number[]>} Only ever a place to start from. The key 0 has none. */
  const latest = new Map();
  return (key, count, equations, given) => {
    let verdict = SOLVED;
    if (given.every(Number.isFinite)) {
      const search = new Search(tuning, equations, given, latest.get(key)?.slice() ?? Array(count).fill(0));
      verdict = search.verdict(given[0]);
      if (verdict === SOLVED) {
        if (key) latest.set(key, search.isSharp() ? search.x : Array(count).fill(0));
        return [...search.x, SOLVED];
      }
    }
    return [...Array(count).fill(NaN), verdict];
  };
}

class Search {
  /** @type {number[]} */
  values = [];

  /** @param {Tables["tuning"]} tuning @param {Equations} equations @param {number[]} given @param {number[]} x */
  constructor(tuning, equations, given, x) {
    this.tuning = tuning;
    this.equations = equations;
    this.given = given;
    this.x = x;
    this.all = { first: 0, last: x.length - 1 };
    this.looksLeft = tuning.ROOT_LOOKS;
  }

  /** @param {number} rising */
  verdict(rising) {
    const { ROOT_APART, ROOT_NUDGE } = this.tuning;
    const [latest, rest] = [this.x.slice(), this.x.map(() => 0)];
    const found = this.#newton(this.all) || this.#from(latest) || (latest.some(Boolean) && this.#from(rest));
    if (!found && (rising || !this.#findsOther(rest, () => true))) return NO_ROOT;
    if (rising === STRICTLY) return SOLVED;
    const { x, values } = this;
    const blur = this.#blur().map(
      (each, i) => (Number.isFinite(each) ? each : 0) + ROOT_APART * Math.abs(x[i]) + ROOT_NUDGE,
    );
    const several =
      this.#isFlatAt(x.map((each, i) => each - blur[i])) ||
      this.#isFlatAt(x.map((each, i) => each + blur[i])) ||
      (!rising && this.#findsOther(x, () => this.x.some((each, i) => Math.abs(each - x[i]) > blur[i])));
    this.x = x;
    this.values = values;
    return several ? SEVERAL_ROOTS : SOLVED;
  }

  /** A step far too long leads to absurd roots, where round-off would hide any later change of the data. */
  isSharp() {
    const { ROOT_WIDEST, ROOT_BESIDE } = this.tuning;
    const size = Math.max(...this.x.map(Math.abs));
    return size < ROOT_WIDEST && (this.x.length === 1 || Math.max(...this.#blur()) <= ROOT_BESIDE * size);
  }

  /** How far the root moves if the terms of the residuals do by the integrator's tolerance. */
  #blur() {
    const sizes = this.values.slice(this.x.length, 2 * this.x.length);
    return this.#solved(this.all, sizes).map((each) => this.tuning.TOLERANCE * Math.abs(each));
  }

  /** @param {Rows} rows @param {number[]} vector */
  #solved({ first, last }, vector) {
    const n = this.x.length;
    const slopes = [];
    for (let i = first; i <= last; i++)
      for (let j = first; j <= last; j++) slopes.push(this.values[(2 + i) * n + j]);
    return first < last ? solve(slopes, vector) : [vector[0] / slopes[0]];
  }

  /** Newton's, or null if nothing but round-off is left in the residuals. @param {Rows} rows */
  #step(rows) {
    this.looksLeft--;
    const values = (this.values = this.equations(this.x, this.given));
    for (let i = rows.first; i <= rows.last; i++) {
      const noise = this.tuning.ROOT_NOISE * values[this.x.length + i];
      if (!(Math.abs(values[i]) <= noise && noise < Infinity))
        return this.#solved(rows, values.slice(rows.first, rows.last + 1));
    }
    return null;
  }

  /** If it fails, nothing has moved. @param {Rows} rows */
  #newton(rows, iterations = this.tuning.ROOT_ITERATIONS) {
    const start = this.x.slice();
    for (let turn = 0; turn < iterations; turn++) {
      const step = this.#step(rows);
      if (!step) return true;
      if (!step.every(Number.isFinite)) break;
      for (let i = 0; i < step.length; i++)
        this.x[rows.first + i] = moved(this.x[rows.first + i], step[i], this.tuning);
    }
    this.x = start;
    return false;
  }

  /** @param {number[]} start */
  #from(start) {
    // Newton's method only creeps toward the rest of a flat law, and cannot leave it.
    this.looksLeft = this.tuning.ROOT_LOOKS;
    this.x = start.map(() => 0);
    if (!this.#step(this.all)) return true;
    this.x = start.map((each) => each || this.tuning.ROOT_NUDGE);
    return (start.length > 1 && this.#byStages()) || this.#bracket(this.all);
  }

  /** Takes away what the residuals hold here a part at a time, as if the sources were slowly turned up. */
  #byStages() {
    const [equations, start] = [this.equations, this.x.slice()];
    const first = equations(start, this.given).slice(0, start.length);
    let [left, part] = [1, 1];
    this.equations = (/** @type {number[]} */ x, /** @type {number[]} */ given) => {
      const values = equations(x, given);
      first.forEach((error, i) => (values[i] -= Math.max(left - part, 0) * error));
      return values;
    };
    for (let stage = 0; stage < this.tuning.ROOT_STAGES && left; stage++) {
      const before = this.x.slice();
      if (this.#newton(this.all) || this.#swept()) [left, part] = [Math.max(left - part, 0), 2 * part];
      else [this.x, part] = [before, Math.min(part, left) / 4];
    }
    this.equations = equations;
    if (left) this.x = start;
    return !left;
  }

  /** Each unknown in turn, then all together. */
  #swept() {
    for (let i = 0; i < this.x.length; i++) this.#settle({ first: i, last: i });
    return this.#newton(this.all, 2 * this.tuning.ROOT_ITERATIONS);
  }

  /** @type {(rows: Rows) => boolean} */
  #settle(rows) {
    return this.#newton(rows) || this.#bracket(rows);
  }

  /**
   * The last residual and Newton's step on its unknown, at this value and with the others solved.
   * @type {(rows: Rows, value: number) => number[]}
   */
  #tried(rows, value) {
    if (this.looksLeft < 0) return [0, 0];
    const { first, last } = rows;
    this.x[last] = value;
    if (first < last) this.#settle({ first, last: last - 1 });
    const step = this.#step(rows);
    return step ? [this.values[last], step[last - first]] : [0, 0];
  }

  /** Strides out until the last residual changes sign. If it never does, stays where it should have. @param {Rows} rows */
  #bracket(rows) {
    const { ROUNDING, ROOT_FARTHEST, ROOT_FIRST_START, ROOT_LAST_START } = this.tuning;
    let start = this.x[rows.last];
    let [error, step] = this.#tried(rows, start);
    for (let next = ROOT_FIRST_START; Number.isNaN(error) && Math.abs(next) < ROOT_LAST_START; next *= -4)
      [error, step] = this.#tried(rows, (start = next));
    const [side, longest] = [error < 0 ? -1 : 1, 1 + 2 * Math.abs(start)];
    const ends = [];
    const stride = Math.max(Math.min(Math.abs(step) || longest, longest), ROUNDING * Math.abs(start));
    for (const way of [-side, side]) {
      let [near, far, reach, growth, there] = [start, start, stride, 2, [error, step]];
      while (there[0] * side > 0 && reach < ROOT_FARTHEST) {
        [near, far, reach, growth] = [far, start + way * reach, reach * growth, growth * growth];
        there = this.#tried(rows, far);
      }
      if (!(there[0] * side > 0)) {
        this.#narrow(rows, near, far, side, there);
        if (this.#newton(rows)) return true;
      }
      ends.push(this.x.slice());
    }
    this.x = ends[0];
    return false;
  }

  /**
   * The residual has the sign `side` at `near`, and not at `far`, where it may be undefined.
   * @type {(rows: Rows, near: number, far: number, side: number, there: number[]) => void}
   */
  #narrow(rows, near, far, side, [error, step]) {
    let [value, last] = [far, Infinity];
    while (error !== 0) {
      const [low, high] = [Math.min(near, far), Math.max(near, far)];
      const trusted = low < value - step && value - step < high;
      if (trusted && Math.abs(step) < this.tuning.ROOT_PROGRESS * last)
        [value, last] = [value - step, Math.abs(step)];
      else [value, last] = [middle(low, high, this.tuning.JUST_OVER_ZERO), Infinity];
      if (!(low < value && value < high)) return void this.#tried(rows, near);
      [error, step] = this.#tried(rows, value);
      if (error * side > 0) near = value;
      else far = value;
    }
  }

  /** Whether the unknowns can move there and leave the residuals as they are. @param {number[]} x */
  #isFlatAt(x) {
    return signOfDeterminant(this.equations(x, this.given).slice(2 * x.length), x.length) === 0;
  }

  /**
   * Goes to each root that shows along the axes through `center`, where a residual changes sign or turns.
   * @param {number[]} center
   * @param {() => boolean} counts Whether to stop at this one.
   */
  #findsOther(center, counts) {
    const { ROOT_NEAREST, ROOT_BESIDE, ROOT_WIDEST, ROOT_ITERATIONS } = this.tuning;
    const [n, point] = [center.length, center.slice()];
    for (let k = 0; k < n; k++) {
      const least = Math.max(ROOT_NEAREST, ROOT_BESIDE * Math.abs(center[k]));
      const widest = least * 2 ** Math.ceil(Math.log2(Math.max(ROOT_WIDEST / least, 2)) - 1);
      let [before, error, turn, side] = [NaN, NaN, 0, 0];
      for (let at = -widest; at <= widest; at = at === -least ? least : at * (at < 0 ? 0.5 : 2)) {
        point[k] = center[k] + at;
        const values = this.equations(point, this.given);
        const [newTurn, newSide] = signsAt(values, n, k);
        const turnedTwice = (values[k] - error) * values[(2 + k) * n + k] < 0;
        for (const start of newTurn * turn < 0 || newSide * side < 0 || turnedTwice
          ? [before, point[k]]
          : []) {
          this.x = center.map((each, i) => (i === k ? start : each));
          if (this.looksLeft > 0 && this.#newton(this.all, 2 * ROOT_ITERATIONS) && counts()) return true;
        }
        before = point[k];
        error = values[k];
        turn = newTurn;
        side = newSide;
      }
      point[k] = center[k];
    }
    return false;
  }
}

/**
 * Those of the two determinants of Cramer's rule, for the unknown k.
 * @type {(values: number[], n: number, k: number) => number[]}
 */
function signsAt(values, n, k) {
  if (n === 1) return [Math.sign(values[2]), Math.sign(values[0])];
  const slopes = values.slice(2 * n);
  const cramer = slopes.map((slope, i) => (i % n === k ? values[(i - k) / n] : slope));
  return [signOfDeterminant(slopes, n), signOfDeterminant(cramer, n)];
}

/** @param {number[]} matrix It is overwritten. @param {number} n */
function signOfDeterminant(matrix, n) {
  if (n === 1) return Math.sign(matrix[0]);
  if (!matrix.every(Number.isFinite)) return NaN;
  /** @type {number[]} */
  const pivots = [];
  factored(matrix, n, pivots);
  if (pivots.length < n) return 0;
  return pivots.reduce((sign, pivot, k) => sign * Math.sign(matrix[k * n + k]) * (pivot === k ? 1 : -1), 1);
}

/**
 * On √x, Newton's method would swing from x to −x for ever. Such a step is made on √x instead.
 * @type {(x: number, step: number, tuning: Tables["tuning"]) => number}
 */
function moved(x, step, { ROOT_SWING, ROOT_LEAP, ROUNDING }) {
  if (!(ROOT_SWING < step / x && step / x < ROOT_LEAP)) return x - step;
  const share = 1 - step / x / 2;
  return Math.abs(share) > ROUNDING ? x * share * Math.abs(share) : 0;
}

/**
 * In orders of magnitude first, since the scale of the root is not known.
 * @type {(low: number, high: number, least: number) => number}
 */
function middle(low, high, least) {
  if (low < 0 && 0 < high) return 0;
  const [small, large] = high > 0 ? [low, high] : [-high, -low];
  if (large < 4 * small) return (low + high) / 2;
  return Math.sign(low + high) * Math.sqrt(Math.max(small, least)) * Math.sqrt(large);
}
