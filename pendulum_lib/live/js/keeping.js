/** What goes with a field that is saved: where its text is kept, its earlier versions, and going back to the start. */

/** @import { Version } from "./work.js" */
import { button, html, setText } from "../../widgets/js/dom.js";
import { Work, isLasting, workUnder } from "./work.js";

const LISTED = 20;
const KEPT = "Enregistré, dans ce navigateur seulement.";
const AT_RISK = "Celui-ci peut l’effacer (Safari le fait après sept jours sans visite)\u00a0:";
const BACKUP = "gardez-en une copie avec «\u00a0Exporter\u00a0», dans «\u00a0Ma progression\u00a0».";
const REFUSED =
  "Ce navigateur refuse d’enregistrer (stockage bloqué ou plein)\u00a0: copiez votre texte ailleurs avant de quitter la page.";

/** @param {string} instant */
export function dated(instant) {
  return new Date(instant).toLocaleString("fr", { dateStyle: "long", timeStyle: "short" });
}

/**
 * What tells a version from the others of the same minute.
 * @param {string} text
 */
function gist(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  const first = lines[0].trim().replace(/^(.{40}).{2,}/u, "$1…");
  return lines.length > 1 ? `${first} (${lines.length}\u00a0lignes)` : first;
}

/**
 * @param {{id: string, title: string, anchor?: string, original: string, backup?: string}} subject
 * `backup` ends the sentence that says how to keep a copy.
 * @param {{text: () => string, setText: (text: string) => void}} field
 */
export function keeping({ original, backup = BACKUP, ...subject }, field) {
  /** @type {string | null} What the last replacement took away. */
  let replaced = null;
  const note = html("p", { class: "pl-note pl-kept" });
  const list = html("div", { class: "pl-versions", hidden: "" });
  const reset = button("Réinitialiser", () => replace(original));
  const undo = button("Rétablir mon texte", () => replace(replaced ?? original, false));
  const earlier = button("Versions", () => (list.hidden ? listVersions() : showList(false)));
  const work = new Work(subject, (text) => {
    field.setText(text ?? original);
    refresh(true);
  });
  earlier.hidden = true;
  showList(false);
  refresh();

  /** @param {boolean} isShown */
  function showList(isShown) {
    list.hidden = !isShown;
    earlier.setAttribute("aria-expanded", String(isShown));
  }

  /** @param {boolean} [isStored] */
  async function refresh(isStored) {
    reset.hidden = field.text() === original;
    undo.hidden = replaced === null;
    if (isStored === undefined) return;
    if (earlier.hidden) earlier.hidden = !(await others()).length;
    const kept = (await isLasting())
      ? `${KEPT} Pour ne pas le perdre, ${backup}`
      : `${KEPT} ${AT_RISK} ${backup}`;
    setText(note, !isStored ? REFUSED : reset.hidden ? "" : kept);
    note.classList.toggle("pl-alarm", !isStored);
    if (!isStored) note.setAttribute("role", "alert");
  }

  /** The latest first, each text once. */
  async function others() {
    const all = (await work.versions()).filter(({ text }) => text?.trim() && text !== field.text());
    return all.reverse().filter(({ text }, rank) => all.findIndex((each) => each.text === text) === rank);
  }

  async function listVersions() {
    const items = (await others()).slice(0, LISTED).map((version) => {
      const restore = button("Reprendre cette version", () => replace(version.text ?? original));
      const heading = `${dated(version.updated)}\u00a0: ${gist(version.text ?? "")}`;
      return folded(heading, version, html("div", { class: "pl-actions" }, restore));
    });
    list.replaceChildren(...(items.length ? items : ["Aucune autre version."]));
    showList(true);
  }

  /** @param {boolean} apart */
  function save(apart) {
    refresh();
    return work.save(field.text() === original ? null : field.text(), apart).then(refresh);
  }

  /**
   * The text before it stays a version, and a button brings it back.
   * @param {string} text
   */
  function replace(text, canUndo = true) {
    if (text === field.text()) return Promise.resolve();
    const hadFocus = [reset, undo].some((each) => each === document.activeElement);
    replaced = canUndo && field.text() !== original ? field.text() : null;
    field.setText(text);
    showList(false);
    const saved = save(true);
    if (hadFocus) (undo.hidden ? reset : undo).focus();
    return saved;
  }

  return {
    buttons: [reset, undo, earlier],
    below: [list, note],
    loaded: work.loaded,
    replace,
    /** To call at each edit. */
    edited() {
      replaced = null;
      save(false);
    },
  };
}

/**
 * @param {Node | string} heading
 * @param {Version} version
 * @param {Node[]} more
 */
export function folded(heading, { text }, ...more) {
  const shown = html("pre", { tabindex: 0 }, text ?? "");
  return html("details", { class: "pl-version" }, html("summary", {}, heading), shown, ...more);
}

/**
 * What the reader wrote in fields that this edition of the page no longer has, or null.
 * @param {string} prefix Of the ids of this page's work.
 * @param {(id: string) => boolean} hasField
 */
export async function strayWork(prefix, hasField) {
  const stray = (await workUnder(prefix)).filter(({ id }) => !hasField(id));
  const said =
    "Cette page a changé depuis votre passage. Voici ce que vous y aviez écrit, à recopier si besoin.";
  const items = stray.map((version) => folded(`${version.title}, ${dated(version.updated)}`, version));
  return items.length ? html("div", { class: "pl-stray" }, html("p", {}, said), ...items) : null;
}
