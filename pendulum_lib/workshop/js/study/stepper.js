/** « Pas à pas »: the strokes appear on the board in the order of the procedure. */

/** @import { Answer } from "./types.js" */
import { button, html, setAttribute, setText } from "../../../widgets/js/dom.js";

const INVITATION = "Suivez sur le dessin la pose des traits causaux, un à un.";

/** @param {(marks: Record<string, any> | null) => void} mark */
export function stepper(mark) {
  /** @type {Answer} */
  let answer = { blocks: [] };
  /** @type {number} From 1. Zero shows the outcome. */
  let rank = 0;
  const toggle = button("Pas à pas", () => go(rank ? 0 : 1));
  const back = button("Précédent", () => go(Math.max(1, rank - 1)));
  const next = button("Suivant", () => go(Math.min(answer.steps?.length ?? 0, rank + 1)));
  const told = html("div", { class: "pl-study-step", role: "status" });
  const element = html("div", { hidden: "" }, html("div", { class: "pl-actions" }, toggle, back, next), told);

  /** @param {number} to */
  function go(to) {
    const { steps = [], marks = null } = answer;
    rank = to;
    element.hidden = !steps.length;
    setAttribute(toggle, "aria-pressed", rank > 0);
    back.hidden = next.hidden = !rank;
    // Not `disabled`, which would drop the focus.
    setAttribute(back, "aria-disabled", rank === 1);
    setAttribute(next, "aria-disabled", rank === steps.length);
    setText(told, rank ? `Étape ${rank} sur ${steps.length}. ${steps[rank - 1].text}` : INVITATION);
    if (!rank) return mark(marks);
    const strokes = Object.assign({}, ...steps.slice(0, rank).map((step) => step.strokes));
    const newest = Object.keys(steps[rank - 1].strokes).map(Number);
    const { reads, feeds, faulty } = marks ?? {};
    mark(rank === steps.length && faulty ? marks : { reads, feeds, strokes, newest });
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
