"""Random scenes whose shaders hold one planted fault, or none. norma sees only what they compute."""

import json
import math
import random

VERTEX = """#include <norma/noise.glsl>
varying vec3 vNormal;
vec3 outward(vec3 p) {{ return {outward}; }}
float height(vec3 p) {{ return {height}; }}
vec3 movedAlong(vec3 p, vec3 n) {{ return p + n * height(p) + {sideways}; }}
vec3 moved(vec3 p) {{ return movedAlong(p, outward(p)); }}
vec3 slope(vec3 way, float h) {{ return (moved(position + h * way) - moved(position - h * way)) / (2.0 * h); }}
void main() {{
    vec3 t = tangent.xyz, b = cross(normal, t), p = moved(position);
    vec3 dt = slope(t, 0.002), db = slope(b, 0.002), n = normalize(cross(dt, db));
    vec2 rise = vec2(dot(dt, normal), dot(db, normal));
    {local}
    vNormal = {carry};
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
}}
"""

FRAME = """varying vec2 vUv;
varying vec3 vT, vN;
varying float vW, vMirror;
void main() {
    vUv = uv;
    vT = mat3(modelViewMatrix) * tangent.xyz;
    vN = normalMatrix * normal;
    vW = tangent.w;
    vMirror = sign(determinant(mat3(modelMatrix)));
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
"""

FRAGMENT = """uniform sampler2D normalMap;
varying vec2 vUv;
varying vec3 vT, vN;
varying float vW, vMirror;
void main() {{
    vec3 c = texture2D(normalMap, vUv).rgb, m = 2.0 * c - 1.0;
    vec3 N = normalize(vN), T = normalize(vT - N * dot(vT, N)), B = vW * vMirror * cross(N, T);
    {slip}
    gl_FragColor = vec4(0.5 * {result} + 0.5, 1.0);
}}
"""

# Two squares whose UVs mirror each other.
MIRRORED_UVS = """v -1 -1 0\nv 0 -1 0\nv 1 -1 0\nv -1 1 0\nv 0 1 0\nv 1 1 0
vt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\nvn 0 0 1
f 1/1/1 2/2/1 5/4/1 4/3/1\nf 2/2/1 3/1/1 6/3/1 5/4/1
"""

WORLD_NORMAL = "transpose(inverse(mat3(modelMatrix))) * n"
CURVED, ANY = ("sphere", "torus"), ("plane", "plane", "sphere", "torus")


def differences(step, central):
    if central:
        return f"n = normalize(cross(slope(t, {step}), slope(b, {step})));"
    return f"n = normalize(cross(moved(position + {step} * t) - p, moved(position + {step} * b) - p));"


def tiny_step(r):
    step = r.choice([3e-7, 5e-7, 1e-6, 2e-6])
    heights = f"vec2(height(position + {step} * t), height(position + {step} * b)) - height(position)"
    flat = f"n = normalize(vec3(-({heights}), {step}));"
    return r.choice([{"local": differences(step, r.random() < 0.5)}, {"local": flat, "shapes": ("plane",)}])


def lost_factor(r):
    factor = r.choice([r.uniform(0.05, 0.7), r.uniform(1.5, 8)])
    return r.choice(
        [
            {"local": f"n = normalize(vec3(-{factor} * rise, 1.0));", "shapes": ("plane",), "factor": factor},
            {"local": f"n = normalize(mix(dot(n, normal) * normal, n, {factor}));", "factor": factor},
        ]
    )


def long_step(r):
    step = r.uniform(0.08, 0.35)
    return {"local": differences(step, r.random() < 0.3), "step": step}


FROZEN = "movedAlong(position + 0.001 * {0}, normal) - movedAlong(position - 0.001 * {0}, normal)"
CLAMPED = "moved(clamp(position + 0.002 * {0}, -SIDE, SIDE)) - moved(clamp(position - 0.002 * {0}, -SIDE, SIDE))"

# For each cause, the parts of the shader that plant it.
FAULTS = {
    "none": lambda r: r.choice(
        [
            {"sideways": r.random() < 0.5},
            {"carry": WORLD_NORMAL, "space": "world"},
            {"carry": "n", "space": "object"},
            {"local": differences(0.0005, False)},
            {"slip": ""},
        ]
    ),
    "stale": lambda r: r.choice(
        [{"local": "n = normal;", "sideways": r.random() < 0.5}, {"slip": "m = vec3(0, 0, 1);"}]
    ),
    "world-matrix": lambda r: r.choice(
        [{"carry": "mat3(modelViewMatrix) * n"}, {"carry": "(modelMatrix * vec4(n, 0.0)).xyz", "space": "world"}]
    ),
    "untransformed": lambda r: r.choice([{"carry": "mat3(viewMatrix) * n"}, {"carry": "n", "space": "world"}]),
    "wrong-space": lambda r: r.choice([{"carry": WORLD_NORMAL}, {"space": "world"}, {"space": "object"}]),
    "translated": lambda r: r.choice(
        [
            {"carry": "(modelViewMatrix * vec4(n, 1.0)).xyz"},
            {"carry": "(modelMatrix * vec4(n, 1.0)).xyz", "space": "world"},
        ]
    ),
    "inverted": lambda r: {"local": "n = cross(db, dt);", "sideways": r.random() < 0.5},
    "slope-scale": lost_factor,
    "slope-sign": lambda r: r.choice(
        [
            {
                "local": f"n = normalize(vec3({r.choice(['rise', '-rise.x, rise.y', 'rise.x, -rise.y'])}, 1.0));",
                "shapes": ("plane",),
            },
            {"local": "n = reflect(-n, normal);"},
        ]
    ),
    "axes-swapped": lambda r: {"local": f"n = {r.choice(['n.xzy', 'n.yxz', 'n.zyx', 'vec3(n.x, n.z, -n.y)'])};"},
    "height-field-assumed": lambda r: {
        "local": "n = normal - rise.x * t - rise.y * b;",
        "sideways": True,
        "shapes": ("plane",),
    },
    "step-too-large": long_step,
    "step-too-small": tiny_step,
    "curvature-ignored": lambda r: {
        "local": f"n = cross({FROZEN.format('t')}, {FROZEN.format('b')});",
        "shapes": CURVED,
    },
    "border": lambda r: {
        "local": f"n = vec3(-({CLAMPED.format('t')}).z, -({CLAMPED.format('b')}).z, 0.004);",
        "shapes": ("plane",),
    },
    "not-finite": lambda r: {
        "local": r.choice(["n = normalize(n * step(0.0, height(position)));", "n *= step(0.2, uv.x);"])
    },
    "not-unit": lambda r: {"slip": "", "result": f"{r.uniform(0.5, 0.9)} * normalize(mat3(T, B, N) * m)"},
    "green-flipped": lambda r: {"slip": "m.y = -m.y;"},
    "red-flipped": lambda r: {"slip": r.choice(["m.x = -m.x;", "T = -T;"])},
    "srgb-decoded": lambda r: {
        "slip": f"m = 2.0 * {r.choice(['pow((c + 0.055) / 1.055, vec3(2.4))', 'pow(c, vec3(2.2))'])} - 1.0;"
    },
    "not-unpacked": lambda r: {"slip": "m = c;"},
    "handedness-ignored": lambda r: {"slip": "B = vMirror * cross(N, T);", "shapes": ("mesh",)},
    "tbn-transposed": lambda r: {"slip": "", "result": "normalize(m * mat3(T, B, N))"},
    "tangent-matrix": lambda r: {"slip": "", "frame": "surface"},
    "unknown": lambda r: {
        "local": r.choice(
            [
                f"n += {r.uniform(0.1, 0.5)} * sin({r.uniform(2, 9)} * position.yzx + {r.uniform(0, 6)});",
                f"n += vec3({r.uniform(-0.4, 0.4)}, {r.uniform(0.1, 0.4)}, {r.uniform(-0.4, 0.4)});",
                "n = normalize(cross(moved(position * 1.3 + 0.002 * t) - moved(position * 1.3), db));",
                "n = normal + (n - normal) * uv.x * uv.y;",
            ]
        )
    },
}


def wave(r, slope, curve="sin"):
    heading = [r.gauss(0, 1), r.gauss(0, 1), r.gauss(0, 0.5)]
    frequency = r.uniform(2, 7)
    k = ", ".join(f"{frequency * c / math.hypot(*heading):.3f}" for c in heading)
    return f"{slope / frequency:.4f} * {curve}(dot(p, vec3({k})) + {r.uniform(0, 6):.3f})"


def random_shape(r, kind):
    """The scene's `shape`, its normal in GLSL, and half its side."""
    if kind == "plane":
        side = r.choice([2, 3, 4, 6])
        return (
            {"type": "plane", "size": [side, side], "segments": [r.choice([48, 64, 80])] * 2},
            "vec3(0, 0, 1)",
            side / 2,
        )
    if kind == "sphere":
        return {"type": "sphere", "radius": round(r.uniform(0.8, 1.6), 2), "segments": [96, 48]}, "normalize(p)", 0
    if kind == "torus":
        shape = {"type": "torus", "radius": 1.2, "tube": 0.6, "segments": [96, 48]}
        return shape, "normalize(p - vec3(1.2 * normalize(p.xy), 0.0))", 0
    return {"type": "mesh", "file": "mirrored.obj"}, None, 0


def random_pose(r):
    scale = r.sample([r.uniform(0.6, 0.8), r.uniform(0.95, 1.15), r.uniform(1.4, 1.8)], 3)
    scale[0] *= r.choice([1, 1, -1])
    return {
        "scale": scale,
        "rotate": [r.uniform(-35, 35), r.uniform(-35, 35), r.uniform(-180, 180)],
        "translate": [r.uniform(-1, 1) for _ in range(3)],
    }


def plant(r, cause):
    """A scene with its shaders' text in place of their paths, and the fault's own description."""
    fault = FAULTS[cause](r)
    shape, outward, side = random_shape(r, r.choice(fault.get("shapes", ANY)))
    thing = {"shape": shape, "transform": random_pose(r)}
    if "slip" in fault:
        around, up = r.randint(2, 5), r.randint(2, 4)
        relief = f"{r.uniform(0.01, 0.02)} * sin({2 * math.pi * around} * uv.x) * sin({2 * math.pi * up} * uv.y) * sin({math.pi} * uv.y)"
        fragment = FRAGMENT.format(slip=fault["slip"], result=fault.get("result", "normalize(mat3(T, B, N) * m)"))
        thing["shader"] = {"vertex": FRAME, "fragment": fragment}
        thing["relief"] = {"code": f"float relief(vec2 uv) {{ return {relief}; }}"}
        thing["normal_map"] = {"bake": 256, "bits": r.choice([8, 16])}
        thing["tangent_frame"] = fault.get("frame", "engine")
    else:
        terms = [wave(r, r.uniform(0.15, 0.35)) for _ in range(r.randint(1, 3))]
        terms += [f"0.1 * fbm({r.uniform(1, 2):.2f} * p.xy, 2)"] * (r.random() < 0.3)
        sideways = f"vec3({wave(r, 0.3, 'cos')}, {wave(r, 0.3, 'cos')}, 0.0)" if fault.get("sideways") else "vec3(0.0)"
        code = VERTEX.format(
            outward=outward,
            height=" + ".join(terms),
            sideways=sideways,
            local=fault.get("local", "").replace("SIDE", f"{side:.1f}"),
            carry=fault.get("carry", "normalMatrix * n"),
        )
        thing["shader"] = {"vertex": code, "space": fault.get("space", "view")}
    eye = [r.uniform(-4, 4), r.uniform(-5, -2), r.uniform(6, 9)]
    return {
        "image": {"size": [128, 128]},
        "camera": {"eye": eye, "target": [0, 0, 0], "up": [0, 0, 1]},
        "objects": [thing],
    }, fault


def plant_and_check(norma, seed, repeats):
    """(the planted cause, its description, the report's variant) for `repeats` scenes of each fault."""
    planted = {}
    norma.write("cases/mirrored.obj", MIRRORED_UVS)
    for cause in FAULTS:
        for number in range(repeats):
            scene, fault = plant(random.Random(f"{seed} {cause} {number}"), cause)
            shader = scene["objects"][0]["shader"]
            for stage in shader.keys() & {"vertex", "fragment"}:
                shader[stage] = norma.write(f"cases/{cause}-{number}.{stage[:4]}", shader[stage]).name
            norma.write(f"cases/{cause}-{number}.yaml", json.dumps(scene))
            planted[f"{cause}-{number}"] = cause, fault
    results = norma.report("check", "cases", status=1)["results"]
    return [(*planted[result["name"]], result["variants"][0]) for result in results]


def named(variant):
    return [cause["id"] for cause in variant["causes"]] or ["none"]
