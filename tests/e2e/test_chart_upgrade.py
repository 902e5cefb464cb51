"""From the chart of 1.2.0, by the steps in docs/changelog.md."""

import pytest
from rig.daemon_sets import WAYS_TO_UPDATE, kubectl
from rig.objects import (
    ARCH_LABEL,
    DAEMON_SETS,
    NODES,
    OS_LABEL,
    WEBHOOKS,
    affinity,
    match,
    node_on,
    pod,
    terms_of,
    using,
    workload,
)
from rig.servers import CHART, Webhook, by_kind, helm_values
from rig.tools import ROOT

OLD_CHART = ROOT / "tests/data/osfilter-1.2.0.tgz"
NO_ARCHITECTURES, NODES_ENTRY = "--set=readImages.architectures=null", "--set=platforms={nodes}"
OFF_ARM64 = match(ARCH_LABEL, "NotIn", "arm64")


def helm(cluster, command, *arguments):
    return cluster.run("helm", *command.split(), "upgraded", "--namespace=upgraded", *arguments)


def upgrade(cluster, *flags):
    helm(cluster, "upgrade", CHART, "--reset-then-reuse-values", *flags)
    return by_kind(helm(cluster, "get manifest"))


@pytest.fixture
def install_old(cluster):
    cluster.add_namespace("upgraded")
    yield lambda **values: helm(cluster, "install", OLD_CHART, helm_values(cluster, **values))
    helm(cluster, "uninstall")


def additions(os, reason, excluded=None):
    """A patch with what 1.2.0 wrote into a template."""
    annotations = {"osfilter/added-os": os, "osfilter/reason": reason}
    spec = {"nodeSelector": {OS_LABEL: os}}
    if excluded:
        annotations["osfilter/excluded"] = f"{ARCH_LABEL}=arm64"
        spec["affinity"] = affinity([excluded])
    return {"spec": {"template": {"metadata": {"annotations": annotations}, "spec": spec}}}


def templates(cluster):
    return [(d["metadata"]["generation"], d["spec"]) for d in cluster.items(DAEMON_SETS)]


def test_it_restarts_no_daemon_set_and_keeps_the_certificate(cluster, install_old, registry):
    platforms = ["linux/amd64", "linux/arm64", "windows/amd64/10.0.20348.1"]
    cluster.create(NODES, [node_on(f"node-{i}", each) for i, each in enumerate(platforms)])
    registry.push("agent", "linux/amd64")
    image = {"containers": using("registry.example/agent:1")}
    manifests = []
    for i, command in enumerate(WAYS_TO_UPDATE):
        for name, os, added in [
            ("untouched", "", {}),
            ("pinned", "linux", additions("linux", "spec.os.name")),
            ("excluded", "", additions("linux", "image", OFF_ARM64)),
        ]:
            manifests.append((command, workload("DaemonSet", f"{name}-{i}", os, **image)))
            kubectl(cluster, *manifests[-1])
            cluster.call("PATCH", f"{DAEMON_SETS}/{name}-{i}", added)
    install_old(readImages={"mirrors": {"registry.example": registry.url}, "caConfigMap": "ca"})
    before, secret = templates(cluster), by_kind(helm(cluster, "get manifest"))["Secret"]["data"]

    chart = upgrade(cluster)
    stored = cluster.call("GET", "/api/v1/namespaces/upgraded/secrets/osfilter-upgraded-tls")
    assert stored["data"] == secret
    for entry in cluster.call("GET", f"{WEBHOOKS}/osfilter-upgraded")["webhooks"]:
        assert entry["clientConfig"]["caBundle"] == secret["ca.crt"]

    webhook = Webhook(cluster, chart, {"ca": {"ca.crt": registry.ca.read_text()}})
    webhook.register()
    assert terms_of(cluster.try_pod(pod("new", **image))["spec"]) == [[OFF_ARM64]]
    reviews = webhook.metric("webhook_reviews_total")
    for command, manifest in manifests:
        manifest["metadata"]["labels"] = {"applied": "again"}
        kubectl(cluster, command, manifest)
    assert webhook.metric("webhook_reviews_total") >= reviews + len(manifests)
    assert templates(cluster) == before


@pytest.mark.parametrize(
    ("values", "refusal", "step"),
    [
        (
            {"readImages": {"enabled": True, "architectures": ["arm64"]}},
            "set platforms",
            NO_ARCHITECTURES,
        ),
        ({"readImages": {"architectures": []}}, "set platforms", NO_ARCHITECTURES),
        ({"platforms": []}, "platforms is empty", NODES_ENTRY),
    ],
)
def test_a_value_that_went_is_refused_until_its_step_is_taken(
    cluster, install_old, values, refusal, step
):
    install_old(**values)
    with pytest.raises(RuntimeError, match=refusal):
        upgrade(cluster)
    upgrade(cluster, step)
    (container,) = upgrade(cluster)["Deployment"]["spec"]["template"]["spec"]["containers"]
    assert "--platforms=nodes" in container["args"] and "--images=false" not in container["args"]


@pytest.mark.parametrize("steps", [[], [NO_ARCHITECTURES], [NO_ARCHITECTURES, NODES_ENTRY]])
def test_keeping_the_old_defaults_is_refused_with_the_flag_to_give(cluster, install_old, steps):
    install_old()
    with pytest.raises(RuntimeError, match="--reset-then-reuse-values"):
        helm(cluster, "upgrade", CHART, "--reuse-values", *steps)
