"""Pods and nodes as a program with typed objects holds them."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from . import _header
from ._input import refuse_unknown, to_array, to_labels, to_records, to_text, to_texts


@dataclass(frozen=True)
class Requirement:
    """One of a node selector term's matchExpressions or matchFields."""

    key: str
    operator: str
    values: Sequence[str] | None = None


@dataclass(frozen=True)
class Term:
    """A node selector term."""

    match_expressions: Sequence[Requirement] | None = None
    match_fields: Sequence[Requirement] | None = None


@dataclass(frozen=True)
class Toleration:
    """What the library reads of a toleration."""

    key: str | None = None
    value: str | None = None
    operator: str | None = None
    effect: str | None = None


@dataclass(frozen=True)
class Taint:
    """One of a node's spec.taints."""

    key: str
    value: str | None = None
    effect: str | None = None


@dataclass(frozen=True)
class WindowsOptions:
    """securityContext.windowsOptions. Give one wherever the pod has one, even an empty one."""

    host_process: bool | None = None


@dataclass(frozen=True)
class Container:
    """A container or an init container."""

    name: str | None = None
    image: str | None = None
    image_pull_policy: str | None = None
    command: Sequence[str] | None = None
    windows_options: WindowsOptions | None = None


@dataclass(frozen=True)
class ImageVolume:
    """One of spec.volumes that has an `image`."""

    name: str | None = None
    reference: str | None = None
    pull_policy: str | None = None


@dataclass(frozen=True)
class PodFields:
    """What Pod.from_fields() takes. Give each list whole, and None for what the pod lacks."""

    labels: Mapping[str, str] | None = None
    annotations: Mapping[str, str] | None = None
    owner_kinds: Sequence[str] | None = None
    """The kind of each of metadata.ownerReferences."""
    os_name: str | None = None
    """Empty if spec.os is there and has no name."""
    node_name: str | None = None
    runtime_class_name: str | None = None
    resource_names: Sequence[str] | None = None
    """The keys of spec.resources' requests and limits."""
    node_selector: Mapping[str, str] | None = None
    required_terms: Sequence[Term] | None = None
    """Of node affinity. An empty list is an affinity that no node meets."""
    preferred_terms: Sequence[Term] | None = None
    """The `preference` of each."""
    tolerations: Sequence[Toleration] | None = None
    containers: Sequence[Container] | None = None
    """spec.containers, and then spec.initContainers."""
    windows_options: WindowsOptions | None = None
    has_sysctls: bool = False
    image_volumes: Sequence[ImageVolume] | None = None


class NodeFields(TypedDict, total=False):
    """A node's labels, all of them; fields of its status.nodeInfo; and two of its spec."""

    labels: Mapping[str, str] | None
    operating_system: str | None
    kubelet_version: str | None
    architecture: str | None
    kernel_version: str | None
    taints: Iterable[Taint] | None
    is_unschedulable: bool | None


def _requirements(requirements: Iterable[Requirement] | None) -> tuple[Any, int]:
    return to_array(
        [
            _header.Requirement(to_text(r.key), to_text(r.operator), *to_texts(r.values, "values"))
            for r in requirements or ()
        ]
    )


def _terms(terms: Iterable[Term] | None) -> tuple[Any, int]:
    return to_array(
        [
            _header.Term(*_requirements(term.match_expressions), *_requirements(term.match_fields))
            for term in terms or ()
        ]
    )


def _windows_flags(options: WindowsOptions | None) -> int:
    if options is None:
        return 0
    return _header.HAS_WINDOWS_OPTIONS | (_header.HAS_HOST_PROCESS if options.host_process else 0)


def _container(container: Container) -> _header.Container:
    flags = _windows_flags(container.windows_options)
    texts = map(to_text, (container.name, container.image, container.image_pull_policy))
    return _header.Container(flags, 0, *texts, *to_texts(container.command, "command"))


def to_pod_fields(pod: PodFields) -> _header.PodFields:
    flags = (
        _windows_flags(pod.windows_options)
        | (_header.HAS_SYSCTLS if pod.has_sysctls else 0)
        | (0 if pod.os_name is None else _header.HAS_OS)
        | (0 if pod.required_terms is None else _header.HAS_REQUIRED_AFFINITY)
    )
    tolerations = list(pod.tolerations or ())
    return _header.PodFields(
        ctypes.sizeof(_header.PodFields),
        flags,
        *to_labels(pod.labels),
        *to_labels(pod.annotations),
        *to_texts(pod.owner_kinds, "owner_kinds"),
        *map(to_text, (pod.os_name, pod.node_name, pod.runtime_class_name)),
        *to_texts(pod.resource_names, "resource_names"),
        *to_labels(pod.node_selector),
        *_terms(pod.required_terms),
        *_terms(pod.preferred_terms),
        *to_records(_header.Label, tolerations, "key", "value"),
        *to_array([_container(container) for container in pod.containers or ()]),
        *to_records(_header.ImageVolume, pod.image_volumes, "name", "reference", "pull_policy"),
        to_records(_header.TolerationScope, tolerations, "operator", "effect")[0],
    )


def to_node_fields(name: str, node: NodeFields) -> _header.NodeFields:
    refuse_unknown(node, NodeFields)
    return _header.NodeFields(
        ctypes.sizeof(_header.NodeFields),
        bool(node.get("is_unschedulable")),
        *map(to_text, (name, node.get("operating_system"), node.get("kubelet_version"))),
        *to_labels(node.get("labels")),
        *map(to_text, (node.get("architecture"), node.get("kernel_version"))),
        *to_records(_header.Taint, node.get("taints"), "key", "value", "effect"),
    )
