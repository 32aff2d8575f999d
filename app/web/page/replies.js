// Shows the best reply to each disc that may come after the advised drop.

import { digitOf, disc, smallBoard } from "./discs.js";
import { byId, make } from "./dom.js";

/** @typedef {{grid: string, is_certain: boolean, replies: {disc: string, column: number}[]}} Next */

/** @param {Next | null} [next] */
export function showReplies(next) {
  byId("replies").hidden = !next;
  if (!next) return;
  const list = make("ul");
  for (const reply of next.replies) {
    const item = list.appendChild(make("li"));
    item.append(disc(digitOf(reply.disc)), make("span", `↓${reply.column}`));
    item.ariaLabel = `${reply.disc} in column ${reply.column}`;
  }
  const board = next.is_certain ? "It leaves this board." : "It may leave this board.";
  const caption = make("figcaption", `${board} The best column there for each next disc:`);
  byId("replies").replaceChildren(caption, smallBoard(next.grid), list);
}
