"""The built-in GLSL library, against closed forms."""

import json
import re

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image

DISPLACE = "vec3 displace(vec3 p, vec3 n, vec2 uv)"
NORMAL = "vec3 displacedNormal(vec3 p, vec3 n, vec2 uv)"


def measure(norma, glsl, methods, size=2, segments=32, shape=None, uniforms=None):
    """The vertex figures of each method."""
    norma.write("surface.glsl", glsl)
    shape = shape or {"type": "plane", "size": [size, size], "segments": [segments, segments]}
    scene = {
        "image": {"size": [48, 48]},
        "objects": [{"shape": shape, "displace": "surface.glsl", "uniforms": uniforms or {}}],
        "variants": [{"name": f"v{i}", "normals": method, "expect": "nothing"} for i, method in enumerate(methods)],
    }
    norma.write("scene.yaml", json.dumps(scene))
    return [variant["vertex"] for variant in norma.variants("check", "scene.yaml").values()]


def grid(size, segments):
    return np.meshgrid(*[np.linspace(-size / 2, size / 2, segments + 1)] * 2)


def assert_tilts(stale, slopes):
    """A stale normal on a plane is off by the surface's tilt."""
    tilts = np.degrees(np.arctan(slopes))
    assert stale["excluded"] == 0
    assert [stale["mean"], stale["max"]] == pytest.approx([tilts.mean(), tilts.max()], abs=2e-3)


def test_sine_wave(norma):
    wave = "sineWave(p.xy, vec2(3, 4), 1.3, 0.2, 0.7)"
    glsl = f"""#include <norma/waves.glsl>
        {DISPLACE} {{ return p + n * {wave}.x; }}
        {NORMAL} {{ return heightFieldNormal({wave}.yz); }}"""
    stale, analytic = measure(norma, glsl, ["original", "analytic"])
    x, y = grid(2, 32)
    k = 2 * np.pi / 1.3
    assert_tilts(stale, np.abs(0.2 * k * np.cos(k * (0.6 * x + 0.8 * y) - 0.7)))
    assert analytic["max"] < 0.001


def test_gerstner_wave(norma):
    glsl = f"""#include <norma/waves.glsl>
        Water sea(vec3 p) {{ Water w = stillWater(p); addGerstnerWave(w, vec2(-4, 3), 3.0, 0.6, 0.9); return w; }}
        {DISPLACE} {{ return sea(p).position; }}
        {NORMAL} {{ return waterNormal(sea(p)); }}"""
    stale, analytic = measure(norma, glsl, ["original", "analytic"])
    x, y = grid(2, 32)
    k = 2 * np.pi / 3
    angle = k * (-0.8 * x + 0.6 * y) - np.sqrt(9.8 * k) * 0.9
    assert_tilts(stale, np.abs(0.6 * np.cos(angle) / (1 - 0.6 * np.sin(angle))))
    assert analytic["max"] < 0.001


def test_a_twisted_plane_is_a_helicoid(norma):
    glsl = f"#include <norma/twist.glsl>\n{DISPLACE} {{ return twist(p, vec3(0, 1, 0), 0.8); }}\n"
    glsl += f"{NORMAL} {{ return vec3(sin(0.8 * p.y), 0.8 * p.x, cos(0.8 * p.y)); }}"
    assert measure(norma, glsl, ["analytic"])[0]["max"] < 0.001


@pytest.mark.parametrize("shape", ["sphere", "torus"])
def test_twist_normal_is_exact_about_any_axis(norma, shape):
    glsl = f"""#include <norma/twist.glsl>
        const vec3 axis = vec3(2, -1, 2) / 3.0;
        {DISPLACE} {{ return twist(p, axis, 1.7); }}
        {NORMAL} {{ return twistNormal(p, n, axis, 1.7); }}"""
    stale, analytic = measure(norma, glsl, ["original", "analytic"], shape=shape)
    assert stale["mean"] > 20 and analytic["max"] < 0.002


def lattice_gradient(x, y):
    bits = (x * 0x9E3779B1 + y * 0x85EBCA77 + 1) % 2**32
    bits = (bits ^ bits >> 16) * 0x7FEB352D % 2**32
    bits = (bits ^ bits >> 15) * 0x846CA68B % 2**32
    bits ^= bits >> 16
    return np.array([bits & 0xFFFF, bits >> 16]) * 2 / 65535 - 1


def test_noise_has_the_hashed_gradient_at_each_lattice_point(norma):
    """Users' stored pictures depend on these very values."""
    glsl = f"#include <norma/noise.glsl>\n{DISPLACE} {{ return p + n * gradientNoise(p.xy); }}"
    (stale,) = measure(norma, glsl, ["original"], size=16, segments=16)
    assert_tilts(stale, np.array([np.hypot(*lattice_gradient(x, y)) for x in range(-8, 9) for y in range(-8, 9)]))


@pytest.mark.parametrize(
    "height", ["gradientNoise(p.xy)", "gradientNoise(p)", "fbm(p, 2)", "fbm(domainWarp(p.xy, 0.5), 2, 0.4)"]
)
def test_noise_is_twice_differentiable(norma, height):
    """Many vertices lie on the lattice. Across a jump in curvature, central differences would be of order 1, not 2."""
    glsl = f"#include <norma/noise.glsl>\n{DISPLACE} {{ return p + n * {height}; }}"
    steps = [{"method": "central", "step": step} for step in (0.02, 0.01)]
    coarse, fine = measure(norma, glsl, steps, size=8, segments=16)
    assert coarse["excluded"] == 0
    assert coarse["max"] / fine["max"] == pytest.approx(4, abs=0.3)


def write_heights(norma, heights):
    Image.fromarray(np.asarray(heights, dtype=np.uint16)).save(norma.folder / "heights.png")
    return {"heights": {"image": "heights.png"}}


def test_heightmap_keeps_an_even_slope(norma):
    uniforms = write_heights(norma, np.add.outer(np.arange(12) * 1000, np.arange(20) * 2000))
    glsl = f"""#include <norma/heightmap.glsl>
        uniform sampler2D heights;
        {DISPLACE} {{ return p + n * heightmapSmooth(heights, 0.25 + 0.5 * uv); }}"""
    (stale,) = measure(norma, glsl, ["original"], uniforms=uniforms)
    assert_tilts(stale, np.array([np.hypot(12 * 1000, 20 * 2000) / 65535 / 4]))


@pytest.mark.parametrize("tiles", ["true", "false"])
def test_heightmap_slopes_are_its_derivatives_inside_and_beyond_its_edges(norma, tiles):
    uniforms = write_heights(norma, np.random.default_rng(1).integers(0, 65536, (6, 8)))
    glsl = f"""#include <norma/heightmap.glsl>
        #include <norma/waves.glsl>
        uniform sampler2D heights;
        {DISPLACE} {{ return p + n * 0.2 * heightmapWithSlopes(heights, p.xy, {tiles}).x; }}
        {NORMAL} {{ return heightFieldNormal(0.2 * heightmapWithSlopes(heights, p.xy, {tiles}).yz); }}"""
    stale, analytic = measure(norma, glsl, ["original", "analytic"], size=4, segments=64, uniforms=uniforms)
    assert analytic["excluded"] == 0 and analytic["max"] < 0.002
    assert (stale["p50"] > 10) == (tiles == "true")  # most of a clamped map's surroundings are level


@pytest.mark.parametrize("glsl", re.findall(r"```glsl\n(.*?)```", (ROOT / "docs/glsl-library.md").read_text(), re.S))
def test_the_manuals_examples_are_right(norma, glsl):
    heights = np.random.default_rng(2).integers(0, 65536, (8, 8))
    uniforms = write_heights(norma, heights) if "heights" in glsl else None
    method = "analytic" if NORMAL in glsl else "auto"
    assert measure(norma, glsl, [method], uniforms=uniforms)[0]["max"] < 0.005
