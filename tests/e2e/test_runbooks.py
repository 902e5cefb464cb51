"""docs/runbooks.md, with the commands read from the page. Whether a pod can run on its node is
decided here, from what was pushed, and never by osfilter."""

import os
import re
import subprocess
import textwrap
from pathlib import Path

import pytest
import yaml
from rig import objects, workloads
from rig.objects import (
    ARCH_LABEL,
    BUILD_LABEL,
    NODES,
    OS_LABEL,
    PODS,
    WEBHOOKS,
    affinity,
    match,
    node,
    terms_of,
    using,
    workload,
)
from rig.process import wait_for
from rig.registry import Registry
from rig.servers import CHART, Webhook, by_kind, helm_values, reading_from
from rig.tools import ROOT
from rig.workloads import app_of, cron_job

ARM64_JOINS = "Before the first arm64 node joins"
WINDOWS_JOINS = "Before the first Windows node joins"
RETIREMENT = "Before a Windows version is retired"

AMD64, ARM64 = "linux/amd64", "linux/arm64"
LTSC2019, LTSC2022 = "windows/amd64/10.0.17763.1", "windows/amd64/10.0.20348.1"
PLATFORM_OF_NODE = {"amd64": AMD64, "arm64": ARM64, "ltsc2019": LTSC2019, "ltsc2022": LTSC2022}
SINGLE_MANIFESTS = {"in-house": [AMD64], "in-house-old": [LTSC2019]}
INDEXES = {
    "one-arch": [AMD64],
    "linux": [AMD64, ARM64],
    "everywhere": [AMD64, ARM64, LTSC2019, LTSC2022],
    "old": [LTSC2019],
    "recent": [LTSC2022],
    "both-versions": [LTSC2019, LTSC2022],
}
SPOT, POOL = {"karpenter.sh/capacity-type": "spot"}, {"example.com/pool": "batch"}
WINDOWS = {OS_LABEL: "windows"}
ANY_OS = affinity([match(OS_LABEL, "Exists")])


def commands(heading):
    """Those under that heading of the page, in order."""
    page = (ROOT / "docs/runbooks.md").read_text()
    section = re.search(rf"^#+ {heading}\n(.*?)(?=^#|\Z)", page, re.M | re.S)[1]
    blocks = re.findall(r"```sh\n(.*?) *```", section, re.S)
    return "".join(map(textwrap.dedent, blocks)).replace("\\\n", "").splitlines()


def findings(report):
    """The rules that `check` reports of each workload."""
    found = {}
    for name, rule in re.findall(r"(?:error|warning): \w+ (?:\S+/)?(\S+): .* \[(\S+)\]", report):
        found.setdefault(name, set()).add(rule)
    return found


def having(rule, found):
    return {name for name, rules in found.items() if rule in rules}


def states(report):
    """The state that `pods` reports of each owner."""
    return dict(re.findall(r"^\w+ default/(\S+)\n  (\w+):", report, re.M))


@pytest.fixture(scope="module")
def registry():
    with Registry() as running:
        for name, (built_for,) in SINGLE_MANIFESTS.items():
            running.put_single(name, "1", built_for)
        for name, platforms in INDEXES.items():
            running.push(name, *platforms)
        version = yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"]
        running.put_index("osfilter", version, AMD64, ARM64)
        yield running


class Operator:
    """Someone with a shell, a checkout of manifests and a cluster."""

    def __init__(self, cluster, registry, folder):
        self.cluster, self.registry, self.folder = cluster, registry, folder
        self.list_of_platforms = ""
        self.webhook = None
        (folder / "deploy").mkdir()
        (folder / "plugin").symlink_to(ROOT / "plugin")

    def shell(self, command, status=0):
        programs = (Path(os.environ["OSFILTER"]).parent, self.cluster.bin, os.environ["PATH"])
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", f"{self.list_of_platforms}\n{command}"],
            cwd=self.folder,
            env={
                **self.cluster.environment,
                "PATH": os.pathsep.join(map(str, programs)),
                "REPOSITORY": f"{self.registry.host}/osfilter",
                "SSL_CERT_FILE": str(self.registry.ca),
                "XDG_CACHE_HOME": str(self.folder / "cache"),
            },
            capture_output=True,
            text=True,
            timeout=300,
        )
        print(f"$ {command}\n{done.stdout}{done.stderr}")
        assert done.returncode == status
        return done.stdout

    def helm(self, command):
        """No kubelet runs the release's pods, so Helm does not wait, and the rig runs one."""
        cluster = self.cluster
        values = reading_from(self.registry)
        files = values.pop("files")
        self.stop_webhook()
        self.shell(f"{command.replace(' --wait', '')} {helm_values(cluster, image={}, **values)}")
        chart = by_kind(cluster.run("helm", "get", "manifest", "osfilter", "-n", "osfilter"))
        self.webhook = Webhook(cluster, chart, files)
        self.webhook.register()

    def stop_webhook(self):
        """Also removes what the rig has put in the place of Helm's objects."""
        self.cluster.call("DELETE", WEBHOOKS)
        self.cluster.call("DELETE", "/api/v1/namespaces/osfilter/services")
        if self.webhook:
            self.webhook.process.kill()

    def write(self, kind, name, image, path=None, **spec):
        spec["containers"] = using(f"{self.registry.host}/{image}:1")
        made = cron_job(name, **spec) if kind == "CronJob" else workload(kind, name, **spec)
        (self.folder / (path or f"deploy/{name}.yaml")).write_text(yaml.safe_dump(made))

    def apply(self, paths="deploy/"):
        self.shell(f"kubectl apply -f {paths}")
        return self.settle()

    def prefer(self, name):
        """A pod that can be scheduled on that node then is, so no test passes by luck."""
        taint = {"key": "second-choice", "effect": "PreferNoSchedule"}
        for each in (each["metadata"]["name"] for each in self.cluster.items(NODES)):
            taints = None if each == name else [taint]
            self.cluster.call("PATCH", f"{NODES}/{each}", {"spec": {"taints": taints}})

    def join(self, name):
        self.prefer(name)
        system, arch, *version = PLATFORM_OF_NODE[name].split("/")
        made = node(name, system)
        made["status"]["nodeInfo"]["architecture"] = arch
        made["metadata"]["labels"] |= {ARCH_LABEL: arch, **SPOT, **POOL}
        if version:
            made["metadata"]["labels"][BUILD_LABEL] = version[0].removesuffix(".1")
        self.cluster.create(NODES, [made])

    def wait_until_noticed(self, name):
        """The DaemonSet `monitor` runs everywhere, so its pod shows that the controller and the
        scheduler know the node."""
        wait_for(f"a pod on {name}", lambda: name in self.cluster.placements().values())
        workloads.resync_daemon_sets(self.cluster)
        self.settle()

    def retire(self, name):
        self.cluster.call("DELETE", f"{NODES}/{name}")
        self.cluster.call("DELETE", f"{PODS}?fieldSelector=spec.nodeName={name}")

    def replace_pods(self):
        """What time does: every pod is made again, and every CronJob runs."""
        self.cluster.call("DELETE", PODS)
        workloads.make_cron_jobs_due(self.cluster)
        return self.settle()

    def settle(self):
        return workloads.settle(self.cluster, can_run)


def can_run(pod):
    image = re.search(r"/(.+):", pod["spec"]["containers"][0]["image"])[1]
    return PLATFORM_OF_NODE[pod["spec"]["nodeName"]] in (SINGLE_MANIFESTS | INDEXES)[image]


def harm(pods):
    bound = [pod for pod in pods if "nodeName" in pod["spec"]]
    pending = {app_of(pod): "Pending" for pod in pods if pod not in bound}
    return pending | {app_of(pod): "misplaced" for pod in bound if not can_run(pod)}


def apps_on(name, pods):
    return {app_of(pod) for pod in pods if pod["spec"].get("nodeName") == name}


@pytest.fixture
def operator(cluster, registry, tmp_path):
    # Other tests apply the chart's objects without Helm, which then refuses to install them.
    kinds = "sa,cm,secret,pdb,netpol,role,rolebinding,clusterrole,clusterrolebinding"
    cluster.run("kubectl", "delete", kinds, "-A", "-l", "app.kubernetes.io/instance=osfilter")
    cluster.start_scheduler()
    cluster.start_controllers()
    made = Operator(cluster, registry, tmp_path)
    made.join("amd64")
    made.write("DaemonSet", "monitor", "everywhere", affinity=ANY_OS)
    yield made
    if made.webhook:
        cluster.run("helm", "uninstall", "osfilter", "-n", "osfilter")


def write_it_down(operator):
    (command,) = commands("Write it down")
    operator.shell(command)


def find_what_would_fail(operator, status=1):
    """The findings in Git, and those on the cluster."""
    return [findings(operator.shell(each, status)) for each in commands("Find what would fail")]


def verify(operator, status=0):
    (command,) = commands("Verify")
    return states(operator.shell(command, status))


# ---- A new platform ----------------------------------------------------------------------------

AMD64_ONLY = {"spot", "pooled", "agent", "report", "vendor"}
# The runbook, its node, what fails there, and what should still go there.
NEW_PLATFORMS = [
    pytest.param(ARM64_JOINS, "arm64", AMD64_ONLY, {"monitor", "web", "logs"}, id="arm64"),
    pytest.param(
        WINDOWS_JOINS, "ltsc2022", AMD64_ONLY | {"web", "logs"}, {"monitor"}, id="windows"
    ),
]
each_new_platform = pytest.mark.parametrize(("runbook", "new", "failing", "fitting"), NEW_PLATFORMS)


@pytest.fixture
def on_linux(operator, runbook):
    """A cluster of one amd64 node, on which all is well."""
    operator.write("Deployment", "spot", "in-house", nodeSelector=SPOT)
    operator.write("Deployment", "pooled", "in-house", nodeSelector=POOL)
    operator.write("Deployment", "web", "linux")
    operator.write("DaemonSet", "agent", "one-arch")
    operator.write("DaemonSet", "logs", "linux")
    operator.write("CronJob", "report", "in-house")
    operator.write("Deployment", "vendor", "one-arch", path="vendor.yaml")
    assert harm(operator.apply("deploy/,vendor.yaml")) == {}
    (operator.list_of_platforms,) = commands(runbook)
    write_it_down(operator)
    return operator


def settle_the_doubt(operator, runbook):
    """A pool's label raises a doubt about the architecture, which only the Nodes settle."""
    in_git, live = find_what_would_fail(operator)
    doubted = having("image-doubtful", in_git)
    assert live["pooled"] == {"image-not-scheduled"}
    assert doubted == ({"pooled"} if runbook == ARM64_JOINS else set())
    if doubted:
        selector = POOL | {ARCH_LABEL: "amd64"}
        operator.write("Deployment", "pooled", "in-house", nodeSelector=selector)
        operator.apply()


def after_joining(operator, name):
    operator.join(name)
    operator.wait_until_noticed(name)
    return operator.replace_pods()


@each_new_platform
def test_without_the_steps_what_was_foretold_fails(on_linux, new, failing, fitting):
    in_git, live = find_what_would_fail(on_linux)
    assert (set(in_git), set(live)) == (failing - {"vendor"}, failing)
    assert verify(on_linux, 1) == dict.fromkeys(failing - {"report"}, "unpinned")

    pods = after_joining(on_linux, new)
    assert harm(pods) == dict.fromkeys(failing, "misplaced")
    assert apps_on(new, pods) == failing | fitting


@each_new_platform
def test_fixing_it_in_git(on_linux, runbook, new, failing, fitting):
    settle_the_doubt(on_linux, runbook)
    before = on_linux.settle()
    for command in commands("Fix it in Git"):
        on_linux.shell(command)
    untouched = {app_of(pod) for pod in on_linux.settle() if pod in before}
    assert untouched - failing == fitting
    assert verify(on_linux) == {}
    assert find_what_would_fail(on_linux, 0) == [{}, {}]

    pods = after_joining(on_linux, new)
    assert harm(pods) == {}
    assert apps_on(new, pods) == fitting


@each_new_platform
def test_fixing_it_with_the_webhook(on_linux, runbook, new, failing, fitting):
    reported = set(find_what_would_fail(on_linux)[1])
    install, turn_on, restart = commands("Fix it with the webhook")
    on_linux.helm(install)
    on_linux.cluster.call("DELETE", f"{PODS}?labelSelector=app=spot")
    on_linux.settle()
    assert "spot" in on_linux.webhook.process.log()
    assert verify(on_linux, 1)["spot"] == "unpinned"

    on_linux.helm(turn_on)
    for name in reported - {"report"}:
        kind = "daemonset" if name in ("agent", "logs") else "deployment"
        on_linux.shell(
            restart.replace("NAMESPACE", "default").replace("KIND/NAME", f"{kind}/{name}")
        )
    on_linux.settle()
    assert verify(on_linux) == {}
    _, live = find_what_would_fail(on_linux)
    assert set(live) == reported - {"agent", "logs"}

    pods = after_joining(on_linux, new)
    assert harm(pods) == {}
    assert apps_on(new, pods) == fitting


# ---- Retiring a Windows version ----------------------------------------------------------------

ON_2019 = WINDOWS | {BUILD_LABEL: "10.0.17763"}


@pytest.fixture
def on_two_versions(operator):
    """Windows Server 2022 has joined a cluster whose Windows pods all run on 2019."""
    operator.join("ltsc2019")
    operator.write("Deployment", "web", "linux", nodeSelector={OS_LABEL: "linux"})
    operator.write("Deployment", "billing", "old", nodeSelector=WINDOWS)
    operator.write("Deployment", "selective", "both-versions", nodeSelector=ON_2019)
    operator.write("Deployment", "portable", "both-versions", nodeSelector=WINDOWS)
    operator.write("DaemonSet", "exporter", "old", nodeSelector=ON_2019)
    operator.write("CronJob", "nightly", "in-house-old", nodeSelector=WINDOWS)
    operator.shell("kubectl apply -f deploy/")
    operator.wait_until_noticed("ltsc2019")
    operator.join("ltsc2022")
    operator.wait_until_noticed("ltsc2022")
    assert harm(operator.settle()) == {}
    operator.list_of_platforms, _ = commands(RETIREMENT)
    write_it_down(operator)
    return operator


def test_retiring_without_the_steps_harms_what_was_foretold(on_two_versions):
    foretold = {
        "billing": {"image-conflict"},
        "nightly": {"image-conflict"},
        "selective": {"no-platform"},
    }
    assert find_what_would_fail(on_two_versions) == [foretold, foretold]
    assert verify(on_two_versions, 1) == {"billing": "unplaceable", "selective": "unplaceable"}

    on_two_versions.retire("ltsc2019")
    expected = {"billing": "misplaced", "nightly": "misplaced", "selective": "Pending"}
    assert harm(on_two_versions.replace_pods()) == expected


def test_retiring_by_the_steps(on_two_versions):
    operator = on_two_versions
    install, _, _ = commands("Fix it with the webhook")
    remaining, shorten_the_list = commands(RETIREMENT)
    # The webhook already runs, with both versions, and alone keeps a 2022 image off 2019.
    operator.prefer("ltsc2019")
    operator.list_of_platforms = f"{remaining},windows/amd64:10.0.17763"
    operator.helm(install.replace("dryRun=true", "dryRun=false"))
    operator.list_of_platforms = remaining
    operator.write("Deployment", "billing", "recent", nodeSelector=WINDOWS)
    operator.write("Deployment", "selective", "both-versions", nodeSelector=WINDOWS)
    operator.write("CronJob", "nightly", "recent", nodeSelector=WINDOWS)
    pods = operator.apply()
    assert harm(pods) == {}
    assert "billing" in apps_on("ltsc2022", pods)
    assert find_what_would_fail(operator, 0) == [{}, {}]
    assert verify(operator) == {}

    operator.retire("ltsc2019")
    pods = operator.replace_pods()
    assert harm(pods) == {}
    assert apps_on("ltsc2022", pods) == {"monitor", "billing", "selective", "portable", "nightly"}

    # Why the list is shortened last: the exclusion goes with it.
    recent = objects.pod(
        "recent", "windows", containers=using(f"{operator.registry.host}/recent:1")
    )
    excluded = [[match(BUILD_LABEL, "NotIn", "10.0.17763")]]
    assert terms_of(operator.cluster.try_pod(recent)["spec"]) == excluded
    operator.helm(shorten_the_list)
    assert terms_of(operator.cluster.try_pod(recent)["spec"]) == []
