"""Finds a draw's positions and normals by the names that engines give them, and reads and replaces them."""

import re

import numpy as np

from .capture import Draw, Unreadable
from .vectors import Floats, unit

POSITION = re.compile(r"(a_?|in_?|vertex_?)?(positions?(mc)?|pos)|vertex_attrib", re.I)
NORMAL = re.compile(r"(a_?|in_?|vertex_?)?(normals?(mc)?)|normal_attrib", re.I)

# Cesium gives a position as the sum of two attributes, and packs a normal's two octahedral bytes into one float.
HIGH, LOW, PACKED = "position3DHigh", "position3DLow", "compressedAttributes"
PACKED_NORMAL = re.compile(rf"normal = czm_octDecode\({PACKED}(?:\.([xyzw]))?\)")


def per_vertex(draw: Draw) -> list[str]:
    columns = draw.state["attributes"]
    return [name for name in columns if "data" in columns[name][0] and not columns[name][0].get("divisor")]


def position_name(draw: Draw) -> str | None:
    return next((name for name in per_vertex(draw) if POSITION.fullmatch(name) or name == LOW), None)


def normal_name(draw: Draw) -> str | None:
    return next((name for name in per_vertex(draw) if NORMAL.fullmatch(name) or name == PACKED), None)


def packed_component(draw: Draw) -> int:
    found = PACKED_NORMAL.search(draw.shader("vertex"))
    if not found:
        raise Unreadable("the normal is packed together with a tangent")
    return "xyzw".index(found[1] or "x")


def folded(xy: Floats) -> Floats:
    """Swaps the inner and outer halves of the octahedral square."""
    return np.asarray((1 - np.abs(xy[:, ::-1])) * np.where(xy >= 0, 1, -1))


def unpack_octahedral(packed: Floats) -> Floats:
    xy = np.stack([packed // 256, packed % 256], 1) / 255 * 2 - 1
    z = 1 - np.abs(xy).sum(1, keepdims=True)
    return unit(np.hstack([np.where(z < 0, folded(xy), xy), z]))


def pack_octahedral(normals: Floats) -> Floats:
    xy = normals[:, :2] / np.abs(normals).sum(1, keepdims=True)
    levels = np.round((np.where(normals[:, 2:] < 0, folded(xy), xy) + 1) / 2 * 255)
    return np.asarray(levels[:, 0] * 256 + levels[:, 1])


def read_positions(draw: Draw, name: str, count: int) -> Floats:
    values = draw.attribute(name, count)[:, :3]
    if values.shape[1] < 3:
        raise Unreadable("the positions have fewer than three components")
    return values + draw.attribute(HIGH, count) if name == LOW else values


def move_positions(draw: Draw, name: str, offsets: Floats) -> None:
    values = draw.attribute(name, len(offsets))
    values[:, :3] += offsets
    draw.set_attribute(name, values)
    draw.forget_recorded_positions()


def read_normals(draw: Draw, name: str, count: int) -> Floats:
    values = draw.attribute(name, count)
    if name == PACKED:
        return unpack_octahedral(values[:, packed_component(draw)])
    if values.shape[1] < 3:
        raise Unreadable("the normals have fewer than three components")
    return values[:, :3]


def write_normals(draw: Draw, name: str, normals: Floats) -> None:
    values = draw.attribute(name, len(normals))
    if name == PACKED:
        values[:, packed_component(draw)] = pack_octahedral(normals)
    else:
        values[:, :3] = normals
    draw.set_attribute(name, values)
