"""Times `osfilter check --images` against `skopeo inspect --raw` on each image in turn.

The registry is on loopback, speaks TLS, and takes a fixed time over each request.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

INDEX = "application/vnd.oci.image.index.v1+json"


def index_of(repository: str) -> bytes:
    """Each has a digest of its own, and is for Linux alone."""
    entry = {
        "mediaType": "application/vnd.oci.image.manifest.v1+json",
        "digest": f"sha256:{hashlib.sha256(repository.encode()).hexdigest()}",
        "size": 1,
        "platform": {"os": "linux", "architecture": "amd64"},
    }
    return json.dumps({"schemaVersion": 2, "mediaType": INDEX, "manifests": [entry]}).encode()


class Handler(BaseHTTPRequestHandler):
    server: SlowRegistry
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        repository, is_manifest, _ = self.path.partition("/manifests/")
        self.server.requests.append(f"{self.command} {'manifest' if is_manifest else 'other'}")
        time.sleep(self.server.delay)
        body = index_of(repository) if is_manifest else b"{}"
        self.send_response(200)
        self.send_header("Content-Type", INDEX)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Docker-Content-Digest", f"sha256:{hashlib.sha256(body).hexdigest()}")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET


class SlowRegistry(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, folder: Path, delay: float) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.delay = delay
        self.requests: list[str] = []
        self.certificate, key = folder / "certs/ca.crt", folder / "key.pem"
        self.certificate.parent.mkdir()
        make = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=bench"
        )
        outputs = ["-keyout", str(key), "-out", str(self.certificate)]
        address = ["-addext", "subjectAltName=IP:127.0.0.1"]
        subprocess.run([*make.split(), *address, *outputs], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, key)
        self.socket = context.wrap_socket(self.socket, True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """A client may hang up as soon as it has its answer."""


def measure(
    registry: SlowRegistry, commands: Sequence[Sequence[object]], home: Path, word: str, count: int
) -> tuple[float, int, int]:
    """Returns seconds, requests and manifest GETs. The output must have `word` for each image."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(home)}
    registry.requests.clear()
    start = time.monotonic()
    results = [
        subprocess.run(list(map(str, argv)), env=environment, capture_output=True, text=True)
        for argv in commands
    ]
    seconds = time.monotonic() - start
    if sum(result.stdout.count(word) for result in results) != count:
        sys.exit(f"{commands[0][0]} did not read every image: {results[0]}")
    return seconds, len(registry.requests), registry.requests.count("GET manifest")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--osfilter", type=Path, required=True)
    parser.add_argument("--images", type=int, default=500)
    parser.add_argument("--delay-ms", type=float, default=50)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        registry = SlowRegistry(home, arguments.delay_ms / 1000)
        images = [f"127.0.0.1:{registry.server_port}/app-{i}:1" for i in range(arguments.images)]
        pods = [{"kind": "Pod", "spec": {"containers": [{"image": image}]}} for image in images]
        manifest = home / "pods.json"
        manifest.write_text(json.dumps(pods))

        trust = f"--registry-ca={registry.certificate}"
        check = [[arguments.osfilter.resolve(), "check", "--images", trust, manifest]]
        inspect = ["skopeo", "inspect", "--raw", f"--cert-dir={registry.certificate.parent}"]
        skopeo = [[*inspect, f"docker://{image}"] for image in images]
        finding = "[image-not-scheduled]"
        rows = {
            "skopeo, each in turn": measure(registry, skopeo, home, '"linux"', len(images)),
            "check --images": measure(registry, check, home, finding, len(images)),
            "a second run": measure(registry, check, home, finding, len(images)),
        }
        registry.shutdown()

    baseline = rows["skopeo, each in turn"][0]
    print(f"{len(images)} images, {arguments.delay_ms:g} ms a request")
    print(f"{'':22}{'SECONDS':>8}{'AS FAST':>9}{'REQUESTS':>10}{'MANIFEST GETS':>15}")
    for label, (seconds, requests, gets) in rows.items():
        print(f"{label:22}{seconds:8.2f}{baseline / seconds:8.1f}x{requests:10}{gets:15}")


if __name__ == "__main__":
    main()
