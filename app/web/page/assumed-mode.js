// Names a mode that pictures leave open, gives the other mode's column, and lets the player say which it is.

import { stream } from "./api.js";
import { byId } from "./dom.js";
import { apply, game, on, onRefresh } from "./game.js";
import { modeName } from "./modes.js";
import { announceAlso } from "./speech.js";

/** @param {import("./api.js").Session} session */
const nameOf = ({ mode }) => modeName(mode);

/** Such as " in Hardcore", or nothing if the mode is known. */
export const inMode = () => (game.view?.in_other_mode ? ` in ${nameOf(game.session)}` : "");

/** @type {{session: string, column: number} | null} The last advice for the other mode. */
let known = null;

/**
 * @param {number} advised The best column in the mode that is assumed.
 * @param {AbortSignal} signal
 */
export async function adviseOtherMode(advised, signal) {
  const other = game.view?.in_other_mode;
  if (!other) return;
  const session = JSON.stringify(other);
  if (known?.session !== session) {
    // A server's own network may suit only one mode.
    await stream("solve", other, signal, (/** @type {import("./advice.js").Reply} */ reply) => {
      if (reply.done) known = { session, column: reply.advice.best_column };
    }).catch(() => {});
  }
  if (signal.aborted || known?.session !== session) return;
  const words = `In ${nameOf(other)}, column ${known.column}.`;
  byId("other-column").textContent = words;
  if (known.column !== advised) announceAlso(words);
}

on("keep-mode", () => apply({ session: { ...game.session, mode_assumed: false } }));
on("switch-mode", () => game.view?.in_other_mode && apply({ session: game.view.in_other_mode }));

onRefresh(({ in_other_mode: other }) => {
  byId("assumed").hidden = !other || game.draft !== null;
  byId("other-column").textContent = "";
  byId("keep-mode").textContent = `It is ${nameOf(game.session)}`;
  if (other) byId("switch-mode").textContent = `It is ${nameOf(other)}`;
});
