"""The webhook with --images: its guard, its cache, its limits, and pull Secrets."""

import base64
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from load import Question, ask_many, assert_memory_stays_level, repeatedly, stop_under_load
from program import refusal, wait_for
from reviews import LINUX, WINDOWS, pin, pin_and_warning, review, review_of, settle, warning
from rig.registry import PASSWORD, USER, basic

# ---- The guard


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "a.localhost", "127.1", "0x7f.0.0.1"])
def test_a_private_address_is_refused(webhook, mock, host):
    server = webhook(allowed="127.0.0.1:1")
    assert "has a private address" in warning(server, f"{host}:{mock.port}/app")
    assert not mock.seen
    assert server.metrics()['osfilter_webhook_images_total{outcome="private-address"}'] == 1


@pytest.mark.parametrize("way", ["redirect", "realm"])
def test_so_is_one_that_the_registry_leads_to(webhook, mock, make_mock_registry, serving_pair, way):
    inner = make_mock_registry(serving_pair)
    headers = {"Location": inner.url, "WWW-Authenticate": f'Bearer realm="{inner.url}"'}
    mock.fault = lambda request: request.reply(307 if way == "redirect" else 401, headers=headers)
    assert f"port {inner.port}, has a private address" in warning(webhook(), mock.image)
    assert not inner.seen
    warning(webhook(allowed="127.0.0.1"), mock.image)
    assert inner.seen


def test_a_mirror_opens_its_own_port_alone(start, mock, make_mock_registry):
    mirror = make_mock_registry()
    mirror.put(WINDOWS, "latest")
    server = start("webhook", "--images", "--registry-mirror", f"away.localhost={mirror.url}")
    assert pin(server, "away.localhost/app") == "windows"
    assert "has a private address" in warning(server, mock.image)


def test_a_proxy_is_no_way_round_the_guard(
    start, authority, make_mock_registry, make_proxy, monkeypatch
):
    mock = make_mock_registry(authority.issue("proxied", host="DNS:good.localhost"))
    mock.put(LINUX, "latest")
    proxy = make_proxy(mock.port)
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.port}")
    monkeypatch.setenv("NO_PROXY", "none")
    server = start(
        "webhook", "--images", "--registry-ca", authority.cert, "--allow-registry", "good.localhost"
    )
    assert pin(server, f"good.localhost:{mock.port}/app") == "linux"
    assert "has a private address" in warning(server, f"bad.localhost:{mock.port}/app")
    assert set(proxy.targets) == {f"good.localhost:{mock.port}"}


# ---- Waiting, and the cache


def test_equal_lookups_are_merged(webhook, mock):
    server = webhook()
    mock.fault = lambda request: request.hang()
    with ThreadPoolExecutor(20) as pool:
        pins = [
            pool.submit(pin, server, mock.image + ":latest" * (i % 2), namespace=f"n{i}")
            for i in range(20)
        ]
        wait_for(lambda: server.metrics()["osfilter_http_connections"] > 20)
        mock.released.set()
    assert [each.result() for each in pins] == ["linux"] * 20
    assert [seen.method for seen in mock.seen] == ["HEAD", "GET"]


def test_a_late_answer_serves_the_next_pod(webhook, mock):
    server = webhook()
    mock.fault = lambda request: request.hang()
    assert "has not answered in time" in warning(server, mock.image, timeout="1s")
    mock.released.set()
    settle(server)
    assert pin(server, mock.image, timeout="1ms") == "linux"


def test_each_review_counts_its_images_and_each_spelling_follows_its_tag(webhook, mock):
    server, spellings = webhook("--tag-ttl", "1"), (mock.image, f"{mock.image}:latest")
    assert [pin(server, *spellings) for _ in range(3)] == ["linux"] * 3
    assert server.metrics()['osfilter_webhook_images_total{outcome="read"}'] == 6
    mock.put(WINDOWS, "latest")
    time.sleep(1.1)
    assert [pin(server, each) for each in spellings] == ["windows"] * 2


def test_a_tag_expires_and_a_digest_does_not(webhook, mock):
    server, by_digest = webhook("--tag-ttl", "1"), f"{mock.image}@{mock.put(LINUX)}"
    assert pin(server, mock.image) == pin(server, by_digest) == "linux"
    mock.documents.clear()
    mock.put(WINDOWS, "latest")
    time.sleep(1.1)
    assert (pin(server, mock.image), pin(server, by_digest)) == ("windows", "linux")


def test_an_expired_answer_serves_only_after_a_failure_and_with_a_warning(webhook, mock):
    server = webhook("--tag-ttl", "1")
    assert review(server, mock.image) == ("linux", "")
    mock.fault = lambda request: request.reply(503, b"s3cr3t", {"Retry-After": 0})
    time.sleep(1.1)
    pinned, said = review(server, mock.image)
    assert pinned == "linux" and "an earlier answer" in said and "status 503" in said

    mock.fault = None
    mock.put(WINDOWS, "latest")
    time.sleep(1.1)
    assert review(server, mock.image) == ("windows", "")


def test_an_expired_answer_serves_while_the_registry_is_slow_but_not_once_it_refuses(webhook, mock):
    server = webhook("--tag-ttl", "1")
    assert review(server, mock.image) == ("linux", "")
    mock.documents.clear()
    mock.fault = lambda request: request.hang()
    time.sleep(1.1)
    pinned, said = review(server, mock.image, timeout="100ms")
    assert pinned == "linux" and "an earlier answer" in said and "not answered in time" in said
    mock.released.set()
    assert "has no such image" in warning(server, mock.image)


def test_an_answer_that_expires_during_the_wait_still_serves(webhook, mock):
    server = webhook("--tag-ttl", "2")
    assert pin(server, mock.image) == "linux"
    mock.fault = lambda request: time.sleep(2 * (request.command == "HEAD")) or request.serve()
    assert review(server, mock.image, f"{mock.host}/slow") == ("linux", "")


def test_a_failure_is_kept_briefly_or_as_long_as_the_registry_asks(webhook, mock):
    server = webhook("--tag-ttl", "1")
    mock.fault = lambda r: (
        r.reply(429, headers={"Retry-After": 300}) if "busy" in r.path else r.reply(500)
    )
    assert "status 500" in warning(server, mock.image)
    assert "status 429" in warning(server, f"{mock.host}/busy")
    mock.fault = None
    time.sleep(1.1)
    assert pin(server, mock.image) == "linux"
    assert "status 429" in warning(server, f"{mock.host}/busy")


@pytest.mark.slow
def test_endless_bodies_stay_inside_the_charts_memory(webhook, mock):
    def endless(request):
        request.reply(200, length=1 << 40)
        request.wfile.write(b" " * (3 << 20))
        request.hang()

    mock.fault = lambda r: endless(r) if r.command == "GET" and "large" in r.path else r.serve()
    server = webhook(*(f"--registry-mirror={host}.localhost={mock.url}" for host in "abcd"))
    with ThreadPoolExecutor(4) as pool:
        pods = {host: [f"{host}.localhost/large-{i}" for i in range(31)] for host in "abcd"}
        said = [pool.submit(warning, server, *pods[host], namespace=host) for host in pods]
        wait_for(lambda: sum(seen.method == "GET" for seen in mock.seen) == 124)
        assert pin(server, mock.image) == "linux"
    assert all("does not know the platform" in each.result() for each in said)
    assert server.memory_mb("VmHWM") < 64


def test_a_bad_name_is_warned_of(webhook):
    assert "the name is invalid" in warning(webhook(), "a.localhost/App")


# ---- Logins


def require_login(request):
    if request.authorization == f"Basic {basic()}":
        request.serve()
    else:
        request.reply(401, b"s3cr3t", {"WWW-Authenticate": "Basic"})


def secret(auths, kind="dockerconfigjson"):
    text = json.dumps({"auths": auths} if kind == "dockerconfigjson" else auths)
    return {
        "type": f"kubernetes.io/{kind}",
        "data": {f".{kind}": base64.b64encode(text.encode()).decode()},
    }


@pytest.fixture
def with_secrets(webhook, mock, api, kubeconfig):
    mock.fault = require_login
    right, path = {mock.host: {"auth": basic()}}, "/api/v1/namespaces/default"
    api.objects = {
        f"{path}/secrets/right": secret(right),
        f"{path}/secrets/legacy": secret(right, "dockercfg"),
        f"{path}/secrets/wrong": secret({mock.host: {"auth": basic(USER, "s3cr3t")}}),
        f"{path}/secrets/broken": secret("s3cr3t"),
        f"{path}/secrets/opaque": {**secret(right), "type": "Opaque"},
        f"{path}/secrets/large": secret({"s3cr3t" * 50000: {}}),
        f"{path}/serviceaccounts/puller": {"imagePullSecrets": [{"name": "right"}]},
    }
    return lambda *flags: webhook(
        "--pull-secrets", "--kubeconfig", kubeconfig({"server": api.url}), *flags
    )


def test_pull_secrets_serve_their_own_pods_alone(with_secrets, mock, api):
    server, by_digest = with_secrets(), f"{mock.image}@{mock.put(LINUX)}"
    for image in (mock.image, by_digest):
        assert pin(server, image, secrets=["absent", "wrong", "right"]) == "linux"
        assert (
            pin(server, image, secrets=["legacy"])
            == pin(server, image, account="puller")
            == "linux"
        )
        assert "needs a login" in warning(server, image)
        assert "refused the login" in warning(server, image, secrets=["wrong"])
        assert "right does not exist" in warning(
            server, image, secrets=["right"], namespace="other"
        )
    assert server.metrics()['osfilter_pull_secret_reads_total{outcome="read"}'] == 4


def test_a_pod_that_needs_no_look_up_learns_nothing_of_anothers_image(with_secrets, mock):
    server = with_secrets()
    bound = review_of(mock.image, namespace="other")
    bound["request"]["object"]["spec"].update(nodeName="n", os={"name": "windows"})
    before = server.post("/mutate", bound)
    assert pin(server, mock.image, secrets=["right"]) == "linux"
    assert server.post("/mutate", bound) == before


def test_a_login_is_tried_though_the_image_is_known_without_one(with_secrets, mock):
    by_digest = mock.put(WINDOWS)

    def serve(request):
        if not request.authorization:
            require_login(request)
        elif request.command == "HEAD" and request.authorization == f"Basic {basic()}":
            request.reply(200, headers={"Docker-Content-Digest": by_digest})
        else:
            request.serve()

    server = with_secrets()
    mock.fault = None
    assert pin(server, mock.image) == "linux"
    mock.fault = serve
    assert [pin(server, mock.image, secrets=each) for each in (["right"], [])] == [
        "windows",
        "linux",
    ]


def test_a_secret_that_cannot_be_used_is_named(with_secrets, mock, api):
    server = with_secrets()
    for name, words in {
        "broken": "holds no valid Docker configuration",
        "opaque": "is not of type",
        "large": "is too large",
        "../../other/secrets/x": "has an invalid name",
    }.items():
        assert f"the Secret {name} {words}" in warning(server, mock.image, secrets=[name])
    many = [f"empty-{i}" for i in range(16)]
    api.objects.update({f"/api/v1/namespaces/default/secrets/{name}": secret({}) for name in many})
    assert "only the first 16" in warning(server, mock.image, secrets=[*many, "right"])

    api.faults["get"] += [lambda request: request.refuse(403), lambda _: api.closing.wait()]
    assert "cannot be read by the webhook" in warning(server, mock.image, secrets=["right"])
    wait_for(lambda: "secrets/right: status 403" in server.log)
    assert "was not read in time" in warning(server, mock.image, secrets=["legacy"], timeout="1s")


def test_a_mirror_gets_no_pods_secret(with_secrets, mock):
    server = with_secrets("--registry-mirror", f"{mock.host}={mock.url}")
    assert "needs a login" in warning(server, mock.image, secrets=["right"])


def test_without_the_flag_the_warning_says_that_secrets_are_not_read(webhook, mock, tmp_path):
    (tmp_path / "docker").mkdir()
    (tmp_path / "docker" / "config.json").write_text(
        json.dumps({"auths": {mock.host: {"auth": basic()}}})
    )
    mock.fault = require_login
    assert "reads no pull Secrets" in warning(webhook(), mock.image, secrets=["right"])


def test_a_changed_config_is_read_and_its_store_serves_named_hosts(
    webhook, mock, tmp_path, monkeypatch
):
    helper = tmp_path / "docker-credential-cloud"
    helper.write_text(f"""#!/bin/sh\necho '{{"Username": "{USER}", "Secret": "{PASSWORD}"}}'\n""")
    helper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    config = tmp_path / "config.json"
    config.write_text("{}")
    mock.fault = require_login
    server = webhook("--registry-config", config)
    assert "needs a login" in warning(server, f"{mock.host}/before")
    config.write_text('{"credsStore": "cloud"}')
    assert pin(server, f"{mock.host}/after") == "linux"
    config.write_text('{"credsStore": s3cr3t')
    assert pin(server, f"{mock.host}/broken") == "linux"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--images", "--allow-registry", "https://a.localhost"], "takes one HOST or HOST:PORT"),
        (["--images", "--tag-ttl", "5m"], "--tag-ttl takes seconds"),
        (["--images", "--kubeconfig", "config"], "--kubeconfig has no use"),
        (["--images", "--pull-secrets"], "outside a pod, use --kubeconfig"),
        (["--images=false", "--pull-secrets"], "--pull-secrets has no use"),
        (["--images=false", "--tolerate-arch", "arm64"], "no use with --images=false"),
        (["--images", "--tolerate-arch", "aarch64"], 'such as arm64, not "aarch64"'),
        (["--images", "--tolerate-arch=amd64", "--tolerate-arch=amd64,arm64"], "takes one value"),
    ],
)
def test_bad_flags(flags, words):
    assert words in refusal("webhook", *flags, env={})


# ---- Under load


@pytest.fixture
def busy(with_secrets, mock, tmp_path, cleanup):
    """A webhook, questions for it, and a context in which new images and the metrics are read.
    All the while a tag moves, the registry fails and returns, and the logins' file changes."""
    config = tmp_path / "config.json"
    config.write_text("{}")
    server = with_secrets("--tag-ttl", "1", "--registry-config", config)
    mock.put(LINUX, "moving")
    stable, moving = mock.image, f"{mock.image}:moving"
    by_digest = f"{mock.image}@{mock.put(WINDOWS)}"
    is_down = False

    def serve(request):
        if is_down and "/moving" in request.path:
            request.reply(500)
        else:
            require_login(request)

    def question(right_pins, *images, **options):
        message = review_of(*images, **options)
        return Question(
            b"/mutate?timeout=30s", message, lambda a: pin_and_warning(a)[0], right_pins
        )

    def change(turn):
        nonlocal is_down
        is_down = turn % 3 == 2
        mock.put((WINDOWS, LINUX, LINUX)[turn % 3], "moving")
        config.with_suffix(".new").write_text(json.dumps({"auths": {f"{turn}.localhost": {}}}))
        config.with_suffix(".new").replace(config)

    def read_new_image(turn):
        server.metrics()
        assert pin(server, f"{mock.host}/new-{turn % 200}", secrets=["right"]) == "linux"

    mock.fault = serve
    assert pin(server, moving, secrets=["right"]) == "linux"  # An old answer, to fall back on.
    questions = [
        question(["linux"], stable, secrets=["wrong", "right"]),
        question(["linux"], stable, account="puller"),
        question(["windows"], by_digest, secrets=["legacy"]),
        question(["linux", "windows"], moving, secrets=["right"]),
        question([""], stable, by_digest, secrets=["right"], namespace="other"),
    ]
    cleanup.enter_context(repeatedly(change, 1.5))
    return server, questions, repeatedly(read_new_image, 0.02)


def ask_until_every_change_is_met(server, questions):
    """The changes go by the clock, so no fixed number of reviews is sure to meet them."""

    def has_met_them():
        has_logged = all(words in server.log for words in ("an earlier answer", "reloaded"))
        return has_logged and all(question.had_every_answer() for question in questions)

    wait_for(lambda: ask_many(server, questions, 500) and has_met_them(), 90)


def test_reviews_beside_every_change_and_then_sigterm(busy):
    server, questions, new_images = busy
    with new_images:
        ask_until_every_change_is_met(server, questions)
    stop_under_load(server, questions)


@pytest.mark.slow
def test_many_reviews_beside_every_change(busy):
    server, questions, new_images = busy
    with new_images:
        # It settles within about 1 MB. The smallest leak in each review would add 4 MB.
        assert_memory_stays_level(server, questions, 200_000, most_mb=64, growth_mb=2.5)
        ask_until_every_change_is_met(server, questions)
