"""How long guessing adds to a run: from opening the file to the start of the check whose result is reported.

usage: guessing.py NORMA
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 5
PROJECT = "gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);"
SHADERS = {
    "plain.vert": """#version 330
        in vec3 aPos, aNormal; uniform mat4 model, view, projection; out vec3 Normal;
        void main() {
            Normal = transpose(inverse(mat3(model))) * aNormal;
            gl_Position = projection * view * model * vec4(aPos, 1);
        }""",
    "gerstner.vert": """uniform vec4 waves[8]; uniform float time; varying vec3 vNormal;
        void main() {
            vec3 p = position, t = vec3(1, 0, 0), b = vec3(0, 0, 1);
            for (int i = 0; i < 8; i++) {
                vec2 d = normalize(waves[i].xy);
                float k = 6.2832 / waves[i].w, s = waves[i].z, f = k * dot(d, position.xz) - time;
                p += s / k * vec3(d.x * cos(f), sin(f), d.y * cos(f));
                vec3 rate = s * vec3(-d.x * sin(f), cos(f), -d.y * sin(f));
                t += d.x * rate; b += d.y * rate;
            }
            vNormal = normalMatrix * cross(b, t);"""
    + PROJECT
    + "}",
    "noise.vert": """#include <norma/noise>
        uniform float height, frequency, e; varying vec3 vNormal;
        float h(vec2 at) { return height * fbm(frequency * at, 3); }
        void main() {
            vec2 at = position.xz, x = vec2(e, 0), z = x.yx;
            vec3 p = vec3(at.x, h(at), at.y);
            vNormal = normalMatrix * vec3(h(at - x) - h(at + x), 2.0 * e, h(at - z) - h(at + z));"""
    + PROJECT
    + "}",
}


def guessing_seconds(norma: str, name: str, folder: str) -> float:
    done = subprocess.run(
        [norma, "check", name, "--images", "none"],
        cwd=folder,
        env={**os.environ, "NORMA_TIMING": "1"},
        check=True,
        capture_output=True,
        text=True,
    )
    marks = dict(re.findall(r"^timing (\S+) (\S+)$", done.stderr, re.M))
    return float(marks["start"]) - float(marks["guess"])


def main() -> None:
    norma = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder:
        for name, source in SHADERS.items():
            (Path(folder) / name).write_text(source)
            seconds = statistics.median(guessing_seconds(norma, name, folder) for _ in range(RUNS))
            print(f"{name:15} guessing takes {seconds:.3f} s (median of {RUNS}; the target is 0.3 s)")


if __name__ == "__main__":
    main()
