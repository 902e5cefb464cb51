"""`kubectl osfilter`, found and run by the real kubectl. No kubelet runs here, so the tests write
the statuses that one would."""

import json
import os
import socket
import struct
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest
from rig import objects
from rig.kubelet_logs import serving_logs
from rig.objects import OS_LABEL, pod, workload
from rig.process import free_port, wait_for

NO_MATCH = 'failed to pull and unpack image "app": no match for platform in manifest: not found'
EXEC_FORMAT = "exec /busybox: exec format error"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
RBAC = "/apis/rbac.authorization.k8s.io/v1/namespaces/default"


@pytest.fixture
def plugin(cluster, tmp_path):
    """Runs it, and returns the finished process."""
    cluster.create(objects.NODES, objects.nodes(linux=1, windows=1))
    folders = (Path(os.environ["OSFILTER"]).parent, cluster.bin, os.environ["PATH"])
    environment = cluster.environment | {"PATH": ":".join(map(str, folders)), "TMPDIR": tmp_path}

    def run(*arguments, status=0):
        no_images = [] if arguments[:1] == ("nodes",) else ["--images=false"]
        command = [cluster.bin / "kubectl", "osfilter", *no_images, *arguments]
        done = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert not list(tmp_path.glob("osfilter-*"))
        return done

    return run


def states(done):
    return {one["name"]: one["state"] for one in json.loads(done.stdout)["pods"]}


def fail_to_pull(cluster, name):
    waiting = {"reason": "ErrImagePull", "message": NO_MATCH}
    container = {"name": "app", "image": "app", "imageID": "", "state": {"waiting": waiting}}
    status = {"containerStatuses": [container | {"ready": False, "restartCount": 0}]}
    cluster.call("PATCH", f"{objects.PODS}/{name}/status", {"status": status})


def add_failing_pod(cluster):
    cluster.create(objects.PODS, [pod("web", nodeName="windows-0")])
    fail_to_pull(cluster, "web")


def add_arm_node(cluster):
    node = objects.node("linux-arm", "linux")
    node["metadata"]["labels"]["kubernetes.io/arch"] = "arm64"
    cluster.create(objects.NODES, [node])


def crash(cluster, name, is_waiting=True):
    ended = {"terminated": {"reason": "Error", "exitCode": 1}}
    waiting = {"state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": ended}
    container = {"name": "app", "image": "app", "imageID": "", "ready": False, "restartCount": 1}
    container |= waiting if is_waiting else {"state": ended}
    status = {"phase": "Running", "containerStatuses": [container]}
    cluster.call("PATCH", f"{objects.PODS}/{name}/status", {"status": status})


def add_replicas(cluster, **nodes):
    owner = {"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "db", "uid": "u"}
    for name, node in nodes.items():
        replica = pod(name)
        replica["metadata"]["ownerReferences"] = [owner]
        cluster.create(objects.PODS, [replica])
        binding = {"metadata": {"name": name}, "target": {"name": node}}
        cluster.call("POST", f"{objects.PODS}/{name}/binding", binding)


@pytest.fixture
def developer(cluster):
    """The flags of a user who may get and list pods in one namespace, and no more."""
    rule = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get", "list"]}
    cluster.call("POST", f"{RBAC}/roles", {"metadata": {"name": "reader"}, "rules": [rule]})
    binding = {
        "metadata": {"name": "reader"},
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "reader"},
        "subjects": [{"kind": "User", "name": "developer"}],
    }
    cluster.call("POST", f"{RBAC}/rolebindings", binding)
    config = cluster.folder / "developer.conf"
    config.write_text(cluster.kubeadm_kubeconfig("developer"))
    yield ("--kubeconfig", config)
    for kind in ("roles", "rolebindings"):
        cluster.call("DELETE", f"{RBAC}/{kind}/reader")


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


def test_a_user_who_may_not_read_logs(cluster, plugin, developer):
    cluster.create(
        objects.PODS,
        [pod(name, nodeName="linux-0", nodeSelector={OS_LABEL: "linux"}) for name in "ab"],
    )
    for name in "ab":
        crash(cluster, name)
    with serving_logs(cluster) as kubelet:
        done = plugin("pods", *developer)
        assert done.stderr.count("you may not read logs in default") == 1
        assert "2 failing pods not explained" in done.stdout
        assert plugin("why", "a", *developer).stdout.startswith("not explained: ")
        assert not kubelet.requests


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


def test_namespace_context_and_kubeconfig_reach_kubectl(cluster, plugin, tmp_path):
    cluster.add_namespace("other")
    add_failing_pod(cluster)
    config = json.loads(cluster.run("kubectl", "config", "view", "--raw", "-o", "json"))
    context = config["contexts"][0]["context"] | {"namespace": "other"}
    config["contexts"].append({"name": "elsewhere", "context": context})
    path = tmp_path / "my config"
    path.write_text(json.dumps(config))

    elsewhere = ("--kubeconfig", path, "--context=elsewhere")
    assert "found no pod" in plugin("pods", *elsewhere, status=2).stderr
    plugin("pods", *elsewhere, "--allow-empty")
    for scope in (
        ["-A"],
        ["-n", "default"],
        ["-ndefault"],
        ["--namespace=default"],
        ["--all-namespaces=true"],
    ):
        assert states(plugin(*scope, "why", "web", *elsewhere, "-o=json", status=1)) == {
            "web": "misplaced"
        }


def test_a_login_made_of_flags_reaches_kubectl(cluster, plugin):
    add_failing_pod(cluster)
    config = json.loads(cluster.run("kubectl", "config", "view", "--raw", "-o", "json"))
    server, token = config["clusters"][0]["cluster"]["server"], config["users"][0]["user"]["token"]
    login = ("--kubeconfig", os.devnull, "-s", server, "--token", token)
    assert "certificate" in plugin("pods", *login, status=2).stderr
    for flag in ("--insecure-skip-tls-verify", "--insecure-skip-tls-verify=true"):
        assert states(plugin("pods", *login, flag, "-ojson", status=1)) == {"web": "misplaced"}


def changed_kubeconfig(cluster, tmp_path, change):
    config = json.loads(cluster.run("kubectl", "config", "view", "--raw", "-o", "json"))
    change(config["clusters"][0]["cluster"], config["users"][0]["user"])
    (tmp_path / "config").write_text(json.dumps(config))
    return ("--kubeconfig", tmp_path / "config")


def test_small_pages_take_one_login(cluster, plugin, tmp_path):
    def log_in_with_a_program(_, user):
        version = "client.authentication.k8s.io/v1"
        answer = {"apiVersion": version, "kind": "ExecCredential", "status": dict(user)}
        script = f"echo run >>runs; printf 'open \\033[2J' >&2; echo '{json.dumps(answer)}'"
        user.clear()
        user["exec"] = {"apiVersion": version, "command": "sh", "args": ["-c", script]}
        user["exec"]["interactiveMode"] = "Never"

    cluster.create(objects.PODS, [pod(f"web-{i}", nodeName="linux-0") for i in range(7)])
    login = changed_kubeconfig(cluster, tmp_path, log_in_with_a_program)
    done = plugin("pods", *login, "--chunk-size=2", "-ojson")
    assert [one["name"] for one in json.loads(done.stdout)["pods"]] == [
        f"web-{i}" for i in range(7)
    ]
    assert (tmp_path / "runs").read_text() == "run\n"
    assert "kubectl: open " in done.stderr and "\033" not in done.stderr


def test_a_server_behind_a_path_and_what_why_asks_of_it(cluster, plugin, tmp_path):
    cluster.start_controllers()
    cluster.create(objects.DEPLOYMENTS, [workload("Deployment", name) for name in ("web", "api")])
    wait_for("two pods", lambda: len(cluster.placements()) == 2)
    name = max(cluster.placements())
    asked = []

    class Gateway(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(unquote(self.path))
            path = self.path.removeprefix("/k8s/clusters/c-1")
            body = json.dumps(cluster.call("GET", path)).encode()
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Gateway) as gateway:
        threading.Thread(target=gateway.serve_forever, args=(0.01,), daemon=True).start()
        server = f"http://127.0.0.1:{gateway.server_port}/k8s/clusters/c-1"
        try:
            assert f"Pod:       default/{name}\n" in plugin("why", name, "-s", server).stdout
        finally:
            gateway.shutdown()
    assert [path.removeprefix("/k8s/clusters/c-1/") for path in asked] == [
        f"api/v1/namespaces/default/pods/{name}",
        f"apis/apps/v1/namespaces/default/replicasets/{name.rpartition('-')[0]}",
        "api/v1/namespaces/default/pods?limit=500&labelSelector=app=web"
        f"&fieldSelector=metadata.name!={name}",
        "api/v1/nodes?limit=500",
    ]


def test_the_proxy_passes_on_get_alone_and_dies_with_us(cluster):
    """While a kubelet keeps the plugin waiting."""
    cluster.create(objects.NODES, objects.nodes(linux=1, windows=0))
    cluster.create(objects.PODS, [pod("web", nodeName="linux-0")])
    crash(cluster, "web")
    program = Path(os.environ["OSFILTER"]).with_name("kubectl-osfilter")
    with serving_logs(cluster) as kubelet, tempfile.TemporaryDirectory() as folder:
        kubelet.may_answer.clear()
        environment = cluster.environment | {"PATH": str(cluster.bin), "TMPDIR": folder}
        with subprocess.Popen([program, "pods", "--images=false"], env=environment) as running:
            try:
                wait_for("the request for the log", lambda: kubelet.requests)
                (path,) = Path(folder).glob("*/*")
                assert path.parent.stat().st_mode & 0o777 == 0o700
                for method in ("GET", "DELETE", "POST", "PUT", "PATCH", "HEAD", "GETS", "GE"):
                    with socket.socket(socket.AF_UNIX) as link:
                        link.connect(str(path))
                        request = f"{method} {objects.PODS} HTTP/1.0\r\nHost: localhost\r\n\r\n"
                        link.sendall(request.encode())
                        assert link.recv(12)[9:] == (b"200" if method == "GET" else b"403")
                        credentials = link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
            finally:
                running.kill()
                kubelet.may_answer.set()
        wait_for("the folder to go", lambda: not os.listdir(folder))
        assert not Path(f"/proc/{struct.unpack('3i', credentials)[0]}").exists()


def test_a_user_who_may_not_list_nodes(cluster, plugin, developer):
    add_failing_pod(cluster)
    for command in (["why", "web"], ["pods"]):
        done = plugin(*command, *developer, status=1)
        assert NO_MATCH in done.stdout and "you may not list nodes" in done.stderr
        assert "the platforms are assumed" in done.stderr
    for command in (["nodes"], ["pods", "-A"], ["check"], ["pods", "--platforms=nodes"]):
        done = plugin(*command, *developer, "--allow-empty", status=2)
        assert "Forbidden" in done.stderr and not done.stdout


@pytest.mark.parametrize("command", [["why", "web"], ["pods"], ["nodes"], ["check"]], ids=str)
def test_a_failed_fetch_is_an_error(cluster, plugin, command):
    add_failing_pod(cluster)
    for flag in (f"--server=https://127.0.0.1:{free_port()}", "--token=wrong", "--context=none"):
        done = plugin(*command, flag, "--allow-empty", status=2)
        assert "osfilter: cannot get" in done.stderr and not done.stdout


def test_what_is_not_there_is_named(plugin):
    assert '"ghost" not found' in plugin("why", "ghost", status=2).stderr
    assert 'shop/ghost: NotFound: pods "ghost"' in plugin("why", "shop/ghost", status=2).stderr
