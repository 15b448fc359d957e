"""The list of causes in docs/causes.md, with a picture of each, taken from a run of the demo."""

import re
from pathlib import Path
from typing import Any

from PIL import Image

Json = dict[str, Any]

PANEL = (260, 200)

# A cause that is not listed is shown by the first variant that has it.
PREFERRED_SCENES = {"stale": "gerstner", "inverted": "sine", "world-matrix": "scaled-spheres", "unknown": "twist"}


def store_strip(sources: list[Path], target: Path) -> None:
    pictures = [Image.open(source).convert("RGBA") for source in sources]
    covered = pictures[0].getchannel("A").getbbox()
    pictures = [picture.crop(covered) for picture in pictures]
    for picture in pictures:
        picture.thumbnail(PANEL, Image.Resampling.LANCZOS)
    step = pictures[0].width + 12
    strip = Image.new("RGBA", (step * len(pictures) - 12, pictures[0].height))
    for index, picture in enumerate(pictures):
        strip.paste(picture, (index * step, 0))
    strip.save(target, quality=86, method=6)


def section(cause: str, results: list[Json], out: Path, images: Path) -> list[str]:
    result, wrong = next(
        (result, variant)
        for result in results
        for variant in result["variants"]
        if variant["causes"] and variant["causes"][0]["id"] == cause
        if PREFERRED_SCENES.get(cause, result["name"]) == result["name"]
    )
    right = next(variant for variant in reversed(result["variants"]) if not variant["causes"])
    views = [right["pictures"]["shaded"], wrong["pictures"]["shaded"], wrong["pictures"]["error"]]
    store_strip([out / view for view in views], images / f"cause-{cause}.webp")
    scene = f"[{result['name']}.yaml](../scenes/{result['name']}.yaml)"
    return [
        f"### `{cause}`",
        f"![Right, wrong, and the error](images/cause-{cause}.webp)",
        f"{wrong['causes'][0]['message']} Shown: `{wrong['name']}` in {scene}.",
        "**Fix.** " + wrong["causes"][0]["fix"].replace(" * ", " \\* "),
    ]


def sections(root: Path, demo: Json, out: Path, images: Path) -> list[str]:
    causes = re.findall(r'X\(\w+, "([a-z-]+)"', (root / "src/analysis/diagnose/cause.h").read_text(encoding="utf-8"))
    shown = {each["causes"][0]["id"] for result in demo["results"] for each in result["variants"] if each["causes"]}
    return [block for cause in causes if cause in shown for block in section(cause, demo["results"], out, images)]
