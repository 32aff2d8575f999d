"""The manifests in deploy/kubernetes, on a real kubelet. Only sizes are changed, to fit two cores."""

import json
import re
from contextlib import ExitStack

import pytest

from node import Node
from program import BOARD, CLOSE_CALL, ROOT, Machine, tasks_by, wait_until

pytestmark = pytest.mark.release
THINK = f"{CLOSE_CALL} --budget 131072"


def manifest(name, changes=None):
    text = (ROOT / f"deploy/kubernetes/{name}.yaml").read_text()
    for old, new in (changes or {}).items():
        assert old in text
        text = text.replace(old, new)
    return re.sub(r'requests: \{cpu: "\d+"', "requests: {cpu: 10m", text)


@pytest.fixture(scope="module")
def cluster():
    with ExitStack() as cleanup:
        node = Node(cleanup)
        node.apply(manifest("secret", {"REPLACE-WITH-YOUR-JOIN-CODE": Machine(cleanup).ask("pair")["code"]}))
        node.apply(manifest("workers"))
        yield node


def worker_pods(node):
    """Their names, by address."""
    pods = json.loads(node.kubectl("get pods -l app=drop7-worker -o json"))["items"]
    return {pod["status"].get("podIP"): pod["metadata"]["name"] for pod in pods}


@pytest.fixture
def node(cluster):
    cluster.kubectl("scale deployment/drop7-workers --replicas=3")
    cluster.kubectl("rollout status deployment/drop7-workers --timeout=120s")
    wait_until(lambda: len(worker_pods(cluster)) == 3, pause=0.5)
    return cluster


class Asker:
    """A pod like a worker's, which runs `line` on the workers."""

    def __init__(self, node, name, line):
        self.node, self.name = node, name
        spec = json.loads(node.kubectl("get deployment/drop7-workers -o json"))["spec"]["template"]["spec"]
        (container,) = spec["containers"]
        container["args"] = f"{line} --threads 0 --worker drop7-workers:7707 --json --log-json -v".split()
        del container["livenessProbe"], container["readinessProbe"]
        spec["restartPolicy"] = "Never"
        node.apply({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec})
        node.wait("Ready", f"pod/{name}")

    def logs(self, text):
        return [
            json.loads(line) for line in self.node.kubectl(f"logs {self.name}").splitlines() if text in line
        ]

    def wait_for(self, text, count):
        wait_until(lambda: len(self.logs(text)) >= count, patience=300, pause=0.5)

    def answer(self):
        self.wait_for("best_column", 1)
        return self.logs("best_column")[-1]


def test_a_search_keeps_its_digits_when_one_of_three_pods_is_deleted(node, machine):
    asker = Asker(node, "deleting", THINK)
    asker.wait_for("worker joined", 3)
    asker.wait_for("machines", 1)
    doomed = next(iter(worker_pods(node).values()))
    node.kubectl(f"delete pod {doomed} --now")
    answer = asker.answer()
    assert any(doomed in line["worker"] for line in asker.logs("worker left"))
    assert [share["tasks"] > 0 for share in answer["workers"] if doomed in share["name"]] == [True]
    assert answer["columns"] == machine.ask(f"{THINK} --local")["columns"]


def test_new_pods_join_a_search_that_is_under_way(node):
    asker = Asker(node, "scaling", f"{CLOSE_CALL} --time 300s")
    asker.wait_for("worker joined", 3)
    node.kubectl("scale deployment/drop7-workers --replicas=5")
    asker.wait_for("worker joined", 5)
    asker.wait_for("machines", len(asker.logs("machines")) + 3)
    node.interrupt("/drop7 solve")
    assert sum(share["tasks"] > 0 for share in asker.answer()["workers"]) == 5


def test_the_arena_job_plays_every_game_once(node, machine):
    results = node.volume("arena", "ReadWriteMany")
    sizes = {'"20000"': '"12"', ": 20\n": ": 3\n", "/20": "/3", "--time, 10ms": '--depth, "1"'}
    node.apply(manifest("arena", sizes))
    node.wait("Complete", "job/drop7-arena")
    merged = machine.ask(f"arena --merge {' '.join(map(str, results.glob('shard-*.json')))}")
    assert merged["scores"] == machine.ask("arena --games 12 --depth 1 --local")["scores"]


def test_the_training_job_uses_the_workers_and_leaves_a_network(node, machine):
    results = node.volume("train", "ReadWriteOnce")
    node.apply(manifest("train", {'"1000000000"': '"20000"', '"1024"': '"32"', "--log-json": "--json, -q"}))
    node.wait("Complete", "job/drop7-train")
    report = json.loads(node.kubectl("logs job/drop7-train").splitlines()[-1])
    assert report["finished"] and tasks_by(report, "drop7-workers-") > 0
    assert machine.ask(f"solve {BOARD} --disc 4 --depth 1 --local --network {results}/network.d7n")[
        "best_column"
    ]
