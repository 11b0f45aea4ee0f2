/** Numbers as French readers write them. */

/** @import { Quantity } from "./player/types.js" */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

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
 * Drops the round-off that a change of unit leaves.
 * @param {number} value
 */
export function tidy(value) {
  return Number(value.toPrecision(12));
}
