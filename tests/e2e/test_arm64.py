"""docs/arm64.md, with the commands read from the page, from all amd64 to all arm64. Whether a pod
can run on its node is decided here, from what was pushed, and never by osfilter."""

import json
import re

import pytest
import yaml
from rig import pages
from rig.objects import ARCH_LABEL, NODES, PODS, node_on, workload
from rig.operator import AMD64, ARM64, Operator
from rig.registry import Registry
from rig.servers import CHART
from rig.tools import ROOT
from rig.workloads import app_of

TAINT = {"key": ARCH_LABEL, "value": "arm64", "effect": "NoSchedule"}
SECOND_CHOICE = {"key": "second-choice", "effect": "PreferNoSchedule"}


def commands(heading):
    return pages.commands("arm64.md", heading)


class Mover(Operator):
    """`built_for` is by an image's whole name. The scheduler prefers arm64 wherever it may."""

    def push(self, name, *platforms, registry=None):
        registry = registry or self.registry
        registry.put_index(*name.split(":"), *platforms)
        self.built_for[f"{registry.host}/{name}"] = platforms

    def deploy(self, name, cpus, kind="Deployment", replicas=1, **spec):
        """`cpus` has each image's millicores."""
        spec["containers"] = [
            {
                "name": f"c{i}",
                "image": image if "/" in image else f"{self.registry.host}/{image}",
                "resources": {"requests": {"cpu": f"{millis}m"}},
            }
            for i, (image, millis) in enumerate(cpus.items())
        ]
        made = workload(kind, name, **spec)
        if kind == "Deployment":
            made["spec"]["replicas"] = replicas
        (self.folder / f"deploy/{name}.yaml").write_text(yaml.safe_dump(made))

    def retag(self, old, new):
        for path in (self.folder / "deploy").iterdir():
            path.write_text(path.read_text().replace(old, new))

    def can_run(self, pod):
        """Asked of each pod that is bound, so none is ever bound in vain."""
        platform = f"linux/{pod['spec']['nodeName']}"
        for container in pod["spec"]["containers"]:
            assert platform in self.built_for[container["image"]], (app_of(pod), platform)
        return True

    def plan(self, status=2):
        (command,) = commands("1. Plan")
        return json.loads(self.shell(f"{command} -o json", status))

    def cpu_on_arm64(self):
        """Once every pod has been replaced."""
        pods = self.replace_pods()
        assert self.harm(pods) == {}
        return sum(
            int(container["resources"]["requests"]["cpu"].removesuffix("m"))
            for pod in pods
            if pod["spec"]["nodeName"] == "arm64"
            and pod["metadata"]["ownerReferences"][0]["kind"] != "DaemonSet"
            for container in pod["spec"]["containers"]
        )

    def replace_pods(self):
        self.cluster.call("DELETE", PODS)
        return self.settle()

    def daemons_on_arm64(self):
        pods = [pod for pod in self.settle() if pod["spec"]["nodeName"] == "arm64"]
        return {app_of(pod) for pod in pods} & {"agent", "exporter"}


def states(plan):
    return {
        each["name"]: each["state"] for each in plan["workloads"] if each["namespace"] == "default"
    }


def ready(plan):
    """Without the webhook's own pods."""
    ours = [each for each in plan["workloads"] if each["namespace"] == "default"]
    return sum(each["cpu_millis"] for each in ours if each["state"] == "ready")


@pytest.fixture
def private(registry):
    """It is trusted like the other, so only a login is lacking."""
    with Registry("password") as running:
        registry.ca.write_text(registry.ca.read_text() + running.ca.read_text())
        yield running


@pytest.fixture
def mover(cluster, registry, private, tmp_path):
    cluster.start_scheduler()
    cluster.start_controllers()
    cluster.create(NODES, [node_on("amd64", AMD64, taints=[SECOND_CHOICE])])
    with Mover(cluster, registry, tmp_path, {}) as m:
        version = yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"]
        for name in ("web:1", "logship:3", "agent:2", f"osfilter:{version}"):
            m.push(name, AMD64, ARM64)
        for name in ("logship:2", "agent:1", "exporter:1", "billing:1", "search:1"):
            m.push(name, AMD64)
        m.push("secret:1", AMD64, ARM64, registry=private)

        m.deploy("billing", {"billing:1": 300})
        m.shell("osfilter check --platforms linux/amd64,linux/arm64 --fix deploy/")
        m.deploy("web", {"web:1": 100}, replicas=2)
        m.deploy("shop", {"web:1": 400, "logship:2": 50}, replicas=2)
        m.deploy("search", {"search:1": 150, "logship:2": 50})
        m.deploy("secret", {f"{private.host}/secret:1": 70})
        m.deploy("agent", {"agent:1": 10}, "DaemonSet")
        m.deploy("exporter", {"exporter:1": 10}, "DaemonSet", tolerations=[{"operator": "Exists"}])
        m.apply()
        yield m


def test_the_whole_move(mover, private):
    m, cluster = mover, mover.cluster
    first = m.plan()
    assert states(first) == {
        **dict.fromkeys(("agent", "exporter", "billing", "shop", "search"), "blocked"),
        **{"web": "ready", "secret": "unknown"},
    }
    rows = {row["image"].split("/")[1]: row for row in first["rebuild"]}
    assert list(rows) == ["agent:1", "exporter:1", "logship:2", "billing:1", "search:1"]
    assert [row["newer_tag"] for row in rows.values()] == ["2", None, "3", None, None]

    narrow = m.shell("kubectl osfilter plan --to linux/arm64", 2)
    assert "This is only the namespace default." in narrow

    (toleration,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/arm64.md").read_text(), re.S)
    m.deploy("agent", {"agent:2": 10}, "DaemonSet", **yaml.safe_load(toleration))
    m.apply()
    (install,) = commands("3. Let proven pods in")
    m.helm(install)
    (restart,) = commands("4. Add a tainted pool")
    m.shell(restart.replace("NAMESPACE", "default").replace("KIND/NAME", "daemonset/exporter"))
    m.settle()

    cluster.create(NODES, [node_on("arm64", ARM64, taints=[TAINT])])
    m.wait_until_noticed("arm64")
    assert m.daemons_on_arm64() == {"agent"}
    assert m.cpu_on_arm64() == ready(first) == ready(m.plan()) == 200

    m.retag("logship:2", "logship:3")
    m.apply()
    assert m.cpu_on_arm64() == rows["logship:2"]["movable_cpu_millis"] == ready(m.plan())

    # While the webhook is down, new pods stay on amd64.
    m.webhook.process.kill()
    assert m.cpu_on_arm64() == 0
    m.helm(install.replace("helm install", "helm upgrade"))
    m.replace_pods()

    for name in ("billing:1", "search:1", "exporter:1"):
        m.push(name, AMD64, ARM64)
    pins = {
        each["name"]: each["pin"] for each in m.plan()["workloads"] if each["state"] == "pinned"
    }
    assert {name: pin["by"] for name, pin in pins.items()} == {
        "billing": "node-selector",
        "search": "webhook",
        "exporter": "webhook",
    }
    m.helm(install.replace("helm install", "helm upgrade"))  # in place of five minutes
    fix, apply = commands("5. Rebuild, and lift the pins")
    m.shell(f"{fix} --skip-image '*/secret' && {apply}")
    m.settle()
    assert m.cpu_on_arm64() - 200 == rows["billing:1"]["movable_cpu_millis"]
    for name in ("search", "exporter"):
        m.shell(pins[name]["message"].split(": ")[1])
    assert m.daemons_on_arm64() == {"agent", "exporter"}
    assert m.cpu_on_arm64() == rows["search:1"]["movable_cpu_millis"] == ready(m.plan())

    # Only the operator has a login for the private image, so it moves once the taint is gone.
    (cluster.folder / "auth.json").write_text(json.dumps(private.docker_config()))
    (command,) = commands("1. Plan")
    login = f"--registry-config {cluster.folder}/auth.json"
    last = json.loads(m.shell(f"{command} {login} -o json"))
    assert {each["state"] for each in last["workloads"]} == {"ready"}
    (untaint,) = commands("6. Retire amd64")
    m.shell(untaint)
    m.retire("amd64")
    assert (
        m.cpu_on_arm64()
        == ready(last)
        == sum(each["cpu_millis"] for each in first["totals"].values())
    )
