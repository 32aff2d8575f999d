// Plots a player's skill from game to game. Up is better.

import { byId, inThousands, percent, shape, short } from "./dom.js";
import { modeName } from "./modes.js";
import { ratingOf } from "./saved-games.js";

/** @typedef {{time: number, value: number, isHelped: boolean}} Point */

const FRAME = { left: 42, right: 392, top: 10, bottom: 168 };
/** An error rate from fewer moves says nothing of a trend. */
const FEWEST_MOVES = 20;
/** The line is the mean of at least this many games, and of a tenth of them all. */
const FEWEST_IN_MEAN = 5;
/** The games that decide which mode is plotted. */
const RECENT = 20;

/**
 * Round figures from 0 to `highest` or just over.
 * @param {number} highest
 */
function ticksUpTo(highest) {
  const unit = 10 ** Math.floor(Math.log10(highest / 4));
  const step = unit * ([1, 2, 5].find((factor) => 4 * unit * factor >= highest) ?? 10);
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, at) => at * step);
}

/**
 * The recent mean at each unhelped game.
 * @param {Point[]} points
 */
function recentMeans(points) {
  const unhelped = [...points.entries()].filter(([, point]) => !point.isHelped);
  const span = Math.max(FEWEST_IN_MEAN, Math.round(unhelped.length / 10));
  return unhelped.map(([at], place) => {
    const recent = unhelped.slice(Math.max(0, place + 1 - span), place + 1);
    return { at, games: recent.length, mean: recent.reduce((sum, [, { value }]) => sum + value, 0) / recent.length };
  });
}

/**
 * @param {Point[]} points
 * @param {boolean} isRating An error rate has 0 at the top.
 */
function draw(points, isRating) {
  const { left, right, top, bottom } = FRAME;
  const ticks = ticksUpTo(Math.max(isRating ? 1000 : 0.01, ...points.map((point) => point.value)));
  const last = points.length - 1;
  const x = (/** @type {number} */ at) => left + 8 + (right - left - 16) * (last ? at / last : 0.5);
  const y = (/** @type {number} */ value) => {
    const share = value / ticks[ticks.length - 1];
    return bottom - (bottom - top) * (isRating ? share : 1 - share);
  };
  const axis = ticks.flatMap((tick) => [
    shape("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    shape("text", { x: left - 5, y: y(tick) + 4, "text-anchor": "end" }, (isRating ? short : percent)(tick)),
  ]);
  const dates = [...new Set([0, Math.floor(last / 2), last])].map((at) => {
    const date = new Date(points[at].time).toLocaleDateString([], { day: "numeric", month: "short" });
    const anchor = last && at === 0 ? "start" : last && at === last ? "end" : "middle";
    return shape("text", { x: x(at), y: bottom + 16, "text-anchor": anchor }, date);
  });
  const r = points.length > 100 ? 1.5 : 3.5;
  const dots = points.map(({ value, isHelped }, at) =>
    shape("circle", { class: isHelped ? "helped" : "", cx: x(at), cy: y(value), r })
  );
  const line = recentMeans(points).map(({ at, mean }) => `${x(at)},${y(mean)}`).join(" ");
  byId("trend-plot").replaceChildren(...axis, ...dates, ...dots, shape("polyline", { points: line }));
}

/**
 * The games with enough reviewed moves to show a trend.
 * @param {import("./records.js").Stored[]} records
 */
function tellingGames(records) {
  return records.flatMap((record) => {
    const { mode, helped } = record.session;
    const skill = ratingOf(record);
    if (!skill || (skill.rated_moves ?? skill.drops.length) < FEWEST_MOVES) return [];
    // Hardcore is always plotted by its rating.
    if (mode === "hardcore" && !skill.rating) return [];
    return [{ mode, skill, time: record.saved, isHelped: Boolean(helped) }];
  });
}

/**
 * Plots the mode that was played most of late: by its rating, or by its error rate if most of those games have none.
 * @param {import("./records.js").Stored[]} records Latest first.
 */
export function showTrend(records) {
  const games = tellingGames(records);
  const recentOf = (/** @type {string} */ mode) => games.slice(0, RECENT).filter((game) => game.mode === mode);
  const [mode] = ["hardcore", "normal", "sequence"].sort((a, b) => recentOf(b).length - recentOf(a).length);
  const recent = recentOf(mode);
  const isRating = 2 * recent.filter((game) => game.skill.rating).length >= recent.length;
  const alike = games.filter((game) => game.mode === mode).reverse().flatMap(({ skill, time, isHelped }) => {
    const value = isRating ? skill.rating : skill.error_rate;
    return typeof value === "number" ? [{ value, time, isHelped }] : [];
  });
  const latest = recentMeans(alike).at(-1);
  const measure = isRating ? "Your rating" : "Your error rate";
  byId("trend-title").textContent = alike.length ? `${measure} in ${modeName(mode)}` : measure;
  byId("trend-plot").toggleAttribute("hidden", !alike.length);
  byId("trend-text").textContent = [
    !alike.length && "Finish a game, and how well you played shows here.",
    latest &&
    `${(isRating ? inThousands : percent)(latest.mean)} in your last ${
      latest.games > 1 ? `${latest.games} games` : "game"
    }.`,
    alike.length > 0 && "Each dot is a game, and up is better.",
    alike.some((point) => point.isHelped) && "Hollow ones were helped, and do not count.",
  ].filter(Boolean).join(" ");
  if (alike.length) draw(alike, isRating);
}
