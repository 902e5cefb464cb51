"""Runs `osfilter extender` or `osfilter webhook` on loopback, and talks to it."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import time
from pathlib import Path

OSFILTER = os.path.abspath(os.environ.get("OSFILTER", "build/release/bin/osfilter"))
WIRE = Path(__file__).parent.parent / "data" / "wire"
WRONG_OS = "node(s) didn't match the pod's spec.os.name"


def wait_for(probe, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.02)
    return result


def node(name, system):
    return {
        "metadata": {"name": name, "labels": {"kubernetes.io/os": system}},
        "status": {"nodeInfo": {"operatingSystem": system}},
    }


def pod(system="windows", name="app"):
    spec = {"os": {"name": system}} if system else {}
    return {"metadata": {"name": name, "namespace": "default"}, "spec": spec}


def post_bytes(path, body):
    return b"POST %s HTTP/1.1\r\nHost: t\r\nContent-Length: %d\r\n\r\n%s" % (path, len(body), body)


def read_response(link):
    response = http.client.HTTPResponse(link)
    response.begin()
    return response.status, response.read()


def is_closed(link):
    link.setblocking(False)
    try:
        return link.recv(1, socket.MSG_PEEK) == b""
    except BlockingIOError:
        return False
    except ConnectionError:
        return True
    finally:
        link.settimeout(20)


def command_line(command, *flags):
    """The webhook reads images only for a test that gives --images."""
    no_images = ["--images=false"] if command == "webhook" else []
    return [OSFILTER, command, "--listen", "127.0.0.1:0", *no_images, *map(str, flags)]


def refusal(*arguments, env=None, prefix=()):
    """What the program says when it will not start."""
    done = subprocess.run(
        [*prefix, *command_line(*arguments)],
        capture_output=True,
        text=True,
        timeout=30,
        env=env,
    )
    assert done.returncode == 2, done.stderr
    return done.stderr


class Server:
    def __init__(self, log_path, arguments, prefix=()):
        self.log_path = log_path
        self.tls = None
        command = [*prefix, *command_line(*arguments)]
        with open(log_path, "wb") as log:
            self.process = subprocess.Popen(map(str, command), stdout=log, stderr=log)

    def await_start(self):
        wait_for(lambda: "listening on" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        self.port = self.logged_port("listening on")

    def logged_port(self, words):
        return int(re.search(words + r" https?://\S+:(\d+)", self.log)[1])

    @property
    def log(self):
        return self.log_path.read_text()

    def stop(self):
        """A sanitizer's finding, a leak included, shows in the status."""
        self.process.send_signal(signal.SIGTERM)
        try:
            assert self.process.wait(40) == 0, self.log
        finally:
            self.process.kill()

    def socket(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=20)

    def connect(self, port=None):
        if self.tls and not port:
            return http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, timeout=20)
        return http.client.HTTPConnection("127.0.0.1", port or self.port, timeout=20)

    def call(self, method, path, body=None, port=None):
        link = self.connect(port)
        try:
            link.request(method, path, body)
            response = link.getresponse()
            return response.status, response.read().decode()
        finally:
            link.close()

    def post(self, path, message):
        status, body = self.call("POST", path, json.dumps(message))
        assert status == 200, body
        return json.loads(body)

    def filter(self, names, subject=None):
        return self.post("/filter", {"Pod": subject or pod(), "NodeNames": names})

    def metrics(self, port=None):
        lines = self.call("GET", "/metrics", port=port)[1].splitlines()
        samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in samples}

    def node_counts(self):
        metrics = self.metrics()
        return tuple(metrics[f'osfilter_nodes{{os="{os}"}}'] for os in ("linux", "windows"))

    def await_ready(self):
        wait_for(lambda: self.call("GET", "/readyz")[0] == 200)
        return self

    def cpu_seconds(self):
        times = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return sum(map(int, times)) / os.sysconf("SC_CLK_TCK")

    def thread_count(self):
        return len(os.listdir(f"/proc/{self.process.pid}/task"))

    def memory_mb(self, field="VmRSS"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(field + r":\s+(\d+)", status)[1]) / 1024
