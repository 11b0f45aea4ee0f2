/** Formulas with vectors: which products are vector products, and what the whole is worth. */

/** @import { Sign, State, Tree } from "./types.js" */
import { isZero, valueOf } from "./algebra.js";
import { Unreadable } from "./reading.js";

/**
 * @typedef {{tree: Tree, vector: boolean}} Typed
 * @typedef {Typed & {sign?: Sign | "/"}} Factor With the sign that comes before it.
 */

const NO_SIGN =
  "Deux vecteurs se suivent sans signe\u00a0: mettez +, −, ∧, ou un point pour un produit scalaire.";
const STRAY_WEDGE = "Le signe ∧ se place entre deux vecteurs, et un vecteur n’a pas de puissance.";
const UNGROUPED = "Ce produit de trois vecteurs a deux lectures\u00a0: mettez des parenthèses.";

/**
 * The same formula, where only the products of two vectors keep a `sign`: ∧ or ·.
 * @param {Tree} tree As the parser gives it, which takes « θ' z0 ∧ R x1 » from left to right.
 * @returns {Typed}
 */
export function typed(tree) {
  if ("operand" in tree) {
    const { tree: operand, vector } = typed(tree.operand);
    if (vector && tree.type === "call") {
      throw new Unreadable(`L’argument de ${tree.name} contient un vecteur\u00a0: fermez-le avant lui.`);
    }
    return { tree: { ...tree, operand }, vector };
  }
  if (!("left" in tree)) return { tree, vector: tree.type === "symbol" && Boolean(tree.vector) };
  if (tree.type !== "+" && tree.type !== "-") return productOf(factorsOf({ ...tree, bracketed: false }));
  const [left, right] = [typed(tree.left), typed(tree.right)];
  if (left.vector !== right.vector && !isZero((left.vector ? right : left).tree)) {
    throw new Unreadable(
      "Vous ajoutez un scalaire à un vecteur\u00a0: il manque un vecteur de base, ou des parenthèses.",
    );
  }
  return { tree: { ...tree, left: left.tree, right: right.tree }, vector: left.vector || right.vector };
}

/**
 * @param {Tree} tree
 * @returns {Factor[]}
 */
function factorsOf(tree) {
  if (!("left" in tree) || tree.bracketed || tree.type === "+" || tree.type === "-") return [typed(tree)];
  const left = factorsOf(tree.left);
  if (tree.type === "/") {
    const divisor = typed(tree.right);
    if (divisor.vector) throw new Unreadable("On ne divise pas par un vecteur\u00a0: revoyez ce quotient.");
    return [...left, { ...divisor, sign: "/" }];
  }
  const [first, ...rest] = factorsOf(tree.right);
  if (tree.type === "*") return [...left, { ...first, sign: tree.sign }, ...rest];
  // On a keyboard, ^ stands for ∧.
  if (left[0].vector || first.vector) return [...left, { ...first, sign: "∧" }, ...rest];
  // In « R^2^x1 », the exponent ends at the second sign.
  const [exponent, after] = rest.some(({ vector }) => vector) ? [[first], rest] : [[first, ...rest], []];
  return [
    { tree: { ...tree, left: left[0].tree, right: productOf(exponent).tree }, vector: false },
    ...after,
  ];
}

/**
 * Each vector takes the scalars on its side of the sign. Then ∧ comes before ·, as in a triple product.
 * @param {Factor[]} factors
 * @returns {Typed}
 */
function productOf(factors) {
  const ranks = factors.flatMap(({ vector }, i) => (vector ? [i] : []));
  const cuts = ranks.slice(1).map((end, i) => {
    const gap = factors.map(({ sign }, j) => (j > ranks[i] && j <= end ? sign : undefined));
    const sign = /** @type {Sign[]} */ (["∧", "×", "·"]).find((each) => gap.includes(each));
    return sign ? gap.indexOf(sign) : end;
  });
  if (factors.some(({ sign }, i) => sign === "∧" && !cuts.includes(i))) throw new Unreadable(STRAY_WEDGE);
  const groups = [0, ...cuts].map((start, i) => {
    const { sign } = factors[start];
    return { ...multiplied(factors.slice(start, cuts[i])), sign: sign === "×" ? "∧" : sign };
  });
  return multiplied(paired(paired(groups, "∧"), "·"));
}

/**
 * @param {Factor[]} groups
 * @param {"∧" | "·"} sign
 * @returns {Factor[]}
 */
function paired(groups, sign) {
  return groups.flatMap((group, i) => {
    const next = groups[i + 1];
    if (group.sign === sign && next?.sign === sign) throw new Unreadable(UNGROUPED);
    if (group.sign === sign) return [];
    if (next?.sign !== sign) return [group];
    return [
      { ...group, tree: { type: "*", sign, left: group.tree, right: next.tree }, vector: sign === "∧" },
    ];
  });
}

/**
 * @param {Factor[]} factors Of which one at most may be a vector.
 * @returns {Typed}
 */
function multiplied([first, ...rest]) {
  let { tree, vector } = first;
  for (const factor of rest) {
    if (vector && factor.vector) throw new Unreadable(NO_SIGN);
    tree = { type: factor.sign === "/" ? "/" : "*", left: tree, right: factor.tree };
    vector ||= factor.vector;
  }
  return { tree, vector };
}

/**
 * Whether it holds a product of two vectors.
 * @param {Tree} tree Typed.
 * @returns {boolean}
 */
export function hasProduct(tree) {
  if ("left" in tree) return Boolean(tree.sign) || hasProduct(tree.left) || hasProduct(tree.right);
  return "operand" in tree && hasProduct(tree.operand);
}

/** @type {(value: number) => Tree} */
const number = (value) => ({ type: "number", value, text: "" });

/**
 * Three components in the first basis. A scalar is repeated three times, so that 0 is the null vector too.
 * @param {Tree} tree Typed.
 * @param {State} state
 * @returns {number[]}
 */
export function evaluated(tree, state) {
  if (tree.type === "symbol" && tree.vector) return state.axes[tree.index];
  if ("operand" in tree) {
    return evaluated(tree.operand, state).map((a) => valueOf({ ...tree, operand: number(a) }, []));
  }
  if (!("left" in tree)) return Array(3).fill(valueOf(tree, state.point));
  const [a, b] = [evaluated(tree.left, state), evaluated(tree.right, state)];
  if (tree.sign) return tree.sign === "∧" ? cross(a, b) : Array(3).fill(dot(a, b));
  return a.map((_, i) => valueOf({ type: tree.type, left: number(a[i]), right: number(b[i]) }, []));
}

/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: number[], b: number[]) => number[]} */
export const cross = (a, b) => [1, 2, 0].map((i) => a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);
