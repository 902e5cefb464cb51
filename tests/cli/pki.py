"""Throw-away certificates, made with the openssl program."""

import ssl
import subprocess
from dataclasses import dataclass
from pathlib import Path

NEW_KEY = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]


def openssl(*arguments):
    subprocess.run(["openssl", *map(str, arguments)], check=True, capture_output=True)


@dataclass
class Pair:
    cert: Path
    key: Path

    @property
    def der(self):
        return ssl.PEM_cert_to_DER_cert(self.cert.read_text())


class Authority:
    def __init__(self, folder):
        self.folder = folder
        self.cert, self.key = folder / "ca.crt", folder / "ca.key"
        subject = f"/CN={folder.name}"
        usage = "keyUsage=keyCertSign"
        outputs = ["-keyout", self.key, "-out", self.cert]
        openssl("req", "-x509", *NEW_KEY, "-subj", subject, "-addext", usage, *outputs)

    def issue(self, name, purpose="serverAuth", days=2, host="IP:127.0.0.1"):
        pair = Pair(self.folder / f"{name}.crt", self.folder / f"{name}.key")
        request, extensions = self.folder / f"{name}.csr", self.folder / f"{name}.ext"
        extensions.write_text(f"subjectAltName={host}\nextendedKeyUsage={purpose}\n")
        openssl("req", *NEW_KEY, "-subj", f"/CN={name}", "-keyout", pair.key, "-out", request)
        signer = ["-CA", self.cert, "-CAkey", self.key, "-CAcreateserial", "-days", days]
        openssl("x509", "-req", "-in", request, *signer, "-extfile", extensions, "-out", pair.cert)
        return pair

    def client_context(self, pair=None):
        context = ssl.create_default_context(cafile=self.cert)
        if pair:
            context.load_cert_chain(pair.cert, pair.key)
        return context
