import base64
import json

import osfilter
import pytest
from osfilter import Verdict
from samples import node, recorded

NODES = osfilter.Nodes([node("linux-0", "linux"), node("windows-0", "windows")])


def test_filter_by_name():
    reply = osfilter.extender_filter(recorded("filter-names"), NODES)
    assert json.loads(reply.body)["NodeNames"] == ["windows-0"]
    assert (reply.count(Verdict.FITS), reply.count(Verdict.POD_OS_MISMATCH)) == (1, 1)
    assert (reply.outcome, reply.subject, reply.unknown_nodes) == ("judged", "default/iis", 1)


def test_a_dry_run_keeps_every_node():
    reply = osfilter.extender_filter(recorded("filter-nodes"), dry_run=True)
    assert len(json.loads(reply.body)["Nodes"]["items"]) == 3


def test_no_set_is_not_an_empty_set():
    request = json.loads(recorded("filter-names"))
    reply = osfilter.extender_filter(request)
    assert (reply.outcome, reply.cause) == ("error", "no-nodes")
    assert reply.message == json.loads(reply.body)["Error"]
    assert osfilter.extender_filter(request, osfilter.Nodes()).cause == "unknown-nodes"


def test_options_reach_the_extender():
    request = {"Pod": {"spec": {"nodeSelector": {"spot": "yes"}}}, "NodeNames": ["windows-0"]}
    for answer in (osfilter.extender_filter, osfilter.extender_preempt):
        request["NodeNameToMetaVictims"] = {"windows-0": {}}
        reply = answer(request, NODES, default_os="linux", neutral_labels=["spot"])
        assert reply.count(Verdict.ASSUMED_OS_MISMATCH) == 1


def test_preempt():
    reply = osfilter.extender_preempt(recorded("preempt-names"), NODES)
    assert list(json.loads(reply.body)["NodeNameToMetaVictims"]) == ["windows-0"]
    with pytest.raises(osfilter.Error) as raised:
        osfilter.extender_preempt(recorded("preempt-names"))
    assert raised.value.status is osfilter.Status.NO_NODES


def test_admission():
    review = json.loads(recorded("admission-pod"))
    reply = osfilter.admission_review(review)
    assert (reply.outcome, reply.cause) == ("patched", "os-field")
    assert b"nodeSelector" in base64.b64decode(json.loads(reply.body)["response"]["patch"])
    assert b"patch" not in osfilter.admission_review(review, dry_run=True).body

    review["request"]["object"]["spec"]["nodeSelector"] = {"kubernetes.io/os": "linux"}
    assert osfilter.admission_review(review).cause == "warned"
    assert osfilter.admission_review(review, deny_conflicts=True).cause == "denied"


def test_tolerated_architectures_reach_the_library():
    osfilter.check_options(tolerated_architectures=["arm64"])
    with pytest.raises(osfilter.Error, match=r"tolerated_architectures\[1\]"):
        osfilter.check_options(tolerated_architectures=["arm64", "aarch64"])
