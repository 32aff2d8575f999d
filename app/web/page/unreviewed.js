// Reviews the games that have had none, so that their mistakes become drills.

import { call } from "./api.js";
import { grade } from "./grading.js";
import { columnOf, lineOf } from "./records.js";
import { ratingOf } from "./saved-games.js";
import * as store from "./store.js";

/** The games with a move of the player's own, and no review that kept its drills. Latest first. */
export function unreviewedGames() {
  const isWanted = (/** @type {import("./records.js").Stored} */ record) =>
    !ratingOf(record)?.drills && !record.session.real_deal &&
    lineOf(record).some((input) => columnOf(input) && !input.by);
  return store.latestFirst().filter(isWanted);
}

/**
 * @param {import("./records.js").Stored[]} records
 * @param {AbortSignal} signal
 * @param {(done: number) => void} onProgress
 */
export async function reviewEach(records, signal, onProgress) {
  for (const [done, record] of records.entries()) {
    onProgress(done);
    const session = { ...record.session, inputs: lineOf(record) };
    const { length: count } = await call("moves", session, signal);
    await grade({ session, count, moves: [] }, record.id, signal);
  }
}
