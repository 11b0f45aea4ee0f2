/** The data that Python describes a question with, and what the modules of this folder pass around. */

/**
 * @typedef {{name: string, label: string, unit: string}} Letter A symbol that a formula may use.
 * @typedef {{data: number[], expected: number, mistakes: number[]}} Variant `data` as shown, the rest in SI.
 * @typedef {{kind: "choice", correct: boolean[], several: boolean}} ChoiceSpec
 * @typedef {{kind: "number", unit: string, factor: number, tolerance: number, variants: Variant[], dataUnits: string[]}} NumberSpec
 * @typedef {{kind: "formula", answer: string, symbols: Letter[], points: number[][], mistakes: string[]}} FormulaSpec
 * @typedef {{id: string} & (ChoiceSpec | NumberSpec | FormulaSpec | StrokesSpec)} QuestionSpec
 */

/**
 * @typedef {0 | 1 | null} Stroke At the tail of a bond, at its head, or not placed.
 * @typedef {object} StrokesSpec
 * @property {"strokes"} kind
 * @property {{kind: string, name: string, derivative: boolean}[]} nodes `derivative`: the statement imposes it.
 * @property {{ends: number[], start: number[], end: number[]}[]} bonds The ranks of two nodes, and two points.
 * @property {number} unavoidable How many other stores must be in derivative causality.
 */

/**
 * A formula as it was read. A symbol is known by its rank among the question's.
 * @typedef {{type: "number", value: number, text: string}
 *   | {type: "symbol", index: number, text: string}
 *   | {type: "negate", operand: Tree}
 *   | {type: "call", name: string, operand: Tree}
 *   | {type: "+" | "-" | "*" | "/" | "^", left: Tree, right: Tree}} Tree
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

export {};
