import os
import platform
import re
import shutil
import zipfile

import pytest
from users import REFUSALS, ROOT, attempt, run, write_example


def test_the_wheel_is_manylinux_for_any_python(wheel):
    assert re.search(rf"-py3-none-manylinux\S+_{platform.machine()}\.whl$", wheel.name)


def test_the_wheel_holds_its_types_and_janssons_licence(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    assert "osfilter/py.typed" in names
    assert any(".dist-info/licenses/jansson/" in name for name in names)


def test_the_package_knows_its_version(wheel, python):
    version = run(python, "-c", "import osfilter; print(osfilter.__version__)").strip()
    assert wheel.name.startswith(f"osfilter-{version}-")


def test_the_wheel_needs_no_library_but_libc(python):
    maps = run(python, "-c", "import osfilter; print(open('/proc/self/maps').read())")
    ours = {word for word in maps.split() if "libjansson" in word or "libosfilter" in word}
    assert len(ours) == 2
    assert all(re.search(r"/site-packages/osfilter(\.libs)?/", path) for path in ours)


def test_a_missing_library_is_named(python):
    done = attempt(python, "-c", "import osfilter", OSFILTER_PLUGIN="/no/such.so")
    assert "ImportError: cannot load libosfilter: /no/such.so" in done.stderr


@pytest.mark.parametrize(
    "source", ["{}/plugin/bindings/python", "git+file://{}#subdirectory=plugin/bindings/python"]
)
def test_pip_installs_from_a_path_and_a_git_url(tmp_path, python_with, source):
    # A repository of its own, so that changes that are not yet committed are tested too.
    repository = tmp_path / "repository"
    for name in ("include", "plugin"):
        shutil.copytree(ROOT / name, repository / name, ignore=shutil.ignore_patterns("target"))
    shutil.copy(ROOT / "CMakeLists.txt", repository)
    git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "All")

    python = python_with(source.format(repository))
    shutil.rmtree(repository)
    write_example(tmp_path, "python")
    assert run(python, "main.py", cwd=tmp_path) == REFUSALS


def test_the_oldest_python_installs_the_wheel_and_the_source(tmp_path, python_with, wheel):
    write_example(tmp_path, "python")
    for source in (wheel, ROOT / "plugin/bindings/python"):
        python = python_with(
            source,
            f"--find-links={os.environ['OLDEST_WHEELS']}",
            interpreter=os.environ["OLDEST_PYTHON"],
        )
        assert run(python, "main.py", cwd=tmp_path) == REFUSALS
