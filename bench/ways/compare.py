"""Times `pin`, `check` and each binding's assessment, each beside its floor from the same run."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import yaml  # type: ignore[import-untyped]

from bench.check.images import SlowRegistry
from bench.ffi.compare_languages import POD, Side, start_worker, write_nodes
from bench.ways.manifests import Applications, make_applications
from tests.e2e.rig.isolation import isolate

OFFLINE = ("--images=false", "--default-os=linux")
FUNCTION_CONFIG = {
    "apiVersion": "osfilter/v1",
    "kind": "Pin",
    "spec": {"images": False, "default-os": "linux"},
}

# A way in, its floor, and the seconds that each took.
Row = tuple[str, str, float, float]


@dataclass
class Way:
    name: str
    arguments: list[str]
    text: str  # given both as standard input and as all.yaml
    status: int
    mark: str  # the output has `marks` more of these than `text` has
    marks: int


class Dumper(yaml.CSafeDumper):  # type: ignore[misc]
    """Writes as charts do: no aliases, and files as literal blocks."""

    def ignore_aliases(self, _: object) -> bool:
        return True

    def represent_str(self, text: str) -> object:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


Dumper.add_representer(str, Dumper.represent_str)


def list_ways(made: Applications, registry: SlowRegistry) -> list[Way]:
    stream = yaml.dump_all(made.objects, Dumper=Dumper, sort_keys=False)
    head = {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList"}
    whole = {**head, "items": made.objects, "functionConfig": FUNCTION_CONFIG}
    resource_list = yaml.dump(whole, Dumper=Dumper, sort_keys=False)
    check, selector, count = ["check", *OFFLINE], "kubernetes.io/os: ", made.unpinned
    with_images = ["check", f"--registry-ca={registry.certificate}", "all.yaml"]
    # The registry's images are all for Linux.
    conflicts = sum(pod["spec"].get("os") == {"name": "windows"} for pod in made.pods)
    return [
        Way("`pin` as a post-renderer", ["pin", *OFFLINE], stream, 0, selector, count),
        Way("`pin` as a KRM function", ["pin"], resource_list, 0, selector, count),
        Way("`check --fix`", [*check, "--fix", "all.yaml"], stream, 0, "fixed: added", count),
        Way("`check -o sarif`", [*check, "-osarif", "all.yaml"], stream, 1, '"ruleId"', count),
        Way("`check`, images cached", with_images, stream, 1, "[image-conflict]", conflicts),
    ]


def run(command: list[str | Path], folder: Path, text: str, status: int) -> float:
    """Returns CPU seconds, and leaves the output in the folder."""
    (folder / "all.yaml").write_text(text)
    with (folder / "all.yaml").open() as given, (folder / "out").open("w") as out:
        child = subprocess.Popen(command, stdin=given, stdout=out, stderr=out, cwd=folder)
        _, how, used = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(how) != status:
        sys.exit(f"{command} did not exit with {status}: {(folder / 'out').read_text()[-1000:]}")
    return used.ru_utime + used.ru_stime


def time_way(way: Way, osfilter: Path, events: Path, folder: Path, rounds: int) -> Row:
    floor, ours = [], []
    for _ in range(1 + rounds):
        floor.append(run([events], folder, way.text, 0))
        ours.append(run([osfilter, *way.arguments], folder, way.text, way.status))
        found = (folder / "out").read_text().count(way.mark) - way.text.count(way.mark)
        if found != way.marks:
            sys.exit(f"{way.name}: expected {way.mark!r} {way.marks} times, found {found}")
    # The first round fills the image cache. Later ones still confirm each tag, over TLS.
    return way.name, "libyaml's events", statistics.median(ours[1:]), statistics.median(floor[1:])


def time_bindings(made: Applications, workers: Path, folder: Path, rounds: int) -> Iterator[Row]:
    pods, nodes = folder / "pods.jsonl", folder / "nodes.json"
    pods.write_text("".join(json.dumps(pod) + "\n" for pod in made.pods))
    write_nodes(nodes, 1)
    sides = {}
    with ExitStack() as stack:
        for language in ("C", "Python", "Go", "Rust"):
            worker = stack.enter_context(start_worker(workers, language.lower(), POD, nodes, pods))
            sides[language] = Side(worker, "assess", made.unpinned)
            sides[language].calibrate()
        for _ in range(rounds):
            for side in sides.values():
                side.samples.append(side.run() / side.calls / 1e9)
    floor = statistics.median(sides.pop("C").samples)
    for language, side in sides.items():
        ours = statistics.median(side.samples)
        yield f"{language}: parse and assess", "the same calls from C", ours, floor


def measure(count: int, rounds: int, osfilter: Path, workers: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        registry = SlowRegistry(folder, 0)
        made = make_applications(count, f"127.0.0.1:{registry.server_port}")
        ways = list_ways(made, registry)
        print(f"{count} workloads among {len(made.objects)} objects: {len(ways[0].text):,} bytes")
        rows = [time_way(way, osfilter, workers / "events", folder, rounds) for way in ways]
        registry.shutdown()
        return [*rows, *time_bindings(made, workers, folder, rounds)]


def cells(row: Row) -> str:
    *_, ours, floor = row
    digits = 2 if floor < 0.01 else 0
    return f"{ours * 1e3:.{digits}f} ms | {floor * 1e3:.{digits}f} ms | {ours / floor:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench ways", description=__doc__)
    parser.add_argument("osfilter", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("workers", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--small", type=int, default=20, help="workloads (default: 20)")
    parser.add_argument("--large", type=int, default=3000, help="workloads (default: 3000)")
    parser.add_argument("--rounds", type=int, default=5, help="of the large input (default: 5)")
    arguments = parser.parse_args()
    isolate()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    programs = arguments.osfilter.resolve(), arguments.workers.resolve()
    small = measure(arguments.small, 5 * arguments.rounds, *programs)
    large = measure(arguments.large, arguments.rounds, *programs)

    sizes = (f"{n:,} workloads | Floor | Ratio" for n in (arguments.small, arguments.large))
    print(f"\n| Way in | Its floor | {' | '.join(sizes)} |\n|---|---|{'--:|' * 6}")
    for few, many in zip(small, large):
        print(f"| {few[0]} | {few[1]} | {cells(few)} | {cells(many)} |")


if __name__ == "__main__":
    main()
