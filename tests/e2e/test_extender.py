"""Where the real scheduler puts pods. A control shows the fault that the next test rules out."""

import pytest
from rig.objects import NODES, PODS, misplaced, nodes, os_of, pod, single_os_pods
from rig.preemption import URGENT, evicted_for_a_windows_pod, fill_nodes
from rig.process import wait_for
from rig.servers import Extender

both_forms = pytest.mark.parametrize("by_name", [True, False], ids=["names", "objects"])


def test_control_the_stock_scheduler_misplaces_pods(cluster):
    cluster.create(NODES, nodes(linux=10, windows=10))
    cluster.start_scheduler()
    assert len(misplaced(cluster.schedule(single_os_pods(100)))) >= 20


@both_forms
def test_no_pod_is_misplaced(cluster, start_extender, by_name):
    cluster.create(NODES, nodes(linux=10, windows=10))
    start_extender(nodeCacheCapable=by_name)
    assert misplaced(cluster.schedule(single_os_pods(100))) == []


def test_pod_level_resources_stay_on_linux(cluster, start_extender):
    if cluster.minor < 34:
        pytest.skip("the API server drops spec.resources before 1.34")
    cluster.create(NODES, nodes(linux=1, windows=9))
    start_extender()
    pods = [pod(f"linux-{i}", resources={"limits": {"cpu": "100m"}}) for i in range(20)]
    assert misplaced(cluster.schedule(pods)) == []


def test_a_plain_pod_goes_anywhere(cluster, start_extender):
    cluster.create(NODES, nodes(linux=2, windows=2))
    start_extender()
    placed = cluster.schedule([pod(f"plain-{i}", cpu="4") for i in range(12)])
    assert set(map(os_of, placed.values())) == {"linux", "windows"}


def test_a_plain_pod_goes_to_the_default_os(cluster, start_extender):
    cluster.create(NODES, nodes(linux=1, windows=9))
    start_extender(f"--kubeconfig={cluster.scheduler_conf}", "--default-os=linux")
    assert misplaced(cluster.schedule([pod(f"linux-{i}") for i in range(20)])) == []


def test_a_dry_run_counts_and_logs_but_rejects_nothing(cluster, start_extender):
    cluster.create(NODES, nodes(linux=3))
    extender = start_extender(f"--kubeconfig={cluster.scheduler_conf}", "--dry-run")
    assert misplaced(cluster.schedule([pod("windows-0", "windows")])) == ["windows-0"]
    assert extender.metric("extender_rejections_total", reason="PodOSNotSupported") == 3
    assert "default/windows-0: would reject" in extender.process.log()


def test_3_windows_nodes_in_1000_are_found_at_the_first_attempt(cluster):
    cluster.create(NODES, nodes(linux=997, windows=3))
    extender = Extender(cluster)
    extender.wait_until_ready()

    scheduler = cluster.start_scheduler(extender.scheduler_config())
    assert misplaced(cluster.schedule([pod(f"windows-{i}", "windows") for i in range(20)])) == []
    assert extender.metric("extender_answers_total") == 20
    scheduler.kill()

    # The control: with the scheduler's own sampling, some pod is shown no Windows node.
    config = extender.scheduler_config()
    del config["percentageOfNodesToScore"]
    cluster.start_scheduler(config)
    cluster.create(PODS, [pod(f"sampled-{i}", "windows") for i in range(20)])
    assert "420 node(s) didn't match" in cluster.wait_for_event("FailedScheduling")


def test_a_pod_that_fits_nowhere_says_why_and_is_bound_when_a_node_joins(cluster, start_extender):
    cluster.create(NODES, nodes(linux=3))
    start_extender()
    cluster.create(PODS, [pod("iis", "windows")])
    assert "3 node(s) didn't match the pod's spec.os.name" in cluster.wait_for_event(
        "FailedScheduling"
    )
    assert cluster.placements() == {"iis": ""}

    cluster.create(NODES, nodes(windows=1))
    assert cluster.wait_until_bound("iis") == {"iis": "windows-0"}


@pytest.mark.parametrize("ignorable", [False, True])
def test_what_ignorable_trades_while_the_extender_is_down(cluster, ignorable):
    cluster.create(NODES, nodes(linux=2))
    extender = Extender(cluster)
    extender.process.kill()
    config = extender.scheduler_config(ignorable=True) if ignorable else extender.scheduler_config()
    cluster.start_scheduler(config)

    cluster.create(PODS, [pod("windows-0", "windows")])
    if ignorable:
        assert misplaced(cluster.wait_until_bound("windows-0")) == ["windows-0"]
    else:
        cluster.wait_for_event("FailedScheduling", "connection refused")
        assert cluster.placements() == {"windows-0": ""}


# ---- Preemption --------------------------------------------------------------------------------


def test_control_without_the_preempt_verb_pods_are_evicted_in_vain(cluster, start_extender):
    tenants = fill_nodes(cluster, linux=2, windows=1)
    start_extender(preemptVerb="")
    cluster.create(PODS, [URGENT])
    evicted = wait_for("an eviction", lambda: tenants - set(cluster.placements()))
    assert "linux" in map(os_of, evicted)


@both_forms
def test_a_windows_pod_evicts_on_windows_only(cluster, start_extender, by_name):
    tenants = fill_nodes(cluster, linux=4, windows=1)
    start_extender(nodeCacheCapable=by_name)
    assert evicted_for_a_windows_pod(cluster, tenants) == {"windows-0"}


def test_preemption_considers_every_node_and_not_a_sample(cluster, start_extender):
    tenants = fill_nodes(cluster, linux=150, windows=1)
    extender = start_extender()
    assert evicted_for_a_windows_pod(cluster, tenants) == {"windows-0"}
    attempts = extender.metric("extender_answers_total", verb="preempt")
    assert extender.metric("extender_rejections_total", verb="preempt") == 150 * attempts > 0
