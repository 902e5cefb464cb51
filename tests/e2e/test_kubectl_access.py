"""How `kubectl osfilter` reaches the cluster: logins, rights, the proxy and failed fetches."""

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
from rig.statuses import NO_MATCH, add_failing_pod, crash, states

RBAC = "/apis/rbac.authorization.k8s.io/v1/namespaces/default"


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
