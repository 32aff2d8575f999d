// The card that a finished game shows over its board.

import { advisersScore } from "./advisers-score.js";
import { byId, grouped, inThousands, make, percent, report } from "./dom.js";
import { game, isAtTable, isFollowing, onRefresh, onStep, tab, untilChange } from "./game.js";
import { isReviewing } from "./review.js";
import { bestScore, isUnaided, openGame, ratingOfLine } from "./saved-games.js";
import { soundGameOver } from "./sound.js";
import * as store from "./store.js";

/** The card appears under a thumb that may be about to tap, so it takes none for this many milliseconds. */
const GRACE = 700;

let hasJustMoved = false;

function skillFact() {
  const open = openGame(tab());
  const skill = open && ratingOfLine(store.read(open.id) ?? open);
  if (!skill) return ["Rating", "…"];
  if (skill.rating) return ["Rating", inThousands(skill.rating)];
  return skill.error_rate === null ? ["Rating", "None"] : ["Error rate", `${percent(skill.error_rate)} a move`];
}

function showCard() {
  const { session, view } = game;
  if (!view || byId("game-over").hidden || !isAtTable()) return;
  const earlierBest = bestScore(session.mode, openGame(tab())?.id);
  const best = Math.max(earlierBest, isUnaided(game) ? view.score : 0);
  const facts = [
    !isFollowing() && ["Personal best", best ? grouped(best) : "None yet"],
    ["Longest chain", `×${view.longest_chain}`],
    !session.real_deal && skillFact(),
  ].filter((fact) => fact !== false);
  const title = session.helped ? "Game over, with help" : "Game over";
  byId("final-title").textContent = best > earlierBest && earlierBest > 0 ? "A new personal best" : title;
  byId("final-score").textContent = view.is_score_known ? grouped(view.score) : "";
  byId("final-facts").replaceChildren(...facts.flatMap(([name, value]) => [make("dt", name), make("dd", value)]));
  byId("again").textContent = isFollowing() ? "New game" : "Play again";
  if (isFollowing()) return;
  const [signal, figure] = [untilChange(), make("dd", "…")];
  byId("final-facts").append(make("dt", "Adviser, same deal"), figure);
  advisersScore(session).then((score) => signal.aborted || (figure.textContent = score), report);
}

onStep(() => hasJustMoved = true);
addEventListener("rated", showCard);

onRefresh((view) => {
  const card = byId("game-over");
  card.hidden = view.prompt.need !== "nothing" || game.draft !== null || isReviewing();
  if (!card.hidden && hasJustMoved) {
    card.inert = true;
    setTimeout(() => card.inert = false, GRACE);
    if (!isFollowing()) soundGameOver();
  }
  hasJustMoved = false;
  showCard();
});
