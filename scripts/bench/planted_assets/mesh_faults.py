"""Faults of a mesh. Each returns the truth and the faulty surface, or None if the mesh cannot have that fault."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from .map_faults import MAP_FAULTS
from .surface import Floats, Surface, degrees, dot, encode, unit

Plant = tuple[Surface, Surface] | None
MeshFault = Callable[[Surface, np.random.Generator], Plant]

BAKE_SIDE = 512
# A mesh has hard edges if smoothing turns a normal by this much, as at an edge of 60°, on this share of its area.
HARD_EDGE_DEGREES = 30
HARD_EDGE_AREA = 0.05


def with_normals(surface: Surface, normals: Floats) -> Surface:
    """Stored tangents follow, so that only the normals are at fault."""
    if surface.tangents is None:
        return replace(surface, normals=normals)
    along = unit(surface.tangents[:, :3] - normals * dot(surface.tangents[:, :3], normals))
    return replace(surface, normals=normals, tangents=np.hstack([along, surface.tangents[:, 3:]]))


def smooth_over(surface: Surface, _: np.random.Generator) -> Plant:
    smoothed = with_normals(surface, surface.smooth_normals())
    is_bent = (degrees(smoothed.normals, surface.normals) >= HARD_EDGE_DEGREES)[surface.triangles].any(1)
    return (surface, smoothed) if np.average(is_bent, weights=surface.areas()) > HARD_EDGE_AREA else None


def add_noise(surface: Surface, random: np.random.Generator) -> Plant:
    """About 7° at a vertex. Vertices in one place get the same."""
    _, points = np.unique(surface.positions, axis=0, return_inverse=True)
    noise = random.normal(0, 0.1, surface.normals.shape)[points.ravel()]
    return surface, with_normals(surface, unit(surface.normals + noise))


def rotate(surface: Surface, _: np.random.Generator) -> Plant:
    """Z up for Y up."""
    turn = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
    tangents = None if surface.tangents is None else surface.tangents @ turn
    return surface, replace(surface, normals=surface.normals @ turn[:3, :3], tangents=tangents)


def reverse(surface: Surface, chosen: Floats) -> Surface:
    triangles = surface.triangles.copy()
    triangles[chosen] = triangles[chosen][:, [0, 2, 1]]
    return replace(surface, triangles=triangles)


def pick_face(surface: Surface, random: np.random.Generator) -> int:
    areas = surface.areas()
    return int(random.choice(len(areas), p=areas / areas.sum()))


def reverse_double_sided(surface: Surface, random: np.random.Generator) -> Plant:
    """A patch of a fiftieth of the faces, whose normals stay."""
    truth, middles = replace(surface, double_sided=True), surface.positions[surface.triangles].mean(1)
    nearest = np.argsort(np.linalg.norm(middles - middles[pick_face(surface, random)], axis=1))
    return truth, reverse(truth, nearest[: 1 + len(nearest) // 50])


def reverse_unwelded(surface: Surface, random: np.random.Generator) -> Plant:
    """Every face is shrunk by 1%, so that none touch, and one is reversed with its normals."""
    corners, order = surface.positions[surface.triangles], surface.triangles.ravel()
    truth = replace(
        surface,
        positions=(0.99 * corners + 0.01 * corners.mean(1, keepdims=True)).reshape(-1, 3),
        triangles=np.arange(len(order)).reshape(-1, 3),
        normals=surface.normals[order],
        uvs=None if surface.uvs is None else surface.uvs[order],
        tangents=None if surface.tangents is None else surface.tangents[order],
        double_sided=False,
    )
    face, normals = pick_face(surface, random), truth.normals.copy()
    normals[truth.triangles[face]] *= -1
    return (truth, replace(reverse(truth, np.array([face])), normals=normals)) if len(corners) > 4 else None


def texel_points(surface: Surface) -> tuple[Floats, Floats, Floats] | None:
    """The texels that the UVs cover, with their triangles and weights; None if islands overlap or tile."""
    if surface.uvs is None or surface.uvs.min() < -0.01 or surface.uvs.max() > 1.01:
        return None
    corners = surface.uvs[surface.triangles] * BAKE_SIDE
    picture = Image.new("I", (BAKE_SIDE, BAKE_SIDE), -1)
    draw = ImageDraw.Draw(picture)
    for index, triangle in enumerate(corners):
        draw.polygon(triangle.ravel().tolist(), fill=index)
    owners = np.asarray(picture)
    edges = (corners[:, 1:] - corners[:, :1]).transpose(0, 2, 1)
    areas, covered = abs(np.linalg.det(edges)) / 2, owners >= 0
    if not 0.2 * BAKE_SIDE**2 < areas.sum() < 1.02 * covered.sum():
        return None
    triangles, at = owners[covered], np.argwhere(covered)[:, ::-1] + 0.5
    later = np.clip((np.linalg.pinv(edges)[triangles] @ (at - corners[triangles, 0])[..., None])[..., 0], 0, 1)
    weights = np.column_stack([np.maximum(1 - later.sum(1), 0), later])
    return covered, triangles, weights / weights.sum(1, keepdims=True)


def bake_for_other_normals(surface: Surface, _: np.random.Generator) -> Plant:
    """The surface as it is lit is baked for flat normals, or for wholly smooth ones if those differ more."""
    points = texel_points(surface)
    if points is None:
        return None
    covered, triangles, weights = points
    own, smooth = (
        unit((normals[surface.triangles[triangles]] * weights[..., None]).sum(1))
        for normals in (surface.normals, surface.smooth_normals())
    )
    others = max(unit(surface.area_vectors())[triangles], smooth, key=lambda each: float(degrees(each, own).mean()))
    wanted, baked = surface.lit_at(triangles, weights), np.tile([0.0, 0.0, 1.0], (BAKE_SIDE, BAKE_SIDE, 1))
    baked[covered] = np.hstack([dot(wanted, axis) for axis in (*surface.frames(triangles, weights, others), others)])
    if degrees(others, own).mean() < 3:
        return None
    return surface, replace(surface, texels=encode(baked), has_own_map=True)


def in_map(name: str) -> MeshFault:
    def plant(surface: Surface, _: np.random.Generator) -> Plant:
        if surface.texels is None:
            return None
        return surface, replace(surface, texels=MAP_FAULTS[name][0](surface.texels))

    return plant


# By name: the fault, and the findings that name it.
MESH_FAULTS: dict[str, tuple[MeshFault, set[str]]] = {
    "hard edges smoothed": (smooth_over, {"edges-smoothed", "bake-mismatch"}),
    "noisy normals": (add_noise, {"normals-noisy"}),
    "baked for other normals": (bake_for_other_normals, {"bake-mismatch"}),
    "reversed faces, double-sided": (reverse_double_sided, {"faces-flipped", "normals-inverted"}),
    "reversed face, not welded": (reverse_unwelded, {"faces-flipped"}),
    "normals rotated": (rotate, {"normals-deviate", "cards-bent"}),
    **{f"{name}, in a model": (in_map(name), MAP_FAULTS[name][1]) for name in ("red reversed", "green reversed")},
}
