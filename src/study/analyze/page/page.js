// Shows the games that the page holds as JSON. The address names the view, as in #game=2&move=31,
// so a position can be bookmarked. Text from a record is only ever set as text.

/**
 * @typedef {"black" | "white"} Side
 * @typedef {{ move: string, score: number }} MoveScore
 *
 * @typedef {object} AnalysedMove
 * @property {number} number
 * @property {Side} side
 * @property {string} played
 * @property {string} best
 * @property {number} score
 * @property {number} loss
 * @property {boolean} exact
 * @property {number | null} confidence
 * @property {number} depth
 * @property {MoveScore[]} choices
 *
 * @typedef {object} Analysis
 * @property {number} game
 * @property {string} transcript
 * @property {number} black_loss
 * @property {number} white_loss
 * @property {number} black_endgame_loss
 * @property {number} white_endgame_loss
 * @property {number | null} turning_move
 * @property {number} [left_book]
 * @property {number} dealt
 * @property {string} [error]
 * @property {string} result
 * @property {string} verdict
 * @property {number} margin
 * @property {AnalysedMove[]} moves
 * @property {MoveScore[]} choices
 *
 * @typedef {object} Game
 * @property {[string, string]} names
 * @property {string[]} positions
 * @property {Analysis} analysis
 */

const LISTED_MISTAKES = 6;
/** @type {[Side, Side]} */
const SIDES = ["black", "white"];
const TITLES = { black: "Black", white: "White" };
const LETTERS = { black: "X", white: "O" };

/**
 * The board shows the position before `move`. One past the last move is the end of the game.
 * @type {{ game: Game, move: number } | null}
 */
let view = null;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

/**
 * A button that leads to `move`, and is marked while the board shows it.
 * @param {number} move
 * @param {Node[]} children
 */
function jumpButton(move, ...children) {
  const button = element("button", "", ...children);
  button.dataset.move = String(move);
  button.addEventListener("click", () => goTo(move));
  return button;
}

/**
 * Without its sign, and short enough for a square: a tenth of a disc shows only below ten.
 * @param {number} discs
 */
function rounded(discs) {
  const size = Math.abs(discs);
  return String(Number(size.toFixed(size < 10 ? 1 : 0)));
}

/**
 * Without its sign, as the table has it, so that one move's figures lead to the next's.
 * @param {number} discs
 */
function inFull(discs) {
  return Math.abs(discs).toFixed(Number.isInteger(discs) ? 0 : 2);
}

/** @param {number} discs */
function signed(discs, format = inFull) {
  const size = format(discs);
  return size === "0" ? size : (discs > 0 ? "+" : "−") + size;
}

/**
 * @param {Game} game
 * @param {number} move
 */
function rowAt(game, move) {
  return game.analysis.moves.find((row) => row.number === move);
}

/**
 * The square that `move` was played on, or an empty string outside the game.
 * @param {Game} game
 * @param {number} move
 */
function squareOf(game, move) {
  return game.analysis.transcript.substring(2 * move - 2, 2 * move);
}

/** @param {Game} game */
function drawPlayers({ names, analysis }) {
  SIDES.forEach((side, index) => {
    const name = byId(`${side}-name`);
    name.textContent = name.title = names[index] ?? "";
    const [total, endgame] = [analysis[`${side}_loss`], analysis[`${side}_endgame_loss`]];
    byId(`${side}-loss`).textContent = `lost ${inFull(total)} discs (${endgame} in the endgame)`;
  });
}

/** @param {Game} game */
function drawGraph(game) {
  const { margin, turning_move: turningMove, left_book: leftBook } = game.analysis;
  const { error, result, verdict } = game.analysis;
  const scores = game.positions.map((_, index) => {
    const row = rowAt(game, index + 1);
    if (row) return row.side === "black" ? row.score : -row.score;
    return index + 1 === game.positions.length ? margin : undefined;
  });
  const range = 8 * Math.ceil(Math.max(1, ...scores.map((score) => Math.abs(score ?? 0))) / 8);
  const columns = scores.map((score, index) => {
    const column = jumpButton(index + 1);
    const label = index + 1 === scores.length ? "End" : `Move ${index + 1}`;
    column.title = score === undefined ? label : `${label}: ${signed(score)}`;
    // The arrow keys serve better than sixty tab stops.
    column.tabIndex = -1;
    column.style.setProperty("--score", String((score ?? 0) / range));
    column.classList.toggle("behind", (score ?? 0) < 0);
    column.classList.toggle("turning", index + 1 === turningMove);
    return column;
  });
  byId("graph").dataset.range = String(range);
  byId("graph").replaceChildren(...columns);
  const leaving = leftBook ? [`The game left the book on move ${leftBook}.`] : [];
  const stop = error ? [`The analysis stops at an error: ${error}.`] : [];
  byId("verdict").textContent = [...leaving, ...stop, result, verdict].join(" ");
}

/** @param {Game} game */
function drawMistakes(game) {
  const mistakes = game.analysis.moves.filter((row) => row.loss >= 1);
  mistakes.sort((one, other) => other.loss - one.loss);
  const rows = mistakes.slice(0, LISTED_MISTAKES).map((row) => {
    const button = jumpButton(
      row.number,
      element("span", `disc ${row.side}`),
      element("span", "", `Move ${row.number}`),
      element("span", "", `${row.played} instead of ${row.best}`),
      element("span", "loss", signed(-row.loss)),
    );
    button.className = "mistake";
    button.title = `${TITLES[row.side]}'s move`;
    return element("li", "", button);
  });
  byId("mistakes").replaceChildren(...rows);
}

/**
 * @param {Game} game
 * @param {number} move
 */
function drawBoard(game, move) {
  const cells = [...(game.positions[move - 1] ?? "").slice(0, -2)];
  const width = Math.sqrt(cells.length);
  const columns = [..."abcdefgh".slice(0, width)];
  const isEnd = move === game.positions.length;
  const choices = (isEnd ? game.analysis : rowAt(game, move))?.choices ?? [];

  /**
   * @param {string} name
   * @param {string} cell
   */
  const content = (name, cell) => {
    const side = SIDES.find((each) => LETTERS[each] === cell);
    const choice = choices.find((each) => each.move === name);
    const isPlayed = name === squareOf(game, move);
    if (!(side || choice || isPlayed)) return [];
    const mark = side
      ? element("span", `disc ${side}`)
      : element("span", "choice", choice ? signed(choice.score, rounded) : "");
    mark.classList.toggle("best", choice !== undefined && choice.score === choices[0]?.score);
    mark.classList.toggle("played", isPlayed);
    mark.classList.toggle("latest", name === squareOf(game, move - 1));
    return [mark];
  };

  const squares = cells.flatMap((cell, index) => {
    const row = String(Math.floor(index / width) + 1);
    const name = columns[index % width] + row;
    const square = element("div", "square", ...content(name, cell));
    square.id = square.title = name;
    return index % width === 0 ? [element("span", "", row), square] : [square];
  });
  const labels = ["", ...columns].map((label) => element("span", "", label));
  byId("board").style.setProperty("--width", String(width));
  byId("board").replaceChildren(...labels, ...squares);
  for (const side of SIDES) {
    const count = cells.filter((cell) => cell === LETTERS[side]).length;
    byId(`${side}-count`).textContent = String(count);
  }
}

/** @param {AnalysedMove} row */
function judgement({ side, played, best, score, loss, exact, confidence, depth }) {
  let basis = `estimated ${depth} moves deep`;
  if (confidence !== null) basis = exact ? "exact" : `${confidence}% sure`;
  const value = `${signed(score)} for ${TITLES[side]} (${basis})`;
  if (best === played) return `The best move: ${value}.`;
  return `That loses ${inFull(loss)}. Best is ${best}: ${value}.`;
}

/**
 * @param {Game} game
 * @param {number} move
 * @returns {[string, string]} A headline and its detail.
 */
function comment(game, move) {
  /** @param {number} number */
  const mover = (number) => {
    const letter = game.positions[number - 1]?.at(-1);
    return letter && TITLES[letter === LETTERS.black ? "black" : "white"];
  };
  if (move === game.positions.length) {
    const turn = game.analysis.choices.length > 0 ? `, ${mover(move)} to move` : "";
    return [`The last position${turn}`, game.analysis.result];
  }
  const row = rowAt(game, move);
  const again = mover(move) === mover(move - 1) ? ", after a pass" : "";
  const leaving = move === game.analysis.left_book ? ", and leaves the book" : "";
  const unscored = move <= game.analysis.dealt ? "was dealt" : "was not analysed";
  return [
    `Move ${move}: ${mover(move)} plays ${squareOf(game, move)}${again}${leaving}`,
    row ? judgement(row) : `This move ${unscored}.`,
  ];
}

/** @param {number} wanted */
function goTo(wanted) {
  if (!view) return;
  const { game } = view;
  const move = Math.max(1, Math.min(wanted, game.positions.length));
  view.move = move;
  drawBoard(game, move);
  [byId("headline").textContent, byId("detail").textContent] = comment(game, move);
  for (const button of document.querySelectorAll("[data-move]")) {
    button.ariaCurrent = String(button.getAttribute("data-move") === String(move));
  }
  for (const id of ["first", "back"]) byId(id).toggleAttribute("disabled", move === 1);
  for (const id of ["forward", "last"]) {
    byId(id).toggleAttribute("disabled", move === game.positions.length);
  }
  history.replaceState(null, "", `#game=${game.analysis.game}&move=${move}`);
}

function showAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const index = document.getElementById("index");
  const source = index
    ? document.getElementById(`game-${address.get("game")}`)
    : document.querySelector("script[type='application/json']");
  index?.toggleAttribute("hidden", source !== null);
  byId("game").hidden = source === null;
  view = source && { game: JSON.parse(source.textContent), move: 1 };
  if (!view) return;
  drawPlayers(view.game);
  drawGraph(view.game);
  drawMistakes(view.game);
  const first = view.game.analysis.moves[0]?.number ?? view.game.positions.length;
  goTo(Number.parseInt(address.get("move") ?? "", 10) || first);
  scrollTo(0, 0);
}

/** Each button, its key, and how many moves it goes forward. */
const CONTROLS = [
  { id: "first", key: "Home", by: -Infinity },
  { id: "back", key: "ArrowLeft", by: -1 },
  { id: "forward", key: "ArrowRight", by: 1 },
  { id: "last", key: "End", by: Infinity },
];

/** @param {number} by */
function advance(by) {
  if (view) goTo(view.move + by);
}

for (const { id, by } of CONTROLS) byId(id).addEventListener("click", () => advance(by));
byId("board").addEventListener("click", () => advance(1));
document.addEventListener("keydown", (event) => {
  const control = CONTROLS.find(({ key }) => key === event.key);
  if (!(view && control) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  advance(control.by);
});
document.querySelector("#index tbody")?.addEventListener("click", ({ target }) => {
  if (target instanceof Element && !target.closest("a")) {
    target.closest("tr")?.querySelector("a")?.click();
  }
});
window.addEventListener("hashchange", showAddress);
showAddress();
