"""Reviews that wait: for a place among the look-ups, and within the budget of memory."""

import json
import os
import signal
import socket
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from program import OSFILTER, post_bytes, read_response, wait_for
from reviews import LINUX, pin_and_warning, review, review_of, warning

IN_FLIGHT, WAITING = "osfilter_image_lookups_in_flight", "osfilter_webhook_waiting_reviews"
PATCHED, TOO_MANY = ("linux", ""), "too many reviews are waiting"


@pytest.fixture
def plain(make_mock_registry):
    """A registry in which the images named `hanging` do."""
    mock = make_mock_registry()
    mock.put(LINUX, "latest")
    mock.fault = lambda request: request.hang() if "hanging" in request.path else request.serve()
    return mock


@pytest.fixture
def serve(start, plain):
    mirrors = [f"--registry-mirror={host}.localhost={plain.url}" for host in "abcde"]
    return lambda *flags, **options: start("webhook", "--images", *mirrors, *flags, **options)


@pytest.fixture
def send(cleanup):
    """Sends a review, and returns a function that awaits its answer."""

    def send_review(server, *images, **options):
        link = cleanup.enter_context(server.socket())
        body = json.dumps(review_of(*images, **options)).encode()
        link.sendall(post_bytes(b"/mutate?timeout=30s", body))

        def answer():
            status, text = read_response(link)
            assert status == 200, text
            return pin_and_warning(json.loads(text))

        return answer

    return send_review


def hanging(count, name="", host="a"):
    return [f"{host}.localhost/hanging{name}-{i}" for i in range(count)]


def await_metric(server, name, value):
    wait_for(lambda: server.metrics()[name] == value)


def answered(server):
    return server.metrics()['osfilter_http_requests_total{route="/mutate",code="200"}']


# ---- Places


@pytest.mark.parametrize(("pods", "images"), [(60, 1), (1, 33), (1, 64)])
def test_new_images_wait_for_a_place(serve, send, plain, pods, images):
    server = serve()
    answers = [send(server, *hanging(images, pod)) for pod in range(pods)]
    await_metric(server, WAITING, pods)
    assert server.metrics()[IN_FLIGHT] == 32
    plain.released.set()
    assert [answer() for answer in answers] == [PATCHED] * pods
    assert sum(seen.method == "HEAD" for seen in plain.seen) == pods * images


def test_each_namespace_leaves_places_for_the_next(serve):
    """It also has to stop with all of them in flight."""
    server = serve()

    def fill(host, namespace):
        before = server.metrics()[IN_FLIGHT]
        images = hanging(33, namespace, host)
        warning(server, *images, namespace=namespace, timeout="1ms")
        said = warning(server, images[-1], namespace=namespace, timeout="1ms")
        return server.metrics()[IN_FLIGHT] - before, said.split("are in flight")[1]

    assert fill("a", "one") == (32, " for this namespace")
    assert fill("a", "two") == (16, " at this registry")
    assert fill("b", "three") == (32, " for this namespace")
    assert fill("c", "four") == (24, "")
    assert fill("d", "five") == (12, "")
    assert review(server, "a.localhost/app", namespace="six") == PATCHED


def test_a_queued_image_is_read_for_another_namespace_that_has_a_place(serve, send, plain):
    server = serve()
    first = send(server, *hanging(32), "a.localhost/shared", namespace="one")
    await_metric(server, WAITING, 1)
    assert review(server, "a.localhost/shared", namespace="two") == PATCHED
    plain.released.set()
    assert first() == PATCHED
    assert sum("shared" in seen.path for seen in plain.seen) == 2


def test_what_nobody_waits_for_leaves_the_queue(serve, plain):
    server = serve()
    warning(server, *hanging(40), timeout="1ms")
    plain.released.set()
    await_metric(server, IN_FLIGHT, 0)
    assert sum(seen.method == "HEAD" for seen in plain.seen) == 32


def test_one_namespaces_secrets_leave_places_for_anothers(serve, api, kubeconfig):
    server = serve("--pull-secrets", "--kubeconfig", kubeconfig({"server": api.url}))
    api.faults["get"] += [lambda _: api.closing.wait()] * 8
    secrets = [f"s{i}" for i in range(16)]
    warning(server, *hanging(1), namespace="one", secrets=secrets, timeout="1ms")
    wait_for(lambda: not api.faults["get"])
    assert review(server, "a.localhost/app", namespace="two", secrets=["s"]) == PATCHED
    assert len(api.requests("get")) == 9


# ---- The budget


def test_large_pods_that_wait_leave_room_for_another_namespace(serve, send, plain):
    server = serve()
    answers = []
    for sent in range(1, 13):
        answers.append(send(server, *hanging(1), namespace="large", padding=1_500_000))
        wait_for(lambda sent=sent: server.metrics()[WAITING] + answered(server) == sent)
    assert all(TOO_MANY in answer()[1] for answer in answers[5:])

    assert review(server, "a.localhost/new", padding=100_000) == PATCHED
    assert review(server, "a.localhost/new", padding=(8 << 20) - 4096) == PATCHED
    # This one fits only if the newest of the others gives way.
    assert review(server, "a.localhost/newer", padding=2 << 20) == PATCHED
    assert TOO_MANY in answers[4]()[1]
    plain.released.set()
    assert [answer() for answer in answers[:4]] == [PATCHED] * 4
    assert server.metrics()["osfilter_webhook_waiting_bytes"] == 0


def test_a_burst_past_the_budget_waits_unread_for_a_new_image(serve, send, plain):
    server = serve()
    with ThreadPoolExecutor(60) as pool:
        sent = [pool.submit(send, server, *hanging(1), padding=400_000) for _ in range(60)]
        await_metric(server, WAITING, 20)
        plain.released.set()
        assert [each.result()() for each in sent] == [PATCHED] * 60


def test_past_the_budget_a_review_is_answered_from_what_is_known(serve, send, plain):
    server = serve()
    assert review(server, "a.localhost/known") == PATCHED
    first = send(server, *hanging(1), padding=1 << 20)
    await_metric(server, WAITING, 1)
    body = review_of("a.localhost/known", *hanging(1))
    body = json.dumps(body).ljust(8 << 20)
    pinned, said = pin_and_warning(json.loads(server.call("POST", "/mutate?timeout=30s", body)[1]))
    assert pinned == "linux" and "hanging-0" in said and TOO_MANY in said
    assert server.metrics()['osfilter_webhook_images_total{outcome="over-limit"}'] == 1
    assert server.metrics()[IN_FLIGHT] == 1
    plain.released.set()
    assert first() == PATCHED


def test_waiting_reviews_leave_connections_for_another_namespace(serve, send, plain):
    server = serve(prefix=["prlimit", "--nofile=128"])
    limit = int(server.metrics()["osfilter_http_connection_limit"])
    answers = []
    for sent in range(1, limit - 8):
        answers.append(send(server, *hanging(1), namespace="many"))
        wait_for(lambda sent=sent: server.metrics()[WAITING] + answered(server) == sent)
    waiting = limit - 24
    assert all(TOO_MANY in answer()[1] for answer in answers[waiting:])

    slow = send(server, *hanging(1), namespace="other")
    assert TOO_MANY in answers[waiting - 1]()[1]
    plain.released.set()
    assert all(answer() == PATCHED for answer in [slow, *answers[: waiting - 1]])


# ---- Connections


def test_a_waiting_review_holds_no_thread_and_no_processor(serve, send, plain):
    server = serve()
    answers = [send(server, *hanging(1))]
    await_metric(server, WAITING, 1)
    threads = server.thread_count()
    answers += [send(server, *hanging(1)) for _ in range(99)]
    await_metric(server, WAITING, 100)
    before = server.cpu_seconds()
    time.sleep(0.5)
    assert server.cpu_seconds() - before < 0.1
    assert server.thread_count() == threads
    plain.released.set()
    assert [answer() for answer in answers] == [PATCHED] * 100


def test_a_review_whose_client_has_gone_leaves_the_room(serve):
    server = serve()
    with server.socket() as link:
        link.sendall(
            post_bytes(b"/mutate?timeout=1s", json.dumps(review_of(*hanging(40))).encode())
        )
        await_metric(server, WAITING, 1)
        link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    await_metric(server, WAITING, 0)
    await_metric(server, "osfilter_http_connections", 1)


def test_a_signal_lets_a_waiting_review_finish(serve, send, plain):
    server = serve()
    answer = send(server, *hanging(1))
    await_metric(server, WAITING, 1)
    server.process.send_signal(signal.SIGTERM)
    wait_for(lambda: "draining" in server.log)
    plain.released.set()
    assert answer() == PATCHED
    assert server.process.wait(20) == 0


def test_a_second_signal_ends_the_wait(serve, send):
    # On the main port, a connection for the metrics might still be counted.
    server = serve("--health-listen", "127.0.0.1:0")
    send(server, *hanging(40))
    wait_for(lambda: server.metrics(server.logged_port("answering probes on"))[WAITING] == 1)
    server.process.send_signal(signal.SIGTERM)
    wait_for(lambda: "draining" in server.log)
    server.stop()
    assert "stopping with 1 connection(s) still open" in server.log


@pytest.mark.slow
@pytest.mark.parametrize("load", ["burst", "together"])
def test_the_benchmarks_loads_stay_under_100_mib_with_the_kernels_share(load):
    subprocess.run(
        [sys.executable, "-m", "bench.reviews.peaks", "--at-once", "--only", load],
        cwd=Path(__file__).parents[3],
        env={**os.environ, "OSFILTER": OSFILTER},
        check=True,
    )
