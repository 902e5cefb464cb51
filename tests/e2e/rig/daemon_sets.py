"""One DaemonSet, named agent, changed as users change it."""

from __future__ import annotations

import json
from typing import Any

from .cluster import Cluster
from .objects import DAEMON_SETS, Json, workload
from .process import wait_for

AGENT = f"{DAEMON_SETS}/agent"
WAYS_TO_UPDATE = ["apply", "apply --server-side", "replace"]


def agent(os: str = "", **spec: Any) -> Json:
    return workload("DaemonSet", "agent", os, **spec)


def kubectl(cluster: Cluster, command: str, manifest: Json) -> Any:
    if command == "replace" and not cluster.has(f"{DAEMON_SETS}/{manifest['metadata']['name']}"):
        command = "create"
    output = cluster.run("kubectl", *command.split(), "-f-", "-ojson", stdin=json.dumps(manifest))
    return json.loads(output)


def wait_for_pods_on(cluster: Cluster, *names: str) -> None:
    wait_for(f"pods on {names}", lambda: sorted(cluster.placements().values()) == list(names))
