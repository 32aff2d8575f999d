// Calls to the rules and the search. There is one rule: the server is asked for as long as it answers a ping, and
// whatever it does not answer, this browser does, with the server's search flags.

import * as local from "./local.js";

/**
 * @typedef {({disc: string} | {column: number} | {likely_column: number} | {number: number} | {board: string}
 *   | {score: number} | {clock: {level: number, drops_left: number | null}} | {level_drops: number})
 *   & {by?: "autoplay" | "link"}} Input
 * @typedef {{mode: string, seed: number | string | null, real_deal?: boolean, opening?: string, gray_chance?: number,
 *   corrections?: unknown[], unlearned?: boolean, mode_assumed?: boolean, helped?: boolean,
 *   inputs: Input[]}} Session
 * @typedef {{need: "disc" | "column" | "number" | "correction" | "nothing", cell?: number}} Prompt
 * @typedef {{grid: string, example: string, chance: number, points: number}} Ending
 * @typedef {{endings: Ending[], bursts: number[], hits: number[], points: number}} Preview
 * @typedef {{grid: string, disc: string | null, level: number, drops_left: number, level_drops: number,
 *   score: number, moves: number, prompt: Prompt, message: string, previews: (Preview | null)[] | null,
 *   endings: Ending[] | null, corrections: string[], method: "search" | "plan",
 *   in_other_mode: Session | null, is_level_known: boolean, is_score_known: boolean, longest_chain: number}} View
 * @typedef {{event: "drop" | "wave" | "fall" | "clear" | "rise", grid: string, points: number,
 *   cell?: number, wave?: number, bursts?: number[]}} Step
 * @typedef {{column: number, value: number | null, game_over: number | null, depth: number | null,
 *   levels_left: number | null, std_error: number | null}} ColumnAdvice
 * @typedef {{best_column: number, columns: ColumnAdvice[], depth: number, objective: string,
 *   rival: number | null, margin: number | null, settled: boolean, rollouts: number,
 *   verdict: "lost" | "only_move" | "clear" | "likely" | "tied" | "open"}} Advice
 * @typedef {{grid: string, disc: string, played: number, uncertain: boolean, points: number,
 *   entry: number, by: "autoplay" | "link" | null}} Move
 * @typedef {{grid: string, doubts: number[], hidden: number[], at_rest: boolean, disc: string | null,
 *   mode: string | null, level: number | null, drops_left: number | null, pips: unknown, thumbnails: unknown[] | null}} Reading
 * @typedef {Pick<Reading, "grid" | "disc" | "level" | "drops_left"> & {advised?: number | null, insist: boolean}} Seen
 * @typedef {{session: Session, input?: Input, text?: string, settled?: string, seen?: Seen, vanished?: number,
 *   replay?: Input[], pictured_mode?: string | null, pictured_grid?: string, pictured_level?: number | null,
 *   shown_cells?: [number, string][]}} Change
 */

export const isStatic = "static" in document.body.dataset;
/** Milliseconds between two pings, and for a ping's answer. A server that is asleep refuses nothing. */
const PING = 5000;

/** A server ends every search within 30 s, so a request that lasts this long has lost its connection. */
const LONGEST_REQUEST = 35_000;

/** The server's limit on a request that has no picture. */
const MOST_BYTES = 1 << 20;

/** @type {Set<AbortController>} The requests that the server has yet to finish. */
const pending = new Set();
let isAlone = isStatic;
/** @type {unknown} */
let flags;

export const hasServer = () => !isAlone;

/** @param {boolean} isReachable */
function noteServer(isReachable) {
  const hasReturned = isAlone && isReachable;
  isAlone = !isReachable;
  if (hasReturned) dispatchEvent(new Event("reconnected"));
  document.body.toggleAttribute("data-alone", isAlone);
  if (isAlone) pending.forEach((request) => request.abort());
}

async function ping() {
  try {
    flags = await (await fetch("api/flags", { signal: AbortSignal.timeout(PING) })).json();
    noteServer(true);
  } catch {
    noteServer(false);
  }
}

if (!isStatic) {
  ping();
  setInterval(() => (isAlone || pending.size) && ping(), PING);
}

/**
 * Hands each line of the server's answer to `take`. Returns whether the server answered in full.
 * @param {string} route
 * @param {object | undefined} body
 * @param {AbortSignal | undefined} signal
 * @param {(reply: any) => void} take
 */
async function askServer(route, body, signal, take) {
  signal?.throwIfAborted();
  if (isAlone) return false;
  const request = new AbortController();
  const abort = () => request.abort();
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  /** @type {<T>(work: Promise<T>) => Promise<T | void>} */
  const unlessLost = (work) => work.catch(() => signal?.aborted ? signal.throwIfAborted() : noteServer(false));
  const limit = setTimeout(abort, LONGEST_REQUEST);
  pending.add(request);
  signal?.addEventListener("abort", abort);
  try {
    const response = await unlessLost(fetch(`api/${route}`, { ...(body && post), signal: request.signal }));
    if (!response?.body || response.status === 429) return false;
    if (!response.ok) throw new Error(await response.text());
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; (chunk = await unlessLost(reader.read()));) {
      signal?.throwIfAborted();
      const lines = (rest + (chunk.value ?? "\n")).split("\n");
      rest = lines.pop() ?? "";
      for (const reply of lines.filter(Boolean).map((line) => JSON.parse(line))) {
        if (reply?.error) throw new Error(reply.error, { cause: reply });
        take(reply);
      }
      if (chunk.done) return true;
    }
    return false;
  } finally {
    clearTimeout(limit);
    pending.delete(request);
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * @param {string} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function call(route, body, signal) {
  let reply;
  if (!await askServer(route, body, signal, (own) => reply = own)) reply = await local.call(route, body);
  signal?.throwIfAborted();
  return reply;
}

/**
 * A large library's drills are more than a server takes, so this browser sorts those.
 * @param {object} request
 * @param {string} [mode] The mode whose network it needs.
 * @returns {Promise<any>}
 */
export async function askCoach(request, mode) {
  let reply;
  const isAnswered = JSON.stringify(request).length < MOST_BYTES &&
    await askServer("coach", request, undefined, (own) => reply = own);
  return isAnswered ? reply : local.askCoach(request, mode);
}

/**
 * For what only a server can do. Null if it is out of reach.
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function callServer(route, body) {
  let reply = null;
  await askServer(route, body, undefined, (own) => reply = own);
  return reply;
}

/**
 * @param {Change} request
 * @returns {Promise<{session: Session, view: View, steps: Step[], skipped: number[], rest: Input[],
 *   observation: "unchanged" | "unexplained" | "corrected" | "new_game" | {moved: number} | null,
 *   text_is_another_game: boolean | null, pictured_level: number, explaining_columns: number[]}>}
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
 */
export async function stream(route, session, signal, take) {
  let hasReplied = false;
  const isAnswered = await askServer(route, session, signal, (reply) => {
    hasReplied = true;
    take(reply);
  });
  // A review that broke off asks for its other moves by itself.
  const isResumed = hasReplied && route.startsWith("review");
  if (!isAnswered && !isResumed) await local.stream(route, { session, flags }, signal, take);
}
