"""A cluster whose nodes are QEMU guests, each with a kubelet and containerd.

A kubelet rewrites its kernel's settings, so it runs only in a guest. There is no cluster DNS and no
kube-proxy. GUESTS names the folder of guest-ARCH, and IMAGES the OCI layout of osfilter's images.
"""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from rig.cluster import Cluster
from rig.objects import NODES
from rig.process import wait_for
from rig.registry import run

HERE = Path(__file__).parent
# Each node is named after its architecture.
ARCHITECTURES = ("amd64", "arm64")
MACHINES = {
    "amd64": ("qemu-system-x86_64 -cpu max,la57=off,erms=off", "ttyS0"),
    "arm64": ("qemu-system-aarch64 -M virt -cpu cortex-a72", "ttyAMA0"),
}
# With fixed addresses, QEMU does not translate a program again each time that it is started.
FAST_KERNEL = "norandmaps mitigations=off init_on_alloc=0"
IMPORTED = {"amd64": ["osfilter", "osfilter-scheduler"], "arm64": ["osfilter"]}
# The address of the Service `kubernetes`, which the API server's certificate names.
CONTROL_PLANE = "192.0.2.1"
REGISTRY = f"{CONTROL_PLANE}:5000"
GATEWAY = "198.51.100.1"
PATIENCE = 600


def guest_folder(architecture):
    return Path(os.environ["GUESTS"]) / f"guest-{architecture}"


def configure_network(*commands):
    run("ip", "-batch", "-", stdin="\n".join(commands).encode())


def is_ready(item):
    conditions = item["status"].get("conditions", [])
    return any(c["type"] == "Ready" and c["status"] == "True" for c in conditions)


class GuestCluster(Cluster):
    def __init__(self, folder):
        assert not run("ip", "route"), "this needs a network namespace of its own"
        configure_network(
            "link set lo up",
            "link add nodes up type bridge",
            f"address add {GATEWAY}/24 dev nodes",
            f"address add {CONTROL_PLANE}/32 dev nodes",
        )
        super().__init__(folder)
        self.port = 443

    def spawn(self, name, *argv):
        """Of a flag that is given twice, the last counts."""
        flags = {
            "apiserver": [
                "--bind-address=0.0.0.0",
                f"--advertise-address={CONTROL_PLANE}",
                "--service-cluster-ip-range=192.0.2.0/24",
                "--kubelet-preferred-address-types=InternalIP",
                # So it calls a Service's ready pods directly.
                "--enable-aggregator-routing",
            ],
            "controllers": [
                "--controllers=endpoint,endpointslice,garbagecollector,root-ca-cert-publisher",
                f"--root-ca-file={self.pki}/ca.crt",
            ],
        }
        return super().spawn(name, *argv, *flags.get(name, []))

    def boot(self, architecture):
        """Starts a node, whose console is its process's log."""
        index = ARCHITECTURES.index(architecture)
        address, pods = f"198.51.100.{10 + index}", f"203.0.113.{128 * index}/25"
        configure_network(
            f"tuntap add {architecture} mode tap",
            f"link set {architecture} master nodes up",
            f"route add {pods} via {address}",
        )
        guest, (machine, console) = guest_folder(architecture), MACHINES[architecture]
        return self.spawn(
            architecture,
            *f"{machine} -accel tcg -m 2048 -nographic -no-reboot -snapshot".split(),
            *("-kernel", guest / "kernel", "-initrd", guest / "initrd"),
            "-append",
            f"console={console} quiet panic=-1 {FAST_KERNEL} "
            f"NODE={architecture} ADDRESS={address} GATEWAY={GATEWAY}",
            *("-drive", f"file={guest}/disk,format=raw,if=virtio"),
            *("-drive", f"file={self._node_disk(architecture, pods)},format=raw,if=virtio"),
            *("-netdev", f"tap,id=net,ifname={architecture},script=no,downscript=no"),
            *("-device", f"virtio-net-pci,netdev=net,romfile=,mac=52:54:00:00:00:1{index}"),
        )

    def _node_disk(self, architecture, pods):
        files, disk = self.folder / architecture, self.folder / f"{architecture}.disk"
        for name, text in self._settings(architecture, pods).items():
            (files / "etc" / name).parent.mkdir(parents=True, exist_ok=True)
            (files / "etc" / name).write_text(text)
        shutil.copy(HERE / "node-init.sh", files / "init")
        shutil.copy(os.environ[f"KUBELET_{architecture.upper()}"], files / "kubelet")
        images = [os.environ["IMAGES"], architecture, files / "containerd", *IMPORTED[architecture]]
        apart = ["unshare", "--mount-proc", "--pid", "--fork"]
        subprocess.run([*apart, HERE / "import-images.sh", *images], check=True)
        run("mke2fs", "-q", "-t", "ext4", "-d", files, disk, "4G")
        shutil.rmtree(files)
        return disk

    def _settings(self, name, pods):
        """The node's files in /etc."""
        cri = 'plugins."io.containerd.grpc.v1.cri"'
        bridge = {"type": "bridge", "isDefaultGateway": True}
        bridge["ipam"] = {"type": "host-local", "subnet": pods}
        kubelet = {
            "apiVersion": "kubelet.config.k8s.io/v1beta1",
            "kind": "KubeletConfiguration",
            "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
            "authorization": {"mode": "AlwaysAllow"},
            "makeIPTablesUtilChains": False,
            "registryPullQPS": 0,
        }
        admin = (self.folder / "admin.conf").read_text()
        return {
            "cni/net.d/pods.conf": json.dumps({"cniVersion": "0.4.0", "name": "pods", **bridge}),
            "containerd/config.toml": f"version = 2\n[{cri}]\n"
            f'sandbox_image = "{REGISTRY}/pause:1"\n[{cri}.cni]\nbin_dir = "/usr/lib/cni"\n',
            "hosts": f"127.0.0.1 localhost {name}\n",
            "kubeconfig": admin.replace("127.0.0.1", CONTROL_PLANE),
            "kubelet.json": json.dumps(kubelet),
            "machine-id": name.encode().hex().zfill(32),
            "passwd": "root:x:0:0::/:\n",
            "resolv.conf": "",
            "ssl/certs/ca-certificates.crt": (self.pki / "ca.crt").read_text(),
        }

    def wait_for_node(self, name):
        path = f"{NODES}/{name}"
        wait_for(name, lambda: self.has(path) and is_ready(self.call("GET", path)), PATIENCE)


@contextmanager
def running_control_plane(folder):
    cluster = GuestCluster(folder)
    try:
        cluster.start()
        cluster.start_controllers()
        cluster.start_scheduler()
        yield cluster
    finally:
        for process in reversed(cluster.processes):
            process.kill()
