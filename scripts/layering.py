#!/usr/bin/env python3
"""Holds src/ to docs/architecture.md: includes run down its order of groups, and never round in a circle of folders."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src"
SEE_GL = {"draw/gl", "input/preload", "input/vulkan"}


def read_tiers(manual: str) -> dict[str, int]:
    """Each group's place in the line that starts with `cli`."""
    [line] = re.findall(r"^cli > .*", manual, re.M)
    return {group: tier for tier, groups in enumerate(line.split(" > ")) for group in groups.split(", ")}


def find_breaches(manual: str) -> Iterator[str]:
    tiers = read_tiers(manual)
    uses: dict[str, set[str]] = {}
    for path in sorted(path for path in SOURCE.rglob("*") if path.suffix in (".c", ".h", ".cpp")):
        own, shown = path.parent.relative_to(SOURCE).as_posix(), path.relative_to(ROOT)
        if f"| `{own}/`" not in manual:
            yield f"{shown}: docs/architecture.md has no row for {own}/"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            included = re.match(r'#include "(.+)/', line)
            if included and included[1] != own:
                uses.setdefault(own, set()).add(included[1])
                if tiers[included[1].split("/")[0]] < tiers[own.split("/")[0]]:
                    yield f"{shown}:{number}: {own}/ may not include from {included[1]}/, which is above it"
            if re.match(r"#include <E?GL/", line) and own not in SEE_GL:
                yield f"{shown}:{number}: only {' and '.join(sorted(SEE_GL))} see a GL header"
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield f"src: these folders include each other: {', '.join(error.args[1])}"


if __name__ == "__main__":
    breaches = list(find_breaches((ROOT / "docs/architecture.md").read_text(encoding="utf-8")))
    print(*breaches, sep="\n", end="\n" if breaches else "")
    sys.exit(bool(breaches))
