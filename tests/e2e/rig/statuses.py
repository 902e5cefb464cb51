"""No kubelet runs here, so these write the statuses that one would."""

import json
import subprocess

from . import objects
from .cluster import Cluster
from .objects import pod

NO_MATCH = 'failed to pull and unpack image "app": no match for platform in manifest: not found'


def states(done: subprocess.CompletedProcess[str]) -> dict[str, str]:
    """What `pods -o json` makes of them."""
    return {one["name"]: one["state"] for one in json.loads(done.stdout)["pods"]}


def fail_to_pull(cluster: Cluster, name: str) -> None:
    waiting = {"reason": "ErrImagePull", "message": NO_MATCH}
    container = {"name": "app", "image": "app", "imageID": "", "state": {"waiting": waiting}}
    status = {"containerStatuses": [container | {"ready": False, "restartCount": 0}]}
    cluster.call("PATCH", f"{objects.PODS}/{name}/status", {"status": status})


def add_failing_pod(cluster: Cluster) -> None:
    cluster.create(objects.PODS, [pod("web", nodeName="windows-0")])
    fail_to_pull(cluster, "web")


def crash(cluster: Cluster, name: str, is_waiting: bool = True) -> None:
    ended = {"terminated": {"reason": "Error", "exitCode": 1}}
    waiting = {"state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": ended}
    container: objects.Json = {"name": "app", "image": "app", "imageID": "", "ready": False}
    container["restartCount"] = 1
    container |= waiting if is_waiting else {"state": ended}
    status = {"phase": "Running", "containerStatuses": [container]}
    cluster.call("PATCH", f"{objects.PODS}/{name}/status", {"status": status})
