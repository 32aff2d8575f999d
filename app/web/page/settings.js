// The Settings sheet: the switches, and corrections to a followed game.

import { byId, field } from "./dom.js";
import { afresh, apply, game, on, onChange, onRefresh, refresh, start } from "./game.js";
import { prefer, preferences } from "./preferences.js";

const SWITCHES = /** @type {const} */ (["sound", "coach"]);

/** @param {string} mode */
async function changeMode(mode) {
  const { view, draft } = game;
  if (!view) return;
  const disc = view.disc && view.disc !== "gray" ? [{ disc: view.disc }] : [];
  await start(afresh({ mode, inputs: [{ board: view.grid }, ...disc] }));
  game.draft = draft;
  refresh();
}

/**
 * A correction that leaves the editor as it is.
 * @param {import("./api.js").Input} input
 */
async function amend(input) {
  const { draft } = game;
  await apply({ input }).finally(() => {
    game.draft = draft;
    refresh();
  });
}

for (const id of ["mode", "setup-mode"]) onChange(id, changeMode);
onChange("level", (typed) => {
  const level = Number(typed);
  const most = game.session.mode === "hardcore" ? 5 : Math.max(5, 31 - level);
  return amend({ clock: { level, drops_left: Math.min(game.view?.drops_left ?? most, most) } });
});
onChange("drops-left", (typed) => amend({ clock: { level: game.view?.level ?? 1, drops_left: Number(typed) } }));
onChange("points", (typed) => amend({ score: Math.abs(Math.trunc(Number(typed))) }));
on("read", () => apply({ text: field("text").value }));
for (const name of SWITCHES) {
  on(name, () => {
    prefer({ [name]: !preferences()[name] });
    refresh();
  });
}

/** @type {EventTarget | null} A field with unfinished typing, which a redraw must leave alone. */
let typedIn = null;
addEventListener("input", ({ target }) => typedIn = target);
for (const end of ["change", "focusout"]) addEventListener(end, () => typedIn = null);

onRefresh((view) => {
  const fields = {
    mode: game.session.mode,
    level: view.is_level_known ? view.level : "",
    "drops-left": view.drops_left,
    points: view.is_score_known ? view.score : "",
  };
  for (const [id, value] of Object.entries(fields)) {
    if (field(id) !== typedIn) field(id).value = String(value);
  }
  for (const name of SWITCHES) byId(name).ariaPressed = String(preferences()[name]);
});
