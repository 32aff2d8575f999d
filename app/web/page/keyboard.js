// Turns keys, pastes and dropped files into inputs at the table.

import { choose, play } from "./controls.js";
import { byId } from "./dom.js";
import { cursor, moveCursor } from "./editor.js";
import { apply, enqueue, game, isAtTable, isBusy, isFollowing, isOnPhone, tab } from "./game.js";
import { redo } from "./moves.js";
import { useFile } from "./recording.js";
import { isReviewing, visitLastMistake } from "./review.js";
import { isSheetOpen } from "./sheets.js";

/** @type {Record<string, string>} */
const DIGIT_OF_KEY = { x: "8", "#": "8", g: "8", "*": "9", ".": "0", delete: "0", backspace: "0" };
/** @type {Record<string, number>} */
const STEP_OF_KEY = { arrowleft: -1, arrowright: 1, arrowup: -7, arrowdown: 7 };
/** @type {Record<string, string>} */
const BUTTON_OF_KEY = {
  u: "undo",
  "[": "back",
  "]": "forward",
  n: "next-mistake",
  e: "edit",
  h: "hint",
  a: "autoplay",
  r: "start-review",
};
/** @type {Record<string, () => unknown>} */
const ACTION_OF_KEY = { y: redo, p: visitLastMistake };

/** Whether the last key was C, so that a digit is a column. */
let namesColumn = false;

/** @param {string} key */
function type(key) {
  const isColumn = (namesColumn || !isFollowing() || isReviewing()) && /^[1-7]$/.test(key);
  namesColumn = key === "c";
  if (key === "enter") return game.advised && play(game.advised);
  if (isColumn) return play(Number(key));
  if (key !== "c" && !isReviewing()) return choose(key);
}

/** @param {Event} event */
export const isForBoard = ({ target }) =>
  !isSheetOpen() && !(target instanceof Element && target.matches("input, select, textarea"));

/** @param {KeyboardEvent} event */
export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

/** @param {Event} event */
export const isOnControl = ({ target }) => target instanceof Element && target.matches("button, a, summary");

document.addEventListener("paste", (event) => {
  const [text, file] = [event.clipboardData?.getData("text"), event.clipboardData?.files[0]];
  if (file && isOnPhone()) enqueue(() => useFile(file));
  else if (text && tab() === "advise" && isForBoard(event)) enqueue(() => apply({ text }));
});
document.addEventListener("dragover", (event) => isOnPhone() && event.preventDefault());
document.addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file || !isOnPhone()) return;
  event.preventDefault();
  enqueue(() => useFile(file));
});

document.addEventListener("keydown", (event) => {
  if (!isAtTable() || !isForBoard(event) || hasModifier(event)) return;
  const key = event.key.toLowerCase();
  const digit = /^\d$/.test(key) ? key : DIGIT_OF_KEY[key];
  if (digit || key === "c" || (key === "enter" && !isOnControl(event))) {
    // In Play, that would drop a disc that the player has not seen.
    const isTooSoon = !isFollowing() && (isBusy() || event.repeat);
    if (!isTooSoon) enqueue(() => type(digit ?? key));
  } else if (isReviewing() && (key === "arrowleft" || key === "arrowright")) {
    byId(key === "arrowleft" ? "back" : "forward").click();
  } else if (key in STEP_OF_KEY && (game.draft !== null || byId("board").contains(document.activeElement))) {
    enqueue(() => moveCursor(cursor() + STEP_OF_KEY[key]));
  } else if (key in ACTION_OF_KEY) {
    enqueue(ACTION_OF_KEY[key]);
  } else if (key in BUTTON_OF_KEY && getComputedStyle(byId(BUTTON_OF_KEY[key])).display !== "none") {
    byId(BUTTON_OF_KEY[key]).dispatchEvent(new Event("click"));
  } else {
    return;
  }
  event.preventDefault();
});
