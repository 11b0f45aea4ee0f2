/** Turns the formulas that SymPy printed into functions. */

/** @import { Spec } from "./types.js" */

/**
 * @param {unknown} described The JSON data from Python, in which a formula is `{js: source}`.
 * @returns {Spec}
 */
export function compile(described) {
  return JSON.parse(JSON.stringify(described), (_, value) =>
    typeof value?.js === "string" ? new Function("solve", `return ${value.js}`)(solve) : value,
  );
}

/**
 * Gaussian elimination with partial pivoting, in place. A singular matrix gives NaN.
 * @param {number[]} a The matrix, row by row.
 * @param {number[]} b
 */
function solve(a, b) {
  const n = b.length;
  for (let k = 0; k < n; k++) {
    let pivot = k;
    for (let i = k + 1; i < n; i++) if (Math.abs(a[i * n + k]) > Math.abs(a[pivot * n + k])) pivot = i;
    if (!a[pivot * n + k]) return b.fill(NaN);
    if (pivot !== k) {
      for (let j = k; j < n; j++) [a[k * n + j], a[pivot * n + j]] = [a[pivot * n + j], a[k * n + j]];
      [b[k], b[pivot]] = [b[pivot], b[k]];
    }
    for (let i = k + 1; i < n; i++) {
      const ratio = a[i * n + k] / a[k * n + k];
      for (let j = k; j < n; j++) a[i * n + j] -= ratio * a[k * n + j];
      b[i] -= ratio * b[k];
    }
  }
  for (let i = n - 1; i >= 0; i--) {
    for (let j = i + 1; j < n; j++) b[i] -= a[i * n + j] * b[j];
    b[i] /= a[i * n + i];
  }
  return b;
}
