"""Workloads under the real controllers, with a stand-in for the kubelets."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import Any, Callable

from .cluster import ApiError, Cluster
from .objects import DAEMON_SETS, DEPLOYMENTS, PODS, Json, job
from .process import wait_for

CRON_JOBS = "/apis/batch/v1/namespaces/default/cronjobs"


def cron_job(name: str, **spec: Any) -> Json:
    """It is due only when `make_cron_jobs_due` says so."""
    template = job(name, **spec)["spec"]["template"] | {"metadata": {"labels": {"app": name}}}
    return {
        "apiVersion": "batch/v1",
        "kind": "CronJob",
        "metadata": {"name": name},
        "spec": {"schedule": "0 0 1 1 *", "jobTemplate": {"spec": {"template": template}}},
    }


def app_of(pod: Json) -> str:
    return str(pod["metadata"]["labels"]["app"])


def make_cron_jobs_due(cluster: Cluster) -> None:
    """The controller makes up for a run that it has missed."""
    names = {each["metadata"]["name"] for each in cluster.items(CRON_JOBS)}
    for name in names:
        status = {"status": {"lastScheduleTime": "2020-01-01T00:00:00Z"}}
        cluster.call("PATCH", f"{CRON_JOBS}/{name}/status", status)
    wait_for("the CronJobs' pods", lambda: names <= set(map(app_of, cluster.items(PODS))))


def resync_daemon_sets(cluster: Cluster) -> None:
    """Gives each a new generation with the same template, for `settle` to wait for."""
    for each in cluster.items(DAEMON_SETS):
        change = {"spec": {"revisionHistoryLimit": each["spec"]["revisionHistoryLimit"] + 1}}
        cluster.call("PATCH", f"{DAEMON_SETS}/{each['metadata']['name']}", change)


def report_running(cluster: Cluster, pod: Json) -> None:
    running = {"imageID": "", "ready": True, "restartCount": 0, "state": {"running": {}}}
    status = {
        "phase": "Running",
        "conditions": [{"type": "Ready", "status": "True"}],
        "containerStatuses": [
            {"name": each["name"], "image": each["image"], **running}
            for each in pod["spec"]["containers"]
        ],
    }
    with suppress(ApiError):  # A rollout may have deleted it.
        cluster.call("PATCH", f"{PODS}/{pod['metadata']['name']}/status", {"status": status})


def is_rolled_out(workload: Json, pods: Counter[str]) -> bool:
    status = workload["status"]
    wanted = workload["spec"].get("replicas", status.get("desiredNumberScheduled"))
    updated = status.get("updatedReplicas", status.get("updatedNumberScheduled", 0))
    is_observed = status.get("observedGeneration") == workload["metadata"]["generation"]
    return bool(is_observed and wanted == updated == pods[workload["metadata"]["name"]])


def was_considered(pod: Json) -> bool:
    """The scheduler has bound it, or has found no node."""
    return bool(pod["spec"].get("nodeName") or pod["status"].get("conditions"))


def settle(cluster: Cluster, can_run: Callable[[Json], bool]) -> list[Json]:
    """Starts the bound pods that can run, until rollouts and scheduling end. Returns all pods."""

    def pods_at_rest() -> list[Json] | None:
        workloads = cluster.items(DEPLOYMENTS) + cluster.items(DAEMON_SETS)
        pods = cluster.items(PODS)
        bound = [pod for pod in pods if pod["spec"].get("nodeName")]
        starting = [pod for pod in bound if pod["status"]["phase"] == "Pending" and can_run(pod)]
        for pod in starting:
            report_running(cluster, pod)
        counts = Counter(map(app_of, pods))
        are_rolled_out = all(is_rolled_out(each, counts) for each in workloads)
        return pods if are_rolled_out and not starting and all(map(was_considered, pods)) else None

    return wait_for("the workloads to settle", pods_at_rest)
