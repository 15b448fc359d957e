"""Ordinary ways of lighting, each with a right twin and a wrong one; and patches that keep what was right."""

import numpy as np
import pytest
from captures import BACK, FLOAT, PROJECTION, RIGID, STRETCHED, VIEW, Capture, grid, move, plane, sphere, turn

VERTEX = """
in vec3 position, normal; in mat4 instance;
uniform mat4 projection, view, model, modelView; uniform mat3 worldInverseTranspose;
out vec3 a, b, c; out float d;
void main() {
    vec3 p = position, n = normal;
    %s
}
"""
FRAGMENT = """
in vec3 a, b, c; in float d; uniform vec3 eye; uniform mat4 view; out vec4 colour;
uniform samplerCube sky; uniform sampler2D matcap;
const vec3 sun = vec3(0.48, 0.64, 0.6);
void main() {
    vec3 n = normalize(b), v = normalize(eye - a), l = normalize(vec3(3, 4, 5) - a);
    %s;
}
"""
USUAL = """
    a = (model * vec4(p, 1)).xyz;
    b = worldInverseTranspose * n;
    gl_Position = projection * view * model * vec4(p, 1);
"""
WAVE, SLOPE = "p.z += 0.2 * sin(3.0 * p.x);", "n = normalize(vec3(-0.6 * cos(3.0 * p.x), 0, 1));"
LAMP, SUN = "colour = vec4(max(dot(n, l), 0.0))", "colour = vec4(max(dot(n, sun), 0.0))"
BLINN = "colour = vec4(max(dot(n, l), 0.0) + pow(max(dot(%s, normalize(l + v)), 0.0), 32.0))"
INSTANCED = "p = (instance * vec4(p, 1)).xyz;\n"
BALL, SHEET = sphere(), plane()
NORMALS, X = BALL[0]["normal"], SHEET[0]["position"][:, 0]
WAVE_NORMALS = np.stack([-0.6 * np.cos(3 * X), 0 * X, 1 + 0 * X], 1)


def normal_matrix(matrix):
    return np.linalg.inv(matrix[:3, :3]).T


def degrees(u, v):
    cosine = (u * v).sum(-1) / np.linalg.norm(u, axis=-1) / np.linalg.norm(v, axis=-1)
    return np.degrees(np.arccos(np.clip(cosine, -1, 1))).mean()


def bare(mesh):
    return {"position": mesh[0]["position"]}, mesh[1]


def judge(norma, mesh, vertex, light, model=RIGID, instances=(), fix=False, **state):
    """The status, "skipped" or "warned". With `fix`, the vertex shader's body as `--fix` leaves it."""
    capture = Capture(norma, f"frame{len(list(norma.folder.glob('frame*')))}")
    uniforms = {"projection": PROJECTION, "view": VIEW, "model": model, "modelView": VIEW @ model}
    uniforms |= {"worldInverseTranspose": normal_matrix(model), "eye": np.linalg.inv(VIEW)[:3, 3]}
    uniforms = {name: value for name, value in uniforms.items() if name in vertex + light + "eye"}
    textures = {"sky": {"target": 0x8513}, "matcap": capture.texture(np.random.default_rng(1).random((8, 8, 4)))}
    draw = capture.add(mesh, VERTEX % vertex, FRAGMENT % light, uniforms, textures=textures, **state)
    if len(instances):
        draw["instances"] = len(instances)
        draw["attributes"]["instance"] = [
            {"data": capture.store(np.array(instances, "<f4")[:, :, k]), "size": 4, "type": FLOAT, "divisor": 1}
            for k in range(4)
        ]
    if fix:
        file = norma.write("mesh.vert", ("#version 330\n" + VERTEX % vertex).encode())
        capture.judge("--fix")
        return file.read_text().split("void main() {\n")[1].rstrip()[:-1].join("{}")
    results = capture.judge()["results"]
    if not results:
        return "skipped"
    return "warned" if any("inside-out" in warning for warning in results[0]["warnings"]) else results[0]["status"]


NOT_PASSED = ("fail", "inconclusive")


@pytest.mark.parametrize("light", [LAMP, BLINN % "n", "colour = vec4(n, 1)"], ids=["lamp", "blinn", "g-buffer"])
@pytest.mark.parametrize("fault", ["zeros", "not-enabled", "never-written"])
def test_a_missing_normal_is_not_unlit(norma, fault, light):
    model = move(2, 0, 0) @ RIGID
    assert judge(norma, BALL, USUAL, light, model) == "pass"
    mesh, vertex = {
        "zeros": (({**BALL[0], "normal": 0 * NORMALS}, BALL[1]), USUAL),
        "not-enabled": (bare(BALL), USUAL),
        "never-written": (BALL, USUAL.replace("b = worldInverseTranspose * n;", "")),
    }[fault]
    assert judge(norma, mesh, vertex, light, model) in NOT_PASSED


@pytest.mark.parametrize(
    "light, status",
    [
        ("n = normalize(vec4(n, 1)).xyz;" + LAMP, "fail"),
        ("n = normalize(vec4(n, 0)).xyz;" + LAMP, "pass"),
        ("colour = vec4(dot(3.0 * b, l) / length(3.0 * b) + pow(dot(n, normalize(l + v)), 9.0))", "pass"),
        ("vec3 m = 3.0 * b; colour = vec4(dot(m, l) + pow(dot(normalize(m), normalize(l + v)), 9.0))", "fail"),
        ("vec3 m = 3.0 * b; colour = vec4(dot(m, l) + pow(dot(m / length(m), normalize(l + v)), 9.0))", "fail"),
    ],
    ids=["w-of-one", "w-of-zero", "divided-afterwards", "normalised-for-the-highlight-only", "by-hand"],
)
def test_a_normal_meets_its_light_at_unit_length(norma, light, status):
    assert judge(norma, BALL, USUAL, light) == status


def test_a_position_is_the_normal_only_round_the_origin(norma):
    assert judge(norma, bare(BALL), USUAL + "b = a;", LAMP, turn(0, 0.5)) == "pass"
    assert judge(norma, bare(BALL), USUAL + "b = a;", LAMP, move(2, 0, 0) @ RIGID) in NOT_PASSED


def test_a_patch_for_w_of_one_keeps_the_matrix(norma):
    wrong = "b = (modelView * vec4(n, 1.0)).xyz;\n gl_Position = projection * modelView * vec4(p, 1.0);"
    assert judge(norma, BALL, wrong.replace("n, 1.0", "n, 0.0"), SUN) == "pass"
    assert judge(norma, BALL, wrong, SUN) == "fail"
    assert degrees(NORMALS, NORMALS @ (VIEW @ RIGID)[:3, :3].T) > 50
    assert judge(norma, BALL, wrong, SUN, fix=True).count("modelView") == 2


@pytest.mark.parametrize("fault", ["instance", "ripple"])
def test_a_patch_keeps_the_normal_matrix(norma, fault):
    vertex, instances = {
        "instance": (INSTANCED + USUAL, [move(i - 1, 0, 0) @ turn(0, i + 0.3) @ turn(1, 0.4 * i) for i in range(3)]),
        "ripple": ("p += 0.1 * n * sin(5.0 * p.y);" + USUAL, ()),
    }[fault]
    patched = judge(norma, BALL, vertex, LAMP, instances=instances, fix=True)
    assert judge(norma, BALL, patched, LAMP, RIGID, instances) == "pass"
    assert degrees(NORMALS @ STRETCHED[:3, :3].T, NORMALS @ normal_matrix(STRETCHED).T) > 30
    assert judge(norma, BALL, patched, LAMP, STRETCHED, instances) == "pass", patched


@pytest.mark.parametrize("wrong", ["n * mat3(view)", "(view * vec4(n, 1)).xyz", "n.xzy"])
def test_a_g_buffer_is_judged_by_the_normal_that_it_stores(norma, wrong):
    light = "colour = vec4(normalize(%s) * 0.5 + 0.5, 1)"
    assert judge(norma, BALL, USUAL, light % "mat3(view) * n") == "pass"
    turn_by = VIEW[:3, :3]
    for stored in NORMALS @ turn_by, NORMALS @ turn_by.T + VIEW[:3, 3], NORMALS[:, [0, 2, 1]]:
        assert min(degrees(stored, NORMALS), degrees(stored, NORMALS @ turn_by.T)) > 20  # in world or in view space
    assert judge(norma, BALL, USUAL, light % wrong) in NOT_PASSED


def test_a_right_normal_is_not_blamed_for_an_earlier_step(norma):
    vertex = WAVE + SLOPE + USUAL + "d = %s.y * 0.5 + 0.5;"
    assert judge(norma, SHEET, vertex % "normalize(b)", "colour = vec4(d)") == "pass"
    assert judge(norma, SHEET, vertex % "b", "colour = vec4(d)") != "fail"


@pytest.mark.parametrize("use", ["highlight", "reflection"])
def test_a_right_normal_does_not_hide_a_wrong_one(norma, use):
    light = {
        "highlight": BLINN % "normalize(%s)",
        "reflection": "colour = vec4(dot(n, l)) + texture(sky, reflect(-v, normalize(%s)))",
    }[use]
    right, wrong = "b", "mat3(view) * n"
    vertex = WAVE + SLOPE + USUAL
    assert judge(norma, SHEET, vertex, light % right) == "pass"
    in_world = WAVE_NORMALS @ RIGID[:3, :3].T
    assert degrees(in_world @ VIEW[:3, :3].T, in_world) > 20
    assert judge(norma, SHEET, vertex, light % wrong) in NOT_PASSED


@pytest.mark.parametrize("shade", ["d = mix(0.2, 0.9, b.y * 0.5 + 0.5);", "d = abs(b.z);"], ids=["sky", "headlight"])
def test_a_stale_normal_that_shades_at_the_vertices_is_not_unlit(norma, shade):
    assert judge(norma, SHEET, WAVE + USUAL + shade.replace("b.", "normalize(b)."), "colour = vec4(d)") == "fail"
    assert degrees(WAVE_NORMALS, np.array([0, 0, 1])) > 20
    assert judge(norma, SHEET, WAVE + USUAL + shade, "colour = vec4(d)") in NOT_PASSED


def test_a_backward_slope_that_is_never_normalised_is_not_unlit(norma):
    vertex = WAVE + "n = vec3(0.6 * cos(3.0 * p.x), 0, 1);" + USUAL
    assert judge(norma, bare(SHEET), vertex, LAMP) == "fail"
    assert degrees(WAVE_NORMALS, WAVE_NORMALS * [-1, 1, 1]) > 40
    assert judge(norma, bare(SHEET), vertex, "colour = vec4(max(dot(b, l), 0.0))") in NOT_PASSED


def test_a_back_face_that_is_seen_is_judged(norma):
    behind, vertex = turn(1, 2.6), WAVE + SLOPE + USUAL
    assert (np.linalg.inv(VIEW @ behind)[:3, 3])[2] < -5  # the eye is behind the sheet
    assert judge(norma, SHEET, vertex, "if (!gl_FrontFacing) n = -n;" + LAMP, behind) == "pass"
    in_world = WAVE_NORMALS @ behind[:3, :3].T
    assert min(degrees(in_world * [1, 1, -1], side * in_world) for side in (1, -1)) > 50
    assert judge(norma, SHEET, vertex, "if (!gl_FrontFacing) n.z = -n.z;" + LAMP, behind) in NOT_PASSED


@pytest.mark.parametrize("cull", [0, BACK])
@pytest.mark.parametrize("turning", ["n = faceforward(n, -v, n);", "if (dot(n, v) < 0.0) n = -n;"])
def test_a_normal_turned_to_the_eye_passes(norma, turning, cull):
    assert judge(norma, BALL, USUAL, "if (!gl_FrontFacing) n = -n;" + LAMP, cull=cull) == "pass"
    assert judge(norma, BALL, USUAL, turning + LAMP, cull=cull) == "pass"


def test_a_mirrored_instance_passes(norma):
    vertex = INSTANCED + "n = mat3(instance) * n;" + USUAL
    placed = [move(2 * i - 2, 0, 0) @ turn(0, i) for i in range(3)]
    assert judge(norma, BALL, vertex, LAMP, instances=placed) == "pass"
    placed[1] = placed[1] @ np.diag([-1, 1, 1, 1])  # on a ball, mat3(instance) * n is still the way out
    assert judge(norma, BALL, vertex, LAMP, instances=placed) == "pass"


@pytest.mark.parametrize("ambient", ["texture(sky, normalize(c))", "vec4(0.5 * normalize(c).y + 0.5)"])
def test_a_second_normal_that_meets_no_light_is_judged(norma, ambient):
    light = f"{LAMP} + {ambient}"
    assert judge(norma, SHEET, WAVE + SLOPE + USUAL + "c = b;", light) == "pass"
    assert judge(norma, SHEET, WAVE + SLOPE + USUAL + "c = worldInverseTranspose * normal;", light) == "inconclusive"


def test_a_second_normal_that_may_only_lay_out_colours_is_not_patched(norma):
    vertex = WAVE + SLOPE + USUAL + "c = mat3(model) * normal;"
    assert vertex in judge(norma, SHEET, vertex, f"{LAMP} * texture(sky, c)", fix=True)


@pytest.mark.parametrize(
    "second, use",
    [
        ("normal", "texture(sky, c)"),
        ("worldInverseTranspose * normal", "texture(sky, a + 0.1 * c)"),
        ("mat3(0.8, 0.6, 0, -0.6, 0.8, 0, 0, 0, 1) * b", "texture(sky, c)"),
    ],
    ids=["a planet's colours", "a shadow's offset", "a turned sky"],
)
def test_a_second_normal_that_is_meant_to_differ_passes(norma, second, use):
    assert judge(norma, SHEET, WAVE + SLOPE + USUAL + f"c = {second};", f"{LAMP} * {use}") == "pass"


@pytest.mark.parametrize("wrong", ["n * mat3(view)", "normalize((view * vec4(n, 1)).xyz)"])
def test_a_matcap_is_judged_by_the_normal_that_reads_it(norma, wrong):
    light = "colour = texture(matcap, 0.5 * (%s).xy + 0.5)"
    assert judge(norma, BALL, USUAL, light % "mat3(view) * n") == "pass"
    assert judge(norma, BALL, USUAL, light % wrong) == "fail"


def test_a_matcap_that_is_read_by_part_of_a_normal_is_not_unlit(norma):
    assert judge(norma, BALL, USUAL + "c.xy = 0.5 * n.xy + 0.5;", "colour = texture(matcap, c.xy)") in NOT_PASSED


def test_a_formula_that_shades_at_the_vertices_is_judged_in_its_last_form(norma):
    shade, light = USUAL + "d = 0.5 * b.y + 0.5;", "colour = vec4(d)"
    assert judge(norma, bare(SHEET), WAVE + SLOPE + shade, light) == "pass"
    assert judge(norma, bare(SHEET), WAVE + SLOPE + "n.x = -n.x;" + shade, light) == "fail"


def test_a_backward_slope_at_the_pixels_that_is_never_normalised_is_not_unlit(norma):
    light = "n = vec3(0.6 * cos(3.0 * c.x), 0, 1);" + SUN
    assert judge(norma, bare(SHEET), WAVE + USUAL + "c = p;", light, model=np.eye(4)) == "fail"


def test_zero_normals_that_are_never_normalised_are_not_unlit(norma):
    mesh = {**BALL[0], "normal": 0 * NORMALS}, BALL[1]
    assert judge(norma, mesh, USUAL, "colour = vec4(0.2 + max(dot(b, sun), 0.0))") in NOT_PASSED


def test_a_position_that_is_stored_for_a_normal_is_not_unlit(norma):
    stored = "colour = vec4(0.5 * n + 0.5, 1)"
    assert judge(norma, bare(BALL), USUAL + "b = a;", stored, model=move(2, 0, 0) @ RIGID) in NOT_PASSED


@pytest.mark.parametrize("sign, status", [("", "pass"), ("-", "warned")])
def test_packed_normals_that_point_into_a_solid_get_the_warning(norma, sign, status):
    mesh = {**BALL[0], "normal": 0.5 * NORMALS[:, ::-1] + 0.5}, BALL[1]
    assert judge(norma, mesh, f"n = {sign}(2.0 * n.zyx - 1.0);" + USUAL, LAMP) == status


@pytest.mark.parametrize("share, status", [(1.0, "pass"), (0.5, "fail")])
def test_a_normal_that_is_tilted_by_a_product_lights_in_its_last_form(norma, share, status):
    tilt = f"p += sun * 0.4 * dot(p, across); n = normalize(n - {0.4 * share} * dot(n, sun) * across);"
    axes = "const vec3 sun = vec3(0.6, 0.8, 0), across = vec3(0, 0, 1);"
    shade = "d = max(dot(normalize(b), normalize(vec3(3, 4, 5) - a)), 0.0);"
    assert judge(norma, BALL, axes + tilt + USUAL + shade, "colour = vec4(d)") == status


def test_a_quad_whose_corners_move_alike_is_too_coarse_to_blame(norma):
    assert judge(norma, plane(1), "p.z += 0.2 * sin(1.5707963 * p.x);" + USUAL, LAMP) == "inconclusive"
    assert judge(norma, plane(1), "p.z += 0.2 * p.x;" + USUAL, LAMP) == "fail"


def test_the_way_to_a_spotlight_is_no_normal_though_skin_weights_miss_one(norma):
    weights = np.random.default_rng(2).choice([0.984, 1, 1.016], (len(NORMALS), 1))
    weights = weights[np.unique(NORMALS.round(5) + 0, axis=0, return_inverse=True)[1].ravel()]
    skin = """vec4 skinned = weight * vec4(p, 1); if (weight > 2.0) skinned.x += floor(weight);
        a = (modelView * skinned).xyz; b = mat3(modelView) * n; gl_Position = projection * modelView * skinned;"""
    spot = LAMP + " * smoothstep(-0.9, 0.9, dot(l, sun))"
    capture = Capture(norma)
    mesh = {**BALL[0], "weight": weights}, BALL[1]
    uniforms = {"projection": PROJECTION, "modelView": VIEW @ RIGID}
    capture.add(mesh, "in float weight;" + VERTEX % skin, FRAGMENT % spot, uniforms)
    assert capture.judge()["results"][0]["status"] == "pass"


def test_a_normal_that_lights_is_judged_though_a_tilted_copy_lights_too(norma):
    light = """vec3 tilted = normalize(n - 0.6 * dot(n, vec3(0, 1, 0)) * vec3(0, 0, 1));
        colour = vec4(max(dot(n, l), 0.0) + pow(max(dot(tilted, normalize(l + v)), 0.0), 32.0))"""
    assert judge(norma, BALL, USUAL, light, model=np.eye(4)) == "pass"
    assert judge(norma, BALL, "p.y += 0.6 * p.z;" + USUAL, light, model=np.eye(4)) == "fail"


def test_a_formula_that_shades_by_itself_is_not_judged_by_what_is_made_of_it(norma):
    shade = "d = 0.5 * b.y + 0.5 + 0.1 * normalize(normalize(b) + vec3(0, 1, 0)).x;"
    assert judge(norma, bare(SHEET), WAVE + SLOPE + USUAL + shade, "colour = vec4(d)") == "pass"


@pytest.mark.parametrize("cells", [3, 4, 5])
def test_half_a_slope_does_not_pass_on_a_coarse_strip(norma, cells):
    strip = grid(lambda u, v: ((4 * u - 2, v - 0.5, 0 * u), (0 * u, 0 * u, 0 * u + 1)), cells, 1)
    assert judge(norma, strip, WAVE + SLOPE + USUAL, LAMP) == "pass"
    assert judge(norma, strip, WAVE + SLOPE.replace("0.6", "0.3") + USUAL, LAMP) in NOT_PASSED


@pytest.mark.parametrize(
    "normal, light, status",
    [
        ("", "colour = vec4(0); for (int i = 0; i < count; i++) colour += dot(n, l)", "pass"),
        ("b = n;", "colour = vec4(0); for (int i = 0; i < count; i++) colour += dot(n, l)", "fail"),
        ("b = n;", "colour = vec4(dot(normalize(mat3(turns[count]) * b), l))", "inconclusive"),
        ("", "colour = vec4(dot(mat3(turns[count]) * n, l)); turns[0] = mat4(1)", "inconclusive"),
        ("b = -b;", "if (count != 0) n = -n; colour = vec4(max(dot(n, l), 0.0))", "inconclusive"),
        ("b = n;", "colour = vec4(1); if (count == 0) colour *= dot(n, l)", "inconclusive"),
    ],
)
def test_a_storage_buffer_of_the_fragment_shader_is_not_taken_for_zeros(norma, normal, light, status):
    buffer = "#version 430\nlayout(std430, binding = 0) buffer Scene { int count; mat4 turns[]; };"
    uniforms = {"projection": PROJECTION, "view": VIEW, "model": RIGID, "modelView": VIEW @ RIGID}
    uniforms |= {"worldInverseTranspose": normal_matrix(RIGID), "eye": np.linalg.inv(VIEW)[:3, 3]}
    capture = Capture(norma)
    draw = capture.add(BALL, VERTEX % (USUAL + normal), FRAGMENT % light, uniforms)
    draw["fragment"] = capture.store(buffer + FRAGMENT % light)
    assert capture.judge()["results"][0]["status"] == status
