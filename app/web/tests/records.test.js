// When a saved game is replaced, and when it gets a record of its own: `deno test app/web/tests`

import assert from "node:assert/strict";
import { fileOf, recordOf } from "../page/game-file.js";
import { imported, nextRecord, reconciled } from "../page/records.js";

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

Deno.test("a tab that is behind the library writes nothing", () => {
  assert.equal(nextRecord(game("1234"), ours, nextRecord(game("12345"), opened, kept)), null);
});

Deno.test("a game never replaces one of another deal that has taken its id", () => {
  const other = { ...kept, revision: "other", session: { ...kept.session, seed: 2, inputs: [] } };
  assert.notEqual(nextRecord(game("12345"), ours, other).id, kept.id);
});

/** The kept game at another revision, after these columns. */
const changed = (played, changes) => ({ ...kept, ...game(played), revision: played, base: "older", ...changes });

Deno.test("when two devices change a game, the longer line wins and two lines are both kept", () => {
  assert.deepEqual(reconciled(changed("12345"), changed("1234")), changed("12345", { base: "1234" }));
  assert.equal(reconciled(changed("1234"), changed("12345")), null);
  assert.notEqual(reconciled(changed("12346"), changed("12345")).id, kept.id);
});

Deno.test("a game that a command is playing is left to it", () => {
  assert.notEqual(reconciled(changed("12345", { base: "1234" }), changed("1234")).id, kept.id);
});

Deno.test("a file keeps a record whole", () => {
  const rating = { error_rate: 0.01, rating: 400_000, drops: "1234" };
  const record = { ...kept, ...game("12", { future: "34", shelved: "177" }), rating, base: kept.revision };
  assert.deepEqual(recordOf(JSON.parse(JSON.stringify(fileOf(record)))), record);
});

Deno.test("an import adds only what the library lacks", () => {
  for (const id of [kept.id, "@phone", ""]) {
    const first = imported({ ...kept, id }, []);
    assert.equal(first.saved, kept.saved);
    assert.equal(imported({ ...kept, id }, [first]), null);
    assert.equal(imported({ ...kept, id }, [{ ...first, ...game("12345"), saved: 9 }]), null);
  }
  assert.equal(imported({ ...kept, id: "", saved: 0 }, [kept]), null);
  assert.equal(imported({ ...kept, id: "@phone" }, [changed("12345", { saved: 9 })]), null);
  assert.equal(imported(changed("12345", { saved: 9 }), [kept]).id, kept.id);
  assert.notEqual(imported(changed("777", { saved: 9 }), [kept]).id, kept.id);
  assert.equal(imported({ ...kept, rating: { error_rate: 0.1 } }, [kept]).rating.error_rate, 0.1);
  assert.equal(imported({ ...kept, id: "5", saved: 9 }, [kept]).id, "5");
});
