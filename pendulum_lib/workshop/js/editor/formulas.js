/** Formulas as strings of words. What they are worth is Python's business. */

const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
/** A name or a number, and the bracket that makes a function of it. */
const WORD = /([\p{L}\p{N}_.]+)(\s*\()?/gu;
const NUMBER = /^[-+−–]?\s*[\d.,][\d\s.,]*(?:[eE][-+−]?\d+)?/;
const POWER_OF_TEN = /^(?:[×x*·]\s*10\s*)?(?:(?:\^|\*\*)\s*[({]?[-+−]?\d+[)}]?|[⁻⁺⁰¹²³⁴-⁹]+)/;

/** @type {(text: string) => boolean} */
export const isName = (text) => NAME.test(text);

/**
 * Whether this is a number, with or without a unit. The letters of a unit are no names.
 * @param {string} formula
 */
export function isValue(formula) {
  const rest = formula.replace(NUMBER, "");
  return rest !== formula && /^\s*(?:$|[\p{L}°%]|1\s*\/)/u.test(rest.replace(POWER_OF_TEN, ""));
}

/**
 * Functions left out.
 * @type {(formula: string) => string[]}
 */
export const namesOf = (formula) =>
  [...formula.matchAll(WORD)].flatMap(([, word, call]) => (isName(word) && !call ? [word] : []));

/** @type {(formula: string, names: Map<string, string>) => string} */
export const renamed = (formula, names) =>
  formula.replace(WORD, (whole, word, call) => (call ? whole : (names.get(word) ?? whole)));

/**
 * With each outermost bracket and its contents replaced by one letter.
 * @param {string} formula
 */
function skeleton(formula) {
  let [depth, outside] = [0, ""];
  for (const sign of formula) {
    if (depth === 0) outside += "([".includes(sign) ? "x" : sign;
    depth += Number("([".includes(sign)) - Number(")]".includes(sign));
  }
  return outside.replace(/\s/g, "");
}

/** @type {(formula: string) => boolean} */
const isAtom = (formula) => /^[\p{L}\p{N}_.?]+$/u.test(skeleton(formula));

/**
 * Safe to multiply.
 * @type {(formula: string) => string}
 */
export const factor = (formula) => (/.[-+−]/.test(skeleton(formula)) ? `(${formula})` : formula);

/** @type {(formula: string) => string} */
export const unbracketed = (formula) =>
  formula.startsWith("(") && skeleton(formula) === "x" ? formula.slice(1, -1) : formula;

/**
 * With brackets round a quotient that is then multiplied: set without its star, a/b*c would read as a/(bc).
 * @param {string} formula
 */
export function unambiguous(formula) {
  /** @type {{ start: number, divides: boolean }[]} */
  const outer = [];
  let [text, term] = ["", { start: 0, divides: false }];
  for (const [token] of formula.matchAll(/(?:\*\*|[*/^]|[\d.]e)\s*-|\*\*|./gu)) {
    if (term.divides && /^\*(?!\*)/.test(token)) {
      text = `${text.slice(0, term.start)}(${text.slice(term.start).trim()})`;
      term.divides = false;
    }
    text += token;
    if (token[0] === "/") term.divides = true;
    if ("([".includes(token)) outer.push(term);
    if ("([+-,".includes(token)) term = { start: text.length, divides: false };
    if (")]".includes(token)) term = outer.pop() ?? term;
  }
  return text;
}

/** @type {(formula: string) => string} */
export function inverse(formula) {
  const [above, below, ...more] = formula.split("/").map((each) => each.trim());
  const isRatio = below && !more.length && skeleton(formula).includes("/") && [above, below].every(isAtom);
  if (isRatio) return above === "1" ? unbracketed(below) : `${below}/${above}`;
  if (formula.startsWith("1/") && isAtom(formula.slice(2))) return unbracketed(formula.slice(2));
  return isAtom(formula) ? `1/${formula}` : `1/(${formula})`;
}

/** @type {(formula: string) => string} */
export function opposite(formula) {
  if (factor(formula) !== formula) return `-(${formula})`;
  return formula.startsWith("-") ? unbracketed(formula.slice(1)) : `-${formula}`;
}

/** @type {(typed: string) => string} */
const plainSigns = (typed) => typed.replace(/[×·⋅]/g, "*").replace(/²/g, "**2").replace(/³/g, "**3");

/**
 * A line of the text, with the notation's arrows and signs. Its comment stays as it is, and so does a value.
 * @param {string} line
 */
export function plainLine(line) {
  const [code] = line.split("#");
  const [, value] = code.split("=");
  if (value !== undefined && isValue(value.trim())) return line;
  return plainSigns(code).replace(/[-–]+>|[→⟶⇀➔]/g, ">") + line.slice(code.length);
}

/**
 * As the notation wants it, from what a French keyboard gives.
 * @param {string} typed
 */
export function plainFormula(typed) {
  const signs = plainSigns(typed.trim());
  // Between brackets, a comma may part two arguments.
  return /[([]/.test(signs) ? signs : signs.replace(/(\d),(\d)/g, "$1.$2");
}
