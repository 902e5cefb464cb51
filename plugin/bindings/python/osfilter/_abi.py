"""osfilter.h in ctypes, and the library that implements it."""

from __future__ import annotations

import ctypes
import enum
import os
from ctypes import (
    POINTER,
    c_char,
    c_char_p,
    c_int32,
    c_size_t,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any, Callable, ClassVar

ABI_MAJOR, ABI_MINOR = 1, 1
OK = 0
LINUX, WINDOWS = 1, 2
AS_DAEMON_SET_TEMPLATE, AS_UNBOUND = 1, 2
HAS_WINDOWS_OPTIONS, HAS_HOST_PROCESS, HAS_SYSCTLS, HAS_OS, HAS_REQUIRED_AFFINITY = 1, 2, 4, 8, 16
DRY_RUN, DENY_CONFLICTS, STOP_FOR_IMAGES = 1, 2, 4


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

    ARGUMENT = 1
    MEMORY = 2
    SYNTAX = 3
    FIELD = 4
    KIND = 5
    LIMIT = 6
    CAPACITY = 7
    NOT_FOUND = 8
    NO_NODES = 9


class Error(ctypes.Structure):
    _fields_ = (
        ("offset", c_uint64),
        ("status", c_int32),
        ("path", c_char * 140),
        ("message", c_char * 104),
    )


class Text(ctypes.Structure):
    _fields_ = (("data", c_char_p), ("len", c_size_t))

    def decode(self) -> str:
        """Reading `data` would look for a terminator, which a Text need not have."""
        return ctypes.string_at(c_void_p.from_buffer(self), self.len).decode()


class Label(ctypes.Structure):
    _fields_ = (("key", Text), ("value", Text))


class RuntimeClass(ctypes.Structure):
    _fields_ = (
        ("name", Text),
        ("node_selector", POINTER(Label)),
        ("node_selector_count", c_size_t),
    )


class Options(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("default_os", c_uint32),
        ("neutral_labels", POINTER(Text)),
        ("neutral_label_count", c_size_t),
        ("images", c_void_p),
        ("architectures", POINTER(Text)),
        ("architecture_count", c_size_t),
        ("runtime_classes", POINTER(RuntimeClass)),
        ("runtime_class_count", c_size_t),
        ("read_as", c_uint32),
        ("reserved", c_uint32),
    )


class Requirement(ctypes.Structure):
    _fields_ = (
        ("key", Text),
        ("operator_name", Text),
        ("values", POINTER(Text)),
        ("value_count", c_size_t),
    )


class Term(ctypes.Structure):
    _fields_ = (
        ("match_expressions", POINTER(Requirement)),
        ("match_expression_count", c_size_t),
        ("match_fields", POINTER(Requirement)),
        ("match_field_count", c_size_t),
    )


class Container(ctypes.Structure):
    _fields_ = (
        ("flags", c_uint32),
        ("reserved", c_uint32),
        ("name", Text),
        ("image", Text),
        ("image_pull_policy", Text),
        ("command", POINTER(Text)),
        ("command_count", c_size_t),
    )


class PodFields(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("flags", c_uint32),
        ("labels", POINTER(Label)),
        ("label_count", c_size_t),
        ("annotations", POINTER(Label)),
        ("annotation_count", c_size_t),
        ("owner_kinds", POINTER(Text)),
        ("owner_kind_count", c_size_t),
        ("os_name", Text),
        ("node_name", Text),
        ("runtime_class_name", Text),
        ("resource_names", POINTER(Text)),
        ("resource_name_count", c_size_t),
        ("node_selector", POINTER(Label)),
        ("node_selector_count", c_size_t),
        ("required_terms", POINTER(Term)),
        ("required_term_count", c_size_t),
        ("preferred_terms", POINTER(Term)),
        ("preferred_term_count", c_size_t),
        ("tolerations", POINTER(Label)),
        ("toleration_count", c_size_t),
        ("containers", POINTER(Container)),
        ("container_count", c_size_t),
    )


class Assessment(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("admitted", c_uint32),
        ("schedulable", c_uint32),
        ("guessed", c_uint32),
        ("pin", c_uint32),
        ("selects_os", c_uint32),
        ("linux_ruled_out_by", c_char_p),
        ("windows_ruled_out_by", c_char_p),
        ("guess_cause", c_char_p),
        ("pin_reason", c_char_p),
        ("finding", c_char_p),
        ("image_finding", c_char_p),
        ("left_alone", c_char_p),
        ("other_label", c_char_p),
        ("contested_label", c_char_p),
        ("unknown_os", c_char_p),
        ("windows_hint", c_char_p),
        ("has_skip_label", c_uint32),
        ("ruled_out_by_images", c_uint32),
        ("unfit_image", c_size_t),
        ("excluded", c_char * 512),
    )


class NodeFields(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("reserved", c_uint32),
        ("name", Text),
        ("operating_system", Text),
        ("kubelet_version", Text),
        ("labels", POINTER(Label)),
        ("label_count", c_size_t),
        ("architecture", Text),
        ("kernel_version", Text),
    )


class ImagePlatform(ctypes.Structure):
    _fields_ = (("os", Text), ("architecture", Text), ("variant", Text), ("os_version", Text))


class ImageFields(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("is_single_manifest", c_uint32),
        ("name", Text),
        ("platforms", POINTER(ImagePlatform)),
        ("platform_count", c_size_t),
        ("error", Text),
    )


class ImageUse(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("is_missing", c_uint32),
        ("container", c_char_p),
        ("image", c_char_p),
        ("built_for", c_char_p),
        ("error", c_char_p),
    )


def _open() -> ctypes.CDLL:
    chosen = os.environ.get("OSFILTER_PLUGIN")
    path = Path(chosen).absolute() if chosen else Path(__file__).with_name("libosfilter.so.1")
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


class Pod(Handle):
    _free = lib.osfilter_pod_free


class Nodes(Handle):
    _free = lib.osfilter_nodes_free


class Images(Handle):
    _free = lib.osfilter_images_free


class Reply(Handle):
    _free = lib.osfilter_reply_free


_TEXT = (c_char_p, c_size_t)
_CHARS, _SIZE = POINTER(c_char), POINTER(c_size_t)
_OPTIONS, _ERROR = POINTER(Options), POINTER(Error)
_ANSWER = (_OPTIONS, c_uint32, POINTER(Reply), _ERROR)

# What each function returns, and then what it takes.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "osfilter_abi_version": (c_uint32,),
    "osfilter_vector_path": (c_char_p,),
    "osfilter_status_message": (c_char_p, c_int32),
    "osfilter_verdict_reason": (c_char_p, c_uint8),
    "osfilter_verdict_message": (c_char_p, c_uint8),
    "osfilter_check": (c_int32, *_TEXT, *_TEXT, _OPTIONS, POINTER(c_uint8), _ERROR),
    "osfilter_pod_parse": (c_int32, *_TEXT, _OPTIONS, POINTER(Pod), _ERROR),
    "osfilter_pod_from_fields": (c_int32, POINTER(PodFields), _OPTIONS, POINTER(Pod), _ERROR),
    "osfilter_pod_free": (None, Pod),
    "osfilter_pod_assess": (c_int32, Pod, POINTER(Assessment)),
    "osfilter_nodes_new": (c_int32, POINTER(Nodes), _ERROR),
    "osfilter_nodes_parse": (c_int32, *_TEXT, POINTER(Nodes), _ERROR),
    "osfilter_nodes_free": (None, Nodes),
    "osfilter_nodes_add": (c_int32, Nodes, *_TEXT, _ERROR),
    "osfilter_nodes_put": (c_int32, Nodes, *_TEXT, _ERROR),
    "osfilter_nodes_put_fields": (c_int32, Nodes, POINTER(NodeFields), _ERROR),
    "osfilter_nodes_remove": (c_int32, Nodes, *_TEXT),
    "osfilter_nodes_find": (c_int32, Nodes, *_TEXT, _SIZE),
    "osfilter_nodes_count": (c_size_t, Nodes),
    "osfilter_nodes_name": (_CHARS, Nodes, c_size_t, _SIZE),
    "osfilter_nodes_os": (_CHARS, Nodes, c_size_t, _SIZE),
    "osfilter_nodes_arch": (_CHARS, Nodes, c_size_t, _SIZE),
    "osfilter_nodes_build": (_CHARS, Nodes, c_size_t, _SIZE),
    "osfilter_filter": (c_int32, Pod, Nodes, _CHARS, c_size_t),
    "osfilter_pod_judge": (c_int32, Pod, POINTER(NodeFields), POINTER(c_uint8), _ERROR),
    "osfilter_images_new": (c_int32, POINTER(Images), _ERROR),
    "osfilter_images_free": (None, Images),
    "osfilter_images_put": (c_int32, Images, *_TEXT, *_TEXT, _ERROR),
    "osfilter_images_put_fields": (c_int32, Images, POINTER(ImageFields), _ERROR),
    "osfilter_images_get": (c_int32, Images, *_TEXT, POINTER(ImageFields)),
    "osfilter_pod_image": (c_int32, Pod, c_size_t, POINTER(ImageUse)),
    "osfilter_pod_unfit_image": (c_int32, Pod, Nodes, c_size_t, _SIZE),
    "osfilter_extender_filter": (c_int32, *_TEXT, Nodes, *_ANSWER),
    "osfilter_extender_preempt": (c_int32, *_TEXT, Nodes, *_ANSWER),
    "osfilter_admission_review": (c_int32, *_TEXT, *_ANSWER),
    "osfilter_reply_body": (_CHARS, Reply, _SIZE),
    "osfilter_reply_count": (c_size_t, Reply, c_uint8),
    "osfilter_reply_unknown_nodes": (c_size_t, Reply),
    "osfilter_reply_outcome": (c_char_p, Reply),
    "osfilter_reply_cause": (c_char_p, Reply),
    "osfilter_reply_subject": (c_char_p, Reply),
    "osfilter_reply_message": (c_char_p, Reply),
    "osfilter_reply_missing_image": (_CHARS, Reply, c_size_t, _SIZE),
    "osfilter_reply_pull_secret": (_CHARS, Reply, c_size_t, _SIZE),
    "osfilter_reply_namespace": (c_char_p, Reply),
    "osfilter_reply_service_account": (c_char_p, Reply),
    "osfilter_reply_free": (None, Reply),
}
for _name, _types in SIGNATURES.items():
    _function = getattr(lib, _name)
    _function.restype, _function.argtypes = _types[0], _types[1:]


def string(returned: bytes) -> str:
    return returned.decode()


def sized(function: Callable[..., Any], *arguments: object) -> bytes:
    """Calls a function that returns a string and gives its length through its last argument."""
    length = c_size_t()
    start = function(*arguments, length)
    return bytes(start[: length.value])


def listed(function: Callable[..., Any], handle: Handle) -> list[str]:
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
