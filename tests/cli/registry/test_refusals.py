"""Registries that refuse: which login is tried next, and what is shown of their reason."""

import base64
import html
import json
from urllib.parse import quote

import pytest
from images import read, review_image, run
from mock_registry import index
from rig.registry import basic

IMAGE = "r.localhost/app"
PASSWORD = "p@ss/w&rd"
TOKEN = "0123456789abcdef"


@pytest.fixture
def mock(make_mock_registry):
    mock = make_mock_registry()
    mock.put(index("linux/amd64"), "latest")
    mock.flags = "--registry-mirror", f"r.localhost={mock.url}"
    return mock


@pytest.fixture
def log_in(mock, tmp_path):
    def write(*entries):
        keys = (f"{mock.host}/app", mock.host)[-len(entries) :]
        (tmp_path / "config.json").write_text(json.dumps({"auths": dict(zip(keys, entries))}))
        return *mock.flags, "--registry-config", tmp_path / "config.json"

    return write


def with_tokens(at_token_server=None, with_token=None):
    """Each may answer in place of the usual."""

    def answer(request):
        request.rfile.read(int(request.headers.get("Content-Length", 0)))
        if request.path.startswith("/token"):
            if not (at_token_server and at_token_server(request)):
                request.reply(200, json.dumps({"token": TOKEN}).encode())
        elif not request.authorization:
            realm = f"{request.server.mock.url}/token"
            request.reply(401, headers={"WWW-Authenticate": f'Bearer realm="{realm}"'})
        else:
            (with_token or type(request).serve)(request)

    return answer


def refusing(statuses):
    """By the Authorization header. The pause is too long to wait for."""

    def refuse(request):
        status = statuses.get(request.authorization)
        if status:
            request.reply(status, headers={"Retry-After": 60})
        return status

    return refuse


FIRST, SECOND = ({"auth": basic("me", word)} for word in ("first", "second"))
ORDER = [f"Basic {FIRST['auth']}", f"Basic {SECOND['auth']}", ""]


@pytest.mark.parametrize(
    ("statuses", "asked", "words"),
    [
        ((400,), 2, "linux/amd64"),
        ((429,), 2, "linux/amd64"),
        ((400, 429), 3, "linux/amd64"),
        ((412, 401), 3, "linux/amd64"),
        ((400, 401, 401), 3, "status 400"),
        ((401, 429, 401), 3, "status 429"),
        ((408,), 1, "status 408"),
        ((503,), 1, "status 503"),
    ],
)
def test_the_next_login_is_tried_and_then_none(mock, log_in, statuses, asked, words):
    mock.fault = with_tokens(refusing(dict(zip(ORDER, statuses))))
    assert words in read(*log_in(FIRST, SECOND), IMAGE)
    assert [s.authorization for s in mock.seen if s.path.startswith("/token")] == ORDER[:asked]


@pytest.mark.parametrize("status", [400, 429])
def test_a_login_that_the_registry_itself_refuses(mock, log_in, status):
    refuse = refusing({"Bearer stale": status})
    mock.fault = with_tokens(with_token=lambda r: refuse(r) or r.serve())
    assert read(*log_in({"registrytoken": "stale"}), IMAGE) == "linux/amd64"


def test_no_login_is_tried_where_none_was_asked_for(mock, log_in):
    mock.fault = refusing({"": 429})
    assert "status 429" in read(*log_in(FIRST, SECOND), IMAGE)
    assert len(mock.seen) == 1


def errors(message):
    return json.dumps({"errors": [{"code": "DENIED", "message": message}]}).encode()


@pytest.mark.parametrize(
    ("status", "body", "ending"),
    [
        (403, errors("not from this address"), 'access (status 403): "not from this address"'),
        (412, errors("it is not signed"), 'with status 412: "it is not signed"'),
        (412, errors(""), '412: "DENIED"'),
        (400, b'\n{"details": "expired"}', '400: "expired"'),
        (403, b"<html><title>\n Blocked  here</title><style>", ': "Blocked here"'),
        (403, b"<?xml?><Error><Message>No entry</Message>", ': "No entry"'),
        (403, b"one\r\ntwo\x1b[2J\xff\0", r': "one two\x1b[2J\xff\x00"'),
        (403, "xé".encode() * 9000, f': "{"xé" * 100}..."'),
        (403, b"<html>", "or has no such image (status 403)"),
        (412, b'{"errors": 1}', "status 412"),
        (412, b'{"errors": []}', "status 412"),
        (412, b'{"message": "cut', "status 412"),
        (407, b"a proxy's", "status 407"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_command_shows_the_reason(mock, status, body, ending):
    mock.fault = lambda r: r.reply(status, body)
    assert read(*mock.flags, IMAGE).endswith(ending)
    assert [seen.method for seen in mock.seen] == ["HEAD", "GET"]


def test_check_shows_it_and_the_webhook_does_not(mock, start):
    mock.fault = lambda r: r.reply(412, errors("it is not signed"))
    pod = json.dumps({"kind": "Pod", "spec": {"containers": [{"image": IMAGE}]}})
    assert "not signed" in run("check", *mock.flags, "-", input=pod).stderr

    mock.seen.clear()
    webhook = start("webhook", "--images", *mock.flags)
    for image in (IMAGE, f"{IMAGE}@sha256:{'0' * 64}"):
        response = str(review_image(webhook, image))
        assert "status 412" in response and "signed" not in response + webhook.log
    assert [seen.method for seen in mock.seen] == ["HEAD", "GET"]


def test_a_token_server_that_refuses_is_asked_once(mock):
    mock.fault = with_tokens(refusing({"": 403}))
    assert "its token server needs a login" in read(*mock.flags, IMAGE)
    assert len(mock.seen) == 2


@pytest.mark.parametrize(
    ("password", "echo"),
    [
        (PASSWORD, PASSWORD),
        (PASSWORD, quote(PASSWORD, safe="")),
        (PASSWORD, html.escape(PASSWORD)),
        (PASSWORD, basic("me", PASSWORD)),
        (PASSWORD, "x" * 290 + PASSWORD),
        (TOKEN, TOKEN[:8] + "..."),
        ("", "me"),
    ],
    ids=lambda value: value[:20],
)
def test_a_reason_that_repeats_the_login_is_left_out(mock, log_in, password, echo):
    login = {"auth": base64.b64encode(f"me:{password}".encode()).decode()}
    for said, ending in (("Sorry", '400: "Sorry"'), (f"Sorry {echo}", "status 400")):
        mock.fault = with_tokens(lambda r, said=said: r.reply(400, errors(said)) or True)
        assert read(*log_in(login), IMAGE).endswith(ending)


def test_a_reason_that_repeats_a_token_is_left_out(mock, log_in, monkeypatch):
    mock.fault = with_tokens(with_token=lambda r: r.reply(400, r.authorization.encode()))
    assert read(*mock.flags, IMAGE).endswith("status 400")

    handler = mock.listener.RequestHandlerClass
    monkeypatch.setattr(handler, "do_POST", handler.do_GET, raising=False)
    mock.fault = with_tokens(lambda r: r.reply(400, b"bad s3cr3t") or True)
    assert read(*log_in({"identitytoken": "s3cr3t"}), IMAGE).endswith("status 400")
