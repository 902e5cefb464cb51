"""Callers' values, as the library takes them."""

from __future__ import annotations

import ctypes
import datetime
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, Union

from . import _header


class ClientObject(Protocol):
    """A model of the official Kubernetes client, or an object of its dynamic client."""

    def to_dict(self) -> Any: ...


Document = Union[str, bytes, bytearray, memoryview, Mapping[str, Any], Sequence[Any], ClientObject]
System = Literal["linux", "windows"]

SYSTEM_BITS: dict[System, int] = {"linux": _header.LINUX, "windows": _header.WINDOWS}


def _fields(model: Any) -> dict[str, object]:
    fields = ((wire_name, getattr(model, name)) for name, wire_name in model.attribute_map.items())
    return {wire_name: field for wire_name, field in fields if field is not None}


def _plain(value: Any) -> object:
    """What json.dumps() should write in place of a value that it does not know."""
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Sequence) and not isinstance(value, (bytes, bytearray, memoryview)):
        return list(value)
    if hasattr(type(value), "attribute_map"):
        return _fields(value)
    if hasattr(type(value), "to_dict"):
        return value.to_dict()
    found = type(value).__name__
    if found == "ResourceField":  # a dynamic client's, from before it had to_dict()
        return vars(value)
    raise TypeError(f"expected JSON text, a dict, a list or a Kubernetes object, found {found}")


def _with_kind(value: Any) -> object:
    """A model's kind is often unset, and a Node or a bare spec would pass for an empty pod."""
    if isinstance(value, (list, tuple)):
        return [_with_kind(item) for item in value]
    model = re.fullmatch(r"V1(\w+)", type(value).__name__)
    if not model or not type(value).__module__.startswith("kubernetes"):
        return value
    return {"kind": model[1].removesuffix("TemplateSpec"), **_fields(value)}


def _has_python_names(value: object) -> bool:
    """A model's to_dict() renames its fields, so that a pod would seem to ask for nothing."""
    if isinstance(value, (list, tuple)):
        return any(map(_has_python_names, value))
    if not isinstance(value, Mapping):
        return False
    return (
        "api_version" in value
        or "node_selector" in value
        or any(_has_python_names(value.get(key)) for key in ("spec", "items"))
    )


def counted(text: str) -> tuple[bytes, int]:
    # A lone surrogate is let through for the library to refuse, with its place.
    data = str.encode(text, "utf-8", "surrogatepass")
    return data, len(data)


def to_json(document: Document) -> tuple[bytes, int]:
    if isinstance(document, (bytes, bytearray, memoryview)):
        data = bytes(document)
        return data, len(data)
    if isinstance(document, str):
        return counted(document)
    if _has_python_names(document):
        raise TypeError(
            "this dict has snake_case field names: pass the client's object, not its to_dict()"
        )
    return counted(json.dumps(_with_kind(document), default=_plain, separators=(",", ":")))


def refuse_unknown(arguments: Iterable[str], known: type) -> None:
    """Nothing else holds keyword arguments to their TypedDict."""
    for name in arguments:
        if name not in known.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")


def to_system(system: System, argument: str) -> int:
    if system not in SYSTEM_BITS:
        raise ValueError(f"{argument} takes 'linux' or 'windows', not {system!r}")
    return SYSTEM_BITS[system]


def to_text(text: str | None) -> _header.Text:
    data = b"" if text is None else str.encode(text)
    return _header.Text(data, len(data))


def to_array(structs: Sequence[ctypes.Structure]) -> tuple[Any, int]:
    """A pointer and a count. The array keeps alive what its items point to."""
    return (type(structs[0]) * len(structs))(*structs) if structs else None, len(structs)


def to_records(struct: type[Any], items: Iterable[object] | None, *names: str) -> tuple[Any, int]:
    """to_array(), for a struct of strings alone, from each item's attributes of these names."""
    return to_array([struct(*(to_text(getattr(one, n)) for n in names)) for one in items or ()])


def to_texts(texts: Iterable[str] | None, argument: str) -> tuple[Any, int]:
    if isinstance(texts, str):
        raise TypeError(f"{argument} takes a list of strings, not one string")
    return to_array([to_text(text) for text in texts or ()])


def to_labels(labels: Mapping[str, str] | None) -> tuple[Any, int]:
    pairs = (labels or {}).items()
    return to_array([_header.Label(to_text(key), to_text(value)) for key, value in pairs])
