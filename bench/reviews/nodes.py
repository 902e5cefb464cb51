"""The webhook with many Nodes watched: its memory, and the time of a review that needs them.

The API server is the tests' stand-in, since filling a real one takes minutes. Each Node is about as
large as one of Karpenter's on EKS, with 35 labels and 50 cached images.
"""

from __future__ import annotations

import argparse
import json
import time
from contextlib import closing
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from tests.e2e.rig.objects import Json, affinity, match, node_on
from tests.e2e.rig.process import wait_for
from tests.e2e.rig.registry import Registry

from .images import ROOT, Webhook, receive, running_webhook

# It has no annotations, so mypy must not follow it.
mock_api = import_module("tests.cli.mock_api")

TARGET_MIB, TARGET_MICROSECONDS = 15, 1000
POOL, HOSTNAME = "karpenter.sh/nodepool", "kubernetes.io/hostname"


def name_of(number: int) -> str:
    return f"ip-10-0-{number // 250}-{number % 250}.eu-central-1.compute.internal"


def realistic_node(number: int) -> Json:
    """Odd ones are amd64. Those of every pool but `general` have its taint."""
    arch, pool = ("arm64", "amd64")[number % 2], ("general", "batch", "gpu")[number // 2 % 3]
    zone, size = f"eu-central-1{'abc'[number % 3]}", f"{2 + number % 7}xlarge"
    labels = {
        POOL: pool,
        "beta.kubernetes.io/arch": arch,
        "beta.kubernetes.io/os": "linux",
        "beta.kubernetes.io/instance-type": f"m7.{size}",
        "node.kubernetes.io/instance-type": f"m7.{size}",
        "failure-domain.beta.kubernetes.io/region": zone[:-1],
        "failure-domain.beta.kubernetes.io/zone": zone,
        "topology.kubernetes.io/region": zone[:-1],
        "topology.kubernetes.io/zone": zone,
        "topology.ebs.csi.aws.com/zone": zone,
        "k8s.io/cloud-provider-aws": f"{7:032x}",
        "karpenter.sh/capacity-type": ("spot", "on-demand")[number % 5 == 0],
        "karpenter.sh/initialized": "true",
        "karpenter.sh/registered": "true",
        "example.com/instance-id": f"i-{number:017x}",
        **{f"karpenter.k8s.aws/instance-property-{i}": f"{number % 7 * i}" for i in range(17)},
    }
    taints = [] if pool == "general" else [{"key": pool, "value": "true", "effect": "NoSchedule"}]
    made = node_on(name_of(number), f"linux/{arch}", labels, taints=taints)
    made["metadata"]["managedFields"] = [{"fieldsV1": {f"f:{key}": {} for key in labels}}] * 2
    made["status"]["images"] = [
        {"names": [f"registry.example/team/app-{i}{end}" for end in (f"@sha256:{i:064}", ":1.0")]}
        for i in range(50)
    ]
    return made


def cases(count: int) -> dict[str, tuple[Json, bool]]:
    """The pod's fields, and whether a Node settles the doubt about its single manifest."""
    last = name_of(count - 1 - count % 2)
    zones = [
        [match("topology.kubernetes.io/zone", "In", f"eu-central-1{z}"), match(POOL, "In", "none")]
        for z in "abc"
    ]
    anywhere = {"tolerations": [{"operator": "Exists"}]}
    return {
        "A pool": ({"nodeSelector": {POOL: "general"}}, True),
        "Only the last Node": ({"nodeSelector": {HOSTNAME: last}, **anywhere}, True),
        "No Node": ({"nodeSelector": {POOL: "none"}}, False),
        "No Node, by three terms": ({"affinity": affinity(*zones)}, False),
        "Only tainted Nodes": ({"affinity": affinity([match(POOL, "NotIn", "general")])}, False),
    }


def request_for(image: str, **spec: Any) -> bytes:
    review = json.loads((ROOT / "tests/data/wire/admission-pod.json").read_text())
    own = review["request"]["object"]["spec"]
    own |= {"os": None, "containers": [{**own["containers"][0], "image": image}], **spec}
    body = json.dumps(review, separators=(",", ":")).encode()
    head = f"POST /mutate?timeout=30s HTTP/1.1\r\nHost: h\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


def microseconds(webhook: Webhook, request: bytes, is_patched: bool, count: int) -> float:
    """The median round trip."""
    times = []
    for _ in range(count):
        start = time.perf_counter()
        webhook.link.sendall(request)
        answer = receive(webhook.link)
        times.append(time.perf_counter() - start)
        if (b'"patch"' in answer) != is_patched:
            raise RuntimeError(f"expected {'a' if is_patched else 'no'} patch: {answer!r}")
    return median(times) * 1e6


def wait_for_watch(api: Any, webhook: Webhook, lists: int) -> None:
    wait_for("a list", lambda: webhook.metric("node_cache_lists_total") == lists)
    wait_for("the watch", lambda: api.seen[-1].kind == "watch")


def report_memory(when: str, plain: Webhook, watching: Webhook, field: str) -> None:
    without, cost = plain.mebibytes(field), watching.mebibytes(field)
    print(f"{when:<34}{without:>9.1f}{cost:>9.1f}{cost - without:>9.1f}", flush=True)


def measure(api: Any, plain: Webhook, watching: Webhook, image: str, reviews: int) -> None:
    wait_for_watch(api, watching, 1)
    print(f"{'Microseconds a round trip':<34}{'Without':>9}{'Watching':>9}")
    for name, (spec, is_settled) in cases(len(api.nodes)).items():
        request = request_for(image, **spec)
        without = microseconds(plain, request, False, reviews)
        cost = microseconds(watching, request, is_settled, reviews)
        print(f"{name:<34}{without:>9.0f}{cost:>9.0f}", flush=True)

    print(f"\n{'Resident MiB':<34}{'Without':>9}{'Watching':>9}{'More':>9}")
    report_memory("After the first list", plain, watching, "VmRSS")
    for number in range(len(api.nodes)):
        made = realistic_node(number)
        made["metadata"]["labels"]["example.com/instance-id"] += "-again"
        api.put(made)
    api.put(node_on("the-end", "windows/amd64"))
    wait_for("the updates", lambda: watching.metric('nodes{os="windows"}') == 1)
    report_memory("After an update of each Node", plain, watching, "VmRSS")
    api.faults["watch"].append(lambda request: request.refuse(410))
    api.cut_watches()
    wait_for_watch(api, watching, 2)
    report_memory("After a second list", plain, watching, "VmRSS")
    report_memory("At the peak", plain, watching, "VmHWM")
    print(f"\nThe targets are {TARGET_MICROSECONDS} microseconds, and {TARGET_MIB} MiB more.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench nodes", description=__doc__)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--reviews", type=int, default=2000, help="of each kind")
    options = parser.parse_args()
    if options.nodes < 2 or options.reviews < 1:
        parser.error("give at least 2 nodes and 1 review")

    with closing(mock_api.MockApi()) as api, Registry() as registry, TemporaryDirectory() as folder:
        api.nodes = {name_of(number): realistic_node(number) for number in range(options.nodes)}
        print(f"{options.nodes} Nodes of {len(json.dumps(realistic_node(0))) / 1000:.0f} KB\n")
        registry.put_single("app", "1", "linux/amd64")
        kubeconfig = Path(folder) / "kubeconfig"
        config = {
            "current-context": "c",
            "contexts": [{"name": "c", "context": {"cluster": "c"}}],
            "clusters": [{"name": "c", "cluster": {"server": api.url}}],
        }
        kubeconfig.write_text(json.dumps(config))
        trust = ["--allow-registry", registry.host, "--registry-ca", registry.ca]
        with (
            running_webhook(*trust, "--platforms=linux/amd64,linux/arm64") as plain,
            running_webhook(*trust, "--platforms=nodes", "--kubeconfig", kubeconfig) as watching,
        ):
            measure(api, plain, watching, f"{registry.host}/app:1", options.reviews)


if __name__ == "__main__":
    main()
