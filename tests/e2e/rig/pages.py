"""The commands that the docs show, and what the reports of those commands say."""

import re
import textwrap

from .tools import ROOT


def commands(page, heading):
    """Those under that heading of docs/PAGE, in order."""
    text = (ROOT / "docs" / page).read_text()
    section = re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^##|\Z)", text, re.M | re.S)[1]
    blocks = re.findall(r"```sh\n(.*?) *```", section, re.S)
    return "".join(map(textwrap.dedent, blocks)).replace("\\\n", "").splitlines()


def findings(report):
    """The rules that `check` reports of each workload."""
    found = {}
    for name, rule in re.findall(r"(?:error|warning): \w+ (?:\S+/)?(\S+): .* \[(\S+)\]", report):
        found.setdefault(name, set()).add(rule)
    return found


def having(rule, found):
    return {name for name, rules in found.items() if rule in rules}


def states(report):
    """The state that `pods` reports of each owner."""
    return dict(re.findall(r"^\w+ default/(\S+)\n  (\w+):", report, re.M))
