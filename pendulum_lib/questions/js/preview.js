/** A formula's tree as MathML, so that the student sees how it was read. */

/** @import { Leaf, Tree } from "./types.js" */
import { html, mathml } from "../../widgets/js/dom.js";

/** About how many characters of a formula a phone shows on a line. */
const WIDEST = 22;

/**
 * @param {Tree[]} members Those of an equation, or a formula alone.
 * @param {(leaf: Leaf) => Node} glyph A new copy of a symbol.
 */
export function typeset(members, glyph) {
  const row = (/** @type {Node[]} */ ...nodes) => mathml("mrow", ...nodes);
  const sign = (/** @type {string} */ text) => mathml("mo", text);
  const space = () => mathml("mtext", "\u2009");
  /** @type {(node: Tree, wrapped: boolean) => Node} */
  const within = (node, wrapped) => (wrapped ? row(sign("("), of(node), sign(")")) : of(node));
  const loose = (/** @type {Tree} */ { type }) => type === "+" || type === "-" || type === "negate";

  /** @type {(node: Tree) => Node} */
  const of = (node) => {
    switch (node.type) {
      case "number":
        return mathml(/^\d/.test(node.text) ? "mn" : "mi", node.text);
      case "symbol":
      case "unknown":
      case "foreign":
        return glyph(node);
      case "negate":
        return row(sign("−"), within(node.operand, loose(node.operand)));
      case "call":
        if (node.name === "sqrt") return mathml("msqrt", of(node.operand));
        if (node.name === "abs") return row(sign("|"), of(node.operand), sign("|"));
        return row(mathml("mi", node.name), within(node.operand, true));
      case "/":
        return mathml("mfrac", of(node.left), of(node.right));
      case "^":
        return mathml("msup", within(node.left, !("text" in node.left)), of(node.right));
      case "*": {
        const between = node.sign ? sign(node.sign) : startsWithDigit(node.right) ? sign("×") : space();
        const [left, right] = [node.left, node.right].map((side) =>
          within(side, loose(side) || "sign" in side),
        );
        return row(left, between, right);
      }
      default: {
        const wrapped = node.right.type === "negate" || (node.type === "-" && loose(node.right));
        return row(of(node.left), sign(node.type === "+" ? "+" : "−"), within(node.right, wrapped));
      }
    }
  };
  const whole = row(...members.flatMap((tree, i) => (i ? [sign("="), of(tree)] : [of(tree)])));
  return html("span", {}, ...linesOf(whole));
}

/**
 * A long formula as several, so that the line can break before each of its terms.
 * @param {Element} whole
 */
function linesOf(whole) {
  /** @type {(node: Element) => Element[]} */
  const opened = (node) =>
    node.localName === "mrow" && node.textContent.length > WIDEST
      ? [...node.children].flatMap(opened)
      : [node];
  /** @type {Element[][]} */
  const pieces = [[]];
  for (const node of opened(whole)) {
    const piece = pieces[pieces.length - 1];
    const isSign = node.localName === "mo";
    if (isSign) node.setAttribute("stretchy", "false");
    const length = piece.map((each) => each.textContent).join("").length;
    const mayBreak = isSign ? /[-+−=∧]/.test(node.textContent) : length + node.textContent.length > WIDEST;
    // After an empty identifier, a leading sign keeps the spacing of an operator.
    if (mayBreak && length > 3) pieces.push([mathml("mi"), node]);
    else piece.push(node);
  }
  return pieces.flatMap((piece, i) => {
    const formula = mathml("math", ...piece);
    formula.setAttribute("displaystyle", "true");
    return i ? [html("wbr"), formula] : [formula];
  });
}

/**
 * @param {Tree} tree
 * @returns {boolean}
 */
function startsWithDigit(tree) {
  if (tree.type === "number") return /^\d/.test(tree.text);
  return (tree.type === "*" || tree.type === "^" || tree.type === "/") && startsWithDigit(tree.left);
}

/**
 * Replaces what `place` shows. Where the page has MathJax, formulas then get the look of the others.
 * @param {Element} place
 * @param {(Node | string)[]} content
 */
export function show(place, ...content) {
  const { MathJax } = /** @type {any} */ (window);
  MathJax?.typesetClear?.([place]);
  place.replaceChildren(...content);
  if (place.querySelector("math")) MathJax?.typeset?.([place]);
}
