"""Slow connections and proxies, which must work wherever they do for kubectl.
Names under .localhost are loopback to libcurl, yet not exempt from a proxy."""

import time

import pytest


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name)


@pytest.fixture
def named_api(make_api, authority):
    return make_api(authority.issue("named", host="DNS:api.localhost"))


@pytest.fixture
def lists(start, kubeconfig, authority):
    def run(server, **more):
        cluster = {"server": server, "certificate-authority": str(authority.cert)}
        cluster.update({key.replace("_", "-"): value for key, value in more.items()})
        extender = start("extender", "--kubeconfig", kubeconfig(cluster))
        assert extender.await_ready().node_counts() == (1, 1)
        assert "cannot list" not in extender.log

    return run


def test_a_slow_tls_handshake(named_api, lists):
    named_api.context.sni_callback = lambda *_: time.sleep(4)
    lists(f"https://api.localhost:{named_api.port}")


def test_a_slow_proxy(named_api, lists, make_proxy):
    proxy = make_proxy(named_api.port, delay=4)
    lists("https://api.localhost", proxy_url=f"http://127.0.0.1:{proxy.port}")
    assert proxy.targets[0] == "api.localhost:443"


@pytest.mark.parametrize("is_in_kubeconfig", [True, False])
def test_a_socks_proxy_resolves_the_name(
    named_api, lists, make_proxy, monkeypatch, is_in_kubeconfig
):
    proxy = make_proxy(named_api.port)
    url = f"socks5://127.0.0.1:{proxy.port}"
    if not is_in_kubeconfig:
        monkeypatch.setenv("HTTPS_PROXY", url)
    lists(f"https://api.localhost:{named_api.port}", proxy_url=url * is_in_kubeconfig)
    assert proxy.targets[0] == f"api.localhost:{named_api.port}"


@pytest.mark.parametrize(
    ("variable", "no_proxy", "is_proxied"),
    [
        ("HTTPS_PROXY", "", True),
        ("HTTPS_PROXY", "real.localhost", False),
        ("HTTPS_PROXY", "real.localhost:{port}", False),
        ("HTTPS_PROXY", "real.localhost:1", True),
        ("HTTPS_PROXY", "api.localhost", True),
        ("ALL_PROXY", "", False),
    ],
)
def test_the_proxy_is_chosen_by_the_server_and_not_by_its_tls_name(
    named_api, lists, make_proxy, monkeypatch, variable, no_proxy, is_proxied
):
    proxy = make_proxy(named_api.port)
    monkeypatch.setenv(variable, f"http://127.0.0.1:{proxy.port}")
    monkeypatch.setenv("NO_PROXY", no_proxy.format(port=named_api.port))
    lists(f"https://real.localhost:{named_api.port}", tls_server_name="api.localhost")
    assert set(proxy.targets) == ({f"real.localhost:{named_api.port}"} if is_proxied else set())
