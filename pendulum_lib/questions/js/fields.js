/** Where the student writes a vector, a torsor or a matrix. */

/** @import { Entry, Leaf, SpatialSpec } from "./types.js" */
import { html, mathml, setText } from "../../widgets/js/dom.js";
import { FORMULA_KEYS, glyphsOf, key, note, previewed, symbolKey, textField } from "./entries.js";
import { keypad } from "./keypad.js";
import { ARROW } from "./latex.js";
import { spelling } from "./letters.js";
import { readPart } from "./parts.js";
import { show } from "./preview.js";
import { spaceOf } from "./space.js";
import { ENTRIES, PART_NAMES, judgeSpatial } from "./spatial.js";

const VECTOR_KEYS = [key("∧", "vectoriel", " ∧ "), key("·", "scalaire")];
/** An entry of a matrix that is longer may not be read whole in its cell. */
const SHORT_ENTRY = 8;

/**
 * @param {HTMLElement} root
 * @param {SpatialSpec} spec
 * @returns {Entry}
 */
export function spatialEntry(root, spec) {
  const names = PART_NAMES[spec.kind];
  const fields = [...root.querySelectorAll(".pl-slot")].map((slot, part) => {
    const field = textField(names[part], spec.kind === "matrix" ? "" : names[part]);
    slot.append(field);
    return field;
  });
  const point = pointChooser(root, spec);
  const glyph = glyphsOf(root);
  const shown = (/** @type {Leaf} */ leaf) => ("index" in leaf ? glyph(leaf.index) : mathml("mi", leaf.text));
  const previews = html("div", { class: "pl-previews" });
  const keys = keypad(fields, keysOf(spec, glyph));
  root.querySelector(".pl-field")?.after(previews, keys);
  show(keys, ...keys.children);

  const mirrors = [...root.querySelectorAll(".pl-mirror")];
  let current = 0;
  function update() {
    const lines = fields.flatMap(({ value }, part) => {
      const isShort = spec.kind === "matrix" && value.length <= SHORT_ENTRY && part !== current;
      if (!value.trim() || isShort) return [];
      const read = () => readPart(spec, part, value, point?.value).map(({ tree }) => tree);
      const opening = spec.kind === "vector" ? "Je lis" : names[part];
      return html("div", { class: "pl-preview" }, ...previewed(opening, read, shown));
    });
    show(previews, ...(lines.length ? lines : [html("div", { class: "pl-preview" }, note(usage(spec)))]));
    mirrors.forEach((cell, i) => setText(cell, fields[ENTRIES.indexOf(["12", "13", "23"][i])].value));
  }
  fields.forEach((field, part) =>
    field.addEventListener("input", () => {
      current = part;
      update();
    }),
  );
  point?.addEventListener("input", update);
  update();
  return {
    judge: () =>
      judgeSpatial(
        spec,
        fields.map(({ value }) => value),
        point?.value,
      ),
    restart() {
      for (const field of fields) field.value = "";
      if (point) point.value = spec.at ?? "";
      update();
    },
  };
}

/**
 * Takes the place of a torsor's point, if there are others.
 * @param {HTMLElement} root
 * @param {SpatialSpec} spec
 */
function pointChooser(root, { kind, places, at }) {
  if (kind !== "torsor" || places.length < 2) return undefined;
  const lowered = (/** @type {string} */ name) => name.replace(/_?(\d)/g, (_, digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]);
  const options = places.map(({ name }) => html("option", { value: name }, lowered(name)));
  const chooser = html("select", { "aria-label": "Point de réduction" }, ...options);
  chooser.value = at ?? "";
  show(/** @type {Element} */ (root.querySelector(".pl-field .pl-where")), chooser);
  return chooser;
}

/**
 * @param {SpatialSpec} spec
 * @param {(rank: number) => Element} glyph
 */
function keysOf(spec, glyph) {
  const scalars = spec.symbols.map(spelling);
  const letters = spaceOf(spec).scope.symbols.map((letter, rank) => {
    const made = symbolKey(letter, glyph(rank));
    // Where x1 is a length too, only its arrow tells the vector.
    const isTaken = letter.vector && scalars.includes(made.before);
    return isTaken ? { ...made, before: made.before.replace(/^./, `$&${ARROW}`) } : made;
  });
  const [symbols, vectors] = [letters.slice(0, scalars.length), letters.slice(scalars.length)];
  const signs = FORMULA_KEYS.filter(({ before }) => before !== "^");
  return [...vectors, ...(vectors.length ? VECTOR_KEYS : []), ...symbols, ...signs];
}

/** @param {SpatialSpec} spec */
function usage({ kind, symbols, places, bases }) {
  const rate = symbols.map(spelling).find((name) => name.endsWith("'"));
  return [
    kind === "matrix"
      ? "Remplissez la diagonale et le dessus, signes compris\u00a0: le reste suit par symétrie."
      : "",
    bases.length
      ? `Écrivez comme sur une copie, dans les bases de votre choix\u00a0: a x${bases[0].name} + b y${bases[bases.length - 1].name}.`
      : "",
    rate ? `Une dérivée se tape ${rate}.` : "",
    kind === "torsor" && places.length > 1 ? "Vous pouvez changer de point." : "",
  ]
    .filter(Boolean)
    .join(" ");
}
