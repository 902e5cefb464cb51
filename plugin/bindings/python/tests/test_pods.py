import copy
import datetime
import json
import pickle
import types

import osfilter
import pytest
from kubernetes import client, dynamic
from osfilter import Status, Verdict
from samples import CASES, WINDOWS_POD, node, options_of

LINUX = node("a", "linux")


def as_model(value, kind):
    response = types.SimpleNamespace(data=json.dumps(value))
    return client.ApiClient().deserialize(response, kind)


def test_the_case_files_were_found():
    assert len(CASES) > 100


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    options = options_of(case)
    assert osfilter.check(case["pod"], case["node"], **options).reason == case["verdict"]

    metadata, info = case["node"]["metadata"], case["node"].get("status", {}).get("nodeInfo", {})
    nodes = osfilter.Nodes(case["node"])
    nodes.put_fields(
        "from-fields",
        operating_system=info.get("operatingSystem"),
        kubelet_version=info.get("kubeletVersion"),
        labels=metadata.get("labels"),
    )
    verdicts = nodes.filter(osfilter.Pod(case["pod"], **options))
    assert [verdict.reason for verdict in verdicts] == [case["verdict"]] * 2
    assert verdicts[0].fits == bool(verdicts[0]) == (case["verdict"] == "Fits")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case_as_the_official_clients_pod(case):
    pod = as_model(case["pod"], "V1Pod")
    if "resources" in case["pod"]["spec"] or "os" in case["pod"]["spec"]:
        # A client older than a field drops it, but sends whatever stands in a model's place.
        pod.spec = case["pod"]["spec"]
    assert osfilter.check(pod, case["node"], **options_of(case)).reason == case["verdict"]


def test_the_official_clients_nodes():
    made = datetime.datetime(2026, 1, 2, tzinfo=datetime.timezone.utc)
    labels = {"kubernetes.io/os": "windows"}
    item = client.V1Node(
        metadata=client.V1ObjectMeta(name="w", labels=labels, creation_timestamp=made)
    )
    listed = dynamic.ResourceInstance(
        None,
        {
            "apiVersion": "v1",
            "kind": "NodeList",
            "items": [{"metadata": {"name": "w", "labels": labels}}],
        },
    )
    for form in (item, [item], client.V1NodeList(items=[item]), listed, listed.items):
        assert list(osfilter.Nodes(form)) == [("w", "windows")]


def test_a_model_of_another_kind_is_refused_though_its_kind_is_unset():
    for model, kind in ((client.V1Node(), "Node"), (client.V1PodSpec(containers=[]), "PodSpec")):
        with pytest.raises(osfilter.Error, match=f"found.*{kind}"):
            osfilter.Pod(model)
    for pods in ([client.V1Pod()], client.V1PodList(items=[client.V1Pod()])):
        with pytest.raises(osfilter.Error, match=r"found.*Pod"):
            osfilter.Nodes(pods)


def test_a_models_to_dict_is_refused_since_its_selector_would_go_unseen():
    spec = client.V1PodSpec(containers=[], node_selector={"kubernetes.io/os": "windows"})
    for model in (client.V1Pod(spec=spec), client.V1PodTemplateSpec(spec=spec)):
        assert osfilter.check(model, LINUX) is Verdict.NODE_AFFINITY
        with pytest.raises(TypeError, match="not its to_dict"):
            osfilter.Pod(model.to_dict())
    with pytest.raises(TypeError, match="not its to_dict"):
        osfilter.Nodes([client.V1Node().to_dict()])


TEXT = json.dumps({"metadata": {"name": "é☃"}, **WINDOWS_POD}, ensure_ascii=False)


@pytest.mark.parametrize(
    "pod",
    [
        TEXT,
        TEXT.encode(),
        bytearray(TEXT.encode()),
        memoryview(TEXT.encode()),
        types.MappingProxyType(WINDOWS_POD),
        {"metadata": {"creationTimestamp": datetime.date(2026, 1, 2)}, **WINDOWS_POD},
    ],
)
def test_every_form_of_input(pod):
    assert osfilter.check(pod, LINUX) is Verdict.POD_OS_MISMATCH


@pytest.mark.parametrize(
    ("pod", "status", "words"),
    [
        ({"spec": {"os": {"name": True}}}, Status.FIELD, "spec.os.name: expected a string"),
        ('{"spec": }', Status.SYNTAX, "(at byte 9)"),
        (b"", Status.SYNTAX, "(at byte 0)"),
        ('{"a": "\ud800"}', Status.SYNTAX, "UTF-8"),
        ({"kind": "Deployment"}, Status.KIND, "Deployment"),
    ],
)
def test_errors_carry_the_librarys_words(pod, status, words):
    with pytest.raises(osfilter.Error) as raised:
        osfilter.Pod(pod)
    assert raised.value.status is status
    assert words in str(raised.value)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_mistaken_arguments_are_named():
    with pytest.raises(TypeError, match="found object"):
        osfilter.Pod(object())
    with pytest.raises(ValueError, match="not 'Linux'"):
        osfilter.Pod({}, default_os="Linux")
    with pytest.raises(TypeError, match="not one string"):
        osfilter.Pod({}, neutral_labels="pool")
    with pytest.raises(ValueError, match="not 'bound'"):
        osfilter.Pod({}, read_as="bound")
    with pytest.raises(TypeError, match="not a dict"):
        osfilter.Pod({}, images={})
    with pytest.raises(TypeError, match="keyword argument 'defaultos'"):
        osfilter.Pod({}, defaultos="linux")
    with pytest.raises(TypeError, match="keyword argument 'os'"):
        osfilter.Pod({}).judge(os="linux")


def test_a_verdict_from_a_later_library_rejects():
    for value in (0, 200):
        assert not Verdict(value)
        assert (Verdict(value).reason, Verdict(value).value) == ("Unknown", value)


def test_words():
    assert f"{Verdict.POD_OS_MISMATCH}" == str(Verdict.POD_OS_MISMATCH) == "PodOSNotSupported"
    assert "spec.os.name" in Verdict.POD_OS_MISMATCH.message
    assert osfilter.abi_version()[0] == 2
    assert osfilter.vector_path() in ("portable", "avx2", "avx2+avx512", "neon")


def test_a_copy_outlives_its_pod():
    twin = copy.copy(osfilter.Pod(WINDOWS_POD))
    assert twin.judge(operating_system="windows").fits
