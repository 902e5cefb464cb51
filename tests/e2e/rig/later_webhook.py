"""Somebody else's mutating webhook, which the API server calls after ours."""

from __future__ import annotations

import base64
import json
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from . import objects
from .cluster import Cluster
from .objects import Json
from .process import wait_for


@contextmanager
def later_webhook(cluster: Cluster, fields: Json) -> Iterator[None]:
    """It sets these PodSpec fields on each pod that has the label `later`."""
    patch = [{"op": "add", "path": f"/spec/{key}", "value": value} for key, value in fields.items()]
    was_called = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            pass

        def do_POST(self) -> None:
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request = review.pop("request")
            review["response"] = {"uid": request["uid"], "allowed": True}
            if "later" in request["object"]["metadata"].get("labels", {}):
                encoded = base64.b64encode(json.dumps(patch).encode()).decode()
                review["response"].update(patchType="JSONPatch", patch=encoded)
            body = json.dumps(review).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
            was_called.set()

    # The API server's own certificate names 127.0.0.1.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cluster.pki / "apiserver.crt", cluster.pki / "apiserver.key")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        webhook = {
            "name": "later.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": {
                "url": f"https://127.0.0.1:{server.server_port}",
                "caBundle": base64.b64encode((cluster.pki / "ca.crt").read_bytes()).decode(),
            },
            "rules": [
                {
                    "apiGroups": [""],
                    "apiVersions": ["v1"],
                    "resources": ["pods"],
                    "operations": ["CREATE"],
                }
            ],
        }
        try:
            cluster.call(
                "POST", objects.WEBHOOKS, {"metadata": {"name": "zz-later"}, "webhooks": [webhook]}
            )
            wait_for(
                "the later webhook",
                lambda: cluster.try_pod(objects.probe()) and was_called.is_set(),
            )
            yield
        finally:
            cluster.call("DELETE", f"{objects.WEBHOOKS}/zz-later")
            server.shutdown()
