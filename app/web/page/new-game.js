// Starts games: a followed one, a dealt one by the player's choices, or the day's.

import { byId, field } from "./dom.js";
import { edit } from "./editor.js";
import { afresh, apply, game, on, start, tab } from "./game.js";
import { endHelp } from "./helped.js";
import { dailySeed, dayOf } from "./modes.js";
import { prefer, preferences } from "./preferences.js";
import { corrections, games, tabOf } from "./saved-games.js";
import { openSheet } from "./sheets.js";

const randomSeed = () => 1 + Math.floor(Math.random() * 999_999);

/** Keeps the rules of the followed game on screen, if there is one. */
export async function followNewGame() {
  const { view } = await start(
    tabOf(game.session) === "advise" ? afresh() : { mode: "hardcore", seed: null, inputs: [] },
  );
  edit(view.grid, { isFirst: true });
}

/** @param {{mode: string, opening?: string, gray_chance?: number}} rules */
export function dealNewGame({ mode, opening, gray_chance }) {
  endHelp();
  if (mode === "sequence") return start({ mode, seed: 0, real_deal: true, corrections: corrections(), inputs: [] });
  return start({ mode, opening, gray_chance, seed: randomSeed(), helped: false, inputs: [] });
}

/** A day has one game, so one that was begun is opened again. */
function playDaily() {
  endHelp();
  const seed = dailySeed(new Date());
  const record = games("play").find(({ session }) => session.seed === seed && dayOf(session));
  if (record) return apply({ session: record.session }, { ...record, record });
  return start({ mode: "hardcore", opening: "scattered", seed, helped: false, inputs: [] });
}

/** The app's Sequence game has one opening, and follows a plan. */
function showChoices() {
  for (const id of ["new-opening", "new-coach"]) field(id).disabled = field("new-mode").value === "sequence";
}

byId("new-game").addEventListener("opening", () => {
  const { mode, opening, coach } = preferences();
  field("new-mode").value = mode;
  field("new-opening").value = opening;
  field("new-coach").checked = coach;
  showChoices();
});
byId("new-mode").addEventListener("change", showChoices);
byId("new-coach").addEventListener("change", () => prefer({ coach: field("new-coach").checked }));

on("new", () => (tab() === "play" ? openSheet("new-game") : followNewGame()));
on("again", () => (tab() === "play" ? dealNewGame(game.session) : followNewGame()));
on("start", () => {
  prefer({ mode: field("new-mode").value, opening: field("new-opening").value });
  return dealNewGame(preferences());
});
on("daily", playDaily);
on("unlearn", () => start({ ...game.session, corrections: [], unlearned: true, inputs: [] }));
