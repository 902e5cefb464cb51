import copy
import json
from concurrent.futures import ThreadPoolExecutor

import osfilter
import pytest
from osfilter import Image, ImagePlatform, Images, Pod, Verdict
from samples import IMAGE_CASES, node, recorded

LINUX_CONFIG = {"os": "linux", "architecture": "amd64", "rootfs": {}}
MANIFEST = "application/vnd.oci.image.manifest.v1+json"


def pod_of(*images, **spec):
    containers = [{"name": f"c{i}", "image": image} for i, image in enumerate(images)]
    return {"spec": {"containers": containers, **spec}}


def test_the_case_file_was_found():
    assert len(IMAGE_CASES) > 30


@pytest.mark.parametrize("case", IMAGE_CASES, ids=lambda case: case["id"])
def test_case(case):
    images, platforms = Images(), case["platforms"]
    images.put("json", {"manifests": [{"mediaType": MANIFEST, "platform": p} for p in platforms]})
    keys = ("os", "architecture", "variant", "os.version")
    images.put_fields("fields", [ImagePlatform(*(p.get(k, "") for k in keys)) for p in platforms])

    context = {"windowsOptions": {"hostProcess": True}} if case["host_process"] else {}
    for image in ("json", "fields"):
        verdict = Pod(pod_of(image, securityContext=context), images=images).judge(
            operating_system=case["node"]["os"],
            architecture=case["node"]["arch"],
            kernel_version=case["node"].get("build"),
        )
        assert verdict.reason == case["reason"]


def test_a_set_gives_back_what_was_put():
    images = Images()
    platforms = (ImagePlatform("linux", "arm", "v7"), ImagePlatform("windows", os_version="10.0"))
    images.put_fields("é", platforms)
    images.put_fields("private", error="denied")
    images.put("single", LINUX_CONFIG)
    assert images["é"] == Image("é", platforms, False, "")
    assert images["private"] == Image("private", (), False, "denied")
    assert images["single"] == Image("single", (ImagePlatform("linux", "amd64"),), True, "")

    with pytest.raises(osfilter.Error, match="at byte"):
        images.put("bad", "{")
    assert "bad" not in images and "é" in images
    with pytest.raises(KeyError):
        images["bad"]
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(images)


def test_skipped_images_are_not_missing():
    images, spec = Images(), pod_of("auto", "new:1", "app")
    pod = Pod(spec, images=images, skipped_images=["new"])
    assert [use.skipped for use in pod.images] == ["placeholder", "skip-image", ""]
    assert Pod(spec, images=images, has_skip_label=True).missing_images == []


def test_an_image_keeps_the_digest_of_its_index():
    images = Images()
    images.put_fields("app", index_digest="sha256:1d")
    assert images["app"].index_digest == "sha256:1d"


def test_a_pod_lists_what_is_missing_and_then_what_does_not_fit():
    images, spec = Images(), pod_of("private", "app", "app")
    images.put_fields("private", error="denied")
    assert Pod(spec).images == []
    assert Pod(spec, images=images).missing_images == ["app"]

    images.put("app", LINUX_CONFIG)
    assert osfilter.check(spec, node("w", "windows"), images=images) is Verdict.IMAGE_OS_MISMATCH
    pod = Pod(spec, images=images)
    del images
    assert (pod.missing_images, pod.images[0].error) == ([], "denied")
    assert pod.images[1] == osfilter.ImageUse("c1", "app", "linux/amd64", "", False)

    nodes = osfilter.Nodes([node("l", "linux"), node("w", "windows")])
    assert [nodes.unfit_image(pod, index) for index in (0, 1)] == [None, pod.images[1]]


def test_admission_stops_for_images():
    images, review = Images(), json.loads(recorded("admission-pod"))
    review["request"]["object"] |= pod_of("app", imagePullSecrets=[{"name": "login"}])
    reply = osfilter.admission_review(review, images=images, stop_for_images=True)
    assert (reply.outcome, reply.body) == ("stopped", b"")
    assert (reply.missing_images, reply.pull_secrets) == (["app"], ["login"])
    assert (reply.namespace, reply.service_account) == (review["request"]["namespace"], "")

    images.put("app", LINUX_CONFIG)
    reply = osfilter.admission_review(review, images=images)
    assert (reply.outcome, reply.cause, reply.missing_images) == ("patched", "image", [])
    assert reply.known_images == 1


def test_images_reach_the_extender():
    images = Images()
    images.put("app", LINUX_CONFIG)
    request = {"Pod": pod_of("app"), "Nodes": {"items": [node("w", "windows")]}}
    assert osfilter.extender_filter(request, images=images).count(Verdict.IMAGE_OS_MISMATCH) == 1


def test_threads_share_a_set():
    images = Images()

    def pin(index):
        images.put_fields(f"app:{index}", [ImagePlatform(("linux", "windows")[index % 2], "amd64")])
        return (
            Pod(pod_of(f"app:{index}"), images=images)
            .assess()
            .preventive_fix.selector["kubernetes.io/os"]
        )

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pin, range(400))) == ["linux", "windows"] * 200


def test_a_move_names_what_holds_a_pod_back():
    images, to = Images(), osfilter.Platforms("linux/arm64")
    images.put("amd", LINUX_CONFIG)
    pod = pod_of("amd", "unread", nodeSelector={"kubernetes.io/arch": "amd64", "zone": "a"})
    move = Pod(pod, images=images, destination=to, neutral_labels=["zone"]).assess().to_destination
    assert (move.state, move.pinned_by, move.other_label) == ("blocked", "node-selector", None)
    assert [use.image for use in move.unfit_images + move.unknown_images] == ["amd", "unread"]
    assert move.lacks_toleration
    assert Pod(pod).assess().to_destination is None
    assert images.fitting("amd", osfilter.Platforms("linux/arm64,linux/amd64")) == {"linux/amd64"}
    with pytest.raises(KeyError):
        images.fitting("unread", to)
