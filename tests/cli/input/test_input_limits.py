"""Limits that hold over a whole input."""

import json

import pytest
from images import run

POD = "---\n{kind: Pod, apiVersion: v1, spec: {containers: [{image: a}]}, %s}\n"
NODE = "---\n{kind: Node, apiVersion: v1, metadata: {name: a}, %s}\n"
# Each adds over half of its limit.
BYTES = f"a: &a {'x' * 100_000}, b: [{'*a, ' * 700}]"
VALUES = f"a: &a [{'0, ' * 1000}], b: [{'*a, ' * 600}]"
NO_IMAGES = "--images=false"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda **files: [(tmp_path / name).write_text(text) for name, text in files.items()]


@pytest.mark.parametrize(("aliases", "limit"), [(BYTES, "128 MiB"), (VALUES, "1000000")], ids=len)
def test_aliases_count_across_documents(aliases, limit):
    said = run("check", NO_IMAGES, "-", input=POD % aliases * 2).stderr
    assert "<stdin>:4: " in said and f"{limit}, with those of the documents and files" in said


@pytest.mark.parametrize(
    "command",
    [["check", NO_IMAGES], ["pin", NO_IMAGES], ["pods", NO_IMAGES], ["nodes"], ["extender"]],
)
def test_aliases_count_across_files(write, command):
    write(one=NODE % VALUES, two=NODE % VALUES)
    files = ["one", "two"]
    if command == ["extender"]:
        files = ["--listen=127.0.0.1:0", "--nodes=one", "--nodes=two"]
    done = run(*command, *files)
    assert done.returncode == 2 and "two:2: aliases add more values" in done.stderr


def test_the_indentation_that_pin_would_write_counts():
    pod = POD % f"a: &a [{'0, ' * 500}], b: {'[' * 480}{'*a, ' * 400}{']' * 480}"
    assert "the limit of 128 MiB" in run("pin", NO_IMAGES, input=pod).stderr


def test_a_refused_document_costs_later_files_nothing(write):
    write(one=POD % VALUES, two=POD % VALUES, three=POD % "a: &a [0], b: *a")
    done = run("check", NO_IMAGES, "one", "two", "three")
    assert "2 workloads checked" in done.stdout and "three" not in done.stderr


def test_a_file_that_is_read_again_counts_once():
    done = run("pin", NO_IMAGES, "--default-os=linux", input=POD % VALUES)
    assert done.returncode == 0 and "kubernetes.io/os" in done.stdout


def test_ordinary_aliases_are_read_however_many():
    """Together they add 1,200,000 values."""
    pod = POD % f"a: &a [{'word, ' * 1000}], b: [{'*a, ' * 6}]"
    assert "200 workloads checked" in run("check", NO_IMAGES, "-", input=pod * 200).stdout


@pytest.mark.slow
def test_nodes_stops_at_the_limit(tmp_path):
    """Had it read on, it would have complained again."""
    path = tmp_path / "nodes.json"
    path.write_text(json.dumps({"kind": "Node", "metadata": {"name": "a"}}) * 1_000_002 + "]")
    done = run("nodes", path, "-", input="]")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == f"osfilter: {path}:1: more nodes than the limit of 1000000\n"
