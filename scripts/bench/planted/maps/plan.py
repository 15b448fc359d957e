"""Chooses, by seed, the faults that go into one mapped draw, each with the causes that describe it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..capture import Unreadable
from ..plan import CONTROL
from . import faults
from .mapped import MappedDraw
from .material import reverses_red
from .tangents import signed_tangent
from .texels import GREEN

# A turn of 15 degrees moves a normal by over 5 only where the map tilts it by 20, so a smaller one would seldom count.
UV_TURNS = [15, 30, 45, 90]

GREEN_CAUSES = ["green-flipped"]
RED_CAUSES = ["tangent-sign", "red-flipped"]
FRAME_CAUSES = ["frame-not-turned"]


class Planned(NamedTuple):
    kind: str
    detail: str
    causes: list[str]
    plant: faults.MapPlant


def tangent_faults(mapped: MappedDraw) -> Iterator[Planned]:
    """Negating xyz alone is no fault here: it reverses red and green, which gives the right normals of dents."""
    if name := signed_tangent(mapped):
        yield Planned("red reversed, by the tangent", "", RED_CAUSES, faults.scaled_tangents(mapped, name, -1, -1))
        # Where w was -1 throughout, the plant is the same as a shader that ignores it.
        ignored = ["handedness-ignored"] if np.all(mapped.surface.at_points(name)[:, 3] < 0) else []
        plant = faults.scaled_tangents(mapped, name, 1, -1)
        yield Planned("green reversed, by tangent.w", "", GREEN_CAUSES + ignored, plant)


def plan(mapped: MappedDraw, random: np.random.Generator) -> Iterator[Planned]:
    green, red = GREEN_CAUSES, RED_CAUSES
    # With both reversed to begin with, reversing one again leaves the other as the one that is against its axis.
    if reverses_red(mapped.draw):
        green = red = GREEN_CAUSES + RED_CAUSES
    yield Planned(CONTROL, "lookups rewritten", [], faults.rewritten(mapped))
    yield Planned("green reversed", "", green, faults.reversed_channel(mapped, GREEN))
    yield Planned("red reversed", "", red, faults.reversed_channel(mapped, mapped.map.x_channel))
    yield Planned("not unpacked", "", ["not-unpacked"], faults.not_unpacked(mapped))
    yield Planned("red and green exchanged", "", FRAME_CAUSES, faults.exchanged_channels(mapped))
    # GL has sRGB formats only for bytes.
    if mapped.map.texels.dtype == np.uint8 and not mapped.draw.state["textures"][mapped.map.sampler].get("srgb"):
        yield Planned("read as sRGB", "", ["srgb-decoded"], faults.srgb_format(mapped))
    if all(lookup.takes_uv() for lookup in mapped.lookups):
        degrees = random.choice(UV_TURNS)
        yield Planned("UVs turned", f"{degrees} degrees", FRAME_CAUSES, faults.turned_uvs(mapped, degrees))
    if patch := faults.green_reversed_in_patch(mapped, random):
        yield Planned("green reversed, a twentieth", "", green, patch)
    with suppress(Unreadable):
        yield from tangent_faults(mapped)
