"""Real workers that are starved or that stutter. `report_unkind.py` times the same."""

import pytest

from program import CLOSE_CALL, Machine
from unkind import ASKERS_CORE, HABITS, unkind_worker


@pytest.mark.parametrize("habit", HABITS)
def test_a_think_never_stands_still_and_a_fixed_effort_keeps_its_digits(cleanup, habit):
    asker = Machine(cleanup, ASKERS_CORE)
    helped = f"--threads 1 {unkind_worker(cleanup, habit, threads=8)}"
    think = asker.start(f"{CLOSE_CALL} --time 5s {helped}")
    think.output()
    rollouts = [event["rollouts"] for event in think.logs("searching")]
    assert len(rollouts) > 3 and rollouts == sorted(set(rollouts))
    assert think.logs("busy with other things")
    for search in ("--budget 8192", "--objective points --depth 4"):
        line = f"{CLOSE_CALL} {search}"
        assert asker.ask(f"{line} {helped}")["columns"] == asker.ask(f"{line} --local")["columns"]
