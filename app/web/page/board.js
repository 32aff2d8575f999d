// A board that draws itself and animates moves. A grid is 49 digits, top row first.

import { disc, nameOf } from "./discs.js";
import { grouped, isStill, make } from "./dom.js";

/** @typedef {import("./api.js").Step} Step */

/** Milliseconds for which a step's points show. */
const POINTS_SHOWN = 1000;

/**
 * @param {string} grid
 * @param {number} column
 * @returns {number[]} The cells that hold a disc, top first.
 */
const stack = (grid, column) => [...grid].flatMap((digit, at) => (at % 7 === column && digit !== "0" ? [at] : []));

/** @param {Step} step */
function causeOf({ event, wave = 1 }) {
  if (event === "wave") return wave > 1 ? `Chain ×${wave}` : "";
  return event === "rise" ? "Level up" : "Board clear";
}

export class Board {
  #element;

  /** @param {HTMLElement} element Its cells are buttons, unless it is a picture. */
  constructor(element) {
    this.#element = element;
    const tag = element.role === "img" ? "span" : "button";
    /** @type {HTMLElement[]} */
    this.cells = Array.from({ length: 49 }, () => element.appendChild(make(tag, { className: "cell" })));
  }

  get grid() {
    return this.#element.dataset.grid ?? "";
  }

  /** @param {string} grid */
  draw(grid) {
    this.#element.dataset.grid = grid;
    this.cells.forEach((cell, at) => {
      cell.replaceChildren(disc(grid[at]));
      if (!cell.matches("button")) return;
      cell.ariaLabel = `Row ${Math.floor(at / 7) + 1}, column ${(at % 7) + 1}: ${nameOf(grid[at])}`;
    });
  }

  /**
   * Gives a class to the cells that `has` picks, and takes it from the rest.
   * @param {"best" | "selected" | "asked" | "slip" | "bursting" | "hit" | "landing" | "awaited" | "unsure"} name
   * @param {(at: number) => boolean} has
   */
  mark(name, has) {
    this.cells.forEach((cell, at) => cell.classList.toggle(name, has(at)));
  }

  /** @param {number} [column] From 1. With none, no column is marked. */
  markLanding(column) {
    const { grid } = this;
    this.mark("best", (at) => (at % 7) + 1 === column);
    this.mark("landing", (at) => (at % 7) + 1 === column && grid[at] === "0" && grid[at + 7] !== "0");
  }

  /** @param {Map<number | null, string>} [letters] By cell. They replace any others. */
  label(letters = new Map()) {
    this.cells.forEach((cell, at) => {
      if (letters.has(at)) cell.dataset.letter = letters.get(at);
      else delete cell.dataset.letter;
    });
  }

  /**
   * Ends on the last step's grid.
   * @param {Step[]} steps
   * @param {(step: Step) => void} [onStep] Hears each step as it shows. With no motion, it hears only the last that pays.
   */
  async animate(steps, onStep) {
    this.label();
    this.markLanding();
    if (isStill() || document.hidden) return this.#skip(steps, onStep);
    for (const step of steps) {
      const before = this.grid || step.grid;
      if (step.event !== "drop") onStep?.(step);
      this.#showPoints(step);
      const burst = [{}, { scale: 1.2 }, { scale: 0.2, opacity: 0 }];
      await Promise.all((step.bursts ?? []).map((at) => this.#move(at, burst, 260)));
      this.draw(step.grid);
      if (step.cell !== undefined) await this.#slide(step.cell, Math.floor(step.cell / 7) + 1);
      if (step.event === "drop") onStep?.(step);
      if (step.event === "rise") await Promise.all(this.cells.map((_, at) => this.#slide(at, -1)));
      if (step.event === "fall") await this.#fall(before);
    }
  }

  /**
   * @param {Step[]} steps
   * @param {(step: Step) => void} [onStep]
   */
  #skip(steps, onStep) {
    const points = steps.reduce((sum, step) => sum + step.points, 0);
    const whole = { ...steps.findLast((step) => step.points) ?? steps[0], points };
    this.draw(steps[steps.length - 1].grid);
    this.#showPoints(whole);
    onStep?.(whole);
  }

  /** @param {Step} step */
  #showPoints(step) {
    if (!step.points) return;
    const cells = step.bursts ?? [17];
    const mean = (/** @type {(at: number) => number} */ of) =>
      cells.reduce((sum, at) => sum + of(at), 0) / cells.length;
    const note = make("span", { className: "points", ariaHidden: "true" });
    note.append(make("b", `+${grouped(step.points)}`), causeOf(step));
    // The outer columns would cut it off.
    const column = Math.min(Math.max(mean((at) => at % 7), 0.7), 5.3);
    note.style.left = `${(column + 0.5) * 100 / 7}%`;
    note.style.top = `${Math.max(mean((at) => Math.floor(at / 7)), 1) * 100 / 7}%`;
    this.#element.append(note);
    setTimeout(() => note.remove(), POINTS_SHOWN);
  }

  /** @param {string} before */
  #fall(before) {
    const falls = [0, 1, 2, 3, 4, 5, 6].flatMap((column) => {
      const from = stack(before, column);
      return stack(this.grid, column).map((at, place) => this.#slide(at, (at - (from[place] ?? at)) / 7));
    });
    return Promise.all(falls);
  }

  /**
   * @param {number} at
   * @param {Keyframe[]} frames
   * @param {number} duration
   */
  #move(at, frames, duration) {
    const shape = /** @type {Element} */ (this.cells[at].firstElementChild);
    return shape.animate(frames, { duration, easing: "ease-in", fill: "both" }).finished;
  }

  /**
   * @param {number} at
   * @param {number} rows How far above its cell the disc starts.
   */
  #slide(at, rows) {
    const pitch = this.cells[7].offsetTop - this.cells[0].offsetTop;
    const frames = [{ translate: `0 ${-rows * pitch}px` }, { translate: "0 0" }];
    return this.#move(at, frames, 90 + 60 * Math.sqrt(Math.abs(rows)));
  }
}
