"""Random GLSL programs, which hold the oracle to GL's values and to numeric derivatives.

Run as a program, it tries many and lists each disagreement:  programs.py [COUNT]
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from conftest import Norma

PER_SCENE = 10
EXPLAINED = {325: "llvmpipe 22.3 miscompiles its do-while and switch; test_language.py has that case, reduced."}

# F, V, I and B stand for a float, vec3, int and bool. Every form is defined, and tame, for any operands.
FORMS = {
    "F": [
        "0.5 * (F + F)", "0.5 * (F - F)", "0.7 * F * F", "F / (1.5 + abs(F))", "-(F)", "sin(2.0 * F)", "cos(F + F)",
        "tan(0.5 * sin(F))", "tanh(F)", "sinh(sin(F))", "cosh(cos(F)) - 1.0", "asinh(F)", "atanh(0.6 * sin(F))",
        "acosh(1.5 + abs(F)) - 1.0", "exp(-abs(F))", "exp2(sin(F)) - 1.0", "log(1.0 + abs(F))", "log2(2.0 + sin(F))",
        "pow(0.6 + 0.3 * sin(F), 1.0 + cos(F))", "sqrt(0.2 + abs(F))", "inversesqrt(1.0 + abs(F))", "min(F, F)",
        "max(F, F)", "clamp(F, -0.41, 0.53)", "mix(F, F, 0.5 + 0.5 * sin(F))", "smoothstep(-0.8, 0.9, F)",
        "step(F, 0.113) * F", "fract(0.6 * F + 0.517)", "0.3 * floor(F + 0.213)", "0.3 * ceil(F + 0.213)",
        "0.3 * trunc(F + 0.213)", "0.3 * round(F + 0.013)", "mod(F + 0.317, 1.3)", "sign(F + 0.013) * 0.2",
        "radians(20.0 * F)", "0.4 * dot(V, V)", "0.5 * length(vec4(V, 0.3))", "0.3 * distance(V, V + 4.0)- 2.0",
        "(V).y", "(V)[abs(I) % 3]", "0.1 * float(I)", "(B ? F : F)", "table[abs(I) % 4]", "bent(F, F)", "pair.f",
        "0.2 * determinant(mat3(V, V, V))", "gain * F",
    ],
    "V": [
        "vec3(F, F, F)", "0.5 * (V + V)", "0.7 * V * F", "(V).zxy", "0.5 * cross(V, V)", "normalize(sin(V) + 1.5)",
        "reflect(V, normalize(cos(V) + 1.5))", "refract(normalize(sin(V) + 1.5), vec3(0.0, 0.6, -0.8), 0.7)",
        "faceforward(V, V + 0.013, vec3(0.3, 0.4, 0.5))", "0.4 * (mat3(V, V, V) * V)", "0.4 * (V * transpose(mat3(V, V, V)))",
        "inverse(mat3(2.0) + 0.3 * outerProduct(sin(V), cos(V))) * V", "matrixCompMult(mat3(F), mat3(V, V, V))[1]",
        "mix(V, V, lessThan(V, vec3(0.113)))", "abs(V) - 0.3", "pair.v", "vec3(mat2(F, F, F, F) * (V).xy, F) * 0.5",
    ],
    "I": [
        "int(floor(1.3 * F + 0.217))", "(I + I)", "(abs(I * I) % 7)", "(I ^ I)", "(I & 5)", "((I | 2) >> 1)",
        "((abs(I) << 2) / 3 % 9)", "min(I, I)", "int(uint(I) * 2654435761u >> 29u)", "(B ? I : I)", "clamp(I, -2, 3)", "~(I)",
    ],
    "B": ["(F < F + 0.0137)", "(F >= 0.213)", "(I == I)", "(I > I)", "(B && B)", "(B || B)", "(B ^^ B)", "!B",
          "any(greaterThan(V, vec3(0.513)))"],
}  # fmt: skip
LEAVES = {
    "F": ["p.x", "p.y", "uv.x", "a", "b", "a", "b", "0.37"],
    "V": ["p.xyx", "v", "v", "vec3(uv, a)"],
    "I": ["k", "k", "2", "count"],
    "B": ["(a < b + 0.0137)", "(k > 1)", "(p.y > 0.113)"],
}
STATEMENTS = [
    "a = tame(F);", "b = tame(b + F);", "v = tame(V);", "v.zx = tame(V).xy;", "k = clamp(I, -9, 9);", "table[abs(I) % 4] = tame(F);",
    "pair = Pair(tame(F), tame(V));", "turn(pair, b, F);", "if (B) { S } else { S }", "if (B) { S }",
    "if (B) return p + n * 0.2 * tame(F);",
    "for (int i = 0; i < count; i++) { if (B) continue; S if (B) break; a *= 0.9; }",
    "{ float left = 2.013 + sin(F); while (left > 0.0) { left -= 1.1; b = tame(b + 0.2 * left); } }",
    "{ int i = 0; do { a = 0.7 * a + 0.2 * b; } while (++i < abs(I) % 3); }",
    "switch (abs(I) % 4) { case 0: S break; case 1: S case 3: S break; default: S }",
]  # fmt: skip

PROGRAM = """uniform float gain = 0.8;
uniform int count = 2;
struct Pair { float f; vec3 v; };
float tame(float x) { return x / sqrt(1.0 + 0.5 * x * x); }
vec3 tame(vec3 x) { return x / sqrt(1.0 + 0.3 * dot(x, x)); }
float bent(float x, float y) { if (x > 0.313) return 0.5 * y; x *= y; return x; }
void turn(inout Pair pair, out float was, float by) { was = pair.f; pair.f = sin(by); pair.v = pair.v.yzx; }
vec3 displace(vec3 p, vec3 n, vec2 uv) {
    uv += 0.013; // or abs() would have a kink all along a border, where `auto` may take the outer side
    float a = sin(p.x + 0.4 * p.y), b = p.y * 0.7, table[4] = float[](p.x, p.y, 0.3, a);
    int k = int(floor(p.x + 1.213));
    vec3 v = vec3(b, a, p.x);
    Pair pair = Pair(b, v);
    BODY
    return p + 0.04 * (v + pair.v) + 0.1 * n * (a + b + pair.f + table[abs(k) % 4]);
}
"""


def expand(r, form, depth):
    def filled(letter):
        if letter == "S":
            return expand(r, r.choice(STATEMENTS[: 8 if depth < 3 else None]), max(depth - 1, 2))
        if depth <= 0 or r.random() < 0.25:
            return r.choice(LEAVES[letter])
        return f"({expand(r, r.choice(FORMS[letter]), depth - 1)})"

    around = f" {form} "
    alone = [not (around[i].isalnum() or around[i + 2].isalnum()) for i in range(len(form))]
    return "".join(filled(c) if c in "FVIBS" and single else c for c, single in zip(form, alone, strict=True))


def program(seed):
    r = random.Random(seed)
    return PROGRAM.replace("BODY", "\n    ".join(expand(r, r.choice(STATEMENTS), 3) for _ in range(r.randint(3, 7))))


def complaints(exact, numeric):
    """`exact` ran the oracle's derivatives on GL, and `numeric` took differences there."""
    vertices = exact["vertex"]
    checks = {
        "its values are not GL's": exact["reference"] == "oracle" and "mismatch" not in vertices.get("excluded_by", {}),
        "too much is excluded": vertices["excluded"] < 0.1 * vertices["count"],
        "its derivatives differ in fp32": vertices["max"] < 0.05,
        # Differences are wrong within a step of each tear.
        "its derivatives are not the numeric ones": numeric["vertex"]["p50"] < 0.02
        and numeric["vertex"]["over"] < 0.05,
    }
    return [complaint for complaint, held in checks.items() if not held]


def disagreements(norma, seeds):
    """What is wrong, by seed."""
    variants = [
        {"name": "exact", "normals": "auto"},
        {"name": "numeric", "normals": {"method": "central", "step": 0.001}},
    ]
    shape = {"type": "plane", "size": [2.03, 1.97], "segments": [23, 21]}
    for first in range(0, len(seeds), PER_SCENE):
        objects = [
            {"name": str(seed), "shape": shape, "displace": f"{seed}.glsl"} for seed in seeds[first : first + PER_SCENE]
        ]
        scene = {
            "image": {"size": 8},
            "tolerance": 0.1,
            "objects": objects,
            "variants": [{**each, "expect": "nothing"} for each in variants],
        }
        norma.write(f"programs/{first}.yaml", json.dumps(scene))
    for seed in seeds:
        norma.write(f"programs/{seed}.glsl", program(seed))
    found = {}
    for result in norma.report("check", "programs", status=None)["results"]:
        assert "variants" in result, result["message"]
        for exact, numeric in zip(*(variant["objects"] for variant in result["variants"]), strict=True):
            found[int(exact["name"])] = complaints(exact, numeric)
    assert sorted(found) == list(seeds)
    return {seed: wrong for seed, wrong in found.items() if wrong}


if __name__ == "__main__":
    count, unexplained = int(sys.argv[1]) if len(sys.argv) > 1 else 2000, 0
    for start in range(0, count, 100):
        with tempfile.TemporaryDirectory() as folder:
            for seed, wrong in disagreements(Norma(Path(folder)), range(start, min(start + 100, count))).items():
                print(f"program {seed}: {'; '.join(wrong)}. {EXPLAINED.get(seed, '')}", flush=True)
                unexplained += seed not in EXPLAINED
    print(f"{count} programs, {unexplained} unexplained disagreements")
    sys.exit(unexplained > 0)
