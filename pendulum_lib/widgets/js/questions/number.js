/** Reads a number with its unit, and judges it. */

/** @import { NumberSpec, Variant, Verdict } from "./types.js" */
/** @import { Unit } from "./units.js" */
import { NONE, alike, named } from "./dimensions.js";
import { aboutRatio } from "./ratios.js";
import { Unreadable, normalised, quoted } from "./reading.js";
import { readingsOf } from "./units.js";

// A full stop before « 10^ » is a multiplication sign: 3.10^8.
const DECIMAL = String.raw`\d+(?: \d{3}(?!\d))*(?:(?:,|\.(?!10 ?\^))\d+(?: \d{1,3}(?![\d^]))*)?|[.,]\d+`;
const POWER = String.raw`10 ?\^ ?[({]?([-+]?\d+)[)}]?`;
const NUMBER = new RegExp(
  String.raw`^([-+]?) ?(?:${POWER}|(${DECIMAL})(?: ?[eE]([-+]?\d+)| ?[*x.]? ?${POWER})?)?` +
    String.raw`( ?\*? ?(?:π|pi))?(?: ?/ ?(${DECIMAL}))?`,
);

/**
 * `digits` counts the significant ones. `readings` holds the meanings that the unit may have.
 * @param {string} typed
 * @returns {{value: number, digits: number, unit: string, readings: Unit[]}}
 */
function readQuantity(typed) {
  // « ×10-3 » is a power whose ^ was hard to find.
  const text = normalised(typed)
    .replace(/\.$/, "")
    .replace(/([*x] ?10)(-\d)/, "$1^$2");
  const [read = "", sign, alone, mantissa, e, power, pi, denominator] = NUMBER.exec(text) ?? [];
  if (!(alone || mantissa || pi)) {
    throw new Unreadable(
      `Je ne trouve pas de nombre au début de ${quoted(text)}. Donnez une valeur numérique.`,
    );
  }
  const plain = (digits = "1") => digits.replace(",", ".").replaceAll(" ", "");
  const size = Number(`${sign}${plain(mantissa)}e${alone ?? e ?? power ?? 0}`);
  const value = (size * (pi ? Math.PI : 1)) / Number(plain(denominator));
  if (!Number.isFinite(value)) throw new Unreadable(`${quoted(read)} n’est pas un nombre fini.`);
  const unit = text.slice(read.length).trim();
  const digits = pi || denominator ? Infinity : plain(mantissa).replace(".", "").replace(/^0+/, "").length;
  return { value, digits, unit, readings: readingsOf(unit) };
}

/** @param {string} name As an author writes it. */
export function unitNamed(name) {
  return readingsOf(name && normalised(name))[0];
}

/**
 * @param {NumberSpec} spec
 * @param {Variant} variant
 * @param {string} typed
 * @returns {Verdict}
 */
export function judgeNumber({ unit: unitName, tolerance }, { expected, mistakes }, typed) {
  const { value, digits, unit, readings } = readQuantity(typed);
  const wanted = unitNamed(unitName);
  if (!unit && (wanted.angle || !alike(wanted.dimension, NONE))) {
    const which = alike(wanted.dimension, NONE) ? "\u00a0: des degrés (°) ou des radians (rad)\u00a0?" : ".";
    return { outcome: "unclear", message: `Il manque l’unité${which}` };
  }
  const reading = readings.find((each) => suits(each, wanted));
  if (!reading) {
    const message = `Mauvaise dimension\u00a0: ${quoted(unit)} mesure ${kind(readings[0])}, et l’on attend ${kind(wanted)}.`;
    return { outcome: "wrong", message };
  }

  const answer = value * reading.factor;
  const near = (/** @type {number} */ target) => Math.abs(answer - target) <= tolerance * Math.abs(target);
  if (near(expected)) return { outcome: "right", message: "" };
  const rounded = (/** @type {number} */ target) =>
    digits >= 1 && digits < 6 && Number((target / reading.factor).toPrecision(digits)) === value;
  const mistake = mistakes.findIndex(
    (each) => near(each) || (digits > 1 && rounded(each) && !rounded(expected)),
  );
  if (mistake >= 0) return { outcome: "wrong", message: "", mistake };
  if (rounded(expected)) {
    return {
      outcome: "unclear",
      message: "C’est trop arrondi pour juger\u00a0: gardez un ou deux chiffres de plus.",
    };
  }
  const close = Math.abs(answer / expected - 1) < 5 * tolerance;
  const fallback = close
    ? "Vous n’êtes pas loin\u00a0: avez-vous arrondi en cours de calcul\u00a0?"
    : "Ce n’est pas la valeur attendue.";
  return { outcome: "wrong", message: aboutRatio(answer / expected, tolerance, false) || fallback };
}

/**
 * In a compound unit, radians are optional: s⁻¹ for rad/s, kg·m²·rad/s for kg·m²/s.
 * @param {Unit} given
 * @param {Unit} wanted
 */
function suits(given, wanted) {
  const optional = !given.hertz && !wanted.hertz && !alike(wanted.dimension, NONE);
  return alike(given.dimension, wanted.dimension) && (given.angle === wanted.angle || optional);
}

/** @param {Unit} unit */
function kind({ dimension, angle, hertz }) {
  if (angle === 1 && alike(dimension, NONE)) return "un angle";
  if (angle === 1 && alike(dimension, [0, 0, -1, 0])) return "une vitesse angulaire ou une pulsation";
  if (hertz && alike(dimension, [0, 0, -1, 0])) return "une fréquence";
  return named(dimension) + (angle && !alike(dimension, [0, 0, -2, 0]) ? " avec un angle en facteur" : "");
}
