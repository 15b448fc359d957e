"""Frames that are mirrored, collapsed or seen from behind, and maps that do nothing."""

import numpy as np
import pytest
from captures import RIGID, Capture, plane, turn
from mapped import EGG_CRATE, FRAGMENT, MATRICES, VERTEX, U, V, encode, judge, judge_shaders, outcome, with_tangents

LIGHT = "colour = vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)));"


@pytest.mark.parametrize(
    "edit, why",
    [
        ("b = t", "along one line"),
        ("b *= 0.0", "along one line"),
        ("m = m.xxz", "along one line"),
        ("m.xy *= 2.0 * texture(map, 3.0 * vUv).xy - 1.0", "added and not multiplied"),
    ],
)
def test_a_map_that_cannot_tilt_the_normal_every_way_does_not_pass(norma, edit, why):
    variant = judge(norma, edit)
    assert variant["status"] == "inconclusive"
    assert why in variant["message"]


@pytest.mark.parametrize("name", ["tangent", "uv"])
def test_nor_does_one_whose_mesh_lacks_an_attribute(norma, name):
    attributes, indices = with_tangents("sphere")
    variant = judge(norma, shape=({**attributes, name: 0 * attributes[name]}, indices))
    assert variant["status"] == "inconclusive"
    assert f"'{name}' is missing or zero" in variant["message"]


def test_nor_does_a_height_map_in_place_of_a_normal_map(norma):
    heights = 0.5 + 0.3 * np.sin(2 * U) * np.sin(3 * V)
    variant = judge(norma, texels=np.stack([heights, heights, heights, 0 * U + 1], -1))
    assert variant["status"] == "inconclusive"
    assert "holds no normals" in variant["message"]


def test_a_two_channel_map_needs_its_z_worked_out(norma):
    assert outcome(judge(norma, texels=EGG_CRATE * [1, 1, 0, 1])) == "inverted"


@pytest.mark.parametrize("green, expected", [("1.0", "pass"), ("-1.0", "green-flipped")])
def test_a_tangent_is_not_taken_for_the_normal_of_flat_shading(norma, green, expected):
    fragment = (FRAGMENT % f"m.y *= {green}").replace("vNormal", "face").replace("in vec3 face, ", "in vec3 ")
    fragment = fragment.replace("vec3 texel", "vec3 face = normalize(cross(dFdx(vPlace), dFdy(vPlace))), texel")
    fragment = fragment.replace("t = vTangent.xyz", "t = normalize(vTangent.xyz)")
    assert outcome(judge_shaders(norma, VERTEX % "", fragment, "sphere")) == expected


def test_a_mirroring_matrix_is_named_before_the_green_channel(norma):
    capture = Capture(norma)
    matrices = {**MATRICES, "modelMatrix": RIGID @ np.diag([-1, 1, 1, 1])}
    capture.add(
        with_tangents("sphere"), VERTEX % "", FRAGMENT % "", matrices, textures={"map": capture.texture(EGG_CRATE)}
    )
    result = capture.judge()["results"][0]
    assert [cause["id"] for cause in result["variants"][0]["causes"]] == ["handedness-ignored", "green-flipped"]
    assert not result.get("patch")


@pytest.mark.parametrize(
    "first, second, expected",
    [
        ("%s * frame", "%s * frame", "pass"),
        ("frame * %s", "%s * frame", "tbn-transposed"),
        ("%s * frame", "frame * %s", "tbn-transposed"),
        ("%s * frame", "%s", "inconclusive"),
    ],
)
def test_every_light_must_be_taken_to_tangent_space(norma, first, second, expected):
    ways = [first % "(vec3(3, 4, 5) - vPlace)", second % "(vec3(-3, 1, 5) - vPlace)"]
    lights = " + ".join(f"max(dot(normalize(m), normalize({way})), 0.0)" for way in ways)
    fragment = (FRAGMENT % "mat3 frame = mat3(t, b, normalize(vNormal))").replace(LIGHT, f"colour = vec4({lights});")
    assert outcome(judge_shaders(norma, VERTEX % "", fragment, "sphere")) == expected


def test_a_texel_that_lights_as_it_is_stored_fails(norma):
    highlight = "dot(texel, normalize(normalize(vec3(3, 4, 5) - vPlace) - normalize(vPlace)))"
    fragment = (FRAGMENT % "").replace(LIGHT, f"colour = vec4({highlight} + length(dFdx(normalize(vNormal))));")
    assert judge_shaders(norma, VERTEX % "", fragment, "sphere")["status"] == "fail"


@pytest.mark.parametrize("sign, expected", [("-1.0", "pass"), ("1.0", "fail")])
def test_a_cross_product_of_derivatives_may_be_turned_before_the_map_is_added(norma, sign, expected):
    face = f"vec3 face = normalize(cross(dFdy(vPlace), dFdx(vPlace))) * {sign}, texel"
    fragment = (FRAGMENT % "").replace("in vec3 vNormal, ", "in vec3 ").replace("normalize(vNormal)", "face")
    fragment = fragment.replace("vNormal", "face").replace("vec3 texel", face)
    assert judge_shaders(norma, VERTEX % "", fragment, "sphere")["status"] == expected


@pytest.mark.parametrize(
    "noise, edit, expected",
    [(0.16, "", "pass"), (0.16, "m.y = -m.y", "inconclusive"), (0.11, "m.y = -m.y", "green-flipped")],
)
def test_a_convention_that_noise_half_hides_is_not_passed_upside_down(norma, noise, edit, expected):
    random = np.random.default_rng(1)
    along_v, along_u = np.gradient(random.normal(0, 0.1, (256, 256)))
    texels = encode(*(slopes + random.normal(0, noise, slopes.shape) for slopes in (along_u, along_v)))
    assert outcome(judge(norma, edit, texels=texels)) == expected


def test_what_is_made_from_the_mapped_normal_is_no_second_normal(norma):
    """As the corner of an area light is, once a table has bent it."""
    corner = "vec3 corner = normalize(n + 2.0 * texture(map, vec2(n.z, 0.5)).zxy - 1.0);"
    fragment = (FRAGMENT % "").replace(LIGHT, f"{corner} {LIGHT} colour += 0.1 * corner.z;")
    assert outcome(judge_shaders(norma, VERTEX % "", fragment, "sphere")) == "pass"


@pytest.mark.parametrize("green, expected", [("1.0", "pass"), ("-1.0", "green-flipped")])
def test_a_globe_with_no_normals_has_its_frame_made_from_the_position(norma, green, expected):
    vertex = """in vec3 position; in vec2 uv; uniform mat4 projectionMatrix, viewMatrix, modelMatrix;
        out vec3 vRest, vPlace; out vec2 vUv;
        void main() {
            vRest = position; vUv = uv; vPlace = (viewMatrix * modelMatrix * vec4(position, 1.0)).xyz;
            gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(position, 1.0);
        }"""
    fragment = f"""in vec3 vRest, vPlace; in vec2 vUv; uniform mat4 viewMatrix, modelMatrix; uniform sampler2D map;
        out vec4 colour;
        void main() {{
            mat3 toView = mat3(viewMatrix * modelMatrix);
            vec3 up = normalize(toView * vRest), east = normalize(toView * vec3(-vRest.y, vRest.x, 0.0));
            vec3 m = (2.0 * texture(map, vUv).xyz - 1.0) * vec3(1.0, {green}, 1.0);
            vec3 n = normalize(mat3(east, normalize(cross(up, east)), up) * m);
            {LIGHT}
        }}"""
    assert outcome(judge_shaders(norma, vertex, fragment, "sphere")) == expected


def test_the_resolution_includes_a_flip_that_the_texels_could_not_show(norma):
    variant = judge(norma, texels=encode(0 * V, 0.5 * np.sin(3 * V)))
    assert variant["status"] == "pass" and variant["resolution"] == pytest.approx(2 * np.degrees(np.arctan(0.5)), abs=3)


def test_a_transposed_frame_is_named_though_it_is_not_square(norma):
    fragment = FRAGMENT % "t = vec3(1, 0, 0); b = vec3(0, 1, 0)"
    fragment = fragment.replace("m.x * t + m.y * b + m.z * normalize(vNormal)", "m * mat3(t, b, normalize(vNormal))")
    assert outcome(judge_shaders(norma, VERTEX % "", fragment, "sphere")) == "tbn-transposed"


def test_detail_that_the_vertex_shader_reads_has_no_reference(norma):
    vertex = "uniform sampler2D map;" + (VERTEX % "vec3 m = 2.0 * texture(map, uv).xyz - 1.0")
    vertex = vertex.replace("* normal;", "* normalize(normal + vec3(m.xy, 0));")
    variant = judge_shaders(norma, vertex, FRAGMENT % "m = vec3(0, 0, 1)")
    assert variant["status"] == "inconclusive" and "vertex shader adds detail" in variant["message"]


def box():
    sheet, indices = plane(1)
    turns = [turn(0, k * np.pi / 2)[:3, :3] for k in range(4)] + [turn(1, k * np.pi / 2)[:3, :3] for k in (1, 3)]
    attributes = {
        "position": np.concatenate([(sheet["position"] / 2 + [0, 0, 1]) @ each.T for each in turns]),
        "normal": np.concatenate([sheet["normal"] @ each.T for each in turns]),
        "uv": np.tile(sheet["uv"], (6, 1)),
    }
    return attributes, np.concatenate([indices + 4 * k for k in range(6)])


# Schüler's frame, whose axes are as unequal as the sides of the map are on the surface.
COTANGENT_FRAME = """
    vec3 across_y = cross(dFdy(vPlace), vNormal), across_x = cross(vNormal, dFdx(vPlace));
    t = across_y * dFdx(vUv.x) + across_x * dFdy(vUv.x);
    b = across_y * dFdx(vUv.y) + across_x * dFdy(vUv.y);
    m.xy *= 0.2 * inversesqrt(max(dot(t, t), dot(b, b)));"""


@pytest.mark.parametrize("thickness", [0.002, 0])
@pytest.mark.parametrize(
    "edit, bend, expected", [("", "", "pass"), ("m.y = -m.y", "", "green-flipped"), ("", "p.z += 0.3 * p.x", "stale")]
)
def test_a_box_that_is_scaled_to_a_wall_is_judged_by_its_broad_sides(norma, thickness, edit, bend, expected):
    vertex = (VERTEX % f"p.z *= {thickness:f}; {bend}").replace("in vec4 tangent;", "const vec4 tangent = vec4(1);")
    variant = judge_shaders(norma, vertex, FRAGMENT % (COTANGENT_FRAME + edit), box())
    assert outcome(variant) == expected
