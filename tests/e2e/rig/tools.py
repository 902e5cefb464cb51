"""osfilter, kubectl and helm as a user runs them, with no cluster."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[3]


def run(*argv: object, stdin: str = "", **variables: str) -> subprocess.CompletedProcess[str]:
    folders = [str(Path(os.environ["OSFILTER"]).parent), os.environ["K8S_BIN"], os.environ["PATH"]]
    return subprocess.run(
        [str(word) for word in argv],
        input=stdin,
        env={**os.environ, "PATH": os.pathsep.join(folders), "KUBECONFIG": os.devnull, **variables},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
    )


def output(*argv: object, stdin: str = "", **variables: str) -> str:
    result = run(*argv, stdin=stdin, **variables)
    assert result.returncode == 0, result.stderr
    return result.stdout


def as_kubectl_reads(manifests: str) -> list[Any]:
    text = output("kubectl", "label", "--local", "-f-", "-ojson", "absent-", stdin=manifests)
    objects = []
    while text := text.lstrip():
        found, end = json.JSONDecoder().raw_decode(text)
        objects.append(found)
        text = text[end:]
    return objects
