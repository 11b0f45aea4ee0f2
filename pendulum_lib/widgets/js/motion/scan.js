/** Search a step for the first instant at which a watched quantity leaves its band. */

/** @import { Regime } from "./regime.js" */
/** @import { ScanTable, Step } from "./types.js" */

/** @typedef {{t: number, y: number[], values: number[]}} Sample */

/**
 * Each quantity should stay from its floor to its ceiling, and defined if it was.
 * One that starts on an edge, to within its noise, is given that much room until it has moved off.
 */
export class Bands {
  /**
   * @param {number[][]} edges A floor and a ceiling for each.
   * @param {number[]} values
   * @param {number[]} noise
   * @param {number[][]} limits Of the gauges, which come last.
   */
  constructor(edges, values, noise, limits) {
    this.edges = edges;
    this.noise = noise;
    this.limits = limits;
    this.undefined = values.map(Number.isNaN);
    this.low = edges.map(() => -Infinity);
    this.high = edges.map(() => Infinity);
    this.tighten(values);
  }

  /** @param {number[]} values @param {number} i */
  left(values, i) {
    return (
      values[i] < this.low[i] || values[i] > this.high[i] || Number.isNaN(values[i]) !== this.undefined[i]
    );
  }

  /** @param {number[]} values @returns {number} The first row out of its band, or −1. */
  firstLeft(values) {
    for (let i = 0; i < this.edges.length; i++) if (this.left(values, i)) return i;
    return -1;
  }

  /** @param {number[]} values */
  tighten(values) {
    for (let i = 0; i < this.edges.length; i++) {
      const low = Math.min(this.edges[i][0], values[i] - this.noise[i]);
      const high = Math.max(this.edges[i][1], values[i] + this.noise[i]);
      if (low > this.low[i]) this.low[i] = low;
      if (high < this.high[i]) this.high[i] = high;
    }
  }

  /**
   * Whether the gauges allow a piece with these samples, and whether nothing can hide between them.
   * @param {ScanTable} table
   * @param {Sample[]} samples
   */
  judge({ fit, bounds }, samples) {
    let plain = true;
    for (let i = 0; i < samples[0].values.length; i++) {
      let mean = 0;
      let slope = 0;
      let stray = 0;
      let bend = 0;
      for (let k = 0; k < fit.length; k++) {
        let term = 0;
        for (let j = 0; j < samples.length; j++) term += fit[k][j] * samples[j].values[i];
        if (k === 0) mean = term;
        if (k === 1) slope = Math.abs(term);
        stray += bounds[0][k] * Math.abs(term);
        bend += bounds[1][k] * Math.abs(term);
      }
      if (i >= this.edges.length) {
        const [slack, share] = this.limits[i - this.edges.length];
        if (stray > slack + share * Math.abs(mean)) return { allowed: false, plain: false };
      } else {
        const inside = mean - stray >= this.low[i] && mean + stray <= this.high[i];
        plain &&=
          inside ||
          slope >= bend ||
          stray <= this.noise[i] ||
          samples.every(({ values }) => Number.isNaN(values[i]));
      }
    }
    return { allowed: true, plain };
  }
}

/**
 * Halves the step until its samples tell all.
 * @param {Step} step
 * @param {Regime} regime
 * @param {Bands} bands
 * @param {(step: Step) => boolean} retakes Asked for a shorter step, if the gauges refuse this one whole.
 * @returns {Sample | "retaken" | null} The first float past a band.
 */
export function firstExit(step, regime, bands, retakes) {
  const { MOST_PIECES, FINEST_PIECE, ROUNDING } = regime.tuning;
  const table = regime.setting.tables.scan;
  const sample = (/** @type {number} */ t) => {
    const y = step.at(t);
    return { t, y, values: regime.watched(t, y) };
  };
  let { start } = step;
  const [finest, ends] = [FINEST_PIECE * (step.end - start), [step.end]];
  for (let budget = MOST_PIECES; ends.length; budget--) {
    const stop = ends[ends.length - 1];
    const samples = table.nodes.map((node) => sample(node === 1 ? stop : start + (stop - start) * node));
    const { allowed, plain } = bands.judge(table, samples);
    if (!allowed && budget === MOST_PIECES && retakes(step)) return "retaken";
    if (!plain && budget > 1 && stop - start > Math.max(finest, ROUNDING * stop)) {
      ends.push((start + stop) / 2);
      continue;
    }
    const first = samples.findIndex(({ values }, i) => i > 0 && bands.firstLeft(values) >= 0);
    for (let i = first < 0 ? samples.length - 1 : 1; i < samples.length; i++) {
      if (bands.firstLeft(samples[i].values) >= 0)
        return bisected(sample, samples[i - 1].t, samples[i], bands, finest);
      bands.tighten(samples[i].values);
    }
    start = stop;
    ends.pop();
  }
  return null;
}

/** @type {(sample: (t: number) => Sample, low: number, outside: Sample, bands: Bands, finest: number) => Sample} */
function bisected(sample, low, outside, bands, finest) {
  for (let t; outside.t - low > finest && low < (t = (low + outside.t) / 2) && t < outside.t;) {
    const middle = sample(t);
    if (bands.firstLeft(middle.values) >= 0) outside = middle;
    else low = t;
  }
  return outside;
}
