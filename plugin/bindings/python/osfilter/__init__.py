"""Which Kubernetes nodes would refuse a pod for its operating system?

Pods, nodes and requests may be dicts, JSON text or bytes, or objects of the official Kubernetes
client. Every object here frees itself and may be shared between threads. The comments in
osfilter.h are the reference for what each call does.
"""

from ._abi import Status, abi_version, vector_path
from ._errors import Error
from ._input import Document, System
from ._messages import Reply, admission_review, extender_filter, extender_preempt
from ._nodes import Node, Nodes
from ._pod import Assessment, Pod, check
from ._verdicts import Verdict, Verdicts

__all__ = [
    "Assessment",
    "Document",
    "Error",
    "Node",
    "Nodes",
    "Pod",
    "Reply",
    "Status",
    "System",
    "Verdict",
    "Verdicts",
    "abi_version",
    "admission_review",
    "check",
    "extender_filter",
    "extender_preempt",
    "vector_path",
]
