"""The faults. Each function gives a changed copy of a draw, with the angle by which the normal is wrong at each point."""

import re
from dataclasses import dataclass, replace

import numpy as np

from .. import attributes
from ..capture import Draw
from ..shader_edits import vec3, wrap_main
from ..trial import LEAST_ERROR
from ..vectors import Floats, degrees_between, length
from .lookups import Change, Lookup, declare, rewrite_lookups
from .mapped import MappedDraw
from .texels import GREEN, from_srgb

# Only a plant whose error is over LEAST_ERROR on this share of the surface is counted.
LEAST_SHARE = 1 / 20
# Where the map is nearly flat, a patch must grow to be wrong on that share. Past this one it is no longer a small patch.
MOST_PATCH_SHARE = 1 / 10
# How many centres are tried for such a patch.
PATCH_STARTS = 20
# GLSL has `in` and `out` for `varying` from this version on.
IN_OUT_VERSION = 130


@dataclass
class MapPlant:
    draw: Draw
    errors: Floats  # In degrees, for each of the surface's points.

    @property
    def share(self) -> float:
        return float(np.mean(self.errors > LEAST_ERROR))

    @property
    def error(self) -> float:
        """The median over that share."""
        return float(np.median(self.errors[self.errors > LEAST_ERROR])) if self.share else 0.0


def vec4(vector: Floats) -> str:
    return "vec4({:.1f}, {:.1f}, {:.1f}, {:.1f})".format(*vector)


def with_lookups(mapped: MappedDraw, change: Change) -> Draw:
    draw = mapped.draw.copy()
    draw.set_shader("fragment", rewrite_lookups(draw.shader("fragment"), mapped.samplers, change))
    return draw


def measured(mapped: MappedDraw, draw: Draw, misread: Floats) -> MapPlant:
    """`misread` is what the shader now gets in the place of each point's texel."""
    return MapPlant(draw, degrees_between(mapped.normals(misread), mapped.normals(mapped.map.sample(mapped.uvs))))


def scaled_texels(mapped: MappedDraw, scale: Floats, offset: Floats) -> MapPlant:
    draw = with_lookups(mapped, lambda lookup: f"({lookup.text()} * {vec4(scale)} + {vec4(offset)})")
    return measured(mapped, draw, mapped.map.sample(mapped.uvs) * scale + offset)


def rewritten(mapped: MappedDraw) -> MapPlant:
    """No fault: the lookups are wrapped as for one, in a sum that changes nothing."""
    return scaled_texels(mapped, np.ones(4), np.zeros(4))


def reversed_channel(mapped: MappedDraw, channel: int) -> MapPlant:
    chosen = np.eye(4)[channel]
    return scaled_texels(mapped, 1 - 2 * chosen, chosen)


def not_unpacked(mapped: MappedDraw) -> MapPlant:
    """Packs the texel once more, so that the shader's own `2 * texel - 1` leaves it as it is stored."""
    return scaled_texels(mapped, np.full(4, 0.5), np.full(4, 0.5))


def exchanged_channels(mapped: MappedDraw) -> MapPlant:
    order, x = [0, 1, 2, 3], mapped.map.x_channel
    order[x], order[GREEN] = GREEN, x
    swizzle = "".join("rgba"[channel] for channel in order)
    draw = with_lookups(mapped, lambda lookup: f"{lookup.text()}.{swizzle}")
    return measured(mapped, draw, mapped.map.sample(mapped.uvs)[:, order])


def srgb_format(mapped: MappedDraw) -> MapPlant:
    draw = mapped.draw.copy()
    for sampler in mapped.samplers:
        draw.state["textures"][sampler]["srgb"] = True
    return measured(mapped, draw, from_srgb(mapped.map.sample(mapped.uvs)))


def turned_uvs(mapped: MappedDraw, degrees: float) -> MapPlant:
    """Turns the lookups' coordinates about the map's middle. The relief turns with them, so its normals should too."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cosine, -sine], [sine, cosine]])
    matrix = "mat2({:.9f}, {:.9f}, {:.9f}, {:.9f})".format(*turn.T.ravel())

    def change(lookup: Lookup) -> str:
        sampler, uv, *rest = lookup.arguments
        return replace(lookup, arguments=[sampler, f"{matrix} * (({uv}) - 0.5) + 0.5", *rest]).text()

    got = mapped.normals(mapped.map.sample((mapped.uvs - 0.5) @ turn.T + 0.5))
    want = np.column_stack([got[:, :2] @ turn, got[:, 2]])
    return MapPlant(with_lookups(mapped, change), degrees_between(got, want))


def scaled_tangents(mapped: MappedDraw, name: str, direction: int, sign: int) -> MapPlant:
    """Multiplies xyz by `direction` and w by `sign`. The bitangent is w (n x t), so it is multiplied by both."""
    draw = mapped.draw.copy()
    draw.set_attribute(
        name, draw.attribute(name, mapped.surface.vertex_count) * [direction, direction, direction, sign]
    )
    want = mapped.normals(mapped.map.sample(mapped.uvs))
    return MapPlant(draw, degrees_between(want * [direction, direction * sign, 1], want))


def green_reversed_in_ball(mapped: MappedDraw, position: str, centre: Floats, radius: float) -> MapPlant:
    """The vertex shader hands on each vertex's place in the ball, and the fragment shader reverses green inside it."""
    green, inside = np.eye(4)[GREEN], "step(length(planted_place), 1.0)"
    draw = with_lookups(
        mapped,
        lambda lookup: f"mix({lookup.text()}, {lookup.text()} * {vec4(1 - 2 * green)} + {vec4(green)}, {inside})",
    )
    version = re.search(r"#\s*version\s+(\d+)", draw.shader("fragment"))
    written, read = ("out", "in") if version and int(version[1]) >= IN_OUT_VERSION else ("varying", "varying")
    draw.set_shader("fragment", declare(draw.shader("fragment"), f"{read} vec3 planted_place;"))
    place = f"planted_place = ({position}.xyz - {vec3(centre)}) / {radius:.9e};"
    draw.set_shader("vertex", wrap_main(f"{draw.shader('vertex')}\n{written} vec3 planted_place;", after=place))
    distances = length(mapped.surface.at_points(position)[:, :3] - centre)
    return MapPlant(draw, np.where(distances <= radius, reversed_channel(mapped, GREEN).errors, 0))


def green_reversed_in_patch(mapped: MappedDraw, random: np.random.Generator) -> MapPlant | None:
    """In the smallest ball about a random point that makes a plant that counts. None if the map is too flat for one."""
    position = attributes.position_name(mapped.draw)
    if not position or position == attributes.LOW:
        return None
    points = mapped.surface.at_points(position)[:, :3]
    wrong = reversed_channel(mapped, GREEN).errors > LEAST_ERROR
    wanted = int(np.ceil(LEAST_SHARE * len(points)))
    if wrong.sum() < wanted:
        return None
    for centre in random.choice(points[wrong], PATCH_STARTS):
        distances = length(points - centre)
        radius = float(np.sort(distances[wrong])[wanted - 1])
        if np.mean(distances <= radius) <= MOST_PATCH_SHARE:
            return green_reversed_in_ball(mapped, position, centre, radius)
    return None
