// Answers the server's routes with the engine in this browser.

import { download, engine, networkOf } from "./downloads.js";
import { EngineThread } from "./engine-thread.js";
import { DEFAULT_THREADS, Pool } from "./pool.js";

/** @typedef {import("./api.js").Session} Session */
/** @typedef {(reply: any) => void} Take */
/** @typedef {{session: Session, flags: unknown}} Question A game, with the search flags of the last server. */

/** It takes the steps of a game, and leads each search. */
const lead = new EngineThread();
/** It takes what may go on for seconds, so that no tap waits for that. */
const background = new EngineThread();
const pool = new Pool(DEFAULT_THREADS);
/** Each run of a review searches one position more than it has moves. */
const MOVES_A_RUN = 12;
let tasksDone = 0;

/**
 * Downloads what a mode needs, so that it is there if the connection goes. A failure can wait until then.
 * @param {string} mode
 */
export async function prepare(mode) {
  await Promise.allSettled([engine(false), download(networkOf(mode), false)]);
}

/**
 * @param {string} route
 * @param {object} [body]
 */
export function call(route, body) {
  if (route === "brickpop") return background.call(route, body);
  if (route !== "cluster") return lead.call(route, body);
  const local = { name: "This browser", threads: pool.size, kernel: "wasm", tasks: tasksDone };
  return Promise.resolve({ local, workers: [], log: [] });
}

/**
 * @param {object} request
 * @param {string} [mode] The mode whose network it needs. What needs none is quick.
 */
export const askCoach = (request, mode) => (mode ? background : lead).call("coach", request, { mode });

/**
 * @param {Question} question
 * @param {boolean} longer
 * @param {AbortSignal} signal
 * @param {Take} take
 */
async function solve(question, longer, signal, take) {
  const { mode } = question.session;
  const begun = await lead.call("solve", { ...question, longer }, { mode });
  if (!begun) return;
  const { search } = begun;
  const job = { message: begun.job, mode };
  /** @type {string[]} */
  const results = [];
  let owed = 0;
  /** @type {(failure?: Error) => void} */
  let wake = () => {};
  /** @type {Error | undefined} */
  let failure;
  const onResult = (/** @type {string} */ result) => {
    results.push(result);
    tasksDone++;
    wake();
  };
  const onFailure = (/** @type {Error} */ error) => wake(failure = error);
  signal.addEventListener("abort", () => wake());
  // A search's time may run out in the middle of a long task.
  const ticker = setInterval(() => wake(), 250);
  try {
    while (true) {
      if (owed > 0 && !results.length && !failure && !signal.aborted) await new Promise((resolve) => wake = resolve);
      signal.throwIfAborted();
      if (failure) throw failure;
      owed -= results.length;
      // Two tasks a thread, so that none waits for the lead.
      const room = 2 * pool.size - owed;
      const { tasks, reply } = await lead.call("advance", { search, results: results.splice(0), room });
      signal.throwIfAborted();
      for (const task of tasks) pool.submit({ job, message: task, onResult, onFailure });
      owed += tasks.length;
      if (reply) take(reply);
      if (reply?.done) return;
    }
  } finally {
    clearInterval(ticker);
    pool.cancel((task) => task.job === job);
  }
}

/**
 * Engines take turns at short runs of moves, which are handed on in order.
 * @param {Question} question
 * @param {number} first
 * @param {AbortSignal} signal
 * @param {Take} take
 */
async function review(question, first, signal, take) {
  const { session } = question;
  const { length } = await lead.call("moves", session);
  const reviewers = Array.from({ length: pool.size }, () => new EngineThread());
  const stop = () => reviewers.forEach((reviewer) => reviewer.stop());
  /** @type {Promise<unknown[]>[]} */
  const underWay = [];
  let from = first;
  signal.addEventListener("abort", stop);
  try {
    for (let turn = 0; from < length || underWay.length;) {
      signal.throwIfAborted();
      for (; from < length && underWay.length < reviewers.length; from += MOVES_A_RUN) {
        const request = { ...question, from, count: MOVES_A_RUN };
        underWay.push(reviewers[turn++ % reviewers.length].call("review", request, { mode: session.mode }));
        // A failure is reported when its turn comes.
        underWay.at(-1)?.catch(() => {});
      }
      (await underWay.shift())?.forEach((move) => take(move));
    }
  } finally {
    stop();
  }
}

/**
 * @param {string} link A route with its query.
 * @param {Question} question
 * @param {AbortSignal} signal
 * @param {Take} take
 */
export async function stream(link, question, signal, take) {
  const [route, query] = link.split("?");
  const options = new URLSearchParams(query);
  const onNews = (/** @type {unknown} */ news) => signal.aborted || take(news);
  if (route === "solve") return solve(question, options.has("longer"), signal, take);
  if (route === "plan") return onNews(await background.call("plan", question, { onNews }));
  return review(question, Number(options.get("from")), signal, take);
}
