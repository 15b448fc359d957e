"""Faults of a normal map. Each takes 8-bit texels and returns others."""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image

from .surface import Floats, decode, encode


def swap(texels: Floats) -> Floats:
    return texels[..., [1, 0, 2]]


def lean(texels: Floats) -> Floats:
    """Flat becomes (138, 133, 255): 5°."""
    return encode(decode(texels + np.array([10, 5, 0])))


def invert(channel: int) -> Callable[[Floats], Floats]:
    return lambda texels: np.where(np.arange(3) == channel, 255 - texels, texels).astype(np.uint8)


def srgb(texels: Floats) -> Floats:
    color = texels / 255
    return encode(2 * np.where(color <= 0.0031308, 12.92 * color, 1.055 * color ** (1 / 2.4) - 0.055) - 1)


def jpeg(texels: Floats) -> Floats:
    stored = io.BytesIO()
    Image.fromarray(texels).save(stored, "JPEG", quality=30)
    return np.asarray(Image.open(stored))


def four_bits(texels: Floats) -> Floats:
    rounded: Floats = (np.rint(texels / 17) * 17).astype(np.uint8)
    return rounded


# By name: the fault, and the findings that name it.
MAP_FAULTS: dict[str, tuple[Callable[[Floats], Floats], set[str]]] = {
    "red and green swapped": (swap, {"channels-swapped"}),
    "flat colour leans": (lean, {"map-leans"}),
    "blue inverted": (invert(2), {"blue-flipped"}),
    "red reversed": (invert(0), {"red-flipped"}),
    "green reversed": (invert(1), {"green-flipped"}),
    "sRGB curve": (srgb, {"map-srgb"}),
    "JPEG of quality 30": (jpeg, {"map-damaged"}),
    "four bits a channel": (four_bits, {"map-damaged"}),
}
