/** The default method: it chooses its own steps, and turns implicit where the equations are stiff. */

/** @import { Attempt, ExplicitTable, Field, Sizes, Steps, Tables } from "./types.js" */
import { combine, zeros } from "./linear.js";
import { radau } from "./radau.js";
import { allowedError } from "./stepping.js";

/**
 * Adds stages to `k` until it has `count`.
 * @type {(table: ExplicitTable, field: Field, t: number, y: number[], h: number, k: number[][], count: number) => number[][]}
 */
function stages({ a, c }, field, t, y, h, k, count) {
  for (let i = k.length; i < count; i++) k.push(field.rates(t + c[i] * h, combine(y, h, a[i], k)));
  return k;
}

/**
 * Made apart, so that it keeps no stages alive.
 * @type {(table: ExplicitTable, field: Field, t: number, y: number[]) => (time: number) => number[]}
 */
const sideStep = (table, field, t, y) => (time) =>
  combine(y, time - t, table.a[table.result], stages(table, field, t, y, time - t, [], table.result));

/**
 * A step of order 8, with its interpolant of degree 7.
 * @type {(tables: Tables, field: Field, t: number, y: number[], h: number, sizes: Sizes) => Attempt}
 */
function dormandPrince({ explicit: table }, field, t, y, h, sizes) {
  const { result } = table;
  const k = stages(table, field, t, y, h, [], result);
  const [last, reached] = [combine(y, h, table.a[result - 1], k), combine(y, h, table.a[result], k)];
  k.push(field.rates(t + h, reached));
  const [zero, noise] = [zeros(y), field.noise(t + h, reached, k[result])];
  const [third, fifth] = table.estimates.map((weights) => combine(zero, 1, weights, k));
  let [coarse, fine, pull, gap] = [0, 0, 0, 0];
  for (let j = 0; j < y.length; j++) {
    const allowed = allowedError(sizes, j, Math.abs(reached[j]), h * noise[j]);
    coarse += (third[j] / allowed) ** 2;
    fine += Number.isFinite(k[result][j]) ? (fifth[j] / allowed) ** 2 : NaN;
    pull += ((k[result][j] - k[result - 1][j]) / allowed) ** 2;
    gap += ((reached[j] - last[j]) / allowed) ** 2;
  }

  /** @type {number[][] | undefined} */
  let higher;
  function at(/** @type {number} */ time, rough = false) {
    const x = time < t + h ? (time - t) / h : 1;
    if (x === 0 || x === 1) return x ? reached : y;
    if (!rough && !higher) {
      stages(table, field, t, y, h, k, table.a.length);
      higher = table.d.map((weights) => combine(zero, h, weights, k));
    }
    const d = higher;
    const state = y.slice();
    for (let j = 0; j < y.length; j++) {
      const change = reached[j] - y[j];
      const first = h * k[0][j];
      const rest = d ? d[0][j] + x * (d[1][j] + (1 - x) * (d[2][j] + x * d[3][j])) : 0;
      // Beside the edge of a domain, the last stages may fall outside it.
      const tail = 2 * change - first - h * k[result][j] + (Number.isFinite(rest) ? (1 - x) * rest : 0);
      state[j] += x * (change + (1 - x) * (first - change + x * tail));
    }
    return state;
  }

  return {
    step: { start: t, end: t + h, y: reached, at, again: sideStep(table, field, t, y) },
    error: fine === 0 ? 0 : (h * fine) / Math.sqrt((fine + table.caution * coarse) * y.length),
    order: table.order,
    stiffness: h * Math.sqrt(pull / gap),
  };
}

/**
 * Dormand and Prince's method, or Radau's for as long as its steps are the longer.
 * @param {Tables} tables
 * @returns {Steps}
 */
export function adaptiveSteps(tables, firstStep = tables.tuning.FIRST_STEP) {
  const { tuning } = tables;
  let [wanted, last] = [firstStep, firstStep];
  let explicitStep = 0; // while the steps are implicit
  let [suspicion, patience, retakes, instants] = [0, tuning.PATIENCE, 0, 0];
  return {
    fixed: false,
    step(field, t, y, sizes) {
      if (suspicion >= patience) {
        [suspicion, patience] = [0, Math.min(2 * patience, tuning.MOST_PATIENCE)];
        if (radau(tables, field, t, y, tuning.LEAP * wanted, sizes).error < 1) {
          [explicitStep, wanted] = [wanted, tuning.LEAP * wanted];
        }
      }
      let growth = retakes ? tuning.WARY_GROWTH : tuning.MOST_GROWTH;
      retakes = Math.max(retakes - 1, 0);
      for (; wanted && instants < tuning.MOST_INSTANTS; growth = 1) {
        // A transient may be over before the clock can tick.
        const brief = wanted < tuning.ROUNDING * t;
        const h = brief ? wanted : t + wanted - t;
        instants = brief ? instants + 1 : 0;
        if (wanted < 2 * explicitStep) explicitStep = 0;
        const attempt = (explicitStep || field.sticks ? radau : dormandPrince)(tables, field, t, y, h, sizes);
        const factor = tuning.SAFETY * attempt.error ** (-1 / attempt.order);
        last = wanted;
        wanted *= factor > tuning.MOST_SHRINKING ? Math.min(factor, growth) : tuning.MOST_SHRINKING;
        if (attempt.error < 1) {
          const looser = (sizes.tolerance / tuning.TOLERANCE) ** tuning.STIFF_POWER;
          if (attempt.stiffness > Math.min(tuning.STIFF * looser, tuning.MOST_STIFF)) suspicion++;
          return attempt.step;
        }
        // A state within its error of zero may be at the edge of its domain.
        const undefinedNearby = Number.isNaN(attempt.error) && h < tuning.EDGE_STEP * t;
        if (
          undefinedNearby &&
          y.some((value, j) => value && Math.abs(value) < tuning.TOLERANCE * sizes.reached[j])
        )
          break;
      }
      [wanted, instants] = [tuning.FIRST_STEP * t, 0];
      return null;
    },
    retakesShorter({ start, end }) {
      if (retakes > tuning.MOST_RETAKES || end - start < tuning.SHORTEST_RETAKE * end) return false;
      [wanted, retakes] = [last / 2, retakes + 2];
      return true;
    },
    restart() {
      wanted = Math.min(wanted, tuning.AFTER_CUT * last, explicitStep || Infinity);
      [explicitStep, suspicion, patience] = [0, 0, tuning.PATIENCE];
    },
  };
}
