"""`osfilter pods` with images, against a real registry."""

import json
import re

import pytest
import yaml
from images import run

LINUX = {"kubernetes.io/os": "linux"}
WINDOWS = {"kubernetes.io/os": "windows"}
RUNNING = {"phase": "Running", "containerStatuses": [{"name": "app", "state": {"running": {}}}]}
CRASHED = {
    "phase": "Running",
    "containerStatuses": [{"name": "app", "state": {"terminated": {"reason": "Error"}}}],
}
SCHEDULED = {"conditions": [{"type": "PodScheduled", "status": "True"}]}
POOL = {**LINUX, "pool": "a"}
NOT_SCHEDULED = ("unpinned", "image-not-scheduled")
DOUBTFUL = ("unpinned", "image-doubtful")
BUILT_FOR = dict.fromkeys(("amd64", "linux", "single", "armv7"), "linux/amd64") | {
    "2019": "windows/amd64"
}
EVERY_PLATFORM = "linux/amd64,linux/arm64,linux/s390x,windows/amd64"


def requiring(requirement):
    required = {"nodeSelectorTerms": [{"matchExpressions": [requirement]}]}
    return {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}}


OPTS_OUT = requiring({"key": "kubernetes.io/os", "operator": "Exists"})
KEPT_OFF_ARM = {
    "annotations": {"osfilter/excluded": "kubernetes.io/arch=arm64"},
    "affinity": requiring({"key": "kubernetes.io/arch", "operator": "NotIn", "values": ["arm64"]}),
}


def node(name, system, architecture, build=None):
    labels = {"kubernetes.io/os": system, "kubernetes.io/arch": architecture}
    labels |= {"kubernetes.io/hostname": name, "pool": "a"}
    labels |= {"node.kubernetes.io/windows-build": build} if build else {}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}}


NODES = {
    "amd": node("amd", "linux", "amd64"),
    "arm": node("arm", "linux", "arm64"),
    "tainted": node("tainted", "linux", "amd64")
    | {"spec": {"taints": [{"key": "control-plane", "effect": "NoSchedule"}]}},
    "odd": node("odd", "linux", "z80"),
    "2019": node("2019", "windows", "amd64", "10.0.17763"),
    "2022": node("2022", "windows", "amd64", "10.0.20348"),
}


@pytest.fixture(scope="module")
def pods(registry):
    """Runs it on one pod and the named nodes."""
    indexes = {
        "amd64": ["linux/amd64"],
        "linux": ["linux/amd64", "linux/arm64"],
        "2019": ["windows/amd64/10.0.17763.1"],
        "crossed": ["linux/arm64", "windows/amd64/10.0.20348.1"],
        "armv7": ["linux/amd64", "linux/arm/v7"],
    }
    pushed = {
        name: registry.put_index(f"pods/{name}", "latest", *each) for name, each in indexes.items()
    }
    pushed["single"] = registry.put_single("pods/single", "latest", "linux/amd64")

    def run_on(image, nodes, *flags, status=None, annotations=None, **spec):
        name = f"{registry.host}/pods/{image}"
        spec["containers"] = [{"name": "app", "image": name}]
        if status is RUNNING:
            container = RUNNING["containerStatuses"][0] | {
                "imageID": f"{name}@{pushed[image]['digest']}"
            }
            status = RUNNING | {"containerStatuses": [container]}
        metadata = {"name": "p", "annotations": annotations}
        pod = {"kind": "Pod", "metadata": metadata, "spec": spec, "status": status}
        dump = json.dumps([pod, *map(NODES.get, nodes.split())])
        return run("pods", "--registry-ca", registry.ca, *flags, "-", input=dump)

    return run_on


@pytest.mark.parametrize(
    ("image", "nodes", "fields", "state", "reason"),
    [
        ("linux", "2022", {"nodeName": "2022"}, "misplaced", "ImageOSMismatch"),
        ("amd64", "arm", {"nodeName": "arm"}, "misplaced", "ImageArchMismatch"),
        ("2019", "2022", {"nodeName": "2022"}, "misplaced", "ImageBuildMismatch"),
        ("amd64", "amd arm", {"nodeName": "arm", "status": RUNNING}, "ok", None),
        ("amd64", "amd arm", {"nodeName": "amd", "status": RUNNING}, *NOT_SCHEDULED),
        ("amd64", "arm", {"nodeName": "arm", "status": {"phase": "Succeeded"}}, "ok", None),
        ("2019", "2022", {}, "unplaceable", "image-conflict"),
        ("linux", "amd", {}, "ok", None),
        ("linux", "amd 2022", {}, *NOT_SCHEDULED),
        ("linux", "", {"nodeSelector": WINDOWS}, "unplaceable", "image-conflict"),
        ("linux", "amd 2022", {"affinity": OPTS_OUT}, *NOT_SCHEDULED),
        ("amd64", "amd arm", {"nodeSelector": LINUX}, *NOT_SCHEDULED),
        ("amd64", "amd", {"nodeSelector": LINUX}, "ok", None),
        ("linux", "amd arm odd", {"nodeSelector": LINUX}, "ok", None),
        ("2019", "2019 2022", {"nodeSelector": WINDOWS}, *NOT_SCHEDULED),
        ("2019", "2019 amd", {"nodeSelector": WINDOWS}, "ok", None),
        ("single", "amd arm", {"nodeSelector": POOL}, *NOT_SCHEDULED),
        ("single", "tainted arm", {"nodeSelector": POOL}, *DOUBTFUL),
        ("single", "", {"nodeSelector": POOL}, *DOUBTFUL),
        ("single", "tainted arm", {"nodeName": "arm"}, *DOUBTFUL),
        (
            "single",
            "tainted arm",
            {"nodeName": "arm", "status": CRASHED},
            "misplaced",
            "image-doubtful",
        ),
        ("single", "amd arm", {"nodeName": "arm"}, "misplaced", "ImageArchMismatch"),
        ("armv7", "amd arm", {}, *NOT_SCHEDULED),
        ("armv7", "tainted arm", {}, *DOUBTFUL),
    ],
)
def test_states(pods, image, nodes, fields, state, reason):
    (found,) = json.loads(pods(image, nodes, "-o", "json", **fields).stdout)["pods"]
    assert (found["state"], found["reason"]) == (state, reason)
    if reason:
        assert re.search(f"pods/{image} .* {BUILT_FOR[image]}", found["message"])


@pytest.mark.parametrize(
    ("image", "node_name", "platforms", "state", "reason", "words"),
    [
        ("2019", "2019", "windows/amd64:10.0.20348", "unplaceable", "image-conflict", "no others"),
        ("2019", "2019", "windows/amd64:10.0.17763", "ok", None, ""),
        ("amd64", "amd", "linux/amd64", "ok", None, ""),
        ("amd64", "arm", "linux/arm64", "ok", None, "probably emulated"),
        ("amd64", "arm", "linux/s390x", "unplaceable", "image-conflict", "built for linux/amd64"),
        (
            "single",
            "amd",
            "nodes",
            "unpinned",
            "image-not-scheduled",
            "replacement: linux/arm64 and",
        ),
    ],
)
def test_a_running_pod_in_the_cluster_to_come(
    pods, image, node_name, platforms, state, reason, words
):
    flags = ("-ojson", "--platforms", platforms)
    done = pods(image, "amd arm 2019", *flags, nodeName=node_name, status=RUNNING)
    (found,) = json.loads(done.stdout)["pods"]
    assert (found["state"], found["reason"]) == (state, reason)
    assert words in (found["message"] or "")


@pytest.mark.parametrize("image", ["amd64", "linux", "2019", "crossed", "single"])
def test_the_lines_to_add_mend_every_listed_platform(pods, image):
    flags = ("--platforms", EVERY_PLATFORM, "--fail-on=unpinned")
    before = pods(image, "", *flags)
    assert before.returncode == 1 and " nodes cannot run its images" in before.stdout
    lines = before.stdout.split("  add to spec:\n")[1].split("  then delete")[0]
    after = pods(image, "", *flags, **yaml.safe_load(lines))
    assert after.returncode == 0, after.stdout


def test_a_doubtful_image_is_the_likely_cause_of_a_crash(pods, tmp_path):
    def why(*flags, node_name="arm", status=CRASHED, nodes="amd arm"):
        fields = {"nodeName": node_name, "nodeSelector": POOL, "status": status}
        return pods("single", nodes, "--pod=p", *flags, **fields).stdout

    assert "misplaced [image-doubtful]" in why()
    assert "give --neutral-label pool or --trust-single-manifests" in why()
    assert "kubernetes.io/arch: amd64\n" in why()
    assert "misplaced [ImageArchMismatch]" in why("--trust-single-manifests")
    assert "misplaced" not in why(node_name="amd")
    settled = why(node_name="amd", status=RUNNING)
    assert "unpinned [image-not-scheduled]" in settled and "kubernetes.io/arch: amd64\n" in settled
    assert re.search(r"linux/arm64 +1 +no +image in doubt, and another node surely fits", settled)
    healthy = why(node_name="tainted", status=RUNNING, nodes="tainted arm")
    assert "unpinned [image-doubtful]" in healthy and "is in doubt on linux/arm64" in healthy
    assert re.search(r"linux/arm64 +1 +maybe +image-doubtful", healthy)
    assert "select the platform that the image really runs on" in healthy

    log = tmp_path / "default_p_app.log"
    log.write_text("cannot reach the database\n")
    assert "misplaced" not in why("--logs", tmp_path)
    log.write_text("exec /app: exec format error\n")
    assert "[ExecFormatError]" in (both := why("--logs", tmp_path)) and "image-doubtful" in both


def test_the_lines_to_add(pods):
    assert (
        "  add to spec:\n"
        "    nodeSelector:\n"
        "      kubernetes.io/os: linux\n"
        "      kubernetes.io/arch: amd64\n"
    ) in pods("amd64", "amd arm 2022", nodeName="2022", status=SCHEDULED).stdout
    assert (
        "operator: NotIn, values: [s390x]}\n"
        in pods("linux", "", "--platforms", EVERY_PLATFORM).stdout
    )
    conflict = pods(
        "linux", "amd 2022", nodeName="2022", nodeSelector=WINDOWS, status=SCHEDULED
    ).stdout
    assert "build the image for a platform that the pod selects, or use another image\n" in conflict


def test_the_image_and_the_node_are_named_in_one_sentence(pods):
    sentence = "pods/amd64 is for linux/amd64, and the node is linux/arm64 ["
    assert sentence in pods("amd64", "amd arm", nodeName="arm").stdout
    emulated = pods("amd64", "amd arm", "--pod=p", nodeName="arm", status=RUNNING).stdout
    assert sentence[:-2] in emulated and "it runs, probably emulated: " in emulated


@pytest.mark.parametrize(
    ("image", "heading"),
    [("amd64", "where an image does not fit"), ("armv7", "With an image in doubt")],
)
def test_a_pod_that_runs_where_its_image_may_not_is_named(pods, image, heading):
    fields = {"nodeName": "arm", "status": RUNNING}
    assert f"{heading}:\n  Pod p on arm\n" in pods(image, "amd arm", **fields).stdout
    why = pods(image, "amd arm", "--pod=p", **fields).stdout
    assert "fits linux/amd64\n           is seen to run on linux/arm64\n" in why


@pytest.mark.parametrize("flags", [[], ["--pod=p"]], ids=str)
@pytest.mark.parametrize(
    "fields", [{}, {"nodeName": "arm", "status": SCHEDULED}, {"nodeSelector": LINUX}], ids=str
)
def test_a_cluster_with_no_windows_hears_only_of_architectures(pods, flags, fields):
    done = pods("amd64", "amd arm", *flags, **fields)
    assert "kubernetes.io/arch: amd64\n" in done.stdout
    assert "windows" not in (done.stdout + done.stderr).lower()


@pytest.mark.parametrize("added", [{}, KEPT_OFF_ARM], ids=["as written", "after the webhook"])
def test_a_pod_that_is_tied_to_a_node_needs_another_image(pods, added):
    tied = {"kubernetes.io/hostname": "arm"}
    done = pods("amd64", "amd arm", nodeSelector=tied, **added)
    assert done.returncode == 1 and "  unplaceable: p\n" in done.stdout
    assert "or use another image\n" in done.stdout and "add to" not in done.stdout
    why = pods("amd64", "amd arm", "--pod=p", nodeSelector=tied, **added).stdout
    assert "Listed:    selects no node of linux/amd64\n" in why


@pytest.mark.parametrize("flags", [[], ["--pod=p"]], ids=str)
def test_no_selector_is_advised_to_a_pod_that_names_its_node(pods, flags):
    done = pods("linux", "amd 2022", *flags, nodeName="2022")
    assert done.returncode == 1 and "its image cannot run on that node" in done.stdout
    assert "its spec.nodeName puts it" in done.stdout and "add to" not in done.stdout


NO_CONFIG = "ErrImagePull", "get image config descriptor: content digest sha256:1: not found"
NO_SNAPSHOT = "CreateContainerError", "parent snapshot sha256:1 does not exist"


@pytest.mark.parametrize(
    ("error", "image", "node_name", "answer"),
    [
        (NO_CONFIG, "armv7", "arm", "misplaced [image-doubtful]: its image is likely not"),
        (NO_CONFIG, "linux", "arm", "failing: nothing shows"),
        (NO_CONFIG, "absent", "arm", "not explained: its images were not read"),
        (NO_SNAPSHOT, "single", "2022", "misplaced [ImageOSMismatch]"),
        (NO_SNAPSHOT, "single", "amd", "failing: nothing shows"),
    ],
)
def test_an_error_with_other_causes_needs_the_image_to_bear_it_out(
    pods, error, image, node_name, answer
):
    waiting = dict(zip(("reason", "message"), error))
    status = {"containerStatuses": [{"name": "app", "state": {"waiting": waiting}}]}
    said = pods(image, "amd arm 2022", "--pod=p", nodeName=node_name, status=status).stdout
    assert said.startswith(answer)


def test_one_pod_shows_its_images(pods):
    lines = pods("2019", "2019 2022", "--pod", "p").stdout.splitlines()
    assert any(line.endswith("pods/2019, built for windows/amd64 10.0.17763") for line in lines)
    assert "windows/amd64 10.0.20348   1       no     ImageBuildMismatch" in lines


def test_an_unread_image_is_named_and_counted(pods):
    done = pods("absent", "amd", "--require-images=false", nodeName="amd", nodeSelector=LINUX)
    assert "pods/absent, so it is not judged" in done.stderr
    assert "1 ok; 1 with an image that was not judged; 1 image not read.\n" in done.stdout
    assert done.returncode == 0
    done = pods("absent", "amd", nodeName="amd", nodeSelector=LINUX)
    assert done.returncode == 2 and done.stderr.count("cannot read") == 1
    assert "1 ok; 1 with an image that was not judged; 1 image not read.\n" in done.stdout
    assert "pods/absent was not read" in pods("absent", "amd", "-ojson").stdout
    assert "pods/absent, which cannot be read: " in pods("absent", "amd", "--pod", "p").stdout


def test_a_pod_that_runs_where_it_rules_out_the_stated_architecture_settles_the_doubt(pods):
    def why(**fields):
        selector = {"kubernetes.io/os": "linux", "kubernetes.io/arch": "arm64"}
        return pods("single", "amd arm", "--pod=p", nodeSelector=selector, **fields).stdout

    assert "unpinned [image-doubtful]" in why(status={"phase": "Pending"})
    assert why(nodeName="arm", status=RUNNING).startswith("in doubt: it runs, but ")


def test_a_bound_pod_is_not_blamed_for_what_the_webhook_added():
    pod = {
        "kind": "Pod",
        "metadata": {"name": "p", "annotations": KEPT_OFF_ARM["annotations"]},
        "spec": {"nodeName": "amd", "affinity": KEPT_OFF_ARM["affinity"]},
    }
    said = run("pods", "--platforms=linux/arm64", "-", input=json.dumps(pod)).stdout
    assert "webhook keeps it off linux/arm64" in said
    assert "so that the webhook judges it anew" in said and "what it asks for" not in said


def test_an_unread_image_of_its_replacement_is_not_called_ok(registry):
    def spec(image):
        return {"containers": [{"name": "app", "image": image}]}

    owner = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "d"}
    pod = {"kind": "Pod", "metadata": {"name": "p", "ownerReferences": [owner]}, "status": RUNNING}
    pod["spec"] = spec(registry.push("pods/before", "linux/amd64")) | {"nodeName": "amd"}
    template = {"spec": spec("${IMAGE}")}
    daemon_set = owner | {"metadata": {"name": "d"}, "spec": {"template": template}}
    dump = json.dumps([pod, daemon_set, NODES["amd"]])
    done = run("pods", "--registry-ca", registry.ca, "--pod=p", "-", input=dump)
    assert done.stdout.startswith("partly judged: ")
