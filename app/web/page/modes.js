// What modes and games are called.

import { byId } from "./dom.js";

/** @type {Record<string, string>} Later versions of the app renamed two of them. */
const BOTH_NAMES = { hardcore: "Hardcore (Blitz)", normal: "Normal (Classic)", sequence: "Sequence" };

/** @param {string} mode */
export const modeName = (mode) => mode[0].toUpperCase() + mode.slice(1);

/**
 * A day's game has its date as its seed, such as 20270102.
 * @param {Date} day
 */
export const dailySeed = (day) => 10_000 * day.getFullYear() + 100 * (day.getMonth() + 1) + day.getDate();

/**
 * The day whose game this is, or null.
 * @param {import("./api.js").Session} session
 */
export function dayOf({ mode, seed, opening }) {
  const parts = /^(20\d\d)(\d\d)(\d\d)$/.exec(String(seed));
  const day = parts && new Date(Number(parts[1]), Number(parts[2]) - 1, Number(parts[3]));
  return day && dailySeed(day) === seed && mode === "hardcore" && opening === "scattered" ? day : null;
}

/**
 * Such as "Hardcore, helped".
 * @param {import("./api.js").Session} session
 */
export function gameName(session) {
  const day = dayOf(session)?.toLocaleDateString([], { day: "numeric", month: "short" });
  const name = day ? `Daily game of ${day}` : modeName(session.mode);
  return `${name}${session.seed === null ? ", followed" : ""}${session.helped ? ", helped" : ""}`;
}

for (const [mode, names] of Object.entries(BOTH_NAMES)) {
  for (const id of ["mode", "new-mode"]) byId(id).append(new Option(names, mode));
  byId("setup-mode").append(new Option(modeName(mode), mode));
}
