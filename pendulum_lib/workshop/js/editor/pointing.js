/** Mouse and finger on the board. A node dropped on another is joined to it; dropped elsewhere, it moves. */

import { html, svg } from "../../../widgets/js/dom.js";
import { halfOf } from "./grid.js";
import { cellsApart } from "./layout.js";
import { itemOf } from "./outline.js";
import { oriented } from "./wiring.js";

/** @import { Board } from "./board.js" */
/** @import { Place } from "./layout.js" */
/** @import { GraphNode } from "./outline.js" */
/** @import { Point } from "./sheet.js" */

/** A press that travels less than this, in pixels, is a tap. */
const SLOP = 7;
const HALF_STEPS = [-1, -0.5, 0, 0.5, 1].flatMap((x) => [-1, -0.5, 0, 0.5, 1].map((y) => [x, y]));

/**
 * The nearest free place, with a liking for whole cells, which line up.
 * @type {(wanted: Place, others: Place[]) => Place | undefined}
 */
function snapped(wanted, others) {
  /** @type {(place: Place) => number} */
  const cost = (place) =>
    place.reduce((sum, at, i) => sum + Math.abs(at - wanted[i]) + (at % 1 ? 0.25 : 0), 0);
  return HALF_STEPS.map((step) => step.map((by, i) => Math.round(wanted[i]) + by))
    .filter((place) => others.every((other) => cellsApart(place, other) >= 0.75))
    .sort((a, b) => cost(a) - cost(b))[0];
}

/**
 * What letting go at this point would do.
 * @type {(board: Board, node: GraphNode, at: Point) => { target?: GraphNode, place?: Place }}
 */
function dropAt(board, node, at) {
  const { outline, places } = board.session.state;
  const target = outline.nodes.find((other) => {
    const [centre, half] = [board.centreOf(other), halfOf(other)];
    return other !== node && at.every((value, i) => Math.abs(value - centre[i]) < Math.max(half[i], 26));
  });
  const others = [...places].flatMap(([name, place]) => (name === node.name ? [] : [place]));
  return target ? { target } : { place: snapped(board.grid.placeAt(at), others) };
}

/** @type {(board: Board, node: GraphNode, at: Point, marker: HTMLElement) => void} */
function preview(board, node, at, marker) {
  const { target, place } = dropAt(board, node, at);
  board.paint((each) => (each.name === node.name && !target ? at : board.centreOf(each)));
  const point = target ? board.centreOf(target) : place && board.grid.pointAt(place);
  const [left, top] = board.camera.onPlane(point ?? at).map((pixels) => `${pixels}px`);
  Object.assign(marker.style, { left, top });
  const joins = target && oriented(board.session.state.outline, node, target);
  marker.dataset.drop = joins ? "join" : target ? "refuse" : "move";
  if (target)
    board.camera.picture.append(
      svg("path", { class: "pl-bg-thread", d: `M${board.centreOf(node)}L${point}` }),
    );
}

/** @type {(board: Board, node: GraphNode, press: PointerEvent, dragged: () => void) => void} */
function drag(board, node, press, dragged) {
  const { session, camera, element } = board;
  const [{ state }, listening] = [session, new AbortController()];
  const marker = html("div", { class: "pl-bg-marker" });
  /** @param {Event} event */
  function end(event) {
    listening.abort();
    if (!marker.isConnected) return;
    marker.remove();
    element.classList.remove("pl-bg-dragging");
    dragged();
    const isDropped = event.type === "pointerup" && session.state === state;
    const at = isDropped && camera.pointUnder(/** @type {PointerEvent} */ (event));
    const { target, place } = at ? dropAt(board, node, at) : {};
    if (target) session.join(node.name, target.name);
    else if (place) session.move(node.name, place);
    board.draw("glide");
  }
  /** @param {PointerEvent} event */
  function follow(event) {
    if (
      !marker.isConnected &&
      Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < SLOP
    )
      return;
    element.classList.add("pl-bg-dragging");
    if (!marker.isConnected) camera.plane.append(marker);
    camera.reveal(camera.pointUnder(event));
    preview(board, node, camera.pointUnder(event), marker);
  }
  const { signal } = listening;
  board.buttons.get(node.name)?.setPointerCapture(press.pointerId);
  addEventListener("pointermove", follow, { signal });
  // A key or a second finger gives up the drag.
  for (const type of ["pointerup", "pointercancel", "pointerdown", "keydown"])
    addEventListener(type, end, { signal, capture: true });
}

/**
 * @param {Board} board
 * @param {() => void} open Goes to the fields of what is selected.
 */
export function listenToPointers(board, open) {
  const { session, element } = board;
  let endsADrag = false;
  element.addEventListener("pointerdown", (event) => {
    endsADrag = false;
    const item = itemOf(session.state.outline, board.keyOf(event.target));
    if (item && "kind" in item && event.isPrimary && !event.button)
      drag(board, item, event, () => (endsADrag = true));
  });
  element.addEventListener("click", (event) => {
    if (endsADrag && event.detail) return;
    session.choose(board.keyOf(event.target));
    // Safari gives no focus to a button that is clicked.
    board.focus();
  });
  element.addEventListener("dblclick", (event) => board.keyOf(event.target) !== null && open());
}
