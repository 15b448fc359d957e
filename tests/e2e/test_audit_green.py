"""The green convention, island by island and from a bake's geometry."""

import numpy as np
import pytest
from assets import Gltf, bumps, normal_png, png, sheet, unit
from bakes import atlas, crate
from PIL import Image
from test_audit_models import DIRECTX, DOWN, FLAT, OPENGL, audit, found

X, Y = np.meshgrid(np.linspace(-1, 1, 128), np.linspace(1, -1, 128))
PLANKS = normal_png(unit(np.dstack([0 * X, np.sin(20 * Y), 2 + 0 * X])))


def judged(norma, mesh, normals, *options):
    return audit(norma, "a.glb", Gltf(mesh, normal_png(normals)).binary(), "--ignore", "tangents-missing", *options)


def test_the_islands_to_invert_are_named(norma):
    assert judged(norma, *atlas())["findings"] == []
    assert found(judged(norma, *atlas(range(4)))) == {"green-flipped": "error"}
    result = judged(norma, *atlas([1, 2]), "--images", "figure")
    [finding] = result["findings"]
    assert (finding["id"], finding["count"]) == ("green-mixed", 16)
    assert [island["name"] for island in finding["islands"]] == ["island 2", "island 3"]
    assert finding["islands"][0]["uv"] == pytest.approx([0.53, 0.53, 0.97, 0.97], abs=0.01)
    assert Image.open(norma.folder / "out" / result["figure"]).width > 1000


def test_only_the_part_of_an_atlas_that_is_worn_counts(norma):
    mesh, normals = atlas([1, 2, 3])
    assert judged(norma, mesh.but(triangles=mesh.triangles[:8]), normals)["findings"] == []


def test_a_patch_within_one_island_is_found_to_the_texel(norma):
    normals = bumps(192)
    normals[40:120, 70:150, 1] *= -1
    [finding] = judged(norma, sheet(), normals)["findings"]
    assert "(x 70 to 150, y 40 to 120)" in finding["message"]
    lone = audit(norma, "a.png", normal_png(normals), status=0)
    assert (found(lone), lone["convention"]) == ({"green-mixed": "warning"}, "undecided")


@pytest.mark.parametrize("smooth", [True, False])
def test_a_bake_is_judged_by_its_mesh(norma, smooth):
    assert judged(norma, *crate(smooth))["findings"] == []
    assert found(judged(norma, *crate(smooth, range(6)))) == {"green-flipped": "error"}


def test_one_face_of_a_bake(norma):
    [finding] = judged(norma, *crate(True, [4]))["findings"]
    assert (finding["id"], finding["count"]) == ("green-mixed", 2)


def test_an_undecided_map_is_said_to_be_and_excuses_no_w(norma):
    assert found(audit(norma, "a.glb", Gltf(FLAT, PLANKS).binary(), "--strict", status=0)) == {
        "green-undecided": "info"
    }
    assert found(audit(norma, "a.glb", Gltf(DOWN, PLANKS).binary(), status=1))["handedness-wrong"] == "error"


@pytest.mark.parametrize("color", [(0, 1, 0), (1, 0, 1), (0, 0, 1), (1, 0, 0), (0.9, 0.6, 0.2), (1, 1, 1)])
def test_a_background_of_any_colour(norma, color):
    colors = np.where((np.hypot(X, Y) < 0.7)[..., None], bumps(128) * [0.5, -0.5, 0.5] + 0.5, color)
    result = audit(norma, "a.png", png(colors), status=0)
    assert (result["convention"], result["findings"]) == ("directx", [])


def test_colours_that_could_be_normals_are_not_judged_in_a_folder(norma):
    random = np.random.default_rng(5)
    for index, color in enumerate([(0.11, 0.3, 0.96), (0.93, 0.73, 0.5), (0.35, 0.55, 0.95), (0.7, 0.75, 0.98)]):
        norma.write(f"in/{index}.png", png(np.array(color) * random.normal(1, 0.03, (64, 64, 1))))
    report = norma.report("audit", "in", "--strict", "--green", "up", status=0)
    assert report["results"] == [] and len(report["skipped"]) == 4


def test_each_material_variant_is_judged(norma):
    model = Gltf(FLAT, OPENGL)
    model.root["images"].append({"bufferView": model.view(DIRECTX)})
    model.root["textures"].append({"source": 1})
    model.root["materials"].append({"normalTexture": {"index": 1}})
    model.root["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "worn"}]}}
    model.primitive["extensions"] = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    [finding] = audit(norma, "a.glb", model.binary(), status=1)["findings"]
    assert finding["id"] == "green-flipped" and "variant 'worn'" in finding["where"]
