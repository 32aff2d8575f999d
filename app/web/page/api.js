// Calls to the rules and the search: the server's if there is one, and else those in this browser.

import * as local from "./local.js";

/**
 * @typedef {{disc: string} | {column: number} | {likely_column: number} | {number: number} | {board: string} | {score: number}
 *   | {clock: {level: number, drops_left: number | null}}} Input
 * @typedef {{mode: string, seed: number | null, real_deal?: boolean, opening?: string, gray_chance?: number,
 *   corrections?: unknown[], inputs: Input[]}} Session
 * @typedef {{need: "disc" | "column" | "number" | "correction" | "nothing", cell?: number}} Prompt
 * @typedef {{grid: string, example: string, chance: number, points: number}} Ending
 * @typedef {{endings: Ending[], bursts: number[], hits: number[], points: number}} Preview
 * @typedef {{grid: string, disc: string | null, level: number, drops_left: number, level_drops: number,
 *   score: number, moves: number, prompt: Prompt, message: string, previews: (Preview | null)[] | null,
 *   endings: Ending[] | null, corrections: string[], method: "search" | "plan"}} View
 * @typedef {{event: "drop" | "wave" | "fall" | "clear" | "rise", grid: string, points: number,
 *   cell?: number, wave?: number, bursts?: number[]}} Step
 * @typedef {{column: number, value: number | null, game_over: number | null, depth: number | null,
 *   levels_left: number | null, std_error: number | null}} ColumnAdvice
 * @typedef {{best_column: number, columns: ColumnAdvice[], depth: number, objective: string,
 *   margin: number | null, settled: boolean, rollouts: number,
 *   verdict: "lost" | "only_move" | "clear" | "likely" | "tied" | "open"}} Advice
 * @typedef {{grid: string, disc: string, played: number, uncertain: boolean, points: number,
 *   entry: number}} Move
 * @typedef {{grid: string, doubts: number[], at_rest: boolean, disc: string | null, mode: string | null,
 *   level: number | null, drops_left: number | null, pips: unknown, thumbnails: unknown[] | null}} Reading
 * @typedef {Pick<Reading, "grid" | "disc" | "level" | "drops_left"> & {advised?: number | null, insist: boolean}} Seen
 * @typedef {{session: Session, input?: Input, text?: string, settled?: string, seen?: Seen, vanished?: number,
 *   replay?: Input[], pictured_mode?: string | null}} Change
 */

/**
 * The column of a drop, and null for any other input.
 * @param {Input | undefined} input
 */
export function columnOf(input) {
  if (input && "column" in input) return input.column;
  return input && "likely_column" in input ? input.likely_column : null;
}

export const isStatic = "static" in document.body.dataset;
/** A server that is asleep refuses nothing, so it gets this many milliseconds to begin an answer. */
const PATIENCE = 12_000;
/** Once it has failed, it is left alone for this many. */
const RETRY_AFTER = 10_000;
/** A server ends every search within 30 s, so one that is silent for this many has gone. */
const LONGEST_SILENCE = 35_000;
let serverFailed = -Infinity;

/**
 * Null if `work` fails, or takes too long.
 * @template T
 * @param {number} milliseconds
 * @param {Promise<T>} work
 * @returns {Promise<T | null>}
 */
function within(milliseconds, work) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, null);
    work.then(resolve, () => resolve(null)).finally(() => clearTimeout(timer));
  });
}

const hasServer = () => !isStatic && performance.now() - serverFailed > RETRY_AFTER;

/**
 * @param {string} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response | null>} Null if there is no server to ask.
 */
async function askServer(route, body, signal) {
  if (!hasServer()) return null;
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await within(PATIENCE, fetch(`api/${route}`, { ...(body && post), signal }));
  signal?.throwIfAborted();
  if (!response) serverFailed = performance.now();
  document.body.toggleAttribute("data-alone", !response);
  if (response?.status === 429 && signal) {
    // A search that was just given up may not have let go yet.
    await new Promise((resolve) => setTimeout(resolve, 200));
    return askServer(route, body, signal);
  }
  if (response && !response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function call(route, body, signal) {
  const response = await askServer(route, body, signal);
  const reply = await (response ? response.json() : local.call(route, body));
  signal?.throwIfAborted();
  return reply;
}

/**
 * @param {Change} request
 * @returns {Promise<{session: Session, view: View, steps: Step[], skipped: number[], rest: Input[],
 *   observation: "unchanged" | "unexplained" | "corrected" | "new_game" | {moved: number} | null,
 *   text_is_another_game: boolean | null}>}
 */
export async function step({ session, ...change }) {
  const { sitting, ...reply } = await call("step", { sitting: session, ...change });
  return { session: sitting, ...reply };
}

/**
 * Hands each reply to `take` as it comes. Aborting stops the server's search.
 * @template Reply
 * @param {string} route
 * @param {Session} session
 * @param {AbortSignal} signal
 * @param {(reply: Reply) => void} take
 * @returns {Promise<unknown>}
 */
export async function stream(route, session, signal, take) {
  const body = (await askServer(route, session, signal))?.body;
  if (!body) return await local.stream(route, session, signal, take);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  let hasReplied = false;
  while (true) {
    const chunk = await within(LONGEST_SILENCE, reader.read());
    signal.throwIfAborted();
    if (!chunk) {
      serverFailed = performance.now();
      // A review asks for its other moves by itself.
      return route.startsWith("review") && hasReplied ? undefined : await local.stream(route, session, signal, take);
    }
    if (chunk.done) return;
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const reply of lines.map((line) => JSON.parse(line))) {
      if (reply.error) throw new Error(reply.error, { cause: reply });
      hasReplied = true;
      take(reply);
    }
  }
}
