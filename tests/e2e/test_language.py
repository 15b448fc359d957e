"""Each of these says, in its own corner of GLSL, that the height is 0.5 x + 0.25 y^2."""

import numpy as np
import pytest
from PIL import Image
from samples import displace, scene

HEIGHTS = {
    "macros": ("#define HALF(x) (0.5 * (x))\n#if __VERSION__ > 100\n#define Y p.y\n#endif", "h = HALF(p.x + HALF(Y * Y));"),
    "overloads": ("float f(float x) { return 0.5 * x; } float f(vec2 v) { return 0.25 * v.y * v.y; }", "h = f(p.x) + f(p.xy);"),
    "structs": ("struct S { vec2 a[2]; }; S make(vec2 v) { return S(vec2[](v, v * v)); }", "S s = make(p.xy); h = 0.5 * s.a[0].x + 0.25 * s.a[1].y;"),
    "inout": ("void add(inout float to, out float y, vec2 v) { to += 0.5 * v.x; y = v.y; }", "float y; add(h, y, p.xy); h += 0.25 * y * y;"),
    "globals": ("float total = 0.0; void add(float x) { total += x; }", "add(0.5 * p.x); add(0.25 * p.y * p.y); h = total;"),
    "early return": ("float f(float x) { if (x > 0.3) return 0.5 * x; return x - 0.5 * x; }", "h = f(p.x) + 0.25 * p.y * p.y;"),
    "for": ("uniform int count = 5;", "for (int i = 0; ; i++) { if (i == 2) continue; if (i >= count) break; h += 0.125 * p.x + p.y * p.y / 16.0; }"),
    "while": ("", "float left = p.x + 9.0; while (left > 0.7) { left -= 0.7; h += 0.35; } h += 0.5 * left + 0.25 * p.y * p.y;"),
    "do-while": ("", "float left = p.x + 9.0; do { left -= 0.7; h += 0.35; } while (left > 0.7); h += 0.5 * left + 0.25 * p.y * p.y;"),
    "switch": ("", "switch (int(p.x + 1.13)) { case 0: h = 0.25 * p.x; case 1: h += p.x < -0.13 ? 0.25 * p.x : 0.5 * p.x; break; default: h = 0.5 * p.x; } h += 0.25 * p.y * p.y;"),
    "dynamic index": ("", "int i = int(p.x > 0.13); float a[2]; a[i] = 0.5 * p.x; a[1 - i] = 0.25 * p.y * p.y; h = a[0] + a[1];"),
    "bits": ("", "uint k = (0xF0u >> 4u ^ 0x7u) & ~1u; h = 4.0 / float(k) * p.x + float(-7 / 2 + 4) * 0.25 * p.y * p.y;"),
    "matrices": ("", "mat3x2 m = transpose(mat2x3(0.5, 0.0, 0.0, 0.0, 0.5, 0.0)); vec2 v = inverse(mat2(2.0)) * (m * p) * 2.0; h = v.x + v.y * v.y;"),
    "inverses": ("", "h = 0.5 * log(exp(tan(atan(p.x)))) + sqrt(pow(0.25 * p.y * p.y + 1.0, 2.0));"),
    "packing": ("#version 420", "uint k = uint(p.x > 9.0); vec2 a = unpackHalf2x16(packHalf2x16(vec2(0.50001, -0.25)) + k), b = unpackSnorm2x16(0x80017FFFu + k); h = a.x * b.x * p.x + a.y * b.y * p.y * p.y * unpackUnorm4x8(packUnorm4x8(vec4(7.0 + float(k)))).z;"),
    "bit fields": ("#version 420", "int k = int(p.x > 9.0) + 0xB0; h = 1.5 / float(bitCount(k)) * p.x * float(findMSB(k) - findLSB(k) - 2) + ldexp(p.y * p.y, bitfieldExtract(k, 3, 3)) * float(bitfieldReverse(bitfieldInsert(k, 256, 4, 23)) >> 19);"),
    "modf": ("", "float whole, part = modf(p.x + 5.13, whole); h = 0.5 * (whole + part) + 0.25 * dot(p.yz, p.yz);"),
}  # fmt: skip
SHAPE = {"type": "plane", "segments": 20}


@pytest.mark.parametrize("name", HEIGHTS)
def test_the_oracle_follows(norma, name):
    before, body = HEIGHTS[name]
    glsl = displace(f"float h = 0.0; {body} return p + n * h;", before)
    stale, auto = norma.measure(scene("original", "auto", shape=SHAPE, displace=glsl))
    want = np.degrees(np.arctan(np.hypot(0.5, 0.5 * np.linspace(-1, 1, 21))))
    assert (stale["vertex"]["count"], stale["objects"][0]["reference"]) == (441, "oracle")
    assert (stale["vertex"]["mean"], stale["vertex"]["max"]) == pytest.approx((want.mean(), want.max()), abs=1e-4)
    assert auto["vertex"]["max"] < 0.005


@pytest.mark.parametrize(
    ("before", "statement", "message"),
    [
        ("", "p.z = float(floatBitsToUint(p.x) & 255u);", "bits of a float"),
        ("", "p.z = float(gl_VertexID);", "gl_VertexID"),
        ("#version 400", "p.z = float(double(p.x) * 0.1lf);", "cannot follow"),
        ("uniform samplerCube sky;", "p.z = texture(sky, p + n).r;", "sky"),
        ("", "while (p.z < 1.0) p.x += 1.0;", "never ends"),
        ("", "for (int i = 0; i >= 0; i += 0) p.z += 0.1;", "never ends"),
    ],
)
def test_what_it_cannot_follow_is_an_error_with_its_line(norma, before, statement, message):
    norma.write("odd.glsl", f"{before}\nvec3 displace(vec3 p, vec3 n, vec2 uv) {{\n{statement}\nreturn p; }}\n")
    norma.write("odd.yaml", scene("original", shape=SHAPE, displace="odd.glsl"))
    said = norma.run("check", "odd.yaml", status=2).stderr
    assert said.startswith("odd.glsl:3") and message in said


def test_a_shader_that_the_driver_miscompiles_is_never_measured_wrongly(norma):
    """llvmpipe 22.3 gets this wrong, and softpipe gets it right."""
    glsl = displace("""
        float a = p.y;
        int k = int(floor(p.x + 1.213)), i = 0;
        do { a = 0.7 * a + 0.2; } while (++i < abs(k) % 3);
        switch (abs(k + k) % 4) { case 0: break; case 1: a += 1.0; case 3: a *= 2.0; break; default: a *= 3.0; }
        return p + n * 0.1 * a;""")
    slopes = 0.1 * np.array([0.7, 2.1, 0.49])[np.floor(np.linspace(-1, 1, 21) + 1.213).astype(int)]
    want = pytest.approx(np.degrees(np.arctan(slopes)).mean(), abs=1e-4)
    text = scene("original", shape=SHAPE, displace=glsl)
    (usual,), (soft,) = (norma.measure(text, env=env, status=None) for env in ({}, {"GALLIUM_DRIVER": "softpipe"}))
    assert soft["vertex"]["mean"] == want
    assert usual["status"] == "inconclusive" or usual["vertex"]["mean"] == want


@pytest.mark.parametrize("matrix", [[[0, 0.7], [0.2, 0]], [0, 0.2, 0.7, 0]])
def test_a_nested_matrix_is_by_rows_and_a_flat_one_by_columns(norma, matrix):
    glsl = displace("return p + n * m[0][1] * p.x;", "uniform mat2 m;")
    (stale,) = norma.measure(scene("original", shape=SHAPE, displace=glsl, uniforms={"m": matrix}))
    assert stale["vertex"]["mean"] == pytest.approx(np.degrees(np.arctan(0.2)), abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "keys", "lookup", "value"),
    [
        ("sampler2D", {}, "texelFetch(t, ivec2(1, 0), 0).r", 204 / 255),
        ("sampler2D", {}, "textureLodOffset(t, vec2(0.25, 0.25), 0.0, ivec2(1, 1)).r", 102 / 255),
        ("sampler2D", {"filter": "nearest"}, "texture(t, vec2(0.4, 0.6)).r", 51 / 255),
        ("sampler2DArray", {"layers": 2}, "texture(t, vec3(0.5, 0.5, 0.8)).r * float(textureSize(t, 0).z)", 153 / 255),
        ("sampler2DArray", {"layers": 2}, "texelFetch(t, ivec3(0, 0, 0), 0).r", 153 / 255),
        ("usampler2D", {"filter": "nearest"}, "float(texelFetch(t, ivec2(0, 1), 0).r) / 100.0", 0.51),
    ],
)
def test_a_lookup_gives_the_texel_that_gl_does(norma, kind, keys, lookup, value):
    Image.fromarray(np.array([[51, 102], [153, 204]], np.uint8)).save(norma.folder / "t.png")
    glsl = displace(f"return p + n * p.x * {lookup};", f"uniform {kind} t;")
    stale, auto = norma.measure(
        scene("original", "auto", shape=SHAPE, displace=glsl, uniforms={"t": {"image": "t.png", **keys}})
    )
    assert stale["objects"][0]["reference"] == "oracle"
    assert stale["vertex"]["mean"] == pytest.approx(np.degrees(np.arctan(value)), abs=1e-3)
    assert auto["vertex"]["max"] < 0.005
