// Has a game's moves graded, and keeps what that finds with the game.

import { askCoach, stream } from "./api.js";
import { keepRating } from "./saved-games.js";

/**
 * @typedef {"best" | "fine" | "inaccuracy" | "mistake" | "blunder"} Grade
 * @typedef {import("./api.js").Move & {loss: number, luck: number | null, advice: import("./api.js").Advice,
 *   share_lost: number, grade: Grade | null, rated: boolean, shallow: boolean, why: string | null,
 *   reason: import("./reason.js").Reason | null, drill: import("./training.js").Drill | null}} Move
 * @typedef {{session: import("./api.js").Session, count: number, moves: Move[]}} Review It has `count` moves once it is done.
 */

/**
 * Fills in the review's moves, and gives their findings.
 * @param {Review} review
 * @param {string | undefined} id The game's record.
 * @param {AbortSignal} signal
 * @param {() => void} [onMove]
 */
export async function grade({ session, count, moves }, id, signal, onMove) {
  // The server ends each request after a time, so a long game takes several.
  for (let before = -1; before < moves.length && moves.length < count;) {
    before = moves.length;
    await stream(`review?from=${before}`, session, signal, (/** @type {Move} */ move) => {
      moves.push(move);
      onMove?.();
    }).catch((error) => {
      // A worker that graded some of the moves has been caught in a wrong result.
      if (!error.cause?.start_again) throw error;
      moves.length = 0;
      before = -1;
    });
  }
  if (moves.length < count) throw new Error(`The review stopped after ${moves.length} of ${count} moves.`);
  const rated = moves.filter((move) => move.rated);
  const findings = await askCoach({
    findings: {
      mode: session.mode,
      gray_chance: session.gray_chance,
      shares: rated.map((move) => move.share_lost),
      losses: rated.map((move) => move.loss),
      shallow: moves.some((move) => move.shallow),
      errors: moves.flatMap((move) => move.drill ?? []),
    },
  });
  if (id) keepRating(id, session, findings);
  return findings;
}
