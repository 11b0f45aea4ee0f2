/**
 * Once the page is read, starts the elements that match each selector. What fails to start leaves its
 * printed form, and stops nothing else.
 * @param {Record<string, (root: HTMLElement) => unknown>} starters
 */
export function startAll(starters) {
  addEventListener("DOMContentLoaded", () => {
    for (const [selector, start] of Object.entries(starters)) {
      for (const root of document.querySelectorAll(selector)) {
        try {
          start(/** @type {HTMLElement} */ (root));
        } catch (error) {
          root.classList.add("pl-failed");
          reportError(error);
        }
      }
    }
  });
}
