"""Which patch is offered: none that is right by coincidence, and the author's own edit before any added code."""

import math

import numpy as np
import pytest
from captures import PROJECTION, VIEW, Capture, sphere
from test_mending import SMALL, apply, check

PLANE = ["--shape", "{type: plane, segments: 24}", *SMALL]


def shader(head, body, normal, point="p"):
    return (
        f"{head}\nvarying vec3 vNormal;\nvoid main() {{\n    vec3 p = position;\n    {body}\n"
        f"    vNormal = normalMatrix * {normal};\n"
        f"    gl_Position = projectionMatrix * modelViewMatrix * vec4({point}, 1.0);\n}}\n"
    )


def mend(norma, text, *flags):
    """Applies the patch, and returns the lines that it added."""
    norma.write("s.vert", text)
    result = check(norma, "s.vert", *flags, status=1)
    apply(norma, result)
    check(norma, "s.vert", *flags, status=0)
    return "\n".join(line[1:] for line in result["diff"].split("\n") if line.startswith("+") and line[:3] != "+++")


def test_a_term_whose_uniform_is_zero_is_mended_too(norma):
    body = "p.z += a * sin(3.0 * p.x) + b * sin(2.0 * p.y);"
    text = shader("uniform float a, b;", body, "vec3(3.0 * a * cos(3.0 * p.x), 2.0 * b * cos(2.0 * p.y), 1.0)")
    mend(norma, text, *PLANE, "-u", "a=0.2", "-u", "b=0")
    check(norma, "s.vert", *PLANE, "-u", "a=0.2", "-u", "b=0.3", status=0)


@pytest.mark.parametrize("head", ["#define RATE 3.0\n#define OTHER 3.0", "const float OTHER = 3.0, RATE = 3.0;"])
def test_a_factor_is_the_constant_that_the_surface_follows(norma, head):
    text = shader(head, "p.z += 0.2 * sin(RATE * p.x);", "vec3(-0.2 * cos(RATE * p.x), 0.0, 1.0)")
    assert mend(norma, text, *PLANE).count("RATE") == 2


def test_a_sign_is_mended_where_the_author_wrote_a_constant_out(norma):
    text = shader("#define RATE 3.0", "p.z += 0.2 * sin(RATE * p.x);", "vec3(0.6 * cos(3.0 * p.x), 0.0, 1.0)")
    assert "-0.6" in mend(norma, text, *PLANE)


@pytest.mark.parametrize(("head", "flags"), [("const float e = 0.01;", []), ("uniform float e;", ["-u", "e=0.01"])])
def test_a_step_stays_a_step(norma, head, flags):
    head += "\nfloat h(vec2 p) { return 0.2 * sin(2.0 * p.x + 1.0) * cos(2.5 * p.y); }"
    body = "p.z = h(p.xy);\n    vec2 u = vec2(e, 0.0);\n    float x = h(p.xy + u) - h(p.xy - u), y = h(p.xy + u.yx) - h(p.xy - u.yx);"
    assert "vec3(-x, -y, 2.0 * e)" in mend(norma, shader(head, body, "vec3(x, y, 0.1)"), *PLANE, *flags)


def test_a_step_shrinks_no_further_than_it_must(norma):
    head = "const float e = 0.5;\nfloat h(float x) { return 0.2 * sin(3.0 * x); }"
    added = mend(norma, shader(head, "p.z = h(p.x);", "vec3(h(p.x) - h(p.x + e), 0.0, e)"), *PLANE)
    assert added.startswith("const float e = ") and float(added[16:-1]) >= 0.0008


def test_a_second_edit_makes_the_first_hold_in_another_pose(norma):
    text = """varying vec3 vNormal;
void main() {
    vec4 place = modelMatrix * vec4(position, 1.0);
    vNormal = vec3(0.0, 1.0, 0.0);
    gl_Position = projectionMatrix * viewMatrix * place;
}"""
    added = mend(norma, text, "--shape", "sphere", "--normal", "vNormal", "--space", "world", "--poses", "identity")
    assert added.strip() == "vNormal = mat3(modelMatrix) * normal;"


def test_no_patch_breaks_the_other_setting_of_a_macro(norma):
    """The sign could be turned on the shared line, or on any of several others, but belongs in the branch."""
    body = """p.z += 0.2 * sin(3.0 * p.x);
#ifdef FAST
    float slope = 0.6 * cos(3.0 * p.x);
#else
    float slope = 0.6 * sin(3.0 * p.x - 1.5707963);
#endif"""
    mend(norma, shader("", body, "vec3(-slope, 0.0, 1.0)"), *PLANE)
    check(norma, "s.vert", *PLANE, "-D", "FAST", status=0)


def test_no_number_stands_for_a_count(norma):
    head = "#ifndef LAYERS\n#define LAYERS 4\n#endif"
    body = "for (int i = 0; i < LAYERS; i++) p.z += 0.05 * sin(3.0 * p.x);"
    mend(norma, shader(head, body, "vec3(-0.15 * cos(3.0 * p.x), 0.0, 1.0)"), *PLANE)
    check(norma, "s.vert", *PLANE, "-D", "LAYERS=2", status=0)


def test_a_captured_object_is_turned(norma):
    """While it is only scaled, inverse(m) is the same as its transpose."""
    vertex = """in vec3 position, normal; uniform mat4 lens, eye, pose; out vec3 place, facing;
void main() {
    facing = mat3(pose) * normal;
    place = (pose * vec4(position, 1)).xyz;
    gl_Position = lens * eye * vec4(place, 1);
}"""
    fragment = "in vec3 place, facing; out vec4 c; void main() { c = vec4(dot(normalize(facing), normalize(vec3(3, 4, 5) - place))); }"
    norma.write("ball.vert", vertex)
    capture = Capture(norma)
    capture.add(sphere(), vertex, fragment, {"lens": PROJECTION, "eye": VIEW, "pose": np.diag([1.2, 0.8, 0.4, 1])})
    [result] = capture.judge(status=1)["results"]
    assert "transpose(inverse(" in result["diff"] and "in another pose and on a torus" in " ".join(result["notes"])


def test_a_guessed_shape_is_not_built_in(norma):
    mend(norma, shader("", "p += normal * 0.1 * sin(4.0 * p.x) * sin(3.0 * p.y) * cos(5.0 * p.z);", "normal"), *SMALL)
    for shape in "{type: sphere, radius: 0.5}", "plane":
        check(norma, "s.vert", "--shape", shape, *SMALL, status=0)
    norma.write("s.vert", shader("", "p.z += 0.1 * sin(9.0 * uv.x) * sin(7.0 * uv.y);", "normal"))
    result = check(norma, "s.vert", *SMALL, status=1)
    assert "patch" not in result and "Give --shape" in " ".join(result["notes"])


def test_the_slopes_of_a_height_are_written_into_main_and_hold_on_any_shape(norma):
    body = "float phase = k * p.x;\n    p.y += 0.1 * sin(phase);\n    p.y += 0.2 * cos(p.z * p.x);"
    assert mend(norma, shader("uniform float k;", body, "normal"), "-u", "k=3", *SMALL).split("\n") == [
        "    float slopeX = 0.1 * cos(phase) * k - 0.2 * sin(p.z * p.x) * p.z;",
        "    float slopeZ = -0.2 * sin(p.z * p.x) * p.x;",
        "    vNormal = normalMatrix * normalize(normal - normal.y * vec3(slopeX, 0.0, slopeZ));",
    ]
    check(norma, "s.vert", "-u", "k=2", "--shape", "torus", *SMALL, status=0)


def test_the_slopes_are_written_into_main_where_the_normal_is_normalised_first(norma):
    body = "vec3 n = normalize(normal);\n    p += n * 0.1 * sin(4.0 * p.x) * sin(3.0 * p.y);"
    assert len(mend(norma, shader("", body, "n"), "--shape", "sphere", *SMALL).split("\n")) <= 5


def test_an_added_normal_reads_no_attribute_that_was_only_declared(norma):
    text = shader("attribute vec3 normal;", "p.z += 0.1 * sin(3.0 * p.x) * sin(2.0 * p.y);", "vec3(0.0, 0.0, 1.0)")
    assert mend(norma, text, *PLANE).endswith("normalMatrix * normalize(vec3(-slopeX, -slopeY, 1.0));")


def test_a_patch_of_the_fixed_function_has_its_names(norma):
    text = """varying vec3 vNormal;
void main() {
    vNormal = gl_NormalMatrix * gl_Normal;
    vec4 p = gl_Vertex;
    p.z += 0.1 * sin(3.0 * p.x) * sin(2.0 * p.y);
    gl_Position = gl_ModelViewProjectionMatrix * p;
}"""
    added = mend(norma, text, *PLANE)
    assert "gl_Normal.z" in added and "glNormal" not in added and "glVertex" not in added


def test_a_component_that_does_not_belong_becomes_zero(norma):
    text = shader("uniform float k;", "p.z = k * p.x * p.x;", "vec3(-2.0 * k * p.x, k, 1.0)")
    assert mend(norma, text, *PLANE, "-u", "k=0.2").endswith("vec3(-2.0 * k * p.x, 0.0, 1.0);")


def test_two_minus_signs_become_a_plus(norma):
    body = "p.z = 0.1 * sin(3.0 * p.x) + 0.2 * p.x * p.x;\n    float s = 0.4 * p.x\n        - 0.3 * cos(3.0 * p.x);"
    assert mend(norma, shader("", body, "vec3(-s, 0.0, 1.0)"), *PLANE) == "        + 0.3 * cos(3.0 * p.x);"


@pytest.mark.parametrize(
    "body",
    [
        "int i = 0;\n    do {\n        p.z += 0.1 * sin(3.0 * p.x + p.y + p.z);\n    } while (++i < 2);",
        "switch (kind) {\n    case 1: p.z += 0.1 * sin(3.0 * p.x * p.y); break;\n    default: p.z += p.x * p.y;\n    }",
        "p.z += BUMP(p.xy + 0.5);",
    ],
    ids=["do", "switch", "macro"],
)
def test_an_added_normal_goes_through(norma, body):
    head = "#version 330\nuniform int kind;\n#define BUMP(q) 0.2 * sin(3.0 * (q).x) * sin(2.0 * (q).y)"
    mend(norma, shader(head, body, "normal"), *PLANE, "-u", "kind=1")
    check(norma, "s.vert", *PLANE, "-u", "kind=0", status=0)


def test_another_function_in_scope_is_tried(norma):
    head = """float height(float x) { return 0.1 * sin(3.0 * x) + 0.2 * x * x * x; }
float slope(float x) { return 0.3 * cos(3.0 * x) + 0.6 * x * x; }"""
    added = mend(norma, shader(head, "p.z = height(p.x);", "vec3(-height(p.x), 0.0, 1.0)"), *PLANE)
    assert added.strip() == "vNormal = normalMatrix * vec3(-slope(p.x), 0.0, 1.0);"


def test_a_sign_and_two_factors_are_one_edit(norma):
    text = shader("uniform float rate, reach;", "p.z = reach * sin(rate * p.x);", "vec3(cos(rate * p.x), 0.0, 1.0)")
    assert "-reach * rate * cos" in mend(norma, text, *PLANE, "-u", "rate=2.3", "-u", "reach=0.17")


def test_three_slips_take_three_edits(norma):
    body = """p.z = 0.2 * sin(3.0 * p.x) + 0.1 * sin(4.0 * p.y) + 0.1 * p.x * p.x;
    float first = 0.6 * sin(3.0 * p.x);
    float second = 0.4 * cos(4.0 * p.x);
    float third = 0.2 * p.y;"""
    added = mend(norma, shader("", body, "vec3(-first - third, -second, 1.0)"), *PLANE)
    assert len(added.split("\n")) == 3


def test_an_added_normal_keeps_functions_loops_and_macros(norma):
    head = """#ifndef OCTAVES
#define OCTAVES 2
#endif
#ifndef SMOOTH
uniform float sharpness;
float ridge(float x) { return sqrt(x * x + sharpness); }
#endif
float hills(vec2 at) {
    float sum = 0.0, height = 0.1;
    for (int i = 0; i < OCTAVES; i++) {
        sum += height * sin(2.0 * at.x) * cos(1.5 * at.y);
        at *= 2.0;
        height *= 0.5;
    }
    return sum;
}"""
    body = "p.z = hills(p.xy);\n#ifndef SMOOTH\n    p.z = ridge(p.z);\n#endif"
    flags = [*PLANE, "-u", "sharpness=0.01"]
    added = mend(norma, shader(head, body, "normal"), *flags)
    assert "d_hills" in added and "i < OCTAVES" in added and "NORMA" not in added and len(added.split("\n")) < 45
    check(norma, "s.vert", *flags, "-D", "OCTAVES=4", status=0)
    check(norma, "s.vert", *PLANE, "-D", "SMOOTH", status=0)


# Each is a smooth function of x and y on the plane, but for creases that miss its vertices.
RULES = """tan(0.7*x*y) asin(0.5*x*y)+acos(0.4*y) atan(x*y)+atan(x,y+2.0) sinh(x)*cosh(y)*tanh(x-y) pow(x+2.0,y)
exp(x*y)-exp2(y) log(x+2.0)*log2(y+3.0) sqrt(x+2.0)/inversesqrt(y+2.0) abs(x-0.013)*fract(0.2*y+0.5)
mod(x+5.3,y*0.1+3.0) min(x*x,y+0.013)+max(x*y,0.213) clamp(x,0.1*y-0.713,0.3*y+0.513)*y mix(x*x,y,x*y)
smoothstep(y-3.0,2.0,x) smoothstep(-2.0,y+3.0,x) length(p.xy+2.0)*distance(p,vec3(y*y,2.0,x)) cross(p,p.yzx+1.0).z*dot(p,p.yxz)
normalize(p+vec3(0,0,1)).x reflect(p,normalize(p+2.0)).y (inverse(mat2(2.0,x,y,2.0))*p.xy).x
(x>0.013?x*y*x:y*y)+radians(30.0*x) (vec2(1.0,2.0)+x*y).y*x""".split()


@pytest.mark.parametrize("height", RULES)
def test_each_function_has_its_derivative(norma, height):
    body = f"float x = p.x, y = p.y;\n    p.z += 0.3 * ({height}) + 0.1 * sin(2.0 * x) * sin(3.0 * y);"
    mend(norma, shader("", body, "normal"), *PLANE)
    [variant] = check(norma, "s.vert", *PLANE, status=0)["variants"]
    assert variant["vertex"]["max"] < 0.01


@pytest.mark.parametrize("shape", ["plane", "sphere", "torus", "cylinder"])
def test_an_added_normal_follows_the_normal_and_uv_of_its_shape(norma, shape):
    head = "void lift(inout vec3 q, vec3 way, vec2 at) {\n"
    head += f"    float fade = sin({math.pi:.7f} * at.y);\n    q += way * 0.1 * sin({4 * math.pi:.7f} * at.x) * fade * fade;\n}}"
    assert "d_lift" in mend(norma, shader(head, "lift(p, normal, uv);", "normal"), "--shape", shape, *SMALL)


def test_an_added_normal_follows_an_attribute_that_a_function_reads(norma):
    head = "float ripple() { return sin(3.0 * position.x) * cos(4.0 * uv.y); }\nfloat lift(float by) { return by * ripple(); }"
    assert "d_ripple(" in mend(norma, shader(head, "p.z += lift(0.1);", "normal"), *PLANE)


def test_an_added_normal_follows_a_texture_and_the_world(norma):
    mend(norma, shader("uniform sampler2D map;", "p.z += 0.3 * texture2D(map, uv).r;", "normal"), "--shape", "plane")
    in_world = """varying vec3 vNormal;
void main() {
    vec4 w = modelMatrix * vec4(position, 1.0);
    w.z += 0.1 * sin(4.0 * w.x) * cos(3.0 * w.y);
    vNormal = normalMatrix * normal;
    gl_Position = projectionMatrix * viewMatrix * w;
}"""
    assert "in world space" in mend(norma, in_world, "--shape", "sphere", "--set", "image.size=[48, 48]")


@pytest.mark.parametrize(
    ("head", "height", "words"),
    [
        ("", "0.2 * " + " * ".join(f"cos(0.{k} * p.x + p.y)" for k in range(1, 10)), "too long to read"),
        ("varying float sum;\nfloat f(vec3 q) { sum += q.x; return sin(3.0 * q.x * q.y); }", "0.2 * f(p)", "`f`"),
    ],
)
def test_where_no_patch_would_do_a_note_says_what_is_missing(norma, head, height, words):
    norma.write("s.vert", shader(head, f"p.z += {height};", "normal"))
    result = check(norma, "s.vert", *PLANE, status=1)
    assert "patch" not in result and words in " ".join(result["notes"])


def test_a_material_that_never_assigns_its_normal_gets_a_statement(norma):
    text = "void main() {\n    csm_Position += csm_Normal * 0.1 * sin(4.0 * position.x) * cos(3.0 * position.y);\n}\n"
    assert "    csm_Normal = exactNormal();" in mend(norma, text, "--shape", "sphere", *SMALL)


def test_lines_put_into_an_engines_main_get_a_block(norma):
    own = "    moved += normal * 0.1 * sin(4.0 * position.x) * cos(3.0 * position.y);"
    vertex = """in vec3 position, normal; uniform mat4 projectionMatrix, modelViewMatrix; uniform mat3 normalMatrix;
out vec3 place, vNormal;
void main() {
    vNormal = normalize(normalMatrix * normal);
    vec3 moved = position;
%s
    vec4 inView = vec4(moved, 1.0);
    inView = modelViewMatrix * inView;
    gl_Position = projectionMatrix * inView;
    place = inView.xyz;
}"""
    fragment = (
        "in vec3 place, vNormal; out vec4 c; void main() { c = vec4(dot(normalize(vNormal), normalize(-place))); }"
    )
    uniforms = {"projectionMatrix": PROJECTION, "modelViewMatrix": VIEW, "normalMatrix": VIEW[:3, :3]}
    norma.write("chunk.glsl", own + "\n")
    capture = Capture(norma)
    capture.add(sphere(), vertex % own, fragment, uniforms)
    [result] = capture.judge(status=1)["results"]
    assert "vNormal = normalize(normalMatrix * " in result["diff"]


STALE_WAVE = """#version 330
layout(location = 0) in vec3 aPosition; layout(location = 1) in vec3 aNormal;
%s
out vec3 place, worldNormal;
void main() {
    %s
}
"""


@pytest.mark.parametrize(
    "matrices, body",
    [
        (
            "layout(std140) uniform Scene { mat4 viewProjection; mat4 model; } scene;",
            """vec4 p = scene.model * vec4(aPosition, 1.0);
    p.y += 0.2 * sin(2.0 * p.x);
    worldNormal = transpose(inverse(mat3(scene.model))) * aNormal;
    gl_Position = scene.viewProjection * p;""",
        ),
        (
            "uniform mat4 mvp, model;",
            """vec3 p = aPosition + vec3(0.0, 0.2 * sin(2.0 * aPosition.x), 0.0);
    place = (model * vec4(p, 1.0)).xyz;
    worldNormal = aNormal;
    gl_Position = mvp * vec4(p, 1.0);""",
        ),
    ],
    ids=["in a block", "used only by another output"],
)
def test_the_slopes_are_added_wherever_the_model_matrix_is(norma, matrices, body):
    assert "cos(" in mend(norma, STALE_WAVE % (matrices, body), *SMALL)


def test_a_failure_with_no_patch_says_what_is_missing(norma):
    body = "p.z += 0.2 * sin(3.0 * p.x); if (time > -1.0) { vNormal = normalMatrix * normal; }"
    norma.write(
        "s.vert", shader("uniform float time;", body, "normal").replace("\n    vNormal = normalMatrix * normal;", "")
    )
    result = check(norma, "s.vert", *PLANE, "-u", "time=1", status=1)
    assert "diff" not in result and any("neighbouring points" in note for note in result["notes"])


@pytest.mark.parametrize(
    "other, is_kept", [("smoothstep(0.0, 0.2, slope)", True), ("n.z", False), ("normalize(vec3(1, 0, slope)).z", False)]
)
def test_a_patch_changes_another_output_only_through_the_normal(norma, other, is_kept):
    body = f"""p.z += a * sin(k * p.x);
    float slope = a * cos(k * p.x);
    vec3 n = normalize(vec3(-slope, 0.0, 1.0));
    vFoam = {other};"""
    added = mend(
        norma, shader("uniform float a, k; varying float vFoam;", body, "n"), *PLANE, "-u", "a=0.2", "-u", "k=3"
    )
    assert ("vec3 n =" if is_kept else "float slope =") in added and "\n" not in added


def test_no_number_stands_for_what_each_instance_has_its_own_of(norma):
    body = "float k = 3.0 + float(gl_InstanceID); p.z += 0.3 * sin(k * p.x);"
    assert "k *" in mend(norma, shader("", body, "vec3(-0.3 * cos(k * p.x), 0.0, 1.0)"), *PLANE).replace("(k *", "")
