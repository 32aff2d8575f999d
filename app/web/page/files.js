// A game or the whole library as a file. `drop7 review` reads both.

import { step } from "./api.js";
import { byId, field, make } from "./dom.js";
import { fileOf, recordOf, VERSION } from "./game-file.js";
import { on, onChange, tab } from "./game.js";
import { list, openRecord } from "./library.js";
import { linkOf } from "./link.js";
import { imported, includes, lineOf } from "./records.js";
import { openGame } from "./saved-games.js";
import * as store from "./store.js";

/** @typedef {import("./records.js").Stored} Stored */

const LIBRARY_VERSION = 1;
const MOST_BYTES = 128 << 20;
const MOST_GAMES = 20_000;

/**
 * @param {string} name
 * @param {object} contents
 */
function download(name, contents) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(contents), "\n"], { type: "application/json" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {File} file
 * @returns {Promise<any[]>}
 */
async function gamesIn(file) {
  if (file.size > MOST_BYTES) throw new Error("That file is over the limit of 128 MiB.");
  const saved = await new Response(file).json().catch(() => null);
  if (!Array.isArray(saved?.games)) return [saved];
  if (saved.version > LIBRARY_VERSION) {
    throw new Error(`That library has format version ${saved.version}; update drop7.`);
  }
  if (saved.games.length > MOST_GAMES) throw new Error("That library is over the limit of 20,000 games.");
  return saved.games;
}

/**
 * The record of a game in a file, once the rules have passed each of its lines.
 * @param {any} saved
 * @returns {Promise<Stored>}
 */
async function checked(saved) {
  if (!saved?.version || !Array.isArray(saved.inputs)) throw new Error("That file is no saved Drop7 game.");
  if (saved.version > VERSION) throw new Error(`That game has format version ${saved.version}; update drop7.`);
  if (typeof saved.seed === "number" && saved.seed > Number.MAX_SAFE_INTEGER) {
    throw new Error("That game's seed is too large for a browser. Put quotation marks around it in the file.");
  }
  const given = recordOf(saved);
  const replay = (/** @type {import("./api.js").Input[]} */ inputs) => step({ session: { ...given.session, inputs } });
  const whole = await replay(saved.inputs);
  const { session, view } = given.future?.length ? await replay(given.session.inputs) : whole;
  return {
    ...given,
    session,
    future: whole.session.inputs.slice(session.inputs.length),
    shelved: given.shelved ? (await replay(given.shelved)).session.inputs : null,
    link: linkOf(session, view),
    score: whole.view.score,
    saved: Number.isSafeInteger(given.saved) && given.saved > 0 ? given.saved : 0,
  };
}

/** @param {File[]} files */
async function importGames(files) {
  await store.synchronise();
  const library = new Map(store.all().map((record) => [record.id, record]));
  /** @type {Set<string>} */
  const failures = new Set();
  /** @type {Stored[]} */
  const games = [];
  let added = 0;
  for (const file of files) {
    const fail = (/** @type {Error} */ error) => void failures.add(`${file.name}: ${error.message}`);
    for (const saved of await gamesIn(file).catch(fail) ?? []) {
      const game = await checked(saved).catch(fail);
      if (!game) continue;
      const record = imported(game, [...library.values()]);
      if (record) {
        added += Number(!library.has(record.id));
        library.set(record.id, record);
        store.write(record);
      }
      games.push(record ?? game);
    }
  }
  const only = games.length === 1 && [...library.values()].findLast((own) => includes(own, games[0]));
  if (only && !failures.size) openRecord(only);
  else list();
  byId("imported").textContent = `Games added: ${added}. Already in the library: ${games.length - added}.`;
  if (failures.size) throw new Error([...failures].join(" "));
}

on("export", () => {
  const record = openGame(tab());
  if (record) download("drop7-game.json", fileOf(record));
});
on("export-all", async () => {
  await store.synchronise();
  const games = store.all().filter((record) => lineOf(record).length).sort((a, b) => a.saved - b.saved);
  download("drop7-library.json", { version: LIBRARY_VERSION, games: games.map(fileOf) });
});
byId("import").addEventListener("click", () => field("game-file").click());
onChange("game-file", () => {
  const files = [...field("game-file").files ?? []];
  field("game-file").value = "";
  return importGames(files);
});
