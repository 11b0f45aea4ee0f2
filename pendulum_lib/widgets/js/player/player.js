/** Puts a player together in an element, and runs its frames while it is on screen. */

/** @import { Part } from "./types.js" */
import { compile } from "./compile.js";
import { assembled, controlParts } from "./controls.js";
import { diagramsPart } from "./diagram.js";
import { button, html, setAttribute } from "../dom.js";
import { follow, queryFor } from "./link.js";
import { plotPart } from "./plot.js";
import { scenePart } from "./scene.js";
import { Session } from "./session.js";
import { noticePart, statusPart } from "./status.js";
import { transportPart } from "./transport.js";

// After a longer gap, the tab was asleep: the motion does not jump ahead.
const LONGEST_FRAME = 0.25;

/**
 * @param {HTMLElement} root
 * @param {unknown} described The data from Python.
 * @param {{signal?: AbortSignal, share?: (session: Session) => void}} options `signal` ends the player.
 */
export function mount(root, described, { signal, share }) {
  const autoplay = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const session = new Session(compile(described), autoplay, signal);
  const app = layout(session, share && (() => share(session)));
  root.prepend(app.element);
  setAttribute(app.element, "aria-busy", session.computing);
  app.update();
  animate(session, app, signal);

  /** @type {HTMLElement | null} The link that scrolled the reader here. */
  let origin = null;
  const back = Object.assign(
    button("Revenir au texte", () => {
      back.hidden = true;
      origin?.scrollIntoView({ block: "center", behavior: "instant" });
      origin?.focus();
    }),
    { className: "pl-back", hidden: true },
  );
  app.element.prepend(back);

  /** @param {MouseEvent} event */
  const followProseLink = (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const address = link?.getAttribute("href") ?? "";
    const query = address.startsWith("#") ? queryFor(address, session.spec.name) : null;
    if (query === null || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    follow(session, query);
    origin = link;
    if (reveal(root, session.autoplay)) back.hidden = false;
  };
  // In the capture phase, ahead of JupyterLab's own handling of links.
  document.addEventListener("click", followProseLink, { capture: true, signal });
  return session;
}

/**
 * Scrolls to the drawings, unless they are in sight. Returns whether it did.
 * @param {HTMLElement} root
 * @param {boolean} smoothly
 */
export function reveal(root, smoothly) {
  const { top, bottom } = (root.querySelector(".pl-stage") ?? root).getBoundingClientRect();
  const hidden = top < 50 || bottom > innerHeight;
  if (hidden) root.scrollIntoView({ behavior: smoothly ? "smooth" : "instant" });
  return hidden;
}

/**
 * @param {Session} session
 * @param {(() => void) | undefined} share
 */
function layout(session, share) {
  const { scene, diagrams, plots, title } = session.spec;
  const picture = scene && scenePart(session, scene);
  const graphs = diagrams.length > 0 && diagramsPart(session);
  const panels = plots.map((plot) => plotPart(session, plot));
  const curves = plots.length > 0 && assembled(html("div", { class: "pl-plots" }), panels);
  const drawings = [picture, graphs, curves].filter((part) => !!part);
  const stage = assembled(
    html("div", { class: `pl-stage${drawings.length > 1 ? " pl-split" : ""}` }),
    drawings,
  );
  // The canvases measure themselves: after the graphs have changed, that would lay the page out twice.
  stage.update = () => {
    stage.element.classList.toggle("pl-refused", session.refused);
    [picture, curves, graphs].forEach((part) => part && part.update());
  };
  const app = {
    class: "pl-app",
    role: "group",
    "aria-label": title,
    lang: "fr",
    "data-lm-suppress-shortcuts": "",
  };
  return assembled(html("div", app), [
    stage,
    statusPart(session),
    assembled(html("div", { class: "pl-panel" }), [transportPart(session, share), ...controlParts(session)]),
    noticePart(session),
  ]);
}

/**
 * Asks for frames only while something changes and the player is in sight.
 * @param {Session} session
 * @param {Part} app
 * @param {AbortSignal | undefined} signal
 */
function animate(session, app, signal) {
  let visible = false;
  let requested = false;
  let previous = NaN;

  function request() {
    if (requested || !visible || signal?.aborted) return;
    requested = true;
    setAttribute(app.element, "aria-busy", session.computing);
    requestAnimationFrame((now) => {
      requested = false;
      session.tick(Math.min((now - previous) / 1000 || 0, LONGEST_FRAME));
      app.update();
      previous = session.state.playing && visible ? now : NaN;
      setAttribute(app.element, "aria-busy", session.computing);
      if (session.computing || session.state.playing) request();
    });
  }

  const sight = new IntersectionObserver((entries) => {
    visible = entries[entries.length - 1].isIntersecting;
    request();
  });
  const size = new ResizeObserver(request);
  const theme = new MutationObserver(request);
  sight.observe(app.element);
  size.observe(app.element);
  for (const themed of [document.documentElement, document.body]) theme.observe(themed, { attributes: true });
  session.listeners.add(request);
  session.wake = request;
  signal?.addEventListener("abort", () => [sight, size, theme].forEach((observer) => observer.disconnect()));
}
