"""Small scenes for tests that are about the program around the measuring."""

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
