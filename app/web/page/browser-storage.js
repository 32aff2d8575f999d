// The browser's storage, which may be blocked or full. What it will not keep lasts until the page closes.

class SafeStorage {
  /** @type {Map<string, string>} What the browser would not keep. */
  #unkept = new Map();
  #name;

  /** @param {"localStorage" | "sessionStorage"} name */
  constructor(name) {
    this.#name = name;
  }

  /**
   * Even naming the storage throws where it is blocked.
   * @template Result
   * @param {(storage: Storage) => Result} use
   */
  #attempt(use) {
    try {
      return use(globalThis[this.#name]);
    } catch {
      return null;
    }
  }

  /**
   * Null if there is nothing, or nothing that can be read.
   * @param {string} key
   */
  read(key) {
    const unkept = this.#unkept.get(key);
    return unkept ? JSON.parse(unkept) : this.#attempt((storage) => JSON.parse(storage.getItem(key) ?? "null"));
  }

  /**
   * Returns whether it will outlast the page.
   * @param {string} key
   * @param {unknown} value
   */
  write(key, value) {
    const text = JSON.stringify(value);
    const isKept = this.#attempt((storage) => (storage.setItem(key, text), true)) ?? false;
    if (isKept) this.#unkept.delete(key);
    else this.#unkept.set(key, text);
    return isKept;
  }

  /**
   * Whether what was written there will outlast the page.
   * @param {string} key
   */
  isKept(key) {
    return !this.#unkept.has(key);
  }

  /** @param {string} key */
  remove(key) {
    this.#unkept.delete(key);
    this.#attempt((storage) => storage.removeItem(key));
  }

  keys() {
    return [...new Set([...this.#attempt(Object.keys) ?? [], ...this.#unkept.keys()])];
  }
}

/** Shared by all of the browser's tabs. */
export const lasting = new SafeStorage("localStorage");
/** This browser tab's own, which survives a reload. */
export const ownTab = new SafeStorage("sessionStorage");
