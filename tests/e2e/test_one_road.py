"""One shader gets one verdict, one cause and the same figures, whether it comes as a scene, a file or a capture."""

import random

import numpy as np
import pytest
from captures import PROJECTION, RIGID, VIEW, Capture, plane, sphere, turn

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
uniform float a, b, weights[2];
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
        ("p.z += a * b * sin(2.0 * p.x)", "", "inconclusive"),
        ("p.z += (a - b) * sin(2.0 * p.x)", "", "inconclusive"),
        ("p.z += a * weights[0] * sin(2.0 * p.x)", "gl_Position.xy += b * gl_Position.w", "inconclusive"),
        ("p.z += a * b * sin(2.0 * p.x); n.x -= 2.0 * a * b * cos(2.0 * p.x)", "", "pass"),
        ("p.z += a * sin(2.0 * p.x); n.x -= 2.0 * a * cos(2.0 * p.x)", "", "pass"),
        ("mat2 turn = mat2(cos(a), sin(a), -sin(a), cos(a)); p.xz = turn * p.xz; n.xz = turn * n.xz", "", "pass"),
        ("", "gl_Position.xy += a * gl_Position.w", "pass"),
    ],
    ids=[
        "stale",
        "stale-in-an-array",
        "two-at-rest",
        "a-difference",
        "two-and-jitter",
        "two-and-right",
        "right",
        "turned",
        "jittered",
    ],
)
def test_a_captured_uniform_at_rest_is_tried_away_from_it(norma, bend, afterwards, status):
    capture = Capture(norma)
    values = {
        "projectionMatrix": PROJECTION,
        "viewMatrix": VIEW,
        "modelMatrix": RIGID,
        "a": 0,
        "b": 0,
        "weights": [0, 0],
    }
    capture.add(plane(), AT_REST % (bend, afterwards), FRAGMENT, values)
    assert capture.judge()["results"][0]["status"] == status


def test_a_scene_names_two_uniforms_that_hide_a_bend_together(norma):
    norma.write("s.vert", "#version 330\n" + AT_REST % ("p.z += a * b * sin(2.0 * p.x)", ""))
    [scene] = norma.measure("objects: [{shape: plane, shader: {vertex: s.vert}, uniforms: {a: 0, b: 0}}]", status=1)
    assert scene["status"] == "inconclusive" and "`a` and `b` are 0" in scene["message"]


SKINNED = """
in vec3 position, normal; in vec2 weight, joint;
uniform mat4 projectionMatrix, viewMatrix, modelMatrix, bones[2];
out vec3 vNormal, vPlace;
void main() {
    vec3 p = position, n = normal;
    mat4 skin = weight.x * bones[int(joint.x)] + weight.y * bones[int(joint.y)];
    mat3 carry = mat3(skin);
    %s;
    vNormal = mat3(viewMatrix * modelMatrix) * carry * n;
    vPlace = (viewMatrix * modelMatrix * skin * vec4(p, 1.0)).xyz;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * skin * vec4(p, 1.0);
}
"""
SHEAR = np.eye(4) + 0.5 * np.outer([0, 0, 1, 0], [1, 0, 0, 0])
RIPPLE = "p.z += 0.1 * sin(3.0 * p.y)"


@pytest.mark.parametrize(
    "bone, edit, status",
    [
        (turn(1, 1.2), "", "pass"),
        (turn(1, 1.2) @ np.diag([1.5, 1.5, 1.5, 1]), "", "pass"),
        (turn(1, 1.2), RIPPLE + "; n.y -= 0.3 * cos(3.0 * p.y)", "pass"),
        (turn(1, 1.2), RIPPLE, "fail"),
        (SHEAR, "carry = transpose(inverse(carry))", "pass"),
        (SHEAR, "", "fail"),
    ],
    ids=["rigid", "scaled", "rippled", "rippled-and-stale", "sheared", "sheared-and-stale"],
)
def test_stock_skinning_excuses_only_the_blending_of_its_bones(norma, bone, edit, status):
    attributes, indices = plane(40)
    share = np.clip(attributes["position"][:, 0] / 2 + 0.5, 0, 1)
    capture = Capture(norma)
    mesh = {**attributes, "weight": np.stack([1 - share, share], 1), "joint": np.tile([0, 1], (len(share), 1))}, indices
    call = capture.add(
        mesh, SKINNED % edit, FRAGMENT, {"projectionMatrix": PROJECTION, "viewMatrix": VIEW, "modelMatrix": RIGID}
    )
    call["uniforms"]["bones"] = [*np.eye(4).ravel(), *bone.T.ravel()]
    assert capture.judge()["results"][0]["status"] == status


ONE_CAMERA_MATRIX = """
in vec3 position, normal; uniform mat4 viewProjection, model, modelView; out vec3 vNormal, vPlace;
void main() {
    vec4 p = vec4(position + vec3(0, 0, %s * sin(2.0 * position.x)), 1);
    vNormal = mat3(modelView) * normal;
    vPlace = (modelView * p).xyz;
    gl_Position = viewProjection * model * p;
}
"""


@pytest.mark.parametrize("height, status", [("0.0", "pass"), ("0.2", "fail")])
@pytest.mark.parametrize("sheared", [([0, 1], 2), (2, 0), (2, [0, 1])], ids=["cabinet", "near-plane", "near-corner"])
def test_an_oblique_orthographic_projection_changes_no_verdict(norma, sheared, height, status):
    shear = np.eye(4)
    shear[sheared] = 0.6
    projection = np.diag([0.15, 0.2, -0.02, 1]) @ shear
    capture = Capture(norma)
    values = {"viewProjection": projection @ VIEW, "model": RIGID, "modelView": VIEW @ RIGID}
    capture.add(plane(), ONE_CAMERA_MATRIX % height, FRAGMENT, values)
    assert capture.judge()["results"][0]["status"] == status
