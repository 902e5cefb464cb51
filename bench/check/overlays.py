"""Times `osfilter check` on a tree of overlays against `kubectl kustomize` on each in turn."""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

TARGET = 0.7
WORKLOADS = 5
WORKLOAD = """---
apiVersion: apps/v1
kind: Deployment
metadata: {{name: {0}}}
spec:
  selector: {{matchLabels: {{app: {0}}}}}
  template:
    metadata: {{labels: {{app: {0}}}}}
    spec:
      containers: [{{name: app, image: "registry.example/app:1"}}]
---
apiVersion: v1
kind: Service
metadata: {{name: {0}}}
spec: {{selector: {{app: {0}}}, ports: [port: 80]}}
"""
OVERLAY = """resources: [../base]
namespace: {0}
images: [{{name: registry.example/app, newTag: {0}}}]
patches:
- target: {{kind: Deployment}}
  patch: "- {{op: add, path: /spec/replicas, value: 3}}"
"""


def write_tree(tree: Path, count: int) -> list[Path]:
    overlays = [tree / f"team-{i}" for i in range(count)]
    for folder in [tree / "base", *overlays]:
        folder.mkdir()
        text = OVERLAY.format(folder.name) if folder.name != "base" else "resources: [apps.yaml]"
        (folder / "kustomization.yaml").write_text(text)
    apps = (WORKLOAD.format(f"app-{i}") for i in range(WORKLOADS))
    (tree / "base/apps.yaml").write_text("".join(apps))
    return overlays


def measure(commands: Sequence[Sequence[str | Path]], count: int) -> float:
    """Returns seconds. The output must name `count` Deployments."""
    environment = {**os.environ, "KUBECONFIG": os.devnull}
    start = time.monotonic()
    outputs = [subprocess.check_output(argv, env=environment, text=True) for argv in commands]
    seconds = time.monotonic() - start
    if sum(output.count("Deployment") for output in outputs) != count:
        sys.exit(f"{commands[0][0]} did not give every workload")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--osfilter", type=Path, required=True)
    parser.add_argument("--overlays", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, cores)

    with tempfile.TemporaryDirectory() as tree:
        overlays = write_tree(Path(tree), arguments.overlays)
        each: list[list[str | Path]] = [["kubectl", "kustomize", one] for one in overlays]
        flags = ["--images=false", "--platforms=linux/amd64", "--config=/dev/null", "-ojson"]
        check = [[arguments.osfilter.resolve(), "check", *flags, tree]]
        count = WORKLOADS * len(overlays)
        rounds = [(measure(each, count), measure(check, count)) for _ in range(arguments.rounds)]

    baseline, ours = map(statistics.median, zip(*rounds))
    print(f"{len(overlays)} overlays, {len(cores)} cores, the median of {len(rounds)} rounds")
    print(f"{'kubectl kustomize, each in turn':34}{baseline:7.2f} s")
    print(
        f"{'osfilter check':34}{ours:7.2f} s, {ours / baseline:.2f} of that; the target is {TARGET}"
    )


if __name__ == "__main__":
    main()
