import os
import sys
from pathlib import Path

import pytest
from rig.isolation import isolate
from users import BUILD, ROOT, run

# Go keeps its cache, which would otherwise move with ours.
os.environ.setdefault("GOCACHE", f"{os.getenv('XDG_CACHE_HOME', Path.home() / '.cache')}/go-build")
isolate()


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that has since been moved."""
    first = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", first)
    return first.rename(tmp_path_factory.mktemp("moved") / "elsewhere")


@pytest.fixture(scope="session")
def wheel():
    """The one that ./dev bindings made, from an sdist and with auditwheel."""
    (path,) = (ROOT / "build/wheel").glob("*.whl")
    return path


@pytest.fixture(scope="session")
def python_with(tmp_path_factory):
    """Makes a new virtual environment, and has its pip install something."""

    def make(*arguments, interpreter=sys.executable):
        venv = tmp_path_factory.mktemp("venv")
        run(interpreter, "-m", "venv", venv)
        run(venv / "bin/pip", "install", "--no-index", "--no-cache-dir", *arguments)
        return venv / "bin/python"

    return make


@pytest.fixture(scope="session")
def python(python_with, wheel):
    return python_with(wheel)
