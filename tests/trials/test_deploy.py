"""The files in deploy/, against the real tools."""

import json
import os
import socket
import subprocess

from program import BOARD, ROOT, Machine, wait_until

DEPLOY = ROOT / "deploy"


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def test_one_name_reaches_every_compose_worker(cleanup):
    machine = Machine(cleanup)
    environment = {**os.environ, "DROP7_CODE": machine.ask("pair")["code"]}
    has_plugin = run("docker", "compose", "version").returncode == 0
    program = ["docker", "compose"] if has_plugin else ["docker-compose"]

    def compose(line):
        project = ["-p", f"drop7-{os.getpid()}", "-f", DEPLOY / "container/compose.yaml"]
        ran = run(*program, *project, *line.split(), env=environment)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    cleanup.callback(compose, "down")
    compose("up -d --scale worker=3 worker")
    solve = f"solve {BOARD} --disc 4 --objective points --depth 5 --budget 4"
    answer = json.loads(compose(f"run --rm -T ask {solve} --json --threads 0 --worker worker:7707"))
    assert [share["tasks"] > 0 for share in answer["workers"]] == [True] * 3
    assert answer["columns"] == machine.ask(f"{solve} --local")["columns"]
    assert run("docker", "inspect", "-f", "{{.Config.User}}", "drop7").stdout.strip() == "65532:65532"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def test_a_real_api_server_accepts_the_manifests_under_the_restricted_policy(cleanup, tmp_path):
    def start(line):
        child = subprocess.Popen(line.split(), cwd=tmp_path, stderr=subprocess.DEVNULL)
        cleanup.callback(child.kill)

    etcd, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    start(f"etcd --listen-client-urls {etcd} --advertise-client-urls {etcd} --listen-peer-urls {peer}")
    run("openssl", "genrsa", "-out", tmp_path / "key")
    (tmp_path / "tokens").write_text("trial,admin,admin,system:masters\n")
    start(
        f"kube-apiserver --etcd-servers={etcd} --secure-port={port} --bind-address=127.0.0.1"
        " --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --cert-dir=certs"
        " --token-auth-file=tokens --service-account-key-file=key --service-account-signing-key-file=key"
        " --service-account-issuer=trial --service-cluster-ip-range=10.77.0.0/24"
    )

    def kubectl(*words, **options):
        server = [f"--server=https://127.0.0.1:{port}", "--token=trial", "--insecure-skip-tls-verify"]
        return run("kubectl", *server, *words, **options)

    policy = ["label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted"]
    wait_until(lambda: kubectl(*policy).returncode == 0, patience=120)
    apply = ["apply", "--dry-run=server", "--warnings-as-errors", "-f"]
    applied = kubectl(*apply, DEPLOY / "kubernetes")
    assert applied.returncode == 0 and applied.stdout.count("created") == 8, applied.stderr
    misspelt = (DEPLOY / "kubernetes/workers.yaml").read_text().replace("livenessProbe", "livenesProbe")
    assert kubectl(*apply, "-", input=misspelt).returncode != 0
