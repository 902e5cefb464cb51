"""Where a pod can run, what is wrong, and what would mend it. Platforms are given by name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, takewhile

from . import _header
from ._abi import copied, lib, listed, plain
from ._fields import Requirement
from ._images import ImageUse
from ._input import SYSTEM_BITS, System
from ._platforms import named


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
    pin: Remedy  # `fix`, and an OS that no finding calls for
    linux_ruled_out_by: str | None
    windows_ruled_out_by: str | None
    guess_cause: str | None
    left_alone: str | None
    guessed: System | None
    has_skip_label: bool


def rules() -> list[Rule]:
    """Each rule, in the order of an assessment's findings."""
    return [plain(Rule, rule[0]) for rule in takewhile(bool, map(lib.osfilter_rule_at, count()))]


def _requirement(found: _header.Requirement) -> Requirement:
    values = tuple(map(copied, found.values[: found.value_count]))
    return Requirement(copied(found.key), copied(found.operator_name), values)


def copy_assessment(found: _header.Assessment, images: Sequence[ImageUse]) -> Assessment:
    names = tuple(listed(lib.osfilter_platforms_name, found.platforms))

    def remedy(one: _header.Remedy) -> Remedy:
        return Remedy(
            {copied(pair.key): copied(pair.value) for pair in one.selector[: one.selector_count]},
            tuple(map(_requirement, one.requirements[: one.requirement_count])),
            named(names, one.platforms),
            named(names, one.choices),
        )

    def finding(one: _header.Finding) -> Finding:
        return plain(
            Finding,
            one,
            rule=plain(Rule, one.rule[0]),
            platforms=named(names, one.platforms),
            images=tuple(images[index] for index in one.images[: one.image_count]),
            remedy=remedy(one.remedy[0]) if one.remedy else None,
        )

    sets = ("schedulable", "admitted", "fitting", "doubtful", "excluded")
    return plain(
        Assessment,
        found,
        findings=tuple(finding(one[0]) for one in found.findings[: found.finding_count]),
        platforms=names,
        guessed=next((system for system, bit in SYSTEM_BITS.items() if bit == found.guessed), None),
        **{field: named(names, getattr(found, field)) for field in sets},
        **{field: remedy(getattr(found, field)[0]) for field in ("remedy", "fix", "pin")},
    )
