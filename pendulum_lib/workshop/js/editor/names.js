/** The names that a graph uses: its signals and states, as bondgraph/_meaning.py gives them, and fresh ones. */

import { isName, isValue, namesOf } from "./formulas.js";
import { isEuler, isJunction, isModulated, isStore, plainKind } from "./kinds.js";

/** @import { Definition, GraphNode, Outline } from "./outline.js" */

/** The letters of new elements follow the name of the junction that they join. */
const DOMAINS = [
  { of: /^[iuU](?![a-z])/, 0: "u", 1: "i", Se: "U", Sf: "I", I: "L", C: "C", R: "R" },
  { of: /^(?:[oO]mega|[wωΩ](?![a-z]))/, 0: "e", 1: "omega", Se: "Cm", Sf: "Omega", I: "J", C: "1/K", R: "b" },
  { of: /^[PQ](?![a-z])/, 0: "P", 1: "Q", Se: "Ps", Sf: "Qs", I: "L", C: "C", R: "R" },
  { of: /^/, 0: "e", 1: "v", Se: "F", Sf: "V", I: "m", C: "1/K", R: "b" },
];

/** @type {(definition: Definition) => boolean} */
export const isIntegral = ({ formula }) => /^(?:integral|attitude)\s*\(/.test(formula);
/** @type {(definition: Definition) => boolean} */
export const isParameter = ({ inputs, formula }) => !inputs.length && isValue(formula);
/** @type {(definition: Definition) => string[]} */
export const readBy = (definition) =>
  isParameter(definition) ? [] : namesOf(definition.formula).filter((n) => !definition.inputs.includes(n));

/**
 * Whether its label names a function: an energy, or the law of an R.
 * @type {(outline: Outline, node: GraphNode) => boolean}
 */
export const hasLaw = ({ definitions }, node) =>
  !isJunction(node) && Boolean(definitions.get(node.label)?.inputs.length);

/** @type {(outline: Outline) => GraphNode[]} */
const elementsOf = ({ nodes }) => nodes.filter((node) => !isJunction(node));
/** @type {(outline: Outline) => Definition[]} */
const formulasOf = ({ definitions }) => [...definitions.values()].filter((each) => !isParameter(each));

/**
 * The names in these formulas and in the definitions that they use, but not what an integral reads.
 * @type {(outline: Outline, formulas: string[]) => Set<string>}
 */
export function reachedFrom({ definitions }, formulas) {
  const names = new Set(formulas.flatMap(namesOf));
  for (const name of names) {
    const definition = definitions.get(name);
    if (definition && !isIntegral(definition)) for (const each of readBy(definition)) names.add(each);
  }
  return names;
}

/**
 * Every name that a label or a definition reads.
 * @type {(outline: Outline) => Set<string>}
 */
export const namesRead = (outline) =>
  new Set([
    ...elementsOf(outline).flatMap(({ label }) => namesOf(label)),
    ...formulasOf(outline).flatMap(readBy),
  ]);

/** @type {(name: string, size: number) => string[]} */
export const components = (name, size) =>
  size === 1 ? [name] : Array.from({ length: size }, (_, i) => `${name}_${size === 3 ? "xyz"[i] : i + 1}`);

/**
 * The name by which a formula reads the common variable of each named junction.
 * @type {(outline: Outline) => Map<GraphNode, string>}
 */
export function signalsOf(outline) {
  const fixed = elementsOf(outline).filter((node) => !isModulated(node) && !isEuler(node));
  const taken = reachedFrom(outline, ["t", ...fixed.map(({ label }) => label)]);
  for (const { name } of formulasOf(outline)) taken.add(name);
  const junctions = outline.nodes.filter((node) => isJunction(node) && node.label);
  return new Map(
    junctions.map((node) => {
      const { kind, label } = node;
      const isAlone = junctions.every((other) => other === node || other.label !== label);
      const prefixed = ["ef"[+kind], ...(label.match(/[\p{L}\p{N}_]+/gu) ?? [])].join("_");
      return [node, isName(label) && isAlone && !taken.has(label) ? label : prefixed];
    }),
  );
}

/**
 * The names that the author gave to the states of a store.
 * @type {(outline: Outline, node: GraphNode) => string[]}
 */
export const chosenStates = ({ definitions }, node) =>
  isStore(node) && node.shared ? (definitions.get(node.label)?.inputs ?? []) : node.states;

/** @type {(outline: Outline) => Map<GraphNode, string[]>} */
export function statesOf(outline) {
  const stores = outline.nodes.filter(isStore);
  const written = [
    ...elementsOf(outline).map(({ label }) => label),
    ...formulasOf(outline).map((d) => d.name),
  ];
  const taken = reachedFrom(outline, [...written, ...signalsOf(outline).values()]);
  for (const store of stores) for (const name of chosenStates(outline, store)) taken.add(name);

  /** @type {(store: GraphNode) => string[]} */
  function states(store) {
    const chosen = chosenStates(outline, store);
    const suffixes = store.bonds.flatMap(({ tail, size }) => {
      const lends = isJunction(tail) && /^_*[\p{L}\p{N}][\p{L}\p{N}_]*$/u.test(tail.label);
      return components(lends ? `_${tail.label}` : "", size);
    });
    if (chosen.length === 1 && !store.shared) return components(chosen[0], suffixes.length || 1);
    if (chosen.length) return chosen;
    let rank = 1;
    return (suffixes.length ? suffixes : [""]).map((suffix) => {
      const name = () => `${store.kind === "I" ? "p" : "q"}${rank > 1 ? rank : ""}${suffix}`;
      while (taken.has(name())) rank++;
      taken.add(name());
      return name();
    });
  }
  return new Map(stores.map((store) => [store, states(store)]));
}

/**
 * What changes with the motion, and that a formula can read.
 * @type {(outline: Outline) => Set<string>}
 */
export function varyingNames(outline) {
  const signals = [...signalsOf(outline)].flatMap(([{ size }, name]) => [name, ...components(name, size)]);
  const integrals = formulasOf(outline).filter(isIntegral);
  const states = outline.nodes.flatMap((node) => chosenStates(outline, node));
  return new Set([...signals, ...integrals.map(({ name }) => name), ...states]);
}

/**
 * The integrals that read this signal.
 * @type {(outline: Outline, signal: string | undefined) => Definition[]}
 */
export const integralsOf = (outline, signal = "") =>
  formulasOf(outline).filter((each) => isIntegral(each) && readBy(each).includes(signal));

/**
 * Every name that means something. One that only has a value is free: an element that takes it gets that value.
 * @type {(outline: Outline) => Set<string>}
 */
export const namesInUse = (outline) =>
  new Set([
    "t",
    "pi",
    ...namesRead(outline),
    ...formulasOf(outline).map(({ name }) => name),
    ...outline.nodes.flatMap((node) => (isJunction(node) ? [node.label] : chosenStates(outline, node))),
  ]);

/** @type {(outline: Outline, stem: string, avoided?: Iterable<string>) => string} */
export function fresh(outline, stem, avoided = []) {
  const taken = new Set([...namesInUse(outline), ...avoided]);
  let name = stem;
  for (let rank = 2; taken.has(name); rank++) name = `${stem.replace(/\d+$/, "")}${rank}`;
  return name;
}

/**
 * For a junction, a state or a law, which no value may name.
 * @type {(outline: Outline & { offered: string[] }, stem: string) => string}
 */
export const freshVariable = (draft, stem) =>
  fresh(draft, stem, [...draft.definitions.keys(), ...draft.offered]);

/**
 * Where a question offers its letters, choosing among them is the reader's work: the label is left as « ? ».
 * A junction is then called e or f, since v or v2 may be another velocity in the question.
 * @type {(draft: Outline & { offered: string[] }, kind: string, beside?: GraphNode) => string}
 */
export function freshLabel(draft, kind, beside) {
  const past = beside && plainKind(beside) === "GY" ? "omega" : "";
  const clue = beside && isJunction(beside) ? beside.label : past;
  const letters = { TF: "r", GY: "k", ...DOMAINS.find(({ of }) => of.test(clue)) };
  const stem = String(letters[/** @type {"TF"} */ (plainKind({ kind }))]);
  if (draft.offered.length) return isJunction({ kind }) ? freshVariable(draft, "ef"[+kind]) : "?";
  if (isJunction({ kind })) return freshVariable(draft, stem);
  return stem.replace(/[A-Za-z]+/, (letter) => fresh(draft, letter));
}
