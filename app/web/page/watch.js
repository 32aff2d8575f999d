// Follows a game in a window that the player shares.

import { step } from "./api.js";
import { byId, make, report } from "./dom.js";
import { follow } from "./follow.js";
import { apply, enqueue, game, isOnPhone, on, refresh, start, tab } from "./game.js";
import { frameOf, read, usePicture } from "./picture.js";

/** Milliseconds between two frames. */
const BETWEEN_FRAMES = 100;

/** @type {MediaStream | null} */
let shared = null;

/** @param {string} text */
function tell(text) {
  byId("watching").textContent = text;
  byId("ended").hidden = true;
}

function stop() {
  shared?.getTracks().forEach((track) => track.stop());
  shared = null;
  game.watching = false;
  tell("");
  enqueue(refresh);
}

/** A pause screen and the game's end look alike, so only the player can say that a drop ended it. */
export async function offerEnding() {
  const { view } = await step({ session: game.session, vanished: game.advised ?? 4 });
  byId("ended").hidden = game.view?.prompt.need === "nothing" || view.prompt.need !== "nothing";
}

async function noteVanished() {
  tell(game.view?.prompt.need === "nothing" ? "Watching." : "Watching, and no Drop7 board is in view.");
  await offerEnding();
}

on("ended", async () => {
  await apply({ vanished: game.advised ?? 4 });
  tell(game.watching ? "Watching." : "");
});

/**
 * @param {import("./follow.js").News} news
 * @param {import("./api.js").Session} session The game afterwards.
 * @param {string | null} doubtfulFrame
 */
async function show(news, session, doubtfulFrame) {
  if (news === "away" || news === "gone") return noteVanished();
  if (news === "doubtful") return doubtfulFrame && !session.real_deal && usePicture(doubtfulFrame);
  if (news === "against_the_rules") {
    throw new Error("That board is neither this Sequence game's nor one drop on from it. Enter the drops you played.");
  }
  const hadMoves = game.view?.moves && game.view.prompt.need === "column";
  if (news === "new_game") await start(session);
  else if (news !== "unchanged" || game.draft !== null) await apply({ session });
  if (news === "new_game") tell("Watching a new game. The last one is under Games.");
  else if (news !== "jumped" || !hadMoves) tell("Watching.");
  else tell("Watching. No one drop explains that board, so the game goes on from it.");
}

/** @param {MediaStream} stream */
async function watch(stream) {
  const video = Object.assign(make("video"), { srcObject: stream, muted: true });
  await video.play();
  const own = tab();
  const ticker = new Worker("ticker.js");
  const began = performance.now();
  let frame = "";
  /** @type {import("./api.js").Reading | null} */
  let reading = null;
  /** @type {unknown} */
  let follower = null;
  while (shared === stream && isOnPhone() && tab() === own) {
    const before = frame;
    frame = frameOf(video);
    if (frame !== before) reading = await read(frame, false).catch(() => null);
    const { session, advised } = game;
    const seconds = (performance.now() - began) / 1000;
    const reply = await follow("window", follower, { session, reading, seconds, advised }).catch(report);
    if (reply?.news) {
      const { news } = reply;
      await enqueue(() => {
        // If the player has changed the game meanwhile, the next frame is judged against that.
        if (game.session !== session) return;
        follower = reply.follower;
        return show(news, reply.session, reading?.doubts.length ? frame : null);
      });
    } else if (reply) follower = reply.follower;
    await new Promise((resolve) => Object.assign(ticker, { onmessage: resolve }).postMessage(BETWEEN_FRAMES));
  }
  ticker.terminate();
}

async function toggle() {
  if (shared) return stop();
  try {
    if (!navigator.mediaDevices?.getDisplayMedia) {
      throw new Error("Watch needs a desktop browser, with this page on HTTPS or on this machine.");
    }
    // Under a limit on the frame rate, Chromium can drop an animation's last frame and never send another.
    const stream = shared = await navigator.mediaDevices.getDisplayMedia({ video: true, audio: false });
    stream.getVideoTracks()[0].addEventListener("ended", stop);
    game.watching = true;
    tell("Watching.");
    enqueue(refresh);
    await watch(stream);
    if (shared === stream) stop();
  } catch (error) {
    report(error);
    stop();
  }
}

for (const id of ["watch", "way-watch"]) byId(id).addEventListener("click", toggle);
byId("way-watch").hidden = !navigator.mediaDevices?.getDisplayMedia;
