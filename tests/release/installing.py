"""Runs programs as on a machine that has nothing else: in a root of their own."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
DIST = ROOT / "build/dist"
VERSION = re.search(r"project\(osfilter VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
ARCHITECTURES = ("amd64", "arm64")
DEMO = ROOT / "docs/demo"


def attempt(*argv, stdin="", cwd=None, **variables):
    return subprocess.run(
        [str(word) for word in argv],
        input=stdin,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in variables.items()},
        capture_output=True,
        text=True,
    )


def run(*argv, **settings):
    done = attempt(*argv, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tarball(architecture):
    return DIST / f"osfilter-{VERSION}-linux-{architecture}.tar.gz"


def documented(page, language, words):
    """The page's one block of code that has those words."""
    blocks = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    (block,) = (block for block in blocks if words in block)
    return block


def inspect(reference, *flags):
    return json.loads(
        run("skopeo", "inspect", "--tls-verify=false", *flags, f"docker://{reference}")
    )


class Root:
    """A folder to run programs in. It gets the demo's files as /demo, and qemu if it needs that."""

    def __init__(self, path, architecture, user="0:0"):
        self.path, self.user, self.emulator = path, user, []
        shutil.copytree(DEMO, path / "demo")
        for folder in ("dev", "proc"):
            (path / folder).mkdir(exist_ok=True)
        path.chmod(0o755)
        if architecture == "arm64":
            shutil.copy(shutil.which("qemu-aarch64-static"), path / "qemu")
            self.emulator = ["/qemu"]

    def command(self, *argv, has_loopback=False):
        enter = 'mount -t proc none "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$@"'
        namespaces = ["--mount"] if has_loopback else ["--mount", "--net"]
        chroot = [f"--userspec={self.user}", self.path, *self.emulator]
        return ["unshare", *namespaces, "sh", "-c", enter, self.path, *chroot, *argv]

    def run(self, *argv):
        """Returns what it printed, and takes a warning for a failure."""
        done = attempt(*self.command(*argv), LC_ALL="C")
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
        return done.stdout

    def assert_program_works(self, program):
        assert self.run(program, "--version").startswith(f"osfilter {VERSION}\n")
        files = "/demo/iis.yaml", "/demo/nodes.yaml"
        verdicts = self.run(program, "filter", "--images=false", "-ojson", *files)
        assert "PodOSNotSupported" in verdicts


class Image(Root):
    """An image, pulled from the registry and unpacked."""

    def __init__(self, folder, reference, architecture):
        blobs = folder / "blobs"
        skopeo = ["skopeo", f"--override-arch={architecture}", "copy", "--src-tls-verify=false"]
        run(*skopeo, f"docker://{reference}", f"dir:{blobs}")
        manifest = json.loads((blobs / "manifest.json").read_text())
        config, *layers = (
            blobs / blob["digest"].split(":")[1]
            for blob in (manifest["config"], *manifest["layers"])
        )
        self.config = json.loads(config.read_text())
        self.size = sum(layer.stat().st_size for layer in layers)
        (self.entrypoint,) = self.config["config"]["Entrypoint"]
        (folder / "root").mkdir()
        for layer in layers:
            run("tar", "-xf", layer, "-C", folder / "root")
        super().__init__(folder / "root", architecture, self.config["config"]["User"])


class Buildah:
    """With a store of its own."""

    def __init__(self, folder):
        self.flags = ["--storage-driver=vfs", f"--root={folder}/store", f"--runroot={folder}/run"]

    def __call__(self, *argv, **settings):
        return run("buildah", *self.flags, *argv, BUILDAH_ISOLATION="chroot", **settings).strip()
