"""`norma audit` on lone images."""

import io

import numpy as np
import pytest
from assets import bumps, exr, from_srgb, normal_png, png, to_srgb, unit
from PIL import Image

RELIEF = bumps(128)
COLORS = RELIEF / 2 + 0.5
RANDOM = np.random.default_rng(2)
X, Y = np.meshgrid(np.linspace(-1, 1, 128), np.linspace(1, -1, 128))


def audit(norma, content, *options, name="map.png", status=None):
    norma.write(name, content)
    return norma.report("audit", name, *options, status=status)["results"][0]


def ids(result):
    return [finding["id"] for finding in result["findings"]]


def saved_as(kind, normals):
    file = io.BytesIO()
    Image.open(io.BytesIO(normal_png(normals))).save(file, kind)
    return file.getvalue()


SAVED = {
    "8.png": normal_png,
    "16.png": lambda normals: normal_png(normals, 16),
    "a.jpg": lambda normals: saved_as("JPEG", normals),
    "a.tga": lambda normals: saved_as("TGA", normals),
    "a.bmp": lambda normals: saved_as("BMP", normals),
    "signed.exr": exr,
    "packed.exr": lambda normals: exr(normals / 2 + 0.5),
    "island.png": lambda normals: png((normals / 2 + 0.5) * (np.hypot(X, Y) < 0.6)[..., None]),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_convention_is_read_from_the_pixels(norma, name):
    for convention, green in (("opengl", 1), ("directx", -1)):
        result = audit(norma, SAVED[name](RELIEF * [1, green, 1]), name=name, status=0)
        assert (result["convention"], result["findings"]) == (convention, [])


def test_a_faint_relief_shows_through_8_bit_steps(norma):
    assert audit(norma, normal_png(bumps(768, 0.1)))["convention"] == "opengl"


UNTELLING = {
    "flat": np.dstack([0 * X, 0 * X, 1 + 0 * X]),
    "stripes": np.dstack([np.sin(20 * X), 0 * X, 2 + 0 * X]),
    "tartan": np.dstack([np.sin(20 * X), np.sin(13 * Y), 2 + 0 * X]),
    "noise": np.dstack([RANDOM.normal(0, 0.2, (128, 128, 2)), 1 + 0 * X]),
    "unrelated slopes": np.dstack([bumps(128, seed=3)[..., 0], bumps(128, seed=4)[..., 1], 1 + 0 * X]),
    "one texel": np.array([[[0.0, 0.0, 1.0]]]),
}


@pytest.mark.parametrize("name", UNTELLING)
def test_a_map_that_does_not_tell_is_undecided(norma, name):
    result = audit(norma, normal_png(unit(UNTELLING[name])), "--green", "up", "--strict", status=0)
    assert result["convention"] == "undecided"
    assert [(each["id"], each["severity"]) for each in result["findings"]] == [("green-undecided", "info")]


def test_green_says_what_is_expected(norma):
    assert ids(audit(norma, normal_png(RELIEF), "--green", "up", status=0)) == []
    result = audit(norma, normal_png(RELIEF), "--green", "down", "--images", "figure", status=1)
    assert ids(result) == ["green-flipped"] and (norma.folder / "out" / result["figure"]).exists()
    steep = np.degrees(np.arcsin(np.percentile(abs(RELIEF[..., 1]), 99)))
    assert result["findings"][0]["degrees"] == pytest.approx(2 * steep, abs=1)


GLOBE = np.dstack([np.cos(Y * 1.5) * np.sin(X * 3), np.sin(Y * 1.5), np.cos(Y * 1.5) * np.cos(X * 3)])
ENCODINGS = {
    "brightened": (to_srgb(COLORS), "map-srgb", 1),
    "darkened": (from_srgb(COLORS), "map-srgb", 1),
    "flat and brightened": (to_srgb(UNTELLING["flat"] / 2 + 0.5), "map-srgb", 1),
    "steep and brightened": (to_srgb(bumps(128, 4) / 2 + 0.5), "map-srgb", 1),
    "short": (RELIEF * 0.4 + 0.5, "map-not-unit", 0),
    "blue filled": (np.dstack([bumps(128, 2)[..., :2] / 2 + 0.5, 1 + 0 * X]), "map-not-unit", 0),
    "blue empty": (COLORS * [1, 1, 0], "map-not-unit", 0),
    "object space": (GLOBE / 2 + 0.5, "map-not-tangent-space", 1),
    "Y-up terrain": (COLORS[..., [0, 2, 1]], "map-not-tangent-space", 1),
    "heights": (COLORS[..., 0], "map-not-tangent-space", 1),
    "colours": (COLORS * [1, 0.6, 0.2], "map-not-tangent-space", 1),
    "black": (COLORS * 0, "map-not-tangent-space", 1),
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_encodings(norma, name):
    colors, finding, status = ENCODINGS[name]
    assert ids(audit(norma, png(colors), status=status)) == [finding]


def test_the_convention_is_read_through_the_srgb_curve(norma):
    assert audit(norma, png(to_srgb(RELIEF * [0.5, -0.5, 0.5] + 0.5)))["convention"] == "directx"


def test_other_textures_in_a_folder_do_not_fail(norma):
    norma.write("in/wall_color.png", png(COLORS * [1, 0.6, 0.2]))
    norma.write("in/wall_height.png", png(COLORS[..., 0]))
    norma.write("in/yellow.png", png(COLORS[..., :1] * [1, 1, 0]))
    report = norma.report("audit", "in", "--strict", status=0)
    assert report["results"] == [] and [each["kind"] for each in report["skipped"]] == ["not-a-normal-map"] * 3
    norma.write("in/wall_normal.png", png(COLORS[..., 0]))
    norma.run("audit", "in", "--strict", status=1)


@pytest.mark.parametrize("name", SAVED)
def test_a_truncated_image_is_an_error_that_names_it(norma, name):
    whole = SAVED[name](RELIEF)
    norma.write(name, whole[: len(whole) // 2])
    assert name in norma.run("audit", name, status=2).stderr
