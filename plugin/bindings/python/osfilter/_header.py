"""Generated from osfilter.h by `./dev bindings --generate`. Do not edit."""

# fmt: off
# ruff: noqa: E501
import ctypes
from ctypes import POINTER, c_char, c_char_p, c_int32, c_size_t, c_uint8, c_uint32, c_uint64
from typing import Any

ABI_MAJOR = 2
ABI_MINOR = 0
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
PLATFORM_WORDS = 4096
DRY_RUN = 1
DENY_CONFLICTS = 2
STOP_FOR_IMAGES = 4


class Images(ctypes.c_void_p):
    pass


class Nodes(ctypes.c_void_p):
    pass


class Platforms(ctypes.c_void_p):
    pass


class Pod(ctypes.c_void_p):
    pass


class Reply(ctypes.c_void_p):
    pass


class Error(ctypes.Structure):
    _fields_ = (
        ("offset", c_uint64),
        ("status", c_int32),
        ("path", c_char * 140),
        ("message", c_char * 104),
    )


class Text(ctypes.Structure):
    _fields_ = (
        ("data", c_char_p),
        ("len", c_size_t),
    )


class Label(ctypes.Structure):
    _fields_ = (
        ("key", Text),
        ("value", Text),
    )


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
        ("images", Images),
        ("trust_single_manifests", c_uint32),
        ("read_as", c_uint32),
        ("platforms", Platforms),
        ("nodes", Nodes),
        ("runtime_classes", POINTER(RuntimeClass)),
        ("runtime_class_count", c_size_t),
        ("namespace_selector", Text),
        ("is_manifest", c_uint32),
        ("has_skip_label", c_uint32),
        ("skipped_images", POINTER(Text)),
        ("skipped_image_count", c_size_t),
        ("destination", Platforms),
        ("tolerated_architectures", POINTER(Text)),
        ("tolerated_architecture_count", c_size_t),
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


class TolerationScope(ctypes.Structure):
    _fields_ = (
        ("operator_name", Text),
        ("effect", Text),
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


class ImageVolume(ctypes.Structure):
    _fields_ = (
        ("name", Text),
        ("reference", Text),
        ("pull_policy", Text),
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
        ("image_volumes", POINTER(ImageVolume)),
        ("image_volume_count", c_size_t),
        ("toleration_scopes", POINTER(TolerationScope)),
    )


class Taint(ctypes.Structure):
    _fields_ = (
        ("key", Text),
        ("value", Text),
        ("effect", Text),
    )


class NodeFields(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("is_unschedulable", c_uint32),
        ("name", Text),
        ("operating_system", Text),
        ("kubelet_version", Text),
        ("labels", POINTER(Label)),
        ("label_count", c_size_t),
        ("architecture", Text),
        ("kernel_version", Text),
        ("taints", POINTER(Taint)),
        ("taint_count", c_size_t),
    )


class ImagePlatform(ctypes.Structure):
    _fields_ = (
        ("os", Text),
        ("architecture", Text),
        ("variant", Text),
        ("os_version", Text),
    )


class ImageFields(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("is_single_manifest", c_uint32),
        ("name", Text),
        ("platforms", POINTER(ImagePlatform)),
        ("platform_count", c_size_t),
        ("error", Text),
        ("caveat", Text),
        ("index_digest", Text),
    )


class ImageUse(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("is_missing", c_uint32),
        ("container", c_char_p),
        ("image", c_char_p),
        ("built_for", c_char_p),
        ("error", c_char_p),
        ("doubt", c_char_p),
        ("doubt_message", c_char_p),
        ("is_volume", c_uint32),
        ("reserved", c_uint32),
        ("skipped", c_char_p),
    )


class Rule(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("summary", c_char_p),
        ("cause", c_char_p),
        ("advice", c_char_p),
        ("is_error", c_uint32),
        ("is_unplaceable", c_uint32),
    )


class Remedy(ctypes.Structure):
    _fields_ = (
        ("selector", POINTER(Label)),
        ("selector_count", c_size_t),
        ("requirements", POINTER(Requirement)),
        ("requirement_count", c_size_t),
        ("platforms", c_uint64),
        ("choices", c_uint64),
        ("caution", c_char_p),
        ("lifts_pin", c_uint32),
        ("reserved", c_uint32),
    )


class Finding(ctypes.Structure):
    _fields_ = (
        ("rule", POINTER(Rule)),
        ("is_error", c_uint32),
        ("is_silenced", c_uint32),
        ("platforms", c_uint64),
        ("images", POINTER(c_size_t)),
        ("image_count", c_size_t),
        ("message", c_char_p),
        ("remedy", POINTER(Remedy)),
    )


class Move(ctypes.Structure):
    _fields_ = (
        ("state", c_char_p),
        ("pinned_by", c_char_p),
        ("other_label", c_char_p),
        ("unfit_images", POINTER(c_size_t)),
        ("unfit_image_count", c_size_t),
        ("unknown_images", POINTER(c_size_t)),
        ("unknown_image_count", c_size_t),
        ("lacks_toleration", c_uint32),
        ("reserved", c_uint32),
    )


class Assessment(ctypes.Structure):
    _fields_ = (
        ("findings", POINTER(POINTER(Finding))),
        ("finding_count", c_size_t),
        ("platforms", Platforms),
        ("schedulable", c_uint64),
        ("admitted", c_uint64),
        ("fitting", c_uint64),
        ("doubtful", c_uint64),
        ("excluded", c_uint64),
        ("remedy", POINTER(Remedy)),
        ("fix", POINTER(Remedy)),
        ("preventive_fix", POINTER(Remedy)),
        ("linux_ruled_out_by", c_char_p),
        ("windows_ruled_out_by", c_char_p),
        ("guess_cause", c_char_p),
        ("left_alone", c_char_p),
        ("guessed", c_uint32),
        ("has_skip_label", c_uint32),
        ("to_destination", POINTER(Move)),
    )


class Context(ctypes.Structure):
    _fields_ = (
        ("size", c_uint32),
        ("has_marked_pin", c_uint32),
        ("pod_path", Text),
        ("ignored_rules", POINTER(Text)),
        ("ignored_rule_count", c_size_t),
        ("seen_running", c_uint64),
        ("seen_failing", c_uint64),
    )


# What each function returns, and then what it takes.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "osfilter_abi_version": (c_uint32,),
    "osfilter_vector_path": (c_char_p,),
    "osfilter_status_message": (c_char_p, c_int32),
    "osfilter_verdict_reason": (c_char_p, c_uint8),
    "osfilter_verdict_message": (c_char_p, c_uint8),
    "osfilter_options_check": (c_int32, POINTER(Options), POINTER(Error)),
    "osfilter_check": (c_int32, c_char_p, c_size_t, c_char_p, c_size_t, POINTER(Options), POINTER(c_uint8), POINTER(Error)),
    "osfilter_pod_parse": (c_int32, c_char_p, c_size_t, POINTER(Options), POINTER(Pod), POINTER(Error)),
    "osfilter_pod_from_fields": (c_int32, POINTER(PodFields), POINTER(Options), POINTER(Pod), POINTER(Error)),
    "osfilter_pod_free": (None, Pod),
    "osfilter_nodes_new": (c_int32, POINTER(Nodes), POINTER(Error)),
    "osfilter_nodes_new_detailed": (c_int32, POINTER(Nodes), POINTER(Error)),
    "osfilter_nodes_parse": (c_int32, c_char_p, c_size_t, POINTER(Nodes), POINTER(Error)),
    "osfilter_nodes_free": (None, Nodes),
    "osfilter_nodes_add": (c_int32, Nodes, c_char_p, c_size_t, POINTER(Error)),
    "osfilter_nodes_put": (c_int32, Nodes, c_char_p, c_size_t, POINTER(Error)),
    "osfilter_nodes_put_fields": (c_int32, Nodes, POINTER(NodeFields), POINTER(Error)),
    "osfilter_nodes_remove": (c_int32, Nodes, c_char_p, c_size_t),
    "osfilter_nodes_find": (c_int32, Nodes, c_char_p, c_size_t, POINTER(c_size_t)),
    "osfilter_nodes_count": (c_size_t, Nodes),
    "osfilter_nodes_name": (POINTER(c_char), Nodes, c_size_t, POINTER(c_size_t)),
    "osfilter_nodes_os": (POINTER(c_char), Nodes, c_size_t, POINTER(c_size_t)),
    "osfilter_nodes_arch": (POINTER(c_char), Nodes, c_size_t, POINTER(c_size_t)),
    "osfilter_nodes_build": (POINTER(c_char), Nodes, c_size_t, POINTER(c_size_t)),
    "osfilter_filter": (c_int32, Pod, Nodes, POINTER(c_uint8), c_size_t),
    "osfilter_pod_judge": (c_int32, Pod, POINTER(NodeFields), POINTER(c_uint8), POINTER(Error)),
    "osfilter_platforms_parse": (c_int32, c_char_p, c_size_t, POINTER(Platforms), POINTER(Error)),
    "osfilter_platforms_expand": (c_int32, c_char_p, c_size_t, Platforms, POINTER(Platforms), POINTER(Error)),
    "osfilter_platforms_from_nodes": (c_int32, Nodes, POINTER(Platforms), POINTER(Error)),
    "osfilter_platforms_assume": (c_int32, POINTER(Platforms), POINTER(Error)),
    "osfilter_platforms_free": (None, Platforms),
    "osfilter_platforms_name": (POINTER(c_char), Platforms, c_size_t, POINTER(c_size_t)),
    "osfilter_platforms_of": (c_uint64, Platforms, c_uint32),
    "osfilter_platforms_find": (c_int32, Platforms, Nodes, c_size_t, POINTER(c_uint64)),
    "osfilter_platforms_describe": (c_int32, Platforms, c_uint64, POINTER(c_char), c_size_t),
    "osfilter_images_new": (c_int32, POINTER(Images), POINTER(Error)),
    "osfilter_images_free": (None, Images),
    "osfilter_images_put": (c_int32, Images, c_char_p, c_size_t, c_char_p, c_size_t, POINTER(Error)),
    "osfilter_images_put_fields": (c_int32, Images, POINTER(ImageFields), POINTER(Error)),
    "osfilter_images_get": (c_int32, Images, c_char_p, c_size_t, POINTER(ImageFields)),
    "osfilter_images_fitting": (c_int32, Images, c_char_p, c_size_t, Platforms, POINTER(c_uint64)),
    "osfilter_pod_image": (c_int32, Pod, c_size_t, POINTER(ImageUse)),
    "osfilter_pod_unfit_image": (c_int32, Pod, Nodes, c_size_t, POINTER(c_size_t)),
    "osfilter_pod_doubtful_image": (c_int32, Pod, Nodes, c_size_t, POINTER(c_size_t)),
    "osfilter_rule_at": (POINTER(Rule), c_size_t),
    "osfilter_pod_assess": (c_int32, Pod, POINTER(Context), POINTER(POINTER(Assessment)), POINTER(Error)),
    "osfilter_assessment_free": (None, POINTER(Assessment)),
    "osfilter_extender_filter": (c_int32, c_char_p, c_size_t, Nodes, POINTER(Options), c_uint32, POINTER(Reply), POINTER(Error)),
    "osfilter_extender_preempt": (c_int32, c_char_p, c_size_t, Nodes, POINTER(Options), c_uint32, POINTER(Reply), POINTER(Error)),
    "osfilter_admission_review": (c_int32, c_char_p, c_size_t, POINTER(Options), c_uint32, POINTER(Reply), POINTER(Error)),
    "osfilter_reply_body": (POINTER(c_char), Reply, POINTER(c_size_t)),
    "osfilter_reply_count": (c_size_t, Reply, c_uint8),
    "osfilter_reply_unknown_nodes": (c_size_t, Reply),
    "osfilter_reply_outcome": (c_char_p, Reply),
    "osfilter_reply_cause": (c_char_p, Reply),
    "osfilter_reply_subject": (c_char_p, Reply),
    "osfilter_reply_message": (c_char_p, Reply),
    "osfilter_reply_known_images": (c_size_t, Reply),
    "osfilter_reply_missing_image": (POINTER(c_char), Reply, c_size_t, POINTER(c_size_t)),
    "osfilter_reply_pull_secret": (POINTER(c_char), Reply, c_size_t, POINTER(c_size_t)),
    "osfilter_reply_namespace": (c_char_p, Reply),
    "osfilter_reply_service_account": (c_char_p, Reply),
    "osfilter_reply_free": (None, Reply),
}
