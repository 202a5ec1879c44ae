// The index of many games, and what they say of each player.

import { catalogue } from "./data.js";
import { byId, element, fill, setText } from "./dom.js";
import { counted } from "./format.js";

/** @import { Game, Habit, Losses, PlayerLosses } from "./data.js" */

/**
 * @param {string} text
 * @param {string} address
 */
function link(text, address) {
  const made = element("a", "", text);
  made.setAttribute("href", address);
  return made;
}

/**
 * @param {string} classes
 * @param {string} text From a record, so it may run from right to left.
 */
function nameCell(classes, text) {
  return element("td", classes, ...(text ? [element("bdi", "", text)] : []));
}

/** @param {Game} game */
function gameRow({ number, names, losses, result, notes, opening, event, date }) {
  const players = names.flatMap((name, index) => [
    nameCell(`name ${index === 0 ? "first" : "second"}`, name),
    element("td", "number lost", losses?.[index]?.toFixed(0) ?? ""),
  ]);
  const row = element(
    "tr",
    "",
    element("td", "", link(String(number), `#game=${number}`)),
    ...players,
    element("td", "result", result, ...notes.map((note) => element("p", "hint", note))),
    element("td", "detail", opening ?? ""),
    nameCell("detail", event),
    nameCell("detail date", date),
  );
  row.id = `row-${number}`;
  return row;
}

/** @param {PlayerLosses} player */
function playerRow({ name, games, phases }) {
  /** @param {keyof Losses} key */
  const total = (key) => phases.reduce((sum, phase) => sum + phase[key], 0);
  const cells = [...phases, { moves: total("moves"), discs: total("discs") }].map(
    ({ moves, discs }) =>
      moves === 0
        ? element("td", "number", "–")
        : element("td", "number", (discs / moves).toFixed(2), element("small", "", `(${moves})`)),
  );
  return element("tr", "", nameCell("", name), element("td", "number", String(games)), ...cells);
}

/** @param {Habit} habit */
function habitRow({ name, number, played, best, opening, discs, games }) {
  const mistake = `Move ${number}: ${played} instead of ${best}`;
  const links = games.map(([game, move]) => link(String(game), `#game=${game}&move=${move}`));
  return element(
    "tr",
    "",
    nameCell("", name),
    element("td", "", mistake, element("p", "hint", opening ?? "")),
    element("td", "number", (discs / games.length).toFixed(1)),
    element("td", "", ...links.flatMap((each, index) => (index > 0 ? [", ", each] : [each]))),
  );
}

export function drawIndex() {
  const { games, omissions, options, players, habits } = catalogue;
  setText("index-title", counted(games.length, "game"));
  setText("options", options);
  fill(
    byId("omissions"),
    omissions.map((omission) => element("li", "", omission)),
  );
  fill(byId("game-rows"), games.map(gameRow));
  fill(byId("player-rows"), players.map(playerRow));
  fill(byId("habit-rows"), habits.map(habitRow));
  for (const id of ["by-player", "habits", "to-players", "to-habits"]) {
    byId(id).hidden = players.length === 0;
  }
  byId("habit-table").hidden = habits.length === 0;
  byId("no-habits").hidden = habits.length > 0;
  byId("review-all").hidden = games.every((game) => game.losses || !game.transcript);
}

/**
 * Marks the row of the game that was last on the board, and returns it.
 * @param {number} number
 */
export function markRow(number) {
  document.querySelector("#game-rows [aria-current]")?.removeAttribute("aria-current");
  const row = document.getElementById(`row-${number}`);
  row?.setAttribute("aria-current", "true");
  return row;
}
