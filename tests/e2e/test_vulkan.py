"""`norma run -- PROGRAM` on Vulkan. The program runs under the validation layer, and aborts if that objects."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import output
from test_pages import STALE, said

CAMERA = "layout(binding = 0) uniform Camera { mat4 projection, view; vec4 lamp; } camera;"
ATTRIBUTES = "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;"

# y = 0.2 sin(3x), whose steepest slope is 0.6.
WAVE = f"""#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : enable
{CAMERA}
layout(push_constant) uniform Thing {{ mat4 model; }} thing;
layout(constant_id = 7) const float height = 0.0;
{ATTRIBUTES}
layout(location = 2) in vec2 uv;
layout(location = 0) out vec3 vNormal; layout(location = 1) out vec3 vWorld;
layout(location = 2) out vec3 vTangent; layout(location = 3) out vec2 vUv;
void main() {{
    vec3 p = position, n = normal;
    float slope = SLOPE * cos(3.0 * p.x);
    vNormal = mat3(thing.model) * (n - vec3(slope, 0.0, 0.0));
    vWorld = (thing.model * vec4(p.x, p.y + height * sin(3.0 * p.x), p.z, 1.0)).xyz;
    vTangent = thing.model[0].xyz;
    vUv = uv;
    gl_Position = camera.projection * camera.view * vec4(vWorld, 1.0);
}}"""
FLAT = WAVE.replace("height * sin", "0.0 * sin")

LIT = f"""#version 450
{CAMERA}
layout(binding = 1) uniform texture2D normalMap; layout(binding = 2) uniform sampler linear;
layout(binding = 4) uniform sampler2D maps[2];
layout(location = 0) in vec3 vNormal; layout(location = 1) in vec3 vWorld;
layout(location = 2) in vec3 vTangent; layout(location = 3) in vec2 vUv;
layout(location = 0) out vec4 color;
void main() {{
    vec3 n = normalize(vNormal);
    color = vec4(vec3(0.1 + 0.9 * max(dot(n, normalize(camera.lamp.xyz - vWorld)), 0.0)), 1.0);
}}"""


def mapped(lookup="texture(sampler2D(normalMap, linear), vUv)", sign="1.0"):
    """v runs along cross(tangent, normal)."""
    turn = f"""vec2 m = ({lookup}.xy * 2.0 - 1.0) * vec2(1.0, {sign});
    n = normalize(mat3(normalize(vTangent), cross(normalize(vTangent), n), n) * vec3(m, sqrt(1.0 - dot(m, m))));
    color ="""
    return LIT.replace("color =", turn)


def relief():
    """The normals of a field of bumps, from 0 to 1, with v along the rows."""
    v, u = (np.mgrid[:64, :64] + 0.5) / 64 * 2 * np.pi
    along_u = 0.4 * np.cos(4 * u) * np.sin(3 * v) + 0.2 * np.cos(2 * u + 5 * v)
    along_v = 0.3 * np.sin(4 * u) * np.cos(3 * v) + 0.5 * np.cos(2 * u + 5 * v)
    normals = np.stack([-along_u, -along_v, np.ones_like(u)], 2)
    return np.dstack([normals / np.linalg.norm(normals, axis=2, keepdims=True) / 2 + 0.5, np.ones_like(u)])


def as_bytes(texels):
    return np.round(255 * texels).astype("u1").tobytes()


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("vulkan") / "vulkan_sheet"
    output("cc", Path(__file__).parent / "games/vulkan_sheet.c", "-o", path, "-lvulkan", "-lglfw", "-lm")
    return path


@pytest.fixture
def record(norma, program):
    def compiled(name, text):
        output("glslangValidator", "-V", "-g", norma.write(name, text).name, "-o", f"{name}.spv", cwd=norma.folder)
        return f"{name}.spv"

    def run(words="", vertex=WAVE, fragment=LIT, slope="0.6", texels=None, options=(), status=None, **more):
        norma.write("map", texels or as_bytes(relief()))
        shaders = compiled("wave.vert", vertex.replace("SLOPE", slope)), compiled("lit.frag", fragment)
        shutil.rmtree(norma.folder / "kept", ignore_errors=True)
        arguments = "--json", "--images", "none", "--save", "kept", *options, "--", program, *shaders, *words.split()
        return norma.run("run", *arguments, status=status, **more)

    run.compiled = compiled
    return run


def results(done):
    return json.loads(done.stdout)["results"]


def verdicts(done):
    return [
        (each["status"], *(cause["id"] for cause in each["variants"][0].get("causes", []))) for each in results(done)
    ]


WAYS = ["", "rendering", "secondary", "push", "template", "push template", "dynamic", "two", "offsets", "strip"]
WAYS += ["indirect", "counted", "negative-viewport", "window", "once", "overwritten"]


@pytest.mark.parametrize("words", WAYS)
def test_each_way_of_drawing_is_judged(norma, record, words):
    for result in results(record(words, status=0)):
        assert result["name"].startswith("vulkan_sheet/sheet") and not result.get("notes") and not result["warnings"]
        assert result["variants"][0]["vertex"]["max"] < 0.01 and result["variants"][0]["resolution"] < 6
    (path,) = (norma.folder / "kept").glob("frame-*")
    frame = json.loads(path.read_text())
    assert len(frame["draws"]) == (2 if words in ("indirect", "counted") else 1)
    assert frame["draws"][0]["unsigned_targets"] == 1
    pixels = np.fromfile(norma.folder / "kept/data" / frame["pictures"][0]["data"], "u1").reshape(120, 160, 4)
    is_sheet = pixels[..., 0] > 0
    assert list(pixels[0, 0]) == [0, 0, 255, 255] and is_sheet[:60].sum() > 1.1 * is_sheet[60:].sum() > 0

    for result in results(record(words, slope="0.0", status=1)):
        assert result["variants"][0]["vertex"]["max"] == STALE


def test_a_suspect_is_on_its_line_in_the_source(record):
    (result,) = results(record(slope="-0.6", status=1))
    assert (result["suspects"][0]["file"], result["suspects"][0]["line"]) in [("wave.vert", 12), ("wave.vert", 13)]
    assert "slope" in result["suspects"][0]["source"] and "patch" not in result


STORAGE = (
    "struct Corner { vec4 position, normal, uv; }; layout(binding = 3) readonly buffer Mesh { Corner corners[]; };"
)
FLOATS = (
    "layout(binding = 3) readonly buffer Mesh { float f[]; }; vec3 at(int i) { return vec3(f[i], f[i + 1], f[i + 2]); }"
)
SHADERS = {
    "pulled": WAVE.replace(ATTRIBUTES, STORAGE).replace(
        "p = position, n = normal", "p = corners[gl_VertexIndex].position.xyz, n = corners[gl_VertexIndex].normal.xyz"
    ),
    "pulled as floats": WAVE.replace(ATTRIBUTES, FLOATS).replace(
        "p = position, n = normal", "p = at(12 * gl_VertexIndex), n = at(12 * gl_VertexIndex + 4)"
    ),
    "half": WAVE.replace("SLOPE * cos(3.0 * p.x)", "float(float16_t(SLOPE) * float16_t(cos(3.0 * p.x)))"),
    "instances": WAVE.replace("vTangent =", "vWorld.y += 0.3 * float(gl_InstanceIndex - 6); vTangent ="),
    "columns": WAVE.replace("{ mat4 model; }", "{ vec4 x, y, z, w; }")
    .replace("thing.model[0]", "thing.x")
    .replace("thing.model", "mat4(thing.x, thing.y, thing.z, thing.w)"),
}


@pytest.mark.parametrize("kind", SHADERS)
def test_shaders_as_vulkan_has_them(record, kind):
    assert verdicts(record(kind, SHADERS[kind])) == [("pass",)]
    (result,) = results(record(kind, SHADERS[kind], slope="-0.6", status=1))
    assert result["variants"][0]["vertex"]["max"] == pytest.approx(2 * 30.964, abs=0.05)


@pytest.mark.parametrize("words", ["", "negative-viewport"])
def test_derivatives_run_down_the_screen(record, words):
    def flat(first, second):
        return LIT.replace("normalize(vNormal)", f"normalize(cross({first}(vWorld), {second}(vWorld)))")

    assert verdicts(record(words, fragment=flat("dFdy", "dFdx"))) == [("pass",)]
    assert verdicts(record(words, fragment=flat("dFdx", "dFdy")))[0][0] == "fail"


def bc5(texels):
    """Each block has its greatest and least value as its ends, and eight steps from one to the other."""
    blocks = np.round(255 * texels[..., :2]).reshape(16, 4, 16, 4, 2).transpose(0, 2, 4, 1, 3).reshape(-1, 16)
    data = b""
    for block in blocks:
        most, least = block.max(), block.min()
        steps = np.round(7 * (most - block) / max(most - least, 1)).astype(int)
        bits = sum([0, 2, 3, 4, 5, 6, 7, 1][step] << 3 * i for i, step in enumerate(steps))
        data += bytes([int(most), int(least)]) + bits.to_bytes(6, "little")
    return data


MAPS = {
    "": as_bytes(relief()),
    "format=44": as_bytes(relief()[..., [2, 1, 0, 3]]),
    "format=16": as_bytes(relief()[..., :2]),
    "format=97": relief().astype("<f2").tobytes(),
    "format=141": bc5(relief()),
    "swizzle": as_bytes(relief()[..., [1, 0, 2, 3]]),
}


@pytest.mark.parametrize("words", MAPS)
def test_a_normal_map_in_each_format(norma, record, words):
    assert verdicts(record(words, FLAT, mapped(), "0.0", MAPS[words])) == [("pass",)]
    texture = json.loads((norma.folder / "kept/frame-3.json").read_text())["draws"][0]["resources"]["0.1"][0]["texture"]
    kind, scale = ("u1", 255) if texture["type"] == 0x1401 else ("<f4", 1)
    texels = np.fromfile(norma.folder / "kept/data" / texture["data"], kind).reshape(64, 64, 4) / scale
    assert np.abs(texels - relief())[..., :2].max() < 0.04


def test_misread_maps(record):
    assert verdicts(record("", FLAT, mapped(sign="-1.0"), "0.0")) == [("fail", "green-flipped")]
    assert verdicts(record("", FLAT, mapped("texture(maps[1], vUv)"), "0.0")) == [("pass",)]
    assert verdicts(record("", FLAT, mapped("texture(maps[1], vUv)", "-1.0"), "0.0")) == [("fail", "green-flipped")]
    assert verdicts(record("format=43", FLAT, mapped(), "0.0")) == [("fail", "srgb-decoded")]


@pytest.mark.parametrize("slope", ["0.6", "0.0"])
def test_a_spirv_file_with_what_only_vulkan_has(norma, record, slope):
    text = SHADERS["half"].replace("SLOPE", slope).replace("height = 0.0", "height = 0.2")
    text = text.replace(
        "layout(location = 2) in", "layout(binding = 4) uniform sampler2D maps[]; layout(location = 2) in"
    )
    text = text.replace("vUv = uv", "vUv = texture(maps[nonuniformEXT(gl_InstanceIndex)], uv).xy")
    text = text.replace("#version 450", "#version 450\n#extension GL_EXT_nonuniform_qualifier : enable")
    options = "--alone", "--shape", "ground", "--normal", "vNormal", "--space", "world"
    (result,) = norma.report("check", record.compiled("wave.vert", text), *options, status=None)["results"]
    assert result["variants"][0]["vertex"]["max"] == (STALE if slope == "0.0" else pytest.approx(0, abs=0.1))
    assert slope != "0.0" or {(each["file"], each["line"] > 11) for each in result["suspects"]} == {("wave.vert", True)}


def test_a_baseline_accepts_a_known_fault(record):
    record(slope="0.0", options=("--baseline", "known.json", "--update"), status=0)
    record(slope="0.0", options=("--baseline", "known.json", "--require", "sheet"), status=0)
    record(slope="-0.6", options=("--baseline", "known.json"), status=1)


def test_a_replay_that_differs_is_inconclusive(norma, record):
    record(status=0)
    path = norma.folder / "kept/frame-3.json"
    path.write_text(path.read_text().replace(f'"7":{np.float32(0.2).view("u4")}', '"7":0'))
    (result,) = norma.report("check", "kept", status=1)["results"]
    assert result["status"] == "inconclusive" and "replay" in json.dumps(result)


def test_a_geometry_shader_is_inconclusive(record):
    shader = """#version 450
    layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    layout(location = 0) out vec3 a; layout(location = 1) out vec3 b;
    layout(location = 2) out vec3 c; layout(location = 3) out vec2 d;
    void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; EmitVertex(); } }"""
    done = record(f"geometry={record.compiled('pass.geom', shader)}", status=1)
    assert results(done)[0]["status"] == "inconclusive" and "geometry" in done.stdout


def test_a_machine_with_no_driver_is_told_what_to_install(record):
    assert "install mesa-vulkan-drivers" in said(record(status=2, env={"VK_ICD_FILENAMES": "none.json"}))


@pytest.mark.parametrize(
    ("was", "now"),
    [('"vertex":"', '"vertex":"0'), ('"offset":0,"size":144', '"offset":-1,"size":144'), ('"width":64', '"width":65')],
)
def test_a_damaged_capture_is_refused(norma, record, was, now):
    record("", FLAT, mapped(), "0.0", status=0)
    path = norma.folder / "kept/frame-3.json"
    assert was in path.read_text()
    path.write_text(path.read_text().replace(was, now))
    assert "record it again" in said(norma.run("check", "kept", status=2))
