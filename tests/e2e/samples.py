"""Small scenes for tests that are about the program around the measuring."""

import json

BALL = """\
image: {size: 64}
objects:
  - {name: ball, shape: {type: sphere, segments: [24, 12]}, transform: {scale: [1, 0.5, 1]}}
"""
PASSING = BALL + "variants: [{name: right, normals: original}]\n"
FAILING = (
    BALL
    + """\
variants:
  - {name: right, normals: original, expect: [vertex.max < 0.01]}
  - {name: wrong, normals: original, normal_matrix: world, expect: [vertex.count > 1, vertex.max < 1]}
"""
)
BROKEN = "objects:\n  - {shape: sphere, tranform: {}}\n"
WAVE = """\
image: {size: 64}
objects:
  - name: sea
    shape: {type: plane, segments: 24}
    displace:
      code: |
        uniform float height;
        vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * height * sin(3.0 * p.x); }
    uniforms: {height: 0.2}
variants:
  - {name: forward, normals: forward}
"""
# Stale normals on a sphere that is bent only round its far pole, or with `side` 1 round its near one.
FAR_SIDE = """\
image: {size: 96}
camera: {eye: [0, 0, 5], target: [0, 0, 0], fov: 30}
objects:
  - shape: {type: sphere, segments: [64, 32]}
    displace:
      code: |
        uniform float side, size;
        vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * size * exp(40.0 * (side * n.z - 1.0)); }
    uniforms: {side: -1, size: 0.12}
variants: [{name: default, normals: original}]
"""


def scene(*variants, size=48, camera=None, **thing):
    """One object, as JSON. Each variant is a method, or a variant's keys, and judges nothing unless it says so."""
    listed = [each if "normals" in each else {"normals": each} for each in variants]
    listed = [{"name": str(i), "expect": "nothing", **each} for i, each in enumerate(listed)]
    return json.dumps({"image": {"size": size}, "camera": camera or {}, "objects": [thing], "variants": listed})


def displace(body, before=""):
    return {"code": f"{before}\nvec3 displace(vec3 p, vec3 n, vec2 uv) {{ {body} }}"}
