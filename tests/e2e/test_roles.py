"""Captured draws are judged by their values: the right normal, in the right space, whatever things are called."""

import numpy as np
import pytest
from captures import (
    BACK,
    CW,
    FRONT,
    PROJECTION,
    RIGID,
    STRETCHED,
    VIEW,
    Capture,
    by_label,
    move,
    plane,
    sphere,
)
from conftest import Norma

VERTEX = """
in vec3 position, normal; in vec2 uv;
uniform mat4 m0, m1, m2, m3; uniform mat3 n0; uniform sampler2D heights;
out vec3 a, b, c; out vec2 d;
void main() {
    vec3 p = position, n = normal;
    %s
    c = position; d = uv;
    %s
}"""
FRAGMENT = """
in vec3 a, b, c; in vec2 d; uniform mat4 m1, m2; uniform sampler2D map; out vec4 colour;
float lit(vec3 n) { return dot(n, normalize(vec3(3, 4, 5) - a)); }
void main() { %s; }"""

WAVE = "p.z += 0.2 * sin(3.0 * p.x);"
SLOPE = "normalize(vec3(-0.6 * cos(3.0 * %s.x), 0, 1))"
MENDED = WAVE + f"n = {SLOPE % 'position'};"
RIGHT = "transpose(inverse(mat3(m2))) * n"
PHONG, SUN = "colour = vec4(lit(normalize(b)))", "colour = vec4(dot(normalize(b), vec3(0.6, 0.8, 0)))"
MAPPED = """vec3 n = normalize(b), t = normalize(mat3(m2) * vec3(1, 0, 0)), m = 2.0 * texture(map, d).xyz - 1.0;
            colour = vec4(lit(normalize(m.x * t + m.y * cross(n, t) + m.z * n)))"""


def chained(normal=RIGHT, model=STRETCHED):
    code = f"a = (m2 * vec4(p, 1)).xyz; b = {normal}; gl_Position = m0 * m1 * m2 * vec4(p, 1);"
    return code, {"m0": PROJECTION, "m1": VIEW, "m2": model}


def combined(normal, **matrices):
    return f"b = {normal}; gl_Position = m0 * vec4(p, 1);", {"m0": PROJECTION @ VIEW @ STRETCHED, **matrices}


def normal_map(slope_x):
    x = np.tile(4 * (np.arange(128) + 0.5) / 128 - 2, (2, 1))
    normal = np.stack([-slope_x(x), 0 * x, 0 * x + 1], -1)
    return np.dstack([normal / np.linalg.norm(normal, axis=-1, keepdims=True) / 2 + 0.5, 0 * x + 1])


def normal_matrix(matrix):
    return np.linalg.inv(matrix[:3, :3]).T


def case(want, mesh=sphere, bend="", stage=None, light=PHONG, **more):
    return want, mesh, bend, stage or chained(), light, more


def scrambled():
    attributes, indices = sphere()
    triangles = indices.reshape(-1, 3).copy()
    triangles[::3] = triangles[::3, ::-1]
    return attributes, triangles.ravel()


def coloured():
    attributes, indices = sphere()
    return {**attributes, "normal": np.abs(np.roll(attributes["normal"], 1, 1))}, indices


def inward():
    attributes, indices = sphere()
    return {**attributes, "normal": -attributes["normal"]}, indices


def bowl(side):
    """A third of a ball, wound to be seen from within, with normals that point in (-1) or out (1)."""
    attributes, indices = sphere()
    triangles = indices.reshape(-1, 3)[:, ::-1]
    low = attributes["position"][triangles, 2].mean(1) < -0.3
    return lambda: ({**attributes, "normal": side * attributes["normal"]}, triangles[low].ravel())


def with_zero_normal():
    attributes, indices = plane()
    attributes["normal"][30] = 0
    return attributes, indices


def without_normals(mesh):
    return lambda: ({name: values for name, values in mesh()[0].items() if name != "normal"}, mesh()[1])


def moved_on_cpu():
    attributes, indices = plane()
    attributes["position"][:, 2] = 0.2 * np.sin(3 * attributes["position"][:, 0])
    return attributes, indices


on_plane = {"mesh": plane, "stage": chained(model=RIGID)}
GOURAUD = "d = vec2(dot(normalize(b), vec3(0.6, 0.8, 0)));"
BLINN = """vec3 n = normalize(b), l = normalize(vec3(3, 4, 5) - a), v = normalize(vec3(0, 3, 6) - a), h = normalize(l + v);
           colour = vec4(dot(n, l) + pow(dot(n, h), 9.0) * dot(v, h) + dot(reflect(-l, n), v))"""

# What each must come to: a status, a cause, or the start of the reason why it is skipped.
CASES = {
    "right": case("pass"),
    "world-matrix": case("world-matrix", stage=chained("mat3(m2) * n")),
    "untransformed": case("untransformed", stage=chained("n", RIGID)),
    "untransformed-under-a-sun": case("untransformed", stage=chained("n", RIGID), light=SUN),
    "view-normal-under-a-sun": case("pass", stage=chained(f"mat3(m1) * {RIGHT}"), light=SUN),
    "w-is-one": case("translated", stage=chained("(m2 * vec4(n, 1)).xyz", move(4, 0, 0) @ RIGID)),
    "view-normal-with-world-lamp": case("wrong-space", stage=chained(f"mat3(m1) * {RIGHT}")),
    "lit-in-object-space": case(
        "pass", stage=chained("n", RIGID), light="colour = vec4(dot(normalize(b), normalize(vec3(3, 4, 5) - c)))"
    ),
    "inverted": case("inverted", stage=chained(f"-({RIGHT})")),
    "inverted-in-fragment": case("inverted", light="colour = vec4(lit(-normalize(b)))"),
    "never-normalised": case("not-unit", light="colour = vec4(lit(b))"),
    "blinn": case("pass", light=BLINN),
    "blinn-wrong": case("world-matrix", stage=chained("mat3(m2) * n"), light=BLINN),
    "one-matrix": case("pass", stage=combined("n0 * n", n0=normal_matrix(STRETCHED)), light=SUN),
    "one-matrix-view": case("pass", stage=combined("n0 * n", n0=normal_matrix(VIEW @ STRETCHED)), light=SUN),
    "one-matrix-wrong": case("world-matrix", stage=combined("n0 * n", n0=STRETCHED[:3, :3]), light=SUN),
    "no-space": case("inconclusive", stage=combined("n"), light=SUN),
    "mirrored": case("pass", stage=chained(model=STRETCHED @ np.diag([-1, 1, 1, 1])), cull=BACK, front=CW),
    "inside": case("pass", stage=chained(f"-({RIGHT})"), cull=FRONT),
    "halo": case("pass", cull=BACK, front=CW),
    "bowl": case("pass", mesh=bowl(-1), cull=BACK),
    "bowl-reversed": case("inverted", mesh=bowl(1), cull=BACK),
    "stored-inward": case("inverted", mesh=inward, cull=BACK),
    "back-faces-stored": case("pass", light="colour = vec4(normalize(b), 1)", cull=FRONT),
    "zero-at-a-tip": case("pass", mesh=with_zero_normal),
    "zero-normalised": case("not-finite", mesh=with_zero_normal, stage=chained(f"normalize({RIGHT})")),
    "sun-by-varying": case(
        "pass",
        stage=(chained()[0] + "c = vec3(p.x > 9.0, 1, 0);", chained()[1]),
        light="colour = vec4(dot(normalize(b), c))",
    ),
    "two-sided": case("pass", light="colour = vec4(lit(normalize(gl_FrontFacing ? b : -b)))"),
    "any-winding": case("pass", mesh=scrambled),
    "normal-from-position": case("pass", mesh=without_normals(sphere), bend="n = position;"),
    "uneven-weights": case(
        "pass", stage=(chained()[0] + "gl_Position = m0 * m1 * m2 * (vec4(p, 1) * (1.0 - 0.1 * uv.y));", chained()[1])
    ),
    "stale": case("stale", bend=WAVE, **on_plane),
    "lit-from-rest": case(
        "stale", plane, WAVE, (chained()[0] + "a = (m2 * vec4(position, 1)).xyz;", chained()[1]), BLINN
    ),
    "mended": case("pass", bend=MENDED, **on_plane),
    "mended-without-attribute": case("pass", without_normals(plane), MENDED, chained(model=RIGID)),
    "stale-on-cpu": case("fail", moved_on_cpu),
    "gouraud": case("pass", plane, MENDED, (chained()[0] + GOURAUD, chained()[1]), "colour = d.xxxx"),
    "gouraud-stale": case("stale", plane, WAVE, (chained()[0] + GOURAUD, chained()[1]), "colour = d.xxxx"),
    "g-buffer-stale": case("stale", bend=WAVE, light="colour = vec4(normalize(b) * 0.5 + 0.5, 1)", **on_plane),
    "flat": case("pass", bend=WAVE, light="colour = vec4(lit(normalize(cross(dFdx(a), dFdy(a)))))", **on_plane),
    "flat-inverted": case(
        "fail", bend=WAVE, light="colour = vec4(lit(normalize(cross(dFdy(a), dFdx(a)))))", **on_plane
    ),
    "mended-at-pixels": case("pass", bend=WAVE, light=f"colour = vec4(lit(mat3(m2) * {SLOPE % 'c'}))", **on_plane),
    "spoiled-at-pixels": case(
        "fail", bend=MENDED, light=f"colour = vec4(lit(mat3(m2) * ({SLOPE % 'c'} * vec3(-1, 1, 1))))", **on_plane
    ),
    "right-normal-unused": case(
        "stale", bend=WAVE, light=f"float idle = lit(mat3(m2) * {SLOPE % 'c'}); {PHONG}", **on_plane
    ),
    "ripples": case("pass", light=f"colour = vec4(lit(mat3(m2) * {SLOPE % '(9.0 * c)'}))", **on_plane),
    "mapped": case("pass", light=MAPPED, map=lambda x: 0.4 * np.sin(17 * x), **on_plane),
    "mapped-strongly": case("pass", light=MAPPED, map=lambda x: 3 * np.sin(17 * x), **on_plane),
    "mapped-stale": case("stale", bend=WAVE, light=MAPPED, map=lambda x: 0.4 * np.sin(17 * x), **on_plane),
    "map-of-the-wave": case("pass", bend=WAVE, light=MAPPED, map=lambda x: 0.6 * np.cos(3 * x), **on_plane),
    "map-on-a-backward-slope": case(
        "fail", bend=MENDED + "n.x *= -0.5;", light=MAPPED, map=lambda x: 0.6 * np.cos(3 * x), **on_plane
    ),
    "map-too-weak": case("inconclusive", bend=WAVE, light=MAPPED, map=lambda x: 0.3 * np.cos(3 * x), **on_plane),
    "map-unread": case("inconclusive", bend=WAVE, light=MAPPED, textures={"map": {"target": 0xDE1}}, **on_plane),
    "unlit": case("unlit", bend=WAVE, light="colour = vec4(a, dot(c, vec3(0.3, 0.6, 0.1)))", **on_plane),
    "vertex-colours": case("unlit", mesh=coloured, stage=chained("n"), light="colour = vec4(b, 1)"),
    "deferred": case("it lights", light="colour = vec4(lit(normalize(texture(map, gl_FragCoord.xy).xyz)))", map=np.sin),
    "depth": case("a depth", writes_color=False),
    "lines": case("lines", mode=1),
    "screen": case("a full-screen", without_normals(lambda: plane(1)), stage=("gl_Position = vec4(p, 1);", {})),
    "unrecorded": case("inconclusive", unread="it has a geometry shader"),
    "broken-shader": case("inconclusive", bend="p = nonsense;"),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    capture = Capture(Norma(tmp_path_factory.mktemp("roles")))
    for label, (_, mesh, bend, (placing, uniforms), light, more) in CASES.items():
        more = dict(more)
        if "map" in more:
            more["textures"] = {"map": capture.texture(normal_map(more.pop("map")))}
        capture.add(mesh(), VERTEX % (bend, placing), FRAGMENT % light, uniforms, label=label, **more)
    return capture.judge(status=1)


@pytest.mark.parametrize("label", CASES)
def test_verdict(report, label):
    want, result = CASES[label][0], by_label(report).get(label)
    if not result:
        (reason,) = [entry["reason"] for entry in report["skipped"] if entry["name"] == f"frame/{label}"]
        assert reason.startswith(want)
    elif want in ("pass", "fail", "inconclusive"):
        assert result["status"] == want
    else:
        assert result["status"] == "fail"
        assert want in [cause["id"] for cause in result["variants"][0]["causes"]]


def test_figures_are_the_closed_form(report):
    results = by_label(report)
    assert results["stale"]["variants"][0]["vertex"]["max"] == pytest.approx(np.degrees(np.arctan(0.6)), abs=0.01)
    assert results["mended-at-pixels"]["variants"][0]["vertex"]["max"] < 0.01
    roles = results["right"]["draw"]
    assert (roles["position_attribute"], roles["normal_attribute"], roles["normal"]) == ("position", "normal", "b")


def test_failures_come_first(report):
    statuses = [result["status"] for result in report["results"]]
    assert statuses == sorted(statuses)
