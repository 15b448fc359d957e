"""Runs `norma check` on a capture, and reduces its report to one word."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

PASS, SKIPPED, INCONCLUSIVE, FAIL, ERROR = "pass", "skipped", "inconclusive", "fail", "error"
# A pass with a warning that the unchanged draw did not get.
WARNING = "warning"

# norma's own limit is for a machine that does nothing else.
TIMEOUT_SECONDS = 300


@dataclass
class Verdict:
    status: str
    reason: str  # In norma's words, for the first result that has that status.
    warnings: int
    resolution: float | None  # The coarsest of the variants', in degrees.
    cause: str | None = None  # The first that norma names for a variant that fails.


def check(norma: Path, capture: Path) -> Verdict:
    with tempfile.TemporaryDirectory() as out:
        options = ["--json", "--images", "none", "--jobs", "1", "--timeout", str(TIMEOUT_SECONDS), "--out", out]
        done = subprocess.run([str(norma), "check", str(capture), *options], capture_output=True, text=True)
    if not done.stdout:
        return Verdict(ERROR, done.stderr.strip(), 0, None)
    report = json.loads(done.stdout)
    results = report["results"]
    variants = [variant for result in results for variant in result.get("variants", [])]
    warnings = sum(len(result.get("warnings", [])) + len(result.get("findings", [])) for result in results)
    resolutions = [variant["resolution"] for variant in variants if variant.get("resolution") is not None]

    status = report["status"]
    reasons = [result.get("message", "") for result in results if result["status"] == status]
    for variant in variants:
        if variant["status"] == status:
            reasons += [variant.get("message", ""), *(cause["id"] for cause in variant.get("causes", [])[:1])]
    if report.get("skipped") and not any("draw" in result or result.get("variants") for result in results):
        if status in (PASS, INCONCLUSIVE):
            status, reasons = SKIPPED, [skipped["reason"] for skipped in report["skipped"]]
    causes = [cause["id"] for variant in variants if variant["status"] == FAIL for cause in variant.get("causes", [])]
    reason = next(filter(None, reasons), "")
    return Verdict(status, reason, warnings, max(resolutions, default=None), next(iter(causes), None))
