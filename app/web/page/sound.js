// The sounds and vibrations of Play and Train.

import { preferences } from "./preferences.js";

/** A running audio context keeps the processor awake, so it sleeps after this many milliseconds of silence. */
const LINGER = 3000;
/** Semitones of a pentatonic scale, which a chain climbs. */
const SCALE = [0, 2, 4, 7, 9];

/** @type {AudioContext | undefined} */
let audio;
let sleepTimer = 0;

/**
 * @param {number[]} notes Semitones from middle C, played in turn.
 * @param {number | number[]} vibration Milliseconds on and off.
 */
function signal(notes, vibration) {
  // A browser allows neither until the page has been touched.
  if (!preferences().sound || document.hidden || navigator.userActivation?.hasBeenActive === false) return;
  navigator.vibrate?.(vibration);
  const context = audio ??= new AudioContext();
  context.resume().catch(() => {});
  for (const [at, note] of notes.entries()) {
    const start = context.currentTime + 0.09 * at;
    const tone = new OscillatorNode(context, { type: "triangle", frequency: 261.6 * 2 ** (note / 12) });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 0.25);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 0.25);
  }
  clearTimeout(sleepTimer);
  sleepTimer = setTimeout(() => context.suspend(), LINGER);
}

/** @param {import("./api.js").Step} step */
export function soundStep({ event, wave = 1 }) {
  const degree = Math.min(wave, 12) - 1;
  if (event === "drop") signal([-12], 8);
  if (event === "wave") signal([7 + SCALE[degree % 5] + 12 * Math.floor(degree / 5)], 10 + 8 * degree);
  if (event === "rise") signal([-17, -12], 40);
  if (event === "clear") signal([12, 16, 19, 24], [40, 40, 40, 40, 80]);
}

export const soundRight = () => signal([12, 19], 20);
export const soundWrong = () => signal([-5, -8], [50, 50, 50]);
export const soundGameOver = () => signal([0, -5, -8, -12], 150);
