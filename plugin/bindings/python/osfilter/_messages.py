"""The extender and admission messages: a request in, the response's bytes out."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING, Callable

from . import _abi, _header
from ._abi import lib, listed, sized, string
from ._errors import call
from ._input import Document, to_json
from ._nodes import Nodes
from ._options import Options, to_options
from ._verdicts import BY_VALUE, Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Reply:
    """A response to send with HTTP status 200, and what a host needs for its logs and metrics."""

    __slots__ = ("_handle",)

    def __init__(self) -> None:
        self._handle = _abi.Reply()

    @property
    def body(self) -> bytes:
        """The response, which is JSON."""
        return sized(lib.osfilter_reply_body, self._handle)

    def count(self, verdict: Verdict) -> int:
        """How many of the request's nodes were given this verdict."""
        return lib.osfilter_reply_count(self._handle, verdict) if verdict in BY_VALUE else 0

    @property
    def unknown_nodes(self) -> int:
        """How many names the node set lacks, where that could change the answer."""
        return int(lib.osfilter_reply_unknown_nodes(self._handle))

    @property
    def outcome(self) -> str:
        """What came of the request, as a stable word such as "judged" or "patched"."""
        return string(lib.osfilter_reply_outcome(self._handle))

    @property
    def cause(self) -> str:
        """Why, as a stable word."""
        return string(lib.osfilter_reply_cause(self._handle))

    @property
    def subject(self) -> str:
        """The object's "namespace/name", as the sender wrote it."""
        return string(lib.osfilter_reply_subject(self._handle))

    @property
    def message(self) -> str:
        """The response's error, warning or denial, or "". It may hold the sender's text."""
        return string(lib.osfilter_reply_message(self._handle))

    @property
    def missing_images(self) -> list[str]:
        """The images that the answer lacks, each once."""
        return listed(lib.osfilter_reply_missing_image, self._handle)

    @property
    def pull_secrets(self) -> list[str]:
        """The names of the Secrets whose logins the kubelet would use for those images."""
        return listed(lib.osfilter_reply_pull_secret, self._handle)

    @property
    def namespace(self) -> str:
        """The namespace of those Secrets."""
        return string(lib.osfilter_reply_namespace(self._handle))

    @property
    def service_account(self) -> str:
        """For a template that names no Secret, the account whose Secrets its pods get; or ""."""
        return string(lib.osfilter_reply_service_account(self._handle))

    def __repr__(self) -> str:
        return f"<Reply: {self.outcome} {self.subject!r}>"


def _extend(
    verb: Callable[..., int],
    request: Document,
    nodes: Nodes | None,
    options: Options,
    dry_run: bool,
) -> Reply:
    reply, json, flags = Reply(), to_json(request), _header.DRY_RUN if dry_run else 0
    lent, images_lock = to_options(**options)
    with nullcontext() if nodes is None else nodes._lock, images_lock:
        call(verb, *json, None if nodes is None else nodes._handle, lent, flags, reply._handle)
    return reply


def extender_filter(
    request: Document,
    nodes: Nodes | None = None,
    *,
    dry_run: bool = False,
    **options: Unpack[Options],
) -> Reply:
    """Answers kube-scheduler's ExtenderArgs. Names are looked up in `nodes`."""
    return _extend(lib.osfilter_extender_filter, request, nodes, options, dry_run)


def extender_preempt(
    request: Document,
    nodes: Nodes | None = None,
    *,
    dry_run: bool = False,
    **options: Unpack[Options],
) -> Reply:
    """Answers ExtenderPreemptionArgs. If this raises Error, answer with status 400."""
    return _extend(lib.osfilter_extender_preempt, request, nodes, options, dry_run)


def admission_review(
    request: Document,
    *,
    dry_run: bool = False,
    deny_conflicts: bool = False,
    stop_for_images: bool = False,
    list_all_images: bool = False,
    **options: Unpack[Options],
) -> Reply:
    """Answers an AdmissionReview. If this raises Error, answer with status 400.

    With `stop_for_images`, a reply that has `missing_images` has no body: ask again without it.
    With `list_all_images`, `missing_images` also names those that the set has, which cause no stop.
    """
    reply, json = Reply(), to_json(request)
    flags = (_header.DRY_RUN if dry_run else 0) | (_header.DENY_CONFLICTS if deny_conflicts else 0)
    flags |= _header.STOP_FOR_IMAGES if stop_for_images else 0
    flags |= _header.LIST_ALL_IMAGES if list_all_images else 0
    lent, images_lock = to_options(**options)
    with images_lock:
        call(lib.osfilter_admission_review, *json, lent, flags, reply._handle)
    return reply
