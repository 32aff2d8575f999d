// Draws the board and animates moves. A grid is 49 digits, top row first.

import { byId, grouped, make } from "./dom.js";

const NAMES = ["empty", "1", "2", "3", "4", "5", "6", "7", "solid gray", "cracked gray"];
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} digit */
export const nameOf = (digit) => NAMES[Number(digit)] ?? "a number";

/** @param {string} digit */
export function disc(digit) {
  const shape = make("span", { className: "disc", textContent: /[1-7?]/.test(digit) ? digit : "" });
  shape.dataset.digit = digit;
  return shape;
}

export const cells = Array.from({ length: 49 }, () => byId("board").appendChild(make("button")));

/** @param {string} grid */
export function draw(grid) {
  byId("board").dataset.grid = grid;
  cells.forEach((cell, at) => {
    cell.replaceChildren(disc(grid[at]));
    cell.ariaLabel = `Row ${Math.floor(at / 7) + 1}, column ${(at % 7) + 1}: ${nameOf(grid[at])}`;
  });
}

/**
 * A small picture of a board.
 * @param {string} grid
 */
export function smallBoard(grid) {
  const picture = make("span", { className: "small-board", role: "img", ariaLabel: [...grid].map(nameOf).join(", ") });
  for (const digit of grid) picture.appendChild(make("span")).append(disc(digit));
  picture.dataset.grid = grid;
  return picture;
}

/** @param {string | null} held "1" to "7", "gray", or none. */
export function drawHand(held) {
  byId("hand").replaceChildren(disc(held === "gray" ? "8" : (held ?? "0")));
  byId("hand").ariaLabel = `Disc in hand: ${held ?? "none"}`;
}

/**
 * Gives a class to the cells that `has` picks, and takes it from the rest.
 * @param {"best" | "selected" | "asked" | "slip" | "bursting" | "hit" | "landing" | "awaited" | "unsure"} name
 * @param {(at: number) => boolean} has
 */
export function mark(name, has) {
  cells.forEach((cell, at) => cell.classList.toggle(name, has(at)));
}

/**
 * @param {number} at
 * @param {Keyframe[]} frames
 * @param {number} duration
 */
function move(at, frames, duration) {
  const shape = /** @type {Element} */ (cells[at].firstElementChild);
  return shape.animate(frames, { duration, easing: "ease-in", fill: "both" }).finished;
}

/**
 * @param {number} at
 * @param {number} rows How far above its cell the disc starts.
 */
function slide(at, rows) {
  const pitch = cells[7].offsetTop - cells[0].offsetTop;
  return move(at, [{ translate: `0 ${-rows * pitch}px` }, { translate: "0 0" }], 90 + 60 * Math.sqrt(Math.abs(rows)));
}

/**
 * @param {string} grid
 * @param {number} column
 * @returns {number[]} The cells that hold a disc, top first.
 */
const stack = (grid, column) => [...grid].flatMap((digit, at) => (at % 7 === column && digit !== "0" ? [at] : []));

/** @param {import("./api.js").Step[]} steps */
export async function animate(steps) {
  for (const step of stillness.matches || document.hidden ? [] : steps) {
    const before = byId("board").dataset.grid ?? step.grid;
    if (step.points) {
      const cause = step.event === "wave" ? `Chain ×${step.wave}` : step.event === "rise" ? "Level up" : "Board clear";
      byId("prompt").textContent = `${cause}: +${grouped(step.points)}`;
    }
    await Promise.all((step.bursts ?? []).map((at) => move(at, [{}, { scale: 1.2 }, { scale: 0.2, opacity: 0 }], 260)));
    draw(step.grid);
    if (step.cell !== undefined) await slide(step.cell, Math.floor(step.cell / 7) + 1);
    if (step.event === "rise") await Promise.all(cells.map((_, at) => slide(at, -1)));
    if (step.event === "fall") {
      const falls = [0, 1, 2, 3, 4, 5, 6].flatMap((column) => {
        const from = stack(before, column);
        return stack(step.grid, column).map((at, place) => slide(at, (at - (from[place] ?? at)) / 7));
      });
      await Promise.all(falls);
    }
  }
}
