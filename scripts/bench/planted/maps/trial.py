"""What is done with one capture's mapped draws: each is checked as it is, and then one of them with each fault."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..capture import Unreadable
from ..frame import read_draws
from ..plan import CONTROL
from ..trial import Outcome, Settings, check_draw, generator, keep
from ..verdicts import FAIL, PASS, SKIPPED, WARNING, Verdict
from .faults import LEAST_SHARE
from .mapped import MappedDraw, mapped_draw
from .plan import plan
from .relief import shows_convention

# No more of a capture's mapped draws are checked, so that one large scene does not outweigh the other captures.
MOST_DRAWS = 4


@dataclass
class MapOutcome(Outcome):
    sampler: str
    strength: list[float] | None
    cause: str | None
    right_causes: list[str]
    fits_a_relief: bool  # One channel is reversed, in a map whose texels fit a relief as well that way.

    @property
    def right(self) -> bool:
        return self.status == FAIL and self.cause in self.right_causes


@dataclass
class MapTrial:
    name: str
    unchanged: dict[int, Verdict] = field(default_factory=dict)  # By the draw's number.
    unreadable: int = 0
    too_small: int = 0
    outcomes: list[MapOutcome] = field(default_factory=list)


def mapped_draws(trial: MapTrial, capture: Path, random: np.random.Generator) -> list[MappedDraw]:
    """In the order in which to try them. Draws of one mesh with one program and the same textures count once."""
    draws = read_draws(capture)
    found: list[MappedDraw] = []
    seen = set()
    for index in random.permutation(len(draws)):
        state = draws[index].state
        key = repr([state.get(part) for part in ("vertex", "fragment", "count", "writes_color", "textures")])
        if key in seen or len(found) == MOST_DRAWS:
            continue
        seen.add(key)
        try:
            if mapped := mapped_draw(draws[index], random):
                found.append(mapped)
        except Unreadable:
            trial.unreadable += 1
    return found


def plant_all(trial: MapTrial, mapped: MappedDraw, settings: Settings, random: np.random.Generator) -> None:
    before, either_way = trial.unchanged[mapped.draw.number], not shows_convention(mapped)
    for number, (kind, detail, causes, plant) in enumerate(plan(mapped, random), 1):
        if kind != CONTROL and plant.share < LEAST_SHARE:
            trial.too_small += 1
            continue
        verdict = check_draw(plant.draw, settings)
        outcome = MapOutcome(
            capture=trial.name,
            draw=mapped.draw.number,
            kind=kind,
            detail=detail,
            error=round(plant.error, 2),
            share=round(plant.share, 3),
            status=WARNING if verdict.status == PASS and verdict.warnings > before.warnings else verdict.status,
            reason=verdict.reason,
            resolution=verdict.resolution,
            kept=None,
            sampler=mapped.map.sampler,
            strength=mapped.strength.amount.tolist() if mapped.strength else None,
            cause=verdict.cause,
            right_causes=causes,
            fits_a_relief=either_way and "reversed" in kind,
        )
        if not (outcome.status == before.status if kind == CONTROL else outcome.right):
            outcome.kept = keep(plant.draw, number, f"map {kind}", settings)
        trial.outcomes.append(outcome)


def run_map_trial(capture: Path, settings: Settings) -> MapTrial:
    random, trial = generator(capture, settings), MapTrial(capture.name)
    for mapped in mapped_draws(trial, capture, random):
        before = trial.unchanged[mapped.draw.number] = check_draw(mapped.draw, settings)
        if before.status in (PASS, SKIPPED) and not trial.outcomes:
            try:
                plant_all(trial, mapped, settings, random)
            except Unreadable:  # Its shader cannot be compiled again.
                trial.unreadable += 1
    return trial
