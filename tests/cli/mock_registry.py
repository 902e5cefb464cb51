"""A stand-in for a registry, for the faults that the real one will not produce on demand."""

import json
import ssl
import threading
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

from mock_api import Listener, QuietHandler
from rig.registry import MEDIA_TYPES, digest, platform

INDEX, MANIFEST, CONFIG = MEDIA_TYPES["oci"]


def index(*platforms):
    entries = [{"mediaType": MANIFEST, "platform": platform(each)} for each in platforms]
    return json.dumps({"manifests": entries}).encode()


@dataclass
class Seen:
    method: str
    path: str  # with its query
    authorization: str
    time: float


class Handler(QuietHandler):
    def do_GET(self):
        mock = self.server.mock
        self.authorization = self.headers.get("Authorization", "")
        mock.seen.append(Seen(self.command, self.path, self.authorization, time.monotonic()))
        (mock.fault or Handler.serve)(self)

    do_HEAD = do_GET

    def serve(self):
        body = self.server.mock.documents.get(urlsplit(self.path).path.rsplit("/", 1)[1])
        if body is None:
            self.reply(404)
        else:
            self.reply(200, body, {"Docker-Content-Digest": digest(body)})

    def reply(self, status, body=b"", headers=None, length=None):
        self.send_response(status)
        for header in {"Content-Length": length or len(body), **(headers or {})}.items():
            self.send_header(*header)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)
        self.close_connection = length is not None

    def drop(self):
        self.close_connection = True

    def hang(self):
        """Until the test lets it go on."""
        self.server.mock.released.wait()
        self.serve()


class MockRegistry:
    def __init__(self, pair=None):
        self.documents, self.seen = {}, []  # Documents are by tag or digest, in every repository.
        self.fault = None  # Answers in place of Handler.serve.
        self.released = threading.Event()
        self.listener = Listener(("127.0.0.1", 0), Handler)
        self.listener.socket.listen(256)
        self.listener.mock = self
        if pair:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(pair.cert, pair.key)
            self.listener.socket = context.wrap_socket(
                self.listener.socket, server_side=True, do_handshake_on_connect=False
            )
        self.port = self.listener.server_port
        self.host = f"127.0.0.1:{self.port}"
        self.url = f"{'https' if pair else 'http'}://{self.host}"
        threading.Thread(target=self.listener.serve_forever, args=(0.02,), daemon=True).start()

    def put(self, body, tag=None):
        self.documents.update({digest(body): body, tag: body})
        return digest(body)

    def close(self):
        self.released.set()
        self.listener.shutdown()
        self.listener.server_close()
