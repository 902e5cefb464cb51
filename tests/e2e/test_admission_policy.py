"""The MutatingAdmissionPolicy, held to the webhook's answers."""

from itertools import product

import pytest
from rig.cluster import ApiError, Cluster, running_cluster
from rig.objects import DAEMON_SETS, OS_LABEL, PODS, WEBHOOKS, affinity, match, pod, workload
from rig.process import wait_for
from rig.servers import DEPLOY

STABLE_SINCE = 36
BETA = "admissionregistration.k8s.io/v1beta1"
MIRROR = {"annotations": {"kubernetes.io/config.mirror": "x"}}
GATED = {"schedulingGates": [{"name": "queue.example/admission"}]}
NODE_OWNER = {"ownerReferences": [{"apiVersion": "v1", "kind": "Node", "name": "n", "uid": "1"}]}


class ClusterWithPolicies(Cluster):
    def spawn(self, name, *argv):
        if name == "apiserver" and self.minor < 34:
            pytest.skip("MutatingAdmissionPolicy is beta from 1.34")
        if name == "apiserver" and self.minor < STABLE_SINCE:
            argv += (
                "--feature-gates=MutatingAdmissionPolicy=true",
                f"--runtime-config={BETA}=true",
            )
        return super().spawn(name, *argv)


@pytest.fixture(scope="module")
def control_plane():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rig.cluster.Cluster", ClusterWithPolicies)
        with running_cluster() as cluster:
            yield cluster


def requiring(key, *values):
    return {"affinity": affinity([match(key, "In", *values)])}


def stated_pods():
    """Each way to state an OS or a conflict, in each setting."""
    sysctls = {"securityContext": {"sysctls": [{"name": "kernel.shm_rmid_forced", "value": "1"}]}}
    settings = [
        ({}, {}),
        ({"annotations": {"team": "a"}}, {"nodeSelector": {"pool": "a"}}),
        ({}, {"nodeName": "n"}),
        ({}, GATED),
        ({}, {"tolerations": [{"operator": "Exists"}]}),
        ({}, requiring("pool", "a")),
        ({}, {"nodeSelector": {OS_LABEL: "linux"}}),
        ({}, {"nodeSelector": {"beta.kubernetes.io/os": "windows"}}),
        ({}, requiring(OS_LABEL, "linux")),
        ({}, {"nodeSelector": {"type": "virtual-kubelet"}}),
        ({}, requiring("type", "virtual-kubelet")),
        ({}, {"tolerations": [{"key": "virtual-kubelet.io/provider", "operator": "Exists"}]}),
        (MIRROR, {"nodeName": "n"}),
        (NODE_OWNER, {"nodeName": "n"}),
        ({"annotations": {"osfilter/added-os": "linux"}}, {"nodeSelector": {OS_LABEL: "linux"}}),
        ({"labels": {"osfilter/skip": ""}}, {}),
    ]
    for os, label, fields, (metadata, spec) in product(
        ("", "linux", "windows"), (None, "linux", "windows", "Linux"), ({}, sysctls), settings
    ):
        made = pod("probe", os, **fields, **spec)
        made["metadata"].update(metadata)
        if label:
            made["metadata"]["labels"] = {**made["metadata"]["labels"], OS_LABEL: label}
        yield made
    for label in ("linux", "windows"):
        yield pod("probe", labels={OS_LABEL: label}, resources={"limits": {"cpu": "1"}})


def pin_of(admitted):
    return admitted["spec"].get("nodeSelector"), admitted["metadata"].get("annotations")


def answer(cluster, made, namespace="default"):
    try:
        return pin_of(cluster.try_pod(made, namespace))
    except ApiError as error:
        return error.status


def daemon_set_answers(cluster):
    """The template after each step in the life of a DaemonSet, and how often it has changed."""

    def step(method, name, body):
        stored = cluster.call(method, DAEMON_SETS + name, body)
        return stored["spec"]["template"], stored["metadata"]["generation"]

    def change(**template):
        return {"spec": {"template": template}}

    agent = workload("DaemonSet", "agent", "linux")
    skipped = workload("DaemonSet", "skipped", "linux")
    skipped["spec"]["template"]["metadata"] = {"labels": {"app": "skipped", "osfilter/skip": ""}}
    older = workload("DaemonSet", "older", "linux")
    older["metadata"]["labels"] = {"osfilter/skip": ""}
    answers = [
        step("POST", "", agent),
        step("PUT", "/agent", agent),
        step("PATCH", "/agent", change(spec={"os": {"name": "windows"}})),
        step("POST", "", skipped),
        step("POST", "", workload("DaemonSet", "silent")),
        step("POST", "", older),
        step("PATCH", "/older", {"metadata": {"labels": None}}),
        step("PATCH", "/older", change(metadata={"annotations": {"restarted": "now"}})),
    ]
    cluster.call("DELETE", DAEMON_SETS)
    return answers


def pod_update_answers(cluster):
    """What each update leaves of a pod, or the status that refuses it."""

    def setting(path, value):
        return {"op": "add", "path": path, "value": value}

    pool, no_record = {"pool": "a"}, setting("/metadata/annotations", {})
    answers = []
    for gates, own in product(({}, GATED), (pool, {**pool, OS_LABEL: "linux"})):
        patches = [
            [setting("/metadata/labels", {"team": "a"})],
            [setting("/spec/nodeSelector", pool)],
            [setting("/spec/nodeSelector", pool), no_record],
            [no_record],
            [setting("/spec/nodeSelector", {**pool, OS_LABEL: "windows"})],
            [
                setting("/spec/nodeSelector", {**own, "a": "b"}),
                setting("/spec/schedulingGates", []),
            ],
        ]
        cluster.call("POST", PODS, pod("tool", "linux", nodeSelector=own, **gates))
        for patch in patches:
            try:
                answers.append(pin_of(cluster.call("PATCH", f"{PODS}/tool?dryRun=All", patch)))
            except ApiError as error:
                answers.append(error.status)
        cluster.call("DELETE", f"{PODS}/tool")
    return answers


def terraform_answers(cluster):
    """Its own objects; one that it took over with our selector; and one that it only labelled."""

    def template(method, path, body):
        return cluster.call(method, DAEMON_SETS + path, body)["spec"]["template"]

    agent = workload("DaemonSet", "agent", "linux")
    restart = {"spec": {"template": {"metadata": {"annotations": {"restarted": "now"}}}}}
    label = {"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": {"labels": {"a": "b"}}}
    answers = []
    for method, name, manager in ("POST", "", "HashiCorp"), ("APPLY", "/agent", "Terraform"):
        query = f"{name}?fieldManager={manager}"
        admitted = cluster.call(method, f"{PODS}{query}&dryRun=All", pod("agent", "linux"))
        assert pin_of(admitted) == (None, None)
        answers += [template(method, query, agent), template("PATCH", "/agent", restart)]
        cluster.call("DELETE", DAEMON_SETS)
    for taken_over in agent, label:
        cluster.create(DAEMON_SETS, [agent])
        template("APPLY", "/agent?fieldManager=Terraform", taken_over)
        answers.append(template("PUT", "/agent", agent))
        answers.append(template("PUT", "/agent", workload("DaemonSet", "agent", "windows")))
        cluster.call("DELETE", DAEMON_SETS)
    systems = [each["spec"].get("nodeSelector", {}).get(OS_LABEL) for each in answers]
    assert systems == [None] * 4 + ["linux", None, "linux", "windows"]
    return answers


def test_it_answers_as_the_webhook_does(cluster, start_webhook):
    pods, iis, untouched = list(stated_pods()), pod("iis", "windows"), (None, None)
    start_webhook()
    wanted = [answer(cluster, made) for made in pods]
    wanted_templates = daemon_set_answers(cluster)
    wanted_updates = pod_update_answers(cluster)
    wanted_for_terraform = terraform_answers(cluster)
    pinned = answer(cluster, iis)
    assert pinned[0] == {OS_LABEL: "windows"}
    cluster.call("DELETE", WEBHOOKS)
    wait_for("the webhook to go", lambda: answer(cluster, iis) == untouched)

    policy = (DEPLOY / "admission-policy.yaml").read_text()
    if cluster.minor < STABLE_SINCE:
        policy = policy.replace("admissionregistration.k8s.io/v1", BETA)
    cluster.run("kubectl", "apply", "-f-", stdin=policy)
    wait_for("the policy to apply", lambda: answer(cluster, iis) == pinned)
    for made, webhooks in zip(pods, wanted, strict=True):
        assert answer(cluster, made) == webhooks, made
    assert daemon_set_answers(cluster) == wanted_templates
    assert pod_update_answers(cluster) == wanted_updates
    assert terraform_answers(cluster) == wanted_for_terraform

    cluster.add_namespace("kube-system")
    assert answer(cluster, iis, "kube-system") == untouched
