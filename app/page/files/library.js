// The list of kept games, to open or delete.

import { byId, make } from "./dom.js";
import { apply, on, onRefresh, tab } from "./game.js";
import { forget, games, movesOf, openGame } from "./store.js";

/** @param {import("./store.js").Stored} record */
function entry(record) {
  const when = new Date(record.saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const name = `${when}: ${record.session.mode}, ${movesOf(record)} moves`;
  const [item, open, remove] = [make("li"), make("button", name), make("button", "Delete")];
  const isOnScreen = record.id === openGame(tab())?.id;
  open.ariaCurrent = isOnScreen ? "true" : null;
  remove.disabled = isOnScreen;
  on(open, () => apply({ session: record.session }, { ...record, record }));
  on(remove, () => {
    if (confirm(`Delete the game of ${name}?`)) forget(record.id);
    list();
  });
  item.append(open, remove);
  return item;
}

function list() {
  if (byId("library").matches("[open]")) byId("games").replaceChildren(...games(tab()).map(entry));
}

byId("library").addEventListener("toggle", list);
onRefresh(list);
