// The move list: going back and forward, undoing, and correcting an earlier move.

import { call } from "./api.js";
import { inlineDisc } from "./discs.js";
import { byId, field, make, report } from "./dom.js";
import { canStep, stepDraft } from "./editor.js";
import { apply, enqueue, game, goTo, isFollowing, on, onRefresh, wholeGame, wholeLine, withInputs } from "./game.js";
import { closeReview, isReviewing, showGrades } from "./review.js";
import { columnOf } from "./records.js";

/** @typedef {import("./api.js").Input} Input */

/** @type {{after: number, rest: Input[], first: Input[]} | null} What to replay once move `after` is entered again. */
let correcting = null;
let listed = "";

/** Where each move's column is, on the whole line. */
const entries = () => wholeLine().flatMap((input, at) => (columnOf(input) ? [at] : []));

/**
 * The first place from `at` that does not hold a number. A drop's numbers come and go together, and so
 * do a clock and the length of the level that follows from it.
 * @param {number} at
 * @param {1 | -1} step
 */
function pastNumbers(at, step) {
  const line = wholeLine();
  while (["number", "level_drops"].some((kind) => kind in (line[at] ?? {}))) at += step;
  return at;
}

function undo() {
  if (canStep("past")) return stepDraft("past");
  const { length } = game.session.inputs;
  game.autoplay = false;
  return goTo(game.candidates ? length : Math.max(0, pastNumbers(length - 1, -1)));
}

export const redo = () =>
  canStep("undone") ? stepDraft("undone") : goTo(pastNumbers(game.session.inputs.length + 1, 1));

function correct() {
  const line = wholeLine();
  const entry = game.session.inputs.length;
  const first = line.slice(0, "disc" in (line[entry - 1] ?? {}) ? entry - 1 : entry);
  game.shelved ??= line;
  closeReview();
  scrollTo(0, 0);
  correcting = { after: game.view?.moves ?? 0, rest: line.slice(pastNumbers(entry + 1, 1)), first };
  return apply({ session: withInputs(first) }, { shelved: game.shelved });
}

async function replayRest() {
  const task = correcting;
  if (!task || !game.view || game.view.moves <= task.after || game.view.prompt.need === "number") return;
  correcting = null;
  const { rest, view } = await apply({ replay: task.rest });
  if (rest.length && view.prompt.need === "number") correcting = { ...task, after: view.moves, rest };
  else if (rest.length) throw new Error(`Move ${view.moves + 1} no longer fits, so the game goes on from here.`);
}

async function list() {
  const session = wholeGame();
  const line = JSON.stringify(session);
  if (line !== listed) {
    listed = line;
    /** @type {import("./api.js").Move[]} */
    const moves = await call("moves", session);
    if (line !== listed) return;
    byId("moves").replaceChildren(...moves.map(({ disc, played, uncertain, entry }, at) => {
      const button = make("button", { tabIndex: -1 });
      button.append(make("small", `${at + 1}.`), " ", inlineDisc(disc), ` col ${played}${uncertain ? "~" : ""}`);
      button.ariaLabel = `Move ${at + 1}: ${disc} in column ${played}`;
      const item = make("li");
      const since = session.inputs.slice(moves[at - 1]?.entry ?? entry, entry);
      if (since.some((input) => "board" in input)) {
        item.className = "gap";
        button.prepend("gap, ");
      }
      button.dataset.entry = String(entry);
      on(item.appendChild(button), () => goTo(entry));
      return item;
    }));
  }
  const buttons = [...byId("moves").querySelectorAll("button")];
  const here = buttons.find((button) => Number(button.dataset.entry) === game.session.inputs.length);
  buttons.forEach((button) => button.ariaCurrent = button === here ? "step" : null);
  showGrades();
  const left = (here ?? buttons.at(-1))?.offsetLeft ?? 0;
  const { scrollLeft, clientWidth } = byId("moves");
  // A move that is in view stays where it is, in case it is under a thumb.
  if (left < scrollLeft || left + 60 > scrollLeft + clientWidth) byId("moves").scrollLeft = left - clientWidth / 2;
}

on("undo", undo);
on("back", () => goTo(entries().findLast((at) => at < game.session.inputs.length) ?? 0));
on("forward", () => goTo(entries().find((at) => at > game.session.inputs.length) ?? wholeLine().length));
on("correct", correct);
on("latest", () => {
  correcting = null;
  return apply({ session: withInputs(game.shelved ?? wholeLine()) }, {});
});

onRefresh((view) => {
  const { session, future, shelved } = game;
  if (correcting && (!shelved || session.inputs.length < correcting.first.length)) correcting = null;
  const enabled = {
    undo: session.inputs.length > 0 || canStep("past"),
    back: view.moves > 0,
    forward: future.length > 0,
    correct: columnOf(future[0]) !== null,
  };
  for (const [id, isEnabled] of Object.entries(enabled)) field(id).disabled = !isEnabled;
  byId("undo").textContent = isFollowing() ? "Undo" : "Take back";
  byId("latest").hidden = isReviewing() || (future.length <= (isFollowing() ? 0 : 1) && !shelved);
  byId("latest").textContent = shelved ? "Back to the game as it was" : "Back to the latest move";
  if (correcting && view.moves === correcting.after && view.prompt.need === "disc") {
    byId("prompt").textContent = `Enter move ${view.moves + 1} again. Which disc was in hand?`;
  }
  if (correcting) enqueue(replayRest);
  if (!game.autoplay || view.prompt.need === "nothing") list().catch(report);
});
