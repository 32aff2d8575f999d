// Chooses which cell to ask about, to learn how a drop ended in the fewest taps.

/** @typedef {Pick<import("./api.js").Ending, "grid" | "chance">} Candidate In its grid, `?` is any number. */

const NUMBERS = [..."1234567"];

/**
 * The candidates that are left once `cell` is known to hold `digit`, likeliest first.
 * @param {Candidate[]} candidates
 * @param {number} cell
 * @param {string} digit
 * @returns {Candidate[]}
 */
export function narrowed(candidates, cell, digit) {
  const left = candidates.flatMap(({ grid, chance }) => {
    if (grid[cell] === digit) return [{ grid, chance }];
    if (grid[cell] !== "?" || !NUMBERS.includes(digit)) return [];
    return [{ grid: grid.slice(0, cell) + digit + grid.slice(cell + 1), chance: chance / NUMBERS.length }];
  });
  return left.sort((a, b) => b.chance - a.chance);
}

/**
 * The cells that the candidates do not settle.
 * @param {Candidate[]} candidates
 */
export function openCells(candidates) {
  const first = candidates[0].grid;
  const cells = Array.from(first, (_, at) => at);
  return cells.filter((at) => first[at] === "?" || candidates.some(({ grid }) => grid[at] !== first[at]));
}

/**
 * How much the answer about `cell` tells, as its entropy.
 * @param {Candidate[]} candidates
 * @param {number} cell
 */
function information(candidates, cell) {
  const total = (/** @type {Candidate[]} */ some) => some.reduce((sum, { chance }) => sum + chance, 0);
  const chances = [..."0123456789"].map((digit) => total(narrowed(candidates, cell, digit)) / total(candidates));
  return chances.reduce((sum, chance) => (chance > 0 ? sum - chance * Math.log(chance) : sum), 0);
}

/**
 * The cell that tells most, or null if the board is known.
 * @param {Candidate[]} candidates
 */
export function bestQuestion(candidates) {
  const asked = openCells(candidates).map((cell) => ({ cell, worth: information(candidates, cell) }));
  return asked.sort((a, b) => b.worth - a.worth)[0]?.cell ?? null;
}
