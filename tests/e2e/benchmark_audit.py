"""Times `norma audit`, figure included, and `norma repair` on a large faulty model with a 4096 x 4096 map.

The arguments are counts of segments along the mesh's side. It needs GNU time, and for the compressed files gltfpack
and draco_transcoder, each of which it uses if it is on the PATH. NORMA_BEFORE may name an earlier norma to time too.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from assets import Gltf, bumps, normal_png, obj, sheet
from conftest import BINARY

RUNS = 3
COMPRESSORS = {
    "meshopt.glb": ["gltfpack", "-c", "-vp", "16", "-vt", "16", "-i", "a.glb", "-o"],
    "draco.glb": ["draco_transcoder", "-qp", "16", "-qt", "16", "-i", "a.glb", "-o"],
}


def measure(binary, command, path):
    runs = []
    for _ in range(RUNS):
        shutil.rmtree(path.parent / "out", ignore_errors=True)
        words = ["time", "-f", "%e %U %S %M", binary, command, path, "--out", path.parent / "out"]
        run = subprocess.run(words, capture_output=True, text=True)
        if "green-flipped" not in run.stdout or "normals-deviate" not in run.stdout:
            return "the faults were not found"
        runs.append(tuple(map(float, run.stderr.splitlines()[-1].split())))
    seconds, user, system, kibibytes = sorted(runs)[RUNS // 2]
    return f"{seconds:.2f} s ({user + system:.2f} s of CPU), {kibibytes / 1024:.0f} MiB"


def write_models(folder, mesh):
    (folder / "a.glb").write_bytes(Gltf(mesh, "map.png").binary())
    (folder / "a.obj").write_bytes(obj(mesh, "mtllib a.mtl\nusemtl stone\n"))
    compressed = [name for name, words in COMPRESSORS.items() if shutil.which(words[0])]
    for name in compressed:
        subprocess.run([*COMPRESSORS[name], name], cwd=folder, check=True, capture_output=True)
    return ["a.glb", "a.obj", *compressed]


def main():
    timed = [("audit", BINARY, "audit"), ("repair", BINARY, "repair")]
    timed += [("audit before", os.environ["NORMA_BEFORE"], "audit")] if "NORMA_BEFORE" in os.environ else []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "map.png").write_bytes(normal_png(bumps(4096) * [1, -1, 1]))
        (folder / "a.mtl").write_text("newmtl stone\nnorm map.png\n")
        for segments in map(int, sys.argv[1:] or [708]):
            mesh = sheet(segments, 0.05, 3)
            for name in write_models(folder, mesh.but(positions=mesh.positions * [1, 1, 2])):
                for title, binary, command in timed:
                    figures = measure(binary, command, folder / name)
                    print(f"{name}, {len(mesh.triangles):,} triangles, {title}: {figures}", flush=True)


if __name__ == "__main__":
    main()
