"""The real scheduler's pods a second, with and without the extender.

Pods ask for each OS in the nodes' proportion. By default half of the nodes run Windows, so the
extender also halves what the scheduler scores. With --windows 3 it saves next to nothing, and its
whole cost shows. In the set-up "unasked" it is configured with no filter verb, which shows what the
scheduler spends on having any extender at all. The set-ups take turns, and each ratio is the median
of those from single rounds.
"""

from __future__ import annotations

import argparse
import os
from statistics import median

from tests.e2e.rig.cluster import Cluster, running_cluster
from tests.e2e.rig.objects import NODES, Json, misplaced, nodes, pod
from tests.e2e.rig.servers import Extender

from .binding import Run, time_binding

SAMPLINGS = {"default": 0, "100%": 100}


def measure(cluster: Cluster, extender: Extender, config: Json, pods: list[Json]) -> Run:
    run = time_binding(cluster, lambda: cluster.start_scheduler(config), pods, extender.process)
    is_filtering = any(entry["filterVerb"] for entry in config.get("extenders", []))
    if is_filtering and misplaced(run.placements):
        raise RuntimeError("the extender let a pod be misplaced")
    return run


def ratio(runs: list[Run], baseline: list[Run]) -> str:
    ratios = [run.pods_a_second / base.pods_a_second for run, base in zip(runs, baseline)]
    return f"{median(ratios):.0%} ({min(ratios):.0%} to {max(ratios):.0%})"


def report(runs: dict[tuple[str, str], list[Run]]) -> None:
    row = "{:<10}{:<10}{:>8}{:>12}{:>12}{:>12}"
    print(f"{'':28}{'CPU time a pod, in ms':>36}")
    print(row.format("Sampling", "Set-up", "Pods/s", "Scheduler", "API server", "Extender"))
    for names, rounds in runs.items():
        rate = median(run.pods_a_second for run in rounds)
        cpu = (f"{median(column):.2f}" for column in zip(*(run.cpu_ms_a_pod for run in rounds)))
        print(row.format(*names, f"{rate:.0f}", *cpu))
    print()
    for sampling in SAMPLINGS:
        for name in ("extender", "unasked"):
            share = ratio(runs[sampling, name], runs[sampling, "stock"])
            print(f"{name.capitalize()} against stock, both at {sampling} sampling: {share}")
    stock = runs["default", "stock"]
    print(f"Stock at 100% against stock at default sampling: {ratio(runs['100%', 'stock'], stock)}")
    print(f"As shipped against stock at default sampling: {ratio(runs['100%', 'extender'], stock)}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench scheduler", description=__doc__)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--windows", type=int, help="how many of the nodes run Windows")
    parser.add_argument("--pods", type=int, default=500, help="in each run")
    parser.add_argument("--rounds", type=int, default=3)
    size = parser.parse_args()
    windows = size.nodes // 2 if size.windows is None else size.windows
    if not 0 < windows < size.nodes or not 10 <= size.pods <= 100 * size.nodes or size.rounds < 1:
        parser.error("give nodes of each OS, a round and 10 pods, and no more pods than fit")
    systems = (
        "windows" if i * windows % size.nodes < windows else "linux" for i in range(size.pods)
    )
    pods = [pod(f"{system}-{i}", system) for i, system in enumerate(systems)]

    with running_cluster() as cluster:
        cluster.create(NODES, nodes(linux=size.nodes - windows, windows=windows))
        extender = Extender(cluster)
        extender.wait_until_ready()
        setups = {
            (sampling, name): {**config, "percentageOfNodesToScore": percentage}
            for sampling, percentage in SAMPLINGS.items()
            for name, config in (
                ("stock", {}),
                ("unasked", extender.scheduler_config(filterVerb="")),
                ("extender", extender.scheduler_config()),
            )
        }
        print(
            f"Kubernetes 1.{cluster.minor}, {size.nodes} nodes ({windows} Windows), "
            f"{size.rounds} round(s) of {size.pods} pods, all on {os.cpu_count()} cores\n",
            flush=True,
        )
        runs: dict[tuple[str, str], list[Run]] = {names: [] for names in setups}
        for turn in range(size.rounds):
            for names in reversed(setups) if turn % 2 else setups:
                runs[names].append(measure(cluster, extender, setups[names], pods))
    report(runs)


if __name__ == "__main__":
    main()
