// The list of kept games, to open or delete.

import { byId, grouped, inThousands, make, percent } from "./dom.js";
import { apply, game, on, onRefresh, tab } from "./game.js";
import { remove as forget, synchronise } from "./store.js";
import { games, openGame, ratingOf } from "./saved-games.js";
import { showTrend } from "./trend.js";
import { movesOf } from "./records.js";

/** An error rate from fewer moves says nothing of a trend. */
const FEWEST_MOVES = 20;

/** @param {import("./records.js").Stored} record */
function entry(record) {
  const when = new Date(record.saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const skill = ratingOf(record);
  const facts = [
    `${when}: ${record.session.mode}, ${movesOf(record)} moves`,
    record.score && `${grouped(record.score)} points`,
    typeof skill?.error_rate === "number" && `error rate ${percent(skill.error_rate)}`,
    // A rating from before moves were counted may rest on very few.
    skill?.rated_moves && skill.rating && `rating ${inThousands(skill.rating)}`,
  ];
  const name = facts.filter(Boolean).join(", ");
  const [item, open, remove] = [make("li"), make("button", name), make("button", "Delete")];
  const isOnScreen = record.id === openGame(tab())?.id;
  open.ariaCurrent = isOnScreen ? "true" : null;
  remove.disabled = isOnScreen;
  on(open, () => apply({ session: record.session }, { ...record, record }));
  on(remove, async () => {
    if (confirm(`Delete the game of ${name}?`)) await forget(record);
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
  const ratings = alike.flatMap((record) => ratingOf(record) ?? []);
  const telling = ratings.filter(({ rated_moves, drops }) => (rated_moves ?? drops.length) >= FEWEST_MOVES);
  showTrend(mode, telling.flatMap(({ error_rate }) => error_rate ?? []));
}

/** Another device may have played since. */
async function listAnew() {
  list();
  if (byId("library").matches("[open]") && !document.hidden) await synchronise().then(list);
}

byId("library").addEventListener("toggle", listAnew);
document.addEventListener("visibilitychange", listAnew);
addEventListener("rated", list);
onRefresh(list);
