"""Where a pod can run, what is wrong, and what would mend it. Platforms are given by name."""

from __future__ import annotations

from collections.abc import Sequence
from ctypes import addressof
from dataclasses import dataclass
from functools import cache
from itertools import count, takewhile

from . import _header
from ._abi import copied, lib, listed, plain
from ._fields import Requirement
from ._images import ImageUse
from ._input import SYSTEM_BITS, System
from ._platforms import named

_SYSTEMS = {bit: system for system, bit in SYSTEM_BITS.items()}


@dataclass(frozen=True)
class Rule:
    """What a finding is about. Its name is stable, and its other words are for people."""

    name: str
    summary: str
    cause: str
    advice: str
    is_error: bool
    is_unplaceable: bool


@dataclass(frozen=True)
class Remedy:
    """What to add to a pod's nodeSelector, and to each term of its required node affinity."""

    selector: dict[str, str]  # an empty value is one that only the pod's author can know
    requirements: tuple[Requirement, ...]
    platforms: frozenset[str]  # where it can then be scheduled
    choices: frozenset[str]  # to choose from, if no one selector names just those that fit
    caution: str | None  # for a DaemonSet, the nodes that would then run without it
    lifts_pin: bool  # kubernetes.io/arch is first taken out of nodeSelector


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong. The message holds the pod's own text, so escape it."""

    rule: Rule
    is_error: bool
    is_silenced: bool
    platforms: frozenset[str]  # on which the pod fails, or may fail
    images: tuple[ImageUse, ...]  # each one at fault
    message: str
    remedy: Remedy | None


@dataclass(frozen=True)
class Move:
    """Whether a pod can move to the `destination`. The words are listed at osfilter_move."""

    state: str
    pinned_by: str | None
    other_label: str | None
    unfit_images: tuple[ImageUse, ...]
    unknown_images: tuple[ImageUse, ...]
    lacks_toleration: bool


@dataclass(frozen=True)
class Assessment:
    """What Pod.assess() returns. See osfilter_assessment."""

    findings: tuple[Finding, ...]
    platforms: tuple[str, ...]  # the options', or those assumed for this pod
    schedulable: frozenset[str]
    admitted: frozenset[str]
    fitting: frozenset[str]
    doubtful: frozenset[str]
    excluded: frozenset[str]
    remedy: Remedy  # to advise
    fix: Remedy  # to write unasked
    preventive_fix: Remedy  # `fix`, and an OS that no finding calls for
    linux_ruled_out_by: str | None
    windows_ruled_out_by: str | None
    guess_cause: str | None
    left_alone: str | None
    guessed: System | None
    has_skip_label: bool
    to_destination: Move | None


def rules() -> list[Rule]:
    """Each rule, in the order of an assessment's findings."""
    return [plain(Rule, rule[0]) for rule in takewhile(bool, map(lib.osfilter_rule_at, count()))]


def _requirement(found: _header.Requirement) -> Requirement:
    values = tuple(map(copied, found.values[: found.value_count]))
    return Requirement(copied(found.key), copied(found.operator_name), values)


@cache
def _rule_at(address: int) -> Rule:
    """Rules are static, so each is copied once."""
    return plain(Rule, _header.Rule.from_address(address))


def _remedy(found: _header.Remedy, names: tuple[str, ...]) -> Remedy:
    return Remedy(
        {copied(pair.key): copied(pair.value) for pair in found.selector[: found.selector_count]},
        tuple(map(_requirement, found.requirements[: found.requirement_count])),
        named(names, found.platforms),
        named(names, found.choices),
        _word(found.caution),
        bool(found.lifts_pin),
    )


def _finding(found: _header.Finding, names: tuple[str, ...], images: Sequence[ImageUse]) -> Finding:
    return Finding(
        rule=_rule_at(addressof(found.rule[0])),
        is_error=bool(found.is_error),
        is_silenced=bool(found.is_silenced),
        platforms=named(names, found.platforms),
        images=tuple(images[index] for index in found.images[: found.image_count]),
        message=found.message.decode(),
        remedy=_remedy(found.remedy[0], names) if found.remedy else None,
    )


def _word(found: bytes | None) -> str | None:
    return None if found is None else found.decode()


def _move(found: _header.Move, images: Sequence[ImageUse]) -> Move:
    return Move(
        state=found.state.decode(),
        pinned_by=_word(found.pinned_by),
        other_label=_word(found.other_label),
        unfit_images=tuple(images[i] for i in found.unfit_images[: found.unfit_image_count]),
        unknown_images=tuple(images[i] for i in found.unknown_images[: found.unknown_image_count]),
        lacks_toleration=bool(found.lacks_toleration),
    )


def copy_assessment(found: _header.Assessment, images: Sequence[ImageUse]) -> Assessment:
    names = tuple(listed(lib.osfilter_platforms_name, found.platforms))
    findings = found.findings[: found.finding_count]
    return Assessment(
        findings=tuple(_finding(one[0], names, images) for one in findings),
        platforms=names,
        schedulable=named(names, found.schedulable),
        admitted=named(names, found.admitted),
        fitting=named(names, found.fitting),
        doubtful=named(names, found.doubtful),
        excluded=named(names, found.excluded),
        remedy=_remedy(found.remedy[0], names),
        fix=_remedy(found.fix[0], names),
        preventive_fix=_remedy(found.preventive_fix[0], names),
        linux_ruled_out_by=_word(found.linux_ruled_out_by),
        windows_ruled_out_by=_word(found.windows_ruled_out_by),
        guess_cause=_word(found.guess_cause),
        left_alone=_word(found.left_alone),
        guessed=_SYSTEMS.get(found.guessed),
        has_skip_label=bool(found.has_skip_label),
        to_destination=_move(found.to_destination[0], images) if found.to_destination else None,
    )
