"""Applications as charts render them: workloads that all differ, and the objects beside them."""

from __future__ import annotations

import random
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

OS_LABEL = "kubernetes.io/os"
WORDS = ("api", "auth", "billing", "cache", "ledger", "mail", "orders", "queue", "search", "web")
KINDS = ["Deployment"] * 6 + ["StatefulSet", "DaemonSet", "Job", "CronJob"]
ON_LINUX = {"matchExpressions": [{"key": OS_LABEL, "operator": "In", "values": ["linux"]}]}
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"

# What a pod says of its place, and whether it then needs a selector, given --default-os linux.
PLACEMENTS: list[tuple[Json, bool]] = [
    ({}, True),
    ({}, True),
    ({"nodeSelector": {"kubernetes.io/arch": "amd64"}}, True),
    ({"os": {"name": "linux"}}, True),
    ({"os": {"name": "windows"}}, True),
    ({"nodeSelector": {OS_LABEL: "linux"}}, False),
    ({"affinity": {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [ON_LINUX]}}}}, False),
]


@dataclass
class Applications:
    objects: list[Json]
    pods: list[Json]
    unpinned: int = 0


def make_container(pick: random.Random, name: str, registry: str) -> Json:
    port = pick.randrange(3000, 9000)
    secret = {"name": "PASSWORD", "valueFrom": {"secretKeyRef": {"name": name, "key": "password"}}}
    settings = [
        {"name": f"{word.upper()}_URL", "value": f"http://{word}:{pick.randrange(3000, 9000)}/v1"}
        for word in pick.sample(WORDS, pick.randrange(9))
    ]
    container: Json = {
        "name": name,
        "image": f"{registry}/{pick.choice(WORDS)}:1.{pick.randrange(30)}.0",
        "imagePullPolicy": "IfNotPresent",
        "args": [f"--{word}-workers={pick.randrange(64)}" for word in pick.sample(WORDS, 2)],
        "env": [*settings, secret],
        "ports": [{"name": "http", "containerPort": port, "protocol": "TCP"}],
        "resources": {"requests": {"cpu": f"{pick.randrange(10, 900)}m", "memory": "256Mi"}},
        "volumeMounts": [{"name": "config", "mountPath": f"/etc/{name}", "readOnly": True}],
    }
    for probe in pick.sample(("livenessProbe", "readinessProbe"), pick.randrange(3)):
        container[probe] = {"httpGet": {"path": "/healthz", "port": port}, "periodSeconds": 10}
    return container


def make_pod(pick: random.Random, name: str, labels: Json, registry: str) -> Json:
    names = [name, *pick.sample(("proxy", "metrics"), pick.choice((0, 0, 0, 1, 2)))]
    spec: Json = {
        "serviceAccountName": name,
        "containers": [make_container(pick, one, registry) for one in names],
        "volumes": [{"name": "config", "configMap": {"name": name}}],
    }
    if pick.random() < 0.2:
        spec["initContainers"] = [make_container(pick, "migrate", registry)]
    if pick.random() < 0.3:
        spec["tolerations"] = [{"key": "spot", "operator": "Exists", "effect": "NoSchedule"}]
    annotations = {"checksum/config": pick.randbytes(32).hex()}
    return {"metadata": {"labels": labels, "annotations": annotations}, "spec": spec}


def make_workload(kind: str, metadata: Json, pod: Json) -> Json:
    spec: Json = {"template": pod}
    if kind.endswith("Job"):
        pod["spec"]["restartPolicy"] = "Never"
    else:
        spec["selector"] = {"matchLabels": metadata["labels"]}
    if kind == "CronJob":
        spec = {"schedule": "0 3 * * *", "jobTemplate": {"spec": spec}}
    group = "batch" if kind.endswith("Job") else "apps"
    return {"apiVersion": f"{group}/v1", "kind": kind, "metadata": metadata, "spec": spec}


def make_other_objects(pick: random.Random, metadata: Json) -> list[Json]:
    lines = (f"{pick.choice(WORDS)}.limit = {pick.random()}\n" for _ in range(pick.randrange(30)))
    bodies: Json = {
        "ServiceAccount": {},
        "ConfigMap": {"data": {"app.conf": "".join(lines)}},
        "Service": {"spec": {"selector": metadata["labels"], "ports": [{"port": 80}]}},
        "Secret": {"stringData": {"password": pick.randbytes(24).hex()}},
    }
    return [
        {"apiVersion": "v1", "kind": kind, "metadata": metadata, **bodies[kind]}
        for kind in list(bodies)[: pick.randint(2, 4)]
    ]


def make_applications(count: int, registry: str) -> Applications:
    pick, made = random.Random(count), Applications([], [])
    for index in range(count):
        name, namespace = f"{pick.choice(WORDS)}-{index}", f"team-{index // 50}"
        if index % 50 == 0:
            made.objects += [{"apiVersion": "v1", "kind": "Namespace", "metadata": {}}]
            made.objects[-1]["metadata"]["name"] = namespace
        labels = {"app.kubernetes.io/name": name, "app.kubernetes.io/managed-by": "Helm"}
        metadata = {"name": name, "namespace": namespace, "labels": labels}
        placement, is_unpinned = pick.choice(PLACEMENTS)
        pod = make_pod(pick, name, labels, registry)
        pod["spec"].update(placement)
        made.objects += make_other_objects(pick, metadata)
        made.objects.append(make_workload(pick.choice(KINDS), metadata, pod))
        made.pods.append(pod)
        made.unpinned += is_unpinned
    return made
