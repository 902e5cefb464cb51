"""The webhook holds no pod for a registry that last timed out."""

import time

from program import wait_for
from reviews import LINUX, pin, settle, warning

NOT_WAITING = "no pod waits for it"


def drop_late(request):
    """With its tries, this takes as long as a lost SYN."""
    time.sleep(0.8)
    request.drop()


def reads(server):
    return server.metrics()['osfilter_image_lookups_total{outcome="read"}']


def test_only_the_first_pod_waits_and_a_host_that_is_back_is_used(
    webhook, mock, make_mock_registry
):
    other = make_mock_registry()
    other.put(LINUX, "latest")
    server = webhook(f"--registry-mirror=other.localhost={other.url}")
    mock.fault = drop_late
    assert "cannot reach" in warning(server, mock.image)
    assert NOT_WAITING in warning(server, f"{mock.host}/second")
    assert pin(server, "other.localhost/app") == "linux"
    settle(server)

    mock.fault = None
    wait_for(lambda: reads(server) == 2, 40)  # No pod has asked.
    mock.fault = lambda request: time.sleep(0.1) or request.serve()
    assert pin(server, f"{mock.host}/third") == pin(server, mock.image) == "linux"


def test_one_image_that_times_out_does_not_silence_a_host_that_answers(webhook, mock):
    server = webhook()
    mock.fault = lambda r: drop_late(r) if "/broken/" in r.path else time.sleep(0.1) or r.serve()
    assert "not answered in time" in warning(server, f"{mock.host}/broken", timeout="100ms")
    assert pin(server, mock.image) == "linux"
    settle(server)
    assert pin(server, f"{mock.host}/next") == "linux"


def test_a_host_that_refuses_at_once_is_still_waited_for(webhook, mock):
    server = webhook()
    mock.close()
    for name in ("first", "second"):
        assert "cannot reach" in warning(server, f"{mock.host}/{name}")


def test_one_host_is_used_again_while_another_stays_silent(webhook, mock, make_mock_registry):
    gone = make_mock_registry()
    server = webhook(f"--registry-mirror=gone.localhost={gone.url}")
    mock.fault = gone.fault = drop_late
    assert "cannot reach" in warning(server, "gone.localhost/app", mock.image)
    asked = len(gone.seen)
    gone.fault = lambda request: request.hang()
    wait_for(lambda: len(gone.seen) > asked)

    mock.fault = None
    wait_for(lambda: reads(server) == 1, 40)
    assert NOT_WAITING in warning(server, "gone.localhost/second")
