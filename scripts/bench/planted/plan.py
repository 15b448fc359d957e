"""Chooses, by seed, the faults that go into one mesh."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from . import faults
from .capture import Unreadable
from .deformations import bump, is_resolved, shear, wave
from .mesh import Mesh
from .patch import Patch, pick_patch

# Every mesh gets the least of these turns, which is just over the least error that counts.
TURNS = [6, 10, 20, 45, 90]
SWIZZLES = ["xzy", "yxz", "zyx", "yzx"]
# The steepest slopes of deformations: 17, 27 and 39 degrees.
SLOPES = [0.3, 0.5, 0.8]
SLOPE_FACTORS = [0.5, 1.5, 2.0]
# This slope is steep enough that each of those factors tilts a level surface by over 5 degrees.
SCALED_SLOPE = 0.5
STRETCHES = [1.3, 2.0]

# A deformation with right normals, which shows that a deformation alone is not what norma objects to.
CONTROL = "control"


class Planned(NamedTuple):
    kind: str
    detail: str
    plant: faults.Plant


def stored_normal_faults(mesh: Mesh, patch: Patch | None, random: np.random.Generator) -> Iterator[Planned]:
    yield Planned(
        "turned, all", f"{TURNS[0]} degrees", faults.stored_normals(mesh, faults.turned_normals(mesh, TURNS[0]))
    )
    for extent, inside in [("all", mesh.drawn), *([("a twentieth", patch.inside)] if patch else [])]:
        degrees = random.choice(TURNS[1:] if extent == "all" else TURNS)
        swizzle = str(random.choice(SWIZZLES))
        for kind, detail, normals in [
            ("turned", f"{degrees} degrees", faults.turned_normals(mesh, degrees)),
            ("swizzled", swizzle, mesh.normals[:, ["xyz".index(letter) for letter in swizzle]]),
            ("negated", "", -mesh.normals),
        ]:
            plant = faults.stored_normals(mesh, np.where(inside[:, None], normals, mesh.normals))
            yield Planned(f"{kind}, {extent}", detail, plant)


def deformation_faults(mesh: Mesh, patch: Patch | None, random: np.random.Generator) -> Iterator[Planned]:
    # A mesh that is too coarse for a wave is sheared, which any mesh follows exactly.
    deform = wave if is_resolved(mesh, wave(mesh, max(SLOPES))) else shear
    stored_slope, shader_slope, bump_slope = random.choice(SLOPES, 3)
    factor = random.choice(SLOPE_FACTORS)
    scale = random.permutation([random.choice(STRETCHES), 1, 1])

    plant = faults.stored_deformation(mesh, deform(mesh, stored_slope), 0)
    yield Planned("left behind, all", f"{deform.__name__} of slope {stored_slope}", plant)
    if patch and is_resolved(mesh, raised := bump(mesh, patch, bump_slope)):
        plant = faults.stored_deformation(mesh, raised, 0)
        yield Planned("left behind, a twentieth", f"bump of slope {bump_slope}", plant)

    # Where the shader's declarations allow no edit, the buffers are changed instead.
    sloped = faults.stored_deformation
    with suppress(Unreadable):
        plant = faults.shader_deformation(mesh, deform(mesh, shader_slope), 0)
        yield Planned("left behind, in the shader", f"{deform.__name__} of slope {shader_slope}", plant)
        yield Planned("model matrix under an uneven scale", f"scale {scale}", faults.uneven_scale(mesh, scale))
        sloped = faults.shader_deformation
    deformation = deform(mesh, SCALED_SLOPE)
    yield Planned("slope scaled", f"{deformation.name}, times {factor}", sloped(mesh, deformation, factor))
    # Tangents are not carried along, so a draw that has them would not be right.
    if not any("tangent" in name.lower() for name in mesh.draw.state["attributes"]):
        yield Planned(CONTROL, deformation.name, sloped(mesh, deformation, 1))


def plan(mesh: Mesh, random: np.random.Generator) -> Iterator[Planned]:
    """Only those faults whose true error is known on this mesh."""
    if mesh.normal_output:
        degrees = random.choice(TURNS)
        with suppress(Unreadable):
            yield Planned("turned, in the shader", f"{degrees} degrees", faults.turned_output(mesh, degrees))
    if mesh.normal_matrix:
        yield Planned("normal matrix left out", "", faults.normal_matrix(mesh, np.eye(3)))
        transposed = mesh.draw.matrix(mesh.normal_matrix).T
        yield Planned("normal matrix transposed", "", faults.normal_matrix(mesh, transposed))
    if not mesh.normals_blended:
        patch = pick_patch(mesh, random)
        yield from stored_normal_faults(mesh, patch, random)
        if mesh.stretch_known:
            yield from deformation_faults(mesh, patch, random)
