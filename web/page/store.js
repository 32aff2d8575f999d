// Keeps each tab's game in the browser, and its position in the link.

/** @typedef {import("./api.js").Sitting} Sitting */

/** @param {string} tab */
const keyOf = (tab) => `drop7.v1.${tab}`;

/**
 * @param {Sitting} sitting
 * @param {import("./api.js").View} view
 */
function linkOf(sitting, view) {
  if (sitting.seed === null) {
    return `#advise/${sitting.mode}/${view.grid}/${view.disc ?? "-"}/${view.drops_left}/${view.level}`;
  }
  const columns = sitting.inputs.map((input) => ("column" in input ? input.column : ""));
  return `#play/${sitting.mode}/${sitting.seed}/${columns.join("")}`;
}

/**
 * @param {string} tab
 * @param {Sitting} sitting
 * @param {import("./api.js").View} view
 */
export function save(tab, sitting, view) {
  const link = linkOf(sitting, view);
  history.replaceState(null, "", location.pathname + link);
  localStorage.setItem(keyOf(tab), JSON.stringify({ sitting, link, isUnderWay: isUnderWay(view) }));
}

/**
 * Whether there is a score and a history to lose.
 * @param {import("./api.js").View | null} view
 */
export const isUnderWay = (view) => Boolean(view?.moves && view.prompt.need !== "nothing");

/**
 * The stored game, unless the link names another position and the player agrees to give it up.
 * @param {string} link
 * @param {() => boolean} mayGiveUp
 * @returns {Sitting | null}
 */
export function load(link, mayGiveUp) {
  const [tab, mode, ...parts] = link.slice(1).split("/");
  const stored = JSON.parse(localStorage.getItem(keyOf(tab)) ?? "null");
  if (!mode || stored?.link === link || (stored?.isUnderWay && !mayGiveUp())) return stored?.sitting ?? null;
  if (tab === "play") {
    const [seed, columns = ""] = parts;
    return { mode, seed: Number(seed) || 0, inputs: [...columns].map((column) => ({ column: Number(column) })) };
  }
  const [board, disc = "-", dropsLeft, level] = parts;
  const clock = { level: Number(level ?? 1), drops_left: dropsLeft ? Number(dropsLeft) : null };
  return { mode, seed: null, inputs: [{ board }, { clock }, ...(disc === "-" ? [] : [{ disc }])] };
}
