/** What reading a typed number and a typed formula have in common. */

const MAX_LENGTH = 300;
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** The input cannot be read. The message points at the cause, in French. */
export class Unreadable extends Error {}

/** @param {string} text */
export function quoted(text) {
  return `«\u00a0${text.length > 30 ? `${text.slice(0, 29)}…` : text}\u00a0»`;
}

/**
 * One spelling for each sign that keyboards give in several, and no « x = » in front.
 * @param {string} typed
 */
export function normalised(typed) {
  if (typed.length > MAX_LENGTH) {
    throw new Unreadable(`Cette réponse fait ${typed.length} caractères\u00a0: tenez-vous à ${MAX_LENGTH}.`);
  }
  const members = typed.split(/[=≈≃]/);
  if (members.length > 2) throw new Unreadable("Écrivez seulement le résultat, sans suite d’égalités.");
  const text = members[members.length - 1]
    .replace(/[\u200b-\u200f\ufeff]/g, "")
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, (raised, at, whole) => {
      const digits = [...raised].map((c) => (c === "⁻" ? "-" : c === "⁺" ? "" : SUPERSCRIPTS.indexOf(c)));
      return `^${digits.join("")}${/[\d.,e]/.test(whole[at + raised.length] ?? "") ? " " : ""}`;
    })
    .replace(/\b(?:np|numpy|math)\./g, "")
    .replace(/[º˚]/g, "°")
    .replace(/[′’‘´]/g, "'")
    .replace(/[″”“"]/g, "''")
    .replace(/[½⅓⅔¼¾]/g, (fraction) => `(${fraction})`)
    // Turns ₁ into 1, ½ into 1⁄2, ϑ into θ, µ into μ, and parts a letter from its dots.
    .normalize("NFKD")
    .replace(/[−–—]/g, "-")
    .replace(/\*\*/g, "^")
    .replace(/[×·⋅∙•]/g, "*")
    .replace(/[÷⁄∕]/g, "/")
    .replace(/[\u0300-\u0302]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  if (!text) throw new Unreadable("Écrivez d’abord votre réponse.");
  return text;
}
