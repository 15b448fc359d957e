"""`norma check FILE.wgsl`."""

import pytest
from test_pages import said

SEA = """/* A sea. /* Its normal */ is (-dy/dx, 1, 0). */
struct Scene { projection: mat4x4<f32>, view: mat4x4f, model: mat4x4f, time: f32 }
@group(0) @binding(0) var<uniform> scene: Scene;
@group(1) @binding(3) var<uniform> normalMatrix: mat3x3f;
struct Varyings { @builtin(position) clip: vec4f, @location(0) normal: vec3f }

fn height(x: f32) -> f32 { return 0.2 * sin(3.0 * x + scene.time); }

@vertex
fn place(@location(0) position: vec3f) -> Varyings {
    let slope = 0.2 * 3.0 * cos(3.0 * position.x + scene.time); // dy/dx
    let n = vec3<f32>(-slope, 1.0, 0.0);
    var out: Varyings;
    out.normal = normalMatrix * n;
    out.clip = scene.projection * scene.view * scene.model * vec4f(position + vec3f(0, height(position.x), 0), 1);
    return out;
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    return vec4f(vec3f(max(dot(normalize(in.normal), vec3f(0.36, 0.8, 0.48)), 0.0)), 1.0);
}
"""
HALF = "enable f16;\n" + SEA.replace("-slope,", "f32(-f16(slope) * 1.0h),")


def check(norma, text, *options, status, name="sea.wgsl"):
    return norma.report("check", norma.write(name, text).name, *options, status=status)["results"]


@pytest.mark.parametrize("text", [SEA, pytest.param(HALF, marks=pytest.mark.slow)])
def test_a_right_shader_passes_with_no_flags(norma, text):
    (result,) = check(norma, text, status=0)
    assert result["assumed"]["fragment"] == "sea.wgsl"
    assert all(variant["vertex"]["max"] < 0.01 for variant in result["variants"])


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("(-slope,", "(slope,", 12),
        pytest.param("3.0 * cos(", "3.0 * sin(", 11, marks=pytest.mark.slow),
        pytest.param("-slope, 1.0, 0.0", "0.0, 1.0, -slope", 12, marks=pytest.mark.slow),
    ],
)
def test_a_slip_is_mended_on_its_line(norma, right, wrong, line):
    """The file is as an editor on Windows saves it."""
    saved = b"\xef\xbb\xbf" + SEA.replace(right, wrong).replace("\n", "\r\n").encode()
    (result,) = check(norma, saved, "--fix", status=1, name="la mer é.WGSL")
    assert (result["suspects"][0]["file"], result["suspects"][0]["line"]) == ("la mer é.WGSL", line)
    mended = (norma.folder / "la mer é.WGSL").read_bytes()
    assert [
        i + 1 for i, (a, b) in enumerate(zip(saved.split(b"\r\n"), mended.split(b"\r\n"), strict=True)) if a != b
    ] == [line]
    norma.report("check", "la mer é.WGSL")


@pytest.mark.slow
def test_each_vertex_shader_of_a_file_is_judged(norma):
    start = SEA.index("@vertex")
    stale = SEA[start : SEA.index("@fragment")].replace("place", "still").replace("-slope", "0.0")
    assert sorted(result["status"] for result in check(norma, SEA + stale, status=1)) == ["fail", "pass"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SEA.replace("normalMatrix * n", "normalMatrix * m"), "sea.wgsl:14: error: unresolved value 'm'"),
        ("@vertex fn f(@location(0) p: vec4f) -> @builtin(position) vec4f { return p; }", "with a @location"),
        (SEA.replace("@vertex", ""), "no whole vertex shader"),
        pytest.param(SEA[: SEA.index("var out")], "sea.wgsl:", marks=pytest.mark.slow),
    ],
)
def test_bad_wgsl_is_an_error_on_its_line(norma, text, message):
    assert message in said(norma.run("check", norma.write("sea.wgsl", text).name, status=2))


def test_with_no_chromium_it_says_what_to_install(norma):
    done = norma.run("check", norma.write("sea.wgsl", SEA).name, status=3, env={"NORMA_CHROMIUM": "./absent"})
    assert "WGSL need Chromium" in said(done)


STORM = "/* Set by\n the page. */ override STORM = false;\n" + SEA.replace(
    "scene.time); }", "scene.time) * select(1.0, 2.0, STORM); }"
)


@pytest.mark.slow
def test_an_override_that_is_off_is_tried_and_may_be_given(norma):
    (result,) = check(norma, STORM, status=1)
    assert result["status"] == "inconclusive" and "-D STORM=true" in result["variants"][0]["message"]
    check(norma, STORM, "-D", "STORM=false", status=0)
    (result,) = check(norma, STORM, "-D", "STORM", status=1)
    assert result["status"] == "fail" and {each["line"] for each in result["suspects"]} & {13, 14}


@pytest.mark.slow
def test_no_patch_writes_out_the_value_of_a_named_constant(norma):
    text = "const rate = 3.0;\n" + SEA.replace("3.0 * cos(", "cos(").replace("3.0 *", "rate *")
    (result,) = check(norma, text, status=1)
    assert result["status"] == "fail" and not result.get("diff")


def test_a_storage_buffer_has_values(norma):
    text = "@group(2) @binding(0) var<storage> gains: array<f32>;\n" + SEA
    text = text.replace("return 0.2 *", "return gains[arrayLength(&gains) - 1] *")
    check(norma, text.replace("slope = 0.2 *", "slope = gains[arrayLength(&gains) - 1] *"), status=0)
