"""`osfilter image` and `filter`, against a real registry."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest
from images import read, read_all, result_of, run
from mock_registry import CONFIG, MANIFEST, index
from rig.registry import digest

NODES = Path(__file__).parents[3] / "docs" / "demo" / "nodes.yaml"
LAYER = "application/vnd.oci.image.layer.v1.tar"
WINDOWS_2019 = "windows/amd64/10.0.17763.1"


@pytest.fixture
def trust(registry):
    return "--registry-ca", registry.ca


@pytest.mark.parametrize("form", ["oci", "docker"])
def test_an_index_and_a_single_manifest(registry, trust, form):
    name = f"{registry.host}/forms/{form}"
    both = registry.put_index(
        f"forms/{form}", "latest", "linux/arm/v7", WINDOWS_2019, "unknown/unknown", form=form
    )
    single = registry.put_single(f"forms/{form}", "one", WINDOWS_2019, form)
    arm = {"os": "linux", "architecture": "arm", "variant": "v7", "os_version": None}
    windows = {
        "os": "windows",
        "architecture": "amd64",
        "variant": None,
        "os_version": "10.0.17763.1",
    }
    assert read_all(*trust, name, f"{name}:one") == [
        {"image": name, "digest": both["digest"], "platforms": [arm, windows], "error": None},
        {"image": f"{name}:one", "digest": single["digest"], "platforms": [windows], "error": None},
    ]
    assert read(*trust, f"{name}:latest@{single['digest']}") == WINDOWS_2019


def test_nested_indexes_and_entries_with_no_platform(registry, trust):
    inner = registry.put_index(
        "nested", None, "linux/arm64", registry.put_single("nested", None, WINDOWS_2019)
    )
    registry.put_index("nested", "1", "linux/amd64", inner)
    assert read(*trust, f"{registry.host}/nested:1") == f"linux/amd64 linux/arm64 {WINDOWS_2019}"


def put_artifact(registry, name, tag, config_type, layer_type):
    """Its config says nothing, and is its one layer too."""
    empty = json.dumps({"os": "", "rootfs": {"type": "layers"}}).encode()
    registry.put_single(name, None, "")
    blob = {"digest": digest(empty), "size": len(empty)}
    parts = {
        "config": {"mediaType": config_type, **blob},
        "layers": [{"mediaType": layer_type, **blob}],
    }
    return registry.put_manifest(name, tag, {"mediaType": MANIFEST, **parts})


@pytest.mark.parametrize(
    ("name", "config_type", "layer_type", "may_run"),
    [
        ("chart", "application/vnd.cncf.helm.config.v1+json", "application/x.chart", False),
        ("sbom", "application/vnd.oci.empty.v1+json", "application/spdx+json", False),
        ("files", "application/vnd.unknown.config.v1+json", LAYER, False),
        ("signature", CONFIG, "application/vnd.dev.cosign.simplesigning.v1+json", False),
        ("wasm", "application/vnd.wasm.config.v0+json", "application/x.module", True),
        ("spin", "application/vnd.fermyon.spin.application.v1+config", "application/wasm", True),
        ("wasm-image", CONFIG, "application/wasm", True),
        ("unlabelled", CONFIG, LAYER, True),
        ("untyped", "application/octet-stream", LAYER, True),
    ],
)
def test_an_artifact_is_no_variant(registry, trust, name, config_type, layer_type, may_run):
    name = f"artifacts/{name}"
    entry = put_artifact(registry, name, "alone", config_type, layer_type)
    registry.put_index(name, "only", entry)
    registry.put_index(name, "beside", "linux/s390x", entry)

    def fitting_nodes(tag):
        containers = [{"image": f"{registry.host}/{name}:{tag}"}]
        report = json.loads(judge(*trust, "-o", "json", containers=containers).stdout)
        assert report["images"][0]["error"] is None
        return sum(node["reason"] == "Fits" for node in report["nodes"])

    # One node's platform is unknown.
    assert list(map(fitting_nodes, ("alone", "only", "beside"))) == [5, 5, 5 if may_run else 1]


def test_the_cache_of_another_version_is_not_read(registry, trust, tmp_path):
    stored, image = registry.put_index("old", "1", "linux/s390x"), b"ilinux\0riscv64\0\0\0"
    for name, platform in (("images", "linux/s390x"), ("images-v2", "linux/riscv64")):
        folder = tmp_path / "cache" / "osfilter" / name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / stored["digest"]).write_bytes(digest(image).encode() + b"\n" + image)
        assert read(*trust, f"{registry.host}/old:1") == platform


def test_the_table_and_the_errors(registry, trust):
    name = registry.push("table", "linux/arm64/v8")
    done = run("image", *trust, "-o", "wide", name, f"{registry.host}/table:2", "Bad\x1b", "")
    heading, row = (line.split() for line in done.stdout.splitlines())
    assert heading == ["IMAGE", "OS", "ARCH", "VARIANT", "OS-VERSION", "DIGEST"]
    assert row[:5] == [name, "linux", "arm64", "v8", "<none>"] and row[5].startswith("sha256:")
    assert "table:2: the registry has no such image (status 404)\n" in done.stderr
    assert "Bad\\x1b: the name is invalid: its repository must be" in done.stderr
    assert done.returncode == 1


def test_a_digest_is_fetched_once_and_a_tag_is_always_asked_for(registry, trust, tmp_path):
    tags = ["latest", *map(str, range(30))]
    entry = {**registry.put_single("once", None, "linux/amd64"), "platform": {"os": "linux"}}
    for tag in tags:
        registry.put_index("once", tag, entry)
    names = [f"{registry.host}/once", *(f"{registry.host}/once:{tag}" for tag in tags)]
    for _ in range(2):
        assert list(map(result_of, read_all(*trust, *names, *names))) == ["linux"] * 32
    assert (registry.manifest_reads("once"), registry.manifest_reads("once", "HEAD")) == (1, 62)

    (cached,) = (tmp_path / "cache" / "osfilter" / "images-v2").iterdir()
    cached.write_text(cached.read_text().replace("linux", "plan9"))
    assert read(*trust, names[0]) == "linux"
    registry.put_index("once", "latest", WINDOWS_2019)
    assert read(*trust, names[0]) == WINDOWS_2019


def test_a_cache_folder_that_cannot_be_made_is_done_without(registry, trust, tmp_path):
    (tmp_path / "cache").write_text("")
    assert read(*trust, registry.push("uncached", "linux/amd64")) == "linux/amd64"


def test_a_mirror_is_asked_in_place_of_the_host(registry, trust):
    registry.push("team/mirrored", "linux/s390x")
    for url, path in (("/", "team/mirrored"), ("/v2/team", "mirrored")):
        mirror = f"away.localhost={registry.url}{url}"
        assert (
            read(*trust, "--registry-mirror", mirror, f"away.localhost/{path}:1") == "linux/s390x"
        )


def test_an_unknown_authority_is_not_trusted(registry):
    assert "is not trusted; see --registry-ca" in read(f"{registry.host}/any")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_authority_with_any_line_ends(registry, tmp_path, line_end):
    (tmp_path / "ca").write_bytes(registry.ca.read_text().replace("\n", line_end).encode())
    assert read("--registry-ca", tmp_path / "ca", registry.push("ends", "linux/arm")) == "linux/arm"


def test_an_authority_that_libcurl_cannot_read_is_blamed(registry, tmp_path):
    (tmp_path / "ca").write_bytes(registry.ca.read_bytes().replace(b"\n", b"\r"))
    said = read("--registry-ca", tmp_path / "ca", f"{registry.host}/any")
    assert "--registry-ca cannot be read" in said


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "SSL_CERT_DIR"])
def test_the_environment_adds_authorities(
    registry, authority, make_mock_registry, serving_pair, monkeypatch, tmp_path, variable
):
    mock = make_mock_registry(serving_pair)
    mock.put(index("linux/arm"), "latest")
    names = registry.push("environment", "linux/arm"), f"{mock.host}/app"
    (tmp_path / "ca.pem").write_bytes(registry.ca.read_bytes())
    subprocess.run(["openssl", "rehash", tmp_path], check=True)
    monkeypatch.setenv(variable, str(tmp_path / "ca.pem" if "FILE" in variable else tmp_path))
    assert read(names[0]) == "linux/arm"
    assert "is not trusted; see --registry-ca" in read(names[1])
    images = read_all("--registry-ca", authority.cert, *names)
    assert list(map(result_of, images)) == ["linux/arm"] * 2


def test_a_missing_ssl_cert_file_is_named_only_where_it_matters(registry, trust, monkeypatch):
    name = registry.push("environment", "linux/arm")
    monkeypatch.setenv("SSL_CERT_FILE", "absent.pem")
    assert read(*trust, name) == "linux/arm"
    assert "SSL_CERT_FILE or --registry-ca cannot be read" in read(name)


def test_the_progress_line_is_for_a_terminal_alone(registry, trust):
    name = registry.push("progress", "linux/amd64")
    assert run("image", *trust, name).stderr == ""
    screen, terminal = pty.openpty()
    run("image", *trust, name, capture_output=False, stdout=subprocess.PIPE, stderr=terminal)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert b"\rReading images: 0 of 1" in shown.read(1000)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--registry-mirror", "http://127.0.0.1:1"], "takes HOST=URL"),
        (["--registry-mirror", "a.localhost=127.0.0.1:1"], "expected a URL that starts with"),
        (["--registry-mirror", "a.localhost=http://u:s3cr3t@127.0.0.1:1"], "with no login"),
        (["--registry-mirror", "a.localhost=http://127.0.0.1:1"] * 2, "is given twice"),
        (["--registry-ca", NODES], "holds no whole certificate"),
        (["--registry-config", "absent.json"], "absent.json: No such file"),
        ([], "expected the name of an image"),
    ],
)
def test_bad_usage(flags, words):
    done = run("image", *flags)
    assert done.returncode == 2 and words in done.stderr


def judge(*flags, containers):
    pod = json.dumps({"kind": "Pod", "spec": {"containers": containers}})
    return run("filter", *flags, "-", NODES, input=pod)


def test_filter_judges_by_images_and_tells_of_those_it_cannot_read(registry, trust):
    name = registry.push("filter/app", "linux/amd64", WINDOWS_2019)
    containers = [
        {"name": "app", "image": name},
        {"name": "lost", "image": f"{registry.host}/filter/lost"},
        {
            "name": "local",
            "image": registry.push("filter/local", "linux/s390x"),
            "imagePullPolicy": "Never",
        },
    ]
    report = json.loads(judge(*trust, "-o", "json", containers=containers).stdout)
    assert [node["reason"] for node in report["nodes"]] == [
        "Fits",
        "ImageArchMismatch",
        "Fits",
        "ImageBuildMismatch",
        "Fits",
    ]
    assert report["images"] == read_all(*trust, name, containers[1]["image"])
    assert [bool(image["error"]) for image in report["images"]] == [False, True]

    said = judge(*trust, containers=containers).stdout
    assert f"The image {name} of container app is built for linux/amd64, windows/amd64" in said
    assert "of container lost cannot be read: the registry has no such image" in said
    assert said.endswith("1 image was not read, and so rejected no node.\n")
    assert registry.manifest_reads("filter/local", "HEAD") == 0


def test_filter_asks_no_registry_if_told_not_to(registry, trust):
    containers = [{"image": registry.push("filter/unasked", "linux/s390x")}]
    done = judge("--images=false", *trust, containers=containers)
    assert "5/5 nodes" in done.stdout and "with --images=false" in done.stderr
    assert registry.manifest_reads("filter/unasked", "HEAD") == 0
