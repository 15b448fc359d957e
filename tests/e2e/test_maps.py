"""Relief, normal maps and the ways of reading them, against closed forms."""

import numpy as np
import pytest
from PIL import Image
from samples import scene

PLANE = {"type": "plane", "segments": 4}
ABOVE = {"eye": [0, 0, 5], "target": [0, 0, 0], "height": 1.5}
TEXEL = np.array([170, 90, 240])
STORED = TEXEL / 255 * 2 - 1
BUMPS = {"code": "float relief(vec2 uv) { return 0.04 * sin(9.0 * uv.x) * cos(7.0 * uv.y); }"}


def unit(v):
    return pytest.approx(np.array(v) / np.linalg.norm(v), abs=2e-4)


def worst(norma, method, normal_map=None, **keys):
    Image.new("RGB", (4, 4), tuple(TEXEL)).save(norma.folder / "map.png")
    normal_map = {"file": "map.png", **(normal_map or {})}
    (measured,) = norma.measure(scene(method, camera=ABOVE, shape=PLANE, normal_map=normal_map, **keys))
    return measured["pixel"]["worst"]


@pytest.mark.parametrize(
    ("convention", "want"),
    [
        ({}, STORED),
        ({"green": "down"}, STORED * [1, -1, 1]),
        ({"strength": 2}, STORED * [2, 2, 1]),
        ({"space": "object"}, STORED),
        ({"channels": "xy"}, [*STORED[:2], np.sqrt(1 - STORED[:2] @ STORED[:2])]),
    ],
)
def test_a_map_is_read_by_its_true_convention(norma, convention, want):
    sample = worst(norma, "map", convention)
    assert sample["want"] == unit(want) and sample["got"] == unit(want)


@pytest.mark.parametrize(
    ("misreading", "got"),
    [("flip_green", STORED * [1, -1, 1]), ("srgb", ((TEXEL / 255 + 0.055) / 1.055) ** 2.4 * 2 - 1)],
)
def test_a_misreading_changes_only_the_variant(norma, misreading, got):
    sample = worst(norma, {"method": "map", misreading: True})
    assert sample["want"] == unit(STORED) and sample["got"] == unit(got)


def test_under_uneven_scale_geometry_stretches_and_engines_keep_the_slopes(norma):
    stretched = {"scale": [3, 1, 1]}
    sample = worst(norma, {"method": "map", "tangents": "world"}, transform=stretched)
    assert sample["want"] == unit(STORED / [3, 1, 1]) and sample["got"] == unit(STORED)
    sample = worst(norma, "map", transform=stretched, tangent_frame="engine")
    assert sample["want"] == unit(STORED) and sample["got"] == unit(STORED / [3, 1, 1])


def test_relief_is_in_the_pixels_reference_but_not_the_vertices(norma):
    ramp = {"code": "float relief(vec2 uv) { return 0.6 * uv.x; }"}
    (flat,) = norma.measure(scene("original", camera=ABOVE, shape=PLANE, relief=ramp))
    assert flat["vertex"]["max"] < 1e-4
    assert flat["pixel"]["worst"]["want"] == unit([-0.3, 0, 1])


@pytest.mark.parametrize("shape", ["plane", "torus"])
def test_a_baked_map_is_as_good_as_its_bits(norma, shape):
    def median(method, bits):
        (measured,) = norma.measure(scene(method, shape=shape, relief=BUMPS, normal_map={"bake": 256, "bits": bits}))
        return measured["pixel"]["p50"]

    assert median("map", 16) < 0.03 < median("map", 8) < 0.3 < median("original", 8)
    assert median("bump", 8) < 0.3


def test_a_model_with_no_uvs_cannot_take_a_map(norma):
    norma.write("bare.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    Image.new("RGB", (4, 4), tuple(TEXEL)).save(norma.folder / "map.png")
    norma.write("a.yaml", scene("map", shape={"type": "mesh", "file": "bare.obj"}, normal_map="map.png"))
    assert "UV" in norma.run("check", "a.yaml", status=2).stderr
