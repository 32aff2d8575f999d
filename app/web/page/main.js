// Turns taps and keys into inputs, and the link into a tab.

// These draw in the order in which they are imported.
import { keys, nextKeys } from "./table.js";
import { cursor, edit, enter, finish, keptDraft, moveCursor, resumeDraft } from "./editor.js";
import { answer, drop, editEnding } from "./endings.js";
import "./advice.js";
import "./files.js";
import "./library.js";
import "./moves.js";
import "./preview.js";
import "./watch.js";
import { cells } from "./board.js";
import { showCluster } from "./cluster.js";
import { buttons } from "./columns.js";
import { byId, field, numberIn } from "./dom.js";
import { afresh, apply, enqueue, game, isFollowing, isOnPhone, on, refresh, start, stopThinking, tab } from "./game.js";
import { useSharedPicture } from "./install.js";
import { teacher } from "./picture.js";
import { useFile } from "./recording.js";
import { isRetrying, isReviewing, tryColumn } from "./review.js";
import { corrections, load, tabOf } from "./saved-games.js";
import { synchronise } from "./store.js";

/** @type {Record<string, string>} */
const DIGIT_OF_KEY = { x: "8", "#": "8", g: "8", "*": "9", ".": "0", delete: "0", backspace: "0" };
/** @type {Record<string, number>} */
const STEP_OF_KEY = { arrowleft: -1, arrowright: 1, arrowup: -7, arrowdown: 7 };
/** @type {Record<string, string>} */
const BUTTON_OF_KEY = {
  u: "undo",
  y: "redo",
  "[": "back",
  "]": "forward",
  p: "last-mistake",
  n: "next-mistake",
  e: "edit",
  h: "hint",
  a: "autoplay",
  r: "start-review",
};

/** @param {string} mode */
async function newGame(mode) {
  const seed = tab() === "play" ? 1 + Math.floor(Math.random() * 999_999) : null;
  const isReal = seed !== null && mode === "sequence";
  const usual = { mode, seed, real_deal: isReal, corrections: isReal ? corrections() : [], inputs: [] };
  const keepsRules = !isReal && tabOf(game.session) === tab();
  const { view } = await start(keepsRules ? afresh(usual) : { ...usual, seed: isReal ? 0 : seed });
  if (isFollowing()) edit(view.grid);
}

/**
 * A disc on the keypad, or its key, is whatever disc is being asked for. While a column is asked
 * for, it corrects the disc in hand.
 * @param {string} digit
 */
async function choose(digit) {
  if (game.draft !== null) return enter(digit);
  if (game.view?.endings) return answer(digit);
  if (!isFollowing() || !/[1-8]/.test(digit)) return;
  await apply({ input: { disc: digit === "8" ? "gray" : digit } });
}

/**
 * Says in one tap that the advice was followed, and what showed next.
 * @param {string} digit
 */
async function followAdvice(digit) {
  // A quick second tap may come after the first has made the move.
  if (game.view?.prompt.need === "column") {
    if (!game.advised) return;
    await drop(game.advised);
  }
  await choose(digit);
}

/** @param {number} column */
function play(column) {
  if (isRetrying()) return tryColumn(column);
  // A quick player's next tap may be waiting when the game ends.
  if (game.view?.prompt.need !== "nothing") return drop(column);
}

/** Whether the last key was C, so that a digit is a column. */
let namesColumn = false;

/** @param {string} key */
function type(key) {
  const isColumn = (namesColumn || !isFollowing() || isRetrying()) && /^[1-7]$/.test(key);
  namesColumn = key === "c";
  const asksColumn = game.draft === null && game.view?.prompt.need === "column";
  if (key === "enter") return asksColumn && game.advised && drop(game.advised);
  if (isColumn) return asksColumn && play(Number(key));
  if (key !== "c") return choose(key);
}

/** @param {string} text */
const paste = (text) => apply({ text });

/** @param {string} mode */
async function changeMode(mode) {
  const { view, draft } = game;
  if (!isFollowing() || !view) return newGame(mode);
  const disc = view.disc && view.disc !== "gray" ? [{ disc: view.disc }] : [];
  await start(afresh({ mode, inputs: [{ board: view.grid }, ...disc] }));
  game.draft = draft;
  refresh();
}

/**
 * A correction that leaves the editor as it is.
 * @param {import("./api.js").Input} input
 */
async function amend(input) {
  const { draft } = game;
  await apply({ input }).finally(() => {
    game.draft = draft;
    refresh();
  });
}

const editBoard = () => edit(game.view?.grid ?? "", { onEntry: teacher() });

/** @param {string} id */
const wholeNumberIn = (id) => Math.abs(Math.trunc(numberIn(id)));

buttons.forEach((button, at) => on(button, () => play(at + 1)));
keys.forEach((key) => on(key, () => choose(key.value)));
nextKeys.forEach((key) => on(key, () => followAdvice(key.value)));
cells.forEach((cell, at) =>
  on(cell, () => {
    const need = game.draft === null && game.view?.prompt.need;
    if (need === "correction") editBoard();
    moveCursor(at);
    if (need === "column") return play((at % 7) + 1);
  })
);
on("edit", () => {
  if (game.draft !== null) return finish();
  return game.view?.endings ? editEnding() : editBoard();
});
for (const name of /** @type {const} */ (["hint", "autoplay"])) {
  on(name, () => {
    game[name] = !game[name];
    refresh();
  });
}
on("new", () => newGame(game.session.mode));
on("unlearn", () => start({ ...game.session, corrections: [], unlearned: true, inputs: [] }));
on("read", () => paste(field("text").value));
on("seed", () => start(afresh({ seed: wholeNumberIn("seed") })));
for (const id of ["mode", "setup-mode"]) on(id, () => changeMode(field(id).value));
on("level", () => {
  const level = numberIn("level");
  const most = game.session.mode === "hardcore" ? 5 : Math.max(5, 31 - level);
  return amend({ clock: { level, drops_left: Math.min(game.view?.drops_left ?? most, most) } });
});
on("drops-left", () => amend({ clock: { level: game.view?.level ?? 1, drops_left: numberIn("drops-left") } }));
on("points", () => amend({ score: wholeNumberIn("points") }));
byId("link").addEventListener("focus", () => field("link").select());

/** @param {Event} event */
const isForGame = ({ target }) =>
  tab() !== "cluster" && !(target instanceof Element && target.matches("input, select, textarea"));

document.addEventListener("paste", (event) => {
  const [text, file] = [event.clipboardData?.getData("text"), event.clipboardData?.files[0]];
  if (file && isOnPhone()) enqueue(() => useFile(file));
  else if (text && tab() === "advise" && isForGame(event)) enqueue(() => paste(text));
});
document.addEventListener("dragover", (event) => isOnPhone() && event.preventDefault());
document.addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file || !isOnPhone()) return;
  event.preventDefault();
  enqueue(() => useFile(file));
});

document.addEventListener("keydown", (event) => {
  if (!isForGame(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const digit = /^\d$/.test(key) ? key : DIGIT_OF_KEY[key];
  const isOnControl = event.target instanceof Element && event.target.matches("button, a, summary");
  if (digit || key === "c" || (key === "enter" && !isOnControl)) {
    enqueue(() => type(digit ?? key));
  } else if (isReviewing() && game.draft === null && (key === "arrowleft" || key === "arrowright")) {
    byId(key === "arrowleft" ? "back" : "forward").click();
  } else if (key in STEP_OF_KEY && (game.draft !== null || byId("board").contains(document.activeElement))) {
    enqueue(() => moveCursor(cursor() + STEP_OF_KEY[key]));
  } else if (key in BUTTON_OF_KEY && byId(BUTTON_OF_KEY[key]).offsetParent) {
    byId(BUTTON_OF_KEY[key]).dispatchEvent(new Event("click"));
  } else {
    return;
  }
  event.preventDefault();
});

/** @param {string} hash */
async function route(hash) {
  const link = /^#(advise|play|cluster)(\/|$)/.test(hash) ? hash : "#advise";
  document.body.dataset.tab = link.slice(1).split("/")[0];
  for (const anchor of document.querySelectorAll("nav a")) {
    anchor.ariaCurrent = anchor.getAttribute("href") === `#${tab()}` ? "page" : null;
  }
  document.body.classList.toggle("game", tab() !== "cluster");
  stopThinking();
  game.autoplay = false;
  if (tab() === "cluster") return showCluster();
  try {
    const draft = keptDraft();
    const found = load(tab(), link);
    if (!found) return await newGame("hardcore");
    const { game: { session, future, shelved }, record } = found;
    const { view } = await apply({ session }, { future, shelved, record });
    if (isFollowing() && !session.inputs.length && !game.future.length) edit(view.grid);
    resumeDraft(draft);
  } catch (error) {
    // A broken link must not cost the stored game.
    await (link === `#${tab()}` ? newGame("hardcore") : route(`#${tab()}`));
    throw error;
  }
}

const follow = () => {
  const { hash } = location;
  enqueue(() => route(hash));
};
addEventListener("hashchange", follow);
setInterval(() => tab() === "cluster" && !document.hidden && showCluster(), 1000);
enqueue(synchronise);
follow();
useSharedPicture();
