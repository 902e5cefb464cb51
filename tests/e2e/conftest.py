import os
import subprocess
from pathlib import Path

import pytest
from rig import objects
from rig.cluster import running_cluster
from rig.isolation import isolate
from rig.registry import Registry
from rig.servers import FIXED_VALUES, Extender, Webhook, render_chart

isolate()


def pytest_addoption(parser):
    parser.addoption("--seed", type=int, default=1, help="for the tests of random input")
    parser.addoption("--sequences", type=int, default=28, help="how many it runs in each setting")


@pytest.fixture(scope="session")
def control_plane():
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture
def cluster(control_plane):
    yield control_plane
    # pytest shows this only for a test that failed.
    for process in control_plane.processes:
        print(process.tail())
    control_plane.reset()


@pytest.fixture(scope="module")
def registry():
    with Registry() as running:
        yield running


@pytest.fixture
def start_extender(cluster):
    """Starts the extender, and a scheduler with the shipped configuration."""

    def start(*flags, wrapper=(), **changes):
        extender = Extender(cluster, *flags, wrapper=wrapper)
        extender.wait_until_ready()
        cluster.start_scheduler(extender.scheduler_config(**changes))
        return extender

    return start


@pytest.fixture
def start_webhook(cluster):
    """Starts and registers the webhook, as the chart does with these values over FIXED_VALUES."""

    def start(files=None, **values):
        webhook = Webhook(cluster, render_chart(cluster, **FIXED_VALUES | values), files)
        webhook.register()
        return webhook

    return start


@pytest.fixture
def plugin(cluster, tmp_path):
    """Runs `kubectl osfilter` on a Linux and a Windows node, and returns the finished process."""
    cluster.create(objects.NODES, objects.nodes(linux=1, windows=1))
    folders = (Path(os.environ["OSFILTER"]).parent, cluster.bin, os.environ["PATH"])
    environment = cluster.environment | {"PATH": ":".join(map(str, folders)), "TMPDIR": tmp_path}

    def run(*arguments, status=0):
        no_images = [] if arguments[:1] == ("nodes",) else ["--images=false"]
        command = [cluster.bin / "kubectl", "osfilter", *no_images, *arguments]
        done = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert not list(tmp_path.glob("osfilter-*"))
        return done

    return run
