import tempfile
from pathlib import Path

import pytest
from guests import ARCHITECTURES, running_control_plane
from release import Release
from reviews import wait_for_webhook
from rig.objects import pod, using
from runnable_images import GuestRegistry, image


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


@pytest.fixture(scope="session")
def release(cluster, reviewed):
    installed = Release(cluster)
    installed.install()
    wait_for_webhook(cluster, reviewed)
    return installed


@pytest.fixture(scope="session")
def reviewed(registry):
    """A pod that the webhook must keep off arm64."""
    registry.push_runnable("reviewed", "amd64")
    return pod("reviewed", containers=using(image("reviewed")))


@pytest.fixture(autouse=True)
def _logs(control_plane):
    yield
    # pytest shows this only for a test that failed.
    for process in control_plane.processes:
        print(process.tail())
