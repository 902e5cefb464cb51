"""`check` and `pin` with images, against a real registry."""

import json
import re

import pytest
import yaml
from images import run

OS = "kubernetes.io/os"
LINUXES = "--platforms=linux/amd64,linux/arm64"
AMD64_ONLY = "--platforms=linux/amd64,windows/amd64"
WINDOWS_2022 = "windows/amd64/10.0.20348.1"


@pytest.fixture(scope="module")
def names(registry):
    return {
        "linux": registry.push("check/linux", "linux/amd64"),
        "windows": registry.push("check/servercore-ltsc2022", WINDOWS_2022),
        "both": registry.push("check/both", "linux/amd64", "linux/arm64", "windows/amd64"),
        "missing": f"{registry.host}/check/missing",
    }


@pytest.fixture
def flags(registry):
    return "--require-images=false", "--registry-ca", registry.ca


@pytest.fixture
def pod(names):
    def make(*images, metadata=None, **spec):
        containers = [{"name": f"c{i}", "image": names[image]} for i, image in enumerate(images)]
        body = {"metadata": metadata or {"name": "p"}, "spec": {**spec, "containers": containers}}
        return yaml.safe_dump({"apiVersion": "v1", "kind": "Pod", **body}, explicit_start=True)

    return make


def check(manifest, *flags):
    (workload,) = json.loads(run("check", "-ojson", *flags, "-", input=manifest).stdout)[
        "workloads"
    ]
    return workload, {finding["rule"]: finding["message"] for finding in workload["findings"]}


def test_a_finding_names_the_container_the_image_and_its_platforms(pod, names, flags):
    workload, findings = check(pod("both", "linux"), *flags)
    assert workload["runs_on"] == ["linux"]
    assert findings == {
        "image-not-scheduled": "linux/arm64 and windows/amd64 nodes cannot run its images, and it "
        f"can be scheduled there: the image {names['linux']} of container c1 is built for "
        f"linux/amd64; add '{OS}: linux' and 'kubernetes.io/arch: amd64' to spec.nodeSelector"
    }


@pytest.mark.parametrize(
    ("images", "system", "more", "rule", "words"),
    [
        (["linux"], "linux", [AMD64_ONLY], None, ""),
        (["linux"], "linux", [LINUXES], "image-not-scheduled", "arch: amd64"),
        (["linux"], "windows", [], "image-conflict", "built for linux/amd64"),
        (["linux"], "windows", ["--ignore=image-conflict"], None, ""),
        (["windows"], "linux", [], "image-conflict", "built for windows/amd64 10.0.20348"),
        (["windows", "linux"], None, [], "image-conflict", "container c1"),
        (["windows"], "windows", [], "image-not-scheduled", "windows-build NotIn [10.0.17763"),
        (["both"], None, [], "os-unpinned", "no OS selector"),
    ],
)
def test_what_is_found(pod, flags, images, system, more, rule, words):
    manifest = pod(*images, nodeSelector={OS: system} if system else {})
    workload, findings = check(manifest, *flags, *more)
    assert list(findings) == ([rule] if rule else [])
    assert words in findings.get(rule, "")
    assert workload["notes"] == []


def test_an_unread_image_is_a_note_and_is_counted(pod, names, flags):
    manifest = pod("missing", "linux", nodeSelector={OS: "linux"}) * 2
    flags += (AMD64_ONLY,)
    done = run("check", *flags, "-", input=manifest)
    assert done.returncode == 0
    assert done.stdout.count(f"note: Pod p: cannot read the image {names['missing']}, so") == 2
    assert "0 errors, 0 warnings, 1 image not read." in done.stdout
    report = json.loads(run("check", "-ojson", *flags, "-", input=manifest).stdout)
    assert [(image["image"], bool(image["error"])) for image in report["images"]] == [
        (names["missing"], True),
        (names["linux"], False),
    ]
    assert "1 image(s) could not" in run("check", "-osarif", *flags, "-", input=manifest).stderr
    assert "cannot read the image" in run("pin", *flags, input=manifest).stderr


def test_the_images_of_an_owned_object_are_not_read(pod, flags):
    owned = {"name": "old", "ownerReferences": [{"controller": True, "kind": "Pod", "name": "p"}]}
    done = run("check", *flags, "-", input=pod("linux") + pod("missing", metadata=owned))
    assert "1 error, 0 warnings.\n" in done.stdout


def test_fix_and_pin_write_the_os_that_images_show_and_no_exclusion(pod, flags, tmp_path):
    manifest = pod("linux") + pod("windows") + pod("both") + pod("windows", "linux")
    flags += (AMD64_ONLY,)
    pinned = run("pin", *flags, "--default-os=linux", input=manifest)
    assert list(yaml.safe_load_all(pinned.stdout)) == list(
        yaml.safe_load_all(
            pod("linux", nodeSelector={OS: "linux"})
            + pod("windows", nodeSelector={OS: "windows"})
            + pod("both", nodeSelector={OS: "linux"})
            + pod("windows", "linux")
        )
    )
    assert "[image-conflict]" in pinned.stderr

    path = tmp_path / "pods.yaml"
    path.write_text(manifest)
    fixed = run("check", *flags, "--default-os=linux", "--fix", path)
    assert path.read_text() == pinned.stdout
    assert "2 errors, 0 warnings, 3 fixed." in fixed.stdout
    assert re.search(r"windows-build\W+operator: NotIn", fixed.stdout)
