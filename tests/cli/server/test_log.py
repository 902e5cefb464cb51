"""A log whose reader has stopped, or gone."""

import os
import pty
import re
import socket
import subprocess
import threading

import pytest
from program import OSFILTER, Server, pod, wait_for

DROPPED = "osfilter_log_dropped_lines_total"


def socket_pair():
    return [end.detach() for end in socket.socketpair()]


def non_blocking_pipe():
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    return reading, writing


class PipedServer(Server):
    """An extender that logs each pod, to a channel that only the test reads."""

    log = "(not kept)"

    def __init__(self, cleanup, nodes_file, make_channel):
        reading, writing = make_channel()
        flags = ["--listen", "127.0.0.1:0", "--nodes", nodes_file, "--dry-run"]
        self.process = subprocess.Popen([OSFILTER, "extender", *flags], stderr=writing)
        os.close(writing)
        self.tls = None
        self.reader = cleanup.enter_context(os.fdopen(reading))
        cleanup.callback(self.stop)
        line = next(line for line in self.reader if "listening on" in line)
        self.port = int(line.rsplit(":", 1)[1])
        assert "this is a dry run" in self.reader.readline()

    def log_pod(self, name):
        assert self.filter(["linux-0"], pod(name=name))["NodeNames"] == ["linux-0"]

    def overflow(self):
        """Returns how many lines were logged."""
        count = 0
        while self.metrics()[DROPPED] == 0:
            assert count < 20_000
            for _ in range(50):
                self.log_pod("\x01" * 250)
            count += 50
        return count


@pytest.mark.parametrize("make_channel", [os.pipe, non_blocking_pipe, socket_pair, pty.openpty])
def test_answers_and_shutdown_go_on_when_nobody_reads(cleanup, nodes_file, make_channel):
    server = PipedServer(cleanup, nodes_file, make_channel)
    server.overflow()
    before = server.metrics()[DROPPED]
    server.log_pod("one-more")
    assert server.metrics()[DROPPED] == before + 1
    server.stop()


@pytest.mark.parametrize("make_channel", [os.pipe, non_blocking_pipe])
def test_a_reader_that_returns_gets_whole_lines_and_the_count(cleanup, nodes_file, make_channel):
    server = PipedServer(cleanup, nodes_file, make_channel)
    logged = server.overflow()
    dropped = int(server.metrics()[DROPPED])

    lines = []
    reader = threading.Thread(target=lambda: lines.extend(server.reader))
    reader.start()
    wait_for(lambda: any(f"error dropped {dropped} log line(s)" in line for line in lines))
    server.log_pod("afterwards")
    server.stop()
    reader.join()

    assert all(re.fullmatch(r"\S+Z (info|error) .+\n", line) for line in lines)
    assert sum("would reject" in line for line in lines) == logged - dropped + 1
    assert any("default/afterwards" in line for line in lines)


def test_lines_are_counted_when_the_reader_has_gone(cleanup, nodes_file):
    server = PipedServer(cleanup, nodes_file, os.pipe)
    server.reader.close()
    for name in "abc":
        server.log_pod(name)
    wait_for(lambda: server.metrics()[DROPPED] == 3)
