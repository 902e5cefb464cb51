"""Pods."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from typing import TYPE_CHECKING, Callable

from . import _abi, _header
from ._abi import lib, plain
from ._assessment import Assessment, copy_assessment
from ._errors import call, is_found
from ._fields import NodeFields, PodFields, to_node_fields, to_pod_fields
from ._images import ImageUse
from ._input import Document, to_json, to_text, to_texts
from ._options import Options, lent
from ._platforms import to_bits
from ._verdicts import BY_VALUE, Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack


def check(pod: Document, node: Document, **options: Unpack[Options]) -> Verdict:
    """Judges one Pod against one Node."""
    verdict = ctypes.c_uint8()
    documents = (*to_json(pod), *to_json(node))
    with lent(options) as struct:
        call(lib.osfilter_check, *documents, struct, verdict)
    return BY_VALUE[verdict.value]


class Pod:
    """A Pod or a pod template, digested once for any number of filter calls. See Options."""

    __slots__ = ("_handle",)

    def __init__(self, pod: Document, **options: Unpack[Options]) -> None:
        self._make(lib.osfilter_pod_parse, to_json(pod), options)

    @classmethod
    def from_fields(cls, fields: PodFields, **options: Unpack[Options]) -> Pod:
        """Pod() without the JSON."""
        pod = cls.__new__(cls)
        pod._make(lib.osfilter_pod_from_fields, [to_pod_fields(fields)], options)
        return pod

    def _make(self, function: Callable[..., int], pod: Iterable[object], options: Options) -> None:
        self._handle = _abi.Pod()
        with lent(options) as struct:
            call(function, *pod, struct, self._handle)

    def judge(self, **node: Unpack[NodeFields]) -> Verdict:
        """Judges one node that is in no set, from the fields that Nodes.put_fields() takes."""
        verdict = ctypes.c_uint8()
        call(lib.osfilter_pod_judge, self._handle, to_node_fields("", node), verdict)
        return BY_VALUE[verdict.value]

    @property
    def images(self) -> list[ImageUse]:
        """The images of containers, init containers and then volumes. Empty without `images=`."""
        uses: list[ImageUse] = []
        use = _header.ImageUse(ctypes.sizeof(_header.ImageUse))
        while is_found(lib.osfilter_pod_image(self._handle, len(uses), use)):
            uses.append(plain(ImageUse, use))
        return uses

    @property
    def missing_images(self) -> list[str]:
        """The images that the set lacked, each once. Fetch them, and make the Pod again."""
        return list(dict.fromkeys(use.image for use in self.images if use.is_missing))

    def assess(
        self,
        *,
        pod_path: str = "",
        ignored_rules: Iterable[str] = (),
        seen_running: Iterable[str] = (),
        seen_failing: Iterable[str] = (),
        has_marked_pin: bool = False,
    ) -> Assessment:
        """Holds the pod against the platforms and nodes of its options. See osfilter_context."""
        names = self.assess().platforms if seen_running or seen_failing else ()
        context = _header.Context(
            ctypes.sizeof(_header.Context),
            bool(has_marked_pin),
            to_text(pod_path),
            *to_texts(ignored_rules, "ignored_rules"),
            to_bits(names, seen_running),
            to_bits(names, seen_failing),
        )
        found = ctypes.POINTER(_header.Assessment)()
        call(lib.osfilter_pod_assess, self._handle, context, found)
        try:
            return copy_assessment(found[0], self.images)
        finally:
            lib.osfilter_assessment_free(found)
