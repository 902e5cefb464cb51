"""What every test gets from rig/isolation.py.
A name under .localhost is loopback to libcurl, and to the program a host like any other."""

import pytest
from images import run
from mock_registry import index


@pytest.fixture
def mock(make_mock_registry, authority):
    mock = make_mock_registry(authority.issue("outside", host="DNS:registry.localhost"))
    mock.put(index("linux/amd64"), "latest")
    mock.command = "image", "--registry-ca", authority.cert, f"registry.localhost:{mock.port}/app"
    return mock


def test_a_registry_is_not_asked_by_its_name(mock, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    assert run(*mock.command).returncode == 1
    assert run(*mock.command, env={"no_proxy": ""}).returncode == 1
    assert not mock.seen
    assert run(*mock.command, env={"no_proxy": "", "https_proxy": ""}).returncode == 0


def test_the_developers_home_is_neither_read_nor_written(mock, tmp_path):
    (home := tmp_path / "home/.docker").mkdir(parents=True)
    (home / "config.json").write_text("{")
    done = run(*mock.command, env={"HOME": str(home.parent)})
    assert (done.returncode, done.stderr) == (0, "")
    assert list(home.parent.iterdir()) == [home]
