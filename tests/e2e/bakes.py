"""Atlases and bakes whose green convention is known island by island, and foliage."""

import numpy as np
from assets import Mesh, box, bumps, rotation, sheet, unit

FLAT_TEXEL = np.array([0.0, 0.0, 1.0])


def cell(index, side, across):
    """The rows and columns of a square of an atlas, counted from its top left."""
    top, left = side * (index // across), side * (index % across)
    return np.s_[top : top + side, left : left + side]


def in_cell(uvs, index, across, margin=0.06):
    corner = np.array([index % across, across - 1 - index // across])
    return (corner + margin + uvs * (1 - 2 * margin)) / across


def atlas(flipped=(), side=96):
    """Four sheets, each with a quarter of the map. Returns the mesh and the map's normals."""
    normals, mesh = np.zeros((2 * side, 2 * side, 3)), None
    for index in range(4):
        normals[cell(index, side, 2)] = bumps(side, seed=index + 1) * [1, -1 if index in flipped else 1, 1]
        one = sheet(2)
        one = one.but(positions=one.positions + [2 * index, 0, 0], uvs=in_cell(one.uvs, index, 2))
        mesh = mesh.joined(one) if mesh else one
    return mesh, normals


def crate(smooth, flipped=(), side=48, margin=0.06):
    """A cube with the bake of a bevelled one, a face to an island. Its own normals are smooth or hard."""
    normals, mesh, one = np.tile(FLAT_TEXEL, (3 * side, 3 * side, 1)), None, sheet(1)
    steps = ((np.arange(side) + 0.5) / side - margin) / (1 - 2 * margin)
    x, y = np.meshgrid(2 * np.clip(steps, 0, 1) - 1, 1 - 2 * np.clip(steps, 0, 1))
    point = np.dstack([x, y, 1 + 0 * x])
    # Only the middle of each edge is bevelled, so that no corner shows the convention by its curl.
    wanted = unit(np.dstack([np.sign(x) * (abs(x) > 0.85) * (abs(y) <= 0.85), np.sign(y) * (abs(y) > 0.85), 1 + 0 * x]))
    normal = unit(point) if smooth else np.broadcast_to(FLAT_TEXEL, point.shape)
    tangent = unit([1, 0, 0] - normal * normal[..., :1])
    texels = np.dstack([(wanted * axis).sum(axis=2) for axis in (tangent, np.cross(normal, tangent), normal)])
    turns = [([0, 1, 0], 90 * k) for k in range(4)] + [([1, 0, 0], 90), ([1, 0, 0], -90)]
    for index, turn in enumerate(turns):
        normals[cell(index, side, 3)] = texels * [1, -1 if index in flipped else 1, 1]
        corners = ((one.positions * 2 + [-1, -1, 1]) @ rotation(*turn).T).round(9)
        shading = unit(corners) if smooth else one.normals @ rotation(*turn).T
        face = Mesh(corners, one.triangles, shading, in_cell(one.uvs, index, 3, margin))
        mesh = mesh.joined(face) if mesh else face
    return mesh, normals


def cards(shading, count=12):
    """Quads at random; `shading` gives their normals from their positions."""
    random, mesh = np.random.default_rng(3), None
    for _ in range(count):
        corners = (sheet(1).positions - 0.5) @ rotation([0, 1, 0], random.uniform(0, 360)).T
        card = Mesh(corners + 2 * unit(random.normal(size=3)), sheet(1).triangles)
        mesh = mesh.joined(card) if mesh else card
    return mesh.but(normals=unit(shading(mesh.positions)))


def funnel(around, rings, slope, normal_slope):
    """An open cone about y, with the normals of one of another slope."""
    turn, up = (
        values.ravel() for values in np.meshgrid(np.linspace(0, 2 * np.pi, around + 1), np.linspace(0, 1, rings + 1))
    )
    radius, first = 1 - slope * up, (np.arange(rings)[:, None] * (around + 1) + np.arange(around)).ravel()
    corners = [first, first + 1, first + around + 2, first, first + around + 2, first + around + 1]
    return Mesh(
        np.stack([radius * np.sin(turn), up, radius * np.cos(turn)], axis=1),
        np.stack(corners, axis=1).reshape(-1, 3),
        unit(np.stack([np.sin(turn), normal_slope + 0 * up, np.cos(turn)], axis=1)),
    )


def flipped(mesh, where):
    """A flat-shaded copy with those triangles turned over, normals and all."""
    triangles = mesh.triangles.copy()
    triangles[where] = triangles[where][:, ::-1]
    return mesh.but(triangles=triangles).flat()


CUBE = box().flat()
