"""A stand-in for kube-apiserver's node list and watch, and for getting one object, for the faults
that the real one will not produce on demand. tests/e2e has the real one."""

import json
import ssl
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Seen:
    kind: str  # "list", "continue", "watch" or "get"
    query: dict
    authorization: str
    client: str
    time: float


class QuietHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass


class Handler(QuietHandler):
    def do_GET(self):
        api = self.server.api
        query = dict(parse_qsl(urlsplit(self.path).query))
        kind = "watch" if "watch" in query else "continue" if "continue" in query else "list"
        if "/namespaces/" in self.path:
            kind = "get"
        peer = getattr(self.connection, "getpeercert", dict)()
        client = peer["subject"][0][0][1] if peer else ""
        authorization = self.headers.get("Authorization", "")
        api.seen.append(Seen(kind, query, authorization, client, time.monotonic()))

        self.query = query
        if api.token and authorization != f"Bearer {api.token}":
            self.refuse(401)
        elif api.faults[kind]:
            api.faults[kind].pop(0)(self)
        elif kind == "watch":
            self.follow()
        elif kind != "get":
            self.reply(200, self.page())
        elif self.path in api.objects:
            self.reply(200, json.dumps(api.objects[self.path]).encode())
        else:
            self.refuse(404)

    def reply(self, status, body, headers=(), cut_at=None):
        self.send_response(status)
        for header in (("Content-Length", len(body)), *headers):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body[:cut_at])
        self.close_connection = cut_at is not None

    def refuse(self, status, headers=()):
        self.reply(status, json.dumps(status_object(status)).encode(), headers)

    def page(self):
        api = self.server.api
        start = int(self.query.get("continue", "+/=0")[3:])
        if start == 0:
            with api.changed:
                api.snapshot = list(api.nodes.values()), len(api.events)
        nodes, version = api.snapshot
        end = start + (api.page_size or int(self.query["limit"]))
        # The token needs encoding, as real ones may.
        metadata = {"resourceVersion": str(version), "continue": f"+/={end}" * (end < len(nodes))}
        page = {"kind": "NodeList", "metadata": metadata, "items": nodes[start:end]}
        return json.dumps(page).encode()

    def start_stream(self):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def chunk(self, data):
        """An empty one ends the stream."""
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def follow(self):
        api = self.server.api
        sent, epoch = int(self.query["resourceVersion"]), api.epoch
        self.start_stream()
        while True:
            with api.changed:
                while len(api.events) <= sent and api.epoch == epoch:
                    api.changed.wait()
                if api.epoch != epoch:
                    self.close_connection = True
                    return
                fresh = api.events[sent:]
            self.chunk(b"".join(fresh))
            sent += len(fresh)


def status_object(code):
    return {"kind": "Status", "code": code, "message": f"mock refusal {code}"}


def event(kind, body):
    return json.dumps({"type": kind, "object": body}, ensure_ascii=False).encode() + b"\n"


class Listener(ThreadingHTTPServer):
    def handle_error(self, *_):
        """Clients that hang up, or fail the handshake, are what the tests are about."""


class MockApi:
    def __init__(self, pair=None, client_ca=None):
        self.nodes, self.events, self.seen = {}, [], []
        # Each of these answers the next request of its kind, in place of the usual answer.
        self.faults = {"list": [], "continue": [], "watch": [], "get": []}
        self.objects = {}  # by path
        self.token = self.page_size = None
        self.epoch = 0
        self.changed = threading.Condition()
        self.closing = threading.Event()
        self.context = None
        if pair:
            self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self.context.load_cert_chain(pair.cert, pair.key)
        if client_ca:
            self.context.load_verify_locations(client_ca)
            self.context.verify_mode = ssl.CERT_REQUIRED
        self.port = 0
        self.start()
        self.url = f"{'https' if pair else 'http'}://127.0.0.1:{self.port}"

    def start(self):
        self.listener = Listener(("127.0.0.1", self.port), Handler)
        self.listener.api = self
        self.port = self.listener.server_port
        if self.context:
            self.listener.socket = self.context.wrap_socket(
                self.listener.socket, server_side=True, do_handshake_on_connect=False
            )
        threading.Thread(target=self.listener.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.listener.shutdown()
        self.listener.server_close()
        self.cut_watches()

    def close(self):
        self.closing.set()
        self.stop()

    def cut_watches(self):
        with self.changed:
            self.epoch += 1
            self.changed.notify_all()

    def record(self, kind, node):
        with self.changed:
            node["metadata"]["resourceVersion"] = str(len(self.events) + 1)
            self.events.append(event(kind, node))
            self.changed.notify_all()

    def put(self, *nodes):
        with self.changed:
            for node in nodes:
                name = node["metadata"]["name"]
                self.record("MODIFIED" if name in self.nodes else "ADDED", node)
                self.nodes[name] = node

    def delete(self, name):
        with self.changed:
            self.record("DELETED", self.nodes.pop(name))

    def requests(self, kind):
        return [seen for seen in self.seen if seen.kind == kind]
