// Marks a dealt game as helped, once the player has hints or plays a move again.

import { step } from "./api.js";
import { apply, game, wholeGame } from "./game.js";

/** A game that went further unaided, or to its end, keeps its own record and so its score. */
export async function markHelped() {
  const { session, future, shelved } = game;
  if (session.helped) return;
  const hasEnded = future.length === 1 && (await step({ session: wholeGame() })).view.prompt.need === "nothing";
  const branches = future.length > 1 || hasEnded || shelved !== null;
  await apply({ session: { ...session, helped: true } }, branches ? { record: null } : undefined);
}

/** Help that was asked for in one game is not given in the next. */
export const endHelp = () => Object.assign(game, { hint: false, autoplay: false });
