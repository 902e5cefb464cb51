"""A fault beside a secret gives its place and cause, and no part of the secret."""

import pytest
from images import run

SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  password: %s\n"
JSON = '{"kind": "Secret",\n"stringData": {%s}}'
READERS = [
    ["check", "--images=false"],
    ["pin", "--images=false"],
    ["nodes"],
    ["extender", "--listen=127.0.0.1:0", "--kubeconfig"],
    ["image", "127.0.0.1:1/app", "--registry-config"],
]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            SECRET % "*QQQ",
            ":5: an alias has no anchor before it (quote a value that starts with *)",
        ),
        (SECRET % "&QQQ [*QQQ]", ":5: an alias is inside its own anchor"),
        (SECRET % "[&QQQ {}, {*QQQ : a}]", ":5: a key must be a scalar"),
        (SECRET % "!QQQ!QQQ a", ":5: invalid YAML: found undefined tag handle"),
        (SECRET % "@QQQ", ":5: invalid YAML"),
        (SECRET % '"\\QQQ"', ":5: invalid YAML"),
        (JSON % '"password": QQQ', ":2: stringData.password: expected a value"),
        (JSON % '"password": "a"QQQ"', ":2: stringData.password: expected"),
        (JSON % '"password": "\\QQQ"', ":2: stringData.password: "),
        (JSON % '"password": "a", "QQQ"', ":2: stringData: expected ':'"),
    ],
)
def test_a_broken_file(tmp_path, text, words):
    (tmp_path / "file").write_text(text)
    for reader in READERS:
        done = run(*reader, "file", cwd=tmp_path)
        assert done.returncode == 2 and f"file{words}" in done.stderr
        assert "Q" not in done.stdout + done.stderr


@pytest.mark.parametrize("text", ["PASSWORD=QQQ\n", "- QQQ\n", "7777\n"])
def test_a_file_that_is_given_by_mistake(tmp_path, text):
    (tmp_path / "file").write_text(text)
    for reader in [*READERS[2:], ["extender", "--listen=127.0.0.1:0", "--nodes"]]:
        done = run(*reader, "file", cwd=tmp_path)
        assert done.returncode == 2 and "Q" not in done.stderr and "7777" not in done.stderr
