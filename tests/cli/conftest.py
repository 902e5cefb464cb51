import contextlib
import json
import resource
import signal
import time

import pytest
import yaml
from mock_api import MockApi
from mock_proxy import MockProxy
from mock_registry import MockRegistry
from pki import Authority
from program import Server, node
from rig.isolation import isolate
from rig.registry import Registry

isolate()


@pytest.fixture(scope="session", autouse=True)
def enough_files():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


@pytest.fixture(scope="session", autouse=True)
def hangup_is_not_ignored():
    """Under nohup, the programs that we start would inherit that."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture
def cleanup():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def start(tmp_path, cleanup):
    """Starts a server, which must later stop cleanly."""

    def start_server(*arguments, prefix=()):
        server = Server(tmp_path / f"{time.monotonic_ns()}.log", arguments, prefix)
        cleanup.callback(server.stop)
        server.await_start()
        return server

    return start_server


@pytest.fixture
def nodes_file(tmp_path):
    """The nodes of the recorded requests."""
    path = tmp_path / "nodes.json"
    names = ("linux-0", "linux-1", "windows-0")
    path.write_text(json.dumps([node(name, name[:-2]) for name in names]))
    return path


@pytest.fixture
def extender(start, nodes_file):
    return start("extender", "--nodes", nodes_file)


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def stranger(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("stranger"))


@pytest.fixture(scope="session")
def serving_pair(authority):
    return authority.issue("server")


@pytest.fixture
def make_api(cleanup):
    def make(*arguments):
        api = MockApi(*arguments)
        cleanup.callback(api.close)
        api.put(node("linux-0", "linux"), node("windows-0", "windows"))
        return api

    return make


@pytest.fixture
def api(make_api):
    return make_api()


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """Each test has its own logins and cache, and none of the developer's authorities."""
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("REGISTRY_AUTH_FILE", str(tmp_path / "auth.json"))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path / "docker"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def registry():
    """A real one, over TLS, that needs no login. Tests share it, so each names its own images."""
    with Registry() as running:
        yield running


@pytest.fixture(scope="session", params=["password", "token"])
def private_registry(request):
    with Registry(request.param) as running:
        yield running


@pytest.fixture
def make_mock_registry(cleanup):
    return lambda pair=None: cleanup.enter_context(contextlib.closing(MockRegistry(pair)))


@pytest.fixture
def make_proxy(cleanup):
    return lambda *args, **kw: cleanup.enter_context(contextlib.closing(MockProxy(*args, **kw)))


@pytest.fixture
def kubeconfig(tmp_path):
    def write(cluster, user=None):
        path = tmp_path / "kubeconfig"
        config = {
            "current-context": "ours",
            "contexts": [
                {"name": "theirs", "context": {"cluster": "other", "user": "other"}},
                {"name": "ours", "context": {"cluster": "c", "user": "u"}},
            ],
            "clusters": [{"name": "c", "cluster": cluster}],
            "users": [{"name": "other", "user": {"exec": {"command": "x"}}}],
        }
        config["users"].append({"name": "u", "user": user or {}})
        path.with_suffix(".new").write_text(yaml.safe_dump(config))
        return path.with_suffix(".new").replace(path)

    return write


@pytest.fixture
def watch(start, kubeconfig, api):
    """Starts an extender on the mock API server."""
    return lambda *flags: start("extender", "--kubeconfig", kubeconfig({"server": api.url}), *flags)
