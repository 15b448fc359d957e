"""Each mistake is an error that gives its place and says what to do."""

import pytest

SPHERE = "objects:\n  - shape: sphere\n"
CODE = SPHERE + "    displace:\n      code: |\n        // a comment\n        "
MOVE = "vec3 displace(vec3 p, vec3 n, vec2 uv) { return p * %s; }\n"
VARIANT = SPHERE + "variants:\n  - "
FORWARD = "variants: [{normals: forward}]\n"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", None, "objects"),
        ("objects: [\n", 2, "error"),
        (SPHERE + "\tname: ball\n", 3, "tab"),
        ("title:\u00a0Ball\n" + SPHERE, 1, "no-break space"),
        ("```yaml\n" + SPHERE + "```\n", 1, "code fence"),
        (SPHERE + "tolerence: 2\n", 3, "did you mean 'tolerance'"),
        (SPHERE + "title: a\ntitle: b\n", 4, "title"),
        (SPHERE + "format: 2\n", 3, "format"),
        (SPHERE + "tolerance: 0,5\n", 3, "comma"),
        (SPHERE + "tolerance: .nan\n", 3, "number"),
        (SPHERE + "camera: {eye: [0, 5, 0]}\n", 3, "up"),
        ("objects:\n  - shape: shpere\n", 2, "did you mean 'sphere'"),
        ("objects:\n  - shape: {type: sphere, radius: -1}\n", 2, "radius"),
        ("objects:\n  - shape: {type: mesh, file: gone.glb}\n", 2, "gone.glb"),
        (SPHERE + "    transform: {scale: [1, 0, 1]}\n", 3, "singular"),
        (SPHERE + "    displace: gone.glsl\n", 3, "gone.glsl"),
        (SPHERE + "    normal_map: gone.png\n", 3, "gone.png"),
        (SPHERE + "    normal_map: {bake: 64}\n", 3, "relief"),
        (CODE + MOVE % "oops" + FORWARD, 6, "oops"),
        (CODE + "uniform float size; " + MOVE % "size" + FORWARD, 6, "-u size="),
        (CODE + '#include "gone.glsl"\n' + FORWARD, 6, "gone.glsl"),
        (CODE + "float height() { return 1.0; }\n" + FORWARD, 5, "must define vec3 displace"),
        (CODE + MOVE % "2.0", 5, "nothing to judge"),
        (CODE + MOVE % "2.0" + "variants: [{normals: analytic}]\n", 7, "displacedNormal"),
        (VARIANT + "normals: {method: forward, step:0.01}\n", 4, "space"),
        (VARIANT + "normals: {method: forward, step: 0,01}\n", 4, "comma"),
        (VARIANT + "normals: map\n", 4, "normal_map"),
        (VARIANT + "expect: []\n", 4, "nothing"),
        (VARIANT + "expect: [vertex.maen < 1]\n", 4, "mean"),
        (VARIANT + "expect: [cause == stael]\n", 4, "did you mean 'stale'"),
        (VARIANT + "name: ../up\n", 4, "name"),
        (VARIANT + "name: a\n  - name: a\n", 5, "'a'"),
    ],
)
def test_a_bad_scene(norma, text, line, message):
    norma.write("bad.yaml", text)
    said = norma.run("check", "bad.yaml", status=2).stderr
    assert said.startswith(f"bad.yaml:{line}:" if line else "bad.yaml:") and message in said


def test_an_error_in_an_include_names_that_file(norma):
    norma.write("lib/inner.glsl", "float one() {\n    return 1.0\n}\n")
    norma.write("outer.glsl", '// first\n#include "inner.glsl"\n' + MOVE % "one()")
    norma.write("bad.yaml", SPHERE + "    displace: outer.glsl\n" + FORWARD)
    assert norma.run("check", "bad.yaml", "-I", "lib", status=2).stderr.startswith("lib/inner.glsl:3:")


@pytest.mark.parametrize(
    ("option", "message"),
    [(["-u", "tiem=1"], "time"), (["-u", "time=[1, 2]"], "time"), (["--set", "objects.gone.name=x"], "gone")],
)
def test_an_override_that_fits_nothing(norma, option, message):
    norma.write("good.yaml", CODE + "uniform float time = 1.0; " + MOVE % "time" + FORWARD)
    assert message in norma.run("check", "good.yaml", *option, status=2).stderr


@pytest.mark.parametrize("content", [b"", b"not a picture", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0"])
def test_a_damaged_map_is_an_error_but_a_missing_colour_is_a_warning(norma, content):
    norma.write("map.png", content)
    norma.write("bad.yaml", SPHERE + "    normal_map: map.png\n")
    assert "map.png" in norma.run("check", "bad.yaml", status=2).stderr
    norma.write("plain.yaml", SPHERE + "    material: {diffuse_map: gone.png}\nimage: {size: 16}\n")
    assert "gone.png" in norma.report("check", "plain.yaml")["results"][0]["warnings"][0]


def test_an_empty_shader(norma):
    norma.write("empty.vert", "")
    assert "no main()" in norma.run("check", "empty.vert", status=2).stderr
