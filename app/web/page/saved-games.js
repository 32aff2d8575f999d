// The library of games: a record for each, so that neither a new game nor another browser tab replaces one.

import { linkOf, sessionOf, showLink } from "./link.js";
import { dropsOf, linesOf, movesOf, nextRecord, randomId } from "./records.js";
import { lasting, ownTab } from "./browser-storage.js";

/** @typedef {import("./api.js").Session} Session */
/** @typedef {import("./records.js").Game} Game */
/** @typedef {import("./records.js").Open} Open */
/** @typedef {import("./records.js").Stored} Stored */

const RECORD = "drop7.v2.game.";
/** Each browser tab has its own copy of the game that it shows. */
const OPEN = "drop7.v2.open.";
/** What a review found of the game with that id. */
const RATING = "drop7.v1.rating.";
const TABS = ["advise", "play"];

/** @param {Session} session */
export const tabOf = (session) => (session.seed === null ? "advise" : "play");

/** Format 1 had one slot for each tab. */
function takeInOldSlots() {
  for (const key of TABS.map((tab) => `drop7.v1.${tab}`)) {
    const { sitting: session, link, future, shelved } = lasting.read(key) ?? {};
    if (!session) continue;
    const id = randomId();
    const record = { id, revision: id, session, link, future, shelved, saved: Date.now() };
    if (lasting.write(RECORD + id, record)) lasting.remove(key);
    else lasting.remove(RECORD + id);
  }
}

/**
 * A tab's games, latest first.
 * @param {string} tab
 * @returns {Stored[]}
 */
export function games(tab) {
  takeInOldSlots();
  const records = lasting.keys().filter((key) => key.startsWith(RECORD)).map((key) => lasting.read(key));
  const readable = records.filter((record) => Array.isArray(record?.session?.inputs));
  return readable.filter((record) => tabOf(record.session) === tab).sort((a, b) => b.saved - a.saved);
}

/**
 * @param {string} tab
 * @returns {Open | null}
 */
export const openGame = (tab) => ownTab.read(OPEN + tab);

/** @param {string} id */
export const forget = (id) => [RECORD, RATING].forEach((kind) => lasting.remove(kind + id));

/** @typedef {{error_rate: number | null, rating: number | null}} Rating */

/**
 * @param {string} id
 * @param {Session} session The game as it was reviewed.
 * @param {Rating} rating
 */
export function keepRating(id, session, rating) {
  lasting.write(RATING + id, { ...rating, drops: dropsOf(session.inputs) });
  dispatchEvent(new Event("rated"));
}

/**
 * Null if the game has not been reviewed as it now stands.
 * @param {Stored} record
 * @returns {Rating | null}
 */
export function ratingOf(record) {
  const kept = lasting.read(RATING + record.id);
  return linesOf(record).includes(kept?.drops) ? kept : null;
}

/**
 * Makes the next save go to that record, or with none to a new one.
 * @param {string} tab
 * @param {Stored | null} record
 */
export function turnTo(tab, record) {
  const last = openGame(tab);
  if (last && last.id === record?.id && last.revision === record.revision) return;
  if (last?.isOurs && !movesOf(last) && lasting.read(RECORD + last.id)?.revision === last.revision) forget(last.id);
  ownTab.write(OPEN + tab, record && { ...record, isOurs: false });
}

/** @param {Game & {view: import("./api.js").View}} game */
export function save({ view, ...game }) {
  const link = linkOf(game.session, view);
  const tab = tabOf(game.session);
  const last = openGame(tab);
  showLink(link);
  const record = nextRecord({ ...game, link, score: view.score }, last, last && lasting.read(RECORD + last.id));
  if (!record) return;
  lasting.write(RECORD + record.id, record);
  ownTab.write(OPEN + tab, { ...record, isOurs: true });
}

/**
 * The game for a link: this browser tab's own, a kept one, or a new one at that position.
 * @param {string} tab
 * @param {string} link
 * @returns {{game: Game, record: Stored | null} | null}
 */
export function load(tab, link) {
  const session = sessionOf(link);
  const record = [openGame(tab), ...games(tab)].find((own) => own && (!session || own.link === link));
  if (record) return { game: record, record };
  return session && { game: { session }, record: null };
}
