"""`check` and `pin` with a list of platforms, against a real registry."""

import json
import re
import textwrap
from pathlib import Path

import pytest
import yaml
from images import run

FAULTS = Path(__file__).parents[2] / "data/faults"
OS, ARCH = "kubernetes.io/os", "kubernetes.io/arch"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
LINUXES = "--platforms=linux/amd64,linux/arm64"
MIXED = "--platforms=linux/386,linux/amd64,linux/arm64,linux/s390x,windows/amd64"


@pytest.fixture(scope="module")
def mirror(registry):
    """The faults' images are on registry.example."""
    registry.push("amd64-index", "linux/amd64")
    registry.push("both", "linux/amd64", "linux/arm64")
    registry.push("linux-386", "linux/386")
    registry.push("ltsc2022", "windows/amd64/10.0.20348.1")
    registry.push("crossed", "linux/arm64", "windows/amd64")
    registry.push("two-systems", "linux/amd64", "windows/amd64")
    registry.put_single("amd64-single", "1", "linux/amd64")
    registry.put_single("app-arm64", "1", "linux/amd64")
    return f"--registry-mirror=registry.example={registry.url}", f"--registry-ca={registry.ca}"


@pytest.fixture
def osfilter(mirror):
    def with_images(command, *arguments, **options):
        return run(command, *mirror, *arguments, **options)

    return with_images


@pytest.fixture
def rules(osfilter):
    def found(manifest, *flags):
        report = json.loads(osfilter("check", "-ojson", *flags, "-", input=manifest).stdout)
        return [finding["rule"] for finding in report["workloads"][0]["findings"]]

    return found


def pod(*images, **spec):
    containers = [
        {"name": f"c{i}", "image": f"registry.example/{name}:1"} for i, name in enumerate(images)
    ]
    return yaml.safe_dump(
        {"kind": "Pod", "metadata": {"name": "p"}, "spec": {**spec, "containers": containers}}
    )


def required(*terms):
    return {
        "nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": t} for t in terms]}}
    }


def zone(name):
    return [{"key": "topology.kubernetes.io/zone", "operator": "In", "values": [name]}]


def selector(manifest):
    spec = yaml.safe_load(manifest)["spec"]
    return spec.get("template", {"spec": spec})["spec"].get("nodeSelector")


@pytest.mark.parametrize("name", ["spot", "image-volume"])
def test_fix_and_pin_keep_an_amd64_image_off_arm64(osfilter, rules, tmp_path, name):
    manifest = (FAULTS / f"{name}.yaml").read_text()
    assert rules(manifest, LINUXES) == ["image-not-scheduled"]
    path = tmp_path / "a.yaml"
    path.write_text(manifest)
    assert ": linux/arm64 nodes cannot run its images" in osfilter("check", LINUXES, path).stdout
    assert osfilter("pin", input=manifest).stdout == manifest

    fixed = osfilter("check", LINUXES, "--fix", path)
    assert (fixed.returncode, selector(path.read_text())) == (
        0,
        selector(manifest) | {ARCH: "amd64"},
    )
    assert f"fixed: added {ARCH}: amd64 to" in fixed.stdout
    unmarked = path.read_text().replace(" # osfilter: from its images", "")
    assert osfilter("pin", LINUXES, input=manifest).stdout == unmarked


@pytest.mark.parametrize(
    ("manifest", "platforms", "written", "left"),
    [
        (pod("amd64-index"), MIXED, {OS: "linux", ARCH: "amd64"}, []),
        (pod("linux-386"), "--platforms=linux/386,linux/arm64", {ARCH: "386"}, []),
        (
            json.dumps(yaml.safe_load(pod("linux-386"))),
            "--platforms=linux/386,linux/arm",
            {ARCH: "386"},
            [],
        ),
        (pod("both"), MIXED, {OS: "linux"}, ["image-not-scheduled"]),
        (pod("ltsc2022"), MIXED, {OS: "windows"}, ["image-not-scheduled"]),
        (pod("crossed"), LINUXES + ",windows/amd64", None, ["os-unpinned", "image-not-scheduled"]),
        (pod("amd64-index"), "--platforms=linux/arm64,windows/amd64", None, ["image-conflict"]),
        (pod("app-arm64"), LINUXES, None, ["image-doubtful"]),
        (pod("amd64-index", nodeName="a"), MIXED, None, ["os-unpinned"]),
        (pod("amd64-single", runtimeClassName="unseen"), LINUXES, None, ["image-not-scheduled"]),
    ],
)
def test_what_pin_writes_and_what_is_left(osfilter, rules, manifest, platforms, written, left):
    pinned = osfilter("pin", platforms, input=manifest)
    assert selector(pinned.stdout) == written
    assert rules(pinned.stdout, platforms) == left
    assert all(f"[{rule}]" in pinned.stderr for rule in left)
    assert osfilter("pin", platforms, input=pinned.stdout).stdout == pinned.stdout


def test_an_architecture_that_rests_on_a_silenced_guess_is_not_written(osfilter, tmp_path):
    path = tmp_path / "a.yaml"
    path.write_text(pod("crossed"))
    osfilter("check", MIXED, "--default-os=linux", "--ignore=os-unpinned", "--fix", path)
    assert selector(path.read_text()) is None
    osfilter("check", MIXED, "--default-os=linux", "--fix", path)
    assert selector(path.read_text()) == {OS: "linux", ARCH: "arm64"}


def test_an_empty_architecture_label_is_an_obstacle(osfilter):
    done = osfilter("pin", LINUXES, input=pod("amd64-index", nodeSelector={ARCH: None}))
    assert "an empty architecture label" in done.stderr


def paste(manifest, report):
    made = yaml.safe_load(manifest)
    for each, path, lines in re.findall(
        r"^  add to (the match.* of )?(\S+):\n((?:    .*\n)+)", report, re.M
    ):
        place, added = made, yaml.safe_load(textwrap.dedent(lines))
        for key in path.split("."):
            place = place[key]
        if each:
            for term in place:
                term["matchExpressions"].extend(added)
        else:
            assert not place.keys() & added.keys()
            place.update(added)
    return yaml.safe_dump(made)


@pytest.mark.parametrize(
    "images", [["amd64-index"], ["both"], ["ltsc2022"], ["crossed"], ["both", "two-systems"]]
)
@pytest.mark.parametrize(
    "spec",
    [
        {},
        {"nodeSelector": {"spot": "a"}, "affinity": {"podAffinity": {}}},
        {"affinity": {"nodeAffinity": {}}},
        {"affinity": required(zone("a"), zone("b"))},
    ],
)
def test_the_lines_mend_every_finding_when_pasted(osfilter, rules, images, spec):
    manifest = pod(*images, **spec)
    report = osfilter("check", MIXED, "-", input=manifest)
    assert report.returncode == 1
    assert rules(paste(manifest, report.stdout), MIXED) == []


def test_a_finding_names_each_image_that_fails_and_the_choice(osfilter):
    said = osfilter("check", MIXED, "-", input=pod("both", "both", "two-systems")).stdout
    assert re.findall(r"of container (\w+)", said) == ["c0", "c2"]
    said = osfilter("check", MIXED, "-", input=pod("crossed")).stdout
    assert "no one selector names just linux/arm64 and windows/amd64" in said


def test_a_set_that_cannot_be_expressed_is_not_silent(rules):
    opted_out = required([{"key": OS, "operator": "Exists"}])
    assert rules(pod("crossed", affinity=opted_out), f"{LINUXES},windows/amd64") == [
        "image-not-scheduled"
    ]


@pytest.mark.parametrize("settles", ["--neutral-label=pool", "--trust-single-manifests"])
def test_a_pools_label_raises_a_doubt_that_two_flags_settle(osfilter, rules, settles):
    manifest = pod("amd64-single", nodeSelector={"pool": "a"})
    done = osfilter("check", LINUXES, "-", input=manifest)
    assert done.returncode == 1
    assert "error: Pod p: linux/arm64 nodes may not run its images" in done.stdout
    assert "--neutral-label pool or --trust-single-manifests" in done.stdout
    assert rules(manifest, LINUXES, settles) == ["image-not-scheduled"]
    assert rules(manifest, "--platforms=linux/amd64") == []


@pytest.mark.parametrize(
    ("manifest", "doubt", "words"),
    [
        (pod("app-arm64"), "name", "says linux/amd64, but its name says arm64 (rebuild it"),
        (
            pod("amd64-single", nodeSelector={ARCH: "arm64"}),
            "selection",
            "but the pod selects another architecture (rebuild",
        ),
    ],
)
def test_filter_tells_of_a_doubt(osfilter, nodes_file, manifest, doubt, words):
    assert words in osfilter("filter", "-", nodes_file, input=manifest).stdout
    report = json.loads(osfilter("filter", "-ojson", "-", nodes_file, input=manifest).stdout)
    assert [image["doubt"] for image in report["pod"]["images"]] == [doubt]


def test_images_hide_no_note_that_they_have_not_answered(osfilter):
    bound = pod("ltsc2022", nodeSelector={OS: "windows"}, nodeName="a").replace(":1", ":ltsc2022")
    local = pod("nanoserver", nodeSelector={OS: "linux"}).replace(
        "name: c0", "imagePullPolicy: Never"
    )
    assert "no build is selected" in osfilter("check", "-", input=bound).stdout
    assert "is a Windows image" in osfilter("check", "-", input=local).stdout


def test_nothing_is_written_if_an_image_cannot_be_read(mirror, tmp_path, nodes_file):
    path = tmp_path / "a.yaml"
    path.write_text(manifest := f"{pod('amd64-index')}---\n{pod('missing')}")
    pinned = run("pin", *mirror, path)
    fixed = run("check", *mirror, "--fix", path)
    filtered = run("filter", *mirror, "-", nodes_file, input=pod("missing"))
    for done in (pinned, fixed, filtered):
        assert done.returncode == 2
        assert "cannot read the image registry.example/missing:1" in done.stderr
    assert (pinned.stdout, path.read_text()) == ("", manifest)
    assert selector(run("pin", *mirror, input=pod("both")).stdout) == {OS: "linux"}


@pytest.mark.parametrize("form", ["manifests", "patches"])
def test_pin_drops_no_selector_while_the_registry_is_down(make_mock_registry, form):
    down = make_mock_registry()
    down.fault = lambda request: request.drop()
    mirror = f"--registry-mirror=registry.example={down.url}"
    done = run("pin", mirror, LINUXES, "-o", form, input=pod("amd64-index"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "cannot read the image registry.example/amd64-index:1" in done.stderr
    assert "--images=false" in done.stderr


@pytest.mark.parametrize("command", ["check", "pin", "pods", "filter"])
def test_what_each_command_does_about_an_unread_image(make_mock_registry, nodes_file, command):
    empty = make_mock_registry()
    mirror = f"--registry-mirror=registry.example={empty.url}"
    inputs = ["-", nodes_file] if command == "filter" else ["-"]
    manifest = pod("app", nodeSelector={OS: "linux"})

    def outcome(*flags):
        done = run(command, mirror, *flags, *inputs, input=manifest)
        is_named = "cannot" in (said := done.stdout + done.stderr) and "example/app:1" in said
        return done.returncode, bool(done.stdout), is_named

    assert outcome("--images=false") == (0, True, False)
    assert not empty.seen
    assert outcome("--require-images=false") == (0, True, True)
    assert outcome() == (2, command != "pin", True)
