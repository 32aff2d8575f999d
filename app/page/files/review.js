// Plots what each move of a game gave away, and jumps from mistake to mistake.

import { call, stream } from "./api.js";
import { showAdvice } from "./columns.js";
import { byId, grouped, make, report } from "./dom.js";
import { apply, enqueue, game, on, wholeLine } from "./game.js";
import { startsWith } from "./store.js";

/** @typedef {import("./api.js").Move & {loss: number, luck: number | null, advice: import("./api.js").Advice}} Move */

const WORST = 5;
/** A move that gives away less than this is as good as the best. */
const MISTAKE = 1000;
let reviewing = new AbortController();
/** @type {{session: import("./api.js").Session, moves: Move[], count: number} | null} */
let review = null;

function close() {
  reviewing.abort();
  review = null;
  byId("review").hidden = true;
}

async function open() {
  close();
  const { signal } = reviewing = new AbortController();
  const session = { ...game.session, inputs: wholeLine() };
  /** @type {Move[]} */
  const moves = [];
  const { length: count } = await call("moves", session, signal);
  review = { session, moves, count };
  byId("review").hidden = false;
  plot();
  // The server ends each request after a time, so a long game takes several.
  for (let before = -1; before < moves.length && moves.length < count;) {
    before = moves.length;
    await stream(`review?from=${before}`, session, signal, (/** @type {Move} */ move) => {
      moves.push(move);
      plot();
    });
  }
}

/** @param {Move | undefined} move */
function visit(move) {
  if (!move || !review) return;
  const { inputs } = review.session;
  const isOnLine = startsWith(wholeLine(), inputs);
  const session = { ...review.session, inputs: inputs.slice(0, move.entry) };
  return apply({ session }, isOnLine ? undefined : { future: inputs.slice(move.entry), shelved: game.shelved });
}

function plot() {
  if (!review) return;
  const { moves, count } = review;
  const most = Math.max(1, ...moves.map((move) => move.loss));
  byId("plot").setAttribute("viewBox", `0 0 ${Math.max(count, 20)} 100`);
  byId("plot").replaceChildren(...moves.map((move, at) => {
    const bar = document.createElementNS("http://www.w3.org/2000/svg", "rect");
    const height = 1 + 95 * move.loss / most;
    for (const [name, value] of Object.entries({ x: at + 0.1, y: 100 - height, width: 0.8, height })) {
      bar.setAttribute(name, String(value));
    }
    bar.onclick = () => enqueue(() => visit(move));
    return bar;
  }));
  const loss = moves.reduce((sum, move) => sum + move.loss, 0);
  const luck = moves.reduce((sum, move) => sum + (move.luck ?? 0), 0);
  const graded = moves.filter((move) => !move.uncertain).length;
  byId("review-total").textContent = `${moves.length} of ${count} moves. ` +
    `Skill: ${grouped(loss / Math.max(graded, 1))} points given away a move, ${grouped(loss)} in all. ` +
    `Luck: the discs ${luck < 0 ? "took" : "gave"} ${grouped(Math.abs(luck))}.`;
  const worst = [...moves.entries()].filter(([, move]) => move.loss >= MISTAKE).sort((a, b) => b[1].loss - a[1].loss);
  byId("worst").replaceChildren(
    ...worst.slice(0, WORST).map(([at, move]) => {
      const button = make("button", `Move ${at + 1}: −${grouped(move.loss)}`);
      on(button, () => visit(move));
      return button;
    }),
  );
}

/** Shows the review of the move on screen, if it has one, and returns whether it does. */
export function showReviewed() {
  const { session } = game;
  const opening = review?.session.inputs.slice(0, (review.moves[0]?.entry ?? 0) + 1) ?? [];
  const isSameStart = startsWith(wholeLine(), opening.slice(0, -1)) || startsWith(game.shelved ?? [], opening);
  const isOurs = review?.session.seed === session.seed && review.session.mode === session.mode && isSameStart;
  if (!review || !isOurs || !wholeLine().length) return close(), false;
  const isOnLine = startsWith(review.session.inputs, session.inputs);
  const at = isOnLine ? review.moves.findIndex((move) => move.entry === session.inputs.length) : -1;
  [...byId("plot").children].forEach((bar, place) => bar.classList.toggle("here", place === at));
  if (at < 0) return false;
  const { advice, played, uncertain, loss, luck } = review.moves[at];
  const judgement = played === advice.best_column
    ? ", the best"
    : loss < MISTAKE
    ? `, as good as ${advice.best_column}`
    : `; ${advice.best_column} was better by ${grouped(loss)}`;
  const fortune = Math.abs(luck ?? 0) < 0.5
    ? ""
    : ` Luck ${(luck ?? 0) < 0 ? "took" : "gave"} ${grouped(Math.abs(luck ?? 0))}.`;
  showAdvice(advice, uncertain ? {} : { played });
  const verdict = uncertain ? "more than one column leaves the board seen" : `you played ${played}${judgement}`;
  byId("prompt").textContent = `Move ${at + 1}: ${verdict}.${fortune}`;
  return true;
}

const mistakes = () => review?.moves.filter((move) => move.loss >= MISTAKE) ?? [];
const here = () => game.session.inputs.length;

on("start-review", () => void open().catch(report));
on("last-mistake", () => visit(mistakes().findLast((move) => move.entry < here()) ?? mistakes().at(-1)));
on("next-mistake", () => visit(mistakes().find((move) => move.entry > here()) ?? mistakes()[0]));
