"""The keyword arguments of every call that reads a pod."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _abi, _header
from ._abi import lib
from ._errors import call
from ._input import System, refuse_unknown, to_array, to_labels, to_system, to_text, to_texts

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._images import Images
    from ._nodes import Nodes
    from ._platforms import Platforms

ReadAs = Literal["daemon-set-template", "unbound"]

_READ_AS = {
    None: 0,
    "daemon-set-template": _header.AS_DAEMON_SET_TEMPLATE,
    "unbound": _header.AS_UNBOUND,
}


class ExtenderOptions(TypedDict, total=False):
    """All but `nodes`, `destination` and `tolerated_architectures`, on which no verdict depends."""

    default_os: System | None
    """The system to assume for a pod that says nothing of its own."""
    neutral_labels: Iterable[str]
    """Selecting on a label stops that guess, unless its key is among these."""
    images: Images | None
    """What is known of images. With None, they are neither judged nor listed."""
    runtime_classes: Mapping[str, Mapping[str, str]] | None
    """Each class's scheduling.nodeSelector by its name, for a pod that is not yet admitted."""
    read_as: ReadAs | None
    """For a Pod: to read it as a DaemonSet's template, or as it was before it had a node."""
    platforms: Platforms | None
    """Those that the cluster has or will have. With None, Platforms.assume()'s."""
    namespace_selector: str | None
    """The namespace's node selector, as "KEY=V,KEY=V", for a pod that is not yet admitted."""
    trust_single_manifests: bool
    """Believe a single manifest's architecture, without the doubts "label" and "nodes"."""
    is_manifest: bool
    """The pod is not yet admitted, so a RuntimeClass that is not given may select anything."""
    has_skip_label: bool
    """The pod's workload has the label osfilter/skip, which then counts as the pod's."""
    skipped_images: Iterable[str]
    """Globs for the images that are neither listed as missing nor judged."""


class Options(ExtenderOptions, total=False):
    """The keyword arguments of every call that reads a pod. See osfilter_options."""

    nodes: Nodes | None
    """The cluster's, from Nodes(detailed=True). They settle doubts about images."""
    destination: Platforms | None
    """A list of one platform. An assessment then says whether the pod can move there."""
    tolerated_architectures: Iterable[str]
    """For admission: a Pod tolerates the taint of each that all its images are known to run on."""


def _handle(value: Any, kind: type[_abi.Handle]) -> Any:
    if value is not None and not isinstance(getattr(value, "_handle", None), kind):
        name, found = kind.__name__, type(value).__name__
        raise TypeError(f"{name.lower()} takes an osfilter.{name}, not a {found}")
    return None if value is None else value._handle


@contextmanager
def lent(options: Mapping[str, Any]) -> Iterator[_header.Options]:
    """The struct, while the sets that it points to are locked."""
    refuse_unknown(options, Options)
    default_os, read_as = options.get("default_os"), options.get("read_as")
    images, nodes = options.get("images"), options.get("nodes")
    if read_as not in _READ_AS:
        raise ValueError(f"read_as takes 'daemon-set-template', 'unbound' or None, not {read_as!r}")
    classes = (options.get("runtime_classes") or {}).items()
    struct = _header.Options(
        ctypes.sizeof(_header.Options),
        0 if default_os is None else to_system(default_os, "default_os"),
        *to_texts(options.get("neutral_labels"), "neutral_labels"),
        _handle(images, _abi.Images),
        bool(options.get("trust_single_manifests")),
        _READ_AS[read_as],
        _handle(options.get("platforms"), _abi.Platforms),
        _handle(nodes, _abi.Nodes),
        *to_array([_header.RuntimeClass(to_text(name), *to_labels(own)) for name, own in classes]),
        to_text(options.get("namespace_selector")),
        bool(options.get("is_manifest")),
        bool(options.get("has_skip_label")),
        *to_texts(options.get("skipped_images"), "skipped_images"),
        _handle(options.get("destination"), _abi.Platforms),
        *to_texts(options.get("tolerated_architectures"), "tolerated_architectures"),
    )
    with getattr(nodes, "_lock", nullcontext()), getattr(images, "_lock", nullcontext()):
        yield struct


def check_options(**options: Unpack[Options]) -> None:
    """Raises what every call that takes these options would."""
    with lent(options) as struct:
        call(lib.osfilter_options_check, struct)
