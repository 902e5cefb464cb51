"""The recipes of docs/check.md, each run as its runner would. Downloads come from a folder."""

import json
import os
import re
import subprocess
import tarfile
from pathlib import Path

import pytest
import yaml
from rig.objects import using, workload
from rig.registry import Registry
from rig.tools import ROOT

pytestmark = pytest.mark.skipif("ACTIONLINT" not in os.environ, reason="run for one version only")

PAGE = (ROOT / "docs/check.md").read_text()
RECIPES = dict(re.findall(r"```yaml\n# (\S+)\n(.*?)```", PAGE, re.S))
WORKFLOW = ".github/workflows/osfilter.yaml"
OSFILTER, K8S_BIN = Path(os.environ["OSFILTER"]), Path(os.environ["K8S_BIN"])
BARE_PATH = "/usr/bin:/bin"
AUTHOR = "-c", "user.name=a", "-c", "user.email=a@example.com"
# Changes that move a workload to an image for amd64 alone.
OVERLAY = "prod/kustomization.yaml", "/both", "/amd64"
VALUES = "chart/values.yaml", "/both", "/amd64"


@pytest.fixture(scope="module")
def registry():
    with Registry("password") as running:
        running.push("amd64", "linux/amd64")
        running.push("both", "linux/amd64", "linux/arm64")
        yield running


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """Laid out as the real ones are, but with links to the programs."""
    folder = tmp_path_factory.mktemp("downloads")
    (helm,) = re.findall(r"https://(get\.helm\.sh/\S+)", PAGE)
    (kubectl,) = re.findall(r"https://(dl\.k8s\.io/\S+)", PAGE)
    for name, member, program in [
        ("TARBALL", "osfilter-linux-amd64/bin/osfilter", OSFILTER),
        (helm, "linux-amd64/helm", K8S_BIN / "helm"),
    ]:
        (folder / name).parent.mkdir(exist_ok=True)
        link = tarfile.TarInfo(member)
        link.type, link.linkname = tarfile.SYMTYPE, str(program)
        with tarfile.open(folder / name, "w:gz") as archive:
            archive.addfile(link)
    (folder / kubectl).parent.mkdir(parents=True)
    (folder / kubectl).write_text(f'#!/bin/sh\nexec "{K8S_BIN}/kubectl" "$@"\n')
    return folder


class Repository:
    def __init__(self, folder, **variables):
        self.root, self.variables = folder, variables
        self.root.mkdir()
        self.git("init", "-q")

    def run(self, *argv, **variables):
        return subprocess.run(
            argv, cwd=self.root, env=self.variables | variables, text=True, timeout=120,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False,
        )  # fmt: skip

    def git(self, *arguments):
        done = self.run("git", *AUTHOR, *arguments)
        assert done.returncode == 0, done.stdout
        return done.stdout.strip()

    def commit(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        self.git("add", ".")
        self.git("commit", "-qm", "Start")
        return self.git("rev-parse", "HEAD")

    def change(self, name, old, new):
        (self.root / name).write_text((self.root / name).read_text().replace(old, new))
        self.git("add", name)


@pytest.fixture
def repository(tmp_path, registry, downloads):
    """Its base's image does not exist, and the overlay replaces it."""
    home = {"PATH": BARE_PATH, "HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
    hooks = Repository(tmp_path / "hooks", **home)
    commit = hooks.commit({".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()})
    filled = {
        "https://": f"file://{downloads}/",
        "TARBALL": f"file://{downloads}/TARBALL",
        "URL": str(hooks.root),
        "COMMIT": commit,
    }

    def web(name, image):
        selector = {"kubernetes.io/os": "linux"}
        made = workload("Deployment", name, containers=using(image), nodeSelector=selector)
        return yaml.safe_dump(made)

    both = f"{registry.host}/both"
    files = {
        ".osfilter.yaml": "platforms: [linux/amd64, linux/arm64]\n",
        "base/kustomization.yaml": "resources: [web.yaml]\n",
        "base/web.yaml": web("web", f"{registry.host}/stand-in:1"),
        "prod/kustomization.yaml": "resources: [../base]\n"
        f"images: [{{name: '{registry.host}/stand-in', newName: '{both}'}}]\n",
        "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
        "chart/values.yaml": f"image: {both}:1\n",
        "chart/templates/shop.yaml": web("shop", "{{ .Values.image }}"),
    }
    for name, recipe in RECIPES.items():
        files[name] = re.sub("|".join(filled), lambda found: filled[found[0]], recipe)
    made = Repository(tmp_path / "repository", **home, SSL_CERT_FILE=str(registry.ca))
    made.commit(files)
    return made


def run_workflow(repository, secret):
    """Returns the first exit status that is not 0, and the SARIF that is uploaded."""
    temporary = repository.root.with_name("runner")
    temporary.mkdir()
    paths = temporary / "paths"
    paths.write_text(f"{BARE_PATH}\n{K8S_BIN}\n")
    (job,) = yaml.safe_load((repository.root / WORKFLOW).read_text())["jobs"].values()
    status, uploaded = 0, None
    for step in job["steps"]:
        assert "continue-on-error" not in step | job
        if not {None: status == 0, "${{ !cancelled() }}": True}[step.get("if")]:
            continue
        if "run" in step:
            secrets = {"${{ secrets.DOCKER_AUTH_CONFIG }}": secret}
            done = repository.run(
                *("bash", "-ec", step["run"]),
                PATH=":".join(reversed(paths.read_text().split())),
                RUNNER_TEMP=str(temporary),
                GITHUB_PATH=str(paths),
                **{name: secrets[value] for name, value in step.get("env", {}).items()},
            )
            print(done.stdout)
            status = status or done.returncode
        elif "upload-sarif" in step["uses"]:
            uploaded = json.loads((repository.root / step["with"]["sarif_file"]).read_text())
    return status, uploaded["runs"][0]


def test_actionlint_accepts_the_workflow(repository):
    done = repository.run(os.environ["ACTIONLINT"], WORKFLOW)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("changes", [[], [OVERLAY, VALUES]], ids=["clean", "bad"])
def test_github_uploads_the_findings_and_fails_on_them(repository, registry, changes):
    for change in changes:
        repository.change(*change)
    status, sarif = run_workflow(repository, json.dumps(registry.docker_config()))
    errors = [result for result in sarif["results"] if result["level"] == "error"]
    assert [error["ruleId"] for error in errors] == ["image-not-scheduled"] * len(changes)
    assert status == (1 if changes else 0)
    for error in errors:
        place = error["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        assert place in repository.git("ls-files").split()


def test_a_fork_fails_on_a_private_image_and_the_rest_is_uploaded(repository):
    repository.change("base/web.yaml", "kubernetes.io/os", "beta.kubernetes.io/os")
    status, sarif = run_workflow(repository, secret="")
    assert status == 2
    assert "deprecated-label" in [result["ruleId"] for result in sarif["results"]]


@pytest.mark.parametrize("changes", [[], [OVERLAY, VALUES]], ids=["clean", "bad"])
def test_gitlab_fails_on_findings(repository, registry, changes):
    for change in changes:
        repository.change(*change)
    (job,) = yaml.safe_load((repository.root / ".gitlab-ci.yml").read_text()).values()
    done = repository.run(
        *("bash", "-eo", "pipefail", "-c", "\n".join(job["script"])),
        CI_PROJECT_DIR=str(repository.root),
        DOCKER_AUTH_CONFIG=json.dumps(registry.docker_config()),
    )
    assert done.returncode == (1 if changes else 0), done.stdout
    assert done.stdout.count("[image-not-scheduled]") == len(changes)
    assert "2 workloads checked" in done.stdout


def test_pre_commit_stops_a_bad_commit(repository, registry):
    repository.variables |= {
        "PATH": f"{OSFILTER.parent}:{K8S_BIN}:{os.environ['PATH']}",
        "DOCKER_AUTH_CONFIG": json.dumps(registry.docker_config()),
    }
    (install,) = re.findall(r"`(pre-commit .*?)`", PAGE)
    assert repository.run(*install.split()).returncode == 0
    repository.change("base/web.yaml", "name: c0", "name: app")
    assert re.search(r"osfilter check\.+Passed", repository.git("commit", "-m", "Rename"))
    for change in OVERLAY, VALUES:
        repository.change(*change)
        done = repository.run("git", *AUTHOR, "commit", "-m", "Move to amd64")
        assert done.returncode == 1 and "[image-not-scheduled]" in done.stdout, done.stdout
        repository.git("reset", "--hard")
    repository.change(".osfilter.yaml", "arm64", "s390x")
    done = repository.run("git", *AUTHOR, "commit", "-m", "Add s390x")
    assert done.returncode == 1 and "[image-not-scheduled]" in done.stdout, done.stdout
