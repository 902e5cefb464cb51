"""The platforms that a cluster has, or will have."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from . import _abi
from ._abi import lib, listed
from ._errors import call, is_found
from ._input import counted

if TYPE_CHECKING:
    from ._nodes import Nodes


def named(names: Iterable[str], bits: int) -> frozenset[str]:
    """An osfilter_platform_set, given the names of its list."""
    return frozenset(name for index, name in enumerate(names) if bits >> index & 1)


class Platforms:
    """A list such as "linux/amd64,windows/amd64:10.0.20348", from that text or from its entries.

    Iterating gives each platform's name, with its build if it is Windows. It never changes.
    """

    __slots__ = ("_handle", "_names")

    def __init__(self, platforms: str | Iterable[str]) -> None:
        text = platforms if isinstance(platforms, str) else ",".join(platforms)
        handle = _abi.Platforms()
        call(lib.osfilter_platforms_parse, *counted(text), handle)
        self._own(handle)

    @classmethod
    def from_nodes(cls, nodes: Nodes) -> Platforms:
        """Those of these nodes, sorted. A node of unknown OS or architecture is left out."""
        platforms, handle = cls.__new__(cls), _abi.Platforms()
        with nodes._lock:
            call(lib.osfilter_platforms_from_nodes, nodes._handle, handle)
        platforms._own(handle)
        return platforms

    def _own(self, handle: _abi.Platforms) -> None:
        self._handle = handle
        self._names = tuple(listed(lib.osfilter_platforms_name, handle))

    def find(self, nodes: Nodes, index: int) -> frozenset[str]:
        """A node's platform if it is listed, or each listed build where its own is unknown.

        Raises Error if the node's OS or architecture is unknown.
        """
        bits = ctypes.c_uint64()
        with nodes._lock:
            node = nodes._position(index)
            status = lib.osfilter_platforms_find(self._handle, nodes._handle, node, bits)
        return named(self, bits.value) if is_found(status) else frozenset()

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __eq__(self, other: object) -> bool:
        return self._names == other._names if isinstance(other, Platforms) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._names)

    def __reduce__(self) -> tuple[type[Platforms], tuple[str]]:
        return type(self), (str(self),)

    def __str__(self) -> str:
        return ",".join(self._names)

    def __repr__(self) -> str:
        return f"Platforms({str(self)!r})"
