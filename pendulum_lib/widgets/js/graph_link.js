/** A graph in an address. scene/diagram.py writes the same links for the book's figures. */

const START = "#graphe?";
export const LONGEST_TEXT = 20_000;
// A character takes at most nine in an address.
const LONGEST_LINK = 200_000;
const TOO_LONG = "dépasse 20\u00a0000\u00a0caractères";
const DAMAGED =
  "Ce lien a été coupé ou modifié en chemin, et son graphe n’a pas été ouvert. " +
  "Copiez-le en entier dans la barre d’adresse, ou redemandez-le.";

/**
 * Its sum comes first, so that a link that is cut short still has it.
 * @param {string} text
 * @returns {string}
 * @throws {RangeError} With a sentence for the reader.
 */
export function fragmentOf(text) {
  if (text.length > LONGEST_TEXT)
    throw new RangeError(`Ce texte ${TOO_LONG}\u00a0: raccourcissez-le pour en faire un lien.`);
  // Signs too: a mail program would end the link at a bracket or a star.
  const encoded = [...new TextEncoder().encode(text)].map((byte) => {
    const character = String.fromCharCode(byte);
    return /[\w.~-]/.test(character) ? character : `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  });
  return `${START}somme=${adler32(text)}&texte=${encoded.join("").replace(/\.$/, "%2E")}`;
}

/**
 * Null if it is no graph's link. One written by hand needs no sum.
 * @param {string} fragment
 * @returns {string | null}
 * @throws {RangeError} With a sentence for the reader.
 */
export function textOf(fragment) {
  if (!fragment.startsWith(START)) return null;
  const tooLong = new RangeError(`Le texte de ce lien ${TOO_LONG}, et n’a pas été ouvert.`);
  if (fragment.length > LONGEST_LINK) throw tooLong;
  const [sum, encoded] = [/[?&;]somme=([^&]*)/, /[?&;]texte=([^&]*)/].map((part) => part.exec(fragment)?.[1]);
  const text = encoded === undefined ? null : decoded(encoded);
  if (text === null || (sum !== undefined && sum !== adler32(text))) throw new RangeError(DAMAGED);
  if (text.length > LONGEST_TEXT) throw tooLong;
  return text;
}

/** @param {string} encoded */
function decoded(encoded) {
  try {
    // A form writes its spaces as plus signs.
    return decodeURIComponent(encoded.includes("%20") ? encoded : encoded.replaceAll("+", " "));
  } catch {
    return null;
  }
}

/**
 * RFC 1950, in hexadecimal.
 * @param {string} text
 */
function adler32(text) {
  let [low, high] = [1, 0];
  for (const byte of new TextEncoder().encode(text)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return (high * 65536 + low).toString(16);
}
