#!/usr/bin/python3
"""gallery.py NORMA [DOCS]: writes gallery.md, the list in causes.md, and images/, from the shipped scenes."""

import html
import json
import os
import shlex
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from typing import Any

import cause_pictures
from PIL import Image

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
PICTURE_WIDTH = 1500
CAUSES_MARK = "<!-- `make gallery` writes the rest of this page. -->"

# A scene that is not listed here goes under "More".
CHAPTERS = {
    "Normal maps": ["lion", "lion-stretched", "map-formats", "map-shader", "mirrored-uvs"],
    "Analytic normals": ["sine", "gerstner", "steep-waves", "world-waves"],
    "Finite differences": ["displaced-sphere", "step-size"],
    "Where calculus by hand gives up": ["twist", "morph", "warped-noise"],
    "The normal matrix": ["letter-f", "scaled-spheres", "cube-and-torus", "own-shader", "unnormalised"],
    "Terrain and shadows": ["terrain", "shadows"],
}

SWEEP = [
    ["sweep", "scenes/gerstner.yaml", "--log"],
    ["--vary", "variants.forward.normals.step,variants.central.normals.step=1e-7..1:29"],
    ["--set", "title=The step of a finite difference"],
    [
        "--set",
        "variants=[{name: forward, normals: {method: forward}, expect: nothing},\n"
        "                   {name: central, normals: {method: central}, expect: nothing}]",
    ],
]

README_PICTURE = [
    *("check", "scenes/lion.yaml", "--images", "figure"),
    *("--set", "figure.columns=[no-map, normal-map, green-flipped]"),
    *("--set", "image={size: [500, 500], antialias: 2}"),
]

VIEWER_LINK = "#gerstner?left=forward&right=stale&view=3D&zoom=1.1&yaw=20"
BROWSER = "chromium --headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"


def run(norma: Path, out: Path, arguments: list[str]) -> Json:
    """The report. A scene that fails stops the gallery."""
    done = subprocess.run([norma, *arguments, "--json", "--out", out], cwd=ROOT, stdout=subprocess.PIPE, check=True)
    report: Json = json.loads(done.stdout)
    return report


def store_picture(source: Path, target: Path) -> None:
    picture = Image.open(source).convert("RGB")
    picture.thumbnail((PICTURE_WIDTH, 4 * PICTURE_WIDTH), Image.Resampling.LANCZOS)
    if target.suffix == ".png":
        picture.save(target, optimize=True)
    else:
        picture.save(target, quality=86, method=6)


def store_screenshot(address: str, scratch: Path, target: Path) -> None:
    # The link scrolls to its pictures. Chromium's screenshot of a scrolled page is partly blank, unless it is in a frame.
    frame = scratch / "frame.html"
    style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0"
    frame.write_text(f'<iframe src="{html.escape(address)}" style="{style}"></iframe>', encoding="utf-8")
    flags = [f"--user-data-dir={scratch / 'profile'}", f"--screenshot={scratch / 'page.png'}", "--hide-scrollbars"]
    flags += ["--window-size=1400,900", "--virtual-time-budget=5000"] + ["--no-sandbox"] * (os.geteuid() == 0)
    subprocess.run([*BROWSER.split(), *flags, frame.as_uri()], capture_output=True, check=True)
    store_picture(scratch / "page.png", target)


def degrees(value: float) -> str:
    return "< 0.0001°" if value < 0.0001 else f"{value:.4f}°" if value < 0.1 else f"{value:#.3g}".rstrip(".") + "°"


def cause_list(variant: Json) -> str:
    alternatives: dict[object, list[str]] = {}
    for cause in {each["id"]: each for each in variant.get("causes", [])}.values():
        alternatives.setdefault(cause.get("either", cause["id"]), []).append(f"`{cause['id']}`")
    return ", ".join(" or ".join(ids) for ids in alternatives.values())


def table_row(variant: Json) -> list[str]:
    level = "pixel" if any(each["judged_at"] == "pixel" for each in variant["objects"]) else "vertex"
    figures = [degrees(variant[level][field]) for field in ("mean", "p99", "max")]
    shadow = [f"{variant['shadow']['differs']:.1%}"] if "shadow" in variant else []
    return [variant["title"], variant["method"], level, *figures, cause_list(variant) or "none", *shadow]


def table(variants: list[Json]) -> str:
    rows = [table_row(variant) for variant in variants]
    heading = ["Variant", "Method", "Judged at each", "Mean", "p99", "Max", "Cause", "Pixels wrongly shadowed"]
    rule = ["---", "---", "---", "--:", "--:", "--:", "---", "--:"]
    width = max(map(len, rows))
    return "\n".join("| " + " | ".join(row[:width]) + " |" for row in [heading, rule, *rows])


def paragraph(words: str) -> str:
    return textwrap.fill(words, 120, break_on_hyphens=False)


def scene_section(result: Json) -> list[str]:
    name = result["name"]
    return [
        f"### {result['title']}",
        paragraph(f"{result['description']} Scene: [{name}.yaml](../scenes/{name}.yaml)."),
        f"![{result['title']}](images/{name}.webp)",
        table(result["variants"]),
    ]


def sweep_section(report: Json) -> list[str]:
    def best(index: int) -> str:
        mean, step = min((each["variants"][index]["vertex"]["mean"], each["at"]) for each in report["results"])
        return f"{step:.2g} (a mean of {degrees(mean)})"

    return [
        "### The step, from 10⁻⁷ to 1",
        paragraph(
            "On the left of the plot the error comes from fp32 rounding, and grows as the step shrinks. On the right it"
            " comes from the surface curving between the samples, and grows with the step for forward differences and"
            " with its square for central ones. On the Gerstner"
            f" sea, the best step is {best(0)} for forward differences and {best(1)} for central ones."
        ),
        "![Error against step, on log axes](images/step-sweep.webp)",
        "```sh\nnorma " + " \\\n  ".join(map(shlex.join, SWEEP)) + "\n```",
    ]


def page(demo: Json, sweep: Json) -> str:
    results = {result["name"]: result for result in demo["results"]}
    listed = {name for names in CHAPTERS.values() for name in names}
    chapters = {**CHAPTERS, "More": [name for name in results if name not in listed]}
    chapters = {title: names for title, names in chapters.items() if names}
    blocks = [
        "<!-- Written by `make gallery`. Edit the scenes or scripts/gallery.py instead. -->",
        "# Gallery",
        paragraph(
            "These are the scenes that come with norma. Each shows one surface several times, with its normals computed"
            " in a different way each time, and most of those ways are mistakes that people really make. `norma demo`"
            " checks them all, and copies their sources to `out/scenes/` for you to start from."
            " [Why normals go wrong](why-normals-go-wrong.md) teaches the subject with a few of them, and"
            " [Figures](figures.md) explains how to read the pictures."
        ),
        paragraph(
            "Under each picture, a table has one row for each way of computing the normals, which is called a variant."
            " Its numbers are angles between those normals and the true ones, measured at each vertex or at each pixel:"
            " their mean, the angle that 99% of them stay within (p99), and the greatest. The cause is the"
            " [mistake that norma names](causes.md) from those angles alone. The numbers were measured by"
            f" `make gallery` on {demo['gl']['renderer']}, OpenGL {demo['gl']['version']}."
        ),
        "\n".join(f"- [{title}](#{title.lower().replace(' ', '-')})" for title in chapters),
    ]
    for title, names in chapters.items():
        blocks.append(f"## {title}")
        for name in names:
            blocks += scene_section(results[name])
            blocks += sweep_section(sweep) if name == "step-size" else []
    return "\n\n".join(blocks) + "\n"


def main(norma: Path, docs: Path) -> None:
    images = docs / "images"
    images.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        demo = run(norma, out / "demo", ["demo"])
        sweep = run(norma, out / "sweep", [word for line in SWEEP for word in line] + ["--images", "none"])
        run(norma, out / "readme", README_PICTURE)
        for result in demo["results"]:
            store_picture(out / "demo" / result["figure"], images / f"{result['name']}.webp")
        store_picture(out / "sweep" / "sweep.png", images / "step-sweep.webp")
        store_picture(out / "readme" / "lion" / "figure.png", images / "lion.png")
        store_screenshot((out / "demo/index.html").as_uri() + VIEWER_LINK, out, images / "viewer.webp")
        causes = cause_pictures.sections(ROOT, demo, out / "demo", images)
    by_hand = (ROOT / "docs/causes.md").read_text(encoding="utf-8").partition(CAUSES_MARK)[0]
    listed = "\n\n".join([CAUSES_MARK, *map(paragraph, causes)])
    (docs / "causes.md").write_text(f"{by_hand}{listed}\n", encoding="utf-8")
    (docs / "gallery.md").write_text(page(demo, sweep), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]) if len(sys.argv) == 3 else ROOT / "docs")
