// Where the board is, and the ways to go elsewhere. The address names the view, as in
// #game=2&move=31, so a position can be bookmarked.

import { findingAt, joined, live, positionAt } from "./data.js";
import { squareAt } from "./rules.js";
import { report, sendRemoval, sendVariations } from "./server.js";

/** @import { Game } from "./data.js" */

/**
 * @typedef {object} View
 * @property {Game} game
 * @property {string} line What is being stepped through, from the start: the game or a variation.
 * @property {string} path The part of it that is on the board.
 * @property {number | null} from In a variation, how many of the game's moves came before it.
 * @property {string} caption What the variation shows, if it is the engine's.
 */

/**
 * @param {Game} game
 * @param {number} at How many moves are on the board.
 * @returns {View}
 */
export function inGame(game, at) {
  const line = game.transcript;
  return { game, line, path: line.substring(0, 2 * at), from: null, caption: "" };
}

/**
 * Stepping back to where a variation starts returns to the game.
 * @param {Omit<View, "path">} variation
 * @param {number} at
 * @returns {View}
 */
export function along({ game, line, from, caption }, at) {
  if (from === null || at <= from) return inGame(game, at);
  const path = line.substring(0, 2 * at);
  remember(game, path);
  return { game, line, path, from, caption };
}

/**
 * Plays a legal move, and looks for a known line that goes on from there.
 * @param {View} view
 * @param {string} square
 */
export function afterMove(view, square) {
  const { game } = view;
  const [path, at] = [view.path + square, view.path.length / 2];
  if (view.line.startsWith(path)) return along(view, at + 1);
  if (game.transcript.startsWith(path)) return inGame(game, at + 1);
  const best = view.path + joined(findingAt(game, view.path)?.pv ?? []);
  const line = [best, ...game.variations].find((each) => each.startsWith(path)) ?? path;
  return along({ game, line, from: view.from ?? at, caption: "" }, at + 1);
}

/**
 * How many of the first moves of `line` are the game's.
 * @param {Game} game
 * @param {string} line
 */
export function sharedMoves(game, line) {
  let count = 0;
  while (2 * count < line.length && squareAt(line, count) === squareAt(game.transcript, count)) {
    count++;
  }
  return count;
}

/**
 * Whatever has been on the board is kept.
 * @param {Game} game
 * @param {string} path
 */
function remember(game, path) {
  const { transcript, variations } = game;
  if ([transcript, ...variations].some((line) => line.startsWith(path))) return;
  const shorter = variations.findIndex((line) => path.startsWith(line));
  variations[shorter < 0 ? variations.length : shorter] = path;
  if (live) sendVariations(game, [path]).catch(report);
}

/**
 * Forgets the last move on the board and all that follows it, and goes back to before it.
 * @param {View} view
 */
export function withoutLastMove({ game, path, from }) {
  const line = path.slice(0, -2);
  game.variations = game.variations.filter((each) => !each.startsWith(path));
  if (live) sendRemoval(game, path).catch(report);
  return along({ game, line, from, caption: "" }, line.length / 2);
}

/**
 * The place that an address or a button names. A line is followed as far as it is legal.
 * @param {Game} game
 * @param {Record<string, string | undefined>} place
 */
export function viewOf(game, { move, line: asked = "", from, caption = "" }) {
  let line = "";
  while (positionAt(game, line).moves.includes(squareAt(asked, line.length / 2))) {
    line = asked.slice(0, line.length + 2);
  }
  const at = (Number.parseInt(move ?? "", 10) || 1) - 1;
  const start = Math.min(Math.max(0, Math.trunc(Number(from)) || 0), sharedMoves(game, line));
  return along({ game, line, from: 2 * start < line.length ? start : null, caption }, at);
}

/**
 * The way to the position on the board, as the program reads it.
 * @param {View} view
 */
export function wholeLine({ game, path }) {
  return `${game.start};${path}`;
}

/** @param {View} view */
export function addressOf({ game, line, path, from }) {
  const variation = from === null ? "" : `&from=${from}&line=${line}`;
  return `#game=${game.number}&move=${path.length / 2 + 1}${variation}`;
}

/**
 * Makes `target` lead to the position after `at` moves of the game, or of `variation`.
 * @param {HTMLElement} target
 * @param {number} at
 * @param {{ line: string, from: number, caption: string }} [variation]
 */
export function leadingTo(target, at, variation) {
  Object.assign(target.dataset, { move: at + 1 }, variation);
  return target;
}
