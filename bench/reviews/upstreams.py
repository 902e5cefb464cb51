"""A stand-in for a registry or the API server, which hangs or sends large answers on demand."""

from __future__ import annotations

import base64
import json
import socketserver
import ssl
import threading
import time
from contextlib import suppress
from functools import cache
from urllib.parse import parse_qsl, urlsplit

from tests.e2e.rig.registry import digest, platform

from .nodes import realistic_node

NODES, NODES_A_PAGE = 5000, 500


@cache
def nodes_page(start: int) -> bytes:
    end = start + NODES_A_PAGE
    metadata = {"resourceVersion": "1", "continue": str(end) if end < NODES else ""}
    items = [realistic_node(number) for number in range(start, end)]
    return json.dumps({"kind": "NodeList", "metadata": metadata, "items": items}).encode()


@cache
def index(entries: int) -> bytes:
    platforms = (platform(f"linux/amd64/variant-{i:024}") for i in range(entries))
    return json.dumps({"manifests": [{"platform": each} for each in platforms]}).encode()


@cache
def secret(name: str) -> bytes:
    """The name starts with the registry's port and the password's size."""
    port, size, _ = name.split("-")
    login = {"username": "u", "password": name.ljust(int(size), "x")}
    config = json.dumps({"auths": {f"127.0.0.1:{port}": login}})
    data = {".dockerconfigjson": base64.b64encode(config.encode()).decode()}
    return json.dumps({"type": "kubernetes.io/dockerconfigjson", "data": data}).encode()


class Handler(socketserver.StreamRequestHandler):
    """A repository's name says what it does: `wide` has 256 platforms, `hanging` waits to be
    released, and `endless` sends 3 MiB of a manifest before it does the same. One that is
    read `slowly` takes a quarter of a second for each request."""

    server: Upstream
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError):
            for line in self.rfile:
                while self.rfile.readline().strip():
                    pass
                self.answer(*line.decode().split()[:2])

    def answer(self, method: str, path: str) -> None:
        query = dict(parse_qsl(urlsplit(path).query))
        if "watch" in query:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
            return
        if path.startswith("/api/v1/nodes"):
            body = nodes_page(int(query.get("continue", 0)))
        elif "/secrets/" in path:
            body = secret(path.rsplit("/", 1)[1])
        else:
            body = index(256 if "/wide" in path else 1)
        if "/endless" in path:
            body = body.rjust(3 << 20)
        if "-slowly" in path:
            time.sleep(0.25)
        if "/hanging" in path:
            self.server.released.wait()
        head = f"Docker-Content-Digest: {digest(body)}\r\nContent-Length: {len(body)}"
        self.wfile.write(f"HTTP/1.1 200 OK\r\n{head}\r\n\r\n".encode())
        if method == "GET":
            self.wfile.write(body[:-1])
            if "/endless" in path:
                self.server.released.wait()
            self.wfile.write(body[-1:])


class Upstream(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, tls: ssl.SSLContext, released: threading.Event) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.port, self.released = self.server_address[1], released
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()
