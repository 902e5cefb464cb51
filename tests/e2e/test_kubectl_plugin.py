"""What `kubectl osfilter` reports, when the real kubectl finds and runs it."""

import json
import os

from rig import objects
from rig.kubelet_logs import serving_logs
from rig.objects import OS_LABEL, pod, workload
from rig.process import wait_for
from rig.statuses import NO_MATCH, add_failing_pod, crash, fail_to_pull, states

EXEC_FORMAT = "exec /busybox: exec format error"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def add_arm_node(cluster):
    node = objects.node("linux-arm", "linux")
    node["metadata"]["labels"]["kubernetes.io/arch"] = "arm64"
    cluster.create(objects.NODES, [node])


def add_replicas(cluster, **nodes):
    owner = {"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "db", "uid": "u"}
    for name, node in nodes.items():
        replica = pod(name)
        replica["metadata"]["ownerReferences"] = [owner]
        cluster.create(objects.PODS, [replica])
        binding = {"metadata": {"name": name}, "target": {"name": node}}
        cluster.call("POST", f"{objects.PODS}/{name}/binding", binding)


def test_pods_and_why_on_what_the_scheduler_did(cluster, plugin):
    cluster.call(
        "PATCH",
        f"{objects.NODES}/windows-0",
        {"spec": {"taints": [{"key": "os", "effect": "NoSchedule"}]}},
    )
    cluster.start_scheduler()
    add_failing_pod(cluster)
    cluster.schedule(
        [pod("iis", "windows"), pod("lucky"), pod("fine", nodeSelector={OS_LABEL: "linux"})]
    )
    cluster.create(
        objects.PODS,
        [
            pod("tainted", nodeSelector={OS_LABEL: "windows"}),
            pod("arm", nodeSelector={"kubernetes.io/arch": "arm64"}),
        ],
    )
    wait_for(
        "the scheduler's message",
        lambda: cluster.call("GET", f"{objects.PODS}/tainted")["status"].get("conditions"),
    )

    assert states(plugin("pods", "-A", "-o", "json", status=1)) == {
        "web": "misplaced",
        "iis": "misplaced",
        "arm": "unplaceable",
        "lucky": "unpinned",
        "fine": "ok",
        "tainted": "ok",
    }
    assert f"{OS_LABEL}: windows\n" in plugin("why", "iis", status=1).stdout
    assert NO_MATCH in plugin("why", "--default-os", "linux", "pod/web", status=1).stdout
    why = plugin("why", "default/tainted").stdout
    assert "nothing shows that the platform is the trouble" in why
    assert "the scheduler says: Unschedulable: 0/2 nodes are available" in why


def test_getting_to_zero_with_real_controllers(cluster, plugin):
    linux = {"matchExpressions": [{"key": OS_LABEL, "operator": "In", "values": ["linux"]}]}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [linux]}}
    cluster.start_controllers()
    cluster.create(
        objects.DAEMON_SETS, [workload("DaemonSet", "cni", affinity={"nodeAffinity": required})]
    )
    cluster.create(objects.DEPLOYMENTS, [workload("Deployment", "api", "linux")])
    wait_for("two pods", lambda: len(cluster.placements()) == 2)

    plugin("pods")
    report = plugin("pods", "-A", "--fail-on", "unpinned", status=1).stdout
    assert "\nDeployment default/api\n" in report and "cni" not in report
    assert "Deployment default/api" in plugin("check", "-A", status=1).stdout

    template = {"spec": {"nodeSelector": {OS_LABEL: "linux"}}}
    change = {"template": template, "strategy": {"type": "Recreate", "rollingUpdate": None}}
    old = next(name for name in cluster.placements() if name.startswith("api"))
    cluster.call("PATCH", f"{objects.DEPLOYMENTS}/api", {"spec": change})
    wait_for("the old pod to go", lambda: old not in cluster.placements())
    wait_for("the new pod", lambda: len(cluster.placements()) == 2)
    assert "0 unpinned, 2 ok" in plugin("pods", "-A", "--fail-on=unpinned").stdout
    plugin("check", "-A")


def test_why_takes_the_os_from_the_owners_other_pods(cluster, plugin):
    add_replicas(cluster, a="linux-0", b="windows-0")
    fail_to_pull(cluster, "b")
    assert f"{OS_LABEL}: <linux or windows>\n" in plugin("why", "b", status=1).stdout
    cluster.call("PATCH", f"{objects.PODS}/a/status", {"status": {"phase": "Running"}})
    assert f"{OS_LABEL}: linux\n" in plugin("why", "b", status=1).stdout


def test_why_knows_a_node_that_the_author_chose(cluster, plugin):
    add_failing_pod(cluster)
    why = plugin("why", "web", status=1).stdout
    assert "its spec.nodeName puts it on that node" in why and "add to" not in why


def test_logs_are_read_once_for_each_owner_and_platform(cluster, plugin):
    add_arm_node(cluster)
    add_replicas(cluster, a="linux-arm", b="linux-arm", c="linux-0")
    cluster.create(objects.PODS, [pod("lost", nodeName="linux-0")])
    for name in ("a", "b", "c", "lost"):
        crash(cluster, name, is_waiting=name != "c")

    with serving_logs(cluster) as kubelet:
        runtime, application = f"{EXEC_FORMAT}\n".encode(), b"password=1\n" * 10000
        kubelet.logs = {"a": runtime, "b": runtime, "c": application + runtime}
        done = plugin("pods", "-ojson", "--platforms=nodes", status=1)
        assert states(done) == {
            "a": "misplaced",
            "b": "misplaced",
            "c": "unpinned",
            "lost": "unpinned",
        }
        assert EXEC_FORMAT in done.stdout and "password" not in done.stdout
        assert "cannot read the log of default/lost" in done.stderr
        assert done.stdout.count('"unexplained": true') == 1
        asked = [(name, query.get("previous")) for name, query in kubelet.requests]
        assert sorted(asked) == [("a", "true"), ("c", None), ("lost", "true")]

        why = plugin("why", "b", status=1).stdout
        assert f"the log of container app starts: {EXEC_FORMAT}\n" in why
        assert "kubernetes.io/arch: amd64\n" in why


def test_why_takes_a_workload_as_kubectl_does(cluster, plugin):
    cluster.start_controllers()
    cluster.create(objects.DEPLOYMENTS, [workload("Deployment", "web")])
    (name,) = wait_for("its pod", cluster.placements)
    for arguments in (
        ["deploy/web", "--images=false"],
        ["deployments.apps", "web"],
        ["-An", "other", "deploy/web"],
        ["--", f"po/{name}"],
    ):
        assert f"Pod:       default/{name}\n" in plugin("why", *arguments).stdout
    assert 'deployments.apps "ghost" not found' in plugin("why", "deploy/ghost", status=2).stderr

    cluster.add_namespace("deploy")
    cluster.create("/api/v1/namespaces/deploy/pods", [pod("web"), pod("help")])
    assert "Pod:       deploy/web\n" in plugin("why", "deploy/web").stdout
    assert "Pod:       deploy/help\n" in plugin("why", "help", "-n", "deploy").stdout


def test_the_platforms_are_passed_on_or_fetched(cluster, plugin):
    cluster.create(
        objects.PODS, [pod("iis", nodeName="windows-0", nodeSelector={OS_LABEL: "windows"})]
    )
    assert states(plugin("pods", "--platforms", "nodes", "-ojson")) == {"iis": "ok"}
    retired = plugin("pods", "--platforms=linux/amd64", "-ojson", status=1)
    assert states(retired) == {"iis": "unplaceable"}
    cluster.create(
        objects.DEPLOYMENTS, [workload("Deployment", "iis", nodeSelector={OS_LABEL: "windows"})]
    )
    plugin("check", "--platforms", "nodes")
    assert "no-platform" in plugin("check", "--platforms", "linux/amd64", status=1).stdout
    assert "is not in --platforms" in plugin("nodes", "--platforms", "linux/amd64", status=1).stdout


def test_the_list_is_the_nodes_unless_one_is_given(cluster, plugin):
    cluster.call("DELETE", f"{objects.NODES}/windows-0")
    add_arm_node(cluster)
    cluster.create(objects.PODS, [pod("web", nodeName="linux-0")])
    for command in (["pods", "--fail-on=unpinned"], ["why", "web"], ["check", "--fail-on=warning"]):
        done = plugin(*command)
        assert "<linux or windows>" not in done.stdout and "assumed" not in done.stderr
    listed = plugin("pods", "--platforms=linux/amd64,windows/amd64", "-ojson")
    assert states(listed) == {"web": "unpinned"}


def test_check_reads_a_file_of_settings_only_if_it_is_named(cluster, plugin, tmp_path):
    cluster.create(objects.PODS, [pod("web")])
    (tmp_path / ".osfilter.yaml").write_text("ignore: [os-unpinned]")
    assert "[os-unpinned]" in plugin("check", "--fail-on=warning", status=1).stdout
    plugin("check", "--fail-on=warning", "--config", ".osfilter.yaml")


def test_a_daemon_sets_runtime_class_is_fetched(cluster, plugin):
    scheduling = {"nodeSelector": {OS_LABEL: "linux"}}
    runtime_class = {"metadata": {"name": "sandbox"}, "handler": "runsc", "scheduling": scheduling}
    cluster.create(objects.RUNTIME_CLASSES, [runtime_class])
    cluster.start_controllers()
    cluster.create(objects.DAEMON_SETS, [workload("DaemonSet", "cni", runtimeClassName="sandbox")])
    wait_for("two pods", lambda: len(cluster.placements()) == 2)
    assert "RuntimeClass sandbox keeps them Pending" in plugin("pods", status=1).stdout


def test_check_reads_custom_kinds_that_make_pods(cluster, plugin):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    definition = {
        "group": "keda.sh",
        "scope": "Namespaced",
        "names": {"plural": "scaledjobs", "kind": "ScaledJob", "shortNames": ["sj"]},
        "versions": [{"name": "v1alpha1", "served": True, "storage": True, "schema": schema}],
    }
    cluster.create(CRDS, [{"metadata": {"name": "scaledjobs.keda.sh"}, "spec": definition}])
    path = "/apis/keda.sh/v1alpha1/namespaces/default/scaledjobs"
    wait_for("the kind", lambda: "scaledjobs" in cluster.run("kubectl", "api-resources"))
    spec = {"jobTargetRef": {"template": {"spec": pod("", "windows")["spec"]}}}
    job = {"apiVersion": "keda.sh/v1alpha1", "kind": "ScaledJob", "metadata": {"name": "import"}}
    cluster.create(path, [job | {"spec": spec}])
    try:
        done = plugin("check", status=1)
        assert "<stdin>" not in "".join(
            plugin("check", "-o", form, status=1).stdout for form in ("json", "sarif")
        )
        assert "no pod of default/ScaledJob/import" in plugin("why", "sj/import", status=2).stderr
    finally:
        cluster.call("DELETE", f"{CRDS}/scaledjobs.keda.sh")
        wait_for("the kind to go", lambda: not cluster.has(f"{CRDS}/scaledjobs.keda.sh"))
    assert "ScaledJob default/import" in done.stdout and "<stdin>" not in done.stdout
    assert "jobs, pods, scaledjobs.keda.sh;" in done.stderr


def test_nodes(plugin):
    report = json.loads(plugin("nodes", "-ojson", "-l", f"{OS_LABEL}=linux").stdout)
    assert [node["name"] for node in report["nodes"]] == ["linux-0"]


def test_a_login_made_of_flags_reaches_kubectl(cluster, plugin):
    add_failing_pod(cluster)
    config = json.loads(cluster.run("kubectl", "config", "view", "--raw", "-o", "json"))
    server, token = config["clusters"][0]["cluster"]["server"], config["users"][0]["user"]["token"]
    login = ("--kubeconfig", os.devnull, "-s", server, "--token", token)
    assert "certificate" in plugin("pods", *login, status=2).stderr
    for flag in ("--insecure-skip-tls-verify", "--insecure-skip-tls-verify=true"):
        assert states(plugin("pods", *login, flag, "-ojson", status=1)) == {"web": "misplaced"}


def test_what_is_not_there_is_named(plugin):
    assert '"ghost" not found' in plugin("why", "ghost", status=2).stderr
    assert 'shop/ghost: NotFound: pods "ghost"' in plugin("why", "shop/ghost", status=2).stderr
