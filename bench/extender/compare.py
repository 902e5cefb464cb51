"""The extender's time for a request beside a plain Go extender's, and its resident memory.

The nodes come from a real API server. One client asks the two in turns, each over one keep-alive
connection, and a request's time runs from its first byte sent to its answer's last byte read.
"""

from __future__ import annotations

import argparse
import http.client
import json
import re
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.e2e.rig.cluster import Cluster, running_cluster
from tests.e2e.rig.objects import NODES, Json, node
from tests.e2e.rig.servers import Extender

RECORDED = Path(__file__).resolve().parents[2] / "tests/data/wire/filter-names.json"


def realistic_node(number: int, system: str) -> Json:
    """About 6 KB, most of it cached images, as on a real node."""
    result = node(f"worker-{number}", system)
    result["status"]["images"] = [
        {
            "names": [f"registry.example/app-{i}@sha256:{i:064}", f"registry.example/app-{i}:1.0"],
            "sizeBytes": 10**7 * (i + 1),
        }
        for i in range(32)
    ]
    return result


def system_of(number: int) -> str:
    return ("linux", "windows")[number % 2]


def encode(message: Json) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode()


class Client:
    """Does as little as it can while the clock runs, since its time is added to both sides."""

    def __init__(self, link: socket.socket, body: bytes) -> None:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        head = f"POST /filter HTTP/1.1\r\nHost: bench\r\nContent-Length: {len(body)}\r\n\r\n"
        self.link, self.request = link, head.encode() + body
        self.room = memoryview(bytearray(len(body) * 8))

        link.sendall(self.request)
        response = http.client.HTTPResponse(link)
        response.begin()
        answer = response.read()
        self.answer = json.loads(answer)
        # The answer is the same each time, so its last bytes tell when it is all there.
        self.ending = b"\r\n0\r\n\r\n" if response.chunked else answer[-12:]

    def ask(self) -> float:
        start = time.perf_counter()
        self.link.sendall(self.request)
        size = 0
        while self.room[max(size - len(self.ending), 0) : size] != self.ending:
            if not (received := self.link.recv_into(self.room[size:])):
                raise ConnectionError("the server closed the connection")
            size += received
        return time.perf_counter() - start


def compare(work: str, body: bytes, ports: tuple[int, int], turns: int, each: int) -> None:
    with ExitStack() as stack:
        links = (socket.create_connection(("127.0.0.1", port)) for port in ports)
        ours, theirs = (Client(stack.enter_context(link), body) for link in links)
        if ours.answer != theirs.answer or not ours.answer["FailedAndUnresolvableNodes"]:
            raise RuntimeError(f"{work}: the two extenders do not reject the same nodes")
        times: dict[Client, list[float]] = {ours: [], theirs: []}
        for _ in range(turns):
            for client, side in times.items():
                side.extend(client.ask() for _ in range(each))

    print(f"{work} ({len(body) / 1000:,.0f} KB), {each} a turn:")
    for name, side in zip(("osfilter", "plain Go"), times.values()):
        p99 = sorted(side)[len(side) * 99 // 100]
        print(f"  {name}  median {median(side) * 1000:8.2f} ms   p99 {p99 * 1000:8.2f} ms")
    print(f"  {median(times[theirs]) / median(times[ours]):.1f} times as fast")


def report_memory(extender: Extender, when: str) -> None:
    status = Path(f"/proc/{extender.process.child.pid}/status").read_text()
    kilobytes = re.findall(r"VmRSS:\s+(\d+)", status)[0]
    print(f"Resident memory {when}: {int(kilobytes) * 1024 / 1e6:.1f} MB")


def churn(cluster: Cluster, extender: Extender, count: int) -> None:
    """Replaces every node with one of a new name, in five steps."""
    step = count // 5
    for start in range(0, 5 * step, step):
        for number in range(start, start + step):
            cluster.call("DELETE", f"{NODES}/worker-{number}")
        numbers = range(count + start, count + start + step)
        cluster.create(NODES, (realistic_node(n, system_of(n - count)) for n in numbers))
        extender.wait_for_nodes(linux=(count + 1) // 2, windows=count // 2)
        report_memory(extender, f"after {start + step:,} nodes were replaced")


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench extender", description=__doc__)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--baseline", required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    count: int = arguments.nodes

    with running_cluster() as cluster, ExitStack() as stack:
        cluster.create(NODES, (realistic_node(n, system_of(n)) for n in range(count)))
        extender = Extender(cluster)
        extender.wait_until_ready()
        report_memory(extender, f"after the list of {count:,} nodes")
        churn(cluster, extender, count)

        items = cluster.items(NODES)
        nodes: Json = {"metadata": {}, "items": items}
        # The extender goes on from its cache, and the cores are left to the comparison.
        cluster.apiserver.kill()
        cluster.etcd.kill()
        plain = stack.enter_context(
            subprocess.Popen([arguments.baseline], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )
        stack.callback(plain.kill)
        assert plain.stdin and plain.stdout
        plain.stdin.write(encode(nodes))
        plain.stdin.close()
        ports = extender.port, int(plain.stdout.readline())

        pod = json.loads(RECORDED.read_text())["Pod"]
        names = [item["metadata"]["name"] for item in items]
        by_name = encode({"Pod": pod, "Nodes": None, "NodeNames": names})
        in_full = encode({"Pod": pod, "Nodes": nodes, "NodeNames": None})
        compare("Names", by_name, ports, turns=20, each=50)
        # Each request now finds the processor's caches cold.
        compare("Names", by_name, ports, turns=500, each=1)
        compare("Full objects", in_full, ports, turns=8, each=1)
        report_memory(extender, "after those requests")


if __name__ == "__main__":
    main()
