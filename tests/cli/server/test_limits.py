"""Each of the servers' limits, one step under and one over."""

import contextlib
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from program import WIRE, is_closed, post_bytes, read_response, refusal, wait_for

MIB = 1 << 20
NAMES = (WIRE / "filter-names.json").read_bytes()
REVIEW = (WIRE / "admission-pod.json").read_bytes()


def announce(server, path, length):
    link = server.socket()
    link.sendall(b"POST %s HTTP/1.1\r\nHost: t\r\nContent-Length: %d\r\n\r\n" % (path, length))
    return link


def check_body_limit(server, path, body, limit):
    assert server.call("POST", path, body.ljust(limit))[0] == 200
    words = f"the body is over the limit of {limit} bytes\n"
    with announce(server, path.encode(), limit + 1) as link:
        assert read_response(link) == (413, words.encode())
    assert server.call("POST", path, iter([body.ljust(limit), b" "])) == (413, words)
    assert server.call("POST", path, body)[0] == 200


def test_max_body(start, nodes_file):
    server = start("extender", "--nodes", nodes_file, "--max-body", "300Ki")
    check_body_limit(server, "/filter", NAMES, 300 << 10)


def test_the_webhooks_body_limit(start):
    check_body_limit(start("webhook"), "/mutate", REVIEW, 8 * MIB)


@pytest.mark.slow
def test_the_extenders_body_limit_under_a_cap_on_memory(start, nodes_file):
    server = start("extender", "--nodes", nodes_file, prefix=["prlimit", f"--data={600 * MIB}"])
    check_body_limit(server, "/filter", NAMES, 256 * MIB)
    assert server.memory_mb("VmHWM") < 300
    wait_for(lambda: server.memory_mb() < 32)


@pytest.mark.parametrize(("depth", "error"), [(512, ""), (513, "limit of 512 levels")])
def test_nesting(extender, depth, error):
    nested = "[" * (depth - 1) + "]" * (depth - 1)
    result = extender.call("POST", "/filter", f'{{"Pod":{{}},"NodeNames":[],"x":{nested}}}')[1]
    said = json.loads(result)["Error"]
    assert error in said and bool(said) == bool(error)


def test_a_large_body_waits_for_room_and_a_small_one_does_not(start, nodes_file, cleanup):
    server = start("extender", "--nodes", nodes_file, "--max-body", "1Mi")
    large = NAMES.ljust(MIB)
    first, second = (cleanup.enter_context(announce(server, b"/filter", MIB)) for _ in range(2))
    first.sendall(large[:-1])
    assert server.call("POST", "/filter", NAMES)[0] == 200
    second.sendall(large[: MIB // 16])
    assert server.call("POST", "/filter", NAMES)[0] == 200
    first.sendall(large[-1:])
    second.sendall(large[MIB // 16 :])
    assert [read_response(link)[0] for link in (first, second)] == [200, 200]


@pytest.mark.slow
def test_memory_for_bodies_is_bounded_across_connections(start):
    server = start("webhook")
    body = REVIEW.ljust(8 * MIB)
    with ThreadPoolExecutor(50) as pool:
        statuses = pool.map(lambda _: server.call("POST", "/mutate", body)[0], range(50))
    assert set(statuses) == {200}
    assert server.memory_mb("VmHWM") < 32


def test_one_connection_too_many_displaces_the_longest_waiting(start, nodes_file):
    server = start("extender", "--nodes", nodes_file, "--health-listen", "127.0.0.1:0")
    probes = server.logged_port("answering probes on")

    def await_open(count):
        wait_for(lambda: server.metrics(probes)["osfilter_http_connections"] == count, 60)

    with contextlib.ExitStack() as stack:
        links = [stack.enter_context(server.socket())]
        await_open(1)
        links += [stack.enter_context(server.socket()) for _ in range(1023)]
        await_open(1024)
        assert not any(map(is_closed, links))

        assert server.call("GET", "/healthz")[0] == 200
        assert [i for i, link in enumerate(links) if is_closed(link)] == [0]
        wait_for(lambda: "longest-waiting connection(s) at the limit of 1024" in server.log)


@pytest.mark.parametrize(("files", "inherited"), [(1024, 0), (64, 0), (256, 150)])
def test_the_connection_limit_follows_the_limit_on_files(start, cleanup, files, inherited):
    script = f'ulimit -n {files}; for _ in $(seq {inherited}); do exec {{fd}}<&1; done; exec "$@"'
    server = start("webhook", "--health-listen", "127.0.0.1:0", prefix=["bash", "-c", script, "-"])
    probes = server.logged_port("answering probes on")
    limit = int(server.metrics()["osfilter_http_connection_limit"])
    assert (files - inherited) / 3 < limit < files - inherited
    assert f"(ulimit -n) allows {limit} connections" in server.log

    for port in (server.port, probes):
        address = ("127.0.0.1", port)
        links = [
            cleanup.enter_context(socket.create_connection(address)) for _ in range(files + 10)
        ]
        wait_for(lambda links=links: sum(not is_closed(link) for link in links) <= limit)

    def is_served(*request, port=None):
        with contextlib.suppress(ConnectionError):  # Until the closed ones have been cleaned up.
            return server.call(*request, port=port)[0] == 200

    wait_for(lambda: is_served("POST", "/mutate", REVIEW))
    wait_for(lambda: is_served("GET", "/readyz", port=probes))
    wait_for(lambda: f"longest-waiting connection(s) at the limit of {limit}" in server.log)


def test_too_few_files_stop_start_up():
    assert "(ulimit -n) leaves" in refusal("webhook", prefix=["prlimit", "--nofile=24"])


@pytest.mark.slow
def test_idle_stalled_and_slow_clients_time_out_and_block_nobody(extender, cleanup):
    request = post_bytes(b"/filter", NAMES)
    names = ("idle", "trickling line", "stalled", "trickling body", "not reading")
    links = {name: cleanup.enter_context(extender.socket()) for name in names}
    links["stalled"].sendall(request[:30])
    links["trickling body"].sendall(request[:100])
    many = json.dumps({"Pod": {}, "NodeNames": ["n" * 60] * 500_000}).encode()
    links["not reading"].sendall(post_bytes(b"/filter", many))

    def open_connections():
        return extender.metrics()["osfilter_http_connections"] - 1

    start = time.monotonic()
    lasted = {}
    while open_connections() > 0:
        assert extender.filter(["windows-0"])["NodeNames"] == ["windows-0"]
        for name in names[:-1]:
            if is_closed(links[name]):
                lasted.setdefault(name, time.monotonic() - start)
            elif name.startswith("trickling"):
                links[name].sendall(b"P")
        assert time.monotonic() - start < 135
        time.sleep(0.5)

    assert all(28 < lasted[name] < 40 for name in ("stalled", "trickling body"))
    assert time.monotonic() - start > 118
    assert lasted.get("idle", 120) > 118
    assert "at the limit of 30 s for a request or its response" in extender.log
