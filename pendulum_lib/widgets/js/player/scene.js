/** The drawing of the mechanism, with the true motion as a ghost behind a scheme's or the reader's own. */

/** @import { Memory } from "./labels.js" */
/** @import { Viewpoint } from "./painter.js" */
/** @import { Session } from "./session.js" */
/** @import { Part, Scene } from "./types.js" */
import { blankSheet } from "./canvas.js";
import { html, setText } from "../dom.js";
import { Framing } from "./framing.js";
import { makeDraggable, makeTurnable } from "./gestures.js";
import { shownAmong } from "./geometry.js";
import { paintKept } from "./kept.js";
import { Painter } from "./painter.js";
import { CODE } from "./session.js";

const EDGE = 3; // pixels, for the barbs of an arrow
const SCHEME_KEY = "En gris\u00a0: le mouvement exact";

/**
 * @param {Session} session
 * @param {Scene} scene
 * @returns {Part}
 */
export function scenePart(session, scene) {
  const canvas = html("canvas", { role: "img", "aria-label": scene.description });
  const handles = scene.handles.map(() => html("div", { class: "pl-handle" }));
  const key = html("div", { class: "pl-corner pl-key" });
  const nothing = html("div", { class: "pl-nothing pl-alert", "aria-hidden": "true" });
  const element = html("div", { class: "pl-scene" }, canvas, key, nothing, ...handles);
  const framing = new Framing(session, scene);
  /** @type {Memory} */
  const places = new Map();
  let size = { width: 1, height: 1, labelScale: 1 };
  const viewpoint = () => framing.viewpoint(size);
  element.addEventListener("gotpointercapture", () => (framing.held = true));
  element.addEventListener("lostpointercapture", () => {
    framing.held = false;
    session.wake?.();
  });
  if (scene.camera) makeTurnable(session, element);
  if (handles.length) makeDraggable(session, element, scene.handles, viewpoint);

  function update() {
    setText(nothing, session.refused ? session.exact.ending : "");
    const sheet = blankSheet(canvas);
    if (!sheet) return;
    const { ghost, now, state, spec } = session;
    size = sheet;
    framing.update();
    /** @type {Viewpoint} */
    const view = { ...viewpoint(), box: [EDGE, EDGE, sheet.width - 2 * EDGE, sheet.height - 2 * EDGE] };
    if (!state.playing) places.clear();
    key.toggleAttribute("hidden", !ghost);
    paintKept(session, sheet, view, shownAmong(scene.shapes, state.layers));
    if (ghost) {
      const driven = `En couleur\u00a0: ${session.subject}. En gris\u00a0: le modèle exact.`;
      setText(key, session.driver ? driven : SCHEME_KEY);
      const bare = scene.shapes.filter(({ layer, kind }) => layer === null && kind !== "label");
      const grey = bare.map((shape) => ({ ...shape, color: shape.color === "grid" ? "grid" : "muted" }));
      // A true force still shows when that of the reader's code lies on it.
      for (const arrow of grey) if (arrow.head && session.subject === CODE) arrow.width = 5;
      const pale = {
        ...sheet,
        color: (/** @type {string} */ role, tint = 1) =>
          sheet.color(role, (session.driver ? 0.7 : 0.5) * tint),
      };
      new Painter(pale, view, ghost, ghost.at(now.values[0]).values).paint(grey, spec.typeset);
    }
    new Painter(sheet, view, session.motion, now.values).paint(
      shownAmong(scene.shapes, state.layers),
      spec.typeset,
      state.playing ? places : undefined,
    );
    scene.handles.forEach((handle, i) => {
      const [x, y] = view.project(handle.at(now.values));
      handles[i].style.transform = `translate(${x}px, ${y}px)`;
    });
  }
  return { element, update };
}
