"""Every stage of the Containerfile, as Docker runs it. It takes minutes, so runs only by name."""

import pytest
from installing import ARCHITECTURES, ROOT, VERSION, Buildah, Image


def files(image):
    return {path.relative_to(image.path) for path in image.path.rglob("*")}


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_containerfile_alone_gives_the_same_image(architecture, repository, pull, tmp_path):
    buildah = Buildah(tmp_path)
    # Our own Debian stands in for Docker Hub's.
    base = buildah("from", "--tls-verify=false", f"{repository}:{VERSION}")
    buildah("config", "--user=0", "--entrypoint=[]", base)
    buildah("commit", "--rm", base, "docker.io/library/debian:12-slim")

    name, flags = f"{repository}:whole", ["--pull-never", f"--platform=linux/{architecture}"]
    # Debian 12's buildah does not give this to FROM by itself.
    flags.append("--build-arg=BUILDPLATFORM=linux/amd64")
    buildah("build", *flags, "--file=plugin/deploy/Containerfile", f"--tag={name}", ".", cwd=ROOT)
    buildah("push", "--tls-verify=false", name)
    whole, released = Image(tmp_path, name, architecture), pull(architecture)
    whole.assert_program_works(whole.entrypoint)
    assert whole.config["config"] == released.config["config"]
    assert files(whole) ^ files(released) == set()
