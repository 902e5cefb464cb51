"""Reaching the API server: each way of proving who we are, and who it is."""

import base64
import shutil
import subprocess
from pathlib import Path

import pytest
from program import node, refusal, wait_for

SECRET = "s3cr3t-t0ken"


def data(path):
    return base64.b64encode(path.read_bytes()).decode()


@pytest.fixture
def secure_api(make_api, serving_pair):
    return make_api(serving_pair)


@pytest.fixture
def cluster(secure_api, authority):
    return {"server": secure_api.url, "certificate-authority": str(authority.cert)}


@pytest.mark.parametrize("inline", [False, True])
def test_client_certificates(
    start, kubeconfig, make_api, serving_pair, authority, tmp_path, inline
):
    api = make_api(serving_pair, authority.cert)
    client = authority.issue("scheduler", "clientAuth")

    def entry(key, path):
        shutil.copy(path, tmp_path)
        return {key + "-data": data(path)} if inline else {key: path.name}

    config = kubeconfig(
        {"server": api.url + "/", **entry("certificate-authority", authority.cert)},
        {**entry("client-certificate", client.cert), **entry("client-key", client.key)},
    )
    assert start("extender", "--kubeconfig", config).await_ready().node_counts() == (1, 1)
    assert api.seen[0].client == "scheduler"


def test_a_rotated_token_is_read_after_a_401(start, kubeconfig, secure_api, cluster, tmp_path):
    token_file = tmp_path / "token"
    token_file.write_text(f"{SECRET}-1\r\n")
    secure_api.token = f"{SECRET}-1"
    config = kubeconfig(cluster, {"token": "outdated", "tokenFile": "token"})
    server = start("extender", "--kubeconfig", config).await_ready()
    wait_for(lambda: secure_api.requests("watch"))

    token_file.write_text("")
    secure_api.token = f"{SECRET}-2"
    secure_api.cut_watches()
    wait_for(lambda: "status 401" in server.log)
    assert secure_api.seen[-1].authorization == f"Bearer {SECRET}-1"
    assert server.filter(["linux-0", "windows-0"])["NodeNames"] == ["windows-0"]

    secure_api.put(node("windows-1", "windows"))
    token_file.write_text(f"{SECRET}-2\n")
    wait_for(lambda: server.node_counts() == (1, 2))
    assert SECRET not in server.log


def test_a_renewed_kubeconfig_is_read(start, kubeconfig, secure_api, cluster):
    secure_api.token = "new"
    server = start("extender", "--kubeconfig", kubeconfig(cluster, {"token": "old"}))
    wait_for(lambda: "status 401: mock refusal 401" in server.log)
    kubeconfig(cluster, {"token": "new"})
    assert "reloaded" in server.await_ready().log


def test_a_kubeconfig_for_another_cluster_is_listed_afresh(watch, kubeconfig, api, make_api):
    other = make_api()
    other.nodes = {"solo": node("solo", "windows")}
    server = watch().await_ready()
    wait_for(lambda: api.requests("watch"))
    kubeconfig({"server": other.url})
    api.cut_watches()
    wait_for(lambda: server.node_counts() == (0, 1))


def test_a_failed_reload_is_tried_again(start, kubeconfig, secure_api, cluster, tmp_path):
    secure_api.token = "new"
    server = start("extender", "--kubeconfig", kubeconfig(cluster, {"token": "old"}))
    kubeconfig(cluster, {"tokenFile": "late"})
    wait_for(lambda: "tokenFile: cannot take a token" in server.log)
    (tmp_path / "late").write_text("new")
    assert server.await_ready().log.count("cannot take a token") == 1


def test_proxy_url_overrides_the_environment(start, kubeconfig, api, make_api, monkeypatch):
    proxy = make_api()
    monkeypatch.setenv("no_proxy", "*")
    config = kubeconfig({"server": api.url, "proxy-url": proxy.url})
    start("extender", "--kubeconfig", config).await_ready()
    assert proxy.seen and not api.seen


@pytest.mark.parametrize(
    ("host", "is_proxied"), [("127.0.0.1", False), ("localhost", False), ("127.localhost", True)]
)
def test_the_environments_proxy_is_used_except_for_loopback(
    start, kubeconfig, api, make_api, monkeypatch, host, is_proxied
):
    proxy = make_api()
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.delenv("NO_PROXY", raising=False)
    config = kubeconfig({"server": api.url.replace("127.0.0.1", host)})
    start("extender", "--kubeconfig", config).await_ready()
    assert (bool(proxy.seen), bool(api.seen)) == (is_proxied, not is_proxied)


def test_a_server_from_another_authority_gets_no_token(start, kubeconfig, secure_api, stranger):
    cluster = {"server": secure_api.url, "certificate-authority-data": data(stranger.cert)}
    server = start("extender", "--kubeconfig", kubeconfig(cluster, {"token": SECRET}))
    wait_for(lambda: "cannot list nodes" in server.log)
    assert "certificate" in server.log and not secure_api.seen


@pytest.fixture
def where_the_system_trusts_it(authority, tmp_path):
    """A command's prefix. In its mounts, libcurl's built-in file and folder have `authority`."""
    bundle = Path(subprocess.check_output(["curl-config", "--ca"], text=True).strip())
    store = tmp_path / "store"
    store.mkdir()
    shutil.copy(authority.cert, store / bundle.name)
    subprocess.run(["openssl", "rehash", store], check=True)
    mount = f'mount --bind {store} {bundle.parent} && exec "$@"'
    return "unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"


@pytest.mark.parametrize("role", ["server", "proxy-url"])
def test_the_systems_authorities_serve_only_where_the_kubeconfig_names_none(
    start, kubeconfig, secure_api, api, stranger, where_the_system_trusts_it, role
):
    cluster = {"server": api.url, role: secure_api.url}
    config = kubeconfig({**cluster, "certificate-authority": str(stranger.cert)}, {"token": SECRET})
    server = start("extender", "--kubeconfig", config, prefix=where_the_system_trusts_it)
    wait_for(lambda: "cannot list nodes" in server.log or secure_api.seen)
    assert "certificate" in server.log and not secure_api.seen
    kubeconfig(cluster)
    wait_for(lambda: secure_api.seen)


def test_verification_can_be_turned_off(start, kubeconfig, secure_api):
    config = kubeconfig({"server": secure_api.url, "insecure-skip-tls-verify": True})
    assert start("extender", "--kubeconfig", config).await_ready().node_counts() == (1, 1)


def test_tls_server_name(start, kubeconfig, make_api, authority):
    api = make_api(authority.issue("named", host="DNS:api.localhost"))
    cluster = {"server": api.url, "certificate-authority": str(authority.cert)}
    server = start("extender", "--kubeconfig", kubeconfig(cluster))
    wait_for(lambda: "cannot list nodes" in server.log)
    kubeconfig({**cluster, "tls-server-name": "api.localhost"})
    assert server.await_ready().node_counts() == (1, 1)


def test_no_token_goes_over_plain_http(start, kubeconfig, api):
    config = kubeconfig({"server": api.url}, {"token": SECRET})
    start("extender", "--kubeconfig", config).await_ready()
    assert api.seen[0].authorization == ""


@pytest.mark.parametrize(
    ("cluster", "user", "words"),
    [
        ({}, {"exec": {"command": "aws"}}, "users[1].user.exec: exec is not supported"),
        ({}, {"auth-provider": {"name": "oidc"}}, "auth-provider is not supported"),
        ({}, {"username": "me", "password": SECRET}, "username is not supported"),
        ({}, {"as-groups": ["admins"]}, "as-groups is not supported"),
        ({"proxy-url": f"http://me:{SECRET}@127.0.0.1:x"}, {}, "proxy-url must be a URL"),
        ({}, f"token:{SECRET}", "users[1].user: expected an object"),
        ({}, {"token": f"{SECRET} x"}, "the token has white space in it"),
        ({}, {"tokenFile": SECRET}, "tokenFile: cannot take a token from it: No such file"),
        ({}, {"token": [SECRET]}, "token: expected a string, found a list"),
        ({}, {"token": 123456}, "token: expected a string (quote it)"),
        ({}, {"client-certificate": "c"}, "a client certificate and its key go together"),
        ({}, {"client-key": "k", "client-key-data": "YQ=="}, "give this or client-key, not both"),
        ({}, {"client-key-data": SECRET + "!"}, "client-key-data: it is not valid base64"),
        ({"certificate-authority-data": "YQ=="}, {}, "-data: it holds no whole certificate"),
        ({"certificate-authority": SECRET}, {}, "certificate-authority: No such file"),
        ({"certificate-authority": "a", "insecure-skip-tls-verify": True}, {}, "not both"),
        ({"server": "127.0.0.1:1"}, {}, "the server must be a URL that starts with https://"),
    ],
)
def test_a_bad_kubeconfig_stops_start_up(kubeconfig, api, cluster, user, words):
    config = kubeconfig({"server": api.url, **cluster}, user)
    said = refusal("extender", "--kubeconfig", config)
    assert words in said and str(config.parent) in said and SECRET not in said


def test_a_key_in_place_of_its_path_is_not_shown(kubeconfig, api, serving_pair):
    user = {"client-certificate": str(serving_pair.cert), "client-key": SECRET}
    said = refusal("extender", "--kubeconfig", kubeconfig({"server": api.url}, user))
    assert "client-key: No such file" in said and SECRET not in said


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "the kubeconfig is empty"),
        ("kind: Config\n", ":1: there is no current-context"),
        (
            "kind: Config\ncurrent-context: x\n",
            ':2: ["current-context"]: there is no context of this name',
        ),
        ("current-context: x\ncontexts: [{name: x}]\n", "this context names no cluster"),
        ("a: [\n", "invalid YAML"),
    ],
)
def test_a_file_that_is_no_kubeconfig(tmp_path, text, words):
    (tmp_path / "config").write_text(text)
    assert words in refusal("extender", "--kubeconfig", tmp_path / "config")


def test_in_cluster_outside_a_pod():
    assert "KUBERNETES_SERVICE_HOST" in refusal("extender", "--in-cluster", env={})
