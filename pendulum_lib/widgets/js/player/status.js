/** What the model says in words and numbers: the regime, the readouts, and what went wrong. */

/** @import { Session } from "./session.js" */
/** @import { Trajectory } from "./trajectory.js" */
/** @import { Part, Spec, Values } from "./types.js" */
import { html, setText } from "../dom.js";
import { formatNumber, withUnit } from "../format.js";
import { inline } from "./text.js";

const REFUSED = "Réglages impossibles.";

/**
 * @param {Session} session
 * @returns {Part}
 */
export function statusPart(session) {
  const { spec } = session;
  const regime = html("div", { class: "pl-regime", role: "status" });
  const outputs = spec.readouts.map(({ label }) =>
    html("output", { "aria-label": label, "aria-live": "off" }),
  );
  const readouts = spec.readouts.map(({ symbol, label }, i) =>
    html("span", { class: "pl-readout", title: label }, inline(spec.typeset, symbol), " = ", outputs[i]),
  );

  const holding = regimeOf(spec);

  function sentences() {
    const { motion, now } = session;
    if (session.refused) return [REFUSED, session.exact.ending];
    if (motion.failed) return [motion.ending];
    const { text, lasts } = holding(motion, now.values) ?? {};
    if (motion.ending && session.atEnd) return [lasts && text, motion.ending];
    return [spec.modes[now.mode].label, text];
  }

  function update() {
    const { motion, now, refused, roundOff } = session;
    setText(regime, sentences().filter(Boolean).join(" "));
    regime.classList.toggle("pl-alert", motion.failed || refused);
    spec.readouts.forEach(({ slots, factor, unit }, i) => {
      const numbers = slots.map((slot) =>
        formatNumber(refused ? NaN : roundOff.cleaned(now.values, slot) * factor, 4, true),
      );
      setText(outputs[i], withUnit(numbers.join("\u00a0; "), unit));
    });
  }
  const line = html(
    "div",
    { class: "pl-status" },
    regime,
    html("div", { class: "pl-readouts" }, ...readouts),
  );
  return { element: neverShrinking(line, session.signal), update };
}

/**
 * The first regime that holds at an instant. One that lasts still holds if it did earlier.
 * @param {Spec} spec
 */
function regimeOf({ regimes, regimeSentences }) {
  /** @type {{motion: Trajectory | null, read: number, since: number[]}} Each sample is read once. */
  let known = { motion: null, read: 0, since: [] };
  return (/** @type {Trajectory} */ motion, /** @type {Values} */ now) => {
    if (known.motion !== motion) known = { motion, read: 0, since: [] };
    for (const values of motion.samples.slice(known.read)) {
      for (const [i, holds] of regimes(values).entries()) {
        if (holds && regimeSentences[i].lasts) known.since[i] ??= values[0];
      }
    }
    known.read = motion.samples.length;
    return regimeSentences[regimes(now).findIndex((holds, i) => holds || known.since[i] <= now[0])];
  };
}

/**
 * Keeps the tallest that `content` has been at its width, or the sliders and the page below would jump to and fro.
 * @param {HTMLElement} content
 * @param {AbortSignal | undefined} signal
 */
function neverShrinking(content, signal) {
  const holder = html("div", { class: "pl-steady" }, content);
  let [width, tallest] = [0, 0];
  const observer = new ResizeObserver(([{ borderBoxSize }]) => {
    const [{ inlineSize, blockSize }] = borderBoxSize;
    [width, tallest] = [inlineSize, Math.max(blockSize, inlineSize === width ? tallest : 0)];
    // In the next frame: the player's own observer has had its turn in this one.
    requestAnimationFrame(() => (holder.style.minHeight = `${tallest}px`));
  });
  observer.observe(content);
  signal?.addEventListener("abort", () => observer.disconnect());
  return holder;
}

/**
 * @param {Session} session
 * @returns {Part}
 */
export function noticePart(session) {
  const element = html("div", { class: "pl-notice", role: "status" });
  function update() {
    setText(element, session.notice.text);
    element.classList.toggle("pl-alert", session.notice.alert);
  }
  return { element, update };
}
