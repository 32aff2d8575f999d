// Thinks about the position on screen, and about those that may come next.

import { stream } from "./api.js";
import { adviseOtherMode, inMode } from "./assumed-mode.js";
import { smallBoard } from "./board.js";
import { machinesAtWork } from "./cluster.js";
import { buttons, markLanding, showAdvice } from "./columns.js";
import { byId, grouped, report } from "./dom.js";
import { offerAdvised } from "./endings.js";
import { apply, enqueue, game, isFollowing, onRefresh, refresh, tab, untilChange } from "./game.js";
import { showReplies } from "./replies.js";
import { showReviewed } from "./review.js";
import { announce } from "./speech.js";

/** @typedef {{advice: import("./api.js").Advice, why: string | null, done: boolean,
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
function show({ advice, why, done, next: replies }) {
  const column = advice.best_column;
  const next = !isFollowing() || game.watching || !done
    ? ""
    : game.advised === column
    ? " If you played another, tap that."
    : " Tap the one that you played.";
  showAdvice(advice, { done, why });
  showReplies(replies);
  if (done) announce(column, inMode());
  byId("prompt").textContent = `Column ${column} ${done ? `is best${inMode()}.` : "leads…"}${next}`;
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
  if (!game.autoplay && !document.hidden && pondered !== key) await ponder(key, signal);
}

/**
 * Goes on thinking, and shows whatever has had more thought than the advice so far.
 * @param {string} key
 * @param {AbortSignal} signal
 */
async function ponder(key, signal) {
  const news = setInterval(async () => {
    const text = `Thinking on for up to 20 s: ${await machinesAtWork().catch(() => "no machine answers")}.`;
    if (!signal.aborted && pondered !== key) byId("thinking").textContent = text;
  }, 1000);
  await stream("solve?longer=true", game.session, signal, (/** @type {Reply} */ reply) => {
    const before = known.get(key)?.advice;
    const isBetter = !before || reply.advice.rollouts > before.rollouts || reply.advice.depth > before.depth;
    if (!isBetter && !reply.done) return;
    // The player may already have followed the earlier advice, so nothing is assumed any more.
    if (reply.advice.best_column !== game.advised) {
      game.advised = null;
      offerAdvised();
    }
    // Only a finished search has a reason, and the last one holds for as long as its column leads.
    const { why = null, next = null } = reply.done
      ? reply
      : (before?.best_column === reply.advice.best_column && known.get(key)) || {};
    const latest = { ...reply, why, next, done: true };
    remember(key, latest);
    show(latest);
  }).finally(() => clearInterval(news));
  pondered = key;
  byId("thinking").textContent = "";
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
  buttons[reply.column - 1].classList.add("best");
  markLanding(reply.column);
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
  if (game.draft !== null || showReviewed()) return;
  if (need === "column" && view.method === "plan") {
    stream("plan", game.session, signal, showPlan).catch(report);
  } else if (need === "column" && (isFollowing() || game.hint || game.autoplay)) {
    think(keyOf(view, view.disc), signal).catch(report);
  } else if (need === "disc" && !document.hidden) {
    anticipate(view, signal).catch(report);
  }
});

document.addEventListener("visibilitychange", () => tab() !== "cluster" && enqueue(refresh));
