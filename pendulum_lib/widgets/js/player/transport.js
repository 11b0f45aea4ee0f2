/** Play, pause, scrub, slow motion and reset. */

/** @import { Session } from "./session.js" */
/** @import { Part } from "./types.js" */
import { html, icon, iconButton, relabel, setAttribute, setText } from "../dom.js";
import { formatNumber, french, timeUnit } from "../format.js";
import { SLOW } from "./session.js";

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h2v14H7zM15 5h2v14h-2z",
  reset: "M4 4v5h5M4.6 9A8 8 0 1 1 4.3 14",
};
const NOTCHES = 1000;

/**
 * @param {Session} session
 * @returns {Part}
 */
export function transportPart(session) {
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
  const element = html("div", { class: "pl-timeline" }, ...timed);
  element.append(iconButton("Réinitialiser", icon(ICONS.reset), () => session.update(session.defaults)));

  function update() {
    const { state, motion, spec } = session;
    for (const control of timed) control.toggleAttribute("hidden", motion.duration === 0);
    relabel(play, state.playing ? "Pause" : "Lecture", state.playing ? ICONS.pause : ICONS.play);
    setAttribute(slow, "aria-pressed", state.slow);
    const { unit, factor } = timeUnit(motion.duration);
    const decimals = Math.max(0, Math.min(9, 2 - Math.floor(Math.log10(motion.duration * factor || 1))));
    const time = `${french((session.now.values[0] * factor).toFixed(decimals))}\u00a0${unit}`;
    setText(clock, time);
    scrub.value = String((NOTCHES * state.time) / (span() || 1));
    if (!state.playing) setAttribute(scrub, "aria-valuetext", time);
    pace.toggleAttribute("hidden", spec.speed === 1);
    const speed = formatNumber(spec.speed * (state.slow ? SLOW : 1) * factor);
    setText(pace, unit === "s" ? `vitesse ×${speed}` : `${speed}\u00a0${unit} par seconde`);
  }
  return { element, update };
}
