// What Train keeps in this browser: a card for each drill that was tried, and the mistakes that were taken back.

import { lasting } from "./browser-storage.js";

/**
 * @typedef {{grid: string, disc: string, level: number, drops_left: number, mode: string, played: number,
 *   answers: number[], pattern: string | null, difficulty?: string}} Drill
 * @typedef {{streak: number, due: number | null}} Card
 * @typedef {{cards: Record<string, Card>, taken_back: Drill[]}} Training
 */

const KEY = "drop7.v1.training";
const MOST_TAKEN_BACK = 500;

/** @returns {Training} */
export const training = () => ({ cards: {}, taken_back: [], ...lasting.read(KEY) });

/**
 * @param {string} key
 * @param {Card} card
 */
export function keepCard(key, card) {
  const kept = training();
  lasting.write(KEY, { ...kept, cards: { ...kept.cards, [key]: card } });
}

/** @param {Drill} drill */
export function keepMistake(drill) {
  const kept = training();
  const others = kept.taken_back.filter((own) => own.grid !== drill.grid || own.disc !== drill.disc);
  lasting.write(KEY, { ...kept, taken_back: [drill, ...others].slice(0, MOST_TAKEN_BACK) });
}
