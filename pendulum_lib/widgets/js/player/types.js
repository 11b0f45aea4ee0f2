/** The data that Python describes a player with, once its formulas are compiled. */

/** @import { InPlace } from "../motion/unrolled.js" */
/** @import { Law, Mode, Model, Scheme, Tables } from "../motion/types.js" */

/**
 * Time, parameters, states, outputs, then results: what every formula of a view reads.
 * @typedef {number[]} Values
 */

/** @typedef {(input: number[]) => number[]} Formula */

/**
 * @typedef {object} Quantity
 * @property {string} name
 * @property {string} label
 * @property {string} symbol
 * @property {string} unit The unit on screen.
 * @property {number} factor From SI to that unit.
 */

/**
 * @typedef {object} Range
 * @property {number} value
 * @property {[number, number]} slider
 * @property {number} increment
 * @property {[number | null, number | null]} domain
 * @property {boolean} strict
 * @property {string} remedy
 * @property {string[]} options If any, the value is the rank of one.
 * @property {boolean} onlyShows Whether it leaves the motion as it is.
 * @typedef {Quantity & Range} Parameter
 */

/**
 * Each kind has only some of the style properties: see scene/_shapes.py.
 * @typedef {object} Shape
 * @property {"path" | "disc" | "label" | "trace" | "surface"} kind
 * @property {(values: Values, u: number) => number[]} at Gives [visible, radius, x, y, z, x, y, z…].
 * @property {string} color
 * @property {number} opacity
 * @property {string | null} layer
 * @property {boolean} spills
 * @property {number} [samples]
 * @property {number} [width]
 * @property {boolean} [dashed]
 * @property {number | null} [fill]
 * @property {boolean} [head]
 * @property {number} [pixels]
 * @property {number | null} [seconds]
 * @property {string} [text]
 * @property {string} [legend]
 */

/**
 * @typedef {{azimuth: number, elevation: number}} Camera
 * @typedef {{at: Formula, names: string[], values: (values: Values, pointer: number[]) => number[]}} Handle
 * @typedef {{description: string, frame: Formula, camera: Camera | null, shapes: Shape[], handles: Handle[]}} Scene
 * @typedef {{name: string, unit: string, limits: Formula | null}} Axis
 * @typedef {{description: string, x: Axis, y: Axis, againstTime: boolean, shapes: Shape[], survey: Survey | null}} Plot
 * @typedef {{text: string, slots: Record<string, number>}} Opening A graph as a document of the workshop.
 * @typedef {{svg: string, opening: Opening | null, when: Formula, powers: Formula, channels: {start: number[], end: number[], name: string}[]}} Diagram
 * @typedef {{outlines: string[], formulas: Record<string, {box: number[], marks: number[][]}>}} Typeset
 */

/**
 * See scene/_surveys.py. `worker` is a script, and `program` the JSON that it starts from.
 * @typedef {Handle & {kind: "map" | "section", worker: string, program: string, duration: number} & Looks} Survey
 * @typedef {{name: string, ramp: string[], earliest: number, symmetric: boolean, seeds: number[][], colors: string[]}} Looks
 * @typedef {Model & {dot: Law} & Partial<InPlace>} Program
 * @typedef {{runs: number[][], duration: number, tolerance: number, once: boolean}} Job A run is its parameters.
 * @typedef {import("./painter.js").Viewpoint & {box: [number, number, number, number]}} Frame
 */

/**
 * What a survey draws. `chosen` holds the crossings of the motion being played, once they are known.
 * @typedef {object} Picture
 * @property {() => import("./crew.js").Task | undefined} next
 * @property {(parameters: number[]) => Job} jobFor
 * @property {(sheet: import("./canvas.js").Sheet, frame: Frame, chosen: number[][] | null, time: number) => void} paint
 * @property {(chosen: number[][] | null, time: number) => string[]} describe A result, and the progress.
 * @property {(point: number[]) => number[]} [snap] The point that a click stands for.
 * @property {() => number[][][]} [orbits] The crossings of each motion of a section.
 * @property {(seed: number[]) => void} [keep] Adds a motion that the reader chose.
 */

/**
 * @typedef {object} Spec
 * @property {string} name
 * @property {string} title
 * @property {Parameter[]} parameters
 * @property {{label: string, scale: number}[]} states
 * @property {Formula} initial Of the parameters, as are the next three.
 * @property {Formula} starts
 * @property {Formula} conditions
 * @property {Formula} results
 * @property {string[]} conditionTexts
 * @property {Mode[]} modes
 * @property {Record<string, Scheme>} schemes
 * @property {Tables} tables
 * @property {string} method
 * @property {number} step
 * @property {boolean} offersSchemes
 * @property {Scene | null} scene
 * @property {Diagram[]} diagrams
 * @property {Plot[]} plots
 * @property {Formula} duration
 * @property {number} speed
 * @property {boolean} loop
 * @property {boolean} waits
 * @property {string[]} sliders
 * @property {string[]} moreSliders
 * @property {(Quantity & {slots: number[]})[]} readouts
 * @property {Formula} regimes
 * @property {Formula} regimeMargins For those that last: negative until they hold, and less so as they near it.
 * @property {{text: string, lasts: boolean}[]} regimeSentences
 * @property {{name: string, value: Formula}[]} followers
 * @property {{name: string, label: string, shown: boolean}[]} layers
 * @property {{label: string, query: string}[]} presets
 * @property {Typeset} typeset
 */

/**
 * All that the reader can set.
 * @typedef {object} State
 * @property {Record<string, number>} parameters In SI units.
 * @property {string} method
 * @property {number} step
 * @property {number} time
 * @property {boolean} playing
 * @property {boolean} waiting For the reader's prediction: the curves do not show what is to come.
 * @property {boolean} slow
 * @property {string[]} layers
 * @property {Camera | null} camera
 * @property {number[] | null} window The centre of a map, and its zoom.
 * @property {number | null} bond The rank of the one whose power is read, once the reader has chosen.
 * @property {number[][]} orbits The starts of those that the reader added to the section.
 * @property {Settings | null} kept Those of the run kept for comparison.
 */

/** @typedef {Pick<State, "parameters" | "method" | "step">} Settings What decides a motion. */

/**
 * A part of the player: its element, and how to bring it up to date with the session.
 * @typedef {{element: HTMLElement, update: () => void}} Part
 */

export {};
