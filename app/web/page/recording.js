// Turns a screen recording into a game, with the browser's own decoder and the picture reader.

import { step } from "./api.js";
import { byId, field, make, showWork } from "./dom.js";
import { follow } from "./follow.js";
import { game, onChange, start } from "./game.js";
import { frameOf, read, usePicture } from "./picture.js";
import { offerEnding } from "./watch.js";
import { columnOf } from "./records.js";
import { openReview } from "./review.js";

/** @typedef {import("./api.js").Reading} Reading */
/** @typedef {import("./api.js").Session} Session */

/** Seconds between two frames. */
const BETWEEN_FRAMES = 0.125;
const MOST_SECONDS = 2 * 3600;
/** A decoder that takes this many milliseconds over one frame has given up. */
const STALLED = 20_000;
/** Frames are compared at this size, and are alike if no pixel's colour has moved further than this. */
const [GLIMPSE_SIDE, MOST_NOISE] = [64, 12];
/** Milliseconds to wait for a frame that was not ready when its seek ended. */
const LATE_FRAME = 200;
const DAMAGED = "This browser cannot play that video. It may be damaged, or in a format that the browser lacks.";

/**
 * @param {HTMLVideoElement} video
 * @param {"loadeddata" | "seeked"} event
 */
function until(video, event) {
  return new Promise((resolve, reject) => {
    const fail = video.onerror = () => reject(new Error(DAMAGED));
    const timer = setTimeout(fail, STALLED);
    video[`on${event}`] = () => resolve(clearTimeout(timer));
  });
}

/**
 * @param {HTMLVideoElement} video
 * @param {number} seconds
 */
function seek(video, seconds) {
  video.currentTime = seconds;
  return until(video, "seeked");
}

/** @param {HTMLVideoElement} video */
function framePresented(video) {
  return new Promise((resolve) => {
    video.requestVideoFrameCallback?.(resolve);
    setTimeout(resolve, LATE_FRAME);
  });
}

/** @param {Uint8ClampedArray} glimpse */
const isBlack = (glimpse) => glimpse.every((value, at) => at % 4 === 3 || value <= MOST_NOISE);

/**
 * What the video shows, a few times a second.
 * @param {HTMLVideoElement} video
 */
async function* readings(video) {
  const canvas = Object.assign(make("canvas"), { width: GLIMPSE_SIDE, height: GLIMPSE_SIDE });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  /** @type {Uint8ClampedArray | undefined} The last frame that was read. */
  let lastGlimpse;
  /** @type {Reading | null} */
  let reading = null;
  pen.imageSmoothingQuality = "high";
  const look = () => {
    pen.clearRect(0, 0, GLIMPSE_SIDE, GLIMPSE_SIDE);
    pen.drawImage(video, 0, 0, GLIMPSE_SIDE, GLIMPSE_SIDE);
    return pen.getImageData(0, 0, GLIMPSE_SIDE, GLIMPSE_SIDE).data;
  };
  for (let time = 0; time < video.duration; time += BETWEEN_FRAMES) {
    await seek(video, time);
    // Safari may have nothing to draw straight after a seek.
    let glimpse = look();
    if (isBlack(glimpse)) glimpse = await framePresented(video).then(look);
    if (!lastGlimpse?.every((value, at) => Math.abs(value - glimpse[at]) <= MOST_NOISE)) {
      lastGlimpse = glimpse;
      reading = await read(frameOf(video), false).catch(() => null);
    }
    yield { reading, seconds: time };
    showWork(`Reading the recording: ${Math.floor(100 * time / video.duration)}%.`);
  }
}

/**
 * Why the frames that came nearest to a position gave none.
 * @param {Set<"disc" | "cells">} lacks
 */
function whyNoGame(lacks) {
  if (lacks.has("disc")) return "The recording shows a board, but no disc in hand over it. Record more of the screen.";
  if (lacks.has("cells")) {
    return "Some cells of the recording's board cannot be read. Give a screenshot to teach its look.";
  }
  return "No Drop7 board stands still in that recording.";
}

/**
 * Adds each game in the video to `games`, so that those found survive a failure.
 * @param {HTMLVideoElement} video
 * @param {Session[]} games
 */
async function findGames(video, games) {
  /** @type {Session} */
  let session = { mode: "hardcore", seed: null, inputs: [] };
  let follower = null;
  /** @type {Set<"disc" | "cells">} */
  const lacks = new Set();
  for await (const frame of readings(video)) {
    if (frame.reading?.doubts.length) lacks.add("cells");
    else if (frame.reading?.at_rest && !frame.reading.disc) lacks.add("disc");
    let news;
    ({ follower, session, news } = await follow("recording", follower, { session, ...frame }));
    if (news === "new_game" || (news === "jumped" && !games.length)) games.push(session);
    else if (games.length) games[games.length - 1] = session;
  }
  if (!games.length) throw new Error(whyNoGame(lacks));
}

/** @param {File} file */
async function useRecording(file) {
  const video = Object.assign(make("video"), { src: URL.createObjectURL(file), muted: true, playsInline: true });
  /** @type {Session[]} */
  const games = [];
  try {
    // A picture that cannot be read is passed over, so an engine that cannot start must show here.
    await step({ session: game.session });
    video.load();
    await until(video, "loadeddata");
    // A recording that was streamed to its file tells its length only once its end has been seen.
    if (video.duration === Infinity) await seek(video, Number.MAX_SAFE_INTEGER);
    if (video.duration > MOST_SECONDS) throw new Error("That recording is over the limit of two hours; trim it.");
    if (!video.videoWidth) throw new Error(DAMAGED);
    await findGames(video, games);
  } finally {
    URL.revokeObjectURL(video.src);
    showWork("");
    for (const session of games) await start(session);
  }
  const moves = games.flatMap(({ inputs }) => inputs).filter(columnOf).length;
  const earlier = games.length > 1 ? ` It has ${games.length} games; the others are under Games.` : "";
  byId("watching").textContent = `The recording shows ${moves} moves.${earlier}`;
  await offerEnding();
  if (games[games.length - 1].inputs.some(columnOf)) await openReview();
}

/** @param {File} file A picture or a video. */
export function useFile(file) {
  if (!file.type.startsWith("video/")) return usePicture(file);
  if (game.session.real_deal) throw new Error("Open a recording on the Advise tab.");
  return useRecording(file);
}

for (const id of ["upload", "way-picture"]) byId(id).addEventListener("click", () => field("picture").click());
onChange("picture", () => {
  const [file] = field("picture").files ?? [];
  field("picture").value = "";
  return file && useFile(file);
});
