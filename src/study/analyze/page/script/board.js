// The board, with a score on each legal move, and the buttons below it.

import { answerAt } from "./archive.js";
import { live, positionAt } from "./data.js";
import { byId, element, fill } from "./dom.js";
import { scoresAt } from "./engine.js";
import { rounded, signed } from "./format.js";
import { LETTERS, SIDES, squareAt, squareNames } from "./rules.js";

/** @import { View } from "./view.js" */

/**
 * The squares outlive every redraw, so that no click is lost to one.
 * @param {string[]} names
 */
function layOutBoard(names) {
  const width = Math.sqrt(names.length);
  if (byId("board").style.getPropertyValue("--width") === String(width)) return;
  const squares = names.flatMap((name, index) => {
    const square = element("button", "square");
    square.id = square.dataset.square = name;
    return index % width === 0 ? [element("span", "", name.slice(1)), square] : [square];
  });
  const letters = ["", ..."abcdefgh".slice(0, width)].map((letter) => element("span", "", letter));
  byId("board").style.setProperty("--width", String(width));
  byId("board").replaceChildren(...letters, ...squares);
}

/**
 * @param {View} view
 * @param {string} name One of the legal moves.
 */
function moveMark(view, name) {
  const scores = scoresAt(view);
  const score = scores.find((each) => each.move === name)?.score;
  const mark = element("span", "choice", score === undefined ? "" : signed(score, rounded));
  mark.classList.toggle("unscored", score === undefined);
  mark.classList.toggle("best", score !== undefined && score === scores[0]?.score);
  mark.classList.toggle("played", name === squareAt(view.line, view.path.length / 2));
  const games = answerAt(view)?.moves.find((each) => each.move === name)?.games;
  if (games && live?.has_archive) {
    mark.dataset.games = games.toLocaleString("en", { notation: "compact" });
  }
  return mark;
}

/** @param {View} view */
export function drawBoard(view) {
  const { cells, moves } = positionAt(view.game, view.path);
  const names = squareNames(cells);
  layOutBoard(names);
  byId("board").classList.toggle("variation", view.from !== null && view.game.transcript !== "");
  names.forEach((name, index) => {
    const side = SIDES.find((each) => LETTERS[each] === cells[index]);
    const [square, isLegal] = [byId(name), moves.includes(name)];
    const latest = view.path.endsWith(name) ? " latest" : "";
    const disc = side ? [element("span", `disc ${side}${latest}`)] : [];
    fill(square, isLegal ? [moveMark(view, name)] : disc);
    square.ariaDisabled = String(!isLegal);
    square.ariaLabel = `${name} ${side ?? square.textContent}`;
  });
  for (const id of ["first", "back"]) byId(id).toggleAttribute("disabled", view.path === "");
  for (const id of ["forward", "last"]) {
    byId(id).toggleAttribute("disabled", view.path === view.line);
  }
  const hasBest = live ? moves.length > 0 : scoresAt(view).length > 0;
  byId("play-best").toggleAttribute("disabled", !hasBest);
  // Setting this on the square that has the focus lays the page out, so it comes last.
  for (const name of names) {
    const tabIndex = moves.includes(name) ? 0 : -1;
    if (byId(name).tabIndex !== tabIndex) byId(name).tabIndex = tabIndex;
  }
}
