"""Which pods the chart makes, where they may run, and who may reach them."""

import pytest
import yaml
from rig.objects import ARCH_LABEL, NODES, PODS, REQUIRED, node, pod
from rig.process import wait_for
from rig.servers import CHART, helm_values

BOTH = {"scheduler": {"enabled": True}}


def render(cluster, **values):
    flags = ["--namespace=default", "--kube-version=1.34.0", helm_values(cluster, **values)]
    text = cluster.run("helm", "template", "osfilter", CHART, *flags)
    return {(o["kind"], o["metadata"]["name"]): o for o in yaml.safe_load_all(text) if o}


def required(*terms):
    terms = [{"matchExpressions": [{"key": k, "operator": "In", "values": [v]}]} for k, v in terms]
    return {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": terms}}}


def image(*architectures):
    return {"repository": "osfilter", "architectures": architectures}


def test_a_real_scheduler_keeps_the_pods_on_their_images_architectures(cluster):
    cases = [
        ("osfilter", {}, "amd64 arm64"),
        ("osfilter", {"image": image("arm64", "s390x")}, "arm64 s390x"),
        ("osfilter", {"affinity": required(("pool", "arm64"), ("pool", "s390x"))}, "arm64"),
        ("osfilter", {"affinity": required((ARCH_LABEL, "s390x"))}, "s390x"),
        ("osfilter", {"nodeSelector": {ARCH_LABEL: "s390x"}}, "s390x"),
        ("osfilter", {"nodeSelector": {ARCH_LABEL: "s390x"}, "image": image("amd64")}, ""),
        ("osfilter-scheduler", BOTH, "amd64"),
        ("osfilter-scheduler", {**BOTH, "nodeSelector": {ARCH_LABEL: "arm64"}}, "arm64"),
        ("osfilter-scheduler", {"scheduler": {"enabled": True, "image": image("arm64")}}, "arm64"),
    ]
    names = ("amd64", "arm64", "s390x")
    for name in names:
        made = node(name, "linux")
        made["metadata"]["labels"] |= {ARCH_LABEL: name, "pool": name}
        cluster.call("POST", NODES, made)
    for i, (deployment, values, _) in enumerate(cases):
        spec = render(cluster, **values)["Deployment", deployment]["spec"]["template"]["spec"]
        for name in names:
            selector = {**spec["nodeSelector"], "kubernetes.io/hostname": name}
            probe = pod(f"{name}-{i}", nodeSelector=selector, affinity=spec.get("affinity"))
            cluster.call("POST", PODS, probe)

    cluster.start_scheduler()
    wait_for("a try", lambda: all(p["status"].get("conditions") for p in cluster.items(PODS)))
    bound = cluster.placements()
    found = [" ".join(n for n in names if bound[f"{n}-{i}"]) for i in range(len(cases))]
    assert found == [expected for _, _, expected in cases]


def test_the_scheduler_is_installed_alone(cluster):
    values = {
        **BOTH,
        "readImages": {"enabled": True, "pullSecrets": True},
        "certManager": {"enabled": True},
        "serviceMonitor": {"enabled": True},
        "networkPolicy": {"enabled": True},
    }
    alone = render(cluster, **values, webhook={"enabled": False})
    whole = render(cluster, **values)
    assert ("Deployment", "osfilter-scheduler") in alone
    assert alone == {key: item for key, item in whole.items() if "scheduler" in key[1]}
    with pytest.raises(RuntimeError, match="nothing to install"):
        render(cluster, webhook={"enabled": False})


def test_each_network_policy_opens_its_own_pods_ports_to_the_named_peers(cluster):
    api, prometheus = [{"ipBlock": {"cidr": "192.0.2.0/28"}}], [{"namespaceSelector": {}}]
    policy = {"enabled": True, "webhookFrom": api, "metricsFrom": prometheus}
    chart = render(cluster, **BOTH, networkPolicy=policy, containerPort=10250, metricsPort=9090)
    path = "/apis/networking.k8s.io/v1/namespaces/default/networkpolicies?dryRun=All"
    for name, peers in (("osfilter", [api, prometheus]), ("osfilter-scheduler", [prometheus])):
        stored = cluster.call("POST", path, chart["NetworkPolicy", name])["spec"]
        deployment = chart["Deployment", name]["spec"]
        # The webhook must still reach the API server and the registries.
        assert stored["policyTypes"] == ["Ingress"]
        (container,) = deployment["template"]["spec"]["containers"]
        assert stored["podSelector"] == deployment["selector"]
        assert [(rule["ports"][0]["port"], rule["from"]) for rule in stored["ingress"]] == [
            (port["containerPort"], each) for port, each in zip(container["ports"], peers)
        ]
