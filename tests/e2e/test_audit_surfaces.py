"""`norma audit` on winding, on normals of another shape, and on what is meant."""

import subprocess

import numpy as np
import pytest
from assets import Gltf, Mesh, ball, box, grid, obj, sheet, unit
from bakes import CUBE, cards, flipped, funnel
from PIL import Image
from test_audit_models import BALL, HILLS, audit, changed, found

ALL = slice(None)
SMALL = CUBE.but(positions=CUBE.positions / 2)
WEDGE = box().but(positions=box().positions * [1, 1, 1] + np.outer(box().positions[:, 1] > 0, [0.6, 0, 0])).flat()
HILL = sheet(40).but(uvs=None, tangents=None)
HEIGHTS = 0.04 * np.exp(-(((HILL.positions[:, :2] - 0.3) / 0.1) ** 2).sum(axis=1))
FAULTY = {
    "a side of a cube": (flipped(CUBE, slice(0, 2)), {"faces-flipped": "error"}),
    "one face of a ball": (flipped(BALL, [200]), {"faces-flipped": "error"}),
    "a corner of a sheet": (flipped(HILLS, [0]), {"faces-flipped": "error"}),
    "no normals": (flipped(CUBE, [3]).but(normals=None), {"faces-flipped": "error", "normals-missing": "info"}),
    "inside out": (flipped(BALL, ALL), {"inside-out": "warning"}),
    "one of two inside out": (
        CUBE.joined(flipped(SMALL.but(positions=SMALL.positions + 3), ALL)),
        {"inside-out": "warning"},
    ),
    "one hill with flat normals": (
        HILL.but(positions=HILL.positions + np.outer(HEIGHTS, [0, 0, 1])),
        {"normals-deviate": "error"},
    ),
    "a coarse cone as a cylinder": (funnel(8, 1, 0.3, 0), {"normals-deviate": "error"}),
    "a fine cone as a cylinder": (funnel(48, 6, 0.2, 0), {"normals-deviate": "error"}),
    "a slanted side left upright": (
        WEDGE.but(normals=changed(WEDGE.normals, slice(0, 6), [-1, 0, 0])),
        {"normals-deviate": "error"},
    ),
}


@pytest.mark.parametrize("name", FAULTY)
def test_faults_are_found(norma, name):
    mesh, wanted = FAULTY[name]
    assert found(audit(norma, "a.glb", Gltf(mesh).binary())) == wanted


def test_a_flipped_face_is_counted_and_placed(norma):
    [finding] = audit(norma, "a.glb", Gltf(flipped(CUBE, slice(0, 2))).binary(), status=1)["findings"]
    assert finding["count"] == 2 and finding["at"][0] == -1


def crumpled_quads():
    """Flat-shaded quads that are not plane, each with one normal."""
    mesh = sheet(8).but(uvs=None, tangents=None)
    mesh = mesh.but(positions=mesh.positions + np.outer(np.random.default_rng(4).normal(0, 0.02, 81), [0, 0, 1]))
    return mesh.flat().but(normals=np.repeat(unit(mesh.face_normals().reshape(-1, 2, 3).sum(axis=1)), 6, axis=0))


MEANT = {
    "a hollow cube": CUBE.joined(flipped(SMALL, ALL)),
    "a cone": funnel(8, 1, 0.3, 0.3),
    "a doubled face": CUBE.joined(CUBE.but(triangles=CUBE.triangles[:1])),
    "crumpled quads": crumpled_quads(),
    "steep waves of three segments": sheet(12, 0.06, 4),
    "grass": cards(lambda points: 0 * points + [0, 1, 0]),
    "a crown": cards(lambda points: points),
    "a crown on a trunk": cards(lambda points: points).joined(ball().but(uvs=None, tangents=None)),
}


@pytest.mark.parametrize("name", MEANT)
def test_what_is_meant_is_left_alone(norma, name):
    assert audit(norma, "a.glb", Gltf(MEANT[name]).binary(), "--strict", status=0)["findings"] == []


def test_cards_with_any_normals_need_a_cut_out_material(norma):
    model = Gltf(cards(lambda points: 0 * points + [1, 0, 0]))
    assert found(audit(norma, "a.glb", model.binary(), status=1))
    model.root["materials"], model.primitive["material"] = [{"alphaMode": "MASK"}], 0
    assert audit(norma, "a.glb", model.binary())["findings"] == []


def test_grass_with_z_up_is_turned_by_its_node(norma):
    grass = cards(lambda points: 0 * points + [0, 0, 1])
    model = Gltf(grass.but(positions=grass.positions[:, [2, 0, 1]]))
    assert found(audit(norma, "a.glb", model.binary(), status=0)) == {"cards-bent": "warning"}
    model.node["rotation"] = [-(0.5**0.5), 0, 0, 0.5**0.5]
    assert audit(norma, "a.glb", model.binary(), "--strict", status=0)["findings"] == []


def test_a_reversed_face_of_a_cut_out_card_vanishes_unless_it_is_double_sided(norma):
    strip = sheet(2).but(uvs=None, tangents=None)
    model = Gltf(flipped(strip, slice(3, 4)).joined(cards(lambda points: points)))
    model.root["materials"], model.primitive["material"] = [{"alphaMode": "MASK"}], 0
    assert found(audit(norma, "a.glb", model.binary(), status=1)) == {"faces-flipped": "error"}
    model.root["materials"][0]["doubleSided"] = True
    assert audit(norma, "a.glb", model.binary(), status=0)["findings"] == []


def test_a_reversed_face_that_is_hidden_only_in_its_middle_is_an_error(norma):
    top = np.flatnonzero(CUBE.face_normals()[:, 1] > 0.5)[0]
    middle = CUBE.positions[CUBE.triangles[top]].mean(axis=0)
    house = CUBE.but(
        positions=0.1 * (CUBE.positions - CUBE.positions.mean(axis=0) - [0, CUBE.positions[:, 1].min(), 0]) + middle
    )
    model = Gltf(flipped(CUBE, slice(top, top + 1)).joined(house))
    assert found(audit(norma, "a.glb", model.binary(), status=1)) == {"faces-flipped": "error"}


def test_a_base_mesh_with_its_targets_normals(norma):
    model = Gltf(sheet(24).but(normals=HILLS.normals, tangents=None))
    offsets = {"POSITION": HILLS.positions - sheet(24).positions, "NORMAL": 0 * HILLS.normals}
    model.primitive["targets"] = [{name: model.accessor(rows) for name, rows in offsets.items()}]
    assert found(audit(norma, "a.glb", model.binary())) == {"normals-deviate": "error"}


def by_material(mesh):
    """An OBJ of a box with a material to each side."""
    lines = obj(mesh).decode().splitlines()
    faces = [f"usemtl m{index // 2}\n{line}" for index, line in enumerate(lines[-12:])]
    return "\n".join(lines[:-12] + faces).encode()


def test_winding_is_judged_across_materials(norma):
    assert audit(norma, "a.obj", by_material(CUBE))["findings"] == []
    assert found(audit(norma, "a.obj", by_material(flipped(CUBE, ALL)))) == {"inside-out": "warning"}
    [finding] = audit(norma, "a.obj", by_material(flipped(CUBE, slice(4, 6))), status=1)["findings"]
    assert (finding["id"], finding["where"]) == ("faces-flipped", "mesh 2")
    norma.run("repair", "a.obj", "-o", "fixed", "--strict")


def test_the_figure_turns_to_a_flipped_face_on_the_far_side(norma):
    result = audit(norma, "a.glb", Gltf(flipped(CUBE, slice(8, 10))).binary(), "--images", "figure")
    assert result["findings"][0]["at"][2] == -1
    pixels = np.asarray(Image.open(norma.folder / "out" / result["figure"]).convert("RGB")).astype(int)[130:560]
    assert (pixels[..., 0] > pixels[..., 2] + 90).sum() > 20000


def test_a_fine_regular_grid_is_judged_under_draco(norma):
    u, v, triangles = grid(600, 2)
    strip = Mesh(np.stack([u, v / 300, 0 * u], axis=1), triangles)
    norma.write("plain.glb", Gltf(strip.but(normals=np.tile([0.0, 0, -1], (len(u), 1)))).binary())
    subprocess.run(["draco_transcoder", "-qp", "16", "-i", "plain.glb", "-o", "a.glb"], cwd=norma.folder, check=True)
    assert found(norma.report("audit", "a.glb", status=1)["results"][0]) == {"normals-inverted": "error"}
