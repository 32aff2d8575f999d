// What the adviser scores on a game's deal.

import { askCoach } from "./api.js";
import { grouped } from "./dom.js";
import { dealOf } from "./records.js";

/** @type {Map<string, Promise<string>>} By deal. */
const known = new Map();

/**
 * The score in words, for a game that is dealt here.
 * @param {import("./api.js").Session} session
 */
export function advisersScore(session) {
  const deal = dealOf(session);
  const words = known.get(deal) ?? askCoach({ advisers_score: { ...session, inputs: [] } }, session.mode)
    .then(({ score, is_over }) => `${is_over ? "" : "over "}${grouped(score)}`);
  known.set(deal, words);
  words.catch(() => known.delete(deal));
  return words;
}
