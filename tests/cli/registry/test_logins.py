"""Docker's configuration and its helpers, against a real registry with passwords or tokens."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from images import read, read_all, result_of, review_image, run
from program import OSFILTER, wait_for
from rig.registry import IDENTITY_TOKEN, PASSWORD, USER, basic

with_passwords = pytest.mark.parametrize("private_registry", ["password"], indirect=True)
with_tokens = pytest.mark.parametrize("private_registry", ["token"], indirect=True)
PRINT_LOGIN = f"""echo '{{"Username": "{USER}", "Secret": "{PASSWORD}"}}'"""
NOT_FOUND = "echo credentials not found in native keychain; exit 1"


def store(host, helper="test"):
    """As `docker login` leaves it."""
    return {"credsStore": helper, "auths": {host: {}}}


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


@with_tokens
def test_tokens(private_registry, attempt, install_helper):
    host = private_registry.host
    assert attempt({"auths": {host: {"identitytoken": IDENTITY_TOKEN}}}) == "linux/amd64"
    assert (
        attempt({"auths": {host: {"registrytoken": private_registry.token("team/app")}}})
        == "linux/amd64"
    )
    install_helper(f"""echo '{{"Username": "<token>", "Secret": "{IDENTITY_TOKEN}"}}'""")
    assert attempt(store(host)) == "linux/amd64"

    public = private_registry.push("public/app", "linux/arm64")
    assert attempt({}, image=public) == "linux/arm64"
    assert attempt(private_registry.docker_config("outdated"), image=public) == "linux/arm64"
    assert attempt(store(host, "absent"), image=public) == "linux/arm64"


def test_the_store_serves_no_host_that_a_manifest_alone_names(
    private_registry, attempt, install_helper, tmp_path
):
    asked, config = install_helper(PRINT_LOGIN), store("other.localhost")
    said = attempt(config)
    assert "needs a login" in said and not asked.exists()
    line, path = said.split(", add ")[1].split(" to ")
    assert path == str(tmp_path / "docker" / "config.json")
    assert attempt(config | json.loads(f"{{{line}}}")) == "linux/amd64"


def test_a_helper_is_run_once_for_a_host(private_registry, install_helper, tmp_path):
    asked = install_helper(PRINT_LOGIN)
    config = tmp_path / "config.json"
    config.write_text(
        json.dumps({"credsStore": "absent", "credHelpers": {private_registry.host: "test"}})
    )
    names = [private_registry.push(f"helped/{i}", "linux/amd64") for i in range(4)]
    images = read_all("--registry-ca", private_registry.ca, "--registry-config", config, *names)
    assert list(map(result_of, images)) == ["linux/amd64"] * 4
    assert asked.read_text() == f"get {private_registry.host}\n"


@with_tokens
def test_keys_are_in_any_case(private_registry, attempt, install_helper):
    host = private_registry.host
    install_helper(f"""echo '{{"username": "{USER}", "secret": "{PASSWORD}"}}'""")
    for config in (
        {"Auths": {host: {"Username": USER, "Password": PASSWORD}}},
        {"auths": {host: {"AUTH": basic()}}},
        {"auths": {host: {"identityToken": IDENTITY_TOKEN}}},
        {"auths": {host: {"RegistryToken": private_registry.token("team/app")}}},
        {"credhelpers": {host: "test"}},
        {"CredsStore": "test", "auths": {host: {}}},
    ):
        assert attempt(config) == "linux/amd64", config


@with_passwords
@pytest.mark.parametrize(
    ("variables", "path", "is_found"),
    [
        ({}, "home/.docker/config.json", True),
        ({}, "run/containers/auth.json", True),
        ({}, "home/.config/containers/auth.json", True),
        ({"XDG_CONFIG_HOME": "xdg"}, "xdg/containers/auth.json", True),
        ({"REGISTRY_AUTH_FILE": "named.json"}, "named.json", True),
        ({"REGISTRY_AUTH_FILE": "named.json"}, "home/.docker/config.json", True),
        ({"REGISTRY_AUTH_FILE": "named.json"}, "run/containers/auth.json", False),
        ({"DOCKER_CONFIG": "other"}, "home/.docker/config.json", False),
    ],
)
def test_where_logins_are_found(private_registry, tmp_path, monkeypatch, variables, path, is_found):
    for name in ("DOCKER_CONFIG", "REGISTRY_AUTH_FILE", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, "")
    for name, value in {"HOME": "home", "XDG_RUNTIME_DIR": "run", **variables}.items():
        monkeypatch.setenv(name, str(tmp_path / value))
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).write_text(json.dumps(private_registry.docker_config()))
    image = "--registry-ca", private_registry.ca, private_registry.push("found", "linux/amd64")
    assert ("linux/amd64" if is_found else "needs a login") in read(*image)
    assert "needs a login" in read("--registry-config", os.devnull, *image)


@with_passwords
def test_docker_auth_config_stands_beside_the_file(private_registry, attempt, monkeypatch):
    right, wrong = private_registry.docker_config(), private_registry.docker_config("s3cr3t")
    for in_variable, in_file in ((right, wrong), (wrong, right)):
        monkeypatch.setenv("DOCKER_AUTH_CONFIG", json.dumps(in_variable))
        assert attempt(in_file) == "linux/amd64"
    monkeypatch.setenv("DOCKER_AUTH_CONFIG", '{"auths": "s3cr3t"}')
    assert attempt(right) == "linux/amd64"
    said = run("image", "A").stderr
    assert "$DOCKER_AUTH_CONFIG:1: auths: expected an object" in said
    assert "no login of $DOCKER_AUTH_CONFIG is used" in said


@pytest.fixture
def sent(make_mock_registry, tmp_path):
    """The logins that a registry gets, which refuses them all."""
    mock = make_mock_registry()
    mock.fault = lambda r: r.reply(401, headers={"WWW-Authenticate": "Basic"})

    def with_config(config, root=""):
        mock.seen.clear()
        (tmp_path / "docker").mkdir(exist_ok=True)
        (tmp_path / "docker" / "config.json").write_text(
            json.dumps(config).replace("HOST", mock.host)
        )
        read("--registry-mirror", f"r.localhost={mock.url}{root}", "r.localhost/team/app")
        return [seen.authorization.split()[1] for seen in mock.seen if seen.authorization]

    return with_config


def test_the_order_of_logins(sent, install_helper, monkeypatch, tmp_path):
    old = basic("old", "one")
    auths = {"auths": {"HOST": {"auth": old}}}
    install_helper(PRINT_LOGIN)
    assert sent({**auths, "credsStore": "test"}) == [basic(), old]
    assert sent({**auths, "credsStore": "absent"}) == [old]
    install_helper(NOT_FOUND)
    assert sent({**auths, "credsStore": "test"}) == [old]
    install_helper(PRINT_LOGIN)
    assert sent({"credsStore": "test", "credHelpers": {"HOST": "absent"}}) == []
    monkeypatch.setenv("REGISTRY_AUTH_FILE", str(tmp_path / "docker" / "config.json"))
    assert sent(auths) == [old]


def test_a_mirrors_project_is_part_of_the_name_that_is_matched(sent):
    keys = ("HOST/project", "HOST/project/team", "HOST/other", "HOST/team")
    auths = {key: {"auth": basic(key[5:], "p")} for key in keys}
    assert sent({"auths": auths}, "/v2/project/") == [
        basic("project/team", "p"),
        basic("project", "p"),
    ]
    assert sent({"auths": auths}, "/v2") == sent({"auths": auths}) == [basic("team", "p")]


@with_passwords
def test_a_login_over_the_limit_is_passed_over(private_registry, attempt):
    host = private_registry.host
    for large in ({"username": USER, "password": "s3cr3t" * 32000}, {"identitytoken": "x" * 20000}):
        assert "too large to send: the limit is 12 KiB" in attempt({"auths": {host: large}})
        assert attempt({"auths": {f"{host}/team": large, host: {"auth": basic()}}}) == "linux/amd64"


@with_tokens
@pytest.mark.parametrize(
    ("script", "cause", "words"),
    [
        (NOT_FOUND, "", ""),
        ("echo s3cr3t; echo the token expired >&2; exit 1", "failed", ": the token expired"),
        ("printf 'no \\033 keyring'; exit 1", "failed", ": no \\x1b keyring"),
        (f"{PRINT_LOGIN}; exit 1", "failed", ""),
        ("echo s3cr3t", "did not print a login in JSON", ""),
        ("yes {", "did not finish, and printed over 64 KiB", ""),
        pytest.param("sleep 60", "did not finish in 20 s", "", marks=pytest.mark.slow),
        (None, "is not on the PATH", ""),
    ],
)
def test_a_helper_that_gives_no_login(
    private_registry, install_helper, tmp_path, script, cause, words
):
    """It is named once, and public images are still read."""
    if script:
        install_helper(script)
    (tmp_path / "config").write_text(json.dumps(store(private_registry.host)))
    names = [private_registry.push(name, "linux/arm64") for name in ("own", "public/1", "public/2")]
    flags = "--registry-ca", private_registry.ca, "--registry-config", tmp_path / "config"
    done = run("image", "-o", "json", *flags, *names)
    own, *public = map(result_of, json.loads(done.stdout)["images"])
    assert public == ["linux/arm64"] * 2
    if cause:
        assert own == f"docker-credential-test {cause}"
        assert done.stderr == f"osfilter: {private_registry.host}: {own}{words}\n"
    else:
        assert "needs a login" in own and not done.stderr


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@with_passwords
@pytest.mark.parametrize("ending", ["exit 1", "wait"])
def test_a_helpers_children_do_not_outlive_the_command(
    private_registry, install_helper, tmp_path, ending
):
    """The helper fails, or the command is killed while it waits."""
    child = tmp_path / "child"
    install_helper(f"sleep 60 & sleep 0.2; echo $! >{child}.new; mv {child}.new {child}; {ending}")
    (tmp_path / "config").write_text(json.dumps(store(private_registry.host)))
    flags = "--registry-ca", private_registry.ca, "--registry-config", tmp_path / "config"
    with subprocess.Popen([OSFILTER, "image", *flags, f"{private_registry.host}/app"]) as command:
        wait_for(child.exists)
        if ending == "wait":
            command.kill()
    wait_for(lambda: not is_running(int(child.read_text())))


def test_the_webhook_uses_no_login_of_its_user_and_logs_no_words_of_a_helper(
    start, make_mock_registry, install_helper, tmp_path, monkeypatch
):
    mock = make_mock_registry()
    mock.fault = lambda r: r.reply(401, headers={"WWW-Authenticate": "Basic"})
    install_helper("echo s3cr3t >&2; exit 1")
    (tmp_path / "config").write_text('{"credsStore": "test"}')
    login = json.dumps({"auths": {mock.host: {"auth": basic()}}})
    monkeypatch.setenv("DOCKER_AUTH_CONFIG", login)
    (tmp_path / "auth.json").write_text(login)
    flags = "webhook", "--images", "--registry-mirror", f"r.localhost={mock.url}"
    assert "needs a login" in str(review_image(start(*flags), "r.localhost/app"))
    server = start(*flags, "--registry-config", tmp_path / "config")
    assert "docker-credential-test failed" in str(review_image(server, "r.localhost/app"))
    wait_for(lambda: "docker-credential-test failed" in server.log)
    assert "s3cr3t" not in server.log and not any(seen.authorization for seen in mock.seen)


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
