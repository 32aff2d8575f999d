"""Sets advice against the reference of close calls.

Usage: report_thinking.py MODE CALLS FLAGS...

Each FLAGS is one argument, such as '--budget 65536', or '' for the default. Each is tried on the first
CALLS of the mode's reference that chose nothing. Give the longer thinks last: a call that
a think of over a second decided by three errors keeps that answer, and is not timed again.
"""

import csv
import json
import math
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass

from program import BINARY, ROOT, Json


@dataclass
class Reference:
    file: str
    # The first rows, which chose the race's constants.
    choosing_rows: int
    # It values no column that a small search put further behind than this.
    hopeless: int
    # An answer is wrong if it gives away more than this, which is about the reference's own error.
    tolerance: int


REFERENCES = {
    "hardcore": Reference("close-calls.tsv", choosing_rows=150, hopeless=20_000, tolerance=1000),
    "normal": Reference("normal-close-calls.tsv", choosing_rows=110, hopeless=5000, tolerance=300),
}


@dataclass
class Trial:
    cpu_seconds: float
    given_away: float
    is_settled: bool
    is_decided: bool
    # For each rival column, how far its gap is from the reference's, in standard errors.
    misses: list[float]


def solve(row: dict[str, str], flags: str) -> tuple[float, Json]:
    position = [row["board"], "--disc", row["disc"], "--drops-left", row["drops_left"]]
    position += ["--mode", row.get("mode", "hardcore"), "--level", row.get("level", "1")]
    line = [str(BINARY), "solve", "-q", "--json", "--local", "--threads", "1", *position, *flags.split()]
    with subprocess.Popen(line, stdout=subprocess.PIPE) as child:
        assert child.stdout
        answer = json.load(child.stdout)
        usage = os.wait4(child.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, answer


def judge(reference: Reference, row: dict[str, str], flags: str) -> Trial:
    seconds, answer = solve(row, flags)
    valued = [column for column in range(1, 8) if row[f"c{column}"] != "-"]
    value = {column: float(row[f"c{column}"]) for column in valued}
    error = {column: float(row[f"e{column}"]) for column in valued}
    best = answer["best_column"]
    is_decided = answer["margin"] > 3 * (answer["columns"][best - 1].get("std_error") or math.inf)
    if best not in valued:
        return Trial(seconds, reference.hopeless, answer["settled"], is_decided, [])
    misses = []
    for column in valued:
        own = answer["columns"][column - 1]
        gap = answer["columns"][best - 1]["value"] - own["value"]
        if gap > 0 and own.get("std_error"):
            both = math.hypot(own["std_error"], error[best], error[column])
            misses.append(abs(gap - value[best] + value[column]) / both)
    return Trial(seconds, max(value.values()) - value[best], answer["settled"], is_decided, misses)


def report(reference: Reference, rows: list[dict[str, str]], flags: str, decided: dict[int, Trial]) -> None:
    fresh = {at: judge(reference, row, flags) for at, row in enumerate(rows) if at not in decided}
    trials = list(fresh.values())
    times = [trial.cpu_seconds for trial in trials]
    losses = [trial.given_away for trial in [*trials, *decided.values()]]
    if statistics.mean(times) > 1 and flags:
        decided |= {at: trial for at, trial in fresh.items() if trial.is_decided}
    misses = [miss for trial in trials for miss in trial.misses]
    settled = [trial for trial in trials if trial.is_settled]
    wrong = sum(trial.given_away > reference.tolerance for trial in settled)
    print(
        f"{flags or 'default'}, {len(rows)} calls, {len(trials)} run:",
        f"CPU {statistics.mean(times):.3f} s, at most {max(times):.2f};",
        f"given away {statistics.mean(losses):.0f} ± {statistics.stdev(losses) / len(losses) ** 0.5:.0f};",
        f"{sum(miss <= 2 for miss in misses)} of {len(misses)} gaps within two errors;",
        f"{len(settled)} settled, of which {wrong} wrongly",
        flush=True,
    )


if __name__ == "__main__":
    if len(sys.argv) < 4 or sys.argv[1] not in REFERENCES:
        sys.exit(__doc__)
    reference = REFERENCES[sys.argv[1]]
    with (ROOT / "core/tests/data" / reference.file).open() as table:
        unused = list(csv.DictReader(table, delimiter="\t"))[reference.choosing_rows :]
    decided: dict[int, Trial] = {}
    for flags in sys.argv[3:]:
        report(reference, unused[: int(sys.argv[2])], flags, decided)
