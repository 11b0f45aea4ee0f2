/** The drawing, under which each node and each bond has a button: that is what a finger, a key or a screen reader reaches. */

import { html, setAttribute } from "../../../widgets/js/dom.js";
import { Camera, clamp } from "./camera.js";
import { Drawing, standalone } from "./drawing.js";
import { CELL, gridOf, halfOf } from "./grid.js";
import { about } from "./kinds.js";
import { spoken } from "./maths.js";
import { itemOf } from "./outline.js";
import { shifted } from "./sheet.js";
import { anchorOf, isLoose, oriented } from "./wiring.js";

/** @import { Bond, GraphNode } from "./outline.js" */
/** @import { Key, Session } from "./session.js" */
/** @import { Point } from "./sheet.js" */

const TARGET = 44;
const GLIDE = { ms: 180, mostNodes: 40 };
const STROKES = { head: "trait causal à la pointe", tail: "trait causal au départ", both: "causalité mixte" };

export class Board {
  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.camera = new Camera();
    this.element = this.camera.element;
    this.grid = gridOf(session.state);
    /** @type {Map<Key, HTMLButtonElement>} */
    this.buttons = new Map();
    /** The middle of each node and bond. @type {Map<Key, Point>} */
    this.points = new Map();
    /** Where each node was last drawn. @type {Map<string, Point>} */
    this.painted = new Map();
    this.gliding = 0;
    this.empty = html(
      "p",
      { class: "pl-bg-empty" },
      html("b", {}, "Commencez par une jonction."),
      " Touchez 1 pour une vitesse ou un courant, 0 pour une force ou une tension. Les éléments que vous touchez ensuite s’y relient.",
    );
    this.camera.plane.append(this.empty);
    setAttribute(this.element, "role", "group");
    setAttribute(
      this.element,
      "aria-label",
      "Dessin du graphe. Les flèches parcourent ses éléments et ses liens.",
    );
  }

  /** @type {(node: GraphNode) => Point} */
  centreOf = (node) => this.grid.pointAt(this.session.state.places.get(node.name) ?? [0, 0]);

  /** @type {(target: EventTarget | null) => Key | null} */
  keyOf = (target) => [...this.buttons].find(([, button]) => button === target)?.[0] ?? null;

  svg = () => standalone(this.session.state.outline, this.centreOf, this.session.marks);

  /** @param {(node: GraphNode) => Point} centreOf Where nodes are while they are dragged, or glide. */
  paint(centreOf = this.centreOf) {
    const { state, marks } = this.session;
    cancelAnimationFrame(this.gliding);
    const drawing = new Drawing(state.outline, centreOf, marks);
    this.camera.picture.replaceChildren(drawing.sheet.washes, drawing.sheet.ink);
    this.painted = new Map(state.outline.nodes.map((node) => [node.name, centreOf(node)]));
    return drawing;
  }

  /**
   * Takes the nodes from where they were to their places, slowly enough for the eye to follow.
   * @param {Map<string, Point>} from
   */
  glide(from) {
    const { nodes } = this.session.state.outline;
    const lag = (/** @type {GraphNode} */ node) =>
      shifted(from.get(node.name) ?? this.centreOf(node), [-1, this.centreOf(node)]);
    if (nodes.length > GLIDE.mostNodes || matchMedia("(prefers-reduced-motion)").matches) return;
    if (nodes.every((node) => Math.hypot(...lag(node)) < 3)) return;
    const end = performance.now() + GLIDE.ms;
    const step = () => {
      const left = Math.max(0, end - performance.now()) / GLIDE.ms;
      this.paint((node) => shifted(this.centreOf(node), [left ** 2, lag(node)]));
      if (left) this.gliding = requestAnimationFrame(step);
    };
    step();
  }

  /** @param {"still" | "glide" | "recentre"} how */
  draw(how) {
    const [{ outline }, { camera, painted }] = [this.session.state, this];
    const [hadFocus, corner] = [this.element.contains(document.activeElement), camera.visibleCorner()];
    this.grid = gridOf(this.session.state);
    const { sheet, ends } = this.paint();
    for (const centre of outline.nodes.length ? outline.nodes.map(this.centreOf) : [[0, 0]])
      sheet.stretch(centre, [TARGET / 2, TARGET / 2]);
    camera.frame(sheet.box, how === "recentre" || !outline.nodes.length);
    this.empty.hidden = outline.nodes.length > 0;

    this.points.clear();
    for (const node of outline.nodes) this.placeNode(node);
    for (const [bond, [start, end]] of ends) this.placeBond(bond, start, end);
    for (const [key, button] of this.buttons) {
      if (this.points.has(key)) continue;
      button.remove();
      this.buttons.delete(key);
    }
    if (hadFocus && !this.element.contains(document.activeElement)) this.focus();
    if (how === "recentre") this.reveal(this.session.selected ?? outline.nodes[0]?.name);
    const shift = shifted(camera.visibleCorner(), [-1, corner]);
    if (how === "glide")
      this.glide(new Map([...painted].map(([name, at]) => [name, shifted(at, [1, shift])])));
  }

  /** @param {GraphNode} node */
  placeNode(node) {
    const { state, marks } = this.session;
    const notes = [
      isLoose(state.outline, node) && "attend un lien",
      marks.derivative?.includes(node.name) && "en causalité dérivée",
      marks.faulty?.nodes?.includes(node.name) && "en défaut",
    ];
    const rank = /#(\d+)$/.exec(node.name)?.[1];
    const words = [spoken(node) + (rank ? ` (${rank})` : ""), about(node).title, ...notes];
    const button = this.place(node.name, this.centreOf(node), 2 * halfOf(node)[0] + 6, words);
    button.classList.add("pl-bg-node");
    button.classList.toggle("pl-bg-loose", Boolean(notes[0]));
    setAttribute(button, "data-node", node.name);
  }

  /** @type {(bond: Bond, start: Point, end: Point) => void} */
  placeBond({ number, tail, head }, [x0, y0], [x1, y1]) {
    const { strokes, looped, faulty } = this.session.marks;
    const button = this.place(number, [(x0 + x1) / 2, (y0 + y1) / 2], Math.hypot(x1 - x0, y1 - y0), [
      `Lien ${number}, de ${spoken(tail)} vers ${spoken(head)}`,
      strokes?.[number] && STROKES[strokes[number]],
      looped?.includes(number) && "dans une boucle algébrique",
      faulty?.bonds?.includes(number) && "en défaut",
    ]);
    button.classList.add("pl-bg-bond");
    button.style.transform = `translate(-50%, -50%) rotate(${Math.atan2(y1 - y0, x1 - x0)}rad)`;
    setAttribute(button, "data-bond", number);
  }

  /** @type {(key: Key, point: Point, length: number, words: (string | false | undefined)[]) => HTMLButtonElement} */
  place(key, point, length, words) {
    const { camera } = this;
    const button = this.buttons.get(key) ?? camera.plane.appendChild(html("button", { type: "button" }));
    const side = clamp(TARGET * camera.scale, TARGET, CELL * camera.scale);
    const [left, top] = camera.onPlane(point);
    const sizes = Object.entries({ left, top, width: Math.max(side, length * camera.scale), height: side });
    for (const [property, pixels] of sizes) button.style.setProperty(property, `${pixels.toFixed(1)}px`);
    setAttribute(button, "aria-label", words.filter(Boolean).join(", "));
    this.buttons.set(key, button);
    this.points.set(key, point);
    return button;
  }

  /** Shows what is selected, where the next element will be joined, and what a bond being made can reach. */
  highlight() {
    const { state, selected, linking, item } = this.session;
    const { outline } = state;
    const anchor = item && "kind" in item && !linking ? anchorOf(outline, item) : undefined;
    const from = /** @type {GraphNode | undefined} */ (itemOf(outline, linking));
    const reachable = new Set(
      outline.nodes.filter((node) => from && oriented(outline, from, node)).map((n) => n.name),
    );
    for (const [key, button] of this.buttons) {
      setAttribute(button, "aria-pressed", key === selected);
      setAttribute(button, "tabindex", key === selected ? 0 : -1);
      button.classList.toggle("pl-bg-anchor", key === anchor?.name || key === linking);
      button.classList.toggle("pl-bg-reachable", reachable.has(String(key)));
    }
    this.element.tabIndex = item ? -1 : 0;
  }

  reveal(key = this.session.selected) {
    const point = this.points.get(key ?? "");
    if (point) this.camera.reveal(point);
  }

  focus() {
    (this.buttons.get(this.session.selected ?? "") ?? this.element).focus({ preventScroll: true });
  }
}
