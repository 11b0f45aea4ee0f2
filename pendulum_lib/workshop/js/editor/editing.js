/** Makes an edit on a text, and has the names that depend on it follow: signals, states and their starts. */

import { define, mentionsIn, respell, written } from "./draft.js";
import { renamed } from "./formulas.js";
import { isEuler, isModulated } from "./kinds.js";
import { components, isParameter, namesRead, signalsOf, statesOf } from "./names.js";
import { readOutline } from "./outline.js";

/** @import { Draft } from "./draft.js" */
/** @import { GraphNode, Outline } from "./outline.js" */
/**
 * What an edit reports: a sentence for the reader, and the node or the bond to select, if that changes.
 * @typedef {{ said: string, select?: GraphNode | { tail: GraphNode, head: GraphNode } | null }} Outcome
 */

/**
 * `names` gives the new name of each node that is still there.
 * @param {string} text
 * @param {(draft: Draft) => Outcome} edit Throws a `Refusal` if it cannot be made.
 * @param {string[]} offered
 */
export function edited(text, edit, offered = []) {
  const [before, draft] = [readOutline(text), { ...readOutline(text), offered }];
  const { said, select } = edit(draft);
  follow(before, draft);
  const { text: result, heirs } = reread(draft);
  const names = new Map(
    before.nodes.flatMap(({ name }, i) => {
      const heir = heirs.get(draft.nodes[i]);
      return heir ? [[name, heir.name]] : [];
    }),
  );
  return { text: result, names, said, selected: select && keyOf(select, heirs) };
}

/** @type {(item: NonNullable<Outcome["select"]>, heirs: Map<GraphNode, GraphNode>) => string | number | undefined} */
function keyOf(item, heirs) {
  if ("kind" in item) return heirs.get(item)?.name;
  return heirs.get(item.tail)?.bonds.find(({ head }) => head === heirs.get(item.head))?.number;
}

/**
 * `heirs` gives what each node of the draft becomes, once its text is read again.
 * @param {Draft} draft
 */
function reread(draft) {
  const text = written(draft);
  const outline = readOutline(text);
  const [old, current] = [draft, outline].map((each) => mentionsIn(each).flatMap(({ node }) => node ?? []));
  return { text, outline, heirs: new Map(old.map((node, i) => [node, current[i]])) };
}

/** @type {(before: Outline, draft: Draft) => void} */
function follow(before, draft) {
  const { outline: after, heirs } = reread(draft);
  const pairs = before.nodes.map((node, i) => ({ node, heir: heirs.get(draft.nodes[i]) }));
  const [signals, newSignals] = [before, after].map(signalsOf);
  if (pairs.some(({ node, heir }) => signals.has(node) && heir && heir.name !== node.name)) {
    const names = pairs.flatMap(({ node, heir }) => {
      const both = [signals.get(node), heir && newSignals.get(heir)];
      const [old, current] = both.map((name) => (name ? [name, ...components(name, node.size)] : []));
      return old.map((name, i) => /** @type {const} */ ([name, current[i] ?? name]));
    });
    renameInFormulas(draft, new Map(names));
  }

  const [states, newStates] = [before, after].map(statesOf);
  // A start that a formula reads is a parameter too, and keeps its line.
  const read = namesRead(after);
  /** @type {Map<string, string>} */
  const starts = new Map();
  for (const { node, heir } of pairs) {
    const successors = (heir?.kind === node.kind && newStates.get(heir)) || [];
    states.get(node)?.forEach((state, i) => {
      if (read.has(`${state}_0`)) return;
      // Left there, it would start the next store that gets this name.
      if (!successors[i]) define(draft, `${state}_0`, "");
      else if (successors[i] !== state) starts.set(`${state}_0`, `${successors[i]}_0`);
    });
  }
  rename(draft, new Map([...starts].filter(([name]) => draft.definitions.has(name))));
}

/**
 * In the definitions, and in the labels that can read a signal.
 * @type {(draft: Draft, names: Map<string, string>) => void}
 */
function renameInFormulas(draft, names) {
  for (const { definition } of draft.lines) {
    if (!definition || isParameter(definition)) continue;
    const free = new Map([...names].filter(([old]) => !definition.inputs.includes(old)));
    definition.formula = renamed(definition.formula, free);
  }
  for (const node of draft.nodes.filter((each) => isModulated(each) || isEuler(each))) {
    const label = renamed(node.label, names);
    if (label !== node.label) respell(draft, node, { label });
  }
}

/**
 * Renames definitions, and what reads them.
 * @type {(draft: Draft, names: Map<string, string>) => void}
 */
export function rename(draft, names) {
  for (const [old, name] of names)
    if (draft.definitions.has(old) && !names.has(name)) define(draft, name, "");
  for (const { definition } of draft.lines)
    if (definition) definition.name = names.get(definition.name) ?? definition.name;
  draft.definitions = new Map([...draft.definitions.values()].map((each) => [each.name, each]));
  renameInFormulas(draft, names);
}
