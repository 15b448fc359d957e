"""The angles that `check` reports, against closed forms worked out here."""

import json

import numpy as np
import pytest
from samples import displace, scene

PLANE = {"type": "plane", "size": [4, 3], "segments": [40, 30]}
X, Y = (axis.ravel() for axis in np.meshgrid(np.linspace(-2, 2, 41), np.linspace(-1.5, 1.5, 31)))
SPHERE = {"type": "sphere", "segments": [48, 24]}
WAVE = displace("return p + vec3(0.1 * cos(2.0 * p.x), 0.0, 0.3 * sin(2.0 * p.x) * cos(p.y));")
UP = np.array([0.0, 0.0, 1.0])


def angles(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), np.sum(a * b, axis=-1)))


def wave(x, y):
    return np.stack([x + 0.1 * np.cos(2 * x), y, 0.3 * np.sin(2 * x) * np.cos(y)], axis=-1)


def wave_normal(x, y):
    """By a complex step, which is exact."""
    return np.cross(wave(x + 1e-20j, y).imag * 1e20, wave(x, y + 1e-20j).imag * 1e20)


def assert_figures(figures, errors, slack=2e-4):
    ranked = np.sort(errors)
    want = {"mean": errors.mean(), "rms": np.sqrt(np.mean(errors**2)), "max": ranked[-1]}
    want |= {f"p{share}": ranked[int(np.ceil(share / 100 * len(ranked))) - 1] for share in (50, 95, 99)}
    assert (figures["count"], figures["excluded"], figures["invalid"]) == (len(errors), 0, 0)
    assert {name: figures[name] for name in want} == pytest.approx(want, abs=slack)


def test_stale_normals_are_off_by_the_slope(norma):
    (stale,) = norma.measure(scene("original", shape=PLANE, displace=WAVE))
    errors = angles(wave_normal(X, Y), UP)
    assert_figures(stale["vertex"], errors)
    assert stale["vertex"]["over"] == pytest.approx(np.mean(errors > 1), abs=1e-6)
    worst = stale["vertex"]["worst"]
    assert angles(np.array(worst["got"]), np.array(worst["want"])) == pytest.approx(errors.max(), abs=1e-3)


@pytest.mark.parametrize(("method", "back"), [("forward", 0), ("central", 0.2)])
def test_differences_have_their_truncation_error(norma, method, back):
    (measured,) = norma.measure(scene({"method": method, "step": 0.2}, shape=PLANE, displace=WAVE))
    got = np.cross(wave(X + 0.2, Y) - wave(X - back, Y), wave(X, Y + 0.2) - wave(X, Y - back))
    assert_figures(measured["vertex"], angles(got, wave_normal(X, Y)), 1e-3)


@pytest.mark.parametrize("flip_y", [False, True])
def test_grid_normals_are_one_sided_at_the_edges(norma, flip_y):
    hills = displace("return p + n * 0.3 * sin(2.0 * p.x) * cos(p.y);")
    (measured,) = norma.measure(scene({"method": "grid", "flip_y": flip_y}, shape=PLANE, displace=hills))
    along_y, along_x = (slope.ravel() for slope in np.gradient(wave(X, Y)[:, 2].reshape(31, 41), 0.1))
    got = np.stack([-along_x, along_y if flip_y else -along_y, np.ones_like(X)], axis=-1)
    want = np.stack([-0.6 * np.cos(2 * X) * np.cos(Y), 0.3 * np.sin(2 * X) * np.sin(Y), np.ones_like(X)], axis=-1)
    assert_figures(measured["vertex"], angles(got, want), 1e-3)


def test_each_pixel_is_held_to_the_point_that_it_shows(norma):
    camera = {"eye": [0, 0, 5], "target": [0, 0, 0], "height": 2}
    hills = displace("return p + n * 0.3 * sin(2.0 * p.x + 0.4) * cos(p.y + 0.2);")
    (stale,) = norma.measure(scene("original", size=50, camera=camera, shape=PLANE, displace=hills))
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-0.98, 0.98, 50)] * 2))
    slope = np.hypot(0.6 * np.cos(2 * x + 0.4) * np.cos(y + 0.2), 0.3 * np.sin(2 * x + 0.4) * np.sin(y + 0.2))
    assert_figures(stale["pixel"], np.degrees(np.arctan(slope)), 0.01)


@pytest.mark.parametrize("mirror", [1, -1])
def test_normal_matrices_on_an_ellipsoid(norma, mirror):
    matrices = ["inverse-transpose", "world", "cofactor", "none"]
    scale = np.array([mirror, 2, 3])
    variants = [{"normals": "original", "normal_matrix": matrix} for matrix in matrices]
    measured = norma.measure(scene(*variants, shape=SPHERE, transform={"scale": scale.tolist()}))
    around, down = (axis.ravel() for axis in np.meshgrid(np.linspace(0, 2 * np.pi, 49), np.linspace(0, np.pi, 25)))
    n = np.stack([-np.cos(around) * np.sin(down), np.cos(down), np.sin(around) * np.sin(down)], axis=-1)
    for variant, got in zip(measured, [n / scale, n * scale, mirror * n / scale, n], strict=True):
        assert_figures(variant["vertex"], angles(got, n / scale))


def test_rotations_apply_z_first(norma):
    untransformed = {"normals": "original", "normal_matrix": "none"}
    (measured,) = norma.measure(scene(untransformed, shape=PLANE, transform={"rotate": [90, 30, 45]}))
    assert measured["vertex"]["worst"]["want"] == pytest.approx([0.5, -(0.75**0.5), 0], abs=1e-6)


def test_a_world_space_wave_is_not_stretched_with_its_object(norma):
    shape = {**PLANE, "size": [2, 3]}
    moved = scene("original", shape=shape, displace={**WAVE, "space": "world"}, transform={"scale": [2, 1, 5]})
    assert_figures(norma.measure(moved)[0]["vertex"], angles(wave_normal(X, Y), UP))


def test_curvature_counts_on_a_sphere(norma):
    """r = 1.5 + 0.2 y, so the normal leans by atan(0.2 sin(theta) / r)."""
    egg = displace("return p + n * (0.5 + 0.2 * p.y);")
    flat = {"method": "central", "step": 0.001, "curvature": False}
    stale, curved, frozen = norma.measure(
        scene("original", {**flat, "curvature": True}, flat, shape=SPHERE, displace=egg)
    )
    down = np.repeat(np.linspace(0, np.pi, 25), 49)
    lean = np.degrees(np.arctan(0.2 * np.sin(down) / (1.5 + 0.2 * np.cos(down))))
    assert_figures(stale["vertex"], lean)
    assert curved["vertex"]["max"] < 0.02
    assert_figures(frozen["vertex"], np.degrees(np.arctan(0.2 * np.sin(down))) - lean, 0.02)


def test_face_normals_approach_the_surface_as_the_mesh_gets_finer(norma):
    def mean(segments):
        variants = "flat", *({"method": "mesh", "weight": weight} for weight in ("area", "angle", "uniform"))
        measured = norma.measure(scene(*variants, size=96, shape={**PLANE, "segments": segments}, displace=WAVE))
        return np.array([measured[0]["pixel"]["mean"], *(each["vertex"]["p50"] for each in measured[1:])])

    assert mean(20) / mean(40) == pytest.approx([2, 4, 4, 4], rel=0.15)


def test_a_seam_shows_unless_it_is_welded(norma):
    welded, split = norma.measure(scene("mesh", {"method": "mesh", "weld": False}, shape=SPHERE))
    assert welded["vertex"]["max"] < 1.5 and split["vertex"]["max"] > 3.7
    assert split["vertex"]["invalid"] == 0


@pytest.mark.parametrize(
    ("height", "reason"),
    [
        ("abs(p.x)", "crease"),
        ("step(0.0, p.x)", "tear"),
        ("max(p.x, 0.0) + min(p.x, 0.0)", None),
        ("p.x * abs(p.x)", None),
    ],
)
def test_only_real_kinks_are_excluded(norma, height, reason):
    (stale,) = norma.measure(scene("original", shape=PLANE, displace=displace(f"return p + n * ({height});")))
    assert stale["vertex"].get("excluded_by", {}) == ({reason: 31} if reason else {})
    assert "min" not in height or stale["vertex"]["max"] == pytest.approx(45, abs=1e-4)


def test_a_float_hash_gets_its_reference_from_gl(norma):
    noise = """
        float hash(float i) { return fract(sin(i * 12.9898) * 43758.5453); }
        float noise(float x) { return mix(hash(floor(x)), hash(floor(x) + 1.0), smoothstep(0.0, 1.0, fract(x))); }"""
    hills = displace("return p + n * 0.3 * noise(2.1 * p.x + 40.37);", noise)
    stale, central = norma.measure(scene("original", {"method": "central", "step": 0.002}, shape=PLANE, displace=hills))
    assert stale["objects"][0]["reference"] == "gl" and stale["vertex"]["mean"] > 3
    assert central["vertex"]["p95"] < 0.1


@pytest.mark.parametrize("normal", ["vec3(0.0)", "normalize(n * 0.0)", "p.x > 1.99 ? n / (n.x * 0.0) * 0.0 : n"])
def test_an_invalid_normal_never_passes(norma, normal):
    glsl = displace("return p;", f"vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) {{ return {normal}; }}")
    lenient = {"normals": "analytic", "expect": ["vertex.p50 <= 180"]}
    (measured,) = norma.measure(scene(lenient, shape=PLANE, displace=glsl), status=1)
    assert measured["vertex"]["invalid"] >= 31 and measured["vertex"]["max"] == 180


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"camera": {"eye": [0, 0, 5], "target": [0, 0, 9]}}, "no pixel is covered"),
        ({"displace": displace("return p + n * sqrt(p.x);")}, "NaN or infinite"),
        ({"displace": displace("return vec3(p.x, 0.0, 0.0);")}, ""),
        ({"displace": displace("return p + n * abs(fract(5.0 * p.x) - 0.5);")}, "no trustworthy reference"),
    ],
)
def test_what_cannot_be_measured_is_inconclusive(norma, keys, message):
    lenient = {"normals": "original", "expect": ["vertex.invalid <= 1e9"]}
    (measured,) = norma.measure(scene(lenient, shape=PLANE, **keys), status=1)
    assert measured["status"] == "inconclusive" and message in measured["message"]


def test_antialiasing_and_the_back_end_change_no_figure(norma):
    text = scene("forward", shape=PLANE, displace=WAVE)
    usable = [each["backend"] for each in json.loads(norma.run("info", "--json").stdout)["backends"] if each["works"]]
    plain = norma.measure(text, "--set", "image.antialias=1")[0]
    for backend in usable:
        smooth = norma.measure(text, "--set", "image.antialias=3", "--backend", backend, "--images", "shaded")[0]
        assert (smooth["vertex"], smooth["pixel"]) == (plain["vertex"], plain["pixel"])


def test_only_shadows_of_the_undisplaced_surface_differ(norma):
    variants = [{"normals": "auto", "shadows": caster} for caster in ("displaced", "undisplaced")]
    low_sun = ["--set", "lights=[{direction: [3, 0, 1]}]"]
    right, wrong = norma.measure(scene(*variants, size=96, shape=PLANE, displace=WAVE), *low_sun)
    assert right["shadow"]["differs"] == 0 and wrong["shadow"]["differs"] > 0.1
