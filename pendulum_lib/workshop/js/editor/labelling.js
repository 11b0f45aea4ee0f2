/** The edits that name things and give them values. */

import { define, mentionsIn, respell } from "./draft.js";
import { rename } from "./editing.js";
import { isName, isValue, namesOf, plainFormula, renamed } from "./formulas.js";
import { KINDS, Refusal, isJunction, isModulated, isSource, isStore } from "./kinds.js";
import { spoken } from "./maths.js";
import {
  freshVariable,
  integralsOf,
  isParameter,
  namesInUse,
  namesRead,
  reachedFrom,
  signalsOf,
  varyingNames,
} from "./names.js";
import { nameOf, otherEnd, readMention } from "./outline.js";

/** @import { Draft } from "./draft.js" */
/** @import { Outcome } from "./editing.js" */
/** @import { GraphNode } from "./outline.js" */

/** @param {string} typed */
function refuseSigns(typed) {
  const sign = /[>#=;<→⇀]/.exec(typed);
  if (sign)
    throw new Refusal(`Le signe « ${sign[0]} » a un autre rôle dans le texte du graphe : retirez-le.`);
}

/**
 * A name that only modulated labels read is free: they are waiting for it.
 * @type {(draft: Draft, name: string) => boolean}
 */
function isTaken(draft, name) {
  const fixed = draft.nodes.filter((node) => !isModulated(node)).map(({ label }) => label);
  const owned = [...draft.definitions.keys(), ...draft.offered, ...varyingNames(draft)];
  return owned.includes(name) || reachedFrom(draft, ["t", "pi", ...fixed]).has(name);
}

/** @type {(draft: Draft, name: string) => void} */
function refuseAsVariable(draft, name) {
  if (!isName(name)) throw new Refusal(`« ${name} » n’est pas un nom : donnez un seul mot, comme x ou q_1.`);
  if (isTaken(draft, name)) throw new Refusal(`Le nom ${name} sert déjà : choisissez-en un autre.`);
}

/** @type {(draft: Draft, node: GraphNode, typed: string) => Outcome} */
export function relabel(draft, node, typed) {
  const old = spoken(node);
  const label = isJunction(node) ? typed.trim() : plainFormula(typed);
  refuseSigns(label);
  if (!label) throw new Refusal(`Le champ est vide : écrivez un nom, comme ${node.label || "v"}.`);
  if (isJunction(node)) {
    if (readMention(`${node.kind}:${label}`).node?.label !== label)
      throw new Refusal(
        `« ${label} » ne peut pas nommer une jonction : donnez un seul mot, comme v ou omega_1.`,
      );
    if (draft.nodes.some((other) => other !== node && other.name === nameOf({ kind: node.kind, label })))
      throw new Refusal(`La jonction ${node.kind}:${label} existe déjà : choisissez un autre nom.`);
    respell(draft, node, { label });
    return { said: `${old} devient ${spoken(node)}.` };
  }
  const [previous, signal] = [node.label, modulating(draft, node, label)];
  respell(draft, node, { label, kind: signal ? `M${node.kind}` : node.kind });
  carryValue(draft, node, previous);
  if (isStore(node)) refuseExtraPorts(draft, node);
  return { said: `${old} devient ${spoken(node)}${signal ? `, modulé par ${signal}` : ""}.` };
}

/**
 * The stores of one energy are one element, with a port for each of its arguments.
 * @type {(draft: Draft, node: GraphNode) => void}
 */
function refuseExtraPorts(draft, node) {
  const ports = draft.definitions.get(node.label)?.inputs.length ?? 0;
  const bonds = draft.nodes.filter((each) => nameOf(each) === nameOf(node)).flatMap((each) => each.bonds);
  if (ports && bonds.length > ports)
    throw new Refusal(`L’énergie ${node.label} n’a plus de port libre : choisissez un autre nom.`);
  if (!ports && mentionsIn(draft).filter((each) => each.node === node).length > 1)
    throw new Refusal("Cet élément a plusieurs ports : son étiquette doit nommer une énergie, E(q, x) = …");
}

/**
 * What makes this label vary, if the element is not modulated yet. `Se:U` beside `0:U` means a parameter.
 * @type {(draft: Draft, node: GraphNode, label: string) => string | undefined}
 */
function modulating(draft, node, label) {
  if (!KINDS.includes(`M${node.kind}`)) return undefined;
  const varying = varyingNames(draft);
  if (!isSource(node)) varying.add("t");
  const imposed = { Se: "0", Sf: "1" }[node.kind];
  for (const other of node.bonds.map((bond) => otherEnd(bond, node)))
    if (other.kind === imposed) varying.delete(other.label);
  return [...reachedFrom(draft, [label])].find((name) => varying.has(name) && !draft.offered.includes(name));
}

/**
 * Where a letter only changes its name, its value or its law goes with it.
 * @type {(draft: Draft, node: GraphNode, previous: string) => void}
 */
function carryValue(draft, node, previous) {
  const { label } = node;
  const [before, after] = [previous, label].map(namesOf);
  const at = before.findIndex((name, i) => name !== after[i]);
  const [definition, names] = [draft.definitions.get(before[at]), new Map([[before[at], after[at]]])];
  if (!definition || !(isParameter(definition) || definition.inputs.length)) return;
  const isFree = !draft.definitions.has(after[at]) && !varyingNames(draft).has(after[at]);
  const others = { ...draft, nodes: draft.nodes.filter((other) => other !== node) };
  const isNew = isFree && !namesInUse(others).has(after[at]);
  if (isNew && renamed(previous, names) === label && !namesRead(draft).has(before[at])) rename(draft, names);
}

/** @type {(draft: Draft, node: GraphNode, typed: string) => Outcome} */
export function nameState(draft, node, typed) {
  const [name, [old]] = [typed.trim(), node.states];
  if (name && name !== old) refuseAsVariable(draft, name);
  if (!name && namesRead(draft).has(old))
    throw new Refusal(`Une formule lit ${old} : cet état doit garder un nom.`);
  if (name && old) rename(draft, new Map([[old, name]]));
  respell(draft, node, { states: name ? [name] : [] });
  return {
    said: `L’état de ${spoken(node)} ${name ? `s’appelle ${name}` : "reprend le nom de sa jonction"}.`,
  };
}

/**
 * A value, a start or the formula of a law. An empty one is removed.
 * @type {(draft: Draft, name: string, typed: string) => Outcome}
 */
export function giveValue(draft, name, typed) {
  refuseSigns(typed);
  const inputs = draft.definitions.get(name)?.inputs ?? [];
  const formula = isValue(typed.trim()) && !inputs.length ? typed.trim() : plainFormula(typed);
  if (!formula && inputs.length) throw new Refusal(`La loi ${name} est vide : écrivez sa formule.`);
  define(draft, name, formula, inputs);
  return { said: formula ? `${name} vaut ${formula}.` : `${name} n’a plus de valeur.` };
}

/** @type {(draft: Draft, junction: GraphNode) => Outcome} */
export function integrate(draft, junction) {
  const signal = signalsOf(draft).get(junction);
  if (!signal) throw new Refusal("Nommez d’abord cette jonction : son intégrale lit ce nom.");
  const ofFlow = /^(?:omega|[wω])/.test(signal) ? "theta" : "x";
  const stem = junction.kind === "0" ? "p" : ofFlow;
  const name = isTaken(draft, stem) ? freshVariable(draft, stem) : stem;
  define(draft, name, `integral(${signal})`);
  return { said: `${name} est l’intégrale de ${signal} : un élément modulé peut la lire.` };
}

/** @type {(draft: Draft, junction: GraphNode, typed: string) => Outcome} */
export function nameIntegral(draft, junction, typed) {
  const [name, [{ name: old }]] = [typed.trim(), integralsOf(draft, signalsOf(draft).get(junction))];
  if (!name) {
    if (namesRead(draft).has(old)) throw new Refusal(`Une formule lit ${old} : corrigez-la d’abord.`);
    for (const each of [old, `${old}_0`]) define(draft, each, "");
    return { said: `L’intégrale ${old} est supprimée.` };
  }
  if (name === old) return { said: "" };
  refuseAsVariable(draft, name);
  rename(draft, new Map([old, `${old}_0`].map((each) => [each, name + each.slice(old.length)])));
  return { said: `L’intégrale ${old} s’appelle ${name}.` };
}
