"""The webhook's flags, logs and metrics. The library's own tests have the patches."""

import base64
import json

from program import WIRE

COUNT = 'osfilter_webhook_reviews_total{outcome="%s",cause="%s"}'


def review(**spec):
    message = json.loads((WIRE / "admission-pod.json").read_text())
    message["request"]["object"]["spec"].update(spec)
    return message


def answer(server, **spec):
    return server.post("/mutate?timeout=2s", review(**spec))["response"]


def test_a_pod_is_patched_guessed_or_left_and_counted(start):
    server = start("webhook", "--default-os", "linux")
    for spec, system in (({}, "windows"), ({"os": None}, "linux")):
        patch = json.loads(base64.b64decode(answer(server, **spec)["patch"]))
        assert patch[0]["value"] == {"kubernetes.io/os": system}
    assert "patch" not in answer(server, os=None, runtimeClassName="r")

    metrics = server.metrics()
    assert metrics[COUNT % ("patched", "os-field")] == 1
    assert metrics[COUNT % ("guessed", "default-os")] == 1
    assert metrics[COUNT % ("unpinned", "runtime-class")] == 1


def test_a_conflict_is_warned_of_or_denied(start):
    conflict = {"nodeSelector": {"kubernetes.io/os": "linux"}}
    lenient, strict = start("webhook"), start("webhook", "--deny-conflicts")
    warned, denied = answer(lenient, **conflict), answer(strict, **conflict)
    assert warned["allowed"] and not denied["allowed"]
    assert warned["warnings"] == [denied["status"]["message"]]
    assert "conflict default/iis: osfilter: it runs on no OS: spec.os.name" in lenient.log


def test_dry_run_warns_and_patches_nothing(start):
    response = answer(start("webhook", "--dry-run"))
    assert response["allowed"] and "patch" not in response
    assert "would set nodeSelector kubernetes.io/os=windows" in response["warnings"][0]


def test_an_unreadable_pod_is_allowed(start):
    server = start("webhook", "--deny-conflicts")
    response = answer(server, os="windows")
    assert response["allowed"] and "request.object.spec.os" in response["warnings"][0]
    assert server.metrics()[COUNT % ("unreadable", "")] == 1


def test_what_is_no_review_gets_400(start):
    status, body = start("webhook").call("POST", "/mutate", '{"kind":"Pod"}')
    assert (status, body) == (400, 'kind: expected an AdmissionReview, found "Pod"\n')
