/**
 * Reads a formula into a tree, by recursive descent. Nothing typed is ever run.
 *
 * A product needs no sign, and goes left to right with quotients: « 2/3 g » is (2/3) g.
 * A function with no parentheses takes what follows up to a space or a sign: « sin ωt/3 » is sin(ωt)/3.
 */

/** @import { Token } from "./tokens.js" */
/** @import { Letter, Tree } from "./types.js" */
import { Unreadable, normalised, quoted } from "./reading.js";
import { tokensOf } from "./tokens.js";

const MAX_DEPTH = 20;
/** @type {Record<string, string>} */
const CLOSERS = { "(": ")", "[": "]", "{": "}" };

/**
 * @param {string} typed
 * @param {Letter[]} letters
 * @param {boolean} [loosely] Reads as in handwriting instead: « p²/2m » is p²/(2m), and « √2gh » is √(2gh).
 */
export function parse(typed, letters, loosely = false) {
  const parser = new Parser(tokensOf(normalised(typed), letters), loosely);
  const tree = parser.sum();
  if (parser.next) throw new Unreadable(`La parenthèse ${quoted(parser.next.text)} ne ferme rien.`);
  return tree;
}

class Parser {
  /**
   * @param {Token[]} tokens
   * @param {boolean} loosely
   */
  constructor(tokens, loosely) {
    this.tokens = tokens;
    this.loosely = loosely;
    this.at = 0;
    this.depth = 0;
  }

  /** @returns {Token | undefined} */
  get next() {
    return this.tokens[this.at];
  }

  /**
   * Moves past the next token if it is one of these signs, and returns it.
   * @template {string} Sign
   * @param {Sign[]} signs
   */
  take(...signs) {
    const sign = signs.find((each) => each === this.next?.text);
    if (sign) this.at++;
    return sign;
  }

  /** @returns {Tree} */
  sum() {
    let left = this.product();
    for (let type; (type = this.take("+", "-"));) left = { type, left, right: this.product() };
    return left;
  }

  /** @returns {Tree} */
  product() {
    const negative = this.take("+", "-") === "-";
    let left = this.power();
    for (let type; (type = this.take("*", "/") ?? this.juxtaposed());) {
      const coefficient = left.type === "number" && this.next?.leaf?.type === "number";
      const whole = type === "/" && this.loosely && !coefficient;
      left = { type, left, right: this.signed(() => (whole ? this.tight(true) : this.power())) };
    }
    return negative ? { type: "negate", operand: left } : left;
  }

  /** @returns {"*" | undefined} */
  juxtaposed() {
    const { next } = this;
    if (!next || !(next.leaf || next.call || Object.hasOwn(CLOSERS, next.text))) return undefined;
    const before = this.tokens[this.at - 1].text;
    if (/^\d/.test(next.text) && /^\d/.test(before) && !/[-^]/.test(this.tokens[this.at - 2]?.text ?? "")) {
      throw new Unreadable(`Il manque un signe entre ${quoted(before)} et ${quoted(next.text)}.`);
    }
    return "*";
  }

  /**
   * Factors written with no space between them.
   * @param {boolean} [brackets] Whether one in parentheses joins them too.
   * @returns {Tree}
   */
  tight(brackets = false) {
    let left = this.power();
    for (let next; (next = this.next) && !next.spaced && (next.leaf || (brackets && next.text === "("));) {
      left = { type: "*", left, right: this.power() };
    }
    return left;
  }

  /**
   * @param {() => Tree} operand
   * @returns {Tree}
   */
  signed(operand) {
    return this.take("+", "-") === "-" ? { type: "negate", operand: operand() } : operand();
  }

  /** @returns {Tree} */
  power() {
    // Every recursion goes through here.
    if (++this.depth > MAX_DEPTH) {
      throw new Unreadable(`Cette formule a plus de ${MAX_DEPTH} niveaux emboîtés\u00a0: simplifiez-la.`);
    }
    const left = this.atom();
    const tree = this.take("^")
      ? raised(
          left,
          this.signed(() => this.power()),
        )
      : left;
    this.depth--;
    return tree;
  }

  /** @returns {Tree} */
  atom() {
    const token = this.tokens[this.at++];
    if (token?.leaf) return token.leaf;
    if (token?.call) return this.call(token.call);
    if (token && Object.hasOwn(CLOSERS, token.text)) {
      const inside = this.sum();
      if (this.take(CLOSERS[token.text])) return inside;
      throw new Unreadable(`Il manque une parenthèse fermante ${quoted(CLOSERS[token.text])}.`);
    }
    const where = token ? `avant ${quoted(token.text)}` : `après ${quoted(this.tokens[this.at - 2].text)}`;
    throw new Unreadable(`Il manque un nombre ou un symbole ${where}.`);
  }

  /**
   * @param {string} name
   * @returns {Tree}
   */
  call(name) {
    const exponent = this.take("^") ? this.exponentOf(name) : null;
    const bracketed = Object.hasOwn(CLOSERS, this.next?.text ?? "");
    const single = name === "sqrt" && !this.loosely;
    const operand = bracketed ? this.atom() : this.signed(() => (single ? this.power() : this.tight()));
    return exponent ? raised({ type: "call", name, operand }, exponent) : { type: "call", name, operand };
  }

  /**
   * The 2 of « sin² θ ».
   * @param {string} name
   */
  exponentOf(name) {
    const leaf = this.tokens[this.at++]?.leaf;
    if (leaf?.type === "number") return leaf;
    throw new Unreadable(
      `Mettez cet exposant après la parenthèse, comme ${name}(x)^2, ou écrivez arcsin, arccos, arctan.`,
    );
  }
}

/**
 * @param {Tree} left
 * @param {Tree} right
 * @returns {Tree}
 */
function raised(left, right) {
  return { type: "^", left, right };
}
