/** The edits that change what is joined to what, and the rules of ports that they keep. */

import { addNode, cut, link, removeNode, respell } from "./draft.js";
import { Refusal, about, isJunction, isPassive, isSource, isStore, isTwoPort, plainKind } from "./kinds.js";
import { spoken } from "./maths.js";
import { freshLabel, hasLaw, namesRead, signalsOf } from "./names.js";
import { nameOf, otherEnd } from "./outline.js";

/** @import { Draft } from "./draft.js" */
/** @import { Outcome } from "./editing.js" */
/** @import { Bond, GraphNode, Outline } from "./outline.js" */

/** @type {(outline: Outline, node: GraphNode) => number} */
const portsOf = ({ definitions }, node) => (node.shared && definitions.get(node.label)?.inputs.length) || 1;

/**
 * Whether this node can be that end of one more bond.
 * @type {(outline: Outline, node: GraphNode, end: "tail" | "head") => boolean}
 */
function accepts(outline, node, end) {
  if (isJunction(node)) return true;
  if (isTwoPort(node)) return node.bonds.every((bond) => bond[end] !== node);
  return node.bonds.length < portsOf(outline, node) && (end === "head" || isSource(node));
}

/** @type {(outline: Outline, node: GraphNode) => boolean} */
const hasRoom = (outline, node) => accepts(outline, node, "head") || accepts(outline, node, "tail");

/**
 * Whether it still waits for a bond.
 * @type {(outline: Outline, node: GraphNode) => boolean}
 */
export const isLoose = (outline, node) => (isJunction(node) ? node.bonds.length < 2 : hasRoom(outline, node));

/**
 * What a new node is joined to: the selected node if it has room, and otherwise its junction.
 * @type {(outline: Outline, selected: GraphNode) => GraphNode | undefined}
 */
export function anchorOf(outline, selected) {
  if (hasRoom(outline, selected)) return selected;
  const neighbours = selected.bonds.map((bond) => otherEnd(bond, selected));
  return neighbours.reverse().find(isJunction);
}

/**
 * From `a` to `b` where their ports allow it, but a source gives power.
 * @type {(outline: Outline, a: GraphNode, b: GraphNode) => GraphNode[] | undefined}
 */
export function oriented(outline, a, b) {
  const [first, second] = isSource(b) && !isSource(a) ? [b, a] : [a, b];
  const isDouble = isJunction(a) && isJunction(b) && a.bonds.some((bond) => otherEnd(bond, a) === b);
  if (a === b || isDouble) return undefined;
  return [
    [first, second],
    [second, first],
  ].find(([tail, head]) => accepts(outline, tail, "tail") && accepts(outline, head, "head"));
}

/** @type {(outline: Outline, a: GraphNode, b: GraphNode) => string} */
function whyNot(outline, a, b) {
  const both = `${spoken(a)} et ${spoken(b)}`;
  const full = [a, b].find((node) => !hasRoom(outline, node));
  if (a === b) return "Un lien va d’un élément à un autre : choisissez-en un second.";
  if (a.bonds.some((bond) => otherEnd(bond, a) === b)) return `${both} sont déjà reliés.`;
  if (full) {
    const has = full.bonds.length > 1 ? "tous ses liens" : "son lien";
    return `${spoken(full)} a déjà ${has}. Pour brancher autre chose, touchez un de ses liens et insérez-y une jonction 0 ou 1.`;
  }
  const wish = accepts(outline, a, "head") ? "reçoivent" : "fournissent";
  return `${both} ${wish} tous deux la puissance : reliez chacun à une jonction 0 ou 1.`;
}

/** @type {(draft: Draft, a: GraphNode, b: GraphNode) => Outcome} */
export function join(draft, a, b) {
  const [tail, head] = oriented(draft, a, b) ?? [];
  if (!tail) throw new Refusal(whyNot(draft, a, b));
  link(draft, tail, head);
  return { said: `Lien ajouté, de ${spoken(tail)} vers ${spoken(head)}.`, select: b };
}

/**
 * Joined to what is selected, where that can be; on a selected bond, inserted.
 * @type {(draft: Draft, selected: GraphNode | Bond | undefined, kind: string) => Outcome}
 */
export function add(draft, selected, kind) {
  if (selected && "tail" in selected) return insert(draft, selected, kind);
  const anchor = selected && anchorOf(draft, selected);
  const size = anchor && isJunction({ kind }) ? (anchor.bonds.at(-1)?.size ?? anchor.size) : 1;
  const node = addNode(draft, { kind, label: freshLabel(draft, kind, anchor), size });
  const [tail, head] = (anchor && oriented(draft, anchor, node)) ?? [];
  if (tail) link(draft, tail, head);
  const where = anchor && tail ? `, avec un lien ${tail === node ? "vers" : "depuis"} ${spoken(anchor)}` : "";
  const next = node.label === "?" ? " Choisissez son étiquette." : "";
  return { said: `Ajout de ${spoken(node)}${where}.${next}`, select: node };
}

/** @type {(bond: Bond) => void} */
function refuseInGroup({ line, from }) {
  const at = line.parts.findIndex((part) => part.includes(from));
  if (line.parts.slice(at, at + 2).some((part) => part.length > 1))
    throw new Refusal("Ce lien fait partie d’un groupe de ports : modifiez-le dans le texte.");
}

/** @type {(draft: Draft, bond: Bond, kind: string) => Outcome} */
function insert(draft, bond, kind) {
  if (!isJunction({ kind }) && !isTwoPort({ kind }))
    throw new Refusal(
      `Sur un lien s’insère 0, 1, TF ou GY. Pour ajouter ${kind}, touchez d’abord une jonction.`,
    );
  refuseInGroup(bond);
  const label = freshLabel(draft, kind, [bond.tail, bond.head].find(isJunction));
  const node = addNode(draft, { kind, label, size: isJunction({ kind }) ? bond.size : 1 }, bond);
  return {
    said: `Ajout de ${spoken(node)} entre ${spoken(bond.tail)} et ${spoken(bond.head)}.`,
    select: node,
  };
}

/**
 * Power goes through a TF or a GY, so their bonds turn together. Returns the two-ports that were turned.
 * @type {(draft: Draft, bond: Bond) => GraphNode[]}
 */
function turn(draft, bond) {
  const bonds = new Set([bond]);
  /** @type {Set<GraphNode>} */
  const crossed = new Set();
  for (const each of bonds) {
    refuseInGroup(each);
    if (isPassive(each.head))
      throw new Refusal(
        `La demi-flèche pointe toujours vers ${spoken(each.head)} : on compte la puissance que cet élément reçoit.`,
      );
    for (const node of [each.tail, each.head].filter(isTwoPort)) {
      crossed.add(node);
      for (const next of node.bonds) bonds.add(next);
    }
  }
  const ordered = [...bonds].sort((a, b) => a.number - b.number);
  const [after] = ordered.map((each) => cut(draft, each));
  for (const { tail, head } of ordered.reverse()) link(draft, head, tail, after);
  return [...crossed];
}

/** @type {(draft: Draft, bond: Bond) => Outcome} */
export function flip(draft, bond) {
  const [crossed] = turn(draft, bond);
  const said = crossed
    ? `${spoken(crossed)} est retourné avec ses liens : son entrée et sa sortie s’échangent. Vérifiez son rapport.`
    : `Le lien va maintenant de ${spoken(bond.head)} vers ${spoken(bond.tail)}.`;
  return { said, select: { tail: bond.head, head: bond.tail } };
}

/** @type {(draft: Draft, item: GraphNode | Bond) => Outcome} */
export function remove(draft, item) {
  if ("tail" in item) {
    cut(draft, item);
    return { said: `Lien supprimé entre ${spoken(item.tail)} et ${spoken(item.head)}.`, select: null };
  }
  const signal = signalsOf(draft).get(item) ?? "";
  const orphan = namesRead(draft).has(signal) ? ` Une formule lit encore ${signal} : corrigez-la.` : "";
  removeNode(draft, item);
  const neighbour = item.bonds.map((bond) => otherEnd(bond, item)).find(isJunction);
  return { said: `Suppression de ${spoken(item)}.${orphan}`, select: neighbour ?? null };
}

/**
 * `kind` is of the node's family.
 * @type {(draft: Draft, node: GraphNode, kind: string) => Outcome}
 */
export function changeKind(draft, node, kind) {
  const [old, becomes, [bond, second]] = [spoken(node), { kind, label: node.label }, node.bonds];
  if (isJunction(node) && node.shared && draft.nodes.some(({ name }) => name === nameOf(becomes)))
    throw new Refusal(`${spoken(becomes)} existe déjà : renommez d’abord l’une des deux jonctions.`);
  if (hasLaw(draft, node) && plainKind(becomes) !== plainKind(node))
    throw new Refusal(`${old} a une loi non linéaire : rendez-la linéaire avant de changer de type.`);
  const mustTurn = bond?.tail === node && isPassive(becomes);
  const mayTurn =
    bond?.head === node && isPassive(node) && isSource(becomes) && !second && isJunction(bond.tail);
  if (mustTurn && !isJunction(bond.head) && !isSource(bond.head))
    throw new Refusal(`${kind} doit recevoir son lien : insérez d’abord une jonction sur celui de ${old}.`);
  if (mustTurn) refuseInGroup(bond);
  respell(draft, node, { kind, states: isStore(becomes) ? node.states : [] });
  if (mustTurn || mayTurn) link(draft, bond.head, bond.tail, cut(draft, bond));
  const law = isJunction(node) ? "" : ` ${about(node).law}`;
  return { said: `${old} devient ${spoken(node)}.${law}` };
}
