"""Registries that falter or throttle."""

import json
import socket
import threading
import time
from collections import Counter

import pytest
from images import read, read_all, result_of, review_image
from mock_registry import CONFIG, index
from program import wait_for
from rig.registry import digest


@pytest.fixture
def mock(make_mock_registry):
    mock = make_mock_registry()
    mock.put(index("linux/amd64"), "latest")
    mock.flags = "--registry-mirror", f"r.localhost={mock.url}"
    return mock


def put_single(mock, tag):
    """It takes three requests to read."""
    config = json.dumps({"os": "linux", "architecture": "amd64", "tag": tag}).encode()
    mock.put(
        json.dumps({"config": {"mediaType": CONFIG, "digest": mock.put(config)}}).encode(), tag
    )
    return f"r.localhost/app:{tag}"


def results(mock, names):
    return Counter(map(result_of, read_all(*mock.flags, *names)))


def with_tokens(request):
    if request.path.startswith("/token"):
        request.reply(200, b'{"token": "t"}')
    elif request.authorization:
        request.serve()
    else:
        realm = f"{request.server.mock.url}/token"
        request.reply(401, headers={"WWW-Authenticate": f'Bearer realm="{realm}"'})


FAULTS = {
    **{str(n): lambda r, n=n: r.reply(n) for n in (408, 429, 500, 502, 503, 504)},
    "dropped": lambda r: r.drop(),
    "cut": lambda r: r.drop() if r.command == "HEAD" else r.reply(200, b"{", length=99),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_every_request_may_fail_once(mock, fault):
    """libcurl itself tries again when a connection that it reused is dropped, so none is."""

    def answer(request):
        is_new = [(s.path, s.authorization) for s in mock.seen].count(
            (request.path, request.authorization)
        ) == 1
        (FAULTS[fault] if is_new else with_tokens)(request)
        request.drop()

    mock.fault = answer
    assert read(*mock.flags, put_single(mock, "1")) == "linux/amd64"
    assert len(mock.seen) == 10


def test_a_handshake_that_is_dropped(make_mock_registry, serving_pair, authority):
    mock = make_mock_registry(serving_pair)
    mock.put(index("linux/amd64"), "latest")
    connections = []

    def accept(link, _):
        connections.append(link)
        if len(connections) == 1:
            link.shutdown(socket.SHUT_RDWR)
        return len(connections) > 1

    mock.listener.verify_request = accept
    assert read("--registry-ca", authority.cert, f"{mock.host}/app") == "linux/amd64"


@pytest.mark.parametrize(
    ("status", "headers", "tries"),
    [
        (503, {}, 4),
        (400, {}, 1),
        (403, {}, 1),
        (404, {}, 1),
        (503, {"Retry-After": 11}, 1),
        (503, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, 4),
    ],
)
def test_how_often_a_request_is_tried(mock, status, headers, tries):
    mock.fault = lambda r: r.reply(status, headers=headers)
    assert f"status {status}" in read(*mock.flags, "r.localhost/app")
    times = [seen.time for seen in mock.seen if seen.method == "HEAD"]
    assert len(times) == tries
    assert all(times[i + 1] - times[i] >= 0.075 * 2**i for i in range(tries - 1))


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_obeyed(mock, status):
    pause = {"Retry-After": 1}
    mock.fault = lambda r: r.serve() if mock.seen[1:] else r.reply(status, headers=pause)
    assert read(*mock.flags, "r.localhost/app") == "linux/amd64"
    assert mock.seen[1].time - mock.seen[0].time >= 1


def allow_one_every(seconds):
    lock, next_at = threading.Lock(), 0

    def answer(request):
        nonlocal next_at
        with lock:
            is_allowed = time.monotonic() >= next_at
            if is_allowed:
                next_at = time.monotonic() + seconds
        request.serve() if is_allowed else request.reply(429)

    return answer


@pytest.mark.parametrize(
    ("seconds", "count"), [(0.1, 4), pytest.param(1, 12, marks=pytest.mark.slow)]
)
def test_a_host_that_throttles_is_read_by_slowing_down(mock, seconds, count):
    """At a request a second, this takes longer than one image may."""
    mock.fault = allow_one_every(seconds)
    assert results(mock, [put_single(mock, str(i)) for i in range(count)]) == {"linux/amd64": count}
    assert len(mock.seen) <= 4 * 3 * count


def test_look_ups_that_share_a_digest_do_not_block_each_others_turn(mock):
    body = index("linux/arm64")
    mock.documents.update({digest(body): body, **{str(i): body for i in range(8)}})
    mock.fault = allow_one_every(0.1)
    assert results(mock, [f"r.localhost/app:{i}" for i in range(8)]) == {"linux/arm64": 8}


def test_a_host_that_limits_requests_at_once_gets_fewer(mock):
    places = threading.Semaphore(3)

    def answer(request):
        if not places.acquire(blocking=False):
            return request.reply(429)
        time.sleep(0.01)
        places.release()
        request.serve()

    mock.fault = answer
    assert results(mock, [put_single(mock, str(i)) for i in range(40)]) == {"linux/amd64": 40}
    assert len(mock.seen) <= 2 * 120


@pytest.mark.slow
def test_a_spent_quota_is_not_waited_out_for_each_image(mock):
    """Docker Hub then still answers a HEAD."""
    mock.fault = lambda r: r.serve() if r.command == "HEAD" else r.reply(429)
    found = results(mock, [put_single(mock, str(i)) for i in range(48)])
    assert found == {"the registry has had too many requests (status 429)": 48}
    assert len(mock.seen) <= 48 * 6


def test_in_the_webhook_a_refused_image_holds_up_no_other(start, mock):
    pause = {"Retry-After": 10}
    mock.fault = lambda r: r.reply(429, headers=pause) if "busy" in r.path else r.serve()
    server = start("webhook", "--images", *mock.flags)
    assert "patch" not in review_image(server, "r.localhost/busy", "1s")
    wait_for(lambda: mock.seen)
    assert "patch" in review_image(server, "r.localhost/app")
    assert sum("busy" in seen.path for seen in mock.seen) == 1
