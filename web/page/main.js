// Turns taps and keys into inputs, and the link into a tab.

import { cells, disc, nameOf } from "./board.js";
import { showCluster } from "./cluster.js";
import { buttons } from "./columns.js";
import { byId, field, make, report } from "./dom.js";
import { apply, enqueue, game, isFollowing, refresh, showCursor, stopSearch } from "./game.js";
import { closeReview, leavePastMove, review } from "./review.js";
import { isUnderWay, load } from "./store.js";

/** @type {Record<string, string>} */
const DIGIT_OF_KEY = { x: "8", "#": "8", g: "8", "*": "9", ".": "0", delete: "0", backspace: "0" };
/** @type {Record<string, number>} */
const STEP_OF_KEY = { arrowleft: -1, arrowright: 1, arrowup: -7, arrowdown: 7 };
/** @type {Record<string, string>} */
const BUTTON_OF_KEY = { u: "undo", e: "edit", h: "hint", a: "autoplay" };

const tab = () => document.body.dataset.tab;
const edits = () => game.edit && isFollowing();
const mayGiveUp = () => !isUnderWay(game.view) || confirm("Give up this game's score and undo history?");
const mayFollowLink = () => confirm("Give up your game in progress for the one in this link?");
const randomSeed = () => 1 + Math.floor(Math.random() * 999_999);

/** @param {import("./api.js").Session} session */
function start(session) {
  closeReview();
  leavePastMove();
  return apply({ session });
}

/** @param {string} mode */
function newGame(mode) {
  game.edit = tab() === "advise";
  return start({ mode, seed: tab() === "play" ? randomSeed() : null, inputs: [] });
}

/** @param {number} at */
function moveCursor(at) {
  game.cursor = (at + 49) % 49;
  showCursor();
  if (byId("board").contains(document.activeElement)) cells[game.cursor].focus();
}

/** @param {number} column */
async function drop(column) {
  if (leavePastMove()) return;
  game.edit &&= !isFollowing();
  await apply({ input: { column } });
}

/**
 * A disc means whatever is being asked for.
 * @param {string} digit
 */
async function choose(digit) {
  const { view } = game;
  if (edits() && view) {
    await apply({ input: { board: view.grid.slice(0, game.cursor) + digit + view.grid.slice(game.cursor + 1) } });
    moveCursor(game.cursor + 1);
  } else if (view?.prompt.need === "number") {
    if (/[1-7]/.test(digit)) await apply({ input: { number: Number(digit) } });
  } else if (isFollowing() && /[1-8]/.test(digit)) {
    await apply({ input: { disc: digit === "8" ? "gray" : digit } });
  }
}

/** @param {string} text */
async function paste(text) {
  await apply({ text });
  game.edit = game.view?.prompt.need === "correction";
  refresh();
}

/**
 * @param {HTMLElement} element
 * @param {() => unknown} action
 */
function on(element, action) {
  element.addEventListener(element.matches("input, select") ? "change" : "click", () => enqueue(action));
}

buttons.forEach((button, at) => on(button, () => drop(at + 1)));
cells.forEach((cell, at) =>
  on(cell, () => {
    moveCursor(at);
    const need = game.view?.prompt.need;
    if (need === "column" && !edits()) return drop((at % 7) + 1);
    if (need === "correction") game.edit = true;
    if (need === "correction") refresh();
  })
);
for (const digit of "1234567890") {
  const key = Object.assign(make("button"), { value: digit, ariaLabel: nameOf(digit) });
  key.append(disc(digit));
  on(byId("keypad").appendChild(key), () => choose(digit));
}
for (const name of /** @type {const} */ (["edit", "hint", "autoplay"])) {
  on(byId(name), () => {
    game[name] = !game[name];
    if (!leavePastMove()) refresh();
  });
}
on(byId("undo"), () => {
  game.autoplay = false;
  return start({ ...game.session, inputs: game.session.inputs.slice(0, -1) });
});
on(byId("new"), () => mayGiveUp() && newGame(game.session.mode));
on(byId("start-review"), () => void review().catch(report));
on(byId("read"), () => paste(field("text").value));
on(byId("seed"), () => {
  const seed = Math.abs(Math.trunc(Number(field("seed").value)));
  return mayGiveUp() ? start({ mode: game.session.mode, seed, inputs: [] }) : refresh();
});
on(byId("mode"), () => {
  const { session, view } = game;
  if (!mayGiveUp()) return refresh();
  const disc = view?.disc && view.disc !== "gray" ? [{ disc: view.disc }] : [];
  const inputs = isFollowing() && view ? [{ board: view.grid }, ...disc] : [];
  return start({ mode: field("mode").value, seed: session.seed, inputs });
});
on(byId("level"), () => apply({ input: { clock: { level: Number(field("level").value), drops_left: null } } }));
on(byId("drops-left"), () => {
  const clock = { level: game.view?.level ?? 1, drops_left: Number(field("drops-left").value) };
  return apply({ input: { clock } });
});
byId("link").addEventListener("focus", () => field("link").select());

/** @param {Event} event */
const isForGame = ({ target }) =>
  tab() !== "cluster" && !(target instanceof Element && target.matches("input, select, textarea"));

document.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text");
  if (text && isForGame(event) && isFollowing()) enqueue(() => paste(text));
});

document.addEventListener("keydown", (event) => {
  if (!isForGame(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const digit = /^\d$/.test(key) ? key : DIGIT_OF_KEY[key];
  if (digit) {
    const isColumn = () => !edits() && game.view?.prompt.need === "column" && /[1-7]/.test(digit);
    enqueue(() => (isColumn() ? drop(Number(digit)) : choose(digit)));
  } else if (key in STEP_OF_KEY && (edits() || byId("board").contains(document.activeElement))) {
    enqueue(() => moveCursor(game.cursor + STEP_OF_KEY[key]));
  } else if (key in BUTTON_OF_KEY && byId(BUTTON_OF_KEY[key]).offsetParent) {
    byId(BUTTON_OF_KEY[key]).click();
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
  stopSearch();
  Object.assign(game, { autoplay: false, edit: false });
  if (tab() === "cluster") return showCluster();
  try {
    const session = load(link, mayFollowLink);
    await (session ? start(session) : newGame("hardcore"));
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
follow();
