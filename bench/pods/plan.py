"""Times `osfilter plan` against `pods` on a cluster's dump. Images are named by digest and are in
the disk cache, so that no registry is asked while the clock runs."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import statistics
import tempfile
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .compare import OS_LABEL, REPLICAS, WIRE, Json, make_node, make_pod, run

PODS_PER_IMAGE = PODS_PER_NODE = 30
SIDECAR = 0  # the image that every third Deployment's pods are given


def make_index(image: int) -> bytes:
    architectures = ["amd64"] if image % 4 == 0 else ["amd64", "arm64"]
    entries = [{"platform": {"os": "linux", "architecture": each}} for each in architectures]
    return json.dumps({"manifests": entries, "annotations": {"image": str(image)}}).encode()


def digest_of(image: int) -> str:
    return "sha256:" + hashlib.sha256(make_index(image)).hexdigest()


class Registry(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_GET(self) -> None:
        body = make_index(int(self.path.split("/")[2].removeprefix("app-")))
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def make_container(recorded: Json, name: str, image: int, millis: int) -> Json:
    requests = {"cpu": f"{millis}m", "memory": f"{millis}Mi"}
    reference = f"registry.example/app-{image}@{digest_of(image)}"
    return {**recorded, "name": name, "image": reference, "resources": {"requests": requests}}


def make_deployment(recorded: Json, number: int, pod_count: int) -> tuple[list[Json], int]:
    """Returns it with its ReplicaSet and Pods, and the millicores of those that are blocked."""
    image = number % (pod_count // PODS_PER_IMAGE)
    nodes = pod_count // PODS_PER_NODE
    app = make_container(recorded["spec"]["containers"][0], "app", image, 100 + number % 900)
    containers = [app, make_container(app, "sidecar", SIDECAR, 50)][: 1 + (number % 3 == 0)]
    pods = []
    for index in range(number * REPLICAS, (number + 1) * REPLICAS):
        pod = make_pod(recorded, 99 * REPLICAS, nodes)  # one that runs
        owner = f"app-{number}-5d9c7b6f4"
        pod["metadata"] |= {"name": f"{owner}-{index}", "namespace": f"team-{number % 200}"}
        pod["metadata"]["ownerReferences"][0]["name"] = owner
        pod["spec"] |= {"containers": containers, "nodeName": f"node-{index % nodes}"}
        pod["status"]["containerStatuses"] = [
            pod["status"]["containerStatuses"][0]
            | {key: each[key] for key in ("name", "image", "resources")}
            | {"imageID": each["image"], "allocatedResources": each["resources"]["requests"]}
            for each in containers
        ]
        pods.append(pod)

    template = {"spec": {"containers": [app], "nodeSelector": {OS_LABEL: "linux"}}}
    common = {"apiVersion": "apps/v1", "spec": {"replicas": REPLICAS, "template": template}}
    names = {"name": f"app-{number}", "namespace": f"team-{number % 200}", "uid": str(number)}
    owners = [{"kind": "Deployment", "name": names["name"], "controller": True}]
    replica_set = names | {"name": owner, "ownerReferences": owners}
    objects = [
        {"kind": "Deployment", "metadata": names, **common},
        {"kind": "ReplicaSet", "metadata": replica_set, **common},
        *pods,
    ]
    is_blocked = image % 4 == 0 or len(containers) > 1
    millis = REPLICAS * (100 + number % 900 + 50 * (len(containers) - 1))
    return objects, millis * is_blocked


def write_dump(path: Path, pod_count: int) -> int:
    """As `kubectl get pods,deploy,rs,nodes` orders it. Returns the millicores that are blocked."""
    request = json.loads((WIRE / "filter-nodes.json").read_text())
    made = [make_deployment(request["Pod"], i, pod_count) for i in range(pod_count // REPLICAS)]

    def items() -> Iterator[Json]:
        for part in (slice(2, None), slice(0, 1), slice(1, 2)):
            yield from (each for objects, _ in made for each in objects[part])
        for index in range(pod_count // PODS_PER_NODE):
            node = make_node(request["Nodes"]["items"][0], 0)
            yield node | {"metadata": node["metadata"] | {"name": f"node-{index}"}}

    with path.open("w") as file:
        file.write('{"apiVersion": "v1", "items": [')
        for index, item in enumerate(items()):
            file.write(",\n" * (index > 0) + json.dumps(item))
        file.write('], "kind": "List"}')
    return sum(blocked for _, blocked in made)


def compare(folder: Path, mirror: str, pod_count: int, rounds: int) -> None:
    dump = folder / "dump.json"
    blocked = write_dump(dump, pod_count)
    start: list[str | Path] = [os.environ["OSFILTER"]]
    pods = [*start, "pods", mirror, "--platforms=nodes,linux/arm64", dump]
    plan = [*start, "plan", mirror, "--to=linux/arm64", dump]
    run(pods, folder / "report")
    for output in ("text", "html", "json"):
        commands = ([*pods, "-o", "text" if output == "html" else output], [*plan, "-o", output])
        turns = [[run(each, folder / "report") for each in commands] for _ in range(rounds)]
        (base, base_peak), (seconds, peak) = (
            [statistics.median(values) for values in zip(*runs)] for runs in zip(*turns)
        )
        print(
            f"{pod_count:7}{dump.stat().st_size / 1e6:5.0f} MB  {output:6}"
            f"{base * 1e3:7.0f} ms{base_peak:5.0f} MiB{seconds * 1e3:7.0f} ms{peak:5.0f} MiB"
            f"{seconds / base:7.2f}{seconds / pod_count * 1e6:8.1f} us",
            flush=True,
        )
    report = json.loads((folder / "report").read_text())
    freed = sum(row["frees_cpu_millis"] for row in report["rebuild"])
    if not blocked == freed == report["totals"]["blocked"]["cpu_millis"]:
        raise SystemExit("osfilter plan did not report the CPU that was planted as blocked")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a small dump, to see that it runs")
    parser.add_argument("--pods", type=int, nargs="+", default=[1500, 15_000, 150_000])
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    ThreadingHTTPServer.request_queue_size = 64
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), Registry) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        os.environ |= {"XDG_CACHE_HOME": folder, "DOCKER_CONFIG": folder, "NO_PROXY": "127.0.0.1"}
        mirror = f"--registry-mirror=registry.example=http://127.0.0.1:{server.server_port}"
        print(f"{'PODS':>7}{'':8}  {'FORMAT':6}{'pods':>19}{'plan':>19}{'RATIO':>7}{'A POD':>11}")
        for pod_count in [300] if args.quick else args.pods:
            compare(Path(folder), mirror, pod_count, 1 if args.quick else args.rounds)
        server.shutdown()


if __name__ == "__main__":
    main()
