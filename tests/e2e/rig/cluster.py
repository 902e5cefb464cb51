"""A throw-away control plane. Its nodes are API objects with no kubelet, which is all that the
scheduler and the controllers need. K8S_BIN names the folder of the programs."""

from __future__ import annotations

import http.client
import json
import os
import secrets
import ssl
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import objects
from .objects import Json
from .process import Process, free_port, wait_for


class ApiError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"{status}: {message}")
        self.status = status


class Cluster:
    def __init__(self, folder: Path) -> None:
        self.bin = Path(os.environ["K8S_BIN"])
        self.folder = folder
        self.pki = folder / "pki"
        self.port = free_port()
        self.processes: list[Process] = []
        self._token = secrets.token_hex(16)
        self._etcd_url = f"http://127.0.0.1:{free_port()}"
        self._links = threading.local()
        self._started = 0
        self.warnings = ""
        # Nothing of the user's own cluster, Helm set-up or proxy is inherited.
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "KUBECONFIG": str(folder / "admin.conf"),
        }
        self.minor = int(self.run("kube-apiserver", "--version").split(".")[1])
        self._kubeadm_minor = int(self.run("kubeadm", "version", "-o", "short").split(".")[1])

    # ---- Programs ------------------------------------------------------------------------------

    def spawn(self, name: str, *argv: object) -> Process:
        self._started += 1
        log = self.folder / f"{name}-{self._started}.log"
        self.processes.append(Process(argv, log, self.environment))
        return self.processes[-1]

    def run(self, program: str, *arguments: object, stdin: str = "", **environment: str) -> str:
        """Runs kubectl, kubeadm or helm, and returns its output. `warnings` keeps the rest."""
        done = subprocess.run(
            [str(word) for word in (self.bin / program, *arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            env={**self.environment, **environment},
            timeout=300,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{program} failed: {done.stdout}{done.stderr}")
        self.warnings = done.stderr
        return done.stdout

    def write(self, name: str, *documents: Json) -> Path:
        path = self.folder / name
        path.write_text("\n---\n".join(json.dumps(document) for document in documents))
        return path

    # ---- Credentials ---------------------------------------------------------------------------

    def kubeadm_config(self, init: Json | None = None, **cluster: object) -> Path:
        """All is stated, so that kubeadm asks neither the network nor the host for anything."""
        minor = self._kubeadm_minor
        version = {"apiVersion": "kubeadm.k8s.io/" + ("v1beta4" if minor >= 31 else "v1beta3")}
        return self.write(
            "kubeadm.yaml",
            {
                **(init or {"kind": "InitConfiguration"}),
                **version,
                # kubeadm refuses loopback here. This only becomes a name in the certificate.
                "localAPIEndpoint": {"advertiseAddress": "192.0.2.1"},
                "nodeRegistration": {"name": "e2e", "criSocket": f"unix://{self.folder}/none"},
            },
            {
                "kind": "ClusterConfiguration",
                **version,
                "kubernetesVersion": f"v1.{minor}.0",
                "controlPlaneEndpoint": f"127.0.0.1:{self.port}",
                "certificatesDir": str(self.pki),
                **cluster,
            },
        )

    def kubeadm_kubeconfig(self, user: str, *flags: str) -> str:
        """A kubeconfig as kubeadm writes it, with a client certificate in the -data fields."""
        config = f"--config={self.kubeadm_config()}"
        text = self.run("kubeadm", "kubeconfig", "user", config, f"--client-name={user}", *flags)
        assert f"server: https://127.0.0.1:{self.port}\n" in text
        return text

    def _write_credentials(self) -> None:
        for certificate in ("ca", "apiserver"):
            config = f"--config={self.kubeadm_config()}"
            self.run("kubeadm", "init", "phase", "certs", certificate, config)
        (self.folder / "tokens.csv").write_text(f"{self._token},admin,admin,system:masters\n")
        admin = self.kubeadm_kubeconfig("admin", f"--token={self._token}")
        (self.folder / "admin.conf").write_text(admin)
        self.scheduler_conf = self.folder / "scheduler.conf"
        self.scheduler_conf.write_text(self.kubeadm_kubeconfig("system:kube-scheduler"))
        self._trust = ssl.create_default_context(cafile=self.pki / "ca.crt")

    # ---- The control plane ---------------------------------------------------------------------

    def start(self) -> None:
        self._write_credentials()
        peer = f"http://127.0.0.1:{free_port()}"
        self.etcd = self.spawn(
            "etcd",
            self.bin / "etcd",
            f"--data-dir={self.folder}/etcd",
            "--unsafe-no-fsync",
            f"--listen-client-urls={self._etcd_url}",
            f"--advertise-client-urls={self._etcd_url}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
        )
        self.start_apiserver()
        wait_for("the default namespace", lambda: self.has("/api/v1/namespaces/default"))
        self.add_namespace("default")

    def start_apiserver(self) -> None:
        self.apiserver = self.spawn(
            "apiserver",
            self.bin / "kube-apiserver",
            f"--etcd-servers={self._etcd_url}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self.port}",
            "--endpoint-reconciler-type=none",
            f"--tls-cert-file={self.pki}/apiserver.crt",
            f"--tls-private-key-file={self.pki}/apiserver.key",
            f"--client-ca-file={self.pki}/ca.crt",
            f"--token-auth-file={self.folder}/tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://127.0.0.1",
            f"--service-account-key-file={self.pki}/ca.crt",
            f"--service-account-signing-key-file={self.pki}/ca.key",
            # So that even a call to a Service stays on loopback.
            "--service-cluster-ip-range=127.77.0.0/24",
            # Nothing here would lift the not-ready taint from a new node.
            "--disable-admission-plugins=TaintNodesByCondition",
        )
        self.apiserver.wait_for("the API server", lambda: self.has("/readyz"))

    def start_scheduler(
        self, config: Json | None = None, *flags: str, program: Path | None = None
    ) -> Process:
        """Starts kube-scheduler, or another program like it, with a KubeSchedulerConfiguration."""
        path = self.write(
            "scheduler.json",
            {
                "apiVersion": "kubescheduler.config.k8s.io/v1",
                "kind": "KubeSchedulerConfiguration",
                **(config or {}),
                "clientConnection": {
                    "kubeconfig": str(self.scheduler_conf),
                    "qps": 5000,
                    "burst": 5000,
                },
                "leaderElection": {"leaderElect": False},
            },
        )
        program = program or self.bin / "kube-scheduler"
        return self.spawn("scheduler", program, f"--config={path}", "--secure-port=0", *flags)

    def start_controllers(self) -> Process:
        return self.spawn(
            "controllers",
            self.bin / "kube-controller-manager",
            f"--kubeconfig={self.folder}/admin.conf",
            "--controllers=cronjob,daemonset,deployment,job,replicaset",
            "--leader-elect=false",
            "--secure-port=0",
        )

    def reset(self) -> None:
        """Leaves only etcd and the API server running, and no nodes, workloads or webhook."""
        for process in self.processes:
            if process not in (self.etcd, self.apiserver):
                process.kill()
        self.processes = [self.etcd, self.apiserver]
        # A chart leaves its workloads in a namespace of its own.
        for namespace in self.call("GET", "/api/v1/namespaces")["items"]:
            within = f"namespaces/{namespace['metadata']['name']}"
            for kind in ("daemonsets", "deployments", "replicasets", "controllerrevisions"):
                self.call("DELETE", f"/apis/apps/v1/{within}/{kind}")
            for kind in ("cronjobs", "jobs"):
                self.call("DELETE", f"/apis/batch/v1/{within}/{kind}?propagationPolicy=Background")
            self.call("DELETE", f"/api/v1/{within}/pods?gracePeriodSeconds=0")
        # A Job's pods wait for its controller.
        for pod in self.items("/api/v1/pods"):
            path = "/api/v1/namespaces/{namespace}/pods/{name}".format(**pod["metadata"])
            self.call("PATCH", path, {"metadata": {"finalizers": None}})
        for path in (objects.WEBHOOKS, objects.RUNTIME_CLASSES, objects.EVENTS, objects.NODES):
            self.call("DELETE", path)
        for kind in ("clusterrolebindings", "clusterroles"):
            ours = "labelSelector=app.kubernetes.io/name=osfilter"
            self.call("DELETE", f"{objects.RBAC}/{kind}?{ours}")

    # ---- The API -------------------------------------------------------------------------------

    def connect(self, port: int = 0) -> http.client.HTTPSConnection:
        port = port or self.port
        return http.client.HTTPSConnection("127.0.0.1", port, context=self._trust, timeout=120)

    def send(
        self, link: http.client.HTTPSConnection, method: str, path: str, body: object = None
    ) -> http.client.HTTPResponse:
        """The method APPLY stands for a server-side apply."""
        form = "json"
        if method == "APPLY":
            method, form = "PATCH", "apply-patch+yaml"
        elif method == "PATCH":
            form = "json-patch+json" if isinstance(body, list) else "merge-patch+json"
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": f"application/{form}"}
        link.request(method, path, None if body is None else json.dumps(body).encode(), headers)
        return link.getresponse()

    def call(self, method: str, path: str, body: object = None) -> Any:
        """Returns the decoded reply, or raises ApiError."""
        server, link, last_used = getattr(self._links, "idle", (None, None, 0.0))
        self._links.idle = (None, None, 0.0)  # A link that raises is not used again.
        # The API server closes one that has been idle for 90 s.
        if link is None or server is not self.apiserver or time.monotonic() > last_used + 60:
            link = self.connect()
        reply = self.send(link, method, path, body)
        text = reply.read().decode()
        self._links.idle = (self.apiserver, link, time.monotonic())
        if reply.status >= 300:
            raise ApiError(reply.status, text)
        return json.loads(text) if text.startswith("{") else text

    def has(self, path: str) -> bool:
        try:
            self.call("GET", path)
        except ApiError:
            return False
        return True

    def items(self, path: str) -> list[Json]:
        return list(self.call("GET", path)["items"])

    def create(self, path: str, items: Iterable[Json]) -> None:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda item: self.call("POST", path, item), items))

    def add_namespace(self, name: str, labels: Json | None = None) -> None:
        """Makes sure of a namespace, and of the service account that its pods need."""
        path = f"/api/v1/namespaces/{name}"
        if not self.has(path):
            self.call("POST", "/api/v1/namespaces", {"metadata": {"name": name, "labels": labels}})
        if not self.has(f"{path}/serviceaccounts/default"):
            self.call("POST", f"{path}/serviceaccounts", {"metadata": {"name": "default"}})

    def try_pod(self, pod: Json, namespace: str = "default") -> Json:
        """Returns the pod as admission leaves it, and stores nothing."""
        return dict(self.call("POST", f"/api/v1/namespaces/{namespace}/pods?dryRun=All", pod))

    def placements(self) -> dict[str, str]:
        """Each pod's node, or "" while it has none."""
        pods = self.items(objects.PODS)
        return {pod["metadata"]["name"]: pod["spec"].get("nodeName", "") for pod in pods}

    def schedule(self, pods: list[Json]) -> dict[str, str]:
        """Creates the pods, waits until all are bound, and returns their nodes."""
        self.create(objects.PODS, pods)
        return self.wait_until_bound(*(pod["metadata"]["name"] for pod in pods))

    def wait_until_bound(self, *names: str) -> dict[str, str]:
        def bound() -> dict[str, str] | None:
            found = self.placements()
            return {name: found[name] for name in names} if all(map(found.get, names)) else None

        return wait_for(f"{len(names)} pod(s) to be bound", bound)

    def events(self, reason: str) -> list[str]:
        return [e["message"] for e in self.items(f"{objects.EVENTS}?fieldSelector=reason={reason}")]

    def wait_for_event(self, reason: str, words: str = "") -> str:
        def message() -> str | None:
            return next((text for text in self.events(reason) if words in text), None)

        return wait_for(f"a {reason} event with {words!r}", message)


@contextmanager
def running_cluster() -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory(prefix="osfilter-e2e-") as folder:
        cluster = Cluster(Path(folder))
        try:
            cluster.start()
            yield cluster
        finally:
            for process in reversed(cluster.processes):
                process.kill()
