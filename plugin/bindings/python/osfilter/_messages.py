"""The extender and admission messages: a request in, the response's bytes out."""

from __future__ import annotations

from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Callable

from . import _abi, _header
from ._abi import lib, listed, sized, string
from ._errors import call
from ._input import Document, to_json
from ._nodes import Nodes
from ._options import ExtenderOptions, Options, lent
from ._verdicts import BY_VALUE, Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Reply:
    """A response to send with HTTP status 200, and what a host needs for its logs and metrics."""

    body: bytes = field(repr=False)  # JSON
    unknown_nodes: int  # how many names the node set lacks, where that could change the answer
    outcome: str  # a stable word, such as "judged" or "patched"
    cause: str  # why, as a stable word
    subject: str  # the object's "namespace/name". From here on, strings hold the sender's text.
    message: str  # the response's error, warning or denial, or ""
    known_images: int  # how many distinct images the answer needed and found in the set
    missing_images: list[str]  # those that the answer lacks, each once
    pull_secrets: list[str]  # the Secrets whose logins the kubelet would use for them
    namespace: str  # of those Secrets
    service_account: str  # for a template that names no Secret, the account whose Secrets it gets
    _handle: _abi.Reply = field(repr=False)

    def count(self, verdict: Verdict) -> int:
        """How many of the request's nodes were given this verdict."""
        return lib.osfilter_reply_count(self._handle, verdict) if verdict in BY_VALUE else 0


def _answer(function: Callable[..., int], *arguments: object) -> Reply:
    handle = _abi.Reply()
    call(function, *arguments, handle)
    return Reply(
        sized(lib.osfilter_reply_body, handle),
        lib.osfilter_reply_unknown_nodes(handle),
        string(lib.osfilter_reply_outcome(handle)),
        string(lib.osfilter_reply_cause(handle)),
        string(lib.osfilter_reply_subject(handle)),
        string(lib.osfilter_reply_message(handle)),
        lib.osfilter_reply_known_images(handle),
        listed(lib.osfilter_reply_missing_image, handle),
        listed(lib.osfilter_reply_pull_secret, handle),
        string(lib.osfilter_reply_namespace(handle)),
        string(lib.osfilter_reply_service_account(handle)),
        handle,
    )


def _extend(
    verb: Callable[..., int],
    request: Document,
    nodes: Nodes | None,
    options: ExtenderOptions,
    dry_run: bool,
) -> Reply:
    json, handle = to_json(request), None if nodes is None else nodes._handle
    with nullcontext() if nodes is None else nodes._lock, lent(options) as struct:
        return _answer(verb, *json, handle, struct, _header.DRY_RUN if dry_run else 0)


def extender_filter(
    request: Document,
    nodes: Nodes | None = None,
    *,
    dry_run: bool = False,
    **options: Unpack[ExtenderOptions],
) -> Reply:
    """Answers kube-scheduler's ExtenderArgs. Names are looked up in `nodes`."""
    return _extend(lib.osfilter_extender_filter, request, nodes, options, dry_run)


def extender_preempt(
    request: Document,
    nodes: Nodes | None = None,
    *,
    dry_run: bool = False,
    **options: Unpack[ExtenderOptions],
) -> Reply:
    """Answers ExtenderPreemptionArgs. If this raises Error, answer with status 400."""
    return _extend(lib.osfilter_extender_preempt, request, nodes, options, dry_run)


def admission_review(
    request: Document,
    *,
    dry_run: bool = False,
    deny_conflicts: bool = False,
    stop_for_images: bool = False,
    **options: Unpack[Options],
) -> Reply:
    """Answers an AdmissionReview. If this raises Error, answer with status 400.

    With `stop_for_images`, a reply that has `missing_images` has no body: ask again without it.
    """
    json = to_json(request)
    flags = (_header.DRY_RUN if dry_run else 0) | (_header.DENY_CONFLICTS if deny_conflicts else 0)
    flags |= _header.STOP_FOR_IMAGES if stop_for_images else 0
    with lent(options) as struct:
        return _answer(lib.osfilter_admission_review, *json, struct, flags)
