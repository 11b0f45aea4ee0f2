/** Progress as a file, to carry it to another browser. */

import { quoted } from "./reading.js";
import { VERSION, everything, isProgress, save } from "./storage.js";

const FORMAT = "pendule-progression";
const MAX_BYTES = 1_000_000;

export function exported() {
  const { questions, unreadable } = everything();
  return JSON.stringify({ format: FORMAT, version: VERSION, questions, unreadable }, null, 2);
}

/**
 * Adds a file's results to those of this browser, keeping the better of two. Returns what to tell the reader.
 * @param {File} file
 * @returns {Promise<{text: string, failed: boolean}>}
 */
export async function imported(file) {
  const refusal = (/** @type {string} */ why) => ({
    text: `${quoted(file.name)} ${why} Rien n’a changé.`,
    failed: true,
  });
  const remedy = "choisissez un fichier obtenu par «\u00a0Exporter\u00a0».";
  if (file.size > MAX_BYTES) return refusal(`dépasse 1\u00a0Mo\u00a0: ${remedy}`);
  const content = await file
    .text()
    .then(JSON.parse)
    .catch(() => null);
  if (content?.format === FORMAT && content.version > VERSION) {
    return refusal("vient d’une version plus récente du cours\u00a0: ouvrez-le avec celle-ci.");
  }
  if (
    content?.format !== FORMAT ||
    content.version !== VERSION ||
    content.questions?.constructor === Array ||
    !(content.questions instanceof Object)
  ) {
    return refusal(`n’est pas une progression lisible\u00a0: ${remedy}`);
  }
  const entries = Object.entries(content.questions);
  const sound = entries.filter(([id, record]) => isProgress(id, record));
  const warnings = new Set(sound.map(([id, record]) => save(id, record)).filter(Boolean));
  const skipped = entries.length - sound.length;
  if (skipped) warnings.add(`Résultats illisibles, laissés dans le fichier\u00a0: ${skipped}.`);
  const done = `Résultats importés\u00a0: ${sound.length}. Pour chaque question, le meilleur est gardé.`;
  return { text: [done, ...warnings].join(" "), failed: warnings.size > 0 };
}
