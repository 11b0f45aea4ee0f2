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
export function valueOf(tree, point) {
  if (tree.type === "number") return tree.value;
  if (tree.type === "symbol") return point[tree.index];
  if (tree.type === "negate") return -valueOf(tree.operand, point);
  if (tree.type === "call") return FUNCTIONS[tree.name](valueOf(tree.operand, point));
  const [a, b] = [valueOf(tree.left, point), valueOf(tree.right, point)];
  return { "+": a + b, "-": a - b, "*": a * b, "/": a / b, "^": a ** b }[tree.type];
}

/**
 * @param {Tree} tree
 * @param {Dimension[]} symbols The dimension of each.
 * @returns {Dimension}
 */
export function dimensionOf(tree, symbols) {
  /** @type {(operand: Tree, place: string) => Dimension} */
  const plain = (operand, place) => {
    const dimension = dimensionOf(operand, symbols);
    if (alike(dimension, NONE)) return NONE;
    throw new Inhomogeneous(`${place} doit être sans dimension, et vous y mettez ${named(dimension)}`);
  };
  if (tree.type === "number") return NONE;
  if (tree.type === "symbol") return symbols[tree.index];
  if (tree.type === "negate") return dimensionOf(tree.operand, symbols);
  if (tree.type === "call") {
    if (tree.name !== "sqrt" && tree.name !== "abs") return plain(tree.operand, `l’argument de ${tree.name}`);
    return times(NONE, dimensionOf(tree.operand, symbols), tree.name === "sqrt" ? 0.5 : 1);
  }
  if (tree.type === "^") {
    plain(tree.right, "un exposant");
    // With no value for its symbols, only a constant exponent gives a number.
    const exponent = valueOf(tree.right, []);
    if (Number.isFinite(exponent)) return times(NONE, dimensionOf(tree.left, symbols), exponent);
    return plain(tree.left, "ce qui est élevé à une puissance variable");
  }
  const [left, right] = [dimensionOf(tree.left, symbols), dimensionOf(tree.right, symbols)];
  if (tree.type === "*" || tree.type === "/") return times(left, right, tree.type === "*" ? 1 : -1);
  if (valueOf(tree.left, []) === 0) return right;
  if (alike(left, right) || valueOf(tree.right, []) === 0) return left;
  throw new Inhomogeneous(`elle additionne ${named(left)} et ${named(right)}`);
}
