// What the games of `study --games` say of the position on the board, and its opening's name.

import { byId, element } from "./dom.js";
import { signed } from "./format.js";
import { ask, report } from "./server.js";
import { wholeLine } from "./view.js";

/** @import { View } from "./view.js" */

/**
 * @typedef {object} Played A move in the archive, with its results for the mover.
 * @property {string} move
 * @property {number} games
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number | null} discs
 *
 * @typedef {{ opening: string | null, games: number, moves: Played[] }} Answer
 */

/**
 * By question, which has the line and not the position, since a name depends on the moves.
 * @type {Map<string, Answer>}
 */
const answers = new Map();

const filterForm = /** @type {HTMLFormElement} */ (byId("filter"));

/** @type {{ player?: string, color?: string, since?: number }} */
let filter = {};

/** Takes the filter from its form, unless a year is only half typed. */
export function readFilter() {
  if (!filterForm.checkValidity()) return;
  const fields = new FormData(filterForm);
  /** @param {string} name */
  const field = (name) => String(fields.get(name) ?? "").trim() || undefined;
  const player = field("player");
  byId("color").toggleAttribute("disabled", !player);
  filter = { player, color: field("color"), since: Number(field("since")) || undefined };
}

export function isFiltered() {
  return Boolean(filter.player ?? filter.since);
}

/** @param {View} view */
function question(view) {
  return JSON.stringify({ line: wholeLine(view), ...filter });
}

/** @param {View} view */
export function answerAt(view) {
  return answers.get(question(view));
}

/**
 * Until the server has named a line's opening, the name before it stays.
 * @param {View} view
 * @returns {string | null}
 */
export function openingAt(view) {
  const answer = answerAt(view);
  if (answer || !view.path) return answer?.opening ?? null;
  return openingAt({ ...view, path: view.path.slice(0, -2) });
}

/**
 * @param {View} view
 * @param {() => void} onNews
 */
export function askArchive(view, onNews) {
  const body = question(view);
  if (answers.has(body)) return;
  ask("archive", { method: "POST", body })
    .then(async (reply) => answers.set(body, await reply.json()))
    .then(onNews, report);
}

/**
 * The cells for how often a move was played, the share of the points that it won, and its discs.
 * @param {Played | undefined} played
 */
export function archiveCells(played) {
  const { games = 0, wins = 0, draws = 0, losses = 0, discs = null } = played ?? {};
  const decided = wins + draws + losses;
  const percent = decided > 0 ? Math.round((100 * (wins + draws / 2)) / decided) : null;
  const points = element("td", "number", percent === null ? "" : `${percent}%`);
  if (played) points.title = `${wins} won, ${draws} drawn, ${losses} lost`;
  return [
    element("td", "number", played ? games.toLocaleString("en") : ""),
    points,
    element("td", "number", discs === null ? "" : signed(discs, (it) => Math.abs(it).toFixed(1))),
  ];
}
