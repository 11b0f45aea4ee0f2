/** Sets each label beside its point, clear of the others. */

/** @import { Sheet } from "./canvas.js" */
/** @import { Typeset } from "./types.js" */
import { measure } from "./text.js";

/**
 * @typedef {{text: string, color: string, at: number[], side: number[]}} Label In pixels.
 * @typedef {{x: number, y: number, width: number, height: number}} Box Around its centre.
 */

// Each try is a turn from the side asked for, in radians, and a gap in pixels.
const TRIES = [4, 12, 22].flatMap((gap) => [0, 0.7, -0.7, 1.4, -1.4].map((turn) => [turn, gap]));

/**
 * @param {Sheet} sheet
 * @param {Typeset} typeset
 * @param {Label[]} labels
 * @param {Box[]} obstacles
 */
export function paintLabels(sheet, typeset, labels, obstacles) {
  const { context } = sheet;
  const taken = [...obstacles];
  context.globalAlpha = 1;
  context.setLineDash([]);
  for (const { text, color, at, side } of labels) {
    if (!(at[0] > -8 && at[0] < sheet.width + 8 && at[1] > -8 && at[1] < sheet.height + 8)) continue;
    const { width, height, draw } = measure(context, typeset, text);
    const centred = !(Math.hypot(side[0], side[1]) > 1e-6);
    const boxes = (centred ? [[0, 0]] : TRIES).map(([turn, gap]) => {
      const angle = Math.atan2(side[1], side[0]) + turn;
      const [dx, dy] = centred ? [0, 0] : [Math.cos(angle), Math.sin(angle)];
      const x = clamp(at[0] + dx * (gap + width / 2), width / 2 + 1, sheet.width - width / 2 - 1);
      const y = clamp(at[1] + dy * (gap + height / 2), height / 2 + 1, sheet.height - height / 2 - 1);
      return { x, y, width, height };
    });
    const box = boxes.find((each) => !taken.some((other) => overlap(each, other))) ?? boxes[0];
    taken.push(box);
    Object.assign(context, { fillStyle: sheet.color(color), strokeStyle: sheet.color("paper") });
    draw(box.x, box.y);
  }
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return 2 * Math.abs(a.x - b.x) < a.width + b.width + 4 && 2 * Math.abs(a.y - b.y) < a.height + b.height + 2;
}
