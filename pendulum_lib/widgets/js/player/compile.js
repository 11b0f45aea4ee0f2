/** Turns the formulas that SymPy printed into functions. */

/** @import { Spec } from "./types.js" */
import { solve } from "../motion/linear.js";
import { rootFinder } from "../motion/roots.js";

/**
 * @param {unknown} described The JSON data from Python, in which a formula is `{js: source}`.
 * @returns {Spec}
 */
export function compile(described) {
  const root = rootFinder(/** @type {Spec} */ (described).tables?.tuning);
  return JSON.parse(JSON.stringify(described), (_, value) =>
    typeof value?.js === "string" ? new Function("solve", "root", `return ${value.js}`)(solve, root) : value,
  );
}
