// Keeps each tab's game in the browser, and its position in the link.

/** @typedef {import("./api.js").Session} Session */
/** @typedef {{session: Session, future?: Session["inputs"], shelved?: Session["inputs"] | null}} Stored */

/** @param {string} tab */
const keyOf = (tab) => `drop7.v1.${tab}`;

/**
 * @param {Session} session
 * @param {import("./api.js").View} view
 */
function linkOf(session, view) {
  if (session.seed === null) {
    return `#advise/${session.mode}/${view.grid}/${view.disc ?? "-"}/${view.drops_left}/${view.level}`;
  }
  const columns = session.inputs.map((input) => ("column" in input ? input.column : ""));
  return `#play/${session.mode}/${session.real_deal ? "real" : session.seed}/${columns.join("")}`;
}

/**
 * @param {string} tab
 * @param {Stored & {view: import("./api.js").View}} game
 */
export function save(tab, { session, view, future, shelved }) {
  const link = linkOf(session, view);
  const stored = { sitting: session, link, isUnderWay: isUnderWay(view) || Boolean(future?.length), future, shelved };
  localStorage.setItem(keyOf(tab), JSON.stringify(stored));
  showLink(link);
}

/** @type {number[]} */
let linkTimes = [];
let pendingLink = "";
let linkTimer = 0;

/**
 * Safari throws after 100 changes of address in 30 s, so after 60 they are made once a second.
 * @param {string} link
 */
function showLink(link) {
  const show = () => {
    linkTimer = 0;
    linkTimes.push(performance.now());
    history.replaceState(null, "", location.pathname + pendingLink);
  };
  pendingLink = link;
  linkTimes = linkTimes.filter((time) => time > performance.now() - 30_000);
  if (linkTimer) return;
  if (linkTimes.length < 60) show();
  else linkTimer = setTimeout(show, 1000);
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
 * @returns {Stored | null}
 */
export function load(link, mayGiveUp) {
  const [tab, mode, ...parts] = link.slice(1).split("/");
  const stored = JSON.parse(localStorage.getItem(keyOf(tab)) ?? "null");
  if (!mode || stored?.link === link || (stored?.isUnderWay && !mayGiveUp())) {
    return stored && { ...stored, session: stored.sitting };
  }
  if (tab === "play") {
    const [seed, columns = ""] = parts;
    const inputs = [...columns].map((column) => ({ column: Number(column) }));
    return { session: { mode, seed: Number(seed) || 0, real_deal: seed === "real", inputs } };
  }
  const [board, disc = "-", dropsLeft, level] = parts;
  const clock = { level: Number(level ?? 1), drops_left: dropsLeft ? Number(dropsLeft) : null };
  return { session: { mode, seed: null, inputs: [{ board }, { clock }, ...(disc === "-" ? [] : [{ disc }])] } };
}
