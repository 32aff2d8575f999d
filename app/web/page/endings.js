// Asks how a followed drop ended, one cell at a time, on the board itself.

import { step } from "./api.js";
import { byId, field, oneOf } from "./dom.js";
import { edit } from "./editor.js";
import { apply, enqueue, game, isFollowing, on, onRefresh, refresh, withInputs } from "./game.js";
import { offerKeys } from "./keypads.js";
import { bestQuestion, narrowed, openCells } from "./questions.js";
import { columnOf } from "./records.js";
import { board, buttons } from "./stage.js";

/** @typedef {[cell: number, digit: string]} Answer */

/** @type {Answer[]} Those that left `game.candidates`. */
let answers = [];
/** @type {{session: import("./api.js").Session, answers: Answer[], columns: number[]} | null} Answers that only other columns explain. */
let mismatch = null;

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
  const { session } = game;
  /** @type {Answer[]} */
  const given = [...(game.candidates ? answers : []), [cell, digit]];
  const left = narrowed(candidates(), cell, digit);
  mismatch = null;
  if (left.length) {
    answers = given;
    game.candidates = left;
  } else {
    const { explaining_columns: columns } = await step({ session, shown_cells: given });
    mismatch = { session, answers: given, columns };
  }
  refresh();
  await settleIfKnown();
}

/**
 * Makes the drop under way one in another column, if that explains the answers.
 * @param {number} column
 */
export async function switchColumn(column) {
  if (mismatch?.session !== game.session || !mismatch.columns.includes(column)) return;
  const { inputs } = game.session;
  answers = mismatch.answers;
  const { view } = await apply({
    session: withInputs(inputs.slice(0, inputs.findLastIndex(columnOf))),
    input: { column },
  });
  if (!view.endings) return;
  game.candidates = answers.reduce((left, [cell, digit]) => narrowed(left, cell, digit), candidates());
  refresh();
  await settleIfKnown();
}

/** Asks what comes after the advised drop while its advice still shows, which saves tapping the column. */
export function offerAdvised() {
  const { advised, view } = game;
  if (!isFollowing() || game.watching || game.isChangingDisc) return;
  const endings = advised && view?.previews?.[advised - 1]?.endings;
  const cell = endings ? bestQuestion(endings) : null;
  board.mark("awaited", (at) => at === cell);
  if (!endings) offerKeys(null, "The advice has changed. Tap the column played");
  else if (cell === null) offerKeys("disc", `Played column ${advised}? Tap the next disc`);
  else offerKeys("cell", `Played column ${advised}? Tap what the ? cell shows`);
}

/** @param {number[]} columns */
function offerColumns(columns) {
  const played = columnOf(game.session.inputs.findLast(columnOf));
  const remedy = columns.length
    ? `If you played ${oneOf(columns)}, tap that column.`
    : "No other can either, so look again.";
  byId("prompt").textContent = `Column ${played} cannot leave that there. ${remedy}`;
  for (const column of columns) {
    buttons[column - 1].disabled = false;
    buttons[column - 1].classList.add("offered");
  }
}

on("no-ending", editEnding);

onRefresh(({ endings }) => {
  const isAsking = endings !== null && game.draft === null;
  const open = isAsking ? openCells(candidates()) : [];
  field("no-ending").hidden = !isAsking;
  buttons.forEach((button) => button.classList.remove("offered"));
  board.mark("awaited", () => false);
  board.mark("unsure", (at) => open.includes(at));
  if (!isAsking) return;
  const cell = bestQuestion(candidates());
  if (cell === null) return void enqueue(settleIfKnown);
  board.draw(candidates()[0].grid);
  board.mark("asked", (at) => at === cell);
  offerKeys("cell", "What is in the ? cell?");
  byId("prompt").textContent = "Once the board is still, what is in the marked cell?";
  if (mismatch?.session === game.session) offerColumns(mismatch.columns);
});
