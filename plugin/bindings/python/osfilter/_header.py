"""Generated from osfilter.h by `./dev bindings --generate`. Do not edit."""

import ctypes
from ctypes import POINTER
from typing import Any

ABI_MAJOR = 1
ABI_MINOR = 2
OK = 0
ERROR_ARGUMENT = 1
ERROR_MEMORY = 2
ERROR_SYNTAX = 3
ERROR_FIELD = 4
ERROR_KIND = 5
ERROR_LIMIT = 6
ERROR_CAPACITY = 7
ERROR_NOT_FOUND = 8
ERROR_NO_NODES = 9
FITS = 1
SYSCTL_FORBIDDEN = 2
POD_LABEL_MISMATCH = 3
POD_OS_MISMATCH = 4
NODE_AFFINITY = 5
POD_LEVEL_RESOURCES = 6
ASSUMED_OS_MISMATCH = 7
NODE_OS_UNKNOWN = 8
IMAGE_OS_MISMATCH = 9
IMAGE_ARCH_MISMATCH = 10
IMAGE_BUILD_MISMATCH = 11
LINUX = 1
WINDOWS = 2
AS_DAEMON_SET_TEMPLATE = 1
AS_UNBOUND = 2
HAS_WINDOWS_OPTIONS = 1
HAS_HOST_PROCESS = 2
HAS_SYSCTLS = 4
HAS_OS = 8
HAS_REQUIRED_AFFINITY = 16
DRY_RUN = 1
DENY_CONFLICTS = 2
STOP_FOR_IMAGES = 4
LIST_ALL_IMAGES = 8


class Images(ctypes.c_void_p):
    pass


class Platforms(ctypes.c_void_p):
    pass


class Pod(ctypes.c_void_p):
    pass


class Nodes(ctypes.c_void_p):
    pass


class Reply(ctypes.c_void_p):
    pass


class Error(ctypes.Structure):
    _fields_ = (
        ("offset", ctypes.c_uint64),
        ("status", ctypes.c_int32),
        ("path", ctypes.c_char * 140),
        ("message", ctypes.c_char * 104),
    )


class Text(ctypes.Structure):
    _fields_ = (("data", ctypes.c_char_p), ("len", ctypes.c_size_t))


class Label(ctypes.Structure):
    _fields_ = (("key", Text), ("value", Text))


class RuntimeClass(ctypes.Structure):
    _fields_ = (
        ("name", Text),
        ("node_selector", POINTER(Label)),
        ("node_selector_count", ctypes.c_size_t),
    )


class Options(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint32),
        ("default_os", ctypes.c_uint32),
        ("neutral_labels", POINTER(Text)),
        ("neutral_label_count", ctypes.c_size_t),
        ("images", Images),
        ("architectures", POINTER(Text)),
        ("architecture_count", ctypes.c_size_t),
        ("runtime_classes", POINTER(RuntimeClass)),
        ("runtime_class_count", ctypes.c_size_t),
        ("read_as", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32),
        ("platforms", Platforms),
        ("namespace_selector", Text),
        ("trust_single_manifests", ctypes.c_uint32),
        ("reserved2", ctypes.c_uint32),
    )


class Requirement(ctypes.Structure):
    _fields_ = (
        ("key", Text),
        ("operator_name", Text),
        ("values", POINTER(Text)),
        ("value_count", ctypes.c_size_t),
    )


class Term(ctypes.Structure):
    _fields_ = (
        ("match_expressions", POINTER(Requirement)),
        ("match_expression_count", ctypes.c_size_t),
        ("match_fields", POINTER(Requirement)),
        ("match_field_count", ctypes.c_size_t),
    )


class Container(ctypes.Structure):
    _fields_ = (
        ("flags", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32),
        ("name", Text),
        ("image", Text),
        ("image_pull_policy", Text),
        ("command", POINTER(Text)),
        ("command_count", ctypes.c_size_t),
    )


class ImageVolume(ctypes.Structure):
    _fields_ = (("name", Text), ("reference", Text), ("pull_policy", Text))


class PodFields(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint32),
        ("flags", ctypes.c_uint32),
        ("labels", POINTER(Label)),
        ("label_count", ctypes.c_size_t),
        ("annotations", POINTER(Label)),
        ("annotation_count", ctypes.c_size_t),
        ("owner_kinds", POINTER(Text)),
        ("owner_kind_count", ctypes.c_size_t),
        ("os_name", Text),
        ("node_name", Text),
        ("runtime_class_name", Text),
        ("resource_names", POINTER(Text)),
        ("resource_name_count", ctypes.c_size_t),
        ("node_selector", POINTER(Label)),
        ("node_selector_count", ctypes.c_size_t),
        ("required_terms", POINTER(Term)),
        ("required_term_count", ctypes.c_size_t),
        ("preferred_terms", POINTER(Term)),
        ("preferred_term_count", ctypes.c_size_t),
        ("tolerations", POINTER(Label)),
        ("toleration_count", ctypes.c_size_t),
        ("containers", POINTER(Container)),
        ("container_count", ctypes.c_size_t),
        ("image_volumes", POINTER(ImageVolume)),
        ("image_volume_count", ctypes.c_size_t),
    )


class Assessment(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint32),
        ("admitted", ctypes.c_uint32),
        ("schedulable", ctypes.c_uint32),
        ("guessed", ctypes.c_uint32),
        ("pin", ctypes.c_uint32),
        ("selects_os", ctypes.c_uint32),
        ("linux_ruled_out_by", ctypes.c_char_p),
        ("windows_ruled_out_by", ctypes.c_char_p),
        ("guess_cause", ctypes.c_char_p),
        ("pin_reason", ctypes.c_char_p),
        ("finding", ctypes.c_char_p),
        ("image_finding", ctypes.c_char_p),
        ("left_alone", ctypes.c_char_p),
        ("other_label", ctypes.c_char_p),
        ("contested_label", ctypes.c_char_p),
        ("unknown_os", ctypes.c_char_p),
        ("windows_hint", ctypes.c_char_p),
        ("has_skip_label", ctypes.c_uint32),
        ("ruled_out_by_images", ctypes.c_uint32),
        ("unfit_image", ctypes.c_size_t),
        ("excluded", ctypes.c_char * 512),
        ("platforms_schedulable", ctypes.c_uint64),
        ("platforms_admitted", ctypes.c_uint64),
        ("platforms_fitting", ctypes.c_uint64),
        ("platforms_left", ctypes.c_uint64),
        ("pin_architecture", ctypes.c_char_p),
        ("needs_choice", ctypes.c_uint32),
        ("has_doubtful_image", ctypes.c_uint32),
        ("doubtful_image", ctypes.c_size_t),
    )


class NodeFields(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32),
        ("name", Text),
        ("operating_system", Text),
        ("kubelet_version", Text),
        ("labels", POINTER(Label)),
        ("label_count", ctypes.c_size_t),
        ("architecture", Text),
        ("kernel_version", Text),
    )


class ImagePlatform(ctypes.Structure):
    _fields_ = (("os", Text), ("architecture", Text), ("variant", Text), ("os_version", Text))


class ImageFields(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint32),
        ("is_single_manifest", ctypes.c_uint32),
        ("name", Text),
        ("platforms", POINTER(ImagePlatform)),
        ("platform_count", ctypes.c_size_t),
        ("error", Text),
        ("caveat", Text),
    )


class ImageUse(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_uint32),
        ("is_missing", ctypes.c_uint32),
        ("container", ctypes.c_char_p),
        ("image", ctypes.c_char_p),
        ("built_for", ctypes.c_char_p),
        ("error", ctypes.c_char_p),
        ("doubt", ctypes.c_char_p),
        ("doubt_detail", ctypes.c_char_p),
        ("is_volume", ctypes.c_uint32),
        ("reserved", ctypes.c_uint32),
        ("platforms_unfit", ctypes.c_uint64),
        ("platforms_doubted", ctypes.c_uint64),
    )


# What each function returns, and then what it takes.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "osfilter_abi_version": (ctypes.c_uint32,),
    "osfilter_vector_path": (ctypes.c_char_p,),
    "osfilter_status_message": (ctypes.c_char_p, ctypes.c_int32),
    "osfilter_verdict_reason": (ctypes.c_char_p, ctypes.c_uint8),
    "osfilter_verdict_message": (ctypes.c_char_p, ctypes.c_uint8),
    "osfilter_check": (
        ctypes.c_int32,
        ctypes.c_char_p,
        ctypes.c_size_t,
        ctypes.c_char_p,
        ctypes.c_size_t,
        POINTER(Options),
        POINTER(ctypes.c_uint8),
        POINTER(Error),
    ),
    "osfilter_pod_parse": (
        ctypes.c_int32,
        ctypes.c_char_p,
        ctypes.c_size_t,
        POINTER(Options),
        POINTER(Pod),
        POINTER(Error),
    ),
    "osfilter_pod_from_fields": (
        ctypes.c_int32,
        POINTER(PodFields),
        POINTER(Options),
        POINTER(Pod),
        POINTER(Error),
    ),
    "osfilter_pod_free": (None, Pod),
    "osfilter_pod_assess": (ctypes.c_int32, Pod, POINTER(Assessment)),
    "osfilter_nodes_new": (ctypes.c_int32, POINTER(Nodes), POINTER(Error)),
    "osfilter_nodes_parse": (
        ctypes.c_int32,
        ctypes.c_char_p,
        ctypes.c_size_t,
        POINTER(Nodes),
        POINTER(Error),
    ),
    "osfilter_nodes_free": (None, Nodes),
    "osfilter_nodes_add": (ctypes.c_int32, Nodes, ctypes.c_char_p, ctypes.c_size_t, POINTER(Error)),
    "osfilter_nodes_put": (ctypes.c_int32, Nodes, ctypes.c_char_p, ctypes.c_size_t, POINTER(Error)),
    "osfilter_nodes_put_fields": (ctypes.c_int32, Nodes, POINTER(NodeFields), POINTER(Error)),
    "osfilter_nodes_remove": (ctypes.c_int32, Nodes, ctypes.c_char_p, ctypes.c_size_t),
    "osfilter_nodes_find": (
        ctypes.c_int32,
        Nodes,
        ctypes.c_char_p,
        ctypes.c_size_t,
        POINTER(ctypes.c_size_t),
    ),
    "osfilter_nodes_count": (ctypes.c_size_t, Nodes),
    "osfilter_nodes_name": (
        POINTER(ctypes.c_char),
        Nodes,
        ctypes.c_size_t,
        POINTER(ctypes.c_size_t),
    ),
    "osfilter_nodes_os": (POINTER(ctypes.c_char), Nodes, ctypes.c_size_t, POINTER(ctypes.c_size_t)),
    "osfilter_nodes_arch": (
        POINTER(ctypes.c_char),
        Nodes,
        ctypes.c_size_t,
        POINTER(ctypes.c_size_t),
    ),
    "osfilter_nodes_build": (
        POINTER(ctypes.c_char),
        Nodes,
        ctypes.c_size_t,
        POINTER(ctypes.c_size_t),
    ),
    "osfilter_platforms_parse": (
        ctypes.c_int32,
        ctypes.c_char_p,
        ctypes.c_size_t,
        POINTER(Platforms),
        POINTER(Error),
    ),
    "osfilter_platforms_from_nodes": (ctypes.c_int32, Nodes, POINTER(Platforms), POINTER(Error)),
    "osfilter_platforms_free": (None, Platforms),
    "osfilter_platforms_name": (
        POINTER(ctypes.c_char),
        Platforms,
        ctypes.c_size_t,
        POINTER(ctypes.c_size_t),
    ),
    "osfilter_platforms_find": (
        ctypes.c_int32,
        Platforms,
        Nodes,
        ctypes.c_size_t,
        POINTER(ctypes.c_uint64),
    ),
    "osfilter_filter": (ctypes.c_int32, Pod, Nodes, POINTER(ctypes.c_uint8), ctypes.c_size_t),
    "osfilter_pod_judge": (
        ctypes.c_int32,
        Pod,
        POINTER(NodeFields),
        POINTER(ctypes.c_uint8),
        POINTER(Error),
    ),
    "osfilter_images_new": (ctypes.c_int32, POINTER(Images), POINTER(Error)),
    "osfilter_images_free": (None, Images),
    "osfilter_images_put": (
        ctypes.c_int32,
        Images,
        ctypes.c_char_p,
        ctypes.c_size_t,
        ctypes.c_char_p,
        ctypes.c_size_t,
        POINTER(Error),
    ),
    "osfilter_images_put_fields": (ctypes.c_int32, Images, POINTER(ImageFields), POINTER(Error)),
    "osfilter_images_get": (
        ctypes.c_int32,
        Images,
        ctypes.c_char_p,
        ctypes.c_size_t,
        POINTER(ImageFields),
    ),
    "osfilter_pod_image": (ctypes.c_int32, Pod, ctypes.c_size_t, POINTER(ImageUse)),
    "osfilter_pod_unfit_image": (
        ctypes.c_int32,
        Pod,
        Nodes,
        ctypes.c_size_t,
        POINTER(ctypes.c_size_t),
    ),
    "osfilter_pod_doubtful_image": (
        ctypes.c_int32,
        Pod,
        Nodes,
        ctypes.c_size_t,
        POINTER(ctypes.c_size_t),
    ),
    "osfilter_extender_filter": (
        ctypes.c_int32,
        ctypes.c_char_p,
        ctypes.c_size_t,
        Nodes,
        POINTER(Options),
        ctypes.c_uint32,
        POINTER(Reply),
        POINTER(Error),
    ),
    "osfilter_extender_preempt": (
        ctypes.c_int32,
        ctypes.c_char_p,
        ctypes.c_size_t,
        Nodes,
        POINTER(Options),
        ctypes.c_uint32,
        POINTER(Reply),
        POINTER(Error),
    ),
    "osfilter_admission_review": (
        ctypes.c_int32,
        ctypes.c_char_p,
        ctypes.c_size_t,
        POINTER(Options),
        ctypes.c_uint32,
        POINTER(Reply),
        POINTER(Error),
    ),
    "osfilter_reply_body": (POINTER(ctypes.c_char), Reply, POINTER(ctypes.c_size_t)),
    "osfilter_reply_count": (ctypes.c_size_t, Reply, ctypes.c_uint8),
    "osfilter_reply_unknown_nodes": (ctypes.c_size_t, Reply),
    "osfilter_reply_outcome": (ctypes.c_char_p, Reply),
    "osfilter_reply_cause": (ctypes.c_char_p, Reply),
    "osfilter_reply_subject": (ctypes.c_char_p, Reply),
    "osfilter_reply_message": (ctypes.c_char_p, Reply),
    "osfilter_reply_missing_image": (
        POINTER(ctypes.c_char),
        Reply,
        ctypes.c_size_t,
        POINTER(ctypes.c_size_t),
    ),
    "osfilter_reply_pull_secret": (
        POINTER(ctypes.c_char),
        Reply,
        ctypes.c_size_t,
        POINTER(ctypes.c_size_t),
    ),
    "osfilter_reply_namespace": (ctypes.c_char_p, Reply),
    "osfilter_reply_service_account": (ctypes.c_char_p, Reply),
    "osfilter_reply_free": (None, Reply),
}
