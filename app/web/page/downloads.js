// The engine and the networks: downloaded once, with a progress bar, and then kept in the browser.

import { byId } from "./dom.js";

/** @typedef {"engine.bin" | "hardcore.bin" | "normal.bin"} Name */
/** @typedef {{large: Record<Name, {bytes: number, checksum: number}>}} Listing */

const FAILED = "The engine could not be downloaded. Check the connection, and try again.";
/** The smallest module that uses a vector instruction. */
const SIMD_PROBE = Uint8Array.from(atob("AGFzbQEAAAABBQFgAAF7AwIBAAoKAQgAQQD9D/1iCw=="), (sign) => sign.charCodeAt(0));

/** @type {Map<string, Promise<any>>} */
const started = new Map();
/** @type {Map<Name, {done: number, all: number}>} */
const underWay = new Map();

/**
 * Does `work` once. If it fails, the next call tries again.
 * @template T
 * @param {string} key
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
function once(key, work) {
  const result = started.get(key) ?? work();
  started.set(key, result);
  result.catch(() => started.delete(key));
  return result;
}

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
 * @returns {Promise<T>}
 */
function inStore(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("drop7", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("downloads");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("downloads", mode);
      transaction.onabort = () => reject(transaction.error);
      try {
        const request = ask(transaction.objectStore("downloads"));
        transaction.oncomplete = () => resolve(request.result);
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  });
}

function showProgress() {
  const all = [...underWay.values()];
  const total = (/** @type {"done" | "all"} */ key) => all.reduce((sum, own) => sum + own[key], 0);
  byId("download").hidden = all.length === 0;
  Object.assign(byId("download-bar"), { max: total("all") || 1, value: total("done") });
}

/**
 * @param {Name} name
 * @param {{bytes: number, checksum: number}} facts
 * @param {boolean} isAwaited Whether somebody is waiting, and so wants to see a bar.
 */
async function fetchUnpacked(name, facts, isAwaited) {
  const progress = { done: 0, all: facts.bytes };
  const count = new TransformStream({
    transform(chunk, output) {
      progress.done += chunk.length;
      showProgress();
      output.enqueue(chunk);
    },
  });
  if (isAwaited) underWay.set(name, progress);
  showProgress();
  try {
    const response = await fetch(`${name}?${facts.checksum}`);
    if (!response.ok || !response.body) throw new Error(response.statusText);
    const unpacked = response.body.pipeThrough(count).pipeThrough(new DecompressionStream("gzip"));
    return await new Response(unpacked).arrayBuffer();
  } catch (cause) {
    throw new Error(FAILED, { cause });
  } finally {
    underWay.delete(name);
    showProgress();
  }
}

/** @returns {Promise<Listing>} */
const listing = () => once("listing", async () => JSON.parse(await fetchText("files.json")));

/**
 * @param {Name} name
 * @returns {Promise<ArrayBuffer>}
 */
export function download(name, isAwaited = true) {
  return once(name, async () => {
    const facts = (await listing()).large[name];
    const kept = await inStore("readonly", (store) => store.get(name)).catch(() => null);
    if (kept?.checksum === facts.checksum) return kept.bytes;
    const bytes = await fetchUnpacked(name, facts, isAwaited);
    await inStore("readwrite", (store) => store.put({ checksum: facts.checksum, bytes }, name))
      .catch(() => byId("unstored").hidden = false);
    return bytes;
  });
}

/**
 * @param {string} mode
 * @returns {Name}
 */
export const networkOf = (mode) => (mode === "hardcore" ? "hardcore.bin" : "normal.bin");

/** @param {string} source */
const asLink = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

/** @param {string} name */
async function fetchText(name) {
  const reply = await fetch(name).catch(() => null);
  if (!reply?.ok) throw new Error(FAILED);
  return reply.text();
}

/**
 * The compiled engine, and a link to its Web Worker's script. Both are held in memory, so that
 * threads can still be started once the server has gone.
 * @returns {Promise<{module: WebAssembly.Module, script: string}>}
 */
export function engine(isAwaited = true) {
  return once("engine", async () => {
    if (!globalThis.WebAssembly?.validate(SIMD_PROBE) || !globalThis.DecompressionStream) {
      throw new Error("This browser lacks WebAssembly SIMD, which drop7 needs. Update it, or use another.");
    }
    const [bytes, bindings, worker] = await Promise.all([
      download("engine.bin", isAwaited),
      fetchText("engine.js"),
      fetchText("engine-worker.js"),
    ]);
    return {
      module: await WebAssembly.compile(bytes),
      script: asLink(worker.replace("./engine.js", asLink(bindings))),
    };
  });
}
