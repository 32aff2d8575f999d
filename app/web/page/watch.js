// Follows a game in a window that the player shares.

import { step } from "./api.js";
import { byId, make, report } from "./dom.js";
import { apply, enqueue, game, isOnPhone, on, refresh, tab } from "./game.js";
import { frameOf, read, takeMode, usePicture } from "./picture.js";

/** Milliseconds between two looks. */
const BETWEEN_LOOKS = 100;
/** How long a picture must stay the same before it is believed against the rules, or asked about. */
const PATIENCE = 1500;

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
 * Acts on a reading that two looks in a row gave. Returns whether nothing more is to be done for it.
 * @param {import("./api.js").Reading} reading
 * @param {string} frame
 * @param {boolean} isOld
 */
async function follow(reading, frame, isOld) {
  const { grid, disc, level, drops_left } = reading;
  if (reading.doubts.length && disc && isOld && !game.session.real_deal) await usePicture(frame);
  if (!disc && isOld) await noteVanished();
  if (!reading.at_rest || !disc) return isOld;
  const seen = { grid, disc, level, drops_left, advised: game.advised };
  const hasPosition = game.view?.prompt.need === "column";
  const isFirst = !game.view?.moves || !hasPosition;
  let { observation } = await apply({ seen: { ...seen, insist: false } });
  if (observation === "unexplained") {
    if (hasPosition && !isOld) return false;
    await takeMode(reading);
    // A board that is not the Sequence game's is reported once, and then passed over.
    const insisted = await apply({ seen: { ...seen, insist: true } }).catch(report);
    if (!insisted) return true;
    ({ observation } = insisted);
  }
  if (game.draft !== null) await apply({});
  if (observation === "new_game") tell("Watching a new game. The last one is under Your games.");
  else if (observation !== "unexplained" || isFirst) tell("Watching.");
  else tell("Watching. No one drop explains that board, so the game goes on from it.");
  return true;
}

/** @param {MediaStream} stream */
async function watch(stream) {
  const video = Object.assign(make("video"), { srcObject: stream, muted: true });
  await video.play();
  const own = tab();
  const ticker = new Worker("ticker.js");
  let [seen, since, isHandled, frame] = ["", 0, false, ""];
  /** @type {import("./api.js").Reading | null} */
  let reading = null;
  while (shared === stream && isOnPhone() && tab() === own) {
    const before = frame;
    frame = frameOf(video);
    if (frame !== before) reading = await read(frame, false).catch(() => null);
    const now = JSON.stringify({ ...reading, thumbnails: null });
    const [steady, isOld] = [reading, performance.now() - since > PATIENCE];
    if (now !== seen) [seen, since, isHandled] = [now, performance.now(), false];
    else if (steady && !isHandled) await enqueue(async () => isHandled = await follow(steady, frame, isOld));
    else if (!steady && isOld) {
      if (!isHandled) await enqueue(noteVanished);
      isHandled = true;
    }
    await new Promise((resolve) => Object.assign(ticker, { onmessage: resolve }).postMessage(BETWEEN_LOOKS));
  }
  ticker.terminate();
}

byId("watch").addEventListener("click", async () => {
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
});
