"""Frames that are mirrored, collapsed or seen from behind, and maps that do nothing."""

import numpy as np
import pytest
from captures import RIGID, Capture
from mapped import EGG_CRATE, FRAGMENT, MATRICES, VERTEX, U, V, judge, judge_shaders, outcome, with_tangents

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
