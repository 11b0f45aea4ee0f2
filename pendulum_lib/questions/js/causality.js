/** Which rule some strokes break. The rules come from Python, as strokes that may not go together. */

/** @import { Stroke, Strokes, StrokesSpec, Verdict } from "./types.js" */

/** @param {(number | string)[]} items */
const listed = (items) => new Intl.ListFormat("fr").format(items.map(String));
/** @param {number[]} bonds */
const numbered = (bonds) =>
  `${bonds.length > 1 ? "les liens" : "le lien"} ${listed(bonds.map((i) => i + 1))}`;

/**
 * @param {StrokesSpec} spec
 * @param {Stroke[]} strokes
 * @returns {Verdict & {faulty: number[]}}
 */
export function judgeStrokes(spec, strokes) {
  /** @param {{strokes: Strokes}} rule */
  const placed = (rule) => rule.strokes.filter(([bond, end]) => strokes[bond] === end).map(([bond]) => bond);

  const broken = spec.rules.find((rule) => placed(rule).length > rule.most);
  if (broken) {
    const faulty = placed(broken);
    return { outcome: "wrong", message: broken.message.join(numbered(faulty)), faulty };
  }
  const derivative = spec.stores.filter((store) => placed(store).length);
  const [names, faulty] = [listed(derivative.map(({ name }) => name)), derivative.flatMap(placed)];
  if (faulty.length > spec.unavoidable) {
    const bound = spec.unavoidable ? `${spec.unavoidable} seulement doit l’être` : "rien n’y oblige";
    const fault = `${names} ${derivative.length > 1 ? "sont" : "est"} en causalité dérivée, alors que ${bound}`;
    return {
      outcome: "wrong",
      message: `Règle des stockages\u00a0: ${fault}. ${derivative[0].advice}`,
      faulty,
    };
  }
  const open = strokes.flatMap((stroke, i) => (stroke === null ? [i] : []));
  if (open.length) {
    const message = `Aucune règle n’est enfreinte pour l’instant. Il manque un trait sur ${numbered(open)}.`;
    return { outcome: "unclear", message, faulty: [] };
  }
  const note = derivative.length ? `${names} reste en causalité dérivée.` : "";
  return { outcome: "right", message: `Toutes les règles sont respectées. ${note}`, faulty: [] };
}
