import copy
import json
import pickle

import osfilter
import pytest
from osfilter import Image, ImagePlatform, Images, ImageUse, Platforms, Pod, PodFields, Status
from samples import recorded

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
    with pytest.raises(osfilter.Error, match="default OS"):
        osfilter.check_options(platforms=Platforms(AMD), default_os="windows")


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


def test_some_of_a_list():
    platforms = Platforms([AMD, ARM, WIN22])
    assert platforms.describe(platforms.of("linux")) == f"{AMD} and {ARM}"
    with pytest.raises(ValueError, match=f"'{WIN19}' is not among"):
        platforms.describe([WIN19])


def test_a_copy_is_as_exact_as_its_list(nodes, images):
    def fix(platforms):
        return Pod(pod_of("single"), images=images, platforms=platforms).assess().fix

    nodes.put_fields("amd", operating_system="linux", architecture="amd64")
    of_nodes = Platforms.from_nodes(nodes)
    assert Platforms.expand(["nodes", ARM], None) == Platforms(ARM)
    for one in (Platforms.assume(), of_nodes, Platforms.expand("nodes", of_nodes)):
        assert fix(pickle.loads(pickle.dumps(one))) == fix(one) != fix(Platforms(str(one)))


def test_findings_are_data(images):
    pod = Pod(pod_of("amd", "unread", "single"), images=images, platforms=Platforms([ARM, AMD]))
    found = pod.assess()
    (finding,) = found.findings
    assert finding.rule.name == "image-not-scheduled" and finding.rule in osfilter.rules()
    assert (finding.is_error, finding.is_silenced, finding.platforms) == (True, False, {ARM})
    assert [use.image for use in finding.images] == ["amd", "single"] and ARM in finding.message
    selector = {"kubernetes.io/arch": "amd64"}
    assert finding.remedy == osfilter.Remedy(selector, (), {AMD}, set(), None, False)
    assert (found.platforms, found.admitted, found.fitting) == ((ARM, AMD), {ARM, AMD}, {AMD})

    silenced = pod.assess(ignored_rules=[finding.rule.name])
    assert silenced.findings[0].is_silenced and found.fix.selector != silenced.fix.selector == {}
    assert pod.assess(seen_running=[ARM]).findings == ()
    assert Pod({}).assess(seen_failing=[ARM]).fitting == Pod({}).assess().fitting - {ARM}


def test_requirements_and_choices(images):
    def remedy(image, *names):
        return Pod(pod_of(image), images=images, platforms=Platforms(names)).assess().remedy

    images.put_fields("two", [ImagePlatform("linux", "amd64"), ImagePlatform("linux", "arm64")])
    wanted = osfilter.Requirement("kubernetes.io/arch", "NotIn", ("s390x",))
    assert remedy("two", AMD, ARM, "linux/s390x").requirements == (wanted,)
    assert remedy("odd", AMD, ARM, WIN22).choices == {ARM, WIN22}


def test_a_marked_pin_is_lifted(images):
    pinned = pod_of("amd", nodeSelector={"kubernetes.io/arch": "arm64"})
    both = Platforms([AMD, ARM])
    pod = Pod(pinned, images=images, platforms=both, read_as="daemon-set-template")
    assert not pod.assess().fix.lifts_pin
    fix = pod.assess(has_marked_pin=True).fix
    assert fix.lifts_pin and fix.caution.startswith(f"{ARM} nodes will run without")


def test_an_assessment_explains():
    found = Pod(pod_of(os={"name": "windows"})).assess(pod_path="spec.template.")
    assert (found.linux_ruled_out_by, found.windows_ruled_out_by) == ("spec.os.name", None)
    assert "spec.template.spec.os.name" in found.findings[0].message
    found = Pod(pod_of(nodeName="a"), default_os="linux", read_as="unbound").assess()
    assert (found.guessed, found.guess_cause) == ("linux", "default-os")
    found = Pod({}, default_os="linux", namespace_selector="pool=a").assess()
    assert (found.guessed, found.guess_cause) == (None, "namespace-selector")

    spec, classes = pod_of(runtimeClassName="a"), {"a": {"kubernetes.io/os": "linux"}}
    assert Pod(spec, runtime_classes=classes).assess().schedulable == {AMD, ARM}
    assert Pod(spec).assess().findings and not Pod(spec, is_manifest=True).assess().findings


def test_the_list_reaches_admission():
    review = json.loads(recorded("admission-pod"))
    review["request"]["object"] |= pod_of(nodeSelector={"kubernetes.io/os": "windows"})
    reply = osfilter.admission_review(review, platforms=Platforms(AMD))
    assert (reply.outcome, reply.cause) == ("conflict", "no-platform")


def test_a_doubt_stands_until_a_node_is_open(images, nodes):
    def assess(*tolerations, **options):
        containers = [osfilter.Container("c", "single")]
        fields = PodFields(node_selector=pool, containers=containers, tolerations=tolerations)
        return Pod.from_fields(fields, images=images, platforms=both, **options).assess()

    pool, both, detailed = {"pool": "a"}, Platforms([AMD, ARM]), osfilter.Nodes(detailed=True)
    (use,) = assess().findings[0].images
    assert (use.doubt, "pool" in use.doubt_message) == ("label", True)
    assert nodes.doubtful_image(Pod(pod_of("single", nodeSelector=pool), images=images), 1).doubt
    assert assess(trust_single_manifests=True).doubtful == set()

    node = {"labels": {"kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64", **pool}}
    detailed.put_fields("a", **node, taints=[osfilter.Taint("gpu", "yes", "NoSchedule")])
    assert assess(osfilter.Toleration("gpu", operator="Exists"), nodes=detailed).doubtful == set()
    assert assess(
        osfilter.Toleration("gpu", "yes", effect="NoExecute"), nodes=detailed
    ).doubtful == {ARM}
    detailed.put_fields("a", **node, is_unschedulable=True)
    assert assess(nodes=detailed).doubtful == {ARM}


def test_image_volumes(images):
    volumes = [osfilter.ImageVolume("local", "odd", "Never"), osfilter.ImageVolume("data", "amd")]
    pod = Pod.from_fields(PodFields(image_volumes=volumes), images=images)
    assert pod.images[0].skipped == "pull-policy"
    assert pod.images[1:] == [ImageUse("data", "amd", AMD, "", False, is_volume=True)]


def test_a_caveat_is_kept_and_repeated(images):
    built_for = (ImagePlatform("linux", "amd64"),)
    images.put_fields("old", built_for, caveat="read an hour ago")
    assert images["old"] == Image("old", built_for, False, "", "read an hour ago")
    review = json.loads(recorded("admission-pod"))
    review["request"]["object"] |= pod_of("old")
    assert b"read an hour ago" in osfilter.admission_review(review, images=images).body
