"""The commands in the reference pages for the command line and for CI, run as written."""

import os
import re
import subprocess

import pytest
from conftest import BINARY, ROOT

WAVES = """uniform float time;
uniform vec2 wind;
vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * 0.1 * sin(dot(wind, p.xy) + time); }
"""
SEA = """image: {size: 32}
objects: [{shape: {type: plane, segments: 8}, displace: waves.glsl, uniforms: {time: 0, wind: [0, 1]}}]
variants: [{name: forward, normals: forward}]
"""
WATER = """uniform float time;
varying vec3 vNormal;
void main() {
    vNormal = normalMatrix * vec3(-0.2 * cos(position.x + time), 0.0, 1.0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, 0.2 * sin(position.x + time), 1.0);
}
"""


@pytest.mark.slow
@pytest.mark.parametrize("page", ["commands.md", "references.md"])
def test_every_command_succeeds(norma, page):
    for folder in ".", "scenes":
        norma.write(f"{folder}/waves.glsl", WAVES)
        norma.write(f"{folder}/sea.yaml", SEA)
    norma.write("water.vert", WATER)
    for part in 1, 2, 3:
        norma.run("check", "scenes", "--shard", f"{part}/3", "-o", f"part{part}")
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)
    assert blocks
    environment = {**os.environ, "PATH": f"{BINARY.parent}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-exc", "".join(blocks)], cwd=norma.folder, env=environment, check=True)
