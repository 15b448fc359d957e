"""Tells whether a draw's colour rests on a normal map, and reads what a plant needs to know of it."""

import re
from dataclasses import dataclass

import numpy as np

from .. import attributes
from ..capture import Draw
from ..dataflow import dataflow
from ..mesh import switched_off
from ..vectors import Floats
from . import material
from .lookups import Lookup, find_lookups
from .surface import POINTS, Surface, spread_points
from .texels import NormalMap, normal_map

UV = re.compile(r"uv|tex_?coord|^(a_?)?st$", re.I)
PLACE = re.compile(r"([XYZ]|\d+|\[\d+\])$")


@dataclass
class MappedDraw:
    draw: Draw
    map: NormalMap
    samplers: list[str]  # The map's, and those of its series.
    lookups: list[Lookup]
    strength: material.Strength | None
    surface: Surface
    uvs: Floats  # Where each of the surface's points reads the map.

    def normals(self, texels: Floats) -> Floats:
        """In tangent space, as the material makes them of these texels."""
        normals = self.map.decode(texels, rebuild_z=self.map.sampler == material.REBUILDS_Z)
        return self.strength.applied(normals) if self.strength else normals


def reached_in_fragment(draw: Draw, attribute: str) -> set[str]:
    vertex, fragment = dataflow(draw.shader("vertex"), "vertex"), dataflow(draw.shader("fragment"), "fragment")
    return {
        name for out in vertex.reached_from(attribute) & vertex.outputs.keys() for name in fragment.reached_from(out)
    }


def uv_name(draw: Draw, lookups: list[Lookup]) -> str | None:
    """The attribute that the lookups' coordinates come from. A triplanar lookup has none."""
    for name in sorted(filter(UV.search, attributes.per_vertex(draw))):
        reached = reached_in_fragment(draw, name)
        if draw.state["attributes"][name][0]["size"] >= 2 and any(lookup.sources & reached for lookup in lookups):
            return name
    return None


def map_uvs(surface: Surface, sampler: str, lookups: list[Lookup], random: np.random.Generator) -> Floats:
    """Without UVs, the whole map is taken to be used."""
    if name := uv_name(surface.draw, lookups):
        return material.transformed_uvs(surface.draw, sampler, surface.at_points(name)[:, :2])
    return random.random((POINTS, 2))


def series(draw: Draw, first: NormalMap) -> list[str]:
    """Maps such as normalSamplerX, Y and Z share a surface, and a fault in only one of them might show nowhere."""
    names = [name for name in draw.state["textures"] if PLACE.sub("", name) == PLACE.sub("", first.sampler)]
    return [name for name in names if (other := normal_map(draw, name)) and other.x_channel == first.x_channel]


def mapped_draw(draw: Draw, random: np.random.Generator) -> MappedDraw | None:
    """Of several maps, the one with the shortest name, which is the base layer's. Raises Unreadable."""
    if not draw.colours_triangles() or switched_off(draw) or material.switched_off(draw):
        return None
    for sampler in sorted(draw.state.get("textures", {}), key=lambda name: (len(name), name)):
        found = normal_map(draw, sampler)
        if not found or not dataflow(draw.shader("fragment"), "fragment").reaches_colour(material.variable(sampler)):
            continue
        lookups = find_lookups(draw.shader("fragment"), [sampler])
        strength = material.strength(draw, sampler, lookups)
        if lookups and (not strength or strength.amount.any()):
            surface = spread_points(draw, random)
            uvs = map_uvs(surface, sampler, lookups, random)
            return MappedDraw(draw, found, series(draw, found), lookups, strength, surface, uvs)
    return None
