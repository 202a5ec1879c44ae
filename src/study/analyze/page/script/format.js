// Scores in words and figures.

export const TITLES = { black: "Black", white: "White" };

/**
 * Without its sign, and short enough for a square: a tenth of a disc shows only below ten.
 * @param {number} discs
 */
export function rounded(discs) {
  const size = Math.abs(discs);
  return String(Number(size.toFixed(size < 10 ? 1 : 0)));
}

/**
 * Without its sign, as the table has it, so that one move's figures lead to the next's.
 * @param {number} discs
 */
export function inFull(discs) {
  return Math.abs(discs).toFixed(Number.isInteger(discs) ? 0 : 2);
}

/** @param {number} discs */
export function signed(discs, format = inFull) {
  const size = format(discs);
  return Number(size) === 0 ? size : (discs > 0 ? "+" : "−") + size;
}

/** @param {{ exact: boolean, book?: boolean, confidence: number | null, depth: number }} search */
export function basis({ exact, book, confidence, depth }) {
  if (exact) return "exact";
  if (book) return "from the book";
  return confidence === null ? `depth ${depth}` : `${confidence}% search`;
}

/**
 * Nothing for a score that has no interval.
 * @param {[number, number]} [interval]
 */
export function likely(interval) {
  const ends = interval?.map((end) => signed(Math.round(end)));
  return ends ? `, 90% sure to lie from ${ends.join(" to ")}` : "";
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
