/** The keyboard on the board. */

import { PALETTE } from "./kinds.js";
import { cellsApart } from "./layout.js";
import { add, flip, remove } from "./wiring.js";

/** @import { Board } from "./board.js" */
/** @import { Key } from "./session.js" */

/** On the screen, y down. @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The nearest node or bond in that direction.
 * @type {(board: Board, toward: number[]) => Key | null}
 */
function neighbour({ points, session }, [dx, dy]) {
  const from = points.get(session.selected ?? "");
  if (!from) return [...points.keys()][0] ?? null;
  const ahead = [...points].flatMap(([key, [x, y]]) => {
    const [along, aside] = [(x - from[0]) * dx + (y - from[1]) * dy, (x - from[0]) * dy - (y - from[1]) * dx];
    const isUseful = along > 1 && !(session.linking && typeof key === "number");
    return isUseful ? [{ key, cost: along + 2.5 * Math.abs(aside) }] : [];
  });
  return ahead.sort((a, b) => a.cost - b.cost)[0]?.key ?? session.selected;
}

/**
 * In the order of the text, nodes first: this reaches everything, however it is laid out.
 * @type {(board: Board, step: number) => Key | null}
 */
function following({ points, session }, step) {
  const keys = [...points.keys()];
  return keys.at((keys.indexOf(session.selected ?? "") + step) % keys.length) ?? null;
}

/** @type {(board: Board, toward: number[]) => void} */
function nudge({ session }, [dx, dy]) {
  const [name, { places }] = [String(session.selected), session.state];
  let place = places.get(name);
  if (!place || typeof session.selected !== "string") return;
  const others = [...places].flatMap(([each, at]) => (each === name ? [] : [at]));
  /** @type {(at: number[]) => boolean} */
  const isTaken = (at) => others.some((other) => cellsApart(other, at) < 0.75);
  do place = [place[0] + dx, place[1] - dy];
  while (isTaken(place));
  session.move(name, place);
}

/** @type {(board: Board, event: KeyboardEvent, open: () => void) => (() => void) | undefined} */
function actionOf(board, { key, shiftKey }, open) {
  const { session } = board;
  const { item, linking } = session;
  const kind = PALETTE.find((each) => each.key === key.toLowerCase())?.kind;
  if (kind) return () => session.edit((draft, selected) => add(draft, selected, kind));
  if (ARROWS[key])
    return () => (shiftKey ? nudge(board, ARROWS[key]) : session.select(neighbour(board, ARROWS[key])));
  if (key === "PageDown" || key === "PageUp")
    return () => session.select(following(board, key === "PageUp" ? -1 : 1));
  if (!item) return undefined;
  if (key === "Escape") return () => (linking ? session.toggleLinking() : session.select(null));
  if (key === "Delete" || key === "Backspace") return () => session.edit(remove);
  if (key === "Enter" && linking) return () => session.choose(session.selected);
  if (key === "Enter") return "tail" in item ? () => session.edit(flip) : open;
  return key.toLowerCase() === "l" && "kind" in item ? () => session.toggleLinking() : undefined;
}

/**
 * @param {Board} board
 * @param {() => void} open Goes to the fields of what is selected.
 */
export function listenToKeys(board, open) {
  board.element.addEventListener("keydown", (event) => {
    const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionOf(board, event, open);
    if (!action) return;
    event.preventDefault();
    action();
    if (action !== open) board.focus();
  });
}
