/** What widgets/_motion.py says of a system. Each module here follows its namesake in simulation/. */

/**
 * Of time, state, parameters and the cells of the switches; then a direction, or factors near 1.
 * @typedef {(t: number, y: number[], p: number[], c?: number[], more?: number[]) => number[]} Law
 */

/**
 * @typedef {object} ModeEvent
 * @property {string} name
 * @property {string} label
 * @property {number} direction
 * @property {boolean} stops
 * @property {boolean} resets
 * @property {Law} reset
 * @property {number} next
 */

/**
 * @typedef {object} Mode
 * @property {string} label
 * @property {Law} rates
 * @property {Law} outputs
 * @property {Law} watched The guards, the surfaces of the switches, then the gauges.
 * @property {Law} slopes
 * @property {Law} shakenRates
 * @property {Law} shakenWatched
 * @property {Law} verdicts For each implicit solve, 0 or the rank of its fault from 1.
 * @property {string[][]} faults
 * @property {boolean[]} periodic For each switch.
 * @property {number[]} norms The switches that watch a norm. Their widths follow the parameters.
 * @property {number[][]} limits For each gauge.
 * @property {ModeEvent[]} events
 */

/**
 * @typedef {{label: string, a: number[][], b: number[]}} Scheme
 * @typedef {{a: number[][], c: number[], d: number[][], estimates: number[][]}
 *   & Record<"caution" | "result" | "order", number>} ExplicitTable
 * @typedef {Record<"nodes" | "probes", number[]>
 *   & Record<"fit" | "table" | "gains" | "slopes" | "eigenvalues" | "back", number[][]>
 *   & {into: number[][][]}} ImplicitTable
 * @typedef {{nodes: number[], fit: number[][], bounds: number[][]}} ScanTable
 */

/**
 * Every constant of the integrator: no module here has one of its own.
 * @typedef {object} Tables
 * @property {Record<string, number>} tuning The thresholds of simulation/tuning.py, and the browser's own.
 * @property {ExplicitTable} explicit
 * @property {ImplicitTable} implicit
 * @property {ScanTable} scan
 * @property {number[][]} patterns
 * @property {number[]} glances
 */

/**
 * @typedef {object} Model
 * @property {Tables} tables
 * @property {{label: string, scale: number}[]} states
 * @property {(p: number[]) => number[]} initial
 * @property {(p: number[]) => number[]} starts
 * @property {Mode[]} modes
 */

/**
 * @typedef {object} Field
 * @property {boolean} sticks A norm is within its width, which makes the equations stiff.
 * @property {(t: number, y: number[]) => number[][] | null} jacobian By columns, where finite differences would not do.
 * @property {(t: number, y: number[]) => number[]} rates
 * @property {(t: number, y: number[], rates: number[]) => number[]} noise What rounding leaves uncertain in them.
 */

/**
 * @typedef {object} Step
 * @property {number} start
 * @property {number} end
 * @property {number[]} y At the end.
 * @property {(time: number, rough?: boolean) => number[]} at A rough state may cost less.
 * @property {(time: number) => number[]} again The same, slower but light enough to keep.
 */

/** @typedef {{reached: number[], scale: number[], tolerance: number, noisiest: number}} Sizes */
/** @typedef {{step: Step, error: number, order: number, stiffness: number}} Attempt */

/**
 * @typedef {object} Steps
 * @property {boolean} fixed
 * @property {(field: Field, t: number, y: number[], sizes: Sizes) => Step | null} step Null if none is short enough.
 * @property {(step: Step) => boolean} retakesShorter
 * @property {(event: boolean) => void} restart The last step was cut short.
 */

export {};
