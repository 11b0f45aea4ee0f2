/** Which exercise comes next. */

/** @import { Progress } from "../../questions/js/storage.js" */
/** @import { Listed } from "./types.js" */

/** In one visit. Beyond this, two exercises that resist would keep all the others away. */
const MOST_OFFERS = 2;

/**
 * What was got wrong, the oldest first; then what is new; then what needed help; then the rest.
 * @param {Listed[]} pool
 * @param {Record<string, Progress>} records
 * @param {Listed[]} offered Since the page was opened, in order.
 * @returns {Listed | undefined}
 */
export function next(pool, records, offered) {
  const last = offered.at(-1);
  /** @type {(exercise: Listed) => number[]} The lowest comes first. */
  const rank = (exercise) => {
    const { status, updated = "" } = records[exercise.id] ?? {};
    const offers = offered.filter((each) => each === exercise).length;
    if (exercise === last) return [2];
    if (status === "tried" && offers < MOST_OFFERS) return [0, Date.parse(updated) || 0];
    const kind = status ? ["tried", "helped", "solved"].indexOf(status) + 1 : 0;
    return [1, offers, kind, Number(exercise.sheet === last?.sheet), Math.random()];
  };
  const ranked = pool.map((exercise) => ({ exercise, keys: rank(exercise) }));
  ranked.sort((a, b) => a.keys.map((key, i) => key - b.keys[i]).find(Boolean) ?? 0);
  return ranked[0]?.exercise;
}
