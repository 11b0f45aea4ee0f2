/** Play, pause, scrub, slow motion, reset and share. */

/** @import { Session } from "./session.js" */
/** @import { Part } from "./types.js" */
import { button, html, setAttribute, setText, svg } from "../dom.js";
import { formatNumber, french } from "../format.js";
import { SLOW } from "./session.js";

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h2v14H7zM15 5h2v14h-2z",
  reset: "M4 4v5h5M4.6 9A8 8 0 1 1 4.3 14",
  share:
    "M10 14a4 4 0 0 0 6 0l3.5-3.5a4.2 4.2 0 0 0-6-6L12 6M14 10a4 4 0 0 0-6 0l-3.5 3.5a4.2 4.2 0 0 0 6 6L12 18",
};
const NOTCHES = 1000;

/**
 * @param {string} label
 * @param {Node | string} picture
 * @param {() => void} action
 */
function iconButton(label, picture, action) {
  const element = Object.assign(button("", action), { className: "pl-icon", title: label, ariaLabel: label });
  element.append(picture);
  return element;
}

/** @param {string} outline */
function icon(outline) {
  return svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: outline }));
}

/**
 * @param {Session} session
 * @param {(() => void) | undefined} share
 * @returns {Part}
 */
export function transportPart(session, share) {
  const span = () => (session.motion.done ? session.motion.end : session.motion.duration);
  const play = iconButton("Lecture", icon(ICONS.play), () =>
    session.update(session.atEnd ? { time: 0, playing: true } : { playing: !session.state.playing }),
  );
  play.classList.add("pl-play");
  const scrub = html("input", { type: "range", min: 0, max: NOTCHES, step: 1, "aria-label": "Temps" });
  scrub.addEventListener("input", () =>
    session.update({ time: (scrub.valueAsNumber / NOTCHES) * span(), playing: false }),
  );
  const clock = html("span", { class: "pl-clock" });
  const slow = iconButton("Ralenti ×¼", "×¼", () => session.update({ slow: !session.state.slow }));
  const pace = html("span", { class: "pl-caption" });
  const timing = html("span", { class: "pl-time" }, clock, pace);
  const timed = [play, scrub, timing, slow];
  const element = html("div", { class: "pl-row pl-transport" }, ...timed);
  element.append(iconButton("Réinitialiser", icon(ICONS.reset), () => session.update(session.defaults)));
  if (share) element.append(iconButton("Copier le lien vers cet état", icon(ICONS.share), share));

  function update() {
    const { state, motion, spec } = session;
    for (const control of timed) control.toggleAttribute("hidden", motion.duration === 0);
    for (const name of ["aria-label", "title"]) setAttribute(play, name, state.playing ? "Pause" : "Lecture");
    setAttribute(
      /** @type {Element} */ (play.querySelector("path")),
      "d",
      state.playing ? ICONS.pause : ICONS.play,
    );
    setAttribute(slow, "aria-pressed", state.slow);
    const decimals = Math.max(0, Math.min(9, 2 - Math.floor(Math.log10(motion.duration || 1))));
    const time = `${french(session.now.values[0].toFixed(decimals))}\u00a0s`;
    setText(clock, time);
    scrub.value = String((NOTCHES * state.time) / (span() || 1));
    if (!state.playing) setAttribute(scrub, "aria-valuetext", time);
    pace.toggleAttribute("hidden", spec.speed === 1);
    setText(pace, `vitesse ×${formatNumber(spec.speed * (state.slow ? SLOW : 1))}`);
  }
  return { element, update };
}
