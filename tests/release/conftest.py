import shutil
from functools import cache

import pytest
from installing import DIST, ROOT, VERSION, Image, run
from rig.registry import Registry


@pytest.fixture(scope="session")
def repository():
    """Makes the release, once."""
    with Registry(uses_tls=False) as registry:
        repository = f"{registry.host}/team/osfilter"
        url = f"{registry.url}/downloads"
        run(ROOT / "dev", "release", "--push", repository, "--download-url", url)
        yield repository
    # Its chart names a registry that is gone.
    shutil.rmtree(DIST)


@pytest.fixture(scope="session")
def pull(repository, tmp_path_factory):
    @cache
    def pull(architecture, name=f":{VERSION}"):
        return Image(tmp_path_factory.mktemp("image"), repository + name, architecture)

    return pull
