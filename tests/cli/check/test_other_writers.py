"""`check --fix` beside another writer. tests/cli/edit/replace.c has each moment of the write."""

import os
import subprocess

from images import run
from mock_registry import index
from program import OSFILTER

POD = "kind: Pod\nspec:\n  containers: [{image: r.localhost/app}]\n"


def test_a_save_during_the_check_is_kept_and_told(make_mock_registry, tmp_path):
    path, mock = tmp_path / "pod.yaml", make_mock_registry()
    path.write_text(POD)
    before = path.stat()

    def save_and_serve(request):
        path.write_text(f"# saved\n{POD}")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        request.serve()

    mock.put(index("linux/amd64", "linux/arm64"), "latest")
    mock.fault = save_and_serve
    done = run("check", "--fix", "--images", f"--registry-mirror=r.localhost={mock.url}", path)
    assert done.returncode == 2 and "cannot fix it: another program changed it" in done.stderr
    assert path.read_text() == f"# saved\n{POD}"


def test_of_several_runs_at_once_the_one_that_says_fixed_has_its_way(tmp_path):
    path, systems = tmp_path / "pod.yaml", ["linux", "windows"] * 3
    path.write_text(POD)
    command = OSFILTER, "check", "--fix", "--images=false", path
    runs = [
        subprocess.Popen([*command, f"--default-os={system}"], stdout=subprocess.PIPE, text=True)
        for system in systems
    ]
    said = [each.communicate()[0] for each in runs]
    (fixed,) = (system for system, words in zip(systems, said) if "1 fixed" in words)
    selector = f"  nodeSelector:\n    kubernetes.io/os: {fixed}\n"
    assert path.read_text() == POD.replace("spec:\n", f"spec:\n{selector}")
    assert not list(tmp_path.glob(".osfilter-*"))
