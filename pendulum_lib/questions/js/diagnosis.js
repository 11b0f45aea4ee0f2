/** Says where a wrong formula differs from the right one, without saying what it should be. */

/** @import { Space } from "./space.js" */
/** @import { Tree } from "./types.js" */
import { Inhomogeneous, dimensionOf, hasDimension, isZero } from "./algebra.js";
import { named } from "./dimensions.js";
import { spelling } from "./letters.js";
import { aboutRatio } from "./ratios.js";
import { ROUND_OFF } from "./roots.js";
import { ZERO, equal } from "./space.js";
import { cross, dot, evaluated } from "./vectors.js";

/** No term of dynamics has more rates in it. */
const HIGHEST_DEGREE = 3;

/**
 * Which term is not homogeneous, or "" if all are.
 * @param {Space} space
 * @param {Tree} given
 * @param {number} part
 */
export function aboutDimension({ dimensions, wanted: all }, given, part) {
  const [terms, wanted] = [summands(given), all[part]];
  const rank = terms.findIndex((term) => wanted && !hasDimension(term, dimensions, wanted));
  if (!wanted || rank < 0) return "";
  const where = terms.length > 1 ? `, dans son ${rank ? `${rank + 1}ᵉ` : "premier"} terme` : "";
  const opening = `Votre formule n’est pas homogène${where}\u00a0:`;
  try {
    const found = named(dimensionOf(terms[rank], dimensions));
    return `${opening} elle ${where && "y "}donne ${found}, et l’on attend ${named(wanted)}.`;
  } catch (error) {
    if (error instanceof Inhomogeneous) return `${opening} ${error.message}.`;
    throw error;
  }
}

/** @type {(tree: Tree) => Tree[]} */
const summands = (tree) =>
  tree.type === "+" || tree.type === "-" ? [...summands(tree.left), tree.right] : [tree];

/**
 * The first that applies: a sign or a factor on the whole, a term, a component.
 * @param {Space} space
 * @param {Tree} given
 * @param {Tree} expected
 * @param {boolean} tied Whether some rates follow from others, so that terms may stand for one another.
 */
export function aboutValue(space, given, expected, tied) {
  if (space.states.some((state) => !evaluated(given, state).every(Number.isFinite))) {
    return "Votre formule n’est pas définie pour certaines valeurs permises\u00a0: revoyez racines et quotients.";
  }
  if (isZero(given)) return "Le résultat n’est pas nul.";
  const factor = aboutRatio(ratioOf(space, given, expected), ROUND_OFF, true);
  if (factor) return factor;
  const [term, axis] = [aboutTerm(space, given, expected, tied), faultyAxis(space, given, expected)];
  if (term) return axis ? `${term} L’erreur est selon ${axis}.` : term;
  return axis ? `L’erreur est dans la composante selon ${axis}.` : aboutComponents(space, given, expected);
}

/**
 * The constant by which `expected` gives `given`, or NaN.
 * @param {Pick<Space, "states">} space
 * @param {Tree} given
 * @param {Tree} expected
 */
function ratioOf(space, given, expected) {
  const [a, b] = [given, expected].map((tree) => evaluated(tree, space.states[0]));
  const value = dot(a, b) / dot(b, b);
  /** @type {Tree} */
  const scaled = { type: "*", left: { type: "number", value, text: "" }, right: expected };
  return equal(space, given, scaled) ? value : NaN;
}

/**
 * The first term that is missing, in excess or wrong, by the rates in it, or "".
 * @param {Pick<Space, "scope" | "states">} space
 * @param {Tree} given
 * @param {Tree} expected
 * @param {boolean} tied
 */
export function aboutTerm(space, given, expected, tied) {
  const { symbols } = space.scope;
  const rates = symbols.map(({ name }) => /_d?dot$/.test(name));
  const [mine, right] = [termsOf(given, rates), termsOf(expected, rates)];
  if (!mine || !right) return "";
  const keys = [...new Set([...right.keys(), ...mine.keys()])];
  const pair = (/** @type {string} */ key) => [mine.get(key) ?? ZERO, right.get(key) ?? ZERO];
  const faulty = keys.filter((key) => !equal(space, pair(key)[0], pair(key)[1]));
  if (keys.join() === "" || !faulty.length || (tied && faulty.length > 1)) return "";

  const [[a, b], ranks] = [pair(faulty[0]), ranksIn(faulty[0])];
  const factors = [...new Set(ranks)].map(
    (rank) => spelling(symbols[rank]) + ["", "", "²", "³"][ranks.filter((each) => each === rank).length],
  );
  const name = ranks.length ? `terme en ${factors.join("\u00a0")}` : "terme sans dérivée";
  const more = faulty.length > 1 ? " Ce n’est pas le seul à revoir." : "";
  if (equal(space, a, ZERO)) return `Il manque un ${name}.${more}`;
  if (equal(space, b, ZERO)) return `Le ${name} est en trop.${more}`;
  const ratio = ratioOf(space, a, b);
  if (Math.abs(ratio + 1) < ROUND_OFF) return `Le ${name} n’a pas le bon signe.${more}`;
  return `Le ${name} ${Number.isNaN(ratio) ? "est faux" : "n’a pas le bon coefficient numérique"}.${more}`;
}

/** @param {string} key */
const ranksIn = (key) => (key ? key.split(" ").map(Number) : []);

/**
 * A formula as a sum, by the ranks of the rates that multiply each term. Undefined if it is no such sum.
 * @param {Tree} tree
 * @param {boolean[]} rates Whether each symbol is one.
 * @returns {Map<string, Tree> | undefined}
 */
function termsOf(tree, rates) {
  if (tree.type === "symbol" && rates[tree.index]) return new Map([[String(tree.index), tree]]);
  const operands = "left" in tree ? [tree.left, tree.right] : "operand" in tree ? [tree.operand] : [];
  const parts = operands.map((operand) => termsOf(operand, rates));
  if (!parts.every((part) => part !== undefined)) return undefined;
  const steady = parts.map((part) => part.size === 1 && part.has(""));
  if (steady.every(Boolean)) return new Map([["", tree]]);
  const [left, right] = parts;
  if (tree.type === "negate") return gathered(opposite(left));
  if (tree.type === "+" || tree.type === "-")
    return gathered([...left, ...(tree.type === "+" ? right : opposite(right))]);
  if (tree.type === "*" || (tree.type === "/" && steady[1])) return expanded(tree, left, right);
  const squared = tree.type === "^" && tree.right.type === "number" && tree.right.value === 2;
  return squared ? expanded({ type: "*" }, left, left) : undefined;
}

/** @type {(terms: Map<string, Tree>) => [string, Tree][]} */
const opposite = (terms) => [...terms].map(([key, operand]) => [key, { type: "negate", operand }]);

/**
 * @param {{type: string}} product
 * @param {Map<string, Tree>} first
 * @param {Map<string, Tree>} second
 */
function expanded(product, first, second) {
  /** @type {[string, Tree][]} */
  const terms = [];
  for (const [a, left] of first) {
    for (const [b, right] of second) {
      const ranks = [...ranksIn(a), ...ranksIn(b)].sort((i, j) => i - j);
      if (ranks.length > HIGHEST_DEGREE) return undefined;
      terms.push([ranks.join(" "), /** @type {Tree} */ ({ ...product, left, right })]);
    }
  }
  return gathered(terms);
}

/** @param {[string, Tree][]} terms */
function gathered(terms) {
  /** @type {Map<string, Tree>} */
  const sums = new Map();
  for (const [key, right] of terms) {
    const left = sums.get(key);
    sums.set(key, left ? { type: "+", left, right } : right);
  }
  return sums;
}

/**
 * The ranks of the unit vectors in a formula.
 * @param {Tree} tree
 * @returns {number[]}
 */
function axesIn(tree) {
  if ("left" in tree) return [...axesIn(tree.left), ...axesIn(tree.right)];
  if ("operand" in tree) return axesIn(tree.operand);
  return tree.type === "symbol" && tree.vector ? [tree.index] : [];
}

/**
 * Whether the error has no component that `project` keeps.
 * @param {Space} space
 * @param {Tree} given
 * @param {Tree} expected
 * @param {(error: number[], axes: number[][]) => number[]} project
 */
function vanishes({ states }, given, expected, project) {
  return states.every((state) => {
    const error = evaluated({ type: "-", left: given, right: expected }, state);
    return Math.hypot(...project(error, state.axes)) <= 1e-7 * Math.hypot(...error);
  });
}

/**
 * The unit vector along which the whole error lies, by the student's own name for it if there is one.
 * @param {Space} space
 * @param {Tree} given
 * @param {Tree} expected
 */
function faultyAxis(space, given, expected) {
  const { symbols } = space.scope;
  const all = symbols.flatMap(({ vector }, rank) => (vector ? [rank] : []));
  const rank = [...axesIn(given), ...axesIn(expected), ...all].find((each) =>
    vanishes(space, given, expected, (error, axes) => cross(error, axes[each])),
  );
  return rank === undefined ? "" : spelling(symbols[rank]);
}

/**
 * For a vector that the student wrote in one basis.
 * @param {Space} space
 * @param {Tree} given
 * @param {Tree} expected
 */
function aboutComponents(space, given, expected) {
  const { symbols } = space.scope;
  const bases = new Set(axesIn(given).map((rank) => symbols[rank].name.slice(1)));
  if (bases.size !== 1) return "";
  const faulty = symbols.filter(
    ({ name, vector }, rank) =>
      vector &&
      bases.has(name.slice(1)) &&
      !vanishes(space, given, expected, (error, axes) => [dot(error, axes[rank])]),
  );
  const names = faulty.map(spelling);
  return `Les composantes selon ${names.slice(0, -1).join(", ")} et ${names.at(-1)} sont à revoir.`;
}
