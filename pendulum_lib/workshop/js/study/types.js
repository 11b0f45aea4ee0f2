/** What the stages of workshop/study answer. */

/**
 * @typedef {{kind: "paragraph", text: string, tone: string, title: string}
 *   | {kind: "heading", text: string}
 *   | {kind: "formula", pieces: string[]}
 *   | {kind: "legend", entries: {tex: string, text: string}[]}
 *   | {kind: "fold", text: string, blocks: Block[], asks: string}
 *   | {kind: "figure", markup: string}
 *   | {kind: "player", spec: any}} Block
 */

/**
 * A list if it has `options`, each a value and its words. Otherwise a text to type.
 * @typedef {{name: string, label: string, options?: [string, string][], value?: string, placeholder?: string}} Field
 */

/** @typedef {{text: string, strokes: Record<string, "head" | "tail" | "both">}} Step */

/**
 * Only the causality has a `state`, unless another stage fails.
 * @typedef {object} Answer
 * @property {Block[]} blocks
 * @property {Field[]} [fields]
 * @property {"sound" | "unfinished" | "conflict" | "faulty"} [state]
 * @property {string} [summary]
 * @property {string} [note]
 * @property {Record<string, any>} [marks]
 * @property {Step[]} [steps]
 */

/** @typedef {import("../editor/editor.js").GraphEditor} Editor */

export {};
