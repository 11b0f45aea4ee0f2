/** The state of a player in an address, `#name?key=value&…`. Shared links last: see docs/library.md. */

/** @import { Session } from "./session.js" */
/** @import { Spec, State } from "./types.js" */
import { DEEPEST_ZOOM } from "../constants.js";
import { parseNumber } from "../format.js";
import { refusal } from "./session.js";
import { ADAPTIVE } from "../motion/stepping.js";

/**
 * The query that `address` holds for the player called `name`, or null.
 * @param {string} address
 * @param {string} name
 */
export function queryFor(address, name) {
  const prefix = `#${name}?`;
  const start = address.indexOf(prefix);
  return start < 0 ? null : address.slice(start + prefix.length);
}

/**
 * Every value is written, so that the link does not depend on the page's defaults.
 * @param {Session} session
 */
export function fragmentOf({ spec, state }) {
  /** @type {Record<string, string | number>} */
  const entries = { ...state.parameters };
  if (spec.offersSchemes || state.method !== ADAPTIVE)
    Object.assign(entries, { method: state.method, step: state.step });
  if (spec.layers.length) entries.show = state.layers.join(",");
  if (state.camera) entries.view = `${state.camera.azimuth.toFixed(3)},${state.camera.elevation.toFixed(3)}`;
  if (hasMap(spec)) entries.view = (state.window ?? [0, 0, 1]).join();
  if (!state.playing && state.time > 0) entries.t = Number(state.time.toPrecision(6));
  const pairs = Object.entries(entries).map(([key, value]) => [key, String(value)]);
  return `#${spec.name}?${String(new URLSearchParams(pairs)).replaceAll("%2C", ",")}`;
}

/**
 * Parameters that the query leaves out go back to their defaults; other settings stay.
 * What cannot be followed is left out and reported.
 * @param {Session} session
 * @param {string} query
 */
export function follow(session, query) {
  /** @type {Partial<State> & {parameters: Record<string, number>}} */
  const change = { parameters: { ...session.defaults.parameters }, time: 0, playing: session.autoplay };
  const ignored = [];
  for (const [key, text] of new URLSearchParams(query)) {
    const parameter = session.spec.parameters.find(({ name }) => name === key);
    const setting = parameter ? null : readSetting(session, key, text);
    if (setting) Object.assign(change, setting);
    else if (parameter && !refusal(parameter, readNumber(text))) change.parameters[key] = readNumber(text);
    else ignored.push(`${key}=${text}`.slice(0, 40));
  }
  session.update(change, [...new URLSearchParams(query).keys()]);
  if (ignored.length) {
    const list = ignored.slice(0, 5).join(" ; ");
    session.tell(
      `Réglages du lien ignorés, car inconnus ou impossibles\u00a0: ${list}. Utilisez les curseurs.`,
    );
  }
}

/** @param {string} text */
function readNumber(text) {
  return /deg$/i.test(text) ? (parseNumber(text.slice(0, -3)) * Math.PI) / 180 : parseNumber(text);
}

/**
 * @param {Session} session
 * @param {string} key
 * @param {string} text
 * @returns {Partial<State> | null}
 */
function readSetting({ spec }, key, text) {
  const words = text.split(",").filter(Boolean);
  const numbers = words.map(readNumber);
  const number = readNumber(text);
  if (key === "t" && Number.isFinite(number) && number >= 0) return { time: number, playing: false };
  if (key === "step" && Number.isFinite(number) && number > 0) return { step: number };
  if (key === "method" && (text === ADAPTIVE || Object.hasOwn(spec.schemes, text))) return { method: text };
  if (key === "show" && words.every((word) => spec.layers.some(({ name }) => name === word))) {
    return { layers: words };
  }
  if (key === "view" && spec.scene?.camera && numbers.length === 2 && numbers.every(Number.isFinite)) {
    return { camera: { azimuth: numbers[0], elevation: numbers[1] } };
  }
  if (key === "view" && hasMap(spec) && numbers.length === 3 && numbers.every(Number.isFinite)) {
    if (numbers[2] >= 1 && numbers[2] <= DEEPEST_ZOOM) return { window: numbers[2] > 1 ? numbers : null };
  }
  return null;
}

/** @param {Spec} spec */
function hasMap({ plots }) {
  return plots.some(({ survey }) => survey?.kind === "map");
}
