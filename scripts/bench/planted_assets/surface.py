"""One mesh with its normal map, and the normals that a viewer lights it with."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]

# Points of a triangle. They are symmetrical in the last two corners, which a change of winding exchanges.
SAMPLES = np.array([[4, 1, 1], [1, 4, 1], [1, 1, 4], [2, 2, 2]]) / 6
REVERSED_SAMPLES = [0, 2, 1, 3]


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return scaled


def dot(a: Floats, b: Floats) -> Floats:
    products: Floats = (a * b).sum(-1, keepdims=True)
    return products


def degrees(a: Floats, b: Floats) -> Floats:
    angles: Floats = np.degrees(np.arccos(np.clip(dot(unit(a), unit(b))[..., 0], -1, 1)))
    return angles


def decode(texels: Floats) -> Floats:
    normals: Floats = texels / 127.5 - 1
    return normals


def encode(normals: Floats) -> Floats:
    texels: Floats = np.rint(np.clip(normals + 1, 0, 2) * 127.5).astype(np.uint8)
    return texels


@dataclass
class Surface:
    """UVs are glTF's, with v down the image."""

    positions: Floats
    triangles: Floats
    normals: Floats
    uvs: Floats | None = None
    tangents: Floats | None = None
    texels: Floats | None = None
    double_sided: bool = False
    has_own_map: bool = False  # which other meshes of the model do not share

    def area_vectors(self) -> Floats:
        a, b, c = self.positions[self.triangles].transpose(1, 0, 2)
        vectors: Floats = np.cross(b - a, c - a) / 2
        return vectors

    def areas(self) -> Floats:
        areas: Floats = np.linalg.norm(self.area_vectors(), axis=1)
        return areas

    def smooth_normals(self) -> Floats:
        """Across every edge, weighted by angle."""
        _, points = np.unique(self.positions.round(6), axis=0, return_inverse=True)
        corners, sums = self.positions[self.triangles], np.zeros_like(self.positions)
        angles = degrees(np.roll(corners, 1, 1) - corners, np.roll(corners, -1, 1) - corners)
        np.add.at(sums, points.ravel()[self.triangles], unit(self.area_vectors())[:, None] * angles[..., None])
        smooth = unit(sums)[points.ravel()]
        return np.where(dot(smooth, smooth) > 0.5, smooth, self.normals)

    def uv_axes(self) -> tuple[Floats, Floats]:
        """By triangle: towards the image's right, and its top."""
        assert self.uvs is not None
        p, uv = self.positions[self.triangles], self.uvs[self.triangles]
        e1, e2, d1, d2 = p[:, 1] - p[:, 0], p[:, 2] - p[:, 0], uv[:, 1] - uv[:, 0], uv[:, 2] - uv[:, 0]
        sign = np.sign(d1[:, :1] * d2[:, 1:] - d1[:, 1:] * d2[:, :1])
        return sign * (e1 * d2[:, 1:] - e2 * d1[:, 1:]), sign * (e1 * d2[:, :1] - e2 * d1[:, :1])

    def frames(self, triangles: Floats, weights: Floats, normals: Floats) -> tuple[Floats, Floats]:
        """The tangents and bitangents that go with `normals`, at those points."""
        if self.tangents is not None:
            stored = (self.tangents[self.triangles[triangles]] * weights[..., None]).sum(1)
            tangents = unit(stored[:, :3] - normals * dot(stored[:, :3], normals))
            return tangents, np.cross(normals, tangents) * np.sign(stored[:, 3:])
        right, up = (axis[triangles] for axis in self.uv_axes())
        tangents = unit(right - normals * dot(right, normals))
        across = np.cross(normals, tangents)
        return tangents, across * np.sign(dot(across, up))

    def lit_at(self, triangles: Floats, weights: Floats) -> Floats:
        corners = self.triangles[triangles]
        normals = unit((self.normals[corners] * weights[..., None]).sum(1))
        if self.texels is None or self.uvs is None:
            return normals
        height, width = self.texels.shape[:2]
        at = ((self.uvs[corners] * weights[..., None]).sum(1) % 1 * [width, height] + 1e-4).astype(int)
        texels = decode(self.texels[at[:, 1] % height, at[:, 0] % width])
        tangents, bitangents = self.frames(triangles, weights, normals)
        return unit(tangents * texels[:, :1] + bitangents * texels[:, 1:2] + normals * texels[:, 2:])

    def lit(self) -> Floats:
        """By triangle and sample, on the front."""
        count = len(self.triangles)
        flat = self.lit_at(np.repeat(np.arange(count), len(SAMPLES)), np.tile(SAMPLES, (count, 1)))
        return flat.reshape(count, len(SAMPLES), 3)

    def error_from(self, truth: "Surface") -> float:
        """The mean angle between the lit normals, seen from the truth's front. A culled face counts 180°."""
        lit, is_back = self.lit(), dot(self.area_vectors(), truth.area_vectors()) < 0
        angles = degrees(np.where(is_back[..., None], -lit[:, REVERSED_SAMPLES], lit), truth.lit())
        if not self.double_sided:
            angles = np.where(is_back, 180, angles)
        return float(np.average(angles.mean(1), weights=truth.areas()))
