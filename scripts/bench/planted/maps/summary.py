"""The figures of the map faults, as Markdown."""

from collections import Counter

from ..plan import CONTROL
from ..summary import PAGE_WORDS, out_of
from ..trial import LEAST_ERROR
from ..verdicts import ERROR, FAIL, INCONCLUSIVE, PASS, SKIPPED, WARNING
from .trial import MapOutcome, MapTrial


def table_row(title: str, plants: list[MapOutcome]) -> str:
    counts = Counter(plant.status for plant in plants)
    wrong = Counter(plant.cause or "none" for plant in plants if plant.status == FAIL and not plant.right)
    cells = [len(plants), counts[FAIL], sum(plant.right for plant in plants), counts[INCONCLUSIVE], counts[ERROR]]
    cells += [counts[WARNING], counts[PASS] + counts[SKIPPED], counts[SKIPPED]]
    instead = ", ".join(f"`{cause}` {count}" for cause, count in wrong.most_common())
    return "| " + " | ".join(map(str, [title, *cells, instead])) + " |"


def unchanged_table(trials: list[MapTrial]) -> list[str]:
    rows = [
        f"| {trial.name} | {number} | {PAGE_WORDS[verdict.status]} | {' '.join(verdict.reason.split())} |"
        for trial in trials
        for number, verdict in sorted(trial.unchanged.items())
        if verdict.status != PASS
    ]
    return ["", "| Capture | Unplanted draw | Verdict | First reason |", "|---|--:|---|---|", *rows] if rows else []


def map_summary(trials: list[MapTrial]) -> str:
    outcomes = [outcome for trial in trials for outcome in trial.outcomes]
    plants = [outcome for outcome in outcomes if outcome.kind != CONTROL]
    controls = Counter(outcome.status for outcome in outcomes if outcome.kind == CONTROL)
    counts = Counter(plant.status for plant in plants)
    draws = Counter(verdict.status for trial in trials for verdict in trial.unchanged.values())
    telling = [plant for plant in plants if not plant.fits_a_relief]
    kinds = sorted({plant.kind for plant in plants})
    lines = [
        "| Map fault | Plants | Fail | with the right cause | Inconclusive | Error | Warning | Pass | of which skipped "
        "| Named instead |",
        "|---|--:|--:|--:|--:|--:|--:|--:|--:|---|",
        *(table_row(kind, [plant for plant in plants if plant.kind == kind]) for kind in kinds),
        table_row("**All**", plants),
        "",
        f"- Map plants that pass: {out_of(counts[PASS] + counts[SKIPPED], len(plants))}, "
        f"and {counts[WARNING]} more with a warning.",
        f"- Those that fail: {out_of(counts[FAIL], len(plants))}.",
        f"- Those that fail with the right cause: {out_of(sum(plant.right for plant in plants), len(plants))}. "
        "The target is 9 in 10.",
        f"- The same without the {len(plants) - len(telling)} reversals that still fit a relief: "
        f"{out_of(sum(plant.right for plant in telling), len(telling))}.",
        f"- Unplanted mapped draws that are blamed: {out_of(draws[FAIL], draws.total())}. "
        "The target is at most 1 in 40 of those that are right.",
        "",
        "Unplanted mapped draws: " + ", ".join(f"{word} {draws[status]}" for status, word in PAGE_WORDS.items()) + ".",
        f"Captures with mapped draws: {sum(bool(trial.unchanged) for trial in trials)}, "
        f"of which {len({plant.capture for plant in plants})} have plants.",
        f"Draws with a map that the benchmark cannot read: {sum(trial.unreadable for trial in trials)}.",
        f"Plants not counted because under a twentieth of the surface is wrong by over {LEAST_ERROR:g}°: "
        f"{sum(trial.too_small for trial in trials)}.",
        f"Plants measured at a strength of 1 because none was found: {sum(not plant.strength for plant in plants)}.",
        f"Controls, whose lookups are rewritten to the same effect: {controls.total()}, "
        f"of which {controls[FAIL]} fail and {controls[INCONCLUSIVE] + controls[ERROR]} are inconclusive or an error.",
    ]
    return "\n".join(lines + unchanged_table(trials))
