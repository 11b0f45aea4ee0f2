/** A code question: the editor, the verdict, and the widget that the reader's function drives. */

/** @import { CodeSpec, Controls, FramedEntry } from "./types.js" */
import { codePad } from "../../live/js/pad.js";
import { callPython } from "../../live/js/python.js";
import { html } from "../../widgets/js/dom.js";
import { driverOf, typeset } from "./driven.js";
import { startQuestion } from "./question.js";
import { bringIntoView, stageIn } from "./staging.js";

const JUDGE = "pendulum_lib.live.judging:judge";
const SECONDS = 5;
const SCHEME_ERROR = " L’écart avec le modèle exact vient du schéma, et non de votre code.";

/**
 * @typedef {{python?: typeof callPython, backup?: string, signal?: AbortSignal}} Host What a notebook changes.
 * @param {HTMLElement} root
 * @param {Host} host
 */
export function startCodeQuestion(root, host = {}) {
  startQuestion(root, (_, spec) => codeEntry(root, spec, host));
}

/**
 * @param {HTMLElement} root
 * @param {CodeSpec} spec
 * @param {Host} host
 * @returns {FramedEntry}
 */
function codeEntry(root, spec, { python = callPython, backup, signal }) {
  const part = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (root.querySelector(selector));
  const { task, title } = spec;
  const id = `question:${spec.id}`;
  const stage = stageIn(part(".pl-driven"), spec.id, signal);
  /** @type {Controls} */
  let controls;
  // A verdict stays while the reader acts on it, but no longer speaks of the code in the editor.
  const changed = () => root.classList.add("pl-edited");
  const subject = { id, title, anchor: root.id, original: task.stub, backup };
  const pad = codePad({ ...subject, action: "Vérifier", run: check, changed, python });

  async function check() {
    const values = { task, name: id, source: pad.text() };
    const { verdict, conclude } = controls;
    delete verdict.dataset.outcome;
    stage.load();
    const said = await pad.call({ target: JUDGE, values, seconds: SECONDS });
    root.classList.toggle("pl-edited", pad.text() !== values.source);
    const { outcome = "unclear", message = "", mistake, example } = said;
    const remark = outcome === "right" && spec.approximate ? SCHEME_ERROR : "";
    conclude({ outcome, mistake, message: typeset(message) + remark });
    if (example) verdict.append(exampleOf(example));
    await stage.show(outcome === "unclear" ? null : driverOf(spec, values, python));
    bringIntoView(verdict, part(".pl-driven:not([hidden]) .pl-stage") ?? pad.trouble);
  }

  return {
    frame(given) {
      controls = given;
      part(".pl-form .pl-listing").replaceWith(pad.element);
      pad.actions.children[1].after(...given.buttons);
      pad.trouble.before(given.verdict);
      pad.trouble.after(given.warning, part(".pl-driven"));
    },
    restart() {
      pad.replace(task.stub);
      pad.clear();
      stage.show(null);
    },
  };
}

/** @param {[string, string][]} rows */
function exampleOf(rows) {
  const cells = rows.flatMap(([label, text]) => [
    html("dt", {}, label),
    html("dd", {}, html("code", {}, text)),
  ]);
  return html("dl", { class: "pl-example" }, ...cells);
}
