"""One object, kept twice: in a namespace that the webhook covers, and in one that it does not.
Each step is something that a user or a controller does, and is taken on both."""

from __future__ import annotations

import json
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from random import Random

from . import objects
from .cluster import ApiError, Cluster
from .objects import ARCH_LABEL, BUILD_LABEL, OS_LABEL, Json, affinity, match, terms_of, using

COVERED, UNCOVERED = "default", "kube-system"
PATHS = {"Pod": objects.PODS, "Job": objects.JOBS, "DaemonSet": objects.DAEMON_SETS}

ARM64_TAINT = {"key": ARCH_LABEL, "value": "arm64", "effect": "NoSchedule"}
ARM64_TOLERATION = {**ARM64_TAINT, "operator": "Equal"}
ZONE = "topology.kubernetes.io/zone"
GATES = [{"name": "queue.example/admission"}, {"name": "quota.example/check"}]
SELECTORS = [
    {"pool": "a"},
    {ZONE: "a"},
    {OS_LABEL: "linux"},
    {OS_LABEL: "windows"},
    {ARCH_LABEL: "arm64"},
]
REQUIREMENTS = [
    match(ZONE, "In", "a"),
    match(ZONE, "In", "b"),
    match("pool", "In", "a"),
    match(OS_LABEL, "In", "windows"),
    match(ARCH_LABEL, "In", "amd64", "arm64"),
    # Just like two of ours.
    match(ARCH_LABEL, "NotIn", "arm64"),
    match(BUILD_LABEL, "NotIn", "10.0.17763"),
]
TOLERATIONS = [
    {"key": "dedicated", "operator": "Exists"},
    {"key": ARCH_LABEL, "operator": "Exists"},
    ARM64_TOLERATION,  # just like ours
]


def spec_of(item: Json) -> Json:
    spec: Json = item["spec"].get("template", item)["spec"]
    return spec


class Copy:
    """The object in one namespace."""

    def __init__(self, cluster: Cluster, namespace: str, manifest: Json) -> None:
        self.cluster, self.namespace = cluster, namespace
        self.collection = PATHS[manifest["kind"]].replace("default", namespace)
        self.path = f"{self.collection}/{manifest['metadata']['name']}"
        self.history: list[Json] = []
        self.forces = False

    def get(self) -> Json:
        return dict(self.cluster.call("GET", self.path))

    def patch(self, patch: object) -> None:
        self.cluster.call("PATCH", self.path, patch)

    def create(self, manifest: Json) -> None:
        self.cluster.call("POST", self.collection, manifest)

    def replace(self, manifest: Json) -> None:
        self.cluster.call("PUT", self.path, manifest)

    def apply(self, manifest: Json) -> None:
        try:
            flags = [
                "--namespace",
                self.namespace,
                "--validate=false",
                "--openapi-patch=false",
                "-f-",
            ]
            self.cluster.run("kubectl", "apply", *flags, stdin=json.dumps(manifest))
        except RuntimeError as error:
            raise ApiError(422, str(error)) from None

    def apply_on_server(self, manifest: Json) -> None:
        force = json.dumps(self.forces)
        self.cluster.call("APPLY", f"{self.path}?fieldManager=user&force={force}", manifest)


Action = Callable[[Copy], None]


@dataclass
class Twins:
    """A step draws all its choices, and returns the action to take on each copy."""

    random: Random
    images: list[str]
    manifest: Json
    uncovered: Copy
    covered: Copy

    def some_terms(self) -> list[list[Json]]:
        count = self.random.randint(1, 2)
        return [self.random.sample(REQUIREMENTS, self.random.randint(1, 2)) for _ in range(count)]

    def some_fields(self) -> Json:
        random = self.random
        optional = {
            "os": {"name": random.choice(["linux", "windows"])},
            "nodeSelector": random.choice(SELECTORS),
            "affinity": random.choice([affinity(*self.some_terms())] * 3 + [{}]),
            "tolerations": [random.choice(TOLERATIONS[:1] * 2 + TOLERATIONS)],
        }
        chosen = {key: value for key, value in optional.items() if random.random() < 0.35}
        return {"containers": using(random.choice(self.images)), **chosen}

    # ---- Users ---------------------------------------------------------------------------------

    def edit_manifest(self) -> None:
        """Often not at all, as in a GitOps sync."""
        spec, random = spec_of(self.manifest), self.random
        if random.random() < 0.3:
            self.manifest["metadata"]["labels"] = {"edit": str(random.random())}
        if random.random() < 0.3:
            spec.pop("schedulingGates", None)
        if random.random() < 0.3 and self.manifest["kind"] == "Pod":
            spec["containers"] = using(random.choice(self.images))
        if random.random() < 0.15 and self.manifest["kind"] == "Pod":
            spec["tolerations"] = [*spec.get("tolerations", []), random.choice(TOLERATIONS)]
        if random.random() < 0.4 and self.manifest["kind"] == "DaemonSet":
            field = random.choice(["containers", "os", "nodeSelector", "affinity"])
            spec.pop(field, None)
            spec.update({key: value for key, value in self.some_fields().items() if key == field})

    def apply(self) -> Action:
        self.edit_manifest()
        return lambda copy: copy.apply(self.manifest)

    def apply_on_server(self) -> Action:
        self.edit_manifest()
        return lambda copy: copy.apply_on_server(self.manifest)

    def replace(self) -> Action:
        self.edit_manifest()
        return lambda copy: copy.replace(self.manifest)

    def label(self) -> Action:
        patch = {"metadata": {"labels": {"patch": str(self.random.random())}}}
        return lambda copy: copy.patch(patch)

    def overwrite_annotations(self) -> Action:
        patch = [{"op": "add", "path": "/metadata/annotations", "value": {"owner": "a"}}]
        return lambda copy: copy.patch(patch)

    def restore_from_dump(self) -> Action:
        load = self.random.choice([Copy.create, Copy.apply_on_server])

        def restore(copy: Copy) -> None:
            dump = copy.get()
            kept = ("name", "labels", "annotations")
            dump["metadata"] = {key: dump["metadata"].get(key) for key in kept}
            if dump["kind"] == "Job":
                dump["spec"]["manualSelector"] = True
            del dump["status"]
            copy.cluster.call("DELETE", f"{copy.path}?propagationPolicy=Background")
            load(copy, dump)

        return restore

    def restart(self) -> Action:
        annotations = {"kubectl.kubernetes.io/restartedAt": str(self.random.random())}
        patch = {"spec": {"template": {"metadata": {"annotations": annotations}}}}
        return lambda copy: copy.patch(patch)

    def roll_back(self) -> Action:
        revision = self.random.randrange(len(self.uncovered.history))

        def roll_back(copy: Copy) -> None:
            template = copy.history[revision]["spec"]["template"]
            copy.patch([{"op": "replace", "path": "/spec/template", "value": template}])

        return roll_back

    # ---- Queues --------------------------------------------------------------------------------

    def placement(self) -> Callable[[Json], Json]:
        """How a queue narrows a PodSpec, and maybe lifts a gate. It returns the fields to write."""
        random = self.random
        labels = random.choice([*SELECTORS, {}, {}])
        terms = random.choice([self.some_terms(), []])
        lifted = random.choice([0, 1, 2, 2])

        def place(spec: Json) -> Json:
            fields = {"nodeSelector": {**spec.get("nodeSelector", {}), **labels}}
            own = terms_of(spec)
            narrowed = [term + terms[0] for term in own] if own and terms else own or terms
            gates = spec.get("schedulingGates", [])[lifted:]
            return {
                **fields,
                **({"affinity": affinity(*narrowed)} if narrowed else {}),
                "schedulingGates": gates,
            }

        return place

    def place_by_update(self) -> Action:
        place = self.placement()

        def update(copy: Copy) -> None:
            stored = copy.get()
            spec_of(stored).update(place(spec_of(stored)))
            copy.replace(stored)

        return update

    def place_by_patch(self) -> Action:
        """This and the next write whole fields, and know nothing of what we added."""
        fields = self.placement()(spec_of(self.uncovered.history[-1]))
        patch = [{"op": "add", "path": f"/spec/{key}", "value": v} for key, v in fields.items()]
        return lambda copy: copy.patch(patch)

    def place_by_apply(self) -> Action:
        fields = self.placement()(spec_of(self.uncovered.history[-1]))
        body = {"apiVersion": "v1", "kind": "Pod", "spec": fields}
        return lambda copy: copy.cluster.call(
            "APPLY", f"{copy.path}?fieldManager=queue&force=true", body
        )

    def toggle_suspension(self) -> Action:
        patch = {"spec": {"suspend": not self.uncovered.history[-1]["spec"]["suspend"]}}
        return lambda copy: copy.patch(patch)


_BY_USERS = [
    Twins.apply,
    Twins.apply_on_server,
    Twins.replace,
    Twins.label,
    Twins.restore_from_dump,
]
STEPS = {
    "Pod": [
        *_BY_USERS,
        Twins.overwrite_annotations,
        Twins.place_by_update,
        Twins.place_by_patch,
        Twins.place_by_apply,
    ],
    "DaemonSet": [*_BY_USERS, Twins.restart, Twins.roll_back],
    "Job": [*_BY_USERS, Twins.place_by_update, Twins.toggle_suspension],
}


def make_twins(cluster: Cluster, kind: str, name: str, images: list[str]) -> Twins:
    """The name is the seed. Nothing is stored yet."""
    manifest = {
        "Pod": objects.pod(name),
        "Job": objects.job(name),
        "DaemonSet": objects.workload("DaemonSet", name),
    }[kind]
    copies = (Copy(cluster, namespace, manifest) for namespace in (UNCOVERED, COVERED))
    twins = Twins(Random(name), images, manifest, *copies)
    # With a token's volume, which has a random name, no Pod could be replaced.
    spec_of(manifest).update(deepcopy(twins.some_fields()), automountServiceAccountToken=False)
    if kind == "Job":
        manifest["spec"]["suspend"] = True
    if kind == "Pod" and twins.random.random() < 0.65:
        manifest["spec"]["schedulingGates"] = GATES[: twins.random.randint(1, 2)]
    return twins
