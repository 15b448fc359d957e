"""Figures show and mark the worst point, wherever it is; and the page's data is written only with the error view."""

import json

import numpy as np
import pytest
from PIL import Image
from samples import FAR_SIDE, PASSING

DENT = "uniform float side, size; vec3 displace(vec3 p, vec3 n, vec2 uv) "
DENT += "{ return p + vec3(0, 0, 30.0 * size * side * exp(40.0 * (side * n.z - 1.0))); }"


def hot_pixels(path):
    """The count of those from about 5 to 30 degrees, which are orange."""
    red, green, blue = np.moveaxis(np.asarray(Image.open(path).convert("RGB"), int), 2, 0)
    return int(((red > 240) & (green > 120) & (green < 200) & (blue < 110)).sum())


@pytest.mark.parametrize(
    "settings",
    [
        [],
        ["camera={eye: [0, 0, 5], target: [1.2, 0, 0], fov: 10}", "objects.0.uniforms.side=1"],
        ["objects.0.transform.scale=[1, 1, 0.01]", f"objects.0.displace.code={json.dumps(DENT)}"],
    ],
    ids=["far side", "out of the picture", "back of a thin shell"],
)
def test_a_fault_that_the_picture_misses_is_in_the_figure(norma, settings):
    norma.write("far.yaml", FAR_SIDE)
    sets = [word for setting in settings for word in ("--set", setting)]
    (variant,) = norma.variants("check", "far.yaml", "--images", "figure,error", *sets, status=1).values()
    assert variant["mark"]["hidden"] and hot_pixels(norma.folder / "out/far/default.error.png") == 0
    assert hot_pixels(norma.folder / "out/far/figure.png") > baseline(norma, sets) + 20


def baseline(norma, sets):
    """The colour bar has orange of its own."""
    norma.run("check", "far.yaml", "-o", "right", *sets, "-u", "size=0")
    return hot_pixels(norma.folder / "right/far/figure.png")


def test_the_mark_is_on_the_worst_pixel_when_the_picture_shows_it(norma):
    norma.write("far.yaml", FAR_SIDE)
    (variant,) = norma.variants("check", "far.yaml", "--images", "error", "-u", "side=1", status=1).values()
    lightness = np.asarray(Image.open(norma.folder / "out/far/default.error.png").convert("L"))
    x, y = (int(variant["mark"][axis] * len(lightness)) for axis in "xy")
    assert not variant["mark"]["hidden"] and lightness[y, x] >= lightness.max() - 8


@pytest.mark.parametrize("images, count", [("none", 0), ("figure,shaded", 0), ("error", 2)])
@pytest.mark.parametrize("more", [[], ["--reference", "ref", "--update"]], ids=["alone", "with a reference"])
def test_data_for_the_page_comes_only_with_the_error_view(norma, images, count, more):
    norma.write("a.yaml", PASSING)
    norma.run("check", "a.yaml", "--images", images, *more)
    assert len(list(norma.folder.rglob("*.js"))) == count
