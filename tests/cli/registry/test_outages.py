"""Hosts that a command cannot reach."""

import json
import time

import pytest
from images import read_all, result_of, run
from mock_registry import index

AT_ONCE = 24


@pytest.fixture
def mock(make_mock_registry):
    mock = make_mock_registry()
    mock.put(index("linux/amd64", "linux/arm64"), "latest")
    mock.flag = f"--registry-mirror=r.localhost={mock.url}"
    return mock


def drop_late(request):
    """As long as a lost SYN takes, and quicker than the limit on silence."""
    time.sleep(0.8)
    request.drop()


def images_asked_for(mock):
    return len({seen.path for seen in mock.seen if "/app-" in seen.path})


NAMES = [f"r.localhost/app-{i}" for i in range(100)]


@pytest.mark.parametrize("fault", [drop_late, lambda request: request.drop()])
def test_a_host_fails_once_for_all_of_its_images(mock, make_mock_registry, fault):
    other = make_mock_registry()
    other.put(index("linux/amd64"), "latest")
    mock.fault = fault
    flags = mock.flag, f"--registry-mirror=other.localhost={other.url}"
    *failed, last = map(result_of, read_all(*flags, *NAMES, "other.localhost/app"))
    assert all(each.startswith("cannot reach 127.0.0.1") for each in failed)
    assert last == "linux/amd64" and images_asked_for(mock) <= AT_ONCE


def test_so_does_one_whose_token_server_times_out(mock):
    challenge = {"WWW-Authenticate": f'Bearer realm="{mock.url}/token"'}
    mock.fault = lambda r: drop_late(r) if "/token" in r.path else r.reply(401, headers=challenge)
    assert all("cannot reach" in result_of(each) for each in read_all(mock.flag, *NAMES))
    assert len({seen.path for seen in mock.seen if seen.method == "HEAD"}) <= AT_ONCE


def test_one_image_that_times_out_fails_no_other(mock):
    def answer(request):
        if "/app-0/" in request.path:
            return drop_late(request)
        time.sleep(0.6)
        return request.serve()

    mock.fault = answer
    first, *others = map(result_of, read_all(mock.flag, *NAMES))
    assert "cannot reach" in first and set(others) == {"linux/amd64 linux/arm64"}


def test_the_way_out_is_named_and_a_cached_digest_is_still_read(mock):
    by_digest = f"r.localhost/app@{mock.put(index('linux/amd64'))}"
    read_all(mock.flag, by_digest)
    mock.close()
    *failed, cached = map(result_of, read_all(mock.flag, *NAMES, by_digest))
    assert cached == "linux/amd64" and "--images" not in failed[0]
    pod = json.dumps({"kind": "Pod", "spec": {"containers": [{"image": NAMES[0]}]}})
    done = run("check", "--require-images", mock.flag, "-", input=pod)
    assert done.returncode == 2 and "; --images=false asks no registry" in done.stdout + done.stderr
