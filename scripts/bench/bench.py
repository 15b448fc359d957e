#!/usr/bin/python3
"""bench.py NORMA [moderngl | threejs | stages | oracle | scaling]...: prints each part's figures as a table.

`make bench-gerstner` and `make bench-engine` run it in build/bench, beside the peers' packages.
"""

import collections
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from statistics import median

from measure import Cost, measure

RUNS = 15
JOB = ["check", "gerstner.yaml", "--images", "shaded,error"]


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    for row in [heading, ["---"] + ["--:"] * (len(heading) - 1), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def once(command: list[str], cold: bool, sample_memory: bool = False) -> Cost:
    with tempfile.TemporaryDirectory() as empty:
        return measure(command, {"MESA_SHADER_CACHE_DIR": empty if cold else "cache"}, sample_memory)


def compare(cases: dict[str, tuple[list[str], bool]]) -> None:
    """Each case is a command, and whether Mesa's shader cache starts empty."""
    # In turns, so that a busy moment costs all alike. The first two rounds fill the caches.
    rounds = [{name: once(*case) for name, case in cases.items()} for _ in range(RUNS + 2)][2:]
    walls = {name: median(each[name].wall for each in rounds) for name in cases}
    rows = []
    for name, (command, cold) in cases.items():
        ratio = walls[name] / walls["norma, cold" if cold else "norma, warm"]
        cpu, mib = median(each[name].cpu for each in rounds), once(command, cold, sample_memory=True).mib
        rows.append([name, f"{walls[name]:.3f} s", f"{cpu:.2f} s", f"{mib:.0f} MiB", f"{ratio:.2f}×"])
    print_table(["Job", "Wall", "CPU", "Memory", "Against norma"], rows)


def moderngl(norma: str) -> None:
    peer = [sys.executable, "peer_moderngl.py", "out-moderngl"]
    compare(
        {
            "norma, warm": ([norma, *JOB], False),
            "moderngl, warm": (peer, False),
            "norma, cold": ([norma, *JOB], True),
            "moderngl, cold": (peer, True),
        }
    )


def threejs(norma: str) -> None:
    compare({"norma, warm": ([norma, *JOB], False), "three.js": (["node", "peer_threejs.mjs", "out-threejs"], False)})


def stages(norma: str) -> None:
    runs = []
    for _ in range(RUNS):
        spent: dict[str, float] = collections.defaultdict(float)
        last = time.monotonic()
        env = {**os.environ, "NORMA_TIMING": "1", "MESA_SHADER_CACHE_DIR": "cache"}
        log = subprocess.run([norma, *JOB], env=env, capture_output=True, text=True, check=True).stderr
        for _, stage, clock in (line.split() for line in log.splitlines() if line.startswith("timing ")):
            spent[stage] += float(clock) - last
            last = float(clock)
        runs.append(spent)
    print_table(
        ["Stage", "Wall"], [[stage, f"{1000 * median(run[stage] for run in runs):.0f} ms"] for stage in runs[0]]
    )


def oracle(_: str) -> None:
    rows = []
    for name, arguments in {"Gerstner": ["sea.glsl", "time=1.3"], "Six octaves of simplex": ["octaves.glsl"]}.items():
        rates = json.loads(subprocess.run(["./oracle", *arguments], stdout=subprocess.PIPE, check=True).stdout)
        rows.append([name, str(rates["steps"]), *(f"{rates[part] / 1e6:.1f} M/s" for part in ("tape", "reference"))])
    print_table(["Surface", "Steps", "Values and derivatives", "Pixel to reference normal"], rows)


def scaling(norma: str) -> None:
    def sized(segments: int, side: int) -> list[str]:
        return [*JOB, "--set", f"objects.sea.shape.segments={segments}", "--set", f"image.size=[{side}, {side}]"]

    def variants(count: int) -> list[str]:
        listed = [{"name": f"v{i}", "normals": {"method": "forward", "step": 0.001 * (i + 1)}} for i in range(count)]
        return [*JOB, "--set", "variants=" + json.dumps([{**each, "expect": "nothing"} for each in listed])]

    def scenes(count: int) -> list[str]:
        shutil.copytree(".", f"scenes-{count}", ignore=lambda _, names: set(names) - {"sea.glsl"}, dirs_exist_ok=True)
        for i in range(count):
            shutil.copy("gerstner.yaml", f"scenes-{count}/{i}.yaml")
        return ["check", f"scenes-{count}", *JOB[2:]]

    pairs = {
        "Vertices: 0.2 M, 2 M": (sized(446, 512), sized(1413, 512)),
        "Pixels: 1024², 3238²": (sized(256, 1024), sized(256, 3238)),
        "Variants: 3, 30": (variants(3), variants(30)),
        "Scenes: 2, 20": (scenes(2), scenes(20)),
        "66 k vertices at 512², 4 M at 4096²": (JOB, sized(2000, 4096)),
    }
    rows = []
    for name, pair in pairs.items():
        mib = [once([norma, *arguments], False, sample_memory=True).mib for arguments in pair]
        wall = [median(once([norma, *arguments], False).wall for _ in range(3)) for arguments in pair]
        rows.append(
            [name, f"{wall[0]:.2f} s, {wall[1]:.2f} s", f"{wall[1] / wall[0]:.1f}×", "{:.0f}, {:.0f} MiB".format(*mib)]
        )
    print_table(["Smaller and larger job", "Wall", "Ratio", "Memory"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (moderngl, threejs, stages, oracle, scaling)}
    if len(sys.argv) < 2 or not parts.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    for chosen in sys.argv[2:] or parts:
        parts[chosen](sys.argv[1])
