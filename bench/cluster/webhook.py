"""What the webhook adds to a pod's creation on a real API server.

One client creates pods in turn in a namespace that the chart covers and in one that it leaves
out. There the pod carries its own selector, so that much the same is stored.
"""

from __future__ import annotations

import argparse
import time
from statistics import median, quantiles

from tests.e2e.rig.cluster import Cluster, running_cluster
from tests.e2e.rig.objects import OS_LABEL, Json, pod
from tests.e2e.rig.servers import FIXED_VALUES, Webhook, render_chart

WINDOWS = {OS_LABEL: "windows"}
WARM_UP = 50

# The namespace and the pod's own selector. The first is the baseline.
CASES: dict[str, tuple[str, Json]] = {
    "not sent to the webhook": ("osfilter", WINDOWS),
    "sent, and left alone": ("default", WINDOWS),
    "sent, and patched": ("default", {}),
}


def milliseconds_to_create(cluster: Cluster, name: str, namespace: str, selector: Json) -> float:
    manifest = pod(name, "windows", nodeSelector=selector)
    start = time.perf_counter()
    stored = cluster.call("POST", f"/api/v1/namespaces/{namespace}/pods", manifest)
    elapsed = time.perf_counter() - start
    if stored["spec"].get("nodeSelector") != WINDOWS:
        raise RuntimeError("the webhook did not patch a pod")
    return elapsed * 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench webhook", description=__doc__)
    parser.add_argument("--pods", type=int, default=1000, help="of each kind")
    count = parser.parse_args().pods
    if count < 2:
        parser.error("give at least 2 pods")

    times: dict[str, list[float]] = {case: [] for case in CASES}
    with running_cluster() as cluster:
        webhook = Webhook(cluster, render_chart(cluster, **FIXED_VALUES))
        webhook.register()
        print(f"Kubernetes 1.{cluster.minor}, {count} pods of each kind, one at a time\n")
        for i in range(WARM_UP + count):
            for kind, (case, place) in enumerate(CASES.items()):
                times[case].append(milliseconds_to_create(cluster, f"pod-{kind}-{i}", *place))
        answers = webhook.metric("http_request_duration_seconds_count", route="/mutate")
        own_ms = (
            1000 * webhook.metric("http_request_duration_seconds_sum", route="/mutate") / answers
        )

    baseline = median(next(iter(times.values()))[WARM_UP:])
    print(f"{'A pod that is':<26}{'Median ms':>10}{'99th ms':>10}{'Added ms':>10}{'Ratio':>8}")
    for case, samples in times.items():
        middle, tail = median(samples[WARM_UP:]), quantiles(samples[WARM_UP:], n=100)[-1]
        added, ratio = middle - baseline, middle / baseline
        print(f"{case:<26}{middle:>10.2f}{tail:>10.2f}{added:>10.2f}{ratio:>8.2f}")
    print(f"\nBy its own metrics, the webhook took {own_ms:.3f} ms a review on average.")


if __name__ == "__main__":
    main()
