/** What the model says in words and numbers: the regime, the readouts, and what went wrong. */

/** @import { Session } from "./session.js" */
/** @import { Part } from "./types.js" */
import { html, setText } from "../dom.js";
import { formatNumber, withUnit } from "../format.js";
import { inline } from "./text.js";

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

  function update() {
    const { motion, now } = session;
    const holding = spec.regimeTexts[spec.regimes(now.values).indexOf(1)];
    const sentences = [spec.modes[now.mode].label, holding].filter(Boolean);
    const ended = motion.failed || (motion.ending && session.atEnd);
    setText(regime, ended ? motion.ending : sentences.join(" "));
    regime.classList.toggle("pl-alert", motion.failed);
    const meaningless = motion.failed && motion.end === 0;
    spec.readouts.forEach(({ slots, factor, unit }, i) => {
      const numbers = slots.map((slot) => {
        // What an event leaves of a quantity that it brings to zero is rounding.
        const isNoise = Math.abs(now.values[slot]) < 1e-13 * Math.abs(motion.samples[0][slot]);
        return formatNumber(meaningless ? NaN : isNoise ? 0 : now.values[slot] * factor, 4, true);
      });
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
