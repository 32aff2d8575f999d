// A board with a button over each column, and the disc in hand, which waits over the column that is pointed at.

import { Board } from "./board.js";
import { digitOf, disc, nameOf } from "./discs.js";
import { byId, make } from "./dom.js";

const MIDDLE_COLUMN = 4;

export class Stage {
  #held = make("span", { className: "held", role: "img" });

  /** @param {HTMLElement} element */
  constructor(element) {
    const [row, board] = [".columns", ".board"].map((own) => /** @type {HTMLElement} */ (element.querySelector(own)));
    this.board = new Board(board);
    this.buttons = [1, 2, 3, 4, 5, 6, 7].map((column) =>
      row.appendChild(make("button", { textContent: String(column), ariaLabel: `Column ${column}` }))
    );
    row.append(this.#held);
    this.hold(null);
    this.forEachControl((control, column) => {
      for (const type of ["pointerenter", "focus"]) control.addEventListener(type, () => this.aim(column));
    });
  }

  /** @param {(control: HTMLElement, column: number) => void} visit Is given each button and each cell. */
  forEachControl(visit) {
    [...this.buttons, ...this.board.cells].forEach((control, at) => visit(control, (at % 7) + 1));
  }

  /** @param {string | null} name */
  hold(name) {
    this.#held.replaceChildren(disc(digitOf(name)));
    this.#held.ariaLabel = `Disc in hand: ${name ? nameOf(digitOf(name)) : "none"}`;
  }

  /** @param {number} [column] From 1. */
  aim(column = MIDDLE_COLUMN) {
    this.#held.style.setProperty("--column", String(column - 1));
  }
}

/** The stage of Advise and Play. */
export const stage = new Stage(byId("stage"));
export const { board, buttons } = stage;

/** @param {string | null} name */
export function drawHand(name) {
  stage.hold(name);
  byId("hand").replaceChildren(disc(digitOf(name)));
  byId("hand").ariaLabel = `Disc in hand: ${name ?? "none"}`;
}

/**
 * Such as "●●○○○ Rise in 2".
 * @param {number} dropsLeft
 * @param {number} levelDrops
 */
export function riseInWords(dropsLeft, levelDrops) {
  const pips = levelDrops > 8 ? "" : "●".repeat(dropsLeft).padEnd(levelDrops, "○");
  return `${pips} Rise in ${dropsLeft}`;
}
