import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from installing import ARCHITECTURES, DIST, VERSION, Image, Root, run, tarball

pytestmark = pytest.mark.usefixtures("repository")
each_architecture = pytest.mark.parametrize("architecture", ARCHITECTURES)


def bare_root(folder, architecture, *packages):
    """Those packages and what they depend on, unpacked, and nothing else."""
    mirror = os.environ.get("DEBIAN_MIRROR", "http://deb.debian.org/debian")
    flags = [
        "--variant=extract",
        f"--architectures={architecture}",
        "--include",
        ",".join(packages),
    ]
    run("mmdebstrap", *flags, "bookworm", folder, f"deb {mirror} bookworm main")
    return Root(folder, architecture)


def unpack(architecture, folder):
    folder.mkdir(parents=True, exist_ok=True)
    run("tar", "-xf", tarball(architecture), "-C", folder, "--strip-components=1")
    return folder


def test_the_sums_cover_every_file():
    checked = re.findall(r"^(.*): OK$", run("sha256sum", "--check", "SHA256SUMS", cwd=DIST), re.M)
    assert {*checked, "SHA256SUMS"} == {path.name for path in DIST.iterdir()}


@each_architecture
def test_the_tarball_runs_with_only_libcurl_and_gnutls(architecture, tmp_path):
    root = bare_root(tmp_path / "root", architecture, "libcurl4", "libgnutls30")
    assert not list(root.path.rglob("libjansson*"))
    prefix = unpack(architecture, root.path / "any folder")
    root.assert_program_works("/any folder/bin/osfilter")
    assert ".SH" in (prefix / "share/man/man1/osfilter.1").read_text()


@each_architecture
def test_the_tarball_needs_no_glibc_after_2_34_and_no_version_of_libcurl(architecture, tmp_path):
    prefix = unpack(architecture, tmp_path)
    needs = run("readelf", "--version-info", prefix / "bin/osfilter", *prefix.rglob("*.so*"))
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", needs))) == 34
    assert "CURL_" not in needs


def test_the_tarball_runs_on_glibc_2_34_with_libraries_that_are_not_debians(tmp_path):
    host = Path(os.environ["OLDEST_HOST"])
    sysroot = next(host.glob("*/sysroot"))
    root = Root(tmp_path, "amd64")
    unpack("amd64", tmp_path / "osfilter")
    libraries = tmp_path / "lib64"
    libraries.mkdir()
    for folder, names in ((host, "lib/*.so.*"), (sysroot, "lib64/*.so.*")):
        for library in folder.glob(names):
            shutil.copy(library, libraries)
    root.assert_program_works("/osfilter/bin/osfilter")


@each_architecture
def test_each_bundled_library_has_its_notice(architecture, tmp_path):
    prefix = unpack(architecture, tmp_path)
    notices = {path.name: path.read_text() for path in prefix.glob("share/doc/*/third-party/*")}
    libraries = [path.name for path in prefix.glob("lib/osfilter/*")]
    assert len(libraries) == 3
    for library in libraries:
        (notice,) = (text for text in notices.values() if f"lib/osfilter/{library} " in text)
        assert "Copyright" in notice and re.search(r"^Source: https://.*/\d.*/$", notice, re.M)
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices["LGPL-2.1"]


@each_architecture
def test_the_deb_brings_all_that_it_needs(architecture, tmp_path):
    deb = DIST / f"osfilter_{VERSION}_{architecture}.deb"
    assert run("dpkg-deb", "--field", deb, "Architecture").strip() == architecture
    depends = run("dpkg-deb", "--field", deb, "Depends").split(",")
    root = bare_root(tmp_path / "root", architecture, *(each.split()[0] for each in depends))
    run("dpkg-deb", "--extract", deb, root.path)
    root.assert_program_works("/usr/bin/osfilter")


def test_dpkg_installs_and_removes_the_deb(repository, tmp_path):
    root = Image(tmp_path, f"{repository}:{VERSION}", "amd64")
    root.user = "0:0"
    shutil.rmtree(root.path / "usr/local")
    shutil.copy(DIST / f"osfilter_{VERSION}_amd64.deb", root.path / "osfilter.deb")
    root.run("dpkg", "--install", "/osfilter.deb")
    root.assert_program_works("osfilter")
    root.run("dpkg", "--remove", "osfilter")
    assert list(root.path.glob("usr/**/*osfilter*")) == []


def test_the_wheel_works_with_its_own_jansson(tmp_path):
    (wheel,) = DIST.glob(f"osfilter-{VERSION}-py3-none-manylinux*.whl")
    run(sys.executable, "-m", "pip", "install", "--no-index", "--target", tmp_path, wheel)
    script = """if True:
        import osfilter
        nodes = osfilter.Nodes({"items": [{"metadata": {"name": "a"},
            "status": {"nodeInfo": {"operatingSystem": "linux"}}}]})
        print(nodes.filter({"spec": {"os": {"name": "windows"}}})["a"].reason)
        print(open("/proc/self/maps").read())"""
    printed = run(sys.executable, "-c", script, PYTHONPATH=tmp_path)
    assert printed.startswith("PodOSNotSupported\n") and "osfilter.libs/libjansson" in printed
    assert "Petri Lehtinen" in (tmp_path / "osfilter.libs/jansson.copyright").read_text()


@each_architecture
def test_the_sbom_lists_the_images_packages(architecture, pull):
    sbom = json.loads((DIST / f"osfilter-{VERSION}-linux-{architecture}.spdx.json").read_text())
    listed = {f"{package['name']} {package.get('versionInfo')}" for package in sbom["packages"]}
    query = ["/usr/bin/dpkg-query", "--show", "--showformat=${Package} ${Version}\n"]
    assert listed == {*pull(architecture).run(*query).splitlines(), f"osfilter {VERSION}"}
    assert f"arch={architecture}" in json.dumps(sbom)


def test_the_schedulers_sbom_lists_its_go_modules():
    sbom = json.loads((DIST / f"osfilter-scheduler-{VERSION}-linux-amd64.spdx.json").read_text())
    assert {"k8s.io/kubernetes", "libc6"} < {package["name"] for package in sbom["packages"]}
