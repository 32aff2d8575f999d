// A record as a game's file has it, on the server and in an export.

import { lineOf } from "./records.js";

/** @typedef {import("./records.js").Stored} Stored */
/** @typedef {import("./api.js").Session & {version?: number, record?: any}} GameFile */

export const VERSION = 5;

/**
 * @param {Stored} stored
 * @returns {GameFile}
 */
export function fileOf(stored) {
  const { session, id, revision, saved, score, link, shelved, rating } = stored;
  const record = { id, revision, saved, score, shown: session.inputs.length, link, shelved, rating };
  return { version: VERSION, ...session, inputs: lineOf(stored), record };
}

/**
 * A file from `play`, `phone` or an earlier release has an empty id and a date of 0, unless the server gives them.
 * @param {GameFile} file
 * @returns {Stored}
 */
export function recordOf({ version: _, record, inputs, ...rules }) {
  const { id, revision, saved, score, shown, link, shelved, rating } = record ?? {};
  const count = shown ?? inputs.length;
  return {
    session: { ...rules, inputs: inputs.slice(0, count) },
    future: inputs.slice(count),
    shelved: shelved ?? null,
    id: String(id ?? ""),
    revision,
    link: link ?? "",
    saved: saved ?? 0,
    score: score ?? undefined,
    rating: rating ?? null,
    base: revision,
  };
}
