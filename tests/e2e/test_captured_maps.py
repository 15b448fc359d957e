"""How a captured draw reads its normal maps."""

import numpy as np
import pytest
from captures import VIEW, Capture, plane, sphere, turn
from mapped import (
    DIRECTX,
    EGG_CRATE,
    FRAGMENT,
    MATRICES,
    VERTEX,
    U,
    V,
    encode,
    judge,
    judge_shaders,
    outcome,
    with_tangents,
)
from PIL import Image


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
        ("m.xy = m.yx", "frame-not-turned"),
        ("m = m.xzy", "axes-swapped"),
        ("m.z = -m.z", "inverted"),
        ("m = clamp(m, 0.0, 1.0)", "slope-sign"),
        ("m = abs(m)", "slope-sign"),
        ("m = 2.0 * m - 1.0", "unknown"),
        ("m = 2.0 * normalize(texel) - 1.0", "unknown"),
        ("m.xy += texture(map, 3.0 * vUv).xy", "not-unpacked"),
        ("m = 2.0 * pow(texel, vec3(2.2)) - 1.0; m.xy += 0.2 * sin(90.0 * vUv)", "srgb-decoded"),
    ],
)
def test_strength_is_free_but_signs_directions_and_decoding_are_not(norma, shape, edit, expected):
    assert outcome(judge(norma, edit, shape)) == expected


@pytest.mark.parametrize("degrees, expected", [(3, "pass"), (5, "frame-not-turned"), (-30, "frame-not-turned")])
def test_a_frame_may_be_turned_only_a_little(norma, degrees, expected):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    assert outcome(judge(norma, f"m.xy = mat2({c}, {s}, {-s}, {c}) * m.xy")) == expected


@pytest.mark.parametrize(
    "change, expected",
    [
        ([1, 0, 0, -1], "green-flipped"),
        ([-1, 0, 0, -1], "tangent-sign"),
        ([-1, 0, 0, 1], "tangent-sign"),
        ([0.99, 0.14, 0, 1], "frame-not-turned"),
    ],
)
def test_a_twentieth_of_the_mesh_is_enough(norma, change, expected):
    attributes, indices = plane(40)
    within = (attributes["uv"] < [0.26, 0.21]).all(1)
    tangent = np.where(within[:, None], change, [1.0, 0, 0, 1])
    assert outcome(judge(norma, shape=({**attributes, "tangent": tangent}, indices))) == expected


def test_so_is_a_twentieth_of_a_quad(norma):
    attributes, indices = plane(1)
    quad = {**attributes, "tangent": np.tile([1.0, 0, 0, 1], (4, 1))}, indices
    assert outcome(judge(norma, "if (distance(vUv, vec2(0.6, 0.3)) < 0.127) m.y = -m.y", quad)) == "green-flipped"


def test_tangents_that_miss_a_small_rotation_fail_on_a_sphere(norma):
    attributes, indices = sphere(96)
    u = 2 * np.pi * attributes["uv"][:, 0]
    tangent = np.stack([-np.sin(u), np.cos(u), 0 * u, 0 * u + 1], 1) @ turn(0, 0.25)
    assert outcome(judge(norma, shape=({**attributes, "tangent": tangent}, indices))) == "frame-not-turned"


def test_tangents_that_are_averaged_over_uneven_uvs_pass(norma):
    attributes, indices = with_tangents("plane")
    attributes["uv"] = attributes["uv"] + np.random.default_rng(1).uniform(-0.3, 0.3, attributes["uv"].shape) / 24
    assert outcome(judge(norma, shape=(attributes, indices))) == "pass"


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


def test_the_error_is_the_angle_to_truly_displaced_geometry(norma):
    """The map is of a height field over the plane, whose normals come here from triangles of that field."""
    u, v = np.meshgrid(*[np.linspace(0, 2 * np.pi, 801)] * 2)
    points = np.stack([u, v, 0.2 * np.sin(2 * u) * np.sin(3 * v)], -1)
    true = np.cross(points[:-1, 1:] - points[:-1, :-1], points[1:, :-1] - points[:-1, :-1])
    true /= np.linalg.norm(true, axis=-1, keepdims=True)
    for edit, misread in (
        ("m.y = -m.y", true * [1, -1, 1]),
        ("m = texel", 0.5 * true + 0.5),
        ("m.xy = m.yx", true[..., [1, 0, 2]]),
    ):
        angles = np.degrees(np.arccos(np.minimum((true * misread).sum(-1) / np.linalg.norm(misread, axis=-1), 1)))
        variant = judge(norma, edit)
        assert variant["objects"][0]["judged_at"] == "pixel"
        assert variant["pixel"]["mean"] == pytest.approx(angles.mean(), rel=0.03)
        assert variant["pixel"]["max"] == pytest.approx(angles.max(), rel=0.03)


def test_the_pictures_show_the_error_and_the_mended_frame(norma):
    capture = Capture(norma)
    capture.add(
        with_tangents("plane"),
        VERTEX % "",
        FRAGMENT % "m.y = -m.y",
        MATRICES,
        textures={"map": capture.texture(EGG_CRATE)},
    )
    pictures = capture.judge("--images", "shaded,error,mended")["results"][0]["variants"][0]["pictures"]
    shaded, error, mended = (
        np.asarray(Image.open(norma.folder / "out" / pictures[key]), int) for key in ("shaded", "error", "mended")
    )
    covered = error[..., 0] != error[..., 2]
    change = (mended - shaded)[..., 0]
    assert not change[~covered].any() and change[covered].min() < -10 and change[covered].max() > 10
    assert len(np.unique(error[covered], axis=0)) > 20


def test_a_red_that_is_reversed_may_be_the_tangent(norma):
    causes = judge(norma, "m.x = -m.x")["causes"]
    assert [(each["id"], each["either"]) for each in causes] == [("red-flipped", 1), ("tangent-sign", 1)]
    assert outcome(judge(norma, "t *= vTangent.w", "mirrored")) == "tangent-sign"


def test_a_transposed_frame_and_a_missing_one_are_named(norma):
    decoded = "m.x * t + m.y * b + m.z * normalize(vNormal)"
    for shape in "plane", "sphere":
        assert (
            outcome(
                judge_shaders(
                    norma, VERTEX % "", (FRAGMENT % "").replace(decoded, "m * mat3(t, b, normalize(vNormal))"), shape
                )
            )
            == "tbn-transposed"
        )
        variant = judge_shaders(norma, VERTEX % "", (FRAGMENT % "").replace(decoded, "m"), shape)
        assert variant["status"] == "fail" and "no tangent frame" in variant["causes"][0]["message"]


@pytest.mark.parametrize("level", [0, 1])
def test_a_map_that_has_not_loaded_is_inconclusive(norma, level):
    variant = judge(norma, texels=np.full((1, 1, 4), level, float))
    assert variant["status"] == "inconclusive" and "holds no normals" in variant["message"]


def test_a_tilt_to_one_side_does_not_pass_as_detail(norma):
    variant = judge(norma, "m.x += 0.3")
    assert variant["status"] == "inconclusive" and "to one side" in variant["message"]


def test_the_fix_is_in_the_engines_terms(norma):
    [cause] = judge(norma, "bool isOrthographic; vec2 normalScale = vec2(1, -1); m.xy *= normalScale")["causes"]
    assert "`normalScale.y`" in cause["fix"] and "'map'" in cause["message"]


def test_a_name_that_any_shader_may_have_does_not_make_it_an_engines(norma):
    [cause] = judge(norma, "vec2 normalScale = vec2(1, -1); m.xy *= normalScale")["causes"]
    assert cause["id"] == "green-flipped" and "three.js" not in cause["fix"]


def test_each_normal_has_its_own_figures(norma):
    coat = """vec3 c = vec3(1, -1, 1) * (2.0 * texture(map, 2.0 * vUv).xyz - 1.0);
        vec3 coat = normalize(c.x * t + c.y * b + c.z * normalize(vNormal))"""
    fragment = (FRAGMENT % coat).replace("dot(n, ", "dot(coat, normalize(-vPlace)) + dot(n, ")
    variant = judge_shaders(norma, VERTEX % "", fragment)
    assert outcome(variant) == "green-flipped"
    assert {each["name"]: (each["status"], each["pixel"]["max"] > 1) for each in variant["normals"]} == {
        "n": ("pass", False),
        "coat": ("fail", True),
    }


def test_a_bitangent_must_follow_mirrored_uvs(norma):
    assert outcome(judge(norma, "b = cross(vNormal, t)", "mirrored")) == "handedness-ignored"


@pytest.mark.parametrize("edit, expected", [("", "green-flipped"), ("m.y = -m.y", "pass")])
def test_a_directx_map_needs_its_green_flipped(norma, edit, expected):
    assert outcome(judge(norma, edit, texels=DIRECTX)) == expected


@pytest.mark.parametrize("edit, expected", [("", "srgb-decoded"), ("m = 2.0 * ENCODED - 1.0", "pass")])
def test_an_srgb_format_is_a_fault_unless_the_shader_undoes_it(norma, edit, expected):
    edit = edit.replace("ENCODED", "(1.055 * pow(texel, vec3(1.0 / 2.4)) - 0.055)")
    assert outcome(judge(norma, edit, texture=lambda whole: {**whole, "srgb": True})) == expected


@pytest.mark.parametrize(
    "edit", ["m.y = -m.y", "m = vec3(dFdx(texel.r), dFdy(texel.r), 0.1)"], ids=["normals", "heights"]
)
def test_a_map_that_was_not_recorded_is_inconclusive(norma, edit):
    variant = judge(norma, edit, texture=lambda _: {"target": 0xDE1})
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
