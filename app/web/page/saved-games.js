// The library of games: a record for each, so that no new game, browser tab or device replaces one.

import { ownTab } from "./browser-storage.js";
import { linkOf, sessionOf, showLink } from "./link.js";
import { dropsOf, includes, lineOf, linesOf, movesOf, nextRecord, randomId, startsWith } from "./records.js";
import * as store from "./store.js";

/** @typedef {import("./api.js").Session} Session */
/** @typedef {import("./records.js").Game} Game */
/** @typedef {import("./records.js").Open} Open */
/** @typedef {import("./records.js").Stored} Stored */

/** Each browser tab has its own copy of the game that it shows. */
const OPEN = "drop7.v2.open.";
const TABS = ["advise", "play"];

/** @param {Session} session */
export const tabOf = (session) => (session.seed === null ? "advise" : "play");

/**
 * A tab's games, latest first.
 * @param {string} tab
 */
export const games = (tab) => store.latestFirst().filter((record) => tabOf(record.session) === tab);

/**
 * @param {string} tab
 * @returns {Open | null}
 */
export const openGame = (tab) => ownTab.read(OPEN + tab);

/** What the player last learned of the app's Sequence deal. */
export function corrections() {
  const knowsTheDeal = (/** @type {Stored} */ record) =>
    (record.session.unlearned || record.session.corrections?.length) &&
    lineOf(record).every((input) => input.by !== "link");
  return games("play").find(knowsTheDeal)?.session.corrections ?? [];
}

/**
 * @param {string} id
 * @param {Session} session The game as it was reviewed.
 * @param {Omit<import("./records.js").Rating, "drops">} skill
 */
export function keepRating(id, session, { error_rate, rating, rated_moves, drills, costs }) {
  const kept = store.read(id);
  if (!kept) return;
  const drops = dropsOf(session.inputs);
  const record = { ...kept, revision: randomId(), rating: { error_rate, rating, rated_moves, drops, drills, costs } };
  const tab = tabOf(kept.session);
  const open = openGame(tab);
  if (open?.revision === kept.revision) ownTab.write(OPEN + tab, { ...record, isOurs: open.isOurs });
  store.write(record);
  dispatchEvent(new Event("rated"));
}

/**
 * Null if the game has not been reviewed as it now stands.
 * @param {Stored} record
 */
export const ratingOf = (
  record,
) => (record.rating && linesOf(record).includes(record.rating.drops) ? record.rating : null);

/**
 * Null unless the game has been reviewed along its own line, and not only along a shelved one.
 * @param {Stored} record
 */
export const ratingOfLine = (record) => (record.rating?.drops === dropsOf(lineOf(record)) ? record.rating : null);

/**
 * Whether a dealt game is known to be all the player's own. Earlier releases and the terminal record no hints.
 * @param {Game} game
 */
export const isUnaided = (game) =>
  game.session.helped === false && !game.session.real_deal && lineOf(game).every((input) => !input.by);

/**
 * The highest unaided score in Play, or 0.
 * @param {string} mode
 * @param {string} [exceptId]
 */
export function bestScore(mode, exceptId) {
  const rivals = games("play").filter((own) => own.session.mode === mode && own.id !== exceptId && isUnaided(own));
  return Math.max(0, ...rivals.map((own) => own.score ?? 0));
}

/** @param {Stored} record */
export async function forget(record) {
  const tab = tabOf(record.session);
  await store.remove(record);
  if (openGame(tab)?.id === record.id) ownTab.write(OPEN + tab, null);
}

/**
 * Makes the next save go to that record, or with none to a new one.
 * @param {string} tab
 * @param {Stored | null} record
 */
export function turnTo(tab, record) {
  const last = openGame(tab);
  if (last && last.id === record?.id && last.revision === record.revision) return;
  if (last?.isOurs && !movesOf(last) && store.read(last.id)?.revision === last.revision) {
    // An empty game that stays does no harm.
    store.remove(last).catch(() => {});
  }
  ownTab.write(OPEN + tab, record && { ...record, isOurs: false });
}

/** @param {Game & {view: import("./api.js").View}} game */
export function save({ view, ...game }) {
  const link = linkOf(game.session, view);
  const tab = tabOf(game.session);
  const last = openGame(tab);
  showLink(link);
  // A record that is not at hand may still be on a server that is out of reach.
  const record = nextRecord({ ...game, link, score: view.score }, last, last && (store.read(last.id) ?? last));
  // The library has it all, but a reload must find this place in it.
  const { session, future, shelved } = game;
  if (!record) return void ownTab.write(OPEN + tab, { ...last, session, future, shelved, link });
  ownTab.write(OPEN + tab, { ...record, isOurs: true });
  store.write(record);
}

/**
 * The game for a link: this browser tab's own, a kept one, or a new one at that position.
 * @param {string} tab
 * @param {string} link
 * @returns {{game: Game, record: Stored | null} | null}
 */
export function load(tab, link) {
  const session = sessionOf(link);
  const found = [openGame(tab), ...games(tab)].find((own) => own && (!session || own.link === link));
  // The game may have gone on elsewhere since this browser tab had it.
  const latest = found && store.read(found.id);
  const hasGoneOn = latest && includes(latest, found) && lineOf(latest).length > lineOf(found).length &&
    startsWith(lineOf(latest), lineOf(found));
  const record = hasGoneOn ? latest : found;
  if (record) return { game: record, record };
  if (session?.real_deal && !session.inputs.length && !session.corrections?.length) session.corrections = corrections();
  return session && { game: { session }, record: null };
}

addEventListener("forked", (event) => {
  const { from, to } = /** @type {CustomEvent} */ (event).detail;
  for (const tab of TABS) {
    const open = openGame(tab);
    if (open?.id === from) ownTab.write(OPEN + tab, { ...open, id: to });
  }
});
