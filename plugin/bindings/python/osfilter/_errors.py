"""The library's failures, as exceptions."""

from __future__ import annotations

from typing import Callable

from . import _abi, _header
from ._abi import Status, lib


class Error(ValueError):
    """What the library refused, and why.

    `path` names the field at fault, as in items[2].metadata.name, or is empty. `offset` counts
    bytes from the start of the JSON.
    """

    def __init__(self, status: Status, message: str, path: str = "", offset: int = 0) -> None:
        super().__init__(status, message, path, offset)
        self.status = status
        self.message = message
        self.path = path
        self.offset = offset

    def __str__(self) -> str:
        place = f"{self.path}: " if self.path else ""
        byte = f" (at byte {self.offset})" if self.status == Status.SYNTAX else ""
        return f"{place}{self.message}{byte}"


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a function whose last argument is an osfilter_error."""
    error = _header.Error()
    if function(*arguments, error) != _header.OK:
        raise Error(Status(error.status), error.message.decode(), error.path.decode(), error.offset)


def require(status: int) -> None:
    """For the functions that give a status alone."""
    if status != _header.OK:
        raise Error(Status(status), _abi.string(lib.osfilter_status_message(status)))


def is_found(status: int) -> bool:
    """require(), for the functions that look something up."""
    if status == Status.NOT_FOUND:
        return False
    require(status)
    return True
