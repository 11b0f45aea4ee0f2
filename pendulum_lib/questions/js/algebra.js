/** The value of a formula's tree, and its dimension. */

/** @import { Dimension } from "./dimensions.js" */
/** @import { Tree } from "./types.js" */
import { NONE, alike, named, times } from "./dimensions.js";

/** @type {Record<string, (x: number) => number>} */
const FUNCTIONS = {
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  arcsin: Math.asin,
  arccos: Math.acos,
  arctan: Math.atan,
  exp: Math.exp,
  ln: Math.log,
  abs: Math.abs,
  sqrt: Math.sqrt,
};

/** A formula has no dimension of its own. The message says where, in French. */
export class Inhomogeneous extends Error {}

/**
 * @param {Tree} tree
 * @param {number[]} point The value of each symbol.
 * @returns {number}
 */
export function valueOf(tree, point, unknown = NaN) {
  if (tree.type === "number") return tree.value;
  if (tree.type === "symbol") return point[tree.index] ?? NaN;
  if (tree.type === "unknown") return unknown;
  if (tree.type === "foreign") return NaN;
  if (tree.type === "negate") return -valueOf(tree.operand, point, unknown);
  if (tree.type === "call") return FUNCTIONS[tree.name](valueOf(tree.operand, point, unknown));
  const a = valueOf(tree.left, point, unknown);
  const b = valueOf(tree.right, point, unknown);
  if (tree.type === "+") return a + b;
  if (tree.type === "-") return a - b;
  if (tree.type === "*") return a * b;
  return tree.type === "/" ? a / b : a ** b;
}

/**
 * What the value would be if no terms cancelled, against which its round-off is judged.
 * @param {Tree} tree
 * @param {number[]} point
 * @param {number} unknown
 * @returns {number}
 */
export function sizeOf(tree, point, unknown) {
  if (tree.type === "number") return tree.size ?? Math.abs(tree.value);
  if (tree.type === "negate") return sizeOf(tree.operand, point, unknown);
  if (tree.type === "+" || tree.type === "-")
    return sizeOf(tree.left, point, unknown) + sizeOf(tree.right, point, unknown);
  if (tree.type === "*") return sizeOf(tree.left, point, unknown) * sizeOf(tree.right, point, unknown);
  if (tree.type === "/")
    return sizeOf(tree.left, point, unknown) / Math.abs(valueOf(tree.right, point, unknown));
  const exponent = tree.type === "^" ? valueOf(tree.right, point, unknown) : 0;
  if (tree.type === "^" && exponent > 0) return sizeOf(tree.left, point, unknown) ** exponent;
  if (tree.type === "call" && tree.name === "abs") return sizeOf(tree.operand, point, unknown);
  const size = Math.abs(valueOf(tree, point, unknown));
  return tree.type === "call" && /^(?:sin|cos|tan|ln)$/.test(tree.name) ? Math.max(size, 1) : size;
}

/**
 * The same formula at one point, with all that does not hold the unknown worked out.
 * @param {Tree} tree
 * @param {number[]} point
 * @returns {Tree}
 */
export function atPoint(tree, point) {
  const value = valueOf(tree, point);
  if (!Number.isNaN(value)) return { type: "number", value, text: "", size: sizeOf(tree, point, NaN) };
  if ("left" in tree) return { ...tree, left: atPoint(tree.left, point), right: atPoint(tree.right, point) };
  return "operand" in tree ? { ...tree, operand: atPoint(tree.operand, point) } : tree;
}

/**
 * Zero has whatever dimension is wanted.
 * @param {Tree} tree
 * @returns {boolean}
 */
export function isZero(tree) {
  // A column may have a null component, which is then 0 times a unit vector.
  if (tree.type === "*" && "vector" in tree.right) return isZero(tree.left);
  if (tree.type === "+" && isZero(tree.right)) return isZero(tree.left);
  return valueOf(tree, []) === 0;
}

/**
 * Whether a formula is homogeneous, and has the dimension `wanted`.
 * @param {Tree} tree
 * @param {Dimension[]} symbols
 * @param {Dimension} wanted
 */
export function hasDimension(tree, symbols, wanted) {
  try {
    return isZero(tree) || alike(dimensionOf(tree, symbols), wanted);
  } catch (error) {
    if (error instanceof Inhomogeneous) return false;
    throw error;
  }
}

/**
 * @param {Tree} tree
 * @param {Dimension[]} symbols The dimension of each.
 * @param {Dimension} unknown
 * @returns {Dimension}
 */
export function dimensionOf(tree, symbols, unknown = NONE) {
  const of = (/** @type {Tree} */ part) => dimensionOf(part, symbols, unknown);
  /** @type {(operand: Tree, place: string) => Dimension} */
  const plain = (operand, place) => {
    const dimension = of(operand);
    if (alike(dimension, NONE)) return NONE;
    throw new Inhomogeneous(`${place} doit être sans dimension, et vous y mettez ${named(dimension)}`);
  };
  if (tree.type === "number" || tree.type === "foreign") return NONE;
  if (tree.type === "unknown") return unknown;
  if (tree.type === "symbol") return symbols[tree.index];
  if (tree.type === "negate") return of(tree.operand);
  if (tree.type === "call") {
    if (tree.name !== "sqrt" && tree.name !== "abs") return plain(tree.operand, `l’argument de ${tree.name}`);
    return times(NONE, of(tree.operand), tree.name === "sqrt" ? 0.5 : 1);
  }
  if (tree.type === "^") {
    plain(tree.right, "un exposant");
    // With no value for its symbols, only a constant exponent gives a number.
    const exponent = valueOf(tree.right, []);
    if (Number.isFinite(exponent)) return times(NONE, of(tree.left), exponent);
    return plain(tree.left, "ce qui est élevé à une puissance variable");
  }
  const [left, right] = [of(tree.left), of(tree.right)];
  if (tree.type === "*" || tree.type === "/") return times(left, right, tree.type === "*" ? 1 : -1);
  if (isZero(tree.left)) return right;
  if (alike(left, right) || isZero(tree.right)) return left;
  throw new Inhomogeneous(`elle additionne ${named(left)} et ${named(right)}`);
}
