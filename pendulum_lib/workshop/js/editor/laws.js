/** Ready laws: sources that depend on time, nonlinear R, C and I. Each keeps the label as its coefficient. */

import { define, respell } from "./draft.js";
import { factor, inverse, unbracketed } from "./formulas.js";
import { Refusal, isSource, isStore, plainKind } from "./kinds.js";
import { spoken } from "./maths.js";
import { chosenStates, fresh, freshLabel, freshVariable, namesRead } from "./names.js";

/** @import { Draft } from "./draft.js" */
/** @import { Outcome } from "./editing.js" */
/** @import { GraphNode, Outline } from "./outline.js" */
/**
 * In a formula, {A} is the label of the linear element and {B} its inverse, {x} is the state, and any other word
 * in braces is a new parameter. A law with a `name` is a definition, of `input`; the others are written in the label.
 * @typedef {{ title: string, formula: string, name?: string, input?: string }} Law
 */

const LINEAR = { title: "Linéaire", formula: "{A}" };
/** @type {Law[]} */
const OF_SOURCES = [
  { title: "Constante", formula: "{A}" },
  { title: "Échelon", formula: "{A}*step(t - {t0})" },
  { title: "Impulsion", formula: "{A}*step({tau} - t)" },
  { title: "Sinusoïde", formula: "{A}*sin(2*pi*t/{T})" },
  { title: "Rampe", formula: "{A}*min(t/{tau}, 1)" },
];
/** @type {Record<string, Law[]>} */
const LAWS = {
  Se: OF_SOURCES,
  Sf: OF_SOURCES,
  R: [
    LINEAR,
    { title: "Quadratique", name: "drag", input: "f", formula: "{A}*f*abs(f)" },
    { title: "Frottement sec", name: "sec", input: "f", formula: "{A}*tanh(f/{f0})" },
    { title: "Diode, clapet", name: "diode", input: "e", formula: "{B}*max(e, 0)" },
  ],
  C: [
    LINEAR,
    { title: "Durcissante", name: "E", input: "q", formula: "{B}*{x}**2/2 + {a}*{x}**4/4" },
    { title: "Butée", name: "E", input: "q", formula: "{B}*max({x}, 0)**2/2" },
  ],
  I: [LINEAR, { title: "Saturable", name: "E", input: "p", formula: "{x}**2/(2*{A}) + {a}*{x}**4/4" }],
};

/** @type {(node: GraphNode) => Law[]} */
export const lawsFor = (node) =>
  node.bonds.length > 1 || node.bonds[0]?.size > 1 ? [] : (LAWS[plainKind(node)] ?? []);

/**
 * What each word in braces stands for, if the formula has the shape of this law.
 * @type {(law: Law, formula: string) => Record<string, string> | undefined}
 */
function matched(law, formula) {
  const seen = new Set();
  const escaped = law.formula.replace(/[*+()]/g, "\\$&").replace(/ /g, " ?");
  const pattern = escaped.replace(/\{(\w+)\}/g, (_, word) => {
    if (seen.has(word)) return `\\k<${word}>`;
    seen.add(word);
    return `(?<${word}>${"AB".includes(word) ? ".{1,200}" : "[\\p{L}\\p{N}_.]+"})`;
  });
  const found = new RegExp(`^${pattern}$`, "u").exec(formula)?.groups;
  const coefficient = found?.A ?? found?.B ?? "";
  return law.formula === "{A}" || factor(coefficient) === coefficient ? found : undefined;
}

/**
 * The ready law that this element follows, with its coefficient. Nothing, if the reader wrote another.
 * @type {(outline: Outline, node: GraphNode) => { law: Law, coefficient: string } | undefined}
 */
export function lawOf({ definitions }, node) {
  const definition = definitions.get(node.label);
  const isDefined = Boolean(definition?.inputs.length);
  for (const law of [...lawsFor(node)].reverse()) {
    const found =
      Boolean(law.name) === isDefined && matched(law, (isDefined && definition?.formula) || node.label);
    if (!found) continue;
    const isTimed = law.formula === "{A}" && isSource(node) && /\bt\b/.test(node.label);
    return isTimed
      ? undefined
      : { law, coefficient: found.A ? unbracketed(found.A) : inverse(unbracketed(found.B)) };
  }
  return undefined;
}

/** @type {(draft: Draft, node: GraphNode, title: string) => Outcome} */
export function applyLaw(draft, node, title) {
  const law = /** @type {Law} */ (lawsFor(node).find((each) => each.title === title));
  const [current, [state], old] = [lawOf(draft, node), chosenStates(draft, node), node.label];
  if (!node.label || node.label === "?")
    throw new Refusal("Donnez d’abord une étiquette à cet élément : elle sera le coefficient de sa loi.");
  // The names that only the old law used are free again. A law that the reader wrote stays in the text.
  respell(draft, node, { label: current?.coefficient ?? "", states: state ? [state] : [], shared: false });
  if (current?.law.name && !namesRead(draft).has(old)) define(draft, old, "");
  const A = node.label || freshLabel(draft, node.kind);
  respell(draft, node, { label: A });

  const input = isStore(node) ? (state ?? freshVariable(draft, law.input ?? "q")) : (law.input ?? "");
  /** @type {Record<string, string>} */
  const words = { A: law.formula === "{A}" ? A : factor(A), B: factor(inverse(A)), x: input };
  const formula = law.formula.replace(/\{(\w+)\}/g, (_, word) => (words[word] ??= fresh(draft, word)));
  if (!law.name) {
    const isStateNeeded = namesRead(draft).has(state) || !/^[pq]\d*$/.test(state);
    respell(draft, node, { label: formula, states: isStateNeeded ? node.states : [] });
    return { said: `L’élément devient ${spoken(node)}.` };
  }
  const name = freshVariable(draft, law.name);
  define(draft, name, formula, [input]);
  respell(draft, node, { label: name, states: [] });
  const meaning = isStore(node) ? "L’énergie stockée" : input === "f" ? "L’effort" : "Le flux";
  return { said: `${meaning} vaut ${name}(${input}) = ${formula}.` };
}
