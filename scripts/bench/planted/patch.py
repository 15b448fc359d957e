"""Picks a connected twentieth of a mesh."""

import heapq
from dataclasses import dataclass

import numpy as np

from .mesh import Mesh
from .vectors import Floats, Mask, length

SHARE = 1 / 20
# Fewer points than this cannot hold a triangle.
LEAST_POINTS = 3
# A start may lie on a piece that is too small, or among evenly spaced points that come in all at once.
STARTS = 20
MOST_SHARE = 1.5 * SHARE


@dataclass
class Patch:
    """The vertices that are joined to `centre` by edges inside the ball of `radius` about it."""

    inside: Mask
    centre: Floats
    radius: float


def grow(neighbours: list[set[int]], distances: Floats, start: int, wanted: int) -> list[int]:
    """Takes the nearest neighbour until there are enough, and then the rest of those that are no farther."""
    taken: list[int] = []
    seen, border, radius = {start}, [(0.0, start)], 0.0
    while border and (len(taken) < wanted or border[0][0] < radius):
        distance, point = heapq.heappop(border)
        taken.append(point)
        radius = max(radius, distance)
        for neighbour in neighbours[point] - seen:
            seen.add(neighbour)
            heapq.heappush(border, (float(distances[neighbour]), neighbour))
    return taken


def pick_patch(mesh: Mesh, random: np.random.Generator) -> Patch | None:
    """Vertices at one position count as one point. None if the mesh has no piece of the right size."""
    points, point_of = np.unique(mesh.positions, axis=0, return_inverse=True)
    point_of = point_of.ravel()
    drawn = np.unique(point_of[mesh.drawn])
    wanted = round(SHARE * len(drawn))
    if wanted < LEAST_POINTS:
        return None
    neighbours: list[set[int]] = [set() for _ in points]
    for corners in point_of[mesh.triangles].tolist():
        for corner in corners:
            neighbours[corner].update(corners)
    for start in random.choice(drawn, STARTS):
        distances = length(points - points[start])
        taken = grow(neighbours, distances, int(start), wanted)
        if wanted <= len(taken) <= MOST_SHARE * len(drawn):
            return Patch(np.isin(point_of, taken), points[start], float(distances[taken].max()))
    return None
