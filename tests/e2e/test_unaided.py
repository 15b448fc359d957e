"""A verdict with no flags: roles, guessed values, the shape, and what happens when a guess could decide."""

import json
import shlex

import pytest

SMALL = ["--set", "image.size=[32,32]"]
PROJECT = "gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);"


def check(norma, source, *flags, name="a.vert"):
    norma.write(name, source)
    return norma.report("check", name, *SMALL, *flags, status=None)["results"][0]


def three(body, declarations=""):
    return f"""{declarations}
        varying vec3 vNormal;
        void main() {{ vec3 p = position, n = normal; {body} vNormal = normalMatrix * n; {PROJECT} }}"""


def causes(result, pose=0):
    return [cause["id"] for cause in result["variants"][pose]["causes"]]


def reason(result):
    return next(variant["message"] for variant in result["variants"] if "message" in variant)


NAMELESS = """#version 330
    in vec3 a, b, c; in vec2 d;
    uniform mat4 m1, m2, m3; uniform mat3 m4; uniform vec3 e; uniform float f, g;
    out vec3 o1, o2, o3, o4;
    void main() {
        vec3 p = c + b * f * sin(g * d.x), n = normalize(b - vec3(0.5 * f * g * cos(g * d.x), 0, 0));
        vec4 w = m2 * vec4(p, 1);
        o1 = w.xyz; o2 = normalize(e - w.xyz); o3 = NORMAL; o4 = a;
        gl_Position = m3 * m1 * w;
    }"""


@pytest.mark.parametrize(
    ("normal", "space", "cause"),
    [
        ("m4 * n", "view", None),
        ("mat3(m1) * m4 * n", "view", None),
        ("transpose(inverse(mat3(m2))) * n", "world", None),
        ("m4 * n * mat3(m1)", "world", None),
        ("mat3(m2) * n", "world", "world-matrix"),
        ("m4 * b", "view", "stale"),
    ],
)
def test_roles_are_found_with_no_help_from_names(norma, normal, space, cause):
    result = check(norma, NAMELESS.replace("NORMAL", normal))
    assumed = result["assumed"]
    roles = {"c": "position", "b": "normal", "d": "uv", "m2": "modelMatrix", "m1": "viewMatrix"}
    assert roles.items() <= assumed["bind"].items()
    assert (assumed["normal"], assumed["space"], set(assumed["uniforms"])) == ("o3", space, {"f", "g"})
    assert (result["status"], causes(result, 1)) == (("fail", [cause]) if cause else ("pass", []))


def test_the_command_repeats_the_run_with_no_guess(norma):
    first = check(norma, NAMELESS.replace("NORMAL", "m4 * b"), name="it's here.vert")
    words = shlex.split(first["command"])
    again = norma.report(*words[1:], status=1)["results"][0]
    assert "assumed" not in again and again["command"] == first["command"]
    assert [variant["vertex"] for variant in again["variants"]] == [variant["vertex"] for variant in first["variants"]]


def test_a_flag_wins_over_a_guess(norma):
    result = check(norma, NAMELESS.replace("NORMAL", "m4 * n"), "-u", "f=0.1", "--space", "world", "--shape", "plane")
    assert set(result["assumed"]) == {"normal", "bind", "uniforms"} and set(result["assumed"]["uniforms"]) == {"g"}
    assert (result["status"], result["assumed"]["bind"]["m4"]) == ("pass", "worldNormalMatrix")


GERSTNER = """
    struct Wave { vec2 direction; float steepness, wavelength; };
    uniform Wave waves[4]; uniform int waveCount; uniform float time;"""
SWELL = """
    vec3 t = vec3(1, 0, 0), b = vec3(0, 0, 1);
    for (int i = 0; i < waveCount; i++) {
        vec2 d = waves[i].direction;
        float k = 6.2832 / waves[i].wavelength, s = waves[i].steepness, f = k * dot(d, position.xz) - time;
        p += s / k * vec3(d.x * cos(f), sin(f), d.y * cos(f));
        vec3 rate = s * vec3(-d.x * sin(f), cos(f), -d.y * sin(f));
        t += d.x * rate; b += d.y * rate;
    }"""
HEIGHTS = "uniform sampler2D map; uniform float lift, e; float h(vec2 at) { return lift * texture2D(map, at).r; }"
DIFFERENCES = "vec2 x = vec2(e, 0), y = x.yx; vec2 s = vec2(h(uv + x) - h(uv - x), h(uv + y) - h(uv - y));"
SURFACES = {
    "gerstner": (GERSTNER, SWELL, "n = cross(b, t);", "ground"),
    "long": ("", "p.y += 3.0 * sin(0.05 * p.z);", "n = vec3(0, 1, -0.15 * cos(0.05 * p.z));", "facing: y, size"),
    "blob": (
        "uniform float u;",
        "float r = 1.0 + u * n.y * n.y; p *= r;",
        "n -= 2.0 * u * n.y / r * (vec3(0, 1, 0) - n.y * n);",
        "sphere",
    ),
    "radial": (
        "vec3 f(vec3 q) { return normalize(q) * (1.0 + 0.2 * sin(3.0 * q.z + q.y)); }",
        "p = f(p);",
        "vec3 t = 0.002 * tangent.xyz; n = cross(f(position + t) - p, f(position + cross(n, t)) - p);",
        "sphere",
    ),
    "heights": (HEIGHTS, "p.z += h(uv);", DIFFERENCES + "n = vec3(-s, 4.0 * e);", ""),
    "differences": (
        "#include <norma/noise>\nuniform float a, k; float h(vec2 at) { return a * fbm(k * at, 4); }",
        "p.y = h(p.xz);",
        "n = vec3(p.y - h(p.xz + vec2(0.05, 0)), 0.05, p.y - h(p.xz + vec2(0, 0.05)));",
        "",
    ),
    "switched": (
        "uniform bool on;",
        "if (on) p.z += 0.2 * sin(3.0 * p.x);",
        "if (on) n.x = -0.6 * cos(3.0 * p.x);",
        "",
    ),
}


@pytest.mark.parametrize("name", SURFACES)
def test_the_shape_and_values_show_a_stale_normal_and_spare_a_right_one(norma, name):
    declarations, moving, lighting, shape = SURFACES[name]
    right = check(norma, three(moving + lighting, declarations))
    stale = check(norma, three(moving, declarations))
    assert (right["status"], stale["status"], causes(stale)) == ("pass", "fail", ["stale"])
    assert shape in stale["assumed"].get("shape", "") and stale["variants"][0]["vertex"]["max"] > 5


@pytest.mark.parametrize(
    ("declarations", "body"),
    [
        ("uniform float a;", "p.z += a * sin(3.0 * p.x); n.x = -3.0 * cos(3.0 * p.x);"),
        ("uniform float time = 0.0;", "p.z += 0.2 * sin(3.0 * p.x + time); n.x = -0.6 * cos(3.0 * p.x);"),
        ("uniform float time;", "p.z += 0.2 * sin(3.0 * p.x); n.x = -0.6 * cos(3.0 * p.x + time);"),
        ("uniform int mode;", "p.z += 0.2 * sin(3.0 * p.x); n.x = -0.6 * cos(3.0 * p.x); if (mode == 1) p.z *= 2.0;"),
        (
            "uniform float e;",
            "p.z += 0.2 * sin(3.0 * p.x); n = vec3(0.2 * (sin(3.0 * (p.x + e)) - sin(3.0 * p.x)), 0, e);",
        ),
    ],
)
def test_no_lucky_value_hides_a_fault(norma, declarations, body):
    assert check(norma, three(body, declarations), "--poses", "identity")["status"] == "fail"


def test_values_that_the_file_gives_are_used(norma):
    body = "p.z += a * sin(k.x * p.x); n.x = -3.0 * a * cos(3.0 * p.x);"
    material = "new ShaderMaterial({uniforms: {k: {value: new THREE.Vector2(K, 0)}}, vertexShader: `%s`});"
    result = check(
        norma, "const K = 3;" + material % three(body, "uniform float a = 0.2; uniform vec2 k;"), name="a.js"
    )
    assert result["status"] == "pass" and "assumed" not in result


LIT = """#version 330
    in vec3 aPos, aNormal; uniform mat4 %s; out vec3 N;
    void main() { %s }"""
UNDECIDED = {
    "--space object": LIT % ("model, camera", "N = aNormal; gl_Position = camera * model * vec4(aPos, 1);"),
    "--bind q=": LIT % ("mvp, q", "N = mat3(q) * aNormal; gl_Position = mvp * vec4(aPos, 1);"),
    "--shape sphere": "attribute vec4 position; uniform mat4 m; varying vec3 n;"
    "void main() { n = normalize(position.xyz); gl_Position = m * position; }",
    "-u gain=": three("p.z += 0.2 * sin(3.0 * p.x); n.x = -gain * cos(3.0 * p.x);", "uniform float gain;"),
    "attributes.lift=": three("p *= 1.0 + lift;", "attribute float lift;"),
    "size: 10": three("p.y += sin(6.0 * uv.x); n = vec3(-0.6 * cos(6.0 * uv.x), 1, 0);"),
}


@pytest.mark.parametrize("flag", UNDECIDED)
def test_a_guess_that_decides_the_verdict_is_inconclusive(norma, flag):
    result = check(norma, UNDECIDED[flag])
    assert result["status"] == "inconclusive" and flag in reason(result)
    assert "patch" not in result


def test_the_released_defaults_hold(norma):
    result = check(norma, three("").replace("normalMatrix * n", "worldNormalMatrix * n"))
    assert result["status"] == "fail" and "assumed" not in result and "--space world" in result["notes"][-1]


@pytest.mark.parametrize(
    ("normal", "status"), [("transpose(inverse(mat3(skin))) * n", "pass"), ("mat3(skin) * n", "fail"), ("n", "fail")]
)
def test_bones_are_turned_and_stretched(norma, normal, status):
    declarations = "attribute vec4 joints, weights; uniform mat4 bones[24];"
    skin = "mat4 skin = weights.x * bones[int(joints.x)] + weights.y * bones[int(joints.y)];"
    assert check(norma, three(f"{skin} p = (skin * vec4(p, 1)).xyz; n = {normal};", declarations))["status"] == status


@pytest.mark.parametrize(("matrix", "status"), [("transpose(inverse(mat3(skin)))", "pass"), ("mat3(skin)", "fail")])
def test_bones_may_be_an_array_of_structs(norma, matrix, status):
    declarations = "attribute float joint; struct Bone { mat4 world; }; uniform Bone bones[8];"
    body = f"mat4 skin = bones[int(joint)].world; p = (skin * vec4(p, 1)).xyz; n = {matrix} * n;"
    assert check(norma, three(body, declarations))["status"] == status


def test_a_shader_with_no_normal_names_its_outputs(norma):
    norma.write("a.vert", "varying vec3 vWhere; void main() { vec3 p = vWhere = position;" + PROJECT + "}")
    message = norma.run("check", "a.vert", status=2).stderr
    assert "vWhere" in message and "--normal" in message


def test_a_folder_with_no_scene_checks_its_vertex_shaders(norma):
    unlit = "void main() { vec3 p = position;" + PROJECT + "}"
    for name in ("app/sea.vert", "app/node_modules/x/other.vert"):
        norma.write(name, three(""))
    norma.write("app/sky.glsl", unlit)
    norma.write("app/noise.glsl", "float noise(vec2 p) { return p.x; }")
    norma.write("app/src/all.ts", f"const rock: string = `{three('')}`, flat = `{unlit}`;")
    report = norma.report("check", "app", *SMALL)
    assert [result["name"] for result in report["results"]] == ["sea", "src/all/rock"]
    assert [entry["name"] for entry in report["skipped"]] == ["sky", "src/all/flat"]
    assert "--entry rock" in report["results"][1]["command"]
    norma.write("app/scene.yaml", json.dumps({"objects": [{"shape": "sphere"}]}))
    assert [result["name"] for result in norma.report("check", "app", *SMALL)["results"]] == ["scene"]


def test_derive_follows_the_up_axis(norma):
    norma.write("sea.glsl", "vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + vec3(0, 0.2 * sin(3.0 * p.z), 0); }")
    norma.write("exact.glsl", norma.run("derive", "sea.glsl").stdout)
    body = "n = displacedNormal(p, n, uv); p = displace(p, normal, uv);"
    assert check(norma, three(body, '#include "sea.glsl"\n#include "exact.glsl"\n'))["status"] == "pass"


def test_an_instance_s_place_is_not_taken_for_the_position(norma):
    text = """attribute vec3 iPos, aPos;
varying vec3 vNormal;
void main() {
    vec3 p = 3.0 * vec3(aPos.xy, 0.1 * sin(3.0 * aPos.x)) + iPos;
    vNormal = normalMatrix * vec3(0.0, 0.0, 1.0);"""
    result = check(norma, text + PROJECT + "}")
    assert "aPos=position" in result["command"] and result["status"] == "fail"


@pytest.mark.parametrize(("normal", "status"), [("vec3(0, 0, 1)", "inconclusive"), ("vec3(1, 0, 0)", "fail")])
def test_a_leaf_may_sway_in_its_own_plane(norma, normal, status):
    assert check(norma, three(f"p.x += 0.2 * sin(3.0 * p.y); n = {normal};"))["status"] == status


@pytest.mark.parametrize(("slopes", "status"), [("-s.x, 10.0, -s.y", "inconclusive"), ("s.x, 10.0, -s.y", "fail")])
def test_v_may_run_either_way_over_a_program_s_own_grid(norma, slopes, status):
    text = f"""#version 330
in vec3 aPos; in vec2 aUV; uniform mat4 mvp; uniform mat3 normalMatrix; out vec3 Normal;
void main() {{
    vec2 s = 1.5 * cos(5.0 * aUV);
    Normal = normalMatrix * vec3({slopes});
    gl_Position = mvp * vec4(aPos.x, 0.3 * (sin(5.0 * aUV.x) + sin(5.0 * aUV.y)), aPos.z, 1.0);
}}"""
    assert check(norma, text)["status"] == status


@pytest.mark.parametrize("step", ["0.001", "0.1"])
def test_a_blob_that_is_right_only_on_a_plane_does_not_pass(norma, step):
    lump = """attribute vec4 tangent; uniform float frequency, strength;
        vec3 moved(vec3 p) {
            vec3 q = frequency * p;
            return p + strength * (sin(q.x + 1.0) * sin(q.y + 2.0) + sin(q.z + q.x)) * normal;
        }"""
    body = f"""vec3 a = p + {step} * tangent.xyz, b = p + {step} * cross(normal, tangent.xyz);
        p = moved(p); n = cross(moved(a) - p, moved(b) - p);"""
    result = check(norma, three(body, lump))
    assert result["status"] == "inconclusive" and "sphere" in reason(result)


HEIGHT_MAP = """#version 330
in vec3 aPos; uniform mat4 mvp; uniform mat3 normalMatrix; out vec3 Normal;
uniform sampler2D heights; uniform int %s; uniform float cell, rise;
void main() {
    float du = 1.0 / float(%s);
    vec2 at = aPos.xz * du / cell + 0.5;
    float x = texture(heights, at - vec2(du, 0)).r - texture(heights, at + vec2(du, 0)).r;
    float z = texture(heights, at - vec2(0, du)).r - texture(heights, at + vec2(0, du)).r;
    Normal = normalMatrix * vec3(%s * rise, 2.0 * cell, z * rise);
    gl_Position = mvp * vec4(aPos.x, rise * texture(heights, at).r, aPos.z, 1.0);
}"""


@pytest.mark.parametrize(("slope", "status"), [("x", "pass"), ("-x", "fail")])
def test_an_integer_that_counts_texels_is_given_a_texture_s_size(norma, slope, status):
    assert check(norma, HEIGHT_MAP % ("gridSize", "gridSize", slope))["status"] == status


def test_a_patch_fits_no_number_to_a_guessed_integer(norma):
    assert "exactNormal()" in check(norma, HEIGHT_MAP % ("k", "k", "x"))["diff"]
