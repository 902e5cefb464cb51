"""The order of rebuilds, and the later tags that would save one."""

import json
import random
from urllib.parse import parse_qs, urlsplit

import pytest
from images import run
from mock_registry import Handler, index
from plan_objects import TOLERATES_ALL, container, spec_of, workload

AMD, BOTH = ("linux/amd64",), ("linux/amd64", "linux/arm64")


def using(name, cpu, *images, **keywords):
    return workload(name, spec_of(container("both:1", cpu), *images), **keywords)


def rows(report, *keys):
    return [
        (row["image"].removeprefix("r.example/"), *map(row.get, keys)) for row in report["rebuild"]
    ]


def test_daemon_sets_come_first_and_then_what_frees_most(planner):
    objects = [
        using("a", 4, "old-a:1", "sidecar:1", namespace="one"),
        using("b", 2, "sidecar:1", namespace="two"),
        using("c", 3, "old-c:1"),
        using("d", 1, "old-b:1", "absent:1"),
        using("e", 5),
        workload("agent", spec_of("agent:1", **TOLERATES_ALL), "DaemonSet"),
    ]
    report = planner.report(objects, "--require-images=false")
    assert rows(report, "frees_cpu_millis", "movable_cpu_millis", "owners", "in_daemon_set") == [
        ("agent:1", 0, 5000, ["shop"], True),
        ("old-c:1", 3000, 8000, ["shop"], False),
        ("sidecar:1", 2000, 10000, ["one", "two"], False),
        ("old-a:1", 4000, 14000, ["one"], False),
        ("old-b:1", 1000, 14000, ["shop"], False),
    ]
    assert report["workloads"][0]["name"] == "agent"


def test_spellings_of_one_image_are_one_rebuild(planner, plan_registry):
    plan_registry.put_index("spelled", "latest", *AMD)
    report = planner.report([using("a", 1, "spelled"), using("b", 2, "spelled:latest")])
    assert rows(report, "frees_cpu_millis") == [("spelled", 3000)]


@pytest.mark.parametrize("seed", range(3))
def test_each_row_frees_the_most_that_is_left(planner, make_mock_registry, seed):
    mock, rng = make_mock_registry(), random.Random(seed)
    mock.put(index(*AMD), "old")
    mock.put(index(*BOTH), "1")
    planner.mirror = f"--registry-mirror=r.example={mock.url}"
    images = [f"i{i}:old" for i in range(rng.randint(20, 40))]
    blockers = {f"w{i}": set(rng.sample(images, rng.randint(0, 3))) for i in range(80)}
    cpus = {name: rng.randint(0, 9) for name in blockers}
    report = planner.report([using(name, cpus[name], *blockers[name]) for name in blockers])

    def freed_by(image):
        return 1000 * sum(cpus[name] for name, left in blockers.items() if left == {image})

    for image, frees in rows(report, "frees_cpu_millis"):
        assert frees == freed_by(image) == max(map(freed_by, images))
        blockers = {name: left - {image} for name, left in blockers.items()}
    assert not any(blockers.values())
    freed = sum(row["frees_cpu_millis"] for row in report["rebuild"])
    assert freed == report["totals"]["blocked"]["cpu_millis"]


@pytest.mark.parametrize(
    ("ours", "others", "newer"),
    [
        ("2", ["1", "3", "10", "9", "latest", "11.0", "20240101"], "10"),
        (
            "v1.9-alpine",
            ["v1.10-alpine", "v1.11", "1.12-alpine", "v2.0-rc1", "v1.10-alpinex"],
            "v1.10-alpine",
        ),
        ("20230101", ["20240101", "999999999"], "20240101"),
        ("1.07", ["1.7", "1.6"], None),
        ("stable", ["stable2"], None),
    ],
)
def test_the_newer_tag_is_the_highest_of_the_same_form(planner, plan_registry, ours, others, newer):
    name = f"tags-{ours}"
    plan_registry.put_index(name, ours, *AMD)
    for tag in others:
        plan_registry.put_index(name, tag, *BOTH)
    assert planner.report([using("a", 1, f"{name}:{ours}")])["rebuild"][0]["newer_tag"] == newer


def test_a_rebuild_lists_each_platform_once(planner, plan_registry):
    plan_registry.put_index("listed", "1", "linux/amd64", "linux/s390x", "linux/amd64/v1")
    (row,) = planner.report([using("a", 1, "listed:1")])["rebuild"]
    assert row["built_for"] == ["linux/amd64", "linux/s390x"]


def test_the_highest_must_be_built_for_the_platform(planner, plan_registry):
    digest = plan_registry.put_index("dropped", "1", *AMD)["digest"]
    plan_registry.put_index("dropped", "2", *BOTH)
    objects = [using("a", 1, f"dropped:1@{digest}")]
    assert planner.report(objects)["rebuild"][0]["newer_tag"] == "2"
    plan_registry.put_index("dropped", "3", "linux/amd64", "linux/arm/v7")
    assert planner.report(objects)["rebuild"][0]["newer_tag"] is None


def test_tags_are_listed_with_the_login(private_registry, tmp_path):
    registry = private_registry
    registry.put_index("plan/private", "2", *BOTH)
    spec = {"containers": [{"name": "c", "image": registry.push("plan/private", *AMD)}]}
    (tmp_path / "web.json").write_text(json.dumps(workload("web", spec)))
    (tmp_path / "auth.json").write_text(json.dumps(registry.docker_config()))
    done = run("plan", "--to=linux/arm64", "--registry-ca", registry.ca, tmp_path / "web.json")
    assert "try the tag 2" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("last_page", "newer"),
    [
        ((200, b'{"tags": ["3"]}'), "3"),
        ((200, b'{"tags": null}'), "2"),
        ((403, b""), None),
        ((200, b"<html>"), None),
    ],
)
def test_all_pages_are_read_and_a_failure_is_no_error(
    planner, make_mock_registry, last_page, newer
):
    def list_in_pages(handler):
        url = urlsplit(handler.path)
        if not url.path.endswith("/tags/list"):
            Handler.serve(handler)
        elif parse_qs(url.query).get("last") == ["opaque"]:
            handler.reply(*last_page)
        else:
            link = '<https://elsewhere.example/v2/other/tags/list?n=2&last=opaque>; rel="next"'
            handler.reply(200, b'{"tags": ["old", "2"]}', {"Link": link})

    mock = make_mock_registry()
    mock.put(index(*AMD), "1")
    for tag in "23":
        mock.put(index(*BOTH), tag)
    mock.fault = list_in_pages
    planner.mirror = f"--registry-mirror=r.example={mock.url}"
    assert planner.report([workload("a", spec_of("app:1"))])["rebuild"][0]["newer_tag"] == newer
    assert len(mock.seen) == 4 + 2 * bool(newer)
