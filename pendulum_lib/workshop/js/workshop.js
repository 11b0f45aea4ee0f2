/** The page « Atelier »: the editor, the study, and what comes in and out of them. */

import { button, html } from "../../widgets/js/dom.js";
import { textOf } from "../../widgets/js/graph_link.js";
import { graphEditor } from "./editor/editor.js";
import { SavedGraph, forgetLink } from "./saving.js";
import { sharingButtons } from "./sharing.js";
import { studyPanel } from "./study/panel.js";

const TOO_LARGE =
  "Ce graphe dépasse les 200\u00a0éléments ou les 600\u00a0liens de l’atelier, et n’a pas été ouvert.";

/** @param {HTMLElement} root */
export function startWorkshop(root) {
  /** @type {string[]} */
  const examples = JSON.parse(root.querySelector("script")?.textContent ?? "");
  const editor = graphEditor({ changed: () => (saved.edited(), study()) });
  const [panel, refusal, outcome] = [studyPanel(editor, rewrite), notice(), notice()];
  const saved = new SavedGraph(editor, { anchor: root.id, original: examples[0] }, () => hasActed && study());
  let hasActed = false;

  /** The first call starts Python. */
  function study() {
    hasActed = true;
    for (const each of [refusal, outcome]) each.say("");
    panel.refresh();
  }

  /** @param {(text: string) => string} change */
  function rewrite(change) {
    if (!editor.setText(change(editor.text()))) return;
    saved.edited();
    study();
  }

  /** @param {string} text */
  function show(text) {
    if (!saved.show(text)) return refusal.say("wrong", TOO_LARGE);
    panel.forgetSliders();
    study();
  }

  const open = (/** @type {string} */ text) => (forgetLink(), show(text));
  const opening = [button("Nouveau", () => open("")), exampleMenu(examples, open), ...saved.buttons];
  root.classList.add("pl-workshop", "pl-pad");
  root.replaceChildren(
    html("div", { class: "pl-actions pl-workshop-in" }, ...opening),
    html("div", { class: "pl-workshop-said" }, refusal.element, saved.versions),
    html("div", { class: "pl-workshop-board" }, editor.element, saved.note),
    html("div", { class: "pl-workshop-study" }, panel.element),
    html("div", { class: "pl-actions pl-workshop-out" }, ...sharingButtons(editor, outcome.say)),
    html("div", { class: "pl-workshop-told" }, outcome.element),
  );
  followLinks(show, (why) => refusal.say("wrong", why));
}

/** @type {(show: (text: string) => void, refuse: (why: string) => void) => void} */
function followLinks(show, refuse) {
  function follow() {
    try {
      const text = textOf(location.hash);
      if (text === null) return;
      show(text);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      refuse(error.message);
    }
    scrollTo({ top: 0, behavior: "instant" });
  }
  follow();
  addEventListener("hashchange", follow);
  // The page's own link, when it is in the address already.
  addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement && target.href === location.href) follow();
  });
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
