/** One player after another. A slider that the reader has moved stays put until its value changes in the text. */

/** @import { Session } from "../../../widgets/js/player/session.js" */
import { html } from "../../../widgets/js/dom.js";
import { mount } from "../../../widgets/js/player/player.js";
import { valueLine } from "./moved.js";

/** @param {() => string} text That of the graph. */
export function players(text) {
  let played = "";
  let life = new AbortController();
  /** @type {Session | null} */
  let session = null;
  /** @type {(() => void) | null} */
  let pending = null;

  return {
    /** @param {unknown} spec */
    element(spec) {
      const root = html("div", { class: "pl-player", "data-player": "simulation" });
      pending = () => {
        const before = session;
        session = mount(root, spec, { signal: life.signal });
        played = text();
        if (!before) return;
        const moved = Object.entries(session.defaults.parameters)
          .filter(([name, value]) => value === before.defaults.parameters[name])
          .map(([name]) => [name, before.state.parameters[name]]);
        session.update({ parameters: Object.fromEntries(moved) });
      };
      return root;
    },
    /** The sliders that have left a value which the text still gives. */
    moved() {
      if (!session) return [];
      const { spec, state, defaults } = session;
      return spec.parameters
        .filter(({ name }) => state.parameters[name] !== defaults.parameters[name])
        .filter(({ name }) => valueLine(text(), name) === valueLine(played, name))
        .map(({ name, factor, unit }) => {
          const number = Number((state.parameters[name] * factor).toPrecision(12));
          return { name, typed: `${String(number).replace(".", ",")} ${unit}`.trim() };
        });
    },
    /** For another graph, whose letters are not this one's. */
    forget() {
      session = null;
    },
    /** Ends the last player, and starts the new one, which must be in the page by now. */
    start() {
      life.abort();
      life = new AbortController();
      pending?.();
      pending = null;
    },
  };
}
