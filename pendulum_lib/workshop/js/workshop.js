/**
 * The page « Atelier »: the editor, the study, and what comes in and out of them.
 *
 * A link, an example or a blank sheet is only on show. It takes the place of the reader's saved graph at its
 * first edit, so that one may open all the graphs of the book and still find one's own.
 */

import { keeping } from "../../live/js/keeping.js";
import { button, html } from "../../widgets/js/dom.js";
import { textOf } from "../../widgets/js/graph_link.js";
import { graphEditor } from "./editor/editor.js";
import { sharingButtons } from "./sharing.js";
import { studyPanel } from "./study/panel.js";

const SUBJECT = { id: "atelier", title: "Graphe de l’atelier" };
const TOO_LARGE = "Ce graphe dépasse les 200\u00a0éléments de l’atelier, et n’a pas été ouvert.";

/** @param {HTMLElement} root */
export function startWorkshop(root) {
  /** @type {string[]} */
  const examples = JSON.parse(root.querySelector("script")?.textContent ?? "");
  const [original] = examples;
  let [own, isOnShow, isStudied] = [original, false, false];

  const editor = graphEditor({ text: original, changed });
  const panel = studyPanel(editor);
  const [refusal, outcome] = [notice(), notice()];
  const kept = keeping({ ...SUBJECT, anchor: root.id, original }, { text: () => own, setText: adopt });
  const [, restore, versions] = kept.buttons;
  const back = button("Revenir à mon graphe", backToOwn);
  restore.textContent = "Rétablir mon graphe";
  back.hidden = true;

  /** @param {string} text */
  function draw(text) {
    if (text === editor.text()) return;
    editor.setText(text);
    if (isStudied) panel.refresh();
  }

  function study() {
    isStudied = true;
    panel.refresh();
  }

  /** @param {string} text The saved one, a version, or another tab's. */
  function adopt(text) {
    own = text;
    if (!isOnShow) draw(text);
    back.hidden = !isOnShow || own === original;
  }

  /** @param {boolean} isShown */
  function setOnShow(isShown) {
    isOnShow = isShown;
    root.classList.toggle("pl-on-show", isShown);
    back.hidden = !isShown || own === original;
    for (const each of [refusal, outcome]) each.say("");
  }

  /** A reload must not bring a link back over what has replaced it. */
  function forgetLink() {
    if (location.hash.includes("?")) history.replaceState(null, "", location.href.replace(/#.*/, ""));
  }

  /** @param {string} text */
  function show(text) {
    if (!editor.setText(text)) return refusal.say("wrong", TOO_LARGE);
    setOnShow(true);
    study();
  }

  function backToOwn() {
    forgetLink();
    setOnShow(false);
    draw(own);
    blank.focus();
  }

  function changed() {
    const wasOnShow = isOnShow;
    forgetLink();
    setOnShow(false);
    if (wasOnShow) kept.replace(editor.text());
    else {
      own = editor.text();
      kept.edited();
    }
    study();
  }

  function followLink() {
    try {
      const text = textOf(location.hash);
      if (text === null) return;
      show(text);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      refusal.say("wrong", error.message);
    }
    scrollTo({ top: 0, behavior: "instant" });
  }

  const open = (/** @type {string} */ text) => (forgetLink(), show(text));
  const blank = button("Nouveau", () => open(""));
  const [list, note] = kept.below;
  // Before the version's own button acts.
  list.addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && backToOwn(), true);
  restore.classList.add("pl-restore");
  const opening = [blank, exampleMenu(examples, open), back, restore, versions];
  root.classList.add("pl-workshop", "pl-pad");
  root.replaceChildren(
    html("div", { class: "pl-actions pl-workshop-in" }, ...opening),
    html("div", { class: "pl-workshop-said" }, refusal.element, list),
    html("div", { class: "pl-workshop-board" }, editor.element, note),
    html("div", { class: "pl-workshop-study" }, panel.element),
    html("div", { class: "pl-actions pl-workshop-out" }, ...sharingButtons(editor, outcome.say)),
    html("div", { class: "pl-workshop-told" }, outcome.element),
  );
  followLink();
  addEventListener("hashchange", followLink);
}

function notice() {
  const element = html("div", { class: "pl-verdict", role: "status" });
  /** @type {(outcome: string, ...said: (Node | string)[]) => void} */
  const say = (outcome, ...said) => {
    element.dataset.outcome = outcome;
    element.replaceChildren(...said);
  };
  return { element, say };
}

/**
 * @param {string[]} examples The first line of each is a comment, its title.
 * @param {(text: string) => void} open
 */
function exampleMenu(examples, open) {
  const options = examples.map((text) => html("option", {}, text.split("\n")[0].replace(/^#\s*/, "")));
  const heading = html("option", { disabled: "", selected: "" }, "Exemples");
  const menu = html("select", { "aria-label": "Ouvrir un exemple" }, heading, ...options);
  menu.addEventListener("change", () => open(examples[menu.selectedIndex - 1]));
  // Not at once: the arrow keys go from one example to the next.
  menu.addEventListener("blur", () => (menu.selectedIndex = 0));
  return menu;
}
