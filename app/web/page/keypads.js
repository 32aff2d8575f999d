// Advise's two rows of keys: one for the disc in hand, and one for a cell. Neither ever moves or changes its
// meaning. A row that is not asked for is disabled.

import { disc, nameOf } from "./discs.js";
import { byId, make } from "./dom.js";
import { game } from "./game.js";

/**
 * @param {string} id
 * @param {string} digits
 */
const keypad = (id, digits) =>
  [...digits].map((digit) => {
    const key = make("button", { value: digit, ariaLabel: nameOf(digit) });
    key.append(disc(digit));
    return byId(id).appendChild(key);
  });

export const discKeys = keypad("disc-keys", "12345678");
export const cellKeys = keypad("cell-keys", "1234567890");

/**
 * @param {"disc" | "cell" | null} asked The row to enable.
 * @param {string} [title] Goes over that row, or with none over the first.
 */
export function offerKeys(asked, title = "Next disc") {
  byId("keypads").dataset.asked = asked ?? "";
  byId("disc-title").textContent = asked === "cell" ? "Next disc" : title;
  byId("cell-title").textContent = asked === "cell" ? title : "Marked cell";
  discKeys.forEach((key) => key.disabled = asked !== "disc");
  cellKeys.forEach((key) => key.disabled = asked !== "cell");
  discKeys[7].hidden = game.session.mode === "hardcore";
}
