// The game on screen: sends each change to the server in turn, and tells the page's parts to redraw.

import * as api from "./api.js";
import { byId, field, report } from "./dom.js";
import { save, tabOf, turnTo } from "./saved-games.js";
import { columnOf, lineOf, startsWith } from "./records.js";
import { board, drawHand } from "./stage.js";

export const game = {
  /** @type {api.Session} */
  session: { mode: "hardcore", seed: null, inputs: [] },
  /** @type {api.View | null} */
  view: null,
  /** @type {api.Input[]} What was entered after the position on screen. */
  future: [],
  /** @type {api.Input[] | null} The whole game as it was, once another line has replaced its end. */
  shelved: null,
  /** @type {string | null} The board being edited. */
  draft: null,
  /** @type {import("./questions.js").Candidate[] | null} What the drop under way may have left, by the answers so far. */
  candidates: null,
  /** @type {number | null} The column that the player has been told to play. */
  advised: null,
  /** Whether the player has said that the disc in hand is wrong. */
  isChangingDisc: false,
  hint: false,
  autoplay: false,
  watching: false,
};

/** @type {((view: api.View) => void)[]} */
const painters = [];
/** @type {((step: api.Step) => void)[]} */
const stepListeners = [];
let thinking = new AbortController();
let queue = Promise.resolve();
let waiting = 0;

export const tab = () => document.body.dataset.tab ?? "";
/** Whether the tab shows the game, as Advise and Play do. */
export const isAtTable = () => tab() === "advise" || tab() === "play";
/** Whether something that was asked for is still under way. */
export const isBusy = () => waiting > 0;
export const isFollowing = () => game.session.seed === null;
/** Whether the game on screen is also on a phone, so that pictures of it can be read. */
export const isOnPhone = () => tab() === "advise" || (tab() === "play" && Boolean(game.session.real_deal));
export const wholeLine = () => lineOf(game);
/** @param {api.Input[]} inputs To replace those of the game on screen. */
export const withInputs = (inputs) => ({ ...game.session, inputs });
/** The game on screen, with all that was entered after its position. */
export const wholeGame = () => withInputs(wholeLine());
/**
 * A game with no inputs, under the rules of the one on screen but for `changes`.
 * @param {Partial<api.Session>} [changes]
 * @returns {api.Session}
 */
export function afresh(changes) {
  const { mode, seed, opening, gray_chance } = game.session;
  // Hardcore has no gray chance to carry over to another mode.
  return { mode, seed, opening, ...(mode !== "hardcore" && { gray_chance }), inputs: [], ...changes };
}

/** Aborted when the position on screen changes. */
export const untilChange = () => thinking.signal;

export function stopThinking() {
  thinking.abort();
  thinking = new AbortController();
}

/**
 * Painters run in the order given, so a later one may draw over an earlier one.
 * @param {(view: api.View) => void} painter
 */
export const onRefresh = (painter) => void painters.push(painter);

/** @param {(step: api.Step) => void} listener Hears each step of a move as it shows. */
export const onStep = (listener) => void stepListeners.push(listener);

export function refresh() {
  const { view } = game;
  if (!isAtTable()) return;
  stopThinking();
  if (view) painters.forEach((paint) => paint(view));
}

/**
 * Runs after whatever was asked before, so that fast typing loses nothing during a cascade.
 * @param {() => unknown} action
 */
export function enqueue(action) {
  waiting += 1;
  document.body.ariaBusy = "true";
  return queue = queue.then(action).then(() => {}, report).finally(() => {
    waiting -= 1;
    document.body.ariaBusy = String(waiting > 0);
  });
}

/**
 * @param {HTMLElement | string} control An element, or its id.
 * @param {() => unknown} action
 */
export function on(control, action) {
  const element = typeof control === "string" ? byId(control) : control;
  element.addEventListener("click", () => enqueue(action));
}

/**
 * The value is taken at once, since an action that is ahead in the queue may redraw the field.
 * @param {string} id An input or a select.
 * @param {(value: string) => unknown} action
 */
export function onChange(id, action) {
  field(id).addEventListener("change", () => {
    const { value } = field(id);
    enqueue(() => action(value));
  });
}

/**
 * Keeps what lies beyond `inputs` on the game's line. If they leave it, a long end is shelved.
 * @param {api.Input[]} inputs
 */
function moveAlong(inputs) {
  const line = wholeLine();
  const isOnLine = startsWith(line, inputs);
  const lostMoves = isOnLine ? 0 : game.future.filter(columnOf).length;
  if (lostMoves > 1) game.shelved ??= line;
  game.future = isOnLine ? line.slice(inputs.length) : [];
}

/**
 * @param {Partial<api.Change>} change
 * @param {{future?: api.Input[], shelved?: api.Input[] | null, record?: import("./records.js").Stored | null}} [history]
 *   Replaces what lies beyond the position. With a `record`, or null for a new one, it is another game.
 * @returns {ReturnType<typeof api.step>}
 */
export async function apply(change, history) {
  const reply = await api.step({ session: game.session, ...change });
  if (reply.text_is_another_game) {
    return apply({ ...change, session: afresh({ mode_assumed: game.session.mode_assumed }) }, { record: null });
  }
  const { session, view, steps, skipped, observation } = reply;
  if (observation === "new_game") history = { record: null };
  const isLook = (change.seen || change.vanished || "pictured_mode" in change) && !history &&
    observation !== "corrected";
  if (isLook && JSON.stringify(session) === JSON.stringify(game.session)) return reply;
  stopThinking();
  if (history) Object.assign(game, { future: history.future ?? [], shelved: history.shelved ?? null });
  // A game that turns out to be of another mode has other inputs for the same moves.
  else if (session.mode !== game.session.mode) Object.assign(game, { future: [], shelved: null });
  else moveAlong(session.inputs);
  if (history?.record !== undefined) turnTo(tabOf(session), history.record);
  Object.assign(game, { session, view, draft: null, candidates: null, advised: null, isChangingDisc: false });
  if (tab() === tabOf(session)) save({ ...game, view });
  byId("error").textContent = skipped.length ? `Skipped lines that are no rows: ${skipped.join(", ")}.` : "";
  // A drop whose ending is still to be chosen is shown only as far as it is certain.
  if (steps.length && !change.settled) {
    drawHand(null);
    await board.animate(steps, (step) => stepListeners.forEach((listener) => listener(step)));
  }
  refresh();
  return reply;
}

/**
 * Puts a new game on screen. The last one stays in the library.
 * @param {api.Session} session
 */
export const start = (session) => apply({ session }, { record: null });

/**
 * Shows the game as it was after some of its inputs.
 * @param {number} count
 */
export const goTo = (count) => apply({ session: withInputs(wholeLine().slice(0, count)) });
