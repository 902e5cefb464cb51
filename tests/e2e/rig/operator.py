"""Someone with a shell, a checkout of manifests and a cluster, who follows a page of the docs."""

import os
import re
import subprocess
from pathlib import Path

import yaml

from . import workloads
from .objects import ARCH_LABEL, BUILD_LABEL, NODES, PODS, WEBHOOKS, node, using, workload
from .process import wait_for
from .servers import Webhook, by_kind, helm_values, reading_from
from .tools import ROOT
from .workloads import app_of, cron_job

AMD64, ARM64 = "linux/amd64", "linux/arm64"
LTSC2019, LTSC2022 = "windows/amd64/10.0.17763.1", "windows/amd64/10.0.20348.1"
PLATFORM_OF_NODE = {"amd64": AMD64, "arm64": ARM64, "ltsc2019": LTSC2019, "ltsc2022": LTSC2022}
SPOT, POOL = {"karpenter.sh/capacity-type": "spot"}, {"example.com/pool": "batch"}


class Operator:
    """`built_for` has the platforms that were pushed for each image's name."""

    def __init__(self, cluster, registry, folder, built_for):
        self.cluster, self.registry, self.folder = cluster, registry, folder
        self.built_for = built_for
        self.list_of_platforms = ""
        self.webhook = None
        (folder / "deploy").mkdir()
        (folder / "plugin").symlink_to(ROOT / "plugin")
        # Other tests apply the chart's objects without Helm, which then refuses to install them.
        kinds = "sa,cm,secret,pdb,netpol,role,rolebinding,clusterrole,clusterrolebinding"
        cluster.run("kubectl", "delete", kinds, "-A", "-l", "app.kubernetes.io/instance=osfilter")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.webhook:
            self.cluster.run("helm", "uninstall", "osfilter", "-n", "osfilter")

    def shell(self, command, status=0):
        programs = (Path(os.environ["OSFILTER"]).parent, self.cluster.bin, os.environ["PATH"])
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", f"{self.list_of_platforms}\n{command}"],
            cwd=self.folder,
            env={
                **self.cluster.environment,
                "PATH": os.pathsep.join(map(str, programs)),
                "REPOSITORY": f"{self.registry.host}/osfilter",
                "SSL_CERT_FILE": str(self.registry.ca),
                "XDG_CACHE_HOME": str(self.folder / "cache"),
            },
            capture_output=True,
            text=True,
            timeout=300,
        )
        print(f"$ {command}\n{done.stdout}{done.stderr}")
        assert done.returncode == status
        return done.stdout

    def helm(self, command):
        """No kubelet runs the release's pods, so Helm does not wait, and the rig runs one."""
        cluster = self.cluster
        values = reading_from(self.registry)
        files = values.pop("files")
        self.stop_webhook()
        self.shell(f"{command.replace(' --wait', '')} {helm_values(cluster, image={}, **values)}")
        chart = by_kind(cluster.run("helm", "get", "manifest", "osfilter", "-n", "osfilter"))
        self.webhook = Webhook(cluster, chart, files)
        self.webhook.register()

    def stop_webhook(self):
        """Also removes what the rig has put in the place of Helm's objects."""
        self.cluster.call("DELETE", WEBHOOKS)
        self.cluster.call("DELETE", "/api/v1/namespaces/osfilter/services")
        if self.webhook:
            self.webhook.process.kill()

    def write(self, kind, name, image, path=None, **spec):
        spec["containers"] = using(f"{self.registry.host}/{image}:1")
        made = cron_job(name, **spec) if kind == "CronJob" else workload(kind, name, **spec)
        (self.folder / (path or f"deploy/{name}.yaml")).write_text(yaml.safe_dump(made))

    def apply(self, paths="deploy/"):
        self.shell(f"kubectl apply -f {paths}")
        return self.settle()

    def prefer(self, name):
        """A pod that can be scheduled on that node then is, so no test passes by luck."""
        taint = {"key": "second-choice", "effect": "PreferNoSchedule"}
        for each in (each["metadata"]["name"] for each in self.cluster.items(NODES)):
            taints = None if each == name else [taint]
            self.cluster.call("PATCH", f"{NODES}/{each}", {"spec": {"taints": taints}})

    def join(self, name):
        self.prefer(name)
        system, arch, *version = PLATFORM_OF_NODE[name].split("/")
        made = node(name, system)
        made["status"]["nodeInfo"]["architecture"] = arch
        made["metadata"]["labels"] |= {ARCH_LABEL: arch, **SPOT, **POOL}
        if version:
            made["metadata"]["labels"][BUILD_LABEL] = version[0].removesuffix(".1")
        self.cluster.create(NODES, [made])

    def wait_until_noticed(self, name):
        """The DaemonSet `monitor` runs everywhere, so its pod shows that the controller and the
        scheduler know the node."""
        wait_for(f"a pod on {name}", lambda: name in self.cluster.placements().values())
        workloads.resync_daemon_sets(self.cluster)
        self.settle()

    def retire(self, name):
        self.cluster.call("DELETE", f"{NODES}/{name}")
        self.cluster.call("DELETE", f"{PODS}?fieldSelector=spec.nodeName={name}")

    def replace_pods(self):
        """What time does: every pod is made again, and every CronJob runs."""
        self.cluster.call("DELETE", PODS)
        workloads.make_cron_jobs_due(self.cluster)
        return self.settle()

    def settle(self):
        return workloads.settle(self.cluster, self.can_run)

    def can_run(self, pod):
        """Decided from what was pushed, and never by osfilter."""
        platform = PLATFORM_OF_NODE[pod["spec"]["nodeName"]]
        names = (re.search(r"/(.+):", each["image"])[1] for each in pod["spec"]["containers"])
        return all(platform in self.built_for[name] for name in names)

    def harm(self, pods):
        bound = [pod for pod in pods if "nodeName" in pod["spec"]]
        pending = {app_of(pod): "Pending" for pod in pods if pod not in bound}
        return pending | {app_of(pod): "misplaced" for pod in bound if not self.can_run(pod)}


def apps_on(name, pods):
    return {app_of(pod) for pod in pods if pod["spec"].get("nodeName") == name}
