/** Lines and arrows through points in pixels. */

/** @import { Point } from "./geometry.js" */

// A canvas spends seconds on a dashed line that runs far outside it.
const FAR = 2e4;

/**
 * Starts a path through `points`, lifting the pen at those that are undefined.
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} points
 */
export function outline(context, points) {
  const near = (/** @type {number} */ pixel) => Math.max(-FAR, Math.min(FAR, pixel));
  context.beginPath();
  let penDown = false;
  for (const [x, y] of points) {
    if (!Number.isFinite(x + y)) penDown = false;
    else if (penDown) context.lineTo(near(x), near(y));
    else {
      context.moveTo(near(x), near(y));
      penDown = true;
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} points
 */
export function line(context, points) {
  outline(context, points);
  context.stroke();
}

/**
 * A line whose head ends exactly on the last point, and shrinks when the line is short.
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} points
 */
export function arrow(context, points) {
  const [x, y] = points[points.length - 1];
  const distance = (/** @type {Point} */ point) => Math.hypot(point[0] - x, point[1] - y);
  const size = Math.min(5 + 2.2 * context.lineWidth, 0.7 * Math.max(...points.map(distance)));
  if (!(size > 1)) return;
  const last = points.findLastIndex((point) => distance(point) >= size);
  const [dx, dy] = [points[last][0] - x, points[last][1] - y].map((d) => (d * size) / distance(points[last]));
  line(context, [...points.slice(0, last + 1), [x + dx, y + dy]]);
  outline(context, [
    [x, y],
    [x + dx - 0.42 * dy, y + dy + 0.42 * dx],
    [x + dx + 0.42 * dy, y + dy - 0.42 * dx],
  ]);
  context.fillStyle = context.strokeStyle;
  context.fill();
}
