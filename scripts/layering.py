#!/usr/bin/env python3
"""Holds src/ to the table in docs/architecture.md: a folder includes only from the rows below its own."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SEE_GL = {"gl", "preload"}


def read_rows() -> dict[str, int]:
    section = (ROOT / "docs/architecture.md").read_text().split("## The source")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (\d*) *\| `(\w+)/`", section, re.M)
    numbered: dict[str, int] = {}
    row = 0
    for number, folder in rows:
        row = int(number or row)
        numbered[folder] = row
    return numbered


def find_breaches(rows: dict[str, int]) -> Iterator[str]:
    for path in sorted([*ROOT.glob("src/*/*.[ch]"), *ROOT.glob("src/*/*.cpp")]):
        own, shown = path.parent.name, path.relative_to(ROOT)
        if own not in rows:
            yield f"{shown}: docs/architecture.md has no row for {own}/"
            continue
        for number, line in enumerate(path.read_text().splitlines(), 1):
            included = re.match(r'#include "(\w+)/', line)
            if included and included[1] != own and rows.get(included[1], 0) <= rows[own]:
                yield f"{shown}:{number}: {own}/ may not include from {included[1]}/, which is not below it"
            if re.match(r"#include <E?GL/", line) and own not in SEE_GL:
                yield f"{shown}:{number}: only gl/ and preload/ see a GL header"


if __name__ == "__main__":
    breaches = list(find_breaches(read_rows()))
    print(*breaches, sep="\n", end="\n" if breaches else "")
    sys.exit(bool(breaches))
