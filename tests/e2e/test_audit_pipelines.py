"""The faults that a technical artist looks for, their degrees, and the weight that their area gives them."""

import io
import json

import jsonschema
import numpy as np
import pytest
from assets import Gltf, ball, bumps, normal_png, png, sheet, unit
from bakes import CUBE, crate, flipped
from conftest import ROOT
from PIL import Image
from test_audit_models import audit, found, turned_over

RELIEF = bumps(256)
COLORS = RELIEF / 2 + 0.5


def degrees_between(a, b):
    return np.degrees(np.arccos(np.clip((unit(a) * unit(b)).sum(-1), -1, 1)))


def only_finding(result, name, severity):
    assert found(result) == {name: severity}
    return result["findings"][0]


def test_swapped_channels(norma):
    only_finding(audit(norma, "a.png", normal_png(RELIEF[..., [1, 0, 2]]), status=1), "channels-swapped", "error")


def test_inverted_blue(norma):
    only_finding(audit(norma, "a.png", normal_png(RELIEF * [1, 1, -1]), status=1), "blue-flipped", "error")


def test_a_lean_is_given_in_degrees(norma):
    result = audit(norma, "a.png", png(bumps(256, 0.3) / 2 + 0.5 + [12 / 255, 0, 0]), status=0)
    assert only_finding(result, "map-leans", "warning")["degrees"] == pytest.approx(5.4, abs=0.4)


def test_too_few_bits_are_given_in_degrees(norma):
    rounded = np.rint(COLORS * 15) / 15
    wanted = np.sqrt((degrees_between(2 * rounded - 1, RELIEF) ** 2).mean())
    finding = only_finding(audit(norma, "a.png", png(rounded), status=0), "map-damaged", "warning")
    assert finding["degrees"] == pytest.approx(wanted, rel=0.1)


@pytest.mark.parametrize("quality, findings", [(15, {"map-damaged": "warning"}), (95, {})])
def test_only_a_poor_jpeg_is_damaged(norma, quality, findings):
    stored = io.BytesIO()
    Image.open(io.BytesIO(png(COLORS))).save(stored, "JPEG", quality=quality)
    assert found(audit(norma, "a.jpg", stored.getvalue(), status=0)) == findings


def test_noise_is_given_in_degrees(norma):
    mesh = sheet(24, 0.05).but(uvs=None, tangents=None)
    noisy = unit(mesh.normals + np.random.default_rng(1).normal(0, 0.1, mesh.normals.shape))
    finding = only_finding(audit(norma, "a.glb", Gltf(mesh.but(normals=noisy)).binary()), "normals-noisy", "warning")
    assert finding["degrees"] == pytest.approx(np.median(degrees_between(noisy, mesh.normals)), rel=0.1)


def test_smoothed_edges_are_no_fault_under_their_bake(norma):
    (smooth, for_smooth), (hard, _) = crate(smooth=True), crate(smooth=False)

    def findings(mesh, texels):
        return found(
            audit(
                norma,
                "a.glb",
                Gltf(mesh, normal_png(texels)).binary(),
                "--ignore",
                "tangents-missing",
                "--ignore",
                "green-undecided",
            )
        )

    assert findings(smooth, for_smooth) == {}
    assert findings(smooth, 0 * for_smooth + [0, 0, 1]) == {"edges-smoothed": "warning"}
    assert findings(hard, for_smooth) == {"bake-mismatch": "warning"}
    label = sheet(100).but(tangents=None)
    labelled = hard.but(tangents=None).joined(label.but(positions=0.05 * label.positions + 3))
    assert findings(labelled, for_smooth).get("bake-mismatch") == "warning"


def test_a_bake_shows_that_it_is_red_that_is_reversed(norma):
    mesh, texels = crate(smooth=True)
    result = audit(norma, "a.glb", Gltf(mesh, normal_png(texels * [-1, 1, 1])).binary(), "--ignore", "tangents-missing")
    only_finding(result, "red-flipped", "error")


def test_a_double_sided_face_fails_only_if_it_is_lit_from_behind(norma):
    flat = sheet().flat()
    for mesh, status in (turned_over(flat, slice(40, 48)), 1), (flipped(flat, slice(40, 48)), 0):
        model = Gltf(mesh)
        model.root["materials"], model.primitive["material"] = [{"doubleSided": True}], 0
        assert audit(norma, "a.glb", model.binary(), status=status)["findings"]


def test_a_reversed_face_is_found_on_a_surface_with_one_side(norma):
    flat = sheet(16)
    along, across = 2 * np.pi * flat.positions[:, 0], flat.positions[:, 1] - 0.5
    radius = 2 + across * np.cos(along / 2)
    points = np.stack([radius * np.cos(along), radius * np.sin(along), across * np.sin(along / 2)], 1)
    band = flat.but(positions=points, normals=None, uvs=None, tangents=None)
    assert "faces-flipped" not in found(audit(norma, "a.glb", Gltf(band).binary(), status=0))
    result = audit(norma, "a.glb", Gltf(turned_over(band, slice(270, 271))).binary(), status=1)
    assert [each["count"] for each in result["findings"] if each["id"] == "faces-flipped"] == [1]


def test_a_reversed_face_is_found_across_gaps(norma):
    corners = sheet(6, 0.05).flat().positions.reshape(-1, 3, 3)
    apart = sheet(6, 0.05).flat().but(positions=(0.98 * corners + 0.02 * corners.mean(1, keepdims=True)).reshape(-1, 3))
    assert audit(norma, "a.glb", Gltf(apart).binary(), status=0)["findings"] == []
    result = audit(norma, "a.glb", Gltf(flipped(apart, slice(30, 31))).binary(), status=1)
    assert only_finding(result, "faces-flipped", "error")["count"] == 1


def test_a_wall_that_was_left_inside_a_solid_is_only_a_warning(norma):
    """A post stands on a block, and the face between them is wound the wrong way."""
    block = CUBE.but(positions=CUBE.positions * [2, 1, 2] - [0, 2, 0])
    is_bottom = CUBE.face_normals()[:, 1] < 0
    post = flipped(CUBE.but(positions=CUBE.positions * [0.5, 1, 0.5]), is_bottom)
    assert found(audit(norma, "a.glb", Gltf(post).binary())) == {"faces-flipped": "error"}
    assert found(audit(norma, "a.glb", Gltf(block.joined(post)).binary())) == {"faces-flipped": "warning"}


def test_slivers_do_not_fail_a_model_but_a_whole_face_does(norma):
    mesh = sheet(40).but(uvs=None, tangents=None)
    columns = mesh.positions[:, 0]
    narrow = mesh.but(positions=mesh.positions - np.outer(np.isclose(columns, 21 / 40), [0.0245, 0, 0]))
    slivers = audit(norma, "a.glb", Gltf(flipped(narrow.flat(), slice(1640, 1642))).binary(), status=0)
    assert only_finding(slivers, "faces-flipped", "warning")["area"] == pytest.approx(0.0005 / 40, rel=0.01)
    only_finding(
        audit(norma, "a.glb", Gltf(flipped(mesh.flat(), slice(1640, 1642))).binary()), "faces-flipped", "error"
    )


def test_each_severity_has_its_own_count(norma):
    norma.write("in/a.png", png(COLORS * [1, 0.6, 0.2]))
    norma.write("in/a.gltf", Gltf(sheet(), "a.png").text())
    norma.write("in/b_normal.png", png(COLORS[..., 0]))
    norma.write("in/c_normal.png", png(COLORS[..., 1]))
    said = " ".join(norma.run("audit", "in", status=1).stdout.split())
    assert "error map-not-tangent-space in 1 input" in said and "warning map-not-tangent-space in 2 inputs" in said
    report = json.loads((norma.folder / "out" / "report.json").read_text())
    jsonschema.validate(report, json.loads((ROOT / "schemas" / "report.schema.json").read_text()))


def red_pixels_by_panel(path):
    pixels = np.asarray(Image.open(path).convert("RGB")).astype(int)[130:530]
    is_red = pixels[..., 0] > pixels[..., 1] + 60
    return [panel.sum() for panel in np.array_split(is_red, round(pixels.shape[1] / 490), axis=1)]


def test_a_small_fault_gets_a_close_up_and_a_large_one_none(norma):
    result = audit(norma, "a.glb", Gltf(flipped(ball(96, 48).flat(), slice(4000, 4002))).binary(), "--images", "figure")
    whole, close = red_pixels_by_panel(norma.folder / "out" / result["figure"])
    assert close > 10 * whole > 0
    result = audit(norma, "b.glb", Gltf(flipped(CUBE, slice(0, 2))).binary(), "--images", "figure")
    assert len(red_pixels_by_panel(norma.folder / "out" / result["figure"])) == 1
