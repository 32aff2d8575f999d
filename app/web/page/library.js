// Games: the player's progress, and the list of kept games, to open or delete.

import { askCoach } from "./api.js";
import { byId, counted, grouped, inThousands, make, percent, report } from "./dom.js";
import { on, tab } from "./game.js";
import { gameName } from "./modes.js";
import { lineOf, movesOf } from "./records.js";
import { forget, ratingOf, tabOf, turnTo } from "./saved-games.js";
import * as store from "./store.js";
import { showTrend } from "./trend.js";

/** @typedef {import("./records.js").Stored} Stored */

const GAMES_A_PAGE = 20;
let mostListed = GAMES_A_PAGE;

/** @param {Stored} record */
export function openRecord(record) {
  turnTo(tabOf(record.session), record);
  location.hash = tabOf(record.session);
}

/** @param {Stored} record */
function entry(record) {
  const when = new Date(record.saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const skill = ratingOf(record);
  const facts = [
    when,
    counted(movesOf(record), "move"),
    // A rating from before moves were counted may rest on very few.
    skill?.rated_moves && skill.rating && `rating ${inThousands(skill.rating)}`,
    typeof skill?.error_rate === "number" && `error rate ${percent(skill.error_rate)}`,
  ];
  const name = gameName(record.session);
  // A followed game that took a board from outside has only the points since.
  const isScoreKnown = !lineOf(record).some((input) => "board" in input);
  const [item, open] = [make("li"), make("button")];
  const remove = make("button", { textContent: "✕", ariaLabel: "Delete" });
  open.append(
    make("b", name),
    make("b", isScoreKnown ? grouped(record.score ?? 0) : ""),
    make("span", facts.filter(Boolean).join(" · ")),
  );
  on(open, () => openRecord(record));
  on(remove, async () => {
    if (confirm(`Delete the game of ${when} (${name})?`)) await forget(record);
    list();
  });
  item.append(open, remove);
  return item;
}

/** @param {Stored[]} records */
async function showCosts(records) {
  const costs = records.flatMap((record) => ratingOf(record)?.costs ?? []);
  /** @type {{pattern: string | null, name: string, errors: number, part: number}[]} */
  const rows = costs.length ? await askCoach({ costs }) : [];
  byId("patterns").hidden = !rows.length;
  byId("costs").replaceChildren(...rows.map(({ name, errors, part }) => {
    const item = make("li");
    const bar = make("progress", { value: part, ariaLabel: `${name}: part of the points given away` });
    item.append(make("b", name), make("span", `${percent(part)} · ${counted(errors, "error")}`), bar);
    return item;
  }));
  const worst = rows.find((row) => row.pattern);
  Object.assign(
    byId("games-next"),
    worst
      ? { href: `#train/${worst.pattern}`, textContent: `Train on it: ${worst.name.toLowerCase()}` }
      : { href: "#play", textContent: "Play a game" },
  );
}

export function list() {
  if (tab() !== "games") return;
  const records = store.latestFirst().filter((record) => lineOf(record).length);
  byId("games-title").textContent = records.length ? `Your games (${grouped(records.length)})` : "No games yet";
  byId("game-list").replaceChildren(...records.slice(0, mostListed).map(entry));
  byId("more-games").hidden = records.length <= mostListed;
  showTrend(records);
  showCosts(records).catch(report);
}

export function showLibrary() {
  list();
  // Another device may have played since.
  if (tab() === "games" && !document.hidden) store.synchronise().then(list, report);
}

on("more-games", () => {
  mostListed *= 2;
  list();
});
document.addEventListener("visibilitychange", showLibrary);
addEventListener("rated", list);
