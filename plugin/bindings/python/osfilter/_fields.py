"""Pods and nodes as a program with typed objects holds them."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from . import _header
from ._input import to_array, to_labels, to_text, to_texts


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
    return _header.Container(
        _windows_flags(container.windows_options),
        0,
        to_text(container.name or ""),
        to_text(container.image or ""),
        to_text(container.image_pull_policy or ""),
        *to_texts(container.command, "command"),
    )


def _image_volume(volume: ImageVolume) -> _header.ImageVolume:
    texts = (volume.name, volume.reference, volume.pull_policy)
    return _header.ImageVolume(*(to_text(text or "") for text in texts))


def to_pod_fields(pod: PodFields) -> _header.PodFields:
    flags = (
        _windows_flags(pod.windows_options)
        | (_header.HAS_SYSCTLS if pod.has_sysctls else 0)
        | (0 if pod.os_name is None else _header.HAS_OS)
        | (0 if pod.required_terms is None else _header.HAS_REQUIRED_AFFINITY)
    )
    tolerations = [
        _header.Label(to_text(toleration.key or ""), to_text(toleration.value or ""))
        for toleration in pod.tolerations or ()
    ]
    return _header.PodFields(
        ctypes.sizeof(_header.PodFields),
        flags,
        *to_labels(pod.labels),
        *to_labels(pod.annotations),
        *to_texts(pod.owner_kinds, "owner_kinds"),
        to_text(pod.os_name or ""),
        to_text(pod.node_name or ""),
        to_text(pod.runtime_class_name or ""),
        *to_texts(pod.resource_names, "resource_names"),
        *to_labels(pod.node_selector),
        *_terms(pod.required_terms),
        *_terms(pod.preferred_terms),
        *to_array(tolerations),
        *to_array([_container(container) for container in pod.containers or ()]),
        *to_array([_image_volume(volume) for volume in pod.image_volumes or ()]),
    )


def to_node_fields(labels: Mapping[str, str] | None, **texts: str | None) -> _header.NodeFields:
    array, count = to_labels(labels)
    return _header.NodeFields(
        size=ctypes.sizeof(_header.NodeFields),
        labels=array,
        label_count=count,
        **{field: to_text(text or "") for field, text in texts.items()},
    )
