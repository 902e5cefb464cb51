import copy
import json
import pickle

import osfilter
import pytest
from osfilter import Image, ImagePlatform, Images, ImageUse, ImageVolume, Platforms, Pod, Status
from samples import WINDOWS_POD, recorded

AMD, ARM = "linux/amd64", "linux/arm64"
WIN19, WIN22 = "windows/amd64:10.0.17763", "windows/amd64:10.0.20348"


@pytest.fixture
def images():
    images = Images()
    images.put_fields("amd", [ImagePlatform("linux", "amd64")])
    images.put_fields("single", [ImagePlatform("linux", "amd64")], is_single_manifest=True)
    images.put_fields("odd", [ImagePlatform("linux", "arm64"), ImagePlatform("windows", "amd64")])
    return images


@pytest.fixture
def nodes():
    nodes = osfilter.Nodes()
    nodes.put_fields("windows", operating_system="windows", architecture="amd64")
    nodes.put_fields("arm", operating_system="linux", architecture="arm64")
    nodes.put_fields("unknown")
    return nodes


def pod_of(*images, **spec):
    return {"spec": {"containers": [{"name": name, "image": name} for name in images], **spec}}


def test_a_list_is_a_value():
    platforms = Platforms(f"{WIN22},{ARM}")
    assert (list(platforms), len(platforms), str(platforms)) == ([WIN22, ARM], 2, f"{WIN22},{ARM}")
    assert ARM in platforms and AMD not in platforms and platforms != Platforms(ARM)
    twins = [Platforms(iter([WIN22, ARM])), pickle.loads(pickle.dumps(platforms))]
    assert {*twins, copy.deepcopy(platforms), eval(repr(platforms))} == {platforms}


def test_a_bad_list_is_refused_with_its_place():
    with pytest.raises(osfilter.Error, match=f"linux/aarch64.*{ARM}") as caught:
        Platforms(f"{AMD},linux/aarch64")
    assert (caught.value.status, caught.value.offset) == (Status.FIELD, len(AMD) + 1)
    with pytest.raises(osfilter.Error, match="empty"):
        Platforms([])
    with pytest.raises(TypeError, match=r"takes an osfilter\.Platforms, not a str"):
        Pod({}, platforms=AMD)
    with pytest.raises(osfilter.Error, match="both platforms and architectures"):
        Pod({}, platforms=Platforms(AMD), architectures=["amd64"])


def test_the_platforms_of_nodes(nodes):
    assert Platforms.from_nodes(nodes) == Platforms(f"{ARM},windows/amd64")
    platforms = Platforms([AMD, WIN19, WIN22])
    assert [platforms.find(nodes, index) for index in (0, 1)] == [{WIN19, WIN22}, set()]
    with pytest.raises(osfilter.Error) as caught:
        platforms.find(nodes, 2)
    assert caught.value.status == Status.FIELD
    with pytest.raises(IndexError):
        platforms.find(nodes, 3)
    with pytest.raises(osfilter.Error, match="no node"):
        Platforms.from_nodes(osfilter.Nodes())


def test_an_assessment_names_platforms(images):
    def assess(pod):
        return Pod(pod, images=images, platforms=Platforms([WIN22, ARM, AMD])).full_assess()

    found = assess(pod_of("amd", os={"name": "linux"}))
    assert found.platforms_schedulable == {WIN22, ARM, AMD}
    assert (found.platforms_admitted, found.platforms_fitting) == ({ARM, AMD}, {AMD})
    assert (found.platforms_left, found.pin_architecture) == ({AMD}, "amd64")
    assert found.unfit_image.platforms_unfit == {WIN22, ARM} and not found.needs_choice

    found = assess(pod_of("odd"))
    assert (found.platforms_fitting, found.platforms_left) == ({WIN22, ARM}, {WIN22, ARM, AMD})
    assert found.needs_choice and found.pin_architecture is None
    assert Pod(WINDOWS_POD).full_assess().platforms_schedulable == set()


def test_the_list_reaches_admission():
    review = json.loads(recorded("admission-pod"))
    review["request"]["object"] |= pod_of(nodeSelector={"kubernetes.io/os": "windows"})
    reply = osfilter.admission_review(review, platforms=Platforms(AMD))
    assert (reply.outcome, reply.cause) == ("conflict", "no-platform")


def test_a_single_manifest_is_doubted_unless_it_is_trusted(images, nodes):
    spec = pod_of("unread", "single", nodeSelector={"pool": "a"})
    options = {"images": images, "platforms": Platforms([AMD, ARM])}
    pod = Pod(spec, **options)
    doubted = pod.full_assess().doubtful_image
    assert (doubted.image, doubted.doubt, doubted.doubt_detail) == ("single", "label", "pool")
    assert (doubted.platforms_unfit, doubted.platforms_doubted) == (set(), {ARM})
    assert nodes.doubtful_image(pod, 1) == doubted

    pod = Pod(spec, **options, trust_single_manifests=True)
    assert (pod.full_assess().doubtful_image, nodes.doubtful_image(pod, 1)) == (None, None)
    assert pod.full_assess().pin_architecture == "amd64"


def test_a_namespaces_selector_stops_the_guess():
    found = Pod({}, default_os="linux", namespace_selector="pool=a").assess()
    assert (found.guessed, found.guess_cause) == (None, "namespace-selector")


def test_image_volumes(images):
    volumes = [ImageVolume("local", "odd", "Never"), ImageVolume("data", "amd")]
    pod = Pod.from_fields(osfilter.PodFields(image_volumes=volumes), images=images)
    assert pod.images == [ImageUse("data", "amd", AMD, "", False, is_volume=True)]


def test_a_caveat_is_kept_and_repeated(images):
    built_for = (ImagePlatform("linux", "amd64"),)
    images.put_fields("old", built_for, caveat="read an hour ago")
    assert images["old"] == Image("old", built_for, False, "", "read an hour ago")
    review = json.loads(recorded("admission-pod"))
    review["request"]["object"] |= pod_of("old")
    assert b"read an hour ago" in osfilter.admission_review(review, images=images).body
