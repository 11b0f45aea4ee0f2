/** The kinds of node, and what the reader is told of each. */

/**
 * In the order of the palette. `caption` stands under its button, `key` adds it from the keyboard, `field` names
 * its label, and `law` says what that label means.
 * @type {{ kind: string, title: string, caption: string, key: string, field: string, law: string }[]}
 */
export const PALETTE = [
  [
    "0",
    "jonction 0",
    "même e",
    "0",
    "Effort commun",
    "Ses liens ont le même effort, et leurs flux s’équilibrent.",
  ],
  [
    "1",
    "jonction 1",
    "même f",
    "1",
    "Flux commun",
    "Ses liens ont le même flux, et leurs efforts s’équilibrent.",
  ],
  [
    "Se",
    "source d’effort",
    "effort",
    "e",
    "Effort imposé",
    "Une force, un couple, une tension, une pression.",
  ],
  ["Sf", "source de flux", "flux", "f", "Flux imposé", "Une vitesse, un courant, un débit."],
  ["TF", "transformateur", "transfo.", "t", "Rapport", "Flux sortant = rapport × flux entrant."],
  ["GY", "gyrateur", "gyrateur", "g", "Rapport", "Effort sortant = rapport × flux entrant."],
  ["I", "inertie", "inertie", "i", "Inertie", "Une masse, un moment d’inertie, une inductance."],
  [
    "C",
    "capacité",
    "capacité",
    "c",
    "Souplesse (1/K)",
    "Une capacité, ou une souplesse : 1/K pour un ressort de raideur K.",
  ],
  ["R", "résistance", "pertes", "r", "Résistance", "Effort = résistance × flux."],
].map(([kind, title, caption, key, field, law]) => ({ kind, title, caption, key, field, law }));

const EULER = { title: "structure d’Euler", caption: "Euler", field: "Vecteur rotation", law: "" };
/** A node can become another of its family and keep its bonds. */
export const FAMILIES = [
  ["0", "1"],
  ["Se", "Sf", "I", "C", "R", "MSe", "MSf", "MR"],
  ["TF", "GY", "MTF", "MGY"],
  ["EJS-C"],
  ["EJS-F"],
];
export const KINDS = FAMILIES.flat();

/** @typedef {{ kind: string }} Kinded */

/** @type {(node: Kinded) => string} */
export const plainKind = ({ kind }) => kind.replace(/^M/, "");
/** @type {(...kinds: string[]) => (node: Kinded) => boolean} */
const among =
  (...kinds) =>
  (node) =>
    kinds.includes(plainKind(node));
export const isJunction = among("0", "1");
export const isSource = among("Se", "Sf");
export const isStore = among("I", "C");
export const isTwoPort = among("TF", "GY");
export const isEuler = among("EJS-C", "EJS-F");
/** Its bonds must point to it. */
export const isPassive = among("I", "C", "R", "EJS-C", "EJS-F");
/** @type {(node: Kinded) => boolean} */
export const isModulated = ({ kind }) => kind.startsWith("M");

/** @param {Kinded} node */
export function about(node) {
  const { title, caption, field, law } = PALETTE.find(({ kind }) => kind === plainKind(node)) ?? EULER;
  const modulated = isTwoPort(node) ? " modulé" : " modulée";
  return isModulated(node)
    ? { title: title + modulated, caption: modulated.trim(), field, law }
    : { title, caption, field, law };
}

/** An edit that is not made. Its message tells the reader why, and what to do instead. */
export class Refusal extends Error {}
