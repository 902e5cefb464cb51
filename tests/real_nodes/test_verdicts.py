"""Each verdict, against what the kubelet and containerd do with a pod that is put on their node."""

import json

import pytest
from guests import ARCHITECTURES
from rig import tools
from rig.objects import ARCH_LABEL, BUILD_LABEL, NODES, OS_LABEL, PODS, affinity, match, pod, using
from rig.registry import platform
from runnable_images import image
from workloads import (
    BAD_FORMAT,
    LIGHT,
    NO_CONTENT,
    NO_MATCH,
    RAN,
    SKIP,
    outcome,
    remove_workloads,
    runnable_pod,
)

ROWS = {
    "1-sysctls": {
        "securityContext": {"sysctls": [{"name": "kernel.shm_rmid_forced", "value": "1"}]}
    },
    "2-label-linux": {"labels": {OS_LABEL: "linux"}},
    "2-label-windows": {"labels": {OS_LABEL: "windows"}},
    "2-label-capital": {"labels": {OS_LABEL: "Linux"}},
    "2-label-empty": {"labels": {OS_LABEL: ""}},
    "2-before-3": {"labels": {OS_LABEL: "windows"}, "os": "windows"},
    "3-linux": {"os": "linux"},
    "3-windows": {"os": "windows"},
    "3-before-4": {"os": "windows", "nodeSelector": {OS_LABEL: "windows"}},
    "4-windows": {"nodeSelector": {OS_LABEL: "windows"}},
    "4-arm64": {"nodeSelector": {OS_LABEL: "linux", ARCH_LABEL: "arm64"}},
    "4-beta-amd64": {"nodeSelector": {"beta.kubernetes.io/arch": "amd64"}},
    "4-not-arm64": {"affinity": affinity([match(ARCH_LABEL, "NotIn", "arm64")])},
    "4-build": {"affinity": affinity([match(BUILD_LABEL, "Exists")])},
    "4-either-term": {
        "affinity": affinity([match(OS_LABEL, "In", "windows")], [match(ARCH_LABEL, "In", "arm64")])
    },
    "4-empty-term": {"affinity": affinity([])},
    "5-pod-resources": {"resources": {"limits": {"memory": "64Mi"}}},
}

# A verdict, and what the node did.
FITS = ("Fits", RAN)
NOT_PULLED = ("ImageArchMismatch", NO_MATCH)
CRASHES = ("ImageArchMismatch", BAD_FORMAT)
# On the amd64 node, and on the arm64 one.
AGREEMENTS = {
    "index-of-both": (FITS, FITS),
    "docker-list": (FITS, FITS),
    "index-of-one": (FITS, NOT_PULLED),
    "attested": (NOT_PULLED, FITS),
    "nested": (NOT_PULLED, FITS),
    "bare-entry": (FITS, NOT_PULLED),
    "index-386": (FITS, NOT_PULLED),
    "index-windows": (("ImageOSMismatch", NO_MATCH),) * 2,
    "single": (FITS, CRASHES),
    "single-docker": (CRASHES, FITS),
}
# docs/rule.md names each of these.
DIFFERENCES = {
    "fallback": (FITS, ("Fits", NO_CONTENT)),
    "index-v3": (("Fits", NO_MATCH), NOT_PULLED),
    "index-wasm": (("Fits", NO_MATCH),) * 2,
    "false-entry": (NOT_PULLED, ("Fits", BAD_FORMAT)),
    "false-single": (("Fits", BAD_FORMAT), ("ImageArchMismatch", RAN)),
    "false-single-arm64": (("Fits", BAD_FORMAT), FITS),
    "false-windows": (("ImageOSMismatch", RAN), ("ImageOSMismatch", BAD_FORMAT)),
}
# A node runs the first, and does not pull the others.
DOUBTS = {"index-386": "fallback", "fallback": "fallback", "index-v3": "processor"}
SHAPES = {**AGREEMENTS, **DIFFERENCES}


def push_shapes(registry):
    def entry(name, architecture, claim=""):
        return registry.put_runnable(name, None, architecture, claim)

    def index_of(name, *arguments):
        registry.put_index(name, "1", entry(name, *arguments))

    registry.push_runnable("index-of-both", *ARCHITECTURES)
    registry.push_runnable("docker-list", *ARCHITECTURES, form="docker")
    index_of("index-of-one", "amd64")
    registry.put_index("attested", "1", entry("attested", "arm64"), "unknown/unknown")
    registry.put_index("nested", "1", registry.put_index("nested", None, entry("nested", "arm64")))
    bare = entry("bare-entry", "amd64")
    del bare["platform"]
    registry.put_index("bare-entry", "1", bare)
    # These hold a 64-bit program, so they show which entry is pulled and not what a CPU runs.
    index_of("index-386", "amd64", "linux/386")
    registry.push_with_fallback("fallback")
    index_of("index-v3", "amd64", "linux/amd64/v3")
    index_of("index-windows", "amd64", "windows/amd64/10.0.20348.1")
    index_of("index-wasm", "amd64", "wasip1/wasm")
    registry.put_runnable("single", "1", "amd64")
    registry.put_runnable("single-docker", "1", "arm64", form="docker")

    false_entry = {**entry("false-entry", "amd64"), "platform": platform("linux/arm64")}
    registry.put_index("false-entry", "1", false_entry)
    registry.put_runnable("false-single", "1", "arm64", "linux/amd64")
    registry.put_runnable("false-single-arm64", "1", "arm64", "linux/amd64")
    registry.put_runnable("false-windows", "1", "amd64", "windows/amd64/10.0.20348.1")


def verdict(cluster, judged, node, *flags):
    node = cluster.write("node.json", cluster.call("GET", f"{NODES}/{node}"))
    done = tools.run("osfilter", "filter", "-ojson", *flags, "-", node, stdin=json.dumps(judged))
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    assert not any(each["error"] for each in report["images"])
    return report["nodes"][0]["reason"]


@pytest.fixture(scope="module")
def rows(cluster):
    for node in ARCHITECTURES:
        for row, fields in ROWS.items():
            placed = runnable_pod(f"{row}-{node}", nodeName=node, **fields)
            placed["metadata"]["labels"] = {**placed["metadata"]["labels"], **SKIP}
            cluster.call("POST", PODS, placed)
    yield
    remove_workloads(cluster)


@pytest.fixture(scope="module")
def shapes(cluster, registry):
    """One pod on each node, with a container of each shape. They start or fail one by one."""
    push_shapes(registry)
    containers = [{"name": shape, "image": image(shape)} for shape in SHAPES]
    for node in ARCHITECTURES:
        fields = {"nodeName": node, "restartPolicy": "Never", "labels": SKIP, **LIGHT}
        cluster.call("POST", PODS, pod(f"shapes-{node}", containers=containers, **fields))
    yield
    remove_workloads(cluster)


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("node", ARCHITECTURES)
def test_the_reason_is_the_kubelets(cluster, rows, node, row):
    reason = verdict(cluster, runnable_pod(row, **ROWS[row]), node, "--images=false")
    assert outcome(cluster, f"{row}-{node}") == (RAN if reason == "Fits" else reason)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("node", ARCHITECTURES)
def test_an_images_verdict_and_what_containerd_did(cluster, registry, shapes, node, shape):
    judged = pod(shape, containers=[{"name": "app", "image": image(shape)}])
    flags = [f"--registry-ca={registry.ca}"]
    seen = (verdict(cluster, judged, node, *flags), outcome(cluster, f"shapes-{node}", shape))
    assert seen == SHAPES[shape][ARCHITECTURES.index(node)]


@pytest.mark.parametrize("shape", [*DOUBTS, "index-of-both", "index-of-one"])
def test_an_image_that_a_runtime_may_not_pull_is_in_doubt(registry, shapes, shape):
    judged = json.dumps(pod(shape, containers=using(image(shape))))
    flags = "--platforms=linux/amd64,linux/arm64", f"--registry-ca={registry.ca}"
    done = tools.run("osfilter", "check", "-ojson", *flags, "-", stdin=judged)
    (workload,) = json.loads(done.stdout)["workloads"]
    assert workload["images"][0]["doubt"] == DOUBTS.get(shape)
    assert ("image-doubtful" in [f["rule"] for f in workload["findings"]]) == (shape in DOUBTS)


def test_the_nodes_run_two_versions_of_containerd(cluster):
    runtimes = {
        each["metadata"]["name"]: each["status"]["nodeInfo"]["containerRuntimeVersion"]
        for each in cluster.items(NODES)
    }
    assert runtimes["amd64"].startswith("containerd://1.6.")
    assert runtimes["arm64"].startswith("containerd://2.")
