// Draws the game as it stands: the board, the clock, the keypad and the fields.

import { disc, draw, drawHand, mark, nameOf } from "./board.js";
import { buttons, showAdvice } from "./columns.js";
import { byId, field, grouped, make } from "./dom.js";
import { game, onRefresh } from "./game.js";

/** @param {string} id */
const keypad = (id) =>
  [..."1234567890"].map((digit) => {
    const key = make("button", { value: digit, ariaLabel: nameOf(digit) });
    key.append(disc(digit));
    return byId(id).appendChild(key);
  });

export const keys = keypad("keypad");
export const nextKeys = keypad("next-keys");

/**
 * Shows the keys for whatever a cell can hold, or else those for a disc in hand.
 * @param {HTMLButtonElement[]} row
 * @param {boolean} isForCell
 */
export function showKeys(row, isForCell) {
  const inHand = game.session.mode === "hardcore" ? /[1-7]/ : /[1-8]/;
  for (const key of row) key.hidden = !isForCell && !inHand.test(key.value);
}

/** @type {EventTarget | null} A field with unfinished typing, which a redraw must leave alone. */
let typedIn = null;
addEventListener("input", ({ target }) => typedIn = target);
for (const end of ["change", "focusout"]) addEventListener(end, () => typedIn = null);

onRefresh((view) => {
  const { session, draft } = game;
  const { need, cell } = view.prompt;
  draw(view.grid);
  drawHand(view.disc);
  showAdvice(null);
  for (const name of /** @type {const} */ (["asked", "selected", "bursting", "hit"])) mark(name, () => false);
  mark("slip", (at) => need === "correction" && at === cell && draft === null);
  byId("table").dataset.need = draft === null ? need : "board";
  byId("prompt").textContent = view.message;
  const pips = view.level_drops > 8 ? "" : "●".repeat(view.drops_left).padEnd(view.level_drops, "○");
  byId("rise").textContent = `${pips} Rise in ${view.drops_left}`;
  byId("score").textContent = `Level ${view.level} · ${grouped(view.score)} points`;
  buttons.forEach((button, at) => button.disabled = view.grid[at] !== "0");
  showKeys(keys, draft !== null);
  const pressed = { edit: draft !== null, hint: game.hint, autoplay: game.autoplay, watch: game.watching };
  for (const [id, isOn] of Object.entries(pressed)) byId(id).ariaPressed = String(isOn);
  const seed = session.real_deal ? "" : session.seed ?? "";
  const fields = { mode: session.mode, seed, level: view.level, "drops-left": view.drops_left, points: view.score };
  for (const [id, value] of Object.entries(fields)) {
    if (field(id) !== typedIn) field(id).value = String(value);
  }
  document.body.classList.toggle("real-deal", Boolean(session.real_deal));
  byId("learned").textContent = view.corrections.length
    ? `The app's deal differs from the recorded one: ${view.corrections.join(", ")}. The plan goes by that.`
    : "";
  byId("unlearn").hidden = !view.corrections.length;
  byId("to-plan").hidden = session.mode !== "sequence";
  // A link that is passed on must not carry the secret in the query.
  field("link").value = location.origin + location.pathname + location.hash;
});
