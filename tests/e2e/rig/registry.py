"""A throw-away registry on loopback: Debian's docker-registry, holding images with no layers."""

from __future__ import annotations

import base64
import hashlib
import http.client
import json
import os
import re
import shutil
import ssl
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from .process import Process, free_port

Json = dict[str, Any]

USER, PASSWORD, IDENTITY_TOKEN = "puller", "s3cr3t:pass", "s3cr3t-identity"
MEDIA_TYPES = {  # index, manifest, config
    "oci": (
        "application/vnd.oci.image.index.v1+json",
        "application/vnd.oci.image.manifest.v1+json",
        "application/vnd.oci.image.config.v1+json",
    ),
    "docker": (
        "application/vnd.docker.distribution.manifest.list.v2+json",
        "application/vnd.docker.distribution.manifest.v2+json",
        "application/vnd.docker.container.image.v1+json",
    ),
}


def platform(text: str) -> Json:
    """From OS/ARCH, linux/ARCH/VARIANT or windows/ARCH/VERSION."""
    last = "os.version" if text.startswith("windows") else "variant"
    return dict(zip(("os", "architecture", last), text.split("/")))


def digest(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


def basic(user: str = USER, password: str = PASSWORD) -> str:
    return base64.b64encode(f"{user}:{password}".encode()).decode()


def run(*argv: object, stdin: bytes = b"") -> bytes:
    return subprocess.run(list(map(str, argv)), input=stdin, check=True, capture_output=True).stdout


class TokenHandler(BaseHTTPRequestHandler):
    """Grants what is asked for to the one user, and to anybody what is under public/."""

    server: TokenServer

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        login = self.headers.get("Authorization")
        is_user = login == f"Basic {basic()}"
        self.answer(urlsplit(self.path).query, "token", is_user, is_user or not login)

    def do_POST(self) -> None:
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        fields = dict(parse_qsl(form))
        is_user = (fields["grant_type"], fields["refresh_token"]) == (
            "refresh_token",
            IDENTITY_TOKEN,
        )
        self.answer(form, "access_token", is_user, is_user)

    def answer(self, query: str, key: str, is_user: bool, is_accepted: bool) -> None:
        fields = dict(parse_qsl(query))
        name = fields["scope"].split(":")[1]
        is_granted = is_user or name.startswith("public/")
        token = self.server.registry.token(name if is_granted else "none", fields["service"])
        body = json.dumps({key: token} if is_accepted else {}).encode()
        self.send_response(200 if is_accepted else 401)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class TokenServer(ThreadingHTTPServer):
    registry: Registry

    def handle_error(self, *_: object) -> None:
        """A client may hang up as soon as it has its answer."""


class Registry:
    """`auth` is None, "password" or "token". Its certificate, `ca`, is its own authority."""

    def __init__(self, auth: str | None = None, uses_tls: bool = True) -> None:
        self.auth, self.uses_tls = auth, uses_tls
        self.folder = Path(tempfile.mkdtemp(prefix="registry-"))
        self.ca, self._key = self.folder / "cert.pem", self.folder / "key.pem"
        self.host = f"127.0.0.1:{free_port()}"
        self.url = f"{'https' if uses_tls else 'http'}://{self.host}"
        self._token_server: TokenServer | None = None
        self._tokens: dict[tuple[str, str], str] = {}

    def __enter__(self) -> Registry:
        subject = ["-subj", "/CN=registry", "-addext", "subjectAltName=IP:127.0.0.1"]
        outputs = ["-keyout", self._key, "-out", self.ca]
        run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *outputs)
        self._trust = ssl.create_default_context(cafile=self.ca)
        config: Json = {
            "version": "0.1",
            "log": {"level": "error"},
            "storage": {"inmemory": {}},
            "http": {"addr": self.host},
        }
        if self.uses_tls:
            config["http"]["tls"] = {"certificate": str(self.ca), "key": str(self._key)}
        if self.auth:
            config["auth"] = self._start_tokens() if self.auth == "token" else self._passwords()
        path = self.folder / "config.yml"
        path.write_text(json.dumps(config))
        environment = {"PATH": os.environ["PATH"]}
        self.process = Process(["docker-registry", "serve", path], self.folder / "log", environment)
        try:
            self.process.wait_for("the registry", lambda: self._call("GET", "none", "/v2/"))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        if self._token_server:
            self._token_server.shutdown()
            self._token_server.server_close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _passwords(self) -> Json:
        run("htpasswd", "-Bbc", self.folder / "htpasswd", USER, PASSWORD)
        return {"htpasswd": {"realm": "test", "path": str(self.folder / "htpasswd")}}

    def _start_tokens(self) -> Json:
        server = self._token_server = TokenServer(("127.0.0.1", 0), TokenHandler)
        server.registry = self
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.ca, self._key)
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        realm = f"https://127.0.0.1:{server.server_port}/token"
        names = {"service": "the registry", "issuer": "test"}
        return {"token": {"realm": realm, "rootcertbundle": str(self.ca), **names}}

    def token(self, name: str, service: str = "the registry") -> str:
        def encode(data: bytes) -> str:
            return base64.urlsafe_b64encode(data).decode().rstrip("=")

        if (name, service) not in self._tokens:
            certificate = base64.b64encode(ssl.PEM_cert_to_DER_cert(self.ca.read_text())).decode()
            access = [{"type": "repository", "name": name, "actions": ["pull", "push"]}]
            header = {"alg": "RS256", "x5c": [certificate]}
            claims = {
                "iss": "test",
                "aud": service,
                "exp": int(time.time()) + 86400,
                "access": access,
            }
            signed = ".".join(encode(json.dumps(part).encode()) for part in (header, claims))
            signature = run("openssl", "dgst", "-sha256", "-sign", self._key, stdin=signed.encode())
            self._tokens[name, service] = f"{signed}.{encode(signature)}"
        return self._tokens[name, service]

    def _call(
        self, method: str, name: str, path: str, body: bytes = b"", kind: str = "text/plain"
    ) -> http.client.HTTPResponse:
        link = (
            http.client.HTTPSConnection(self.host, timeout=30, context=self._trust)
            if self.uses_tls
            else http.client.HTTPConnection(self.host, timeout=30)
        )
        login = f"Bearer {self.token(name)}" if self.auth == "token" else f"Basic {basic()}"
        link.request(method, path, body, {"Content-Type": kind, "Authorization": login})
        response = link.getresponse()
        said = response.read()
        link.close()
        if response.status >= 400:
            raise RuntimeError(f"{method} {path}: {response.status} {said!r}")
        return response

    def put_manifest(self, name: str, tag: str | None, manifest: Json) -> Json:
        """This and the next two return a descriptor."""
        data, kind = json.dumps({"schemaVersion": 2, **manifest}).encode(), manifest["mediaType"]
        self._call("PUT", name, f"/v2/{name}/manifests/{tag or digest(data)}", data, kind)
        return {"mediaType": kind, "digest": digest(data), "size": len(data)}

    def put_single(
        self, name: str, tag: str | None, built_for: str, form: str = "oci", config_type: str = ""
    ) -> Json:
        _, kind, usual_type = MEDIA_TYPES[form]
        data = json.dumps({**platform(built_for), "rootfs": {"type": "layers"}}).encode()
        upload = urlsplit(
            self._call("POST", name, f"/v2/{name}/blobs/uploads/").headers["Location"]
        )
        self._call("PUT", name, f"{upload.path}?{upload.query}&digest={digest(data)}", data)
        config = {"mediaType": config_type or usual_type, "digest": digest(data), "size": len(data)}
        return self.put_manifest(name, tag, {"mediaType": kind, "config": config, "layers": []})

    def put_index(
        self, name: str, tag: str | None, *entries: str | Json, form: str = "oci"
    ) -> Json:
        """Each entry is a platform or a descriptor."""
        manifests = [
            {**self.put_single(name, None, entry, form), "platform": platform(entry)}
            if isinstance(entry, str)
            else entry
            for entry in entries
        ]
        return self.put_manifest(
            name, tag, {"mediaType": MEDIA_TYPES[form][0], "manifests": manifests}
        )

    def push(self, name: str, *platforms: str) -> str:
        """Pushes an index as NAME:1, and returns the name that a pod would give."""
        self.put_index(name, "1", *platforms)
        return f"{self.host}/{name}:1"

    def manifest_reads(self, name: str, method: str = "GET") -> int:
        """How many were served for that repository. Quotas count the GETs."""
        return len(re.findall(f'"{method} /v2/{name}/manifests/[^"]*" 200', self.process.log()))

    def docker_config(self, password: str = PASSWORD) -> Json:
        return {"auths": {self.host: {"auth": basic(USER, password)}}}
