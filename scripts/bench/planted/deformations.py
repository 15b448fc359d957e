"""Smooth deformations of a mesh whose Jacobians are known in closed form."""

from dataclasses import dataclass

import numpy as np

from .mesh import Mesh, face_normals
from .patch import Patch
from .shader_edits import vec3
from .vectors import Floats, carried, degrees_between, unit

# Waves across the mesh. More would need a finer mesh than most draws have.
WAVES = 1.5
# A bump (1 - r^2)^2 of height 1 is steepest at r^2 = 1/3, with this slope.
BUMP_SLOPE = 8 / 27**0.5
# The triangles must show the turn that the Jacobian gives to within this share of it, or its normals are not the truth.
MOST_MISFIT = 0.25


@dataclass
class Deformation:
    """Moves each vertex along `up` by its height. The GLSL is in terms of the position `p`, and empty for a bump."""

    name: str
    up: Floats
    heights: Floats
    gradients: Floats
    height_glsl: str = ""
    gradient_glsl: str = ""

    def offsets(self) -> Floats:
        return self.heights[:, None] * self.up

    def jacobians(self, slope_factor: float = 1) -> Floats:
        return np.eye(3) + slope_factor * self.up[None, :, None] * self.gradients[:, None, :]


def principal_axes(mesh: Mesh) -> tuple[Floats, Floats]:
    """The direction that the mesh faces most, and the one square to it in which the mesh is longest."""
    normals = unit(mesh.normals[mesh.drawn])
    up = np.linalg.eigh(normals.T @ normals)[1][:, -1]
    points = mesh.positions[mesh.drawn] - mesh.positions[mesh.drawn].mean(0)
    points -= np.outer(points @ up, up)
    return up, np.linalg.eigh(points.T @ points)[1][:, -1]


def shear(mesh: Mesh, slope: float) -> Deformation:
    up, along = principal_axes(mesh)
    centre, gradient = mesh.positions[mesh.drawn].mean(0), slope * along
    heights, gradients = (mesh.positions - centre) @ gradient, np.tile(gradient, (len(mesh.positions), 1))
    return Deformation("shear", up, heights, gradients, f"dot(p - {vec3(centre)}, {vec3(gradient)})", vec3(gradient))


def wave(mesh: Mesh, slope: float) -> Deformation:
    up, along = principal_axes(mesh)
    centre = mesh.positions[mesh.drawn].mean(0)
    wavenumber = 2 * np.pi * WAVES / np.ptp(mesh.positions[mesh.drawn] @ along)
    phases = (mesh.positions - centre) @ (wavenumber * along)
    phase_glsl = f"dot(p - {vec3(centre)}, {vec3(wavenumber * along)})"
    return Deformation(
        "wave",
        up,
        slope / wavenumber * np.sin(phases),
        np.outer(slope * np.cos(phases), along),
        f"{slope / wavenumber:.9e} * sin({phase_glsl})",
        f"{vec3(slope * along)} * cos({phase_glsl})",
    )


def bump(mesh: Mesh, patch: Patch, slope: float) -> Deformation:
    """Raises the patch along the normal at its centre. A slope under 1 cannot fold it."""
    offsets = (mesh.positions - patch.centre) / patch.radius
    squares = np.sum(offsets**2, 1)
    up = unit(mesh.normals[np.argmin(np.where(mesh.drawn, squares, np.inf))])
    falloff = np.where(patch.inside, 1 - squares, 0)
    height = slope / BUMP_SLOPE
    return Deformation("bump", up, height * patch.radius * falloff**2, -4 * height * falloff[:, None] * offsets)


def is_resolved(mesh: Mesh, deformation: Deformation) -> bool:
    """Whether the mesh is fine enough that the triangles about each vertex turn as the Jacobian there says."""

    def at_vertices(positions: Floats) -> Floats:
        sums = np.zeros_like(positions)
        np.add.at(sums, mesh.triangles, face_normals(positions, mesh.triangles)[:, None])
        return unit(sums)

    before, after = at_vertices(mesh.positions), at_vertices(mesh.positions + deformation.offsets())
    predicted = carried(before, deformation.jacobians())
    moved = mesh.drawn & deformation.gradients.any(1)
    misfit, turn = degrees_between(after, predicted)[moved], degrees_between(before, predicted)[moved]
    return bool(misfit.sum() < MOST_MISFIT * turn.sum())
