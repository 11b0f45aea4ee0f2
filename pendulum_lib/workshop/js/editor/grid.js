/** Between cells and pixels. Each column is as far from the last as the texts on one row need. */

import { isEuler, isJunction, isTwoPort } from "./kinds.js";
import { labelRuns, run } from "./maths.js";
import { otherEnd } from "./outline.js";
import { words } from "./sheet.js";

/** @import { Place } from "./layout.js" */
/** @import { GraphNode } from "./outline.js" */
/** @import { Point, Words } from "./sheet.js" */
/** @import { State } from "./state.js" */

export const CELL = 78;
const SHORTEST_BOND = 42;
export const COLON = run(":", "upright", 0.15);

/** @type {(node: GraphNode) => import("./maths.js").Run[]} */
export function nodeRuns(node) {
  if (isJunction(node)) return [run(node.kind, "bold")];
  if (isTwoPort(node) || node.kind === "EJS-C") return [run(node.kind)];
  return [run(node.kind), COLON, ...spaced(node.label)];
}

/** @type {(label: string) => import("./maths.js").Run[]} */
export const spaced = (label) =>
  labelRuns(label || "?").map((each, i) => (i ? each : { ...each, gap: 0.15 }));

/**
 * A one-port carries its label with it. The others' go where there is room.
 * @type {(node: GraphNode, role?: string) => Words}
 */
export const nodeWords = (node, role) => words(nodeRuns(node), isJunction(node) ? 19 : 16.5, role);

/**
 * Half the box at which the bonds of a node stop.
 * @type {(node: GraphNode) => Point}
 */
export const halfOf = (node) =>
  isJunction(node) ? [13, 14] : nodeWords(node).half.map((half) => half + (isEuler(node) ? 10 : 5));

/**
 * Linear between the knots, and of slope `slope` beyond them.
 * @type {(from: number[], to: number[], slope: number, at: number) => number}
 */
function interpolated(from, to, slope, at) {
  const next = from.findIndex((knot) => knot > at);
  if (next > 0)
    return to[next - 1] + ((at - from[next - 1]) * (to[next] - to[next - 1])) / (from[next] - from[next - 1]);
  const end = next === 0 ? 0 : from.length - 1;
  return (to[end] ?? 0) + slope * (at - (from[end] ?? 0));
}

/** @param {State} state */
export function gridOf({ outline, places }) {
  /** @type {(node: GraphNode) => Place} */
  const placeOf = (node) => /** @type {Place} */ (places.get(node.name));
  const cells = outline.nodes.map((node) => {
    const [[x, y], [half]] = [placeOf(node), halfOf(node)];
    const others = node.bonds.map((bond) => otherEnd(bond, node));
    const label = isTwoPort(node) ? words(spaced(node.label), 15.5).half[0] : 0;
    // A two-port has its label above it, or on its right if its bonds are in the way.
    const isUpright = others.some((other) => placeOf(other)[1] !== y);
    return {
      node,
      x,
      y,
      half,
      others,
      above: isUpright ? 0 : label + 16,
      beside: isUpright ? 2 * label + 6 : 0,
    };
  });
  const xs = [...new Set(cells.map(({ x }) => x))].sort((a, b) => a - b);
  /** @type {number[]} */
  const pixels = [];
  xs.forEach((x, i) => {
    pixels[i] = i ? pixels[i - 1] + CELL * (x - xs[i - 1]) : 0;
    for (const right of cells.filter((cell) => cell.x === x))
      for (const left of cells.filter((cell) => cell.x < x && Math.abs(cell.y - right.y) < 0.5)) {
        const between = right.others.includes(left.node) ? SHORTEST_BOND : 8 + left.beside;
        const room = Math.max(left.half + right.half + between, left.above + right.above);
        pixels[i] = Math.max(pixels[i], pixels[xs.indexOf(left.x)] + room);
      }
  });
  const origin = interpolated(xs, pixels, CELL, 0);
  return {
    /** @type {(place: Place) => Point} */
    pointAt: ([x, y]) => [interpolated(xs, pixels, CELL, x) - origin, -CELL * y],
    /** @type {(point: Point) => Place} */
    placeAt: ([x, y]) => [interpolated(pixels, xs, 1 / CELL, x + origin), -y / CELL],
  };
}
