"""A long JSON list is read an item at a time, and gives what it would if it were read whole."""

import json

import pytest
from images import run

COUNT = 400
NO_IMAGES = "--images=false"


def pod(index, **more):
    metadata = {"name": f"p{index}", "annotations": {"a": 'é"\\]}' * 60}}
    spec = {"containers": [{"name": "a", "image": "a"}], "os": {"name": "windows"}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, **more}


def without_kind(item):
    return {key: value for key, value in item.items() if key != "kind"}


PODS = [pod(i) for i in range(COUNT)]
BARE = [without_kind(item) for item in PODS]
LISTS = {
    "as kubectl prints it": {"apiVersion": "v1", "items": PODS, "kind": "List", "metadata": {}},
    "as the API sends it": {"kind": "PodList", "apiVersion": "v1", "metadata": {}, "items": BARE},
    "typed, with its kind last": {"items": BARE, "kind": "PodList"},
    "with one item that needs its kind": {"items": [*PODS[:-1], BARE[-1]], "kind": "PodList"},
    "with no kind": {"items": PODS},
    "a bare array": PODS,
    "with a null": {"items": [*PODS[:300], None, *PODS[300:]]},
    "with a list in it": {"items": [*PODS[:300], {"kind": "PodList", "items": BARE[300:]}]},
    "with a long item": {"items": [*PODS[:-1], pod(COUNT - 1, a="x" * 600_000)]},
    "after a long head": {"a": "x" * 600_000, "items": PODS},
}


def printed(value):
    return json.dumps(value, indent=4, ensure_ascii=False)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


@pytest.mark.parametrize("name", LISTS)
def test_each_item_is_read_once_and_in_order(name):
    text = printed(LISTS[name]) + printed(pod(COUNT))
    done = run("pods", NO_IMAGES, "-o", "json", "-", input=text)
    assert [p["name"] for p in json.loads(done.stdout)["pods"]] == [
        f"p{i}" for i in range(COUNT + 1)
    ]


def test_workloads_keep_their_lines():
    text = printed(LISTS["with one item that needs its kind"]) + printed(pod(COUNT))
    starts = [n for n, line in enumerate(text.split("\n")) if '"apiVersion"' in line]
    report = json.loads(run("check", NO_IMAGES, "-o", "json", "-", input=text).stdout)
    assert [workload["line"] for workload in report["workloads"]] == starts


@pytest.mark.parametrize("command", ["pods", "check"])
@pytest.mark.parametrize(
    ("name", "key"), [("as kubectl prints it", "items"), ("a bare array", "")], ids=len
)
@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ("350", "[350].metadata.name: expected a string, found 350"),
        ("nul", "[350].metadata.name: expected a value"),
        ('"\\x"', "[350].metadata.name: invalid escape in a string"),
    ],
)
def test_a_fault_has_its_line_and_path(command, name, key, written, fault):
    text = printed(LISTS[name])
    done = run(command, NO_IMAGES, "-", input=text.replace('"p350"', written))
    assert done.returncode == 2
    assert f"<stdin>:{line_of(text, 'p350')}: {key}{fault}" in done.stderr


@pytest.mark.parametrize("end", ['"p399"', "\n    ]", '"kind": "List"'])
def test_a_list_that_is_cut_short_is_an_error(end):
    text = printed(LISTS["as kubectl prints it"])
    done = run("pods", NO_IMAGES, "-", input=text[: text.index(end)])
    assert done.returncode == 2 and "found the end of the input" in done.stderr


def test_a_misspelt_kind_after_the_items_is_an_error():
    text = printed({"apiVersion": "v1", "items": PODS, "kind": "list"})
    done = run("pods", NO_IMAGES, "-", input=text)
    assert done.returncode == 2
    assert f"<stdin>:{line_of(text, 'list')}: kind: expected List" in done.stderr


@pytest.mark.parametrize(
    "other",
    [
        {"apiVersion": "example.com/v1", "items": PODS, "kind": "Basket"},
        {"kind": "Basket", "items": PODS},
    ],
)
def test_the_items_of_what_is_no_list_are_no_pods(other):
    assert "found no pod" in run("pods", NO_IMAGES, "-", input=printed(other)).stderr


def test_pin_edits_each_item():
    done = run("pin", NO_IMAGES, input=printed(LISTS["as kubectl prints it"]))
    assert done.returncode == 0 and done.stdout.count("kubernetes.io/os") == COUNT


@pytest.mark.parametrize(
    ("metadata", "spec"),
    [
        ({"labels": {"osfilter/skip": "true"}}, {}),
        ({"annotations": {"osfilter/ignore": "os-unpinned"}}, {}),
        ({"namespace": "selecting"}, {}),
        ({}, {"nodeName": "n"}),
        ({}, {"nodeName": 5}),
        ({}, {"nodeSelector": {"kubernetes.io/os": "linux"}}),
    ],
)
def test_a_pod_is_judged_alike_after_one_that_it_nearly_repeats(metadata, spec):
    selector = {"scheduler.alpha.kubernetes.io/node-selector": "kubernetes.io/os=linux"}
    namespace = {"kind": "Namespace", "metadata": {"name": "selecting", "annotations": selector}}
    first = {"kind": "Pod", "metadata": {"name": "a"}, "spec": {"containers": [{"image": "a"}]}}
    second = {**first, "metadata": {"name": "b", **metadata}, "spec": {**first["spec"], **spec}}

    def judged(before):
        text = json.dumps([namespace, before, second])
        done = run("check", NO_IMAGES, "--default-os=windows", "-o", "json", "-", input=text)
        return [w for w in json.loads(done.stdout)["workloads"] if w["name"] == "b"]

    assert judged(first) == judged(None)
