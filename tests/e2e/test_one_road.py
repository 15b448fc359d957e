"""One shader gets one verdict, one cause and the same figures, whether it comes as a scene, a file or a capture."""

import random

import numpy as np
import pytest
from captures import PROJECTION, RIGID, VIEW, Capture, plane, sphere

# The pose that a shader file is checked in under the name `skewed`.
SKEWED = np.array([[1.5, 0.6, 0.7, 0.7], [-0.2, 0.9, 0.5, -0.4], [0.3, -0.1, 1.1, 0.9], [0, 0, 0, 1]])

VERTEX = """
in vec3 position, normal;
uniform mat4 projectionMatrix, viewMatrix, modelMatrix;
uniform float height;
out vec3 vNormal, vPlace;
void main() {{
    vec3 k = vec3({k[0]:.3f}, {k[1]:.3f}, 0.0);
    float phase = dot(k, position) + {phase:.3f};
    vec3 p = position + vec3(0.0, 0.0, height * sin(phase));
    vec3 slope = {factor} * height * cos(phase) * k;
    vec3 n = normal - normal.z * slope;
    mat4 modelView = viewMatrix * modelMatrix;
    vNormal = {carry} * n;
    vPlace = (modelView * vec4(p, 1.0)).xyz;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(p, 1.0);
}}
"""
FRAGMENT = """
in vec3 vNormal, vPlace; out vec4 colour;
void main() { colour = vec4(dot(normalize(vNormal), normalize(vec3(3, 4, 5) - vPlace))); }
"""
RIGHT = {"factor": "1.0", "carry": "transpose(inverse(mat3(modelView)))"}

# What is changed, the waves' height, and the verdict and cause that must follow.
KINDS = {
    "right": ({}, 0.12, "pass", None),
    "stale": ({"factor": "0.0"}, 0.12, "fail", "stale"),
    "slope-sign": ({"factor": "-1.0"}, 0.12, "fail", "slope-sign"),
    "slope-scale": ({"factor": "0.4"}, 0.12, "fail", "slope-scale"),
    "world-matrix": ({"carry": "mat3(modelView)"}, 0.12, "fail", "world-matrix"),
    "empty-test": ({"factor": "0.0"}, 0.0, "inconclusive", None),
}


def as_obj(mesh):
    attributes, indices = mesh
    lines = [
        f"{word} {x:.9g} {y:.9g} {z:.9g}"
        for word, name in (("v", "position"), ("vn", "normal"))
        for x, y, z in np.float32(attributes[name])
    ]
    lines += ["f " + " ".join(f"{i}//{i}" for i in corners) for corners in indices.reshape(-1, 3) + 1]
    return "\n".join(lines) + "\n"


def band():
    """A sphere without its poles, whose collapsed triangles a capture drops and a model file keeps."""
    attributes, indices = sphere()
    columns = 25
    kept = indices.reshape(-1, 3)
    kept = kept[(kept >= columns).all(1) & (kept < len(attributes["position"]) - columns).all(1)]
    return {name: values[columns:-columns] for name, values in attributes.items()}, kept.ravel() - columns


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_a_scene_a_file_and_a_capture_agree(norma, kind, seed):
    change, height, status, cause = KINDS[kind]
    chance = random.Random(f"{kind} {seed}")
    k = [chance.uniform(1, 2) * chance.choice([-1, 1]) for _ in range(2)]
    vertex = VERTEX.format(k=k, phase=chance.uniform(0, 6), **{**RIGHT, **change})
    attributes, indices = band() if seed == 2 else plane(chance.randrange(20, 32))
    mesh = {name: attributes[name] for name in ("position", "normal")}, indices

    norma.write("s.vert", f"#version 330\n{vertex}")
    norma.write("mesh.obj", as_obj(mesh))
    shape = "{type: mesh, file: mesh.obj}"
    [scene] = norma.measure(
        f"""
        image: {{size: 48}}
        objects:
          - shape: {shape}
            transform: {{matrix: {SKEWED.tolist()}}}
            shader: {{vertex: s.vert}}
            uniforms: {{height: {height}}}
        """,
        status=None,
    )
    flags = ["--shape", shape, "--poses", "skewed", "-u", f"height={height}", "--set", "image.size=48"]
    file = norma.variants("check", "s.vert", *flags, status=None)["skewed"]
    capture = Capture(norma)
    values = {"projectionMatrix": PROJECTION, "viewMatrix": VIEW, "modelMatrix": SKEWED, "height": height}
    capture.add(mesh, vertex, FRAGMENT, values)
    [captured] = capture.judge()["results"][0]["variants"]

    for road in (scene, file, captured):
        assert road["status"] == status, road.get("message")
        assert [each["id"] for each in road["causes"]][:1] == ([cause] if cause else [])
        for count in ("count", "excluded", "invalid"):
            assert road["vertex"][count] == scene["vertex"][count]
        for figure in ("mean", "rms", "p50", "p99", "max", "over"):
            # A capture's positions come back through its projection in fp32.
            assert road["vertex"][figure] == pytest.approx(scene["vertex"][figure], abs=1e-3)


AT_REST = """
in vec3 position, normal;
uniform mat4 projectionMatrix, viewMatrix, modelMatrix;
uniform float a, weights[2];
out vec3 vNormal, vPlace;
void main() {
    vec3 p = position, n = normal;
    %s;
    vNormal = mat3(viewMatrix * modelMatrix) * n;
    vPlace = (viewMatrix * modelMatrix * vec4(p, 1.0)).xyz;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(p, 1.0);
    %s;
}
"""


@pytest.mark.parametrize(
    "bend, afterwards, status",
    [
        ("p.z += a * sin(2.0 * p.x)", "", "inconclusive"),
        ("p.z += weights[1] * sin(2.0 * p.x)", "", "inconclusive"),
        ("p.z += a * sin(2.0 * p.x); n.x -= 2.0 * a * cos(2.0 * p.x)", "", "pass"),
        ("mat2 turn = mat2(cos(a), sin(a), -sin(a), cos(a)); p.xz = turn * p.xz; n.xz = turn * n.xz", "", "pass"),
        ("", "gl_Position.xy += a * gl_Position.w", "pass"),
    ],
    ids=["stale", "stale-in-an-array", "right", "turned", "jittered"],
)
def test_a_captured_uniform_at_rest_is_tried_away_from_it(norma, bend, afterwards, status):
    capture = Capture(norma)
    values = {"projectionMatrix": PROJECTION, "viewMatrix": VIEW, "modelMatrix": RIGID, "a": 0, "weights": [0, 0]}
    capture.add(plane(), AT_REST % (bend, afterwards), FRAGMENT, values)
    assert capture.judge()["results"][0]["status"] == status
