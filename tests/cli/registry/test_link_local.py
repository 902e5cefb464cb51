"""A command refuses link-local addresses. The cases run in a network namespace with no way out,
where the address is the test's own, so nothing else is contacted even if the guard fails."""

import os
import select
import socket
import subprocess
import sys

import pytest
from images import read

ADDRESS = "169.254.7.7"


def test_in_a_network_of_its_own(tmp_path):
    (tmp_path / "hosts").write_text(f"{ADDRESS} near.test\n")
    script = (
        f"ip link set lo up && ip address add {ADDRESS}/32 dev lo && "
        f'mount --bind {tmp_path}/hosts /etc/hosts && exec "$@"'
    )
    unshare = "unshare", "--map-root-user", "--net", "--mount", "sh", "-c", script, "sh"
    cases = "-o", "python_functions=inside_*", f"--basetemp={tmp_path}/inside", __file__
    done = subprocess.run(
        [*unshare, sys.executable, "-m", "pytest", *cases],
        env={**os.environ, "PATH": f"{os.environ['PATH']}:/usr/sbin:/sbin"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def listener():
    with socket.create_server((ADDRESS, 443)) as listening:
        yield listening


@pytest.mark.parametrize("host", [ADDRESS, "near.test"])
@pytest.mark.parametrize("way", ["name", "redirect", "realm", "proxy"])
def inside_it_is_refused(
    listener, make_mock_registry, make_proxy, serving_pair, authority, monkeypatch, host, way
):
    mock, url = make_mock_registry(serving_pair), f"https://{host}/"
    headers = {"Location": url, "WWW-Authenticate": f'Bearer realm="{url}"'}
    mock.fault = lambda r: r.reply(307 if way == "redirect" else 401, headers=headers)
    proxy = make_proxy(mock.port)
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.port}")
    monkeypatch.setenv("NO_PROXY", "none" if way == "proxy" else "*")
    first = host if way in ("name", "proxy") else mock.host
    assert "has a link-local address" in read("--registry-ca", authority.cert, f"{first}/app")
    assert not proxy.targets and not select.select([listener], [], [], 0)[0]
