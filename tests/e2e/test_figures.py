"""Figures as a documentation build meets them."""

import subprocess

import numpy as np
from conftest import BINARY
from PIL import Image

SCENE = """
    title: Vagues à Zürich, Ωμέγα и волны
    image: {size: [96, 64]}
    objects:
      - shape: {type: plane, segments: [16, 16]}
        displace: {code: "vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * 0.2 * sin(3.0 * p.x); }"}
    variants:
      - {name: stale, title: "Périmé <b> & co", normals: original, expect: [cause == stale]}
      - {name: central, normals: central}
    """


def draw(norma, *settings, command="check"):
    norma.write("scene.yaml", SCENE)
    norma.run(command, "scene.yaml", *[word for setting in settings for word in ("--set", setting)])
    return np.asarray(Image.open(norma.folder / "out/scene/figure.png").convert("RGBA"))


def test_every_format_has_the_same_bytes_each_time(norma):
    runs = []
    for _ in range(2):
        draw(norma, "figure.formats=[png, svg, pdf]", "figure.crop=true")
        runs.append([(norma.folder / f"out/scene/figure.{kind}").read_bytes() for kind in ("png", "svg", "pdf")])
    assert runs[0] == runs[1]


def test_the_scene_chooses_rows_columns_crop_and_background(norma):
    plain = draw(norma)
    assert plain[0, 0].tolist() == [255, 255, 255, 255]
    assert draw(norma, "figure.background=dark")[0, 0, :3].max() < 40
    assert draw(norma, "figure.background=transparent")[0, 0, 3] == 0
    assert len(draw(norma, "figure.crop=true")) > len(plain)
    assert len(draw(norma, "figure.rows=[shaded, normals, lines, error]")) > 1.4 * len(plain)
    assert draw(norma, "figure.rows=[shaded]", "figure.columns=[central]").shape[1] < 0.7 * plain.shape[1]


def test_render_draws_no_verdict(norma):
    def has_red_text(figure):
        return (figure[..., :3] == [0xC4, 0x30, 0x2B]).all(axis=2).any()

    assert has_red_text(draw(norma))
    assert not has_red_text(draw(norma, command="render"))


def test_fontconfig_has_no_say(norma):
    usual = draw(norma)
    broken = norma.write("fonts.conf", "not XML")
    environment = {"FONTCONFIG_FILE": str(broken), "ASAN_OPTIONS": "detect_leaks=0"}
    command = [BINARY, "check", "scene.yaml", "--out", "bare"]
    done = subprocess.run(command, cwd=norma.folder, env=environment, capture_output=True, text=True, check=True)
    assert "font" not in done.stderr.lower()
    assert np.array_equal(np.asarray(Image.open(norma.folder / "bare/scene/figure.png").convert("RGBA")), usual)
