/** Which part of the drawing the board shows, and how large. It moves only as much as it must. */

import { html, svg } from "../../../widgets/js/dom.js";

/** @import { Point } from "./sheet.js" */
/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */

const MARGIN = 16;
const HEIGHT = { least: 290, most: 580, ofScreen: 0.62 };
/** Below `legible`, a graph scrolls rather than shrinks. It shrinks less to fit the height than the width. */
const SCALE = { least: 0.25, legible: 0.62, tall: 0.8, roomy: 1.2, most: 1.6 };
const SCROLLBAR = 16;

/** @type {(low: number, value: number, high: number) => number} */
export const clamp = (low, value, high) => Math.max(low, Math.min(value, high));

export class Camera {
  constructor() {
    this.picture = svg("svg", { "aria-hidden": "true" });
    this.plane = html("div", { class: "pl-bg-plane" }, this.picture);
    this.element = html("div", { class: "pl-bg-board" }, this.plane);
    this.corner = [0, 0];
    this.size = [0, 0];
    this.scale = 1;
    /** The reader's own scale. @type {number | null} */
    this.zoom = null;
    this.isCramped = false;
  }

  /** @type {(box: Box, recentres: boolean) => void} */
  frame(box, recentres) {
    const low = [box.left - MARGIN, box.top - MARGIN];
    const needed = [box.right + MARGIN - low[0], box.bottom + MARGIN - low[1]];
    const tallest = clamp(HEIGHT.least, HEIGHT.ofScreen * innerHeight, HEIGHT.most);
    const whole = (this.element.offsetWidth || 360) - 3;
    const roomy = Math.min(SCALE.roomy, HEIGHT.least / needed[1]);
    const upright = Math.max(roomy, clamp(SCALE.tall, tallest / needed[1], 1));
    const scrolls = needed[1] * (this.zoom ?? Math.min(upright, whole / needed[0])) > tallest + 1;
    const width = whole - (scrolls ? SCROLLBAR : 0);
    const scale = this.zoom ?? clamp(SCALE.legible, width / needed[0], upright);
    const shown = [width, clamp(HEIGHT.least, needed[1] * scale, tallest)];
    const middle = this.visibleCorner().map((at, i) => at + shown[i] / 2 / this.scale);

    this.scale = scale;
    this.isCramped = this.zoom !== null || scale < SCALE.tall || scrolls;
    this.size = needed.map((length, i) => Math.max(length, shown[i] / scale));
    this.corner = low.map((at, i) => {
      const slack = this.size[i] - needed[i];
      return recentres ? at - slack / 2 : clamp(at - slack, this.corner[i], at);
    });
    this.picture.setAttribute("viewBox", [...this.corner, ...this.size].join(" "));
    const [across, down] = this.size.map((length) => `${Math.floor(length * scale)}px`);
    Object.assign(this.plane.style, { width: across, height: down });
    this.element.style.maxHeight = `${Math.ceil(tallest) + 2}px`;
    const [left, top] = this.onPlane(middle).map((at, i) => (recentres ? 0 : at - shown[i] / 2));
    this.element.scrollTo(left, top);
  }

  visibleCorner() {
    const { scrollLeft, scrollTop } = this.element;
    return [scrollLeft, scrollTop].map((at, i) => this.corner[i] + at / this.scale);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom = clamp(SCALE.least, this.scale * factor, SCALE.most);
  }

  /** @type {(point: Point) => Point} */
  onPlane(point) {
    return point.map((at, i) => (at - this.corner[i]) * this.scale);
  }

  /**
   * The point of the drawing under a pointer, or the nearest on the board.
   * @type {(event: MouseEvent) => Point}
   */
  pointUnder({ clientX, clientY }) {
    const { left, top } = this.plane.getBoundingClientRect();
    const offsets = [clientX - left, clientY - top];
    return offsets.map((at, i) => this.corner[i] + clamp(-MARGIN, at / this.scale, this.size[i] + MARGIN));
  }

  /**
   * Scrolls the board, and never the page.
   * @param {Point} point
   */
  reveal(point) {
    const [[x, y], { scrollLeft, scrollTop, clientWidth, clientHeight }] = [
      this.onPlane(point),
      this.element,
    ];
    const room = 3 * MARGIN;
    this.element.scrollTo(
      clamp(x + room - clientWidth, scrollLeft, x - room),
      clamp(y + room - clientHeight, scrollTop, y - room),
    );
  }
}
