"""A client that stalls is closed before one that does not is refused."""

import contextlib
import json
import signal
import socket
import time

import pytest
from load import repeatedly
from program import WIRE, post_bytes, read_response, wait_for

MIB = 1 << 20
REVIEW = (WIRE / "admission-pod.json").read_bytes()
NAMES = (WIRE / "filter-names.json").read_bytes()
# Its reply is 6 MB, which is more than a socket holds.
MANY_NAMES = json.dumps({"Pod": {}, "NodeNames": ["n" * 60] * 100_000}).encode()
STALLED = "stalled connection(s), as other requests need the memory"
TCP_ESTABLISHED = 1


def is_open(link):
    """Whatever it has yet to read."""
    return link.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 1)[0] == TCP_ESTABLISHED


def is_patched(server, size):
    status, body = server.call("POST", "/mutate", REVIEW.ljust(size))
    return status == 200 and "patch" in json.loads(body)["response"]


@pytest.fixture
def send(cleanup):
    """Opens a connection that sends these bytes, and reads nothing."""

    def open_and_send(server, data):
        link = cleanup.enter_context(server.socket())
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 << 10)
        link.sendall(data)
        return link

    return open_and_send


# ---- Memory


@pytest.mark.parametrize(
    ("clients", "announced", "sent"), [(3, 8 * MIB, 5 * MIB), (400, 100_000, 500)]
)
def test_clients_that_stall_in_their_bodies_make_way(start, send, clients, announced, sent):
    server = start("webhook")
    request = post_bytes(b"/mutate", REVIEW.ljust(announced))
    links = [send(server, request[:sent]) for _ in range(clients)]
    assert is_patched(server, len(REVIEW))
    assert is_patched(server, 8 * MIB)
    assert is_patched(server, 100_000)
    wait_for(lambda: not any(map(is_open, links)) and STALLED in server.log)


def test_so_does_one_that_trickles(start, send):
    server = start("webhook")
    link = send(server, post_bytes(b"/mutate", REVIEW.ljust(8 * MIB))[:MIB])

    def trickle(_):
        with contextlib.suppress(ConnectionError):
            link.sendall(b" " * 100)

    with repeatedly(trickle, 0.02):
        assert is_patched(server, 100_000)
    assert not is_open(link)


def test_so_does_one_that_does_not_read_its_reply(start, send, nodes_file):
    server = start("extender", "--nodes", nodes_file, "--max-body", "8Mi")
    link = send(server, post_bytes(b"/filter", MANY_NAMES))
    link.recv(1)
    assert server.call("POST", "/filter", MANY_NAMES)[0] == 200
    wait_for(lambda: not is_open(link))


def test_one_that_is_in_nobodys_way_may_take_its_time(start, send):
    server = start("webhook")
    request = post_bytes(b"/mutate", REVIEW.ljust(4 * MIB))
    link = send(server, request[:MIB])
    time.sleep(1.5)
    assert is_patched(server, MIB)
    link.sendall(request[MIB:])
    assert read_response(link)[0] == 200


def test_our_own_pause_is_no_stall_of_the_clients(start, send):
    """Together they are three times the room."""
    server = start("webhook")
    request = post_bytes(b"/mutate", REVIEW.ljust(100_000))
    links = [send(server, request[:1000]) for _ in range(250)]
    server.process.send_signal(signal.SIGSTOP)
    time.sleep(1.5)
    for link in links:
        link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, len(request))
        link.sendall(request[1000:])
    server.process.send_signal(signal.SIGCONT)
    assert all(b'"patch"' in read_response(link)[1] for link in links)


# ---- Connections


@pytest.mark.parametrize(
    ("is_tls", "data"),
    [
        (False, b""),
        (False, b"POST /fil"),
        (False, b"POST /filter HTTP/1.1\r\nHost"),
        (False, post_bytes(b"/filter", NAMES)[:-1]),
        (False, post_bytes(b"/filter", MANY_NAMES)),
        (True, b"\x16\x03\x01\x02\x00\x01"),
    ],
    ids=["silent", "request line", "headers", "body", "reply", "handshake"],
)
def test_at_the_limit_a_stalled_connection_goes_before_an_older_idle_one(
    start, send, cleanup, nodes_file, serving_pair, authority, is_tls, data
):
    tls = ("--tls-cert", serving_pair.cert, "--tls-key", serving_pair.key) if is_tls else ()
    server = start("extender", "--nodes", nodes_file, *tls, prefix=["prlimit", "--nofile=48"])
    server.tls = authority.client_context() if is_tls else None

    def ask(link):
        link.request("GET", "/metrics")
        return link.getresponse().read().decode()

    idle = [cleanup.enter_context(contextlib.closing(server.connect()))]
    limit = int(ask(idle[0]).split("\nosfilter_http_connection_limit ")[1].split()[0])
    while len(idle) < limit - 1:
        idle.append(cleanup.enter_context(contextlib.closing(server.connect())))
        ask(idle[-1])
    stalled = send(server, data)
    if len(data) > MIB:
        stalled.recv(1)
    before = server.cpu_seconds()
    time.sleep(1.6)
    assert server.cpu_seconds() - before < 0.3

    assert server.call("POST", "/filter", NAMES)[0] == 200
    assert all(map(ask, idle))
    wait_for(lambda: not is_open(stalled))
