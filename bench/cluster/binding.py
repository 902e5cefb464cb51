"""Times a real scheduler as it binds a queue of pods."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from tests.e2e.rig.cluster import Cluster
from tests.e2e.rig.objects import EVENTS, PODS, Json
from tests.e2e.rig.process import Process


class Run(NamedTuple):
    pods_a_second: float
    cpu_ms_a_pod: list[float]  # of the scheduler, the API server and any others
    placements: dict[str, str]


def cpu_seconds(process: Process) -> float:
    fields = Path(f"/proc/{process.child.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def bindings(cluster: Cluster, version: str) -> Generator[None, None, None]:
    """Yields as each pod is bound. The API server drops a watch that lags, so it is resumed."""
    while True:
        path = f"{PODS}?watch=true&fieldSelector=spec.nodeName!%3D&resourceVersion={version}"
        with closing(cluster.connect()) as link:
            for event in map(json.loads, cluster.send(link, "GET", path)):
                if event.get("type", "ERROR") == "ERROR":
                    raise RuntimeError(f"the watch on the pods failed: {event}")
                version = event["object"]["metadata"]["resourceVersion"]
                if event["type"] == "ADDED":
                    yield


def time_binding(
    cluster: Cluster, start_scheduler: Callable[[], Process], pods: list[Json], *others: Process
) -> Run:
    """The pods are queued before the scheduler starts, and the first tenth are its warm-up.

    The last tenth are not awaited: behind an extender, a pod for a rare OS can wait for minutes.
    """
    count = len(pods)
    cluster.create(PODS, pods)
    version = cluster.call("GET", f"{PODS}?limit=1")["metadata"]["resourceVersion"]
    warm_up = count // 10
    timed = count - 2 * warm_up

    scheduler = start_scheduler()
    with closing(bindings(cluster, version)) as stream:

        def clocks_after(bound: int) -> list[float]:
            for _ in range(bound):
                next(stream)
            processes = (scheduler, cluster.apiserver, *others)
            return [time.perf_counter(), *map(cpu_seconds, processes)]

        start = clocks_after(warm_up)
        end = clocks_after(timed)
    scheduler.kill()

    placed = {name: node for name, node in cluster.placements().items() if node}
    cluster.call("DELETE", PODS)
    cluster.call("DELETE", EVENTS)
    wall, *cpu = ((after - before) / timed for before, after in zip(start, end))
    return Run(1 / wall, [seconds * 1000 for seconds in cpu], placed)
