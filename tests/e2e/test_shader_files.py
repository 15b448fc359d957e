"""Shaders as projects keep them: dialects, scripts, pages, packages and other languages."""

import subprocess

import pytest

QUICK = ["--set", "image.size=[32,32]", "--poses", "skewed"]
WAVE = """varying vec3 vNormal;
void main() {
    vec3 p = position + vec3(0.0, 0.0, 0.2 * sin(3.0 * position.x));
    vNormal = normalMatrix * vec3(-0.6 * cos(3.0 * position.x), 0.0, 1.0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
}
"""


def results(norma, name, source=None, *flags):
    if source is not None:
        norma.write(name, source)
    return norma.report("check", name, *QUICK, *flags, status=None)["results"]


def verdict(norma, name, source=None, *flags):
    (result,) = results(norma, name, source, *flags)
    assert result["status"] != "error", result
    return result["status"], [cause["id"] for cause in result["variants"][0]["causes"]]


def refusal(norma, name, source):
    norma.write(name, source)
    return norma.run("check", name, "--images", "none", status=2).stderr


DIALECTS = {
    "macros": "#version 300 es\n#if !defined(GL_ES) || __VERSION__ != 300\n#error\n#endif\n" + WAVE,
    "zeroed": "struct S { float a[2]; vec2 b; }; float g;\n"
    + WAVE.replace("vec3 p =", "S s; float k; for (int i; i < 2; i++) { float h; h += 1.5; k += h; } vec3 p =").replace(
        "sin(3.0", "sin((k + g + s.a[1] + s.b.x)"
    ),
    "later-names": "uniform float smooth; int round(float x) { return 3; }\n"
    + WAVE.replace("sin(3.0", "sin(float(round(smooth))"),
    "own-prefix": "#version 300 es\n#define varying out\n#define texture2D texture\n" + WAVE,
    "fixed-function": "varying vec3 normal; void main() { normal = gl_NormalMatrix * gl_Normal;"
    "gl_TexCoord[0] = gl_MultiTexCoord0; gl_Position = ftransform(); }",
    "custom-material": "void main() { csm_Position.z += sin(position.x) / PI; csm_Normal.x = -cos(position.x) / PI; }",
}


@pytest.mark.parametrize("name", DIALECTS)
def test_a_dialect_means_what_it_does_at_home(norma, name):
    assert verdict(norma, "a.vert", DIALECTS[name]) == ("pass", [])


def test_a_uniform_keeps_a_name_that_later_glsl_took(norma):
    source = "uniform float filter;\n" + WAVE.replace("0.2", "filter")
    assert verdict(norma, "a.vert", source, "-u", "filter=0.2") == ("pass", [])


HEAD, TAIL = WAVE.split("0.2")
SCRIPTS = {
    "a.js": f"const re = /[`'/]/; // ` \nconst A = 0.2; export default {{vert: glsl`{HEAD}${{A.toFixed(2)}}{TAIL}`}};",
    "b.tsx": f"const v: string = `{WAVE}`; const App = () => <p>Don't <b>stop</b></p>;",
    "c.mjs": "const v = [" + ",\n".join(map(repr, WAVE.splitlines())) + "].join('\\n');",
    "d.js": "var v = " + " +\n".join(map(repr, WAVE.splitlines(True))) + ";",
    "e.HTML": f"<!-- <script>`</script> --><SCRIPT id='vs' type='x-shader/x-vertex'>{WAVE}</SCRIPT>".replace(
        "\n", "\r\n"
    ),
    "f.html": f"\ufeff<p>it's</p><script type=module>new M({{defines: {{A: 0.2}}, vertexShader: `{HEAD}A{TAIL}`}})</script>",
    "g.js": f"import size from './size.glsl?raw'; import {{twice}} from './lib'; const v = `${{size}}${{twice}}{HEAD}twice(SIZE){TAIL}`",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_glsl_is_found_in_scripts_and_pages(norma, name):
    norma.write("size.glsl", "#define SIZE 0.1")
    norma.write("lib.ts", "export const twice = 'float twice(float x) { return 2.0 * x; }';")
    assert verdict(norma, name, SCRIPTS[name].encode()) == ("pass", [])


def test_lines_and_columns_are_those_of_the_script(norma):
    assert "a.js:2:29: error: 'oops'" in refusal(norma, "a.js", "//\nv = `void main() { float a; oops; gl_Position; }`")
    assert "a.js:3: error" in refusal(norma, "a.js", "v = `void main() {\n gl_Position;\n ${f(1)} }`")
    (result,) = results(norma, "a.html", "<p>\n<script>v = `" + WAVE.replace("-0.6", "0.6") + "`</script>", "--fix")
    assert (result["suspects"][0]["file"], result["suspects"][0]["line"]) == ("a.html", 5)
    assert verdict(norma, "a.html") == ("pass", [])


def test_several_shaders_in_a_file_are_several_results(norma):
    found = results(norma, "a.js", f"const sea = `{WAVE}`; this.sky = new M({{vs: `{WAVE.replace('-0.6', '0.0')}`}});")
    assert [(result["name"], result["status"]) for result in found] == [("a/sea", "pass"), ("a/sky", "fail")]


HEIGHT = "float height(float x) { return %s * sin(3.0 * x); }"
HILLS = WAVE.replace("0.2 * sin(3.0 * position.x)", "height(position.x)")


def page(script="", **tags):
    shaders = "".join(f"<script type='x-shader' id='{name}'>\n{text}\n</script>\n" for name, text in tags.items())
    return f"{shaders}<script>{script}</script>"


@pytest.mark.parametrize(
    "script",
    [
        "v = document.getElementById('low').textContent + document.getElementById('hills').textContent",
        "const a = document.querySelector('#low'), b = 1; const c = $('#hills').text(); v = a.innerHTML + '\\n' + c;",
        "v = `${source('low')} ${source('hills')}`",
    ],
    ids=range(3),
)
def test_tags_are_joined_as_the_script_joins_them(norma, script):
    for low, status in (("0.2", "pass"), ("0.1", "fail")):
        (result,) = results(norma, "a.html", page(script, high=HEIGHT % "0.4", low=HEIGHT % low, hills=HILLS))
        assert result["status"] == status


def test_joined_tags_keep_their_material(norma):
    script = "const v = text('low') + text('hills'); new M({defines: {SIZE: 0.2}, vertexShader: v});"
    assert verdict(norma, "a.html", page(script, low=HEIGHT % "SIZE", hills=HILLS)) == ("pass", [])


def test_a_tag_gives_a_shader_the_function_that_it_lacks(norma):
    tags = {"hills": HILLS, "a": HEIGHT % "size()", "b": "float size() { return 0.2; }", "c": "float other() { oops }"}
    assert verdict(norma, "a.html", page(**tags)) == ("pass", [])
    assert "'a' and 'd' both define height()" in refusal(norma, "a.html", page(**tags, d=HEIGHT % "0.4"))


UNROLLED = """const float parts[3] = float[](0.05, 7.0, 0.075);
float size() {
    float sum = 0.0;
    #pragma unroll_loop_start
    for ( int i = 0; i < 3; i ++ ) {
        #if UNROLLED_LOOP_INDEX != 1
        sum += parts[ i ] * max(1.0, float(UNROLLED_LOOP_INDEX));
        #endif
    }
    #pragma unroll_loop_end
    return sum;
}
"""


def test_loops_are_unrolled_as_in_threejs(norma):
    source = UNROLLED + WAVE.replace("0.2", "size()")
    assert verdict(norma, "a.vert", source) == ("pass", [])
    assert "a.vert:7:29: error: 'oops'" in refusal(norma, "a.vert", source.replace("max(", "oops("))
    assert "limit" in refusal(norma, "a.vert", source.replace("i < 3", "i < 999999999"))


def test_an_fx_file_may_hold_glsl(norma):
    norma.write("shaders/sea.vertex.fx", "// float4 in Direct3D\n" + WAVE)
    norma.write("shaders/sea.fragment.fx", "varying vec3 vPosition; void main() { gl_FragColor = vec4(vPosition, 1); }")
    assert verdict(norma, "shaders") == ("pass", [])


SKINNED = """#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in ivec4 joints;
layout(binding = 0) uniform Camera { mat4 projection, view; };
layout(location = 0) out vec3 outNormal;
%s
void main() {
    mat4 skin = %s;
    outNormal = transpose(inverse(mat3(view * SKIN))) * normal;
    gl_Position = projection * view * skin * vec4(position, 1.0);
}"""
BUFFERS = {
    "vulkan": ("layout(std430, set = 1, binding = 0) readonly buffer B { mat4 bones[]; };", "bones[joints.x]"),
    "opengl": ("layout(std430, binding = 1) buffer B { float pad[3]; mat4 bones[]; } b;", "b.bones[joints.x]"),
    "structs": ("struct S { mat4 bone; }; layout(set = 1) readonly buffer B { S rig[]; };", "rig[joints.x].bone"),
}


@pytest.mark.parametrize("name", BUFFERS)
def test_bones_are_read_from_a_storage_buffer(norma, name):
    source = SKINNED % BUFFERS[name]
    assert verdict(norma, "a.vert", source.replace("SKIN", "skin"))[0] == "pass"
    assert verdict(norma, "a.vert", source.replace(" * SKIN", ""))[1] == ["stale"]


def test_a_storage_buffer_that_is_written_stays_one(norma):
    source = "#version 430\nlayout(std430, binding = 0) buffer Log { vec4 seen[]; };\n"
    assert verdict(norma, "a.vert", source + WAVE.replace("vNormal =", "seen[0].x = p.z; vNormal =")) == ("pass", [])


def test_packages_are_found_above_the_shader(norma):
    norma.write("node_modules/three/src/renderers/shaders/ShaderChunk/two.glsl.js", "export default `#define TWO 2.0`;")
    norma.write("node_modules/lygia/math/one.glsl", '#include "zero.glsl"\n#define ONE (ZERO + 1.0)')
    norma.write("node_modules/lygia/math/zero.glsl", "#define ZERO 0.0")
    for name, value in (("tenth", "0.1"), ("whole", "unit")):
        module = f"float inner() {{ return {value}; }}\nfloat f() {{ return inner(); }}\n#pragma glslify: export(f)"
        norma.write(f"node_modules/{name}/index.glsl", module)
    head = """#include <two>
        #include /lygia/math/one;
        #pragma glslify: a = require(tenth)
        #pragma glslify: again = require('tenth');
        #pragma glslify: b = require(whole, unit = ONE)
        float inner;"""
    assert verdict(norma, "src/a.vert", head + WAVE.replace("0.2", "TWO * b() * min(a(), again())")) == ("pass", [])


VULKAN = """#version 450
layout(set = 1, binding = 0) uniform Camera { mat4 view, proj; };
layout(set = 0, binding = 0) uniform texture2D heights;
layout(set = 0, binding = 1) uniform sampler linear;
layout(push_constant) uniform Push { mat4 model; float time; } push;
layout(location = 0) in vec3 inPos;
layout(location = 0) out vec3 outNormal;
void main() {
    float a = 0.4 * textureLod(sampler2D(heights, linear), vec2(0.3), 0).r, phase = 3.0 * inPos.x + push.time;
    outNormal = MATRIX * vec3(-3.0 * a * cos(phase), 0, 1);
    gl_Position = proj * view * push.model * vec4(inPos + vec3(0, 0, a * sin(phase)), 1.0);
    gl_Position.y = -gl_Position.y;
}"""
MATRICES = [("transpose(inverse(mat3(push.model)))", ("pass", [])), ("mat3(push.model)", ("fail", ["world-matrix"]))]


@pytest.mark.parametrize(("matrix", "expected"), MATRICES)
def test_vulkan_glsl_and_its_spirv_with_no_names(norma, matrix, expected):
    assert verdict(norma, "a.vert", VULKAN.replace("MATRIX", matrix)) == expected
    subprocess.run(["glslangValidator", "--quiet", "-V", "-g0", "-o", "a.spv", "a.vert"], cwd=norma.folder, check=True)
    assert verdict(norma, "a.spv") == expected
    assert "not valid SPIR-V" in refusal(norma, "cut.spv", (norma.folder / "a.spv").read_bytes()[:-40])


EFFECT = """float4x4 World : WORLD < string UIWidget = "None"; >;
float4x4 WorldViewProjection, WorldInverseTranspose;
float Height < float UIMax = 1; > = 0.2f;
texture Picture;
sampler Colours = sampler_state { Texture = <Picture>; MinFilter = Linear; };
void Move(float4 p : POSITION, out float4 at : POSITION, out float3 n : TEXCOORD1) {
    p.z += Height * sin(3 * p.x);
    at = MUL(p, WorldViewProjection);
    n = MUL(float3(-3 * Height * cos(3 * p.x), 0, 1), (float3x3)MATRIX);
}
float4 Light(float3 n : TEXCOORD1) : COLOR { return tex2D(Colours, n.xy); }
technique Sea { pass { VertexShader = compile vs_3_0 Move(); PixelShader = compile ps_3_0 Light(); } }"""


@pytest.mark.parametrize("order", ["v, m", "m, v"])
def test_an_effect_with_either_order_of_mul(norma, order):
    source = f"#define MUL(v, m) mul({order})\n" + EFFECT
    assert verdict(norma, "a.fx", source.replace("MATRIX", "WorldInverseTranspose")) == ("pass", [])
    assert verdict(norma, "a.fx", source.replace("MATRIX", "World")) == ("fail", ["world-matrix"])
    assert "a.fx:10" in refusal(norma, "a.fx", source)


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("a.txt", "@vertex fn main() {}", "WGSL"),
        ("a.js", "code = `@vertex fn main() {}`", "WGSL"),
        ("a.shader", "shader_type spatial;", "Godot"),
        ("a.shader", 'Shader "Sea" { CGPROGRAM\n#include "UnityCG.cginc"\nENDCG }', "Unity"),
        ("a.frag", "void main() { gl_FragColor = vec4(1); }", "--fragment"),
        ("a.js", "let a = 1;", "no whole vertex shader"),
        ("a.js", "`${" * 40, "limit of 32 levels"),
        ("a.js", "`void main() { gl_Position; }`;" * 65, "limit of 64 vertex shaders"),
        ("a.js", " " * (17 << 20), "limit"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_named(norma, name, source, words):
    assert words in refusal(norma, name, source.encode())


def test_constants_that_double_are_cut_off(norma):
    doubling = "const a0 = 'float a;';" + "".join(f"const a{i + 1} = a{i} + a{i};" for i in range(40))
    assert "error" in refusal(norma, "a.js", doubling + "v = `${a40} void main() { gl_Position; }`")
