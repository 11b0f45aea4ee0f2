/** Judges a vector, a torsor or a matrix, by its value in several states of the mechanism. */

/** @import { Side } from "./parts.js" */
/** @import { SpatialSpec, Tree, Verdict } from "./types.js" */
import { withLinks } from "./chain.js";
import { aboutDimension, aboutValue } from "./diagnosis.js";
import { MENDED, PARENTHESES, ROUNDED, seemsRounded } from "./formula.js";
import { readPart } from "./parts.js";
import { Unreadable, attempt } from "./reading.js";
import { equal, moved, spaceOf } from "./space.js";
import { hasProduct } from "./vectors.js";

/** The row and the column of each entry that is asked. */
export const ENTRIES = ["11", "12", "13", "22", "23", "33"];
export const PART_NAMES = {
  vector: ["Vecteur"],
  torsor: ["Résultante", "Moment"],
  matrix: ENTRIES.map(([row, column]) => `Ligne ${row}, colonne ${column}`),
};

/**
 * @param {SpatialSpec} spec
 * @param {string[]} texts What is typed for each part.
 * @param {string} [at] The point at which a torsor is given.
 * @returns {Verdict}
 */
export function judgeSpatial(spec, texts, at = spec.at) {
  const space = spaceOf(spec);
  const chains = texts.map((text, part) => chainOf(spec, part, text, at));
  const results = chains.map((sides) => sides[sides.length - 1]);
  if (spec.products === false && results.some(({ tree }) => hasProduct(tree))) {
    throw new Unreadable("Il reste un produit de deux vecteurs\u00a0: ici, c’est à vous de le calculer.");
  }
  const there = (/** @type {Tree[]} */ parts) => (spec.at && at ? moved(space, parts, spec.at, at) : parts);
  const expected = there(space.answer);
  const faulty = results.flatMap(({ tree }, part) => (equal(space, tree, expected[part]) ? [] : [part]));
  if (!faulty.length) {
    const remark = results.some(({ mended }) => mended) ? MENDED : "";
    const verdicts = chains.map((sides, part) => {
      const links = sides.map((side) => ({ ...side, approximate: false }));
      return withLinks(
        space.scope,
        links,
        ({ tree }) => equal(space, tree, expected[part]),
        results[part].text,
        remark,
      );
    });
    return verdicts.find(({ outcome }) => outcome !== "right") ?? verdicts[0];
  }

  const doubts = faulty.map((part) => doubtAbout(spec, results[part], expected[part]));
  if (doubts.every(Boolean)) return { outcome: "unclear", message: within(spec, faulty[0], doubts[0]) };
  const mistake = space.mistakes.findIndex((parts) =>
    there(parts).every((tree, part) => equal(space, results[part].tree, tree)),
  );
  if (mistake >= 0) return { outcome: "wrong", message: "", mistake };

  const part = faulty[doubts.indexOf("")];
  const { tree } = results[part];
  const why =
    aboutDimension(space, tree, part) ||
    (spec.at && part === 1 && aboutPoint(spec, spec.at, tree)) ||
    aboutValue(space, tree, expected[part], Boolean(spec.tied));
  return { outcome: "wrong", message: explained(spec, faulty, part, why) };
}

/**
 * @param {SpatialSpec} spec
 * @param {number} part
 * @param {string} text
 * @param {string} [at]
 */
function chainOf(spec, part, text, at) {
  if (spec.kind !== "vector" && !text.trim()) {
    throw new Unreadable(within(spec, part, "Ce champ est vide\u00a0: écrivez 0 pour une valeur nulle."));
  }
  const sides = attempt(() => readPart(spec, part, text, at));
  if (sides instanceof Unreadable) throw new Unreadable(within(spec, part, sides.message));
  return sides;
}

/** @type {(spec: Pick<SpatialSpec, "kind">, part: number, message: string) => string} */
const within = ({ kind }, part, message) =>
  kind === "vector" ? message : `${PART_NAMES[kind][part]}. ${message}`;

/**
 * Why a result that is not right may have been meant so, or "".
 * @param {SpatialSpec} spec
 * @param {Side} result
 * @param {Tree} expected
 */
function doubtAbout(spec, { text, tree, others }, expected) {
  const space = spaceOf(spec);
  if (others.some((other) => equal(space, other, expected))) return PARENTHESES;
  return seemsRounded(text, (tolerance) => equal(space, tree, expected, tolerance)) ? ROUNDED : "";
}

/**
 * For a moment that is right at another point than the one chosen.
 * @param {SpatialSpec} spec
 * @param {string} asked
 * @param {Tree} moment
 */
function aboutPoint(spec, asked, moment) {
  const space = spaceOf(spec);
  const isThere = (/** @type {string} */ name) =>
    equal(space, moment, moved(space, space.answer, asked, name)[1]);
  const point = moment.type !== "number" && [...space.places.keys()].find(isThere);
  return point ? `C’est celui du point ${point}\u00a0: transportez-le, ou changez de point.` : "";
}

/**
 * @param {SpatialSpec} spec
 * @param {number[]} faulty The ranks of the wrong parts.
 * @param {number} part The one that `why` is about.
 * @param {string} why
 */
function explained({ kind }, faulty, part, why) {
  if (kind === "vector") return why || "Ce vecteur n’a pas la bonne valeur. Essayez-le sur un cas limite.";
  if (kind === "torsor") {
    const alone = [
      "Le moment est juste, mais pas la résultante.",
      "La résultante est juste, mais pas le moment.",
    ];
    if (faulty.length === 1) return `${alone[part]} ${why}`.trim();
    return `La résultante et le moment sont à revoir. ${why && `${part ? "Le moment" : "La résultante"} d’abord. ${why}`}`.trim();
  }
  const places = faulty.map((rank) => `(${[...ENTRIES[rank]].join(",\u00a0")})`);
  if (faulty.length === 1)
    return `Seul le terme de la ${PART_NAMES.matrix[part].toLowerCase()} est faux. ${why}`.trim();
  const list = `${places.slice(0, -1).join(", ")} et ${places.at(-1)}`;
  return `Les termes ${list} sont faux. ${why && within({ kind }, part, why)}`.trim();
}
