"""The API objects that the tests create. A node's name starts with its OS, as a rule."""

from __future__ import annotations

from typing import Any

Json = dict[str, Any]

OS_LABEL = "kubernetes.io/os"
ARCH_LABEL = "kubernetes.io/arch"
BUILD_LABEL = "node.kubernetes.io/windows-build"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"

NODES = "/api/v1/nodes"
PODS = "/api/v1/namespaces/default/pods"
EVENTS = "/api/v1/namespaces/default/events"
APPS = "/apis/apps/v1/namespaces/default"
DAEMON_SETS = f"{APPS}/daemonsets"
DEPLOYMENTS = f"{APPS}/deployments"
JOBS = "/apis/batch/v1/namespaces/default/jobs"
RUNTIME_CLASSES = "/apis/node.k8s.io/v1/runtimeclasses"
RBAC = "/apis/rbac.authorization.k8s.io/v1"
WEBHOOKS = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"


def node(name: str, os: str) -> Json:
    room = {"cpu": "16", "memory": "64Gi", "pods": "110"}
    return {
        "metadata": {
            "name": name,
            "labels": {
                OS_LABEL: os,
                ARCH_LABEL: "amd64",
                "kubernetes.io/hostname": name,
            },
        },
        "status": {
            "capacity": room,
            "allocatable": room,
            "conditions": [{"type": "Ready", "status": "True"}],
            "nodeInfo": {"operatingSystem": os, "kubeletVersion": "v1.34.3"},
        },
    }


def node_on(name: str, platform: str, labels: Json | None = None, **spec: Any) -> Json:
    """`platform` is as an image's, with a version for Windows. Keywords are NodeSpec fields."""
    os, arch, *version = platform.split("/")
    made = node(name, os) | {"spec": spec}
    made["status"]["nodeInfo"]["architecture"] = arch
    made["metadata"]["labels"] |= {ARCH_LABEL: arch, **(labels or {})}
    if version:
        made["metadata"]["labels"][BUILD_LABEL] = version[0].rsplit(".", 1)[0]
    return made


def nodes(**counts: int) -> list[Json]:
    return [node(f"{os}-{i}", os) for os, count in counts.items() for i in range(count)]


def os_of(node_name: str) -> str:
    return node_name.split("-")[0]


def pod(name: str, os: str = "", labels: Json | None = None, cpu: str = "10m", **spec: Any) -> Json:
    """Other keywords are PodSpec fields."""
    container = {"name": "app", "image": "app", "resources": {"requests": {"cpu": cpu}}}
    if os:
        spec["os"] = {"name": os}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "labels": labels or {}},
        # There is no kubelet to see a graceful deletion through.
        "spec": {"containers": [container], "terminationGracePeriodSeconds": 0, **spec},
    }


def probe() -> Json:
    """A pod for which no registry is asked."""
    return pod(
        "probe",
        containers=[{"name": "app", "image": "127.0.0.1:1/app", "imagePullPolicy": "Never"}],
    )


def single_os_pods(count: int) -> list[Json]:
    """Pods that one OS alone admits, for each cause in turn. The name starts with that OS."""
    sysctls = {"sysctls": [{"name": "kernel.shm_rmid_forced", "value": "1"}]}
    kinds: list[tuple[str, Json]] = [
        ("linux", {"os": "linux"}),
        ("windows", {"os": "windows"}),
        ("linux", {"labels": {OS_LABEL: "linux"}}),
        ("windows", {"labels": {OS_LABEL: "windows"}}),
        ("linux", {"securityContext": sysctls}),
    ]
    chosen = (kinds[i % len(kinds)] for i in range(count))
    return [pod(f"{os}-{i}", **fields) for i, (os, fields) in enumerate(chosen)]


def misplaced(placements: dict[str, str]) -> list[str]:
    return [name for name, node_name in placements.items() if os_of(name) != os_of(node_name)]


def workload(kind: str, name: str, os: str = "", **spec: Any) -> Json:
    labels = {"app": name}
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod(name, os, **spec)["spec"]},
        },
    }


def job(name: str, os: str = "", **spec: Any) -> Json:
    template = {"spec": pod(name, os, restartPolicy="Never", **spec)["spec"]}
    metadata = {"name": name}
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": metadata,
        "spec": {"template": template},
    }


def using(*images: str) -> list[Json]:
    return [{"name": f"c{i}", "image": image} for i, image in enumerate(images)]


def match(key: str, operator: str, *values: str) -> Json:
    return {"key": key, "operator": operator, "values": list(values)}


def affinity(*terms: list[Json]) -> Json:
    """Each term is a list of requirements."""
    required = {"nodeSelectorTerms": [{"matchExpressions": term} for term in terms]}
    return {"nodeAffinity": {REQUIRED: required}}


def terms_of(spec: Json) -> list[list[Json]]:
    """The reverse, from a PodSpec."""
    required = spec.get("affinity", {}).get("nodeAffinity", {}).get(REQUIRED, {})
    return [term.get("matchExpressions", []) for term in required.get("nodeSelectorTerms", [])]
