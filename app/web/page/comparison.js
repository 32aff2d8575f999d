// Plays two moves side by side.

import { askCoach } from "./api.js";
import { Board } from "./board.js";
import { inlineDisc } from "./discs.js";
import { byId, field, grouped, isStill, numberIn } from "./dom.js";
import { lettersOf, showReason } from "./reason.js";
import { openSheet, sheet } from "./sheets.js";

/**
 * @typedef {{steps: import("./api.js").Step[], marks: (number | null)[]}} Drop
 * @typedef {{column: number, drops: Drop[], is_lost: boolean}} Line
 * @typedef {{reason: import("./reason.js").Reason, lines: Line[]}} Comparison The better line is first.
 */

/** Milliseconds between two drops, and before the first. */
const [PAUSE, FIRST_PAUSE] = [350, 1000];

const sides = [...byId("lines").children].map((figure) => {
  const [caption, board, footer] = /** @type {HTMLElement[]} */ ([...figure.children]);
  return { caption, picture: board, board: new Board(board), footer };
});
/** @type {Comparison & {grid: string} | null} */
let shown = null;
/** Replaced to end the playing that is under way. Null while there is none. */
let run = /** @type {object | null} */ (null);
/** The drop that is being animated, which nothing may draw over. */
let moving = Promise.resolve();

/** @param {number} count The drops played. */
function showAfter(count) {
  if (!shown) return;
  const { grid, lines, reason } = shown;
  const letters = lettersOf(reason);
  field("line-drop").value = String(count);
  lines.forEach(({ drops, is_lost }, side) => {
    const { board, footer } = sides[side];
    const steps = drops.slice(0, count).flatMap((drop) => drop.steps);
    const marks = drops[Math.min(count, drops.length) - 1]?.marks;
    const points = steps.reduce((sum, step) => sum + step.points, 0);
    board.draw(steps.at(-1)?.grid ?? grid);
    board.label(marks ? new Map(marks.map((cell, at) => [cell, letters.get(reason.fates[at].cell) ?? ""])) : letters);
    board.markLanding(count ? undefined : lines[side].column);
    footer.textContent = `${is_lost && count >= drops.length ? "Lost" : `Drop ${count}`} · +${grouped(points)}`;
  });
}

function pause() {
  run = null;
  byId("play-lines").textContent = "Play";
}

/** @param {number} wait Milliseconds before the first drop. */
async function playOn(wait) {
  const own = run = {};
  const length = Number(field("line-drop").max);
  byId("play-lines").textContent = "Pause";
  await moving;
  if (numberIn("line-drop") === length) showAfter(0);
  for (let count = numberIn("line-drop"); count < length; count++) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (run !== own || !shown) return;
    const animations = shown.lines.map(({ drops }, side) =>
      drops[count] && sides[side].board.animate(drops[count].steps)
    );
    field("line-drop").value = String(count + 1);
    await (moving = Promise.all(animations).then(() => showAfter(numberIn("line-drop"))));
    wait = isStill() ? FIRST_PAUSE : PAUSE;
  }
  if (run === own) pause();
}

/**
 * @param {Comparison} comparison
 * @param {{grid: string, disc: string | null}} position
 * @param {string | null} [otherwise] A sentence for when the rollouts single out nothing.
 */
export async function showComparison(comparison, { grid, disc }, otherwise) {
  const [better, worse] = comparison.lines;
  await moving;
  shown = { ...comparison, grid };
  showReason(byId("comparison-why"), comparison.reason, {
    subject: `Column ${worse.column}, against column ${better.column}`,
    otherwise: otherwise ?? "Watch how each column goes on.",
  });
  comparison.lines.forEach(({ column }, side) => {
    sides[side].caption.replaceChildren(side ? "" : "★ ", inlineDisc(disc ?? "0"), ` in column ${column}`);
    sides[side].picture.ariaLabel = `The board after column ${column}`;
  });
  field("line-drop").max = String(Math.max(better.drops.length, worse.drops.length));
  showAfter(0);
  openSheet("comparison");
  if (!isStill()) playOn(FIRST_PAUSE);
}

/**
 * Compares two columns of the game on screen.
 * @param {{session: import("./api.js").Session, view: import("./api.js").View | null}} game
 * @param {number[]} columns The better is first.
 * @param {string | null} [otherwise]
 */
export async function compare({ session, view }, columns, otherwise) {
  const comparison = await askCoach({ compare: { session, columns } }, session.mode);
  if (view) await showComparison(comparison, view, otherwise);
}

byId("play-lines").addEventListener("click", () => (run ? pause() : playOn(0)));
byId("line-drop").addEventListener("input", () => {
  pause();
  moving.then(() => showAfter(numberIn("line-drop")));
});
sheet("comparison").addEventListener("close", pause);
