"""The benchmark's figures, as Markdown."""

from collections import Counter

from .plan import CONTROL
from .trial import LEAST_ERROR, Outcome, Trial
from .verdicts import ERROR, FAIL, INCONCLUSIVE, PASS, SKIPPED, WARNING

PAGE_WORDS = {PASS: "passed", FAIL: "blamed", INCONCLUSIVE: "inconclusive", SKIPPED: "nothing judged", ERROR: "error"}


def passed(outcomes: list[Outcome]) -> list[Outcome]:
    """A planted draw that norma skips has got through, as surely as one that it passes."""
    return [outcome for outcome in outcomes if outcome.status in (PASS, SKIPPED)]


def table_row(title: str, outcomes: list[Outcome]) -> str:
    counts = Counter(outcome.status for outcome in outcomes)
    unresolved = sum(outcome.error < (outcome.resolution or 0) for outcome in passed(outcomes))
    cells = [len(outcomes), counts[FAIL], counts[INCONCLUSIVE], counts[ERROR], counts[WARNING], len(passed(outcomes))]
    return "| " + " | ".join(map(str, [title, *cells, counts[SKIPPED], unresolved])) + " |"


def out_of(count: int, total: int) -> str:
    return f"{count} of {total} ({count / total:.1%})" if total else "0 of 0"


def summary(trials: list[Trial]) -> str:
    outcomes = [outcome for trial in trials for outcome in trial.outcomes]
    plants = [outcome for outcome in outcomes if outcome.kind != CONTROL]
    controls = Counter(outcome.status for outcome in outcomes if outcome.kind == CONTROL)
    counts = Counter(plant.status for plant in plants)
    pages = Counter(trial.unchanged.status for trial in trials)
    objected = pages[FAIL] + pages[INCONCLUSIVE] + pages[ERROR]
    kinds = sorted({plant.kind for plant in plants})
    lines = [
        "| Fault | Plants | Fail | Inconclusive | Error | Warning | Pass | of which skipped | of which under `resolution` |",
        "|---|--:|--:|--:|--:|--:|--:|--:|--:|",
        *(table_row(kind, [plant for plant in plants if plant.kind == kind]) for kind in kinds),
        table_row("**All**", plants),
        "",
        f"- Planted errors over {LEAST_ERROR:g}° that pass: {out_of(len(passed(plants)), len(plants))}, "
        f"and {counts[WARNING]} more with a warning. The target is none.",
        f"- Those that fail outright: {out_of(counts[FAIL], len(plants))}. The target is 9 in 10.",
        f"- Unchanged captures that are blamed, inconclusive or an error: {out_of(objected, len(trials))}. "
        "The target is at most 1 in 40 of those that are right.",
        "",
        "Unchanged captures: " + ", ".join(f"{word} {pages[status]}" for status, word in PAGE_WORDS.items()) + ".",
        f"Captures with plants: {len({plant.capture for plant in plants})}.",
        f"Draws left out because their unchanged copy did not pass: {sum(trial.left_out for trial in trials)}.",
        f"Plants not counted because their error is {LEAST_ERROR:g}° or less: {sum(trial.too_small for trial in trials)}.",
        f"Controls, which are deformed with right normals: {controls.total()}, "
        f"of which {controls[FAIL]} fail and {controls[INCONCLUSIVE] + controls[ERROR]} are inconclusive or an error.",
    ]
    if pages[PASS] < len(trials):
        lines += ["", "| Unchanged capture | Verdict | First reason |", "|---|---|---|"]
    for trial in trials:
        if trial.unchanged.status != PASS:
            reason = " ".join(trial.unchanged.reason.split())
            lines.append(f"| {trial.name} | {PAGE_WORDS[trial.unchanged.status]} | {reason} |")
    return "\n".join(lines)
