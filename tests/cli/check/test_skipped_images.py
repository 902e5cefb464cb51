"""Images that are not looked up, digests of one variant, and what JSON says of images."""

import json

import pytest
import yaml
from images import review_image, run
from program import WIRE, node

INJECTED = WIRE.parent / "faults/injected-image.yaml"
LINUXES = "--platforms=linux/amd64,linux/arm64"
SKIP = {"osfilter/skip": "true"}


def spec_of(*images, **spec):
    return {"containers": [{"name": f"c{i}", "image": x} for i, x in enumerate(images)], **spec}


def pod(*images, **spec):
    body = {"metadata": {"name": "p", "namespace": "shop"}, "spec": spec_of(*images, **spec)}
    return {"apiVersion": "v1", "kind": "Pod", **body}


def daemon_set(image, labels=None, pod_labels=None):
    app = {"app": "d"}
    template = {"metadata": {"labels": app | (pod_labels or {})}, "spec": spec_of(image)}
    return {
        "apiVersion": "apps/v1",
        "kind": "DaemonSet",
        "metadata": {"name": "d", "namespace": "shop", "labels": labels or {}},
        "spec": {"selector": {"matchLabels": app}, "template": template},
    }


@pytest.fixture
def save(tmp_path):
    def write(*objects):
        path = tmp_path / "objects.yaml"
        path.write_text(yaml.safe_dump_all(objects))
        return path

    return write


@pytest.fixture
def mock(make_mock_registry):
    """Every image of Docker Hub is asked for here, and is not found."""
    mock = make_mock_registry()
    mock.flag = f"--registry-mirror=docker.io={mock.url}"
    return mock


def workloads(*arguments):
    return json.loads(run("check", "-ojson", *arguments).stdout)["workloads"]


def test_an_injected_image_passes_check_and_pin(mock):
    done = run("check", mock.flag, LINUXES, INJECTED)
    assert done.returncode == 0
    assert "the image auto is not judged, as its name is a placeholder" in done.stdout
    assert "Some images were skipped" in run("check", "-osarif", mock.flag, INJECTED).stderr
    done = run("pin", mock.flag, "--default-os=linux", input=INJECTED.read_text())
    assert (done.returncode, "kubernetes.io/os: linux" in done.stdout) == (0, True)
    assert mock.seen == []


def test_an_invalid_name_is_still_an_error(mock, save):
    done = run("check", mock.flag, save(pod("Nginx:1")))
    assert (done.returncode, "the name is invalid" in done.stderr) == (2, True)


def never_pulled(workload):
    workload["spec"]["template"]["spec"]["containers"][0]["imagePullPolicy"] = "Never"
    return workload


@pytest.mark.parametrize(
    ("workload", "flags", "cause"),
    [
        (daemon_set("${IMAGE}"), [], "its name is a placeholder"),
        (daemon_set("new:1"), ["--skip-image=a", "--skip-image=docker.io/*"], "--skip-image"),
        (never_pulled(daemon_set("new:1")), [], "its pull policy is Never"),
        (daemon_set("new:1", labels=SKIP), [], "has the label osfilter/skip"),
        (daemon_set("new:1", pod_labels=SKIP), [], "has the label osfilter/skip"),
    ],
)
def test_no_command_asks_for_a_skipped_image(mock, save, nodes_file, workload, flags, cause):
    flags = [mock.flag, *flags]
    its_pod = pod() | workload["spec"]["template"]
    owner = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "d", "controller": True}
    its_pod["metadata"] = its_pod["metadata"] | pod()["metadata"] | {"ownerReferences": [owner]}
    for command, objects in [
        (["check", LINUXES], [workload]),
        (["pin", LINUXES], [workload]),
        (["pods", LINUXES, "--pod=p"], [its_pod, workload]),
    ]:
        done = run(*command, *flags, save(*objects))
        assert (done.returncode, cause in done.stdout + done.stderr) == (0, True), command
    said = run("pods", LINUXES, *flags, save(its_pod, workload)).stdout
    assert "1 ok; 1 with an image that was not judged" in said
    done = run("filter", *flags, save(workload), nodes_file)
    assert (done.returncode, cause in done.stdout) == (0, True)
    report = json.loads(run("filter", "-ojson", *flags, save(workload), nodes_file).stdout)
    (image,) = report["pod"]["images"]
    assert image["skipped"] and (image["error"], report["images"], mock.seen) == (None, [], [])


def test_nor_does_the_webhook(mock, start):
    webhook = start("webhook", "--images", mock.flag, "--skip-image=new")
    for image, cause in ("auto", "is a placeholder"), ("new:1", "matches --skip-image"):
        response = review_image(webhook, image)
        assert response["allowed"] and cause in response["warnings"][0]
    assert mock.seen == []


def test_a_file_and_a_function_have_the_key(mock, save, tmp_path):
    settings = tmp_path / "settings.yaml"
    settings.write_text('skip-image: ["new:*"]')
    assert run("check", mock.flag, "--config", settings, save(pod("new:1"))).returncode == 0
    config = {"apiVersion": "osfilter/v1", "kind": "Pin", "spec": {"skip-image": "new"}}
    resources = {"kind": "ResourceList", "apiVersion": "config.kubernetes.io/v1"}
    resources |= {"items": [pod("new:1")], "functionConfig": config}
    assert run("pin", mock.flag, input=yaml.safe_dump(resources)).returncode == 0
    settings.write_text("skip-image: a, b")
    done = run("check", mock.flag, "--config", settings, INJECTED)
    assert (done.returncode, "settings.yaml:1: skip-image takes one" in done.stderr) == (2, True)
    assert mock.seen == []


@pytest.mark.parametrize("where", ["labels", "pod_labels"])
def test_fix_leaves_a_skipped_workload_alone(mock, save, where):
    skipped = daemon_set("new:1", **{where: SKIP})
    path = save(skipped, pod("auto"))
    done = run("check", mock.flag, "--default-os=linux", "--fix", path)
    assert "osfilter/skip, so --fix leaves it alone" in done.stdout
    fixed = pod("auto", nodeSelector={"kubernetes.io/os": "linux"})
    assert list(yaml.safe_load_all(path.read_text())) == [skipped, fixed]


def test_json_has_each_image_and_those_at_fault(registry, save):
    a, b = (registry.push(f"listed/{name}", "linux/amd64") for name in "ab")
    volume = {"name": "v", "image": {"reference": b}}
    path = save(pod(a, "auto", volumes=[volume]), pod("auto", a, b))
    first, second = workloads("--registry-ca", registry.ca, LINUXES, path)
    unknown = dict.fromkeys(["doubt", "skipped", "error"]) | {"built_for": []}
    assert first["images"] == [
        unknown | {"container": "c0", "image": a, "built_for": ["linux/amd64"]},
        unknown | {"container": "c1", "image": "auto", "skipped": "placeholder"},
        unknown | {"volume": "v", "image": b, "built_for": ["linux/amd64"]},
    ]
    (finding,) = first["findings"]
    assert finding["platforms"] == ["linux/arm64"]
    assert finding["images"] == [{"container": "c0", "image": a}, {"volume": "v", "image": b}]
    (finding,) = second["findings"]
    assert [image["container"] for image in finding["images"]] == ["c1", "c2"]
    assert a in finding["message"] and b in finding["message"]

    first, _ = workloads("--images=false", path)
    assert [image["image"] for image in first["images"]] == [a, "auto", b]
    assert first["images"][0] == unknown | {"container": "c0", "image": a, "skipped": "images-off"}


def test_filter_and_check_give_a_pods_images_alike(registry, save, nodes_file):
    platforms = "linux/amd64/v3", "linux/arm64/v8", "windows/amd64/10.0.20348.3207"
    path = save(pod(registry.push("alike", *platforms), "auto", f"{registry.host}/absent:1"))

    def images(*flags):
        filtered = json.loads(run("filter", "-ojson", *flags, path, nodes_file).stdout)
        checked = json.loads(run("check", "-ojson", *flags, path).stdout)
        assert filtered["images"] == checked["images"]
        assert filtered["pod"]["images"] == checked["workloads"][0]["images"]
        return filtered["pod"]["images"]

    read, skipped, unread = images("--registry-ca", registry.ca)
    assert read["built_for"] == ["linux/amd64/v3", "linux/arm64", "windows/amd64:10.0.20348"]
    assert (skipped["skipped"], skipped["error"]) == ("placeholder", None)
    assert unread["error"] and (unread["skipped"], unread["built_for"]) == (None, [])
    assert images("--images=false")[0]["skipped"] == "images-off"


def test_a_digest_of_one_variant_is_named_and_not_pinned(registry, save):
    entry = registry.put_single("variant/both", None, "linux/arm64")
    index = registry.put_index("variant/both", "1", "linux/amd64", "linux/arm64")
    name = f"{registry.host}/variant/both"
    flags = "--registry-ca", registry.ca
    path = save(pod(f"{name}:1@{entry['digest']}"))
    before = path.read_text()
    words = f"one variant of its tag: give the index's, {index['digest']}"
    done = run("check", *flags, LINUXES, "--fix", path)
    assert (done.returncode, words in done.stdout, path.read_text()) == (1, True, before)
    assert "nodeSelector" not in done.stdout
    done = run("pin", *flags, path)
    assert (words in done.stderr, done.stdout) == (True, before)
    assert words in run("pods", *flags, LINUXES, "--pod=p", path).stdout.replace("\n", " ")
    assert registry.manifest_reads("variant/both") == 2  # the manifest and the index, once each

    asked = registry.manifest_reads("variant/both", "HEAD")
    path = save(pod(f"{name}:1@{index['digest']}"), pod(f"{name}@{entry['digest']}"))
    assert "one variant" not in run("check", *flags, LINUXES, path).stdout
    assert registry.manifest_reads("variant/both", "HEAD") == asked


@pytest.mark.parametrize("tag", ["same", "moved", "attested", "gone"])
def test_any_other_digest_is_pinned(registry, save, tag):
    entry = registry.put_single("variant/other", "same", "linux/arm64")
    registry.put_index("variant/other", "moved", "linux/amd64", "linux/s390x")
    registry.put_index("variant/other", "attested", "linux/arm64", "unknown/unknown")
    path = save(pod(f"{registry.host}/variant/other:{tag}@{entry['digest']}"))
    done = run("check", "--registry-ca", registry.ca, LINUXES, "--fix", path)
    assert (done.returncode, "kubernetes.io/arch: arm64" in path.read_text()) == (0, True)


@pytest.mark.parametrize("flags", [[], [LINUXES], ["--platforms=nodes"], ["--default-os=linux"]])
def test_a_linux_image_cannot_run_on_the_windows_node_that_is_named(registry, save, flags):
    image = registry.push("bound/app", "linux/amd64", "linux/arm64")
    windows = node("win", "windows") | {"apiVersion": "v1", "kind": "Node"}
    windows["metadata"]["labels"]["kubernetes.io/arch"] = "amd64"
    path = save(pod(image, nodeName="win"), windows)
    ((finding,),) = (w["findings"] for w in workloads("--registry-ca", registry.ca, *flags, path))
    assert finding["rule"] == "image-conflict"
    assert "its nodeName is win, and that windows/amd64 node cannot run" in finding["message"]
    assert "nodeSelector" not in finding["message"]
