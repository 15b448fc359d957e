#!/usr/bin/env python3
"""capture.py NORMA: times `norma run` on page.html, beside Chromium showing that page once."""

import functools
import http.server
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from measure import measure

HERE = Path(__file__).resolve().parent
RUNS = 5
CHROMIUM = """chromium --headless --use-angle=swiftshader --enable-unsafe-swiftshader --window-size=800,600 --no-first-run
    --disable-background-networking --disable-component-update --disable-sync --disable-quic""".split()


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def peak_mib(command: list[str]) -> float:
    """Of the command's largest process."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return float(os.wait4(process.pid, 0)[2].ru_maxrss) / 1024


def compare(norma: str, folder: Path, port: int) -> None:
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    show = [*CHROMIUM, *sandbox, f"--screenshot={folder}/shown.png", f"http://127.0.0.1:{port}/page.html?once"]
    run = [norma, "run", f"{folder}/page.html", "-o", f"{folder}/out"]
    pairs = [(measure([*show, f"--user-data-dir={folder}/profile-{i}"], {}), measure(run, {})) for i in range(RUNS)]
    walls = [statistics.median(pair[side].wall for pair in pairs) for side in (0, 1)]
    cpus = [statistics.median(pair[side].cpu for pair in pairs) for side in (0, 1)]
    print(f"50 meshes, 500,000 vertices; medians of {RUNS}")
    print(f"Chromium, once   {walls[0]:.2f} s, {cpus[0]:.2f} s of CPU")
    print(f"norma run        {walls[1]:.2f} s, {cpus[1]:.2f} s of CPU: {walls[1] / walls[0]:.2f} times as long")
    measure([*run, "--save", f"{folder}/saved"], {})
    print(f"norma's memory   {peak_mib([norma, 'check', f'{folder}/saved', '-o', f'{folder}/out']):.0f} MiB")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(HERE / "page.html", folder)
        (folder / "node_modules").symlink_to(HERE.parent / "javascript/node_modules")
        handler = functools.partial(QuietHandler, directory=name)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            compare(sys.argv[1], folder, server.server_port)
            server.shutdown()


if __name__ == "__main__":
    main()
