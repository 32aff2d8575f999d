// In Play, thinks while the player does, and speaks up after a mistake.

import { askCoach, stream } from "./api.js";
import { offerComparison } from "./columns.js";
import { showComparison } from "./comparison.js";
import { byId, inThousands, report } from "./dom.js";
import { enqueue, game, isFollowing, onRefresh } from "./game.js";
import { preferences } from "./preferences.js";
import { lettersOf, showReason } from "./reason.js";
import { columnOf, dealOf, dropsOf } from "./records.js";
import { isReviewing } from "./review.js";
import { soundWrong } from "./sound.js";
import { board } from "./stage.js";
import { keepMistake } from "./training.js";

/** @typedef {import("./api.js").Session} Session */
/** @typedef {{session: Session, view: import("./api.js").View, advice?: import("./api.js").Advice,
 *   isDone?: boolean, stop: AbortController}} Think */
/** @typedef {import("./comparison.js").Comparison & {grade: string, loss: number, drill: import("./training.js").Drill}} Verdict */

/** Advice that is still under way is too rough to judge by until it looks this many drops ahead. */
const LEAST_DEPTH = 2;

/** @type {Think | null} */
let think = null;
/** @type {{before: Think, column: number, verdict: Verdict} | null} The last mistake. */
let mistake = null;

/** @param {Session} session */
const placeOf = (session) => `${dealOf(session)},${dropsOf(session.inputs)}`;

/** @param {import("./api.js").View} view */
function startThinking(view) {
  const own = think = /** @type {Think} */ ({ session: game.session, view, stop: new AbortController() });
  const take = (/** @type {import("./advice.js").Reply} */ { advice, done }) => {
    if (done || advice.depth >= LEAST_DEPTH) Object.assign(own, { advice, isDone: done });
  };
  // The game goes on without a coach that cannot think.
  stream("solve", own.session, own.stop.signal, take).catch(() => {});
}

/**
 * @param {Think} before
 * @param {number} column
 */
async function judge(before, column) {
  const { session, advice } = before;
  /** @type {Verdict | null} */
  const verdict = await askCoach({ judge: { session, advice, column } }, session.mode);
  if (!verdict) return;
  await enqueue(() => {
    mistake = { before, column, verdict };
    if (showMistake()) soundWrong();
  });
}

/** Shows the last mistake, if it has just been played or taken back, and returns whether it does. */
function showMistake() {
  if (!mistake || isReviewing() || game.hint) return false;
  const { before, column, verdict } = mistake;
  const isTakenBack = placeOf(game.session) === placeOf(before.session);
  if (!isTakenBack && placeOf(game.session) !== placeOf(before.session) + column) return false;
  byId("prompt").textContent = isTakenBack
    ? `Find a better column than ${column}.`
    : `A ${verdict.grade}: column ${column} gave away about ${inThousands(verdict.loss)}. Take it back?`;
  byId("prompt").className = isTakenBack ? "" : "wrong";
  byId("undo").classList.toggle("main", !isTakenBack);
  // The letters are of the board before the move.
  showReason(byId("why"), isTakenBack ? verdict.reason : null, {
    subject: `Column ${column}, against the best`,
    otherwise: verdict.reason.title && `${verdict.reason.title}.`,
  });
  board.label(lettersOf(isTakenBack ? verdict.reason : null));
  offerComparison(() => showComparison(verdict, before.view));
  // No review will find a move that is no longer in the game. A drill's answer needs a finished search.
  if (isTakenBack && before.isDone) keepMistake(verdict.drill);
  return true;
}

onRefresh((view) => {
  const { session } = game;
  const isOn = preferences().coach && !isFollowing() && !session.real_deal && !game.hint && !game.autoplay &&
    !isReviewing();
  byId("undo").classList.remove("main");
  if (think && (!isOn || placeOf(think.session) !== placeOf(session))) {
    const column = columnOf(session.inputs.at(-1));
    const isItsMove = column && placeOf(session) === placeOf(think.session) + column;
    think.stop.abort();
    if (isOn && isItsMove && think.advice) judge(think, column).catch(report);
    think = null;
  }
  if (!isOn) return;
  showMistake();
  if (!think && view.prompt.need === "column") startThinking(view);
});
