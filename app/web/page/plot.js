// Plots a review: the points to come and the risk through the game, with errors and swings of luck marked.

import { byId, shape, short } from "./dom.js";

/** @typedef {import("./grading.js").Move} Move */

const [WIDTH, HEIGHT, MARGIN] = [400, 70, 10];
/** Luck that moves the game by this share of its highest value gets a mark. */
const BIG_SWING = 0.15;

/** @param {Move} move */
const bestOf = ({ advice }) => advice.columns[advice.best_column - 1];

/** @param {Move} move */
export const isError = ({ grade }) => grade !== null && grade !== "best" && grade !== "fine";

/** @param {number} count The moves in the game. */
const pitch = (count) => (WIDTH - 2 * MARGIN) / Math.max(count - 1, 1);

/**
 * @param {Move[]} moves Those reviewed so far.
 * @param {number} count
 * @param {number} here The move on screen, or -1.
 */
export function plot(moves, count, here) {
  const values = moves.map((move) => bestOf(move).value ?? 0);
  const highest = Math.max(1, ...values);
  const x = (/** @type {number} */ at) => MARGIN + at * pitch(count);
  const y = (/** @type {number} */ share) => HEIGHT - 4 - share * (HEIGHT - 2 * MARGIN);
  const line = (/** @type {string} */ name, /** @type {number[]} */ shares) =>
    shape("polyline", { class: name, points: shares.map((share, at) => `${x(at)},${y(share)}`).join(" ") });
  const marks = [];
  if (here >= 0) marks.push(shape("line", { class: "here", x1: x(here), x2: x(here), y1: 0, y2: HEIGHT }));
  for (const [at, move] of moves.entries()) {
    const top = y(values[at] / highest);
    const isSwing = Math.abs(move.luck ?? 0) > BIG_SWING * highest;
    if (isError(move)) marks.push(shape("text", { class: `mark ${move.grade}`, x: x(at), y: top - 6 }, "▼"));
    if (isSwing) marks.push(shape("text", { class: "mark luck", x: x(at), y: Math.min(top + 7, y(0)) }, "◆"));
  }
  byId("plot").dataset.moves = String(moves.length);
  byId("plot").replaceChildren(
    line("risk", moves.map((move) => bestOf(move).game_over ?? 0)),
    line("value", values.map((value) => value / highest)),
    shape("text", { x: WIDTH - 4, y: 10, "text-anchor": "end" }, moves.length ? `peak ${short(highest)}` : ""),
    ...marks,
  );
}

/**
 * The place of the move that is nearest to a tap.
 * @param {MouseEvent} tap
 * @param {number} count
 */
export function moveAt(tap, count) {
  const box = byId("plot").getBoundingClientRect();
  const place = Math.round(((tap.clientX - box.left) / box.width * WIDTH - MARGIN) / pitch(count));
  return Math.max(0, Math.min(place, count - 1));
}
