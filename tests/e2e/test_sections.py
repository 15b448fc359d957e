"""Sections, read back from their SVG and held to surfaces whose normals are known."""

import math
import re
import xml.etree.ElementTree as ET

import numpy as np
import pytest

ELLIPSOID = """
    image: {size: 32}
    camera: {eye: [0, 0, 9]}
    objects: [{shape: sphere, transform: {scale: [2, 1, 1]}}]
    variants: [{name: world, normals: original, normal_matrix: world, expect: nothing}]
    """
# A flat sheet whose relief is a ramp of slope 0.5, seen edge on.
RAMP = """
    image: {size: 32}
    camera: {eye: [0, -5, 0.5], up: [0, 0, 1]}
    objects:
      - shape: {type: plane, segments: 2}
        relief: {code: "float relief(vec2 uv) { return uv.x; }"}
        normal_map: {bake: 64, bits: 16}
    variants: [{name: map, normals: map}, {name: mesh, normals: original, expect: nothing}]
    """


def draw(norma, scene, variant, *settings):
    """The outlines, and the variant's arrows and the true ones as (x, y, degrees, length of the shaft); y is up."""
    norma.write("scene.yaml", scene)
    sets = [word for setting in settings for word in ("--set", setting)]
    path = norma.variants("check", "scene.yaml", "--images", "section", *sets)[variant]["pictures"]["section"]
    outlines, arrows = [], {}
    for element in ET.parse(norma.folder / "out" / path).findall(".//{*}path"):
        style = element.get("style", "") + "".join(f"{key}:{value};" for key, value in element.items())
        stroke = re.search(r"stroke:(rgb[^;]*);", style)
        if not stroke:
            continue
        a, b, c, d, x, y = map(float, re.findall(r"[-\d.e]+", element.get("transform").removeprefix("matrix")))
        points = np.array(re.findall(r"[-\d.]+", element.get("d")), float).reshape(-1, 2)
        points = (points @ [[a, b], [c, d]] + [x, y]) * [1, -1]
        if "stroke-width:1.5;" in style:
            along = points[1] - points[0]
            direction = math.degrees(math.atan2(along[1], along[0]))
            arrows.setdefault(stroke[1], []).append([*points[0], direction, math.hypot(*along)])
        else:
            outlines.append(points)
    want, got = map(np.array, arrows.values()) if arrows else ([], [])
    return outlines, got, want


def test_a_stretched_sphere_is_one_ellipse_with_both_kinds_of_normal(norma):
    (outline,), got, want = draw(norma, ELLIPSOID, "world")
    low, high = outline.min(axis=0), outline.max(axis=0)
    assert (high - low)[0] / (high - low)[1] == pytest.approx(2, rel=0.002)
    x, y = (got[:, :2] - (low + high) / 2).T
    assert len(got) == 16
    # The model matrix points a normal away from the centre; the true one follows the gradient of x²/4 + y².
    assert got[:, 2] == pytest.approx(np.degrees(np.arctan2(y, x)), abs=0.2)
    assert want[:, 2] == pytest.approx(np.degrees(np.arctan2(y, x / 4)), abs=0.2)


def test_the_scene_places_the_plane(norma):
    (outline,), got, _ = draw(norma, ELLIPSOID, "world", "figure.section={normal: x, arrows: 5}")
    assert np.ptp(outline[:, 0]) == pytest.approx(np.ptp(outline[:, 1]), rel=0.002) and len(got) == 5
    assert len(draw(norma, ELLIPSOID, "world", "figure.section.width=1")[0]) == 2
    assert draw(norma, ELLIPSOID, "world", "figure.section.through=[0, 0, 3]") == ([], [], [])


def test_the_scene_scales_the_arrows(norma):
    short, usual, long = (
        draw(norma, ELLIPSOID, "world", f"figure.section.arrow_scale={scale}")[1][:, 3] for scale in (0.5, 1, 1.5)
    )
    # The head keeps its size, so the shaft gains the same at each step.
    assert (short < usual / 2).all() and long - usual == pytest.approx(usual - short, abs=0.05)


@pytest.mark.parametrize("variant, lean", [("map", math.degrees(math.atan(0.5))), ("mesh", 0)])
def test_a_normal_map_leans_the_arrows_of_a_flat_sheet(norma, variant, lean):
    (sheet, relief), got, want = draw(norma, RAMP, variant, "figure.section.arrows=4")
    assert np.ptp(sheet[:, 1]) < 0.01 and np.ptp(relief[:, 1]) / np.ptp(relief[:, 0]) == pytest.approx(0.5, abs=0.01)
    assert got[:, 2] == pytest.approx(90 + lean, abs=0.2)
    assert want[:, 2] == pytest.approx(90 + math.degrees(math.atan(0.5)), abs=0.2)


def test_a_figure_of_sections_holds_no_pixels(norma):
    norma.write("scene.yaml", ELLIPSOID)
    norma.run("render", "scene.yaml", "--set", "figure={rows: [section], formats: [svg, pdf]}")
    svg = ET.parse(norma.folder / "out/scene/figure.svg")
    assert not svg.findall(".//{*}image") and len(svg.findall(".//{*}path")) > 4 * 16
    assert b"/Subtype /Image" not in (norma.folder / "out/scene/figure.pdf").read_bytes()
