import tempfile
from pathlib import Path

import pytest
from guests import ARCHITECTURES, running_control_plane
from release import Release
from runnable_images import GuestRegistry


@pytest.fixture(scope="session")
def control_plane():
    with tempfile.TemporaryDirectory(prefix="osfilter-real-nodes-") as folder:  # noqa: SIM117
        with running_control_plane(Path(folder)) as cluster:
            yield cluster


@pytest.fixture(scope="session")
def registry(control_plane):
    return GuestRegistry(control_plane)


@pytest.fixture(scope="session")
def cluster(control_plane, registry):
    # The slower one first.
    for architecture in reversed(ARCHITECTURES):
        control_plane.boot(architecture)
    for architecture in ARCHITECTURES:
        control_plane.wait_for_node(architecture)
    return control_plane


@pytest.fixture(scope="module")
def release(cluster):
    installed = Release(cluster)
    installed.install()
    yield installed
    installed.uninstall()


@pytest.fixture(autouse=True)
def _logs(control_plane):
    yield
    # pytest shows this only for a test that failed.
    for process in control_plane.processes:
        print(process.tail())
