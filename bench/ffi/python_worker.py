"""The Python side of compare_languages.py."""

import sys
import time
from pathlib import Path
from typing import Any, Callable

import osfilter

pod = osfilter.Pod(sys.argv[1])
nodes = osfilter.Nodes(Path(sys.argv[2]).read_bytes())
systems = [sys.intern(node.os) for node in nodes]
pods = Path(sys.argv[3]).read_bytes().splitlines() if len(sys.argv) > 3 else []

# The work, and how to count the nodes that it found to fit.
SIDES: dict[str, tuple[Callable[[], Any], Callable[[Any], int]]] = {
    "filter": (lambda: nodes.filter(pod), lambda found: found.count(osfilter.Verdict.FITS)),
    "fitting": (lambda: nodes.filter(pod).fitting(), len),
    "loop": (lambda: [system == "windows" for system in systems], sum),
    "assess": (lambda: [bool(osfilter.Pod(one).assess().findings) for one in pods], sum),
}

for line in sys.stdin:
    name, calls = line.split()
    work, count = SIDES[name]
    start = time.perf_counter_ns()
    for _ in range(int(calls)):
        result = work()
    print(time.perf_counter_ns() - start, count(result), flush=True)
