/** A question in Jupyter for which the kernel stands in for the page's Python: see _kernel.py. */

/** @import { Host } from "./code.js" */
/** @import { Listener, Request } from "../../live/js/types.js" */

// A kernel takes no message while it runs a cell.
const PATIENCE_SECONDS = 20;
const SILENT =
  "Le noyau ne répond pas. Attendez la fin de la cellule en cours, ou interrompez-le. " +
  "S’il a redémarré, exécutez de nouveau les cellules du notebook.";
const STOPPED = "Vous avez arrêté le calcul.";
const BACKUP = "copiez-le dans une cellule du notebook.";

/**
 * @typedef {object} Model
 * @property {(name: string) => string} get
 * @property {(message: object) => void} send
 * @property {(event: string, callback: (message: any) => void) => void} on
 */

/**
 * @param {{model: Model, el: HTMLElement}} widget
 * @param {(root: HTMLElement, host: Host) => void} start
 */
export function renderWithKernel({ model, el }, start) {
  /** @type {Map<string, (message: any) => void>} */
  const waiting = new Map();
  model.on("msg:custom", (message) => waiting.get(message.call)?.(message));

  /** @type {(request: Request, listener?: Listener) => Promise<Record<string, any>>} */
  const python = (request, listener = {}) =>
    new Promise((resolve) => {
      // Several views of one question share its messages.
      const call = Math.random().toString(36);
      const end = (/** @type {Record<string, any>} */ result) => (waiting.delete(call), resolve(result));
      waiting.set(call, ({ outputs, result }) => (listener.outputs?.(outputs), end(result)));
      listener.signal?.addEventListener("abort", () => end({ fault: { advice: STOPPED } }));
      setTimeout(() => end({ fault: { advice: SILENT } }), 1000 * (request.seconds + PATIENCE_SECONDS));
      model.send({ ...request, call });
    });

  // The author's markup, escaped by Python. Nothing that a student types takes this path.
  el.innerHTML = model.get("_html");
  const life = new AbortController();
  const root = /** @type {HTMLElement} */ (el.firstElementChild);
  start(root, { python, backup: BACKUP, signal: life.signal });
  return () => life.abort();
}
