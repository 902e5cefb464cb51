"""The kubeadm files, rendered by the real kubeadm's dry run."""

import pytest
import yaml
from rig.objects import NODES, misplaced, nodes, single_os_pods
from rig.servers import DEPLOY

KUBEADM = DEPLOY / "kubeadm"


def render(cluster, folder, init=None):
    config = cluster.kubeadm_config(init)
    phase = ["init", "phase", "control-plane", "scheduler", "--dry-run", f"--config={config}"]
    cluster.run("kubeadm", *phase, KUBEADM_INIT_DRYRUN_DIR=str(folder))
    (manifest,) = folder.rglob("kube-scheduler.yaml")
    pod = yaml.safe_load(manifest.read_text())
    # kubeadm copies its own proxy variables, whose order differs from run to run.
    for container in pod["spec"]["containers"]:
        container.get("env", []).sort(key=lambda variable: variable["name"])
    return pod


@pytest.fixture
def static_pod(cluster, tmp_path_factory):
    init = yaml.safe_load((KUBEADM / "init.yaml").read_text())
    init["patches"]["directory"] = str(KUBEADM / "patches")
    return render(cluster, tmp_path_factory.mktemp("patched"), init)


def host_path(pod, container, path):
    """The file on the host that a container sees at `path`."""
    (name,) = [mount["name"] for mount in container["volumeMounts"] if mount["mountPath"] == path]
    (volume,) = [volume for volume in pod["spec"]["volumes"] if volume["name"] == name]
    return volume["hostPath"]["path"]


def test_the_patch_only_adds_to_kubeadms_scheduler(cluster, static_pod, tmp_path):
    (stock,) = render(cluster, tmp_path)["spec"]["containers"]
    scheduler, _ = static_pod["spec"]["containers"]
    assert scheduler.pop("args")
    assert all(mount in scheduler["volumeMounts"] for mount in stock["volumeMounts"])
    assert {**scheduler, "volumeMounts": None} == {**stock, "volumeMounts": None}


def test_each_container_has_the_files_that_it_names(static_pod):
    scheduler, extender = static_pod["spec"]["containers"]
    config = yaml.safe_load((DEPLOY / "scheduler-config.yaml").read_text())
    kubeconfig = config["clientConnection"]["kubeconfig"]
    config_path = scheduler["args"][0].removeprefix("--config=")

    assert host_path(static_pod, scheduler, config_path) == config_path
    assert host_path(static_pod, scheduler, kubeconfig) == kubeconfig
    assert host_path(static_pod, extender, kubeconfig) == kubeconfig
    assert static_pod["spec"]["hostNetwork"]


def test_the_api_server_finds_the_pod_valid(cluster, static_pod):
    cluster.add_namespace("kube-system")
    admitted = cluster.try_pod(static_pod, "kube-system")
    assert [c["name"] for c in admitted["spec"]["containers"]] == ["kube-scheduler", "osfilter"]


def test_the_extender_works_with_the_pods_arguments(cluster, static_pod, start_extender):
    _, container = static_pod["spec"]["containers"]
    command, *flags = container["args"]
    assert command == "extender"
    cluster.create(NODES, nodes(linux=2, windows=2))
    extender = start_extender(*(f.replace("/etc/kubernetes", str(cluster.folder)) for f in flags))

    for probe in ("livenessProbe", "readinessProbe"):
        assert extender.get(container[probe]["httpGet"]["path"])[0] == 200
    assert misplaced(cluster.schedule(single_os_pods(10))) == []
