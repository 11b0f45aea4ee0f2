/** The range, graduations and grid of a plot. */

/** @import { Sheet } from "./canvas.js" */
/** @import { Axis, Frame, Plot, Typeset } from "./types.js" */
import { formatNumber, timeUnit } from "../format.js";
import { setPen } from "./painter.js";
import { line } from "./strokes.js";
import { fontOf, measure } from "./text.js";

const [TOP, RIGHT, BOTTOM] = [7, 7, 21];
const SHORT_NAME = 52; // pixels
const DEGREES = [15, 30, 45, 90, 180, 360, 720];

/**
 * A range a little wider than the data. Variations at the level of the integration error count as none.
 * @param {number} low
 * @param {number} high
 */
export function padded(low, high) {
  if (!(low <= high)) return [-1, 1];
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (size === 0) return [-1, 1];
  const margin = high - low < 1e-8 * size ? 0.1 * size : 0.06 * (high - low);
  return [low - margin, high + margin];
}

/**
 * Round values within the range, `most` at most.
 * @param {number[]} range
 * @param {number} most
 * @param {Axis} axis
 */
function ticks([low, high], most, { unit }) {
  const least = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(least));
  const steps = [
    ...(unit === "°" && least > 10 ? DEGREES : []),
    ...[1, 2, 5, 10].map((digit) => digit * power),
  ];
  const step = steps.find((each) => each >= least) ?? NaN;
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count > 0 ? Math.min(count, 30) : 0 }, (_, i) => {
    const value = (first + i) * step;
    // Ticks have no room for the spaces around a ×.
    return { value, text: formatNumber(value, 10).replace(/\s/g, "") };
  });
}

/**
 * As many ticks as there is room for along the x axis.
 * @param {Sheet} sheet
 * @param {number[]} range
 * @param {number} length In pixels.
 * @param {Axis} axis
 */
function ticksAcross({ context, labelScale }, range, length, axis) {
  const some = ticks(range, Math.max(2, length / (44 * labelScale)), axis);
  const widest = Math.max(...some.map(({ text }) => context.measureText(text).width));
  return ticks(range, Math.max(2, length / Math.max(44 * labelScale, widest + 8)), axis);
}

/**
 * Writes the name of the x axis in the lower right corner: a short one past the end of the axis, and a long one under its
 * ticks.
 * @param {Sheet} sheet
 * @param {Typeset} typeset
 * @param {Axis} axis
 * @returns {number[]} Where that leaves the right and bottom edges of the plot.
 */
function paintName(sheet, typeset, axis) {
  const { context, width, height, labelScale, color } = sheet;
  const [name, unit] = [axis.name, axis.unit && ` (${axis.unit})`].map((text) =>
    measure(sheet, typeset, text),
  );
  const start = width - 2 - unit.width - name.width;
  const tall = Math.max(name.height, unit.height);
  const short = name.width + unit.width <= SHORT_NAME * labelScale && width > height;
  const bottom = height - BOTTOM * labelScale - (short ? 0 : tall);
  const middle = short ? bottom + 3 * labelScale - tall / 2 : height - 1 - tall / 2;
  Object.assign(context, { fillStyle: color("ink"), strokeStyle: color("paper") });
  name.draw(start + name.width / 2, middle);
  unit.draw(width - 2 - unit.width / 2, middle);
  return [short ? start - RIGHT : width - RIGHT, bottom];
}

/**
 * Draws the grid, the graduations and the name of the x axis.
 * @param {Sheet} sheet
 * @param {Typeset} typeset
 * @param {Plot} plot
 * @param {number[][]} ranges Of x and y.
 * @returns {Frame}
 */
export function paintAxes(sheet, typeset, plot, [xRange, yRange]) {
  const { context, width, labelScale, color } = sheet;
  const isTimed = plot.againstTime && plot.x.unit === "s";
  const { unit, factor } = isTimed ? timeUnit(xRange[1]) : { unit: plot.x.unit, factor: 1 };
  const [top, [right, bottom]] = [TOP * labelScale, paintName(sheet, typeset, { ...plot.x, unit })];
  const lines = (bottom - top) / labelScale;
  const yTicks = ticks(yRange, Math.max(Math.min(5, lines / 13), lines / 26), plot.y);
  context.font = fontOf(sheet);
  const left = 7 + Math.max(30 * labelScale, ...yTicks.map(({ text }) => context.measureText(text).width));
  const scale = (right - left) / (xRange[1] - xRange[0]);
  const toX = (/** @type {number} */ x) => left + scale * (x - xRange[0]);
  const toY = (/** @type {number} */ y) =>
    bottom - ((bottom - top) * (y - yRange[0])) / (yRange[1] - yRange[0]);
  /** @type {(x0: number, y0: number, x1: number, y1: number) => void} */
  const rule = (x0, y0, x1, y1) =>
    line(context, [
      [x0, y0],
      [x1, y1],
    ]);

  Object.assign(context, { fillStyle: color("muted"), textAlign: "right", textBaseline: "middle" });
  for (const { value, text } of yTicks) {
    setPen(sheet, { color: value === 0 ? "muted" : "grid", opacity: value === 0 ? 0.5 : 1 });
    rule(left, toY(value), right, toY(value));
    context.globalAlpha = 1;
    context.fillText(text, left - 5, toY(value));
  }
  context.textAlign = "center";
  setPen(sheet, { color: "grid" });
  const across = xRange.map((x) => x * factor);
  for (const { value, text } of ticksAcross(sheet, across, right - left, plot.x)) {
    const x = toX(value / factor);
    rule(x, top, x, bottom);
    const last = width - context.measureText(text).width / 2;
    context.fillText(text, Math.min(x, last), bottom + 13 * labelScale);
  }
  setPen(sheet, { color: "muted" });
  rule(left, top, left, bottom);
  rule(left, bottom, right, bottom);
  return {
    scale,
    spatial: false,
    project: (point) => [toX(point[0]), toY(point[1]), 0],
    box: [left, top, right - left, bottom - top],
  };
}
