// Games in and out: pasting, copying and saving.

import { live, positionAt } from "./data.js";
import { byId, element, setText, tell } from "./dom.js";
import { positionText } from "./rules.js";
import { askInTurn, describe, refreshCatalogue, sendVariations } from "./server.js";

/** @import { Game } from "./data.js" */
/** @import { View } from "./view.js" */

const STANDARD_START = `${"-".repeat(27)}OX------XO${"-".repeat(27)} X`;

export const openerDialog = /** @type {HTMLDialogElement} */ (byId("opener"));
export const pastedField = /** @type {HTMLTextAreaElement} */ (byId("pasted"));

export function showOpener(error = "") {
  setText("paste-error", error);
  if (!openerDialog.open) openerDialog.showModal();
}

/**
 * Adds the games in a text or a file to those that are open, and goes to them. If there is none,
 * the reader's error is shown.
 * @param {string | File} source
 */
export async function openGames(source) {
  const body = new Blob([source]);
  const limit = live?.most_bytes ?? 0;
  try {
    if (body.size > limit) throw new Error(`the text is longer than ${limit / 2 ** 20} MiB`);
    const path = typeof source === "string" ? "games/text" : "games/file";
    /** @type {number[]} */
    const numbers = await (await askInTurn(path, { method: "POST", body })).json();
    await refreshCatalogue();
    openerDialog.close();
    pastedField.value = "";
    location.hash = numbers.length === 1 ? `#game=${numbers[0]}` : `#row-${numbers[0]}`;
  } catch (failure) {
    if (typeof source === "string" && body.size <= limit) pastedField.value = source;
    showOpener(describe(failure));
  }
}

/**
 * The start is left out where a reader would assume it.
 * @param {Game} game
 * @param {string} line
 */
export function transcriptText({ start }, line) {
  return start === STANDARD_START && line ? line : `${start};${line}`;
}

/** @param {View} view */
export function copyMoves({ game, path }) {
  return copy(transcriptText(game, path || game.transcript));
}

/** @param {View} view */
export function copyPosition({ game, path }) {
  return copy(positionText(positionAt(game, path)));
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    tell(`Copied: ${text}`);
  } catch {
    tell(`The browser keeps the clipboard closed. Select this and copy it: ${text}`);
  }
}

/**
 * The browser writes the file, so the server never does.
 * @param {Game} game
 */
export async function save(game) {
  // Another tab may have removed some that this one shows.
  await sendVariations(game, game.variations);
  const text = await (await askInTurn(`games/${game.number}/sgf`)).text();
  const address = URL.createObjectURL(new Blob([text], { type: "application/x-go-sgf" }));
  const name = game.names.map((each) => each.replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 40));
  Object.assign(element("a", ""), { href: address, download: `${name.join("-")}.sgf` }).click();
}
