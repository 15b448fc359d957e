"""Tells whether a draw is lit by its normal attribute, and reads what a plant needs to know of it."""

import re
from dataclasses import dataclass

import numpy as np

from . import attributes
from .capture import Draw, Unreadable
from .dataflow import dataflow
from .vectors import Floats, Integers, Mask, length

# Engines offset the place at which they look up a shadow along the normal, which is not lighting.
NOT_LIGHTING = re.compile(r"shadow|fromlight|depth|position|vertex_interp", re.I)
# Uniforms that switch the normal's use off when they are 0, and those that do when they are 1.
ON_SWITCH = re.compile(r"(\w+\.)?extruded|lightingEnabled|lighting\w*\.enabled")
OFF_SWITCH = re.compile(r"(\w+\.)?(flatShading|unlit|pbr_uUnlit)")

NORMAL_MATRIX = re.compile(r"u?_?normal_?matrix|matrix_normal|matNormal|czm_normal|normal", re.I)
MODEL_MATRIX = re.compile(r"u?_?model(_?view)?(_?matrix)?|(Mesh\.|u_)?world|world_transform|mat(rix_)?model", re.I)
INSTANCE_MATRIX = re.compile(r"instance(Model)?Matrix(Col\d|__LOCATION_\d)?|instanceTransform|world\d|instance_line\d")
# Godot gives an instance's matrix row by row.
INSTANCE_ROWS = ["instance_xform0", "instance_xform1", "instance_xform2"]

MORPH_WEIGHTS = re.compile(r"morph.*(influences|weights)|morphNormalTex", re.I)
JOINT_WEIGHTS = re.compile(r"(skin|bone|matrices|a_)_?weight", re.I)
# deck.gl's columns are stretched by a height that no matrix holds.
UNKNOWN_STRETCH = re.compile(r"instanceElevations")


@dataclass
class Mesh:
    """A lit draw. `positions`, `normals` and `drawn` have a row for each vertex, and are in object space."""

    draw: Draw
    position_name: str
    normal_name: str
    positions: Floats
    normals: Floats
    triangles: Integers
    drawn: Mask  # The vertex has a normal, and is a corner of a triangle that has an area.
    model: Floats  # The linear part of the model matrix, with the first instance's.
    normal_matrix: str | None  # The uniform through which the attribute alone becomes the lit normal.
    normal_output: str | None  # The one output of the vertex shader that holds the lit normal.
    normals_blended: bool  # The lit normal is more than the attribute, turned: a morph adds to it, or it displaces.
    stretch_known: bool


def lighting_outputs(draw: Draw, normal: str) -> list[str]:
    """The outputs of the vertex shader through which the attribute reaches the colour."""
    vertex, fragment = dataflow(draw.shader("vertex"), "vertex"), dataflow(draw.shader("fragment"), "fragment")
    return [
        name
        for name in sorted(vertex.reached_from(normal) & vertex.outputs.keys())
        if not NOT_LIGHTING.search(name) and fragment.reaches_colour(name)
    ]


def switched_off(draw: Draw) -> bool:
    uniforms = draw.state.get("uniforms", {})
    return any((OFF_SWITCH if any(values) else ON_SWITCH).fullmatch(name) for name, values in uniforms.items())


def matrix_uniforms(draw: Draw, pattern: re.Pattern[str]) -> list[str]:
    uniforms = draw.state.get("uniforms", {})
    return sorted(name for name in uniforms if pattern.fullmatch(name) and len(uniforms[name]) in (9, 16))


def instance_matrix(draw: Draw) -> Floats | None:
    layouts = draw.state["attributes"]
    if all(name in layouts for name in INSTANCE_ROWS):
        return np.array([draw.attribute(name, 1)[0, :3] for name in INSTANCE_ROWS])
    columns = [
        draw.attribute(name, 1, column)[0, :3]
        for name in sorted(filter(INSTANCE_MATRIX.fullmatch, layouts))
        for column in range(len(layouts[name]))
    ]
    return np.stack(columns[:3], 1) if len(columns) >= 3 else None


def model_matrix(draw: Draw) -> Floats:
    """A view matrix may be part of it, as that changes no angle."""
    matrix = np.eye(3)
    for factor in [*map(draw.matrix, matrix_uniforms(draw, MODEL_MATRIX)[:1]), instance_matrix(draw)]:
        if factor is not None and np.all(np.isfinite(factor)) and np.linalg.matrix_rank(factor) == 3:
            matrix = matrix @ factor
    return matrix


def morphs(draw: Draw) -> bool:
    uniforms = draw.state.get("uniforms", {})
    by_weights = any(MORPH_WEIGHTS.search(name) and any(values) for name, values in uniforms.items())
    return by_weights or any(map(MORPH_WEIGHTS.search, draw.state.get("textures", {})))


def face_normals(positions: Floats, triangles: Integers) -> Floats:
    """Each is as long as twice its triangle's area."""
    a, b, c = (positions[triangles[:, corner]] for corner in range(3))
    return np.asarray(np.cross(b - a, c - a))


def lit_mesh(draw: Draw) -> Mesh | None:
    """None if the draw's colour does not rest on a normal attribute. Raises Unreadable."""
    if not draw.colours_triangles():
        return None
    position, normal = attributes.position_name(draw), attributes.normal_name(draw)
    if not position or not normal:
        return None
    outputs = lighting_outputs(draw, normal)
    if not outputs or switched_off(draw):
        return None

    triangles = draw.triangles()
    count = int(triangles.max()) + 1
    positions = attributes.read_positions(draw, position, count)
    normals = attributes.read_normals(draw, normal, count)
    triangles = triangles[length(face_normals(positions, triangles)) > 0]
    drawn = np.isin(np.arange(count), triangles) & (length(normals) > 0)
    if not drawn.any():
        raise Unreadable("no triangle has both an area and normals")

    vertex = dataflow(draw.shader("vertex"), "vertex")
    normal_outputs = [name for name in outputs if re.search("normal|tbn", name, re.I)]
    one_output = len(normal_outputs) == 1 and vertex.outputs[normal_outputs[0]] == "vec3"
    blended = morphs(draw) or "gl_Position" in vertex.reached_from(normal)
    posed = instance_matrix(draw) is not None or any(map(JOINT_WEIGHTS.search, draw.state["attributes"]))
    matrices = [
        name
        for name in matrix_uniforms(draw, NORMAL_MATRIX)
        if vertex.reached_from(draw.uniform_in_code(name)) & set(outputs)
    ]
    return Mesh(
        draw=draw,
        position_name=position,
        normal_name=normal,
        positions=positions,
        normals=normals,
        triangles=triangles,
        drawn=drawn,
        model=model_matrix(draw),
        normal_matrix=matrices[0] if matrices and not posed and not blended else None,
        normal_output=normal_outputs[0] if one_output else None,
        normals_blended=blended,
        stretch_known=not any(map(UNKNOWN_STRETCH.fullmatch, draw.state["attributes"])),
    )
