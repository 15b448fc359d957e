"""Whole shaders in each dialect, and what `derive` and `sweep` tell their authors."""

import re

import numpy as np
import pytest
from PIL import Image
from samples import displace, scene

SMALL = ["--shape", "{type: plane, segments: 32}", "--set", "image.size=48"]
BODY = "vec3 moved = position + vec3(0.0, 0.0, 0.2 * sin(3.0 * position.x)), n = vec3(-0.6 * cos(3.0 * position.x), 0.0, 1.0);"
PLACE = "gl_Position = projectionMatrix * modelViewMatrix * vec4(moved, 1.0);"
DECLARED = "in vec3 position; uniform mat4 projectionMatrix, modelViewMatrix; uniform mat3 normalMatrix;"
THREE = f"varying vec3 vNormal;\nvoid main() {{ {BODY} vNormal = normalMatrix * n; {PLACE} }}\n"

DIALECTS = {
    "three.js": (THREE, []),
    "WebGL 1": ("precision highp float;\n" + DECLARED.replace("in ", "attribute ") + THREE, []),
    "ES 3.00": ("#version 300 es\nprecision mediump float;\n" + DECLARED + THREE.replace("varying", "out"), []),
    "desktop": (
        f"""#version 450 core
        layout(location = 3) in vec3 aPos;
        layout(std140, binding = 1) uniform Camera {{ mat4 proj, view; }};
        uniform mat4 model;
        out Varyings {{ vec3 Normal; }} vs;
        void main() {{
            vec3 position = aPos; {BODY}
            vs.Normal = transpose(inverse(mat3(model))) * n;
            gl_Position = proj * view * model * vec4(moved, 1.0);
        }}""",
        "--bind aPos=position --bind model=modelMatrix --bind view=viewMatrix --bind proj=projectionMatrix "
        "--normal Normal --space world".split(),
    ),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_right_shader_passes_in_every_pose_and_a_stale_one_fails(norma, dialect):
    source, options = DIALECTS[dialect]
    norma.write("a.vert", source)
    poses = norma.variants("check", "a.vert", *SMALL, *options)
    assert list(poses) == ["identity", "skewed", "mirrored"]
    assert max(pose["vertex"]["max"] for pose in poses.values()) < 0.001
    norma.write("a.vert", source.replace("-0.6 *", "0.0 *"))
    stale = norma.variants("check", "a.vert", *SMALL, *options, status=1)["identity"]
    slopes = 0.6 * np.abs(np.cos(3 * np.linspace(-1, 1, 33)))
    assert stale["vertex"]["mean"] == pytest.approx(np.degrees(np.arctan(slopes)).mean(), abs=1e-3)
    assert stale["causes"][0]["id"] == "stale"


def test_a_wrong_matrix_hides_at_the_identity(norma):
    norma.write("a.vert", THREE.replace("normalMatrix", "mat3(modelViewMatrix)"))
    poses = norma.variants("check", "a.vert", *SMALL, status=1)
    assert [pose["status"] for pose in poses.values()] == ["pass", "fail", "fail"]
    norma.run("check", "a.vert", *SMALL, "--poses", "identity")


def test_a_missing_output_lists_those_that_there_are(norma):
    norma.write("a.vert", THREE.replace("vNormal", "vN"))
    assert "has vN" in norma.run("check", "a.vert", "--normal", "vNormal", status=2).stderr


def test_a_fragment_shader_is_judged_by_its_colour(norma):
    norma.write("a.vert", THREE)
    fragment = """
        varying vec3 vNormal;
        void main() {
            vec3 n = SIGN normalize(vNormal) * (gl_FrontFacing ? 1.0 : -1.0);
            gl_FragColor = vec4(n.zzz, 1.0);
        #ifdef NORMA
            gl_FragColor.rgb = 0.5 * n + 0.5;
        #endif
        }"""
    norma.write("a.frag", fragment)
    command = ["check", "a.vert", *SMALL, "--fragment", "a.frag", "-D"]
    assert norma.variants(*command, "SIGN=+")["mirrored"]["pixel"]["max"] < 1
    assert norma.variants(*command, "SIGN=-", status=1)["mirrored"]["causes"][0]["id"] == "inverted"


def test_a_value_may_replace_only_the_built_ins_that_three_does_not_declare(norma):
    shadow = "vShadow = viewProjectionMatrix * modelMatrix * vec4(moved, 1.0);"
    main = f"void main() {{ {BODY} vNormal = n; {shadow} {PLACE} }}"
    norma.write("a.vert", "out vec3 vNormal; out vec4 vShadow;\n" + main)
    command = ["check", "a.vert", *SMALL, "--normal", "vNormal", "--space", "object", "--uniform"]
    identity = str(np.eye(4).ravel().tolist())
    norma.run(*command, f"viewProjectionMatrix={identity}")
    assert "norma supplies 'modelMatrix'" in norma.run(*command, f"modelMatrix={identity}", status=2).stderr


def test_a_height_texture_is_followed_at_16_bits(norma):
    Image.fromarray(np.tile(np.arange(64, dtype=np.uint16) * 100, (64, 1))).save(norma.folder / "ramp.png")
    glsl = displace("return p + n * 10.0 * texture(heights, 0.25 + 0.5 * uv).r;", "uniform sampler2D heights;")
    uniforms = {"heights": {"image": "ramp.png", "wrap": "clamp"}}
    (stale,) = norma.measure(
        scene("original", shape={"type": "plane", "segments": 9}, displace=glsl, uniforms=uniforms)
    )
    want = np.degrees(np.arctan(10 * 100 / 65535 * 64 * 0.5 / 2))
    assert (stale["vertex"]["mean"], stale["vertex"]["max"]) == pytest.approx((want, want), abs=0.01)


@pytest.mark.parametrize("shape", ["plane", "sphere", "torus", "cylinder"])
def test_what_derive_prints_is_exact_for_other_values_of_the_uniforms(norma, shape):
    source = """\
        #include <norma/noise.glsl>
        uniform float time, gain;
        vec3 displace(vec3 p, vec3 n, vec2 uv) {
            return p + gain * (n * fbm(p.xy + time, 2) + vec3(sin(3.0 * p.y + time), 0.0, 0.0));
        }"""
    glsl = norma.write("lumps.glsl", source)
    derived = norma.run("derive", "lumps.glsl", "--shape", shape).stdout
    assert shape in derived and "time" in derived and "gain" in derived
    for name in re.findall(r"float (_\d+) =", derived):
        assert len(re.findall(rf"\b{name}\b", derived)) > 1, f"{name} is dead code"
    glsl.write_text(glsl.read_text() + derived)
    uniforms = {"time": 2.7, "gain": 0.1}
    (analytic,) = norma.measure(scene("analytic", shape=shape, displace="lumps.glsl", uniforms=uniforms))
    assert analytic["vertex"]["max"] < 0.005


def test_a_sweep_over_the_step_has_slopes_1_and_2(norma):
    wave = displace("return p + n * 0.3 * sin(3.0 * p.x);")
    norma.write("a.yaml", scene("forward", "central", shape={"type": "plane", "segments": 32}, displace=wave))
    report = norma.report("sweep", "a.yaml", "--vary", "variants.0.normals.step,variants.1.normals.step=1e-6,0.01,0.1")
    tiny, fine, coarse = (np.array([each["vertex"]["mean"] for each in at["variants"]]) for at in report["results"])
    assert np.log10(coarse / fine) == pytest.approx([1, 2], abs=0.05)
    assert tiny[1] > 10 * fine[1]


def test_instances_are_turned_unless_their_matrix_is_given(norma):
    placed = "instanceMatrix * vec4(moved * float(1 + gl_InstanceID), 1.0)"
    norma.write("a.vert", "attribute mat4 instanceMatrix;\n" + THREE.replace("vec4(moved, 1.0)", placed))
    option = "objects.0.shader.attributes.instanceMatrix="
    assert norma.variants("check", "a.vert", *SMALL, status=1)["identity"]["vertex"]["mean"] > 20
    poses = norma.variants("check", "a.vert", *SMALL, "--set", option + str(np.eye(4).tolist()))
    assert poses["skewed"]["vertex"]["max"] < 0.001
