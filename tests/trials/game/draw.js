// Draws a game of Drop7 in one of three looks. It shares nothing with the reader's training pictures.

/** @typedef {{digits: string, disc: number, left: number, drops: number, score: number}} Scene */

const LOOKS = {
  day: { back: "#dfe8f2", cell: "#2b4a78", line: "#c5d3e6", ink: "#1d2f66", font: "bold 64px sans-serif", pips: 340 },
  night: { back: "#181818", cell: "#000", line: "#444", ink: "#eee", font: "bold 70px serif", pips: 1230 },
  paper: { back: "#f7f0dc", cell: "#4a3f35", line: "#a08f78", ink: "#4a3f35", font: "56px monospace", pips: 1230 },
};
const COLOURS = ["#3fa34d", "#c9a400", "#e67e22", "#d63031", "#a044b0", "#1aa3c7", "#3556c9"];
const query = new URLSearchParams(location.search);
const look = LOOKS[/** @type {"day"} */ (query.get("look") ?? "day")];
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * @param {number[]} circle Its middle and radius.
 * @param {string} colour
 * @param {number} [line] The width of its outline. Without one it is filled.
 */
function circle([x, y, radius], colour, line) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: line ?? 1 });
  line ? pen.stroke() : pen.fill();
}

/**
 * @param {number} digit 8 is solid, and 9 cracked.
 * @param {number} x
 * @param {number} y
 */
function disc(digit, x, y) {
  if (digit > 7) {
    circle([x, y, 30], "#aaa");
    pen.setLineDash(digit === 9 ? [15, 11] : []);
    circle([x, y, 41], "#aaa", 9);
    pen.setLineDash([]);
  } else if (digit) {
    circle([x, y, 46], COLOURS[digit - 1]);
    Object.assign(pen, { fillStyle: "#fff", font: look.font });
    pen.fillText(String(digit), x, y + 22);
  }
}

/** @param {Scene | null} scene None once the game is over. */
globalThis.draw = (scene) => {
  document.body.style.background = pen.fillStyle = look.back;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(pen, { fillStyle: look.ink, font: "70px sans-serif", textAlign: "center" });
  pen.fillText(scene ? scene.score.toLocaleString("en") : "Game over", 370, 240);
  if (!scene) return;
  pen.fillStyle = look.line;
  pen.fillRect(19, 499, 702, 702);
  [...scene.digits].forEach((digit, at) => {
    const [x, y] = [70 + 100 * (at % 7), 550 + 100 * Math.floor(at / 7)];
    pen.fillStyle = look.cell;
    pen.fillRect(x - 49, y - 49, 98, 98);
    disc(Number(digit), x, y);
  });
  disc(scene.disc, 370, 446);
  for (let at = 0; at < scene.drops; at++) circle([34 + 23 * at, look.pips, 9], look.ink, at < scene.left ? 0 : 2);
};
