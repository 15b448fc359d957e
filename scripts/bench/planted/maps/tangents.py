"""Finds the tangent attribute of a draw whose frame is t and w (n x t), so that a change to it has a known effect."""

import re

import numpy as np

from .. import attributes
from ..capture import Draw
from ..dataflow import dataflow, preprocess
from ..vectors import length
from .mapped import MappedDraw, uv_name

TANGENT = re.compile(r"(a_?|in_?|vertex_?)?tangents?(mc)?|tangent_attrib", re.I)
SIGN = re.compile(r"\w*tangent\w*\s*\.\s*[wa]\b", re.I)
# `b = ...;`, where the next mention of b in that block is a `b = ...;` that does not read it.
OVERWRITTEN = re.compile(r"\b(\w+)\s*=(?!=)[^;{}]*;(?=(?:(?!\b\1\b)[^{}])*\b\1\s*=(?!=)(?:(?!\b\1\b)[^;])*;)")


def sign_reaches_colour(draw: Draw) -> bool:
    """Some shaders make a bitangent with w, and then replace it by a bare cross product."""
    vertex, fragment = (
        dataflow(OVERWRITTEN.sub(r"\1;", SIGN.sub("planted_sign", preprocess(draw.shader(stage), stage))), stage)
        for stage in ("vertex", "fragment")
    )
    carriers = {"planted_sign", *(vertex.reached_from("planted_sign") & vertex.outputs.keys())}
    return any(map(fragment.reaches_colour, carriers))


def signed_tangent(mapped: MappedDraw) -> str | None:
    draw = mapped.draw
    name = next(filter(TANGENT.fullmatch, attributes.per_vertex(draw)), None)
    if not name or draw.state["attributes"][name][0]["size"] != 4:
        return None
    # A triplanar material makes a frame of its own, whatever the attribute holds.
    if not uv_name(draw, mapped.lookups):
        return None
    tangents = mapped.surface.at_points(name)
    filled = np.median(length(tangents[:, :3]) * np.abs(tangents[:, 3])) > 0
    return name if filled and sign_reaches_colour(draw) else None
