// The game as a whole: its players, its graph, its verdict and its mistakes.

import { openingAt } from "./archive.js";
import { catalogue, positionAt, reviewFailures, reviewOf } from "./data.js";
import { byId, element, fill, setText } from "./dom.js";
import { inFull, signed, TITLES } from "./format.js";
import { discCount, SIDES } from "./rules.js";
import { leadingTo } from "./view.js";

/** @import { AnalysedMove, Review } from "./data.js" */
/** @import { View } from "./view.js" */

const LISTED_MISTAKES = 6;
let listsAllMistakes = false;

export function toggleAllMistakes() {
  listsAllMistakes = !listsAllMistakes;
}

/** @param {View} view */
export function drawHeader(view) {
  const { game, path, from } = view;
  const [position, review] = [positionAt(game, path), reviewOf(game)];
  SIDES.forEach((side, index) => {
    const [total, endgame] = [review?.[`${side}_loss`], review?.[`${side}_endgame_loss`]];
    const loss = total === undefined ? "" : `lost ${inFull(total)} (${endgame} in the endgame)`;
    setText(`${side}-name`, game.names[index] ?? "");
    setText(`${side}-loss`, loss);
    setText(`${side}-count`, String(discCount(position, side)));
    const isToMove = side === position.side && position.moves.length > 0;
    byId(`${side}-player`).classList.toggle("to-move", isToMove);
  });
  const opening = from === null ? game.opening : openingAt(view);
  const about = [game.event, game.date, opening].filter((each) => each);
  setText("about", about.join(" · "));
  const hasIndex = catalogue.games.length > 1;
  byId("to-index").hidden = !hasIndex;
  const notes = [...game.notes, ...(hasIndex ? [] : catalogue.omissions)];
  fill(
    byId("notes"),
    notes.map((note) => element("li", "", note)),
  );
}

/**
 * @param {Review} review
 * @param {number} length How many moves the game has.
 * @param {number} current
 */
function drawGraph({ moves, margin, turning_move: turningMove }, length, current) {
  const scores = Array.from({ length: length + 1 }, (_, at) => {
    const row = moves.find((each) => each.number === at + 1);
    if (row) return row.side === "black" ? row.score : -row.score;
    return at === length ? margin : undefined;
  });
  const range = 8 * Math.ceil(Math.max(1, ...scores.map((score) => Math.abs(score ?? 0))) / 8);
  const columns = scores.map((score, at) => {
    const column = leadingTo(element("button", ""), at);
    const label = at === length ? "End" : `Move ${at + 1}`;
    column.title = score === undefined ? label : `${label}: ${signed(score)} for Black`;
    // The arrow keys serve better than sixty tab stops.
    column.tabIndex = -1;
    column.ariaCurrent = String(at === current);
    column.style.setProperty("--score", String((score ?? 0) / range));
    column.classList.toggle("behind", (score ?? 0) < 0);
    column.classList.toggle("turning", at + 1 === turningMove);
    return column;
  });
  byId("graph").dataset.range = String(range);
  fill(byId("graph"), columns);
}

/** @param {Review} review */
function drawVerdict({ result, verdict, named_move: named, left_book: leftBook }) {
  /**
   * @param {string} sentence
   * @param {number | null} number
   */
  const linked = (sentence, number) => {
    const words = `move ${number}`;
    const [before = "", after] = sentence.split(words);
    if (number === null || after === undefined) return [sentence];
    return [before, leadingTo(element("button", "link", words), number - 1), after];
  };
  const leaving = leftBook ? linked(` The game left the book on move ${leftBook}.`, leftBook) : [];
  fill(byId("verdict"), [element("b", "", result), " ", ...linked(verdict, named), ...leaving]);
}

/**
 * @param {Review} review
 * @param {number} current
 */
function drawMistakes({ moves, named_move: named }, current) {
  /** @param {AnalysedMove} row */
  const isNamed = (row) => row.number === named;
  const mistakes = moves.filter((row) => row.loss >= 1 || isNamed(row));
  mistakes.sort((one, other) => other.loss - one.loss);
  const listed = mistakes.filter(
    (row, place) => listsAllMistakes || place < LISTED_MISTAKES || isNamed(row),
  );
  const rows = listed.map((row) => {
    const button = element(
      "button",
      isNamed(row) ? "mistake named" : "mistake",
      element("span", `disc ${row.side}`),
      element("span", "", `Move ${row.number}`),
      element("span", "", `${row.played} instead of ${row.best}`),
      element("span", "loss", signed(-row.loss)),
    );
    button.title = `${TITLES[row.side]}’s move${isNamed(row) ? ", which the verdict names" : ""}`;
    button.ariaCurrent = String(row.number === current + 1);
    return element("li", "", leadingTo(button, row.number - 1));
  });
  fill(byId("mistakes"), rows);
  byId("all-mistakes").hidden = mistakes.length <= LISTED_MISTAKES;
  setText("all-mistakes", listsAllMistakes ? "Fewer" : `All ${mistakes.length}`);
}

/** @param {View} view */
export function drawReview({ game, path, from }) {
  const [review, current] = [reviewOf(game), from ?? path.length / 2];
  byId("review").hidden = game.transcript === "";
  byId("faults").hidden = game.transcript === "" || !review;
  if (review) {
    drawGraph(review, game.transcript.length / 2, current);
    drawVerdict(review);
    drawMistakes(review, current);
  } else {
    fill(byId("graph"), []);
    const failure = reviewFailures.get(game.number);
    setText("verdict", failure ? `The game is not analysed: ${failure}` : "Analysing the game…");
  }
}
