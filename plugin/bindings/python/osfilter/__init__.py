"""Which Kubernetes nodes would refuse a pod for its platform?

Pods, nodes and requests may be dicts, JSON text or bytes, or objects of the official Kubernetes
client. Every object here frees itself and may be shared between threads. The comments in
osfilter.h are the reference for what each call does.
"""

from ._abi import Status, abi_version, vector_path
from ._assessment import Assessment, Finding, Move, Remedy, Rule, rules
from ._errors import Error
from ._fields import (
    Container,
    ImageVolume,
    PodFields,
    Requirement,
    Taint,
    Term,
    Toleration,
    WindowsOptions,
)
from ._images import Image, ImagePlatform, Images, ImageUse
from ._input import Document, System
from ._messages import Reply, admission_review, extender_filter, extender_preempt
from ._nodes import Node, Nodes
from ._options import Options, ReadAs, check_options
from ._platforms import Platforms
from ._pod import Pod, check
from ._verdicts import Verdict, Verdicts

__version__ = "2.0.0"

__all__ = [
    "Assessment",
    "Container",
    "Document",
    "Error",
    "Finding",
    "Image",
    "ImagePlatform",
    "ImageUse",
    "ImageVolume",
    "Images",
    "Move",
    "Node",
    "Nodes",
    "Options",
    "Platforms",
    "Pod",
    "PodFields",
    "ReadAs",
    "Remedy",
    "Reply",
    "Requirement",
    "Rule",
    "Status",
    "System",
    "Taint",
    "Term",
    "Toleration",
    "Verdict",
    "Verdicts",
    "WindowsOptions",
    "abi_version",
    "admission_review",
    "check",
    "check_options",
    "extender_filter",
    "extender_preempt",
    "rules",
    "vector_path",
]
