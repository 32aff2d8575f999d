// Hands a video's frames to the follower, which turns them into moves.

import { call } from "./api.js";

/** @typedef {import("./api.js").Session} Session */
/**
 * @typedef {"unchanged" | "moved" | "jumped" | "corrected" | "new_game" | "against_the_rules" | "doubtful" | "away"
 *   | "gone"} News
 */

/**
 * @param {"window" | "recording"} source
 * @param {unknown} follower The one from the last answer, or null.
 * @param {{session: Session, reading: import("./api.js").Reading | null, seconds: number, advised?: number | null}} frame
 * @returns {Promise<{follower: unknown, session: Session, news: News | null}>}
 */
export function follow(source, follower, { session, reading, seconds, advised }) {
  const shown = reading && { ...reading, thumbnails: null };
  return call("follow", { source, follower, session, shown, advised, milliseconds: Math.round(1000 * seconds) });
}
