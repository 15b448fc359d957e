"""Plants faults in saved captures, and counts those that norma catches. See docs/planted.md."""

import argparse
import dataclasses
import functools
import json
import shutil
import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TextIO, TypeVar

from .maps.summary import map_summary
from .maps.trial import MapTrial, run_map_trial
from .summary import summary
from .trial import Settings, Trial, run_trial

AnyTrial = TypeVar("AnyTrial", Trial, MapTrial)


def logged(running: Iterable[AnyTrial], count: int, log: TextIO) -> list[AnyTrial]:
    trials = []
    for trial in running:
        trials.append(trial)
        for outcome in trial.outcomes:
            print(json.dumps(dataclasses.asdict(outcome)), file=log, flush=True)
        print(f"{len(trials)}/{count} {trial.name}", file=sys.stderr)
    return trials


def main() -> None:
    parser = argparse.ArgumentParser(prog="planted", description=__doc__)
    parser.add_argument("captures", type=Path, help="a folder of saved captures")
    parser.add_argument("--norma", type=Path, default="build/norma", metavar="BIN", help="the program to measure")
    parser.add_argument("--only", default="*", metavar="GLOB", help="take only the captures whose names match")
    parser.add_argument("--faults", choices=["all", "vertex", "map"], default="all", help="which faults to plant")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="how many captures run at once")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="picks the draws and the faults")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the planted captures that did not fail")
    parser.add_argument("--log", type=Path, default="build/planted.jsonl", metavar="FILE", help="gets a line a plant")
    options = parser.parse_args()

    captures = sorted(path.parent for path in options.captures.glob(f"{options.only}/capture.json"))
    if not captures:
        parser.error(f"no capture in {options.captures} matches {options.only}")
    if not options.norma.is_file():
        parser.error(f"there is no program {options.norma}")
    if not shutil.which("glslangValidator"):
        parser.error("glslangValidator is not installed; Debian has it in glslang-tools")

    settings = Settings(options.norma.resolve(), options.seed, options.keep)
    options.log.parent.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(options.jobs) as pool, options.log.open("w") as log:
        if options.faults in ("all", "vertex"):
            trials = logged(pool.map(functools.partial(run_trial, settings=settings), captures), len(captures), log)
            print(f"## Vertex faults\n\n{summary(trials)}\n", flush=True)
        if options.faults in ("all", "map"):
            running = pool.map(functools.partial(run_map_trial, settings=settings), captures)
            print(f"## Map faults\n\n{map_summary(logged(running, len(captures), log))}")


if __name__ == "__main__":
    main()
