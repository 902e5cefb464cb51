"""Pods from typed fields give what their JSON gives."""

import osfilter
import pytest
from osfilter import Container, Pod, PodFields, Requirement, Term, Toleration, WindowsOptions
from samples import CASES, options_of


def at(value, path):
    for key in path.split("."):
        value = (value or {}).get(key)
    return value


def each(convert, items):
    return [convert(item) for item in items or ()]


def windows_options(holder):
    options = at(holder, "securityContext.windowsOptions")
    return None if options is None else WindowsOptions(options.get("hostProcess"))


def term(value):
    lists = (value.get("matchExpressions"), value.get("matchFields"))
    return Term(*(each(lambda one: Requirement(**one), items) for items in lists))


def toleration(value):
    return Toleration(*map(value.get, ("key", "value", "operator", "effect")))


def container(value):
    texts = map(value.get, ("name", "image", "imagePullPolicy", "command"))
    return Container(*texts, windows_options(value))


def fields_of(pod):
    spec, affinity = pod["spec"], at(pod, "spec.affinity.nodeAffinity")
    required = at(affinity, "requiredDuringSchedulingIgnoredDuringExecution")
    preferred = at(affinity, "preferredDuringSchedulingIgnoredDuringExecution")
    return PodFields(
        labels=at(pod, "metadata.labels"),
        annotations=at(pod, "metadata.annotations"),
        owner_kinds=each(lambda owner: owner["kind"], at(pod, "metadata.ownerReferences")),
        os_name=None if spec.get("os") is None else spec["os"].get("name", ""),
        node_name=spec.get("nodeName"),
        runtime_class_name=spec.get("runtimeClassName"),
        resource_names=[
            *(at(spec, "resources.requests") or ()),
            *(at(spec, "resources.limits") or ()),
        ],
        node_selector=spec.get("nodeSelector"),
        required_terms=None if required is None else each(term, required.get("nodeSelectorTerms")),
        preferred_terms=each(lambda one: term(one["preference"]), preferred),
        tolerations=each(toleration, spec.get("tolerations")),
        containers=each(container, spec.get("containers", []) + spec.get("initContainers", [])),
        windows_options=windows_options(spec),
        has_sysctls=bool(at(spec, "securityContext.sysctls")),
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    pod = Pod.from_fields(fields_of(case["pod"]), **options_of(case))
    verdict = pod.judge(
        operating_system=at(case, "node.status.nodeInfo.operatingSystem"),
        kubelet_version=at(case, "node.status.nodeInfo.kubeletVersion"),
        labels=at(case, "node.metadata.labels"),
    )
    assert verdict.reason == case["verdict"]
    assert pod.assess() == osfilter.Pod(case["pod"], **options_of(case)).assess()


def test_one_string_is_not_taken_for_a_list():
    terms = [Term([Requirement("kubernetes.io/os", "In", "linux")])]
    with pytest.raises(TypeError, match="values takes a list"):
        Pod.from_fields(PodFields(required_terms=terms))
