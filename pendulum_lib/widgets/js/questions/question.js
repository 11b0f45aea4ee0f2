/** Brings a question's HTML to life: verdicts, hints one at a time, then the solution. */

/** @import { Entry, QuestionSpec, Verdict } from "./types.js" */
import { button, html, onEnter, setText } from "../dom.js";
import { choiceEntry, formulaEntry, numberEntry } from "./entries.js";
import { show } from "./preview.js";
import { Unreadable } from "./reading.js";
import { STATUSES, recordOf, save } from "./storage.js";
import { strokesEntry } from "./strokes.js";

const OPENINGS = { right: "Juste\u00a0!", wrong: "Pas encore.", unclear: "Réponse non comptée." };

/** @param {HTMLElement} root */
export function startQuestion(root) {
  /** @type {QuestionSpec} */
  const spec = JSON.parse(root.querySelector("script")?.textContent ?? "");
  const all = (/** @type {string} */ selector) =>
    /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
  const [[form], [heading], [solution], hints] = [".pl-form", ".pl-heading", ".pl-solution", ".pl-tip"].map(
    all,
  );
  const mistakes = /** @type {HTMLTemplateElement[]} */ (all(".pl-mistake"));
  const entry = entryOf(root, spec);

  /** One go at the question, until it is restarted. */
  let round = { hints: 0, wrong: 0, solved: false, revealed: false };
  const badge = html("span", { class: "pl-badge" });
  const verdict = html("div", { class: "pl-verdict", role: "status" });
  const warning = html("p", { class: "pl-note", role: "status" });
  const check = html("button", { type: "submit", class: "pl-check" }, "Vérifier");
  const help = button("", giveHelp);
  const again = button(entry.redraws ?? "Recommencer", restart);
  heading.append(badge);
  form.append(html("div", { class: "pl-actions" }, check, help, again), verdict, warning);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  onEnter(form, submit);
  // A verdict is about the answer that was checked.
  form.addEventListener("input", () => verdict.replaceChildren());
  root.dataset.lmSuppressShortcuts = "";
  root.classList.add("pl-live");
  refresh();

  function submit() {
    const { outcome, message, mistake } = verdictOf(entry);
    const said = mistake === undefined ? message : mistakes[mistake].content.cloneNode(true);
    verdict.dataset.outcome = outcome;
    show(verdict, html("b", {}, OPENINGS[outcome]), " ", said);
    if (outcome === "unclear" || round.solved) return;
    // Options can be ticked one after another until one passes.
    const helped = round.revealed || (spec.kind === "choice" && round.wrong > 0);
    if (outcome === "right") round.solved = true;
    else round.wrong++;
    setText(warning, save(spec.id, outcome === "wrong" ? "tried" : helped ? "helped" : "solved"));
    refresh();
  }

  function giveHelp() {
    if (round.hints < hints.length) round.hints++;
    else {
      round.revealed = true;
      setText(warning, save(spec.id, "tried"));
    }
    refresh();
    if (help.hidden) solution.focus();
  }

  function restart() {
    round = { hints: 0, wrong: 0, solved: false, revealed: false };
    entry.restart();
    verdict.replaceChildren();
    refresh();
    if (again.hidden) /** @type {HTMLElement | null} */ (form.querySelector("input, [tabindex]"))?.focus();
  }

  function refresh() {
    const over = round.solved || round.revealed;
    hints.forEach((hint, i) => (hint.hidden = i >= round.hints));
    Object.assign(solution, { tabIndex: -1 }).classList.toggle("pl-shown", over);
    if (over) entry.explain?.();
    const rank = hints.length > 1 ? ` ${round.hints + 1}/${hints.length}` : "";
    setText(help, round.hints < hints.length ? `Indice${rank}` : "Solution");
    help.hidden = over;
    again.hidden = !over && !entry.redraws;
    const status = recordOf(spec.id)?.status;
    setText(badge, status ? STATUSES[status] : "");
    badge.dataset.status = status ?? "";
  }
}

/**
 * @param {HTMLElement} root
 * @param {QuestionSpec} spec
 */
function entryOf(root, spec) {
  if (spec.kind === "choice") return choiceEntry(root, spec);
  if (spec.kind === "strokes") return strokesEntry(root, spec);
  return spec.kind === "number" ? numberEntry(root, spec) : formulaEntry(root, spec);
}

/**
 * @param {Entry} entry
 * @returns {Verdict}
 */
function verdictOf(entry) {
  try {
    return entry.judge();
  } catch (error) {
    if (error instanceof Unreadable) return { outcome: "unclear", message: error.message };
    throw error;
  }
}
