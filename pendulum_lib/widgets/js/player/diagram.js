/** A bond graph beside the mechanism, with the power that flows along each bond. */

/** @import { Session } from "./session.js" */
/** @import { Trajectory } from "./trajectory.js" */
/** @import { Diagram, Part } from "./types.js" */
import { html, setText, svg } from "../dom.js";
import { formatNumber, withUnit } from "../format.js";
import { openingLink } from "../opening.js";
import { clickedBond } from "../segments.js";
import { flowsUnder } from "./flows.js";
import { SUSPECT } from "./roundoff.js";

const NEGLIGIBLE = 1e-9; // of the largest power

/**
 * @param {Session} session
 * @returns {Part}
 */
export function diagramsPart(session) {
  const { diagrams } = session.spec;
  const parts = diagrams.map((diagram) => diagramPart(session, diagram));
  function update() {
    const shown = diagrams.findIndex(({ when }) => when(session.now.values)[0]);
    // Invisible rather than hidden: the controls below must not move with the height of the diagram.
    parts.forEach(({ element }, i) => {
      element.style.visibility = i === shown ? "" : "hidden";
      element.classList.toggle("pl-unshown", i !== shown);
    });
    parts[shown]?.update();
  }
  return { element: html("div", { class: "pl-diagrams" }, ...parts.map((part) => part.element)), update };
}

/**
 * @param {Session} session
 * @param {Diagram} diagram
 * @returns {Part}
 */
function diagramPart(session, diagram) {
  // Markup written by Python, in which every label is an outline.
  const parsed = new DOMParser().parseFromString(diagram.svg, "image/svg+xml");
  const drawing = /** @type {SVGSVGElement} */ (parsed.querySelector("svg"));
  const flows = flowsUnder(drawing, diagram.channels);
  const options = diagram.channels.map(({ name }, i) => html("option", { value: i }, name));
  const chosen = html("select", { "aria-label": "Lien dont on lit la puissance" }, ...options);
  const reading = html("output", { "aria-label": "Puissance sur ce lien", "aria-live": "off" });
  const targets = diagram.channels.map(({ start, end }) => {
    const width = Math.hypot(end[0] - start[0], end[1] - start[1]);
    const angle = (Math.atan2(end[1] - start[1], end[0] - start[0]) * 180) / Math.PI;
    const transform = `translate(${start})rotate(${angle})`;
    const target = svg("rect", { class: "pl-target", transform, y: -14, width, height: 28, rx: 6 });
    target.addEventListener("click", (click) => choose(clickedBond(drawing, diagram.channels, click).rank));
    return target;
  });
  drawing.append(...targets);
  chosen.addEventListener("input", () => choose(chosen.selectedIndex));
  const largest = largestPowers(diagram);

  /** @param {number} bond */
  function choose(bond) {
    session.update({ bond });
    update();
  }

  function update() {
    const { values } = session.now;
    const [powers, peaks] = [diagram.powers(values), largest(session.motion)];
    const peak = Math.max(...peaks);
    const strongest = (/** @type {number[]} */ values) => diagram.powers(values)[peaks.indexOf(peak)];
    // At an equilibrium, all the powers are round-off: no band may show them.
    const scale = 0 < peak && peak < SUSPECT && session.roundOff.isAll(strongest) ? Infinity : peak;
    // Until the reader chooses, the meter is on a bond that carries some power.
    const { bond } = session.state;
    const carrying = Math.max(
      0,
      peaks.findIndex((peak) => peak >= NEGLIGIBLE * scale),
    );
    const rank = bond !== null && bond < targets.length ? bond : carrying;
    if (chosen.selectedIndex !== rank) chosen.selectedIndex = rank;
    flows.show(
      powers.map((power) => power / scale),
      values[0] / session.spec.speed,
    );
    targets.forEach((target, i) => target.classList.toggle("pl-chosen", i === rank));
    const power = powers[chosen.selectedIndex];
    setText(reading, withUnit(formatNumber(Math.abs(power) < NEGLIGIBLE * scale ? 0 : power, 3, true), "W"));
  }

  const key = (/** @type {string} */ way, /** @type {string} */ text) =>
    html("span", {}, html("span", { class: `pl-swatch pl-flow ${way}` }), text);
  const element = html(
    "div",
    {},
    html(
      "div",
      { class: "pl-flowing", style: `--natural:${drawing.getAttribute("width")}px` },
      flows.element,
      drawing,
    ),
    html(
      "div",
      { class: "pl-meter" },
      chosen,
      html("span", {}, "P = ", reading),
      openingLink(diagram.opening, () => session.exact.samples[0]),
    ),
    html(
      "div",
      { class: "pl-meter pl-key" },
      key("", "sens de la demi-flèche"),
      key("pl-backward", "sens inverse"),
    ),
  );
  return { element, update };
}

/**
 * For each bond, over the whole motion, so that the bands keep their scale. Each of its samples is read once.
 * @param {Diagram} diagram
 */
function largestPowers(diagram) {
  /** @type {{motion: Trajectory | null, read: number, peaks: number[]}} */
  let known = { motion: null, read: 0, peaks: [] };
  return (/** @type {Trajectory} */ motion) => {
    if (known.motion !== motion) known = { motion, read: 0, peaks: diagram.channels.map(() => 0) };
    for (; known.read < motion.samples.length; known.read += 4) {
      const powers = diagram.powers(motion.samples[known.read]);
      known.peaks = known.peaks.map((peak, i) => Math.max(peak, Math.abs(powers[i]) || 0));
    }
    return known.peaks;
  };
}
