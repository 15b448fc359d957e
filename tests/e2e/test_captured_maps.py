"""How a captured draw reads its normal maps."""

import numpy as np
import pytest
from captures import PROJECTION, RIGID, VIEW, Capture, plane, sphere, turn
from PIL import Image

VERTEX = """
in vec3 position, normal; in vec4 tangent; in vec2 uv;
uniform mat4 projectionMatrix, viewMatrix, modelMatrix;
out vec3 vNormal, vPlace; out vec4 vTangent; out vec2 vUv;
void main() {
    vec3 p = position;
    %s;
    mat4 modelView = viewMatrix * modelMatrix;
    vNormal = mat3(modelView) * normal;
    vTangent = vec4(mat3(modelView) * tangent.xyz, tangent.w);
    vUv = uv;
    vPlace = (modelView * vec4(p, 1.0)).xyz;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(p, 1.0);
}
"""
FRAGMENT = """
in vec3 vNormal, vPlace; in vec4 vTangent; in vec2 vUv; uniform sampler2D map; out vec4 colour;
void main() {
    vec3 texel = texture(map, vUv).xyz, m = 2.0 * texel - 1.0, t = vTangent.xyz, b = vTangent.w * cross(vNormal, t);
    %s;
    vec3 n = normalize(m.x * t + m.y * b + m.z * normalize(vNormal));
    colour = vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)));
}
"""
MATRICES = {"projectionMatrix": PROJECTION, "viewMatrix": VIEW, "modelMatrix": RIGID}


def encode(slope_u, slope_v):
    normals = np.stack([-slope_u, -slope_v, np.ones_like(slope_u)], -1)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    return np.concatenate([0.5 * normals + 0.5, np.ones_like(normals[..., :1])], -1)


U, V = np.meshgrid(*[2 * np.pi * (np.arange(64) + 0.5) / 64] * 2)
EGG_CRATE = encode(0.4 * np.cos(2 * U) * np.sin(3 * V), 0.6 * np.sin(2 * U) * np.cos(3 * V))
DIRECTX = EGG_CRATE * [1, -1, 1, 1] + [0, 1, 0, 0]


def with_tangents(shape):
    attributes, indices = sphere() if shape == "sphere" else plane()
    u = attributes["uv"][:, 0]
    if shape == "sphere":
        tangent = np.stack([-np.sin(2 * np.pi * u), np.cos(2 * np.pi * u), 0 * u, 0 * u + 1], 1)
        return {**attributes, "tangent": tangent}, indices
    whole = {**attributes, "tangent": np.tile([1.0, 0, 0, 1], (len(u), 1))}
    if shape == "plane":
        return whole, indices
    mirrored = {
        **whole,
        "position": whole["position"] + [4.5, 0, 0],
        "uv": whole["uv"] * [-1, 1] + [1, 0],
        "tangent": -whole["tangent"],
    }
    both = {name: np.concatenate([whole[name], mirrored[name]]) for name in whole}
    return both, np.concatenate([indices, indices + len(u)])


def judge(norma, edit="", shape="plane", texels=EGG_CRATE, bend="", texture=lambda whole: whole):
    capture = Capture(norma)
    textures = {"map": texture(capture.texture(texels))}
    capture.add(with_tangents(shape), VERTEX % bend, FRAGMENT % edit, MATRICES, textures=textures)
    return capture.judge()["results"][0]["variants"][0]


def outcome(variant):
    return variant["causes"][0]["id"] if variant["status"] == "fail" else variant["status"]


@pytest.mark.parametrize("shape", ["plane", "sphere", "mirrored"])
@pytest.mark.parametrize(
    "edit, expected",
    [
        ("", "pass"),
        ("m.xy *= 0.2", "pass"),
        ("m.xy *= 3.0", "pass"),
        ("m.xy *= -1.0", "pass"),
        ("m.xy *= vec2(0.0, -0.0)", "pass"),
        ("m.z = sqrt(1.0 - dot(m.xy, m.xy))", "pass"),
        ("m = 2.0 * texture(map, vec2(vUv.x, 1.0 - vUv.y)).xyz - 1.0; m.y = -m.y", "pass"),
        ("m.xy += 2.0 * texture(map, 3.0 * vUv + 0.2).xy - 1.0", "pass"),
        ("m.xy += 0.2 * sin(9.0 * vUv)", "pass"),
        ("m.y = -m.y", "green-flipped"),
        ("m.xy *= vec2(0.2, -0.2)", "green-flipped"),
        ("m.xy += vec2(1, -1) * (2.0 * texture(map, 3.0 * vUv).xy - 1.0)", "green-flipped"),
        ("m.x = -m.x", "red-flipped"),
        ("m = 2.0 * pow(texel, vec3(2.2)) - 1.0", "srgb-decoded"),
        ("m = texel", "not-unpacked"),
        ("m.xy = m.yx", "unknown"),
    ],
)
def test_strength_is_free_but_signs_directions_and_decoding_are_not(norma, shape, edit, expected):
    assert outcome(judge(norma, edit, shape)) == expected


@pytest.mark.parametrize("degrees, expected", [(10, "pass"), (30, "unknown")])
def test_a_frame_may_be_turned_only_a_little(norma, degrees, expected):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    assert outcome(judge(norma, f"m.xy = mat2({c}, {s}, {-s}, {c}) * m.xy")) == expected


@pytest.mark.parametrize("share, expected", [(0.15, "pass"), (0.4, "unknown")])
def test_a_frame_may_be_turned_only_on_a_small_part(norma, share, expected):
    assert outcome(judge(norma, f"if (vUv.x < {share}) m.xy = mat2(0.8, 0.6, -0.6, 0.8) * m.xy")) == expected


@pytest.mark.parametrize("green, expected", [(1, "pass"), (-1, "green-flipped")])
def test_a_texel_that_fits_another_space_does_not_choose_it(norma, green, expected):
    """A quad is sampled only at its corners. Here their texels turn the world's normal into the view's."""
    view = VIEW @ turn(2, 0.8)
    texels = EGG_CRATE.copy()
    texels[np.ix_([0, -1], [0, -1])] = [*(0.5 + 0.5 * view[:3, 2] * [1, green, 1]), 1]
    attributes, indices = plane(1)
    mesh = {**attributes, "tangent": np.tile([1.0, 0, 0, 1], (4, 1))}, indices
    vertex = (VERTEX % "").replace("modelView = viewMatrix * modelMatrix", "modelView = modelMatrix")
    fragment = (FRAGMENT % f"m.y *= {green}.0").replace(" - vPlace", "")
    matrices = {**MATRICES, "viewMatrix": view, "modelMatrix": np.eye(4)}
    capture = Capture(norma)
    capture.add(mesh, vertex, fragment, matrices, textures={"map": capture.texture(texels)})
    assert outcome(capture.judge()["results"][0]["variants"][0]) == expected


@pytest.mark.parametrize("collapsed", [3, 6, 39])
@pytest.mark.parametrize("edit, expected", [("", "pass"), ("m.y = -m.y", "green-flipped")])
def test_collapsed_triangles_change_no_verdict(norma, collapsed, edit, expected):
    attributes, indices = with_tangents("sphere")
    padded = {name: np.concatenate([values[[0] * collapsed], values]) for name, values in attributes.items()}
    mesh = padded, np.concatenate([np.arange(collapsed), indices + collapsed])
    capture = Capture(norma)
    capture.add(mesh, VERTEX % "", FRAGMENT % edit, MATRICES, textures={"map": capture.texture(EGG_CRATE)})
    assert outcome(capture.judge()["results"][0]["variants"][0]) == expected


def test_a_misread_map_says_that_the_figures_do_not_show_it(norma):
    variant = judge(norma, "m.y = -m.y")
    assert variant["vertex"]["max"] < 1 and any("do not measure" in note for note in variant["notes"])


def test_a_bitangent_must_follow_mirrored_uvs(norma):
    assert outcome(judge(norma, "b = cross(vNormal, t)", "mirrored")) == "handedness-ignored"


@pytest.mark.parametrize("edit, expected", [("", "green-flipped"), ("m.y = -m.y", "pass")])
def test_a_directx_map_needs_its_green_flipped(norma, edit, expected):
    assert outcome(judge(norma, edit, texels=DIRECTX)) == expected


@pytest.mark.parametrize("edit, expected", [("", "srgb-decoded"), ("m = 2.0 * ENCODED - 1.0", "pass")])
def test_an_srgb_format_is_a_fault_unless_the_shader_undoes_it(norma, edit, expected):
    edit = edit.replace("ENCODED", "(1.055 * pow(texel, vec3(1.0 / 2.4)) - 0.055)")
    assert outcome(judge(norma, edit, texture=lambda whole: {**whole, "srgb": True})) == expected


@pytest.mark.parametrize("edit, expected", [("", "pass"), ("m.y = -m.y", "green-flipped")])
def test_a_reduced_copy_stands_for_a_large_map(norma, edit, expected):
    assert outcome(judge(norma, edit, texture=lambda whole: {"target": 0xDE1, "reduced": whole})) == expected


def test_a_map_that_was_not_recorded_is_inconclusive(norma):
    variant = judge(norma, "m.y = -m.y", texture=lambda _: {"target": 0xDE1})
    assert variant["status"] == "inconclusive" and "could not be recorded" in variant["message"]


@pytest.mark.parametrize("edit, expected", [("", "pass"), ("m.y = -m.y", "green-flipped")])
def test_a_displacement_shows_the_convention_where_the_texels_cannot(norma, edit, expected):
    dunes = encode(0.3 * np.pi * np.cos(2 * U), 0.1 * np.pi * np.cos(2 * V))
    bend = "p.z += dot(vec2(0.3, 0.1), sin(12.566371 * uv))"
    assert outcome(judge(norma, edit, texels=dunes, bend=bend)) == expected


@pytest.mark.parametrize("edit, expected", [("", "pass"), ("m.y = -m.y", "green-flipped")])
@pytest.mark.parametrize(
    "colour",
    ["vec4(dot(n, l) + dot(coat, l) + dot(coat, eye) + dot(coat, normalize(l + eye)))", "vec4(0.5 * n + 0.5, 1.0)"],
    ids=["under-a-clear-coat", "shown-as-a-colour"],
)
def test_a_map_is_judged_whichever_normal_lights_most(norma, colour, edit, expected):
    lights = "vec3 coat = normalize(vNormal), l = normalize(vec3(3, 4, 5) - vPlace), eye = normalize(-vPlace);"
    fragment = (FRAGMENT % (lights + edit)).replace("vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)))", colour)
    capture = Capture(norma)
    capture.add(with_tangents("sphere"), VERTEX % "", fragment, MATRICES, textures={"map": capture.texture(EGG_CRATE)})
    assert outcome(capture.judge()["results"][0]["variants"][0]) == expected


@pytest.mark.parametrize("signs, expected", [("1, 1, 1", "pass"), ("1, -1, 1", "green-flipped")])
def test_a_map_is_judged_on_a_mesh_with_no_normals(norma, signs, expected):
    vertex = """in vec3 position; in vec2 uv; uniform mat4 projectionMatrix, viewMatrix, modelMatrix;
        out vec3 vPlace; out vec2 vUv;
        void main() {
            vUv = uv;
            vPlace = (viewMatrix * modelMatrix * vec4(position, 1.0)).xyz;
            gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(position, 1.0);
        }"""
    fragment = """in vec3 vPlace; in vec2 vUv; uniform mat4 viewMatrix, modelMatrix; uniform sampler2D map;
        out vec4 colour;
        void main() {
            vec3 n = normalize(mat3(viewMatrix * modelMatrix) * (vec3(SIGNS) * (2.0 * texture(map, vUv).xyz - 1.0)));
            colour = vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)));
        }"""
    attributes, indices = plane()
    mesh = {name: attributes[name] for name in ("position", "uv")}, indices
    capture = Capture(norma)
    capture.add(mesh, vertex, fragment.replace("SIGNS", signs), MATRICES, textures={"map": capture.texture(EGG_CRATE)})
    variant = capture.judge()["results"][0]["variants"][0]
    assert outcome(variant) == expected and any("taken for detail" in note for note in variant["notes"])


def test_a_map_that_is_lit_in_tangent_space_does_not_pass(norma):
    vertex = (
        (VERTEX % "").replace("vUv = uv;", "vUv = uv; vLight = LIGHT;").replace("out vec2", "out vec3 vLight; out vec2")
    )
    frame = "mat3(tangent.xyz, cross(normal, tangent.xyz), normal)"
    fragment = """in vec3 vLight; in vec2 vUv; uniform sampler2D map; out vec4 colour;
        void main() { colour = vec4(dot(normalize(vec3(1, -1, 1) * (2.0 * texture(map, vUv).xyz - 1.0)), normalize(vLight))); }"""
    capture = Capture(norma)
    capture.add(
        with_tangents("plane"),
        vertex.replace("LIGHT", f"(vec3(3, 4, 5) - p) * {frame}"),
        fragment,
        {**MATRICES, "modelMatrix": np.eye(4)},
        textures={"map": capture.texture(EGG_CRATE)},
    )
    variant = capture.judge()["results"][0]["variants"][0]
    assert variant["status"] == "inconclusive" and "tangent space" in variant["message"]


@pytest.mark.parametrize("edit, expected", [("", "pass"), ("m.y = -m.y", "green-flipped")])
def test_a_scene_gives_the_same_verdict(norma, edit, expected):
    Image.fromarray(np.uint8(np.round(255 * EGG_CRATE[::-1, :, :3]))).save(norma.folder / "map.png")
    norma.write("s.vert", "#version 330\n" + VERTEX % "")
    shown = (FRAGMENT % edit).replace("vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)))", "vec4(0.5 * n + 0.5, 1.0)")
    norma.write("s.frag", "#version 330\n" + shown.replace("map", "normalMap"))
    [scene] = norma.measure(
        """
        image: {size: 64}
        objects:
          - shape: plane
            normal_map: map.png
            shader: {vertex: s.vert, fragment: s.frag}
        """,
        status=None,
    )
    assert outcome(scene) == outcome(judge(norma, edit)) == expected
