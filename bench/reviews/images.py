"""The webhook with --images, called over plain HTTP on loopback.

cached     What a review costs when its images are cached, against the same one with --images=false.
platforms  What it costs with --platforms, and no images, against the same one without.
burst      How many manifest GETs docker-registry serves for many pods of one new image at once.
memory     The webhook's memory as it meets ever more images, from a registry that has them all.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import resource
import socket
import socketserver
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from statistics import median

from tests.e2e.rig.process import Process
from tests.e2e.rig.registry import Registry, digest, platform

ROOT = Path(__file__).resolve().parents[2]
# As Docker Hub's python has, with an attestation for each Linux one.
LINUX = ["amd64", "arm/v5", "arm/v7", "arm64/v8", "386", "ppc64le", "riscv64", "s390x"]
PLATFORMS = [
    *(each for arch in LINUX for each in (f"linux/{arch}", "unknown/unknown")),
    "windows/amd64/10.0.20348.1",
    "windows/amd64/10.0.26100.1",
]


def request_for(*images: str, system: str = "windows") -> bytes:
    """A recorded review of a pod with spec.os.name, which is patched with or without its images."""
    review = json.loads((ROOT / "tests/data/wire/admission-pod.json").read_text())
    spec = review["request"]["object"]["spec"]
    spec["os"]["name"] = system
    first = spec["containers"][0]
    spec["containers"] = [
        {**first, "name": f"c{i}", "image": name} for i, name in enumerate(images)
    ]
    body = json.dumps(review, separators=(",", ":")).encode()
    return b"POST /mutate?timeout=30s HTTP/1.1\r\nHost: h\r\nContent-Length: %d\r\n\r\n%s" % (
        len(body),
        body,
    )


def receive(link: socket.socket) -> bytes:
    data = b""
    while True:
        piece = link.recv(65536)
        if not piece:
            raise RuntimeError("the webhook closed the connection")
        data += piece
        head, gap, body = data.partition(b"\r\n\r\n")
        length = re.search(rb"Content-Length: (\d+)", head)
        if gap and length and len(body) == int(length[1]):
            return body


def receive_patch(link: socket.socket) -> None:
    body = receive(link)
    if b'"patch"' not in body or b'"warnings"' in body:
        raise RuntimeError(f"expected a patch and no warning: {body!r}")


class Webhook:
    def __init__(self, process: Process) -> None:
        self.proc = Path(f"/proc/{process.child.pid}")
        listening = re.compile(r"listening on http://\S+:(\d+)\s")
        self.port = int(process.wait_for("the port", lambda: listening.search(process.log()))[1])
        self.link = self.connect()

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    def review(self, request: bytes) -> None:
        self.link.sendall(request)
        receive_patch(self.link)

    def cpu_seconds(self) -> float:
        """Of the threads that are alive."""
        files = self.proc.glob("task/*/schedstat")
        return sum(int(file.read_text().split()[0]) for file in files) / 1e9

    def metric(self, name: str) -> float:
        self.link.sendall(b"GET /metrics HTTP/1.1\r\nHost: h\r\n\r\n")
        return float(
            re.findall(rf"^osfilter_{name}\S* (\S+)", receive(self.link).decode(), re.M)[0]
        )

    def mebibytes(self, field: str) -> float:
        return int(re.findall(rf"{field}:\s+(\d+)", (self.proc / "status").read_text())[0]) / 1024


@contextmanager
def running_webhook(*flags: object) -> Iterator[Webhook]:
    with tempfile.TemporaryDirectory() as folder:
        argv = [os.environ["OSFILTER"], "webhook", "--listen=127.0.0.1:0", *flags]
        process = Process(argv, Path(folder) / "log", {})
        try:
            yield Webhook(process)
        finally:
            process.kill()


def image_flags(registry: Registry) -> list[object]:
    trust = ["--allow-registry", registry.host, "--registry-ca", registry.ca]
    return ["--images", "--platforms=linux/amd64,linux/arm64,windows/amd64", *trust]


def microseconds_per_review(webhook: Webhook, request: bytes, count: int) -> list[float]:
    """The round trip, the webhook's CPU time, and its own measure from headers to answer."""

    def clocks() -> list[float]:
        inside = webhook.metric("http_request_duration_seconds_sum")
        return [time.perf_counter(), webhook.cpu_seconds(), inside]

    before = clocks()
    for _ in range(count):
        webhook.review(request)
    return [(end - start) * 1e6 / count for start, end in zip(before, clocks())]


def compare(name: str, sides: tuple[Webhook, Webhook], request: bytes, rounds: int) -> None:
    for webhook in sides:
        webhook.review(request)
    time.sleep(0.1)
    pairs = [
        [microseconds_per_review(webhook, request, 1000) for webhook in sides]
        for _ in range(rounds)
    ]
    for i, measure in enumerate(["round trip", "CPU time", "headers to answer"]):
        without, cost = (median(pair[side][i] for pair in pairs) for side in (0, 1))
        print(f"{f'{name}, {measure}':<42}{without:>9.1f}{cost:>9.1f}{cost / without:>7.2f}")


def cached(rounds: int) -> None:
    print(f"{'Microseconds a review':<42}{'Without':>9}{'Cached':>9}{'Ratio':>7}")
    with (
        Registry() as registry,
        running_webhook("--images=false") as plain,
        running_webhook(*image_flags(registry)) as reading,
    ):
        images = [registry.push(f"app-{i}", *PLATFORMS) for i in range(3)]
        # A Linux pod gets the same patch from both. A Windows one also gets two exclusions.
        for system, count in product(("linux", "windows"), (1, 3)):
            request = request_for(*images[:count], system=system)
            compare(f"{system}, {count} image(s)", (plain, reading), request, rounds)


def platforms(rounds: int) -> None:
    print(f"{'Microseconds a review':<42}{'Without':>9}{'Listed':>9}{'Ratio':>7}")
    with (
        running_webhook("--images=false") as plain,
        running_webhook(
            "--images=false", "--platforms=linux/amd64,linux/arm64,windows/amd64"
        ) as listing,
    ):
        for system in ("linux", "windows"):
            request = request_for("app", system=system)
            compare(f"{system}, 6 platforms", (plain, listing), request, rounds)


def burst(pods: int) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with (
        Registry() as registry,
        running_webhook(*image_flags(registry)) as webhook,
        ExitStack() as stack,
    ):
        request = request_for(registry.push("new", *PLATFORMS))
        links = [stack.enter_context(webhook.connect()) for _ in range(pods)]
        # All but the last byte first, so that they are whole at nearly the same moment.
        for part in (request[:-1], request[-1:]):
            for link in links:
                link.sendall(part)
        for link in links:
            receive_patch(link)
        time.sleep(0.5)
        heads, gets = (registry.manifest_reads("new", method) for method in ("HEAD", "GET"))
        print(f"{pods} pods of one new image, at once: {heads} HEAD and {gets} manifest GET")


class EveryImage(socketserver.StreamRequestHandler):
    """Pushing so many to a real registry would take an hour."""

    index = json.dumps({"manifests": [{"platform": platform(each)} for each in PLATFORMS]}).encode()
    head = (
        f"HTTP/1.1 200 OK\r\nDocker-Content-Digest: {digest(index)}\r\n"
        f"Content-Length: {len(index)}\r\n\r\n"
    ).encode()

    def handle(self) -> None:
        for line in self.rfile:
            while self.rfile.readline().strip():
                pass
            self.wfile.write(self.head + (self.index if line.startswith(b"GET") else b""))


def memory(images: int) -> None:
    per_pod, steps = 20, 10
    values = (ROOT / "plugin/deploy/chart/values.yaml").read_text()
    limit = int(re.findall(r"limits: \{memory: (\d+)Mi\}", values)[0])
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), EveryImage) as server:
        server.daemon_threads = True
        server.socket.listen(per_pod)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        mirror = f"--registry-mirror=all.localhost=http://127.0.0.1:{server.server_address[1]}"
        with running_webhook("--images", mirror) as webhook:
            print(f"{'Distinct images':>15}{'Resident MiB':>14}{'Cache MiB':>11}")
            met = 0
            for step in range(1, steps + 1):
                while met < images * step / steps:
                    webhook.review(
                        request_for(*(f"all.localhost/app-{met + i}" for i in range(per_pod)))
                    )
                    met += per_pod
                cache = webhook.metric("image_cache_bytes") / 2**20
                print(f"{met:>15}{webhook.mebibytes('VmRSS'):>14.1f}{cache:>11.1f}", flush=True)
            peak = webhook.mebibytes("VmHWM")
            print(f"The peak was {peak:.1f} MiB, {peak / limit:.2f} of the chart's {limit} MiB.")
        server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="./dev bench reviews",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--only", choices=["cached", "platforms", "burst", "memory"])
    parser.add_argument("--rounds", type=int, default=15, help="of 1,000 reviews")
    parser.add_argument("--pods", type=int, default=1000, help="in the burst")
    parser.add_argument("--images", type=int, default=100_000, help="for memory")
    options = parser.parse_args()
    timed = ((cached, options.rounds), (platforms, options.rounds))
    for part, size in (*timed, (burst, options.pods), (memory, options.images)):
        if options.only in (None, part.__name__):
            part(size)
            print()


if __name__ == "__main__":
    main()
