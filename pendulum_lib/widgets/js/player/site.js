/** The players of a static page, and their state in its address. */

/** @import { Session } from "./session.js" */
import { follow, fragmentOf, queryFor } from "./link.js";
import { mount, reveal } from "./player.js";

// Safari refuses more than a hundred changes of address in thirty seconds.
const ADDRESS_DELAY_MS = 400;

/** @param {Session} session */
async function share(session) {
  history.replaceState(null, "", fragmentOf(session));
  try {
    await navigator.clipboard.writeText(location.href);
    session.tell("Lien copié\u00a0: il rouvre cette page avec les mêmes réglages.", false);
  } catch {
    session.tell("Copiez l’adresse de la page\u00a0: elle contient maintenant ces réglages.", false);
  }
}

/** @param {HTMLElement} root */
export function startPlayer(root) {
  const session = mount(root, JSON.parse(root.querySelector("script")?.textContent ?? ""), { share });
  const restore = (/** @type {string} */ address) => {
    const query = queryFor(address, session.spec.name);
    if (query !== null) follow(session, query);
    return query !== null;
  };
  // Formulas change the height of the page as they are typeset.
  const settled = () => /** @type {any} */ (window).MathJax?.startup?.promise;
  if (restore(location.hash))
    addEventListener("load", () => Promise.resolve(settled()).then(() => reveal(root, false)));
  addEventListener("hashchange", ({ newURL }) => restore(newURL) && reveal(root, session.autoplay));

  // Only the reader's own changes rewrite the address, not a motion that comes to its end.
  let timer = 0;
  let state = session.state;
  session.listeners.add(() => {
    const { parameters } = state;
    state = session.state;
    if (state.parameters === parameters) return;
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", fragmentOf(session)), ADDRESS_DELAY_MS);
  });
}
