/** The bond-graph editor: a board and a text, each of which changes the other. It knows no physics. */

import { html, iconButton, setAttribute, setText } from "../../../widgets/js/dom.js";
import { Board } from "./board.js";
import { inspector } from "./inspector.js";
import { listenToKeys } from "./keys.js";
import { unbroken, widths } from "./maths.js";
import { listenToPointers } from "./pointing.js";
import { Session } from "./session.js";
import { sourceField } from "./source.js";
import { help, toolbar } from "./toolbar.js";

/** @import { Marks } from "./drawing.js" */
/** @typedef {ReturnType<typeof graphEditor>} GraphEditor */

/** From this width on, in pixels, the text stands beside the board. */
const WIDE = 590;
const ZOOM = 1.25;

/**
 * @param {object} options
 * @param {string} [options.text] The document, with its line of positions if it has one.
 * @param {() => void} [options.changed] Called after each edit by the reader, and not after `setText`.
 * @param {string[]} [options.labels] The letters that a question offers. New elements then wait for one.
 * @param {boolean} [options.values] Whether there are fields for values and starts.
 */
export function graphEditor({ text = "", changed = () => {}, labels = [], values = true }) {
  const session = new Session(labels, () => show(), changed);
  const board = new Board(session);
  const [tools, source] = [toolbar(session), sourceField(session)];
  const [selection, status] = [inspector(session, values, () => board.focus()), statusLine(board)];
  const parts = [tools, board, status, selection, source].map((part) => part.element);
  const element = html("div", { class: "pl-bg", "data-lm-suppress-shortcuts": "true" }, ...parts, help());
  /** @type {Partial<Pick<Session, "state" | "marks" | "selected">>} */
  let shown = {};

  function show() {
    const { state, marks, selected } = session;
    const isEdited = state !== shown.state;
    const [isMarked, isChosen] = [marks !== shown.marks, selected !== shown.selected];
    shown = { state, marks, selected };
    if (isEdited && state.isNew) board.camera.zoom = null;
    if (isEdited || isMarked) board.draw(isEdited && state.isNew ? "recentre" : "glide");
    if (isEdited || isChosen) board.reveal();
    board.highlight();
    for (const part of [tools, status, selection, source]) part.show();
  }

  listenToPointers(board, selection.open);
  listenToKeys(board, selection.open);
  listenToUndo(element, session);
  redrawWhenNeeded(element, (how) => (board.draw(how), status.show()));
  session.load(text);
  show();
  return {
    element,
    text: () => session.state.document,
    /** Can be undone. Past the limits it changes nothing, tells the reader, and returns false. */
    setText: (/** @type {string} */ document) => session.load(document),
    places: () => Object.fromEntries([...session.state.places].map(([name, [x, y]]) => [name, [x, y]])),
    /** @param {Marks | null} marks */
    mark(marks) {
      session.marks = marks ?? {};
      show();
    },
    focus: () => board.focus(),
    svg: board.svg,
  };
}

/**
 * Says what each edit did, or why it was refused. The zoom stands beside it, for a graph that needs one.
 * @param {Board} board
 */
function statusLine(board) {
  const message = html("div", { role: "status" });
  /** @param {number} factor */
  function zoom(factor) {
    board.camera.zoomBy(factor);
    board.draw("still");
  }
  const buttons = [
    iconButton("Réduire le dessin", "−", () => zoom(1 / ZOOM)),
    iconButton("Agrandir le dessin", "+", () => zoom(ZOOM)),
  ];
  function show() {
    const { text, isRefusal } = board.session.message;
    setText(message, unbroken(text));
    setAttribute(message, "data-refused", isRefusal);
    for (const button of buttons) button.hidden = !board.camera.isCramped;
  }
  return { element: html("div", { class: "pl-bg-status" }, message, ...buttons), show };
}

/** @type {(element: HTMLElement, session: Session) => void} */
function listenToUndo(element, session) {
  element.addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : "";
    if (key === "z" || key === "y") {
      event.preventDefault();
      session.travel(key === "z" && !event.shiftKey ? "past" : "future");
    }
    // The page has shortcuts of its own: an arrow would turn it.
    if (event.defaultPrevented) event.stopPropagation();
  });
}

/**
 * When the editor gets another width, and when the fonts of its labels arrive.
 * @type {(element: HTMLElement, redraw: (how: "still" | "recentre") => void) => void}
 */
function redrawWhenNeeded(element, redraw) {
  let width = 0;
  // A strip of no height, since redrawing changes the height of the editor itself.
  const gauge = element.appendChild(html("div", { class: "pl-bg-gauge" }));
  new ResizeObserver(() => {
    if (!gauge.offsetWidth || gauge.offsetWidth === width) return;
    width = gauge.offsetWidth;
    element.classList.toggle("pl-bg-wide", width >= WIDE);
    redraw("recentre");
  }).observe(gauge);
  document.fonts.addEventListener("loadingdone", () => {
    widths.clear();
    if (element.isConnected) redraw("still");
  });
}
