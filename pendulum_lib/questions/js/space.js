/** What the answer to a vector, a torsor or a matrix is compared with, and how. */

/** @import { Dimension } from "./dimensions.js" */
/** @import { Letter, Scope, SpatialSpec, State, Tree } from "./types.js" */
import { Inhomogeneous, dimensionOf, hasDimension, isZero, sizeOf } from "./algebra.js";
import { parse } from "./parser.js";
import { ROUND_OFF } from "./roots.js";
import { unitNamed } from "./units.js";
import { evaluated, typed } from "./vectors.js";

/**
 * A question, with its author's formulas read. An answer has parts: a vector, two, or six entries.
 * @typedef {object} Space
 * @property {Scope} scope The symbols, then the unit vectors.
 * @property {State[]} states
 * @property {Tree[]} answer
 * @property {Tree[][]} mistakes
 * @property {Map<string, Tree>} places The position of each point.
 * @property {Dimension[]} dimensions Of each symbol.
 * @property {(Dimension | undefined)[]} wanted Of each part, where it is known.
 */

/** @type {Tree} */
export const ZERO = { type: "number", value: 0, text: "0" };
const FIRST_BASIS = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** @type {WeakMap<SpatialSpec, Space>} */
const spaces = new WeakMap();

/** @param {SpatialSpec} spec */
export function spaceOf(spec) {
  const space = spaces.get(spec) ?? built(spec);
  spaces.set(spec, space);
  return space;
}

/**
 * @param {SpatialSpec} spec
 * @returns {Space}
 */
function built(spec) {
  /** @type {Letter[]} */
  const units = spec.bases.flatMap(({ name }) =>
    [..."xyz"].map((axis) => ({ name: `${axis}_${name}`, label: "vecteur", unit: "", vector: true })),
  );
  const symbols = [...spec.symbols, ...units];
  const names = symbols.map((symbol) => ({ ...symbol, tex: undefined }));
  const read = (/** @type {string} */ text) => typed(parse(text, names)).tree;
  const turned = spec.bases.flatMap(({ vectors }) => vectors.map(read));
  const states = spec.points.map((values) => {
    const state = {
      point: [...values, ...units.map(() => 1)],
      axes: [...values.map(() => []), ...FIRST_BASIS],
    };
    for (const tree of turned) state.axes.push(evaluated(tree, state));
    return state;
  });
  const answer = spec.answer.map(read);
  const dimensions = symbols.map(({ unit }) => unitNamed(unit).dimension);
  return {
    scope: { symbols, others: spec.others },
    states,
    answer,
    mistakes: spec.mistakes.map((parts) => parts.map(read)),
    places: new Map(spec.places.map(({ name, position }) => [name, read(position ?? "0")])),
    dimensions,
    wanted: wantedOf(spec, answer, dimensions),
  };
}

/**
 * An answer that is not homogeneous, as when a length is a number, shows that the units cannot be trusted.
 * @param {SpatialSpec} spec
 * @param {Tree[]} answer
 * @param {Dimension[]} dimensions
 */
function wantedOf({ units, unitless }, answer, dimensions) {
  try {
    const wanted = answer.map((part, i) => {
      if (units) return unitNamed(units[i]).dimension;
      return isZero(part) ? undefined : dimensionOf(part, dimensions);
    });
    const isSound = wanted.every((each, i) => !each || hasDimension(answer[i], dimensions, each));
    return isSound && !unitless ? wanted : [];
  } catch (error) {
    if (error instanceof Inhomogeneous) return [];
    throw error;
  }
}

/**
 * Whether `given` is worth `expected` in every state. What the student types has no say in the tolerance.
 * @param {Pick<Space, "states">} space
 * @param {Tree} given
 * @param {Tree} expected
 */
export function equal({ states }, given, expected, tolerance = ROUND_OFF) {
  return states.every((state) => {
    const [a, b] = [evaluated(given, state), evaluated(expected, state)];
    const gap = Math.hypot(...a.map((value, i) => value - b[i]));
    return gap <= tolerance * (sizeOf(expected, state.point, NaN) || 1);
  });
}

/**
 * A torsor's two parts at another point, by M(B) = M(A) + BA ∧ R.
 * @param {Space} space
 * @param {Tree[]} torsor
 * @param {string} from
 * @param {string} to
 * @returns {Tree[]}
 */
export function moved({ places }, [resultant, moment], from, to) {
  if (from === to) return [resultant, moment];
  /** @type {Tree} */
  const arm = { type: "-", left: places.get(from) ?? ZERO, right: places.get(to) ?? ZERO };
  return [
    resultant,
    { type: "+", left: moment, right: { type: "*", sign: "∧", left: arm, right: resultant } },
  ];
}
