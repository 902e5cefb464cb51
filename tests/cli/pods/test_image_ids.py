"""What `osfilter pods` makes of the image that a node holds, as tags move in a real registry."""

import json
from itertools import count

import pytest
from images import run
from test_pod_images import NODES

AMD64, BOTH = ["linux/amd64"], ["linux/amd64", "linux/arm64"]
WANTS_ARM = {"kubernetes.io/arch": "arm64"}
RUNNING = {"state": {"running": {}}}
EXEC_FORMAT = {
    "state": {"terminated": {"reason": "Error", "message": "exec /a: exec format error"}}
}
UNPINNED = ("unpinned", "image-not-scheduled")
MOVED, UNTOLD = "the tag has moved", "its imageID does not show"
numbers = count()


class Tag:
    """It first gave one index, and now gives another."""

    def __init__(self, registry, before, now):
        self.path = f"ids/{next(numbers)}"
        self.repository = f"{registry.host}/{self.path}"
        self.name = f"{self.repository}:1"
        self.old = registry.put_index(self.path, "1", *before)["digest"]
        self.new = registry.put_index(self.path, "1", *now)["digest"]
        self.old_id, self.new_id = (f"{self.repository}@{each}" for each in (self.old, self.new))


@pytest.fixture
def moved(registry):
    return Tag(registry, BOTH, AMD64)


def pod(name, node, *containers, selector=None, kind="StatefulSet", revision="1", **status):
    """Each container is an image and its imageID."""
    metadata = {
        "name": name,
        "labels": {"controller-revision-hash": revision},
        "ownerReferences": [{"kind": kind, "name": "web"}],
    }
    spec = {"nodeName": node, "nodeSelector": selector, "containers": []}
    statuses = []
    for index, (image, image_id) in enumerate(containers):
        spec["containers"].append({"name": f"c{index}", "image": image})
        statuses.append({"name": f"c{index}", "imageID": image_id, **RUNNING, **status})
    status = {"phase": "Running", "containerStatuses": statuses}
    return {"kind": "Pod", "metadata": metadata, "spec": spec, "status": status}


def daemon_set(image, selector=None):
    spec = {"nodeSelector": selector, "containers": [{"name": "c0", "image": image}]}
    return {"kind": "DaemonSet", "metadata": {"name": "web"}, "spec": {"template": {"spec": spec}}}


@pytest.fixture
def say(registry):
    def run_on(objects, *flags):
        dump = json.dumps([*objects, NODES["amd"], NODES["arm"]])
        return run("pods", "--registry-ca", registry.ca, *flags, "-", input=dump).stdout

    return run_on


@pytest.fixture
def judge(say):
    """The first pod's state, reason and message, which are the same if it alone is asked about."""

    def judge_first(*objects):
        found = json.loads(say(objects, "-ojson"))["pods"][0]
        assert json.loads(say(objects, "-ojson", "--pod", found["name"]))["pods"] == [found]
        return (found["state"], found["reason"]), found["message"] or ""

    return judge_first


@pytest.mark.parametrize(
    ("form", "runtime", "state", "words"),
    [
        ("{repository}@{old}", "containerd", UNPINNED, MOVED),
        ("{repository}@{old}", "cri-o", UNPINNED, MOVED),
        ("docker-pullable://{repository}@{old}", "docker", UNPINNED, MOVED),
        ("mirror.example/app@{old}", "containerd", UNPINNED, UNTOLD),
        ("{old}", "containerd", UNPINNED, UNTOLD),
        ("docker://{old}", "docker", UNPINNED, UNTOLD),
        ("", "containerd", UNPINNED, UNTOLD),
        ("{repository}@{new}", "containerd", ("ok", None), "probably emulated"),
        ("mirror.example/app@{new}", "cri-o", ("ok", None), "probably emulated"),
        ("docker://{new}", "docker", ("ok", None), "probably emulated"),
    ],
)
def test_running_counts_only_for_the_image_that_the_tag_gives(
    moved, judge, form, runtime, state, words
):
    held = (moved.name, form.format(**vars(moved)))
    found, message = judge(pod("a", "arm", held, containerID=f"{runtime}://1"))
    assert found == state and words in message
    assert ("emulated" in message) == (state[0] == "ok")


def test_a_moved_tag_strands_a_pod_that_selects_its_platform(registry, moved, say):
    stranded = [pod("a", "arm", (moved.name, moved.old_id), selector=WANTS_ARM)]
    why = say(stranded, "--pod=a")
    assert why.startswith(f"unplaceable [image-conflict]: it runs, but {MOVED}: ")
    assert f"has {moved.old[:19]}, and {moved.name} is now {moved.new[:19]};" in why
    assert "What to do:\n  build its image for linux/arm64\n\n" in why and " yes " not in why
    assert registry.manifest_reads(moved.path) == 1


def test_a_name_with_a_digest_cannot_move(moved, judge):
    assert judge(pod("a", "arm", (moved.new_id, "")))[0] == ("ok", None)


def test_a_tag_may_move_to_an_image_that_fits(registry, moved, judge):
    tag = Tag(registry, AMD64, BOTH)
    assert judge(pod("a", "arm", (tag.name, tag.old_id))) == (("ok", None), "")
    beside_an_emulated_one = pod("a", "arm", (tag.name, tag.old_id), (moved.name, moved.new_id))
    assert judge(beside_an_emulated_one)[0] == ("ok", None)


def test_each_container_counts(registry, moved, judge):
    emulated = Tag(registry, AMD64, AMD64)
    state, message = judge(
        pod("a", "arm", (emulated.name, emulated.new_id), (moved.name, moved.old_id))
    )
    assert state == UNPINNED and f"{moved.name} is now" in message


@pytest.mark.parametrize(("runtime", "words"), [("containerd", MOVED), ("cri-o", UNTOLD)])
def test_a_doubt_is_not_settled_by_an_earlier_image(registry, judge, runtime, words):
    tag = Tag(registry, BOTH, ["linux/amd64", "linux/arm/v7"])
    held = pod("a", "arm", (tag.name, tag.old_id), selector=WANTS_ARM, containerID=f"{runtime}://1")
    state, message = judge(held)
    assert state == ("unpinned", "image-doubtful") and words in message


def test_siblings_speak_only_for_the_image_that_they_run(moved, judge):
    old, new = (moved.name, moved.old_id), (moved.name, moved.new_id)
    assert judge(pod("a", "amd", new), pod("b", "arm", old))[0] == UNPINNED
    assert judge(pod("a", "amd", old), pod("b", "arm", new))[0] == ("ok", None)
    assert judge(pod("a", "arm", old), pod("b", "arm", new)) == (("ok", None), "")
    assert judge(pod("a", "amd", new, revision="2"), pod("b", "arm", old))[0] == UNPINNED


def test_a_daemon_sets_pod_is_held_against_its_template(moved, judge):
    def daemon(image, selector=None):
        return pod("a", "arm", (image, moved.old_id), selector=selector, kind="DaemonSet")

    state, message = judge(daemon(moved.old_id), daemon_set(moved.name))
    assert state == UNPINNED and f"its template now has {moved.name}" in message
    state, message = judge(daemon(moved.name, WANTS_ARM), daemon_set(moved.name, WANTS_ARM))
    assert state == ("unplaceable", "image-conflict") and MOVED in message


def test_a_pod_for_which_no_finding_counts_is_still_named(moved, say):
    mirror = [pod("a", "arm", (moved.name, moved.old_id), kind="Node")]
    assert say(mirror, "--pod=a").startswith(f"in doubt: it runs, but {MOVED}")
    assert "may no longer give:\n  Node web: a on arm\n" in say(mirror)


def test_an_exec_format_error_from_an_image_that_should_fit(registry, say):
    tag = Tag(registry, AMD64, BOTH)
    why = say([pod("a", "arm", (tag.name, tag.new_id), **EXEC_FORMAT)], "--pod=a")
    assert why.startswith(f"misplaced [ExecFormatError]: {tag.name} claims linux/arm64, ")
    assert "rebuild its image" in why and "linux/arm64   1       no " in why

    why = say([pod("a", "arm", (tag.name, tag.old_id), **EXEC_FORMAT)], "--pod=a")
    assert why.startswith("misplaced [ExecFormatError]: it fails with an earlier image of its tag")
    assert "pull the image again" in why and "add to" not in why
