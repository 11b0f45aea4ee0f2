/**
 * Reads a formula into a tree, by recursive descent. Nothing typed is ever run.
 *
 * A product needs no sign, and goes left to right with quotients: « 2/3 g » is (2/3) g. But « p/2π » is p/(2π).
 * A function with no parentheses takes what follows up to a space or a sign: « sin ωt/3 » is sin(ωt)/3.
 * Where a writer may have meant something else, as in « p²/2m », the other readings are given too.
 */

/** @import { Token } from "./tokens.js" */
/** @import { Letter, Reading, Tree } from "./types.js" */
import { normalised } from "./notation.js";
import { Unreadable, quoted } from "./reading.js";
import { tokensOf } from "./tokens.js";

const MAX_DEPTH = 20;
const MAX_READINGS = 120;
/** @type {Record<string, string>} */
const CLOSERS = { "(": ")", "[": "]", "{": "}", "|": "|" };

/**
 * One formula, read by the rules alone.
 * @param {string} text
 * @param {Letter[]} symbols
 */
export function parse(text, symbols) {
  return new Parser(tokensOf(normalised(text, Infinity), { symbols }), []).whole();
}

/**
 * The reading by the rules, then those that depart from them at one place, at two, and so on.
 * @param {Token[]} tokens
 * @returns {Reading[]}
 */
export function readingsOf(tokens) {
  /** @type {number[][]} */
  const queue = [[]];
  const readings = [];
  for (const departures of queue) {
    const parser = new Parser(tokens, departures);
    readings.push({ tree: parser.whole(), usual: parser.usual });
    for (
      let fork = (departures.at(-1) ?? -1) + 1;
      fork < parser.forks && queue.length < MAX_READINGS;
      fork++
    ) {
      queue.push([...departures, fork]);
    }
  }
  return readings;
}

/**
 * A vector ends an argument or a denominator: « cosθx1 » is cos(θ) x1.
 * @param {Token} token
 */
const isVector = ({ leaf }) => leaf?.type === "symbol" && leaf.vector;

class Parser {
  /**
   * @param {Token[]} tokens
   * @param {number[]} departures The ranks of the forks at which to leave the rules.
   */
  constructor(tokens, departures) {
    this.tokens = tokens;
    this.departures = departures;
    this.forks = 0;
    this.usual = true;
    this.at = 0;
    this.depth = 0;
    /** @type {string[]} What will close each open bracket. */
    this.open = [];
  }

  /** @returns {Token | undefined} */
  get next() {
    return this.tokens[this.at];
  }

  whole() {
    const tree = this.sum();
    if (this.next) throw new Unreadable(`La parenthèse ${quoted(this.next.text)} ne ferme rien.`);
    return tree;
  }

  /**
   * Whether to leave the rules here.
   * @param {boolean} usual Whether handwriting commonly does.
   */
  departs(usual) {
    const departs = this.departures.includes(this.forks++);
    if (departs && !usual) this.usual = false;
    return departs;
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
      const { sign } = this.tokens[this.at - 1];
      const right = this.signed(() => (type === "/" ? this.divisor() : this.power()));
      // Nobody means 1/(2m) by « 1/2mv² ».
      const coefficient = left.type === "number" && right.type === "number";
      left = { type, left, right: type === "/" ? this.stretched(right, !coefficient, "*+-") : right };
      if (sign) left.sign = sign;
    }
    return negative ? { type: "negate", operand: left } : left;
  }

  /**
   * A number and the π that touches it make one divisor.
   * @returns {Tree}
   */
  divisor() {
    const [first, second] = this.tokens.slice(this.at);
    const left = this.power();
    const isPi = second?.leaf?.type === "number" && second.leaf.text === "π" && !second.spaced;
    if (!isPi || !/^\d/.test(first.text) || this.departs(false)) return left;
    return { type: "*", left, right: this.power() };
  }

  /** @returns {"*" | undefined} */
  juxtaposed() {
    const { next } = this;
    if (!next || next.text === this.open.at(-1)) return undefined;
    if (!(next.leaf || next.call || Object.hasOwn(CLOSERS, next.text))) return undefined;
    const before = this.tokens[this.at - 1].text;
    if (/^\d/.test(next.text) && /^\d/.test(before) && !/[-^]/.test(this.tokens[this.at - 2]?.text ?? "")) {
      throw new Unreadable(`Il manque un signe entre ${quoted(before)} et ${quoted(next.text)}.`);
    }
    return "*";
  }

  /**
   * A denominator or an argument, with as much of what follows as this reading puts in it.
   * @param {Tree} left
   * @param {boolean} usual Whether handwriting puts in it the factors that touch it.
   * @param {string} signs Those that it may reach across.
   * @returns {Tree}
   */
  stretched(left, usual, signs) {
    for (let next; (next = this.next);) {
      const sign = signs.includes(next.text);
      if ((!sign && !this.juxtaposed()) || isVector(next)) break;
      if (!this.departs(usual && !sign && !next.spaced && !next.call)) break;
      const added = this.take("+", "-");
      if (added) left = { type: added, left, right: this.product() };
      else left = { type: this.take("*", "/") ?? "*", left, right: this.signed(() => this.tight()) };
    }
    return left;
  }

  /**
   * Numbers and symbols written with no space between them.
   * @param {boolean} [parting] Whether a reading may end them at the first symbol, as in « cosθω² ».
   * @returns {Tree}
   */
  tight(parting = false) {
    let left = this.power();
    for (let next; (next = this.next)?.leaf && !isVector(next);) {
      // « sin 2 θ » is not sin(2) θ.
      const coefficient = left.type === "number" && /^\d+$/.test(left.text) && next.leaf.type !== "number";
      if (!coefficient && (next.spaced || (parting && this.departs(true)))) break;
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
    // Every recursion of the reading by the rules goes through here, and the others are as short as the text.
    if (++this.depth > MAX_DEPTH && !this.departures.length) {
      throw new Unreadable(`Cette formule a plus de ${MAX_DEPTH} niveaux emboîtés\u00a0: simplifiez-la.`);
    }
    const left = this.atom();
    let right = this.take("^") && this.signed(() => this.power());
    // « x^1/2 » may be meant as a root.
    if (right?.type === "number" && right.value === 1 && this.next?.text === "/" && this.departs(false)) {
      right = { type: this.take("/") ?? "/", left: right, right: this.signed(() => this.atom()) };
    }
    this.depth--;
    return right ? { type: "^", left, right } : left;
  }

  /** @returns {Tree} */
  atom() {
    const token = this.tokens[this.at++];
    if (token?.leaf) return token.leaf;
    if (token?.call) return this.call(token.call);
    if (token && Object.hasOwn(CLOSERS, token.text)) {
      const closer = CLOSERS[token.text];
      this.open.push(closer);
      const inside = this.sum();
      this.open.pop();
      if (!this.take(closer)) throw new Unreadable(`Il manque une parenthèse fermante ${quoted(closer)}.`);
      if (closer === "|") return { type: "call", name: "abs", operand: inside };
      return "left" in inside ? { ...inside, bracketed: true } : inside;
    }
    const last = this.tokens[this.at - 2];
    const where = token ? ` avant ${quoted(token.text)}` : last ? ` après ${quoted(last.text)}` : "";
    throw new Unreadable(`Il manque un nombre ou un symbole${where}.`);
  }

  /**
   * @param {string} name
   * @returns {Tree}
   */
  call(name) {
    if (!this.take("^")) return { type: "call", name, operand: this.argument(name) };
    const exponent = this.signed(() => (this.next?.call ? this.power() : this.atom()));
    if (exponent.type === "number") {
      return { type: "^", left: { type: "call", name, operand: this.argument(name) }, right: exponent };
    }
    // As on a calculator's keys.
    const inverse =
      exponent.type === "negate" && exponent.operand.type === "number" && exponent.operand.value === 1;
    if (inverse && /^(?:sin|cos|tan)$/.test(name))
      return { type: "call", name: `arc${name}`, operand: this.argument(name) };
    throw new Unreadable(`Mettez cet exposant après la parenthèse, comme ${name}(x)^2.`);
  }

  /**
   * @param {string} name The function's.
   * @returns {Tree}
   */
  argument(name) {
    if (Object.hasOwn(CLOSERS, this.next?.text ?? "")) return this.atom();
    // « cosθ² » may be meant as cos²θ.
    if (this.next?.leaf && this.tokens[this.at + 1]?.text === "^" && this.departs(false)) return this.atom();
    const root = name === "sqrt";
    const first = this.signed(() => (root ? this.power() : this.tight(true)));
    return this.stretched(first, root, root ? "*/+-" : "/");
  }
}
