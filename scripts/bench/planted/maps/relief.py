"""Tells whether a map's texels say which way green points.

The slopes of a height h(u, v) have equal cross derivatives, and with one channel reversed they have opposite ones. Stripes,
a weave f(u) + g(v) and noise have cross derivatives that are 0 or unrelated, so they fit a relief as well either way.
"""

import numpy as np

from .mapped import MappedDraw

# The sides, in texels, of the squares over which the derivatives are taken. Compression drowns them in the smallest.
SIDES = [1, 2, 4, 8]
# Below this correlation, the one derivative explains under a fiftieth of the other's variance.
LEAST_CORRELATION = 0.14


def cross_correlation(mapped: MappedDraw, side: int) -> float:
    height, width, _ = mapped.map.texels.shape
    low_left, low_right, high_left, high_right = (
        mapped.map.decode(mapped.map.sample(mapped.uvs + [x / width, y / height]), rebuild_z=False)
        for x, y in [(0, 0), (side, 0), (0, side), (side, side)]
    )
    x_along_v = (high_left + high_right - low_left - low_right)[:, 0]
    y_along_u = (low_right + high_right - low_left - high_left)[:, 1]
    sizes = np.linalg.norm(x_along_v) * np.linalg.norm(y_along_u)
    return float(x_along_v @ y_along_u / sizes) if sizes else 0.0


def shows_convention(mapped: MappedDraw) -> bool:
    return any(abs(cross_correlation(mapped, side)) >= LEAST_CORRELATION for side in SIDES)
