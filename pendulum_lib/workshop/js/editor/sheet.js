/** A drawing in the making. It knows where there is ink, so that a label can go where there is none. In pixels, y down. */

import { svg } from "../../../widgets/js/dom.js";
import { svgText, widthOf } from "./maths.js";

/** @import { Run } from "./maths.js" */
/** @typedef {number[]} Point */
/** @typedef {{ runs: Run[], size: number, role: string, half: Point }} Words */

const GRAIN = 3;
const MOST_SAMPLES = 400;

/** @type {(x: number, y: number) => number} */
const grainAt = (x, y) => Math.round(x / GRAIN) * 65_537 + Math.round(y / GRAIN);

/**
 * `from`, plus a multiple of each vector.
 * @type {(from: Point, ...steps: [number, Point][]) => Point}
 */
export const shifted = (from, ...steps) =>
  steps.reduce(([x, y], [k, vector]) => [x + k * vector[0], y + k * vector[1]], from);

/** @type {(from: Point, to: Point) => Point} */
export function direction(from, to) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  return length ? [(to[0] - from[0]) / length, (to[1] - from[1]) / length] : [1, 0];
}

/**
 * From the centre of a box to its edge.
 * @type {(half: Point, along: Point) => number}
 */
export const reach = (half, along) => Math.min(half[0] / Math.abs(along[0]), half[1] / Math.abs(along[1]));

/** @type {(runs: Run[], size: number, role?: string) => Words} */
export function words(runs, size, role = "ink") {
  const isTall = runs.some(({ text, level }) => level || /[/(]/.test(text));
  return { runs, size, role, half: [widthOf(runs, size) / 2, size * (isTall ? 0.55 : 0.42)] };
}

export class Sheet {
  /** @param {(role: string) => string} paint The colour of each role of the book's palette. */
  constructor(paint) {
    this.paint = paint;
    this.washes = svg("g", {});
    this.ink = svg("g", { "stroke-linecap": "round", "stroke-linejoin": "round" });
    /** @type {Set<number>} */
    this.inked = new Set();
    this.box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  }

  /** @type {(centre: Point, half: Point) => number[]} */
  grains([x, y], [across, down]) {
    const found = [];
    for (let i = Math.round((x - across) / GRAIN); i <= Math.round((x + across) / GRAIN); i++)
      for (let j = Math.round((y - down) / GRAIN); j <= Math.round((y + down) / GRAIN); j++)
        found.push(grainAt(i * GRAIN, j * GRAIN));
    return found;
  }

  /** @type {(centre: Point, half: Point) => void} */
  reserve(centre, half) {
    for (const grain of this.grains(centre, half)) this.inked.add(grain);
    this.stretch(centre, half);
  }

  /** @type {(centre: Point, half: Point) => void} */
  stretch([x, y], [across, down]) {
    const { box } = this;
    [box.left, box.right] = [Math.min(box.left, x - across), Math.max(box.right, x + across)];
    [box.top, box.bottom] = [Math.min(box.top, y - down), Math.max(box.bottom, y + down)];
  }

  /** @param {Point[]} points */
  reserveLine(points) {
    for (const point of points) this.stretch(point, [0, 0]);
    points.slice(1).forEach((to, i) => {
      const [[x, y], [dx, dy]] = [points[i], shifted(to, [-1, points[i]])];
      const count = Math.min(MOST_SAMPLES, Math.ceil(Math.hypot(dx, dy) / GRAIN)) || 1;
      for (let k = 0; k <= count; k++) this.inked.add(grainAt(x + (k * dx) / count, y + (k * dy) / count));
    });
  }

  /** @type {(centre: Point, half: Point) => number} */
  crowding(centre, half) {
    return this.grains(centre, half).filter((grain) => this.inked.has(grain)).length;
  }

  /**
   * The option with the least ink under it. Of equals, the first.
   * @template {{ at: Point, text: Words, penalty?: number }} Option
   * @param {Option[]} options
   */
  clearest(options) {
    let [best, least] = [options[0], Infinity];
    for (const option of options) {
      const crowding = this.crowding(option.at, option.text.half) + (option.penalty ?? 0);
      if (crowding < least) [best, least] = [option, crowding];
      if (!least) break;
    }
    return best;
  }

  /** @type {(points: Point[], style: string) => SVGPathElement} */
  path(points, style) {
    return svg("path", { d: `M${points.map((point) => point.map((at) => at.toFixed(1))).join("L")}`, style });
  }

  /** @type {(points: Point[], role: string, width?: number, isFilled?: boolean) => void} */
  line(points, role, width = 1.5, isFilled = false) {
    const color = this.paint(role);
    this.ink.append(
      this.path(points, `fill:${isFilled ? color : "none"};stroke:${color};stroke-width:${width}`),
    );
    this.reserveLine(points);
  }

  /** @type {(ends: Point[], role: string) => void} */
  wash(ends, role) {
    this.washes.append(
      this.path(ends, `stroke:${this.paint(role)};stroke-width:13;stroke-linecap:round;opacity:0.16`),
    );
  }

  /** @type {(centre: Point, half: Point, style: string, radius?: number) => SVGRectElement} */
  frame([x, y], [across, down], style, radius = 5) {
    const box = { x: x - across, y: y - down, width: 2 * across, height: 2 * down };
    return this.ink.appendChild(svg("rect", { ...box, rx: radius, style }));
  }

  /** @type {(text: Words, centre: Point) => void} */
  write({ runs, size, role, half }, centre) {
    this.ink.append(svgText(runs, size, centre, this.paint(role)));
    this.reserve(centre, half);
  }
}
