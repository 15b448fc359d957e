"""The faults. Each function gives a changed copy of a draw, with the angle by which every vertex's normal is wrong."""

from dataclasses import dataclass

import numpy as np

from . import attributes
from .capture import Draw
from .deformations import Deformation
from .mesh import Mesh
from .shader_edits import edit_attributes, vec3, wrap_main
from .vectors import Floats, carried, degrees_between, turned

# A normal that moves by less than this many degrees has only been rounded.
UNCHANGED = 0.1
# No axis of a model lies along this, so no normal of a box or a plane is left without a direction in which to turn.
TURN_AXIS = np.array([2.0, 3.0, 6.0]) / 7


@dataclass
class Plant:
    draw: Draw
    errors: Floats  # In degrees, for each vertex that is drawn.

    @property
    def share(self) -> float:
        return float(np.mean(self.errors > UNCHANGED))

    @property
    def error(self) -> float:
        """The planted error: the median over the vertices whose normals are wrong."""
        return float(np.median(self.errors[self.errors > UNCHANGED])) if self.share else 0.0


def measured(mesh: Mesh, draw: Draw, got: Floats, want: Floats) -> Plant:
    """Both sets of normals are in object space. Their angles are taken after the model matrix."""
    return Plant(draw, degrees_between(carried(got, mesh.model), carried(want, mesh.model))[mesh.drawn])


def stored_normals(mesh: Mesh, normals: Floats) -> Plant:
    """Replaces the normals in the buffer. They are measured as they were stored, with any rounding."""
    draw = mesh.draw.copy()
    attributes.write_normals(draw, mesh.normal_name, normals)
    return measured(mesh, draw, attributes.read_normals(draw, mesh.normal_name, len(normals)), mesh.normals)


def turned_normals(mesh: Mesh, degrees: float) -> Floats:
    """The stored normals that are `degrees` off after the model matrix."""
    world = turned(carried(mesh.normals, mesh.model), TURN_AXIS, degrees)
    return carried(world, np.linalg.inv(mesh.model))


def turned_output(mesh: Mesh, degrees: float) -> Plant:
    """Turns the normal that the vertex shader writes, after any skinning or morphing."""
    draw, n = mesh.draw.copy(), mesh.normal_output
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = f"{n} = {cosine:.9f} * {n} + {sine:.9f} * length({n}) * normalize(cross({vec3(TURN_AXIS)}, {n}));"
    draw.set_shader("vertex", wrap_main(draw.shader("vertex"), after=turn))
    return Plant(draw, np.full(mesh.drawn.sum(), float(degrees)))


def stored_deformation(mesh: Mesh, deformation: Deformation, slope_factor: float) -> Plant:
    """Moves the stored positions, and gives them normals for `slope_factor` times the slope: 0 leaves them behind."""
    draw = mesh.draw.copy()
    attributes.move_positions(draw, mesh.position_name, deformation.offsets())
    if slope_factor:
        attributes.write_normals(draw, mesh.normal_name, carried(mesh.normals, deformation.jacobians(slope_factor)))
    got = attributes.read_normals(draw, mesh.normal_name, len(mesh.normals))
    return measured(mesh, draw, got, carried(mesh.normals, deformation.jacobians()))


def with_statements(mesh: Mesh, statements: str) -> Draw:
    draw = mesh.draw.copy()
    draw.set_shader("vertex", edit_attributes(draw.shader("vertex"), mesh.position_name, mesh.normal_name, statements))
    draw.forget_recorded_positions()
    return draw


def shader_deformation(mesh: Mesh, deformation: Deformation, slope_factor: float) -> Plant:
    """The same in the vertex shader, for a deformation whose gradient is square to its `up`."""
    up = vec3(deformation.up)
    statements = f"p += {up} * {deformation.height_glsl};"
    if slope_factor:
        statements = (
            f"n = normalize(n - {slope_factor:.3f} * dot(n, {up}) * {deformation.gradient_glsl});\n{statements}"
        )
    got = carried(mesh.normals, deformation.jacobians(slope_factor))
    return measured(mesh, with_statements(mesh, statements), got, carried(mesh.normals, deformation.jacobians()))


def uneven_scale(mesh: Mesh, scale: Floats) -> Plant:
    """Scales the model, and takes its normals through that matrix and not through its inverse transpose."""
    draw = with_statements(mesh, f"p *= {vec3(scale)};\nn = normalize(n * {vec3(scale)});")
    return measured(mesh, draw, mesh.normals * scale, mesh.normals / scale)


def normal_matrix(mesh: Mesh, matrix: Floats) -> Plant:
    """Gives the shader `matrix` in the place of its normal matrix."""
    assert mesh.normal_matrix
    draw = mesh.draw.copy()
    draw.set_matrix(mesh.normal_matrix, matrix)
    want = mesh.normals @ mesh.draw.matrix(mesh.normal_matrix).T
    return Plant(draw, degrees_between(mesh.normals @ matrix.T, want)[mesh.drawn])
