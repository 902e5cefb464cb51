"""`kubectl osfilter` against `kubectl get`: on a real API server, and at Kubernetes' limit from a
server on loopback that pages as the API does. kubectl's own CPU time and memory are counted."""

from __future__ import annotations

import argparse
import gzip
import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from bench.pods.compare import WIRE, make_status
from tests.e2e.rig import objects
from tests.e2e.rig.cluster import Cluster, running_cluster
from tests.e2e.rig.objects import OS_LABEL, Json

PODS_PER_NODE = 30
REPLICAS = 10
HASH = "5d9c7b6f4"
APPS = "/apis/apps/v1"
REPLICA_SETS = f"{APPS}/namespaces/default/replicasets"
CHECKED_LISTS = (
    *(f"{APPS}/{kind}" for kind in ("deployments", "statefulsets", "daemonsets", "replicasets")),
    *(f"/apis/batch/v1/{kind}" for kind in ("cronjobs", "jobs")),
    *(f"/api/v1/{kind}" for kind in ("replicationcontrollers", "pods", "namespaces", "nodes")),
    objects.RUNTIME_CLASSES,
)

# ---- The objects. Each name has a number of fixed width, so that one can be made of another. ----


def app_name(pod: int) -> str:
    return f"app-{pod // REPLICAS:05}"


def pod_name(pod: int) -> str:
    return f"{app_name(pod)}-{HASH}-r{pod:06}"


def node_name(node: int) -> str:
    return f"node-{node:04}"


def make_node(index: int) -> Json:
    recorded = json.loads((WIRE / "filter-nodes.json").read_text())["Nodes"]["items"][0]
    labels = recorded["metadata"]["labels"] | {"kubernetes.io/hostname": node_name(index)}
    return {"metadata": {"name": node_name(index), "labels": labels}, "status": recorded["status"]}


def make_template(app: str) -> Json:
    probe = {"httpGet": {"path": "/healthz", "port": 8080}}
    container = {
        "name": "app",
        "image": f"registry.example/{app}:1",
        "ports": [{"name": "http", "containerPort": 8080}],
        "env": [{"name": f"SETTING_{i}", "value": f"{app}.example:{i}"} for i in range(8)],
        "resources": {"requests": {"cpu": "10m", "memory": "64Mi"}, "limits": {"memory": "1Gi"}},
        "readinessProbe": probe,
        "livenessProbe": probe,
    }
    return {
        "metadata": {"labels": {"app": app, "pod-template-hash": HASH}},
        "spec": {"nodeSelector": {OS_LABEL: "linux"}, "containers": [container]},
    }


def add_owner(cluster: Cluster, path: str, name: str, app: str, owners: list[Json]) -> list[Json]:
    """Returns the ownerReferences of what it makes."""
    template = make_template(app)
    spec = {"selector": {"matchLabels": template["metadata"]["labels"]}, "template": template}
    metadata = {"name": name, "ownerReferences": owners}
    made = cluster.call("POST", path, {"metadata": metadata, "spec": spec})
    reference = {"apiVersion": "apps/v1", "kind": made["kind"], "name": name, "controller": True}
    return [reference | {"uid": made["metadata"]["uid"]}]


def add_app(cluster: Cluster, first: int, node_count: int) -> None:
    app = app_name(first)
    owners = add_owner(cluster, objects.DEPLOYMENTS, app, app, [])
    owners = add_owner(cluster, REPLICA_SETS, f"{app}-{HASH}", app, owners)
    for index in range(first, first + REPLICAS):
        pod = make_template(app)
        pod["metadata"] |= {"name": pod_name(index), "ownerReferences": owners}
        pod["spec"]["nodeName"] = node_name(index % node_count)
        cluster.call("POST", objects.PODS, pod)
        path = f"{objects.PODS}/{pod_name(index)}/status?fieldManager=kubelet"
        cluster.call("PATCH", path, {"status": make_status("ok")})


def fill(cluster: Cluster, pod_count: int) -> None:
    node_count = pod_count // PODS_PER_NODE
    cluster.create(objects.NODES, map(make_node, range(node_count)))
    with ThreadPoolExecutor(8) as pool:
        firsts = range(0, pod_count, REPLICAS)
        list(pool.map(lambda first: add_app(cluster, first, node_count), firsts))


# ---- A cluster too large to be real ----


class PagingServer(ThreadingHTTPServer):
    """Serves copies of a real server's first pod and Node."""

    def __init__(self, pod: Json, node: Json, pod_count: int) -> None:
        super().__init__(("127.0.0.1", 0), PageHandler)
        self.pod, self.node = (json.dumps(one, separators=(",", ":")) for one in (pod, node))
        self.counts = {"Pod": pod_count, "Node": pod_count // PODS_PER_NODE}

    def item(self, kind: str, index: int) -> str:
        if kind == "Node":
            return self.node.replace(node_name(0), node_name(index))
        pod = self.pod.replace(pod_name(0), pod_name(index)).replace(app_name(0), app_name(index))
        return pod.replace(node_name(0), node_name(index % self.counts["Node"]))


class PageHandler(BaseHTTPRequestHandler):
    server: PagingServer
    protocol_version = "HTTP/1.1"

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        kind = {"/api/v1/pods": "Pod", objects.NODES: "Node"}[url.path]
        query, count = dict(parse_qsl(url.query)), self.server.counts[kind]
        start = int(query.get("continue", 0))
        end = min(count, start + int(query["limit"]))
        metadata = json.dumps({"continue": str(end)} if end < count else {})
        items = ",".join(self.server.item(kind, index) for index in range(start, end))
        page = f'{{"kind":"{kind}List","apiVersion":"v1","metadata":{metadata},"items":[{items}]}}'
        body = gzip.compress(page.encode(), 1)
        self.send_response(200)
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def paging(pod: Json, node: Json, pod_count: int) -> Iterator[str]:
    with PagingServer(pod, node, pod_count) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"--server=http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


# ---- Measuring ----


class Cost(NamedTuple):
    cpu: float
    wall: float
    mebibytes: float  # of the largest process


def run_kubectl(cluster: Cluster, arguments: str, shows: str) -> Cost:
    path = f"{Path(os.environ['OSFILTER']).parent}:{cluster.bin}"
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(cluster.bin / "kubectl"), *arguments.split()],
            env=cluster.environment | {"PATH": path},
            stdout=output,
            stderr=output,
        )
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        wall = time.perf_counter() - start
        output.seek(0)
        start_of_output = output.read(1 << 20).decode(errors="replace")
    if process.returncode != 0 or shows not in start_of_output:
        raise SystemExit(f"kubectl {arguments} went wrong:\n{start_of_output[:2000]}")
    return Cost(used.ru_utime + used.ru_stime, wall, used.ru_maxrss / 1024)


def measure(cluster: Cluster, arguments: str, shows: str, rounds: int = 3) -> Cost:
    costs = [run_kubectl(cluster, arguments, shows) for _ in range(rounds)]
    return Cost(*map(median, zip(*costs)))


def measure_floor(cluster: Cluster, *paths: str) -> Cost:
    cpu, wall, sizes = zip(*(run_kubectl(cluster, f"get --raw {path}", "List") for path in paths))
    return Cost(sum(cpu), sum(wall), max(sizes))


def show(work: str, cost: Cost, note: str = "") -> None:
    print(f"{work:44}{cost.cpu:7.2f} s{cost.wall:7.2f} s{cost.mebibytes:6.0f} MiB  {note}".rstrip())


def all_ok(pod_count: int) -> str:
    return f"0 unpinned, {pod_count} ok"


def compare_on_real_server(cluster: Cluster, pod_count: int) -> None:
    listing = measure(cluster, "get pods -A", pod_name(0))
    show("kubectl get pods -A", listing)
    for command, shows in (("pods -A", all_ok(pod_count)), (f"why {pod_name(0)}", pod_name(0))):
        cost = measure(cluster, f"osfilter {command} --images=false", shows)
        show(
            f"kubectl osfilter {command.split()[0]}",
            cost,
            f"{cost.cpu / listing.cpu:.2f} of its CPU",
        )
    for command, shows, paths in (
        ("check -A --images=false", f"{pod_count // REPLICAS} workloads", CHECKED_LISTS),
        ("nodes", "linux", (objects.NODES,)),
    ):
        floor, cost = measure_floor(cluster, *paths), measure(cluster, f"osfilter {command}", shows)
        show(f"kubectl get --raw, of {len(paths)} list(s)", floor)
        show(
            f"kubectl osfilter {command.split()[0]}", cost, f"{cost.cpu / floor.cpu:.2f} of its CPU"
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench live", description=__doc__)
    parser.add_argument("--pods", type=int, default=10_000, help="on the real API server")
    parser.add_argument("--most-pods", type=int, default=150_000, help="on the other server")
    flags = parser.parse_args()
    if any(count < 100 or count % 100 for count in (flags.pods, flags.most_pods)):
        parser.error("give whole hundreds of pods")

    with running_cluster() as cluster:
        fill(cluster, flags.pods)
        pod, node = (cluster.items(f"{path}?limit=1")[0] for path in (objects.PODS, objects.NODES))
        size = len(json.dumps(pod, separators=(",", ":")))
        print(f"{f'{flags.pods} pods of {size} bytes':44}{'CPU':>9}{'WALL':>9}{'LARGEST':>10}")
        compare_on_real_server(cluster, flags.pods)
        for count in (flags.most_pods // 5, flags.most_pods):
            with paging(pod, node, count) as server:
                arguments = f"osfilter pods -A --images=false {server}"
                cost = measure(cluster, arguments, all_ok(count), rounds=1)
            work = f"{count} pods on {count // PODS_PER_NODE} Nodes, from loopback"
            show(work, cost, f"{cost.cpu / count * 1e6:.0f} µs of CPU a pod")


if __name__ == "__main__":
    main()
