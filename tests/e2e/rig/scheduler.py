"""kube-scheduler with the plugin. OSFILTER_SCHEDULER names the program."""

from __future__ import annotations

import os
import re
from contextlib import closing
from pathlib import Path

import yaml  # type: ignore[import-untyped]

from .cluster import Cluster
from .objects import Json
from .process import Process, free_port
from .servers import DEPLOY


def scheduler_program() -> Path:
    return Path(os.environ["OSFILTER_SCHEDULER"])


def plugin_config(**args: object) -> Json:
    """The shipped configuration. Keywords change the plugin's args."""
    config: Json = yaml.safe_load((DEPLOY / "scheduler-plugin-config.yaml").read_text())
    config["profiles"][0]["pluginConfig"][0]["args"].update(args)
    return config


class Scheduler:
    """Its port has the API server's certificate, which is for loopback too."""

    process: Process

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.port = free_port()
        self.serving_flags = [
            "--bind-address=127.0.0.1",
            f"--secure-port={self.port}",
            f"--tls-cert-file={cluster.pki}/apiserver.crt",
            f"--tls-private-key-file={cluster.pki}/apiserver.key",
        ]

    def start(self, config: Json, *flags: str) -> Scheduler:
        kubeconfig = self.cluster.scheduler_conf
        self.process = self.cluster.start_scheduler(
            config,
            *self.serving_flags,
            f"--authentication-kubeconfig={kubeconfig}",
            f"--authorization-kubeconfig={kubeconfig}",
            *flags,
            program=scheduler_program(),
        )
        return self

    def get(self, path: str) -> tuple[int, str]:
        """Asks as the cluster's administrator."""
        with closing(self.cluster.connect(self.port)) as link:
            reply = self.cluster.send(link, "GET", path)
            return reply.status, reply.read().decode()

    def wait_until_ready(self) -> None:
        self.process.wait_for("readiness", lambda: self.get("/readyz")[0] == 200)

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the series that have these labels."""
        status, text = self.get("/metrics")
        assert status == 200, text
        series = re.findall(rf"^{name}(\{{.*\}})? (\S+)$", text, re.M)
        wanted = [f'{key}="{value}"' for key, value in labels.items()]
        return sum(float(value) for found, value in series if all(w in found for w in wanted))
