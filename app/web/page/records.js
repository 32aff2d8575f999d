// A game's lines of inputs, and the rule for when a saved game is replaced. It touches no storage.

/** @typedef {import("./api.js").Session} Session */
/** @typedef {{session: Session, future?: Session["inputs"], shelved?: Session["inputs"] | null}} Game */
/** @typedef {Game & {id: string, revision: string, link: string, saved: number, score?: number}} Stored `saved` is in ms since 1970. */
/** @typedef {Stored & {isOurs: boolean}} Open `isOurs` if this browser tab wrote that revision. */

/**
 * The column of a drop, and null for any other input.
 * @param {import("./api.js").Input | undefined} input
 */
export function columnOf(input) {
  if (input && "column" in input) return input.column;
  return input && "likely_column" in input ? input.likely_column : null;
}

export const randomId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @param {Game} game */
export const lineOf = ({ session, future = [] }) => [...session.inputs, ...future];

/** @param {Session["inputs"]} line */
export const dropsOf = (line) => line.map((input) => columnOf(input) ?? "").join("");

/**
 * The columns of a game's line and of its shelved one, a digit for each drop.
 * @param {Game} game
 */
export const linesOf = (game) => [lineOf(game), game.shelved ?? []].map(dropsOf);

/** @param {Game} game */
export const movesOf = (game) => Math.max(...linesOf(game).map((drops) => drops.length));

/**
 * @param {Session["inputs"]} line
 * @param {Session["inputs"]} start
 */
export const startsWith = (line, start) => JSON.stringify(line.slice(0, start.length)) === JSON.stringify(start);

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
 * The record to write for a game, or null if there is nothing to write. A record is replaced only by
 * the browser tab that wrote it, or by a game that goes on from it, and never by one that has lost
 * more than a move of it. Otherwise the game gets an id of its own.
 * @param {Game & {link: string, score: number}} game
 * @param {Open | null} last The record as this browser tab last had it.
 * @param {Stored | null} kept That record as the library has it now.
 * @returns {Stored | null}
 */
export function nextRecord({ session, future = [], shelved = null, link, score }, last, kept) {
  const game = { session, future, shelved };
  const isCurrent = last && kept && kept.revision === last.revision;
  const goesOn = kept && startsWith(lineOf(game), lineOf(kept)) && (!kept.shelved || shelved);
  const isUnchanged = isCurrent && goesOn && link === kept.link && lineOf(game).length === lineOf(kept).length;
  if (isUnchanged && !last.isOurs) return null;
  const id = kept && (goesOn || (isCurrent && last.isOurs)) && movesLost(kept, game) <= 1 ? kept.id : randomId();
  // Looking back through a game changes neither its score nor its place among the others.
  const isEarlier = future.length > 0 || dropsOf(shelved ?? []).length > dropsOf(session.inputs).length;
  const standing = isEarlier && kept?.id === id ? kept : { score, saved: Date.now() };
  return { ...game, id, revision: randomId(), link, saved: standing.saved, score: standing.score };
}
