"""The real binaries on separate network namespaces, mDNS included."""

import signal

import pytest

from household import Host, Household, ip
from program import BOARD, tasks_by, wait_until

SOLVE = f"solve {BOARD} --disc 4 --objective points --depth 5 --budget 4"
SHORT = f"solve {BOARD} --disc 4 --depth 2"
ENDLESS = f"solve {BOARD} --disc 4 --objective points --depth 9"
METRICS = "--metrics 127.0.0.1:7708"


@pytest.fixture
def hosts(cleanup):
    household = Household(cleanup)
    return [Host(household, name) for name in ("asker", "attic", "den")]


def lend(asker, host, flags=""):
    return host.worker(f"--code {asker.ask('pair')['code']} --name {host.name} {METRICS} {flags}")


def test_with_no_code_and_no_worker_named_nothing_touches_the_network(hosts):
    asker = hosts[0]
    asker.ask(SOLVE)
    asker.worker("")
    asker.ask("status")
    assert asker.packets_sent() == 0


def test_workers_are_found_by_mdns_and_then_remembered_without_it(hosts):
    asker, attic, den = hosts
    lend(asker, attic)
    lend(asker, den)
    assert [worker["name"] for worker in asker.ask("status")["workers"]] == ["attic", "den"]
    asker.block_mdns()
    answer = asker.ask(f"{SOLVE} --threads 0")
    assert tasks_by(answer, "attic") > 0 and tasks_by(answer, "den") > 0
    assert answer["columns"] == asker.ask(f"{SOLVE} --local")["columns"]


def test_a_second_worker_on_one_machine_takes_a_free_port_and_is_found(hosts):
    asker, attic, _ = hosts
    code = asker.ask("pair")["code"]
    for name in ("first", "second"):
        attic.worker(f"--code {code} --name {name}")
    assert {worker["name"] for worker in asker.ask("status")["workers"]} == {"first", "second"}


def test_a_neighbours_worker_is_listed_as_wrong_code_and_computes_nothing(hosts):
    asker, attic, den = hosts
    asker.ask("pair")
    lend(den, attic)
    assert [worker["trouble"] for worker in asker.ask("status")["workers"]] == ["wrong_code"]
    with pytest.raises(RuntimeError, match="wrong code"):
        asker.ask(f"{SHORT} --threads 0")
    assert attic.metric("tasks_total") == 0


def test_a_worker_on_loopback_is_not_advertised_to_others(hosts):
    asker, attic, _ = hosts
    lend(asker, attic, "--listen 127.0.0.1:7707")
    assert asker.ask("status")["workers"] == []


def test_plain_grpc_crosses_the_network_only_when_insecure(hosts):
    asker, attic, den = hosts
    attic.worker("--insecure")
    den.worker("")
    workers = asker.ask(f"status --worker {attic.address} --worker {den.address}")["workers"]
    assert [worker["trouble"] for worker in workers] == [None, "unreachable"]


def test_a_worker_joins_mid_search_and_rejoins_from_a_new_address(hosts):
    asker, attic, _ = hosts
    asker.ask("pair")
    solve = asker.start(f"{ENDLESS} --threads 1 --json -v")
    solve.wait_for("searching")
    lend(asker, attic)
    assert attic.address in solve.wait_for("worker joined")["worker"]
    attic.move_to(99)
    assert attic.address in solve.wait_for("worker joined", count=2)["worker"]
    wait_until(lambda: attic.metric("backlog") > 0)
    solve.child.send_signal(signal.SIGINT)
    assert solve.answer()["interrupted"]


def test_a_worker_cut_off_with_no_fin_changes_nothing_and_goes_idle(hosts):
    asker, attic, _ = hosts
    lend(asker, attic)
    solve = asker.start(f"{SOLVE} --threads 1 --json --worker {attic.address}")
    wait_until(lambda: attic.metric("backlog") > 0)
    attic.cut_off()
    assert solve.answer()["columns"] == asker.ask(f"{SOLVE} --local")["columns"]
    wait_until(lambda: attic.metric("sessions") == 0)


def test_with_no_local_thread_the_last_worker_vanishing_is_a_clear_error(hosts):
    asker, attic, _ = hosts
    lend(asker, attic)
    solve = asker.start(f"{ENDLESS} --threads 0")
    wait_until(lambda: attic.metric("backlog") > 0)
    attic.cut_off()
    with pytest.raises(RuntimeError, match="no worker can be used"):
        solve.answer()


def test_a_paired_worker_is_reached_over_ipv6_and_by_a_named_zone(cleanup):
    household = Household(cleanup)
    desk, attic = Host(household, "desk"), Host(household, "attic")
    for host, number in ((desk, 1), (attic, 2)):
        ip(f"netns exec {host.namespace} sysctl -qw net.ipv6.conf.all.disable_ipv6=0")
        ip(f"-n {host.namespace} address add fe80::{number}/64 dev eth0 nodad")
    code = desk.ask("pair")["code"]
    attic.worker(f"--code {code}")
    for host, name in ((attic, "[::1]"), (desk, "[fe80::2%eth0]:7707"), (desk, attic.address)):
        (worker,) = host.ask(f"status --worker {name}")["workers"]
        assert worker["trouble"] is None, name
    assert "no interface" in desk.start("status --worker [fe80::2%wlan9]").failure()


@pytest.mark.long
def test_a_network_crosses_a_link_of_3_megabits_once(cleanup):
    household = Household(cleanup)
    desk, attic = Host(household, "desk"), Host(household, "attic")
    for host in (desk, attic):
        ip(f"netns exec {host.namespace} tc qdisc add dev eth0 root tbf rate 3mbit burst 16kb latency 400ms")
    attic.worker("--insecure")
    network, remote = desk.folder / "mine.d7n", f"--threads 0 --worker {attic.address}"
    train = desk.start(f"train --moves 4000 --round-games 48 --out {network} -v {remote}")
    assert "Finished" in train.output() and not train.logs("worker left")
    assert len(train.logs("network sent")) > 1
    solves = []
    for _ in range(2):
        solves.append(desk.start(f"{SHORT} --drops-left 2 --network {network} -v {remote}"))
        solves[-1].output()
    first, second = (solve.logs("network sent")[0]["bytes"] for solve in solves)
    assert first > 2_000_000 and second < 20_000
