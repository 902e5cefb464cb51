"""One verdict, and a verdict for each node."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Callable, overload

from . import _header
from ._abi import Code, lib, string


class Verdict(Code):
    """FITS accepts a node, and it alone is true. Every other value, future ones too, rejects."""

    FITS = _header.FITS
    SYSCTL_FORBIDDEN = _header.SYSCTL_FORBIDDEN
    POD_LABEL_MISMATCH = _header.POD_LABEL_MISMATCH
    POD_OS_MISMATCH = _header.POD_OS_MISMATCH
    NODE_AFFINITY = _header.NODE_AFFINITY
    POD_LEVEL_RESOURCES = _header.POD_LEVEL_RESOURCES
    ASSUMED_OS_MISMATCH = _header.ASSUMED_OS_MISMATCH
    NODE_OS_UNKNOWN = _header.NODE_OS_UNKNOWN
    IMAGE_OS_MISMATCH = _header.IMAGE_OS_MISMATCH
    IMAGE_ARCH_MISMATCH = _header.IMAGE_ARCH_MISMATCH
    IMAGE_BUILD_MISMATCH = _header.IMAGE_BUILD_MISMATCH

    @property
    def fits(self) -> bool:
        return self is Verdict.FITS

    @property
    def reason(self) -> str:
        """One stable word, the kubelet's own where it has one, such as "PodOSNotSupported"."""
        return string(lib.osfilter_verdict_reason(self))

    @property
    def message(self) -> str:
        """Words that follow a count, as in "node(s) didn't match the pod's spec.os.name"."""
        return string(lib.osfilter_verdict_message(self))

    def __bool__(self) -> bool:
        return self.fits

    def __str__(self) -> str:
        return self.reason

    def __format__(self, spec: str) -> str:
        return format(self.reason, spec)


BY_VALUE = tuple(map(Verdict, range(256)))
_FITS_BY_VALUE = bytes(verdict.fits for verdict in BY_VALUE)


class Verdicts(Sequence[Verdict]):
    """What Nodes.filter() returns: a byte for each node, in the set's order.

    `verdicts["name"]` is the verdict on the node of that name, or on the last of several.
    Later updates to the set change neither the verdicts nor the names that go with them.
    """

    __slots__ = ("_by_name", "_names", "_values")

    def __init__(self, values: bytes, names: Callable[[], Sequence[str]]) -> None:
        self._values = values
        self._names = names
        self._by_name: dict[str, Verdict] | None = None

    def _named(self) -> dict[str, Verdict]:
        if self._by_name is None:
            self._by_name = {name: verdict for name, verdict in self.items() if name}
        return self._by_name

    def items(self) -> Iterator[tuple[str, Verdict]]:
        """Each node's name, with its verdict."""
        return zip(self._names(), self)

    def fitting(self) -> list[str]:
        """The names of the nodes that the pod fits."""
        return list(compress(self._names(), self._values.translate(_FITS_BY_VALUE)))

    def count(self, value: object) -> int:
        return self._values.count(BY_VALUE.index(value)) if value in BY_VALUE else 0

    def __contains__(self, value: object) -> bool:
        return value in self._named() if isinstance(value, str) else self.count(value) > 0

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[Verdict]:
        return map(BY_VALUE.__getitem__, self._values)

    @overload
    def __getitem__(self, index: int | str) -> Verdict: ...
    @overload
    def __getitem__(self, index: slice) -> list[Verdict]: ...
    def __getitem__(self, index: int | str | slice) -> Verdict | list[Verdict]:
        if isinstance(index, str):
            return self._named()[index]
        if isinstance(index, slice):
            return [BY_VALUE[value] for value in self._values[index]]
        return BY_VALUE[self._values[index]]

    def __bytes__(self) -> bytes:
        return self._values

    def __repr__(self) -> str:
        return f"<Verdicts: {self.count(Verdict.FITS)} of {len(self)} nodes fit>"
