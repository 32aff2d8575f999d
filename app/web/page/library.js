// The list of kept games, to open or delete.

import { byId, grouped, make, percent } from "./dom.js";
import { apply, game, on, onRefresh, tab } from "./game.js";
import { forget, games, openGame, ratingOf } from "./saved-games.js";
import { showTrend } from "./trend.js";
import { movesOf } from "./records.js";

/** @param {import("./records.js").Stored} record */
function entry(record) {
  const when = new Date(record.saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const skill = ratingOf(record);
  const facts = [
    `${when}: ${record.session.mode}, ${movesOf(record)} moves`,
    record.score && `${grouped(record.score)} points`,
    skill && `error rate ${percent(skill.error_rate)}`,
  ];
  const name = facts.filter(Boolean).join(", ");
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
  if (!byId("library").matches("[open]")) return;
  const { mode } = game.session;
  const records = games(tab());
  byId("games").replaceChildren(...records.map(entry));
  const alike = records.filter((record) => record.session.mode === mode).reverse();
  showTrend(mode, alike.flatMap((record) => ratingOf(record) ?? []));
}

byId("library").addEventListener("toggle", list);
addEventListener("rated", list);
onRefresh(list);
