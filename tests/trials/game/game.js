// Stands in for the app: seeded Hardcore or a Sequence deal, played by clicks, with rules written apart from drop7's.

/** @typedef {{shown: number, hidden: number}} Piece */
/** @typedef {{row: number[], drops: Piece[]}} Level */

const pause = Number(new URLSearchParams(location.search).get("pause") ?? 30);
let seed = Number(new URLSearchParams(location.search).get("seed") ?? 1);
const number = () => 1 + (seed = (seed * 48271) % 2147483647) % 7;
const gray = () => ({ shown: 8, hidden: number() });

/** @type {Level[] | null} Under Sequence, the level under way and those after it. */
let levels = null;
let isSkipping = false;
let underHand = 0;
/** @type {Piece[][]} */
let stacks = Array.from({ length: 7 }, () => [gray()]);
const state = globalThis.state = { digits: "", disc: number(), left: 5, drops: 5, score: 0, moves: 0, isOver: false };

function show() {
  state.digits = [6, 5, 4, 3, 2, 1, 0].map((y) => stacks.map((stack) => stack[y]?.shown ?? 0).join("")).join("");
  if (isSkipping) return;
  globalThis.draw(state.isOver ? null : state);
  return new Promise((resolve) => setTimeout(resolve, pause));
}

/**
 * @param {number} x
 * @param {number} y
 */
function bursts(x, y) {
  let [left, right] = [x, x];
  while (stacks[left - 1]?.[y]) left--;
  while (stacks[right + 1]?.[y]) right++;
  return [stacks[x].length, right - left + 1].includes(stacks[x][y].shown);
}

/** @param {number} wave */
async function cascade(wave) {
  await show();
  const gone = stacks.flatMap((stack, x) => stack.flatMap((piece, y) => (bursts(x, y) ? [{ piece, x, y }] : [])));
  if (!gone.length) return wave;
  state.score += gone.length * Math.floor(7 * (wave + 1) ** 2.5);
  for (const { x, y } of gone) {
    for (const piece of [stacks[x - 1]?.[y], stacks[x + 1]?.[y], stacks[x][y - 1], stacks[x][y + 1]]) {
      if (piece?.shown > 7) piece.shown = piece.shown === 8 ? 9 : piece.hidden;
    }
  }
  stacks = stacks.map((stack) => stack.filter((piece) => !gone.some((own) => own.piece === piece)));
  return cascade(wave + 1);
}

/** @param {number} column */
async function drop(column) {
  if (!state.disc || !(stacks[column]?.length < 7)) return;
  stacks[column].push({ shown: state.disc, hidden: underHand });
  Object.assign(state, { disc: 0, left: state.left - 1, moves: state.moves + 1 });
  const wave = await cascade(0);
  if (!stacks.flat().length) state.score += 70_000;
  state.isOver = !state.left && stacks.some((stack) => stack.length === 7);
  if (!state.left && !state.isOver) {
    levels?.shift();
    rise();
    state.score += levels ? 7_000 : 17_000;
    await cascade(wave);
    if (!stacks.flat().length) state.score += 70_000;
  }
  state.isOver ||= stacks.flat().length === 49;
  if (!state.isOver) deal();
  show();
}

function rise() {
  stacks.forEach((stack, x) => stack.unshift(levels ? { shown: 8, hidden: levels[0].row[x] } : gray()));
  state.left = state.drops = levels?.[0].drops.length ?? 5;
}

function deal() {
  ({ shown: state.disc, hidden: underHand } = levels?.[0].drops.shift() ?? { shown: number(), hidden: 0 });
}

/**
 * Starts a game of Sequence, and skips through `columns`, which count from 1. Returns the board after each.
 * @param {{deal: Level[], columns: number[]}} game
 */
globalThis.playSequence = async ({ deal: given, columns }) => {
  levels = given;
  stacks = stacks.map(() => []);
  Object.assign(state, { score: 0, moves: 0, isOver: false });
  rise();
  deal();
  isSkipping = true;
  const boards = [];
  for (const column of columns) {
    await drop(column - 1);
    boards.push(state.digits);
  }
  isSkipping = false;
  show();
  return boards;
};

addEventListener("click", ({ target, offsetX }) => {
  if (target instanceof HTMLCanvasElement) drop(Math.floor((offsetX * 740 / target.clientWidth - 20) / 100));
});
show();
