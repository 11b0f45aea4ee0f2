/** The editor without its elements: the state, what is selected, the marks, and each thing that the reader can do. */

import { edited } from "./editing.js";
import { History } from "./history.js";
import { Refusal } from "./kinds.js";
import { spoken } from "./maths.js";
import { isParameter } from "./names.js";
import { itemOf } from "./outline.js";
import { moved, opened, rewritten } from "./state.js";
import { anchorOf, join } from "./wiring.js";

/** @import { Draft } from "./draft.js" */
/** @import { Marks } from "./drawing.js" */
/** @import { Outcome } from "./editing.js" */
/** @import { Place } from "./layout.js" */
/** @import { Bond, GraphNode, Outline } from "./outline.js" */
/** @import { State } from "./state.js" */
/** @typedef {string | number} Key The name of a node, or the number of a bond. */

/**
 * What causality depends on: not the values, the comments or the places.
 * @type {(outline: Outline) => string}
 */
const essenceOf = ({ nodes, bonds, definitions }) =>
  JSON.stringify([
    nodes.map(({ name, size, states }) => [name, size, states]),
    bonds.map(({ tail, head }) => [tail.name, head.name]),
    [...definitions.values()].filter((each) => !isParameter(each)),
  ]);

export class Session {
  /**
   * @param {string[]} offered The letters of a question.
   * @param {() => void} show Called after any change.
   * @param {() => void} changed Called after the reader has changed the document.
   */
  constructor(offered, show, changed) {
    this.offered = offered;
    this.show = show;
    this.changed = changed;
    this.state = opened("");
    /** @type {Key | null} */
    this.selected = null;
    /** The node from which a bond is being made. @type {string | null} */
    this.linking = null;
    /** @type {Marks} */
    this.marks = {};
    this.message = { text: "", isRefusal: false };
    /** @type {History<{ state: State, selected: Key | null }>} */
    this.history = new History();
  }

  get item() {
    return itemOf(this.state.outline, this.selected);
  }

  /** @type {(text: string, isRefusal?: boolean) => void} */
  say(text, isRefusal = false) {
    this.message = { text, isRefusal };
    this.show();
  }

  /** @type {(state: State, selected: Key | null, said: string) => void} */
  become(state, selected, said) {
    if (essenceOf(state.outline) !== essenceOf(this.state.outline)) this.marks = {};
    else if (state.text !== this.state.text) this.marks = { ...this.marks, faulty: undefined };
    this.state = state;
    this.selected = itemOf(state.outline, selected) ? selected : null;
    this.linking = null;
    this.say(said);
  }

  /**
   * Returns whether the change was accepted.
   * @param {() => { state: State, said: string, selected?: Key | null }} change
   * @param {"reader" | "keystroke" | "page"} by
   */
  attempt(change, by = "reader") {
    let outcome;
    try {
      outcome = change();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.linking = null;
      this.say(error.message, true);
      return false;
    }
    const { state, said, selected = this.selected } = outcome;
    const before = { state: this.state, selected: this.selected };
    const differs = state.document !== before.state.document;
    const isMoved = JSON.stringify([...state.places]) !== JSON.stringify([...before.state.places]);
    const isFirst = by === "page" && !before.state.document && !this.history.past.length;
    if ((differs || isMoved) && !isFirst) this.history.record(before, by === "keystroke");
    this.become(state, selected, said);
    if ((differs || isMoved) && by !== "page") this.changed();
    return true;
  }

  /**
   * @template {GraphNode | Bond | undefined} Item
   * @param {(draft: Draft, selected: Item) => Outcome} edit
   */
  edit(edit) {
    return this.attempt(() => {
      const onSelected = (/** @type {Draft} */ draft) =>
        edit(draft, /** @type {Item} */ (itemOf(draft, this.selected)));
      const { text, names, said, selected } = edited(this.state.text, onSelected, this.offered);
      const stays = typeof this.selected === "string" ? names.get(this.selected) : this.selected;
      return {
        state: rewritten(this.state, text, names),
        said,
        selected: selected === undefined ? stays : selected,
      };
    });
  }

  /** @type {(from: string, to: string) => void} */
  join(from, to) {
    this.edit((draft) => {
      const [a, b] = /** @type {GraphNode[]} */ ([from, to].map((name) => itemOf(draft, name)));
      return join(draft, a, b);
    });
  }

  /** @type {(name: string, place: Place) => void} */
  move(name, place) {
    if (String(place) === String(this.state.places.get(name))) return this.select(name);
    const said = `Déplacement de ${spoken(/** @type {GraphNode} */ (itemOf(this.state.outline, name)))}.`;
    const hint = this.state.pinned
      ? ""
      : " La disposition est maintenant la vôtre ; « Ranger » la rend automatique.";
    this.attempt(() => ({ state: moved(this.state, name, place), said: said + hint, selected: name }));
  }

  arrange() {
    this.attempt(() => ({ state: opened(this.state.text), said: "Le graphe est rangé automatiquement." }));
  }

  /** @type {(text: string, isKeystroke: boolean) => void} */
  type(text, isKeystroke) {
    if (text === this.state.text) return;
    // The selected node may change name under the keys, but it keeps its place.
    const place = this.state.places.get(String(this.selected));
    const change = () => {
      const state = rewritten(this.state, text);
      return { state, said: "", selected: [...state.places].find(([, at]) => at === place)?.[0] };
    };
    this.attempt(change, isKeystroke ? "keystroke" : "reader");
  }

  /** @param {string} document */
  load(document) {
    if (document === this.state.document) return true;
    return this.attempt(() => ({ state: opened(document), said: "", selected: null }), "page");
  }

  /** @param {"past" | "future"} toward */
  travel(toward) {
    const entry = this.history.travel(toward, { state: this.state, selected: this.selected });
    if (!entry) return;
    this.become(
      entry.state,
      entry.selected,
      toward === "past" ? "Modification annulée." : "Modification rétablie.",
    );
    this.changed();
  }

  /** @param {Key | null} key */
  select(key) {
    this.selected = key;
    if (key === null) this.linking = null;
    if (this.linking) this.show();
    else this.say(this.advice());
  }

  /**
   * A tap: it ends the bond that is being made, or else selects.
   * @param {Key | null} key
   */
  choose(key) {
    if (this.linking && typeof key === "string" && key !== this.linking) return this.join(this.linking, key);
    this.linking = null;
    this.select(key);
  }

  toggleLinking() {
    const { item } = this;
    if (!item || "tail" in item) return;
    this.linking = this.linking ? null : item.name;
    this.say(this.linking ? `Choisissez l’élément à relier à ${spoken(item)}.` : this.advice());
  }

  advice() {
    const { item } = this;
    if (!item) return "";
    if ("tail" in item) return "Touchez 0, 1, TF ou GY pour l’insérer sur ce lien.";
    const anchor = anchorOf(this.state.outline, item);
    return anchor ? `Le prochain élément se reliera à ${spoken(anchor)}.` : "";
  }
}
