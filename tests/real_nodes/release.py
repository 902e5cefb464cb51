"""The chart, installed on the guests with a certificate that a test can renew."""

import http.client
import ssl
from contextlib import closing

from guests import CONTROL_PLANE, PATIENCE, is_ready
from rig.registry import run
from rig.servers import CHART, helm_values
from workloads import eventually

SERVICE = "osfilter.osfilter.svc"


class Release:
    def __init__(self, cluster):
        self.cluster = cluster
        self._trust = ssl.create_default_context(cafile=cluster.pki / "ca.crt")

    def kubectl(self, *arguments, **options):
        return self.cluster.run("kubectl", "--namespace=osfilter", *arguments, **options)

    def helm(self, command, *arguments):
        self.cluster.run("helm", command, "--namespace=osfilter", "osfilter", *arguments)

    def install(self):
        cluster, authority = self.cluster, self.cluster.pki / "ca.crt"
        cluster.add_namespace("osfilter", {"pod-security.kubernetes.io/enforce": "restricted"})
        self._apply("configmap", "authority", f"--from-file={authority}")
        self.issue_certificate()
        values = helm_values(
            cluster,
            image={"repository": "localhost/osfilter", "tag": "test"},
            readImages={"allowedRegistries": [CONTROL_PLANE], "caConfigMap": "authority"},
            tls={"existingSecret": "serving", "caBundle": authority.read_text()},
            # So a review that is lost is an error.
            failurePolicy="Fail",
            scheduler={"image": {"tag": "test"}},
        )
        self.helm("install", CHART, values)
        self.wait_for_replicas()

    def upgrade(self, *flags):
        self.helm("upgrade", CHART, "--reuse-values", *flags)

    def uninstall(self):
        self.helm("uninstall")
        self.kubectl("delete", "pods", "--all", "--now", f"--timeout={PATIENCE}s")

    def _apply(self, *arguments):
        manifest = self.kubectl("create", *arguments, "--dry-run=client", "-ojson")
        self.kubectl("apply", "-f-", stdin=manifest)

    def issue_certificate(self):
        """Signs one with the same authority each time, as cert-manager does. Returns its DER."""
        pki = self.cluster.pki
        certificate, key = pki / "serving.crt", pki / "serving.key"
        run(
            *["openssl", "req", "-x509", "-nodes", "-keyout", key, "-out", certificate],
            *["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"],
            *["-CA", pki / "ca.crt", "-CAkey", pki / "ca.key", "-subj", "/CN=osfilter"],
            *["-addext", f"subjectAltName=DNS:{SERVICE}", "-addext", "basicConstraints=CA:FALSE"],
        )
        self._apply("secret", "tls", "serving", f"--cert={certificate}", f"--key={key}")
        return ssl.PEM_cert_to_DER_cert(certificate.read_text())

    def pods(self, name="osfilter"):
        selector = f"labelSelector=app.kubernetes.io/name={name}"
        return self.cluster.items(f"/api/v1/namespaces/osfilter/pods?{selector}")

    def wait_for_replicas(self, replacing=()):
        """Until the webhook has two pods, both ready, and none of those."""
        old = {each["metadata"]["name"] for each in replacing}

        def are_ready():
            ready = [is_ready(p) and p["metadata"]["name"] not in old for p in self.pods()]
            return ready == [True, True]

        eventually("the webhook's pods", are_ready)

    def connect(self, replica):
        link = http.client.HTTPConnection(replica["status"]["podIP"], 8443, timeout=PATIENCE)
        link.connect()
        link.sock = self._trust.wrap_socket(link.sock, server_hostname=SERVICE)
        return link

    def certificate_of(self, replica):
        with closing(self.connect(replica)) as link:
            return link.sock.getpeercert(binary_form=True)
