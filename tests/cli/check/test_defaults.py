"""What `check` and `pin` make of doubts, of Nodes in the input and of the assumed list."""

import json
from pathlib import Path

import pytest
import yaml
from images import run
from rig import objects
from rig.objects import ARCH_LABEL, OS_LABEL

FAULTS = Path(__file__).parents[2] / "data/faults"
LINUXES = "--platforms=linux/amd64,linux/arm64"
SPELLED_OUT = f"{LINUXES},windows/amd64"
POOL = {"karpenter.sh/nodepool": "general"}
TAINTED = {"taints": [{"key": "node-role.kubernetes.io/control-plane", "effect": "NoSchedule"}]}


@pytest.fixture(scope="module")
def mirror(registry):
    registry.push("amd64-index", "linux/amd64")
    registry.push("amd64-and-v7", "linux/amd64", "linux/arm/v7")
    registry.put_single("amd64-single", "1", "linux/amd64")
    registry.put_single("ltsc2019-single", "1", "windows/amd64/10.0.17763.1")
    return f"--registry-mirror=registry.example={registry.url}", f"--registry-ca={registry.ca}"


@pytest.fixture
def judge(mirror, tmp_path):
    def status_rules_platforms_and_added_labels(manifest, *flags):
        """What `--fix` writes, `pin` must write too, but for the comment."""
        path = tmp_path / "a.yaml"
        path.write_text(manifest)
        done = run("check", *mirror, "-ojson", *flags, path)
        (workload,) = json.loads(done.stdout)["workloads"]
        run("check", *mirror, "--fix", *flags, path)
        unmarked = path.read_text().replace(" # osfilter: from its images", "")
        assert run("pin", *mirror, *flags, input=manifest).stdout == unmarked
        added = dict(selector(path.read_text()).items() - selector(manifest).items())
        rules = [finding["rule"] for finding in workload["findings"]]
        return done.returncode, rules, workload["platforms"], added

    return status_rules_platforms_and_added_labels


def selector(manifest):
    spec = next(yaml.safe_load_all(manifest))["spec"]
    return spec.get("template", {"spec": spec})["spec"].get("nodeSelector", {})


def pod(image, **spec):
    containers = objects.using(f"registry.example/{image}:1")
    return yaml.safe_dump(objects.pod("p", containers=containers, **spec))


def node(name, architecture, labels=(), spec=None):
    made = objects.node(name, "linux")
    made["metadata"]["labels"].update(labels, **{ARCH_LABEL: architecture})
    return yaml.safe_dump({"kind": "Node", "spec": spec, **made}, explicit_start=True)


@pytest.mark.parametrize("platforms", [LINUXES, "--platforms=nodes,linux/amd64,linux/arm64"])
@pytest.mark.parametrize(
    ("amd64_node", "rule", "added"),
    [
        (node("amd-1", "amd64", POOL), "image-not-scheduled", {ARCH_LABEL: "amd64"}),
        (node("amd-1", "amd64"), "image-doubtful", {}),
        (node("amd-1", "amd64", POOL, TAINTED), "image-doubtful", {}),
        (node("amd-1", "amd64", POOL, {"unschedulable": True}), "image-doubtful", {}),
    ],
    ids=["open", "of another pool", "tainted", "cordoned"],
)
def test_only_an_open_node_settles_a_pools_doubt(judge, platforms, amd64_node, rule, added):
    manifest = (FAULTS / "pool.yaml").read_text() + node("arm-1", "arm64", POOL) + amd64_node
    assert judge(manifest, platforms) == (1, [rule], ["linux/amd64"], added)


def test_from_files_alone_a_pools_doubt_is_an_error(judge):
    manifest = (FAULTS / "pool.yaml").read_text()
    assert judge(manifest, LINUXES) == (1, ["image-doubtful"], ["linux/amd64"], {})


def test_the_assumed_list_is_judged_and_said_but_gives_no_architecture(judge, mirror):
    manifest = pod("amd64-index", nodeSelector={OS_LABEL: "linux"})
    found = 1, ["image-not-scheduled"], ["linux/amd64"]
    assert judge(manifest) == (*found, {})
    assert judge(manifest, SPELLED_OUT) == (*found, {ARCH_LABEL: "amd64"})
    said = run("check", *mirror, "-", input=manifest).stdout
    assert "assumed to have linux/amd64, linux/arm64 and windows/amd64" in said
    assert "an architecture only for platforms that are given" in said


@pytest.mark.parametrize(
    ("flags", "spec", "nodes", "rule", "added"),
    [
        ([], {}, "", "image-doubtful", {}),
        ([LINUXES], {}, "", "image-doubtful", {}),
        ([LINUXES], {}, node("amd-1", "amd64"), "image-not-scheduled", {ARCH_LABEL: "amd64"}),
        ([LINUXES], {ARCH_LABEL: "arm64"}, node("amd-1", "amd64"), "image-doubtful", {}),
    ],
    ids=["assumed", "listed", "with a Node", "selected"],
)
def test_an_arm_v7_entry_is_never_clean_for_arm64(judge, flags, spec, nodes, rule, added):
    manifest = pod("amd64-and-v7", nodeSelector={OS_LABEL: "linux", **spec}) + nodes
    assert judge(manifest, *flags) == (1, [rule], [] if spec else ["linux/amd64"], added)


def test_a_pod_tied_to_a_node_that_cannot_run_it_gets_no_selector(judge, mirror):
    manifest = (FAULTS / "tied-to-a-node.yaml").read_text()
    manifest += node("arm-1", "arm64") + node("amd-1", "amd64")
    status, rules, _, added = judge(manifest, "--platforms=nodes")
    assert (status, rules, added) == (1, ["image-conflict"], {})
    assert "add to" not in run("check", *mirror, "--platforms=nodes", "-", input=manifest).stdout


@pytest.mark.parametrize("labels", [{}, {OS_LABEL: "windows"}, {OS_LABEL: "windows", **POOL}])
def test_a_runtime_class_gets_one_answer_whether_or_not_the_list_is_spelled_out(judge, labels):
    of_class = {"metadata": {"name": "c"}, "scheduling": {"nodeSelector": labels}}
    manifest = pod("ltsc2019-single", runtimeClassName="c", nodeSelector={OS_LABEL: "windows"})
    manifest += yaml.safe_dump({"kind": "RuntimeClass", **of_class}, explicit_start=True)
    answer = judge(manifest)
    assert answer == judge(manifest, SPELLED_OUT)
    assert (answer[0], answer[2]) == (1, ["windows/amd64:10.0.17763"])


def test_a_platform_beside_nodes_is_guarded_too(judge):
    manifest = pod("amd64-index") + node("amd-1", "amd64")
    assert judge(manifest, "--platforms=nodes") == (0, [], ["linux/amd64"], {})
    assert judge(manifest, "--platforms=nodes,linux/arm64") == (
        1,
        ["image-not-scheduled"],
        ["linux/amd64"],
        {ARCH_LABEL: "amd64"},
    )


@pytest.mark.parametrize(("flags", "status"), [([], 2), (["--require-images=false"], 0)])
def test_sarif_tells_of_an_image_that_was_not_read(mirror, flags, status):
    pod = "kind: Pod\nspec: {containers: [image: registry.example/absent:1]}"
    done = run("check", *mirror, LINUXES, "-osarif", *flags, "-", input=pod)
    (invocation,) = json.loads(done.stdout)["runs"][0]["invocations"]
    assert (done.returncode, invocation["executionSuccessful"]) == (status, status == 0)
    (notification,) = invocation["toolExecutionNotifications"]
    assert "registry.example/absent:1: the registry has no such" in notification["message"]["text"]
