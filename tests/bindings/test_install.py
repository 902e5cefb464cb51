import os
import re
import shutil

import pytest
from users import BUILD, REFUSALS, ROOT, pkgconfig_dir, run, run_example, write_inputs


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "-B", folder, cwd=BUILD)
    return folder


def assert_program_works(prefix, folder):
    write_inputs(folder)
    program = prefix / "bin/osfilter"
    assert f"from {prefix}/" in run(program, "--version")
    verdicts = run(program, "filter", "--images=false", "pod.json", "nodes.json", cwd=folder)
    assert "PodOSNotSupported" in verdicts
    assert "kubectl osfilter why POD" in run(prefix / "bin/kubectl-osfilter", "--help")
    for name in (
        "osfilter/helm-plugin/plugin.yaml",
        "bash-completion/completions/osfilter",
        "zsh/vendor-completions/_osfilter",
        "fish/vendor_completions.d/osfilter.fish",
    ):
        assert "osfilter" in (prefix / "share" / name).read_text()


def test_the_program_works_in_a_moved_tree(prefix, tmp_path):
    assert_program_works(prefix, tmp_path)


def test_the_library_has_its_soname_links(prefix):
    libdir = pkgconfig_dir(prefix).parent
    assert os.readlink(libdir / "libosfilter.so") == "libosfilter.so.2"
    assert os.readlink(libdir / "libosfilter.so.2").startswith("libosfilter.so.2.")


def test_no_file_names_the_checkout(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file() and path.parent.name != "bin"]
    assert [path for path in files if bytes(ROOT) in path.read_bytes()] == []


def test_the_crate_has_the_projects_version(prefix):
    version = run("pkg-config", "--modversion", pkgconfig_dir(prefix) / "osfilter.pc").strip()
    assert f'\nversion = "{version}"\n' in (prefix / "share/osfilter/rust/Cargo.toml").read_text()


def test_the_tarball_works_where_it_is_unpacked(packages, tmp_path):
    shutil.unpack_archive(next(packages.glob("*.tar.gz")), tmp_path)
    (prefix,) = tmp_path.iterdir()
    assert_program_works(prefix, tmp_path)
    assert run_example(tmp_path, "c", prefix) == REFUSALS


def test_the_deb_depends_on_every_library_that_it_links(packages, tmp_path):
    deb = next(packages.glob("*.deb"))
    run("dpkg-deb", "--extract", deb, tmp_path)
    assert_program_works(tmp_path / "usr", tmp_path)
    flags = (pkgconfig_dir(tmp_path) / "osfilter.pc").read_text()
    assert flags.startswith("prefix=/usr\n") and "rpath" not in flags

    depends = set(re.findall(r"\blib[\w.+-]+", run("dpkg-deb", "--field", deb, "Depends")))
    files = (tmp_path / "usr/bin/osfilter", next(tmp_path.rglob("libosfilter.so")))
    sonames = set(re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "--dynamic", *files)))
    assert "libjansson.so.4" in sonames
    for soname in sonames:
        owners = re.findall(r"^[^:]+", run("dpkg-query", "--search", f"*/{soname}"), re.M)
        assert depends.intersection(owners), soname


def test_the_man_page_has_every_command_and_flag(prefix):
    page = prefix / "share/man/man1/osfilter.1"
    text = run("sh", "-c", 'groff -man -ww -Tascii -P-cbou -rLL=999n "$0" 2>&1', page)
    assert f"{page}:" not in text

    table = (ROOT / "plugin/cli/main.c").read_text()
    commands = re.findall(r'\{ "(\w+)", \w+_command,', table)
    assert "filter" in commands
    for command in commands:
        section = re.split(r"\n\S", text.split(f"\nOSFILTER {command.upper()}\n")[1])[0]
        usage = run(prefix / "bin/osfilter", command, "--help")
        options = section.split("Options\n")[1]
        for flag in re.findall(r"^  (?:-\w, |    )(--[\w-]+)", usage, re.M):
            assert re.search(rf"^ +(-\w, )?{flag}\b", options, re.M), (command, flag)
        assert set(usage.split()) - set(section.split()) == {"Usage:", "Flags:", "Examples:"}
