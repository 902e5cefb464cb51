"""`osfilter pods --images`, against a real registry."""

import json

import pytest
from images import run

LINUX = {"kubernetes.io/os": "linux"}
WINDOWS = {"kubernetes.io/os": "windows"}
RUNNING = {"phase": "Running", "containerStatuses": [{"name": "app", "state": {"running": {}}}]}
EXISTS = {"matchExpressions": [{"key": "kubernetes.io/os", "operator": "Exists"}]}
OPTS_OUT = {
    "nodeAffinity": {
        "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [EXISTS]}
    }
}


def node(name, system, architecture, build=None):
    labels = {"kubernetes.io/os": system, "kubernetes.io/arch": architecture}
    labels |= {"node.kubernetes.io/windows-build": build} if build else {}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}}


NODES = {
    "amd": node("amd", "linux", "amd64"),
    "arm": node("arm", "linux", "arm64"),
    "odd": node("odd", "linux", "z80"),
    "2019": node("2019", "windows", "amd64", "10.0.17763"),
    "2022": node("2022", "windows", "amd64", "10.0.20348"),
}


@pytest.fixture(scope="module")
def pods(registry):
    """Runs it on one pod and the named nodes."""
    registry.put_index("pods/amd64", "latest", "linux/amd64")
    registry.put_index("pods/linux", "latest", "linux/amd64", "linux/arm64")
    registry.put_index("pods/2019", "latest", "windows/amd64/10.0.17763.1")

    def run_on(image, nodes, *flags, status=None, **spec):
        spec["containers"] = [{"name": "app", "image": f"{registry.host}/pods/{image}"}]
        pod = {"kind": "Pod", "metadata": {"name": "p"}, "spec": spec, "status": status}
        dump = json.dumps([pod, *map(NODES.get, nodes.split())])
        return run("pods", "--images", "--registry-ca", registry.ca, *flags, "-", input=dump)

    return run_on


@pytest.mark.parametrize(
    ("image", "nodes", "fields", "state", "reason"),
    [
        ("linux", "2022", {"nodeName": "2022"}, "misplaced", "ImageOSMismatch"),
        ("amd64", "arm", {"nodeName": "arm"}, "misplaced", "ImageArchMismatch"),
        ("2019", "2022", {"nodeName": "2022"}, "misplaced", "ImageBuildMismatch"),
        (
            "amd64",
            "amd arm",
            {"nodeName": "arm", "status": RUNNING},
            "unpinned",
            "image-not-scheduled",
        ),
        ("amd64", "arm", {"nodeName": "arm", "status": {"phase": "Succeeded"}}, "ok", None),
        ("2019", "2022", {}, "unplaceable", "ImageBuildMismatch"),
        ("linux", "amd", {}, "unpinned", "image-not-scheduled"),
        ("linux", "", {"nodeSelector": WINDOWS}, "unpinned", "image-conflict"),
        ("linux", "amd 2022", {"affinity": OPTS_OUT}, "ok", None),
        ("amd64", "amd arm", {"nodeSelector": LINUX}, "unpinned", "image-not-scheduled"),
        ("amd64", "amd", {"nodeSelector": LINUX}, "ok", None),
        ("linux", "amd arm odd", {"nodeSelector": LINUX}, "ok", None),
        ("2019", "2019 2022", {"nodeSelector": WINDOWS}, "unpinned", "image-not-scheduled"),
        ("2019", "2019 amd", {"nodeSelector": WINDOWS}, "ok", None),
    ],
)
def test_states(pods, image, nodes, fields, state, reason):
    (found,) = json.loads(pods(image, nodes, "-o", "json", **fields).stdout)["pods"]
    assert (found["state"], found["reason"]) == (state, reason)
    if reason:
        assert f"pods/{image}, which is built for " in found["message"]


def test_the_lines_to_add(pods):
    assert (
        pods("amd64", "amd arm 2022", nodeName="2022")
        .stdout.split("\n", 3)[3]
        .startswith(
            "  add to spec:\n"
            "    nodeSelector:\n"
            "      kubernetes.io/os: linux\n"
            "  add to each term of the required node affinity in spec:\n"
            "    - {key: kubernetes.io/arch, operator: NotIn, values: [arm64]}\n"
        )
    )
    conflict = pods("linux", "amd 2022", nodeName="2022", nodeSelector=WINDOWS).stdout
    assert "use images that are built for the nodes that it selects" in conflict


def test_one_pod_shows_its_images(pods):
    lines = pods("2019", "2019 2022", "--pod", "p").stdout.splitlines()
    assert any(line.endswith("pods/2019, built for windows/amd64 10.0.17763") for line in lines)
    assert "windows/amd64 10.0.20348   1       no     ImageBuildMismatch" in lines


def test_an_unread_image_is_named_and_counted(pods):
    done = pods("absent", "amd", nodeName="amd", nodeSelector=LINUX)
    assert "pods/absent, so it is not judged" in done.stderr
    assert done.stdout.endswith("1 ok; 1 image not read.\n")
    assert "pods/absent, which cannot be read: " in pods("absent", "amd", "--pod", "p").stdout
