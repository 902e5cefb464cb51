"""A stand-in on loopback for the one part of a kubelet that `kubectl logs` reaches."""

from __future__ import annotations

import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from . import objects
from .cluster import Cluster


class LogHandler(BaseHTTPRequestHandler):
    server: LogServer

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        _, _, _, pod, _ = url.path.split("/")  # /containerLogs/NAMESPACE/POD/CONTAINER
        query = dict(parse_qsl(url.query))
        self.server.requests.append((pod, query))
        self.server.may_answer.wait()
        log = self.server.logs.get(pod)
        body = b"no such container" if log is None else log[: int(query["limitBytes"])]
        self.send_response(404 if log is None else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class LogServer(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), LogHandler)
        self.logs: dict[str, bytes] = {}  # by the pod's name
        self.requests: list[tuple[str, dict[str, str]]] = []
        self.may_answer = threading.Event()
        self.may_answer.set()


@contextmanager
def serving_logs(cluster: Cluster) -> Iterator[LogServer]:
    """Every node that the cluster has is given the stand-in's address."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cluster.pki / "apiserver.crt", cluster.pki / "apiserver.key")
    with LogServer() as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": server.server_port}},
        }
        for node in cluster.items(objects.NODES):
            path = f"{objects.NODES}/{node['metadata']['name']}/status"
            cluster.call("PATCH", path, {"status": status})
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
