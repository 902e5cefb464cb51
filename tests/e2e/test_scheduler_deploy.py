"""The two ways to run the scheduler with the plugin: the chart's values, and kubeadm's patch."""

import os
import subprocess

import pytest
import yaml
from rig.objects import NODES, PODS, misplaced, nodes, pod, single_os_pods
from rig.scheduler import Scheduler, plugin_config, scheduler_program
from rig.servers import CHART, DEPLOY, helm_values
from test_kubeadm import KUBEADM, host_path, render

pytestmark = pytest.mark.skipif(
    "OSFILTER_SCHEDULER" not in os.environ, reason="the plugin needs Kubernetes 1.34"
)

NAME = "osfilter-scheduler"
ACCOUNT = f"system:serviceaccount:second:{NAME}"
LEASES = "/apis/coordination.k8s.io/v1/namespaces/{}/leases"


def template(cluster, *flags, **values):
    flags = ["--namespace=second", "--show-only=templates/scheduler.yaml", *flags]
    text = cluster.run(
        "helm", "template", "osfilter", CHART, helm_values(cluster, **values), *flags
    )
    return {item["kind"]: item for item in yaml.safe_load_all(text)}


def container_of(deployment):
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    return container


def test_the_charts_profile_is_the_shipped_one(cluster):
    args = {"defaultOS": "windows", "neutralLabels": ["spot"], "dryRun": True}
    chart = template(cluster, scheduler={"enabled": True, "name": "mine"}, **args)
    (shipped,) = plugin_config(**args)["profiles"]
    config = yaml.safe_load(chart["ConfigMap"]["data"]["config.yaml"])
    assert config["profiles"] == [{**shipped, "schedulerName": "mine"}]


def test_the_chart_refuses_to_race_the_default_scheduler_for_its_pods(cluster):
    with pytest.raises(RuntimeError, match="scheduler/name"):
        template(cluster, scheduler={"enabled": True, "name": "default-scheduler"})


def test_the_charts_image_follows_the_cluster(cluster):
    def image(version, **scheduler):
        chart = template(
            cluster, f"--kube-version={version}", scheduler={"enabled": True, **scheduler}
        )
        return container_of(chart["Deployment"])["image"]

    ours = yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"]
    assert image("v1.35.2-eks-1a2b3c") == f"osfilter-scheduler:{ours}-k8s1.35"
    assert image("1.34.0", image={"repository": "mine", "tag": "7"}) == "mine:7"
    digest = "sha256:" + "a" * 64
    assert image("1.34.0", image={"tag": "7", "digest": digest}) == f"osfilter-scheduler:7@{digest}"
    with pytest.raises(RuntimeError, match=r"needs Kubernetes 1\.34"):
        image("1.33.5")


@pytest.fixture
def release(cluster):
    """The chart's scheduler objects, installed where the restricted Pod Security level holds."""
    cluster.add_namespace("second", {"pod-security.kubernetes.io/enforce": "restricted"})
    # A webhook that asks for no pod, so that only the scheduler keeps them off wrong nodes.
    nobody = {"matchLabels": {"nobody": "true"}}
    values = helm_values(cluster, scheduler={"enabled": True}, objectSelector=nobody)
    cluster.run("helm", "install", "osfilter", CHART, "--namespace=second", values)
    yield {
        "Deployment": cluster.call("GET", f"/apis/apps/v1/namespaces/second/deployments/{NAME}"),
        "ConfigMap": cluster.call("GET", f"/api/v1/namespaces/second/configmaps/{NAME}"),
    }
    cluster.run("helm", "uninstall", "osfilter", "--namespace=second")
    cluster.call("DELETE", LEASES.format("second"))


def start_as_the_kubelet_would(cluster, release):
    """The pod's files are made in a mount namespace that only the scheduler sees."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    trial = subprocess.run([*private, "mount -t tmpfs none /var/run"], capture_output=True)
    if trial.returncode != 0:
        pytest.skip(f"a private mount namespace is not permitted: {trial.stderr.decode().strip()}")

    account = release["Deployment"]["spec"]["template"]["spec"]["serviceAccountName"]
    token = cluster.run("kubectl", "create", "token", account, "--namespace=second")
    (cluster.folder / "token").write_text(token.strip())
    for name, text in release["ConfigMap"]["data"].items():
        (cluster.folder / name).write_text(text)
    script = f"""
        mount -t tmpfs none /var/run
        account=/var/run/secrets/kubernetes.io/serviceaccount
        mkdir -p $account
        cp "$HOME/token" "$HOME/pki/ca.crt" $account
        unset KUBECONFIG
        KUBERNETES_SERVICE_HOST=127.0.0.1 KUBERNETES_SERVICE_PORT={cluster.port} exec "$@"
    """
    container = container_of(release["Deployment"])
    (mount,) = container["volumeMounts"]
    args = [word.replace(mount["mountPath"], str(cluster.folder)) for word in container["args"]]
    scheduler = Scheduler(cluster)
    scheduler.process = cluster.spawn(
        "second", *private, script, "sh", scheduler_program(), *args, *scheduler.serving_flags
    )
    return scheduler


def test_the_second_scheduler_works_with_the_charts_own_rights(cluster, release):
    cluster.create(NODES, nodes(linux=3, windows=3))
    scheduler = start_as_the_kubelet_would(cluster, release)
    cluster.create(PODS, [pod("not-ours")])
    pods = single_os_pods(20)
    for one in pods:
        one["spec"]["schedulerName"] = NAME
    assert misplaced(cluster.schedule(pods)) == []
    assert cluster.placements()["not-ours"] == ""

    def renewed():
        return cluster.call("GET", f"{LEASES.format('second')}/{NAME}")["spec"]["renewTime"]

    first = renewed()
    scheduler.process.wait_for("the lease to be renewed", lambda: renewed() != first)
    assert not cluster.has(f"{LEASES.format('kube-system')}/kube-scheduler")

    scheduler.wait_until_ready()
    probe = container_of(release["Deployment"])["livenessProbe"]["httpGet"]
    assert scheduler.get(probe["path"])[0] == 200
    assert scheduler.metric("osfilter_scheduler_attempts_total") == 20
    # The roles that it lists and watches with are all there.
    assert "is forbidden" not in scheduler.process.log()


def test_the_second_scheduler_may_do_little_else(cluster, release):
    def may(verb, resource, namespace, group="", name=""):
        asked = {"verb": verb, "resource": resource, "namespace": namespace}
        review = {"user": ACCOUNT, "resourceAttributes": {**asked, "group": group, "name": name}}
        path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        return cluster.call("POST", path, {"spec": review})["status"]["allowed"]

    assert may("update", "leases", "second", "coordination.k8s.io", NAME)
    assert not may("update", "leases", "second", "coordination.k8s.io", "another")
    assert not may("get", "secrets", "second")
    assert not may("create", "pods", "default")
    assert not may("update", "nodes", "")


def test_its_pods_pass_the_restricted_level_and_stay_out_of_the_webhooks_service(cluster, release):
    made = release["Deployment"]["spec"]["template"]
    made["metadata"]["name"] = "trial"
    assert cluster.try_pod(made, "second")
    selector = cluster.call("GET", "/api/v1/namespaces/second/services/osfilter")["spec"][
        "selector"
    ]
    assert not selector.items() <= made["metadata"]["labels"].items()


@pytest.fixture
def static_pod(cluster, tmp_path_factory):
    init = yaml.safe_load((KUBEADM / "init.yaml").read_text())
    init["patches"]["directory"] = str(KUBEADM / "plugin-patches")
    return render(cluster, tmp_path_factory.mktemp("patched"), init)


def test_kubeadms_pod_is_valid_and_its_command_schedules(cluster, static_pod, tmp_path):
    (container,) = static_pod["spec"]["containers"]
    (stock,) = render(cluster, tmp_path)["spec"]["containers"]
    assert container["image"] == "OSFILTER_SCHEDULER_IMAGE"
    assert container["command"] == stock["command"]
    cluster.add_namespace("kube-system")
    assert cluster.try_pod(static_pod, "kube-system")

    text = (DEPLOY / "scheduler-plugin-config.yaml").read_text()
    config_path = container["args"][0].removeprefix("--config=")
    for path in (config_path, yaml.safe_load(text)["clientConnection"]["kubeconfig"]):
        assert host_path(static_pod, container, path) == path

    def moved(words):
        return words.replace("/etc/kubernetes", str(cluster.folder))

    (cluster.folder / "osfilter").mkdir(exist_ok=True)
    with open(moved(config_path), "w") as config:
        config.write(moved(text))
    program, *flags = map(moved, container["command"] + container["args"])
    assert f"/bin/{program}\n" in (DEPLOY / "scheduler.Containerfile").read_text()
    cluster.create(NODES, nodes(linux=2, windows=2))
    process = cluster.spawn("static", scheduler_program(), *flags, "--secure-port=0")
    assert misplaced(cluster.schedule(single_os_pods(10))) == []
    process.kill()
    cluster.call("DELETE", f"{LEASES.format('kube-system')}/kube-scheduler")
