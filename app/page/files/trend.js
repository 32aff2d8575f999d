// Plots the rating from game to game.

import { byId, grouped, shape } from "./dom.js";

const [WIDTH, HEIGHT, MARGIN] = [400, 60, 8];

/**
 * @param {string} mode
 * @param {import("./store.js").Rating[]} ratings Oldest first.
 */
export function showTrend(mode, ratings) {
  byId("trend").hidden = ratings.length < 2;
  if (ratings.length < 2) return;
  const highest = Math.max(...ratings.map(({ rating }) => rating));
  const points = ratings.map(({ rating }, at) => [
    MARGIN + at * (WIDTH - 2 * MARGIN) / (ratings.length - 1),
    HEIGHT - rating / highest * (HEIGHT - MARGIN),
  ]);
  const dots = points.map(([cx, cy]) => shape("circle", { cx, cy, r: 3 }));
  byId("trend-plot").replaceChildren(shape("polyline", { points: points.join(" ") }), ...dots);
  const [first, last] = [ratings[0], ratings[ratings.length - 1]].map(({ rating }) =>
    grouped(Math.round(rating / 1000) * 1000)
  );
  byId("trend-text").textContent =
    `Your rating over ${ratings.length} reviewed ${mode} games went from ${first} to ${last}.`;
}
