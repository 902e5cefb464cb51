"""osfilter's two servers, set up from the files in plugin/deploy. OSFILTER names the program."""

from __future__ import annotations

import base64
import http.client
import os
import re
import tempfile
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import yaml  # type: ignore[import-untyped]

from . import objects
from .cluster import ApiError, Cluster
from .objects import Json
from .process import wait_for
from .registry import Registry

DEPLOY = Path(__file__).resolve().parents[3] / "plugin/deploy"
CHART = DEPLOY / "chart"
# For what depends on neither Nodes nor images. A webhook with these values needs no rights.
FIXED_VALUES: Json = {
    "platforms": ["linux/amd64", "linux/arm64", "windows/amd64"],
    "readImages": {"enabled": False},
}


class Server:
    def __init__(self, cluster: Cluster, *arguments: object, wrapper: Sequence[object] = ()):
        self.cluster = cluster
        self.process = cluster.spawn("osfilter", *wrapper, os.environ["OSFILTER"], *arguments)
        self.port = self.plain_port = self.logged_port("listening")

    def logged_port(self, purpose: str) -> int:
        pattern = re.compile(purpose + r" on https?://127\.0\.0\.1:(\d+)\s")
        return int(self.process.wait_for(purpose, lambda: pattern.search(self.process.log()))[1])

    def get(self, path: str) -> tuple[int, str]:
        with closing(http.client.HTTPConnection("127.0.0.1", self.plain_port, timeout=60)) as link:
            link.request("GET", path)
            reply = link.getresponse()
            return reply.status, reply.read().decode()

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the series that have these labels."""
        series = re.findall(rf"^osfilter_{name}(\{{.*\}})? (\S+)$", self.get("/metrics")[1], re.M)
        wanted = [f'{key}="{value}"' for key, value in labels.items()]
        return sum(float(value) for found, value in series if all(w in found for w in wanted))

    def wait_until_ready(self) -> None:
        self.process.wait_for("the first list", lambda: self.get("/readyz")[0] == 200)

    def wait_for_nodes(self, **counts: int) -> None:
        self.process.wait_for(
            f"a cache of {counts}",
            lambda: all(self.metric("nodes", os=os) == count for os, count in counts.items()),
        )


class Extender(Server):
    def __init__(self, cluster: Cluster, *flags: object, wrapper: Sequence[object] = ()) -> None:
        """With no flags, it has the scheduler's credentials."""
        flags = flags or (f"--kubeconfig={cluster.scheduler_conf}",)
        super().__init__(cluster, "extender", "--listen=127.0.0.1:0", *flags, wrapper=wrapper)

    def scheduler_config(self, **changes: object) -> Json:
        """The shipped configuration, with our port. Keywords change the extender's entry."""
        config: Json = yaml.safe_load((DEPLOY / "scheduler-config.yaml").read_text())
        entry = config["extenders"][0]
        assert entry["urlPrefix"] == "http://127.0.0.1:8888"
        entry.update(changes, urlPrefix=f"http://127.0.0.1:{self.port}")
        return config


def by_kind(manifest: str) -> dict[str, Json]:
    return {item["kind"]: item for item in yaml.safe_load_all(manifest) if item}


def helm_values(cluster: Cluster, **values: object) -> str:
    # On a loaded machine the default timeout could let a pod through unpatched.
    values = {"image": {"repository": "osfilter"}, "timeoutSeconds": 30, **values}
    return f"--values={cluster.write('values.json', values)}"


def render_chart(cluster: Cluster, release: str = "osfilter", **values: object) -> dict[str, Json]:
    flags = ["--namespace=osfilter", helm_values(cluster, **values)]
    return by_kind(cluster.run("helm", "template", release, CHART, *flags))


def reading_from(registry: Registry, **read_images: object) -> Json:
    """The files and values with which the chart's webhook reads that registry's images."""
    return {
        "files": {"authority": {"ca.crt": registry.ca.read_text()}},
        "readImages": {
            "allowedRegistries": ["127.0.0.1"],
            "caConfigMap": "authority",
            **read_images,
        },
    }


class Webhook(Server):
    """Stands in for the kubelet: runs the chart's container, with its volumes as files.
    `files` has those that the chart does not make, by the name of their Secret or ConfigMap."""

    def __init__(
        self,
        cluster: Cluster,
        chart: dict[str, Json],
        files: dict[str, dict[str, str]] | None = None,
    ) -> None:
        self.cluster, self.chart = cluster, chart
        self._volume = Path(tempfile.mkdtemp(dir=cluster.folder))
        self.mount_secret(chart["Secret"])

        spec = chart["Deployment"]["spec"]["template"]["spec"]
        (container,) = spec["containers"]
        folders = {"tls": self._volume / "data"}
        for volume in spec["volumes"][1:]:
            source = (
                volume["secret"]["secretName"]
                if "secret" in volume
                else volume["configMap"]["name"]
            )
            folders[volume["name"]] = Path(tempfile.mkdtemp(dir=self._volume))
            for name, text in (files or {})[source].items():
                (folders[volume["name"]] / name).write_text(text)

        arguments = [re.sub(r"=:\d+$", "=127.0.0.1:0", word) for word in container["args"]]
        for mount in container["volumeMounts"]:
            arguments = [
                word.replace(mount["mountPath"], str(folders[mount["name"]])) for word in arguments
            ]
        if spec["automountServiceAccountToken"]:
            arguments.append(f"--kubeconfig={self._account_kubeconfig(spec['serviceAccountName'])}")
        super().__init__(cluster, *arguments)
        self.plain_port = self.logged_port("answering probes")

    def _account_kubeconfig(self, account: str) -> Path:
        """Makes the account and its rights, unless Helm has, and a kubeconfig with its token."""
        cluster, namespace = self.cluster, self.chart["Deployment"]["metadata"]["namespace"]
        cluster.add_namespace(namespace)
        accounts = f"/api/v1/namespaces/{namespace}/serviceaccounts"
        for kind, folder in (
            ("ServiceAccount", accounts),
            ("ClusterRole", f"{objects.RBAC}/clusterroles"),
            ("ClusterRoleBinding", f"{objects.RBAC}/clusterrolebindings"),
        ):
            if not cluster.has(f"{folder}/{self.chart[kind]['metadata']['name']}"):
                cluster.call("POST", folder, self.chart[kind])

        rule = self.chart["ClusterRole"]["rules"][0]
        right = {"resource": rule["resources"][0], "verb": rule["verbs"][0]}
        user = f"system:serviceaccount:{namespace}:{account}"
        review = {"spec": {"user": user, "resourceAttributes": right}}
        reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        wait_for("its rights", lambda: cluster.call("POST", reviews, review)["status"]["allowed"])

        token = cluster.call("POST", f"{accounts}/{account}/token", {})["status"]["token"]
        config = yaml.safe_load((cluster.folder / "admin.conf").read_text())
        config["users"][0]["user"] = {"token": token}
        path = self._volume / "kubeconfig"
        path.write_text(yaml.safe_dump(config))
        return path

    def wait_for_platforms(self, *names: str) -> None:
        def listed() -> set[str]:
            return set(re.findall(r'_platform\{platform="(.*)"', self.get("/metrics")[1]))

        self.process.wait_for(f"the platforms {names}", lambda: listed() == set(names))

    def mount_secret(self, secret: Json) -> None:
        """Swaps all the files in at once, through a link, as the kubelet does."""
        files = Path(tempfile.mkdtemp(dir=self._volume))
        for name, content in secret["data"].items():
            (files / name).write_bytes(base64.b64decode(content))
        (self._volume / "next").symlink_to(files)
        (self._volume / "next").replace(self._volume / "data")

    def register(self) -> None:
        """Stands in for kube-proxy: leads the chart's Service to our port. The API server still
        checks the certificate against the Service's name and the chart's authority."""
        self.wait_until_ready()
        cluster = self.cluster
        metadata = self.chart["Service"]["metadata"]
        services = f"/api/v1/namespaces/{metadata['namespace']}/services"
        cluster.add_namespace(metadata["namespace"])
        with suppress(ApiError):
            cluster.call("DELETE", f"{services}/{metadata['name']}")
        alias = {"type": "ExternalName", "externalName": "127.0.0.1"}
        cluster.call("POST", services, {"metadata": {"name": metadata["name"]}, "spec": alias})

        configuration = self.chart["MutatingWebhookConfiguration"]
        for entry in configuration["webhooks"]:
            entry["clientConfig"]["service"]["port"] = self.port
        cluster.call("DELETE", objects.WEBHOOKS)
        cluster.call("POST", objects.WEBHOOKS, configuration)

        def is_called() -> bool:
            cluster.try_pod(objects.probe())
            return self.metric("webhook_reviews_total") > 0

        wait_for("the API server to call the webhook", is_called)
