"""Docker's configuration and its helpers, against a real registry with passwords or tokens."""

import json
import os

import pytest
from images import read, read_all, result_of, run
from rig.registry import IDENTITY_TOKEN, PASSWORD, USER, basic


@pytest.fixture
def attempt(private_registry, tmp_path):
    name = private_registry.push("team/app", "linux/amd64")
    (tmp_path / "docker").mkdir()

    def with_config(config, *flags, image=name):
        (tmp_path / "docker" / "config.json").write_text(json.dumps(config))
        return read("--registry-ca", private_registry.ca, *flags, image)

    return with_config


@pytest.fixture
def install_helper(tmp_path, monkeypatch):
    def install(script):
        path = tmp_path / "docker-credential-test"
        path.write_text(f'#!/bin/sh\necho "$1 $(cat)" >>{tmp_path}/asked\n{script}\n')
        path.chmod(0o755)
        return tmp_path / "asked"

    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return install


def test_passwords(private_registry, attempt):
    host = private_registry.host
    right, wrong = {"username": USER, "password": PASSWORD}, {"auth": basic(USER, "s3cr3t")}
    assert "needs a login" in attempt({})
    assert "needs a login" in attempt({"auths": {"127.0.0.1": right, f"{host}/other": right}})
    assert "refused the login" in attempt({"auths": {host: wrong}})
    assert (
        attempt({"auths": {f"https://{host}/any/": {"auth": basic().rstrip("=")}}}) == "linux/amd64"
    )
    assert attempt({"auths": {f"{host}/team": wrong, host: right}}) == "linux/amd64"


def test_a_mirror_gets_its_own_login_and_not_the_hosts(private_registry, attempt):
    mirror = "--registry-mirror", f"away.localhost={private_registry.url}"
    theirs = {"auths": {"away.localhost": {"auth": basic()}}}
    image = "away.localhost/team/app:1"
    assert "needs a login" in attempt(theirs, *mirror, image=image)
    assert attempt(private_registry.docker_config(), *mirror, image=image) == "linux/amd64"


@pytest.mark.parametrize("private_registry", ["token"], indirect=True)
def test_tokens(private_registry, attempt, install_helper):
    host = private_registry.host
    assert attempt({"auths": {host: {"identitytoken": IDENTITY_TOKEN}}}) == "linux/amd64"
    assert (
        attempt({"auths": {host: {"registrytoken": private_registry.token("team/app")}}})
        == "linux/amd64"
    )
    install_helper(f"""echo '{{"Username": "<token>", "Secret": "{IDENTITY_TOKEN}"}}'""")
    assert attempt({"credsStore": "test"}) == "linux/amd64"

    public = private_registry.push("public/app", "linux/arm64")
    assert attempt({}, image=public) == "linux/arm64"
    assert attempt(private_registry.docker_config("outdated"), image=public) == "linux/arm64"
    assert attempt({"credsStore": "absent"}, image=public) == "linux/arm64"


def test_a_helper_is_run_once_for_a_host(private_registry, install_helper, tmp_path):
    asked = install_helper(f"""echo '{{"Username": "{USER}", "Secret": "{PASSWORD}"}}'""")
    config = tmp_path / "config.json"
    config.write_text(
        json.dumps({"credsStore": "absent", "credHelpers": {private_registry.host: "test"}})
    )
    names = [private_registry.push(f"helped/{i}", "linux/amd64") for i in range(4)]
    images = read_all("--registry-ca", private_registry.ca, "--registry-config", config, *names)
    assert list(map(result_of, images)) == ["linux/amd64"] * 4
    assert asked.read_text() == f"get {private_registry.host}\n"


@pytest.mark.parametrize("private_registry", ["password"], indirect=True)
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo credentials not found in native keychain; exit 1", "the registry needs a login"),
        ("echo s3cr3t; echo s3cr3t >&2; exit 1", "docker-credential-test failed"),
        ("echo s3cr3t", "docker-credential-test did not print a login"),
        ("head -c 100000 /dev/zero; exec sleep 60", "docker-credential-test did not finish"),
        (None, "docker-credential-test is not on the PATH"),
    ],
)
def test_a_helper_that_gives_no_login(attempt, install_helper, script, words):
    if script:
        install_helper(script)
    assert words in attempt({"credsStore": "test"})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"auths": {"a": "s3cr3t"}}', ":1: auths.a: expected an object"),
        ('{"auths": {\n"a": {"auth": "s3cr3t"}}}', ":2: auths.a.auth: expected USER:PASSWORD"),
        ('{"auths": {"a": {"identitytoken": "s3cr3t x"}}}', "expected one word"),
        ('{"auths": {"a": {"auth": s3cr3t}}}', ":1:"),
        ("kind: Secret\ndata: {a: s3cr3t}", "this is a Kubernetes object"),
    ],
)
def test_a_bad_config_is_not_quoted(tmp_path, text, words):
    (tmp_path / "config").write_text(text)
    done = run("image", "--registry-config", tmp_path / "config", "127.0.0.1:1/app")
    assert done.returncode == 2 and words in done.stderr
