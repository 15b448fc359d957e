"""The line at fault, and the patch: each is applied with patch(1), and the result checked again."""

import json
import subprocess

import pytest
from captures import PROJECTION, VIEW, Capture, sphere

WAVE = """\
uniform float time, amplitude, frequency;
varying vec3 vNormal;
void main() {
    float phase = frequency * position.x - time;
    float slope = amplitude * frequency * cos(phase); // d/dx
    vec3 n = vec3(-slope, 0.0, 1.0);
    vNormal = normalMatrix * n;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, amplitude * sin(phase), 1.0);
}
"""
SMALL = ["--poses", "skewed", "--set", "image.size=[48, 48]"]
VALUES = ["-u", "time=0.4", "-u", "amplitude=0.2", "-u", "frequency=3", "--shape", "{type: plane, segments: 24}"]
NO_FREQUENCY = WAVE.replace("amplitude * frequency * cos", "amplitude * cos")


def check(norma, *arguments, status):
    return json.loads(norma.run("check", *arguments, "--json", "--images", "none", status=status).stdout)["results"][0]


def wave(norma, name="wave.vert", *more, status=1):
    return check(norma, name, *VALUES, *SMALL, *more, status=status)


def apply(norma, result):
    subprocess.run(["patch", "-s", "-p0", "-i", f"out/{result['patch']}"], cwd=norma.folder, check=True)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "was", "now"),
    [
        ("vec3(-slope", "vec3(slope", 6, "slope", "-slope"),
        ("cos(phase)", "sin(phase)", 5, "sin(phase)", "cos(phase)"),
        ("cos(phase)", "cos(frequency * position.x)", 5, "frequency * position.x", None),
        ("0.0, 1.0);\n    vN", "0.0, 0.3);\n    vN", 6, "0.3", "1.0"),
        ("normalMatrix * n", "mat3(modelViewMatrix) * n", 7, "mat3(modelViewMatrix)", "normalMatrix"),
        ("normalMatrix * n", "(modelViewMatrix * vec4(n, 1.0)).xyz", 7, None, "normalMatrix * n"),
    ],
)
def test_a_slip_is_found_at_its_column_and_its_patch_passes(norma, right, wrong, line, was, now):
    text = WAVE.replace(right, wrong)
    norma.write("wave.vert", text)
    result = wave(norma)
    best = result["suspects"][0]
    assert (best["file"], best["line"], best["source"]) == ("wave.vert", line, text.split("\n")[line - 1])
    assert best["source"][best["column"] - 1 :].startswith(best["was"])
    assert was in (None, best["was"]) and now in (None, best["now"]) and best["residual"] < 0.001
    assert (norma.folder / "wave.vert").read_text() == text
    apply(norma, result)
    assert "suspects" not in wave(norma, status=0)
    assert not (norma.folder / "out" / result["patch"]).exists()


def test_an_edit_that_leaves_the_check_inconclusive_is_no_patch_and_a_note_says_why(norma):
    """The wave runs within the plane, so exchanging Y and Z gives normals that are right and show nothing."""
    sliding = WAVE.replace("position.xy, amplitude * sin(phase)", "position + vec3(0.0, amplitude * sin(phase), 0.0)")
    norma.write("wave.vert", sliding.replace("vec3(-slope, 0.0, 1.0)", "vec3(0.0, 1.0, 0.0)"))
    result = wave(norma)
    assert "patch" not in result and "removes the error" in result["suspects"][0]["message"]
    assert any("inconclusive" in note and "--shape ground" in note for note in result["notes"])


def test_a_factor_is_named_after_the_uniform_that_holds_at_other_values(norma):
    """`decoy` has the same value, but the surface does not follow it."""
    norma.write(
        "wave.vert",
        NO_FREQUENCY.replace("float time,", "float decoy, time,").replace("{\n", "{ const float k = 3.0;\n"),
    )
    diff = wave(norma, "wave.vert", "-u", "decoy=3")["diff"]
    added = [line for line in diff.split("\n") if line.startswith("+ ")]
    assert len(added) == 1 and "frequency" in added[0]


def test_two_slips_take_two_edits(norma):
    norma.write("wave.vert", NO_FREQUENCY.replace("normalMatrix * n", "normalMatrix * n.xzy"))
    result = wave(norma)
    assert "exactNormal" not in result["diff"]
    apply(norma, result)
    wave(norma, status=0)


def test_no_patch_drowns_a_fault_under_a_huge_factor(norma):
    """The line at fault cannot be edited, and a normal that is long enough would hide its translation."""
    vertex = "in vec3 position, normal; uniform mat4 lens, model; out vec3 place, facing;\nvoid main() {\n%s\n%s\n}"
    own_line = "    vec3 stored = normal;"
    rest = "place = (model * vec4(position, 1)).xyz; facing = (model * vec4(stored, 1)).xyz;"
    rest += "gl_Position = lens * model * vec4(position, 1);"
    fragment = "in vec3 place, facing; out vec4 c; void main() { c = vec4(dot(normalize(facing), normalize(place))); }"
    norma.write("chunk.glsl", own_line + "\n")
    capture = Capture(norma)
    capture.add(sphere(), vertex % (own_line, rest), fragment, {"lens": PROJECTION, "model": VIEW})
    [result] = capture.judge(status=1)["results"]
    assert "patch" not in result and result["suspects"][0]["now"] == "0.0"


def test_a_fault_on_the_far_side_is_mended(norma):
    colour = "varying vec3 vNormal; void main() { gl_FragColor = vec4(0.5 + 0.5 * normalize(vNormal), 1.0); }"
    norma.write("s.frag", colour)
    norma.write(
        "s.vert",
        """
        varying vec3 vNormal;
        void main() {
            vec3 n = normal;
            if (normal.z < -0.9) n = -n;
            vNormal = normalMatrix * n;
            gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
        }
        """,
    )
    flags = ["--fragment", "s.frag", "--shape", "sphere", "--poses", "identity", "--set", "image.size=[64, 64]"]
    apply(norma, check(norma, "s.vert", *flags, status=1))
    check(norma, "s.vert", *flags, status=0)


def test_no_patch_mends_the_normal_by_flattening_the_surface(norma):
    norma.write(
        "wave.vert",
        WAVE.replace("normalMatrix * n", "normalMatrix * normal").replace(
            "amplitude * sin(phase)", "amplitude * sin(phase + position.y * position.y)"
        ),
    )
    result = wave(norma)
    assert [cause["id"] for cause in result["variants"][0]["causes"]] == ["stale"]
    assert "displace()" not in result["variants"][0]["causes"][0]["fix"]
    assert result["suspects"][0]["line"] == 7 and "slopeY" in result["suspects"][0]["now"]
    assert [line for line in result["diff"].split("\n") if line.startswith("- ")] == [
        "-    vNormal = normalMatrix * normal;"
    ]
    apply(norma, result)
    check(
        norma,
        "wave.vert",
        "-u",
        "time=5",
        "-u",
        "amplitude=0.1",
        "-u",
        "frequency=2",
        "--set",
        "image.size=[48, 48]",
        status=0,
    )


def test_a_missing_term_is_quoted(norma):
    norma.write("wave.vert", WAVE.replace("sin(phase), 1.0", "sin(phase) + 0.3 * position.y * position.y, 1.0"))
    (cause,) = wave(norma)["variants"][0]["causes"]
    assert cause["id"] == "term-missing" and "`0.3 * position.y * position.y` at line 8" in cause["message"]


def test_the_line_is_in_the_included_file_and_not_in_a_branch_that_is_left_out(norma):
    norma.write(
        "my lib/slope é.glsl",
        "float slopeOf(float a) {\n#ifdef OTHER\n    return cos(a); }\n#else\n    return sin(a); }\n#endif",
    )
    norma.write("wave.vert", '#include "my lib/slope é.glsl"\n' + WAVE.replace("cos(phase)", "slopeOf(phase)"))
    result = wave(norma)
    assert [result["suspects"][0][key] for key in ("file", "line", "column")] == ["my lib/slope é.glsl", 5, 12]
    apply(norma, result)
    wave(norma, status=0)


@pytest.mark.parametrize("by_patch", [False, True])
@pytest.mark.parametrize("wrong", ["normalMatrix * -n", "normalMatrix * (normal + 0.1 * position.yzx * position)"])
def test_a_file_keeps_its_line_endings_and_its_mark(norma, wrong, by_patch):
    path = norma.folder / "wave.vert"
    text = WAVE.replace("normalMatrix * n", wrong).replace(
        "sin(phase)", "sin(phase + position.y * position.y)" if "+" in wrong else "sin(phase)"
    )
    path.write_bytes(b"\xef\xbb\xbf" + text.rstrip().replace("\n", "\r\n").encode())
    path.chmod(0o640)
    result = wave(norma, "wave.vert", *([] if by_patch else ["--fix"]))
    if by_patch:
        apply(norma, result)
    after = path.read_bytes()
    assert result.get("fixed", False) != by_patch and wrong.encode() not in after
    assert after.startswith(b"\xef\xbb\xbf") and after.endswith(b"}") and after.count(b"\n") == after.count(b"\r\n")
    assert b"// d/dx" in after and path.stat().st_mode & 0o777 == 0o640
    wave(norma, status=0)


def test_a_scenes_own_code_is_patched_in_the_scene(norma):
    norma.write(
        "scene.yaml",
        """
        image: {size: [48, 48]}
        objects:
          - shape: {type: plane, segments: 16}
            displace:
              code: |
                vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * 0.2 * sin(3.0 * p.x); }
                vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) { return vec3(-0.6 * cos(3.0 * p.y), 0.0, 1.0); }
        """,
    )
    result = check(norma, "scene.yaml", status=1)
    assert [result["suspects"][0][key] for key in ("file", "was", "now")] == ["scene.yaml", "p.y", "p.x"]
    apply(norma, result)
    check(norma, "scene.yaml", status=0)


def test_a_fragment_shader_is_followed_across_the_screen(norma):
    norma.write(
        "flat.vert",
        "varying vec3 at; void main() { at = (modelViewMatrix * vec4(position, 1.0)).xyz; gl_Position = projectionMatrix * vec4(at, 1.0); }",
    )
    norma.write(
        "flat.frag",
        "varying vec3 at;\nvoid main() {\n    vec3 n = cross(dFdy(at), dFdx(at));\n    gl_FragColor = vec4(0.5 * normalize(n) + 0.5, 1.0);\n}\n",
    )
    result = check(norma, "flat.vert", "--fragment", "flat.frag", "--shape", "cube", *SMALL, status=1)
    assert [result["suspects"][0][key] for key in ("file", "line", "now")] == [
        "flat.frag",
        3,
        "cross(dFdx(at), dFdy(at))",
    ]


def test_with_no_patch_there_are_still_suspects_and_fix_writes_nothing(norma):
    """No edit of a fragment shader can know a surface that it is told nothing of."""
    norma.write("wave.vert", WAVE.replace("varying vec3 vNormal;", "vec3 vNormal;"))
    fragment = "void main() {\n    vec3 n = vec3(0.0, 0.6, 0.8);\n    gl_FragColor = vec4(0.5 * n + 0.5, 1.0);\n}\n"
    norma.write("blind.frag", fragment)
    result = wave(norma, "wave.vert", "--fragment", "blind.frag", "--fix")
    assert {(each["file"], each["line"]) for each in result["suspects"]} == {("blind.frag", 2), ("blind.frag", 3)}
    assert "patch" not in result and "changed nothing" in " ".join(result["notes"])
    assert (norma.folder / "blind.frag").read_text() == fragment


@pytest.mark.parametrize(
    ("surface", "shape", "to_view"),
    [
        (
            "modelViewMatrix * vec4(position * (1.0 + b.swell / (1.0 + exp(300.0 * position.y - 9.0))), 1.0)",
            "torus",
            "normalMatrix",
        ),
        (
            "modelViewMatrix * vec4(position + normal * b.swell * pow(abs(position.x), 2.5), 1.0)",
            "sphere",
            "normalMatrix",
        ),
        (
            "viewMatrix * (modelMatrix * vec4(position, 1.0) + vec4(0, 0, b.swell, 0) * sin(3.0 * (modelMatrix * vec4(position, 1.0)).x))",
            "sphere",
            "mat3(viewMatrix)",
        ),
    ],
)
def test_derive_takes_a_whole_shader(norma, surface, shape, to_view):
    head = "layout(std140) uniform Look { float swell; } b;\nvarying vec3 vNormal;\n"
    main = "void main() {{ vNormal = {}; gl_Position = projectionMatrix * (" + surface + "); }}\n"
    norma.write("s.vert", head + main.format("normal"))
    function = norma.run("derive", "s.vert", "--shape", shape).stdout
    norma.write("s.vert", head + function + main.format(f"{to_view} * exactNormal()"))
    result = check(norma, "s.vert", "-u", "Look.swell=0.1", "--shape", shape, "--set", "image.size=[48, 48]", status=0)
    assert all(each["vertex"]["max"] < 0.02 and not each["vertex"]["invalid"] for each in result["variants"])


@pytest.mark.parametrize(
    ("body", "now"),
    [
        ("vNormal = normalMatrix * normal; vec3 p = turn(0.7) * position;", "(turn(0.7) * normal)"),
        (
            "vec3 p = position, n = normal; for (int i = 0; i < 2; i++) p.z += waves[i].height * sin(waves[i].k * p.x);"
            "for (int i = 0; i < 2; i++) n.x -= waves[i].height * cos(waves[i].k * p.x); vNormal = normalMatrix * n;",
            "waves[i].k * ",
        ),
    ],
)
def test_an_edit_borrows_calls_and_members_from_other_statements(norma, body, now):
    norma.write(
        "s.vert",
        "varying vec3 vNormal; struct Wave { float height, k; }; Wave waves[2] = Wave[](Wave(0.1, 3.0), Wave(0.05, 5.0));\n"
        "mat3 turn(float a) { return mat3(1, 0, 0, 0, cos(a), sin(a), 0, -sin(a), cos(a)); }\n"
        f"void main() {{ {body} gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0); }}",
    )
    result = check(norma, "s.vert", "--shape", "plane", *SMALL, status=1)
    assert result["suspects"][0]["now"].startswith(now) and "patch" in result


def test_a_translated_shader_has_its_line_but_no_patch(norma):
    lines = [
        "#version 450",
        "layout(set = 0, binding = 0) uniform Scene { mat4 model, view, proj; } scene;",
        "layout(location = 0) in vec3 inPos; layout(location = 1) in vec3 inNormal;",
        "layout(location = 0) out vec3 outNormal;",
        "void main() {",
        "    gl_Position = scene.proj * scene.view * scene.model * vec4(inPos, 1.0);",
        "    outNormal = mat3(scene.model) * inNormal;",
        "}",
    ]
    norma.write("s.vert", "\n".join(lines))
    result = check(norma, "s.vert", *SMALL, status=1)
    assert [result["suspects"][0][key] for key in ("line", "column", "source")] == [7, 5, lines[6]]
    assert "patch" not in result
