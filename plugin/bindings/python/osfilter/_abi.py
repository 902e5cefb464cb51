"""The library, loaded, and what owns its objects and reads its strings."""

from __future__ import annotations

import ctypes
import dataclasses
import enum
import os
from ctypes import c_size_t, c_void_p
from pathlib import Path
from typing import Any, Callable, ClassVar, TypeVar

from . import _header
from ._header import ABI_MAJOR, ABI_MINOR

T = TypeVar("T")


class Code(enum.IntEnum):
    """Numbers to which a later library may add."""

    @classmethod
    def _missing_(cls, value: object) -> Code | None:
        if not isinstance(value, int):
            return None
        code = int.__new__(cls, value)
        code._name_, code._value_ = f"UNKNOWN_{value}", value
        return code


class Status(Code):
    """Why a call failed."""

    ARGUMENT = _header.ERROR_ARGUMENT
    MEMORY = _header.ERROR_MEMORY
    SYNTAX = _header.ERROR_SYNTAX
    FIELD = _header.ERROR_FIELD
    KIND = _header.ERROR_KIND
    LIMIT = _header.ERROR_LIMIT
    CAPACITY = _header.ERROR_CAPACITY
    NOT_FOUND = _header.ERROR_NOT_FOUND
    NO_NODES = _header.ERROR_NO_NODES


def _open() -> ctypes.CDLL:
    chosen = os.environ.get("OSFILTER_PLUGIN")
    path = Path(chosen).absolute() if chosen else Path(__file__).with_name("libosfilter.so.2")
    try:
        library = ctypes.CDLL(str(path))
        major, minor = divmod(library.osfilter_abi_version(), 1 << 16)
    except (OSError, AttributeError) as fault:
        raise ImportError(
            f"cannot load libosfilter: {fault}; install this package with pip, "
            "or name the library with OSFILTER_PLUGIN"
        ) from None
    if major != ABI_MAJOR or minor < ABI_MINOR:
        raise ImportError(
            f"{path} has ABI {major}.{minor}, and this package needs "
            f"{ABI_MAJOR}.{ABI_MINOR} or a later {ABI_MAJOR}.x"
        )
    return library


lib = _open()


class Handle(c_void_p):
    """Owns an object of the library's. Nothing else frees it, so no use can follow that."""

    _free: ClassVar[Callable[[Handle], None]]

    def __del__(self) -> None:
        type(self)._free(self)


class Pod(Handle, _header.Pod):
    _free = lib.osfilter_pod_free


class Nodes(Handle, _header.Nodes):
    _free = lib.osfilter_nodes_free


class Images(Handle, _header.Images):
    _free = lib.osfilter_images_free


class Platforms(Handle, _header.Platforms):
    _free = lib.osfilter_platforms_free


class Reply(Handle, _header.Reply):
    _free = lib.osfilter_reply_free


# ctypes is quickest with an argument of the very class that a signature names.
_OWNERS = {_header.Pod: Pod, _header.Nodes: Nodes}
for _name, (_result, *_taken) in _header.SIGNATURES.items():
    _function = getattr(lib, _name)
    _function.restype, _function.argtypes = _result, [_OWNERS.get(one, one) for one in _taken]


def string(returned: bytes) -> str:
    return returned.decode()


def copied(text: _header.Text) -> str:
    """Reading `data` would look for a terminator, which a Text need not have."""
    return ctypes.string_at(c_void_p.from_buffer(text), text.len).decode()


def plain(kind: type[T], struct: ctypes.Structure, **given: object) -> T:
    """Fills a dataclass. A string or a truth value comes from the struct's field of its name."""
    for field in dataclasses.fields(kind):  # type: ignore[arg-type]
        if field.name not in given:
            value = getattr(struct, field.name)
            if isinstance(value, _header.Text):
                value = copied(value)
            elif isinstance(value, bytes):
                value = value.decode()
            given[field.name] = bool(value) if isinstance(value, int) else value
    return kind(**given)


def sized(function: Callable[..., Any], *arguments: object) -> bytes:
    """Calls a function that returns a string and gives its length through its last argument."""
    length = c_size_t()
    start = function(*arguments, length)
    return bytes(start[: length.value])


def listed(function: Callable[..., Any], handle: c_void_p) -> list[str]:
    """Calls a function that returns a string for each index, and NULL past the last."""
    strings: list[str] = []
    length = c_size_t()
    while start := function(handle, len(strings), length):
        strings.append(start[: length.value].decode())
    return strings


def abi_version() -> tuple[int, int]:
    """The major and minor version of the library's ABI."""
    return divmod(int(lib.osfilter_abi_version()), 1 << 16)


def vector_path() -> str:
    """The instructions that the hot path uses on this processor, such as "avx2"."""
    return string(lib.osfilter_vector_path())
