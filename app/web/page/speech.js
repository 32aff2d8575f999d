// Speaks each advised column, for a player whose eyes are on the game.

import { byId } from "./dom.js";
import { game } from "./game.js";

const button = byId("speak");
let lastSaid = "";
let lastAdded = "";

/** @param {string} text */
const utter = (text) => speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" }));

/** @param {string} text */
function say(text) {
  speechSynthesis.cancel();
  utter(text);
}

/**
 * Speaks once for a position, and again only if the advice changes.
 * @param {number} column
 * @param {string} [condition] Words to follow the column.
 */
export function announce(column, condition = "") {
  const news = [game.session.inputs.length, game.view?.grid, column].join();
  if (button.ariaPressed === "true" && news !== lastSaid) say(`Column ${column}${condition}`);
  lastSaid = news;
}

/**
 * Speaks once after the last column that was announced.
 * @param {string} text
 */
export function announceAlso(text) {
  if (button.ariaPressed === "true" && lastAdded !== lastSaid) utter(text);
  lastAdded = lastSaid;
}

button.hidden = !("speechSynthesis" in globalThis);
button.addEventListener("click", () => {
  button.ariaPressed = String(button.ariaPressed !== "true");
  // An iPhone lets a page speak only once it has spoken in answer to a tap.
  if (button.ariaPressed === "true") say(game.advised ? `Column ${game.advised}` : "Ready");
});
