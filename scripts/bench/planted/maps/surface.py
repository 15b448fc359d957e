"""Spreads points evenly over a draw's triangles, and interpolates its attributes at them."""

from dataclasses import dataclass

import numpy as np

from .. import attributes
from ..capture import Draw, Unreadable
from ..mesh import face_normals
from ..vectors import Floats, Integers, length

# With this many, a share near a twentieth is known to about 0.15% of the surface.
POINTS = 20_000


@dataclass
class Surface:
    draw: Draw
    vertex_count: int
    corners: Integers  # Of each point's triangle.
    weights: Floats

    def at_points(self, attribute: str) -> Floats:
        values = self.draw.attribute(attribute, self.vertex_count)
        return np.asarray(np.sum(values[self.corners] * self.weights[:, :, None], 1))


def spread_points(draw: Draw, random: np.random.Generator) -> Surface:
    """By area in object space. If the positions are not known by name, every triangle counts alike."""
    triangles = draw.triangles()
    count = int(triangles.max()) + 1
    areas = np.ones(len(triangles))
    if name := attributes.position_name(draw):
        areas = np.nan_to_num(length(face_normals(attributes.read_positions(draw, name, count), triangles)))
    if not areas.any():
        raise Unreadable("no triangle has an area")
    chosen = random.choice(len(triangles), POINTS, p=areas / areas.sum())
    return Surface(draw, count, triangles[chosen], random.dirichlet(np.ones(3), POINTS))
