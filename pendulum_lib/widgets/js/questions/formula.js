/** Judges a formula by its values at points of the physical domain, so that any equivalent form passes. */

/** @import { FormulaSpec, Tree, Verdict } from "./types.js" */
import { Inhomogeneous, dimensionOf, valueOf } from "./algebra.js";
import { alike, named } from "./dimensions.js";
import { unitNamed } from "./number.js";
import { parse } from "./parser.js";
import { aboutRatio } from "./ratios.js";
import { Unreadable } from "./reading.js";

const ROUND_OFF = 1e-9;
const ROUNDED_COEFFICIENT = 0.02;

/**
 * @param {FormulaSpec} spec
 * @param {string} typed
 * @returns {Verdict}
 */
export function judgeFormula(spec, typed) {
  const read = (/** @type {string} */ text, loosely = false) => parse(text, spec.symbols, loosely);
  const valuesOf = (/** @type {Tree} */ tree) => spec.points.map((point) => valueOf(tree, point));
  const [tree, answer] = [read(typed), read(spec.answer)];
  const [given, expected] = [valuesOf(tree), valuesOf(answer)];

  if (agree(given, expected)) return { outcome: "right", message: "" };
  const fault = dimensionalFault(spec, tree, answer);
  const loose = agree(valuesOf(read(typed, true)), expected);
  // Books write p²/2m too. Where the other reading is not even homogeneous, there is no doubt.
  if (loose && fault) {
    return { outcome: "right", message: "J’ai ajouté les parenthèses que l’homogénéité imposait." };
  }
  if (loose || overWholeDenominator(typed, (text) => agree(valuesOf(read(text)), expected))) {
    const message =
      "Regardez l’aperçu\u00a0: il manque des parenthèses autour d’un dénominateur ou sous une racine.";
    return { outcome: "unclear", message };
  }
  const mistake = spec.mistakes.findIndex((text) => agree(given, valuesOf(read(text))));
  if (mistake >= 0) return { outcome: "wrong", message: "", mistake };
  if (fault) return { outcome: "wrong", message: fault };
  if (given.some((value) => !Number.isFinite(value))) {
    const message =
      "Votre formule n’est pas définie pour certaines valeurs permises\u00a0: revoyez racines et quotients.";
    return { outcome: "wrong", message };
  }
  if (/\d[.,]\d\d/.test(typed) && agree(given, expected, ROUNDED_COEFFICIENT)) {
    return {
      outcome: "unclear",
      message: "Un coefficient semble arrondi\u00a0: écrivez sa valeur exacte, comme 2/3.",
    };
  }
  const largest = expected.reduce(
    (best, value, i) => (Math.abs(value) > Math.abs(expected[best]) ? i : best),
    0,
  );
  const ratio = given[largest] / expected[largest];
  const proportional = agree(
    given,
    expected.map((value) => ratio * value),
  );
  const fallback =
    "Votre formule est homogène, mais ne donne pas les bonnes valeurs. Essayez-la sur un cas limite.";
  return { outcome: "wrong", message: (proportional && aboutRatio(ratio, ROUND_OFF, true)) || fallback };
}

/**
 * Whether « a/b + c » would be right as a/(b + c).
 * @param {string} typed
 * @param {(text: string) => boolean} isRight
 */
function overWholeDenominator(typed, isRight) {
  try {
    return typed.includes("/") && isRight(typed.replace(/\/([^/]*)$/, "/($1)"));
  } catch (error) {
    if (error instanceof Unreadable) return false;
    throw error;
  }
}

/**
 * Compares wherever `expected` is defined, against its typical size where it happens to be small.
 * @param {number[]} given
 * @param {number[]} expected
 */
function agree(given, expected, tolerance = ROUND_OFF) {
  const sizes = expected
    .filter(Number.isFinite)
    .map(Math.abs)
    .sort((a, b) => a - b);
  const typical = sizes[sizes.length >> 1];
  const close = (/** @type {number} */ value, /** @type {number} */ i) =>
    Number.isFinite(value)
      ? Math.abs(given[i] - value) <= tolerance * (Math.abs(value) + typical)
      : !Number.isFinite(given[i]);
  return sizes.length > 0 && expected.every(close);
}

/**
 * @param {FormulaSpec} spec
 * @param {Tree} tree
 * @param {Tree} answer
 */
function dimensionalFault({ symbols }, tree, answer) {
  const dimensions = symbols.map(({ unit }) => unitNamed(unit).dimension);
  const wanted = dimensionOf(answer, dimensions);
  const opening = "Votre formule n’est pas homogène\u00a0:";
  try {
    const found = dimensionOf(tree, dimensions);
    if (alike(found, wanted)) return "";
    return `${opening} elle donne ${named(found)}, et l’on attend ${named(wanted)}.`;
  } catch (error) {
    if (error instanceof Inhomogeneous) return `${opening} ${error.message}.`;
    throw error;
  }
}
