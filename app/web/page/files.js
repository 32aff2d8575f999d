// A game as a file, which `drop7 review` and `drop7 play --save` read too.

import { step } from "./api.js";
import { byId, field, make } from "./dom.js";
import { enqueue, on, wholeGame } from "./game.js";
import { save, tabOf, turnTo } from "./saved-games.js";

const VERSION = 4;
const MOST_BYTES = 1 << 20;

/**
 * Adds the game to the library, and points the address at it.
 * @param {File} file
 */
async function store(file) {
  if (file.size > MOST_BYTES) throw new Error("That file is over the limit of 1 MiB for a game.");
  const saved = await new Response(file).json().catch(() => null);
  if (!saved?.version || !Array.isArray(saved.inputs)) throw new Error("That file is no saved Drop7 game.");
  if (saved.version > VERSION) throw new Error(`That game has format version ${saved.version}; update drop7.`);
  if (saved.seed > Number.MAX_SAFE_INTEGER) throw new Error("That game's seed is too large for a browser.");
  const { session, view } = await step({ session: saved });
  turnTo(tabOf(session), null);
  save({ session, view });
}

on("export", () => {
  const text = JSON.stringify({ version: VERSION, ...wholeGame() });
  const href = URL.createObjectURL(new Blob([text, "\n"], { type: "application/json" }));
  make("a", { href, download: "drop7-game.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});
byId("import").addEventListener("click", () => field("game-file").click());
on("game-file", async () => {
  const files = [...field("game-file").files ?? []];
  field("game-file").value = "";
  /** @type {string[]} */
  const failures = [];
  for (const file of files) await store(file).catch((error) => failures.push(`${file.name}: ${error.message}`));
  if (failures.length < files.length) dispatchEvent(new Event("hashchange"));
  // After the game is opened, which would clear the message.
  if (failures.length) enqueue(() => Promise.reject(new Error(failures.join(" "))));
});
