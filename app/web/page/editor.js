// Entering a board. It is a draft until it is finished, so nothing is wrong on the way.

import { ownTab } from "./browser-storage.js";
import { byId, field, make, numberIn } from "./dom.js";
import { linkOf } from "./link.js";
import { apply, game, isFollowing, on, onRefresh, refresh, tab, wholeLine } from "./game.js";
import { board } from "./stage.js";

const OPENING = "8888888".padStart(49, "0");
/** Holds the draft of this browser tab, so that a reload loses nothing. */
const DRAFT = "drop7.v1.draft";
const MOST_UNDOS = 200;

/** @typedef {{draft: string, cursor: number, climbs: boolean, doubts: number[]}} Snapshot */

const editor = {
  /** The cell that has the keyboard, and that editing changes. */
  cursor: 42,
  /** Whether the cursor climbs from the floor, until the player moves it. Then it goes as text does. */
  climbs: true,
  /** Whether it is a new game's, and the player has yet to choose how to enter that. */
  isFirst: false,
  /** @type {number[]} Cells of a picture that could not be read. */
  doubts: [],
  /** @type {((cell: number, digit: string) => Promise<void>) | null} Hears each entry. */
  onEntry: null,
  /** @type {Snapshot[]} The draft before each entry. */
  past: [],
  /** @type {Snapshot[]} The draft after each entry that was undone. */
  undone: [],
};

/** @returns {Snapshot} */
const snapshot = () => ({
  draft: game.draft ?? "",
  cursor: editor.cursor,
  climbs: editor.climbs,
  doubts: editor.doubts,
});

/** @param {Snapshot} state */
function restore({ draft, ...place }) {
  Object.assign(editor, place);
  game.draft = draft;
  refresh();
}

/** @param {"past" | "undone"} direction */
export const canStep = (direction) => game.draft !== null && editor[direction].length > 0;

/**
 * Undoes an entry, or makes it again.
 * @param {"past" | "undone"} direction
 */
export function stepDraft(direction) {
  const state = editor[direction].pop();
  if (!state) return;
  editor[direction === "past" ? "undone" : "past"].push(snapshot());
  restore(state);
}

/** Read before the game is drawn, which forgets it. */
export const keptDraft = () => ownTab.read(DRAFT);

/**
 * Goes on with a draft, if it was of the position on screen.
 * @param {{link: string, now: Snapshot, past: Snapshot[], undone: Snapshot[]} | null} kept
 */
export function resumeDraft(kept) {
  if (!kept || !game.view || kept.link !== linkOf(game.session, game.view)) return;
  Object.assign(editor, { past: kept.past, undone: kept.undone, onEntry: null });
  restore(kept.now);
}

export const cursor = () => editor.cursor;

/**
 * The next cell that can hold a disc, row by row from the floor.
 * @param {string} grid
 * @param {number} at
 */
function above(grid, at) {
  const order = Array.from({ length: 49 }, (_, place) => 7 * (6 - Math.floor(place / 7)) + place % 7);
  return order.slice(order.indexOf(at) + 1).find((cell) => cell >= 42 || grid[cell + 7] !== "0") ?? at;
}

/**
 * @param {string} grid
 * @param {Partial<typeof editor>} [options]
 */
export function edit(grid, options = {}) {
  const first = options.doubts?.[0] ?? game.view?.prompt.cell ?? (grid === OPENING ? 35 : 42);
  const afresh = { cursor: first, climbs: true, isFirst: false, doubts: [], onEntry: null, past: [], undone: [] };
  Object.assign(editor, afresh, options);
  game.draft = grid;
  refresh();
  scrollTo(0, 0);
}

/** @param {number} at */
export function moveCursor(at) {
  editor.cursor = (at + 49) % 49;
  editor.climbs &&= at >= 35 && game.draft !== null;
  showCursor();
}

function showCursor() {
  board.cells.forEach((cell, at) => cell.tabIndex = at === editor.cursor ? 0 : -1);
  board.mark("selected", (at) => game.draft !== null && at === editor.cursor);
  if (byId("board").contains(document.activeElement)) board.cells[editor.cursor].focus();
}

/** @param {string} digit */
export async function enter(digit) {
  const { cursor, onEntry } = editor;
  Object.assign(editor, { past: [...editor.past, snapshot()].slice(-MOST_UNDOS), undone: [] });
  const draft = game.draft = `${game.draft?.slice(0, cursor)}${digit}${game.draft?.slice(cursor + 1)}`;
  editor.doubts = editor.doubts.filter((at) => at !== cursor);
  editor.cursor = editor.doubts[0] ?? (editor.climbs ? above(draft, cursor) : Math.min(cursor + 1, 48));
  refresh();
  await onEntry?.(cursor, digit);
}

/** @param {number} [dropsLeft] */
export async function finish(dropsLeft) {
  const { draft, view } = game;
  if (draft === null || !view) return;
  if (editor.doubts.length) throw new Error("Give each cell that is marked ? its disc first.");
  const clock = dropsLeft ? [{ clock: { level: view.level, drops_left: dropsLeft } }] : [];
  await apply({ replay: [...(draft === view.grid ? [] : [{ board: draft }]), ...clock] });
}

const chips = [1, 2, 3, 4, 5].map((count) => {
  const chip = make("button", { textContent: String(count), ariaLabel: `Finish, with the rise in ${count}` });
  on(chip, () => finish(count));
  return byId("rise-choices").appendChild(chip);
});
on("done", () => finish(numberIn("setup-drops")));

on("way-board", () => {
  editor.isFirst = false;
  refresh();
  board.cells[editor.cursor].focus();
});
on("way-play", () => location.hash = "#play");

onRefresh((view) => {
  const { past, undone } = editor;
  if (tab() !== "advise") return;
  ownTab.write(DRAFT, game.draft && { link: linkOf(game.session, view), now: snapshot(), past, undone });
});

onRefresh((view) => {
  const { draft, session } = game;
  const isUntouched = draft === OPENING && !wholeLine().length && editor.isFirst && !editor.past.length &&
    !game.watching;
  byId("ways").hidden = !isUntouched;
  showCursor();
  if (draft === null || !isFollowing()) return;
  board.draw(draft);
  board.mark("asked", (at) => editor.doubts.includes(at));
  const isShort = view.level_drops <= chips.length;
  byId("rise-choices").hidden = !isShort;
  byId("setup-long").hidden = isShort;
  field("setup-mode").value = session.mode;
  field("setup-drops").value = String(view.drops_left);
  byId("prompt").textContent = editor.doubts.length
    ? `What is in the marked cell?${editor.onEntry ? " One answer teaches drop7 this look." : ""}`
    : "Tap in the discs from the floor up. Then give the drops until the rise.";
});
