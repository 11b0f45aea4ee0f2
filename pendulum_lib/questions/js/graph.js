/** A graph question: the workshop's editor, the verdict, and the response of the reader's graph. */

/** @import { Host } from "./code.js" */
/** @import { Controls, FramedEntry, GraphSpec } from "./types.js" */
import { keeping } from "../../live/js/keeping.js";
import { statusLine } from "../../live/js/pad.js";
import { callPython } from "../../live/js/python.js";
import { button, html } from "../../widgets/js/dom.js";
import { graphEditor } from "../../workshop/js/editor/editor.js";
import { typeset } from "./driven.js";
import { responder } from "./graph_response.js";
import { startQuestion } from "./question.js";
import { bringIntoView, stageIn } from "./staging.js";

const VERDICT = "pendulum_lib.workshop.judging.verdict";
const SECONDS = 30;
const UNFINISHED =
  "Le calcul de ce graphe n’aboutit pas. Cherchez une étiquette qui contient un nombre très grand ou très " +
  "petit, ou simplifiez-le.";

/**
 * @param {HTMLElement} root
 * @param {Host} host
 */
export function startGraphQuestion(root, host = {}) {
  startQuestion(root, (_, spec) => graphEntry(root, spec, host));
}

/**
 * @param {HTMLElement} root
 * @param {GraphSpec} spec
 * @param {Host} host
 * @returns {FramedEntry}
 */
function graphEntry(root, spec, { python = callPython, backup, signal }) {
  const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (root.querySelector(selector));
  const [stage, state] = [stageIn(part(".pl-driven"), spec.id, signal), statusLine()];
  /** @type {Controls} */
  let controls;
  /** @type {AbortController | null} */
  let running = null;
  let [checked, isWarm] = ["", python !== callPython];
  const board = boardOf(root, spec, backup, (isEdit) => {
    root.classList.toggle("pl-edited", withoutPlaces(board.text()) !== checked);
    main.hidden = false;
    if (isEdit && !isWarm) warm();
  });
  const main = Object.assign(button("Vérifier", check), { className: "pl-check", hidden: true });
  const stop = button("Arrêter", () => (running?.abort(), main.focus()));
  const pad = html("div", { class: "pl-pad", "aria-busy": "false" });
  stop.hidden = true;

  async function warm() {
    isWarm = true;
    const request = { target: `${VERDICT}:prepare`, values: { task: spec.task }, seconds: SECONDS };
    await python(request, { progress: (progress) => progress && state.show(progress) });
    if (!running) state.say("");
  }

  /** @param {AbortController | null} call */
  function setRunning(call) {
    running = call;
    pad.setAttribute("aria-busy", String(Boolean(call)));
    stop.hidden = !call;
    if (call) state.show(null);
    else state.say("");
  }

  async function check() {
    if (running) return;
    const [text, call] = [board.text(), new AbortController()];
    setRunning(call);
    delete controls.verdict.dataset.outcome;
    stage.load();
    const request = { target: `${VERDICT}:judge`, values: { task: spec.task, text }, seconds: SECONDS };
    const said = await python(request, { progress: state.show, signal: call.signal });
    checked = withoutPlaces(text);
    await tell(said, withoutPlaces(board.text()) === checked);
    setRunning(null);
  }

  /**
   * @param {Record<string, any>} said
   * @param {boolean} isCurrent Whether the board still holds the graph that was checked.
   */
  async function tell({ outcome = "unclear", message, mistake, marks, note, response, fault }, isCurrent) {
    // What Python says of its own faults is about code.
    const trouble = fault && ("cell" in fault ? UNFINISHED : fault.advice);
    root.classList.toggle("pl-edited", !isCurrent);
    if (isCurrent) board.mark(marks ? { faulty: marks } : null);
    controls.conclude({ outcome, mistake, message: trouble ?? typeset(message) });
    if (note) controls.verdict.append(html("p", { class: "pl-note" }, typeset(note)));
    await stage.show(response ? responder(spec, response, outcome === "right") : null, "votre graphe");
    // The board shows where a fault lies, and matters more than the motion then.
    const shown = outcome === "right" && part(".pl-driven:not([hidden]) .pl-stage");
    bringIntoView(controls.verdict, shown || controls.verdict);
  }

  return {
    frame(given) {
      controls = given;
      const buttons = [board.opener, main, stop, ...given.buttons, ...board.kept.buttons];
      const actions = html("div", { class: "pl-actions" }, ...buttons);
      pad.append(board.element, actions, state.element, given.verdict, given.warning);
      pad.append(part(".pl-driven"), ...board.kept.below);
      root.querySelector(".pl-form > .pl-listing")?.remove();
      part(".pl-form").append(pad);
    },
    restart() {
      running?.abort();
      board.kept.replace(spec.stub);
      board.mark(null);
      stage.show(null);
    },
  };
}

/**
 * The editor and its saved text. It is made when the reader asks, or when they have left a graph in it.
 * @param {HTMLElement} root
 * @param {GraphSpec} spec
 * @param {string | undefined} backup
 * @param {(isEdit: boolean) => void} changed It has been opened, edited, or given another text.
 */
function boardOf(root, spec, backup, changed) {
  /** @type {ReturnType<typeof graphEditor> | undefined} */
  let editor;
  const element = html("div", { class: "pl-building", hidden: "" });
  const text = () => editor?.text() ?? spec.stub;
  const opener = button("Construire le graphe", () => (show(spec.stub), editor?.focus()));
  const subject = { id: `question:${spec.id}`, title: spec.title, anchor: root.id, backup };
  const kept = keeping(
    { ...subject, original: spec.stub },
    { text, setText: (saved) => (editor || saved !== spec.stub) && show(saved) },
  );
  opener.className = "pl-check";

  /** @param {string} shown */
  function show(shown) {
    element.hidden = false;
    opener.remove();
    if (editor) editor.setText(shown);
    else {
      const labels = Object.keys(spec.task.letters);
      editor = graphEditor({
        text: shown,
        labels,
        values: false,
        changed: () => (kept.edited(), changed(true)),
      });
      element.append(editor.element);
    }
    changed(false);
  }

  /** @type {ReturnType<typeof graphEditor>["mark"]} */
  const mark = (marks) => editor?.mark(marks);
  return { element, opener, kept, text, mark };
}

/**
 * Moving a node leaves the verdict true.
 * @param {string} text
 */
function withoutPlaces(text) {
  return text.replace(/^\s*# positions:.*$/m, "").trim();
}
