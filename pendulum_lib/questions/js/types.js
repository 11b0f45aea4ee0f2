/** The data that Python describes a question with, and what the modules of this folder pass around. */

/**
 * @typedef {{name: string, label: string, unit: string, tex?: string, vector?: boolean, alias?: string}} Letter
 *   A symbol or a unit vector, which `tex` prints. `alias` is another name for it.
 * @typedef {object} Scope What the names in an answer mean.
 * @property {Letter[]} symbols Those of a formula, or the data of a number.
 * @property {Letter[]} [others] The rest of the model, which only the steps of a chain may use.
 * @property {Letter & {of?: string, motion?: string}} [unknown] What is asked; what a moment is of, as
 *   « A,1/0 », or an energy, as « 1+2/0 ».
 * @property {string[]} [variables] The symbols of which it is a function. For a number, any of the data.
 * @property {string} [axis] The vector on which it is a component.
 * @property {boolean} [positive] Whether it is by nature.
 * @property {number} [at] The time at which it is asked.
 * @property {number} [longest] How many characters may be typed, where the answer is long.
 */

/**
 * A point has the values of the symbols, then of the others, of which the last may have none.
 * @typedef {{data: number[], point: number[], expected: number, mistakes: number[], givens: string[], answer: string}} Variant
 *   `data` is in the units shown, the other numbers in SI; `givens` and `answer` are the texts shown.
 * @typedef {{kind: "choice", correct: boolean[], several: boolean}} ChoiceSpec
 * @typedef {Scope & {kind: "number", unit: string, factor: number, tolerance: number, variants: Variant[]}} NumberSpec
 * @typedef {Scope & {kind: "formula", answer: string, points: number[][], data: (number | null)[], mistakes: string[], unit?: string, tied?: boolean, unitless?: boolean, eitherSign?: number[]}} FormulaSpec
 *   `data`: the model's own value of each symbol that is no variable. `unitless`: the symbols' units are not known.
 *   `unit`: the answer's, where the symbols' units were inferred and are trusted only if they give it.
 *   `eitherSign`: the ranks of symbols that are positive at every point, though nothing says they must be.
 * @typedef {{id: string} & (ChoiceSpec | NumberSpec | FormulaSpec | SpatialSpec | StrokesSpec | IsolationSpec)} QuestionSpec
 */

/**
 * The formulas are in the author's names, with x⃗_1 for a unit vector.
 * @typedef {object} SpatialSpec
 * @property {"vector" | "torsor" | "matrix"} kind
 * @property {string} name In LaTeX.
 * @property {Letter[]} symbols
 * @property {Letter[]} [others] The rest of the mechanism, which no answer may use.
 * @property {boolean} [products] False if the result may keep no product of two vectors.
 * @property {number[][]} points The symbols' values, in states that the mechanism can take.
 * @property {{name: string, vectors: string[]}[]} bases Each by its vectors in those before. The first has none.
 * @property {{name: string, position?: string, solid?: string}[]} places The named points.
 * @property {string} [at] The one at which a torsor and its mistakes are reduced.
 * @property {string[]} answer Its parts: a vector, a resultant and a moment, or the upper entries row by row.
 * @property {string[][]} mistakes
 * @property {string[]} [units] Of each part. By default, they follow from those of the symbols.
 * @property {boolean} unitless Whether these are not known.
 * @property {boolean} [tied] Whether some rates follow from others.
 * @property {number} longest
 */

/** @typedef {{point: number[], axes: number[][]}} State By the rank of a symbol: its value, or its components. */

/**
 * @typedef {0 | 1 | null} Stroke At the tail of a bond, at its head, or not placed.
 * @typedef {[number, Stroke][]} Strokes Each after the rank of its bond.
 * @typedef {object} StrokesSpec
 * @property {"strokes"} kind
 * @property {string} id
 * @property {{name: string}[]} nodes
 * @property {{ends: number[], start: number[], end: number[]}[]} bonds The ranks of two nodes, and two points.
 * @property {{strokes: Strokes, most: number, message: string[]}[]} rules At `most` so many of these strokes may be
 *   placed. The bonds at fault are named between the parts of the message.
 * @property {{strokes: Strokes, name: string, advice: string}[]} stores With their strokes of derivative causality.
 * @property {number} unavoidable How many of those must be placed.
 */

/**
 * Unknowns are known by their ranks. A set of solids has the row m − 1, where bit i of m stands for solid i.
 * @typedef {object} IsolationSpec
 * @property {"isolation"} kind
 * @property {{radius: number, solids: {name: string, at: number[]}[], lines: {ends: string[], name: string, points: number[][]}[]}} graph
 * @property {number} axes How many are offered.
 * @property {number[][]} cut For each set, the unknowns that cross its border.
 * @property {number[][]} table For each set, the ranks of outcomes: the TEC, the TRD by axis, the TMD by point and axis.
 * @property {{left: number[], mistake: number | null}[]} outcomes The unknowns that remain, and the hint if it is wrong.
 */

/**
 * A formula as it was read. A symbol is known by its rank in a point; a foreign one is not the model's.
 * A product with vectors may have a `sign`, and is `bracketed` if it was typed in parentheses.
 * @typedef {"∧" | "×" | "·"} Sign
 * @typedef {{type: "number", value: number, text: string, size?: number}
 *   | {type: "symbol", index: number, text: string, vector?: boolean}
 *   | {type: "unknown", text: string}
 *   | {type: "foreign", text: string}} Leaf
 * @typedef {Leaf
 *   | {type: "negate", operand: Tree}
 *   | {type: "call", name: string, operand: Tree}
 *   | {type: "+" | "-" | "*" | "/" | "^", left: Tree, right: Tree, sign?: Sign, bracketed?: boolean}} Tree
 * @typedef {{tree: Tree, usual: boolean}} Reading `usual` if the rules or common handwriting read it so.
 */

/**
 * An answer that is "unclear" is not counted. `mistake` is the rank of a mistake that the author foresaw.
 * @typedef {{outcome: "right" | "wrong" | "unclear", message: string, mistake?: number}} Verdict
 */

/**
 * The part of a question that depends on its kind.
 * @typedef {object} Entry
 * @property {() => Verdict} judge
 * @property {() => void} restart Clears the answer, and draws new data if there are any.
 * @property {string} [redraws] The label of the button that restarts, if that is always of use.
 * @property {() => void} [explain] Called when the solution is shown.
 */

/**
 * One that places the question's controls itself, and gives its verdicts when it has them.
 * @typedef {{buttons: HTMLElement[], verdict: HTMLElement, warning: HTMLElement, conclude: (verdict: Verdict) => void}} Controls
 * @typedef {Omit<Entry, "judge"> & {frame: (controls: Controls) => void}} FramedEntry
 */

/**
 * See live/task.py. `slots` names the values that the player's formulas read.
 * @typedef {{stub: string, moves: string[], reads: string[], writes: string[]}} Task
 * @typedef {{id: string, title: string, task: Task, slots: string[], approximate: boolean}} CodeSpec
 */

/**
 * See workshop/judging/. A response holds the equations of the reader's graph, and names the values that they give.
 * @typedef {{letters: Record<string, unknown>, measured: object, integrals: object, formulas: object}} GraphTask
 * @typedef {{id: string, title: string, task: GraphTask, stub: string, slots: string[], curves: string[]}} GraphSpec
 * @typedef {{player: unknown, slots: string[]}} GraphResponse
 */

export {};
