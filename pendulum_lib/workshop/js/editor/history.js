/** Undo and redo, over the board and the text alike. */

const DEPTH = 300;
/** Keys typed closer together than this are undone at once. */
const PAUSE_MS = 1000;

/** @template Entry */
export class History {
  constructor() {
    /** @type {Entry[]} */
    this.past = [];
    /** @type {Entry[]} */
    this.future = [];
    this.typedAt = -Infinity;
  }

  /**
   * @param {Entry} entry What is about to be replaced.
   * @param {boolean} isKeystroke
   */
  record(entry, isKeystroke) {
    const now = performance.now();
    if (!isKeystroke || now - this.typedAt > PAUSE_MS) this.past = [...this.past.slice(1 - DEPTH), entry];
    this.typedAt = isKeystroke ? now : -Infinity;
    this.future = [];
  }

  /**
   * @param {"past" | "future"} toward
   * @param {Entry} current
   */
  travel(toward, current) {
    const entry = this[toward].pop();
    if (entry) this[toward === "past" ? "future" : "past"].push(current);
    this.typedAt = -Infinity;
    return entry;
  }
}
