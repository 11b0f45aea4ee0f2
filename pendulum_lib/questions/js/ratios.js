/** Recognises an answer that is right but for its sign or a simple factor. */

import { formatNumber } from "../../widgets/js/format.js";

/** @type {[number, string][]} */
const NAMED = [
  [Math.SQRT2, "√2"],
  [Math.sqrt(3), "√3"],
  [Math.PI, "π"],
  [2 * Math.PI, "2π"],
  [180 / Math.PI, "180/π, celui qui sépare les degrés des radians"],
  [30 / Math.PI, "30/π, celui qui sépare les tr/min des rad/s"],
  [3.6, "3,6, celui qui sépare les km/h des m/s"],
  ...[2, 3, 4, 10, 60, 100, 1000].map((n) => /** @type {[number, string]} */ ([n, String(n)])),
];

/**
 * What to tell a student whose answer is `ratio` times the right one, or "" if that ratio means nothing.
 * @param {number} ratio
 * @param {number} tolerance
 * @param {boolean} constant Whether the ratio is known to hold for all data, and so is worth telling anyway.
 */
export function aboutRatio(ratio, tolerance, constant) {
  const size = Math.max(Math.abs(ratio), 1 / Math.abs(ratio));
  if (!Number.isFinite(size)) return "";
  const near = (/** @type {number} */ value) => Math.abs(size / value - 1) <= tolerance;
  if (near(1)) return ratio < 0 ? "C’est l’opposé du résultat\u00a0: cherchez une erreur de signe." : "";
  const factor =
    NAMED.find(([value]) => near(value))?.[1] ?? (constant ? `constant, ${formatNumber(size, 3)}` : "");
  if (!factor) return "";
  const sign = ratio < 0 ? " Le signe est aussi à revoir." : "";
  return `Votre résultat est trop ${Math.abs(ratio) > 1 ? "grand" : "petit"} d’un facteur ${factor}.${sign}`;
}
