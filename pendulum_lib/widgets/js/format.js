/** Numbers as French readers write them. */

/** @import { Quantity } from "./player/types.js" */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
// In the order of Unicode, from α.
const GREEK = (
  "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma " +
  "tau upsilon phi chi psi omega"
).split(" ");
/** @type {Record<string, string>} */
const SIGNS = {
  to: "→",
  cdot: "·",
  times: "×",
  wedge: "∧",
  infty: "∞",
  ell: "ℓ",
  pm: "±",
  in: "∈",
  sqrt: "√",
  "|": "‖",
};
/** @type {Record<string, string>} */
const ACCENTS = { dot: "\u0307", ddot: "\u0308", bar: "\u0304", hat: "\u0302", tilde: "\u0303", vec: "" };

/** @type {[number, string, number][]} Each serves the durations that are shorter than its first number. */
const TIME_UNITS = [
  [1e-6, "ns", 1e9],
  [1e-3, "µs", 1e6],
  [0.03, "ms", 1e3],
  [1800, "s", 1],
  [10800, "min", 1 / 60],
  [Infinity, "h", 1 / 3600],
];

/** @param {string} text */
export function french(text) {
  return text.replace(".", ",").replace("-", "−");
}

/**
 * `steady` keeps trailing zeros, so that a changing value keeps its width.
 * @param {number} value
 */
export function formatNumber(value, digits = 4, steady = false) {
  if (!Number.isFinite(value)) return "—";
  if (value === 0) return "0";
  const [mantissa, power] = value.toExponential(digits - 1).split("e");
  const exponent = Number(power);
  if (exponent < -3 || exponent > 5) {
    const raised = [...String(exponent)].map((c) => (c === "-" ? "⁻" : SUPERSCRIPTS[Number(c)])).join("");
    return `${french(steady ? mantissa : String(Number(mantissa)))}\u00a0×\u00a010${raised}`;
  }
  const fixed = value.toFixed(Math.max(0, digits - 1 - exponent));
  return french(steady ? fixed : String(Number(fixed)));
}

/**
 * @param {string} number
 * @param {string} unit
 */
export function withUnit(number, unit) {
  return unit === "" || unit === "°" ? number + unit : `${number}\u00a0${unit}`;
}

/**
 * @param {Quantity} quantity
 * @param {number} value In SI units.
 */
export function formatQuantity(quantity, value) {
  return withUnit(formatNumber(value * quantity.factor), quantity.unit);
}

/**
 * The unit in which a motion of this duration is timed, and how many of it make a second.
 * @param {number} duration
 * @returns {{unit: string, factor: number}}
 */
export function timeUnit(duration) {
  const [, unit, factor] = TIME_UNITS.find(([longest]) => 0 < duration && duration < longest) ?? [0, "s", 1];
  return { unit, factor };
}

/**
 * Reads what `formatNumber` writes and what people type; NaN for anything else.
 * @param {string} text
 */
export function parseNumber(text) {
  const plain = text
    .replace(/\s/g, "")
    .replace(",", ".")
    .replace("×10", "e")
    .replace(/[−⁻]/g, "-")
    .replace(/[⁰¹²³⁴-⁹]/g, (digit) => String(SUPERSCRIPTS.indexOf(digit)));
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
}

/**
 * Reads π, 2pi/3 or −π/4; NaN for anything else.
 * @param {string} text
 */
function parseMultipleOfPi(text) {
  const [, sign, times, over = "1"] =
    /^([-−+]?)(?:([\d.,]+)[*×]?)?(?:pi|π)(?:\/([\d.,]+))?$/i.exec(text.replace(/\s/g, "")) ?? [];
  return sign === undefined ? NaN : (parseNumber(sign + (times ?? "1")) * Math.PI) / parseNumber(over);
}

/**
 * A number, alone or followed by the quantity's unit, in SI units; NaN for anything else. An angle may be in radians,
 * and is if it is written with π.
 * @param {Quantity} quantity
 * @param {string} text
 */
export function parseQuantity({ unit, factor }, text) {
  const units = new Map([
    ["", factor],
    [spelling(unit), factor],
  ]);
  if (unit.startsWith("°")) units.set(spelling(unit.replace("°", "rad")), 1);
  if (unit.startsWith("rad")) units.set(spelling(unit.replace("rad", "°")), 180 / Math.PI);
  for (let end = text.length; end > 0; end--) {
    const [written, typedUnit] = [text.slice(0, end), spelling(text.slice(end))];
    const [number, scale] = [parseNumber(written), units.get(typedUnit)];
    if (scale && !Number.isNaN(number)) return number / scale;
    const radians = parseMultipleOfPi(written);
    if (scale && /^(°|rad)/.test(unit) && !typedUnit.startsWith("°") && !Number.isNaN(radians))
      return radians;
  }
  return NaN;
}

/**
 * The same for the ways to type a unit: m/s², m/s^2 and m.s-2.
 * @param {string} unit
 */
function spelling(unit) {
  return unit
    .replace(/[º˚]|deg(?:r[eé]s?)?/i, "°")
    .normalize("NFKC")
    .replace(/[\^()]/g, "")
    .replace(/[\s.·⋅*]*(\p{L}+)[-−](\d)/u, (_, base, power) => `/${base}${power > 1 ? power : ""}`)
    .replace(/[\s.·⋅*]/g, "")
    .replace(/^u/, "μ")
    .replace(/ohms?$/i, "Ω");
}

/**
 * A label without its LaTeX, for where only text can go.
 * @param {string} label
 */
export function plainText(label) {
  const command = (/** @type {string} */ _, /** @type {string} */ name) => {
    const rank = GREEK.indexOf(name.replace(/^var(?!sigma)/, "").toLowerCase());
    if (rank >= 0) return String.fromCodePoint((/^[A-Z]/.test(name) ? 0x391 : 0x3b1) + rank);
    if (Object.hasOwn(ACCENTS, name)) return `\\${name} `;
    return SIGNS[name] ?? (/^(math|text|left|right|operator|\W)/.test(name) ? "" : name);
  };
  return label.replace(/\$([^$]*)\$/g, (_, formula) =>
    formula
      .replace(/\\[dt]?frac(?:\{([^{}]*)\}|(\d))(?:\{([^{}]*)\}|(\d))/g, "($1$2)/($3$4)")
      .replace(/\((\\?\w+)\)(?=\/)|(\/)\((\\?\w+)\)/g, "$1$2$3")
      .replace(/\\([a-zA-Z]+|.)/g, command)
      .replace(/[{}]/g, "")
      .replace(/\\(\w+) +(.)/gu, (/** @type {string[]} */ ...[, name, letter]) => letter + ACCENTS[name])
      .replace(/_(?=\d)/g, "")
      .replace(/Δ /g, "Δ"),
  );
}

/**
 * Drops the round-off that a change of unit leaves.
 * @param {number} value
 */
export function tidy(value) {
  return Number(value.toPrecision(12));
}
