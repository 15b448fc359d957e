"""Times `norma audit`, figure included, on a large faulty model with a 4096 x 4096 map. Needs GNU time."""

import subprocess
import tempfile
from pathlib import Path

from assets import Gltf, bumps, normal_png, obj, sheet
from conftest import BINARY

RUNS = 3


def measure(path):
    command = ["time", "-f", "%e %M", BINARY, "audit", path, "--out", path.parent / "out"]
    runs = [subprocess.run(command, capture_output=True, text=True) for _ in range(RUNS)]
    assert all("green-flipped" in run.stdout and "normals-deviate" in run.stdout for run in runs), runs[0].stderr
    seconds, kibibytes = sorted(tuple(map(float, run.stderr.splitlines()[-1].split())) for run in runs)[RUNS // 2]
    return f"{seconds:.2f} s, {kibibytes / 1024:.0f} MiB"


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "map.png").write_bytes(normal_png(bumps(4096) * [1, -1, 1]))
        (folder / "a.mtl").write_text("newmtl stone\nnorm map.png\n")
        for segments in (354, 708, 1416):
            mesh = sheet(segments, 0.05, 3)
            mesh = mesh.but(positions=mesh.positions * [1, 1, 2])
            files = {"a.glb": Gltf(mesh, "map.png").binary()}
            if segments < 1000:
                files["a.obj"] = obj(mesh, "mtllib a.mtl\nusemtl stone\n")
            for name, content in files.items():
                (folder / name).write_bytes(content)
                print(f"{name[2:]}, {len(mesh.triangles):,} triangles: {measure(folder / name)}", flush=True)


if __name__ == "__main__":
    main()
