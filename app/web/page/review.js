// Grades each move of a game, jumps from mistake to mistake, and lets the player try them again.

import { call, stream } from "./api.js";
import { showAdvice } from "./columns.js";
import { byId, grouped, inThousands, make, percent, report } from "./dom.js";
import { apply, enqueue, game, on, refresh, tab, wholeGame, wholeLine } from "./game.js";
import { isError, moveAt, plot } from "./plot.js";
import { keepRating, openGame, ratingOf } from "./saved-games.js";
import { startsWith } from "./records.js";

/**
 * @typedef {"best" | "fine" | "inaccuracy" | "mistake" | "blunder"} Grade
 * @typedef {import("./api.js").Move & {loss: number, luck: number | null, advice: import("./api.js").Advice,
 *   share_lost: number, grade: Grade | null, rated: boolean, shallow: boolean,
 *   column_grades: (Grade | null)[], why: string | null}} Move
 */

const WORST = 3;
const IN_WORDS = {
  best: "the best",
  fine: "fine",
  inaccuracy: "an inaccuracy",
  mistake: "a mistake",
  blunder: "a blunder",
};
let reviewing = new AbortController();
/** @type {{session: import("./api.js").Session, moves: Move[], count: number} | null} */
let review = null;
/** Whether the answer to each mistake is hidden until a column is tried. */
let hidesAnswers = false;
/** The last finished game that was reviewed unasked. */
let offered = "";

export const isReviewing = () => review !== null;
const mistakes = () => review?.moves.filter(isError) ?? [];
const here = () => game.session.inputs.length;

/** @param {number} luck */
const luckInWords = (luck) => `${luck < 0 ? "took" : "gave"} ${grouped(Math.abs(luck))}`;

/** @param {Move} move */
const playerOf = ({ by }) => (by ? { autoplay: "Autoplay", link: "the linked game" }[by] : "you");

/** The place in the review of the move on screen, or -1. */
function placeOnScreen() {
  if (!review || !startsWith(review.session.inputs, game.session.inputs)) return -1;
  return review.moves.findIndex((move) => move.entry === here());
}

export function isRetrying() {
  const move = review?.moves[placeOnScreen()];
  return hidesAnswers && move !== undefined && isError(move);
}

function close() {
  reviewing.abort();
  review = null;
  hidesAnswers = false;
  byId("review").hidden = byId("review-summary").hidden = true;
  showGrades();
}

async function open() {
  close();
  const { signal } = reviewing = new AbortController();
  const session = wholeGame();
  const record = openGame(tab());
  /** @type {Move[]} */
  const moves = [];
  const { length: count } = await call("moves", session, signal);
  if (!count) throw new Error("There is no move to review yet.");
  review = { session, moves, count };
  byId("review").hidden = byId("review-summary").hidden = false;
  byId("rating").textContent = "";
  summarise();
  // The server ends each request after a time, so a long game takes several.
  for (let before = -1; before < moves.length && moves.length < count;) {
    before = moves.length;
    await stream(`review?from=${before}`, session, signal, (/** @type {Move} */ move) => {
      moves.push(move);
      summarise();
    }).catch((error) => {
      // A worker that graded some of the moves has been caught in a wrong result.
      if (!error.cause?.start_again) throw error;
      moves.length = 0;
      before = -1;
    });
  }
  if (moves.length < count) throw new Error(`The review stopped after ${moves.length} of ${count} moves.`);
  const shares = moves.filter((move) => move.rated).map((move) => move.share_lost);
  const shallow = moves.some((move) => move.shallow);
  const skill = await call("rating", { mode: session.mode, shares, shallow }, signal);
  const sentences = [
    skill.error_rate !== null && `Error rate ${percent(skill.error_rate)} a move.`,
    skill.why_unrated ?? `Rating ${inThousands(skill.rating)}: the average score at that rate.`,
  ];
  byId("rating").textContent = sentences.filter(Boolean).join(" ");
  if (record) keepRating(record.id, session, skill);
}

/** @param {Move | undefined} move */
function visit(move) {
  if (!move || !review) return;
  const { inputs } = review.session;
  const isOnLine = startsWith(wholeLine(), inputs);
  const session = { ...review.session, inputs: inputs.slice(0, move.entry) };
  return apply({ session }, isOnLine ? undefined : { future: inputs.slice(move.entry), shelved: game.shelved });
}

/** Marks the errors in the move list. */
export function showGrades() {
  const isOnLine = review && startsWith(wholeLine(), review.session.inputs);
  byId("moves").querySelectorAll("button").forEach((button, at) => {
    button.dataset.grade = (isOnLine && review?.moves[at]?.grade) || "";
  });
}

function summarise() {
  if (!review) return;
  const { moves, count } = review;
  plot(moves, count, placeOnScreen());
  showGrades();
  const luck = moves.reduce((sum, move) => sum + (move.luck ?? 0), 0);
  const tally = Object.keys(IN_WORDS).map((grade) => `${grade} ${moves.filter((own) => own.grade === grade).length}`);
  byId("review-total").textContent = `${moves.length} of ${count} moves: ${tally.join(", ")}. ` +
    `Luck: the discs ${luckInWords(luck)}.`;
  byId("worst").replaceChildren(
    ...mistakes().sort((a, b) => b.loss - a.loss).slice(0, WORST).map((move) => {
      const button = make("button", `Move ${moves.indexOf(move) + 1}: −${grouped(move.loss)}`);
      on(button, () => visit(move));
      return button;
    }),
  );
}

/**
 * Such as "a mistake: 4 was better by 31,000".
 * @param {Move} move
 * @param {number} column
 */
function judge({ advice, column_grades }, column) {
  const grade = column_grades[column - 1] ?? "blunder";
  const [own, best] = [column, advice.best_column].map((number) => advice.columns[number - 1].value ?? 0);
  return IN_WORDS[grade] + (grade === "best" ? "" : `: ${advice.best_column} was better by ${grouped(best - own)}`);
}

/**
 * Says what a column would have cost, and plays nothing.
 * @param {number} column
 */
export function tryColumn(column) {
  const move = review?.moves[placeOnScreen()];
  if (!move?.column_grades[column - 1]) return;
  showAdvice(move.advice, { played: column, why: move.why });
  byId("prompt").textContent = `Column ${column} is ${judge(move, column)}. In the game ${
    playerOf(move)
  } played ${move.played}.`;
}

/** A finished game is reviewed unasked, so that it is kept with its error rate. */
function offerReview() {
  const record = openGame(tab());
  const isOver = game.view?.prompt.need === "nothing" && game.view.moves > 0 && !game.session.real_deal;
  if (!isOver || !record || record.id === offered || ratingOf(record)) return;
  offered = record.id;
  open().catch(report);
}

/** Shows the review of the move on screen, if it has one, and returns whether it does. */
export function showReviewed() {
  const { session } = game;
  const opening = review?.session.inputs.slice(0, (review.moves[0]?.entry ?? 0) + 1) ?? [];
  const isSameStart = startsWith(wholeLine(), opening.slice(0, -1)) || startsWith(game.shelved ?? [], opening);
  const isOurs = review?.session.seed === session.seed && review.session.mode === session.mode && isSameStart;
  if (review && (!isOurs || !wholeLine().length)) close();
  const at = placeOnScreen();
  byId("table").classList.toggle("reviewing", at >= 0);
  byId("retry").ariaPressed = String(hidesAnswers);
  if (!review) {
    offerReview();
    return false;
  }
  plot(review.moves, review.count, at);
  if (at < 0) return false;
  const move = review.moves[at];
  if (isRetrying()) {
    byId("prompt").textContent = `Move ${at + 1}: ${playerOf(move)} played ${move.played}. Find a better column.`;
    return true;
  }
  const luck = move.luck ?? 0;
  const fortune = Math.abs(luck) < 0.5 ? "" : ` Luck ${luckInWords(luck)}.`;
  showAdvice(move.advice, { why: move.why, ...(move.grade && { played: move.played }) });
  const ungraded = move.uncertain ? "more than one column leaves the board seen" : "every column loses";
  const verdict = move.grade ? `${playerOf(move)} played ${move.played}, ${judge(move, move.played)}` : ungraded;
  byId("prompt").textContent = `Move ${at + 1}: ${verdict}.${fortune}`;
  return true;
}

on("start-review", () => void open().catch(report));
on("end-review", () => {
  close();
  refresh();
});
on("last-mistake", () => visit(mistakes().findLast((move) => move.entry < here()) ?? mistakes().at(-1)));
on("next-mistake", () => visit(mistakes().find((move) => move.entry > here()) ?? mistakes()[0]));
on("retry", () => {
  if (!hidesAnswers && !mistakes().length) throw new Error("There is no mistake to try again.");
  hidesAnswers = !hidesAnswers;
  return hidesAnswers ? visit(mistakes()[0]) : refresh();
});
byId("plot").addEventListener(
  "click",
  (tap) => enqueue(() => review && visit(review.moves[moveAt(tap, review.count)])),
);
