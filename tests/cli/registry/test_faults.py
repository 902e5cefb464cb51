"""Registries that misbehave. Each fault gives a cause, and nothing of a document or a token."""

import json
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
from images import read, read_all, result_of
from mock_registry import CONFIG, INDEX, index
from rig.registry import basic, digest

LINUX = index("linux/amd64")
LONG = "a" * 60 + "/" + "b" * 60
SCHEMA_1 = b'{"schemaVersion": 1, "fsLayers": [], "signatures": []}'


@pytest.fixture
def mock(make_mock_registry, serving_pair):
    mock = make_mock_registry(serving_pair)
    mock.put(LINUX, "latest")
    return mock


@pytest.fixture
def attempt(mock, authority, tmp_path):
    config = tmp_path / "config.json"
    config.write_text(json.dumps({"auths": {mock.host: {"auth": basic()}}}))
    return lambda: read(
        "--registry-ca", authority.cert, "--registry-config", config, f"{mock.host}/app"
    )


def on_get(fault):
    return lambda request: fault(request) if request.command == "GET" else request.serve()


def endless(request):
    request.reply(200, length=1 << 40)
    while True:
        request.wfile.write(b"s3cr3t" * 10000)


def challenged(realm, token_body=b'{"token": "s3cr3t", "expires_in": 300}'):
    def answer(request):
        if request.path.startswith("/token"):
            request.reply(200, token_body)
        elif request.authorization == "Bearer s3cr3t":
            request.serve()
        else:
            url = realm.format(host=request.server.mock.host)
            request.reply(401, headers={"WWW-Authenticate": f'Bearer realm="{url}"'})

    return answer


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (on_get(lambda r: r.reply(200, index("linux/arm64"))), "does not match its digest"),
        (on_get(lambda r: r.reply(200, LINUX[:9], length=99)), "broke off"),
        (on_get(lambda r: r.reply(200, SCHEMA_1)), "is of schema 1"),
        (on_get(endless), "sent a body over the limit of 4 MiB"),
        (lambda r: r.reply(307, headers={"Location": r.path}), "too many times: the limit is 10"),
        (lambda r: r.reply(302, headers={"Location": "http://127.0.0.1:1/"}), "to plain HTTP"),
        (lambda r: r.reply(302, headers={"Location": "file:///dev/null"}), "cannot be followed"),
        (on_get(lambda r: r.reply(500, b"oh")), 'answered with status 500: "oh"'),
        (lambda r: r.reply(429, headers={"Retry-After": 3600}), "too many requests"),
        (lambda r: r.reply(200, headers=dict.fromkeys("abc", "x" * 30000)), "limit of 64 KiB"),
        (lambda r: r.reply(401), "refused the login"),
        (challenged("http://{host}/token"), "the registry's realm is http://"),
        (challenged("/token"), "realm is missing or invalid"),
        (challenged("https://{host}/token", b'{"Token": "s3cr3t"}'), "linux/amd64"),
        (challenged("https://{host}/token", b'{"token": "s3cr3t\\r\\nA: b"}'), "sent no token"),
        (challenged("https://{host}/token", b"s3cr3t"), "sent no token"),
        (challenged("https://{host}/token?a=b"), "linux/amd64"),
        pytest.param(lambda r: r.hang(), "sent nothing for 10 s", marks=pytest.mark.slow),
    ],
)
def test_a_fault(mock, attempt, fault, words):
    mock.fault = fault
    assert words in attempt()
    assert len(mock.seen) <= 11


def nested(mock, depth, width, body=LINUX):
    for _ in range(depth):
        entry = {"mediaType": INDEX, "digest": mock.put(body)}
        body = json.dumps({"manifests": [entry] * width}).encode()
    return body


def single(mock, config, stored=None):
    mock.documents[digest(config)] = stored or config
    return json.dumps({"config": {"mediaType": CONFIG, "digest": digest(config)}}).encode()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda m: b"<html>s3cr3t", "its manifest is not JSON"),
        (lambda m: b'{"manifests": "s3cr3t"}', "its manifest lacks a field"),
        (lambda m: SCHEMA_1, "is of schema 1"),
        (lambda m: b'{"manifests": [{"digest": "../../s3cr3t"}]}', "its manifest lacks a field"),
        (lambda m: index(*["linux/amd64"] * 257), "has too many entries: the limit is 256"),
        (lambda m: index("linux/" + "s3cr3t" * 11), "too long a value: the limit is 64 bytes"),
        (lambda m: index("linux\0/amd64"), "one of the wrong type"),
        (lambda m: nested(m, 1, 2, index(*["linux/amd64"] * 200)), "it has over 256 platforms"),
        (lambda m: nested(m, 1, 2, index(*[LONG] * 200)), "over the limit of 32 KiB"),
        (lambda m: b"[" * 600, "the limit of 512"),
        (lambda m: nested(m, 3, 1), "linux/amd64"),
        (lambda m: nested(m, 4, 1), "nested too deeply: the limit is 4"),
        (lambda m: nested(m, 2, 50), "it takes over 64 requests"),
        (lambda m: single(m, b"s3cr3t"), "its config is not JSON"),
        (lambda m: single(m, b"{}", b'{"os": "linux"}'), "its config does not match its digest"),
        (lambda m: single(m, b'{"os": "linux"}' + b" " * (3 << 20)), "linux"),
    ],
)
def test_a_document(mock, attempt, make, words):
    mock.put(make(mock), "latest")
    assert words in attempt()


def test_a_command_reads_several_large_manifests_at_once(mock, authority):
    body, all_begun = LINUX.rjust(3 << 20), threading.Barrier(4)

    def send_side_by_side(request):
        request.reply(200, body[:-1], length=len(body))
        all_begun.wait(20)
        request.wfile.write(body[-1:])

    mock.put(body, "latest")
    mock.fault = on_get(send_side_by_side)
    images = read_all("--registry-ca", authority.cert, *(f"{mock.host}/app{i}" for i in range(4)))
    assert [result_of(image) for image in images] == ["linux/amd64"] * 4


@pytest.mark.parametrize("status", [200, 405])
def test_a_head_with_no_digest_is_followed_by_one_get(mock, attempt, status):
    mock.fault = lambda r: r.reply(status) if r.command == "HEAD" else r.reply(200, LINUX)
    assert attempt() == "linux/amd64"
    assert [seen.method for seen in mock.seen] == ["HEAD", "GET"]


@pytest.mark.parametrize(
    ("asked", "sent"),
    [
        (
            ',scope="repository:a:pull  repository:b:pull"',
            ["repository:a:pull", "repository:b:pull"],
        ),
        ("", ["repository:project/app:pull"]),
    ],
)
def test_the_scopes_of_a_token(mock, authority, asked, sent):
    challenge = {"WWW-Authenticate": f'Bearer realm="{mock.url}/token"{asked}'}
    mock.fault = lambda r: r.reply(401, headers=challenge)
    mirror = f"--registry-mirror=r.localhost={mock.url}/v2/project"
    assert "its token server" in read("--registry-ca", authority.cert, mirror, "r.localhost/app")
    assert parse_qs(urlsplit(mock.seen[1].path).query) == {"scope": sent}


def test_a_token_that_has_expired_is_replaced(mock, attempt):
    def answer(request):
        tokens = sum(seen.path.startswith("/token") for seen in mock.seen)
        if request.path.startswith("/token"):
            request.reply(200, b'{"token": "%d"}' % tokens)
        elif request.authorization == f"Bearer {1 if request.command == 'HEAD' else 2}":
            request.serve()
        else:
            request.reply(401, headers={"WWW-Authenticate": f'Bearer realm="{mock.url}/token"'})

    mock.fault = answer
    assert attempt() == "linux/amd64"


def test_no_login_follows_a_redirect_to_another_server(
    mock, attempt, make_mock_registry, serving_pair
):
    other = make_mock_registry(serving_pair)
    other.put(LINUX, "latest")
    other.fault = challenged("https://{host}/token")
    mock.fault = lambda r: (
        r.reply(307, headers={"Location": other.url + r.path})
        if r.authorization
        else r.reply(401, headers={"WWW-Authenticate": "Basic"})
    )
    assert attempt() == "linux/amd64"
    assert mock.seen[-1].authorization == f"Basic {basic()}"
    assert {seen.authorization for seen in other.seen} == {"", "Bearer s3cr3t"}


def test_plain_http_is_for_a_mirror_alone(make_mock_registry):
    plain = make_mock_registry()
    plain.put(LINUX, "latest")
    assert "for plain HTTP, see --registry-mirror" in read(f"{plain.host}/app")
    assert (
        read("--registry-mirror", f"away.localhost={plain.url}", "away.localhost/app")
        == "linux/amd64"
    )
    assert plain.seen[0].path == "/v2/app/manifests/latest?ns=away.localhost"
    plain.close()
    assert "cannot reach 127.0.0.1" in read(f"{plain.host}/app")


def test_images_are_read_side_by_side(mock, authority):
    together = threading.Barrier(16, timeout=9)
    mock.fault = lambda r: (r.command == "HEAD" and together.wait(), r.serve())
    names = [f"{mock.host}/app-{i}" for i in range(16)]
    assert set(map(result_of, read_all("--registry-ca", authority.cert, *names))) == {"linux/amd64"}
