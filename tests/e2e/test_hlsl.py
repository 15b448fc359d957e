"""HLSL means what Microsoft's reference says, where glslang reads it otherwise."""

import pytest

QUICK = ["--shape", "plane", "--set", "image.size=[16,16]", "--poses", "skewed", "--images", "none"]

# The normal is right only if the statements leave `v` at the expected value. `one` is no constant to the compiler.
SHADER = """float4x4 WorldViewProjection, WorldInverseTranspose;
{before}
void main(float3 p : POSITION, out float4 at : SV_Position, out float3 n : NORMAL) {{
    float one = 1, v = 0;
    float3x3 m = float3x3(1, 2, 3, 4, 5, 6, 7, 8, 10);
    {statements}
    p.z += (0.3 + 20 * (v - ({expected}))) * p.x;
    at = mul(float4(p, 1), WorldViewProjection);
    n = mul(float3(-0.3, 0, 1), (float3x3)WorldInverseTranspose);
}}"""

MEANINGS = {
    "star": ("", "v = (m * m)[0][1] + mul(m, m)[0][0]; m *= 2 * m; v += m[1][0];", 4 + 30 + 32),
    "star of constants": ("static const float2x2 A = {1, 2, 3, 4}, B = A * A;", "v = B[0][1] + mul(A, A)[0][0];", 4 + 7),
    "mul": ("", "v = mul(m[0], m[0]) + mul(2, m)[0][1] + mul(float2(1, 1), m).z + mul(m, float4(1, 0, 0, 9)).y;", 14 + 4 + 9 + 4),
    "fmod": ("", "v = fmod(-5.5, 2) + fmod(float2(1, -7), 4 * one).y;", -1.5 - 3),
    "remainder": ("", "int i = -7; v = i % 4 + -5.5 % 2 + -one % 3 + i / 2; i %= 3; v += i;", -3 - 1.5 - 1 - 3 - 1),
    "ldexp": ("", "v = ldexp(3, -1) + ldexp(float2(1, 2), 0.5 * one).y;", 1.5 + 2**1.5),
    "round": ("", "v = round(2.5) + round(4.5 * one) + round(3.5);", 2 + 4 + 4),
    "sign": ("", "v = sign(3 * one) / 2 + sign(float3(1, -2, 0)).y * 0.5;", -0.5),
    "lit": ("", "v = lit(0.5, 0.5, 3).z + lit(-1, 1, 2).z + lit(0.25, 1, 2).y;", 0.125 + 0.25),
    "sincos": ("", "float c; sincos(one, one, c); v = c;", "cos(1)"),
    "integer assignment": ("", "int i[2] = {0, 4}; i[1] *= 1 + 0.5; i[1] += -0.5; v = i[1];", 5),
    "cast": ("", "v = ((float2x2)2)[1][0];", 2),
    "cast of an expression": ("static const int N = 2;", "v = ((float2x2)(N + 1))[1][0] + ((float2x2)-N)[0][1] + ((float2x2)(int)2.5)[0][0] + ((float2x2)m)[1][0];", 3 - 2 + 2 + 4),
    "implicit cast": ("static const int N = 2; float f(float2x2 a) { return a[0][1]; }", "float2x2 a = 1, b; b = N; v = a[0][1] + b[1][0] + f(4);", 7),
    "remainder in an index": ("static const float X = -5; static const int K = -5.0 % 3;", "v = m[0][X % 3 + 2] + m[-5.0 % 3 + 3][0] + K;", 1 + 4 - 2),
    "rows": ("", "v = float2x3(m[1] * 2, one > 0, -one, 3)[0][1] + float2x3(mul(m, m[0]), m._11, 2, 3)[1][0];", 11),
    "swizzle": ("", "m._11_22 = float2(7, 9); v = dot(m._11_22_33, 1) + m._m01_m10.y;", 26 + 4),
    "hints": ("", "[unroll] for (int i = 0; i < 2; i++) [branch] if (i) v++; [loop] while (v < 3) [flatten] if (one) v++;", 3),
    "most turns": ("", "[unroll(2)] for (int i = 0; i < 5; i++) v++; [unroll(9)] while (v < 1) v += 10;", 2),
    "constants": ("static const int N = 2, M = N * N; float f(int k = N * M) { return k; }", "float a[M * N], b[M]; v = f();", 8),
    "own functions": ("float lit(float a) { return a; } float fmod(float a, float b) { return 3; }", "v = lit(2) + fmod(1.0, 2.0);", 5),
    "attribute of main": ('[RootSignature("")]', "", 0),
}  # fmt: skip


def check(norma, before, statements, expected, *flags, status):
    norma.write("a.hlsl", SHADER.format(before=before, statements=statements, expected=expected))
    return norma.run("check", "a.hlsl", *QUICK, *flags, status=status)


@pytest.mark.parametrize("name", MEANINGS)
def test_it_means_what_microsoft_says(norma, name):
    check(norma, *MEANINGS[name], status=0)


def test_another_value_fails(norma):
    check(norma, "", "v = 0.01;", 0, status=1)


@pytest.mark.parametrize(
    "declarations",
    [
        "cbuffer Frame { float a; float3 b; float2 c[2]; float d; };",
        "cbuffer Frame { float a : packoffset(c1.y); float3 b : packoffset(c0); float2 c[2] : packoffset(c3); float d : packoffset(c2); };",
        "const float a; float3 b : register(c9); float2 c[2]; float d;",
    ],
    ids=["packed", "packoffset", "globals"],
)
def test_uniforms_get_their_values_in_any_layout(norma, declarations):
    values = ["-u", "a=1", "-u", "b=[2,3,4]", "-u", "c=[5,6,7,8]", "-u", "d=9"]
    check(norma, declarations, "v = a + b.y * c[1].x + d;", 31, *values, status=0)


@pytest.mark.parametrize(
    ("before", "statements", "place", "words"),
    [
        ("", "v = (m[0] * m).x;", "a.hlsl:6", "use mul()"),
        ("", "float e; v = frexp(one, e);", "a.hlsl:6", "frexp"),
        ("", "v = float4x3(m, 1, 2, 3)[3][0];", "a.hlsl:6", "give its rows"),
        ("", "v = float4x3(m[0], transpose(m) + 1)[3][0];", "a.hlsl:6", "give its rows"),
        ("", "[unroll(2)] do v++; while (v < 5);", "a.hlsl:6", "[unroll]"),
        ("float mul(float a, float b) { return a; }", "v = mul(1, 2);", "a.hlsl:2", "another name"),
        ("", "v = transpose(m)._11_22.y;", "a.hlsl", "matrix swizzle"),
    ],
    ids=range(7),
)
def test_what_cannot_be_corrected_is_refused(norma, before, statements, place, words):
    said = check(norma, before, statements, 0, status=2).stderr
    assert said.startswith(place) and words in said
