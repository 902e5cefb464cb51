"""docs/windows.md, with the commands read from the page. Whether a pod can run on its node is
decided here, from what was pushed, and never by osfilter."""

import pytest
import yaml
from rig import objects, pages
from rig.objects import BUILD_LABEL, OS_LABEL, PODS, affinity, match, terms_of, using
from rig.operator import AMD64, ARM64, LTSC2019, LTSC2022, POOL, SPOT, Operator, apps_on
from rig.pages import findings, states
from rig.registry import Registry
from rig.servers import CHART
from rig.workloads import app_of

WINDOWS_JOINS = "Before the first Windows node joins"
RETIREMENT = "Before a Windows version is retired"

SINGLE_MANIFESTS = {"in-house": [AMD64], "in-house-old": [LTSC2019]}
INDEXES = {
    "one-arch": [AMD64],
    "linux": [AMD64, ARM64],
    "everywhere": [AMD64, ARM64, LTSC2019, LTSC2022],
    "old": [LTSC2019],
    "recent": [LTSC2022],
    "both-versions": [LTSC2019, LTSC2022],
}
WINDOWS = {OS_LABEL: "windows"}
ANY_OS = affinity([match(OS_LABEL, "Exists")])


def commands(heading):
    return pages.commands("windows.md", heading)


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


@pytest.fixture
def operator(cluster, registry, tmp_path):
    cluster.start_scheduler()
    cluster.start_controllers()
    with Operator(cluster, registry, tmp_path, SINGLE_MANIFESTS | INDEXES) as made:
        made.join("amd64")
        made.write("DaemonSet", "monitor", "everywhere", affinity=ANY_OS)
        yield made


def write_it_down(operator):
    (command,) = commands("Write it down")
    operator.shell(command)


def find_what_would_fail(operator, status=1):
    """The findings in Git, and those on the cluster."""
    return [findings(operator.shell(each, status)) for each in commands("Find what would fail")]


def verify(operator, status=0):
    (command,) = commands("Verify")
    return states(operator.shell(command, status))


# ---- The first Windows node ----------------------------------------------------------------------

FAILING = {"spot", "pooled", "agent", "report", "vendor", "web", "logs"}
FITTING = {"monitor"}


@pytest.fixture
def on_linux(operator):
    """A cluster of one amd64 node, on which all is well."""
    operator.write("Deployment", "spot", "in-house", nodeSelector=SPOT)
    operator.write("Deployment", "pooled", "in-house", nodeSelector=POOL)
    operator.write("Deployment", "web", "linux")
    operator.write("DaemonSet", "agent", "one-arch")
    operator.write("DaemonSet", "logs", "linux")
    operator.write("CronJob", "report", "in-house")
    operator.write("Deployment", "vendor", "one-arch", path="vendor.yaml")
    assert operator.harm(operator.apply("deploy/,vendor.yaml")) == {}
    (operator.list_of_platforms,) = commands(WINDOWS_JOINS)
    write_it_down(operator)
    return operator


def after_joining(operator, name):
    operator.join(name)
    operator.wait_until_noticed(name)
    return operator.replace_pods()


def test_without_the_steps_what_was_foretold_fails(on_linux):
    in_git, live = find_what_would_fail(on_linux)
    assert (set(in_git), set(live)) == (FAILING - {"vendor"}, FAILING)
    assert verify(on_linux, 1) == dict.fromkeys(FAILING - {"report"}, "unpinned")

    pods = after_joining(on_linux, "ltsc2022")
    assert on_linux.harm(pods) == dict.fromkeys(FAILING, "misplaced")
    assert apps_on("ltsc2022", pods) == FAILING | FITTING


def test_fixing_it_in_git(on_linux):
    before = on_linux.settle()
    for command in commands("Fix it in Git"):
        on_linux.shell(command)
    untouched = {app_of(pod) for pod in on_linux.settle() if pod in before}
    assert untouched - FAILING == FITTING
    assert verify(on_linux) == {}
    assert find_what_would_fail(on_linux, 0) == [{}, {}]

    pods = after_joining(on_linux, "ltsc2022")
    assert on_linux.harm(pods) == {}
    assert apps_on("ltsc2022", pods) == FITTING


def test_fixing_it_with_the_webhook(on_linux):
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

    pods = after_joining(on_linux, "ltsc2022")
    assert on_linux.harm(pods) == {}
    assert apps_on("ltsc2022", pods) == FITTING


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
    assert operator.harm(operator.settle()) == {}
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
    assert on_two_versions.harm(on_two_versions.replace_pods()) == expected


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
    assert operator.harm(pods) == {}
    assert "billing" in apps_on("ltsc2022", pods)
    assert find_what_would_fail(operator, 0) == [{}, {}]
    assert verify(operator) == {}

    operator.retire("ltsc2019")
    pods = operator.replace_pods()
    assert operator.harm(pods) == {}
    assert apps_on("ltsc2022", pods) == {"monitor", "billing", "selective", "portable", "nightly"}

    # Why the list is shortened last: the exclusion goes with it.
    recent = objects.pod(
        "recent", "windows", containers=using(f"{operator.registry.host}/recent:1")
    )
    excluded = [[match(BUILD_LABEL, "NotIn", "10.0.17763")]]
    assert terms_of(operator.cluster.try_pod(recent)["spec"]) == excluded
    operator.helm(shorten_the_list)
    assert terms_of(operator.cluster.try_pod(recent)["spec"]) == []
