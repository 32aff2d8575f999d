"""Measures every speed figure of the manual in one run. Needs root, and an otherwise idle machine."""

import argparse
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import report_browsers
import report_cluster
import report_errors
import report_faults
import report_interfaces
import report_load
import report_speed
import report_unkind

REPORTS: dict[str, Callable[[], None]] = {
    "kernels": report_speed.kernels,
    "opening": report_speed.opening,
    "searches": report_speed.searches,
    "thinking": report_speed.thinking,
    "crunch": report_speed.crunch,
    "interfaces": report_interfaces.main,
    "training": report_speed.training,
    "scaling": report_cluster.scaling,
    "distance": report_cluster.distance,
    "batches": report_cluster.batches,
    "planning": report_cluster.planning,
    "fleets": report_cluster.fleets,
    "faults": report_faults.main,
    "unkind": report_unkind.main,
    "errors": report_errors.main,
    "sizes": report_errors.sizes,
    "load": report_load.main,
    "browsers": report_browsers.main,
}


def time_baseline(command: str) -> None:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run(shlex.split(command), check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    print(f"baseline: median {statistics.median(times):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(REPORTS), default=list(REPORTS))
    parser.add_argument("--baseline", metavar="COMMAND", help="another simulator to time in the same run")
    arguments = parser.parse_args()
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    print(*sorted({line for line in lines if line.startswith(("model", "cpu family"))}), sep="\n")
    if arguments.baseline:
        time_baseline(arguments.baseline)
    for name in arguments.only:
        print(f"\n{name}", flush=True)
        REPORTS[name]()


if __name__ == "__main__":
    main()
