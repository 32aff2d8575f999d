"""A training run on real workers."""

import os
import signal

import pytest

from delay import far_away
from program import wait_until


@pytest.mark.long
def test_four_far_workers_with_one_killed_train_the_same_network_as_one_machine(machine):
    moves = int(os.environ.get("DROP7_TRAINING_MOVES", "60000"))
    workers = [machine.worker("--listen 127.0.0.1:0") for _ in range(4)]
    links = [far_away(worker.wait_for("listening")["address"], round_trip=0.1) for worker in workers]
    flags = " ".join(f"--worker {link}" for link in links)
    train = f"train --moves {moves} --round-games 64 --seed 3 --out {machine.folder}"
    spread = machine.start(f"{train}/spread.d7n --threads 0 {flags}")
    wait_until(lambda: any(line["moves"] >= moves / 2 for line in spread.logs("learning")), patience=600)
    assert spread.child.poll() is None
    os.kill(workers[0].worker_pid(), signal.SIGKILL)
    spread.output()
    machine.start(f"{train}/alone.d7n --local").output()
    assert (machine.folder / "spread.d7n").read_bytes() == (machine.folder / "alone.d7n").read_bytes()
