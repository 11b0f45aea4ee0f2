/**
 * What the editor holds at one moment, and how its places follow a change of text.
 * A document is the text, then a line of positions once the reader has moved something.
 */

import { Refusal } from "./kinds.js";
import { laidOut, mended, withRoomFor } from "./layout.js";
import { otherEnd, readOutline } from "./outline.js";

/** @import { Place, Places } from "./layout.js" */
/** @import { GraphNode, Outline } from "./outline.js" */
/**
 * @typedef {object} State
 * @property {string} document
 * @property {string} text
 * @property {Outline} outline
 * @property {Map<string, Place>} places
 * @property {boolean} pinned Whether the places are the reader's.
 * @property {Map<string, Place>} absent The places of nodes that typing has removed, and may bring back.
 * @property {boolean} isNew Whether the places owe nothing to those of the state before.
 */

const LIMITS = { characters: 20_000, nodes: 200, bonds: 600, cells: 1000 };
const POSITIONS = /^\s*#\s*positions\s*:(.*)$/;

/** @type {(count: number, limit: number, what: string) => void} */
function refuseBeyond(count, limit, what) {
  const [shown, most] = [count, limit].map((each) => each.toLocaleString("fr"));
  if (count > limit)
    throw new Refusal(
      `Cela ferait ${shown} ${what}, et l’atelier en accepte ${most} : rien n’a changé. Scindez le modèle.`,
    );
}

/** @type {(line: string) => [string, Place][]} */
function positionsIn(line) {
  return (POSITIONS.exec(line)?.[1].split(";") ?? []).flatMap((entry) => {
    const [name, ...numbers] = entry.trim().split(/\s+/);
    const place = numbers.map(Number);
    return place.length === 2 && place.every((at) => Math.abs(at) <= LIMITS.cells) ? [[name, place]] : [];
  });
}

/** @param {string} document */
function read(document) {
  refuseBeyond(document.length, LIMITS.characters, "caractères");
  const lines = document.split(/\r\n?|\n/);
  const text = lines.filter((line) => !positionsIn(line).length).join("\n");
  const outline = readOutline(text);
  refuseBeyond(outline.nodes.length, LIMITS.nodes, "éléments");
  refuseBeyond(outline.bonds.length, LIMITS.bonds, "liens");
  return { text, outline, given: new Map(lines.flatMap(positionsIn)) };
}

/**
 * Of two nodes at one place, the first in `places` keeps it.
 * @type {(outline: Outline, places: Iterable<[string, Place]>) => Places}
 */
function usable({ nodes }, places) {
  const named = new Map(nodes.map((node) => [node.name, node]));
  /** @type {Places} */
  const kept = new Map();
  for (const [name, place] of places) {
    const node = named.get(name);
    if (!node || kept.has(node)) continue;
    if ([...kept.values()].every(([x, y]) => Math.hypot(x - place[0], y - place[1]) >= 0.5))
      kept.set(node, place);
  }
  return kept;
}

/** @type {(read: { text: string, outline: Outline }, found: Places, more: Partial<State>) => State} */
function stateOf({ text, outline }, found, more) {
  const places = new Map(outline.nodes.map((node) => [node.name, /** @type {Place} */ (found.get(node))]));
  const listed = [...places].map(([name, place]) => [name, ...place.map((at) => +at.toFixed(3))].join(" "));
  const document = more.pinned && listed.length ? `${text}\n# positions: ${listed.join(" ; ")}` : text;
  const state = { document, text, outline, places, pinned: false, absent: new Map(), isNew: false, ...more };
  refuseBeyond(state.document.length, LIMITS.characters, "caractères");
  return state;
}

/** @type {(document: string) => State} */
export function opened(document) {
  const found = read(document);
  const fixed = usable(found.outline, found.given);
  return stateOf(found, laidOut(found.outline.nodes, fixed), {
    document,
    pinned: fixed.size > 0,
    isNew: true,
  });
}

/** @type {(state: State, name: string, place: Place) => State} */
export function moved(state, name, place) {
  const places = new Map(state.places).set(name, place);
  const found = new Map(
    state.outline.nodes.map((node) => [node, /** @type {Place} */ (places.get(node.name))]),
  );
  return stateOf(state, found, { pinned: true });
}

/**
 * While a label is typed, its node changes name at each key. It is known by its rank among the nodes.
 * @type {(before: Outline, after: Outline) => Map<string, string>}
 */
function guessedNames(before, after) {
  const [old, current] = [before, after].map(({ nodes }) => nodes.map(({ name }) => name));
  const [gone, come] = [
    old.filter((name) => !current.includes(name)),
    current.filter((name) => !old.includes(name)),
  ];
  const names = new Map(old.filter((name) => current.includes(name)).map((name) => [name, name]));
  if (gone.length === come.length && gone.length <= 2) gone.forEach((name, i) => names.set(name, come[i]));
  return names;
}

/**
 * `names` gives the new name of each node that stays. Without it, the text was typed.
 * @type {(state: State, typed: string, names?: Map<string, string>) => State}
 */
export function rewritten(state, typed, names) {
  const found = read(typed);
  const { outline, given } = found;
  if (given.size) return opened(typed);
  const heirs = names ?? guessedNames(state.outline, outline);
  /** @type {[string, Place][]} */
  const carried = [...state.places].map(([name, place]) => [heirs.get(name) ?? "", place]);
  let homes = usable(outline, [...carried, ...(names ? [] : state.absent)]);
  const added = outline.nodes.filter((node) => !homes.has(node));
  if (added.length > Math.max(3, homes.size) && (!state.pinned || homes.size < 3)) return opened(typed);

  const pairs = new Set(
    state.outline.bonds.map(({ tail, head }) => `${heirs.get(tail.name)} ${heirs.get(head.name)}`),
  );
  /** @type {(a: GraphNode, b: GraphNode) => boolean} */
  const wereJoined = (a, b) => pairs.has(`${a.name} ${b.name}`) || pairs.has(`${b.name} ${a.name}`);
  const [a, b, third] = added.length === 1 ? added[0].bonds.map((bond) => otherEnd(bond, added[0])) : [];
  if (b && !third && wereJoined(a, b)) homes = withRoomFor(homes, added[0]);
  const touched = outline.bonds.flatMap(({ tail, head }) => (wereJoined(tail, head) ? [] : [tail, head]));
  const places = laidOut(outline.nodes, homes);
  const absent = new Map(
    names ? [] : [...state.absent, ...[...state.places].filter(([name]) => !heirs.has(name))],
  );
  const settled = state.pinned ? places : mended(outline.nodes, places, homes, touched);
  return stateOf(found, settled, { pinned: state.pinned, absent });
}
