/** A graph as the book draws it (views/graphs/_drawing.py), with what Python has said of it. */

import { svg } from "../../../widgets/js/dom.js";
import { COLON, halfOf, nodeWords, spaced } from "./grid.js";
import { isEuler, isJunction, isModulated, isTwoPort } from "./kinds.js";
import { labelRuns, run, spoken } from "./maths.js";
import { integralsOf, reachedFrom, signalsOf, varyingNames } from "./names.js";
import { Sheet, direction, reach, shifted, words } from "./sheet.js";

/** @import { Bond, GraphNode, Outline } from "./outline.js" */
/** @import { Point, Words } from "./sheet.js" */
/**
 * @typedef {object} Marks
 * @property {Record<string, "head" | "tail" | "both">} [strokes] By bond number.
 * @property {number[]} [newest]
 * @property {number[]} [looped]
 * @property {string[]} [derivative]
 * @property {{ nodes?: string[], bonds?: number[], line?: number }} [faulty]
 * @property {Record<string, string[]>} [reads] The signals that each modulated element reads.
 * @property {Record<string, string[]>} [feeds] The integrals that each junction feeds.
 */

/** The light theme of palette.py, for a file that leaves the page. */
export const ON_PAPER = {
  paper: "#ffffff",
  ink: "#1f2937",
  muted: "#5f6b7c",
  solid1: "#1668b8",
  force: "#c81e4a",
  motion: "#007663",
  energy: "#7240c9",
};
const SIGNAL = 20;
/** Up, down, right, left, then the corners. */
const AROUND = [0, 0, 1, -1, 1, -1, 1, -1].map((x, i) => [x, [-1, 1, 0, 0, -1, -1, 1, 1][i]]);

/**
 * Under the bond, or to the right of an upright one.
 * @type {(along: Point) => Point}
 */
const barbSide = ([x, y]) => (x - 0.01 * y > 0 ? [-y, x] : [y, -x]);

/**
 * The centre of a box that touches another one on this side, or at this corner.
 * @type {(centre: Point, half: Point, side: Point, other: Point, gap: number) => Point}
 */
const past = (centre, half, side, other, gap) =>
  centre.map((at, i) => at + side[i] * (half[i] + other[i] + gap));

export class Drawing {
  /**
   * @param {Outline} outline
   * @param {(node: GraphNode) => Point} centreOf
   * @param {Marks} marks
   */
  constructor(outline, centreOf, marks, paint = (/** @type {string} */ role) => `var(--pl-${role})`) {
    this.centreOf = centreOf;
    this.marks = marks;
    this.sheet = new Sheet(paint);
    this.ends = new Map(outline.bonds.map((bond) => [bond, this.endsOf(bond)]));
    const { nodes, bonds } = outline;
    for (const node of nodes) this.node(node);
    for (const bond of bonds) this.bond(bond);
    for (const node of nodes.filter(isTwoPort)) this.ratio(node);
    this.signals(outline);
    for (const node of nodes) if (isJunction(node) && node.label) this.variable(node);
    for (const bond of bonds) this.number(bond);
    for (const node of nodes) if (marks.faulty?.nodes?.includes(node.name)) this.fault(node);
  }

  /** @type {(bond: Bond) => Point[]} */
  endsOf(bond) {
    const { tail, head } = bond;
    const [a, b] = [tail, head].map(this.centreOf);
    const along = direction(a, b);
    const twins = tail.bonds.filter((each) => each.tail === head || each.head === head);
    const aside = 18 * (twins.indexOf(bond) - (twins.length - 1) / 2);
    // A slanted stroke reaches back toward the text.
    const slant = 9 * Math.abs(along[0] * along[1]);
    const [from, to] = [tail, head].map(
      (node) => reach(halfOf(node), along) + (isJunction(node) ? 0 : slant),
    );
    const side = barbSide(along);
    return [shifted(a, [aside, side], [from, along]), shifted(b, [aside, side], [-to, along])];
  }

  /** @param {GraphNode} node */
  node(node) {
    const [{ sheet }, centre] = [this, this.centreOf(node)];
    const isDerivative = this.marks.derivative?.includes(node.name);
    const text = nodeWords(node, isDerivative ? "force" : "ink");
    const half = shifted(text.half, [1, [3, 3]]);
    if (isDerivative) sheet.frame(centre, half, `fill:${sheet.paint("force")};opacity:0.14`);
    if (isEuler(node)) sheet.frame(centre, [half[0] + 4, 13], `fill:none;stroke:${sheet.paint("muted")}`, 13);
    sheet.write(text, centre);
  }

  /** @param {Bond} bond */
  bond(bond) {
    const [{ sheet, marks }, [start, end]] = [this, this.ends.get(bond) ?? []];
    const along = direction(this.centreOf(bond.tail), this.centreOf(bond.head));
    const [side, gap] = [barbSide(along), bond.size > 1 ? 2.2 : 0];
    const washes = { force: marks.faulty?.bonds, solid1: marks.newest, energy: marks.looped };
    const wash = Object.entries(washes).find(([, numbers]) => numbers?.includes(bond.number))?.[0];
    const role = wash ?? (marks.derivative?.includes(bond.head.name) ? "force" : "ink");
    if (wash) sheet.wash([start, end], wash);
    const tip = shifted(end, [-gap, side]);
    sheet.line(
      [shifted(start, [-gap, side]), tip, shifted(tip, [-12 - gap, along], [6 + 1.9 * gap, side])],
      role,
    );
    if (gap) sheet.line([shifted(start, [gap, side]), shifted(end, [gap, side], [-6, along])], role);
    const stroke = marks.strokes?.[bond.number];
    for (const [name, at] of Object.entries({ head: end, tail: start })) {
      const [from, to] = [-1, 1].map((sign) => shifted(at, [sign * (8 + gap), side]));
      // Its room is kept in any case, so that no label moves when a stroke comes.
      sheet.reserveLine([from, to]);
      // Components that disagree get half a stroke at each end.
      if (stroke === name || stroke === "both") sheet.line([from, stroke === name ? to : at], role, 2.2);
    }
    if (wash === "force") this.warning(shifted(start, [0.45, shifted(end, [-1, start])]));
  }

  /** @param {GraphNode} node */
  ratio(node) {
    const [centre, own, runs] = [this.centreOf(node), nodeWords(node).half, spaced(node.label)];
    const [after, alone, before] = [[run(":"), ...runs], labelRuns(node.label || "?"), [...runs, COLON]].map(
      (each) => words(each, 15.5),
    );
    const [height, aside] = [own[1] + alone.half[1] + 12, alone.half[0] + 12];
    const offsets = [0, 1, -1].flatMap((shift) => [-1, 1].map((down) => [shift * aside, down * height]));
    const { text, at } = this.sheet.clearest([
      { text: after, at: past(centre, own, [1, 0], after.half, 3) },
      ...offsets.map((offset) => ({ text: alone, at: shifted(centre, [1, offset]) })),
      { text: before, at: past(centre, own, [-1, 0], before.half, 4) },
    ]);
    this.sheet.write(text, at);
    for (const dot of at[0] === centre[0] ? [4, 8.5] : []) {
      const point = shifted(centre, [Math.sign(at[1] - centre[1]), [0, own[1] + dot]]);
      this.sheet.line([point, shifted(point, [0.1, [1, 0]])], "ink", 1.7);
    }
  }

  /**
   * Until Python has said which signals there are, the names in the formulas tell.
   * @param {Outline} outline
   */
  signals(outline) {
    const [varying, common, { reads, feeds }] = [varyingNames(outline), signalsOf(outline), this.marks];
    for (const node of outline.nodes) {
      const named = isModulated(node) || isEuler(node) ? [...reachedFrom(outline, [node.label])] : [];
      const guessed = isJunction(node)
        ? integralsOf(outline, common.get(node)).map(({ name }) => name)
        : named.filter((name) => varying.has(name)).sort();
      const told = isJunction(node) ? feeds : reads;
      const names = told ? (told[node.name] ?? []) : guessed;
      if (names.length) this.signal(node, names);
    }
  }

  /**
   * A full arrow, from the names to a modulated element, or from a junction to its integrals.
   * @type {(node: GraphNode, names: string[]) => void}
   */
  signal(node, names) {
    const [{ sheet }, centre, leaves] = [this, this.centreOf(node), isJunction(node)];
    const listed = names.flatMap((name, i) => (i ? [run(","), ...spaced(name)] : spaced(name)));
    const text = words(leaves ? [run("∫"), run("→"), ...listed] : listed, 14.5, "solid1");
    const options = AROUND.map((side, rank) => {
      const along = direction([0, 0], side);
      const near = shifted(centre, [reach(halfOf(node), along), along]);
      const far = shifted(near, [rank < 4 ? SIGNAL : 1.4 * SIGNAL, along]);
      const penalty = 3 * sheet.crowding(shifted(far, [-SIGNAL / 3, along]), [5, 5]);
      return { near, far, text, penalty, at: past(far, [0, 0], side, text.half, 2.5) };
    });
    const { near, far, at } = sheet.clearest(options);
    const [start, end] = leaves ? [near, far] : [far, near];
    const along = direction(start, end);
    const barbs = [3.5, -3.5].map((aside) => shifted(end, [-7, along], [aside, barbSide(along)]));
    sheet.line([start, shifted(end, [-7, along])], "solid1", 1.1);
    sheet.line([end, ...barbs, end], "solid1", 1, true);
    sheet.write(text, at);
  }

  /** @param {GraphNode} node */
  variable(node) {
    const text = words(labelRuns(node.label), 15, node.kind === "1" ? "motion" : "force");
    const centre = this.centreOf(node);
    // Outside the ring of a selected junction.
    const ring = (/** @type {Point} */ [x, y]) => (x && y ? [10, 10] : [16, 16]);
    const spots = [1, 6, 12, 19].flatMap((gap) =>
      AROUND.map((side) => past(centre, ring(side), side, text.half, gap)),
    );
    const padded = { ...text, half: shifted(text.half, [1, [3, 0]]) };
    this.sheet.write(text, this.sheet.clearest(spots.map((at) => ({ at, text: padded }))).at);
  }

  /** @param {Bond} bond */
  number(bond) {
    const [text, [start, end]] = [
      words([run(String(bond.number))], 13.5, "muted"),
      this.ends.get(bond) ?? [],
    ];
    const side = barbSide(direction(start, end));
    const away =
      text.half[0] * Math.abs(side[0]) + text.half[1] * Math.abs(side[1]) + (bond.size > 1 ? 7.5 : 5);
    const spots = [0, 6].flatMap((more) =>
      [0.5, 0.35, 0.65].flatMap((share) =>
        [-1, 1].map((sign) =>
          shifted(start, [share, shifted(end, [-1, start])], [sign * (away + more), side]),
        ),
      ),
    );
    this.sheet.write(text, this.sheet.clearest(spots.map((at) => ({ at, text }))).at);
  }

  /** @param {GraphNode} node */
  fault(node) {
    const [{ sheet }, centre, half] = [this, this.centreOf(node), shifted(halfOf(node), [-1, [3, 3]])];
    sheet.frame(centre, half, `fill:none;stroke:${sheet.paint("force")};stroke-width:1.6`);
    const text = { ...words([], 0), half: [7, 7] };
    const corners = AROUND.slice(4).map((side) => ({ text, at: past(centre, half, side, text.half, -3) }));
    this.warning(sheet.clearest(corners).at);
  }

  /** @param {Point} at */
  warning(at) {
    this.sheet.frame(at, [7.5, 7.5], `fill:${this.sheet.paint("force")}`, 7.5);
    this.sheet.write(words([run("!", "bold")], 13, "paper"), at);
    this.sheet.reserve(at, [7.5, 7.5]);
  }
}

/** @type {(outline: Outline, centreOf: (node: GraphNode) => Point, marks: Marks) => string} */
export function standalone(outline, centreOf, marks) {
  const { sheet } = new Drawing(outline, centreOf, marks, (role) => ON_PAPER[/** @type {"ink"} */ (role)]);
  if (!outline.nodes.length) sheet.stretch([0, 0], [0, 0]);
  const { left, top, right, bottom } = sheet.box;
  const [x, y, width, height] = [left - 12, top - 12, right - left + 24, bottom - top + 24].map(Math.round);
  const bonds = outline.bonds.map(({ tail, head }) => `${spoken(tail)} vers ${spoken(head)}`);
  const picture = svg(
    "svg",
    { width, height, viewBox: [x, y, width, height].join(" "), role: "img", style: "font-synthesis:none" },
    svg("title", {}, new Text(`Bond graph. Liens : ${bonds.join(" ; ")}.`)),
    svg("rect", { x, y, width, height, fill: ON_PAPER.paper }),
    sheet.washes,
    sheet.ink,
  );
  // XML has no way to write most control characters.
  return new XMLSerializer().serializeToString(picture).replace(/\p{Cc}/gu, " ");
}
