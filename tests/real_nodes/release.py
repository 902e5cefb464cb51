"""The chart, installed on the guests with its default values."""

import base64
import http.client
import ssl
from contextlib import closing

from guests import CONTROL_PLANE, PATIENCE, is_ready
from rig.registry import run
from rig.servers import CHART
from workloads import eventually

SERVICE = "osfilter.osfilter.svc"
DEPLOYMENT = "/apis/apps/v1/namespaces/osfilter/deployments/osfilter"
SECRET = "/api/v1/namespaces/osfilter/secrets/osfilter-tls"
# All that differs from the defaults.
VALUES = {
    "image": {"repository": "localhost/osfilter", "tag": "test"},
    "scheduler": {"image": {"tag": "test"}},
    # The registry has an authority of its own, and an address that is not public.
    "readImages": {"caConfigMap": "authority", "allowedRegistries": [CONTROL_PLANE]},
    # An emulated node that is starting a pod has little time for a review.
    "timeoutSeconds": 30,
}


class Release:
    def __init__(self, cluster):
        self.cluster = cluster

    def kubectl(self, *arguments, **options):
        return self.cluster.run("kubectl", "--namespace=osfilter", *arguments, **options)

    def helm(self, command, *arguments):
        self.cluster.run("helm", command, "--namespace=osfilter", "osfilter", *arguments)

    def install(self):
        cluster = self.cluster
        cluster.add_namespace("osfilter", {"pod-security.kubernetes.io/enforce": "restricted"})
        self.kubectl("create", "configmap", "authority", f"--from-file={cluster.pki}/ca.crt")
        self.helm("install", CHART, f"--values={cluster.write('values.json', VALUES)}")
        self.wait_for_replicas()

    def upgrade(self, *flags):
        """To the values that it was installed with, and these."""
        self.helm("upgrade", CHART, f"--values={self.cluster.folder}/values.json", *flags)

    def _change_secret(self, files):
        self.cluster.call("PATCH", SECRET, {"stringData": files})

    def authorities(self):
        return base64.b64decode(self.cluster.call("GET", SECRET)["data"]["ca.crt"]).decode()

    def trust_the_clusters_authority(self):
        """Helm keeps no key of its own authority, so only another can renew the certificate."""
        ours = (self.cluster.pki / "ca.crt").read_text()
        self._change_secret({"ca.crt": self.authorities() + ours})
        self.upgrade()

    def renew_certificate(self):
        """Returns the new one's DER."""
        pki = self.cluster.pki
        certificate, key = pki / "serving.crt", pki / "serving.key"
        run(
            *["openssl", "req", "-x509", "-nodes", "-keyout", key, "-out", certificate],
            *["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"],
            *["-CA", pki / "ca.crt", "-CAkey", pki / "ca.key", "-subj", "/CN=osfilter"],
            *["-addext", f"subjectAltName=DNS:{SERVICE}", "-addext", "basicConstraints=CA:FALSE"],
        )
        self._change_secret({"tls.crt": certificate.read_text(), "tls.key": key.read_text()})
        return ssl.PEM_cert_to_DER_cert(certificate.read_text())

    def pods(self, name="osfilter"):
        selector = f"labelSelector=app.kubernetes.io/name={name}"
        return self.cluster.items(f"/api/v1/namespaces/osfilter/pods?{selector}")

    def wait_for_replicas(self):
        """Until the webhook has two pods, both ready and of the latest template."""

        def is_rolled_out():
            deployment = self.cluster.call("GET", DEPLOYMENT)
            status = deployment["status"]
            return (
                status.get("observedGeneration") == deployment["metadata"]["generation"]
                and status.get("updatedReplicas") == 2
                and [is_ready(each) for each in self.pods()] == [True, True]
            )

        eventually("the webhook's pods", is_rolled_out)

    def connect(self, replica):
        link = http.client.HTTPConnection(replica["status"]["podIP"], 8443, timeout=PATIENCE)
        link.connect()
        trust = ssl.create_default_context(cadata=self.authorities())
        link.sock = trust.wrap_socket(link.sock, server_hostname=SERVICE)
        return link

    def certificate_of(self, replica):
        with closing(self.connect(replica)) as link:
            return link.sock.getpeercert(binary_form=True)
