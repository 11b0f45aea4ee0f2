/** Reads the answer to a formula as an equation: which member holds the unknown, and what it is said to equal. */

/** @import { Member } from "./chain.js" */
/** @import { Dimension } from "./dimensions.js" */
/** @import { FormulaSpec, Tree } from "./types.js" */
import { Inhomogeneous, dimensionOf, hasDimension, isZero } from "./algebra.js";
import { ASKED, aboutOutsider, checkNamed, isRepeated, membersOf, nameOf, offTopic } from "./chain.js";
import { NONE, alike, named } from "./dimensions.js";
import { sidesOf } from "./notation.js";
import { parse } from "./parser.js";
import { readQuantity } from "./quantity.js";
import { Unreadable, attempt } from "./reading.js";
import { unitNamed } from "./units.js";

/**
 * A question, with its author's formulas read.
 * @typedef {{answer: Tree, mistakes: Tree[], dimensions: Dimension[], wanted: Dimension, unitless: boolean}} Key
 */

/** @type {WeakMap<FormulaSpec, Key>} */
const keys = new WeakMap();

/** @param {FormulaSpec} spec */
export function keyOf(spec) {
  let key = keys.get(spec);
  if (!key) {
    // An author writes names, which may be how the page prints another symbol.
    const names = spec.symbols.map((symbol) => ({ ...symbol, tex: undefined }));
    const [answer, ...mistakes] = [spec.answer, ...spec.mistakes].map((text) => parse(text, names));
    const declared = spec.symbols.map(({ unit }) => unitNamed(spec.unitless ? "" : unit).dimension);
    const due = spec.unit === undefined ? undefined : unitNamed(spec.unit).dimension;
    const unitless = Boolean(spec.unitless || (due && !hasDimension(answer, declared, due)));
    const dimensions = declared.map((dimension) => (unitless ? NONE : dimension));
    const wanted = due && !unitless ? due : dimensionOf(answer, dimensions);
    keys.set(spec, (key = { answer, mistakes, dimensions, wanted, unitless }));
  }
  return key;
}

/**
 * `subject` is the first member with the unknown; if there is none, the answer goes on from the « x = » that
 * the page prints. `results` are the members that may give its value, the last first. `applied` is a value
 * with its unit that came after them, in SI units. `approximate` tells the members that follow ≈.
 * @param {FormulaSpec} spec
 * @param {string} typed
 * @returns {{members: Member[], subject: Member, results: Member[], applied?: number, approximate: boolean[]}}
 */
export function readEquation(spec, typed) {
  const { sides, approximate } = sidesOf(typed, spec.longest);
  const closing = sides[sides.length - 1];
  const applied =
    sides.length > 2 && /\d [^*]|[.,]\d/.test(closing) ? inWantedUnit(spec, closing) : undefined;
  const members = membersOf(applied === undefined ? sides : sides.slice(0, -1), spec).map((member) => {
    if (member instanceof Unreadable) throw member;
    return member;
  });
  const [first, last, asking] = [members[0], members[members.length - 1], members.filter(({ asks }) => asks)];
  if (members.length > 1 && !asking.length && (isRepeated(members) || first.outsider?.type === "foreign")) {
    throw offTopic(spec, first.text);
  }
  const foreign = last.outsider?.type === "foreign";
  if (
    (foreign || (members.length === 1 && last.asks)) &&
    inWantedUnit(spec, last.text.replace(/^.* /, "1 ")) !== undefined
  ) {
    throw new Unreadable("On demande une expression littérale\u00a0: écrivez-la sans unité.");
  }
  if (foreign) throw aboutOutsider(spec, last);

  const subject = asking.length ? asking.find(({ outsider }) => !outsider) : ASKED;
  if (!subject) throw aboutOutsider(spec, asking[0]);
  checkNamed(spec, subject);
  const rest = members.filter((member) => member !== subject).reverse();
  if (!rest.length) {
    throw new Unreadable(
      `On demande ${nameOf(spec)}\u00a0: donnez son expression, ou une équation avec le signe =.`,
    );
  }
  const results = rest.filter(({ outsider }) => !outsider).sort((a, b) => Number(a.asks) - Number(b.asks));
  if (!results.length) throw aboutOutsider(spec, rest[0]);
  return { members, subject, results, applied, approximate };
}

/**
 * The value of a side in SI units, if it is a number in a unit that suits the unknown.
 * @param {FormulaSpec} spec
 * @param {string} side
 */
function inWantedUnit(spec, side) {
  const quantity = attempt(() => readQuantity(side));
  if (quantity instanceof Unreadable || !quantity.unit) return undefined;
  const unit = quantity.units.find(({ dimension }) => alike(dimension, keyOf(spec).wanted));
  return unit && quantity.values[0] * unit.factor;
}

/**
 * How two members are read: by the rules, unless only a usual reading such as p²/(2m) is homogeneous.
 * @param {FormulaSpec} spec
 * @param {Member} subject
 * @param {Member} result
 */
export function likeliest(spec, subject, result) {
  const pairs = pairsOf(subject, result);
  return (pairs.find(({ sides, usual }) => usual && !dimensionalFault(spec, sides)) ?? pairs[0]).sides;
}

/**
 * The readings of an equality. Unusual ones are tried on one side at a time.
 * @param {Member} left
 * @param {Member} right
 */
export function pairsOf(left, right) {
  return left.readings.flatMap((a, i) =>
    right.readings
      .filter((b, j) => (a.usual && b.usual && i < 8) || !i || !j)
      .map((b) => ({ sides: [a.tree, b.tree], usual: a.usual && b.usual })),
  );
}

/**
 * Why an equality is not homogeneous, or "" if it is.
 * @param {FormulaSpec} spec
 * @param {Tree[]} sides
 */
export function dimensionalFault(spec, sides) {
  const { dimensions, wanted, unitless } = keyOf(spec);
  if (unitless) return "";
  const solved = sides[0].type === "unknown";
  const opening = `Votre ${solved ? "formule" : "équation"} n’est pas homogène\u00a0:`;
  try {
    const [left, right] = sides.map((side) => dimensionOf(side, dimensions, wanted));
    if (alike(left, right) || sides.some(isZero)) return "";
    if (solved) return `${opening} elle donne ${named(right)}, et l’on attend ${named(left)}.`;
    return `${opening} elle égale ${named(left)} et ${named(right)}.`;
  } catch (error) {
    if (error instanceof Inhomogeneous) return `${opening} ${error.message}.`;
    throw error;
  }
}

/**
 * Each member as it is read, for the preview.
 * @param {FormulaSpec} spec
 * @param {string} typed
 */
export function treesOf(spec, typed) {
  const { members, subject, results } = readEquation(spec, typed);
  return members.map((member) => {
    if (member === subject) return likeliest(spec, subject, results[0])[0];
    return member.outsider ? member.readings[0].tree : likeliest(spec, subject, member)[1];
  });
}
