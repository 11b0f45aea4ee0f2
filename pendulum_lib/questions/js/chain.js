/** What formulas and numbers share when they come as an equation, or as a chain of equalities. */

/** @import { Dimension } from "./dimensions.js" */
/** @import { Leaf, Reading, Scope, Verdict } from "./types.js" */
import { alike } from "./dimensions.js";
import { ARROW } from "./latex.js";
import { greek, spelling, twinOf } from "./letters.js";
import { readingsOf } from "./parser.js";
import { Unreadable, attempt, quoted } from "./reading.js";
import { isIdentity } from "./roots.js";
import { tokensOf } from "./tokens.js";

/**
 * One side of an equality.
 * @typedef {object} Member
 * @property {string} text
 * @property {Reading[]} readings
 * @property {Leaf[]} leaves
 * @property {boolean} asks Whether it holds the unknown.
 * @property {boolean} [short] Whether the unknown goes without its index there.
 * @property {Leaf} [outsider] A symbol in it that a result may not use, a foreign one first.
 */

/** @type {Member} What the page prints before the field. */
export const ASKED = {
  text: "",
  readings: [{ tree: { type: "unknown", text: "" }, usual: true }],
  leaves: [],
  asks: true,
};

/** A mass, a duration and a moment of inertia. */
const ALWAYS_POSITIVE = [
  [1, 0, 0, 0],
  [0, 0, 1, 0],
  [1, 2, 0, 0],
];

/**
 * @param {string[]} sides
 * @param {Scope} scope
 * @returns {(Member | Unreadable)[]}
 */
export function membersOf(sides, scope) {
  const read = (/** @type {boolean} */ short) =>
    sides.map((text) => attempt(() => memberOf(text, scope, short)));
  const members = read(false);
  // In « J_I = J + mL²/4 », J is no short name for J_I.
  return sides.length === 1 || members.some((each) => "asks" in each && each.asks) ? members : read(true);
}

/**
 * @param {string} text
 * @param {Scope} scope
 * @param {boolean} short
 * @returns {Member}
 */
function memberOf(text, scope, short) {
  const tokens = tokensOf(text, scope, short);
  const leaves = tokens.flatMap(({ leaf }) => leaf ?? []);
  const outsider =
    leaves.find(({ type }) => type === "foreign") ??
    leaves.find((leaf) => leaf.type === "symbol" && leaf.index >= scope.symbols.length);
  const asks = leaves.some(({ type }) => type === "unknown");
  return { text, readings: readingsOf(tokens), leaves, asks, short, outsider };
}

/**
 * Refuses R for R_B, where it may as well be R_A.
 * @param {Scope} scope
 * @param {Member} subject
 */
export function checkNamed(scope, subject) {
  const twin = subject.short && twinOf(scope);
  if (!twin) return;
  const name = nameOf(scope);
  throw new Unreadable(
    `On demande ${name}. Sans son indice, ce pourrait être ${spelling(twin)}\u00a0: écrivez ${quoted(name)}.`,
  );
}

/**
 * Whether an answer is « a = a », which says nothing.
 * @param {{text: string}[]} members
 */
export function isRepeated(members) {
  return members.length > 1 && members.every(({ text }) => text === members[0].text);
}

/**
 * What the student is asked for, in a sentence.
 * @param {Scope} scope
 */
export function nameOf({ unknown }) {
  return unknown ? spelling(unknown) : "la grandeur demandée";
}

/**
 * Whether the sign of the unknown goes without saying, so that its square determines it.
 * @param {Scope} scope
 * @param {Dimension} dimension
 * @param {number[]} expected
 */
export function isPositive({ positive }, dimension, expected) {
  return (
    Boolean(positive) || (ALWAYS_POSITIVE.some((each) => alike(each, dimension)) && Math.min(...expected) > 0)
  );
}

/**
 * The roots that count: of two opposite ones, only the positive if the unknown is.
 * @param {number[]} roots
 * @param {boolean} positive
 */
export function admitted(roots, positive) {
  return positive && areOpposite(roots) ? roots.slice(1) : roots;
}

/** @param {number[]} roots */
function areOpposite(roots) {
  return roots.length === 2 && Math.abs(roots[0] + roots[1]) < 1e-6 * roots[1];
}

/**
 * For an equation that the right value satisfies, but not alone.
 * @param {Scope} scope
 * @param {number[]} roots
 * @returns {Verdict}
 */
export function undetermined(scope, roots) {
  const name = nameOf(scope);
  const why = areOpposite(roots) ? "ne dit pas son signe" : "a d’autres solutions";
  const message = isIdentity(roots)
    ? `Cette égalité ne détermine pas ${name}\u00a0: elle reste vraie pour d’autres valeurs. Donnez la sienne.`
    : `Cette équation est vérifiée par ${name}, mais ${why}\u00a0: donnez la valeur de ${name}.`;
  return { outcome: "unclear", message };
}

/**
 * For an equality that is about something else.
 * @param {Scope} scope
 * @param {string} first Its first side.
 */
export function offTopic(scope, first) {
  const name = nameOf(scope);
  const remedy = scope.unknown
    ? `écrivez ${quoted(`${name} = …`)}, ou le résultat seul`
    : "écrivez le résultat seul";
  const { unknown, axis } = scope;
  const full = unknown?.of ? `, soit ${name[0]}(${unknown.of})${axis ? `·${axis}` : ""}` : "";
  return new Unreadable(
    `On demande ${name}${full}, et votre égalité porte sur ${quoted(first)}\u00a0: ${remedy}.`,
  );
}

/**
 * The verdict on a chain that gives the right result. One false link spoils it, and one that cannot be checked
 * keeps it from being counted.
 * @template {{text: string, outsider?: Leaf, approximate: boolean}} Link
 * @param {Scope} scope
 * @param {Link[]} links Its other members.
 * @param {(link: Link) => boolean} holds
 * @param {string} result The member that gives it.
 * @param {string} remark
 * @returns {Verdict}
 */
export function withLinks(scope, links, holds, result, remark) {
  const failing = links.filter((link) => !holds(link));
  const broken = failing.find(({ outsider, approximate }) => outsider?.type !== "foreign" && !approximate);
  if (broken) {
    const claim = `${quoted(broken.text)} n’est pas égal à ${quoted(result)}`;
    if (!broken.outsider)
      return { outcome: "wrong", message: `Une de vos égalités est fausse\u00a0: ${claim}.` };
    // The student may have meant something else by that letter.
    const message = `Avec ${described(scope, broken.outsider)}, ${claim}. Corrigez cette étape, ou retirez-la.`;
    return { outcome: "unclear", message };
  }
  if (!failing.length) return { outcome: "right", message: remark };
  const [{ text, outsider }] = failing;
  return unchecked(
    outsider?.type === "foreign"
      ? `l’étape ${quoted(text)}, dont une notation m’est inconnue`
      : `l’approximation ${quoted(text)}`,
  );
}

/**
 * @param {string} step
 * @returns {Verdict}
 */
export function unchecked(step) {
  const message = `Votre résultat est juste, mais je ne peux pas vérifier ${step}. Retirez-la, et écrivez le résultat seul.`;
  return { outcome: "unclear", message };
}

/**
 * Whether a member of a chain only claims to be close to the result.
 * @param {boolean[]} approximate Whether ≈ comes before each member.
 * @param {number} rank
 * @param {number} result The rank of the result.
 */
export function isApproximation(approximate, rank, result) {
  return approximate.slice(Math.min(result + 1, rank), rank + 1).includes(true);
}

/**
 * Why a symbol cannot be in the result, and what to do.
 * @param {Pick<Scope, "symbols" | "others" | "axis">} scope
 * @param {Member} member With an outsider.
 */
export function aboutOutsider(scope, { outsider, leaves, asks }) {
  const [text, known] = [outsider?.text ?? "", scope.symbols.map(spelling)];
  const terms = `en fonction de ${known.join(", ")}`;
  if (outsider?.type === "symbol") {
    const remedy = asks ? "éliminez cette grandeur, et répondez" : "exprimez cette grandeur";
    return new Unreadable(
      `Le résultat ne doit pas contenir ${described(scope, outsider)}\u00a0: ${remedy} ${terms}.`,
    );
  }
  if (text.includes(ARROW)) {
    const wanted = scope.axis ? `la composante sur ${scope.axis}` : "un scalaire";
    return new Unreadable(`${quoted(text)} est un vecteur. On demande ${wanted}, ${terms}.`);
  }
  // Who writes both v and V tells them apart.
  const unused = known.filter((_, i) => !leaves.some((leaf) => leaf.type === "symbol" && leaf.index === i));
  const bare = (/** @type {string} */ name) =>
    name
      .toLowerCase()
      .replace(/^[a-z]{2,}/, greek)
      .replaceAll("_", "");
  const near = unused.find((name) => bare(name) === bare(text));
  let tip = near ? ` Les majuscules comptent\u00a0: ${quoted(near)}\u00a0?` : "";
  if (text.endsWith("2") && known.includes(text.slice(0, -1)))
    tip = ` Un carré s’écrit ${text.slice(0, -1)}^2.`;
  if (text === "log") tip = " Le logarithme népérien s’écrit ln.";
  if (scope.axis && /^[xyz]_?\d?$/.test(text)) tip = ` On demande la composante sur ${scope.axis}.`;
  return new Unreadable(`Le symbole ${quoted(text)} est inconnu ici. Répondez ${terms}.${tip}`);
}

/**
 * @param {Scope} scope
 * @param {Leaf} leaf
 */
function described({ symbols, others = [] }, leaf) {
  const label = leaf.type === "symbol" && [...symbols, ...others][leaf.index].label;
  return quoted(leaf.text) + (label ? ` (${label})` : "");
}
