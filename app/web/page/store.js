// Where records are kept. Each is first written to the browser's storage. A server's library then takes it
// from there, so only the static site and a page whose server is out of reach leave any behind.

import { callServer, isStatic } from "./api.js";
import { lasting } from "./browser-storage.js";
import { byId } from "./dom.js";
import { fileOf, recordOf } from "./game-file.js";
import { lineOf, randomId, reconciled } from "./records.js";

/** @typedef {import("./records.js").Stored} Stored */

const RECORD = "drop7.v3.game.";
const OLD_RECORD = /^drop7\.(v1\.(advise|play)$|v2\.game\.)/;

/** @type {Map<string, Stored>} The server's games, as last heard of. */
const served = new Map();
/** One exchange with the server follows another. */
let exchanges = Promise.resolve();
/** @type {Set<string>} The ids of the records that are waiting their turn. */
const waiting = new Set();
let refusal = "";

/** @type {Set<string>} */
const takenIn = new Set();

/** Format 1 had one slot for each tab. Format 2 kept ratings apart. */
function takeInOldRecords() {
  for (const key of lasting.keys().filter((own) => OLD_RECORD.test(own) && !takenIn.has(own))) {
    takenIn.add(key);
    const { sitting, session = sitting, id = randomId(), saved = Date.now(), ...old } = lasting.read(key) ?? {};
    if (!session) continue;
    const { revision = id, link, future, shelved, score } = old;
    const ratingKey = `drop7.v1.rating.${id}`;
    const rating = lasting.read(ratingKey);
    if (!lasting.read(RECORD + id)) write({ id, revision, session, link, future, shelved, saved, score, rating });
    // Where storage is full, the old record stays.
    if (lasting.isKept(RECORD + id)) [key, ratingKey].forEach((own) => lasting.remove(own));
  }
}

/** @returns {Stored[]} */
function inBrowser() {
  const records = lasting.keys().filter((key) => key.startsWith(RECORD)).map((key) => lasting.read(key));
  return records.filter((record) => Array.isArray(record?.session?.inputs));
}

/** Every record, in no order. */
export function all() {
  takeInOldRecords();
  return [...new Map([...served, ...inBrowser().map((record) => /** @type {const} */ ([record.id, record]))]).values()];
}

export const latestFirst = () => all().sort((a, b) => b.saved - a.saved);

/**
 * @param {string} id
 * @returns {Stored | null}
 */
export const read = (id) => lasting.read(RECORD + id) ?? served.get(id) ?? null;

/** @param {Stored} record */
export function write(record) {
  lasting.write(RECORD + record.id, record);
  if (isStatic) askToKeep(record);
  later(record.id);
}

/** @param {Stored} record */
export function remove({ id }) {
  lasting.remove(RECORD + id);
  return exchange(async () => {
    const held = served.get(id);
    if (!held) return;
    if (!await callServer("games/delete", { id, revision: held.revision })) {
      throw new Error("That game is on the server, which is out of reach.");
    }
    served.delete(id);
  });
}

let hasAsked = false;

/**
 * A browser may otherwise clear its storage unasked. Some put the question to the player, so it waits for a game.
 * @param {Stored} record
 */
function askToKeep(record) {
  if (hasAsked || !lineOf(record).length) return;
  hasAsked = true;
  navigator.storage?.persist?.().catch(() => {});
}

/** @param {() => Promise<void>} work */
function exchange(work) {
  const done = exchanges.then(work);
  exchanges = done.catch(() => {});
  return done;
}

/** @param {string} id */
function later(id) {
  if (waiting.has(id)) return;
  waiting.add(id);
  exchange(async () => {
    waiting.delete(id);
    refusal = await send(id).then(() => "", (error) => error.message);
    showTrouble();
  });
}

function showTrouble() {
  if (waiting.size) return;
  const unkept = lasting.keys().filter((key) => key.startsWith(RECORD) && !lasting.isKept(key));
  byId("unkept").hidden = !unkept.some((key) => lineOf(lasting.read(key)).length);
  byId("unsent").textContent = refusal && `The server cannot keep this game, so it is only in this browser: ${refusal}`;
}

/**
 * Hands a record of the browser's to the server. One with no inputs is not worth it.
 * @param {string} id
 */
async function send(id) {
  /** @type {Stored | null} */
  const sent = lasting.read(RECORD + id);
  if (isStatic || !sent || !lineOf(sent).length) return;
  const reply = await callServer("games", { game: fileOf(sent), base: sent.base });
  if (!reply) return;
  const held = reply.held ? recordOf(reply.held) : { ...sent, base: sent.revision };
  served.set(id, held);
  // The game may have gone on meanwhile.
  const ours = lasting.read(RECORD + id);
  if (!ours) return;
  const isSent = ours.revision === held.revision;
  const next = reply.held ? reconciled(ours, held) : isSent ? null : { ...ours, base: held.revision };
  if (next?.id !== id) lasting.remove(RECORD + id);
  if (!next) return;
  lasting.write(RECORD + next.id, next);
  if (next.id !== id) dispatchEvent(new CustomEvent("forked", { detail: { from: id, to: next.id } }));
  await send(next.id);
}

/** Learns what other devices have played, and sends the server what it lacks. */
export async function synchronise() {
  takeInOldRecords();
  if (isStatic) return;
  await exchange(async () => {
    /** @type {import("./game-file.js").GameFile[] | null} */
    const files = await callServer("games").catch(() => null);
    if (!files) return;
    served.clear();
    for (const record of files.map(recordOf)) served.set(record.id, record);
  });
  for (const { id } of inBrowser()) later(id);
}

addEventListener("reconnected", synchronise);
