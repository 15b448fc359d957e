#!/usr/bin/env python3
"""What looking for the line at fault adds to a run:  mending.py NORMA

Each shader is run as it is, and then with a fault. The time added is from the end of the last variant to the end of the
proof, by norma's own clock; a passing run has no such stages.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SHADERS = Path(__file__).resolve().parent / "mutation"
RUNS = 5
STAGES = ("slice", "edit-search", "proof")
FAULTS: list[tuple[str, str, str, str, list[str]]] = [
    ("One sign", "ripple.vert", "-slope", "slope", []),
    ("A factor lost in a loop", "ridges.vert", "amplitude * frequency", "amplitude", []),
    ("A constant to be fitted", "hills.vert", "2.0 * STEP", "0.037", []),
    ("Two slips", "sea.vert", "vec3(-d.x", "vec3(d.x", []),
    (
        "Stale, so the exact normal is added",
        "blob.vert",
        "normalMatrix * n)",
        "normalMatrix * normal)",
        ["--shape", "sphere"],
    ),
]


def run(norma: str, text: str, flags: list[str]) -> tuple[float, float]:
    """The whole run's wall time, and that of the stages of mending."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "shader.vert").write_text(text)
        command = [norma, "check", "shader.vert", "--images", "none", *flags]
        start = time.perf_counter()
        done = subprocess.run(
            command, cwd=folder, env={**os.environ, "NORMA_TIMING": "1"}, capture_output=True, text=True, check=False
        )
        wall = time.perf_counter() - start
    marks = [
        (line.split()[1], float(line.split()[2])) for line in done.stderr.splitlines() if line.startswith("timing ")
    ]
    names = [name for name, _ in marks]
    if "mending" not in names:
        return wall, 0
    return wall, max(at for name, at in marks if name in STAGES) - marks[names.index("mending")][1]


def main() -> None:
    norma = str(Path(sys.argv[1]).resolve())
    print("| Fault | Passing run | Of that, mending | Failing run | Of that, mending |\n|---|--:|--:|--:|--:|")
    for title, name, right, wrong, flags in FAULTS:
        text = (SHADERS / name).read_text()
        cells = []
        for version in (text, text.replace(right, wrong)):
            times = [run(norma, version, flags) for _ in range(RUNS)]
            cells += [f"{statistics.median(each[k] for each in times):.2f} s" for k in (0, 1)]
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
