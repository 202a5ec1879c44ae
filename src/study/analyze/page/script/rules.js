// The rules, so that any line can be played through without the engine. A line is its squares
// joined, as in "f5d6". Passes are never written: they are made as soon as they are due.

/**
 * @typedef {"black" | "white"} Side
 * @typedef {{ edge_capture: boolean, no_pass: boolean }} RuleSet
 *
 * @typedef {object} Position
 * @property {string} cells From a1, each X, O or -.
 * @property {Side} side
 * @property {boolean} passed Whether the other side has just had to pass.
 * @property {string[]} moves None once the game is over.
 */

/** @type {[Side, Side]} */
export const SIDES = ["black", "white"];
export const LETTERS = { black: "X", white: "O" };
const STEPS = [-1, 0, 1].flatMap((across) => [-1, 0, 1].map((down) => ({ across, down })));

/** @param {Side} side */
export function other(side) {
  return side === "black" ? "white" : "black";
}

/**
 * The name of each of the cells.
 * @param {string} cells
 */
export function squareNames(cells) {
  const width = Math.sqrt(cells.length);
  return [...cells].map((_, at) => `${"abcdefgh"[at % width]}${Math.floor(at / width) + 1}`);
}

/**
 * The square of a line's move, counting from 0, or an empty string outside the line.
 * @param {string} line
 * @param {number} index
 */
export function squareAt(line, index) {
  return line.substring(2 * index, 2 * index + 2);
}

/**
 * The cells that a disc on the cell `at` would turn over.
 * @param {string} cells
 * @param {Side} side
 * @param {number} at
 * @param {RuleSet} rules
 */
function flips(cells, side, at, rules) {
  if (cells[at] !== "-") return [];
  const width = Math.sqrt(cells.length);
  return STEPS.flatMap(({ across, down }) => {
    const run = [];
    for (let distance = 1; ; distance++) {
      const column = (at % width) + across * distance;
      const row = Math.floor(at / width) + down * distance;
      if (Math.min(column, row) < 0 || Math.max(column, row) >= width) {
        return rules.edge_capture ? run : [];
      }
      const next = row * width + column;
      if (cells[next] !== LETTERS[other(side)]) return cells[next] === LETTERS[side] ? run : [];
      run.push(next);
    }
  });
}

/**
 * @param {string} cells
 * @param {Side} side Whose turn it is, unless it has to pass.
 * @param {RuleSet} rules
 * @returns {Position}
 */
export function positionOf(cells, side, rules) {
  /** @param {Side} mover */
  const movesOf = (mover) =>
    squareNames(cells).filter((_, at) => flips(cells, mover, at, rules).length > 0);
  const moves = movesOf(side);
  const replies = moves.length > 0 || rules.no_pass ? [] : movesOf(other(side));
  return replies.length > 0
    ? { cells, side: other(side), passed: true, moves: replies }
    : { cells, side, passed: false, moves };
}

/**
 * @param {Position} position
 * @param {string} square One of its moves.
 * @param {RuleSet} rules
 */
export function positionAfter({ cells, side }, square, rules) {
  const at = squareNames(cells).indexOf(square);
  const own = [at, ...flips(cells, side, at, rules)];
  const next = [...cells].map((cell, index) => (own.includes(index) ? LETTERS[side] : cell));
  return positionOf(next.join(""), other(side), rules);
}

/**
 * @param {Position} position
 * @param {Side} side
 */
export function discCount({ cells }, side) {
  return cells.split(LETTERS[side]).length - 1;
}

/**
 * Black's margin in a finished game.
 * @param {Position} position
 * @param {RuleSet} rules
 */
export function finalMargin(position, rules) {
  const [black, white] = [discCount(position, "black"), discCount(position, "white")];
  const empties = rules.no_pass ? 0 : position.cells.length - black - white;
  return black - white + Math.sign(black - white) * empties;
}

/**
 * As the program reads and writes it.
 * @param {Position} position
 */
export function positionText({ cells, side }) {
  return `${cells} ${LETTERS[side]}`;
}
