// The buttons over the columns, and the advice on them.

import { byId, field, grouped, make, percent, short } from "./dom.js";
import { on } from "./game.js";
import { showReason } from "./reason.js";
import { board, buttons, stage } from "./stage.js";

/** @param {number} points */
const behind = (points) => (points < 0.5 ? "same" : `−${short(Math.round(points))}`);

/** A smaller risk would print as zero. */
const LEAST_RISK = 0.0005;

/** @type {(() => unknown) | null} */
let explanation = null;

/** @param {(() => unknown) | null} show What the button "Why?" does. */
export function offerComparison(show) {
  explanation = show;
  field("explain").disabled = !show;
}

on("explain", () => explanation?.());

/** @param {number} [column] */
export function pointAt(column) {
  board.markLanding(column);
  buttons.forEach((button, at) => button.classList.toggle("best", at + 1 === column));
  if (column && byId("stage").matches(".dealing")) stage.aim(column);
}

/**
 * @param {import("./api.js").Advice | null} advice
 * @param {{done?: boolean, played?: number, why?: string | null}} [details]
 */
export function showAdvice(advice, { done = true, played, why } = {}) {
  const best = advice?.columns[advice.best_column - 1];
  byId("columns").classList.toggle("tentative", !done);
  pointAt(best?.column);
  board.label();
  offerComparison(null);
  buttons.forEach((button, at) => {
    const column = advice?.columns[at];
    const isBest = column !== undefined && column === best;
    const risk = column?.game_over ?? 0;
    const isRisky = risk >= 0.01;
    const isRival = advice?.rival === at + 1;
    button.classList.toggle("rival", isRival);
    button.classList.toggle("played", played === at + 1);
    button.classList.toggle("risky", isRisky);
    button.replaceChildren(make("span", `${at + 1}${isBest ? " ★" : isRival ? " ☆" : ""}`));
    button.ariaLabel = `Column ${at + 1}`;
    if (!column) return;
    const value = column.value === null
      ? "full"
      : isBest
      ? short(column.value)
      : behind((best?.value ?? 0) - column.value);
    const error = isBest || !column.std_error ? "" : `±${short(Math.round(column.std_error))}`;
    const danger = risk < LEAST_RISK ? "" : `${isRisky ? "⚠︎" : ""}${percent(risk)}`;
    // There is room for one, and a real risk matters more.
    button.append(make("b", value), make("small", isRisky ? danger : error || danger));
    button.ariaLabel += `${isBest ? ", leading" : isRival ? ", next" : ""}: ${value}${error && ` ${error}`}`;
    if (danger) button.ariaLabel += `, risk of losing ${percent(risk)}`;
  });
  showReason(byId("why"), null, { otherwise: why });
  byId("verdict").textContent = advice && best ? verdict(advice, best, done) : "";
}

/**
 * @param {import("./api.js").Advice} advice
 * @param {import("./api.js").ColumnAdvice} best
 * @param {boolean} done
 */
function verdict(advice, best, done) {
  const isGame = advice.objective === "game";
  const error = best.std_error ? ` ± ${grouped(best.std_error)}` : "";
  const lead = `leads column ${advice.rival} by ${grouped(advice.margin ?? 0)}${error}`;
  const choice = {
    lost: "scores the most, but every line that was tried ends the game",
    only_move: "is the only move",
    clear: `${lead}, which is clear`,
    likely: `${lead}, which is likely to hold`,
    tied: `${lead}, so either will do`,
    open: `${lead}, which is not settled`,
  }[advice.verdict];
  const levels = best.levels_left === null ? "" : `, and about ${best.levels_left.toFixed(0)} levels left`;
  const risk = best.game_over ?? 0;
  const horizon = isGame ? "by the next rise" : `within ${advice.depth} drops`;
  const sentences = [
    `Column ${best.column} ${choice}.`,
    `It has ${grouped(best.value ?? 0)} points ${isGame ? "to come" : "expected"}${levels}.`,
    risk >= LEAST_RISK && `The risk of losing ${horizon} is ${percent(risk)}.`,
    !done && "Still thinking…",
  ];
  return sentences.filter(Boolean).join(" ");
}
