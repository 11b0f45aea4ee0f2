/**
 * Changes to the lines of an outline. A line that none of them touches is written back as it was typed.
 *
 * Only a shared node can be mentioned twice. Any other has all its bonds on one line, so lines are split and merged.
 */

import { Refusal, isJunction, isStore, isTwoPort } from "./kinds.js";
import { spoken } from "./maths.js";
import { freshLabel } from "./names.js";
import { codeOf, mentions } from "./outline.js";

/** @import { Bond, GraphNode, Line, Mention, Outline } from "./outline.js" */
/**
 * `nodes` and `bonds` stay as they were read: only `lines` follows the changes. `offered` holds a question's letters.
 * @typedef {Outline & { offered: string[] }} Draft
 */

/** @type {(draft: Outline) => Mention[]} */
export const mentionsIn = ({ lines }) =>
  lines.flatMap(({ parts }) => parts.flat()).filter(({ node }) => node);

/** @type {(line: Line) => boolean} */
const isUntouched = (line) => line.origin?.code === codeOf(line);
/** @type {(part: Mention[] | undefined, node: GraphNode) => boolean} */
const isOnly = (part, node) => part?.length === 1 && part[0].node === node;
/** @type {(line: Line, node: GraphNode) => boolean} */
const standsAlone = ({ parts }, node) => parts.length === 1 && isOnly(parts[0], node);

/** @type {(node: GraphNode, sized?: boolean) => Mention} */
function mentionOf(node, sized = false) {
  const states = node.states.length ? `(${node.states.join(", ")})` : "";
  const label = node.label + (sized ? `[${node.size}]` : "");
  return { node, sized, text: node.kind + states + (label && `:${label}`) };
}

/** @type {(draft: Draft) => string} */
export function written(draft) {
  for (const line of draft.lines) dropIfRedundant(draft, line);
  const texts = draft.lines.flatMap((line) => {
    if (line.origin && isUntouched(line)) return [line.origin.raw];
    const code = codeOf(line).trim();
    const text = code ? code + line.comment : line.comment.trimStart();
    return text ? [line.indent + text] : [];
  });
  return texts.join("\n");
}

/**
 * A cut leaves a junction alone on a line. That line goes, if another one mentions the junction.
 * @type {(draft: Draft, line: Line) => void}
 */
function dropIfRedundant(draft, line) {
  const mention = line.parts[0]?.[0];
  if (mention?.node && standsAlone(line, mention.node) && !isUntouched(line)) {
    const other = mentionsIn(draft).find((each) => each !== mention && each.node === mention.node);
    if (other && mention.sized) Object.assign(other, mentionOf(mention.node, true));
    if (other) line.parts = [];
  }
  if (line.parts.length || line.definition || !line.comment || !line.origin) return;
  const heir = draft.lines.find((each) => each.origin === line.origin && each.parts.length);
  if (heir) [heir.comment, line.comment] = [heir.comment + line.comment, ""];
}

/**
 * After the last line that passes the test, or else after the last that is not blank.
 * @type {(draft: Draft, contents: Partial<Line>, test: (line: Line) => boolean) => Line}
 */
function addLine({ lines }, contents, test) {
  const passed = lines.map(test).lastIndexOf(true);
  const at =
    passed >= 0 ? passed : lines.map((line) => Boolean(codeOf(line) + line.comment)).lastIndexOf(true);
  const line = { indent: lines[at]?.indent ?? "", parts: [], definition: null, comment: "", ...contents };
  lines.splice(at + 1, 0, line);
  return line;
}

/** @type {(draft: Draft, mention: Mention, after?: Line) => Line} */
const addAlone = (draft, mention, after) =>
  addLine(draft, { parts: [[mention]] }, (line) => (after ? line === after : line.parts.length > 0));

/**
 * Gives the parts from `at` on a line of their own, and returns it.
 * @type {(draft: Draft, line: Line, at: number) => Line}
 */
function split(draft, line, at) {
  return addLine(draft, { parts: line.parts.splice(at), origin: line.origin }, (each) => each === line);
}

/**
 * Splits a line at a part made of junctions, which both halves then mention.
 * @type {(draft: Draft, line: Line, at: number) => void}
 */
function fork(draft, line, at) {
  const nodes = line.parts[at].flatMap(({ node }) => node ?? []);
  for (const node of nodes) share(draft, node);
  split(draft, line, at + 1).parts.unshift(nodes.map((node) => mentionOf(node)));
}

/**
 * A junction needs a name to be mentioned twice.
 * @type {(draft: Draft, node: GraphNode) => void}
 */
function share(draft, node) {
  if (!node.shared) respell(draft, node, { label: freshLabel(draft, node.kind), shared: true });
}

/** @type {(draft: Draft, node: GraphNode, changes: Partial<GraphNode>) => void} */
export function respell(draft, node, changes) {
  Object.assign(node, changes);
  for (const mention of mentionsIn(draft))
    if (mention.node === node) Object.assign(mention, mentionOf(node, mention.sized));
}

/**
 * On a line of its own, or in the middle of a bond.
 * @type {(draft: Draft, written: { kind: string, label: string, size: number }, on?: Bond) => GraphNode}
 */
export function addNode(draft, { kind, label, size }, on) {
  const node = { kind, label, size, states: [], name: "", shared: isJunction({ kind }), bonds: [] };
  const mention = mentionOf(node, size > 1);
  if (on) {
    const { line, at } = locate(draft, on);
    line.parts.splice(at + 1, 0, [mention]);
  } else addAlone(draft, mention);
  draft.nodes.push(node);
  return node;
}

/** @type {(draft: Draft, node: GraphNode) => void} */
export function removeNode(draft, node) {
  for (let line; (line = draft.lines.find((each) => mentions(each, node)));) {
    const at = line.parts.findIndex((part) => part.some((each) => each.node === node));
    const others = line.parts[at].filter((each) => each.node !== node);
    if (others.length) line.parts[at] = others;
    else split(draft, line, at).parts.shift();
  }
}

/**
 * The line of a bond, and the rank in it of the part that holds its tail.
 * @type {(draft: Draft, bond: Bond) => { line: Line, at: number }}
 */
function locate({ lines }, { tail, head, from }) {
  const found = lines.flatMap((line) =>
    line.parts.flatMap((part, at) => {
      const isThere =
        part.some(({ node }) => node === tail) && line.parts[at + 1]?.some(({ node }) => node === head);
      return isThere ? [{ line, at }] : [];
    }),
  );
  return found.find(({ line, at }) => line.parts[at].includes(from)) ?? found[0];
}

/**
 * Returns the line that now ends where the bond was.
 * @type {(draft: Draft, bond: Bond) => Line}
 */
export function cut(draft, bond) {
  const { line, at } = locate(draft, bond);
  const side = [at, at + 1].find((rank) => line.parts[rank].length > 1);
  if (side === undefined) split(draft, line, at + 1);
  else if (side > 0 && side < line.parts.length - 1) {
    fork(draft, line, side);
    return cut(draft, bond);
  } else {
    const group = line.parts[side];
    const member = group.findIndex(({ node }) => node === (side === at ? bond.tail : bond.head));
    addAlone(draft, group.splice(member, 1)[0], line);
  }
  return line;
}

/**
 * The line that ends (or starts) with this node, and that a bond can prolong. A shared node may have none.
 * @type {(draft: Draft, node: GraphNode, end: "first" | "last") => Line | undefined}
 */
function lineWith(draft, node, end) {
  if (node.shared) return draft.lines.find((line) => standsAlone(line, node));
  const line = /** @type {Line} */ (draft.lines.find((each) => mentions(each, node)));
  const at = line.parts.findIndex((part) => isOnly(part, node));
  if (at === (end === "first" ? 0 : line.parts.length - 1)) return line;
  if (isJunction(node)) return void share(draft, node);
  if (line.parts[end === "first" ? at - 1 : at + 1][0].node)
    throw new Refusal(`${spoken(node)} a déjà un lien dans ce sens : supprimez-le d’abord.`);
  // What stands on that side is unreadable: it keeps a line of its own.
  const rest = split(draft, line, end === "first" ? at : at + 1);
  return end === "first" ? rest : line;
}

/**
 * A bond that needs a new line gets it after `after`, or else after the last chain.
 * @type {(draft: Draft, tail: GraphNode, head: GraphNode, after?: Line) => void}
 */
export function link(draft, tail, head, after) {
  const starting = lineWith(draft, head, "first");
  const ending = lineWith(draft, tail, "last");
  if (starting && starting === ending) {
    const at = starting.parts.findIndex(([{ node }]) => node && isJunction(node));
    if (at < 0) throw new Refusal("Une boucle doit passer par une jonction : ajoutez-en une.");
    fork(draft, starting, at);
    return link(draft, tail, head, after);
  }
  const hint = after && draft.lines.includes(after) ? after : undefined;
  // The ports of a store follow the order of the text, so its lines do not move.
  const isPort = isStore(head) && head.shared;
  const right = starting ?? addAlone(draft, mentionOf(head), isPort ? undefined : (ending ?? hint));
  const left = ending ?? prolonged(draft, tail, right);
  const parts = [...(left?.parts ?? [[mentionOf(tail)]]), ...right.parts];
  const [kept, gone] = left && right.parts.length === 1 && !isPort ? [left, right] : [right, left];
  Object.assign(kept, { parts, comment: (left?.comment ?? "") + right.comment });
  if (gone) draft.lines.splice(draft.lines.indexOf(gone), 1);
}

/**
 * `Se:F > 1:v` goes on with the next element, as one would write it.
 * @type {(draft: Draft, tail: GraphNode, next: Line) => Line | undefined}
 */
function prolonged({ lines }, tail, next) {
  const line = lines[lines.indexOf(next) - 1];
  const [[{ node }], ...more] = next.parts;
  const isShort = line?.parts.length === 2 && !line.comment && !more.length && node && !isTwoPort(node);
  return isShort && isOnly(line.parts[1], tail) ? line : undefined;
}

/**
 * An empty formula removes the definition.
 * @type {(draft: Draft, name: string, formula: string, inputs?: string[]) => void}
 */
export function define(draft, name, formula, inputs = []) {
  const definition = formula ? { name, inputs, formula } : null;
  const line = draft.lines.find((each) => each.definition?.name === name);
  if (line) line.definition = definition;
  else if (definition) addLine(draft, { definition }, () => false);
  if (definition) draft.definitions.set(name, definition);
  else draft.definitions.delete(name);
}
