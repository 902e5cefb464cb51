"""Times `osfilter pods` and `check` on a cluster's dump, against 1.2.0 and against reading it."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]

WIRE = Path(__file__).parents[2] / "tests/data/wire"
OS_LABEL = "kubernetes.io/os"
REPLICAS = 5
TIME = "2026-01-02T03:04:05Z"
CONDITIONS = (
    "PodReadyToStartContainers",
    "Initialized",
    "Ready",
    "ContainersReady",
    "PodScheduled",
)

# The state planted in each hundred Deployments.
STATES = ["misplaced"] * 2 + ["unplaceable"] + ["unpinned"] * 47 + ["ok"] * 50


def make_node(recorded: Json, index: int) -> Json:
    system = "windows" if index % 2 else "linux"
    labels = {OS_LABEL: system, "kubernetes.io/arch": "amd64"}
    return {
        **recorded,
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": f"node-{index}", "labels": labels},
        "status": {**recorded["status"], "nodeInfo": {"operatingSystem": system}},
    }


def make_status(state: str) -> Json:
    if state == "unplaceable":
        condition = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
        return {"phase": "Pending", "conditions": [condition]}
    failure = {"reason": "ErrImagePull", "message": "no match for platform in manifest: not found"}
    container = {
        "name": "app",
        "containerID": "containerd://" + "c" * 64,
        "image": "registry.example/app:1",
        "imageID": "registry.example/app@sha256:" + "d" * 64,
        "lastState": {},
        "restartCount": 0,
        "state": {"waiting": failure} if state == "misplaced" else {"running": {"startedAt": TIME}},
    }
    return {
        "phase": "Pending" if state == "misplaced" else "Running",
        "conditions": [
            {"type": kind, "status": "True", "lastProbeTime": None, "lastTransitionTime": TIME}
            for kind in CONDITIONS
        ],
        "containerStatuses": [container],
        "podIP": "10.1.2.3",
        "startTime": TIME,
    }


def planted_state(index: int) -> str:
    return STATES[index // REPLICAS % len(STATES)]


def make_pod(recorded: Json, index: int, node_count: int) -> Json:
    state, owner = planted_state(index), f"app-{index // REPLICAS}-5d9c7b6f4"
    spec = {key: value for key, value in recorded["spec"].items() if key != "os"}
    image = f"registry.example/app-{index // REPLICAS}:1"
    spec["containers"] = [{**container, "image": image} for container in spec["containers"]]
    if state == "unplaceable":
        spec["nodeSelector"] = {"kubernetes.io/arch": "arm64"}
    else:
        spec["nodeName"] = f"node-{index * 2 % node_count + (state == 'misplaced')}"
    if state == "ok":
        spec["nodeSelector"] = {OS_LABEL: "linux"}
    metadata = {
        "name": f"{owner}-{index}",
        "namespace": f"team-{index // REPLICAS % 200}",
        "labels": {"pod-template-hash": "5d9c7b6f4"},
        "ownerReferences": [
            {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": owner, "controller": True}
        ],
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": spec,
        "status": make_status(state),
    }


def write_dump(path: Path, node_count: int, pod_count: int) -> None:
    request = json.loads((WIRE / "filter-nodes.json").read_text())
    pods = [make_pod(request["Pod"], i, node_count) for i in range(pod_count)]
    nodes = [make_node(request["Nodes"]["items"][0], i) for i in range(node_count)]
    with path.open("w") as file:
        json.dump({"apiVersion": "v1", "items": pods + nodes, "kind": "List"}, file, indent=4)


def run(command: list[str | Path], report: Path) -> tuple[float, float]:
    """Returns the CPU seconds that it took, and its peak memory in MiB."""
    usage = report.with_name("usage")
    with report.open("w") as out:
        # A child of this process would count this one's memory as its own.
        child = subprocess.Popen(
            ["/usr/bin/time", "-q", "-f%M", "-o", usage, *command],
            stdout=out,
            stderr=subprocess.DEVNULL,
        )
        _, status, used = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{command} failed")
    return used.ru_utime + used.ru_stime, int(usage.read_text()) / 1024


def compare(dump: Path, command: str, output: str, rounds: int) -> None:
    """Leaves the report beside the dump."""
    flags: list[str | Path] = ["-o", output, dump]
    commands: dict[str, list[str | Path]] = {
        f"{command}.{output}": [os.environ["OSFILTER"], command, "--images=false", *flags],
        "lines": ["wc", "-l", dump],
    }
    if baseline := os.environ.get("OSFILTER_BASELINE"):
        commands["baseline"] = [baseline, command, *flags]
    # In turns, so that all meet the same machine.
    turns = [[run(c, dump.with_name(name)) for name, c in commands.items()] for _ in range(rounds)]
    (seconds, peak), (floor, _), *old = (
        [statistics.median(values) for values in zip(*runs)] for runs in zip(*turns)
    )
    row = (
        f"{command + ' -o ' + output:16}{floor * 1e3:7.0f} ms{seconds * 1e3:7.0f} ms{peak:6.0f} MiB"
    )
    for old_seconds, old_peak in old:
        row += f"{old_seconds * 1e3:7.0f} ms{old_peak:6.0f} MiB{old_seconds / seconds:8.1f}x"
    print(row, flush=True)


def check_reports(folder: Path, pod_count: int) -> None:
    planted = Counter(map(planted_state, range(pod_count)))
    found = Counter(pod["state"] for pod in json.loads((folder / "pods.json").read_text())["pods"])
    summary = ", ".join(f"{count} {state}" for state, count in planted.items())
    if found != planted or summary not in (folder / "pods.text").read_text():
        raise SystemExit("osfilter pods did not report the states that were planted")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a small dump, to see that it runs")
    parser.add_argument("--pods", type=int, default=50_000, help="how many, on 5,000 nodes")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    node_count, pod_count, rounds = (100, 1000, 1) if args.quick else (5000, args.pods, args.rounds)

    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder, "dump.json")
        write_dump(dump, node_count, pod_count)
        print(f"{pod_count} pods on {node_count} nodes, {dump.stat().st_size / 1e6:.0f} MB")
        print(f"{'CPU AND MEMORY':16}{'wc -l':>10}{'NOW':>20}{'1.2.0':>20}{'FASTER':>9}")
        for output in ("text", "json"):
            for command in ("pods", "check"):
                compare(dump, command, output, rounds)
        check_reports(dump.parent, pod_count)


if __name__ == "__main__":
    main()
