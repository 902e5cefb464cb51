"""Asks a webhook that reads images about pods."""

import base64
import json

from mock_registry import index
from program import WIRE, wait_for

# Each has every assumed architecture, so a pod gets a selector and no warning.
LINUX, WINDOWS = index("linux/amd64", "linux/arm64"), index("windows/amd64")


def review_of(*images, namespace="default", secrets=(), account=None, padding=0):
    """With `account`, it is a DaemonSet."""
    message = json.loads((WIRE / f"admission-{'daemonset' if account else 'pod'}.json").read_text())
    request = message["request"]
    request["namespace"] = request["object"]["metadata"]["namespace"] = namespace
    pod = request["object"]["spec"]["template"] if account else request["object"]
    pod["metadata"]["annotations"] = {"padding": "x" * padding}
    pod["spec"] = {
        "containers": [{"name": f"c{i}", "image": image} for i, image in enumerate(images)],
        "imagePullSecrets": [{"name": name} for name in secrets],
        "serviceAccountName": account,
    }
    return message


def pin_and_warning(answer):
    response = answer["response"]
    assert response["allowed"] and "s3cr3t" not in json.dumps(response)
    patch = json.loads(base64.b64decode(response.get("patch", "W10=")))
    pins = [
        step["value"]["kubernetes.io/os"] for step in patch if step["path"].endswith("Selector")
    ]
    return "".join(pins), " ".join(response.get("warnings", []))


def review(server, *images, timeout="30s", **options):
    answer = server.post(f"/mutate?timeout={timeout}", review_of(*images, **options))
    assert "s3cr3t" not in server.log
    return pin_and_warning(answer)


def pin(*arguments, **options):
    return review(*arguments, **options)[0]


def warning(*arguments, **options):
    pinned, said = review(*arguments, **options)
    assert not pinned
    return said


def settle(server):
    wait_for(lambda: server.metrics()["osfilter_image_lookups_in_flight"] == 0)
