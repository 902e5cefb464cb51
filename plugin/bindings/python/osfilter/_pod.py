"""Pods."""

from __future__ import annotations

import ctypes
import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Callable

from . import _abi, _header
from ._abi import lib
from ._errors import call, is_found, require
from ._fields import PodFields, to_node_fields, to_pod_fields
from ._input import SYSTEM_BITS, Document, System, to_json
from ._options import Options, to_options
from ._platforms import named
from ._verdicts import BY_VALUE, Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack


def check(pod: Document, node: Document, **options: Unpack[Options]) -> Verdict:
    """Judges one Pod against one Node."""
    verdict = ctypes.c_uint8()
    documents = (*to_json(pod), *to_json(node))
    lent, images_lock = to_options(**options)
    with images_lock:
        call(lib.osfilter_check, *documents, lent, verdict)
    return BY_VALUE[verdict.value]


@dataclass(frozen=True)
class Assessment:
    """Where a pod can run, judged with no nodes at hand. See osfilter_assessment."""

    admitted: frozenset[System]
    schedulable: frozenset[System]
    guessed: System | None
    pin: System | None
    selects_os: bool
    linux_ruled_out_by: str | None
    windows_ruled_out_by: str | None
    guess_cause: str
    pin_reason: str | None

    @property
    def runs_on(self) -> frozenset[System]:
        return self.admitted & self.schedulable


@dataclass(frozen=True)
class ImageUse:
    """One container's or volume's image, and what was known of it when the pod was made."""

    container: str
    image: str
    built_for: str
    error: str
    is_missing: bool
    doubt: str = ""
    """Why a single manifest's architecture is not believed: "selection", "name" or "label"."""
    doubt_detail: str = ""
    is_volume: bool = False
    platforms_unfit: frozenset[str] = frozenset()
    platforms_doubted: frozenset[str] = frozenset()


@dataclass(frozen=True)
class FullAssessment(Assessment):
    """An Assessment with the fields since ABI 1.1. Later versions may add more at the end."""

    finding: str | None
    image_finding: str | None
    left_alone: str | None
    other_label: str | None
    contested_label: str | None
    unknown_os: str | None
    windows_hint: str | None
    has_skip_label: bool
    ruled_out_by_images: frozenset[System]
    unfit_image: ImageUse | None
    excluded: str
    platforms_schedulable: frozenset[str] = frozenset()
    platforms_admitted: frozenset[str] = frozenset()
    platforms_fitting: frozenset[str] = frozenset()
    platforms_left: frozenset[str] = frozenset()
    pin_architecture: str | None = None
    needs_choice: bool = False
    doubtful_image: ImageUse | None = None


def _systems(bits: int) -> frozenset[System]:
    return frozenset(system for system, bit in SYSTEM_BITS.items() if bits & bit)


def _one_system(bits: int) -> System | None:
    return next(iter(_systems(bits)), None)


def _optional(returned: bytes | None) -> str | None:
    return None if returned is None else returned.decode()


def _image_use(use: _header.ImageUse, platforms: Iterable[str]) -> ImageUse:
    return ImageUse(
        container=use.container.decode(),
        image=use.image.decode(),
        built_for=use.built_for.decode(),
        error=use.error.decode(),
        is_missing=bool(use.is_missing),
        doubt=use.doubt.decode(),
        doubt_detail=use.doubt_detail.decode(),
        is_volume=bool(use.is_volume),
        platforms_unfit=named(platforms, use.platforms_unfit),
        platforms_doubted=named(platforms, use.platforms_doubted),
    )


class Pod:
    """A Pod or a pod template, digested once for any number of filter calls. See Options."""

    __slots__ = ("_handle", "_platforms")

    def __init__(self, pod: Document, **options: Unpack[Options]) -> None:
        self._make(lib.osfilter_pod_parse, to_json(pod), options)

    @classmethod
    def from_fields(cls, fields: PodFields, **options: Unpack[Options]) -> Pod:
        """Pod() without the JSON."""
        pod = cls.__new__(cls)
        pod._make(lib.osfilter_pod_from_fields, [to_pod_fields(fields)], options)
        return pod

    def _make(self, function: Callable[..., int], pod: Iterable[object], options: Options) -> None:
        handle = _abi.Pod()
        lent, images_lock = to_options(**options)
        with images_lock:
            call(function, *pod, lent, handle)
        self._handle = handle
        self._platforms = options.get("platforms") or ()

    def judge(
        self,
        *,
        operating_system: str | None = None,
        kubelet_version: str | None = None,
        labels: Mapping[str, str] | None = None,
        architecture: str | None = None,
        kernel_version: str | None = None,
    ) -> Verdict:
        """Judges one node that is in no set, from the fields that Nodes.put_fields() takes."""
        verdict = ctypes.c_uint8()
        node = to_node_fields(
            labels,
            operating_system=operating_system,
            kubelet_version=kubelet_version,
            architecture=architecture,
            kernel_version=kernel_version,
        )
        call(lib.osfilter_pod_judge, self._handle, node, verdict)
        return BY_VALUE[verdict.value]

    @property
    def images(self) -> list[ImageUse]:
        """The images of containers, init containers and then volumes. Empty without `images=`."""
        uses: list[ImageUse] = []
        use = _header.ImageUse(ctypes.sizeof(_header.ImageUse))
        while is_found(lib.osfilter_pod_image(self._handle, len(uses), use)):
            uses.append(_image_use(use, self._platforms))
        return uses

    @property
    def missing_images(self) -> list[str]:
        """The images that the set lacked, each once. Fetch them, and make the Pod again."""
        return list(dict.fromkeys(use.image for use in self.images if use.is_missing))

    def assess(self) -> Assessment:
        """Judges the pod with no nodes at hand."""
        full = self.full_assess()
        return Assessment(*(getattr(full, field.name) for field in dataclasses.fields(Assessment)))

    def full_assess(self) -> FullAssessment:
        """assess(), with findings and what the images show."""
        found = _header.Assessment(ctypes.sizeof(_header.Assessment))
        require(lib.osfilter_pod_assess(self._handle, found))
        return FullAssessment(
            admitted=_systems(found.admitted),
            schedulable=_systems(found.schedulable),
            guessed=_one_system(found.guessed),
            pin=_one_system(found.pin),
            selects_os=bool(found.selects_os),
            linux_ruled_out_by=_optional(found.linux_ruled_out_by),
            windows_ruled_out_by=_optional(found.windows_ruled_out_by),
            guess_cause=found.guess_cause.decode(),
            pin_reason=_optional(found.pin_reason),
            finding=_optional(found.finding),
            image_finding=_optional(found.image_finding),
            left_alone=_optional(found.left_alone),
            other_label=_optional(found.other_label),
            contested_label=_optional(found.contested_label),
            unknown_os=_optional(found.unknown_os),
            windows_hint=_optional(found.windows_hint),
            has_skip_label=bool(found.has_skip_label),
            ruled_out_by_images=_systems(found.ruled_out_by_images),
            unfit_image=self.images[found.unfit_image] if found.image_finding else None,
            excluded=found.excluded.decode(),
            platforms_schedulable=named(self._platforms, found.platforms_schedulable),
            platforms_admitted=named(self._platforms, found.platforms_admitted),
            platforms_fitting=named(self._platforms, found.platforms_fitting),
            platforms_left=named(self._platforms, found.platforms_left),
            pin_architecture=_optional(found.pin_architecture),
            needs_choice=bool(found.needs_choice),
            doubtful_image=self.images[found.doubtful_image] if found.has_doubtful_image else None,
        )
