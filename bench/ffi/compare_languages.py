"""Times filtering from each language, beside the C call and a plain loop in that language.

Each language has a worker, started with a pod and the path of a node list. Given the line
"SIDE CALLS", it answers with the nanoseconds that the calls took, and how many nodes the last one
found to fit. The sides take turns on one processor, so that all meet the same machine.

bench/ways gives a third argument, a file with a pod on each line. The side "assess" parses and
assesses them all, and counts those that have a finding.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

POD = json.dumps({"spec": {"os": {"name": "windows"}}})
PLATFORMS = (("linux", "amd64"), ("windows", "amd64"), ("linux", "arm64"))
SHORTEST_SAMPLE_NS = 1_000_000

SIDES = {
    "c": {"filter": "osfilter_filter"},
    "go": {
        "filter": "Filter, into a buffer",
        "empty": "an empty cgo call",
        "snapshot": "Snapshot",
        "lookups": "Snapshot, and a look-up of every name",
        "reindex": "Snapshot, after a node has come and gone",
        "loop": "plain loop",
    },
    "rust": {"filter": "filter_into", "loop": "plain loop"},
    "python": {"filter": "filter", "fitting": "filter, and fitting()", "loop": "plain loop"},
}


@dataclass
class Side:
    worker: subprocess.Popen[str]
    name: str
    fitting: int
    calls: int = 1
    samples: list[float] = field(default_factory=list)

    def run(self) -> int:
        assert self.worker.stdin and self.worker.stdout
        print(self.name, self.calls, file=self.worker.stdin, flush=True)
        answer = self.worker.stdout.readline().split()
        if answer[1:] != [str(self.fitting)]:
            sys.exit(f"{self.worker.args!r}: {self.name}: expected {self.fitting} fits: {answer}")
        return int(answer[0])

    def calibrate(self) -> None:
        self.run()
        while min(self.run(), self.run()) < SHORTEST_SAMPLE_NS:
            self.calls *= 2


def write_nodes(path: Path, count: int) -> int:
    """Returns how many the pod fits."""
    platforms = random.Random(1).choices(PLATFORMS, k=count)
    nodes = [
        {
            "metadata": {
                "name": f"worker-{index}",
                "labels": {"kubernetes.io/os": system, "kubernetes.io/arch": arch},
            },
            "status": {"nodeInfo": {"operatingSystem": system, "kubeletVersion": "v1.34.3"}},
        }
        for index, (system, arch) in enumerate(platforms)
    ]
    path.write_text(json.dumps(nodes))
    return sum(system == "windows" for system, _ in platforms)


def start_worker(workers: Path, language: str, *arguments: str | Path) -> subprocess.Popen[str]:
    command = [str(workers / language)]
    if language == "python":
        command = [sys.executable, str(Path(__file__).with_name("python_worker.py"))]
    pipe = subprocess.PIPE
    return subprocess.Popen([*command, *arguments], stdin=pipe, stdout=pipe, text=True)


def measure(workers: Path, count: int, seconds: float) -> dict[tuple[str, str], float]:
    """Each side's median, in nanoseconds a call."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    sides = {}
    with ExitStack() as stack:
        nodes = Path(stack.enter_context(tempfile.TemporaryDirectory()), "nodes.json")
        fitting = write_nodes(nodes, count)
        for language, names in SIDES.items():
            worker = stack.enter_context(start_worker(workers, language, POD, nodes))
            for name in names:
                sides[language, name] = Side(worker, name, 0 if name == "empty" else fitting)
                sides[language, name].calibrate()
        end = time.monotonic() + seconds
        while not sides["c", "filter"].samples or time.monotonic() < end:
            for side in sides.values():
                side.samples.append(side.run() / side.calls)
    return {key: statistics.median(side.samples) for key, side in sides.items()}


def duration(ns: float) -> str:
    return f"{ns:.0f} ns" if ns < 1000 else f"{ns / 1000:.2f} µs"


def report(ns: dict[tuple[str, str], float], count: int) -> None:
    c_call = ns["c", "filter"]
    print(f"{count} nodes on {len(PLATFORMS)} platforms\n")
    print(f"{'LANGUAGE':10}{'WORK':42}{'MEDIAN':>11}{'TIMES C':>10}{'SPEED-UP ON ITS LOOP':>22}")
    for (language, name), median in ns.items():
        has_loop = (language, "loop") in ns and name not in ("loop", "empty")
        speed_up = f"{ns[language, 'loop'] / median:.3g}x" if has_loop else "-"
        work = f"{language:10}{SIDES[language][name]:42}"
        print(f"{work}{duration(median):>11}{median / c_call:>10.2f}{speed_up:>22}")
    in_go = (ns["go", "filter"] - ns["go", "empty"]) / c_call
    print(f"\nGo, less an empty cgo call: {in_go:.2f} times the C call (the aim is 2 at most)")
    print(f"Rust: {ns['rust', 'filter'] / c_call:.2f} times the C call (2 at most)")
    print(f"Python: {duration(ns['python', 'filter'] - c_call)} more than it (5 µs at most)")


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench ffi", description=__doc__.splitlines()[0])
    parser.add_argument("workers", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--nodes", type=int, default=5000, help="how many (default: 5000)")
    parser.add_argument("--seconds", type=float, default=10, help="for all sides (default: 10)")
    arguments = parser.parse_args()
    if arguments.nodes < 1:
        parser.error("--nodes takes 1 or more")
    report(measure(arguments.workers, arguments.nodes, arguments.seconds), arguments.nodes)


if __name__ == "__main__":
    main()
