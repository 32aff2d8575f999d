// Plots the error rate from game to game.

import { byId, percent, shape } from "./dom.js";

const [WIDTH, HEIGHT, MARGIN] = [400, 60, 8];

/**
 * @param {string} mode
 * @param {number[]} rates Oldest first.
 */
export function showTrend(mode, rates) {
  byId("trend").hidden = rates.length < 2;
  if (rates.length < 2) return;
  const highest = Math.max(...rates, Number.EPSILON);
  const points = rates.map((rate, at) => [
    MARGIN + at * (WIDTH - 2 * MARGIN) / (rates.length - 1),
    HEIGHT - MARGIN - rate / highest * (HEIGHT - 2 * MARGIN),
  ]);
  const dots = points.map(([cx, cy]) => shape("circle", { cx, cy, r: 3 }));
  byId("trend-plot").replaceChildren(shape("polyline", { points: points.join(" ") }), ...dots);
  const [first, last] = [rates[0], rates[rates.length - 1]].map(percent);
  byId("trend-text").textContent =
    `Your error rate over ${rates.length} reviewed ${mode} games went from ${first} to ${last}.`;
}
