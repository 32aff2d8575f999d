// What the player has chosen, kept in this browser.

import { lasting } from "./browser-storage.js";

const KEY = "drop7.v1.preferences";
const DEFAULTS = { sound: true, coach: true, mode: "hardcore", opening: "scattered", difficulty: "easy" };

/** @returns {typeof DEFAULTS} */
export const preferences = () => ({ ...DEFAULTS, ...lasting.read(KEY) });

/** @param {Partial<typeof DEFAULTS>} changes */
export const prefer = (changes) => void lasting.write(KEY, { ...preferences(), ...changes });
