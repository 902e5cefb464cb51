"""The webhook's peak memory, over TLS, under each of several loads and under all at once.

It watches 5,000 Nodes. While a load waits for a registry that hangs, another namespace sends a
100 KB pod with a new image, which must be patched. Then the registry answers, so that the waiting
reviews all end together. A pod whose image is cached must be patched too.

The total is the peak of resident memory plus the peak of what the kernel holds for the webhook:
sockets and their queues, threads' stacks, and page tables.
"""

from __future__ import annotations

import argparse
import http.client
import json
import os
import re
import resource
import selectors
import signal
import socket
import ssl
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.e2e.rig.process import Process
from tests.e2e.rig.registry import run

from .footprint import KernelShare
from .upstreams import NODES, Upstream

RECORDED = (Path(__file__).resolve().parents[2] / "tests/data/wire/admission-pod.json").read_text()
TARGET_MIB, CHARTS_LIMIT_MIB = 100, 128
ROOM_KEPT_SECONDS = 2  # Until then, most of a burst of large pods is not read.
CONNECTIONS = 1023  # The other pod has the last.


def review_of(
    namespace: str, images: Iterable[str], size: int = 0, secrets: Sequence[str] = ()
) -> bytes:
    review = json.loads(RECORDED)
    pod = review["request"]["object"]
    review["request"]["namespace"] = pod["metadata"]["namespace"] = namespace
    pod["metadata"]["annotations"] = {"padding": "x" * size}
    pod["spec"] = {
        "containers": [{"name": f"c{i}", "image": image} for i, image in enumerate(images)],
        "imagePullSecrets": [{"name": name} for name in secrets],
    }
    body = json.dumps(review).encode()
    head = f"POST /mutate?timeout=30s HTTP/1.1\r\nHost: h\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


def ending_of(link: socket.socket) -> str:
    response = http.client.HTTPResponse(link)
    try:
        response.begin()
        body = response.read()
    except (OSError, http.client.HTTPException):
        return "failed"
    if response.status != 200:
        return "failed"
    return "patched" if b'"patch"' in body and b'"warnings"' not in body else "warned"


def send_all(unsent: dict[socket.socket, memoryview], patience: float) -> None:
    """Sends on all the links at once, until none has taken more for `patience` seconds."""
    with selectors.DefaultSelector() as selector:
        for link in unsent:
            link.setblocking(False)
            selector.register(link, selectors.EVENT_WRITE, link)
        while unsent and (ready := selector.select(patience)):
            for link in (key.data for key, _ in ready):
                try:
                    with suppress(ssl.SSLWantWriteError):
                        while unsent[link]:
                            unsent[link] = unsent[link][link.send(unsent[link][: 16 << 10]) :]
                except OSError:  # This shows as the review's ending.
                    unsent[link] = memoryview(b"")
                if not unsent[link]:
                    del unsent[link]
                    selector.unregister(link)
                    link.settimeout(60)


class Webhook:
    def __init__(self, process: Process, trust: ssl.SSLContext, ports: list[int]) -> None:
        self.child = process.child
        self.proc = Path(f"/proc/{process.child.pid}")
        listening = re.compile(r"listening on https://\S+:(\d+)\s")
        self.port = int(process.wait_for("the port", lambda: listening.search(process.log()))[1])
        self.trust, self.registry_ports = trust, ports[1:]
        self.kernel = KernelShare(process.child.pid, self.port, ports)
        process.wait_for("the Nodes", lambda: f"listed {NODES} nodes" in process.log())

    def images(self, name: str, count: int = 1, registry: int = 0) -> list[str]:
        return [f"127.0.0.1:{self.registry_ports[registry]}/{name}-{i}" for i in range(count)]

    def connect(self) -> socket.socket:
        link = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self.trust.wrap_socket(link, server_hostname="127.0.0.1")

    def ask(self, request: bytes) -> str:
        with self.connect() as link:
            link.sendall(request)
            return ending_of(link)

    def send(self, links: list[socket.socket], requests: list[bytes], is_paused: bool) -> None:
        """While it is paused, as if it had been given no CPU, its sockets fill up."""
        unsent = {link: memoryview(request) for link, request in zip(links, requests)}
        if is_paused:
            self.child.send_signal(signal.SIGSTOP)
            send_all(unsent, patience=0.3)
            self.kernel.sample()
            self.child.send_signal(signal.SIGCONT)
        send_all(unsent, patience=60)

    def cache(self, images: list[str]) -> None:
        for start in range(0, len(images), 32):
            if self.ask(review_of("earlier", images[start : start + 32])) != "patched":
                raise RuntimeError("the images were not read")

    def settle(self) -> None:
        """Until it has taken in all that it was sent, and uses no more CPU time."""
        ticks, before = 0, -2
        while ticks > before + 1:
            before = ticks
            time.sleep(0.3)
            ticks = sum(map(int, (self.proc / "stat").read_text().split()[13:15]))


def passwords(webhook: Webhook, size: int = 190_000, registry: int = 0) -> list[bytes]:
    """A pod with 8 pull Secrets of 190 KB passwords, and 32 images"""
    secrets = [f"{webhook.registry_ports[registry]}-{size}-{i}" for i in range(8)]
    images = webhook.images("hanging-private", 32, registry)
    return [review_of(f"private-{registry}", images, secrets=secrets)]


def platforms(webhook: Webhook) -> list[bytes]:
    """100 pods, each with 63 cached images of 256 platforms"""
    cached = webhook.images("wide", 63)
    webhook.cache(cached)
    return [review_of("wide", cached + webhook.images("hanging"))] * 100


def connections(webhook: Webhook) -> list[bytes]:
    """1,000 ordinary pods"""
    return [review_of("many", webhook.images("hanging"))] * 1000


def bodies(webhook: Webhook) -> list[bytes]:
    """1,000 pods of 25 KB"""
    return [review_of("many", webhook.images("hanging"), 25_000)] * 1000


def large(webhook: Webhook) -> list[bytes]:
    """12 pods of 1.4 MB"""
    return [review_of("large", webhook.images("hanging"), 1_425_000)] * 12


def burst(webhook: Webhook) -> list[bytes]:
    """1,000 pods of 100 KB, whose image is cached"""
    webhook.cache(webhook.images("known"))
    return [review_of("burst", webhook.images("known"), 100_000)] * 1000


def rollout(webhook: Webhook) -> list[bytes]:
    """1,000 pods of 100 KB, whose new image takes half a second"""
    return [review_of("burst", webhook.images("known-slowly"), 100_000)] * 1000


def together(webhook: Webhook) -> list[bytes]:
    """All of those, on as many connections as the webhook keeps"""
    few = platforms(webhook) + passwords(webhook) + large(webhook)
    many = [each for pair in zip(bodies(webhook), burst(webhook)) for each in pair]
    return (few + many)[:CONNECTIONS]


def limits(webhook: Webhook) -> list[bytes]:
    """The same, with a full cache, and lookups of large credentials and manifests"""
    webhook.cache(webhook.images("wide-filler", 640))
    requests = []
    for i in (1, 2):
        requests += passwords(webhook, 11_000, registry=i)
        requests += [review_of(f"endless-{i}", webhook.images("endless", 64, registry=i))]
    return (requests + together(webhook))[:CONNECTIONS]


Load = Callable[[Webhook], list[bytes]]
LOADS: list[Load] = [
    passwords,
    platforms,
    connections,
    bodies,
    large,
    burst,
    rollout,
    together,
    limits,
]


def start_webhook(program: str, released: threading.Event, stack: ExitStack) -> Webhook:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    cert, key, kubeconfig = folder / "tls.crt", folder / "tls.key", folder / "kubeconfig"
    subject = ["-subj", "/CN=bench", "-addext", "subjectAltName=IP:127.0.0.1"]
    new_key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    run("openssl", "req", "-x509", *new_key, *subject, "-keyout", key, "-out", cert)
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(cert, key)
    ports = [stack.enter_context(Upstream(serving, released)).port for _ in range(4)]

    cluster = {"server": f"https://127.0.0.1:{ports[0]}", "certificate-authority": str(cert)}
    config = {
        "current-context": "c",
        "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
        "clusters": [{"name": "c", "cluster": cluster}],
        "users": [{"name": "u", "user": {}}],
    }
    kubeconfig.write_text(json.dumps(config))
    argv = [
        *(program, "webhook", "--listen=127.0.0.1:0", "--tls-cert", cert, "--tls-key", key),
        *("--images", "--allow-registry=127.0.0.1", "--registry-ca", cert),
        *("--platforms=linux/amd64,windows/amd64", "--pull-secrets", "--kubeconfig", kubeconfig),
    ]
    process = Process(argv, folder / "log", {})
    stack.callback(process.kill)
    return Webhook(process, ssl.create_default_context(cafile=cert), ports)


def measure(program: str, load: Load, at_once: bool) -> bool:
    released = threading.Event()
    with ExitStack() as stack:
        webhook = start_webhook(program, released, stack)
        requests = load(webhook)
        kernel = stack.enter_context(webhook.kernel)
        links = [stack.enter_context(webhook.connect()) for _ in requests]
        webhook.send(links, requests, at_once)
        time.sleep(ROOM_KEPT_SECONDS)
        webhook.settle()
        other = webhook.ask(review_of("other", webhook.images("new"), 100_000))
        released.set()
        endings = [ending_of(link) for link in links]
        resident, held = kernel.field("VmHWM") / 2**10, kernel.peak / 2**20
    sizes = "".join(f"{size:>9.1f}" for size in (resident, held, resident + held))
    counts = "".join(f"{endings.count(each):>9}" for each in ("patched", "warned", "failed"))
    print(f"{load.__doc__:<72}{sizes}{counts}  {other}", flush=True)
    of_known = {ending for ending, request in zip(endings, requests) if b"/known-" in request}
    is_served = "failed" not in endings and {other, *of_known} == {"patched"}
    return is_served and resident + held <= (CHARTS_LIMIT_MIB if load is limits else TARGET_MIB)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="./dev bench peaks",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog=f"Exits with 1 if a review fails or lacks its patch, or over {TARGET_MIB} MiB; "
        f"for `limits`, over the chart's {CHARTS_LIMIT_MIB}.",
    )
    parser.add_argument("--only", choices=[load.__name__ for load in LOADS])
    parser.add_argument(
        "--at-once", action="store_true", help="pause the webhook until its sockets are full"
    )
    parser.add_argument("--program", default=os.environ.get("OSFILTER"), help="another build")
    options = parser.parse_args()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

    print(f"{'MiB':>72} Resident   Kernel    Total  Patched   Warned   Failed  The other pod")
    loads = [load for load in LOADS if options.only in (None, load.__name__)]
    results = [measure(options.program, load, options.at_once) for load in loads]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
