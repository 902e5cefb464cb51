"""Pods."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from dataclasses import dataclass

from . import _abi
from ._abi import lib
from ._errors import call, require
from ._input import SYSTEM_BITS, Document, System, to_json, to_options
from ._verdicts import BY_VALUE, Verdict


def check(
    pod: Document,
    node: Document,
    *,
    default_os: System | None = None,
    neutral_labels: Iterable[str] = (),
) -> Verdict:
    """Judges one Pod against one Node. The options are those of Pod."""
    verdict = ctypes.c_uint8()
    options = to_options(default_os, neutral_labels)
    call(lib.osfilter_check, *to_json(pod), *to_json(node), options, verdict)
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


def _systems(bits: int) -> frozenset[System]:
    return frozenset(system for system, bit in SYSTEM_BITS.items() if bits & bit)


def _one_system(bits: int) -> System | None:
    return next(iter(_systems(bits)), None)


def _optional(returned: bytes | None) -> str | None:
    return None if returned is None else returned.decode()


class Pod:
    """A Pod or a pod template, digested once for any number of filter calls.

    `default_os` is the system to assume if the pod says nothing of its own. Selecting on a label
    stops that guess, unless its key is among `neutral_labels`.
    """

    __slots__ = ("_handle",)

    def __init__(
        self,
        pod: Document,
        *,
        default_os: System | None = None,
        neutral_labels: Iterable[str] = (),
    ) -> None:
        handle = _abi.Pod()
        call(lib.osfilter_pod_parse, *to_json(pod), to_options(default_os, neutral_labels), handle)
        self._handle = handle

    def assess(self) -> Assessment:
        found = _abi.Assessment(ctypes.sizeof(_abi.Assessment))
        require(lib.osfilter_pod_assess(self._handle, found))
        return Assessment(
            admitted=_systems(found.admitted),
            schedulable=_systems(found.schedulable),
            guessed=_one_system(found.guessed),
            pin=_one_system(found.pin),
            selects_os=bool(found.selects_os),
            linux_ruled_out_by=_optional(found.linux_ruled_out_by),
            windows_ruled_out_by=_optional(found.windows_ruled_out_by),
            guess_cause=found.guess_cause.decode(),
            pin_reason=_optional(found.pin_reason),
        )
