"""An interrupted `check` leaves no child, no temporary file and no unverified edit."""

import os
import select
import signal
import subprocess

import pytest
from program import OSFILTER

POD = "kind: Pod\nspec:\n  containers: [{image: a}]\n"
ORIGIN = "metadata: {annotations: {config.kubernetes.io/origin: 'path: %s'}}"


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP"])
@pytest.mark.parametrize("when", ["containers", "nodeSelector"], ids=["at first", "once fixed"])
def test_nothing_outlasts_an_interrupted_render(tmp_path, name, when):
    tree, temporary, kubectl = tmp_path / "tree", tmp_path / "tmp", tmp_path / "kubectl"
    (tree / ".git").mkdir(parents=True)
    temporary.mkdir()
    (tree / "kustomization.yaml").write_text("resources: [pod.yaml]")
    (tree / "pod.yaml").write_text(POD)
    os.mkfifo(alive := tmp_path / "alive")
    kubectl.write_text(
        f'#!/bin/sh\necho "{POD}{ORIGIN % (tree / "pod.yaml")}"\n'
        f"/bin/grep -q {when} {tree}/pod.yaml || exit 0\n"
        f"exec 3>{alive}; /bin/sleep 600 &\nkill -{name} $PPID; wait\n"
    )
    kubectl.chmod(0o700)

    held = os.open(alive, os.O_RDONLY | os.O_NONBLOCK)
    done = subprocess.run(
        [OSFILTER, "check", "--images=false", "--default-os=linux", "--fix", tree],
        env={"PATH": tmp_path, "TMPDIR": temporary},
        preexec_fn=lambda: signal.signal(signal.Signals[f"SIG{name}"], signal.SIG_DFL),
        timeout=50,
    )
    assert done.returncode == -signal.Signals[f"SIG{name}"]
    assert select.select([held], [], [], 50)[0], "a child's child still holds the pipe"
    os.close(held)
    assert list(temporary.iterdir()) == []
    assert (tree / "pod.yaml").read_text() == POD
