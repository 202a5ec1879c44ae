// The live engine: the scores of the position on the board, and their table.

import { answerAt, archiveCells, isFiltered } from "./archive.js";
import { findingAt, live, positionAt } from "./data.js";
import { byId, element, fill, setText } from "./dom.js";
import { basis, counted, signed, TITLES } from "./format.js";
import { positionText } from "./rules.js";
import { ask, report } from "./server.js";
import { wholeLine } from "./view.js";

/** @import { MoveScore } from "./data.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Stage What one depth of a search found.
 * @property {number} depth
 * @property {number | null} confidence
 * @property {boolean} exact
 * @property {(MoveScore & { pv: string[] })[]} choices The best first.
 */

/**
 * The deepest so far, by position.
 * @type {Map<string, Stage>}
 */
const stages = new Map();

/** @type {{ line: string, stopper: AbortController, isRunning: boolean } | null} */
let search = null;

/** @param {View} view */
export function stageAt({ game, path }) {
  return stages.get(positionText(positionAt(game, path)));
}

/**
 * The engine's, or else those of the game's analysis. The best comes first.
 * @param {View} view
 */
export function scoresAt(view) {
  return stageAt(view)?.choices ?? findingAt(view.game, view.path)?.choices ?? [];
}

/** The server stops a search when its request is given up. */
export function stopSearch() {
  search?.stopper.abort();
  search = null;
}

/**
 * Has the position on the board searched, unless that is done or under way.
 * @param {View} view
 * @param {() => void} onNews
 */
export function startSearch(view, onNews, isUnlimited = false) {
  const [line, position] = [wholeLine(view), positionAt(view.game, view.path)];
  if (!live || document.hidden || (search?.line === line && !isUnlimited)) return;
  stopSearch();
  const isRunning = position.moves.length > 0 && !stageAt(view)?.exact;
  const own = { line, stopper: new AbortController(), isRunning };
  search = own;
  if (isRunning) {
    const body = JSON.stringify({ line, asked_at: Date.now(), is_unlimited: isUnlimited });
    ask("scores", { method: "POST", body, signal: own.stopper.signal })
      .then((reply) => readStages(reply, positionText(position), onNews))
      .catch(report)
      .finally(() => {
        own.isRunning = false;
        if (search === own) onNews();
      });
  }
}

/**
 * @param {Response} reply
 * @param {string} position
 * @param {() => void} onNews
 */
async function readStages(reply, position, onNews) {
  /** @param {Stage | undefined} stage */
  const care = (stage) => (stage ? stage.depth + (stage.confidence ?? 0) : 0);
  const reader = reply.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unended = "";
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
    const lines = (unended + piece.value).split("\n");
    unended = lines.pop() ?? "";
    for (const stage of lines.map((line) => JSON.parse(line))) {
      if (stage.error) throw new Error(stage.error);
      if (care(stage) >= care(stages.get(position))) stages.set(position, stage);
    }
    onNews();
  }
}

/** @param {View} view */
export function drawEngine(view) {
  const { moves, side } = positionAt(view.game, view.path);
  const [stage, answer] = [stageAt(view), answerAt(view)];
  byId("engine").hidden = moves.length === 0;
  setText("depth", `${TITLES[side]}’s moves${stage ? `, ${basis(stage)}` : ""}`);
  byId("depth").ariaBusy = String(search?.isRunning ?? false);
  byId("deeper").hidden = (search?.isRunning || stage?.exact) ?? false;

  const titles = ["Score", ...(live?.has_archive ? ["Games", "Points", "Discs"] : [])];
  const heads = titles.map((title) => element("th", "number", title));
  if (!live?.has_archive) heads.push(element("th", "", "Then"));
  fill(byId("choice-titles"), [element("tr", "", element("th", "", "Move"), ...heads)]);
  const choices = stage?.choices ?? moves.map((move) => ({ move, score: null, pv: [] }));
  const rows = choices.map(({ move, score, pv }) => {
    const row = element(
      "tr",
      "",
      element("th", "", move),
      element("td", "number", score === null ? "" : signed(score)),
      ...(live?.has_archive
        ? archiveCells(answer?.moves.find((played) => played.move === move))
        : [element("td", "pv", pv.slice(1).join(" "))]),
    );
    row.dataset.square = move;
    return row;
  });
  fill(byId("choices"), rows);
  const games = answer ? counted(answer.games, isFiltered() ? "such game" : "game") : "Looking";
  const whose = answer?.games ? ` Points and discs are ${TITLES[side]}’s.` : "";
  setText("archive", `${games} in the archive.${whose}`);
}
