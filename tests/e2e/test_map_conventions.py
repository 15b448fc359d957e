"""A captured map's convention is found as `audit` finds it: from the texels that are used, and from the mesh."""

import numpy as np
import pytest
from bakes import atlas, crate
from captures import RIGID, Capture
from mapped import EGG_CRATE, FRAGMENT, MATRICES, VERTEX, U, encode, judge, outcome, with_tangents


def captured(mesh, normals, uv_scale=1.0):
    """Arguments for judge(). Each triangle's tangent is its own, made square to the normals."""
    corners, uvs = mesh.positions[mesh.triangles], mesh.uvs[mesh.triangles]
    along_u = np.linalg.solve(uvs[:, 1:] - uvs[:, :1], corners[:, 1:] - corners[:, :1])[:, 0]
    tangents = np.ones((len(mesh.positions), 4))
    tangents[mesh.triangles, :3] = (along_u / np.linalg.norm(along_u, axis=1, keepdims=True))[:, None]
    tangents[:, :3] -= mesh.normals * (mesh.normals * tangents[:, :3]).sum(1, keepdims=True)
    attributes = {"position": mesh.positions, "normal": mesh.normals, "uv": mesh.uvs * uv_scale, "tangent": tangents}
    texels = np.dstack([0.5 * normals + 0.5, np.ones(normals.shape[:2])])[::-1]
    return {"shape": (attributes, mesh.triangles.ravel()), "texels": texels}


@pytest.mark.parametrize("smooth", [True, False], ids=["flattened-faces", "seams"])
@pytest.mark.parametrize(
    "edit, expected", [("", "pass"), ("m.y = -m.y", "green-flipped"), ("m.x = -m.x", "red-flipped")]
)
def test_a_bake_shows_its_convention_on_its_mesh(norma, smooth, edit, expected):
    assert outcome(judge(norma, edit, **captured(*crate(smooth)))) == expected


def test_so_it_does_where_the_shader_scales_the_uvs(norma):
    edit = "m = vec3(1, -1, 1) * (2.0 * texture(map, vUv / 8.0).xyz - 1.0)"
    assert outcome(judge(norma, edit, **captured(*crate(smooth=False), uv_scale=8))) == "green-flipped"


@pytest.mark.parametrize("edit", ["", "m.y = -m.y"])
def test_a_map_of_both_conventions_passes_in_neither(norma, edit):
    variant = judge(norma, edit, **captured(*atlas(flipped=[2])))
    assert variant["status"] == "inconclusive" and "up in parts" in variant["message"]


def test_a_flipped_green_is_not_put_down_to_a_mirror_that_the_bitangent_follows(norma):
    fragment = FRAGMENT % "b *= sign(determinant(modelMatrix)); m.y = -m.y"
    capture = Capture(norma)
    capture.add(
        with_tangents("sphere"),
        VERTEX % "",
        "uniform mat4 modelMatrix;" + fragment,
        {**MATRICES, "modelMatrix": RIGID @ np.diag([-1, 1, 1, 1])},
        textures={"map": capture.texture(EGG_CRATE)},
    )
    assert [cause["id"] for cause in capture.judge()["results"][0]["variants"][0]["causes"]] == ["green-flipped"]


@pytest.mark.parametrize("along", ["u", "v"])
def test_ribs_hide_a_flipped_channel_and_the_resolution_says_so(norma, along):
    slopes = (0.5 * np.cos(2 * U), 0 * U) if along == "u" else (0 * U, 0.5 * np.cos(2 * U.T))
    variant = judge(norma, texels=encode(*slopes))
    assert variant["status"] == "pass"
    assert variant["resolution"] == pytest.approx(2 * np.degrees(np.arctan(0.5)), abs=1)


def test_ribs_along_u_need_their_tangents(norma):
    attributes, indices = with_tangents("plane")
    mesh = {**attributes, "tangent": 0 * attributes["tangent"]}, indices
    variant = judge(norma, shape=mesh, texels=encode(0.5 * np.cos(2 * U), 0 * U))
    assert variant["status"] == "inconclusive" and "'tangent' is missing" in variant["message"]


def test_a_map_on_smeared_uvs_is_not_judged_and_the_resolution_says_so(norma):
    attributes, indices = with_tangents("plane")
    smeared = {**attributes, "uv": np.maximum(attributes["uv"], [0, 1 / 3])}
    whole, part = judge(norma), judge(norma, shape=(smeared, indices))
    assert (whole["status"], part["status"]) == ("pass", "pass")
    assert whole["resolution"] < 6 and part["resolution"] == pytest.approx(2 * np.degrees(np.arctan(0.6)), abs=3)
