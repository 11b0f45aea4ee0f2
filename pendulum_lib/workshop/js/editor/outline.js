/**
 * From a text to its nodes and bonds, named and numbered as by bondgraph/_notation.py. No formula is read.
 * What is unreadable stays in its line, as a mention of no node.
 */

import { isName } from "./formulas.js";
import { KINDS, isJunction, isStore } from "./kinds.js";

/**
 * @typedef {object} GraphNode
 * @property {string} kind With its M, if it is modulated.
 * @property {string} label
 * @property {string[]} states The names in `I(h):J`.
 * @property {number} size
 * @property {string} name
 * @property {boolean} shared Whether to mention it again is to mean the same node.
 * @property {Bond[]} bonds
 *
 * @typedef {{ text: string, node: GraphNode | null, sized?: boolean }} Mention
 * @typedef {{ tail: GraphNode, head: GraphNode, number: number, size: number, from: Mention, line: Line }} Bond
 * @typedef {{ name: string, inputs: string[], formula: string }} Definition
 *
 * @typedef {object} Line
 * @property {string} indent
 * @property {Mention[][]} parts What stands between the « > »: one mention, or a group.
 * @property {Definition | null} definition
 * @property {string} comment With the spaces before it.
 * @property {{ raw: string, code: string }} [origin] As it was typed, and as `codeOf` gave it then.
 * @property {boolean} [unreadable]
 *
 * @typedef {{ lines: Line[], nodes: GraphNode[], bonds: Bond[], definitions: Map<string, Definition> }} Outline
 */

const MENTION = /^([\w-]+)\s*(?:\(([^)]*)\)\s*)?(?::(.*))?$/;
const JUNCTION_LABEL = /^([^\s,:()[\]]*)\s*(?:\[(\d{1,6})\])?$/;
const DEFINED = /^([^\s(]+)\s*(?:\(([^)]*)\))?$/;
const FALSE_ARROW = /[-=]>|[<→⇀;]/;
const LARGEST_SIZE = 12;

/** @type {(text: string) => Outline} */
export function readOutline(text) {
  /** @type {Outline} */
  const outline = { lines: text.split("\n").map(readLine), nodes: [], bonds: [], definitions: new Map() };
  for (const { definition } of outline.lines)
    if (definition && !outline.definitions.has(definition.name))
      outline.definitions.set(definition.name, definition);
  identify(outline);
  for (const line of outline.lines) addBonds(outline, line);
  return outline;
}

/** @type {(line: Line) => string} */
export function codeOf({ parts, definition }) {
  if (definition) {
    const { name, inputs, formula } = definition;
    return `${name}${inputs.length ? `(${inputs.join(", ")})` : ""} = ${formula}`;
  }
  const groups = parts.map((part) => part.map(({ text }) => text));
  return groups.map((texts) => (texts.length > 1 ? `(${texts.join(", ")})` : texts[0])).join(" > ");
}

/** @type {(node: { kind: string, label: string }) => string} */
export const nameOf = ({ kind, label }) => `${kind}:${label}`.replace(/\s/g, "").replace(/:$/, "");

/** @type {(bond: Bond, node: GraphNode) => GraphNode} */
export const otherEnd = ({ tail, head }, node) => (node === head ? tail : head);

/** @type {(line: Line, node: GraphNode) => boolean} */
export const mentions = (line, node) => line.parts.some((part) => part.some((each) => each.node === node));

/**
 * A node by its name, or a bond by its number.
 * @type {(outline: Outline, key: string | number | null) => GraphNode | Bond | undefined}
 */
export const itemOf = ({ nodes, bonds }, key) =>
  typeof key === "number" ? bonds[key - 1] : nodes.find(({ name }) => name === key);

/** @type {(raw: string) => Line} */
function readLine(raw) {
  const seen = raw.replace(/[\ufeff\u200b-\u200f\u2060]/g, "").replace(/[\v\f\x85\u2028\u2029]/g, " ");
  const before = seen.split("#", 1)[0].trimEnd();
  const code = before.trimStart();
  const indent = before.slice(0, before.length - code.length);
  const definition = code.includes("=") ? readDefinition(code) : null;
  const parts = definition || !code ? [] : readChain(code);
  /** @type {Line} */
  const line = { indent, parts, definition, comment: seen.slice(before.length).trimEnd() };
  line.origin = { raw, code: codeOf(line) };
  line.unreadable = FALSE_ARROW.test(code) || parts.flat().some(({ node }) => !node || lacksLabel(node));
  return line;
}

/** @type {(node: GraphNode) => boolean} */
const lacksLabel = (node) => !node.label && !isJunction(node) && node.kind !== "EJS-C";

/** @type {(code: string) => Definition | null} */
function readDefinition(code) {
  const at = code.indexOf("=");
  const [, name = "", listed] = DEFINED.exec(code.slice(0, at).trim()) ?? [];
  const [inputs, formula] = [namesIn(listed), code.slice(at + 1).trim()];
  return isName(name) && inputs && formula ? { name, inputs, formula } : null;
}

/** @type {(listed: string | undefined) => string[] | null} */
function namesIn(listed) {
  const names = listed?.split(",").map((name) => name.trim()) ?? [];
  return names.every(isName) ? names : null;
}

/** @type {(code: string) => Mention[][]} */
function readChain(code) {
  const parts = code.split(">").map((part) => readPart(part.trim()));
  const joinsGroups = parts.slice(1).some((part, i) => {
    const both = [...parts[i], ...part];
    return both.length > 2 && both.every(({ node }) => node && isJunction(node));
  });
  return code.includes("=") || joinsGroups ? [[{ text: code, node: null }]] : parts;
}

/** @type {(text: string) => Mention[]} */
function readPart(text) {
  if (!text.startsWith("(") || !text.endsWith(")")) return [readMention(text)];
  const members = text.slice(1, -1).split(",");
  const group = members.map((member) => readMention(member.trim()));
  return group.every(({ node }) => node && isJunction(node)) ? group : [{ text, node: null }];
}

/** @type {(text: string) => Mention} */
export function readMention(text) {
  const [, kind = "", listed, label = ""] = MENTION.exec(text) ?? [];
  const states = namesIn(listed);
  if (!KINDS.includes(kind) || !states || /[<→⇀;]/.test(text)) return { text, node: null };
  const node = { kind, label: label.trim(), states, size: 1, name: "", shared: false, bonds: [] };
  if (!isJunction(node)) return { text, node };
  const [whole, word, size = "1"] = JUNCTION_LABEL.exec(node.label) ?? [];
  if (whole === undefined || +size < 1 || +size > LARGEST_SIZE) return { text, node: null };
  return { text, node: { ...node, label: word, size: +size }, sized: +size > 1 };
}

/**
 * Each mention comes with a node of its own. Those of a named junction, or of a store with an energy, become one.
 * @param {Outline} outline
 */
function identify({ lines, nodes, definitions }) {
  /** @type {Map<string, GraphNode[]>} */
  const namesakes = new Map();
  for (const mention of lines.flatMap(({ parts }) => parts.flat())) {
    const { node } = mention;
    if (!node) continue;
    const name = nameOf(node);
    const earlier = namesakes.get(name) ?? [];
    if (earlier[0]?.shared) {
      mention.node = earlier[0];
      if (mention.sized) earlier[0].size = node.size;
      continue;
    }
    const hasEnergy = isStore(node) && Boolean(definitions.get(node.label)?.inputs.length);
    node.shared = hasEnergy || (isJunction(node) && node.label !== "");
    node.name = earlier.push(node) > 1 ? `${name}#${earlier.length}` : name;
    namesakes.set(name, earlier);
    nodes.push(node);
  }
}

/** @type {(outline: Outline, line: Line) => void} */
function addBonds({ bonds }, line) {
  line.parts.slice(1).forEach((heads, i) => {
    for (const from of line.parts[i])
      for (const { node: head } of heads) {
        const tail = from.node;
        if (tail === head) line.unreadable = true;
        if (!tail || !head || tail === head) continue;
        const size = [head, tail].find(isJunction)?.size ?? tail.bonds[0]?.size ?? 1;
        const bond = { tail, head, number: bonds.length + 1, size, from, line };
        for (const list of [bonds, tail.bonds, head.bonds]) list.push(bond);
      }
  });
}
