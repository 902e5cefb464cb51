"""What the kernel holds for a process. A container's limit counts that beside resident memory."""

from __future__ import annotations

import re
import threading
from pathlib import Path

from tests.e2e.rig.registry import run

# Not in /proc: a thread's kernel stack and task, and a socket's own structures and inode.
THREAD_BYTES, SOCKET_BYTES = (16 + 10) << 10, 4 << 10
# Received, allocated in advance, and to be sent.
QUEUES = re.compile(rb"skmem:\(r(\d+),.*?,f(\d+),w(\d+)")


class KernelShare:
    """Samples a process that listens on `port` and connects to `upstreams`, and keeps the peak."""

    def __init__(self, pid: int, port: int, upstreams: list[int]) -> None:
        self.status = Path(f"/proc/{pid}/status")
        self.filter = " or ".join([f"sport = :{port}", *(f"dport = :{p}" for p in upstreams)])
        self.peak = 0
        self.ended = threading.Event()
        self.sampler = threading.Thread(target=self.sample_until_ended)

    def field(self, name: str) -> int:
        return int(re.findall(rf"{name}:\s+(\d+)", self.status.read_text())[0])

    def sample(self) -> None:
        sockets = QUEUES.findall(run("ss", "-Htnm", self.filter))
        queued = sum(int(size) for queues in sockets for size in queues)
        fixed = len(sockets) * SOCKET_BYTES + self.field("Threads") * THREAD_BYTES
        self.peak = max(self.peak, queued + fixed + (self.field("VmPTE") << 10))

    def sample_until_ended(self) -> None:
        while not self.ended.wait(0.05):
            self.sample()

    def __enter__(self) -> KernelShare:
        self.sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.ended.set()
        self.sampler.join()
