/** The player in which a question shows what the reader has made, beside the true motion. */

/** @import { Session } from "../../widgets/js/player/session.js" */
import { html, setText } from "../../widgets/js/dom.js";
import { mount } from "../../widgets/js/player/player.js";

const NO_WIDGET =
  "L’animation n’a pas pu être téléchargée\u00a0: vérifiez votre connexion, puis recommencez.";

/**
 * The player, which is made when it is first shown.
 * @param {HTMLElement} place It holds the player's data, or their address.
 * @param {string} name
 * @param {AbortSignal | undefined} signal
 */
export function stageIn(place, name, signal) {
  /** @type {Promise<unknown> | null} */
  let described = null;
  /** @type {Session | undefined} */
  let session;
  const inline = place.querySelector("script")?.textContent;
  const fetched = () => fetch(place.dataset.address ?? "").then((response) => response.json());
  const load = () =>
    (described ??= (inline ? Promise.resolve(JSON.parse(inline)) : fetched()).catch(
      () => (described = null),
    ));
  return {
    // A page on disk may fetch nothing, and has no Python either.
    load: () => location.protocol === "file:" || load(),
    /**
     * @param {Parameters<Session["drive"]>[0] | null} driver
     * @param {string} [subject] What the player calls it.
     */
    async show(driver, subject) {
      const data = driver && (await load());
      place.hidden = !driver;
      if (!driver) return;
      if (!data) return setText(place, NO_WIDGET);
      if (!session) {
        const player = html("div", { class: "pl-player", "data-player": name });
        place.replaceChildren(player);
        session = mount(player, data, { signal });
      }
      session.drive(driver, subject);
    },
  };
}

/**
 * Scrolls no more than it takes to show the motion, and never past the verdict.
 * @param {HTMLElement} verdict
 * @param {HTMLElement} below
 */
export function bringIntoView(verdict, below) {
  // A reader who has moved on while Python started is left alone.
  const { top } = verdict.getBoundingClientRect();
  if (top < 0 || top > 1.5 * innerHeight) return;
  for (const element of [below, verdict]) element.scrollIntoView({ block: "nearest", behavior: "instant" });
}
