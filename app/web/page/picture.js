// Reads the game from a picture, and learns a look from the player's corrections.

import { call } from "./api.js";
import { showBrickPop } from "./brick-pop.js";
import { byId, make, showWork } from "./dom.js";
import { edit } from "./editor.js";
import { apply, game, on } from "./game.js";
import { lasting } from "./browser-storage.js";

/** @typedef {import("./api.js").Reading} Reading */
/** @typedef {Blob | string} Picture A file, or a data URL. */

const KEY = "drop7.v1.looks";
const MOST_EXAMPLES = 100;
const LONGEST_SIDE = 2000;
const MOST_BYTES = 12_000_000;

/** @type {{file: Picture, reading: Reading, inputs: number} | null} The last picture, and the game's length after it. */
let last = null;

/** @returns {{thumbnail: unknown, digit: number}[]} */
const examples = () => lasting.read(KEY) ?? [];

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
function dataUrl(file) {
  if (file.size > MOST_BYTES) throw new Error("That picture is over the page's limit of 12 MB; shrink it.");
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(String(reader.result)), onerror: reject });
    reader.readAsDataURL(file);
  });
}

/**
 * The file in a format that the server reads, if the browser can decode it. Otherwise the server names the format.
 * @param {Blob} file
 */
async function readable(file) {
  if (/^image\/(png|jpeg|webp)$/.test(file.type)) return dataUrl(file);
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap) return dataUrl(file);
  const canvas = make("canvas", { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  return canvas.toDataURL("image/jpeg", 0.95);
}

/**
 * The frame as a data URL. Making a blob instead waits for the browser to be idle, which can take seconds.
 * @param {HTMLVideoElement} video
 */
export function frameOf(video) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const canvas = make("canvas", { width: video.videoWidth * scale || 1, height: video.videoHeight * scale || 1 });
  canvas.getContext("2d", { willReadFrequently: true })?.drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/jpeg", 0.92);
}

/**
 * @param {Picture} file
 * @param {boolean} thumbnails
 * @returns {Promise<Reading>}
 */
export async function read(file, thumbnails) {
  return await call("read", { picture: await inBase64(file), examples: examples(), thumbnails });
}

/** @param {Picture} file */
const inBase64 = async (file) => (file instanceof Blob ? await readable(file) : file).split(",")[1] ?? "";

/**
 * Shows the steps if the picture is of Brick Pop, and returns whether it is.
 * @param {Picture} file
 */
async function useAsBrickPop(file) {
  if (!(file instanceof Blob)) return false;
  const picture = await inBase64(file);
  showWork("Studying the picture…");
  const solution = await call("brickpop", { picture }).finally(() => showWork(""));
  if (solution) await showBrickPop(solution, file);
  return solution !== null;
}

/**
 * @param {number} cell
 * @param {string} digit
 */
async function teach(cell, digit) {
  const { file, reading } = last ?? {};
  if (!file || !reading?.thumbnails || (reading.grid[cell] === digit && !reading.doubts.includes(cell))) return;
  // What covers a cell says nothing of what it will cover next.
  if (reading.hidden.includes(cell)) return;
  const thumbnail = reading.thumbnails[cell];
  const others = examples().filter((own) => JSON.stringify(own.thumbnail) !== JSON.stringify(thumbnail));
  lasting.write(KEY, [{ thumbnail, digit: Number(digit) }, ...others].slice(0, MOST_EXAMPLES));
  byId("forget").hidden = false;
  await usePicture(file);
}

/** @param {Picture} file */
export async function usePicture(file) {
  const reading = await read(file, true).catch(async (refusal) => {
    if (!await useAsBrickPop(file)) throw refusal;
  });
  if (!reading || (!reading.at_rest && await useAsBrickPop(file))) return;
  const { grid, doubts, disc, level, drops_left } = reading;
  const pictured = { pictured_mode: reading.mode, pictured_grid: grid };
  const enterSeen = () =>
    apply({ ...pictured, seen: { grid, disc, level, drops_left, advised: game.advised, insist: true } });
  if (game.session.real_deal) {
    if (!reading.at_rest || !disc) throw new Error("That picture shows no board at rest with a disc in hand.");
    return void await enterSeen();
  }
  // No answer about a covered cell has the picture read again, so the rest of it is entered now.
  const canTeach = !doubts.length || doubts.length > reading.hidden.length;
  if (reading.at_rest && disc) {
    await enterSeen();
    if (game.draft !== null) await apply({});
  } else {
    const { pictured_level } = await apply({ ...pictured, pictured_level: level });
    const clock = drops_left ? [{ clock: { level: pictured_level, drops_left } }] : [];
    if (!doubts.length || !canTeach) await apply({ text: grid, replay: [...clock, ...(disc ? [{ disc }] : [])] });
  }
  last = { file, reading, inputs: game.session.inputs.length };
  if (!reading.at_rest || !drops_left) edit(grid, { doubts, onEntry: canTeach ? teach : null });
  if (reading.at_rest && !drops_left) {
    byId("prompt").textContent = "The picture does not show the drops until the rise.";
  }
}

/** What hears the editor, if the board on screen is still the last picture's. */
export const teacher =
  () => (last?.inputs === game.session.inputs.length && last.reading.grid === game.view?.grid ? teach : null);

byId("forget").hidden = !examples().length;
on("forget", () => {
  lasting.remove(KEY);
  byId("forget").hidden = true;
});
