"""The examples in README.md and docs/ffi.md, run as those pages say, from an installation."""

import os
import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from users import (
    REFUSALS,
    ROOT,
    attempt,
    documented,
    pkgconfig_dir,
    run,
    run_example,
    write_example,
)


@pytest.fixture(scope="module", params=["python", "go", "rust"])
def example(request, tmp_path_factory, prefix):
    """A function that runs a binding's example, once it is built."""
    language, folder = request.param, tmp_path_factory.mktemp(request.param)
    settings = {}
    if language == "python":
        write_example(folder, language)
        command = [request.getfixturevalue("python"), "main.py"]
    else:
        assert run_example(folder, language, prefix) == REFUSALS
        command = ["./example"]
    if language == "rust":
        command = ["target/debug/example"]
        settings["LD_LIBRARY_PATH"] = pkgconfig_dir(prefix).parent
    return lambda **more: attempt(*command, cwd=folder, **settings, **more)


@pytest.fixture(scope="module")
def later_library(tmp_path_factory, prefix):
    """The variables that put it in front of the real one, linked or loaded."""
    path = tmp_path_factory.mktemp("later") / "later.so"
    flags = run("pkg-config", "--cflags", "--libs", pkgconfig_dir(prefix) / "osfilter.pc").split()
    run("cc", "-shared", "-fPIC", "-o", path, Path(__file__).with_name("later_library.c"), *flags)
    return {"LD_PRELOAD": path, "OSFILTER_PLUGIN": path}


def test_a_binding_gives_verdicts(example):
    assert example().stdout == REFUSALS


def test_a_verdict_from_a_later_minor_version_rejects(example, later_library):
    assert (
        example(**later_library).stdout == "linux-0 Unknown\nlinux-1 Unknown\nwindows-0 Unknown\n"
    )


@pytest.mark.parametrize("major", [1, 3])
def test_another_major_version_is_refused(example, later_library, major):
    done = example(**later_library, LATER_MAJOR=major)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"has ABI {major}.7" in done.stderr
    assert "needs 2.0 or a later 2.x" in done.stderr


def test_the_assessments_example(python):
    blocks = documented("assessing a pod")
    assert run(python, "-c", blocks["python"]) == blocks["text"]


def test_c_with_pkg_config(tmp_path, prefix):
    assert run_example(tmp_path, "c", prefix) == REFUSALS


def test_c_with_cmake(tmp_path, prefix):
    write_example(tmp_path, "c")
    (tmp_path / "CMakeLists.txt").write_text(documented("c")["cmake"])
    strict = "-DCMAKE_C_FLAGS=-Wall -Wextra -Werror"
    run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", strict, cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert run("build/example", cwd=tmp_path) == REFUSALS


def readme_block(tag, word):
    """The README's one code block that has this tag and holds this word."""
    blocks = re.findall(rf"^```{tag}\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
    (block,) = [block for block in blocks if word in block]
    return block


def assert_session(session, folder, **variables):
    command, shown = session.removeprefix("$ ").split("\n", 1)
    assert run("sh", "-ec", command, cwd=folder, **variables) == shown


def test_the_readmes_c_example(tmp_path, prefix):
    (tmp_path / "main.c").write_text(readme_block("c", "main"))
    session = readme_block("console", "main.c")
    assert_session(session, tmp_path, PKG_CONFIG_PATH=pkgconfig_dir(prefix))


@pytest.fixture
def registry():
    """The demo's, which is a folder."""
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT / "docs/demo/registry")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_readmes_fix(tmp_path, prefix, registry):
    (tmp_path / "deploy").mkdir()
    shutil.copy(ROOT / "docs/demo/billing.yaml", tmp_path / "deploy")
    (tmp_path / "logins.json").write_text('{"auths": {"unused.example": {"auth": "YTpi"}}}')
    flags = f"--registry-mirror=registry.example={registry} --registry-config=logins.json"
    session = readme_block("console", "--fix").replace("--fix", f"--fix {flags}")
    path = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
    assert_session(session, tmp_path, PATH=path, XDG_CACHE_HOME=tmp_path)


def test_the_readmes_plan(tmp_path, prefix, registry):
    """A line of three dots stands for lines that are left out."""
    command, shown = readme_block("console", "osfilter plan").removeprefix("$ ").split("\n", 1)
    (tmp_path / "logins.json").write_text('{"auths": {"unused.example": {"auth": "YTpi"}}}')
    shutil.copy(ROOT / "docs/demo/shop.yaml", tmp_path)
    flags = f"--registry-mirror=registry.example={registry}", "--registry-config=logins.json"
    program, *arguments = command.split()
    printed = run(
        prefix / "bin" / program, *arguments, *flags, cwd=tmp_path, XDG_CACHE_HOME=tmp_path
    )
    assert re.fullmatch(".+".join(map(re.escape, shown.split("...\n"))), printed, re.S), printed
