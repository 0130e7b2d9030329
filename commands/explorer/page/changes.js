// What a pass did to a listing. This is patience diff, so it takes n log n.

/** @import {Line} from "page/listing.js" */
/** @typedef {Line & {change: "" | "added" | "removed" | "altered"}} ChangedLine */

/**
 * Passes renumber values and blocks freely, so a line is known by its origin and the rest of its text.
 * @param {Line} line
 * @returns {string}
 */
function keyOf({ text, origin }) {
  return `${origin} ${text.replace(/\b([vb])\d+(:\w+)?|;.*/g, "$1")}`;
}

/** @typedef {{old: number, now: number, previous: Match | undefined}} Match */

/**
 * Pairs the nth line with a key on one side with the nth on the other, and keeps the most pairs that are in order.
 * @param {Line[]} before
 * @param {Line[]} after
 * @returns {Match[]}
 */
function matchLines(before, after) {
  const places = Map.groupBy([...before.keys()].reverse(), (index) => keyOf(before[index]));
  /** @type {Match[]} The end of the best run of each length. */
  const ends = [];
  after.forEach((line, now) => {
    const old = places.get(keyOf(line))?.pop();
    if (old === undefined) return;
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ends[middle].old < old) low = middle + 1;
      else high = middle;
    }
    ends[low] = { old, now, previous: ends[low - 1] };
  });
  const matches = [];
  for (let match = ends.at(-1); match; match = match.previous) matches.push(match);
  return matches.reverse();
}

/**
 * @param {Line[]} before
 * @param {Line[]} after
 * @returns {ChangedLine[]} The lines after, with those that were removed among them.
 */
export function markChanges(before, after) {
  /** @type {ChangedLine[]} */
  const lines = [];
  let [old, now] = [0, 0];
  for (const match of [...matchLines(before, after), { old: before.length, now: after.length }]) {
    while (old < match.old) lines.push({ ...before[old++], change: "removed" });
    while (now < match.now) lines.push({ ...after[now++], change: "added" });
    if (now < after.length)
      lines.push({ ...after[now], change: before[old].text === after[now].text ? "" : "altered" });
    [old, now] = [old + 1, now + 1];
  }
  return lines;
}
