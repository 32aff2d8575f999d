// Dialogs. A button with `data-opens` opens one, and one in a menu or with `data-closes` closes its own.

import { byId, make } from "./dom.js";

/** @param {string} id */
export const sheet = (id) => /** @type {HTMLDialogElement} */ (byId(id));

export const isSheetOpen = () => document.querySelector("dialog[open]") !== null;

export const closeSheets = () => document.querySelectorAll("dialog").forEach((dialog) => dialog.close());

/**
 * The dialog hears "opening" first.
 * @param {string} id
 */
export function openSheet(id) {
  closeSheets();
  sheet(id).dispatchEvent(new Event("opening"));
  sheet(id).showModal();
}

for (const dialog of document.querySelectorAll("dialog")) {
  const close = make("button", { className: "close", textContent: "✕", ariaLabel: "Close" });
  const contents = make("div", { className: "contents" });
  close.dataset.closes = "";
  dialog.ariaLabel = dialog.querySelector("h2")?.textContent ?? null;
  contents.append(close, ...dialog.childNodes);
  dialog.append(contents);
}

addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  // The contents fill a dialog, so only its backdrop is the dialog itself.
  if (target.matches("dialog, [data-closes], .menu > *")) target.closest("dialog")?.close();
  const opens = target.closest("button")?.dataset.opens;
  if (opens) openSheet(opens);
});
