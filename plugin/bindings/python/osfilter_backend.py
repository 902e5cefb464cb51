"""The PEP 517 backend: builds libosfilter with CMake, and packs it with the Python sources."""

from __future__ import annotations

import base64
import hashlib
import io
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# An sdist carries the C sources with it.
PROJECT = HERE / "native" if (HERE / "native").is_dir() else HERE.parents[2]
C_SOURCES = ("CMakeLists.txt", "include", "plugin/common", "plugin/lib", "plugin/packaging")

VERSION = re.findall(r"project\(osfilter VERSION (\S+)", (PROJECT / "CMakeLists.txt").read_text())[
    0
]
RELEASE = f"osfilter-{VERSION}"
# Any Python 3 will do, but only on a C library as new as this machine's: hence no manylinux.
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
METADATA = f"""\
Metadata-Version: 2.1
Name: osfilter
Version: {VERSION}
Summary: Which Kubernetes nodes would refuse a pod for its operating system?
Requires-Python: >=3.9
Classifier: Operating System :: POSIX :: Linux
Classifier: Typing :: Typed
""".encode()
WHEEL = f"Wheel-Version: 1.0\nGenerator: osfilter\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode()


def _run(*command: str) -> str:
    if not shutil.which(command[0]):
        raise SystemExit(
            f"{command[0]} is missing: osfilter is built with a C compiler, make, cmake, "
            "pkg-config and jansson's headers"
        )
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def _python_sources() -> dict[str, bytes]:
    paths = [*sorted(HERE.glob("osfilter/*.py")), HERE / "osfilter/py.typed"]
    return {f"osfilter/{path.name}": path.read_bytes() for path in paths}


def _library() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as build:
        settings = (
            "-DOSFILTER_PROGRAM=OFF",
            "-DBUILD_TESTING=OFF",
            "-DCMAKE_INSTALL_LIBDIR=lib",
            "-DCMAKE_INSTALL_RPATH=$ORIGIN",
            "-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON",
        )
        _run("cmake", "-S", str(PROJECT), "-B", build, *settings)
        _run("cmake", "--build", build, "--parallel", "4")
        return {"osfilter/libosfilter.so.1": Path(build, "lib/libosfilter.so.1").read_bytes()}


def _jansson() -> dict[str, bytes]:
    """The library's one dependency, which a wheel has no way to ask for, and its licence."""
    library = Path(_run("pkg-config", "--variable=libdir", "jansson"), "libjansson.so.4")
    share = Path(_run("pkg-config", "--variable=prefix", "jansson"), "share")
    files = {f"osfilter/{library.name}": library.read_bytes()}
    for licence in (*share.glob("doc/libjansson4/copyright"), *share.glob("licenses/jansson/*")):
        files[f"{RELEASE}.dist-info/licenses/jansson/{licence.name}"] = licence.read_bytes()
    return files


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    info = f"{RELEASE}.dist-info"
    files = _python_sources() | _library() | _jansson()
    files |= {f"{info}/METADATA": METADATA, f"{info}/WHEEL": WHEEL}
    record = "".join(_record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()

    path = Path(wheel_directory, f"{RELEASE}-{TAG}.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    path = Path(sdist_directory, f"{RELEASE}.tar.gz")
    with tarfile.open(path, "w:gz") as sdist:
        for name in (*_python_sources(), "pyproject.toml", Path(__file__).name):
            sdist.add(HERE / name, f"{RELEASE}/{name}")
        for name in C_SOURCES:
            sdist.add(PROJECT / name, f"{RELEASE}/native/{name}")
        entry = tarfile.TarInfo(f"{RELEASE}/PKG-INFO")
        entry.size = len(METADATA)
        sdist.addfile(entry, io.BytesIO(METADATA))
    return path.name
