"""Child processes, and waiting for them."""

from __future__ import annotations

import http.client
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Callable, TypeVar

T = TypeVar("T")


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def wait_for(what: str, probe: Callable[[], T | None], seconds: float = 120) -> T:
    """Returns the probe's first true result. The limit is only there to end a hang."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, http.client.HTTPException):
            if result := probe():
                return result
        time.sleep(0.1)
    raise TimeoutError(f"waited {seconds} s for {what}")


class Process:
    def __init__(self, argv: Sequence[object], log: Path, environment: dict[str, str]) -> None:
        self._log = log
        with log.open("wb") as out:
            self.child = subprocess.Popen(
                [str(word) for word in argv],
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
                env=environment,
            )

    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def tail(self) -> str:
        return "\n".join([f"--- {self._log.name}", *self.log().splitlines()[-15:]])

    def wait_for(self, what: str, probe: Callable[[], T | None]) -> T:
        """Gives up at once if the process ends."""

        def probe_while_running() -> T | None:
            if self.child.poll() is not None:
                raise RuntimeError(f"the process ended before {what}\n{self.tail()}")
            return probe()

        return wait_for(what, probe_while_running)

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()
