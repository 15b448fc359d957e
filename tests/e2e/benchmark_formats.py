"""Times reading and auditing a million triangles in each packing, and posing 100,000 vertices. Needs GNU time."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from assets import Gltf, bumps, normal_png, obj, sheet
from conftest import BINARY

RUNS = 3
PACKERS = {
    "meshopt.glb": ["gltfpack", "-cc", "-vp", "16", "-vt", "16"],
    "draco.glb": ["draco_transcoder", "-qp", "16", "-qt", "16"],
}


def measure(*command):
    """The run with the median wall time."""
    runs = [
        subprocess.run(["time", "-f", "%e %U %S %M", *command], capture_output=True, text=True) for _ in range(RUNS)
    ]
    assert all(run.returncode == 0 or "green-flipped" in run.stdout for run in runs), runs[0].stderr
    wall, user, system, kib = sorted(tuple(map(float, run.stderr.splitlines()[-1].split())) for run in runs)[RUNS // 2]
    return f"{wall:.2f} s ({user + system:.2f} s of CPU), {kib / 1024:.0f} MiB"


def skinned_and_morphed():
    mesh = sheet(316, 0.05, 3)
    model, u = Gltf(mesh), mesh.uvs[:, :1]
    model.primitive["attributes"] |= {
        "JOINTS_0": model.accessor(np.tile([0, 1, 0, 0], (len(u), 1))),
        "WEIGHTS_0": model.accessor(np.hstack([u, 1 - u, 0 * u, 0 * u])),
    }
    model.primitive["targets"] = [
        {"POSITION": model.accessor(0.1 * mesh.normals), "NORMAL": model.accessor(0.1 * mesh.positions)}
    ] * 4
    model.node |= {"skin": 0, "weights": [0.25] * 4, "children": [1]}
    model.root["nodes"].append({"rotation": [0, 0.6, 0, 0.8]})
    model.root["skins"] = [{"joints": [0, 1]}]
    return model.binary()


def main(loader):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        mesh = sheet(708, 0.05, 3)
        (folder / "map.png").write_bytes(normal_png(bumps(4096) * [1, -1, 1]))
        (folder / "plain.glb").write_bytes(Gltf(mesh, "map.png").binary())
        (folder / "plain.obj").write_bytes(obj(mesh, "mtllib a.mtl\nusemtl stone\n"))
        (folder / "a.mtl").write_text("newmtl stone\nnorm map.png\n")
        for name, packer in PACKERS.items():
            subprocess.run([*packer, "-i", "plain.glb", "-o", name], cwd=folder, check=True, capture_output=True)
        for name in ("plain.glb", *PACKERS, "plain.obj"):
            audit = measure(BINARY, "audit", folder / name, "--out", folder / "out")
            print(f"{name}: read in {measure(loader, 'read', folder / name)}; audited in {audit}", flush=True)
        (folder / "posed.glb").write_bytes(skinned_and_morphed())
        print(f"100,489 vertices, skinned and morphed: {measure(loader, 'pose', folder / 'posed.glb')}")


if __name__ == "__main__":
    main(sys.argv[1])
