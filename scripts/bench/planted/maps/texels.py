"""Tells a tangent-space normal map by its name and its texels, and samples and decodes it."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..capture import FLOAT, Draw
from ..vectors import Floats, Integers, length

TEXTURE_2D, UNSIGNED_BYTE, REPEAT, MIRRORED_REPEAT = 0x0DE1, 0x1401, 0x2901, 0x8370
RED, GREEN, BLUE, ALPHA = range(4)

MAP_NAME = re.compile(r"normal|bump|nrm|nmap", re.I)
# This many texels, spread over the image, tell what it holds.
LOOKED_AT = 4096
# Slopes cancel over a map, so the means of x and y are under this. Those of most pictures are not.
MOST_MEAN_TILT = 0.2
# Normals that face outwards have a mean z over this. A grey height map's, and an object-space map's, is near 0.
LEAST_MEAN_Z = 0.4
# Under a name that says nothing, half the texels must be this near to unit length, which a blue sky's are not.
MOST_LENGTH_ERROR = 0.05
# A channel that varies by less than two 8-bit steps holds nothing: an engine's flat stand-in, or an unused blue.
LEAST_SPREAD = 2 * 2 / 255


@dataclass
class NormalMap:
    sampler: str
    texels: NDArray[Any]  # Rows of RGBA, as stored.
    wrap: list[int]
    x_channel: int  # Red, or alpha in a map that was packed for compression.
    stores_z: bool

    def sample(self, uvs: Floats) -> Floats:
        """The nearest texels, from 0 to 1."""
        height, width, _ = self.texels.shape
        columns, rows = wrapped(uvs[:, 0], width, self.wrap[0]), wrapped(uvs[:, 1], height, self.wrap[1])
        return scaled(self.texels[rows, columns])

    def decode(self, texels: Floats, rebuild_z: bool) -> Floats:
        normals = 2 * texels[:, [self.x_channel, GREEN, BLUE]] - 1
        if rebuild_z or not self.stores_z:
            normals[:, 2] = np.sqrt(np.maximum(1 - length(normals[:, :2]) ** 2, 0))
        return normals


def scaled(texels: NDArray[Any]) -> Floats:
    return np.asarray(texels / (255 if texels.dtype == np.uint8 else 1), float)


def wrapped(coordinates: Floats, size: int, mode: int) -> Integers:
    index: Integers = np.floor(np.nan_to_num(coordinates) * size).astype(np.int64)
    if mode == REPEAT:
        return index % size
    if mode == MIRRORED_REPEAT:
        return np.asarray(np.minimum(index % (2 * size), (-1 - index) % (2 * size)))
    return np.asarray(np.clip(index, 0, size - 1))


def from_srgb(texels: Floats) -> Floats:
    linear = np.where(texels <= 0.04045, texels / 12.92, ((np.abs(texels) + 0.055) / 1.055) ** 2.4)
    return np.hstack([linear[:, :ALPHA], texels[:, ALPHA:]])


def is_screen(draw: Draw, width: int, height: int) -> bool:
    """A deferred pass's buffer of normals looks like a map, but has the viewport's size."""
    return width != height and [width, height] == draw.state["viewport"][2:]


def normal_map(draw: Draw, sampler: str) -> NormalMap | None:
    """None if the sampler holds something else, or was not recorded."""
    texture = draw.state["textures"][sampler]
    if "data" not in texture or texture["target"] != TEXTURE_2D or texture["type"] not in (UNSIGNED_BYTE, FLOAT):
        return None
    width, height = texture["width"], texture["height"]
    if is_screen(draw, width, height):
        return None
    kind = "u1" if texture["type"] == UNSIGNED_BYTE else "<f4"
    texels = np.frombuffer(draw.data(texture["data"]), kind, width * height * 4).reshape(height, width, 4)
    some = scaled(texels.reshape(-1, 4)[np.random.default_rng(0).integers(width * height, size=LOOKED_AT)])
    # An atlas may be black between its islands.
    vectors = 2 * some[some[:, :ALPHA].any(1)] - 1
    if not len(vectors) or not np.isfinite(vectors).all():
        return None

    mean, varies = vectors.mean(0), vectors.std(0) > LEAST_SPREAD
    centred, named = np.abs(mean) < MOST_MEAN_TILT, bool(MAP_NAME.search(sampler))
    x_channel = ALPHA if named and centred[ALPHA] and varies[ALPHA] and mean[BLUE] < LEAST_MEAN_Z else RED
    stores_z = bool(mean[BLUE] > LEAST_MEAN_Z)
    if not (centred[x_channel] and centred[GREEN] and (varies[x_channel] or varies[GREEN])):
        return None
    if named:
        fits = stores_z or x_channel == ALPHA or not varies[BLUE]
    else:
        fits = stores_z and bool(np.median(np.abs(length(vectors[:, :ALPHA]) - 1)) < MOST_LENGTH_ERROR)
    return NormalMap(sampler, texels, texture.get("wrap", [REPEAT, REPEAT]), x_channel, stores_z) if fits else None
