"""The platforms that a cluster has, or will have."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Callable

from . import _abi, _header
from ._abi import lib, listed
from ._errors import call, is_found, require
from ._input import System, counted, to_system

if TYPE_CHECKING:
    from ._nodes import Nodes


@lru_cache(maxsize=1024)
def named(names: tuple[str, ...], bits: int) -> frozenset[str]:
    """An osfilter_platform_set, given the names of its list."""
    return frozenset(name for index, name in enumerate(names) if bits >> index & 1)


def to_bits(names: Sequence[str], chosen: Iterable[str]) -> int:
    """The reverse of named()."""
    bits = 0
    for name in [chosen] if isinstance(chosen, str) else chosen:
        if name not in names:
            raise ValueError(f"{name!r} is not among the platforms {','.join(names)}")
        bits |= 1 << names.index(name)
    return bits


def _joined(entries: str | Iterable[str]) -> str:
    return entries if isinstance(entries, str) else ",".join(entries)


class Platforms:
    """A list such as "linux/amd64,windows/amd64:10.0.20348", from that text or from its entries.

    Iterating gives each platform's name, with its build if it is Windows. It never changes.
    Lists with the same names are equal, even if one is assumed or has the entry `nodes`.
    """

    __slots__ = ("_handle", "_names", "_recipe")
    _recipe: tuple[Any, ...]  # how to make it again, which its names alone do not say

    def __init__(self, platforms: str | Iterable[str]) -> None:
        text = _joined(platforms)
        self._make(lib.osfilter_platforms_parse, *counted(text))._recipe = type(self), (text,)

    @classmethod
    def expand(cls, platforms: str | Iterable[str], of_nodes: Platforms | None) -> Platforms:
        """Platforms(), where the entry `nodes` stands for `of_nodes`, or for no platform."""
        text, handle = _joined(platforms), None if of_nodes is None else of_nodes._handle
        made = cls.__new__(cls)._make(lib.osfilter_platforms_expand, *counted(text), handle)
        made._recipe = cls.expand, (text, of_nodes)
        return made

    @classmethod
    def from_nodes(cls, nodes: Nodes) -> Platforms:
        """Those of these nodes, sorted. A node of unknown OS or architecture is left out."""
        with nodes._lock:
            return cls.__new__(cls)._make(lib.osfilter_platforms_from_nodes, nodes._handle)

    @classmethod
    def assume(cls) -> Platforms:
        """The list for a cluster of which nothing is known."""
        made = cls.__new__(cls)._make(lib.osfilter_platforms_assume)
        made._recipe = cls.assume, ()
        return made

    def _make(self, function: Callable[..., int], *arguments: object) -> Platforms:
        self._handle = _abi.Platforms()
        call(function, *arguments, self._handle)
        self._names = tuple(listed(lib.osfilter_platforms_name, self._handle))
        return self

    def of(self, system: System) -> frozenset[str]:
        """Those of one system."""
        bits = lib.osfilter_platforms_of(self._handle, to_system(system, "system"))
        return named(self._names, bits)

    def describe(self, names: Iterable[str]) -> str:
        """Some of the list for people, as in "linux/arm64 and windows/amd64"."""
        words = ctypes.create_string_buffer(_header.PLATFORM_WORDS)
        bits = to_bits(self._names, names)
        require(lib.osfilter_platforms_describe(self._handle, bits, words, len(words)))
        return words.value.decode()

    def find(self, nodes: Nodes, index: int) -> frozenset[str]:
        """A node's platform if it is listed, or each listed build where its own is unknown.

        Raises Error if the node's OS or architecture is unknown.
        """
        bits = ctypes.c_uint64()
        with nodes._lock:
            node = nodes._position(index)
            status = lib.osfilter_platforms_find(self._handle, nodes._handle, node, bits)
        return named(self._names, bits.value) if is_found(status) else frozenset()

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __eq__(self, other: object) -> bool:
        return self._names == other._names if isinstance(other, Platforms) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._names)

    def __reduce__(self) -> tuple[Any, ...]:
        # A list from from_nodes() has no recipe, and is what the entry `nodes` gives.
        return getattr(self, "_recipe", None) or (self.expand, ("nodes", Platforms(self)))

    def __str__(self) -> str:
        return ",".join(self._names)

    def __repr__(self) -> str:
        return f"Platforms({str(self)!r})"
