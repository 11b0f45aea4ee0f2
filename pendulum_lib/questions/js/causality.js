/** Which rule of causality some strokes break. A stroke lies beside the node that receives the effort. */

/** @import { Stroke, StrokesSpec, Verdict } from "./types.js" */

/** @typedef {{efforts: number[], flows: number[], open: number[]}} Ports Bonds, by what the node receives. */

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
  const ports = spec.nodes.map(() => /** @type {Ports} */ ({ efforts: [], flows: [], open: [] }));
  spec.bonds.forEach(({ ends }, bond) =>
    ends.forEach((node, end) => {
      ports[node][strokes[bond] === null ? "open" : strokes[bond] === end ? "efforts" : "flows"].push(bond);
    }),
  );
  // In the order of the procedure: what the sources impose comes first.
  for (const kinds of [
    ["Se", "Sf"],
    ["0", "1", "TF", "GY"],
  ]) {
    for (const [i, { kind, name }] of spec.nodes.entries()) {
      const broken = kinds.includes(kind) && brokenRule(kind, name, ports[i]);
      if (broken) return { outcome: "wrong", ...broken };
    }
  }
  const open = strokes.flatMap((stroke, i) => (stroke === null ? [i] : []));
  const stores = spec.nodes.flatMap(({ kind, name, derivative }, i) => {
    const [integral, derived] = kind === "I" ? ["efforts", "flows"] : ["flows", "efforts"];
    const bonds = ports[i][/** @type {keyof Ports} */ (derivative ? integral : derived)];
    return (kind === "I" || kind === "C") && bonds.length ? [{ kind, name, derivative, bonds }] : [];
  });
  const disobeying = stores.find(({ derivative }) => derivative);
  if (disobeying) {
    const message = `L’énoncé impose la causalité dérivée à ${disobeying.name}\u00a0: retournez son trait.`;
    return { outcome: "wrong", message, faulty: disobeying.bonds };
  }
  const faulty = stores.flatMap(({ bonds }) => bonds);
  if (faulty.length > spec.unavoidable) return { outcome: "wrong", message: tooMany(spec, stores), faulty };
  if (open.length) {
    const message = `Aucune règle n’est enfreinte pour l’instant. Il manque un trait sur ${numbered(open)}.`;
    return { outcome: "unclear", message, faulty: [] };
  }
  const note = stores.length ? `${listed(stores.map(({ name }) => name))} reste en causalité dérivée.` : "";
  return { outcome: "right", message: `Toutes les règles sont respectées. ${note}`, faulty: [] };
}

/**
 * @param {StrokesSpec} spec
 * @param {{kind: string, name: string}[]} stores
 */
function tooMany({ unavoidable }, stores) {
  const names = `${listed(stores.map(({ name }) => name))} ${stores.length > 1 ? "sont" : "est"}`;
  const bound = unavoidable ? `${unavoidable} seulement doit l’être` : "rien n’y oblige";
  const integral =
    stores[0].kind === "I"
      ? "Un I reçoit l’effort\u00a0: le trait est contre lui"
      : "Un C impose l’effort\u00a0: le trait est loin de lui";
  return `Règle des stockages\u00a0: ${names} en causalité dérivée, alors que ${bound}. ${integral}.`;
}

/**
 * @param {string} kind
 * @param {string} name
 * @param {Ports} ports
 * @returns {{message: string, faulty: number[]} | null}
 */
function brokenRule(kind, name, { efforts, flows, open }) {
  const all = [...efforts, ...flows].sort((a, b) => a - b);
  const fault = (/** @type {string} */ rule, /** @type {string} */ text, faulty = all) => ({
    message: `Règle ${rule}\u00a0: ${text}`,
    faulty,
  });
  if (kind === "Se" && efforts.length) {
    return fault(
      "des sources",
      `${name} impose l’effort. Sur ${numbered(all)}, le trait va donc loin d’elle.`,
    );
  }
  if (kind === "Sf" && flows.length) {
    return fault(
      "des sources",
      `${name} impose le flux. Sur ${numbered(all)}, le trait va donc contre elle.`,
    );
  }
  if (kind === "TF" && !open.length && efforts.length !== 1) {
    return fault(
      "du transformateur",
      `${name} transmet un effort et renvoie un flux. Sur ${numbered(all)}, un trait et un seul va contre lui.`,
    );
  }
  if (kind === "GY" && !open.length && efforts.length === 1) {
    return fault(
      "du gyrateur",
      `${name} change un flux en effort. Sur ${numbered(all)}, les deux traits vont contre lui, ou aucun.`,
    );
  }
  if (kind !== "0" && kind !== "1") return null;
  const [strong, common, where] =
    kind === "0" ? [efforts, "son effort", "contre"] : [flows, "son flux", "loin d’"];
  const rule = `Un seul trait va ${where}${kind === "0" ? " " : ""}elle.`;
  if (strong.length > 1) {
    return fault(
      "des jonctions",
      `la jonction ${name} reçoit ${common} par ${numbered(strong)} à la fois. ${rule}`,
      strong,
    );
  }
  if (!strong.length && !open.length) {
    return fault("des jonctions", `aucun lien n’apporte ${common} à la jonction ${name}. ${rule}`);
  }
  return null;
}
