"""What a user outside the checkout has: the docs, a shell and two files."""

import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build/release"
REFUSALS = "linux-0 PodOSNotSupported\nlinux-1 PodOSNotSupported\n"
SOURCE_FILES = {"python": "main.py", "go": "main.go", "rust": "src/main.rs", "c": "main.c"}


def attempt(*command, cwd=None, **variables):
    unwanted = ("PYTHONPATH", "LD_LIBRARY_PATH", "OSFILTER_PLUGIN", "CARGO_TARGET_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    environment |= {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def run(*command, **settings):
    done = attempt(*command, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def documented(language):
    """The code blocks in a language's section of docs/ffi.md, by their tags."""
    page = (ROOT / "docs/ffi.md").read_text()
    section = page.split(f"\n## {language.capitalize()}\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^```(\w+)\n(.*?)^```", section, re.M | re.S))


def write_inputs(folder):
    request = json.loads((ROOT / "tests/data/wire/filter-nodes.json").read_text())
    (folder / "pod.json").write_text(json.dumps(request["Pod"]))
    (folder / "nodes.json").write_text(json.dumps(request["Nodes"]))


def write_example(folder, language):
    source = folder / SOURCE_FILES[language]
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(documented(language)[language])
    write_inputs(folder)


def pkgconfig_dir(prefix):
    return next(prefix.rglob("osfilter.pc")).parent


def run_example(folder, language, prefix):
    write_example(folder, language)
    commands = documented(language)["sh"]
    return run("sh", "-ec", commands, cwd=folder, PKG_CONFIG_PATH=pkgconfig_dir(prefix))
