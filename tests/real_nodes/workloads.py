"""Pods that really run, and what became of them."""

import time

from guests import PATIENCE
from rig.cluster import ApiError
from rig.objects import PODS, pod
from rig.process import wait_for
from runnable_images import image

RAN, NO_MATCH, BAD_FORMAT = "ran", "no match for platform", "exec format error"
# containerd 2.1 fetches no fallback, and then looks for one.
NO_CONTENT = "get image config descriptor: content digest"
SKIP = {"osfilter/skip": "true"}
# A pod's own network and token are most of what it costs an emulated node.
LIGHT = {"hostNetwork": True, "automountServiceAccountToken": False}


def runnable_pod(name, **fields):
    return pod(name, containers=[{"name": "app", "image": image("pause")}], **LIGHT, **fields)


def eventually(what, probe):
    """Asks only once a second, since the guests need the CPU."""
    return wait_for(what, lambda: probe() or time.sleep(1), PATIENCE)


def outcome(cluster, name, container="app"):
    """The kubelet's reason for refusing the pod, or else what the pull or the container said."""

    def probe():
        status = cluster.call("GET", f"{PODS}/{name}")["status"]
        if "reason" in status:
            return status["reason"]
        for each in status.get("containerStatuses", []):
            waiting = each["state"].get("waiting", {})
            if each["name"] != container:
                continue
            if "Pull" in waiting.get("reason", ""):
                return waiting["message"]
            if (ended := each["state"].get("terminated", {})).get("reason") == "StartError":
                return ended["message"]
            try:
                log = cluster.call("GET", f"{PODS}/{name}/log?container={container}").strip()
            except ApiError:
                break
            # It says this of one that it has just replaced.
            return None if log.startswith("unable to retrieve container logs") else log
        return None

    said = eventually(f"the outcome of {container} in {name}", probe)
    return next((known for known in (NO_MATCH, NO_CONTENT, BAD_FORMAT) if known in said), said)


def remove_workloads(cluster):
    cluster.run("kubectl", "delete", "deployments,replicasets,pods", "--all", "--wait=false")
    eventually("the pods to go", lambda: not cluster.items(PODS))
