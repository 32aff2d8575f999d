// The game on screen: sends each input to the server in turn, and shows what comes back.

import * as api from "./api.js";
import { animate, cells, draw, drawHand, mark } from "./board.js";
import { buttons, showAdvice } from "./columns.js";
import { byId, field, grouped, report } from "./dom.js";
import { save } from "./store.js";

export const game = {
  /** @type {api.Session} */
  session: { mode: "hardcore", seed: null, inputs: [] },
  /** @type {api.View | null} */
  view: null,
  /** The cell that has the keyboard, and that editing changes. */
  cursor: 42,
  edit: false,
  hint: false,
  autoplay: false,
};

let search = new AbortController();
let queue = Promise.resolve();
let waiting = 0;

export const isFollowing = () => game.session.seed === null;
export const stopSearch = () => search.abort();

/**
 * Runs after whatever was asked before, so that fast typing loses nothing during a cascade.
 * @param {() => unknown} action
 */
export function enqueue(action) {
  waiting += 1;
  byId("table").ariaBusy = "true";
  queue = queue.then(action).then(() => {}, report).finally(() => {
    waiting -= 1;
    byId("table").ariaBusy = String(waiting > 0);
  });
}

/** @param {{session?: api.Session, input?: api.Input, text?: string}} change */
export async function apply(change) {
  const { session, view, steps, skipped } = await api.step({ session: game.session, ...change });
  stopSearch();
  Object.assign(game, { session, view });
  if (document.body.dataset.tab === (isFollowing() ? "advise" : "play")) {
    save(document.body.dataset.tab, session, view);
  }
  byId("error").textContent = skipped.length ? `Skipped lines that are no rows: ${skipped.join(", ")}.` : "";
  showAdvice(null);
  mark("asked", () => false);
  if (steps.length) drawHand(null);
  await animate(steps);
  refresh();
}

/** Draws the game as it stands, and thinks about it if advice is wanted. */
export function refresh() {
  const { view, session } = game;
  if (!view) return;
  const { need, cell } = view.prompt;
  const edits = game.edit && isFollowing();
  draw(view.grid);
  drawHand(view.disc);
  showAdvice(null);
  showCursor();
  mark("asked", (at) => need === "number" && at === cell);
  mark("slip", (at) => need === "correction" && at === cell);
  byId("table").dataset.need = need;
  byId("prompt").textContent = edits && need !== "correction"
    ? "Tap a cell, then its disc. Untick Edit board when it matches."
    : view.message;
  const pips = view.level_drops > 8 ? "" : "●".repeat(view.drops_left).padEnd(view.level_drops, "○");
  byId("rise").textContent = `${pips} Rise in ${view.drops_left}`;
  byId("score").textContent = `Level ${view.level} · ${grouped(view.score)} points`;
  buttons.forEach((button, at) => button.disabled = view.grid[at] !== "0");
  for (const key of byId("keypad").querySelectorAll("button")) {
    const isGrayInHand = key.value === "8" && session.mode !== "hardcore" && need !== "number";
    key.hidden = !(edits || isGrayInHand || /[1-7]/.test(key.value));
  }
  for (const name of /** @type {const} */ (["edit", "hint", "autoplay"])) byId(name).ariaPressed = String(game[name]);
  const fields = { mode: session.mode, seed: session.seed ?? "", level: view.level, "drops-left": view.drops_left };
  for (const [id, value] of Object.entries(fields)) field(id).value = String(value);
  field("link").value = location.href;

  stopSearch();
  if (need === "column" && (isFollowing() || game.hint || game.autoplay)) think().catch(report);
}

export function showCursor() {
  cells.forEach((cell, at) => cell.tabIndex = at === game.cursor ? 0 : -1);
  mark("selected", (at) => game.edit && isFollowing() && at === game.cursor);
}

function think() {
  const { signal } = search = new AbortController();
  /** @param {{advice: api.Advice, done: boolean}} reply */
  const take = ({ advice, done }) => {
    showAdvice(advice, { done });
    if (!(game.edit && isFollowing())) {
      const next = isFollowing() ? " Tap the one that you played." : "";
      byId("prompt").textContent = `Column ${advice.best_column} ${done ? "is best." : "leads…"}${next}`;
    }
    if (done && game.autoplay && !isFollowing()) {
      enqueue(() => signal.aborted || apply({ input: { column: advice.best_column } }));
    }
  };
  return api.stream("solve", game.session, signal, take);
}
