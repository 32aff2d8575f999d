// Draws the steps that clear a Brick Pop screenshot on that picture, one at a time.

import { byId, counted, field, grouped } from "./dom.js";
import { openSheet } from "./sheets.js";

/**
 * @typedef {{row: number, column: number}} Cell From 1, at the top left.
 * @typedef {{rows: string[], tap: Cell, group: Cell[]}} Step
 * @typedef {{top_left: {x: number, y: number}, bottom_right: {x: number, y: number}, steps: Step[], last_rows: string[],
 *   score: number, verdict: "cleared" | "unsolvable" | "none_found_in_time"}} Solution
 */

const VERDICTS = {
  cleared: "These steps clear the board",
  unsolvable: "No steps can clear this board. These are the best found",
  none_found_in_time: "No way to clear this board was found. These steps are the best found",
};
/** How much of the picture shows around the board, in bricks. */
const MARGIN = 0.4;
const CANVAS_WIDTH = 900;

const canvas = /** @type {HTMLCanvasElement} */ (byId("bricks"));
/** @type {{solution: Solution, picture: ImageBitmap, at: number} | null} */
let shown = null;

/** @param {string[]} rows */
const bricksOf = (rows) =>
  rows.flatMap((signs, row) => [...signs].map((sign, column) => ({ sign, row: row + 1, column: column + 1 })))
    .filter(({ sign }) => sign !== ".");

/**
 * Bricks have fallen since the picture was taken, so each is copied from one of its colour there.
 * @param {Solution} solution
 * @param {ImageBitmap} picture
 * @param {Step | undefined} step None is the board that is left at the end.
 */
function draw({ top_left, bottom_right, steps, last_rows }, picture, step) {
  const [rows, columns] = [last_rows.length, last_rows[0].length];
  const pitch = (bottom_right.x - top_left.x) / (columns - 1);
  // The top rows of a board may lie over the picture's edge, and the bottom ones never do.
  /** @type {(cell: Cell) => [number, number, number, number]} */
  const boxOf = (
    { row, column },
  ) => [top_left.x + (column - 1.5) * pitch, bottom_right.y + (row - rows - 0.5) * pitch, pitch, pitch];
  const [left, top] = boxOf({ row: 1, column: 1 });
  const scale = CANVAS_WIDTH / ((columns + 2 * MARGIN) * pitch);
  Object.assign(canvas, { width: CANVAS_WIDTH, height: (rows + 2 * MARGIN) * pitch * scale });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.setTransform(scale, 0, 0, scale, (MARGIN * pitch - left) * scale, (MARGIN * pitch - top) * scale);
  pen.drawImage(picture, 0, 0);

  const originals = bricksOf(steps[0]?.rows ?? last_rows);
  // The corner between bricks shows what lies behind them.
  const [gapX, gapY] = boxOf({ row: rows, column: 2 });
  for (const brick of originals) {
    const [x, y] = boxOf(brick);
    pen.drawImage(picture, Math.round(gapX), Math.round(gapY), 1, 1, x - 1, y - 1, pitch + 2, pitch + 2);
  }
  for (const brick of bricksOf(step?.rows ?? last_rows)) {
    const pops = step?.group.some(({ row, column }) => row === brick.row && column === brick.column);
    const original = originals.findLast(({ sign }) => sign === brick.sign) ?? brick;
    pen.globalAlpha = pops || !step ? 1 : 0.35;
    pen.drawImage(picture, ...boxOf(original), ...boxOf(brick));
  }
  if (!step) return;
  const [x, y] = boxOf(step.tap);
  pen.globalAlpha = 1;
  pen.arc(x + pitch / 2, y + pitch / 2, 0.55 * pitch, 0, 2 * Math.PI);
  for (const [strokeStyle, width] of /** @type {const} */ ([["#fff", 0.22], ["#000", 0.11]])) {
    Object.assign(pen, { strokeStyle, lineWidth: width * pitch }).stroke();
  }
}

/** @param {number} by */
function stepOn(by) {
  if (!shown) return;
  const { solution, picture } = shown;
  const { steps } = solution;
  const at = shown.at = Math.min(Math.max(shown.at + by, 0), steps.length);
  const step = steps[at];
  draw(solution, picture, step);
  byId("brick-step").textContent = step
    ? `Step ${at + 1} of ${steps.length}: tap the ring, which pops ${counted(step.group.length, "brick")}.`
    : "That was the last step.";
  field("last-brick").disabled = at === 0;
  field("next-brick").disabled = !step;
}

/**
 * @param {Solution} solution
 * @param {Blob} file
 */
export async function showBrickPop(solution, file) {
  shown = { solution, picture: await createImageBitmap(file), at: 0 };
  byId("brick-verdict").textContent = `${VERDICTS[solution.verdict]}, for ${grouped(solution.score)} points.`;
  stepOn(0);
  openSheet("brick-pop");
}

byId("last-brick").addEventListener("click", () => stepOn(-1));
for (const id of ["next-brick", "bricks"]) byId(id).addEventListener("click", () => stepOn(1));
