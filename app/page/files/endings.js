// Asks how a followed drop ended: which board it left, and then the numbers that are new on it.

import { draw, mark, smallBoard } from "./board.js";
import { byId, grouped, make } from "./dom.js";
import { editEnding } from "./editor.js";
import { apply, enqueue, game, isFollowing, on, onRefresh, refresh } from "./game.js";

/** @param {string} grid */
export async function chooseEnding(grid) {
  if (grid.includes("?")) {
    game.ending = grid;
    return refresh();
  }
  // A wrong number starts the questions again.
  game.ending = null;
  await apply({ settled: grid }).finally(refresh);
}

/** @param {number} column */
export async function drop(column) {
  const { view } = await apply({ input: { column } });
  if (view.endings?.length === 1) await chooseEnding(view.endings[0].grid);
}

/** @param {string} digit From 1 to 7. */
export function answer(digit) {
  const grid = game.ending?.replace("?", digit);
  return grid && chooseEnding(grid);
}

/**
 * @param {string} title
 * @param {import("./api.js").Ending[]} endings
 * @param {(grid: string) => unknown} choose
 */
function offer(title, endings, choose) {
  const top = Math.min(...endings.map(({ grid }) => grid.search(/[^0]|$/)), 42);
  byId("endings").hidden = false;
  byId("endings-title").textContent = title;
  byId("ending-choices").replaceChildren(
    ...endings.slice(0, 40).map(({ grid, chance, points }, at) => {
      const button = make("button");
      const odds = chance < 0.005 ? "under 1%" : `${Math.round(100 * chance)}%`;
      button.append(smallBoard(grid, 7 - Math.floor(top / 7)), make("span", `${odds}, +${grouped(points)}`));
      button.title = `Board ${at + 1}`;
      on(button, () => choose(grid));
      return button;
    }),
  );
  byId("ending-choices").scrollLeft = 0;
}

/** Offers the next disc and the advised column's endings at once, which saves tapping the column. */
export function offerAdvised() {
  const { advised, view } = game;
  const endings = (advised && view?.previews?.[advised - 1]?.endings) || [];
  byId("endings").hidden = true;
  byId("next").hidden = !advised || !isFollowing() || game.watching;
  byId("next-title").textContent = `Played column ${advised}? Tap what shows next:`;
  if (!advised || endings.length < 2 || !isFollowing() || game.watching) return;
  offer(
    `If column ${advised} left the first board, go on with its ? numbers. If another, tap that:`,
    endings,
    async (grid) => {
      await apply({ input: { column: advised } });
      await chooseEnding(grid);
    },
  );
}

on("no-ending", async () => {
  if (!game.view?.endings && game.advised) await apply({ input: { column: game.advised } });
  await editEnding();
});

onRefresh(({ endings }) => {
  const { ending } = game;
  byId("next").hidden = true;
  byId("endings").hidden = true;
  if (!endings || game.draft !== null) return;
  if (ending) {
    draw(ending);
    mark("asked", (at) => at === ending.indexOf("?"));
    byId("prompt").textContent = "Which number shows in the marked cell?";
  } else {
    byId("prompt").textContent = "Once it settles, which board is left?";
  }
  if (endings.length > 1) {
    offer("Likeliest first; ? is any number. The first needs no tap.", endings, chooseEnding);
  } else if (!ending) enqueue(() => game.view?.endings === endings && !game.ending && chooseEnding(endings[0].grid));
});
