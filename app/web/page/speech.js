// Speaks each advised column, for a player whose eyes are on the game.

import { byId } from "./dom.js";
import { game } from "./game.js";

const button = byId("speak");
let lastSaid = "";

/** @param {string} text */
function say(text) {
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: "en" }));
}

/**
 * Speaks once for a position, and again only if the advice changes.
 * @param {number} column
 */
export function announce(column) {
  const news = [game.session.inputs.length, game.view?.grid, column].join();
  if (button.ariaPressed === "true" && news !== lastSaid) say(`Column ${column}`);
  lastSaid = news;
}

button.hidden = !("speechSynthesis" in globalThis);
button.addEventListener("click", () => {
  button.ariaPressed = String(button.ariaPressed !== "true");
  // An iPhone lets a page speak only once it has spoken in answer to a tap.
  if (button.ariaPressed === "true") say(game.advised ? `Column ${game.advised}` : "Ready");
});
