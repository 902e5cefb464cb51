"""Random workloads that are odd in name, content or notation, and that the API server accepts."""

from __future__ import annotations

import copy
import json
import random
from typing import Any

import yaml

from .objects import OS_LABEL, Json

BUILT_IN = [
    *(("v1", kind) for kind in ("Pod", "PodTemplate", "ReplicationController")),
    *(("apps/v1", kind) for kind in ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")),
    *(("batch/v1", kind) for kind in ("Job", "CronJob")),
]
CUSTOM = [
    ("apps.kruise.io/v1beta1", "StatefulSet"),
    ("apps.kruise.io/v1alpha1", "DaemonSet"),
    ("argoproj.io/v1alpha1", "Rollout"),
    # These share a kind with the core group's, and hold no pod.
    ("example.com/v1", "Pod"),
    ("example.com/v1", "PodTemplate"),
]
# Few, so that there are twins. As a pattern, the second matches the third.
NAMES = ["web", "web.a", "web-a", "a-web", "2026", "1e3", "no", "null", "2026-01-02"]
NAMESPACES = [None, None, "", "default", "shop", "0"]
# The start of the name of a workload in which any JSON patch would change something else.
DAMAGED = "damaged"


class Plain(str):
    """Is written without quotes."""


class Quoted(str):
    """Is written with them."""


class Dumper(yaml.SafeDumper):
    def represent_str(self, text: str) -> yaml.ScalarNode:
        """PyYAML does not know all that Go takes for a number."""
        is_quoted = isinstance(text, Quoted) or text[:1].isdigit()
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"' if is_quoted else None)

    def represent_plain(self, text: Plain) -> yaml.ScalarNode:
        return self.represent_scalar(self.resolve(yaml.ScalarNode, text, (True, False)), text)

    def ignore_aliases(self, data: Any) -> bool:
        return not isinstance(data, dict | list)

    def choose_scalar_style(self) -> str:
        return "" if isinstance(self.event.value, Plain) else super().choose_scalar_style()


Dumper.add_representer(str, Dumper.represent_str)
Dumper.add_representer(Quoted, Dumper.represent_str)
Dumper.add_representer(Plain, Dumper.represent_plain)


def dump(value: Json, **style: Any) -> str:
    """A map or list that is met twice gets an anchor."""
    return "---\n" + yaml.dump(value, Dumper=Dumper, sort_keys=False, **style)


MERGE = Plain("<<")
STRINGS = [
    *map(Quoted, ["", "y", "Off", "null", "~", "010", "0o7", "1e3", "1_000", "1:20", ".inf", "="]),
    *map(
        Quoted, ["2026-01-02", "9007199254740993", "$patch", "a\n b \n", "a\r\nb", "<é😀>", '\\"']
    ),
    *map(Plain, ["1.2.3", "2026-01-02T03:04:05Z", "2026-01-02-a", "2026-01", "yEs"]),
]
DAMAGED_ANNOTATIONS = [*map(Plain, ["2026-01-02", "2026-1-2", "2026-01-02 03:04:05", "~"])]
IN_CONTAINER: list[Json] = [
    {"ports": [{"name": name, "containerPort": 80} for name in ("http", "metrics")]},
    {"ports": [{"containerPort": 53}, {"containerPort": 53, "protocol": "UDP"}]},
    {"env": [{"name": name, "value": str(i)} for i, name in enumerate("ABA")]},
    {"env": [{"name": "A", "value": None}, {"name": "B"}, {"name": "C", "$patch": "delete"}]},
    {"env": [], "resources": {}, "securityContext": None},
    {"resources": {"limits": {"cpu": Plain("0.10"), "memory": Plain("1e9")}}},
    {"args": STRINGS},
    {"args": [Plain("2026-01-02")]},
    {"stdin": Plain("yes")},
]
IN_POD: list[Json] = [
    {"imagePullSecrets": [{"name": None}, {"name": "real"}]},
    {"imagePullSecrets": [{"name": "real"}, {"name": ""}, {}]},
    {"volumes": [{"name": "a", "emptyDir": None}, {"name": "b", "emptyDir": {}}]},
    {"volumes": [{"name": "a", "secret": {"secretName": "a", "defaultMode": Plain("0644")}}]},
    {"hostAliases": [{"ip": "127.0.0.1", "hostnames": [name]} for name in "ab"]},
    {"tolerations": [], "affinity": {}, "initContainers": None},
    {"terminationGracePeriodSeconds": 2**53},
    {"$patch": "replace"},
    {"os": {"name": "linux"}},
]


def odd_template(rng: random.Random, images: list[str], labels: Json) -> Json:
    container = {"name": "app", "image": rng.choice(images)}
    spec: Json = {"containers": [container]}
    for target, choices in ((container, IN_CONTAINER), (spec, IN_POD)):
        for part in rng.sample(choices, rng.randrange(4)):
            target |= copy.deepcopy(part)
    selectors = [None, {}, {"a/b": "1"}, {OS_LABEL: "linux"}, labels, {MERGE: labels, "a": "b"}]
    if rng.random() < 0.6:
        spec["nodeSelector"] = rng.choice(selectors)
    if rng.random() < 0.2:
        spec["initContainers"] = [{MERGE: container, "name": "first", "ports": []}]
    if rng.random() < 0.1:
        spec = {MERGE: spec}
    return {"metadata": {"labels": labels, "creationTimestamp": None}, "spec": spec}


def body_of(kind: str, template: Json, labels: Json) -> Json:
    if kind in ("Job", "CronJob"):
        template["spec"]["restartPolicy"] = "Never"
    selector = labels if kind == "ReplicationController" else {"matchLabels": labels}
    job = {"spec": {"template": template}}
    return {
        "Pod": {"spec": template["spec"]},
        "PodTemplate": {"template": template},
        "Job": job,
        "CronJob": {"spec": {"schedule": "@daily", "jobTemplate": job}},
    }.get(kind, {"spec": {"selector": selector, "template": template}})


def odd_object(rng: random.Random, images: list[str], version: str, kind: str) -> Json:
    labels = {"app": "web"}
    template = odd_template(rng, images, labels)
    # A StatefulSet's name has no dot.
    name = rng.choice([name for name in NAMES if kind != "StatefulSet" or "." not in name])
    annotations = rng.choice(
        [None, {}, {"helm.sh/hook": "pre-install"}, dict(zip("abc", rng.sample(STRINGS, 3)))]
    )
    metadata = {"name": name, "labels": labels, "annotations": annotations}
    if (namespace := rng.choice(NAMESPACES)) is not None:
        metadata["namespace"] = namespace
    if rng.random() < 0.1:
        metadata["generateName"] = "web-"
    if rng.random() < 0.1:
        metadata["name"] = f"{DAMAGED}-{name}"
        if rng.random() < 0.5:
            metadata["annotations"] = {"a": rng.choice(DAMAGED_ANNOTATIONS)}
        else:
            template["spec"]["terminationGracePeriodSeconds"] = rng.choice([2**53 + 1, 2**63 - 1])
    body = {"spec": {}} if version == "example.com/v1" else body_of(kind, template, labels)
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **body}


def odd_documents(
    seed: str, images: list[str], count: int, kinds: list[tuple[str, str]] = BUILT_IN + CUSTOM
) -> list[str]:
    """YAML documents with `count` objects in all. kustomize refuses two of one identity, and one
    that has no name."""
    rng = random.Random(seed)
    made: dict[tuple[str, ...], Json] = {}
    while len(made) < count:
        version, kind = rng.choice(kinds)
        one = odd_object(rng, images, version, kind)
        metadata = one["metadata"]
        made[version, kind, metadata.get("namespace") or "default", metadata["name"]] = one

    left, documents = list(made.values()), []
    while left:
        one = left.pop()
        if rng.random() < 0.1:
            one = {"apiVersion": "v1", "kind": "List", "items": [one, *left[:2]]}
            del left[:2]
        text = dump(one, default_flow_style=rng.choice([False, False, None, True]))
        if rng.random() < 0.1 and "<<" not in text and DAMAGED not in text:
            text = f"---\n{json.dumps(yaml.safe_load(text), default=str, ensure_ascii=False)}\n"
        documents.append(text.replace("\n", "\r\n") if rng.random() < 0.2 else text)
    return documents
