"""Figures for an article: the scale, the plain style, crops, wires, lines, and a model without its texture."""

import math
import shutil

import numpy as np
import pytest
from conftest import output
from PIL import Image
from samples import FAR_SIDE

# Seen from above, the picture spans x from -1 to 1, and a stale normal is off by atan(x).
TROUGH = """
    image: {size: 300, antialias: 1}
    camera: {eye: [0, 0, 5], target: [0, 0, 0], height: 2}
    objects:
      - shape: {type: plane, segments: 6}
        displace: {code: "vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * 0.5 * p.x * p.x; }"}
    variants:
      - {name: old, normals: original, expect: [cause == stale]}
      - {name: exact, normals: auto}
    """
DARKEST, LIGHTEST = (13, 44, 62), (255, 240, 120)
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


def run(norma, scene, *settings, images="figure", command="check", status=0):
    norma.write("scene.yaml", scene)
    sets = [word for setting in settings for word in ("--set", setting)]
    return norma.run(command, "scene.yaml", "--images", images, *sets, status=status)


def picture(norma, name="figure"):
    return np.asarray(Image.open(norma.folder / f"out/scene/{name}.png").convert("RGBA"), int)


def words(norma, scene, *settings, status=0):
    run(norma, scene, "figure.formats=[pdf]", *settings, status=status)
    return " ".join(output("pdftotext", "-raw", norma.folder / "out/scene/figure.pdf", "-").split())


def count(pixels, color):
    return int((np.abs(pixels[..., :3] - color).max(axis=-1) < 6).sum())


def test_the_scale_decides_which_angles_get_its_ends(norma):
    def share_of(color, scale):
        run(norma, TROUGH, f"figure={{rows: [error], columns: [old], scale: {scale}}}")
        return count(picture(norma), color) / 600**2  # a lone column shows it at twice its size

    assert share_of(LIGHTEST, "{type: log}") < 0.01
    # Between the vertices at x = 1/3 and 2/3, the picture blends their angles.
    middle = math.degrees(math.atan(1 / 3) + math.atan(2 / 3)) / 2
    assert share_of(LIGHTEST, f"{{type: linear, max: {middle}}}") == pytest.approx(0.5, abs=0.02)
    assert share_of(DARKEST, f"{{type: log, min: {middle}, max: 90}}") == pytest.approx(0.5, abs=0.02)
    assert 0.005 < share_of(LIGHTEST, "{type: linear, max: auto}") < 0.06


def test_exact_vertices_have_a_dark_picture_however_coarse_the_mesh(norma):
    run(norma, TROUGH, "figure={rows: [error], columns: [exact]}", images="figure,error")
    assert count(picture(norma, "exact.error"), DARKEST) == 300**2 <= count(picture(norma), DARKEST)


@needs_poppler
def test_the_plain_style_has_numbers_and_no_verdicts_or_methods(norma):
    report, plain = (words(norma, TROUGH, f"figure.style={style}") for style in ("report", "plain"))
    for phrase in "cause: stale", "within tolerance", "tolerance 1°", "original", "auto", "worst point":
        assert phrase in report and phrase not in plain
    assert "max 45.0°" in plain and "0° 45°" in plain and "old" in plain
    assert count(picture(norma), (0xC4, 0x30, 0x2B)) == 0


@needs_poppler
def test_the_worst_place_has_a_row_only_if_the_picture_shows_nothing_like_it(norma):
    assert "worst place" in words(norma, FAR_SIDE, status=1)
    both_poles = FAR_SIDE.replace("side * n.z - 1.0", "abs(n.z) - 1.0 - 0.002 * n.z")
    assert "worst place" not in words(norma, both_poles, status=1)
    assert norma.variants("check", "scene.yaml", "--images", "error", status=1)["default"]["mark"]["hidden"]


@pytest.mark.parametrize("crop", ["[0.9, 0.5, 0.1]", "[270, 150, 30]"])
def test_a_crop_shows_one_place_in_every_column(norma, crop):
    settings = "figure={rows: [error], columns: [old, old], style: plain, scale: {max: 30}}"
    run(norma, TROUGH, settings)
    without = picture(norma)
    run(norma, TROUGH, settings, f"figure.crop={crop}")
    added = len(picture(norma)) - len(without)
    # All of that place is past the end of the scale, so each column gains a square of the lightest colour.
    for before, after in zip(
        np.array_split(without, 2, axis=1), np.array_split(picture(norma), 2, axis=1), strict=True
    ):
        assert count(after, LIGHTEST) - count(before, LIGHTEST) == pytest.approx(added**2, rel=0.1)


def test_the_wire_draws_each_edge(norma):
    run(norma, TROUGH, "image.antialias=2", images="wire", command="render")
    lightness = picture(norma, "old.wire")[20, :, :3].mean(axis=1)
    dark = np.flatnonzero(lightness < 0.8 * np.median(lightness))
    # The row crosses an upright edge every 50 pixels, and a diagonal 30 pixels after each.
    assert set(np.round((dark + 0.5) / 10).astype(int) * 10) == {*range(0, 301, 50), *range(30, 300, 50)}


def test_lines_are_strong_and_do_not_bunch_at_a_pole(norma):
    scene = "image: {size: 300, lines: {count: 400, length: 0.03}}\nobjects: [{shape: sphere}]"
    shares = []
    for eye in "[0, 9, 0.01]", "[9, 0, 0]":
        run(
            norma,
            scene,
            f"camera={{eye: {eye}, height: 2.2}}",
            "image.lines.length=0.1",
            images="lines",
            command="render",
        )
        middle = picture(norma, "default.lines")[90:210, 90:210, :3]
        colored = middle[np.ptp(middle, axis=2) > 100]
        shares.append(len(colored))
        assert (colored @ [0.3, 0.59, 0.11]).min() < 115
    assert shares[0] == pytest.approx(shares[1], rel=0.4) and shares[1] > 100


def test_a_models_texture_can_be_switched_off(norma):
    Image.new("RGB", (4, 4), (255, 0, 0)).save(norma.folder / "red.png")
    norma.write("square.mtl", "newmtl red\nKd 1 1 1\nmap_Kd red.png\n")
    corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\n"
    norma.write("square.obj", f"mtllib square.mtl\n{corners}usemtl red\nf 1/1/1 2/2/1 3/3/1 4/4/1\n")
    scene = "image: {size: 32}\nobjects: [{shape: {type: mesh, file: square.obj}}]"
    for textures, is_red in ("true", True), ("false", False):
        run(norma, scene, f"objects.0.material.textures={textures}", images="shaded", command="render")
        red, _, blue, _ = picture(norma, "default.shaded")[16, 16]
        assert (red > blue + 50) == is_red


@pytest.mark.parametrize(
    "figure, message",
    [
        ("style: plane", "use one of report, plain"),
        ("scale: {min: 5, max: 2}", "must be less than its 'max'"),
        ("scale: {type: log, min: 0}", "must be at least 0.0001"),
        ("scale: {max: most}", "'max' must be a finite number"),
        ("scale: linear", "'scale' must be a map"),
        ("crop: [0.5]", "'crop' must be true, [x, y]"),
        ("crop: [900, 20]", "does not fit the picture of 512 by 512"),
        ("section: {normal: [0, 0, 0]}", "has no direction"),
        ("section: {arrows: -1}", "must be at least 0"),
        ("section: {arrow_scale: 0}", "must be at least 0.25"),
    ],
)
def test_a_bad_figure_key_is_an_error_at_its_line(norma, figure, message):
    stderr = run(norma, f"objects: [{{shape: sphere}}]\nfigure: {{{figure}}}", status=2).stderr
    assert "scene.yaml:2:" in stderr and message in stderr
