// Thinks about the position on screen, and about those that may come next.

import { hasServer, stream } from "./api.js";
import { adviseOtherMode, inMode } from "./assumed-mode.js";
import { hasWorkers, machinesAtWork } from "./cluster.js";
import { offerComparison, pointAt, showAdvice } from "./columns.js";
import { compare } from "./comparison.js";
import { smallBoard } from "./discs.js";
import { byId, field, grouped, report } from "./dom.js";
import { offerAdvised } from "./endings.js";
import { apply, enqueue, game, isFollowing, onRefresh, refresh, untilChange } from "./game.js";
import { showReplies } from "./replies.js";
import { isReviewing } from "./review.js";
import { announce } from "./speech.js";

/** @typedef {{advice: import("./api.js").Advice, why: string | null, done: boolean, can_think_longer: boolean,
 *   next: import("./replies.js").Next | null}} Reply */

/** @type {Map<string, Reply>} Finished advice, oldest first. */
const known = new Map();
const MOST_KNOWN = 64;
/** The position that has had its longer think. */
let pondered = "";

/**
 * @param {import("./api.js").View} view
 * @param {string | null} disc
 */
const keyOf = (view, disc) =>
  [game.session.mode, game.session.gray_chance, view.grid, disc, view.level, view.drops_left].join();

/**
 * @param {string} key
 * @param {Reply} reply
 */
function remember(key, reply) {
  known.set(key, reply);
  if (known.size > MOST_KNOWN) known.delete([...known.keys()][0]);
}

/** @param {number} column */
function autoplay(column) {
  const signal = untilChange();
  if (game.autoplay && !isFollowing()) enqueue(() => signal.aborted || apply({ input: { column, by: "autoplay" } }));
}

/** @param {Reply} reply */
function headline({ advice: { best_column: best, rival, verdict, settled }, done }) {
  if (!done) return `Column ${best} leads…`;
  if (verdict === "lost") return `Column ${best} scores most${inMode()}, but every column loses.`;
  const standing = `Column ${best} ${settled ? "is best" : "leads"}${inMode()}`;
  if (verdict === "tied") return `${standing}, and column ${rival} will do as well.`;
  return settled ? `${standing}.` : `${standing}, but column ${rival} is close.`;
}

/** @param {Reply} reply */
function show(reply) {
  const { advice, why, done, next } = reply;
  const { best_column: column, rival } = advice;
  showAdvice(advice, { done, why });
  showReplies(isFollowing() ? next : null);
  if (done) announce(column, inMode());
  if (done && rival) offerComparison(() => compare(game, [column, rival], why));
  byId("prompt").textContent = headline(reply);
  document.title = `Column ${column} · drop7`;
}

/**
 * @param {string} key
 * @param {AbortSignal} signal
 */
async function think(key, signal) {
  if (!known.has(key)) {
    const take = (/** @type {Reply} */ reply) => (reply.done ? remember(key, reply) : show(reply));
    await stream("solve", game.session, signal, take);
  }
  const reply = known.get(key);
  if (!reply || signal.aborted) return;
  game.advised = reply.advice.best_column;
  show(reply);
  offerAdvised();
  autoplay(game.advised);
  await adviseOtherMode(game.advised, signal);
  if (signal.aborted || !reply.can_think_longer || pondered === key) return;
  field("think-longer").disabled = false;
  // Only other machines think on unasked, so that a phone can rest.
  const thinksOn = !reply.advice.settled && !game.autoplay && !document.hidden && await hasWorkers();
  if (thinksOn && !signal.aborted && !field("think-longer").disabled) await ponder(key, signal, true);
}

/**
 * Goes on thinking, and shows whatever has had more thought than the advice so far.
 * @param {string} key
 * @param {AbortSignal} signal
 * @param {boolean} endsOnceSettled
 */
async function ponder(key, signal, endsOnceSettled) {
  const settled = new AbortController();
  signal.addEventListener("abort", () => settled.abort());
  field("think-longer").disabled = true;
  byId("thinking").textContent = "Thinking on for up to 20 s…";
  const news = setInterval(async () => {
    const text = `Thinking on for up to 20 s: ${await machinesAtWork().catch(() => "no machine answers")}.`;
    if (!settled.signal.aborted && pondered !== key) byId("thinking").textContent = text;
  }, 1000);
  await stream("solve?longer=true", game.session, settled.signal, (/** @type {Reply} */ reply) => {
    const before = known.get(key)?.advice;
    const isBetter = !before || reply.advice.rollouts > before.rollouts || reply.advice.depth > before.depth;
    if (!isBetter && !reply.done) return;
    // The player may already have followed the earlier advice, so nothing is assumed any more.
    if (reply.advice.best_column !== game.advised) {
      game.advised = null;
      offerAdvised();
    }
    // Only a finished search has a reason, and the last one holds for as long as it is of the same two columns.
    const isSamePair = before?.best_column === reply.advice.best_column && before.rival === reply.advice.rival;
    const { why = null, next = null } = reply.done ? reply : (isSamePair && known.get(key)) || {};
    const latest = { ...reply, why, next, done: true, can_think_longer: true };
    remember(key, latest);
    show(latest);
    if (endsOnceSettled && reply.advice.settled) settled.abort();
  }).catch((error) => {
    if (signal.aborted || !settled.signal.aborted) throw error;
  }).finally(() => clearInterval(news));
  byId("thinking").textContent = "";
  if (settled.signal.aborted) field("think-longer").disabled = false;
  else pondered = key;
}

/**
 * Thinks about each disc that may come, so that its advice is ready.
 * @param {import("./api.js").View} view
 * @param {AbortSignal} signal
 */
async function anticipate(view, signal) {
  const { session } = game;
  for (const disc of [..."1234567", ...(session.mode === "hardcore" ? [] : ["gray"])]) {
    const key = keyOf(view, disc);
    const take = (/** @type {Reply} */ reply) => reply.done && remember(key, reply);
    if (!known.has(key)) await stream("solve", { ...session, inputs: [...session.inputs, { disc }] }, signal, take);
  }
  byId("thinking").textContent = "Advice is ready for every disc.";
}

/** @param {{done: false} | {done: true, column: number, grid: string, score: number, drop: number, drops: number}} reply */
function showPlan(reply) {
  if (!reply.done) return void (byId("prompt").textContent = "The game has left the plan. Making a new one…");
  const caption = /** @type {HTMLElement} */ (byId("expected").firstElementChild);
  byId("prompt").textContent = `The plan plays column ${reply.column}: drop ${reply.drop} of ${reply.drops}.`;
  game.advised = reply.column;
  document.title = `Column ${reply.column} · drop7`;
  pointAt(reply.column);
  announce(reply.column);
  caption.textContent = `It ends on ${
    grouped(reply.score)
  } points. This drop should leave the board below. If the app shows another, send a picture.`;
  byId("expected").replaceChildren(caption, smallBoard(reply.grid));
  byId("expected").hidden = false;
  autoplay(reply.column);
}

onRefresh((view) => {
  const { need } = view.prompt;
  const signal = untilChange();
  byId("thinking").textContent = "";
  byId("expected").hidden = true;
  showReplies(null);
  document.title = "drop7";
  field("think-longer").disabled = true;
  if (game.draft !== null || game.isChangingDisc || isReviewing()) return;
  if (need === "column" && view.method === "plan") {
    stream("plan", game.session, signal, showPlan).catch(report);
  } else if (need === "column" && (isFollowing() || game.hint || game.autoplay)) {
    think(keyOf(view, view.disc), signal).catch(report);
  } else if (need === "disc" && hasServer() && !document.hidden) {
    anticipate(view, signal).catch(report);
  }
});

byId("think-longer").addEventListener("click", () => {
  if (game.view) ponder(keyOf(game.view, game.view.disc), untilChange(), false).catch(report);
});
document.addEventListener("visibilitychange", () => enqueue(refresh));
