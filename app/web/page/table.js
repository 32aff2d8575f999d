// Draws the game as it stands: the board, the disc in hand, the clock and the score.

import { showAdvice } from "./columns.js";
import { byId, field, grouped, isStill } from "./dom.js";
import { game, isFollowing, onRefresh, onStep } from "./game.js";
import { offerKeys } from "./keypads.js";
import { gameName } from "./modes.js";
import { soundStep } from "./sound.js";
import { board, buttons, drawHand, riseInWords } from "./stage.js";

/** The part of the way to the true score that the large one climbs in each frame. */
const CLIMB = 0.15;
const score = { shown: 0, target: 0, frame: 0 };

/**
 * @param {number} target
 * @param {boolean} countsUp
 */
function showScore(target, countsUp) {
  const climb = () => {
    score.shown += countsUp && !isStill() ? Math.ceil(CLIMB * (target - score.shown)) : target - score.shown;
    byId("big-score").textContent = grouped(score.shown);
    if (score.shown < target) score.frame = requestAnimationFrame(climb);
  };
  cancelAnimationFrame(score.frame);
  score.target = target;
  climb();
}

onStep((step) => {
  if (isFollowing()) return;
  soundStep(step);
  showScore(score.target + step.points, true);
});

onRefresh((view) => {
  const { session, draft } = game;
  const { need, cell } = view.prompt;
  board.draw(view.grid);
  drawHand(view.disc);
  byId("stage").classList.toggle("dealing", !isFollowing());
  showAdvice(null);
  for (const name of /** @type {const} */ (["asked", "selected", "bursting", "hit"])) board.mark(name, () => false);
  board.mark("slip", (at) => need === "correction" && at === cell && draft === null);
  byId("table").dataset.need = draft === null ? need : "board";
  byId("prompt").textContent = game.isChangingDisc ? "Which disc is really in hand?" : view.message;
  byId("prompt").className = "";
  byId("rise").textContent = riseInWords(view.drops_left, view.level_drops);
  byId("score").textContent = [
    view.is_level_known && `Level ${view.level}`,
    view.is_score_known && isFollowing() && `${grouped(view.score)} points`,
  ].filter(Boolean).join(" · ");
  byId("game-name").textContent = gameName(session);
  showScore(view.score, score.target === view.score);
  buttons.forEach((button, at) => button.disabled = view.grid[at] !== "0" || need !== "column");
  field("hand").disabled = !isFollowing() || need !== "column" || draft !== null;
  if (draft !== null) offerKeys("cell", "What is in the selected cell?");
  else if (need === "disc" || game.isChangingDisc) offerKeys("disc", "Tap the disc in hand");
  else offerKeys(null);
  const pressed = { edit: draft !== null, hint: game.hint, autoplay: game.autoplay, watch: game.watching };
  for (const [id, isOn] of Object.entries(pressed)) byId(id).ariaPressed = String(isOn);
  document.body.classList.toggle("real-deal", Boolean(session.real_deal));
  byId("learned").textContent = view.corrections.length
    ? `The app's deal differs from the recorded one: ${view.corrections.join(", ")}. The plan goes by that.`
    : "";
  byId("unlearn").hidden = !view.corrections.length;
  byId("to-plan").hidden = session.mode !== "sequence";
});
