// Turns clicks, keys and the address into views, and draws them.

import { askArchive, readFilter } from "./archive.js";
import { drawBoard } from "./board.js";
import { drawComment, drawVariations, revealCurrentMoves } from "./comment.js";
import { catalogue, live, positionAt, reviewOf } from "./data.js";
import { byId, setText } from "./dom.js";
import { drawEngine, scoresAt, startSearch, stopSearch } from "./engine.js";
import {
  copyMoves,
  copyPosition,
  openerDialog,
  openGames,
  pastedField,
  save,
  showOpener,
  transcriptText,
} from "./exchange.js";
import { counted } from "./format.js";
import { drawIndex, markRow } from "./index.js";
import { drawHeader, drawReview, toggleAllMistakes } from "./review.js";
import { fetchReview, refreshCatalogue, report } from "./server.js";
import { addressOf, afterMove, along, inGame, viewOf, withoutLastMove } from "./view.js";

/** @import { Game } from "./data.js" */
/** @import { View } from "./view.js" */

/** The live page's other work waits for this long, behind the first scores or the next step. */
const SETTLE_MILLISECONDS = 100;

/**
 * Null while the index is shown.
 * @type {View | null}
 */
let shown = null;
let indexScroll = 0;
let reviewStopper = new AbortController();
let isDrawDue = false;
let isPressed = false;

function draw() {
  isDrawDue = false;
  if (!shown) return;
  if (live) drawEngine(shown);
  for (const part of [drawHeader, drawComment, drawReview, drawVariations, drawBoard]) part(shown);
}

/** Once a frame at most. A click would be lost if its button were replaced under the pointer. */
function drawSoon() {
  if (!isDrawDue) requestAnimationFrame(() => isDrawDue && !isPressed && draw());
  isDrawDue = true;
}

/** @param {View} view */
function show(view) {
  shown = view;
  startSearch(view, drawSoon);
  draw();
  revealCurrentMoves();
  if (!live) {
    nameView(view);
    return;
  }
  const { hash } = location;
  setTimeout(() => {
    if (shown !== view || location.hash !== hash) return;
    askArchive(view, drawSoon);
    nameView(view);
  }, SETTLE_MILLISECONDS);
}

/**
 * In the title and the address.
 * @param {View} view
 */
function nameView(view) {
  const { game, path, from } = view;
  const number = catalogue.games.length > 1 ? `Game ${game.number}: ` : "";
  const isEnd = path !== "" && path === game.transcript;
  const move = isEnd ? "the end" : `move ${path.length / 2 + 1}`;
  const place = from === null || !game.transcript ? move : `${move} of a variation`;
  document.title = `${number}${game.names.join(" – ")}, ${place} · Outflank`;
  history.replaceState(null, "", addressOf(view));
}

/**
 * Where a game opens: a finished one at its first analysed move. The live page takes any other for
 * a question about its last position.
 * @param {Game} game
 */
function firstView(game) {
  const isOpen = live && positionAt(game, game.transcript).moves.length > 0;
  const first = reviewOf(game)?.moves[0]?.number ?? game.dealt + 1;
  return inGame(game, isOpen ? Infinity : first - 1);
}

/** @param {Game | undefined} last The game that has just been left. */
async function showIndex(last) {
  stopSearch();
  document.title = `${counted(catalogue.games.length, "game")} · Outflank`;
  if (live) await refreshCatalogue().catch(report);
  if (shown) return;
  if (live || !byId("game-rows").hasChildNodes()) drawIndex();
  const target = document.getElementById(location.hash.slice(1));
  if (target && target !== byId("index")) {
    target.scrollIntoView();
  } else if (last) {
    scrollTo(0, indexScroll);
    markRow(last.number)?.scrollIntoView({ block: "nearest" });
  }
}

function showAddress() {
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const { games } = catalogue;
  const game = games.find((each) => games.length === 1 || String(each.number) === place.game);
  const last = shown?.game;
  if (game && !last) indexScroll = scrollY;
  byId("index").hidden = game !== undefined;
  byId("game").hidden = game === undefined;
  shown = null;
  if (game !== last) {
    reviewStopper.abort();
    reviewStopper = new AbortController();
    if (live && game) fetchReview(game, reviewStopper.signal).catch(report).then(drawSoon);
  }
  if (!game) return showIndex(last);
  scrollTo(0, 0);
  return show(place.move ? viewOf(game, { ...place, caption: "" }) : firstView(game));
}

/** On a phone, the lists and the lines are below the board. */
function revealBoard() {
  const { top, bottom } = byId("board").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) byId("replay").scrollIntoView();
}

/**
 * Any other square does nothing.
 * @param {View} view
 * @param {string | undefined} square
 */
function play(view, square = "") {
  if (positionAt(view.game, view.path).moves.includes(square)) show(afterMove(view, square));
}

async function reviewAll() {
  const button = byId("review-all");
  button.toggleAttribute("disabled", true);
  try {
    for (const [index, game] of catalogue.games.entries()) {
      setText("review-all", `Analysing ${index + 1} of ${catalogue.games.length}…`);
      await fetchReview(game, null);
    }
    await refreshCatalogue();
    drawIndex();
  } finally {
    button.toggleAttribute("disabled", false);
    setText("review-all", "Analyse all");
  }
}

/**
 * What each button does to the view, and its key.
 * @type {{ id: string, key?: string, act: (view: View) => unknown }[]}
 */
const CONTROLS = [
  { id: "first", key: "Home", act: (view) => show(inGame(view.game, 0)) },
  { id: "back", key: "ArrowLeft", act: (view) => show(along(view, view.path.length / 2 - 1)) },
  { id: "forward", key: "ArrowRight", act: (view) => show(along(view, view.path.length / 2 + 1)) },
  { id: "last", key: "End", act: (view) => show(along(view, Infinity)) },
  { id: "play-best", key: "b", act: (view) => play(view, scoresAt(view)[0]?.move) },
  { id: "to-game", key: "Escape", act: (it) => it.from === null || show(inGame(it.game, it.from)) },
  { id: "remove", act: (view) => show(withoutLastMove(view)) },
  { id: "adopt", act: (view) => openGames(transcriptText(view.game, view.line)) },
  { id: "deeper", act: (view) => startSearch(view, drawSoon, true) },
  { id: "all-mistakes", act: toggleAllMistakes },
  { id: "copy-moves", act: copyMoves },
  { id: "copy-position", act: copyPosition },
  { id: "save", act: (view) => save(view.game).catch(report) },
];

/** @param {Event} event */
function isTyping({ target }) {
  return openerDialog.open || (target instanceof Node && byId("filter").contains(target));
}

function listenToTheGame() {
  byId("game").addEventListener("click", ({ target }) => {
    const chosen = target instanceof Element && target.closest("button, [data-square]");
    if (!(shown && chosen instanceof HTMLElement)) return;
    CONTROLS.find(({ id }) => id === chosen.id)?.act(shown);
    if (chosen.dataset.square) play(shown, chosen.dataset.square);
    if (chosen.dataset.move) show(viewOf(shown.game, chosen.dataset));
    if (chosen.matches("tr, [data-move], #to-game, #remove")) revealBoard();
    drawSoon();
  });
  document.addEventListener("keydown", (event) => {
    const control = CONTROLS.find(({ key }) => key?.toLowerCase() === event.key.toLowerCase());
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
    if (!(shown && control) || isShortcut || isTyping(event)) return;
    event.preventDefault();
    control.act(shown);
  });
  for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu", "blur"]) {
    window.addEventListener(type, () => {
      isPressed = type === "pointerdown";
      if (!isPressed) requestAnimationFrame(() => isDrawDue && !isPressed && draw());
    });
  }
}

function listenForGames() {
  for (const button of document.querySelectorAll(".opens")) {
    button.addEventListener("click", () => showOpener());
  }
  byId("cancel").addEventListener("click", () => openerDialog.close());
  byId("open").addEventListener("click", () => openGames(pastedField.value));
  byId("review-all").addEventListener("click", () => reviewAll().catch(report));
  const chooser = /** @type {HTMLInputElement} */ (byId("file"));
  chooser.addEventListener("change", () => {
    if (chooser.files?.[0]) openGames(chooser.files[0]);
    chooser.value = "";
  });
  /** @param {DataTransfer | null} data */
  const receive = (data) => {
    const source = data?.files[0] ?? data?.getData("text/plain");
    if (source) openGames(source);
  };
  document.addEventListener("paste", (event) => isTyping(event) || receive(event.clipboardData));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    receive(event.dataTransfer);
  });
  document.addEventListener("visibilitychange", () => {
    stopSearch();
    if (shown) show(shown);
  });
  byId("filter").addEventListener("input", () => {
    readFilter();
    if (shown) show(shown);
  });
}

document.body.classList.toggle("offline", !live);
document.body.classList.toggle("no-archive", !live?.has_archive);
listenToTheGame();
if (live) listenForGames();
byId("game-rows").addEventListener("click", ({ target }) => {
  if (target instanceof Element && !target.closest("a")) {
    target.closest("tr")?.querySelector("a")?.click();
  }
});
window.addEventListener("hashchange", showAddress);
showAddress();
