"""Nothing that the program prints is a command to GitHub Actions, Azure Pipelines or TeamCity."""

import json
import re
import subprocess

import pytest
from program import OSFILTER

NAMES = [
    "::error::x",
    "  ::error::x",
    "\u3000\u200b:\u00ad:error::x",
    "a\n::error::x\r::error::x",
    "a ###[error]x",
    "#\u200b#\u200b[error]x",
    "##vso[task.complete]",
    "##teamcity[message]",
]
COMMAND = re.compile(r"^\s*::|##\w*\[", re.MULTILINE)


def run(*arguments, **options):
    command = [OSFILTER, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=90, **options)
    assert done.returncode in (0, 1, 2)
    return done


def has_command(text):
    return COMMAND.search(re.sub("[\u200b\u00ad]", "", text))


def objects(name):
    metadata = {"name": name, "namespace": name}
    spec = {"containers": [{"name": name, "image": name}]}
    node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}, node


@pytest.mark.parametrize("name", NAMES)
def test_names_and_file_names_stay_text(tmp_path, name):
    pod, node = objects(name)
    (tmp_path / name).write_text(json.dumps(pod))
    (tmp_path / "nodes").write_text(json.dumps(node))
    for command in (
        ["check", "--images=false", name, f"{name}.absent"],
        ["check", "--images=false", "-ojson", name],
        ["check", "--images=false", "-osarif", name],
        ["pods", "--images=false", name, "nodes"],
        ["pods", "--images=false", "-ojson", name, "nodes"],
        ["filter", "--images=false", name, "nodes"],
        ["filter", "--images=false", "-ojson", name, "nodes"],
        ["nodes", "nodes"],
        ["nodes", "-ojson", "nodes"],
        ["image", "-ojson", name],
        ["pin", "--images=false", "--default-os=linux", "-opatches", name],
    ):
        done = run(*command, cwd=tmp_path)
        assert done.stdout, (command, done.stderr)
        assert not has_command(done.stdout) and not has_command(done.stderr), command


def test_json_keeps_its_values_however_long_it_is():
    names = [f"{name}{i}" for i in range(50) for name in NAMES]
    pods, nodes = (json.dumps(list(each)) for each in zip(*map(objects, names)))
    for command, given in ((["nodes"], nodes), (["check", "--images=false"], pods)):
        printed = run(*command, "-ojson", "-", input=given).stdout
        assert len(printed) > 64 << 10 and not has_command(printed)
        found = set()
        json.loads(printed, object_hook=lambda each, found=found: found.add(each.get("name")))
        assert found >= set(names)


def test_only_a_command_is_escaped():
    for name, shown in (
        ("::error::x", r"\u003a:error::x"),
        ("##[error]", r"\u0023#[error]"),
        ("a::b ## [c] #[d] ##", "a::b ## [c] #[d] ##"),
        (":a", ":a"),
    ):
        assert f"\n{shown} " in run("nodes", "-", input=json.dumps(objects(name)[1])).stdout


def test_pin_copies_manifests_as_they_are():
    text = "kind: ConfigMap\ndata:\n  script: |\n    ::error::x\n    echo '##vso[a.b]'\n"
    assert run("pin", "--images=false", input=text).stdout == text
