import json
import re
import shutil
import ssl
import urllib.request

import pytest
from installing import (
    ARCHITECTURES,
    DEMO,
    ROOT,
    VERSION,
    Buildah,
    attempt,
    documented,
    inspect,
    run,
)
from rig.process import Process

each_architecture = pytest.mark.parametrize("architecture", ARCHITECTURES)


def platforms(reference):
    entries = [entry["platform"] for entry in inspect(reference, "--raw")["manifests"]]
    return [f"{entry['os']}/{entry['architecture']}" for entry in entries]


def test_the_programs_image_is_an_index_of_both(repository):
    assert platforms(f"{repository}:{VERSION}") == ["linux/amd64", "linux/arm64"]


@each_architecture
def test_the_image_is_small_and_runs_as_a_user(pull, architecture):
    image = pull(architecture)
    assert image.config["architecture"] == architecture
    assert image.size <= 50_000_000
    assert image.user == "65532:65532"
    image.assert_program_works(image.entrypoint)
    image.run("/usr/bin/sleep", "0")


@each_architecture
def test_the_images_debian_is_whole(pull, architecture):
    image = pull(architecture)
    states = image.run("/usr/bin/dpkg-query", "--show", "--showformat=${db:Status-Abbrev}\n")
    assert set(states.split()) == {"ii"}
    assert run("find", image.path, "-type", "f", "-perm", "/6000") == ""
    # libcurl reads the folder, by the hash of a name, and GnuTLS the bundle.
    root = "/usr/share/ca-certificates/mozilla/ISRG_Root_X1.crt"
    for trust in ("-CApath=/etc/ssl/certs", "-CAfile=/etc/ssl/certs/ca-certificates.crt"):
        only = ["-no-CAfile", "-no-CApath", "-no-CAstore"]
        assert image.run("/usr/bin/openssl", "verify", *only, trust, root) == f"{root}: OK\n"


@each_architecture
def test_the_images_webhook_patches_a_pod(pull, architecture, tmp_path):
    image = pull(architecture)
    key, certificate = image.path / "tls.key", image.path / "tls.crt"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate]
    run("openssl", *request, "-subj", "/CN=osfilter", "-addext", "subjectAltName=IP:127.0.0.1")
    key.chmod(0o644)
    flags = ["--listen=127.0.0.1:0", "--tls-cert=/tls.crt", "--tls-key=/tls.key"]
    command = image.command(
        image.entrypoint, "webhook", "--images=false", *flags, has_loopback=True
    )
    webhook = Process(command, tmp_path / "log", {"PATH": "/usr/sbin:/usr/bin"})
    try:
        address = webhook.wait_for("its port", lambda: re.search(r"127.0.0.1:\d+", webhook.log()))
        review = (ROOT / "tests/data/wire/admission-pod.json").read_bytes()
        headers = {"Content-Type": "application/json"}
        https = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate))
        client = urllib.request.build_opener(urllib.request.ProxyHandler({}), https)
        reply = client.open(urllib.request.Request(f"https://{address[0]}/mutate", review, headers))
        assert json.load(reply)["response"]["patchType"] == "JSONPatch"
    finally:
        webhook.kill()


def test_the_commands_for_macos_and_windows_work(pull):
    image = pull("amd64")
    shutil.copytree(DEMO, image.path / "deploy", ignore=shutil.ignore_patterns("registry"))
    manifest = (DEMO / "iis.yaml").read_text()
    cluster = f"{manifest}\n---\n{(DEMO / 'nodes.yaml').read_text()}"
    lines = documented("docs/install.md", "sh", "docker run").splitlines()
    expected = [("", "workloads checked"), (manifest, "os: windows"), (cluster, "unpinned")]
    for line, (stdin, words) in zip(lines, expected, strict=True):
        command = image.command(
            image.entrypoint, *line.split(" IMAGE ")[1].split(), "--images=false"
        )
        done = attempt(*command, stdin=stdin)
        assert done.returncode in (0, 1) and words in done.stdout, done.stderr


def test_the_schedulers_image_loads_the_plugin(repository, pull):
    name = f"-scheduler:{VERSION}-k8s1.34"
    assert platforms(repository + name) == ["linux/amd64"]
    image = pull("amd64", name)
    config = (ROOT / "plugin/deploy/scheduler-plugin-config.yaml").read_text()
    (image.path / "config.yaml").write_text(re.sub("kubeconfig: .*", 'kubeconfig: ""', config))
    # It ends once it has made its plugins, before it calls the API server.
    flags = ["--master=http://127.0.0.1:1", "--secure-port=0", "--write-config-to=/tmp/config.yaml"]
    run(*image.command(image.entrypoint, "--config=/config.yaml", *flags))
    assert "OSFilter" in (image.path / "tmp/config.yaml").read_text()


def test_a_credential_helper_is_added_as_documented(repository, tmp_path):
    recipe = documented("docs/webhook.md", "dockerfile", "amazon-ecr-credential-helper")
    (tmp_path / "context").mkdir()
    recipe = recipe.replace("REPOSITORY:TAG", f"{repository}:{VERSION}")
    (tmp_path / "context/Containerfile").write_text(recipe)
    buildah = Buildah(tmp_path)
    buildah("build", "--tls-verify=false", "--tag=with-helper", tmp_path / "context")
    container = buildah("from", "--pull-never", "with-helper")
    assert "Version:" in buildah("run", container, "docker-credential-ecr-login", "-v")


@pytest.mark.parametrize("task", ["image", "release"])
@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--push", "usage:"),
        ("--push osfilter", "with its registry and no tag"),
        ("--push localhost/osfilter:1", "with its registry and no tag"),
        ("--scheduler-arch x86_64", "usage:"),
    ],
)
def test_a_wrong_flag_is_refused_before_any_work(task, flags, words):
    done = attempt(ROOT / "dev", task, *flags.split())
    assert done.returncode == 1 and words in done.stderr and "building" not in done.stderr
