"""The keyword arguments of every call that reads a pod."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Literal, TypedDict

from . import _header
from ._images import Images
from ._input import SYSTEM_BITS, System, to_array, to_labels, to_text, to_texts
from ._platforms import Platforms

ReadAs = Literal["daemon-set-template", "unbound"]

_READ_AS = {
    None: 0,
    "daemon-set-template": _header.AS_DAEMON_SET_TEMPLATE,
    "unbound": _header.AS_UNBOUND,
}


class Options(TypedDict, total=False):
    """The keyword arguments of every call that reads a pod. See osfilter_options."""

    default_os: System | None
    """The system to assume for a pod that says nothing of its own."""
    neutral_labels: Iterable[str]
    """Selecting on a label stops that guess, unless its key is among these."""
    images: Images | None
    """What is known of images. With None, they are neither judged nor listed."""
    architectures: Iterable[str]
    """Those that the cluster has, such as "amd64", for assessments and patches."""
    runtime_classes: Mapping[str, Mapping[str, str]] | None
    """Each class's scheduling.nodeSelector by its name, for a pod that is not yet admitted."""
    read_as: ReadAs | None
    """For a Pod: to read it as a DaemonSet's template, or as it was before it had a node."""
    platforms: Platforms | None
    """Those that the cluster has or will have, in place of `architectures`."""
    namespace_selector: str | None
    """The namespace's node selector, as "KEY=V,KEY=V", for a pod that is not yet admitted."""
    trust_single_manifests: bool
    """Believe a single manifest's architecture, whatever labels the pod selects on."""


def to_options(
    *,
    default_os: System | None = None,
    neutral_labels: Iterable[str] = (),
    images: Images | None = None,
    architectures: Iterable[str] = (),
    runtime_classes: Mapping[str, Mapping[str, str]] | None = None,
    read_as: ReadAs | None = None,
    platforms: Platforms | None = None,
    namespace_selector: str | None = None,
    trust_single_manifests: bool = False,
) -> tuple[_header.Options, AbstractContextManager[object]]:
    """The struct, and the lock to hold while the library reads it."""
    if default_os is not None and default_os not in SYSTEM_BITS:
        raise ValueError(f"default_os takes 'linux', 'windows' or None, not {default_os!r}")
    if read_as not in _READ_AS:
        raise ValueError(f"read_as takes 'daemon-set-template', 'unbound' or None, not {read_as!r}")
    if images is not None and not isinstance(images, Images):
        raise TypeError(f"images takes an osfilter.Images, not a {type(images).__name__}")
    if platforms is not None and not isinstance(platforms, Platforms):
        raise TypeError(f"platforms takes an osfilter.Platforms, not a {type(platforms).__name__}")

    classes = [
        _header.RuntimeClass(to_text(name), *to_labels(selector))
        for name, selector in (runtime_classes or {}).items()
    ]
    options = _header.Options(
        ctypes.sizeof(_header.Options),
        SYSTEM_BITS[default_os] if default_os else 0,
        *to_texts(neutral_labels, "neutral_labels"),
        None if images is None else images._handle,
        *to_texts(architectures, "architectures"),
        *to_array(classes),
        _READ_AS[read_as],
        platforms=None if platforms is None else platforms._handle,
        namespace_selector=to_text(namespace_selector or ""),
        trust_single_manifests=bool(trust_single_manifests),
    )
    return options, nullcontext() if images is None else images._lock
