// Calls to the server, which holds the rules and the search.

/**
 * @typedef {{disc: string} | {column: number} | {number: number} | {board: string}
 *   | {clock: {level: number, drops_left: number | null}}} Input
 * @typedef {{mode: string, seed: number | null, inputs: Input[]}} Session
 * @typedef {{need: "disc" | "column" | "number" | "correction" | "nothing", cell?: number}} Prompt
 * @typedef {{grid: string, disc: string | null, level: number, drops_left: number, level_drops: number,
 *   score: number, moves: number, prompt: Prompt, message: string}} View
 * @typedef {{event: "drop" | "wave" | "fall" | "clear" | "rise", grid: string, points: number,
 *   cell?: number, wave?: number, bursts?: number[]}} Step
 * @typedef {{column: number, value: number | null, game_over: number | null, depth: number | null}} ColumnAdvice
 * @typedef {{best_column: number, columns: ColumnAdvice[], depth: number, objective: string}} Advice
 */

/**
 * @param {string} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
export async function call(route, body, signal) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${route}`, { ...(body && post), signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("Cannot reach drop7. Is `drop7 serve` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {{session: Session, input?: Input, text?: string}} request
 * @returns {Promise<{session: Session, view: View, steps: Step[], skipped: number[]}>}
 */
export async function step({ session, ...change }) {
  const { sitting, ...reply } = await (await call("step", { sitting: session, ...change })).json();
  return { session: sitting, ...reply };
}

/**
 * Hands each reply to `take` as it comes. Aborting stops the server's search.
 * @template Reply
 * @param {"solve" | "review"} route
 * @param {Session} session
 * @param {AbortSignal} signal
 * @param {(reply: Reply) => void} take
 */
export async function stream(route, session, signal, take) {
  const body = /** @type {ReadableStream} */ ((await call(route, session, signal)).body);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    signal.throwIfAborted();
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const reply of lines.map((line) => JSON.parse(line))) {
      if (reply.error) throw new Error(reply.error);
      take(reply);
    }
  }
}
