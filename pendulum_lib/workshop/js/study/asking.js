/** The calls to workshop/study. None is ever aborted, for that would cost a new Python. */

/** @import { Listener } from "../../../live/js/types.js" */
/** @import { Answer } from "./types.js" */
import { callPython } from "../../../live/js/python.js";

const STUDY = "pendulum_lib.workshop.study";
// In seconds. A stage first tries with letters, for a short while, then with numbers.
const [LOADING, WITH_LETTERS, LONGEST] = [120, 4, 15];
const LATE =
  `Ce calcul a été arrêté au bout de ${LONGEST}\u00a0s, la limite de l’atelier. ` +
  "Simplifiez le graphe, ou continuez dans un notebook.";

/** @type {Set<string>} */
const loaded = new Set();

/**
 * @param {string} stage
 * @param {object} values
 * @param {Listener} listener
 * @param {() => boolean} isWanted Once it is not, no further call is made.
 * @returns {Promise<Answer & {failed?: boolean}>} `failed` if asking again might do better.
 */
export async function ask(stage, values, listener, isWanted) {
  /** @type {(name: string, more: object, seconds: number) => Promise<any>} */
  const call = (name, more, seconds) =>
    callPython({ target: `${STUDY}:${name}`, values: { stage, ...more }, seconds }, listener);
  let answer = loaded.has(stage) ? {} : await call("load", {}, LOADING);
  if (!answer.fault) loaded.add(stage);
  if (!answer.fault && isWanted()) {
    const hasLetters = stage !== "causality";
    answer = await call("report", values, hasLetters ? WITH_LETTERS : LONGEST);
    if (hasLetters && answer.late && isWanted())
      answer = await call("report", { ...values, numeric: true }, LONGEST);
  }
  if (!answer.late && !answer.fault) return answer;
  // Python may have been replaced.
  if (answer.fault) loaded.clear();
  const text = answer.fault?.advice ?? LATE;
  const blocks = [{ kind: /** @type {const} */ ("paragraph"), text, tone: "alert", title: "" }];
  return { state: "faulty", summary: "Le calcul n’a pas abouti.", blocks, failed: !answer.late };
}
