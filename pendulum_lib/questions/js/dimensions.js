/** Physical dimensions, as the exponents of kg, m, s and A, and their French names. */

import { formatNumber } from "../../widgets/js/format.js";

/** @typedef {number[]} Dimension */

export const NONE = [0, 0, 0, 0];
const BASE_UNITS = ["kg", "m", "s", "A"];

/** @type {Record<string, string>} */
const NAMES = {
  "0,0,0,0": "un nombre sans dimension",
  "1,0,0,0": "une masse",
  "0,1,0,0": "une longueur",
  "0,0,1,0": "une durée",
  "0,0,0,1": "une intensité",
  "0,2,0,0": "une aire",
  "0,0,-1,0": "l’inverse d’une durée",
  "0,0,-2,0": "l’inverse du carré d’une durée",
  "0,1,-1,0": "une vitesse",
  "0,1,-2,0": "une accélération",
  "1,1,-1,0": "une quantité de mouvement",
  "1,1,-2,0": "une force",
  "1,0,-2,0": "une force par unité de longueur",
  "1,2,0,0": "un moment d’inertie",
  "1,2,-1,0": "un moment cinétique",
  "1,2,-2,0": "une énergie ou un moment",
  "1,2,-3,0": "une puissance",
  "1,-1,-2,0": "une pression",
  "1,2,-3,-1": "une tension électrique",
  "0,0,1,1": "une charge électrique",
  "-1,-2,4,2": "une capacité",
};

/**
 * The dimension of a × bᵖ.
 * @param {Dimension} a
 * @param {Dimension} b
 */
export function times(a, b, power = 1) {
  return a.map((exponent, i) => Math.round((exponent + power * b[i]) * 1e9) / 1e9 + 0);
}

/**
 * @param {Dimension} a
 * @param {Dimension} b
 */
export function alike(a, b) {
  return a.every((exponent, i) => Math.abs(exponent - b[i]) < 1e-6);
}

/** @param {Dimension} dimension */
export function named(dimension) {
  const raised = (/** @type {number} */ exponent) =>
    Number.isInteger(exponent) && Math.abs(exponent) < 100
      ? [...String(exponent)].map((c) => (c === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(c)])).join("")
      : `^(${formatNumber(exponent, 2)})`;
  const factors = dimension.flatMap((e, i) => (e ? [BASE_UNITS[i] + (e === 1 ? "" : raised(e))] : []));
  return NAMES[String(dimension)] ?? `une grandeur en ${factors.join("·")}`;
}
