"""Keeps tests and benchmarks from real registries, and from the developer's logins and image cache.
tests/support/isolation.c does the same for C."""

from __future__ import annotations

import atexit
import os
import shutil
import subprocess
import tempfile
from typing import Any

# Every host but loopback is reached through the proxy, and libcurl refuses this one's scheme.
NO_WAY_OUT = "offline://127.0.0.1:0"
UNSET = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "DOCKER_AUTH_CONFIG")


def isolate() -> None:
    """Holds for every program that is started from now on, even with an environment of its own."""
    home = tempfile.mkdtemp(prefix="osfilter-home-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    variables = {
        "http_proxy": NO_WAY_OUT,
        "https_proxy": NO_WAY_OUT,
        # Names under .localhost are loopback, and so is the Service of the rig's webhook.
        "no_proxy": "127.0.0.1,localhost,.localhost,.svc",
        # glibc then asks no name server.
        "RES_OPTIONS": "attempts:0",
        "DOCKER_CONFIG": f"{home}/docker",
        "XDG_RUNTIME_DIR": home,
        "XDG_CACHE_HOME": f"{home}/cache",
    }
    for name in UNSET:
        os.environ.pop(name, None)
    # Not for every program: the rig's registry would take this one for a setting of its own.
    os.environ.update(variables, REGISTRY_AUTH_FILE=f"{home}/auth.json")

    start: Any = subprocess.Popen.__init__

    def start_isolated(self: Any, *arguments: Any, env: Any = None, **options: Any) -> None:
        start(self, *arguments, env=None if env is None else {**variables, **env}, **options)

    subprocess.Popen.__init__ = start_isolated  # type: ignore[method-assign]
