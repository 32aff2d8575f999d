// A position as a link, and the address bar that shows it.

import { dropsOf } from "./records.js";

/** @typedef {import("./api.js").Session} Session */

const USUAL_GRAY_CHANCE = 0.31;

/**
 * @param {Session} session
 * @param {import("./api.js").View} view
 */
export function linkOf(session, view) {
  const { mode, seed, opening = "grays", gray_chance: chance = USUAL_GRAY_CHANCE } = session;
  const rules = new URLSearchParams();
  if (opening !== "grays") rules.set("opening", opening);
  if (mode !== "hardcore" && chance !== USUAL_GRAY_CHANCE) rules.set("gray_chance", String(chance));
  if (session.corrections?.length) rules.set("corrections", JSON.stringify(session.corrections));
  const columns = dropsOf(session.inputs);
  // Hardcore's levels are all alike, so one that is only assumed is not passed on.
  const level = mode === "hardcore" && !view.is_level_known ? 1 : view.level;
  const place = seed === null
    ? `#advise/${mode}/${view.grid}/${view.disc ?? "-"}/${view.drops_left}/${level}`
    : `#play/${mode}/${session.real_deal ? "real" : seed}/${columns}`;
  return String(rules) ? `${place}?${rules}` : place;
}

/**
 * What no number can hold exactly stays text, for the rules to read or refuse.
 * @param {string} [text]
 */
function seedOf(text = "") {
  if (text === "real") return 0;
  return Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/**
 * Null if the link names only a tab.
 * @param {string} link
 * @returns {Session | null}
 */
export function sessionOf(link) {
  const [place, query] = link.slice(1).split("?");
  const [tab, mode, ...parts] = place.split("/");
  if (!mode) return null;
  const given = new URLSearchParams(query);
  const rules = {
    mode,
    opening: given.get("opening") ?? "grays",
    gray_chance: Number(given.get("gray_chance") ?? USUAL_GRAY_CHANCE),
  };
  if (tab === "play") {
    const [seed, columns = ""] = parts;
    const inputs = [...columns].map((column) => ({ column: Number(column), by: /** @type {const} */ ("link") }));
    const corrections = JSON.parse(given.get("corrections") ?? "[]");
    return { ...rules, seed: seedOf(seed), real_deal: seed === "real", corrections, helped: false, inputs };
  }
  const [board, disc = "-", dropsLeft, level] = parts;
  const clock = { level: Number(level ?? 1), drops_left: dropsLeft ? Number(dropsLeft) : null };
  return { ...rules, seed: null, inputs: [{ board }, { clock }, ...(disc === "-" ? [] : [{ disc }])] };
}

/** @type {number[]} */
let linkTimes = [];
let pendingLink = "";
let linkTimer = 0;

/**
 * Safari throws after 100 changes of address in 30 s, so after 60 they are made once a second.
 * The query stays, so that a bookmark keeps the secret of a `--lan` link.
 * @param {string} link
 */
export function showLink(link) {
  const show = () => {
    linkTimer = 0;
    linkTimes.push(performance.now());
    history.replaceState(null, "", location.pathname + location.search + pendingLink);
  };
  pendingLink = link;
  linkTimes = linkTimes.filter((time) => time > performance.now() - 30_000);
  if (linkTimer) return;
  if (linkTimes.length < 60) show();
  else linkTimer = setTimeout(show, 1000);
}
