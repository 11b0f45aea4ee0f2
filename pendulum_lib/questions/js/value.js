/** Judges one equality between a quantity and the unknown, or a formula in it such as ω². */

/** @import { Quantity } from "./quantity.js" */
/** @import { NumberSpec, Tree, Variant, Verdict } from "./types.js" */
/** @import { Unit } from "./units.js" */
import { Inhomogeneous, dimensionOf, valueOf } from "./algebra.js";
import { admitted, isPositive, nameOf, undetermined } from "./chain.js";
import { NONE, alike, named } from "./dimensions.js";
import { aboutRatio } from "./ratios.js";
import { Unreadable, quoted } from "./reading.js";
import { rootsOf } from "./roots.js";
import { unitNamed } from "./units.js";

const [RATE, ACCELERATION, WORK] = [
  [0, 0, -1, 0],
  [0, 1, -2, 0],
  [1, 2, -2, 0],
];

/**
 * @param {NumberSpec} spec
 * @param {Variant} variant
 * @param {Tree} subject
 * @param {Quantity} quantity
 * @returns {Verdict}
 */
export function judgeValue(spec, variant, subject, quantity) {
  const { point, expected, mistakes } = variant;
  const unit = unitFor(spec, subject, quantity);
  if (!unit) return aboutUnit(spec, subject, quantity);

  const { tolerance } = spec;
  /** @type {(a: number, b: number) => boolean} */
  const near = (a, b) => Math.abs(a - b) <= tolerance * Math.abs(b);
  const target = valueOf(subject, point, expected);
  const values = quantity.values.map((each) => each * unit.factor);
  const value = values.find((each) => near(each, target)) ?? values[0];
  const solved = subject.type === "unknown";
  const positive = isPositive(spec, unitNamed(spec.unit).dimension, [expected]);
  const roots = solved
    ? [value]
    : admitted(rootsOf([subject, { type: "number", value, text: "" }], point, expected), positive);
  if (roots.length !== 1) {
    if (roots.some((root) => near(root, expected))) return undetermined(spec, roots);
    return { outcome: "wrong", message: `La bonne valeur de ${nameOf(spec)} ne vérifie pas cette égalité.` };
  }

  const [answer] = roots;
  if (near(answer, expected)) return { outcome: "right", message: solved ? aboutCustom(spec, unit) : "" };
  const rounded = (/** @type {number} */ each) =>
    roundsTo(quantity, valueOf(subject, point, each) / unit.factor);
  const mistake = mistakes.findIndex(
    (each) => near(answer, each) || (quantity.digits > 1 && rounded(each) && !rounded(expected)),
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
  const opening = solved ? "" : `J’ai tiré ${nameOf(spec)} de votre équation. `;
  return {
    outcome: "wrong",
    message: opening + (aboutRatio(answer / expected, tolerance, false) || fallback),
  };
}

/**
 * Whether `exact` is the quantity's value, when rounded to as many digits.
 * @param {Quantity} quantity
 * @param {number} exact
 */
export function roundsTo({ values, digits }, exact) {
  return digits >= 1 && digits < 6 && Number(exact.toPrecision(digits)) === values[0];
}

/**
 * The meaning of the quantity's unit that suits `subject`, if it has one.
 * @param {NumberSpec} spec
 * @param {Tree} subject
 * @param {Quantity} quantity
 */
export function unitFor(spec, subject, { unit, units, arc }) {
  const wanted = wantedFor(spec, subject);
  const plain = alike(wanted.dimension, NONE);
  // In sin θ, θ/θ0 or ω/2π, the radians of the unknown may have gone.
  const transformed = subject.type !== "unknown" && /"call"|"symbol"|π/.test(JSON.stringify(subject));
  if (!unit) return plain && (!wanted.angle || arc || transformed) ? units[0] : undefined;
  // In a compound unit, radians are optional: s⁻¹ for rad/s, kg·m²·rad/s for kg·m²/s.
  const suits = (/** @type {Unit} */ given) =>
    given.angle === wanted.angle ||
    (!plain && !given.hertz && !wanted.hertz) ||
    (wanted.angle > 0 && (transformed || (given.angle > 0 && subject.type !== "unknown")));
  return units.find((given) => alike(given.dimension, wanted.dimension) && suits(given));
}

/**
 * @param {NumberSpec} spec
 * @param {Tree} subject
 * @returns {Unit}
 */
function wantedFor({ unit, symbols }, subject) {
  const wanted = unitNamed(unit);
  if (subject.type === "unknown") return wanted;
  try {
    const dimensions = symbols.map((symbol) => unitNamed(symbol.unit).dimension);
    return { ...wanted, dimension: dimensionOf(subject, dimensions, wanted.dimension) };
  } catch (error) {
    if (!(error instanceof Inhomogeneous)) throw error;
    throw new Unreadable(`Je ne peux pas juger cette égalité\u00a0: ${error.message}. Isolez l’inconnue.`);
  }
}

/**
 * @param {NumberSpec} spec
 * @param {Tree} subject
 * @param {Quantity} quantity Its unit does not suit.
 * @returns {Verdict}
 */
function aboutUnit(spec, subject, { unit, units }) {
  const [wanted, solved] = [wantedFor(spec, subject), subject.type === "unknown"];
  if (!unit) {
    const usual = spec.unit === "tr" ? "tours (tr)" : "degrés (°)";
    const which = alike(wanted.dimension, NONE) ? `\u00a0: des ${usual} ou des radians (rad)\u00a0?` : ".";
    return { outcome: "unclear", message: `Il manque l’unité${which}` };
  }
  if (unit === "g" && alike(wanted.dimension, ACCELERATION)) {
    return { outcome: "unclear", message: "Donnez cette accélération en m/s², et non en nombre de g." };
  }
  const other = solved
    ? `l’on attend ${kind(wanted)}`
    : `l’autre membre ${alike(units[0].dimension, wanted.dimension) ? kind(wanted) : named(wanted.dimension)}`;
  return {
    outcome: "wrong",
    message: `Mauvaise dimension\u00a0: ${quoted(unit)} mesure ${kind(units[0])}, et ${other}.`,
  };
}

/**
 * A word on a unit that has the right dimension, but is kept for another kind of quantity.
 * @param {NumberSpec} spec
 * @param {Unit} given
 */
function aboutCustom({ unit }, given) {
  const wanted = unitNamed(unit);
  if (!alike(wanted.dimension, WORK) || given.joule === wanted.joule) return "";
  return given.joule
    ? "Un moment s’exprime toutefois en N·m\u00a0: le joule est réservé aux énergies."
    : "Une énergie s’exprime plutôt en joules (J).";
}

/** @param {Unit} unit */
function kind({ dimension, angle, hertz }) {
  if (angle === 1 && alike(dimension, NONE)) return "un angle";
  if (angle === 1 && alike(dimension, RATE)) return "une vitesse angulaire ou une pulsation";
  if (angle === 1 && alike(dimension, [0, 0, -2, 0])) return "une accélération angulaire";
  if (hertz && alike(dimension, RATE)) return "une fréquence";
  return named(dimension) + (angle ? " avec un angle en facteur" : "");
}
