"""The installed completions, in real shells."""

import os
import re

import pexpect
import pytest
from users import run

# What is typed before Tab, and the last word afterwards.
CASES = {
    "web": "webhook",
    "--vers": "--version",
    "check --allow-e": "--allow-empty",
    "check --output sa": "sarif",
    "check -o j": "json",
    "pin --default-os=w": "--default-os=windows",
    "check --images=f": "--images=false",
    "check --fix mani": "manifest.yaml",
    "webhook --tls-cert mani": "manifest.yaml",
    "webhook --listen mani": "mani",
    "webhook mani": "mani",
    "pin --deny-c": "--deny-c",
}
BASH = "share/bash-completion/completions/osfilter"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "manifest.yaml").touch()
    return tmp_path


@pytest.mark.parametrize(
    ("shell", "setup"),
    [
        ("bash --norc", "source {}/" + BASH),
        (
            "zsh -f",
            "fpath=({}/share/zsh/vendor-completions $fpath); autoload compinit; compinit -uD",
        ),
    ],
)
def test_tab_completes(prefix, folder, shell, setup):
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "TERM": "dumb"}
    with pexpect.spawn(shell, cwd=folder, env=environment, encoding="utf-8", timeout=120) as tty:
        tty.sendline(setup.format(prefix) + "; PS1=ready$((1))")
        tty.expect("ready1")
        tty.sendline('osfilter() { echo "got$((1)) ${@: -1}"; }')
        for typed, wanted in CASES.items():
            tty.expect("ready1")
            tty.sendline(f"osfilter {typed}\t")
            tty.expect(r"got1 (\S+)\r")
            assert tty.match[1] == wanted, typed


def test_fish_completes(prefix, folder):
    script = prefix / "share/fish/vendor_completions.d/osfilter.fish"
    for typed, wanted in CASES.items():
        command = f"source {script}; complete -C 'osfilter {typed}'"
        offered = run("fish", "--no-config", "-c", command, cwd=folder, HOME=folder).split()
        assert (offered or typed.split()[-1:])[0] == wanted, typed


def test_bash_offers_every_command_and_flag(prefix):
    def offered(*words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))\n'
        script += '_osfilter "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        return run("bash", "-c", script, prefix / BASH, "osfilter", *words).split()

    program = prefix / "bin/osfilter"
    commands = offered("")
    assert commands == re.findall(r"^  (\w+)  ", run(program, "--help"), re.M)
    for command in commands:
        flags = re.findall(r"^  (?:-\w, |    )(--[\w-]+)", run(program, command, "--help"), re.M)
        assert offered(command, "-") == flags
