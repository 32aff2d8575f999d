// A Web Worker that holds one engine. Its first message is the compiled module, and each later one a call.

import start, { Engine } from "./engine.js";

/** @type {Promise<Engine> | undefined} */
let engine;

addEventListener("message", async ({ data }) => {
  if (!engine) return void (engine = start({ module_or_path: data }).then(() => new Engine()));
  try {
    postMessage({ reply: (await engine).call(data.route, data.request, new Uint8Array(data.file ?? 0)) });
  } catch (error) {
    // A trap, such as for lack of memory, leaves the engine half changed.
    postMessage({ error: /** @type {Error} */ (error).message, isFatal: error instanceof WebAssembly.RuntimeError });
  }
});
