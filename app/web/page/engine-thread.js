// The page's handle on one engine, which answers its calls in turn.

import { download, engine, networkOf } from "./downloads.js";

/** @typedef {{file?: ArrayBuffer, mode?: string | null, onNews?: (news: any) => void}} CallOptions */

const stopped = () => new DOMException("The engine was stopped.", "AbortError");

export class EngineThread {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Set<string>} */
  #networks = new Set();
  /** @type {Promise<unknown>} */
  #latest = Promise.resolve();
  /** @type {(error: Error) => void} */
  #failCall = () => {};
  /** @type {object | null} The job that its engine has. */
  job = null;

  /**
   * @param {string} route
   * @param {unknown} request
   * @param {CallOptions} [options] With a `mode`, the engine is first given that mode's network. With
   *   null, it is given every mode's.
   * @returns {Promise<any>}
   */
  call(route, request, { mode, ...options } = {}) {
    const reply = this.#latest.then(async () => {
      const modes = mode === null ? ["hardcore", "normal"] : mode ? [mode] : [];
      const names = modes.map(networkOf).filter((name) => !this.#networks.has(name));
      const [worker, files] = await Promise.all([this.#started(), Promise.all(names.map((name) => download(name)))]);
      for (const [at, name] of names.entries()) {
        await this.#send(worker, "network", null, { file: files[at] });
        this.#networks.add(name);
      }
      return this.#send(worker, route, request, options);
    });
    this.#latest = reply.catch(() => {});
    return reply;
  }

  /** Ends the call under way, which is the only way to stop one. A later call starts a new engine. */
  stop() {
    this.#worker?.terminate();
    this.#worker = null;
    this.#networks.clear();
    this.job = null;
    this.#failCall(stopped());
  }

  async #started() {
    if (!this.#worker) {
      const { module, script } = await engine();
      this.#worker = new Worker(script, { type: "module" });
      this.#worker.postMessage(module);
    }
    return this.#worker;
  }

  /**
   * @param {Worker} worker
   * @param {string} route
   * @param {unknown} request
   * @param {CallOptions} options
   */
  #send(worker, route, request, { file, onNews }) {
    return new Promise((resolve, reject) => {
      if (worker !== this.#worker) return reject(stopped());
      this.#failCall = reject;
      worker.onerror = () => {
        reject(new Error("The engine could not start. Check the connection, and reload the page."));
        this.stop();
      };
      worker.onmessage = ({ data }) => {
        if (typeof data === "string") return onNews?.(JSON.parse(data));
        if ("reply" in data) return resolve(JSON.parse(data.reply));
        reject(new Error(data.error));
        if (data.isFatal) this.stop();
      };
      worker.postMessage({ route, request: JSON.stringify(request), file });
    });
  }
}
