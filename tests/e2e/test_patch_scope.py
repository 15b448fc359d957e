"""A patch holds where its code lives: in its version of GLSL, in its string, and in all that shares its file."""

import json
import os
import subprocess

import pytest
from captures import PROJECTION, STRETCHED, VIEW, Capture, plane, sphere

BALL = """
attribute vec3 aPos, aNormal;
uniform mat4 uModel, uView, uProjection;
varying vec3 vWorldNormal;
void main() {
    vWorldNormal = mat3(uModel) * aNormal;
    gl_Position = uProjection * uView * uModel * vec4(aPos, 1.0);
}
"""
WAVES = """
float height(float x) { return 0.2 * sin(3.0 * x); }
float slope(float x) { return %s0.6 * cos(3.0 * x); }
"""
SEA = """
#include "waves.glsl"
varying vec3 vNormal;
void main() {
    vNormal = normalMatrix * vec3(-slope(position.x), 0.0, 1.0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, height(position.x), 1.0);
}
"""
LAKE = SEA.replace("height(", "-height(")
PLANE = ["--shape", "{type: plane, segments: 24}", "--poses", "skewed", "--set", "image.size=[48, 48]"]


def check(norma, *arguments, status=1):
    return norma.report("check", *arguments, status=status)["results"]


def notes(result):
    return " ".join(result.get("notes", []))


def read(norma, name):
    return (norma.folder / name).read_text()


@pytest.mark.parametrize(
    ("head", "may_invert"),
    [
        ("#version 100", False),
        ("#version 120", False),
        ("", False),
        ("#version 130", False),
        ("#version 150", True),
        ("mat2 other(mat2 m) { return inverse(m); }", True),
    ],
)
def test_a_patch_calls_only_what_its_version_has(norma, head, may_invert):
    norma.write("s.vert", head + BALL)
    [result] = check(norma, "s.vert", "--fix")
    assert ("inverse(" in read(norma, "s.vert").split("void main")[1]) == may_invert
    assert result.get("fixed") or "would not compile as GLSL" in notes(result)


def test_a_captured_shader_is_held_to_its_version(norma):
    vertex = BALL.replace("aPos", "position").replace("aNormal", "normal")
    vertex = vertex.replace("vWorldNormal;", "vWorldNormal, at;").replace(
        "    gl_", "    at = (uModel * vec4(position, 1.0)).xyz;\n    gl_"
    )
    fragment = "precision highp float; varying vec3 vWorldNormal, at;\n"
    fragment += "void main() { gl_FragColor = vec4(dot(normalize(vWorldNormal), normalize(vec3(3, 4, 5) - at))); }"
    norma.write("s.vert", vertex)
    capture = Capture(norma)
    draw = capture.add(sphere(), "", "", {"uProjection": PROJECTION, "uView": VIEW, "uModel": STRETCHED})
    draw.update(vertex=capture.store(vertex), fragment=capture.store(fragment))
    [result] = capture.judge("--fix", status=1)["results"]
    assert result["suspects"][0]["file"] == "s.vert" and "inverse(" not in read(norma, "s.vert")
    assert result.get("fixed") or "would not compile as GLSL ES 1.00" in notes(result)


STALE = [
    "varying vec3 vNormal;",
    "void main() {",
    "  vec3 p = position;",
    "  p.z += 0.2 * sin(3.0 * p.x) * sin(2.0 * p.y);",
    "  vNormal = normalMatrix * normal;",
    "  gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);",
    "}",
]
CONTAINERS = {
    "continued": '"' + "\\n\\\n".join(STALE) + '"',
    "continued with no breaks": "'" + "\\\n".join(STALE) + "'",
    "one line": json.dumps("\n".join(STALE)),
    "array": json.dumps(STALE, indent=2) + ".join('\\n')",
    "sum": " +\n".join(json.dumps(line + "\n") for line in STALE),
    "template": "`" + "\n".join(STALE).replace("vNormal = normalMatrix", "vNormal = ${matrix}") + "`",
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_added_lines_are_written_as_their_string_needs(norma, container):
    norma.write("s.mjs", f"const matrix = 'normalMatrix';\nexport const shader = {CONTAINERS[container]};\n")
    [result] = check(norma, "s.mjs", *PLANE, "--fix")
    assert result["fixed"]
    script = "import('./s.mjs').then((m) => console.log(m.shader))"
    norma.write("s.vert", subprocess.check_output(["node", "-e", script], cwd=norma.folder))
    check(norma, "s.vert", *PLANE, status=0)


def test_a_shared_include_is_left_alone_and_the_users_own_line_is_patched(norma):
    waves = WAVES % "" + "vec3 facing(float x) { return vec3(-slope(x), 0.0, 1.0); }\n"
    norma.write("waves.glsl", waves)
    norma.write("sea.vert", SEA.replace("vec3(-slope(position.x), 0.0, 1.0)", "facing(position.x)"))
    norma.write("pond.vert", read(norma, "sea.vert").replace("height(", "0.5 * height("))
    norma.write("lake.vert", LAKE)
    lake, pond, _ = check(norma, "lake.vert", "pond.vert", "sea.vert", *PLANE, "--fix")
    assert read(norma, "waves.glsl") == waves and lake["fixed"] and "edits" not in lake
    assert "--- waves.glsl" not in pond.get("diff", "")
    assert pond.get("fixed") or ("break" in notes(pond) and not (norma.folder / "out/pond/fix.patch").exists())
    check(norma, "lake.vert", "sea.vert", *PLANE, status=0)


@pytest.mark.parametrize(
    ("other", "is_spared"),
    [
        ("void main() { gl_Position = projectionMatrix * vec4(position + facing(position.x), 1.0); }", True),
        ("varying vec3 a; void main() { a = facing(position.x); gl_Position = vec4(0.0); }", True),
        ("void main() { gl_Position = projectionMatrix * vec4(position.xy, height(position.x), 1.0); }", False),
    ],
)
def test_a_shader_with_no_verdict_computes_what_it_did(norma, other, is_spared):
    waves = WAVES % "" + "vec3 facing(float x) { return vec3(-0.3 * cos(3.0 * x), 0.0, 1.0); }\n"
    norma.write("all/waves.glsl", waves)
    norma.write("all/sea.vert", SEA.replace("vec3(-slope(position.x), 0.0, 1.0)", "facing(position.x)"))
    norma.write("all/shadow.vert", '#include "waves.glsl"\n' + other)
    check(norma, "all", *PLANE, "--fix", status=None)
    assert (read(norma, "all/waves.glsl") == waves) == is_spared


def test_a_shared_include_must_compile_in_each_version_that_uses_it(norma):
    turned = "vec3 turned(mat4 m, vec3 n) { return mat3(m) * n; }\n"
    norma.write("turned.glsl", turned)
    ball = '#include "turned.glsl"' + BALL.replace("mat3(uModel) * aNormal", "turned(uModel, aNormal)")
    norma.write("new.vert", "#version 330\n" + ball)
    norma.write("old.vert", "#version 100\n" + ball)
    check(norma, "new.vert", "old.vert", "--fix")
    assert read(norma, "turned.glsl") == turned and "inverse" not in read(norma, "old.vert")


def test_an_edit_that_does_harm_is_refused_to_each_shader_that_proposes_it(norma):
    turned = "vec3 turned(mat4 m, vec3 n) { return mat3(m) * n; }\n"
    norma.write("turned.glsl", turned)
    ball = '#include "turned.glsl"' + BALL.replace("mat3(uModel) * aNormal", "turned(uModel, aNormal)")
    for name, version in ("a", 330), ("b", 330), ("old", 100):
        norma.write(f"{name}.vert", f"#version {version}\n" + ball)
    results = check(norma, "a.vert", "b.vert", "old.vert", "--fix")
    assert read(norma, "turned.glsl") == turned and results[0].get("fixed") == results[1].get("fixed")


def test_a_patch_that_adds_a_dot_product_is_not_taken_to_move_vertices(norma):
    norma.write(
        "a.vert",
        """varying vec3 vNormal;
void main() {
    vNormal = normalMatrix * normal;
    vec3 p = position + vec3(0.0, 0.0, 0.1 * sin(dot(position.xy, vec2(3.0, 2.0))));
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
}
""",
    )
    assert check(norma, "a.vert", *PLANE, "--fix")[0]["fixed"]


def test_a_fault_that_two_shaders_share_is_mended_once(norma):
    norma.write("waves.glsl", WAVES % "-")
    norma.write("a.vert", SEA)
    norma.write("b.vert", SEA.replace("vec3(-slope(position.x), 0.0, 1.0)", "-vec3(slope(position.x), 0.0, -1.0)"))
    assert all(each["fixed"] for each in check(norma, "a.vert", "b.vert", *PLANE, "--fix"))
    check(norma, "a.vert", "b.vert", *PLANE, status=0)


def test_two_shaders_of_one_script_are_both_fixed(norma):
    wrong = WAVES % "-" + SEA.replace('#include "waves.glsl"', "")
    norma.write("s.js", f"const a = `{wrong}`;\nconst b = `{wrong}`;\n")
    assert [each["fixed"] for each in check(norma, "s.js", *PLANE, "--fix")] == [True, True]
    check(norma, "s.js", *PLANE, status=0)


def test_another_object_of_a_scene_is_not_broken(norma):
    waves = WAVES % "" + "vec3 facing(float x) { return vec3(-slope(x), 0.0, 1.0); }\n"
    norma.write("waves.glsl", waves)
    sea = SEA.replace("vec3(-slope(position.x), 0.0, 1.0)", "facing(position.x)")
    norma.write("sea.vert", sea)
    norma.write("pond.vert", sea.replace("height(", "0.5 * height("))
    objects = [{"name": name, "shape": "plane", "shader": {"vertex": f"{name}.vert"}} for name in ("pond", "sea")]
    norma.write("scene.yaml", json.dumps({"image": {"size": [48, 48]}, "objects": objects}))
    check(norma, "scene.yaml", "--fix")
    assert read(norma, "waves.glsl") == waves


LIT = "in vec3 at, n; out vec4 c; void main() { c = vec4(dot(normalize(n), normalize(vec3(3, 4, 5) - at))); }"
CAPTURED = """
in vec3 position; uniform mat4 lens, view; out vec3 at, n;
void main() {
    at = (view * vec4(position.xy, %s * sin(2.0 * position.x), 1)).xyz;
    n = mat3(view) * facing(position.x);
    gl_Position = lens * vec4(at, 1);
}
"""
FACING = "vec3 facing(float x) {\n    return vec3(-0.4 * cos(2.0 * x), 0.0, 1.0);\n}\n"


@pytest.mark.parametrize(("heights", "is_fixed"), [(["0.4"], True), (["0.4", "0.4"], True), (["0.4", "0.2"], False)])
def test_a_vertex_patch_is_proved_on_a_captures_other_draws(norma, heights, is_fixed):
    norma.write("facing.glsl", FACING)
    capture = Capture(norma)
    for height in heights:
        capture.add(plane(), FACING + CAPTURED % height, LIT, {"lens": PROJECTION, "view": VIEW})
    result = capture.judge("--fix", status=1)["results"][0]
    assert result.get("fixed", False) == is_fixed == (read(norma, "facing.glsl") != FACING)
    assert is_fixed or "would break the draw" in notes(result)


def test_draws_that_want_different_patches_of_one_shader_get_only_one(norma):
    vertex = FACING + CAPTURED.replace("out vec3", "uniform float a[1]; out vec3") % "a[0]"
    norma.write("facing.glsl", FACING)
    capture = Capture(norma)
    for height in 0.4, -0.2:
        capture.add(plane(), vertex, LIT, {"lens": PROJECTION, "view": VIEW, "a": [height]})
    assert sum("patch" in each for each in capture.judge(status=1)["results"]) <= 1


@pytest.mark.parametrize(
    "program",
    [
        "const char *code =\n" + "".join(f'    "{line}\\n"\n' for line in FACING.splitlines()) + ";",
        f'const char quote = \'"\'; // a "\nconst char *code = R"glsl({FACING})glsl";',
    ],
)
def test_a_programs_string_is_patched(norma, program):
    norma.write("main.cpp", program)
    capture = Capture(norma)
    capture.add(plane(), FACING + CAPTURED % "0.4", LIT, {"lens": PROJECTION, "view": VIEW})
    capture.judge("--fix", status=1)
    assert read(norma, "main.cpp") == program.replace("0.4", "0.8")


def test_a_near_copy_of_a_captured_shader_is_not_taken_for_it(norma):
    norma.write("lake.vert", FACING + CAPTURED % "0.2")
    capture = Capture(norma)
    capture.add(plane(), FACING + CAPTURED % "0.4", LIT, {"lens": PROJECTION, "view": VIEW})
    [result] = capture.judge("--fix", status=1)["results"]
    assert "patch" not in result and result["suspects"][0]["file"] == "vertex shader" and result["suspects"][0]["now"]

    norma.write("a/b/c/d/e/f/sea.vert", FACING + CAPTURED % "0.4")
    assert capture.judge("--fix", status=1)["results"][0]["suspects"][0]["file"] == "a/b/c/d/e/f/sea.vert"


def test_a_fixed_file_keeps_its_owner_its_mode_and_its_links(norma):
    path = norma.write("real.vert", WAVES % "-" + SEA.replace('#include "waves.glsl"', ""))
    path.chmod(0o640)
    if not os.geteuid():
        os.chown(path, 1000, 1000)
    os.link(path, norma.folder / "same.vert")
    (norma.folder / "link.vert").symlink_to("real.vert")
    before = path.stat()
    assert check(norma, "link.vert", *PLANE, "--fix")[0]["fixed"]
    assert path.stat()[:6] == before[:6] and (norma.folder / "link.vert").is_symlink()
    check(norma, "same.vert", *PLANE, status=0)
    assert not list(norma.folder.glob("out/before-fix*"))
