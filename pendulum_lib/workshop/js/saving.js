/**
 * The reader's own graph. A link, an example or a blank sheet is only on show, and takes its place at the
 * first edit. So one may open all the graphs of the book, and still find one's own.
 */

/** @import { GraphEditor } from "./editor/editor.js" */
import { keeping } from "../../live/js/keeping.js";
import { button } from "../../widgets/js/dom.js";

const SUBJECT = { id: "atelier", title: "Graphe de l’atelier" };

export class SavedGraph {
  /** @type {Set<string>} What has been on show, since the editor last had the reader's own graph. */
  #shown = new Set();

  /**
   * @param {GraphEditor} editor
   * @param {{anchor: string, original: string}} subject
   * @param {() => void} redrawn Called when the saved graph comes into the editor.
   */
  constructor(editor, subject, redrawn) {
    this.editor = editor;
    this.original = this.own = subject.original;
    this.redrawn = redrawn;
    const setText = (/** @type {string} */ text) => ((this.own = text), this.#refresh());
    this.kept = keeping({ ...SUBJECT, ...subject }, { text: () => this.own, setText });
    this.back = button("Revoir mon graphe", () => this.#goBack());
    Object.assign(this.back, { className: "pl-back", hidden: true });
    this.buttons = [this.back, ...this.kept.buttons.slice(-1)];
    this.versions = this.kept.below[0];
    this.note = this.kept.below[1];
    // Before the button of a version acts.
    const isButton = (/** @type {Event} */ { target }) => target instanceof HTMLButtonElement;
    this.versions.addEventListener("click", (event) => isButton(event) && this.#goBack(), true);
    // Not before: « Annuler » would then lead from the saved graph to the example.
    this.kept.loaded.then(() => this.#refresh());
  }

  /**
   * Whether the editor takes it.
   * @param {string} text
   */
  show(text) {
    if (!this.editor.setText(text)) return false;
    this.#shown.add(text);
    this.#refresh();
    return true;
  }

  /** To call at each edit. */
  edited() {
    const [text, wasOnShow] = [this.editor.text(), this.#shown.size > 0];
    forgetLink();
    if (this.#shown.has(text) && text !== this.own) return; // « Annuler », from one example to another
    this.#shown.clear();
    if (wasOnShow) this.kept.replace(text);
    else {
      this.own = text;
      this.kept.edited();
    }
    this.#refresh();
  }

  #goBack() {
    forgetLink();
    this.#shown.clear();
    this.back.parentElement?.querySelector("button")?.focus();
    this.#refresh();
  }

  #refresh() {
    const isOnShow = this.#shown.size > 0;
    this.back.hidden = !isOnShow || this.own === this.original;
    this.note.hidden = isOnShow;
    if (isOnShow || this.own === this.editor.text()) return;
    this.editor.setText(this.own);
    this.redrawn();
  }
}

/** A reload must not bring a link back over what has replaced it. */
export function forgetLink() {
  if (location.hash.includes("?")) history.replaceState(null, "", location.href.replace(/#.*/, ""));
}
