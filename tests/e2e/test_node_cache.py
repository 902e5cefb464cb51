"""The servers' list and watch, against the real API server."""

import subprocess

import pytest
from rig.objects import NODES, PODS, node, nodes, pod
from rig.process import wait_for
from rig.servers import Extender, Server


def replace(cluster, name, os):
    cluster.call("DELETE", f"{NODES}/{name}")
    cluster.create(NODES, [node(name, os)])


def assert_windows_pods_go_to(cluster, expected):
    cluster.call("DELETE", PODS)
    placed = cluster.schedule([pod(f"iis-{i}", "windows") for i in range(10)])
    assert set(placed.values()) == {expected}


def test_nodes_are_followed_across_a_restart_of_the_api_server(cluster, start_extender):
    cluster.create(NODES, [node("a", "linux"), node("b", "windows")])
    extender = start_extender()
    assert_windows_pods_go_to(cluster, "b")

    cluster.create(NODES, [node("c", "linux"), node("d", "linux")])
    replace(cluster, "b", "linux")
    replace(cluster, "a", "windows")
    extender.wait_for_nodes(linux=3, windows=1)
    assert_windows_pods_go_to(cluster, "a")

    failures = extender.metric("node_cache_failures_total")
    cluster.apiserver.kill()
    # The first failure is the cut stream, which may resume. Only a refused retry forces a list.
    wait_for("a refused retry", lambda: extender.metric("node_cache_failures_total") > failures + 1)
    assert extender.get("/readyz")[0] == 200
    extender.wait_for_nodes(linux=3, windows=1)
    lists = extender.metric("node_cache_lists_total")
    cluster.start_apiserver()
    # Retries are under 2 s apart. The rest of the limit is room for a loaded machine.
    wait_for("a new list", lambda: extender.metric("node_cache_lists_total") > lists, seconds=10)

    cluster.call("DELETE", f"{NODES}/d")
    replace(cluster, "a", "linux")
    replace(cluster, "c", "windows")
    extender.wait_for_nodes(linux=2, windows=1)
    assert_windows_pods_go_to(cluster, "c")


@pytest.fixture(scope="module")
def token(control_plane):
    """That of a service account that may only list and watch nodes."""
    for command in (
        "serviceaccount nodes",
        "clusterrole nodes --verb=list,watch --resource=nodes",
        "clusterrolebinding nodes --clusterrole=nodes --serviceaccount=default:nodes",
    ):
        control_plane.run("kubectl", "create", *command.split())
    return control_plane.run("kubectl", "create", "token", "nodes").strip()


def assert_lists_and_watches(cluster, extender):
    extender.wait_until_ready()
    lists = extender.metric("node_cache_lists_total")
    cluster.create(NODES, nodes(linux=3, windows=1))
    extender.wait_for_nodes(linux=3, windows=1)
    assert extender.metric("node_cache_lists_total") == lists
    assert_windows_pods_go_to(cluster, "windows-0")


def test_a_service_account_needs_only_list_and_watch(cluster, start_extender, token):
    path = cluster.folder / "nodes.conf"
    path.write_text(cluster.kubeadm_kubeconfig("nodes", f"--token={token}"))
    with pytest.raises(RuntimeError, match="Forbidden"):
        cluster.run("kubectl", f"--kubeconfig={path}", "get", "node", "any")

    extender = start_extender(f"--kubeconfig={path}")
    assert_lists_and_watches(cluster, extender)
    assert token not in extender.process.log()


def test_in_cluster(cluster, start_extender, token):
    """The service account's folder is made in a mount namespace that only the server sees."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    trial = subprocess.run([*private, "mount -t tmpfs none /var/run"], capture_output=True)
    if trial.returncode != 0:
        pytest.skip(f"a private mount namespace is not permitted: {trial.stderr.decode().strip()}")

    (cluster.folder / "token").write_text(token)
    script = f"""
        mount -t tmpfs none /var/run
        account=/var/run/secrets/kubernetes.io/serviceaccount
        mkdir -p $account
        cp "$HOME/token" "$HOME/pki/ca.crt" $account
        KUBERNETES_SERVICE_HOST=127.0.0.1 KUBERNETES_SERVICE_PORT={cluster.port} exec "$@"
    """
    extender = start_extender("--in-cluster", wrapper=[*private, script, "sh"])
    assert_lists_and_watches(cluster, extender)

    # The webhook takes it without being told to, even where it could do without.
    for platforms in ("nodes", "linux/amd64,linux/arm64"):
        flags = ["--listen=127.0.0.1:0", f"--platforms={platforms}"]
        Server(cluster, "webhook", *flags, wrapper=[*private, script, "sh"]).wait_for_nodes(linux=3)


def test_a_certificate_renewed_in_place_is_taken_up(cluster):
    path = cluster.folder / "renewed.conf"
    path.write_text(cluster.kubeadm_kubeconfig("nobody"))
    assert "client-key-data" in path.read_text()
    extender = Extender(cluster, f"--kubeconfig={path}")
    wait_for("the refusal to be logged", lambda: "403" in extender.process.log())
    assert extender.get("/readyz")[0] == 503

    path.write_text(cluster.scheduler_conf.read_text())
    cluster.start_scheduler(extender.scheduler_config())
    assert_lists_and_watches(cluster, extender)
