"""What a plan says of each workload: its state, its weight and its owner."""

import json

import pytest
import yaml
from images import run
from plan_objects import (
    ARCH,
    TOLERATES_ALL,
    container,
    deployed,
    live_pod,
    node,
    not_in,
    spec_of,
    stored,
    workload,
)

EXCLUDED = {"osfilter/excluded": f"{ARCH}=arm64"}
ONE_CPU = spec_of(container("both:1", "1"))


def pick(found, *keys):
    return {name: tuple(each.get(key) for key in keys) for name, each in found.items()}


def test_each_workload_has_one_state(planner):
    objects = [
        workload("ready", spec_of("both:1")),
        workload("pinned", spec_of("both:1", nodeSelector={ARCH: "amd64"})),
        workload(
            "blocked",
            spec_of("old-a:1", "both:1", "absent:1", initContainers=[container("single:1")]),
        ),
        workload("unread", spec_of("both:1", "absent:1", nodeSelector={ARCH: "amd64"})),
        workload("doubt", spec_of("fallback:1")),
        workload("local", spec_of(container("both:1", imagePullPolicy="Never"))),
        workload("windows", spec_of("w2022:1")),
    ]
    report = planner.report(objects, status=2)
    found = {each["name"]: each for each in report["workloads"]}
    assert pick(found, "state", "blocked_by") == {
        "ready": ("ready", []),
        "pinned": ("pinned", []),
        "blocked": ("blocked", ["r.example/old-a:1", "r.example/single:1"]),
        "unread": ("unknown", []),
        "doubt": ("unknown", []),
        "local": ("unknown", []),
    }
    assert "32-bit" in found["doubt"]["unknown_images"][0]["message"]
    assert found["blocked"]["unknown_images"][0]["image"] == "r.example/absent:1"
    assert report["left_out"] == 1
    assert planner.report(objects, "--require-images=false") == report


def test_with_no_registry_all_is_unknown(planner):
    done = planner.run([workload("web", ONE_CPU)], "--images=false")
    assert done.returncode == 0 and done.stdout.startswith("0% of the 1 CPU requested")
    assert "--images=false" in done.stdout and "r.example/both:1: it was not read" in done.stdout


def test_a_manifest_weighs_its_replicas(planner):
    limited = {
        "name": "c",
        "image": "r.example/both:1",
        "resources": {"limits": {"cpu": 0.5, "memory": "1Gi"}},
    }
    groups = [{"replicas": count, "template": {"spec": ONE_CPU}} for count in (2, 5)]
    custom = {"apiVersion": "a.example/v1", "kind": "Pool", "metadata": {"name": "groups"}}
    objects = [
        workload("three", spec_of(limited), replicas=3.0),
        workload("default", ONE_CPU),
        workload("zero", ONE_CPU, replicas=0),
        workload("job", ONE_CPU, "Job", parallelism=8, completions=4),
        workload("cron", ONE_CPU, "CronJob"),
        workload("daemon", ONE_CPU, "DaemonSet"),
        custom | {"spec": {"groups": groups}},
        custom
        | {
            "metadata": {"name": "odd"},
            "spec": {"replicas": {"min": 2}, "template": {"spec": ONE_CPU}},
        },
    ]
    assert pick(planner.workloads(objects), "cpu_millis", "memory_bytes") == {
        "three": (1500, 3 << 30),
        "default": (1000, 0),
        "zero": (0, 0),
        "job": (4000, 0),
        "cron": (0, 0),
        "daemon": (0, 0),
        "groups": (7000, 0),
        "odd": (1000, 0),
    }


@pytest.mark.parametrize("left_out", [(), ("ReplicaSet",), ("ReplicaSet", "Deployment")])
def test_a_dump_weighs_live_pods_with_their_sidecars(planner, left_out):
    injected = ONE_CPU | {
        "initContainers": [container("sidecar:1", "100m", restartPolicy="Always")]
    }
    web = deployed("web", ONE_CPU, 3, injected)
    finished = live_pod("web-old", spec_of(container("absent:1", "9")), web[1], "Failed")
    objects = [each for each in [*web, finished] if each["kind"] not in left_out]
    assert pick(
        planner.workloads(objects), "kind", "state", "cpu_millis", "pods", "blocked_by"
    ) == {"web": ("Deployment", "blocked", 3300, 3, ["r.example/sidecar:1"])}


def test_the_order_of_a_dump_does_not_matter(planner):
    objects = [*deployed("a", ONE_CPU, 2), *deployed("b", spec_of(container("old-a:1", "2")), 3)]
    mixed = objects[::2] + objects[1::2]
    assert planner.report(mixed) == planner.report(objects) == planner.report(objects[::-1])


def test_what_has_no_pod_weighs_nothing(planner):
    cron = stored(workload("cron", ONE_CPU, "CronJob"))
    job = stored(workload("cron-1", ONE_CPU, "Job"), cron)
    daemon = stored(workload("daemon", ONE_CPU | TOLERATES_ALL, "DaemonSet"))
    old = stored(
        workload("old", spec_of("absent:1"), "ReplicaSet"),
        {"kind": "Deployment", "metadata": {"name": "idle"}},
    )
    objects = [
        *(stored(workload("idle", ONE_CPU, replicas=4)), old),
        *(cron, job, live_pod("cron-1-x", ONE_CPU, job)),
        *(daemon, live_pod("daemon-x", ONE_CPU | TOLERATES_ALL, daemon)),
        *(live_pod("bare-1", ONE_CPU), live_pod("bare-2", ONE_CPU)),
    ]
    assert pick(planner.workloads(objects), "cpu_millis", "state") == {
        "idle": (0, "ready"),
        "cron": (1000, "ready"),
        "daemon": (0, "ready"),
        "bare-1": (1000, "ready"),
        "bare-2": (1000, "ready"),
    }
    assert planner.workloads(objects[:1])["idle"]["cpu_millis"] == 4000


def test_live_pods_show_what_replaces_a_placeholder(planner):
    template = {"containers": [{"name": "proxy", "image": "auto"}]}
    objects = [*deployed("live", template, pod_spec=ONE_CPU), *deployed("idle", template, 0)]
    assert pick(planner.workloads(objects), "state") == {"live": ("ready",), "idle": ("unknown",)}


def test_a_pin_is_told_with_whose_it_is(planner):
    excluded = ONE_CPU | not_in("arm64")
    daemon = stored(workload("daemon", excluded, "DaemonSet"))
    daemon["spec"]["template"]["metadata"] = {"annotations": EXCLUDED}
    objects = [
        *deployed("hooked", ONE_CPU, pod_spec=excluded, annotations=EXCLUDED),
        *deployed("own", excluded),
        *deployed("other", ONE_CPU, pod_spec=excluded),
        *deployed("pool", ONE_CPU | {"nodeSelector": {"pool": "a"}}),
        live_pod("bare", excluded, annotations=EXCLUDED),
        daemon,
        *(node("amd", pool="a"), node("arm", arch="arm64")),
    ]
    found = planner.workloads(objects)
    assert {each["state"] for each in found.values()} == {"pinned"}
    assert {
        name: (each["pin"]["by"], each["pin"]["message"].split(": ")[1])
        for name, each in found.items()
    } == {
        "hooked": ("webhook", "kubectl rollout restart deployment/hooked -n shop"),
        "daemon": ("webhook", "kubectl rollout restart daemonset/daemon -n shop"),
        "bare": ("webhook", "create it again"),
        "own": ("affinity", "allow the platform there"),
        "other": ("affinity", "kubectl rollout restart deployment/other -n shop"),
        "pool": ("other-label", "change that, or add new nodes that meet it"),
    }


def test_only_a_marked_line_is_left_to_fix(planner, tmp_path):
    text = yaml.safe_dump(workload("web", ONE_CPU | {"nodeSelector": {ARCH: "amd64"}}))
    (tmp_path / "own.yaml").write_text(text)
    (tmp_path / "ours.yaml").write_text(text.replace("amd64", "amd64 # osfilter: from its images"))
    done = run("plan", planner.mirror, "--to=linux/arm64", ".", cwd=tmp_path)
    assert (
        "pinned by --fix: osfilter check --fix, with the platform listed (ours.yaml:1)"
        in done.stdout
    )
    assert "pinned by its nodeSelector: take out the architecture (own.yaml:1)" in done.stdout


def test_a_label_names_the_owner(planner):
    labelled = workload("by-template", ONE_CPU)
    labelled["spec"]["template"]["metadata"] = {"labels": {"team": "pods"}}
    objects = [
        workload("by-label", ONE_CPU, labels={"team": "payments"}),
        labelled,
        workload("by-namespace", ONE_CPU),
        workload("by-none", ONE_CPU, namespace="misc"),
        workload("nowhere", ONE_CPU, namespace=None),
        {
            "apiVersion": "v1",
            "kind": "Namespace",
            "metadata": {"name": "shop", "labels": {"team": "retail"}},
        },
    ]
    owners = [each["owner"] for each in planner.workloads(objects, "--owner-label=team").values()]
    assert sorted(owners) == ["default", "misc", "payments", "pods", "retail"]
    assert planner.workloads(objects)["by-label"]["owner"] == "shop"


def test_a_windows_upgrade_leaves_linux_out(planner):
    build = "node.kubernetes.io/windows-build"
    on_windows = live_pod("multi-on-windows", spec_of("multi-os:1"), node="win")
    objects = [
        *deployed("old", spec_of("w2019:1"), 0),
        *deployed("pinned", spec_of("w2022:1", nodeSelector={build: "10.0.17763"}), 0),
        *deployed("linux", ONE_CPU),
        *deployed("multi-on-linux", spec_of("multi-os:1")),
        *(on_windows, node("amd"), node("win", "windows", **{build: "10.0.17763"})),
    ]
    assert pick(planner.workloads(objects, to="windows/amd64:10.0.20348"), "state") == {
        "old": ("blocked",),
        "pinned": ("pinned",),
        "multi-on-windows": ("ready",),
    }
    assert "change the Windows build" in planner.run(objects, to="windows/amd64:10.0.20348").stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"replicas": "${N}"}, "spec.replicas: expected a number of pods"),
        ({"replicas": 1.5}, "spec.replicas: expected a number of pods"),
        ({"replicas": -1}, "spec.replicas: expected a number of pods"),
        ({"cpu": "1 core"}, "requests.cpu: expected a quantity, such as 250m or 1.5Gi"),
        ({"cpu": "1e400"}, "requests.cpu: expected a quantity from 0 to 9P"),
        ({"cpu": "-1"}, "requests.cpu: expected a quantity from 0 to 9P"),
    ],
)
def test_a_weight_that_cannot_be_read_is_named_and_the_rest_reported(planner, change, message):
    odd = workload(
        "odd",
        spec_of(container("old-a:1", change.get("cpu", "1"))),
        replicas=change.get("replicas"),
    )
    done = planner.run([odd, workload("web", ONE_CPU)], "-o", "json")
    assert done.returncode == 2 and message in done.stderr and "objects.json:" in done.stderr
    weights = {each["name"]: each["cpu_millis"] for each in json.loads(done.stdout)["workloads"]}
    assert weights == {"odd": 0, "web": 1000}


def test_what_cannot_be_rendered_makes_it_incomplete(planner):
    release = {
        "apiVersion": "helm.toolkit.fluxcd.io/v2",
        "kind": "HelmRelease",
        "metadata": {"name": "db"},
    }
    done = planner.run([release, workload("web", ONE_CPU)])
    assert done.returncode == 2 and "Not counted: " in done.stdout


@pytest.mark.parametrize(
    ("to", "message"),
    [
        ("arm64", "linux/arm64"),
        ("windows/amd64", "name the build"),
        ("linux/arm64,linux/amd64", "not one"),
        ("nodes", "takes one platform"),
    ],
)
def test_a_bad_destination_is_refused(planner, to, message):
    done = planner.run([workload("web", ONE_CPU)], to=to)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_settings_come_from_the_file_that_check_reads(planner, tmp_path):
    (tmp_path / "web.yaml").write_text(
        yaml.safe_dump(workload("web", ONE_CPU, labels={"team": "a"}))
    )
    assert "give the platform to move to" in run("plan", ".", cwd=tmp_path).stderr
    (tmp_path / ".osfilter.yaml").write_text(
        "to: linux/arm64\nowner-label: team\nfail-on: warning\nplatforms: [linux/amd64]\n"
    )
    done = run("plan", planner.mirror, "-o", "json", ".", cwd=tmp_path)
    assert json.loads(done.stdout)["workloads"][0]["owner"] == "a"
    assert run("check", planner.mirror, ".", cwd=tmp_path).returncode == 0


def test_no_workload_is_no_answer(planner):
    done = planner.run([])
    assert done.returncode == 2 and done.stdout.startswith("No workload was found")
    assert planner.report([], "--allow-empty")["workloads"] == []


def test_what_operators_make_is_said_to_be_missing(planner):
    kafka = {"apiVersion": "kafka.strimzi.io/v1beta2", "kind": "Kafka", "metadata": {"name": "k"}}
    assert "operators would make" in planner.run([kafka, workload("web", ONE_CPU)]).stdout
    assert "operators would make" not in planner.run([kafka, *deployed("web", ONE_CPU)]).stdout
    spec = {"replicas": 20, "workloadRef": {"kind": "Deployment", "name": "web"}}
    rollout = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "spec": spec}
    assert "operators would make" in planner.run([rollout, workload("web", ONE_CPU)]).stdout


def test_what_is_excluded_is_said_to_be_missing(planner, tmp_path):
    (tmp_path / "old.yaml").write_text(yaml.safe_dump(workload("old", ONE_CPU)))
    done = planner.run([workload("web", ONE_CPU)], "--exclude=old.yaml", ".")
    assert "Not counted: 1 excluded path." in done.stdout


def test_two_manifests_of_one_name_are_two_workloads(planner):
    old = workload("web", spec_of(container("old-a:1", "2")))
    found = planner.report([old, workload("web", ONE_CPU)])["workloads"]
    weights = [(each["state"], each["cpu_millis"]) for each in found]
    assert weights == [("blocked", 2000), ("ready", 1000)]
