/** What Python says of the graph on the board. Nothing about the graph is computed here. */

/** @import { Progress } from "../../../live/js/types.js" */
/** @import { Answer, Editor } from "./types.js" */
import { statusLine } from "../../../live/js/pad.js";
import { button, html, setAttribute, setText } from "../../../widgets/js/dom.js";
import { ask } from "./asking.js";
import { elementsOf, typeset } from "./blocks.js";
import { fieldRow } from "./fields.js";
import { movedNotice } from "./moved.js";
import { players } from "./players.js";
import { stepper } from "./stepper.js";
import { tabs } from "./tabs.js";

const STAGES = {
  causality: "Causalité",
  equations: "Équations",
  simulation: "Simulation",
  linear: "Transfert",
};
const FIRST_SHOWN = 1;
const PAUSE_MS = 100;
const WELCOME =
  "Python assigne la causalité, écrit les équations et simule le graphe. Il se charge à votre première modification.";

/** @type {Record<string, (values: string) => string>} */
const MOVED = {
  simulation: (values) =>
    `Réglé ici\u00a0: ${values}. «\u00a0Transfert\u00a0», le lien et le notebook gardent les valeurs du texte.`,
  linear: (values) => `Ces résultats suivent le texte, et non les curseurs de la simulation (${values}).`,
};

/**
 * @param {Editor} editor
 * @param {(change: (text: string) => string) => void} rewrite Makes an edit for the reader.
 */
export function studyPanel(editor, rewrite) {
  const steps = stepper(editor);
  const pages = Object.entries(STAGES).map(([stage, title]) => page(stage, title, editor, () => work()));
  const [, , simulation, linear] = pages;
  const notices = [simulation, linear].map(({ stage }) =>
    movedNotice(MOVED[stage], simulation.playing.moved, rewrite),
  );
  const tell = () => notices.forEach((each) => each.update());
  simulation.element.append(notices[0].element);
  linear.element.prepend(notices[1].element);
  for (const type of ["input", "change", "click", "keyup"])
    simulation.element.addEventListener(type, () => setTimeout(tell), true);
  const [loading, verdict] = [statusLine(), verdictLine()];
  const start = Object.assign(button("Étudier ce graphe", refresh), { className: "pl-check" });
  const offer = html("div", { class: "pl-actions" }, start);
  const body = html("div", { class: "pl-study-body" }, offer, ...pages.map((each) => each.element));
  let [shown, timer, isWorking, edits] = [pages[FIRST_SHOWN], 0, false, 0];
  const row = tabs(pages, FIRST_SHOWN, (rank) => {
    shown = pages[rank];
    body.style.minHeight = "";
    steps.end();
    work();
  });
  const head = html("div", { class: "pl-study-head" }, verdict.element, loading.element);
  const element = html("div", { class: "pl-study mathjax_ignore", "aria-busy": "false" }, head, row, body);
  pages[0].element.prepend(steps.element);
  verdict.show({ summary: WELCOME, blocks: [] });
  /** @type {{edits: number, answer: Answer} | null} */
  let causality = null;

  function refresh() {
    edits++;
    // What lies below the panel must not move up and down with each edit.
    body.style.minHeight = `${Math.min(body.offsetHeight, innerHeight)}px`;
    setAttribute(element, "aria-busy", true);
    clearTimeout(timer);
    timer = window.setTimeout(() => ((timer = 0), work()), PAUSE_MS);
  }

  /** One call at a time, always for the latest text. */
  async function work() {
    if (isWorking || timer) return;
    isWorking = offer.hidden = true;
    setAttribute(element, "aria-busy", true);
    try {
      while (!timer && (causality?.edits !== edits || !shown.isUpToDate(edits))) await advance();
    } finally {
      isWorking = false;
      tell();
      setAttribute(element, "aria-busy", timer > 0);
    }
  }

  /** @param {Progress | null} bytes Null once Python runs. It then has SymPy to import, the first time. */
  function progress(bytes) {
    if (bytes || !causality) loading.show(bytes ?? { received: 1, expected: 1 });
    else loading.say("");
  }

  /** The causality if it is stale, or else the page in sight. */
  async function advance() {
    const known = causality?.edits === edits ? causality.answer : null;
    const [asked, target] = [edits, known ? shown : pages[0]];
    const [choices, isWanted] = [{ ...target.choices }, () => asked === edits];
    const values = { text: editor.text(), places: editor.places(), ...choices };
    const isBlocked = known && (known.state !== "sound" || target === pages[0]);
    const answer = isBlocked ? known : await ask(target.stage, values, { progress }, isWanted);
    loading.say("");
    if (!isWanted()) return;
    if (!known) {
      causality = { edits, answer };
      verdict.show(answer);
      steps.show(answer);
    }
    if ("failed" in answer && answer.failed) [offer.hidden, start.textContent] = [false, "Réessayer"];
    if (target === shown) await target.show(answer, asked, choices);
  }

  return { element, refresh, forgetSliders: simulation.forget };
}

function verdictLine() {
  const [summary, note] = [html("span"), html("span", { class: "pl-study-aside" })];
  const element = html("div", { class: "pl-study-verdict", role: "status" }, summary, " ", note);
  return {
    element,
    /** @param {Answer} answer */
    show(answer) {
      setAttribute(element, "data-state", answer.state ?? "");
      setText(summary, answer.summary ?? "");
      setText(note, answer.note ?? "");
    },
  };
}

/**
 * @param {string} stage
 * @param {string} title
 * @param {Editor} editor
 * @param {() => void} changed Called when the reader makes a choice.
 */
function page(stage, title, editor, changed) {
  const [fields, playing, content] = [
    fieldRow(changed),
    players(editor.text),
    html("div", { class: "pl-study-content" }),
  ];
  const setting = { opened: new Set(), choose: fields.choose, player: playing.element };
  let [answers, drawn] = ["", ""];
  return {
    stage,
    title,
    element: html("div", { "data-stage": stage }, fields.element, content),
    choices: fields.choices,
    playing,
    forget() {
      playing.forget();
      drawn = "";
    },
    isUpToDate: (/** @type {number} */ edits) => answers === JSON.stringify([edits, fields.choices]),
    /** @type {(answer: Answer, edits: number, choices: object) => Promise<void>} */
    async show(answer, edits, choices) {
      answers = JSON.stringify([edits, choices]);
      if (JSON.stringify(choices) === JSON.stringify(fields.choices)) fields.show(answer.fields ?? []);
      if (drawn === (drawn = JSON.stringify(answer.blocks))) return;
      const focused = [...content.querySelectorAll("summary")].findIndex((each) => each.matches(":focus"));
      content.replaceChildren(...elementsOf(answer.blocks, setting));
      content.querySelectorAll("summary")[focused]?.focus({ preventScroll: true });
      playing.start();
      await typeset(content);
    },
  };
}
