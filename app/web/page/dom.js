// Text always goes in through `textContent`, so nothing from a worker or a paste becomes markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const numberIn = (id) => Number(field(id).value);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} [details] Its text, or its properties.
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, details = "") {
  return Object.assign(document.createElement(tag), typeof details === "string" ? { textContent: details } : details);
}

/** @param {number} points */
export const grouped = (points) => Math.round(points).toLocaleString("en");

/** @param {number} points */
export const inThousands = (points) => grouped(Math.round(points / 1000) * 1000);

/** @param {unknown} error */
export function report(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  byId("error").textContent = error instanceof Error ? error.message : String(error);
}

/** @param {number} points */
export const short = (points) => Intl.NumberFormat("en", { notation: "compact" }).format(points);

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;

/**
 * An element of an SVG picture.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

/**
 * Such as "1 move" or "2 moves".
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Whether the player has asked for reduced motion. */
export const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @param {string} text What the page is busy with, or nothing. */
export const showWork = (text) => void (byId("work").textContent = text);

/**
 * Such as "1, 2, or 5".
 * @param {number[]} columns
 */
export const oneOf = (columns) => new Intl.ListFormat("en", { type: "disjunction" }).format(columns.map(String));
