// Asks how a followed drop ended, one cell at a time, on the board itself.

import { draw, mark } from "./board.js";
import { byId } from "./dom.js";
import { edit } from "./editor.js";
import { apply, enqueue, game, isFollowing, on, onRefresh, refresh } from "./game.js";
import { bestQuestion, narrowed, openCells } from "./questions.js";
import { keys, nextKeys, showKeys } from "./table.js";

/** The boards that the drop under way may still have left. */
const candidates = () => game.candidates ?? game.view?.endings ?? [];

async function settleIfKnown() {
  const left = candidates();
  if (!left.length || bestQuestion(left) !== null) return;
  // An answer that no drop allows starts the questions again.
  const wasAsked = game.candidates !== null;
  game.candidates = null;
  await apply({ settled: left[0].grid }).finally(() => wasAsked && game.view?.endings && refresh());
}

/** @param {number} column */
export async function drop(column) {
  await apply({ input: { column } });
  await settleIfKnown();
}

/** Ends the drop in its likeliest way, and opens the editor on the cells that are not known. */
export async function editEnding() {
  const left = candidates();
  await apply({ settled: game.view?.endings?.[0].example });
  edit(left[0].grid.replaceAll("?", "9"), { doubts: openCells(left) });
}

/** @param {string} digit What the app shows in the cell that is asked about. */
export async function answer(digit) {
  const cell = bestQuestion(candidates());
  if (cell === null) return;
  const left = narrowed(candidates(), cell, digit);
  if (!left.length) {
    throw new Error("That drop is not known to leave that there. Look again, or say that the board looks different.");
  }
  byId("error").textContent = "";
  game.candidates = left;
  refresh();
  await settleIfKnown();
}

/** Asks what comes after the advised drop while its advice still shows, which saves tapping the column. */
export function offerAdvised() {
  const { advised, view } = game;
  const endings = advised && isFollowing() && !game.watching && view?.previews?.[advised - 1]?.endings;
  const cell = endings ? bestQuestion(endings) : null;
  byId("next").hidden = !endings;
  byId("next-title").textContent = `Played column ${advised}? Tap ${
    cell === null ? "the next disc" : "what ends up in the ? cell"
  }:`;
  mark("awaited", (at) => at === cell);
  showKeys(nextKeys, cell !== null);
}

on("no-ending", editEnding);

onRefresh(({ endings }) => {
  const isAsking = endings !== null && game.draft === null;
  const open = isAsking ? openCells(candidates()) : [];
  byId("next").hidden = true;
  byId("no-ending").hidden = !isAsking;
  mark("awaited", () => false);
  mark("unsure", (at) => open.includes(at));
  if (!isAsking) return;
  const cell = bestQuestion(candidates());
  if (cell === null) return void enqueue(settleIfKnown);
  draw(candidates()[0].grid);
  mark("asked", (at) => at === cell);
  showKeys(keys, true);
  byId("prompt").textContent = "Once the board is still, what is in the marked cell?";
});
