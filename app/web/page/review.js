// Steps through a graded game, from mistake to mistake.

import { call } from "./api.js";
import { showAdvice } from "./columns.js";
import { compare } from "./comparison.js";
import { byId, counted, field, grouped, inThousands, percent, report } from "./dom.js";
import { enqueue, game, goTo, isAtTable, on, onRefresh, refresh, tab, wholeGame, wholeLine } from "./game.js";
import { grade } from "./grading.js";
import { isError, moveAt, plot } from "./plot.js";
import { lettersOf, showReason } from "./reason.js";
import { dealOf } from "./records.js";
import { openGame, ratingOfLine } from "./saved-games.js";
import { board } from "./stage.js";

/** @typedef {import("./grading.js").Move} Move */

const IN_WORDS = {
  best: "the best",
  fine: "fine",
  inaccuracy: "an inaccuracy",
  mistake: "a mistake",
  blunder: "a blunder",
};
let grading = new AbortController();
/** @type {import("./grading.js").Review & {rating: string} | null} The latest, which goes on while its game is off screen. */
let review = null;
let isOpen = false;
/** The last finished game that was reviewed unasked. */
let offered = "";

export const isReviewing = () => isOpen;
const mistakes = () => review?.moves.filter(isError) ?? [];
const here = () => game.session.inputs.length;
const placeOnScreen = () => review?.moves.findIndex((move) => move.entry === here()) ?? -1;

const isOfThisGame = () =>
  review !== null && dealOf(review.session) === dealOf(game.session) &&
  JSON.stringify(review.session.inputs) === JSON.stringify(wholeLine());

/** @param {number} luck */
const luckInWords = (luck) => `${luck < 0 ? "took" : "gave"} ${grouped(Math.abs(luck))}`;

/** @param {Move} move */
const playerOf = ({ by }) => (by ? { autoplay: "Autoplay", link: "the linked game" }[by] : "you");

/** Starts to grade the game on screen. */
async function begin() {
  const session = wholeGame();
  const id = openGame(tab())?.id;
  const { length: count } = await call("moves", session);
  if (!count) throw new Error("There is no move to review yet.");
  grading.abort();
  const { signal } = grading = new AbortController();
  const own = review = { session, count, moves: [], rating: "" };
  const onMove = () => isOpen && isAtTable() && show();
  grade(own, id, signal, onMove).then((skill) => {
    const sentences = [
      skill.error_rate !== null && `Error rate ${percent(skill.error_rate)} a move.`,
      skill.why_unrated ?? `Rating ${inThousands(skill.rating)}: the average score of such play.`,
    ];
    own.rating = sentences.filter(Boolean).join(" ");
    onMove();
  }, (error) => {
    if (review === own) review = null;
    report(error);
  });
}

export async function openReview() {
  if (!isOfThisGame()) await begin();
  Object.assign(game, { autoplay: false, draft: null, isChangingDisc: false });
  isOpen = true;
  refresh();
}

export function closeReview() {
  isOpen = false;
}

/** @param {Move | undefined} move */
const visit = (move) => isOpen && move && goTo(move.entry);

export const visitLastMistake = () => visit(mistakes().findLast((move) => move.entry < here()) ?? mistakes().at(-1));

/** Marks the errors in the move list. */
export function showGrades() {
  const moves = isOfThisGame() ? review?.moves : [];
  byId("moves").querySelectorAll("button").forEach((button, at) => button.dataset.grade = moves?.[at]?.grade ?? "");
}

/** @param {import("./grading.js").Review & {rating: string}} review */
function summarise({ moves, count, rating }) {
  const luck = moves.reduce((sum, move) => sum + (move.luck ?? 0), 0);
  const tally = Object.keys(IN_WORDS).map((grade) => `${grade} ${moves.filter((own) => own.grade === grade).length}`);
  plot(moves, count, placeOnScreen());
  showGrades();
  byId("rating").textContent = rating;
  byId("review-total").textContent = `${moves.length} of ${count} moves: ${tally.join(", ")}. ` +
    `Luck: the discs ${luckInWords(luck)}.`;
  field("next-mistake").disabled = !mistakes().length;
}

/** @param {Move} move */
function verdictOn(move) {
  const { grade, played, advice, loss } = move;
  if (!grade) return move.uncertain ? "more than one column leaves the board seen" : "every column loses";
  const better = grade === "best" ? "" : `. Column ${advice.best_column} gains ${grouped(loss)}`;
  return `${playerOf(move)} played column ${played}, ${IN_WORDS[grade]}${better}`;
}

function show() {
  if (!review) return;
  const at = placeOnScreen();
  const move = review.moves[at];
  summarise(review);
  field("review-explain").disabled = !move?.advice.rival;
  if (!move) {
    const { moves, count } = review;
    const errors = mistakes().length;
    byId("prompt").textContent = moves.length < count
      ? `Reviewing: ${moves.length} of ${count} moves…`
      : `The review found ${errors || "no"} error${errors === 1 ? "" : "s"} in ${counted(count, "move")}.`;
    return;
  }
  const luck = move.luck ?? 0;
  showAdvice(move.advice, { ...(move.grade && { played: move.played }) });
  showReason(byId("why"), move.reason, { subject: `Column ${move.played}, against the best`, otherwise: move.why });
  board.label(lettersOf(move.reason));
  byId("prompt").textContent = `Move ${at + 1}: ${verdictOn(move)}.`;
  byId("verdict").textContent = Math.abs(luck) < 0.5 ? "" : `After this move, luck ${luckInWords(luck)}.`;
}

/**
 * Plays a column beside the best. The best itself is set against the column played, or else the next best.
 * @param {number} [column] By default, the one played.
 */
export function explainColumn(column) {
  const move = review?.moves[placeOnScreen()];
  if (!move) return;
  const { best_column: best, rival, columns } = move.advice;
  const other = [column, move.played, rival].find((own) => own && own !== best && columns[own - 1].value !== null);
  return other &&
    compare(game, [best, other], other === move.played || move.played === best && other === rival ? move.why : null);
}

/** A finished game is reviewed unasked, so that it is kept with its rating and its drills. */
function reviewIfOver() {
  const record = openGame(tab());
  const isOver = game.view?.prompt.need === "nothing" && game.view.moves > 0 && !game.session.real_deal;
  if (!isOver || !record || isOfThisGame() || record.revision === offered || ratingOfLine(record)) return;
  offered = record.revision;
  enqueue(() => isOfThisGame() || game.view?.prompt.need !== "nothing" || begin());
}

for (const id of ["start-review", "final-review"]) on(id, openReview);
on("end-review", () => {
  closeReview();
  return goTo(wholeLine().length);
});
on("next-mistake", () => visit(mistakes().find((move) => move.entry > here()) ?? mistakes()[0]));
on("review-explain", () => explainColumn());
byId("plot").addEventListener(
  "click",
  (tap) => enqueue(() => review && visit(review.moves[moveAt(tap, review.count)])),
);

onRefresh(() => {
  isOpen &&= isOfThisGame() && game.draft === null;
  byId("table").classList.toggle("reviewing", isOpen);
  byId("tools").hidden = isOpen;
  for (const id of ["review", "review-tools", "review-summary"]) byId(id).hidden = !isOpen;
  if (!isOpen) return reviewIfOver();
  byId("stage").classList.remove("dealing");
  field("hand").disabled = true;
  show();
});
