// Loads the page's parts, and turns the link into a tab.

// These draw in the order in which they are imported.
import "./table.js";
import { edit, keptDraft, resumeDraft } from "./editor.js";
import "./endings.js";
import "./review.js";
import "./advice.js";
import "./moves.js";
import "./coach.js";
import "./game-over.js";
import "./preview.js";
import "./controls.js";
import "./keyboard.js";
import "./files.js";
import "./settings.js";
import "./share.js";
import "./watch.js";
import { byId } from "./dom.js";
import { apply, enqueue, game, isFollowing, stopThinking, tab } from "./game.js";
import { endHelp } from "./helped.js";
import { useSharedPicture } from "./install.js";
import { showLibrary } from "./library.js";
import { showLink } from "./link.js";
import { dealNewGame, followNewGame } from "./new-game.js";
import { preferences } from "./preferences.js";
import { load } from "./saved-games.js";
import { closeSheets, openSheet } from "./sheets.js";
import { synchronise } from "./store.js";
import { showTrain } from "./train.js";

async function startFirstGame() {
  if (tab() === "advise") return followNewGame();
  await dealNewGame(preferences());
  openSheet("new-game");
}

/** @param {string} link */
async function showGame(link) {
  try {
    const draft = keptDraft();
    const found = load(tab(), link);
    if (!found) return await startFirstGame();
    const { game: { session, future, shelved }, record } = found;
    const { view } = await apply({ session }, { future, shelved, record });
    if (isFollowing() && !session.inputs.length && !game.future.length) edit(view.grid, { isFirst: true });
    resumeDraft(draft);
  } catch (error) {
    // A broken link must not cost the stored game.
    await (link === `#${tab()}` ? startFirstGame() : showGame(`#${tab()}`));
    throw error;
  }
}

/** @param {string} hash */
async function route(hash) {
  const link = /^#(advise|play|train|games)(\/|$)/.test(hash) ? hash : "#advise";
  const [name, detail] = link.slice(1).split("/");
  document.body.dataset.tab = name;
  for (const anchor of document.querySelectorAll("nav a")) {
    anchor.ariaCurrent = anchor.getAttribute("href") === `#${name}` ? "page" : null;
  }
  stopThinking();
  closeSheets();
  endHelp();
  document.title = "drop7";
  byId("error").textContent = "";
  if (name === "train" || name === "games") showLink(link);
  if (name === "train") await showTrain(detail);
  else if (name === "games") showLibrary();
  else await showGame(link);
  if (hash === "#cluster") openSheet("cluster");
}

const follow = () => {
  const { hash } = location;
  enqueue(() => route(hash));
};
addEventListener("hashchange", follow);
addEventListener("pointerdown", () => byId("error").textContent = "");
enqueue(synchronise);
follow();
useSharedPicture();
