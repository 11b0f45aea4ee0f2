/** « Pas à pas »: the strokes appear on the board in the order of the procedure. */

/** @import { Answer, Editor } from "./types.js" */
import { button, html, setAttribute, setText } from "../../../widgets/js/dom.js";

const INVITATION = "Suivez sur le dessin la pose des traits causaux, un à un.";

/** @param {Editor} editor */
export function stepper(editor) {
  /** @type {Answer} */
  let answer = { blocks: [] };
  /** @type {number} From 1. Zero shows the outcome. */
  let rank = 0;
  const toggle = button("Pas à pas", () => (rank ? go(0) : begin()));
  const back = button("Précédent", () => go(Math.max(1, rank - 1)));
  const next = button("Suivant", () => go(Math.min(answer.steps?.length ?? 0, rank + 1)));
  const told = html("div", { class: "pl-study-step", role: "status" });
  const element = html("div", { hidden: "" }, html("div", { class: "pl-actions" }, toggle, back, next), told);

  function begin() {
    const isBelow = editor.element.getBoundingClientRect().right > element.getBoundingClientRect().left;
    element.classList.toggle("pl-study-afloat", isBelow);
    go(1);
    if (isBelow) editor.element.scrollIntoView({ behavior: "instant" });
  }

  /** @param {number} to */
  function go(to) {
    const { steps = [], marks = null } = answer;
    rank = to;
    element.hidden = !steps.length;
    element.classList.toggle("pl-study-stepping", rank > 0);
    setAttribute(toggle, "aria-pressed", rank > 0);
    back.hidden = next.hidden = !rank;
    // Not `disabled`, which would drop the focus.
    setAttribute(back, "aria-disabled", rank === 1);
    setAttribute(next, "aria-disabled", rank === steps.length);
    setText(told, rank ? `Étape ${rank} sur ${steps.length}. ${steps[rank - 1].text}` : INVITATION);
    if (!rank) return editor.mark(marks);
    const strokes = Object.assign({}, ...steps.slice(0, rank).map((step) => step.strokes));
    const newest = Object.keys(steps[rank - 1].strokes).map(Number);
    const { reads, feeds, faulty } = marks ?? {};
    editor.mark(rank === steps.length && faulty ? marks : { reads, feeds, strokes, newest });
  }

  return {
    element,
    /** @param {Answer} causality */
    show(causality) {
      // Moving a node or changing a value leaves the reader at their step.
      const isSame = JSON.stringify(answer.steps) === JSON.stringify(causality.steps);
      answer = causality;
      go(isSame ? rank : 0);
    },
    end: () => rank && go(0),
  };
}
