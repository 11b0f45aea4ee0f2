/** A run kept for comparison: the tool that keeps it, the line that says how it differs, and its pale picture. */

/** @import { Sheet } from "./canvas.js" */
/** @import { Tool } from "./menu.js" */
/** @import { Viewpoint } from "./painter.js" */
/** @import { Session } from "./session.js" */
/** @import { Parameter, Part, Settings, Shape, Spec } from "./types.js" */
import { html, icon, iconButton } from "../dom.js";
import { formatNumber, formatQuantity, plainText, withUnit } from "../format.js";
import { ADAPTIVE } from "../motion/stepping.js";
import { trackOf } from "./geometry.js";
import { Painter, setPen } from "./painter.js";
import { line } from "./strokes.js";
import { inline } from "./text.js";

const TINT = 0.4;
const BAND = { width: 4, opacity: 0.3 };
const MOST_NAMED = 3;

/**
 * @param {Session} session
 * @returns {Tool}
 */
export function keptTool(session) {
  return {
    label: "Garder cet essai pour comparer",
    offered: () => !session.refused,
    run() {
      const { parameters, method, step } = session.state;
      session.update({ kept: { parameters, method, step } });
    },
  };
}

/**
 * @param {Session} session
 * @returns {Part}
 */
export function keptPart(session) {
  const text = html("span");
  const forget = iconButton("Oublier l’essai gardé", icon("M6 6l12 12M18 6L6 18"), () =>
    session.update({ kept: null }),
  );
  const element = html("div", { class: "pl-comparison" }, text, forget);
  /** @type {string | null} */
  let said = null;

  function update() {
    const { spec, state } = session;
    element.toggleAttribute("hidden", !session.kept);
    if (!state.kept) return;
    const all = differences(spec, state.kept, state);
    if (session.driver && session.keptDriver !== session.driver)
      all.unshift(["", `${session.subject} précédent`]);
    const key = String(all);
    if (key === said) return;
    said = key;
    const named = all
      .slice(0, MOST_NAMED)
      .flatMap(([symbol, words], i) => [i ? "\u00a0; " : "", inline(spec.typeset, symbol), words]);
    const others = all.length - MOST_NAMED;
    const rest = others > 0 ? `, et ${others} ${others > 1 ? "autres réglages" : "autre réglage"}.` : ".";
    if (all.length) text.replaceChildren("En pâle, l’essai gardé\u00a0: ", ...named, rest);
    else text.replaceChildren("Essai gardé\u00a0: changez un réglage pour comparer.");
  }
  return { element, update };
}

/**
 * Each as a formula, if it has one, and the words that follow it.
 * @param {Spec} spec
 * @param {Settings} kept
 * @param {Settings} current
 */
function differences(spec, kept, current) {
  const instead = (/** @type {string[]} */ [before, now]) => `${before} au lieu de ${now}`;
  const changed = spec.parameters.filter(({ name }) => kept.parameters[name] !== current.parameters[name]);
  const all = changed.map((each) => {
    const values = instead([kept, current].map(({ parameters }) => written(each, parameters[each.name])));
    const hasSymbol = !each.options.length && Object.hasOwn(spec.typeset.formulas, each.symbol);
    return hasSymbol ? [each.symbol, `\u00a0=\u00a0${values}`] : ["", `${each.label} ${values}`];
  });
  const schemes = [kept, current].map(({ method, step }) =>
    method === ADAPTIVE
      ? "calcul exact"
      : `${spec.schemes[method].label} (${withUnit(formatNumber(step), "s")})`,
  );
  return schemes[0] === schemes[1] ? all : [...all, ["", instead(schemes)]];
}

/** @type {(parameter: Parameter, value: number) => string} */
function written(parameter, value) {
  const option = parameter.options[value];
  return option ? `«\u00a0${plainText(option)}\u00a0»` : formatQuantity(parameter, value);
}

/**
 * The kept run at the same instant, in its own colours, paler and without labels.
 * @param {Session} session
 * @param {Sheet} sheet
 * @param {Viewpoint} view
 * @param {Shape[]} shapes
 */
export function paintKept({ kept, state, spec }, sheet, view, shapes) {
  if (!kept) return;
  const color = (/** @type {string} */ role, tint = 1) => sheet.color(role, TINT * tint);
  new Painter({ ...sheet, color }, view, kept, kept.at(state.time).values).paint(
    shapes.filter(({ kind }) => kind !== "label"),
    spec.typeset,
  );
}

/**
 * On a plot, its whole curves as pale bands, which still show under those of the same run.
 * @type {typeof paintKept}
 */
export function paintKeptCurves(session, sheet, view, shapes) {
  const { kept } = session;
  if (!kept) return;
  for (const trace of shapes.filter(({ kind }) => kind === "trace")) {
    setPen(sheet, { color: trace.color, ...BAND });
    line(sheet.context, trackOf(trace, kept).map(view.project));
  }
  const marks = shapes.filter(({ kind, fill }) => kind === "disc" || (kind === "path" && fill === null));
  paintKept(session, sheet, view, marks);
}
