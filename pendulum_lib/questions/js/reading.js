/** How a typed answer is refused without being counted. */

/** The input cannot be read. The message points at the cause, in French. */
export class Unreadable extends Error {}

/** @param {string} text */
export function quoted(text) {
  const shown = text.replace(/\^2(?![.,]?\d)/g, "²");
  return `«\u00a0${shown.length > 30 ? `${shown.slice(0, 29)}…` : shown}\u00a0»`;
}

/**
 * What `read` gives, or why it cannot.
 * @template T
 * @param {() => T} read
 * @returns {T | Unreadable}
 */
export function attempt(read) {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return error;
    throw error;
  }
}
