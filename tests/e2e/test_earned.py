"""A pass is earned: stored normals are held to their triangles, and no lit draw is left out or mistaken."""

import numpy as np
import pytest
from captures import BACK, FRONT, PROJECTION, RIGID, VIEW, Capture, by_label, grid, plane, sphere, turn
from conftest import Norma

VERTEX = """
in vec3 position, normal; in vec2 uv; in vec4 weights;
uniform mat4 m0, m1, m2, bones[2]; uniform mat3 n0; uniform vec4 block[13];
out vec3 a, b, c;
void main() {
    vec3 p = position, n = normal;
    %s
}"""
FRAGMENT = """
in vec3 a, b, c; uniform vec3 eye; out vec4 colour;
float sun(vec3 n) { return dot(n, vec3(0.6, 0.8, 0)); }
float lamp(vec3 n) { return dot(n, normalize(vec3(3, 4, 5) - a)); }
void main() { vec3 n = normalize(b), v = normalize(eye - a); %s; }"""

IN_WORLD = "a = (m2 * vec4(p, 1)).xyz; b = mat3(m2) * n; c = position;"
USUAL = IN_WORLD + "gl_Position = m0 * m1 * m2 * vec4(p, 1);"
MODEL_VIEW = "b = n0 * n; gl_Position = m0 * m1 * vec4(p, 1);"
GOURAUD = "c = vec3(dot(normalize(b), vec3(0.6, 0.8, 0))); b = vec3(1);"
FROM_BLOCK = "mat4(block[{0}], block[{0} + 1], block[{0} + 2], block[{0} + 3])"
IN_VECTORS = f"""mat4 model = {FROM_BLOCK.format(9)}; b = mat3(model) * n;
                 gl_Position = {FROM_BLOCK.format(1)} * {FROM_BLOCK.format(5)} * model * vec4(p, 1);"""
SKIN = "mat4 skin = weights.x * bones[0] + weights.y * bones[1]; p = (skin * vec4(p, 1)).xyz;"
SHEAR = "p.z += 0.5 * p.x; n = normalize(n - vec3(0.5 * dot(n, vec3(0, 0, 1)), 0, 0));"
WAVE = "p.z += 0.2 * sin(3.0 * p.x);"
SLOPE = "n = vec3(-0.6 * cos(3.0 * p.x), 0, 1);"
LAMP, SUN = "colour = vec4(lamp(n))", "colour = vec4(sun(n))"
BLINN = "colour = vec4(dot(n, normalize(v + vec3(0.6, 0.8, 0))))"
BRUSHED = """vec3 t = normalize(cross(n, dFdx(a))), h = normalize(v + vec3(0.6, 0.8, 0));
             colour = vec4(sun(n) + sun(t) + dot(t, v) + dot(t, h) + lamp(t))"""
MARCHED = """vec3 at = a; for (int i = 0; i < 8; i++) at -= v * (length(at - vec3(0.3, 0, 0)) - 0.5);
             colour = vec4(sun(normalize(at - vec3(0.3, 0, 0))))"""
FACED = "colour = vec4(lamp(faceforward(n, vec3(0, 0, 1), -n)))"
MATCAP = "vec3 x = normalize(vec3(v.z, 0, -v.x)); colour = vec4(dot(x, n), dot(cross(v, x), n), 0, 1)"
HIGH_LAMP = "colour = vec4(dot(n, normalize(vec3(0, 0, 20) - c)))"
UNIFORMS = {
    "m0": PROJECTION,
    "m1": VIEW,
    "m2": RIGID,
    "n0": VIEW[:3, :3],
    "eye": np.linalg.inv(VIEW)[:3, 3],
    "bones": np.hstack([np.eye(4)] * 2),
    "block": np.hstack([np.ones((4, 1)), PROJECTION, VIEW, RIGID]),
}


def changed(mesh, **changes):
    attributes, indices = mesh
    return {**attributes, **{name: change(attributes) for name, change in changes.items()}}, indices


def turned(mesh, degrees, where=lambda p: np.ones(len(p), bool)):
    rotation = turn(0, np.radians(degrees))[:3, :3]
    return changed(
        mesh, normal=lambda m: np.where(where(m["position"])[:, None], m["normal"] @ rotation.T, m["normal"])
    )


def in_a_twentieth(points):
    return np.hypot(points[:, 0], points[:, 1]) < 0.5


def raised(mesh, height):
    return changed(mesh, position=lambda m: m["position"] + np.outer(height(*m["position"].T[:2]), [0, 0, 1]))


def ribbon(share):
    def point(u, v):
        slope = share * 1.2 * np.cos(12 * u)
        return (4 * u - 2, v / 2, 0.4 * np.sin(12 * u)), np.array([-slope, 0 * u, 0 * u + 1]) / np.hypot(slope, 1)

    return grid(point, 64, 1)


def open_cone(slope):
    """A single strip, with the normals of a cone of this slope."""

    def point(u, v):
        x, y = np.cos(2 * np.pi * u), np.sin(2 * np.pi * u)
        return ((1 - v / 4) * x, (1 - v / 4) * y, v), np.array([x, y, slope + 0 * u]) / np.hypot(1, slope)

    return grid(point, 24, 1)


def with_skirt(drop):
    attributes, indices = plane()
    rim = np.abs(attributes["position"][:, :2]).max(1) > 1.9
    attributes["position"] = np.clip(attributes["position"], -11 / 6, 11 / 6) - np.outer(rim, [0, 0, drop])
    return attributes, indices


def cards(slope, count=12):
    """Loose quads that face all round, at this slope, with upward normals."""
    corners = np.array([[0, 0, 0, 1], [0.3, 0, 0, 1], [0.3, 0, -0.3, 1], [0, 0, -0.3, 1]])
    placed = [(corners @ (turn(1, i) @ turn(0, np.radians(slope))).T)[:, :3] + [i / 3, 0, 0] for i in range(count)]
    indices = (4 * np.arange(count)[:, None] + [0, 1, 2, 0, 2, 3]).ravel()
    return {"position": np.vstack(placed), "normal": np.tile([0, 1, 0], (4 * count, 1))}, indices


def inside_out():
    attributes, indices = sphere()
    return {**attributes, "normal": -attributes["normal"]}, indices[::-1]


def skinned():
    return changed(plane(), weights=lambda m: np.column_stack([m["uv"][:, 0], 1 - m["uv"][:, 0], 0 * m["uv"]]))


def bare(mesh):
    return {"position": mesh[0]["position"]}, mesh[1]


def case(want, mesh, vertex=USUAL, light=LAMP, **more):
    return want, mesh, vertex, light, more


def ribs(uv):
    return 1 + np.outer(0.08 * np.cos(12 * np.pi * uv[:, 0]), [1, 1, 0])


def reversed_patch(m):
    return np.where(in_a_twentieth(m["position"])[:, None], -m["normal"], m["normal"])


# What each must come to: a status, a cause, "warning", or "skipped".
CASES = {
    "stored": case("pass", sphere()),
    "hill-left-flat": case("stale", raised(plane(48), lambda x, y: 0.3 * np.exp(-12 * (x * x + y * y)))),
    "ribbon": case("pass", ribbon(1)),
    "ribbon-left-flat": case("stale", ribbon(0)),
    "ribbon-too-steep": case("fail", ribbon(1.5)),
    "open-cone": case("pass", open_cone(1 / 4)),
    "open-cone-left-a-cylinder": case("stale", open_cone(0)),
    "turned-a-little": case("pass", turned(plane(), 2)),
    "turned": case("stale", turned(sphere(), 6)),
    "twentieth-turned": case("stale", turned(plane(48), 6, in_a_twentieth)),
    "twentieth-reversed": case("inverted", changed(plane(48), normal=reversed_patch)),
    "sideways": case("stale", turned(plane(), 90), light=SUN),
    "sideways-shown": case("stale", turned(sphere(), 90), light="colour = vec4(abs(c.x * 0.0 + b), 1)"),
    "long": case("pass", changed(sphere(), normal=lambda m: 3 * m["normal"])),
    "long-as-it-is": case(
        "not-unit", changed(sphere(), normal=lambda m: 3 * m["normal"]), light="colour = vec4(lamp(b))"
    ),
    "grass": case("pass", cards(80), cull=BACK),
    "tiles-left-level": case("stale", cards(30), cull=BACK),
    "skirt": case("pass", with_skirt(0.2)),
    "walls": case("stale", with_skirt(1.5)),
    "inward-with-no-culling": case("inverted", changed(sphere(), normal=lambda m: -m["normal"])),
    "inside-out": case("warning", inside_out(), cull=BACK),
    "inside-out-with-a-hole": case("warning", (inside_out()[0], inside_out()[1][288:])),
    "from-behind": case("warning", changed(plane(), normal=lambda m: -m["normal"])),
    "far-side-with-no-attribute": case("pass", bare(sphere()), "n = position;" + USUAL, cull=FRONT),
    "one-component": case("inconclusive", sphere(), USUAL + "b = vec3(0); d = n.y;", "colour = vec4(d)"),
    "brushed": case("pass", sphere(), light=BRUSHED),
    "brushed-stale": case("stale", plane(), WAVE + USUAL, BRUSHED),
    "constant": case("pass", bare(plane()), "n = vec3(0, 0, 1);" + USUAL, BLINN),
    "constant-leaning": case("fail", bare(plane()), "n = vec3(0.6, 0, 0.8);" + USUAL, BLINN),
    "faceforward": case("pass", bare(plane()), "n = vec3(0, 0, 1);" + USUAL, FACED),
    "clipping-plane": case("skipped", bare(sphere()), USUAL, "colour = vec4(sun(a))"),
    "sheared-and-shown": case("pass", sphere(), SHEAR + USUAL, "colour = vec4(n, 1)"),
    "pumpkin-left-round": case("stale", changed(sphere(), position=lambda m: m["position"] * ribs(m["uv"]))),
    "against-a-sun": case("pass", sphere(), light="colour = vec4(dot(-n, vec3(0.6, -0.8, 0)))"),
    "against-a-lamp": case("pass", sphere(), light="colour = vec4(dot(-n, normalize(a - vec3(3, 4, 5))))"),
    "away-from-a-lamp": case("inverted", sphere(), light="colour = vec4(dot(-n, normalize(vec3(3, 4, 5) - a)))"),
    "negated-and-kept": case("inverted", sphere(), light="n = -n; " + SUN),
    "against-a-sun-stale": case("stale", plane(), WAVE + USUAL, "colour = vec4(dot(-n, vec3(0.6, -0.8, 0)))"),
    "matcap": case("pass", sphere(), light=MATCAP),
    "ambient-cube": case("pass", sphere(), light="colour = vec4(dot(n * n, vec3(0.6, 1, 0.8)))"),
    "hash-of-the-normal": case("pass", sphere(), light="colour = vec4(sun(floor(9.0 * b)) + lamp(n))"),
    "constant-under-a-high-lamp": case("pass", bare(plane()), USUAL + "b = vec3(0, 0, 1);", HIGH_LAMP),
    "sky": case("skipped", bare(sphere()), USUAL, "colour = vec4(pow(sun(v), 8.0))"),
    "marched": case("inconclusive", bare(sphere()), light=MARCHED),
    "second-normal-stale": case(
        "stale", plane(), WAVE + SLOPE + USUAL + "c = mat3(m2) * normal;", "colour = vec4(lamp(n) + sun(normalize(c)))"
    ),
    "view-normal-in-a-world-highlight": case("wrong-space", sphere(), USUAL + "b = mat3(m1) * b;", BLINN),
    "matrices-as-vectors": case("pass", plane(), WAVE + SLOPE + IN_VECTORS, SUN),
    "matrices-as-vectors-stale": case("stale", plane(), WAVE + IN_VECTORS, SUN),
    "y-turned": case("pass", plane(), WAVE + SLOPE + USUAL + "gl_Position.y = -gl_Position.y;", SUN),
    "y-turned-stale": case("stale", plane(), WAVE + USUAL + "gl_Position.y = -gl_Position.y;", SUN),
    "projection-by-hand": case("pass", plane(), WAVE + SLOPE + USUAL + "gl_Position.xy = gl_Position.yx;"),
    "projection-by-hand-stale": case("fail", plane(), WAVE + USUAL + "gl_Position.xy = gl_Position.yx;"),
    "waves-on-a-planet": case(
        "pass",
        plane(),
        WAVE + SLOPE + USUAL + "c = a + vec3(4e5, 1e5, 4e5);",
        "colour = vec4(lamp(n) + dot(normalize(c), v))",
    ),
    "skin-at-rest": case("pass", skinned(), SKIN + "n = mat3(skin) * n;" + USUAL),
    "skin-at-rest-unskinned": case("inconclusive", skinned(), SKIN + USUAL),
    "normal-matrix": case("pass", sphere(), MODEL_VIEW, SUN),
    "normal-matrix-never-set": case("inconclusive", sphere(), MODEL_VIEW, SUN, n0=np.eye(3)),
    "lit-at-vertices": case("pass", sphere(), MODEL_VIEW + GOURAUD, "colour = c.xxxx"),
    "lit-at-vertices-matrix-never-set": case(
        "inconclusive", sphere(), MODEL_VIEW + GOURAUD, "colour = c.xxxx", n0=np.eye(3)
    ),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    capture = Capture(Norma(tmp_path_factory.mktemp("earned")))
    for label, (_, mesh, vertex, light, more) in CASES.items():
        state = {name: value for name, value in more.items() if name not in UNIFORMS}
        uniforms = {name: more.get(name, value) for name, value in UNIFORMS.items()}
        capture.add(
            mesh, "out float d;" + VERTEX % vertex, "in float d;" + FRAGMENT % light, uniforms, label=label, **state
        )
    return capture.judge(status=1)


@pytest.mark.parametrize("label", CASES)
def test_verdict(report, label):
    want, result = CASES[label][0], by_label(report).get(label)
    if want == "skipped":
        assert f"frame/{label}" in [entry["name"] for entry in report["skipped"]]
    elif want in ("pass", "warning"):
        assert result["status"] == "pass"
        assert any("inside-out" in each for each in result["warnings"]) == (want == "warning")
    elif want in ("fail", "inconclusive"):
        assert result["status"] == want
    else:
        assert result["status"] == "fail"
        assert want in [cause["id"] for cause in result["variants"][0]["causes"]]


def test_wrong_stored_normals_are_measured_from_the_triangles(report):
    steepest = np.degrees(np.arctan(1.2))
    assert by_label(report)["ribbon-left-flat"]["variants"][0]["vertex"]["max"] == pytest.approx(steepest, abs=0.5)
    assert by_label(report)["sideways"]["variants"][0]["vertex"]["mean"] == pytest.approx(90, abs=0.01)


def test_no_line_of_the_shader_is_blamed_for_the_mesh(report):
    assert not by_label(report)["turned"].get("suspects")
    assert by_label(report)["brushed-stale"]["suspects"]


@pytest.mark.parametrize("seed", range(3))
def test_a_twentieth_that_is_turned_by_more_than_the_resolution_fails(norma, seed):
    random = np.random.default_rng(seed)
    noise = random.normal(0, 0.03 * seed, (49 * 49, 3))
    rough = changed(
        plane(48), normal=lambda m: (m["normal"] + noise) / np.linalg.norm(m["normal"] + noise, axis=1)[:, None]
    )

    def judge(name, mesh):
        capture = Capture(norma, name)
        capture.add(mesh, VERTEX % USUAL, FRAGMENT % LAMP, UNIFORMS)
        return capture.judge("--images", "none")["results"][0]["variants"][0]

    unchanged = judge("unchanged", rough)
    assert unchanged["status"] == "pass" and 3 < unchanged["resolution"] < 6 + 12 * seed
    assert judge("planted", turned(rough, 1.1 * unchanged["resolution"], in_a_twentieth))["status"] == "fail"


def passing_resolution(norma, mesh, vertex=USUAL, **uniforms):
    capture = Capture(norma)
    capture.add(mesh, VERTEX % vertex, FRAGMENT % LAMP, UNIFORMS | uniforms)
    return capture.judge("--images", "none", status=0)["results"][0]["variants"][0]["resolution"]


def test_the_resolution_covers_a_border_that_is_excused(norma):
    side = turned(plane(12), 20, lambda points: points[:, 1] > 1.9)
    assert 20 < passing_resolution(norma, side) < 25


def test_the_resolution_covers_a_few_points_that_carry_much_of_the_area(norma):
    """One of 625 points has a sixteenth of the area, and is too few to be a group of outliers."""
    steps = np.concatenate([np.linspace(-2, -1, 12), [0], np.linspace(1, 2, 12)])
    attributes, indices = plane()
    attributes["position"][:, :2] = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    assert passing_resolution(norma, turned((attributes, indices), 8, in_a_twentieth)) > 8


def test_the_resolution_covers_what_an_uneven_scale_magnifies(norma):
    vertex = USUAL + "b = transpose(inverse(mat3(m2))) * n;"
    magnified = np.degrees(np.arctan(3 * np.tan(np.radians(5.5))))
    assert passing_resolution(norma, plane(), vertex, m2=np.diag([1, 1, 3, 1])) == pytest.approx(magnified, rel=0.05)


def test_the_table_gives_a_resolution_that_is_well_above_the_tolerance(norma):
    capture = Capture(norma)
    capture.add(plane(), VERTEX % USUAL, FRAGMENT % LAMP, UNIFORMS)
    table = norma.run("check", capture.save(), "--images", "none").stdout
    assert "resolution" in table and " 5.5°" in table
    assert "resolution" not in norma.run("check", capture.save(), "--images", "none", "--tolerance", "5").stdout


def test_the_axis_of_a_blur_is_no_normal(norma):
    vertex = """in vec3 position; uniform mat4 projectionMatrix, modelViewMatrix; out vec3 ray;
        void main() { ray = position; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }"""
    fragment = """in vec3 ray; uniform samplerCube sky; out vec4 colour;
        void main() {
            vec3 axis = normalize(cross(vec3(0.1, 1, 0), ray));
            colour = texture(sky, 0.9 * ray + 0.4 * cross(axis, ray) + 0.1 * axis * dot(axis, ray));
        }"""
    attributes, indices = sphere()
    capture = Capture(norma)
    matrices = {"projectionMatrix": PROJECTION, "modelViewMatrix": np.eye(4)}
    capture.add(({"position": attributes["position"]}, indices), vertex, fragment, matrices)
    assert not capture.judge()["results"]
