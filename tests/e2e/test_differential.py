"""Seeded sequences of what users and controllers do, with and without the webhook.
For a longer run: ./dev e2e test_differential.py --sequences=2000 --seed=2"""

import json
from random import Random

import pytest
from rig.cluster import ApiError
from rig.objects import (
    ARCH_LABEL,
    NODES,
    OS_LABEL,
    PODS,
    REQUIRED,
    affinity,
    match,
    node_on,
    pod,
    terms_of,
    using,
)
from rig.process import wait_for
from rig.servers import reading_from
from rig.twins import (
    ARM64_TAINT,
    ARM64_TOLERATION,
    STEPS,
    UNCOVERED,
    Copy,
    Twins,
    make_twins,
    spec_of,
)

KINDS = ["Pod", "Pod", "DaemonSet", "Pod", "DaemonSet", "Pod", "Job"]
LENGTH = 8
AMD64, ARM64, LTSC2022 = "linux/amd64", "linux/arm64", "windows/amd64/10.0.20348.1"
SETTINGS = {
    "nodes": {"platforms": ["nodes"]},
    "platforms": {"platforms": [AMD64, ARM64, "windows/amd64"], "tolerateArch": ["arm64"]},
}


def push_images(registry):
    registry.put_single("single", "1", AMD64)
    indexes = [[AMD64], [AMD64, ARM64], [LTSC2022], [AMD64, LTSC2022], [ARM64, LTSC2022]]
    pushed = [registry.push(f"index-{i}", *platforms) for i, platforms in enumerate(indexes)]
    return [*pushed, f"{registry.host}/single:1", f"{registry.host}/absent:1"]


def is_a_conflict_over_our_fields(error):
    """An exception in the docs: two managers write a field that we have added to."""
    if error.status != 409:
        return False
    causes = json.loads(str(error).partition(" ")[2])["details"]["causes"]
    return all(cause["field"].endswith(("nodeSelector", REQUIRED)) for cause in causes)


def was_overruled(twins):
    """The other: a queue chose an OS that the pod cannot run on, and the pod has no gate left."""
    plain, patched = (copy.history[-1] for copy in (twins.uncovered, twins.covered))
    ours = patched["metadata"].get("annotations", {})
    return (
        ours.get("osfilter/reason") in ("image", "spec.os.name", "spec.affinity.nodeAffinity")
        and plain["spec"].get("nodeSelector", {}).get(OS_LABEL)
        not in (None, ours["osfilter/added-os"])
        and "schedulingGates" not in patched["spec"]
    )


def take_on_covered(twins, action):
    try:
        action(twins.covered)
    except ApiError as error:
        if not is_a_conflict_over_our_fields(error):
            raise
        twins.covered.forces = True
        action(twins.covered)


def assert_only_additions(plain, patched):
    """But a gated pod keeps our selector, whichever OS a queue asks for."""
    own, ours = spec_of(plain), spec_of(patched)
    selector = dict(own.get("nodeSelector", {}))
    if "osfilter/added-os" in patched["metadata"].get("annotations", {}):
        selector.pop(OS_LABEL, None)
    assert selector.items() <= ours.get("nodeSelector", {}).items()
    assert own.get("schedulingGates") == ours.get("schedulingGates")
    if terms_of(own):
        for term, with_ours in zip(terms_of(own), terms_of(ours), strict=True):
            rest = iter(with_ours)
            assert all(requirement in rest for requirement in term)


def was_let_in(copy):
    return "osfilter/tolerated" in json.dumps(copy.history)


def assert_only_our_toleration_differs(twins):
    """One just like ours that an update adds is taken for ours, and may go in a restore."""
    plain, patched = (copy.history[-1] for copy in (twins.uncovered, twins.covered))
    own, ours = (spec_of(each).get("tolerations", []) for each in (plain, patched))
    differing = [each for each in own + ours if (each in own) != (each in ours)]
    assert differing in ([], [ARM64_TOLERATION] * was_let_in(twins.covered))
    if "osfilter/tolerated" in patched["metadata"].get("annotations", {}):
        assert ARM64_TOLERATION in ours


def placement(copy):
    spec = spec_of(copy.history[-1])
    return spec["containers"][0]["image"], spec.get("nodeSelector"), terms_of(spec)


def rolled(copy):
    before, after = copy.history[-2:]
    return before["spec"]["template"] != after["spec"]["template"]


def run_sequence(twins, kind, accepted):
    copies = twins.uncovered, twins.covered
    create = twins.random.choice([Copy.create, Copy.apply, *[Copy.apply_on_server] * 2])
    print(f"\n{twins.covered.path}: {create.__name__} {twins.manifest}")
    for copy in copies:
        create(copy, twins.manifest)
        copy.history.append(copy.get())

    for step in twins.random.choices(STEPS[kind], k=LENGTH):
        action = step(twins)
        try:
            action(twins.uncovered)
        except ApiError:
            continue
        twins.uncovered.history.append(twins.uncovered.get())
        print(step.__name__, "gives", placement(twins.uncovered), "from", placement(twins.covered))
        if was_overruled(twins):
            return
        take_on_covered(twins, action)
        twins.covered.history.append(twins.covered.get())
        accepted.add(step)
        assert_only_additions(*(copy.history[-1] for copy in copies))
        assert_only_our_toleration_differs(twins)
        if kind == "DaemonSet" and step is not Twins.restore_from_dump:
            assert rolled(twins.covered) <= rolled(twins.uncovered)


@pytest.mark.parametrize("setting", SETTINGS)
def test_what_works_without_the_webhook_works_with_it(
    cluster, start_webhook, registry, pytestconfig, capsys, setting
):
    if setting == "nodes":
        platforms = enumerate([AMD64, ARM64, LTSC2022])
        cluster.create(NODES, [node_on(f"node-{i}", platform) for i, platform in platforms])
    images, accepted, tolerated = push_images(registry), set(), 0
    cluster.add_namespace(UNCOVERED)
    webhook = start_webhook(**reading_from(registry), defaultOS="linux", **SETTINGS[setting])

    for i in range(pytestconfig.getoption("sequences")):
        capsys.readouterr()  # A failure shows only its own sequence.
        kind, name = KINDS[i % len(KINDS)], f"{setting}-{pytestconfig.getoption('seed')}-{i}"
        twins = make_twins(cluster, kind, name, images)
        run_sequence(twins, kind, accepted)
        tolerated += was_let_in(twins.covered)

    assert accepted == {step for steps in STEPS.values() for step in steps}
    assert bool(tolerated) == ("tolerateArch" in SETTINGS[setting])
    for cause in ("restored", "image", "default-os"):
        assert webhook.metric("webhook_reviews_total", cause=cause) > 0


# ---- Over Nodes, with a real scheduler ---------------------------------------------------------

POOLS = ["a", "b", "c", "d"]
CLOSED = [{"taints": [{"key": "dedicated", "effect": "NoSchedule"}]}, {"unschedulable": True}]


def push_doubtful_images(registry):
    """Each name, to the platforms on which it really runs."""

    def single(name, stated):
        registry.put_single(name, "1", stated)
        return f"{registry.host}/{name}:1"

    return {
        single("true-label", AMD64): {AMD64},
        single("false-label", AMD64): {ARM64},
        single("emulated", ARM64): {AMD64, ARM64},
        registry.push("fallback-only", "linux/arm/v7"): {ARM64},
        registry.push("with-fallback", AMD64, "linux/arm/v7"): {AMD64, ARM64},
        registry.push("later-chip", AMD64, "linux/arm64/v9"): {AMD64, ARM64},
        registry.push("plain-index", AMD64): {AMD64},
        registry.push("both", AMD64, ARM64): {AMD64, ARM64},
        f"{registry.host}/unread:1": {AMD64},
    }


def random_nodes(random, closed_platform, is_tainted):
    """Each with its platform. Half of the pools have both architectures."""
    places = [(pool, platform) for pool in POOLS[:2] for platform in (AMD64, ARM64)]
    places += [(POOLS[2], AMD64), (POOLS[3], ARM64), (random.choice(POOLS), LTSC2022)]
    for i, (pool, platform) in enumerate(places):
        states = [{}] if pool in POOLS[2:] else [*CLOSED, {}, {}, {}]
        spec = random.choice(CLOSED if platform == closed_platform else states)
        if platform == LTSC2022:  # Or it would take many pods, none of which runs there.
            spec = {"taints": [{"key": "last-choice", "effect": "PreferNoSchedule"}]}
        if platform == ARM64 and is_tainted:
            spec = {**spec, "taints": [*spec.get("taints", []), ARM64_TAINT]}
        made = node_on(f"node-{i}", platform, {"pool": pool}, **spec)
        made["status"]["allocatable"]["pods"] = "500"
        yield made, platform


def random_spec(random, images, node_names):
    selectors = [{"pool": random.choice(POOLS)}] * 4 + [
        {OS_LABEL: "linux"},
        {ARCH_LABEL: random.choice(["amd64", "arm64"])},
        {"kubernetes.io/hostname": random.choice(node_names)},
    ]
    terms = [[match("pool", random.choice(["In", "NotIn"]), pool)] for pool in POOLS]
    optional = {
        "nodeSelector": random.choice(selectors),
        "affinity": affinity(*random.sample(terms, random.randint(1, 2))),
        "tolerations": [random.choice([{"key": "dedicated"}, {}]) | {"operator": "Exists"}],
    }
    chosen = {key: value for key, value in optional.items() if random.random() < 0.35}
    return {"containers": using(random.choice(images)), **chosen}


def once_tried(cluster, path):
    """The pods' specs by name, when the scheduler has bound each or found no Node for it."""

    def tried():
        pods = cluster.items(path)
        is_done = all(each["status"].get("conditions") for each in pods)
        return is_done and {each["metadata"]["name"]: each["spec"] for each in pods}

    return wait_for("the scheduler to try each pod", tried)


@pytest.mark.parametrize(
    ("closed_platform", "tolerated"), [(None, []), (AMD64, []), (ARM64, []), (None, ["arm64"])]
)
def test_a_pod_that_ran_without_the_webhook_has_a_node_with_it(
    cluster, start_webhook, registry, pytestconfig, closed_platform, tolerated
):
    random = Random(f"{closed_platform}-{pytestconfig.getoption('seed')}")
    nodes = list(random_nodes(random, closed_platform, bool(tolerated)))
    platform_of = {made["metadata"]["name"]: platform for made, platform in nodes}
    cluster.create(NODES, [made for made, _ in nodes])
    cluster.add_namespace(UNCOVERED)
    cluster.start_scheduler()
    runs_on = push_doubtful_images(registry)
    start_webhook(**reading_from(registry), platforms=["nodes"], tolerateArch=tolerated)

    count = min(4 * pytestconfig.getoption("sequences"), 250)
    pods = [pod(f"p{i}", **random_spec(random, [*runs_on], [*platform_of])) for i in range(count)]
    paths = PODS.replace("default", UNCOVERED), PODS
    for path in paths:
        cluster.create(path, pods)
    plain, patched = (once_tried(cluster, path) for path in paths)

    def runs(spec):
        return platform_of.get(spec.get("nodeName")) in runs_on[spec["containers"][0]["image"]]

    ran = [name for name, spec in plain.items() if runs(spec)]
    for name in ran:
        assert platform_of.get(patched[name].get("nodeName")) in (AMD64, ARM64), patched[name]
    assert any(terms_of(patched[name]) != terms_of(plain[name]) for name in ran)

    let_in = [spec for spec in patched.values() if ARM64_TOLERATION in spec["tolerations"]]
    assert all(ARM64 in runs_on[spec["containers"][0]["image"]] for spec in let_in)
    assert any(platform_of.get(spec.get("nodeName")) == ARM64 for spec in let_in) == bool(tolerated)
