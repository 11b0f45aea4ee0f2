/** What _bank.py writes. */

/**
 * @typedef {object} Catalogue
 * @property {Record<string, string>} skills Labels, by code.
 * @property {Record<string, string>} levels
 * @property {Record<string, string>} families
 * @property {string} version Changes with any sheet.
 * @property {{name: string, family: string, exercises: [string, string, number][]}[]} sheets One a mechanism.
 *   An exercise is the end of its id, which the sheet's name starts, then its skill and its level.
 * @property {string} folder Where the sheets are, from the page. The build adds it.
 */

/** @typedef {{id: string, sheet: string, family: string, skill: string, level: string}} Listed */

/**
 * All but its title is HTML.
 * @typedef {object} Sheet
 * @property {string} title
 * @property {string} story
 * @property {Record<number, string>} statements
 * @property {string} figures
 * @property {Record<string, {statement: number, question: string}>} exercises By id.
 */

export {};
