// A game's lines of inputs, and the rules for when a saved game is replaced. It touches no storage.

/** @typedef {import("./api.js").Session} Session */
/** @typedef {{session: Session, future?: Session["inputs"], shelved?: Session["inputs"] | null}} Game */
/**
 * What a review found in those `drops`.
 * @typedef {{error_rate: number | null, rating: number | null, rated_moves?: number, drops: string,
 *   drills?: import("./training.js").Drill[], costs?: unknown[]}} Rating
 */
/**
 * `saved` is in ms since 1970. `base` is the revision that the server last had.
 * @typedef {Game & {id: string, revision: string, link: string, saved: number, score?: number, rating?: Rating | null,
 *   base?: string | null}} Stored
 */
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

/** @param {Session} session */
export const dealOf = ({ mode, seed, opening = "grays", real_deal = false, gray_chance }) =>
  [mode, seed, opening, real_deal, mode === "hardcore" || gray_chance].join();

/**
 * Whether `game` has all that `earlier` has.
 * @param {Game} game
 * @param {Game} earlier
 */
export function includes(game, earlier) {
  const has = (/** @type {Session["inputs"]} */ line) =>
    [lineOf(game), game.shelved ?? []].some((own) => startsWith(own, line));
  return dealOf(game.session) === dealOf(earlier.session) && has(lineOf(earlier)) && has(earlier.shelved ?? []);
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
  if (kept && !isCurrent && includes(kept, game)) return null;
  const goesOn = kept && dealOf(session) === dealOf(kept.session) && startsWith(lineOf(game), lineOf(kept)) &&
    (!kept.shelved || shelved);
  // A game from `play` or `phone` has no link.
  const isSamePlace = kept && (kept.link ? link === kept.link : !future.length);
  const isUnchanged = isCurrent && goesOn && isSamePlace && lineOf(game).length === lineOf(kept).length;
  if (isUnchanged && !last.isOurs) return null;
  const id = kept && (goesOn || (isCurrent && last.isOurs)) && movesLost(kept, game) <= 1 ? kept.id : randomId();
  // Looking back through a game changes neither its score nor its place among the others.
  const isEarlier = future.length > 0 || dropsOf(shelved ?? []).length > dropsOf(session.inputs).length;
  const same = kept?.id === id ? kept : null;
  const standing = same && (isEarlier || includes(same, game)) ? same : { score, saved: Date.now() };
  const { rating = null, base = null } = same ?? {};
  return {
    ...game,
    id,
    revision: randomId(),
    link,
    saved: standing.saved,
    score: standing.score ?? score,
    rating,
    base,
  };
}

/**
 * What to send when the server holds another revision of a game than was expected. Null if that has it all.
 * @param {Stored} ours
 * @param {Stored} held
 * @returns {Stored | null}
 */
export function reconciled(ours, held) {
  if (held.revision === ours.revision) return null;
  // The revision that was expected is refused only while a command is playing the game.
  const mayReplace = held.revision !== ours.base && includes(ours, held);
  if (mayReplace) return { ...ours, rating: ours.rating ?? held.rating, base: held.revision };
  return includes(held, ours) ? null : { ...ours, id: randomId(), base: null };
}

/**
 * The record to write for a game from a file, or null if the library has it all.
 * @param {Stored} game Its date is 0 if the file has none.
 * @param {Stored[]} library
 * @returns {Stored | null}
 */
export function imported(game, library) {
  // Any other id is a file's name on the server that the game came from.
  const id = /^[\d-]{1,100}$/.test(game.id) ? game.id : String(game.saved || randomId());
  // Two games of one deal can go alike, and then their dates tell them apart.
  // The latest game of `play` or `phone` changes both its id and its date as it goes on.
  const wasInSlot = game.id.startsWith("@");
  const twins = library.filter((own) =>
    wasInSlot || [id, game.id].includes(own.id) || !game.saved || game.saved === own.saved
  );
  const revision = randomId();
  const whole = twins.find((own) => includes(own, game));
  if (whole) {
    const gainsRating = game.rating && !whole.rating;
    return gainsRating ? { ...whole, revision, rating: game.rating } : null;
  }
  const saved = game.saved || Date.now();
  const start = twins.find((own) => own.id === id && includes(game, own));
  if (start) return { ...game, id, revision, saved, base: start.base };
  return { ...game, id: library.some((own) => own.id === id) ? randomId() : id, revision, saved, base: null };
}
