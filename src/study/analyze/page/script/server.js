// Requests to `outflank study`. Only the live page makes any.

import { catalogue, reviewFailures, reviewOf, reviews } from "./data.js";
import { tell } from "./dom.js";

/** @import { Game, Index } from "./data.js" */

/** The end of the queue of requests that change games, or must see the changes before them. */
let lastChange = Promise.resolve();

/**
 * Throws the server's message if it refuses.
 * @param {string} path
 * @param {RequestInit} [request]
 */
export async function ask(path, request) {
  const secret = location.pathname.split("/")[1];
  const reply = await fetch(`/${secret}/${path}`, request);
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

/**
 * The same, after the requests that were queued before it.
 * @param {string} path
 * @param {RequestInit} [request]
 */
export function askInTurn(path, request) {
  const reply = lastChange.then(() => ask(path, request));
  lastChange = Promise.allSettled([reply]).then(() => {});
  return reply;
}

/**
 * Empty for a request that the page itself gave up.
 * @param {unknown} failure
 */
export function describe(failure) {
  if (failure instanceof DOMException && failure.name === "AbortError") return "";
  if (failure instanceof TypeError) return "No answer: is “outflank study” still running?";
  return failure instanceof Error ? failure.message : String(failure);
}

/** @param {unknown} failure */
export function report(failure) {
  const message = describe(failure);
  if (message) tell(message);
}

/**
 * The server keeps them for saving, and for when the page is loaded again.
 * @param {Game} game
 * @param {string[]} lines
 */
export function sendVariations({ number }, lines) {
  const body = JSON.stringify(lines);
  return askInTurn(`games/${number}/variations`, { method: "POST", body });
}

/**
 * @param {Game} game
 * @param {string} path The start of the variations that go.
 */
export function sendRemoval({ number }, path) {
  return askInTurn(`games/${number}/removal`, { method: "POST", body: path });
}

/** The games that the page knows keep their variations, which may be ahead of the server's. */
export async function refreshCatalogue() {
  /** @type {Index} */
  const fresh = await (await askInTurn("games")).json();
  const known = new Map(catalogue.games.map((game) => [game.number, game]));
  const games = fresh.games.map((game) => {
    const old = known.get(game.number);
    return old ? Object.assign(old, game, { variations: old.variations }) : game;
  });
  Object.assign(catalogue, fresh, { games });
}

/**
 * @param {Game} game
 * @param {AbortSignal | null} signal
 */
export async function fetchReview(game, signal) {
  if (reviewOf(game) || !game.transcript) return;
  reviewFailures.delete(game.number);
  try {
    const reply = await ask(`games/${game.number}/review`, { method: "POST", signal });
    reviews.set(game.number, await reply.json());
  } catch (failure) {
    if (describe(failure)) reviewFailures.set(game.number, describe(failure));
    throw failure;
  }
}
