"""The real scheduler's CPU time a pod and pods a second, with the plugin on and off.

Both sides are the same program at default sampling, and take turns. With the plugin off, a pod says
with a nodeSelector what it otherwise says with spec.os. Each ratio is the median of those from
single rounds, with their range.
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from functools import partial
from statistics import median

from tests.e2e.rig.cluster import Cluster, running_cluster
from tests.e2e.rig.objects import NODES, OS_LABEL, Json, node, os_of, pod
from tests.e2e.rig.scheduler import plugin_config, scheduler_program

from .binding import Run, time_binding

ROW = "{:<34}{:>7}{:>7}  {:<21}{:>6}{:>6}  {}"


def set_nodes(cluster: Cluster, count: int, windows: int) -> dict[str, str]:
    """Returns each node's OS. The two are mixed evenly, so that neither side skips a long run."""
    systems = {
        f"node-{i:05}": "windows" if i * windows % count < windows else "linux"
        for i in range(count)
    }
    made = [node(name, system) for name, system in systems.items()]
    for one in made:
        # So that three nodes can hold a whole run.
        one["status"]["allocatable"].update(cpu="1000", pods="100000")
    cluster.call("DELETE", NODES)
    cluster.create(NODES, made)
    return systems


def measure(cluster: Cluster, systems: dict[str, str], wanted: list[str], is_on: bool) -> Run:
    """`wanted` has each pod's OS, or "" for one that fits everywhere."""
    pods: list[Json] = [
        pod(f"{system or 'any'}-{i}", system)
        if is_on or not system
        else pod(f"{system}-{i}", nodeSelector={OS_LABEL: system})
        for i, system in enumerate(wanted)
    ]
    config = plugin_config() if is_on else {}
    start = partial(cluster.start_scheduler, config, program=scheduler_program())
    run = time_binding(cluster, start, pods)
    if any(os_of(name) not in ("any", systems[at]) for name, at in run.placements.items()):
        raise RuntimeError("a pod was misplaced")
    return run


def columns(runs: dict[bool, list[Run]], figure: Callable[[Run], float], form: str) -> list[str]:
    off, on = ([figure(run) for run in runs[is_on]] for is_on in (False, True))
    ratios = [ours / stock for ours, stock in zip(on, off)]
    spread = f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    return [format(median(off), form), format(median(on), form), spread]


def compare(title: str, rounds: int, measure_side: Callable[[bool], Run]) -> None:
    runs: dict[bool, list[Run]] = {False: [], True: []}
    for turn in range(rounds):
        for is_on in (True, False) if turn % 2 else (False, True):
            runs[is_on].append(measure_side(is_on))
    cpu = columns(runs, lambda run: run.cpu_ms_a_pod[0], ".2f")
    rate = columns(runs, lambda run: run.pods_a_second, ".0f")
    print(ROW.format(title, *cpu, *rate), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench plugin", description=__doc__)
    parser.add_argument("--nodes", type=int, nargs="+", default=[1000, 5000])
    parser.add_argument("--pods", type=int, default=800, help="in each run")
    parser.add_argument("--rounds", type=int, default=5)
    size = parser.parse_args()
    if min(size.nodes) < 4 or not 100 <= size.pods <= 100_000 or size.rounds < 1:
        parser.error("give at least 4 nodes, a round, and 100 to 100,000 pods")

    with running_cluster() as cluster:

        def row(title: str, systems: dict[str, str], *kinds: str) -> None:
            wanted = [kinds[i % len(kinds)] for i in range(size.pods)]
            measure_side = partial(measure, cluster, systems, wanted)
            compare(f"{len(systems)} nodes, {title}", size.rounds, measure_side)

        print(
            f"Kubernetes 1.{cluster.minor}, {size.rounds} round(s) of {size.pods} pods, "
            f"all on {os.cpu_count()} cores\n"
        )
        print(f"{'':38}{'Scheduler CPU a pod, in ms':<36}Pods a second")
        print(ROW.format("Work", *("Off", "On", "On / off") * 2), flush=True)
        for count in size.nodes:
            systems = set_nodes(cluster, count, count // 2)
            row("half Windows", systems, "linux", "windows")
            row("pods fit everywhere", systems, "")
        row("3 Windows", set_nodes(cluster, max(size.nodes), 3), "windows")


if __name__ == "__main__":
    main()
