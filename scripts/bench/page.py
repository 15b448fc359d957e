#!/usr/bin/python3
"""page.py NORMA  Times index.html in Chromium with 500 results, and what its data costs the Gerstner job."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

RESULTS, ROUNDS, TARGET_SECONDS = 500, 5, 2.0
QUIET = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
QUIET += " --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1400,1000"

# Each ends once its outcome has been painted, and gives milliseconds.
PAINTED = """const done = arguments[0], find = (selector) => document.querySelector(selector);
const frame = () => new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
(async () => { let start = performance.now(); %s; await frame(); done(performance.now() - start); })();"""
ACTIONS = {
    "open": "start = 0; await find('.stage.right img').decode()",
    "first search": "const box = find('nav input'); box.value = 'stale 49'; box.dispatchEvent(new Event('input'))",
    "another result": "find('nav li a:not([hidden], [aria-current])').click(); await find('.stage.right img').decode()",
    "3D view": "[...document.querySelectorAll('.toolbar button')].find((each) => each.textContent === '3D').click();"
    "while (find('.stage.left canvas').hidden || find('.stage.right canvas').hidden) await frame()",
    "turn it": "find('.stage.right').dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft'}))",
}


def make_report(norma: str, folder: Path) -> Path:
    """The demo's Gerstner scene, with its four variants and all its files, under 500 names."""
    subprocess.run([norma, "demo", "gerstner", "-o", folder / "part"], check=True, stdout=subprocess.DEVNULL)
    report = json.loads((folder / "part/report.json").read_text())
    (result,) = report["results"]
    report["results"] = [{**result, "name": f"sea-{index}"} for index in range(RESULTS)]
    (folder / "part/report.json").write_text(json.dumps(report))
    subprocess.run([norma, "merge", folder / "part", "-o", folder / "out"], check=True, stdout=subprocess.DEVNULL)
    return folder / "out/index.html"


def time_actions(page: Path) -> dict[str, float]:
    """In a new browser, so that nothing is cached."""
    options: Any = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    for flag in QUIET.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    browser: Any = webdriver.Chrome(service=Service(shutil.which("chromedriver") or ""), options=options)
    try:
        time.sleep(1)  # the browser goes on starting for a while, and that is no cost of the page's
        browser.get(page.as_uri())
        return {name: browser.execute_async_script(PAINTED % action) / 1000 for name, action in ACTIONS.items()}
    finally:
        browser.quit()


def seconds_of_page_data(norma: str, folder: Path) -> float:
    """How long the main thread waits for it. Other threads gather, pack and write it."""
    scene = Path(__file__).with_name("gerstner.yaml")
    command = [norma, "check", str(scene), "--images", "shaded,error", "-o", str(folder / "job")]
    log = subprocess.run(command, env={**os.environ, "NORMA_TIMING": "1"}, check=True, capture_output=True, text=True)
    marks = [line.split()[1:] for line in log.stderr.splitlines() if line.startswith("timing ")]
    return sum(float(end[1]) - float(start[1]) for start, end in pairwise(marks) if end[0] == "page-data")


def main(norma: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        page = make_report(norma, folder)
        rounds = [time_actions(page) for _ in range(ROUNDS)]
        medians = {name: statistics.median(each[name] for each in rounds) for name in ACTIONS}
        print(f"{RESULTS} results, index.html {page.stat().st_size / 1e6:.1f} MB; medians of {ROUNDS}")
        for name, seconds in medians.items():
            print(f"  {name:16}{seconds:6.2f} s")
        copying = statistics.median(seconds_of_page_data(norma, folder) for _ in range(ROUNDS))
        size = sum(file.stat().st_size for file in (folder / "job").rglob("*.js"))
        print(f"The Gerstner job's data: {size / 1e6:.2f} MB, and {1000 * copying:.1f} ms of waiting for it")
    met = medians["open"] <= TARGET_SECONDS
    print(f"Opening within {TARGET_SECONDS:g} s: {'met' if met else 'MISSED'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
