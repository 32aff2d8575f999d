// One drill on Train's board: takes tries until one is right.

import { askCoach } from "./api.js";
import { showComparison } from "./comparison.js";
import { byId, field, oneOf } from "./dom.js";
import { enqueue, isBusy, on, tab } from "./game.js";
import { hasModifier, isForBoard, isOnControl } from "./keyboard.js";
import { lettersOf, showReason } from "./reason.js";
import { soundRight, soundStep, soundWrong } from "./sound.js";
import { riseInWords, Stage } from "./stage.js";
import { keepCard, training } from "./training.js";

/** @typedef {import("./training.js").Drill} Drill */
/**
 * @typedef {{column: number, is_right: boolean, steps: import("./api.js").Step[], card: import("./training.js").Card,
 *   reason: import("./reason.js").Reason, lines: import("./comparison.js").Line[] | null}} Outcome
 */

/** Milliseconds for which the board that a try leaves is shown. */
const LINGER = 700;
const EMPTY = "0".repeat(49);

const stage = new Stage(byId("drill-stage"));
const tally = { right: 0, wrong: 0 };
/**
 * `card` is the one from before this showing.
 * @type {{key: string, drill: Drill, card?: import("./training.js").Card, misses: number[], solution?: Outcome} | null}
 */
let current = null;

/** @param {"" | "right" | "wrong"} look */
function showLook(look) {
  byId("drill-stage").dataset.look = byId("drill-prompt").className = look;
}

function drawPosition() {
  const { drill, misses = [], solution } = current ?? {};
  stage.board.draw(drill?.grid ?? EMPTY);
  stage.board.markLanding(solution?.column);
  stage.hold(drill?.disc ?? null);
  stage.aim(solution?.column ?? [4, 3, 5, 2, 6, 1, 7].find((column) => !misses.includes(column)));
  stage.buttons.forEach((button, at) => {
    button.disabled = drill?.grid[at] !== "0" || misses.includes(at + 1) || solution !== undefined;
    button.textContent = misses.includes(at + 1) ? "✕" : String(at + 1);
    button.classList.toggle("missed", misses.includes(at + 1));
  });
  field("give-up").disabled = !drill || solution !== undefined;
  field("drill-explain").disabled = !solution;
  field("next-drill").disabled = drill !== undefined && !solution;
  byId("drill-rise").textContent = drill ? riseInWords(drill.drops_left, drill.mode === "hardcore" ? 5 : Infinity) : "";
  byId("tally").textContent = `✓ ${tally.right} right · ✕ ${tally.wrong} missed`;
}

export const hasDrill = () => current !== null;

/**
 * @param {{key: string, drill: Drill} | undefined} next
 * @param {string} prompt
 */
export function showDrill(next, prompt) {
  current = next ? { ...next, card: training().cards[next.key], misses: [] } : null;
  drawPosition();
  stage.board.label();
  showLook("");
  byId("drill-prompt").textContent = prompt;
  byId("drill-why").replaceChildren();
}

/**
 * @param {Drill} drill
 * @param {Outcome} outcome
 * @param {boolean} isGivenUp
 */
function verdictOn({ answers }, { column, is_right }, isGivenUp) {
  if (!is_right) return `✕ Not column ${column}. Try another.`;
  const others = answers.filter((own) => own !== column);
  const standing = others.length ? `will do, as would ${oneOf(others)}` : "is best";
  return `${isGivenUp ? "Column" : "✓ Right: column"} ${column} ${standing}.`;
}

/** @param {number | null} column Null gives up. */
async function attempt(column) {
  const own = current;
  if (!own || own.solution || (column && stage.buttons[column - 1].disabled)) return;
  const { key, drill, card, misses } = own;
  const request = { drill, column, card, has_missed: misses.length > 0, now: Date.now() };
  /** @type {Outcome} */
  const outcome = await askCoach({ try: request }, drill.mode);
  const { is_right: isRight, reason } = outcome;
  keepCard(key, outcome.card);
  if (!misses.length) tally[isRight && column ? "right" : "wrong"] += 1;
  showLook("");
  stage.hold(null);
  await stage.board.animate(outcome.steps, soundStep);
  if (column) {
    showLook(isRight ? "right" : "wrong");
    (isRight ? soundRight : soundWrong)();
  }
  byId("drill-prompt").textContent = verdictOn(drill, outcome, !column);
  await new Promise((resolve) => setTimeout(resolve, LINGER));
  if (isRight) own.solution = outcome;
  else misses.push(outcome.column);
  drawPosition();
  stage.board.label(lettersOf(reason));
  const error = `${drill.difficulty ? "The tempting" : "Your game's"} column ${drill.played}`;
  showReason(byId("drill-why"), reason, {
    subject: isRight ? `${error}, against column ${outcome.column}` : `Column ${column}, against the best`,
    otherwise: `${isRight ? error : `Column ${column}`} leaves fewer points to come.`,
  });
}

stage.forEachControl((control, column) => {
  control.addEventListener("click", () => isBusy() || enqueue(() => attempt(column)));
});
stage.board.cells.forEach((cell) => cell.tabIndex = -1);
on("give-up", () => attempt(null));
on("drill-explain", () => {
  const { drill, solution } = current ?? {};
  return drill && solution?.lines && showComparison({ reason: solution.reason, lines: solution.lines }, drill);
});

document.addEventListener("keydown", (event) => {
  if (tab() !== "train" || !isForBoard(event) || hasModifier(event) || isBusy()) return;
  if (/^[1-7]$/.test(event.key)) enqueue(() => attempt(Number(event.key)));
  if (event.key === "Enter" && !isOnControl(event)) byId("next-drill").click();
});
