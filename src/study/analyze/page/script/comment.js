// What is said of the position on the board, with the lines that lead from it, and the variations.

import { findingAt, joined, live, positionAt, reviewOf, rowAt } from "./data.js";
import { byId, element, fill, setText } from "./dom.js";
import { stageAt } from "./engine.js";
import { basis, inFull, likely, signed, TITLES } from "./format.js";
import { finalMargin, other, squareAt } from "./rules.js";
import { leadingTo, sharedMoves } from "./view.js";

/** @import { AnalysedMove } from "./data.js" */
/** @import { View } from "./view.js" */

/** A file may hold many more, which can still be reached on the board. */
const LISTED_VARIATIONS = 200;

/**
 * A label, and a button for each move of the line after the `first` ones.
 * @param {View} view
 * @param {(Node | string)[]} label
 * @param {{ line: string, from: number, caption: string }} variation
 * @param {number} first
 */
function lineRow({ game, path }, label, variation, first) {
  const moves = element("div", "moves");
  for (let at = first; 2 * at < variation.line.length; at++) {
    const { side, passed } = positionAt(game, variation.line.slice(0, 2 * at));
    if (passed && at > first) moves.append(element("span", "pass", "pass"));
    const button = element("button", `move ${side}`, squareAt(variation.line, at));
    button.title = `Move ${at + 1}`;
    if (path === variation.line.slice(0, 2 * at + 2)) button.ariaCurrent = "true";
    moves.append(leadingTo(button, at + 1, variation));
  }
  return element("div", "line", element("span", "label", ...label), moves);
}

/**
 * A line of the engine's from the position on the board.
 * @param {View} view
 * @param {string} name
 * @param {string[]} pv
 * @param {number} score For the side to move.
 * @param {string} subject
 */
function engineRow(view, name, pv, score, subject) {
  const { game, path } = view;
  const caption = `${subject}: ${signed(score)} for ${TITLES[positionAt(game, path).side]}.`;
  const variation = { line: path + joined(pv), from: view.from ?? path.length / 2, caption };
  const row = lineRow(view, [name, element("b", "", signed(score))], variation, path.length / 2);
  row.id = name.toLowerCase().replace(" ", "-");
  return row;
}

/** @param {View} view */
function lineRows(view) {
  const { game, line, path, from, caption } = view;
  const [row, at] = [rowAt(game, path), path.length / 2];
  const rows = [];
  if (from !== null) {
    rows.push(lineRow(view, [`From move ${from + 1}`], { line, from, caption }, from));
  } else if (row && row.best !== row.played) {
    const { played, score, loss } = row;
    const answer = [played, ...(findingAt(game, path + played)?.pv ?? [])];
    const move = `${played} on move ${at + 1}`;
    rows.push(
      engineRow(view, "Better", row.pv, score, `Better than ${move}`),
      engineRow(view, "Refutation", answer, Number((score - loss).toFixed(2)), `After ${move}`),
    );
  }
  const finding = findingAt(game, path);
  const score = row?.score ?? finding?.choices?.[0]?.score;
  const stored = rows.length === 0 && finding && score !== undefined;
  const best = live ? stageAt(view)?.choices[0] : stored && { pv: finding.pv, score };
  if (best) {
    rows.push(engineRow(view, "Best line", best.pv, best.score, `Best play from move ${at + 1}`));
  }
  return rows;
}

/** @param {AnalysedMove} row */
function judgement(row) {
  const value = `${signed(row.score)} for ${TITLES[row.side]} (${basis(row)}${likely(row.interval)})`;
  if (row.best === row.played) return `The best move: ${value}.`;
  return `That loses ${inFull(row.loss)}. Best is ${row.best}: ${value}.`;
}

/**
 * @param {View} view
 * @returns {[string, string]} A headline and its detail.
 */
function comment({ game, line, path, from, caption }) {
  const [position, review] = [positionAt(game, path), reviewOf(game)];
  const [mover, number] = [TITLES[position.side], path.length / 2 + 1];
  const pass = position.passed ? `, as ${TITLES[other(position.side)]} has to pass` : "";
  const isOver = position.moves.length === 0;
  if (from === null && path !== line) {
    const leaving = number === review?.left_book ? ", and leaves the book" : "";
    const row = rowAt(game, path);
    const unscored = number <= game.dealt ? "was dealt" : "is not analysed";
    return [
      `Move ${number}: ${mover} plays ${squareAt(line, number - 1)}${pass}${leaving}`,
      row
        ? judgement(row)
        : `This move ${unscored}${review || number <= game.dealt ? "" : " yet"}.`,
    ];
  }
  if (from === null && path) {
    const turn = isOver ? "" : `: ${mover} to move${pass}`;
    return [`The last position${turn}`, review?.result ?? game.result];
  }
  if (isOver) {
    const margin = finalMargin(position, game);
    const winner = TITLES[margin > 0 ? "black" : "white"];
    return ["The game is over", margin ? `${winner} wins by ${inFull(margin)}.` : "A draw."];
  }
  const hint = live
    ? `Click any move to try it${path ? "" : ", or paste a game or a position"}.`
    : "This file scores only the game’s positions; “outflank study” scores any.";
  return [`Move ${number}: ${mover} to move${pass}`, caption || hint];
}

/** @param {View} view */
export function drawComment(view) {
  const [headline, detail] = comment(view);
  setText("headline", headline);
  setText("detail", detail);
  byId("to-game").hidden = view.from === null;
  setText("to-game", view.game.transcript ? "Back to the game" : "Back to the start");
  fill(byId("lines"), lineRows(view));
}

/** @param {View} view */
export function drawVariations(view) {
  const { game, path } = view;
  const rows = game.variations.slice(0, LISTED_VARIATIONS).map((line) => {
    const from = sharedMoves(game, line);
    return lineRow(view, [`From move ${from + 1}`], { line, from, caption: "" }, from);
  });
  const more = game.variations.length - rows.length;
  fill(byId("variations"), more > 0 ? [...rows, `and ${more} more`] : rows);
  byId("tried").hidden = rows.length === 0;
  for (const id of ["adopt", "remove"]) {
    byId(id).toggleAttribute("disabled", game.transcript.startsWith(path));
  }
}

/** Scrolls each long line sideways to the move that is on the board. */
export function revealCurrentMoves() {
  for (const move of document.querySelectorAll(".move[aria-current]")) {
    if (move instanceof HTMLElement && move.parentElement) {
      move.parentElement.scrollLeft = move.offsetLeft - move.parentElement.clientWidth / 2;
    }
  }
}
