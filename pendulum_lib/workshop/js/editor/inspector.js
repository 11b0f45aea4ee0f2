/** What can be done to the selected node or bond. */

import { html, setText } from "../../../widgets/js/dom.js";
import { controlRow } from "./controls.js";
import { factor, inverse, opposite } from "./formulas.js";
import { FAMILIES, about, isJunction, isStore, isTwoPort, plainKind } from "./kinds.js";
import { giveValue, integrate, nameIntegral, nameState, relabel } from "./labelling.js";
import { applyLaw, lawOf, lawsFor } from "./laws.js";
import { htmlText, labelRuns, run, spoken, unbroken } from "./maths.js";
import { hasLaw, integralsOf, reachedFrom, signalsOf, statesOf, varyingNames } from "./names.js";
import { changeKind, flip, remove } from "./wiring.js";

/** @import { Control } from "./controls.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Outcome } from "./editing.js" */
/** @import { Bond, GraphNode } from "./outline.js" */
/** @import { Session } from "./session.js" */

const MOST_LETTERS = 12;

/** @type {(name: string) => HTMLElement} */
const typeset = (name) => htmlText(labelRuns(name));

/** @type {(session: Session, edit: (draft: Draft, node: GraphNode, typed: string) => Outcome) => Control["act"]} */
const onNode = (session, edit) => (typed) =>
  session.edit((draft, /** @type {GraphNode} */ node) => edit(draft, node, typed));

/** @type {(session: Session, item: GraphNode | Bond, toBoard: () => void) => Control[]} */
function actions(session, item, toBoard) {
  const link = () => (session.toggleLinking(), toBoard());
  const pressed = session.linking !== null;
  return [
    "tail" in item
      ? { key: "flip", type: "button", caption: ["Retourner"], act: () => session.edit(flip) }
      : { key: "link", type: "button", caption: ["Relier"], pressed, act: link },
    { key: "remove", type: "button", caption: ["Supprimer"], act: () => (session.edit(remove), toBoard()) },
  ];
}

/** @type {(session: Session, node: GraphNode) => Control[]} */
function nature(session, node) {
  const [kinds = [], laws] = [FAMILIES.find((family) => family.includes(node.kind)), lawsFor(node)];
  const law = lawOf(session.state.outline, node)?.law.title ?? "";
  /** @type {Control[]} */
  const controls = [
    {
      key: "label",
      type: "field",
      caption: [about(node).field],
      value: node.label,
      wide: node.label.length > 14,
      act: onNode(session, relabel),
    },
    {
      key: "kind",
      type: "menu",
      caption: ["Type"],
      options: kinds.map((kind) => [kind, `${kind} (${about({ kind }).caption})`]),
      value: node.kind,
      act: onNode(session, changeKind),
    },
    {
      key: "law",
      type: "menu",
      caption: ["Loi"],
      options: [...(law ? [] : [["", "Votre formule"]]), ...laws.map(({ title }) => [title, title])],
      value: law,
      act: onNode(session, applyLaw),
    },
  ];
  return controls.filter((_, rank) => [node.kind !== "EJS-C", kinds.length > 1, laws.length > 0][rank]);
}

/** @type {(session: Session, key: string, name: string, shown: Partial<Control>) => Control} */
const valueField = (session, key, name, shown) => ({
  key,
  type: "field",
  caption: ["Valeur de ", typeset(name)],
  value: session.state.outline.definitions.get(name)?.formula ?? "",
  act: (typed) => session.edit((draft) => giveValue(draft, name, typed)),
  ...shown,
});

/**
 * The law of an element, and the value of each letter that it reads.
 * @type {(session: Session, node: GraphNode, withValues: boolean) => Control[]}
 */
function letters(session, node, withValues) {
  const { outline } = session.state;
  const varying = varyingNames(outline).add("t").add("pi");
  const names = isJunction(node)
    ? []
    : [...reachedFrom(outline, [node.label])].filter((name) => !varying.has(name));
  return names.slice(0, MOST_LETTERS).flatMap((name, rank) => {
    const { inputs = [], formula = "" } = outline.definitions.get(name) ?? {};
    const meaning = isStore(node) ? "Énergie " : /^e\d*$/.test(inputs[0]) ? "Flux " : "Effort ";
    const caption = [meaning, htmlText(labelRuns(`${name}(${inputs.join(", ")})`))];
    const shown = inputs.length
      ? { caption, wide: true }
      : { placeholder: "nombre et unité", wide: formula.length > 14 };
    return withValues || inputs.length ? [valueField(session, `letter ${rank}`, name, shown)] : [];
  });
}

/**
 * The state of a store or the integral of a junction, and where it starts.
 * @type {(session: Session, node: GraphNode, withValues: boolean) => Control[]}
 */
function memory(session, node, withValues) {
  const { outline } = session.state;
  const integral = integralsOf(outline, signalsOf(outline).get(node))[0]?.name;
  const states = integral ? [integral] : (statesOf(outline).get(node) ?? []);
  const starts = (withValues && node.size === 1 ? states : []).map((state, rank) =>
    valueField(session, `start ${rank}`, `${state}_0`, {
      caption: [typeset(state), " au départ"],
      placeholder: "0",
    }),
  );
  if (integral) {
    const act = onNode(session, nameIntegral);
    return [{ key: "integral", type: "field", caption: ["Son intégrale"], value: integral, act }, ...starts];
  }
  if (isJunction(node))
    return [
      {
        key: "integrate",
        type: "button",
        caption: ["Intégrer"],
        name: `Intégrer la variable de ${spoken(node)}`,
        act: onNode(session, integrate),
      },
    ];
  if (!isStore(node) || node.shared || node.states.length > 1) return starts;
  const [value, placeholder, act] = [node.states[0], states[0], onNode(session, nameState)];
  return [{ key: "state", type: "field", caption: ["Nom de l’état"], value, placeholder, act }, ...starts];
}

/**
 * Builds a label from a question's letters, with no keyboard. A letter fills the first « ? », or else replaces all.
 * @type {(session: Session, node: GraphNode) => Control[]}
 */
function keypad(session, node) {
  if (isJunction(node) || hasLaw(session.state.outline, node) || !session.offered.length) return [];
  const { label } = node;
  /** @type {(name: string, caption: Node, result: string) => Control} */
  const key = (name, caption, result) => ({
    key: name,
    type: "button",
    name,
    caption: [caption],
    act: () => onNode(session, relabel)(result),
  });
  const box = run("□");
  return [
    ...session.offered.map((name) =>
      key(
        `Lettre ${typeset(name).textContent}`,
        typeset(name),
        label.includes("?") ? label.replace("?", name) : name,
      ),
    ),
    key("1/□, prendre l’inverse", htmlText([run("1/"), box]), inverse(label || "?")),
    key("Changer le signe", htmlText([run("−"), box]), opposite(label || "?")),
    key("Multiplier par", htmlText([run("×")]), `${factor(label || "?")}*?`),
    key("Diviser par", htmlText([run("÷")]), `${factor(label || "?")}/?`),
  ];
}

/** @type {(session: Session, item: GraphNode | Bond) => string} */
function meaningOf({ state }, item) {
  if ("tail" in item) return `La puissance est comptée de ${spoken(item.tail)} vers ${spoken(item.head)}.`;
  const [entering, leaving, more] = item.bonds;
  if (isTwoPort(item) && leaving && !more) {
    const given = plainKind(item) === "TF" ? "Flux" : "Effort";
    return `${given} côté ${spoken(leaving.head)} = rapport × flux côté ${spoken(entering.tail)}.`;
  }
  return hasLaw(state.outline, item) ? "" : about(item).law;
}

/**
 * @param {Session} session
 * @param {boolean} withValues
 * @param {() => void} toBoard Gives the focus back to the drawing.
 */
export function inspector(session, withValues, toBoard) {
  const [title, note] = [html("b"), html("div", { class: "pl-bg-note" })];
  const [buttons, keys, fields] = ["pl-bg-actions", "pl-bg-keypad", "pl-bg-fields"].map(controlRow);
  const heading = html("div", { class: "pl-bg-heading" }, title, buttons.element);
  const attributes = { class: "pl-bg-inspector", role: "group", "aria-label": "Sélection" };
  const element = html("div", attributes, heading, keys.element, fields.element, note);
  element.addEventListener("keydown", (event) => event.key === "Escape" && toBoard());

  function show() {
    const { item } = session;
    element.hidden = !item;
    if (!item) return;
    const hadFocus = element.contains(document.activeElement);
    const node = "kind" in item ? item : undefined;
    setText(title, "kind" in item ? spoken(item) : `Lien ${item.number}`);
    setText(note, unbroken(meaningOf(session, item)));
    buttons.show(actions(session, item, toBoard));
    keys.show(node ? keypad(session, node) : []);
    fields.show(
      node
        ? [
            ...nature(session, node),
            ...letters(session, node, withValues),
            ...memory(session, node, withValues),
          ]
        : [],
    );
    if (hadFocus && !element.contains(document.activeElement)) toBoard();
  }

  function open() {
    const input = fields.element.querySelector("input");
    input?.focus();
    input?.select();
  }
  return { element, show, open };
}
