/** A map of times, from coarse blocks to fine ones. */

/** @import { Picture, Survey } from "./types.js" */
import { html } from "../dom.js";
import { formatNumber } from "../format.js";

const CELLS = 256;
const COARSEST = 32; // cells along the side of a block
const RUNS_A_JOB = 160;
const TOLERANCE = 1e-7;

/** @returns {Generator<number[], undefined>} Column, row and side of each block; no cell comes twice. */
function* blocks() {
  for (let side = COARSEST; side >= 1; side /= 2) {
    for (let row = 0; row < CELLS; row += side) {
      for (let column = 0; column < CELLS; column += side) {
        if (side === COARSEST || (row | column) & side) yield [column, row, side];
      }
    }
  }
}

/**
 * From 0 to 1, on a logarithmic scale.
 * @param {Survey} survey
 * @param {number} time
 */
function lateness({ earliest, duration }, time) {
  return Math.log(Math.max(time, earliest) / earliest) / Math.log(duration / earliest);
}

/**
 * @param {Survey} survey
 * @param {number} time
 */
function colorOf(survey, time) {
  const place = Math.min(lateness(survey, time), 0.9999) * (survey.ramp.length - 1);
  const [from, to] = survey.ramp.slice(Math.floor(place));
  const channel = (/** @type {string} */ hex, /** @type {number} */ i) => parseInt(hex.slice(i, i + 2), 16);
  return `rgb(${[1, 3, 5].map((i) => channel(from, i) + (place % 1) * (channel(to, i) - channel(from, i)))})`;
}

/** @param {Survey} survey */
export function colorBar(survey) {
  const first = Math.floor(Math.log10(survey.earliest));
  const ticks = [0, 1, 2]
    .flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** (first + power)))
    .filter((time) => survey.earliest <= time && time <= survey.duration)
    .map((time) => html("span", { style: `left:${100 * lateness(survey, time)}%` }, formatNumber(time)));
  const ramp = html("span", { class: "pl-ramp", style: `--ramp:${survey.ramp}` }, ...ticks);
  return html("div", { class: "pl-colorbar" }, `${survey.name} à t (s)`, ramp);
}

/**
 * @param {Survey} survey
 * @param {number[][]} ranges Of x and y.
 * @param {(point: number[]) => number[]} parametersAt
 * @returns {Picture}
 */
export function timeMap(survey, [[left, right], [bottom, top]], parametersAt) {
  const image = html("canvas", { width: CELLS, height: CELLS });
  const pen = /** @type {CanvasRenderingContext2D} */ (image.getContext("2d"));
  const waiting = blocks();
  /** @type {{some: number[][], runs?: number[][][]}[]} Painted in this order: a coarse job may end last. */
  const asked = [];
  const center = (/** @type {number[]} */ [column, row]) => [
    left + ((column + 0.5) / CELLS) * (right - left),
    top - ((row + 0.5) / CELLS) * (top - bottom),
  ];
  const job = (/** @type {number[][]} */ runs) => ({
    runs,
    duration: survey.duration,
    tolerance: TOLERANCE,
    once: true,
  });
  let known = 0;

  /** @type {(block: number[], time: number | undefined) => void} */
  function fill([column, row, side], time) {
    known++;
    if (time === undefined || Number.isNaN(time)) return pen.clearRect(column, row, side, side);
    pen.fillStyle = colorOf(survey, time);
    pen.fillRect(column, row, side, side);
  }

  return {
    next() {
      const some = Array.from({ length: RUNS_A_JOB }, () => waiting.next().value).filter(
        (each) => each !== undefined,
      );
      if (!some.length) return undefined;
      const batch = asked[asked.push({ some }) - 1];
      return {
        job: job(some.map((block) => parametersAt(center(block)))),
        done(runs) {
          batch.runs = runs;
          for (; asked[0]?.runs; asked.shift()) {
            asked[0].runs.forEach(([first], i) => fill(asked[0].some[i], first?.[0]));
          }
        },
      };
    },
    jobFor: (parameters) => ({ ...job([parameters]), tolerance: 1e-11 }),
    snap: ([x, y]) =>
      center(
        [(x - left) / (right - left), (top - y) / (top - bottom)].map((share) => Math.floor(share * CELLS)),
      ),
    paint({ context }, { box }) {
      Object.assign(context, { globalAlpha: 1, imageSmoothingEnabled: known === CELLS * CELLS });
      context.drawImage(image, ...box);
    },
    describe(chosen) {
      const share = Math.floor((100 * known) / CELLS ** 2);
      const [time] = chosen?.[0] ?? [];
      const said =
        time === undefined
          ? `pas avant ${formatNumber(survey.duration)}\u00a0s`
          : `${formatNumber(time, 3)}\u00a0s`;
      return [
        chosen ? `${survey.name}\u00a0: ${said}` : "",
        share < 100 ? `calcul\u00a0: ${share}\u00a0%` : "",
      ];
    },
  };
}
