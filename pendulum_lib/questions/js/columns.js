/** A vector typed as a column with its basis, « (a ; b ; c)_1 », is rewritten as a x1 + b y1 + c z1. */

import { ARROW } from "./latex.js";
import { Unreadable, quoted } from "./reading.js";

const LATEX_COLUMN = /\\begin\{([pbv]?matrix|array)\}(?:\{[lcr]\})?(.*?)\\end\{\1\}/gs;
const BASIS =
  /^(?:_| ?(?:dans|en) (?:la )?(?:base )?| ?(?=[BbR]_?\{?\d))(\{)?(?:[BbR]_?(?=[\d{]))?(?:\{(\w+)\}|(\d+|[a-zA-Z]+))(?:\})?/;
const TRIPLE = /^_\{?\(?x\u20d7?_?\{?(\w+)\}?, ?y\u20d7?_?\{?\1\}?, ?z\u20d7?_?(?:\{\1\}|\1)\)?\}?/;

/**
 * LaTeX's columns, on one line.
 * @param {string} text As typed.
 */
export function withColumnsFlat(text) {
  return text
    .replace(LATEX_COLUMN, (_, __, rows) => `(${rows.replace(/\\\\\s*$/, "").replaceAll("\\\\", ";")})`)
    .replace(/\\left[([]\s*(\([^;]*;[^;]*;[^;]*?\))\s*\\right[)\]]/g, "$1");
}

/**
 * @param {string} text Normalised.
 * @param {{name: string}[]} bases
 * @returns {string}
 */
export function inUnitVectors(text, bases) {
  /** @type {number[][]} For each open bracket, its place and those of the separators in it. */
  const open = [];
  for (let at = 0; at < text.length && bases.length; at++) {
    if ("([{".includes(text[at])) open.push([at]);
    if (";,".includes(text[at])) open.at(-1)?.push(at);
    const [start, ...marks] = (")]}".includes(text[at]) && open.pop()) || [];
    const after = text.slice(at + 1);
    const named = TRIPLE.exec(after) ?? BASIS.exec(after);
    const cuts = separators(text, marks, /^(?:_| ?dans| ?en )/.test(after));
    const isApplied = /[\p{L}\p{M}\d}]/u.test(text[start - 1] ?? "") && /^ ?=/.test(after);
    if (cuts.length !== 2 || isApplied) continue;
    const basis = basisOf(named?.findLast(Boolean), bases);
    const terms = [start, ...cuts].map(
      (from, i) => `(${text.slice(from + 1, cuts[i] ?? at)})${"xyz"[i]}${ARROW}_${basis}`,
    );
    const rest = inUnitVectors(after.slice(named?.[0].length), bases);
    return `${text.slice(0, start)}(${terms.join("+")})${rest}`;
  }
  return text;
}

/**
 * A comma between two digits is decimal, unless a column needs it, as in « (0,0,a)_1 ».
 * @param {string} text
 * @param {number[]} marks The places of the commas and the semicolons in one bracket.
 * @param {boolean} isColumn Whether a basis follows it beyond doubt.
 */
function separators(text, marks, isColumn) {
  const semicolons = marks.filter((at) => text[at] === ";");
  if (semicolons.length) return semicolons;
  if (isColumn && marks.length === 2) return marks;
  return marks.filter((at) => !/^\d,\d$/.test(text.slice(at - 1, at + 2)));
}

/**
 * @param {string | undefined} name
 * @param {{name: string}[]} bases
 */
function basisOf(name, bases) {
  const names = bases.map((basis) => basis.name);
  if (name && names.includes(name)) return name;
  throw new Unreadable(
    name
      ? `Il n’y a pas de base ${quoted(name)}. Les bases sont ${names.join(", ")}.`
      : `Donnez la base de cette colonne, comme (a ; b ; c)_${names.at(-1)}.`,
  );
}
