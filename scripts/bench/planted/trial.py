"""Everything that is done with one capture: it is checked as it is, and then one of its draws with each fault."""

import shutil
import tempfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .capture import Draw, Unreadable
from .frame import read_draws
from .mesh import Mesh, lit_mesh
from .plan import CONTROL, plan
from .verdicts import FAIL, PASS, SKIPPED, WARNING, Verdict, check

# Only a plant whose error is over this many degrees is counted.
LEAST_ERROR = 5.0
# A draw with more vertices than this, over all its instances, is slow to check, and is taken only if no other will do.
LARGE = 60_000
FRONT = 0x404
# How many draws of a capture are tried for one that norma does not object to as it is.
MOST_TRIES = 3


@dataclass
class Settings:
    norma: Path
    seed: int
    keep: Path | None


@dataclass
class Outcome:
    capture: str
    draw: int
    kind: str
    detail: str
    error: float
    share: float
    status: str
    reason: str
    resolution: float | None
    kept: str | None


@dataclass
class Trial:
    name: str
    unchanged: Verdict
    left_out: int = 0  # Draws that norma blamed, or could not judge, before anything was planted.
    too_small: int = 0
    outcomes: list[Outcome] = field(default_factory=list)


def is_large(mesh: Mesh) -> bool:
    return bool(mesh.drawn.sum() * mesh.draw.state.get("instances", 1) > LARGE)


def draws_far_side(mesh: Mesh) -> bool:
    """Alone, such a pass is right with either sign of normal: as the far side of a solid, or as a room."""
    return bool(mesh.draw.state.get("cull") == FRONT)


def lit_meshes(capture: Path, random: np.random.Generator) -> list[Mesh]:
    """In the order in which to try them. Draws of one mesh with one program count once."""
    draws = read_draws(capture)
    meshes, seen = [], set()
    for index in random.permutation(len(draws)):
        state = draws[index].state
        key = (
            state.get("vertex"),
            state.get("fragment"),
            state.get("count"),
            state.get("writes_color"),
            state.get("cull"),
        )
        try:
            if key not in seen and (mesh := lit_mesh(draws[index])):
                seen.add(key)
                meshes.append(mesh)
        except Unreadable:
            seen.add(key)
    return sorted(meshes, key=lambda mesh: (is_large(mesh), draws_far_side(mesh)))


def check_draw(draw: Draw, settings: Settings) -> Verdict:
    with tempfile.TemporaryDirectory() as scratch:
        draw.save(Path(scratch) / "draw")
        return check(settings.norma, Path(scratch) / "draw")


def keep(draw: Draw, number: int, kind: str, settings: Settings) -> str | None:
    """Saves a plant if the user asked for that, and says where."""
    if not settings.keep:
        return None
    folder = settings.keep / draw.folder.name / "-".join([f"{number:02}", *kind.replace(",", "").split()])
    shutil.rmtree(folder, ignore_errors=True)
    draw.save(folder)
    return str(folder)


def generator(capture: Path, settings: Settings) -> np.random.Generator:
    """What is planted depends on the seed and the capture's name, and not on which other captures are run."""
    return np.random.default_rng([settings.seed, zlib.crc32(capture.name.encode())])


def plant_all(trial: Trial, mesh: Mesh, before: Verdict, settings: Settings, random: np.random.Generator) -> None:
    for number, (kind, detail, plant) in enumerate(plan(mesh, random), 1):
        if kind != CONTROL and plant.error <= LEAST_ERROR:
            trial.too_small += 1
            continue
        verdict = check_draw(plant.draw, settings)
        status = WARNING if verdict.status == PASS and verdict.warnings > before.warnings else verdict.status
        expected = PASS if kind == CONTROL else FAIL
        outcome = Outcome(
            capture=trial.name,
            draw=mesh.draw.number,
            kind=kind,
            detail=detail,
            error=round(plant.error, 2),
            share=round(plant.share, 3),
            status=status,
            reason=verdict.reason,
            resolution=verdict.resolution,
            kept=keep(plant.draw, number, kind, settings) if status != expected else None,
        )
        trial.outcomes.append(outcome)


def run_trial(capture: Path, settings: Settings) -> Trial:
    random = generator(capture, settings)
    trial = Trial(capture.name, check(settings.norma, capture))
    for mesh in lit_meshes(capture, random)[:MOST_TRIES]:
        before = check_draw(mesh.draw, settings)
        if before.status in (PASS, SKIPPED):
            plant_all(trial, mesh, before, settings, random)
            break
        trial.left_out += 1
    return trial
