"""Plants faults in a folder's models and normal maps, and counts what audit finds and repair does. See docs/audit.md."""

import argparse
import dataclasses
import hashlib
import json
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from .trial import UNCHANGED, Outcome, Trial

MODELS = {".gltf", ".glb", ".obj", ".fbx", ".dae", ".ply", ".stl"}
IMAGES = {".png", ".jpg", ".jpeg", ".tga", ".dds", ".webp"}
MAP_NAME = re.compile(r"normal|_n\.|_nor[._]|nrm|_ddn|nmap", re.IGNORECASE)
ROUNDING_DEGREES = 0.05  # a repair that adds no more than this has done no harm


def is_map(path: Path) -> bool:
    """By its name and its mean colour, so that norma has no say in the choice."""
    if path.suffix.lower() not in IMAGES or not MAP_NAME.search(path.name):
        return False
    try:
        red, green, blue = np.asarray(Image.open(path).convert("RGB")).mean((0, 1))
    except (OSError, NotImplementedError):
        return False
    return bool(blue > 190 and abs(red - 128) < 30 and abs(green - 128) < 30)


def distinct(paths: list[Path]) -> list[Path]:
    return list({hashlib.sha256(path.read_bytes()).digest(): path for path in paths}.values())


def print_summary(outcomes: list[Outcome]) -> None:
    print("| Fault | Planted | Reported | Named | Repaired | Made worse |\n|---|---|---|---|---|---|")
    for fault in sorted({each.fault for each in outcomes} - {UNCHANGED}):
        planted = [each for each in outcomes if each.fault == fault]
        counts = [
            len(planted),
            sum(bool(each.found) for each in planted),
            sum(each.named for each in planted),
            sum(each.after < each.before / 2 for each in planted),
            sum(each.after > each.before + ROUNDING_DEGREES for each in planted),
        ]
        print(f"| {fault} | {' | '.join(map(str, counts))} |")
    for kind, suffixes in ("models", MODELS), ("maps", IMAGES):
        statuses = [
            each.status for each in outcomes if each.fault == UNCHANGED and Path(each.asset).suffix.lower() in suffixes
        ]
        print(f"Unchanged {kind}: " + ", ".join(f"{statuses.count(each)} {each}" for each in sorted(set(statuses))))


def main() -> None:
    parser = argparse.ArgumentParser(prog="planted_assets", description=__doc__)
    parser.add_argument("assets", type=Path, help="a folder of models and maps")
    parser.add_argument("--norma", type=Path, default="build/norma", metavar="BIN", help="the program to measure")
    parser.add_argument("--fault", metavar="WORDS", help="plant only the faults whose names have these words")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="how many assets run at once")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the copies that were not named, or were harmed")
    parser.add_argument(
        "--log", type=Path, default="build/planted-assets.jsonl", metavar="FILE", help="gets a line a plant"
    )
    options = parser.parse_args()

    files = sorted(path for path in options.assets.rglob("*") if path.is_file())
    models = distinct([path for path in files if path.suffix.lower() in MODELS])
    trial, outcomes = Trial(options.norma.resolve(), options.keep, options.fault), []
    with ProcessPoolExecutor(options.jobs) as pool, options.log.open("w") as log:
        for run, paths in (trial.of_model, models), (trial.of_map, distinct(list(filter(is_map, files)))):
            for some in pool.map(run, paths):
                outcomes += some
                for each in some:
                    print(json.dumps(dataclasses.asdict(each)), file=log, flush=True)
    print_summary(outcomes)


if __name__ == "__main__":
    main()
