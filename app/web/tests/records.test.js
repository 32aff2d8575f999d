// When a saved game is replaced, and when it gets a record of its own: `deno test app/web/tests`

import assert from "node:assert/strict";
import { nextRecord } from "../page/records.js";

const inputs = (columns) => [...columns].map((column) => ({ column: Number(column) }));

/** A game after the columns `played`, with any `future` and `shelved` lines. */
const game = (played, { future = "", shelved = null } = {}) => ({
  session: { mode: "hardcore", seed: 1, inputs: inputs(played) },
  future: inputs(future),
  shelved: shelved && inputs(shelved),
  link: `#play/hardcore/1/${played}`,
  score: 100 * played.length,
});

const kept = { ...nextRecord(game("1234"), null, null), saved: 1 };
const ours = { ...kept, isOurs: true };
const opened = { ...kept, isOurs: false };

Deno.test("a game that goes on from a record replaces it, whoever wrote it", () => {
  for (const last of [ours, opened, { ...ours, revision: "older" }]) {
    const record = nextRecord(game("12345"), last, kept);
    assert.deepEqual([record.id, record.score], [kept.id, 500]);
    assert.notEqual(record.revision, kept.revision);
  }
});

Deno.test("opening a game writes nothing", () => {
  assert.equal(nextRecord(game("1234"), opened, kept), null);
});

Deno.test("only the tab that wrote a record may change its last move", () => {
  assert.equal(nextRecord(game("1237"), ours, kept).id, kept.id);
  assert.notEqual(nextRecord(game("1237"), opened, kept).id, kept.id);
});

Deno.test("a tab never replaces what another has played since", () => {
  const later = nextRecord(game("12345"), opened, kept);
  assert.notEqual(nextRecord(game("12346"), ours, later).id, kept.id);
});

Deno.test("a game that loses two moves gets its own record, unless it keeps them on the shelf", () => {
  assert.notEqual(nextRecord(game("127"), ours, kept).id, kept.id);
  assert.equal(nextRecord(game("127", { shelved: "1234" }), ours, kept).id, kept.id);
});

Deno.test("looking back keeps a record's score and date", () => {
  const { id, score, saved } = nextRecord(game("12", { future: "34" }), ours, kept);
  assert.deepEqual({ id, score, saved }, { id: kept.id, score: 400, saved: 1 });
});

Deno.test("a game whose record was deleted gets a new one", () => {
  assert.notEqual(nextRecord(game("12345"), ours, null).id, kept.id);
});
