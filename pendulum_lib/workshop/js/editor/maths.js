/** Labels as the book sets them: italic letters, Greek, indices and powers. */

import { html, svg } from "../../../widgets/js/dom.js";
import { unambiguous } from "./formulas.js";

/**
 * `level` is -1 in an index and 1 in a power. `gap` is the space before the run, in em.
 * @typedef {{ text: string, face: keyof typeof FACES, level: number, gap: number }} Run
 */

// MathJax declares the first of each, in the pages that load it.
const SERIF = '"Latin Modern Roman", "Times New Roman", Times, serif';
const FACES = {
  upright: { family: `MJXTEX, ${SERIF}`, style: "normal", weight: "normal" },
  italic: { family: `MJXTEX-I, ${SERIF}`, style: "italic", weight: "normal" },
  bold: { family: `MJXTEX-B, ${SERIF}`, style: "normal", weight: "bold" },
};
const GREEK_NAMES = `alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho
  varsigma sigma tau upsilon phi chi psi omega`.split(/\s+/);
const TOKEN =
  /(?:\*\*|\^)\s*(-?[\p{L}\p{N}_.]+)|\d+\.?\d*(?:e-?\d+)?|([\p{L}_][\p{L}\p{N}_]*)(\s*\()?|\*\*|\S/gu;
const LONGEST_LABEL = 36;
const [SMALL, THIN] = [0.72, 0.17];

/** @param {string} word */
function greek(word) {
  const rank = GREEK_NAMES.indexOf(word[0].toLowerCase() + word.slice(1));
  return rank < 0 ? word : String.fromCharCode((/^[A-Z]/.test(word) ? 0x391 : 0x3b1) + rank);
}

/**
 * A node in a sentence.
 * @type {(node: { kind: string, label: string }) => string}
 */
export function spoken({ kind, label }) {
  const text = unambiguous(shortened(label)).replace(/[A-Za-z]+/g, greek);
  return label ? `${kind}:${text.replace(/\*\*/g, "^").replace(/\*/g, "·")}` : kind;
}

/**
 * With the unbreakable spaces of French.
 * @type {(sentence: string) => string}
 */
export const unbroken = (sentence) => sentence.replace(/ ([:;»])/g, "\u00a0$1").replace(/« /g, "«\u00a0");

/** @type {(label: string) => string} */
const shortened = (label) => (label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 4)}…` : label);

/** @type {(text: string, face?: Run["face"], gap?: number, level?: number) => Run} */
export const run = (text, face = "upright", gap = 0, level = 0) => ({ text, face, level, gap });

/** @type {(word: string, level: number) => Run} */
function letter(word, level) {
  const text = greek(word);
  const isItalic = level ? /^[A-Za-zα-ω]$/.test(text) : !/^[Α-Ω]/.test(text);
  return run(text, isItalic ? "italic" : "upright", 0, level);
}

/** @type {(name: string) => Run[]} */
function nameRuns(name) {
  const [, stem, digits, suffix] = /^(\p{L}+)(\d*)(.*)$/u.exec(name) ?? [];
  if (!stem) return [run(name)];
  const words = [digits, ...suffix.split("_")].filter(Boolean);
  return [
    letter(stem, 0),
    ...words.flatMap((word, i) => [...(i ? [run(",", "upright", 0, -1)] : []), letter(word, -1)]),
  ];
}

/** @type {(label: string) => Run[]} */
export function labelRuns(label) {
  /** @type {Run[]} */
  const runs = [];
  let gap = 0;
  for (const [token, power, name, call] of unambiguous(shortened(label)).matchAll(TOKEN)) {
    if (token === "*") {
      gap = THIN;
      continue;
    }
    if (gap && /^[\d-]/.test(token)) runs.push(run("⋅", "upright", 0.1));
    const sign = { "-": "−", "**": "^", ",": ";" }[token] ?? token.replace(".", ",");
    const plain = power ? [letter(power.replace("-", "−").replace(".", ","), 1)] : [run(sign)];
    const added = call ? [run(`${name}(`)] : name ? nameRuns(name) : plain;
    const isOperator = /^[+−]$/.test(sign) && runs.length > 0 && !runs.at(-1)?.text.endsWith("(");
    added[0].gap = isOperator ? THIN : gap;
    gap = 0;
    runs.push(...added);
    if (isOperator || sign === ";") runs.push(run("\u200a"));
  }
  return runs;
}

/** @type {CanvasRenderingContext2D | null} */
let ruler = null;
/** Forgotten when a font arrives. @type {Map<string, number>} */
export const widths = new Map();

/** @type {(runs: Run[], size: number) => number} */
export function widthOf(runs, size) {
  const ems = runs.map(({ text, face, level, gap }) => {
    const key = `${face} ${text}`;
    if (!widths.has(key)) {
      ruler ??= /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
      ruler.font = `${FACES[face].style} ${FACES[face].weight} 100px ${FACES[face].family}`;
      widths.set(key, ruler.measureText(text).width / 100);
    }
    return gap + (widths.get(key) ?? 0) * (level ? SMALL : 1);
  });
  return size * ems.reduce((sum, each) => sum + each, 0);
}

/** @type {(face: Run["face"]) => string} */
const styleOf = (face) =>
  `font-family:${FACES[face].family};font-style:${FACES[face].style};font-weight:${FACES[face].weight}`;

/**
 * Centred on a point.
 * @type {(runs: Run[], size: number, centre: number[], color: string) => SVGTextElement}
 */
export function svgText(runs, size, [x, y], color) {
  let drop = 0;
  const spans = runs.map(({ text, face, level, gap }) => {
    const dy = size * [0.2, 0, -0.38][level + 1] - drop;
    drop += dy;
    const sizes = {
      dx: (gap * size).toFixed(1),
      dy: dy.toFixed(1),
      "font-size": (level ? SMALL * size : size).toFixed(1),
    };
    return svg("tspan", { ...sizes, style: styleOf(face) }, new Text(text));
  });
  const place = { x: x.toFixed(1), y: (y + 0.32 * size).toFixed(1), "text-anchor": "middle" };
  return svg("text", { ...place, style: `fill:${color}` }, ...spans);
}

/** @type {(runs: Run[]) => HTMLElement} */
export function htmlText(runs) {
  const spans = runs.map(({ text, face, level, gap }) => {
    const tag = /** @type {const} */ (["sub", "span", "sup"])[level + 1];
    return html(tag, { style: `${styleOf(face)};margin-left:${gap}em` }, text);
  });
  return html("span", { class: "pl-bg-maths" }, ...spans);
}
