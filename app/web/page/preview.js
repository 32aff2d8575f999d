// Shows what a drop would do while its column is pointed at, held or focused.

import { smallBoard } from "./discs.js";
import { byId, grouped, make } from "./dom.js";
import { game, onRefresh } from "./game.js";
import { board, stage } from "./stage.js";

/** A touch that lasts this many milliseconds looks, and does not play. */
const HOLD = 400;
let pressedAt = Infinity;

/** @param {number | null} column From 0. */
function show(column) {
  // In a game of the player's own, working that out is the game.
  const isUnaided = byId("stage").matches(".dealing") && !game.hint;
  const preview = column === null || game.draft !== null || isUnaided ? null : game.view?.previews?.[column];
  const card = byId("preview");
  board.mark("bursting", (at) => Boolean(preview?.bursts.includes(at)));
  board.mark("hit", (at) => Boolean(preview?.hits.includes(at)));
  card.hidden = !preview;
  if (!preview || column === null) return;
  const [{ grid, points, chance }] = preview.endings;
  const odds = preview.endings.length > 1 ? `, ${Math.round(100 * chance)}% likely` : "";
  card.replaceChildren(make("span", `+${grouped(points)}${odds}`), smallBoard(grid));
  // It sits in the top corner that is further from the column.
  Object.assign(card.style, { top: `${byId("board").offsetTop}px`, left: "", right: "" });
  card.style[column < 4 ? "right" : "left"] = "0";
}

/**
 * @param {HTMLElement} element
 * @param {number} column
 */
function previews(element, column) {
  element.addEventListener("pointerenter", () => show(column));
  element.addEventListener("pointerleave", () => show(null));
  element.addEventListener("focus", () => element.matches(":focus-visible") && show(column));
  element.addEventListener("blur", () => show(null));
  element.addEventListener("contextmenu", (event) => pressedAt < Infinity && event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    pressedAt = event.pointerType === "mouse" || byId("preview").hidden ? Infinity : event.timeStamp;
  });
  element.addEventListener("click", (event) => {
    if (event.timeStamp - pressedAt > HOLD) event.stopImmediatePropagation();
    pressedAt = Infinity;
  }, { capture: true });
}

stage.forEachControl((control, column) => previews(control, column - 1));
onRefresh(() => show(null));
