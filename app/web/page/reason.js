// Words a reason, with its discs drawn as discs and lettered as they are on the board.

import { inlineDisc } from "./discs.js";
import { make } from "./dom.js";

/** @typedef {{cell: number | null, disc: string, predicate: string}} Remark With no cell, it is of the disc in hand. */
/** @typedef {{pattern: string | null, title: string | null, sign: Remark | null, fates: Remark[],
 *   risk: string | null}} Reason */

/** @param {Reason | null} [reason] */
const remarksOf = (reason) => (reason ? [...(reason.sign ? [reason.sign] : []), ...reason.fates] : []);

/**
 * A letter for each disc that is marked, by its cell. The disc in hand gets an arrow.
 * @param {Reason | null} [reason]
 */
export function lettersOf(reason) {
  const cells = new Set(remarksOf(reason).flatMap((own) => own.cell ?? []));
  /** @type {Map<number | null, string>} */
  const letters = new Map([...cells].map((cell, at) => [cell, "ABC"[at]]));
  return letters.set(null, "↓");
}

/**
 * @param {HTMLElement} box
 * @param {Reason | null | undefined} reason
 * @param {{subject?: string, otherwise?: string | null}} words What the reason is about, and a sentence for when it has no remark.
 */
export function showReason(box, reason, { subject, otherwise }) {
  const letters = lettersOf(reason);
  const remarks = remarksOf(reason);
  const lines = [...new Set(remarks.map((own) => own.cell))].map((cell) => {
    const alike = remarks.filter((own) => own.cell === cell);
    const line = make("p");
    line.append(
      make("span", { className: "letter", textContent: letters.get(cell) }),
      cell === null ? " The dropped " : " This ",
      inlineDisc(alike[0].disc),
      ` ${alike.map((own) => own.predicate).join(". It ")}.`,
    );
    return line;
  });
  if (reason?.risk) lines.push(make("p", reason.risk));
  if (!lines.length) return box.replaceChildren(...(otherwise ? [make("p", otherwise)] : []));
  const title = reason?.title && reason.title[0].toLowerCase() + reason.title.slice(1);
  box.replaceChildren(make("b", [subject, title].filter(Boolean).join(": ")), ...lines);
}
