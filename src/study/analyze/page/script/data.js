// What the program tells the page, and what follows from it.

import { LETTERS, positionAfter, positionOf } from "./rules.js";

/** @import { Position, Side } from "./rules.js" */

/**
 * @typedef {{ move: string, score: number }} MoveScore
 *
 * @typedef {object} AnalysedMove
 * @property {number} number
 * @property {Side} side
 * @property {string} played
 * @property {string} best
 * @property {number} score
 * @property {number} loss
 * @property {boolean} [book]
 * @property {boolean} exact
 * @property {number | null} confidence
 * @property {number} depth
 * @property {[number, number]} [interval]
 * @property {string[]} pv
 * @property {MoveScore[]} [choices]
 *
 * @typedef {object} Review What `analyze --json` prints, and the move that the verdict names.
 * @property {number} black_loss
 * @property {number} white_loss
 * @property {number} black_endgame_loss
 * @property {number} white_endgame_loss
 * @property {number | null} turning_move
 * @property {number | null} named_move
 * @property {number} [left_book]
 * @property {string} result
 * @property {string} verdict
 * @property {number} margin
 * @property {AnalysedMove[]} moves
 * @property {string[]} pv
 * @property {MoveScore[]} [choices]
 *
 * @typedef {object} Game
 * @property {number} number
 * @property {[string, string]} names
 * @property {string} event
 * @property {string} date
 * @property {string | null} opening
 * @property {string} start
 * @property {boolean} edge_capture
 * @property {boolean} no_pass
 * @property {string} transcript
 * @property {number} dealt
 * @property {string[]} variations Each from the start.
 * @property {string[]} notes
 * @property {string} result
 * @property {[number, number] | null} losses
 *
 * @typedef {{ moves: number, discs: number }} Losses
 * @typedef {{ name: string, games: number, phases: Losses[] }} PlayerLosses
 *
 * @typedef {object} Habit
 * @property {string} name
 * @property {number} number
 * @property {string} played
 * @property {string} best
 * @property {string | null} opening
 * @property {number} discs
 * @property {[number, number][]} games
 *
 * @typedef {object} Index
 * @property {Game[]} games
 * @property {string[]} omissions
 * @property {string} options
 * @property {PlayerLosses[]} players
 * @property {Habit[]} habits
 */

/** @param {string} id */
function embedded(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/**
 * Null in a file, which has no engine behind it.
 * @type {{ most_bytes: number, has_archive: boolean } | null}
 */
export const live = embedded("live-data");

/** @type {Index} */
export const catalogue = embedded("index-data");

/**
 * By the game's number. A page may hold thousands, so each is parsed when it is first wanted.
 * @type {Map<number, Review | null>}
 */
export const reviews = new Map();

/**
 * Why the server could not analyse a game, by its number.
 * @type {Map<number, string>}
 */
export const reviewFailures = new Map();

/**
 * By the game's number and the line.
 * @type {Map<string, Position>}
 */
const positions = new Map();

/** @param {Game} game */
export function reviewOf({ number }) {
  if (!reviews.has(number)) reviews.set(number, embedded(`game-${number}`));
  return reviews.get(number) ?? null;
}

/**
 * What the analysis says of the position after `path`, if that is one of the game's.
 * @param {Game} game
 * @param {string} path
 * @returns {{ pv: string[], choices?: MoveScore[] } | undefined}
 */
export function findingAt(game, path) {
  return path === game.transcript ? (reviewOf(game) ?? undefined) : rowAt(game, path);
}

/**
 * The game's move after `path`, if it was analysed.
 * @param {Game} game
 * @param {string} path
 */
export function rowAt(game, path) {
  if (!game.transcript.startsWith(path)) return undefined;
  return reviewOf(game)?.moves.find((row) => row.number === path.length / 2 + 1);
}

/**
 * The position after `path`, which is legal.
 * @param {Game} game
 * @param {string} path
 * @returns {Position}
 */
export function positionAt(game, path) {
  const key = `${game.number} ${path}`;
  const side = game.start.endsWith(LETTERS.black) ? "black" : "white";
  const position =
    positions.get(key) ??
    (path
      ? positionAfter(positionAt(game, path.slice(0, -2)), path.slice(-2), game)
      : positionOf(game.start.slice(0, -2), side, game));
  positions.set(key, position);
  return position;
}

/**
 * A variation of the program's as a line.
 * @param {string[]} pv
 */
export function joined(pv) {
  return pv.filter((move) => move !== "pass").join("");
}
