// Shares the game on screen: a dealt one as its deal, for a friend to play, and a followed one as its position.

import { advisersScore } from "./advisers-score.js";
import { byId, field, grouped, report } from "./dom.js";
import { game, isFollowing, untilChange } from "./game.js";
import { linkOf } from "./link.js";
import { gameName } from "./modes.js";

byId("share").addEventListener("opening", () => {
  const { session, view } = game;
  if (!view) return;
  const signal = untilChange();
  const result = `${view.prompt.need === "nothing" ? "I scored" : "I am on"} ${grouped(view.score)}`;
  const link = linkOf(isFollowing() ? session : { ...session, inputs: [] }, view);
  // A link that is passed on must not carry the secret in the query.
  field("link").value = location.origin + location.pathname + link;
  byId("share-text").textContent = isFollowing()
    ? "Which column would you play here?"
    : `${result} in drop7 (${gameName(session)}). Can you do better with the same discs?`;
  byId("send-link").textContent = "share" in navigator ? "Send" : "Copy the link";
  byId("share-adviser").textContent = isFollowing() ? "" : "The adviser is playing this deal…";
  if (isFollowing()) return;
  advisersScore(session).then((score) => {
    if (!signal.aborted) byId("share-adviser").textContent = `The adviser scores ${score} on this deal.`;
  }, report);
});

byId("link").addEventListener("focus", () => field("link").select());

byId("send-link").addEventListener("click", () => {
  if (navigator.share) {
    return navigator.share({ text: byId("share-text").textContent ?? "", url: field("link").value }).catch(report);
  }
  // Over plain HTTP, a page has no `navigator.clipboard`.
  field("link").select();
  if (document.execCommand("copy")) byId("send-link").textContent = "Copied";
});
