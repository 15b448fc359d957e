"""What the engines' uniforms say of a normal map: whether it is on, its strength, its frame and its UVs' transform."""

import re
from dataclasses import dataclass

import numpy as np

from ..capture import Draw
from ..dataflow import dataflow
from ..vectors import Floats
from .lookups import Lookup

SWITCH = re.compile(r"(u_?)?((use|has|enable)_?(tex)?_?(normal|bump)_?(map\w*|tex\w*)?|normal_?map\w*enabled)", re.I)
# These multiply x and y.
SCALE = re.compile(r"(u_?)?(normal|bump)_?(map|texture)?_?(scale|strength|intensity)", re.I)
# PlayCanvas and Godot blend from the flat normal to the map's by these.
BLENDS = {
    "texture_normalMap": "material_bumpiness",
    "texture_clearCoatNormalMap": "material_clearCoatBumpiness",
    "texture_normalDetailMap": "material_normalDetailMapBumpiness",
    "m_texture_normal": "m_normal_scale",
}
# Godot makes z from x and y, even where the map has one.
REBUILDS_Z = "m_texture_normal"


@dataclass
class Strength:
    amount: Floats  # For x and for y.
    blends: bool = False

    def applied(self, normals: Floats) -> Floats:
        z = 1 + self.amount[0] * (normals[:, 2] - 1) if self.blends else normals[:, 2]
        return np.column_stack([normals[:, :2] * self.amount, z])


def variable(name: str) -> str:
    """What `dataflow` calls a uniform."""
    parts = re.sub(r"\[\d+\]", "", name).split(".")
    return f".{parts[-1]}" if len(parts) > 1 else parts[0]


def uniforms(draw: Draw) -> dict[str, Floats]:
    """By their names without those of their blocks or structs."""
    named = draw.state.get("uniforms", {})
    return {name.split(".")[-1]: np.nan_to_num(np.array(values, float)) for name, values in named.items()}


def switched_off(draw: Draw) -> bool:
    return any(SWITCH.fullmatch(name) and not values.any() for name, values in uniforms(draw).items())


def babylon_strength(draw: Draw, level: float) -> Strength:
    """Its PBR materials scale x and y. The standard one scales the frame's normal, unless the mesh has tangents."""
    if re.search(r"^#define NORMALXYSCALE\b", draw.shader("fragment"), re.M):
        return Strength(np.full(2, level))
    return Strength(np.full(2, 1 if "tangent" in draw.state["attributes"] or not level else 1 / level))


def strength(draw: Draw, sampler: str, lookups: list[Lookup]) -> Strength | None:
    """None if no uniform is known to hold it."""
    values = uniforms(draw)
    if BLENDS.get(sampler) in values:
        return Strength(np.resize(values[BLENDS[sampler]], 2), blends=True)
    infos = "v" + sampler[0].upper() + sampler[1:].replace("Sampler", "Infos")
    if sampler.endswith(("bumpSampler", "BumpSampler")) and infos in values:
        return babylon_strength(draw, values[infos][1])
    if (own := re.sub(r"Map$", "Scale", sampler)) in values and len(values[own]) == 2:
        return Strength(values[own])
    flow = dataflow(draw.shader("fragment"), "fragment")
    for name in filter(SCALE.fullmatch, values):
        reached = flow.reached_from(name) | flow.reached_from(f".{name}")
        # Some shaders give such a name to the scale of the UVs.
        if len(values[name]) <= 2 and not any(lookup.sources & reached for lookup in lookups):
            return Strength(np.resize(values[name], 2))
    return None


def reverses_red(draw: Draw) -> bool:
    """Whether the unplanted frame is known to tilt red against u, as Babylon's from derivatives does if left-handed."""
    values = uniforms(draw)
    if "tangent" in draw.state["attributes"] or not {"vTangentSpaceParams", "viewProjection"} <= values.keys():
        return False
    # A right-handed scene's projection has a negative determinant.
    return bool(np.linalg.det(values["viewProjection"].reshape(4, 4)) * values["vTangentSpaceParams"][0] > 0)


def transformed_uvs(draw: Draw, sampler: str, uvs: Floats) -> Floats:
    """The mesh's UVs after the material's transform, or as they are if none is known."""
    values = uniforms(draw)
    points = np.column_stack([uvs, np.ones(len(uvs))])
    for name in f"{sampler}Transform", sampler.replace("Sampler", "Matrix"), "uvTransform":
        if len(values.get(name, [])) in (9, 16):
            side = 3 if len(values[name]) == 9 else 4
            return np.asarray(points @ values[name].reshape(side, side)[:3, :2])
    if all(f"{sampler}Transform{row}" in values for row in "01"):
        return np.asarray(points @ np.column_stack([values[f"{sampler}Transform{row}"] for row in "01"]))
    for scale, offset in ("m_uv1_scale", "m_uv1_offset"), ("tiling", "offset"):
        if scale in values and offset in values:
            return np.asarray(uvs * values[scale][:2] + values[offset][:2])
    return uvs
