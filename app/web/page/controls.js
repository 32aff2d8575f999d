// Turns taps at the table into inputs.

import { byId } from "./dom.js";
import { edit, enter, finish, moveCursor } from "./editor.js";
import { answer, drop, editEnding, switchColumn } from "./endings.js";
import { apply, enqueue, game, isBusy, isFollowing, on, refresh } from "./game.js";
import { markHelped } from "./helped.js";
import { cellKeys, discKeys } from "./keypads.js";
import { teacher } from "./picture.js";
import { columnOf } from "./records.js";
import { explainColumn, isReviewing } from "./review.js";
import { board, buttons } from "./stage.js";

/** The most milliseconds between the halves of a double tap. */
const DOUBLE_TAP = 300;

/**
 * Whatever disc is asked for. While a column is, it corrects the disc in hand.
 * @param {string} digit
 */
export async function choose(digit) {
  if (game.draft !== null) return enter(digit);
  if (game.view?.endings) return answer(digit);
  if (!isFollowing() || !/[1-8]/.test(digit) || game.view?.prompt.need === "nothing") return;
  await apply({ input: { disc: digit === "8" ? "gray" : digit } });
}

/**
 * While a column is asked for, one tap says that the advice was followed, and what showed next.
 * @param {string} digit
 */
async function tapKey(digit) {
  if (game.draft === null && game.view?.prompt.need === "column" && !game.isChangingDisc) {
    if (!game.advised) return;
    await drop(game.advised);
  }
  await choose(digit);
}

/** @param {number} column */
async function playDealt(column) {
  const [undone] = game.future;
  if (columnOf(undone) === column) return apply({ input: undone });
  if (undone) await markHelped();
  await apply({ input: { column } });
}

/** @param {number} column */
export function play(column) {
  if (isReviewing()) return explainColumn(column);
  if (game.view?.endings) return switchColumn(column);
  // A quick player's next key may be waiting when the game ends.
  if (game.draft !== null || game.view?.prompt.need !== "column") return;
  return isFollowing() ? drop(column) : playDealt(column);
}

const editBoard = () => edit(game.view?.grid ?? "", { onEntry: teacher() });

/**
 * A tap during a move was not aimed at what that move will leave, so it is dropped. So is the second of a double
 * tap, since with no motion a move is over at once.
 * @param {HTMLElement} control
 * @param {() => unknown} action
 */
function onceStill(control, action) {
  let lastTap = 0;
  control.addEventListener("click", ({ detail, timeStamp }) => {
    const isDouble = detail > 1 && timeStamp - lastTap < DOUBLE_TAP;
    lastTap = timeStamp;
    if (game.draft !== null || (!isBusy() && !isDouble)) enqueue(action);
  });
}

buttons.forEach((button, at) => onceStill(button, () => play(at + 1)));
[...discKeys, ...cellKeys].forEach((key) => onceStill(key, () => tapKey(key.value)));
board.cells.forEach((cell, at) =>
  onceStill(cell, () => {
    const need = game.draft === null && game.view?.prompt.need;
    if (need === "correction") editBoard();
    moveCursor(at);
    if (need === "column") return play((at % 7) + 1);
  })
);
onceStill(byId("hand"), () => {
  game.isChangingDisc = !game.isChangingDisc;
  refresh();
});
on("edit", () => {
  if (game.draft !== null) return finish();
  return game.view?.endings ? editEnding() : editBoard();
});
for (const name of /** @type {const} */ (["hint", "autoplay"])) {
  on(name, async () => {
    if (!game[name] && game.view?.prompt.need === "nothing") return;
    if (!game[name]) await markHelped();
    game[name] = !game[name];
    game.advised = null;
    refresh();
  });
}
