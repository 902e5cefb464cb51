"""An interrupted `check --fix` leaves nothing behind."""

import signal
import subprocess

import pytest
from program import OSFILTER


@pytest.mark.parametrize("name", ["TERM", "HUP"])
def test_no_wrapper_outlasts_an_interrupted_build(tmp_path, name):
    tree, temporary, kubectl = tmp_path / "tree", tmp_path / "tmp", tmp_path / "kubectl"
    (tree / ".git").mkdir(parents=True)
    temporary.mkdir()
    (tree / "kustomization.yaml").write_text("resources: [pod.yaml]\npatches: []")
    (tree / "pod.yaml").write_text("kind: Pod\nspec:\n  containers: [{image: a}]\n")
    kubectl.write_text(f"#!/bin/sh\nkill -{name} $PPID\nexec /bin/sleep 60\n")
    kubectl.chmod(0o700)

    command = [OSFILTER, "check", "--default-os=linux", "--fix", tree]
    done = subprocess.run(command, env={"PATH": tmp_path, "TMPDIR": temporary}, timeout=50)
    assert done.returncode == -signal.Signals[f"SIG{name}"]
    assert list(temporary.iterdir()) == []
    assert "nodeSelector" not in (tree / "pod.yaml").read_text()
