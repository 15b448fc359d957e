"""Times `norma check` on 100,000 skinned and morphed vertices: skinning.py NORMA."""

import resource
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "tests" / "e2e"))
rigs = import_module("rigs")

RUNS = 5


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        rigs.write_limb(Path(folder, "limb.gltf"), around=249, along=399)
        Path(folder, "skin.vert").write_text(rigs.skinning_shader(joints=32))
        shape = "{type: mesh, file: limb.gltf, time: 0.9}"
        for poses in ("identity", "identity,skewed,mirrored"):
            seconds = []
            for _ in range(RUNS):
                start = time.perf_counter()
                command = [str(binary), "check", "skin.vert", "--shape", shape, "--poses", poses]
                subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
                seconds.append(time.perf_counter() - start)
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
            print(f"100,000 vertices, {poses}: median {sorted(seconds)[RUNS // 2]:.2f} s, {peak:.0f} MiB")


if __name__ == "__main__":
    main()
