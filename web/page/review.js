// Plots what each move of a game gave away, and jumps to the worst ones.

import { stream } from "./api.js";
import { draw, drawHand } from "./board.js";
import { showAdvice } from "./columns.js";
import { byId, grouped, make } from "./dom.js";
import { game, refresh, stopSearch } from "./game.js";

/** @typedef {{grid: string, disc: string, played: number, loss: number, advice: import("./api.js").Advice}} Move */

const WORST = 5;
let reviewing = new AbortController();
let isShowingMove = false;

export function closeReview() {
  reviewing.abort();
  byId("review").hidden = true;
}

/** Goes back to the game if a past move is on the board, and returns whether one was. */
export function leavePastMove() {
  const wasShowing = isShowingMove;
  isShowingMove = false;
  if (wasShowing) refresh();
  return wasShowing;
}

export function review() {
  closeReview();
  reviewing = new AbortController();
  byId("review").hidden = false;
  /** @type {Move[]} */
  const moves = [];
  const count = game.view?.moves ?? 0;
  plot(moves, count);
  return stream("review", game.session, reviewing.signal, (/** @type {Move} */ move) => {
    moves.push(move);
    plot(moves, count);
  });
}

/**
 * @param {Move[]} moves
 * @param {number} count How many there will be.
 */
function plot(moves, count) {
  const most = Math.max(1, ...moves.map((move) => move.loss));
  byId("plot").setAttribute("viewBox", `0 0 ${Math.max(count, 20)} 100`);
  byId("plot").replaceChildren(...moves.map((move, at) => {
    const bar = document.createElementNS("http://www.w3.org/2000/svg", "rect");
    const height = 1 + 95 * move.loss / most;
    for (const [name, value] of Object.entries({ x: at + 0.1, y: 100 - height, width: 0.8, height })) {
      bar.setAttribute(name, String(value));
    }
    bar.onclick = () => show(move, at);
    return bar;
  }));
  const total = moves.reduce((sum, move) => sum + move.loss, 0);
  byId("review-total").textContent = `${moves.length} of ${count} moves: ${grouped(total)} expected points given away.`;

  const worst = [...moves.entries()].filter(([, move]) => move.loss > 0).sort((a, b) => b[1].loss - a[1].loss);
  const jumps = worst.slice(0, WORST).map(([at, move]) =>
    Object.assign(make("button", `Move ${at + 1}: −${grouped(move.loss)}`), { onclick: () => show(move, at) })
  );
  byId("worst").replaceChildren(
    ...jumps,
    Object.assign(make("button", "Back to the game"), { onclick: leavePastMove }),
  );
}

/**
 * @param {Move} move
 * @param {number} at
 */
function show(move, at) {
  isShowingMove = true;
  stopSearch();
  draw(move.grid);
  drawHand(move.disc);
  showAdvice(move.advice, { played: move.played });
  byId("prompt").textContent = `Move ${at + 1}: you played ${move.played}; ${move.advice.best_column} was best.`;
  byId("table").scrollIntoView({ block: "nearest" });
}
