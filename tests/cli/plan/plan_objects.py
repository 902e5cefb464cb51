"""Workloads as manifests and as a dump has them."""

ARCH = "kubernetes.io/arch"
TOLERATES_ALL = {"tolerations": [{"operator": "Exists"}]}
HASH = "5d9c7b6f4"


def container(image, cpu=None, name=None, **more):
    resources = {"resources": {"requests": {"cpu": cpu}}} if cpu is not None else {}
    return {"name": name or image.split(":")[0], "image": f"r.example/{image}", **resources, **more}


def spec_of(*containers, **spec):
    return {"containers": [container(c) if isinstance(c, str) else c for c in containers], **spec}


def workload(name, spec, kind="Deployment", namespace="shop", labels=None, **fields):
    metadata = {"name": name, "namespace": namespace, "labels": labels or {}}
    body = {"template": {"spec": spec}, **fields}
    if kind == "CronJob":
        body = {"jobTemplate": {"spec": body}}
    group = "batch/v1" if kind.endswith("Job") else "apps/v1"
    return {"apiVersion": group, "kind": kind, "metadata": metadata, "spec": body}


def stored(thing, owner=None):
    """As an API server gives it back."""
    metadata = thing["metadata"] | {"uid": f"{thing['kind']}-{thing['metadata']['name']}"}
    if owner:
        names = {"kind": owner["kind"], "name": owner["metadata"]["name"]}
        metadata["ownerReferences"] = [{**names, "controller": True}]
    return thing | {"metadata": metadata}


def live_pod(name, spec, owner=None, phase="Running", node="amd", **metadata):
    namespace = owner["metadata"]["namespace"] if owner else "shop"
    metadata = {"name": name, "namespace": namespace, **metadata}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata}
    return stored(pod | {"spec": spec | {"nodeName": node}, "status": {"phase": phase}}, owner)


def deployed(name, spec, replicas=1, pod_spec=None, annotations=None, **keywords):
    """A Deployment, its ReplicaSet and then its Pods."""
    deployment = stored(workload(name, spec, replicas=replicas, **keywords))
    replica_set = stored(workload(f"{name}-{HASH}", spec, "ReplicaSet", **keywords), deployment)
    metadata = {"labels": {"pod-template-hash": HASH}, "annotations": annotations or {}}
    pods = [
        live_pod(f"{name}-{HASH}-{i}", pod_spec or spec, replica_set, **metadata)
        for i in range(replicas)
    ]
    return [deployment, replica_set, *pods]


def node(name, system="linux", arch="amd64", **labels):
    labels |= {"kubernetes.io/os": system, ARCH: arch}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}}


def requiring(term):
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
    return {"affinity": {"nodeAffinity": required}}


def not_in(*values, key=ARCH):
    return requiring({"matchExpressions": [{"key": key, "operator": "NotIn", "values": values}]})


def daemon_pod(daemon_set, spec, node):
    term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
    name = f"{daemon_set['metadata']['name']}-{node}"
    return live_pod(name, spec | requiring(term), daemon_set, node=node)
