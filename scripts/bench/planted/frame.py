"""Reads the draws of a saved capture."""

import json
from contextlib import suppress
from pathlib import Path

from .capture import Draw, Unreadable
from .spirv import SpirvDraw


def read_draws(folder: Path) -> list[Draw]:
    """The draws of the capture's last frame, numbered from 1."""
    last = json.loads((folder / "capture.json").read_text())["frames"][-1]
    frame = json.loads((folder / f"frame-{last}.json").read_text())
    pictures = dict(enumerate(frame["pictures"]))
    draws = []
    for number, state in enumerate(frame["draws"], 1):
        draw = (SpirvDraw if "spirv" in state else Draw)(folder, number, state, pictures.get(state.get("picture", 0)))
        if isinstance(draw, SpirvDraw) and draw.colours_triangles():
            with suppress(Unreadable):
                draw.name_attributes()
                draw.name_matrices()
                draw.name_textures()
        draws.append(draw)
    return draws
