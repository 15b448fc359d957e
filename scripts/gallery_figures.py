#!/usr/bin/python3
"""gallery_figures.py NORMA [NAME...]: draws the figures of why-normals-go-wrong.md and figures.md into docs/images.

Each is a shipped scene, with its `figure` section and a few other keys replaced from the command line. Nothing is drawn
or retouched here: the files are norma's own, and PNGs are only stored as WebP.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]


def sets(*assignments: str) -> list[str]:
    return [word for assignment in assignments for word in ("--set", assignment)]


def plain(scene: str, figure: str, size: str, *assignments: str) -> list[str]:
    own = sets(f"figure={{style: plain, {figure}}}", f"image.size={size}", "image.antialias=3", *assignments)
    return ["check", f"scenes/{scene}.yaml", *own]


def sweep(check: list[str], *options: str) -> list[str]:
    return ["sweep", *check[1:], *options]


COARSE_TERRAIN = (
    "objects.land.shape.segments=20",
    "variants=[{name: flat, title: One normal for each triangle, normals: flat, expect: nothing},"
    " {name: mesh, title: Averaged at each vertex, normals: mesh, expect: nothing}]",
)
TERRAIN_GRIDS = (
    "objects.land.shape.segments=48",
    "variants=[{name: rows, title: Rows counted the wrong way, normals: {method: grid, flip_y: true}, expect: nothing},"
    " {name: wrapped, title: Borders wrapped round, normals: {method: grid, edges: wrap}, expect: nothing},"
    " {name: right, title: Borders one-sided, normals: grid, expect: nothing}]",
)
BOTH_DIFFERENCES = (
    "variants=[{name: forward, title: Forward, normals: {method: forward}, expect: nothing},"
    " {name: central, title: Central, normals: {method: central}, expect: nothing}]"
)
STUDS = (
    "variants=[{name: none, title: The mesh's normals, normals: original, expect: nothing},"
    " {name: map, title: The map's normals, normals: map}]"
)

# The picture's name in docs/images, and the arguments that draw it.
FIGURES = {
    "why-stale.webp": sweep(
        plain(
            "sine",
            "rows: [shaded, section], columns: [stale, analytic], section: {width: 4, arrows: 16}",
            "[620, 330]",
            "title=The vertices move, and the normals must follow",
            "camera={eye: [2.6, -8.2, 5.2], target: [0.15, -0.45, 0], up: [0, 0, 1], fov: 20}",
            "variants.stale.title=Normals left as they were",
            "variants.analytic.title=Normals recomputed",
        ),
        *("--vary", "time=" + ",".join(f"{step * 0.1309:.2f}" for step in range(24)), "--animate", "--fps", "10"),
    ),
    "why-derivative.webp": plain(
        "sine",
        "rows: [shaded, section, error], columns: [stale, chain-rule, analytic], section: {width: 3, arrows: 12}",
        "[700, 525]",
        "title=The slope of a sine wave",
        "variants.stale.title=No slope",
        "variants.chain-rule.title=Slope without the factor k",
        "variants.analytic.title=The whole derivative",
    ),
    "why-sideways.webp": plain(
        "steep-waves",
        "rows: [shaded, section, error], columns: [height-field, analytic], section: {through: [-2, 0, 0], width: 3, arrows: 14}",
        "[800, 600]",
        "title=Waves that also move sideways",
    ),
    "why-step.webp": plain(
        "step-size",
        "rows: [shaded, error], columns: [too-small, balanced, too-large], scale: {max: 12}, crop: [0.72, 0.62, 0.16]",
        "[800, 600]",
        "variants.too-small.title=Step 0.000002",
        "variants.balanced.title=Step 0.01",
        "variants.too-large.title=Step 1.2",
    ),
    "why-step-plot.svg": sweep(
        plain(
            "gerstner",
            "rows: [shaded], formats: [svg]",
            "64",
            "title=Error against the size of the step",
            BOTH_DIFFERENCES,
        ),
        *("--vary", "variants.forward.normals.step,variants.central.normals.step=1e-7..1:29", "--log"),
    ),
    "why-matrix.webp": plain(
        "scaled-spheres",
        "rows: [shaded, section, error]",
        "[700, 560]",
        "title=Stretching a sphere",
        "variants.unscaled.title=Even scale, model matrix",
        "variants.world.title=Stretched, model matrix",
        "variants.inverse-transpose.title=Stretched, inverse transpose",
    ),
    "why-turned.webp": plain(
        "letter-f",
        "rows: [shaded, section], section: {normal: [-0.6, 0, 0.8], arrows: 13, arrow_scale: 0.6}",
        "[560, 560]",
        "variants.world.title=Model matrix",
        "lights=[{direction: [-0.1, 0.55, 1]}]",
    ),
    "why-mesh.webp": plain(
        "terrain", "rows: [wire, shaded]", "[800, 600]", "title=Normals from the triangles", *COARSE_TERRAIN
    ),
    "why-grid.webp": plain(
        "terrain",
        "rows: [shaded, error], scale: {max: 60}",
        "[700, 525]",
        "title=Normals from a grid of heights",
        *TERRAIN_GRIDS,
    ),
    "why-map.webp": plain(
        "mirrored-uvs",
        "rows: [shaded, section], section: {normal: y, through: [-0.667, 0, 0], width: 1.333, arrows: 18}",
        "[800, 400]",
        "title=A flat panel with a normal map",
        STUDS,
    ),
    "why-map-reading.webp": plain(
        "lion",
        "rows: [shaded, error], columns: [green-flipped, srgb, normal-map], scale: {max: 80}",
        "560",
        "title=One normal map, read in three ways",
        "image.antialias=1",
        "variants.normal-map.title=Read as it was baked",
    ),
    "why-shadow.webp": plain("shadows", "rows: [shaded]", "[880, 640]"),
    "figure-section.svg": plain(
        "displaced-sphere",
        "rows: [section], columns: [stale, own-normals], section: {arrows: 24}, formats: [svg]",
        "64",
    ),
}


def draw(norma: Path, name: str, out: Path) -> None:
    arguments, target = FIGURES[name], ROOT / "docs/images" / name
    command = [str(norma), *arguments, "--images", "figure", "--out", str(out)]
    subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    stem = out / "sweep" if arguments[0] == "sweep" else out / Path(arguments[1]).stem / "figure"
    if stem.with_suffix(target.suffix).exists():
        shutil.copyfile(stem.with_suffix(target.suffix), target)
    else:
        Image.open(stem.with_suffix(".png")).save(target, quality=90, method=6)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(FIGURES):
        sys.exit(__doc__)
    for each in sys.argv[2:] or FIGURES:
        with tempfile.TemporaryDirectory() as scratch:
            draw(Path(sys.argv[1]).resolve(), each, Path(scratch))
