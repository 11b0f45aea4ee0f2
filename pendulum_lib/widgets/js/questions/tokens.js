/** Cuts a typed formula into numbers, symbols, functions and signs: « mgsinθ » is m, g, sin, θ. */

/** @import { Letter, Tree } from "./types.js" */
import { Unreadable, quoted } from "./reading.js";

/**
 * @typedef {object} Token
 * @property {string} text
 * @property {boolean} spaced Whether a space comes before it.
 * @property {Tree} [leaf] For a number or a symbol.
 * @property {string} [call] For a function.
 */

/** @type {Record<string, string>} */
const GREEK = Object.fromEntries(
  (
    "alpha:α beta:β gamma:γ delta:δ epsilon:ε zeta:ζ eta:η theta:θ kappa:κ lambda:λ mu:μ nu:ν xi:ξ rho:ρ " +
    "sigma:σ tau:τ phi:φ varphi:φ chi:χ psi:ψ omega:ω Gamma:Γ Delta:Δ Theta:Θ Phi:Φ Psi:Ψ Omega:Ω"
  )
    .split(" ")
    .map((pair) => pair.split(":")),
);

/** @type {Record<string, string>} */
const NICKNAMES = { theta: "teta", omega: "w", phi: "varphi", varphi: "phi" };

/** @type {Record<string, string>} Each spelling, and the function that it means. */
const CALLS = {
  ...Object.fromEntries(
    "sin cos tan arcsin arccos arctan exp ln abs sqrt".split(" ").map((name) => [name, name]),
  ),
  "√": "sqrt",
  racine: "sqrt",
  asin: "arcsin",
  acos: "arccos",
  atan: "arctan",
};

// How a first and a second derivative are marked.
const DOTS = ["", "(?:'|\\u0307|_?dot|_?point)", "(?:''|\\u0308|_?ddot)"];
const SUFFIX = "[\\d_'\\u0307\\u0308]";

/** @param {string} name Such as theta1_dot, p_theta or x1_0. */
function parts(name) {
  const [, stem = name, index = "", dots] = /^(\p{L}+)(.*?)(?:_(d?dot))?$/u.exec(name) ?? [];
  const words = index.split("_").filter(Boolean);
  return { stem, words, order: dots ? dots.length - 2 : 0 };
}

/**
 * The shortest way to type a symbol, which its key inserts.
 * @param {string} name
 */
export function spelling(name) {
  const { stem, words, order } = parts(name);
  const index = words.map((word, i) => (i === 0 && /^\d/.test(word) ? word : `_${GREEK[word] ?? word}`));
  return (GREEK[stem] ?? stem) + index.join("") + "'".repeat(order);
}

/**
 * @param {string} name
 * @param {string[]} names All the question's.
 */
function patternOf(name, names) {
  const { stem, words, order } = parts(name);
  const either = (/** @type {string} */ word) => {
    const others = [GREEK, NICKNAMES]
      .filter((table) => Object.hasOwn(table, word))
      .map((table) => table[word]);
    return `(?:${[word, ...others.filter((other) => !names.includes(other))].join("|")})`;
  };
  const indices = words.map(either).join("[_,]?");
  const index = words.length ? `(?:_?${indices}|_\\{${indices}\\})` : "";
  const tails = [index + DOTS[order], DOTS[order] + index];
  if (words.length && words[words.length - 1] === "0" && !order)
    tails.push(`_?${words.slice(0, -1).join("_?")}\\(0\\)`);
  return new RegExp(`${either(stem)}(?:${tails.join("|")})(?!${SUFFIX})`, "uy");
}

/**
 * @param {string} text Normalised.
 * @param {Letter[]} letters
 * @returns {Token[]}
 */
export function tokensOf(text, letters) {
  const names = letters.map(({ name }) => name);
  /** @type {(value: number, text: string) => Partial<Token>} */
  const constant = (value, text) => ({ leaf: { type: "number", value, text } });
  /** @type {[RegExp, (match: string) => Partial<Token> | null][]} The longest match wins, then the first. */
  const rules = [
    ...names.map((name, index) =>
      rule(patternOf(name, names), (text) => ({ leaf: { type: "symbol", index, text } })),
    ),
    ...Object.entries(CALLS)
      // Where a is a symbol, « asin θ » is a sin θ.
      .filter(([typed, call]) => !(names.includes("a") && call === `arc${typed.slice(1)}`))
      .map(([typed, call]) => rule(new RegExp(typed, "iy"), () => ({ call }))),
    rule(/π|pi/iy, () => constant(Math.PI, "π")),
    rule(/e(?= ?\^)/y, () => constant(Math.E, "e")),
    rule(names.includes("e") ? /\d+(?:[.,]\d+)?/y : /\d+(?:[.,]\d+)?(?:e[-+]?\d+)?/y, (digits) =>
      constant(Number(digits.replace(",", ".")), digits.replace(".", ",")),
    ),
    rule(/[-+*/^()[\]{}]|\.(?!\d)/y, (sign) => ({ text: sign === "." ? "*" : sign })),
    // A Greek name is one symbol, even an unknown one: « gamma » is never g·a·m·m·a.
    rule(
      new RegExp(
        `${Object.keys(GREEK)
          .filter((name) => name.length > 2)
          .join("|")}|teta`,
        "y",
      ),
      () => null,
    ),
  ];

  /** @type {Token[]} */
  const tokens = [];
  for (let at = 0; at < text.length;) {
    const spaced = text[at] === " ";
    if (spaced) at++;
    let best = { match: "", token: /** @type {Partial<Token> | null} */ (null) };
    for (const [pattern, make] of rules) {
      pattern.lastIndex = at;
      const match = pattern.exec(text)?.[0] ?? "";
      if (match.length > best.match.length) best = { match, token: make(match) };
    }
    if (!best.token) throw unknown(text.slice(at), best.match, names);
    tokens.push({ text: best.match, spaced, ...best.token });
    at += best.match.length;
  }
  return tokens;
}

/**
 * @param {RegExp} pattern
 * @param {(match: string) => Partial<Token> | null} make
 * @returns {[RegExp, (match: string) => Partial<Token> | null]}
 */
function rule(pattern, make) {
  return [pattern, make];
}

/**
 * @param {string} rest The text, from what is not understood.
 * @param {string} greek The Greek name that it starts with, if any.
 * @param {string[]} names
 */
function unknown(rest, greek, names) {
  const symbol = new RegExp(`^${greek || "\\p{L}"}${SUFFIX}*`, "u").exec(rest)?.[0];
  if (!symbol) {
    const remedy =
      rest[0] === "\\"
        ? "Écrivez sans LaTeX, comme sqrt(g/L)."
        : "Les signes permis sont + − * / ^ et les parenthèses.";
    return new Unreadable(`Je ne sais pas lire ${quoted([...rest][0])}. ${remedy}`);
  }
  const known = names.map(spelling);
  const near = known.find((name) => name.toLowerCase() === symbol.toLowerCase());
  const remedy = near
    ? `Les majuscules comptent\u00a0: ${quoted(near)}\u00a0?`
    : `Répondez en fonction de ${known.join(", ")}.`;
  return new Unreadable(`Le symbole ${quoted(symbol)} est inconnu ici. ${remedy}`);
}
