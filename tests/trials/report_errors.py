"""How honest the errors of sampled values and the sizes of exact searches are, for `report.py`."""

import csv
import json
import subprocess

from program import BINARY, ROOT, Json

POSITIONS = ROOT / "core/tests/data/close-calls.tsv"


def batch(flags: str, rows: range) -> list[Json]:
    with POSITIONS.open() as file:
        every = list(csv.DictReader(file, delimiter="\t"))
    lines = "".join(
        json.dumps({name: every[row][name] for name in ("board", "disc", "drops_left")}) + "\n"
        for row in rows
    )
    line = f"{BINARY} solve --batch - --local -q {flags}"
    answers = subprocess.check_output(line.split(), input=lines, text=True)
    return [json.loads(answer) for answer in answers.splitlines()]


def misses(answer: Json, truth: Json) -> list[float]:
    """How many of its errors each sampled gap is from the true one."""
    best = answer["best_column"] - 1
    gaps = [
        [own["columns"][best]["value"] - (column["value"] or 0) for column in own["columns"]]
        for own in (answer, truth)
    ]
    return [
        abs(gaps[0][at] - gaps[1][at]) / column["std_error"]
        for at, column in enumerate(answer["columns"])
        if at != best and column["std_error"]
    ]


def coverage(search: str, budgets: list[int], true_budget: int, rows: range) -> None:
    truths = batch(f"{search} --budget {true_budget}", rows)
    for budget in budgets:
        answers = batch(f"{search} --budget {budget}", rows)
        errors = [miss for pair in zip(answers, truths, strict=True) for miss in misses(*pair)]
        share = sum(miss <= 2 for miss in errors) / len(errors)
        print(f"{search} --budget {budget}: {share:.1%} of {len(errors)} gaps within two errors", flush=True)


def main() -> None:
    coverage("--objective average --depth 5", [1, 256, 4096, 1 << 16, 1 << 20], 1 << 24, range(150, 230))
    coverage("--objective points --depth 3", [1, 8, 64, 1024], 1 << 16, range(150, 230))


def sizes() -> None:
    """The estimate against the time taken, for the exact searches that take one core from 1 to 12 s."""
    with POSITIONS.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[150:162]
    ratios = []
    for row in rows:
        for search in ("--objective average --depth 4", "--objective points --depth 3"):
            position = f"{row['board']} --disc {row['disc']} --drops-left {row['drops_left']}"
            line = f"timeout -s INT 12 {BINARY} solve {position} {search} --exact --local --threads 1"
            ran = subprocess.run([*line.split(), "--json", "--log-json"], capture_output=True, check=False)
            answer, logs = json.loads(ran.stdout), map(json.loads, ran.stderr.splitlines())
            estimate = next((log["core_seconds"] for log in logs if "core_seconds" in log), 1)
            if answer["exact"] and answer["seconds"] > 1:
                ratios.append(estimate / answer["seconds"])
    print(
        f"{len(ratios)} exact searches: estimated at {min(ratios):.2f} to {max(ratios):.2f} times their time"
    )
