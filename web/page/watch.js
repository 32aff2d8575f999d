// Follows a game in a window that the player shares.

import { byId, make, report } from "./dom.js";
import { apply, enqueue, game, isFollowing, refresh, tab } from "./game.js";
import { read, takeMode, usePicture } from "./picture.js";

/** Milliseconds between two looks. */
const BETWEEN_LOOKS = 100;
/** How long a picture must stay the same before it is believed against the rules, or asked about. */
const PATIENCE = 1500;
const LONGEST_SIDE = 2000;

/** @type {MediaStream | null} */
let shared = null;

/** @param {string} text */
const tell = (text) => void (byId("watching").textContent = text);

function stop() {
  shared?.getTracks().forEach((track) => track.stop());
  shared = null;
  game.watching = false;
  tell("");
  enqueue(refresh);
}

/** @param {HTMLVideoElement} video */
function frameOf(video) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const canvas = new OffscreenCanvas(video.videoWidth * scale || 1, video.videoHeight * scale || 1);
  canvas.getContext("2d", { willReadFrequently: true })?.drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 });
}

/**
 * Acts on a reading that two looks in a row gave. Returns whether nothing more is to be done for it.
 * @param {import("./api.js").Reading} reading
 * @param {Blob} frame
 * @param {boolean} isOld
 */
async function follow(reading, frame, isOld) {
  const { grid, disc, level, drops_left } = reading;
  const isFirst = !game.view?.moves || game.view.prompt.need !== "column";
  if (reading.doubts.length && disc && isOld) await usePicture(frame);
  if (!reading.at_rest || !disc) return isOld;
  if (!game.view?.moves) await takeMode(reading);
  const insist = isOld || (isFirst && game.view?.prompt.need !== "column");
  const { observation } = await apply({ seen: { grid, disc, level, drops_left, advised: game.advised, insist } });
  if (observation === "unexplained" && !insist) return false;
  if (game.draft !== null) await apply({});
  const hasJumped = observation === "unexplained" && !isFirst;
  tell(hasJumped ? "Watching. No one drop explains that board, so the game goes on from it." : "Watching.");
  return true;
}

/** @param {MediaStream} stream */
async function watch(stream) {
  const video = Object.assign(make("video"), { srcObject: stream, muted: true });
  await video.play();
  let [seen, since, isHandled, size] = ["", 0, false, -1];
  /** @type {import("./api.js").Reading | null} */
  let reading = null;
  while (shared === stream && isFollowing() && tab() === "advise") {
    const frame = await frameOf(video);
    // A frame that compresses to the same size as the last is taken to be that one.
    if (frame.size !== size || !isHandled) reading = await read(frame, false).catch(() => null);
    const now = JSON.stringify({ ...reading, thumbnails: null });
    const [steady, isOld] = [reading, performance.now() - since > PATIENCE];
    if (now !== seen) [seen, since, isHandled] = [now, performance.now(), false];
    else if (steady && !isHandled) await enqueue(async () => isHandled = await follow(steady, frame, isOld));
    else if (!steady && isOld) [isHandled] = [true, tell("Watching, and no Drop7 board is in view.")];
    size = frame.size;
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_LOOKS));
  }
}

byId("watch").addEventListener("click", async () => {
  if (shared) return stop();
  try {
    if (!navigator.mediaDevices?.getDisplayMedia) {
      throw new Error("Watch needs a desktop browser, with this page open on the machine that runs `drop7 serve`.");
    }
    const stream = shared = await navigator.mediaDevices.getDisplayMedia({ video: { frameRate: 10 }, audio: false });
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
