"""Fails if a link in these Markdown files leads to no file or heading."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def prose(page: Path) -> str:
    """Without its blocks of code, whose lines are left empty."""
    blocks = re.compile(r"^ *```.*?^ *```", re.M | re.S)
    return blocks.sub(lambda block: "\n" * block[0].count("\n"), page.read_text())


def anchors(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for number, line in enumerate(prose(page).splitlines(), 1):
        for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", line):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                yield f"{page}:{number}: {link} leads to no file or heading"


if __name__ == "__main__":
    sys.exit("\n".join(link for name in sys.argv[1:] for link in broken_links(Path(name))) or None)
