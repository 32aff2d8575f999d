"""A Kubernetes cluster of one node: a real control plane, kubelet, containerd and DNS.

It lives in namespaces of its own, so it reaches no network and leaves the host's settings alone.
"""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from program import Json, wait_until

ADDRESS = "10.77.0.1"
# The kubelet sets these for the whole kernel, unless it finds them so.
KERNEL_SETTINGS = {
    "vm/overcommit_memory": 1,
    "vm/panic_on_oom": 0,
    "kernel/panic": 10,
    "kernel/panic_on_oops": 1,
    "kernel/keys/root_maxkeys": 1_000_000,
    "kernel/keys/root_maxbytes": 25_000_000,
}
PAUSE = """#include <signal.h>
#include <unistd.h>
int main(void) { signal(SIGTERM, _exit); for (;;) pause(); }
"""
CONTAINERD = """version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "docker.io/library/drop7-pause:latest"
restrict_oom_score_adj = true
containerd.snapshotter = "native"
cni = {{ bin_dir = "{plugins}", conf_dir = "{folder}/cni" }}
"""
COREDNS = """.:53 {{
    bind {address}
    kubernetes cluster.local {{
        kubeconfig {folder}/kubeconfig trial
    }}
}}
"""
NETWORK = {
    "cniVersion": "0.4.0",
    "name": "pods",
    "type": "bridge",
    "isDefaultGateway": True,
    "ipam": {"type": "host-local", "subnet": "10.78.0.0/24"},
}
KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "clusterDNS": [ADDRESS],
    "clusterDomain": "cluster.local",
    "resolvConf": "",
    "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
    "authorization": {"mode": "AlwaysAllow"},
    "cgroupsPerQOS": False,
    "enforceNodeAllocatable": [],
    "evictionHard": {"memory.available": "1Mi"},
    "failSwapOn": False,
    "imageGCHighThresholdPercent": 100,
    "makeIPTablesUtilChains": False,
    "oomScoreAdj": 0,
}
KUBECONFIG = {
    "apiVersion": "v1",
    "kind": "Config",
    "clusters": [
        {"name": "trial", "cluster": {"server": f"https://{ADDRESS}:6443", "insecure-skip-tls-verify": True}}
    ],
    "users": [{"name": "trial", "user": {"token": "trial"}}],
    "contexts": [{"name": "trial", "context": {"cluster": "trial", "user": "trial"}}],
    "current-context": "trial",
}


def call(*command: str | Path, text: str | None = None) -> str:
    ran = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if ran.returncode:
        raise RuntimeError(f"{command}: {ran.stderr}")
    return ran.stdout


class Node:
    """Needs root, the image `drop7`, and conda-forge's Kubernetes, etcd, CoreDNS and CNI plugins."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.cleanup = cleanup
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="drop7-node-")))
        self.inside = self.isolate()
        self.write_settings()
        self.start_control_plane()
        self.start_runtime()
        self.start(f"kubelet --config=kubelet.json --kubeconfig=kubeconfig --node-ip={ADDRESS}")
        self.start("coredns -conf Corefile")
        self.wait("Ready", "node/node")
        self.wait_for_creation("serviceaccount/default")
        self.kubectl("label namespace default pod-security.kubernetes.io/enforce=restricted")
        cleanup.callback(self.kubectl, "delete deployments,jobs,pods --all --cascade=foreground")

    def isolate(self) -> list[str]:
        """Everything in the namespaces ends with their first process."""
        line = "unshare --mount --net --uts --pid --mount-proc --kill-child bash -c"
        holder = subprocess.Popen([*line.split(), "echo; sleep infinity & wait"], stdout=subprocess.PIPE)
        self.cleanup.callback(holder.wait)
        self.cleanup.callback(holder.kill)
        assert holder.stdout
        holder.stdout.readline()
        first = Path(f"/proc/{holder.pid}/task/{holder.pid}/children").read_text().strip()
        inside = [
            "nsenter",
            f"--target={first}",
            "--mount",
            "--net",
            "--uts",
            "--pid",
            f"--wdns={self.folder}",
        ]
        # A proxy's address in the environment would be tried for the cluster's own.
        inside += ["env", "-i", f"PATH={os.environ['PATH']}"]
        steps = ["mount --make-rshared /", "hostname node", "ip link set lo up"]
        steps += [f"ip link add lan type bridge && ip address add {ADDRESS}/24 dev lan && ip link set lan up"]
        for path in ("/run", "/var/lib", "/var/log", "/opt"):
            steps += [f"mkdir -p .{path} && mount --bind .{path} {path}"]
        for name, value in KERNEL_SETTINGS.items():
            steps += [f"echo {value} >{Path(name).name} && mount --bind {Path(name).name} /proc/sys/{name}"]
        call(*inside, "sh", "-ec", "\n".join(steps))
        return inside

    def write_settings(self) -> None:
        plugins = Path(shutil.which("cnitool") or "cnitool").parents[1] / "lib/cni"
        (self.folder / "cni").mkdir()
        for name, text in {
            "cni/pods.conf": json.dumps(NETWORK),
            "containerd.toml": CONTAINERD.format(plugins=plugins, folder=self.folder),
            "Corefile": COREDNS.format(address=ADDRESS, folder=self.folder),
            "kubeconfig": json.dumps(KUBECONFIG),
            "kubelet.json": json.dumps(KUBELET),
            "tokens": "trial,admin,admin,system:masters\n",
            "key": call("openssl", "genrsa"),
        }.items():
            (self.folder / name).write_text(text)

    def start(self, line: str) -> None:
        with (self.folder / f"{line.split()[0]}.log").open("w") as log:
            subprocess.Popen([*self.inside, *line.split()], stdout=log, stderr=log)

    def start_control_plane(self) -> None:
        self.start("etcd --unsafe-no-fsync")
        self.start(
            f"kube-apiserver --etcd-servers=http://127.0.0.1:2379 --advertise-address={ADDRESS} --cert-dir=certs"
            " --token-auth-file=tokens --service-account-key-file=key --service-account-signing-key-file=key"
            " --service-account-issuer=trial --service-cluster-ip-range=10.79.0.0/24"
            " --kubelet-preferred-address-types=InternalIP"
        )
        wait_until(lambda: self.succeeds("get --raw /readyz"), patience=120, pause=1)
        shared = "--kubeconfig=kubeconfig --leader-elect=false --secure-port=0"
        self.start(f"kube-controller-manager {shared} --service-account-private-key-file=key")
        self.start(f"kube-scheduler {shared}")

    def start_runtime(self) -> None:
        """No registry is at hand, so the image that holds a pod's namespaces is built here."""
        self.start("containerd --config containerd.toml")
        context = self.folder / "pause"
        context.mkdir()
        call("gcc", "-static", "-xc", "-", "-o", context / "pause", text=PAUSE)
        call(
            "docker",
            "build",
            "-t",
            "drop7-pause",
            "-f-",
            context,
            text='FROM scratch\nCOPY pause /\nCMD ["/pause"]',
        )
        call("docker", "save", "-o", self.folder / "images.tar", "drop7", "drop7-pause")
        call(*self.inside, "ctr", "-n=k8s.io", "images", "import", "--snapshotter=native", "images.tar")

    def kubectl(self, line: str, text: str | None = None) -> str:
        return call(
            *self.inside, "kubectl", "--kubeconfig=kubeconfig", "--cache-dir=cache", *line.split(), text=text
        )

    def succeeds(self, line: str) -> bool:
        try:
            self.kubectl(line)
        except RuntimeError:
            return False
        return True

    def wait_for_creation(self, thing: str) -> None:
        self.kubectl(f"wait --for=create --timeout=120s {thing}")

    def wait(self, condition: str, thing: str) -> None:
        self.wait_for_creation(thing)
        self.kubectl(f"wait --for=condition={condition} --timeout=300s {thing}")

    def apply(self, manifest: str | Json) -> None:
        self.kubectl("apply -f -", manifest if isinstance(manifest, str) else json.dumps(manifest))

    def volume(self, name: str, access: str) -> Path:
        """Offers a folder to the next claim that wants this kind of access."""
        folder = self.folder / name
        folder.mkdir()
        here = {"key": "kubernetes.io/hostname", "operator": "Exists"}
        spec = {
            "accessModes": [access],
            "capacity": {"storage": "1Gi"},
            "local": {"path": str(folder)},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [here]}]}},
        }
        self.apply({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name}, "spec": spec})
        return folder

    def interrupt(self, command: str) -> None:
        """Ctrl-C for the pod whose command line begins so."""
        call(*self.inside, "pkill", "-INT", "-f", f"^{command}")
