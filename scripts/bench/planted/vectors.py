"""Arithmetic on arrays that hold one vector in each row."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]


def length(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def unit(vectors: Floats) -> Floats:
    """A vector of length 0 stays as it is."""
    lengths = length(vectors)[..., None]
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def degrees_between(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.degrees(np.arctan2(length(np.cross(a, b)), np.sum(a * b, axis=-1))))


def turned(vectors: Floats, axis: Floats, degrees: float) -> Floats:
    """Each vector, moved by exactly `degrees` in the direction in which a rotation about `axis` would start it."""
    sideways = unit(np.cross(axis, vectors)) * length(vectors)[:, None]
    return np.asarray(np.cos(np.radians(degrees)) * vectors + np.sin(np.radians(degrees)) * sideways)


def carried(normals: Floats, jacobians: Floats) -> Floats:
    """The unit normals after a map with these Jacobians: one 3 x 3 matrix for all, or one for each."""
    inverse_transposes = np.swapaxes(np.linalg.inv(jacobians), -1, -2)
    return unit((inverse_transposes @ normals[..., None])[..., 0])
