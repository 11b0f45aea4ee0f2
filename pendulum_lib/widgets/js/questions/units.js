/** Reads a unit as students write it. */

/** @import { Dimension } from "./dimensions.js" */
import { NONE, times } from "./dimensions.js";
import { Unreadable, quoted } from "./reading.js";

/**
 * An angle has no dimension, but is counted apart: 1 Hz is not 1 rad/s, nor 1° a plain number.
 * @typedef {{factor: number, dimension: Dimension, angle: number, hertz: boolean}} Unit
 */

/** @type {Unit} */
const ONE = { factor: 1, dimension: NONE, angle: 0, hertz: false };
const MAX_FACTORS = 6;
const MAX_LETTERS = 12;
const PREFIXES = { G: 1e9, M: 1e6, k: 1e3, da: 10, d: 0.1, c: 0.01, m: 1e-3, μ: 1e-6, u: 1e-6 };
const [MASS, LENGTH, TIME] = [
  [1, 0, 0, 0],
  [0, 1, 0, 0],
  [0, 0, 1, 0],
];

/** @type {Record<string, Partial<Unit>>} */
const PREFIXED = {
  g: { factor: 1e-3, dimension: MASS },
  m: { dimension: LENGTH },
  s: { dimension: TIME },
  A: { dimension: [0, 0, 0, 1] },
  N: { dimension: [1, 1, -2, 0] },
  J: { dimension: [1, 2, -2, 0] },
  W: { dimension: [1, 2, -3, 0] },
  Pa: { dimension: [1, -1, -2, 0] },
  V: { dimension: [1, 2, -3, -1] },
  Ω: { dimension: [1, 2, -3, -2] },
  C: { dimension: [0, 0, 1, 1] },
  F: { dimension: [-1, -2, 4, 2] },
  H: { dimension: [1, 2, -2, -2] },
  Hz: { dimension: [0, 0, -1, 0], hertz: true },
  rad: { angle: 1 },
};

/** @type {[string, Partial<Unit>][]} Names, and the unit that they all stand for. */
const PLAIN = [
  ["min mn minute minutes", { factor: 60, dimension: TIME }],
  ["h heure heures", { factor: 3600, dimension: TIME }],
  ["t tonne tonnes", { factor: 1000, dimension: MASS }],
  ["° deg degre degres", { factor: Math.PI / 180, angle: 1 }],
  ["tr tour tours", { factor: 2 * Math.PI, angle: 1 }],
  ["rpm", { factor: Math.PI / 30, dimension: [0, 0, -1, 0], angle: 1 }],
  ["%", { factor: 0.01 }],
  ["bar", { ...PREFIXED.Pa, factor: 1e5 }],
  ["rd radian radians", PREFIXED.rad],
  ["sec seconde secondes", PREFIXED.s],
  ["metre metres", PREFIXED.m],
  ["newton newtons", PREFIXED.N],
  ["joule joules", PREFIXED.J],
  ["watt watts", PREFIXED.W],
  ["coulomb coulombs", PREFIXED.C],
  ["farad farads", PREFIXED.F],
];

/** @type {Map<string, Unit>} */
const UNITS = new Map();
for (const [prefix, scale] of [...Object.entries(PREFIXES), /** @type {const} */ (["", 1])]) {
  for (const [name, unit] of Object.entries(PREFIXED)) {
    UNITS.set(prefix + name, { ...ONE, ...unit, factor: scale * (unit.factor ?? 1) });
  }
}
// Only for these: elsewhere « nm » is a mistyped N·m far more often than a nanometre.
for (const [prefix, factor] of Object.entries({ n: 1e-9, p: 1e-12 })) {
  for (const name of "CF") UNITS.set(prefix + name, { ...ONE, ...PREFIXED[name], factor });
}
for (const [names, unit] of PLAIN) for (const name of names.split(" ")) UNITS.set(name, { ...ONE, ...unit });

/**
 * Every reading of a unit, the likeliest first: « ms » may be m·s, and « N/m.s » N·s/m.
 * @param {string} text Normalised.
 * @returns {Unit[]}
 */
export function readingsOf(text) {
  const factors = factorsOf(text.replace(/^1 ?(?=\/)/, ""));
  if (factors.length > MAX_FACTORS)
    throw new Unreadable(`L’unité ${quoted(text)} est trop longue\u00a0: simplifiez-la.`);
  return [true, false].flatMap((slashLasts) => {
    let readings = [ONE];
    for (const { word, power, divides, afterSlash } of factors) {
      const sign = divides || (slashLasts && afterSlash) ? -1 : 1;
      const options = splits(word).map((units) =>
        units.reduce(
          (whole, unit, i) => product(whole, unit, sign * (i === units.length - 1 ? power : 1)),
          ONE,
        ),
      );
      readings = readings.flatMap((whole) => options.slice(0, 3).map((unit) => product(whole, unit, 1)));
    }
    return readings;
  });
}

/** @param {string} text */
function factorsOf(text) {
  const pattern = /([*. ]*)(\/?)[ (]*([\p{L}°%]+)(?: ?\^ ?[({]?([-+]?\d)[)}]?|(-?\d))?(?: ?\))?/uy;
  const factors = [];
  for (let afterSlash = false; pattern.lastIndex < text.length;) {
    const rest = text.slice(pattern.lastIndex);
    const match = pattern.exec(text);
    if (!match)
      throw new Unreadable(
        `Je ne sais pas lire ${quoted(rest.trim())}. Donnez le résultat calculé, puis son unité s’il en a une.`,
      );
    afterSlash ||= match[2] === "/";
    factors.push({
      word: match[3],
      power: Number(match[4] ?? match[5] ?? 1),
      divides: match[2] === "/",
      afterSlash,
    });
  }
  return factors;
}

/**
 * The ways to cut a word such as « kgm » into three units at most, the shortest first.
 * @param {string} word
 */
function splits(word) {
  /** @type {(rest: string, most: number) => Unit[][]} */
  const cut = (rest, most) => {
    if (!rest || !most) return rest ? [] : [[]];
    return [...rest].flatMap((_, i) => {
      const unit = UNITS.get(rest.slice(0, i + 1));
      return unit ? cut(rest.slice(i + 1), most - 1).map((others) => [unit, ...others]) : [];
    });
  };
  const found = word.length > MAX_LETTERS ? [] : cut(word, 3).sort((a, b) => a.length - b.length);
  if (found.length) return found;
  const near = [...UNITS.keys(), "Nm"].findLast((name) => name.toLowerCase() === word.toLowerCase());
  const remedy = near
    ? `Les majuscules comptent\u00a0: ${quoted(near)}\u00a0?`
    : "Prenez une unité SI, comme m, kg, s ou N.";
  throw new Unreadable(`Je ne connais pas l’unité ${quoted(word)}. ${remedy}`);
}

/**
 * @param {Unit} a
 * @param {Unit} b
 * @param {number} power
 * @returns {Unit}
 */
function product(a, b, power) {
  return {
    factor: a.factor * b.factor ** power,
    dimension: times(a.dimension, b.dimension, power),
    angle: a.angle + power * b.angle,
    hertz: a.hertz || b.hertz,
  };
}
