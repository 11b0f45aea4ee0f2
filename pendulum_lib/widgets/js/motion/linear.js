/** Sums of vectors, and linear systems. */

/**
 * y + h Σ weights[i] k[i]
 * @param {number[]} y
 * @param {number} h
 * @param {number[]} weights
 * @param {number[][]} k
 */
export function combine(y, h, weights, k) {
  const result = y.slice();
  for (let i = 0; i < weights.length; i++) {
    const weight = h * weights[i];
    const slope = k[i];
    if (weight) for (let j = 0; j < result.length; j++) result[j] += weight * slope[j];
  }
  return result;
}

/** @type {(a: number[], b: number[]) => number[]} */
export const minus = (a, b) => a.map((value, i) => value - b[i]);

/**
 * Not 0: arrays of integers would slow `combine` for all.
 * @param {unknown[]} like
 */
export const zeros = (like) => like.map(() => -0);

/**
 * Gaussian elimination with partial pivoting, in place. A singular matrix gives NaN.
 * @param {number[]} a The matrix, row by row.
 * @param {number} n
 * @param {number[]} pivots Receives the row of each.
 * @returns {(b: number[]) => number[]} Solves for a right-hand side, in place too.
 */
export function factored(a, n, pivots = []) {
  for (let k = 0; k < n; k++) {
    let pivot = k;
    for (let i = k + 1; i < n; i++) if (Math.abs(a[i * n + k]) > Math.abs(a[pivot * n + k])) pivot = i;
    if (!a[pivot * n + k]) return (b) => b.fill(NaN);
    pivots.push(pivot);
    for (let j = k; j < n && pivot !== k; j++)
      [a[k * n + j], a[pivot * n + j]] = [a[pivot * n + j], a[k * n + j]];
    for (let i = k + 1; i < n; i++) {
      const ratio = (a[i * n + k] /= a[k * n + k]);
      for (let j = k + 1; j < n; j++) a[i * n + j] -= ratio * a[k * n + j];
    }
  }
  return (b) => {
    for (let k = 0; k < n; k++) {
      const value = b[pivots[k]];
      b[pivots[k]] = b[k];
      b[k] = value;
      for (let i = k + 1; i < n; i++) b[i] -= a[i * n + k] * value;
    }
    for (let i = n - 1; i >= 0; i--) {
      for (let j = i + 1; j < n; j++) b[i] -= a[i * n + j] * b[j];
      b[i] /= a[i * n + i];
    }
    return b;
  };
}

/** @type {(a: number[], b: number[]) => number[]} */
export const solve = (a, b) => factored(a, b.length)(b);
