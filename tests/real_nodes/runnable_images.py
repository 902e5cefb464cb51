"""A registry that the guests reach, and images for it whose one file is a static busybox."""

import io
import json
import ssl
import tarfile
from urllib.parse import urlsplit

from guests import ARCHITECTURES, REGISTRY, guest_folder
from rig.registry import MEDIA_TYPES, Registry, digest, platform

LAYER_TYPES = {
    "oci": "application/vnd.oci.image.layer.v1.tar",
    "docker": "application/vnd.docker.image.rootfs.diff.tar",
}


def layer_of(architecture):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        archive.add(guest_folder(architecture) / "busybox", "busybox")
    return data.getvalue()


class GuestRegistry(Registry):
    """It has the API server's certificate, and ends with the cluster."""

    def __init__(self, cluster):
        self.auth, self.uses_tls, self.host, self.ca = None, True, REGISTRY, cluster.pki / "ca.crt"
        self._trust = ssl.create_default_context(cafile=self.ca)
        tls = {"certificate": f"{cluster.pki}/apiserver.crt", "key": f"{cluster.pki}/apiserver.key"}
        storage = {"filesystem": {"rootdirectory": f"{cluster.folder}/registry"}}
        config = {"version": "0.1", "storage": storage, "http": {"addr": REGISTRY, "tls": tls}}
        path = cluster.write("registry.json", config)
        self.process = cluster.spawn("registry", "docker-registry", "serve", path)
        self.process.wait_for("the registry", lambda: self._call("GET", "none", "/v2/"))
        self.push_runnable("pause", *ARCHITECTURES)

    def _put_blob(self, name, kind, data):
        upload = self._call("POST", name, f"/v2/{name}/blobs/uploads/").headers["Location"]
        _, _, path, query, _ = urlsplit(upload)
        self._call("PUT", name, f"{path}?{query}&digest={digest(data)}", data)
        return {"mediaType": kind, "digest": digest(data), "size": len(data)}

    def put_runnable(self, name, tag, architecture, claim="", form="oci"):
        """An image that prints "ran" and sleeps. Its config states `claim`, or else the truth."""
        _, kind, config_type = MEDIA_TYPES[form]
        layer = self._put_blob(name, LAYER_TYPES[form], layer_of(architecture))
        stated = platform(claim or f"linux/{architecture}")
        config = {
            **stated,
            "rootfs": {"type": "layers", "diff_ids": [layer["digest"]]},
            "config": {
                "Cmd": ["/busybox", "sh", "-c", "echo ran; exec /busybox sleep 86400"],
                # A node takes two images with the same config for one.
                "Labels": {"name": name},
            },
        }
        config = self._put_blob(name, config_type, json.dumps(config).encode())
        manifest = {"mediaType": kind, "config": config, "layers": [layer]}
        return {**self.put_manifest(name, tag, manifest), "platform": stated}

    def push_runnable(self, name, *architectures, form="oci"):
        """Pushes an index as NAME:1."""
        entries = [self.put_runnable(name, None, each, form=form) for each in architectures]
        self.put_index(name, "1", *entries, form=form)

    def push_with_fallback(self, name):
        """For amd64 and arm/v7. The latter's program is for arm64, so only its pull can fail."""
        arm = self.put_runnable(name, None, "arm64", "linux/arm/v7")
        self.put_index(name, "1", self.put_runnable(name, None, "amd64"), arm)


def image(name):
    return f"{REGISTRY}/{name}:1"
