// Train: chooses the drills, from the player's mistakes or from the puzzles.

import { askCoach } from "./api.js";
import { byId, counted, field, report } from "./dom.js";
import { hasDrill, showDrill } from "./drill.js";
import { enqueue, on, onChange, tab, untilChange } from "./game.js";
import { prefer, preferences } from "./preferences.js";
import { ratingOf } from "./saved-games.js";
import * as store from "./store.js";
import { training } from "./training.js";
import { reviewEach, unreviewedGames } from "./unreviewed.js";

/**
 * @typedef {{source: "mistakes" | "puzzles", next: {key: string, drill: import("./training.js").Drill} | null,
 *   due: number, waiting: number, next_due: number | null, solved: number,
 *   patterns: {pattern: string, name: string}[]}} Deck
 */

/** The most games that one press reviews. */
const GAMES_A_PRESS = 10;

/** @type {{source: string | null, pattern: string | null}} With no source, mistakes come first and then puzzles. */
const choice = { source: null, pattern: null };

/** @param {number} time */
function inWords(time) {
  const minutes = Math.ceil((time - Date.now()) / 60_000);
  if (minutes < 60) return counted(minutes, "minute");
  return minutes < 36 * 60 ? counted(Math.round(minutes / 60), "hour") : counted(Math.round(minutes / 1440), "day");
}

/** @param {Deck} deck */
function promptFor({ source, next, waiting, solved }) {
  if (next) return source === "mistakes" ? "You erred here. Find the best column." : "Find the best column.";
  if (source === "puzzles") return "None of these puzzles is due. Choose other drills.";
  return waiting + solved
    ? "No mistake is due. Try some puzzles, or play a game."
    : "Play a game, and its mistakes come here.";
}

/** @param {Deck} deck */
function showDeck(deck) {
  const { source, due, waiting, next_due, solved, patterns } = deck;
  const later = next_due && `${waiting} to come back, the first in ${inWords(next_due)}`;
  const { difficulty } = preferences();
  const name = source === "mistakes" ? "Your mistakes" : `Puzzles, ${difficulty}`;
  const only = patterns.find(({ pattern }) => pattern === choice.pattern)?.name.toLowerCase();
  byId("deck").textContent = `${name}${only ? `, ${only}` : ""}: ${
    [`${due} to do`, later, `${solved} solved`].filter(Boolean).join(" · ")
  }.`;
  field("drill-source").value = source === "mistakes" ? source : difficulty;
  const options = patterns.map(({ pattern, name }) => new Option(name, pattern));
  byId("drill-pattern").replaceChildren(new Option("Any", ""), ...options);
  field("drill-pattern").value = choice.pattern ?? "";
  showDrill(deck.next ?? undefined, promptFor(deck));
}

async function showNext() {
  const { cards, taken_back } = training();
  const mistakes = [...taken_back, ...store.all().flatMap((record) => ratingOf(record)?.drills ?? [])];
  const { difficulty } = preferences();
  showDeck(await askCoach({ next_drill: { ...choice, difficulty, mistakes, cards, now: Date.now() } }));
}

function offerReviews() {
  const count = Math.min(unreviewedGames().length, GAMES_A_PRESS);
  Object.assign(byId("find-mistakes"), {
    hidden: !count,
    disabled: false,
    textContent: `Find the mistakes in ${counted(count, "more game")}`,
  });
}

async function findMistakes() {
  const records = unreviewedGames().slice(0, GAMES_A_PRESS);
  const signal = untilChange();
  field("find-mistakes").disabled = true;
  await enqueue(() => showDrill(undefined, "Finding your mistakes. Next gives a drill meanwhile."));
  await reviewEach(records, signal, (done) => {
    byId("find-mistakes").textContent = `Reviewing game ${done + 1} of ${records.length}…`;
  }).finally(offerReviews);
  choice.source = null;
  enqueue(() => tab() === "train" && !hasDrill() && showNext());
}

/** @param {string} [pattern] The only one to drill. */
export async function showTrain(pattern) {
  Object.assign(choice, { source: null, pattern: pattern || null });
  offerReviews();
  await showNext();
}

on("next-drill", showNext);
onChange("drill-source", (value) => {
  choice.source = value === "mistakes" ? value : "puzzles";
  if (value !== "mistakes") prefer({ difficulty: value });
  return showNext();
});
onChange("drill-pattern", (pattern) => {
  choice.pattern = pattern || null;
  return showNext();
});
byId("find-mistakes").addEventListener("click", () => findMistakes().catch(report));
addEventListener("rated", () => tab() === "train" && !field("find-mistakes").disabled && offerReviews());
