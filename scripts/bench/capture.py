#!/usr/bin/env python3
"""capture.py NORMA: times `norma run` on page.html and on vkcube, beside the time that each takes to draw one frame."""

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

from measure import Cost, measure

HERE = Path(__file__).resolve().parent
RUNS = 5
CHROMIUM = """chromium --headless --use-angle=swiftshader --enable-unsafe-swiftshader --window-size=800,600 --no-first-run
    --disable-background-networking --disable-component-update --disable-sync --disable-quic""".split()
# Without the last two, showing a canvas loses the device.
WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader"]


class PageHandler(http.server.SimpleHTTPRequestHandler):
    frames_drawn = threading.Semaphore(0)

    def do_GET(self) -> None:
        if self.path == "/frame-drawn":
            self.frames_drawn.release()
        elif self.path == "/await-frame":
            self.frames_drawn.acquire()
        super().do_GET()

    def log_message(self, format: str, *args: object) -> None:
        pass


def peak_mib(command: list[str]) -> float:
    """Of the command's largest process."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return float(os.wait4(process.pid, 0)[2].ru_maxrss) / 1024


def report(title: str, shower: str, pairs: list[tuple[Cost, Cost]]) -> None:
    walls = [statistics.median(pair[side].wall for pair in pairs) for side in (0, 1)]
    cpus = [statistics.median(pair[side].cpu for pair in pairs) for side in (0, 1)]
    print(f"{title}; medians of {RUNS}")
    print(f"{shower + ', once':16} {walls[0]:.2f} s, {cpus[0]:.2f} s of CPU")
    print(f"norma run        {walls[1]:.2f} s, {cpus[1]:.2f} s of CPU: {walls[1] / walls[0]:.2f} times as long")


def compare_vulkan(norma: str, folder: Path) -> None:
    """Each starts an Xvfb of its own. vkcube's result is inconclusive, which a baseline accepts."""
    show = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", "vkcube", "--c", "1"]
    run = [norma, "run", "-o", f"{folder}/cube", "--baseline", f"{folder}/known.json", "--update", "--", "vkcube"]
    report("vulkan", "vkcube", [(measure(show, {}), measure(run, {})) for _ in range(RUNS)])


def compare(norma: str, folder: Path, port: int, api: str) -> None:
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    show = [*CHROMIUM, *sandbox, *(WEBGPU if api == "webgpu" else []), f"--screenshot={folder}/shown.png"]
    show.append(f"http://127.0.0.1:{port}/page.html?once#{api}")
    run = [norma, "run", f"{folder}/page.html#{api}", "-o", f"{folder}/out"]
    profiles = [f"--user-data-dir={folder}/profile-{api}-{i}" for i in range(RUNS)]
    pairs = [(measure([*show, profile], {}), measure(run, {})) for profile in profiles]
    report(f"{api}: 50 meshes, 500,000 vertices", "Chromium", pairs)
    measure([*run, "--save", f"{folder}/saved"], {})
    print(f"norma's memory   {peak_mib([norma, 'check', f'{folder}/saved', '-o', f'{folder}/out']):.0f} MiB")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(HERE / "page.html", folder)
        (folder / "node_modules").symlink_to(HERE.parent / "javascript/node_modules")
        handler = functools.partial(PageHandler, directory=name)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            for api in "webgl", "webgpu":
                compare(sys.argv[1], folder, server.server_port, api)
            server.shutdown()
        compare_vulkan(sys.argv[1], folder)


if __name__ == "__main__":
    main()
