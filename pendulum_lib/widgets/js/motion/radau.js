/** An implicit step for stiff equations: collocation at Radau's points, solved by Newton's method. */

/** @import { Attempt, Field, Sizes, Tables } from "./types.js" */
import { combine, factored, minus, zeros } from "./linear.js";
import { allowedError } from "./stepping.js";

/**
 * Solves with I − M ⊗ J. A complex number is such an M, of two rows.
 * @param {number[][]} m
 * @param {number[][]} columns Of J.
 */
function solverFor(m, columns) {
  const n = columns.length;
  const rows = m.flatMap((factors, a) =>
    columns.flatMap((_, i) =>
      factors.flatMap((factor, b) => columns.map((column, j) => +(a === b && i === j) - factor * column[i])),
    ),
  );
  return factored(rows, m.length * n);
}

/**
 * Made apart, so that it keeps no matrices alive.
 * @type {(t: number, y: number[], h: number, terms: number[][]) => (time: number) => number[]}
 */
const polynomial = (t, y, h, terms) => (time) => {
  const angle = time < t + h ? Math.acos(Math.min((2 * (time - t)) / h - 1, 1)) : 0;
  const waves = terms.map((_, k) => Math.cos(k * angle) - (-1) ** k);
  return combine(y, 1, waves, terms);
};

/**
 * A step of order 19. Its error is that of its polynomial of degree 10, anywhere within it.
 * @type {(tables: Tables, field: Field, t: number, y: number[], h: number, sizes: Sizes) => Attempt}
 */
export function radau({ implicit: table, tuning }, field, t, y, h, sizes) {
  const [zero, first] = [zeros(y), field.rates(t, y)];
  /** @type {(matrix: number[][], rows: number[][]) => number[][]} */
  const product = (matrix, rows) => matrix.map((weights) => combine(zero, 1, weights, rows));
  /** @type {(fractions: number[], gains: number[][]) => number[][]} */
  const changes = (fractions, gains) =>
    gains.map((gain, i) => field.rates(t + h * fractions[i], combine(y, 1, [1], [gain])).map((k) => h * k));

  const exact = field.jacobian(t, y);
  const jacobian = y.map((value, j) => {
    if (exact) return exact[j].map((slope) => h * slope);
    const size = tuning.NUDGE * (tuning.LEAST_NUDGED * sizes.reached[j] + Math.abs(value));
    const nudge = value < 0 ? -size : size; // away from zero, where a law such as a diode's has its corner
    const nudged = field.rates(
      t,
      y.map((each, i) => (i === j ? each + nudge : each)),
    );
    return minus(nudged, first).map((change) => (h * change) / nudge);
  });
  const solvers = table.eigenvalues.map(([re, im]) =>
    solverFor(
      [
        [re, -im],
        [im, re],
      ],
      jacobian,
    ),
  );
  // A fast mode forgets an error of slope at once.
  const undamped = solverFor([[tuning.REACH]], jacobian);
  const damped = (/** @type {number[]} */ defect) => undamped(defect).map((value) => tuning.REACH * value);
  const noise = zeros(y);
  field.noise(t, y, first).forEach((shift, j) => {
    damped(zero.map((_, i) => (i === j ? h * shift : 0))).forEach(
      (value, i) => (noise[i] += Math.abs(value)),
    );
  });

  let gains = table.nodes.map(() => zero);
  /** @type {(errors: number[][]) => number} */
  const measured = (errors) =>
    Math.max(
      ...y.map((value, j) => {
        const largest = (/** @type {number[][]} */ rows) => Math.max(...rows.map((row) => Math.abs(row[j])));
        return largest(errors) / allowedError(sizes, j, largest(gains) + Math.abs(value), noise[j]);
      }),
    );
  let moved = Infinity;
  for (let iteration = 0, before = moved; iteration < tuning.NEWTON_ITERATIONS; iteration++, before = moved) {
    const residuals = product(table.table, changes(table.nodes, gains)).map((row, i) => minus(row, gains[i]));
    const parts = solvers.flatMap((solver, k) => {
      const solved = solver(product(table.into[k], residuals).flat());
      return [solved.slice(0, y.length), solved.slice(y.length)];
    });
    const corrections = product(table.back, parts);
    gains = gains.map((gain, i) => combine(gain, 1, [1], [corrections[i]]));
    moved = measured(corrections);
    if (moved < tuning.NEWTON_SETTLED || !(moved < before)) break;
  }
  const slopes = product(table.slopes, gains);
  const probed = product(table.gains, gains);
  const found = changes(table.probes, probed);
  const defects = found.map((row, i) => minus(row, slopes[i]));
  const errors = defects.map((defect) => damped(defect.slice())); // it solves in place
  let error = moved < 1 ? measured(errors) : NaN;
  if (!exact && error < 1) {
    // The mode may no longer be fast, as when a diode opens: a small shift must really cancel each defect.
    const shifts = errors.map((row) => combine(zero, tuning.SURE / (measured([row]) || 1), [1], [row]));
    const shifted = changes(
      table.probes,
      probed.map((gain, i) => combine(gain, 1, [1], [shifts[i]])),
    );
    const reliefs = shifts.map((shift, i) =>
      combine(minus(found[i], shifted[i]), 1 / tuning.REACH, [1], [shift]),
    );
    if (defects.some((defect, i) => measured([defect]) > measured([reliefs[i]]))) error = NaN;
  }
  const at = polynomial(t, y, h, product(table.fit, gains));
  return {
    step: { start: t, end: t + h, y: combine(y, 1, [1], gains.slice(-1)), at, again: at },
    error,
    order: gains.length + 1,
    stiffness: 0,
  };
}
