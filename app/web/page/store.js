// The library of games: a record for each, so that neither a new game nor another browser tab replaces one.

import { columnOf } from "./api.js";
import { linkOf, sessionOf, showLink } from "./link.js";
import { lasting, ownTab } from "./storage.js";

/** @typedef {import("./api.js").Session} Session */
/** @typedef {{session: Session, future?: Session["inputs"], shelved?: Session["inputs"] | null}} Game */
/** @typedef {Game & {id: string, revision: string, link: string, saved: number, score?: number}} Stored `saved` is in ms since 1970. */
/** @typedef {Stored & {isOurs: boolean}} Open `isOurs` if this browser tab wrote that revision. */

const RECORD = "drop7.v2.game.";
/** Each browser tab has its own copy of the game that it shows. */
const OPEN = "drop7.v2.open.";
/** What a review found of the game with that id. */
const RATING = "drop7.v1.rating.";
const TABS = ["advise", "play"];

const randomId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @param {Game} game */
const lineOf = ({ session, future = [] }) => [...session.inputs, ...future];

/** @param {Session["inputs"]} line */
const dropsOf = (line) => line.map((input) => columnOf(input) ?? "").join("");

/**
 * The columns of a game's line and of its shelved one, a digit for each drop.
 * @param {Game} game
 */
const linesOf = (game) => [lineOf(game), game.shelved ?? []].map(dropsOf);

/** @param {Game} game */
export const movesOf = (game) => Math.max(...linesOf(game).map((drops) => drops.length));

/** @param {Session} session */
export const tabOf = (session) => (session.seed === null ? "advise" : "play");

/**
 * @param {Session["inputs"]} line
 * @param {Session["inputs"]} start
 */
export const startsWith = (line, start) => JSON.stringify(line.slice(0, start.length)) === JSON.stringify(start);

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

/** @typedef {{error_rate: number, rating: number | null}} Rating */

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

/**
 * The most moves that one of a game's lines has and no line of its successor does.
 * @param {Game} before
 * @param {Game} after
 */
function movesLost(before, after) {
  /** @type {(old: string, own: string) => number} */
  const beyond = (old, own) => old.length - [...old, "end"].findIndex((column, at) => column !== own[at]);
  return Math.max(...linesOf(before).map((old) => Math.min(...linesOf(after).map((own) => beyond(old, own)))));
}

/**
 * A record is replaced only by the browser tab that wrote it, or by a game that goes on from it,
 * and never by one that has lost more than a move of it.
 * @param {Game & {view: import("./api.js").View}} game
 */
export function save({ session, future = [], shelved = null, view }) {
  const link = linkOf(session, view);
  const game = { session, future, shelved };
  const last = openGame(tabOf(session));
  /** @type {Stored | null} */
  const kept = last && lasting.read(RECORD + last.id);
  showLink(link);
  const isCurrent = last && kept && kept.revision === last.revision;
  const goesOn = kept && startsWith(lineOf(game), lineOf(kept)) && (!kept.shelved || shelved);
  const isUnchanged = isCurrent && goesOn && link === kept.link && lineOf(game).length === lineOf(kept).length;
  if (isUnchanged && !last.isOurs) return;
  const id = kept && (goesOn || (isCurrent && last.isOurs)) && movesLost(kept, game) <= 1 ? kept.id : randomId();
  // Looking back through a game changes neither its score nor its place among the others.
  const isEarlier = future.length > 0 || dropsOf(shelved ?? []).length > dropsOf(session.inputs).length;
  const { score, saved } = isEarlier && kept?.id === id ? kept : { score: view.score, saved: Date.now() };
  const record = { ...game, id, revision: randomId(), link, saved, score };
  lasting.write(RECORD + id, record);
  ownTab.write(OPEN + tabOf(session), { ...record, isOurs: true });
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
