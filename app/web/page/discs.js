// Draws discs, alone or in a small board. A digit is 0 for no disc, 1 to 7, 8 for a solid gray, or 9 for a cracked one.

import { make } from "./dom.js";

const NAMES = ["empty", "1", "2", "3", "4", "5", "6", "7", "solid gray", "cracked gray"];
/** @type {Record<string, string>} */
const GRAY_DIGITS = { gray: "8", cracked: "9" };

/** @param {string} digit */
export const nameOf = (digit) => NAMES[Number(digit)] ?? "a number";

/** @param {string | null} name A disc as the rules name it, or none. */
export const digitOf = (name) => (name ? GRAY_DIGITS[name] ?? name : "0");

/** @param {string} digit */
export function disc(digit) {
  const shape = make("span", { className: "disc", textContent: /[1-7?]/.test(digit) ? digit : "" });
  shape.dataset.digit = digit;
  return shape;
}

/**
 * A disc within a line of text.
 * @param {string} name
 */
export function inlineDisc(name) {
  const digit = digitOf(name);
  const shape = Object.assign(disc(digit), { role: "img", ariaLabel: `disc ${nameOf(digit)}` });
  shape.classList.add("inline");
  return shape;
}

/** @param {string} grid */
export function smallBoard(grid) {
  const picture = make("span", { className: "small-board", role: "img", ariaLabel: [...grid].map(nameOf).join(", ") });
  for (const digit of grid) picture.appendChild(make("span")).append(disc(digit));
  picture.dataset.grid = grid;
  return picture;
}
