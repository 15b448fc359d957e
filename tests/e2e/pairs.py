"""Seeded pairs of a right and a wrong vertex shader, whose truth does not come from norma.

A surface is a formula that this file differentiates itself. numpy confirms the right normal by central differences,
and measures the wrong one; a surface that folds over, or a fault too small to matter there, is drawn again.

    pairs.py COUNT [FIRST STEP]    runs that many pairs, or some of them, and counts the verdicts
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from conftest import BINARY
from PIL import Image
from rigs import write_gltf

SEGMENTS = 40
AXES = "xyz"
# A plane's t, b and n, by the axis that it faces.
FRAMES = {"x": [[0, 0, -1], [0, 1, 0], [1, 0, 0]], "y": [[1, 0, 0], [0, 0, -1], [0, 1, 0]], "z": np.eye(3)}
POSES = {
    "identity": np.eye(3),
    "turned": np.array([[0.8, -0.48, 0.36], [0.6, 0.64, -0.48], [0, 0.6, 0.8]]),
    "skewed": np.array([[1.4, 0.5, 0.2], [-0.3, 0.8, 0.6], [0.4, -0.2, 1.7]]),
    "mirrored": np.array([[-0.7, 0.5, 0.2], [0.3, 1.6, 0.6], [-0.4, -0.2, 1.1]]),
}
FORMULAS = ["wave", "gerstner", "twist", "swell"]
STORED = ["texture", "texel", "attribute", "morph"]
FAULTS = ["stale", "inverted", "sign", "scale", "term", "swizzle", "world-matrix", "untransformed", "patch"]


class Formula:
    """An expression in x, y and z that reads the same in Python and GLSL, with its three derivatives."""

    def __init__(self, text, slopes=("0.0", "0.0", "0.0")):
        self.text, self.slopes = text, slopes

    @staticmethod
    def of(value):
        return value if isinstance(value, Formula) else Formula(f"({value:.3f})")

    def __add__(self, other):
        other = Formula.of(other)
        return Formula(
            f"({self.text} + {other.text})", [f"({a} + {b})" for a, b in zip(self.slopes, other.slopes, strict=True)]
        )

    def __mul__(self, other):
        other = Formula.of(other)
        slopes = [
            " + ".join([f"{s} * {t}" for s, t in ((a, other.text), (b, self.text)) if s != "0.0"]) or "0.0"
            for a, b in zip(self.slopes, other.slopes, strict=True)
        ]
        return Formula(f"({self.text} * {other.text})", [s if s == "0.0" else f"({s})" for s in slopes])

    def sin(self):
        return Formula(f"sin({self.text})", [f"(cos({self.text}) * {s})" for s in self.slopes])

    def cos(self):
        return (self + np.pi / 2).sin()


POINT = [Formula(name, [f"{float(name == other)}" for other in AXES]) for name in AXES]


def evaluate(text, points):
    return eval(text, {"sin": np.sin, "cos": np.cos, **dict(zip(AXES, points.T, strict=True))}) + np.zeros(len(points))


def wave(rng, across):
    phase = POINT[across[0]] * rng.uniform(1, 3) + POINT[across[1]] * rng.uniform(-3, 3) + rng.uniform(0, 6)
    return phase, rng.uniform(0.06, 0.14)


def displacements(rng, way, up):
    """Two terms, each of which moves a point."""
    across, zero, terms = [axis for axis in range(3) if axis != up], Formula("0.0"), []
    for _ in range(2):
        phase, height = wave(rng, across)
        term = [zero] * 3
        term[up] = phase.sin() * height
        if way == "gerstner":
            term[across[0]] = phase.cos() * (0.6 * height)
        elif way == "swell":
            term = [axis * phase.sin() * height for axis in POINT]
        elif way == "twist":
            a, b = POINT[across[1]], POINT[up]
            angle = POINT[across[0]] * rng.uniform(0.2, 0.5)
            term[across[1]], term[up] = (
                a * (angle.cos() + -1) + b * angle.sin() * -1,
                a * angle.sin() + b * (angle.cos() + -1),
            )
        terms.append(term)
    return terms


def vertices(shape, facing):
    """Positions and normals, as norma's shapes have them, and for a plane in its order."""
    u, v = (a.ravel() for a in np.meshgrid(np.linspace(0, 1, SEGMENTS + 1), np.linspace(1, 0, SEGMENTS + 1)))
    if shape == "plane":
        t, b, n = np.array(FRAMES[facing], float)
        return np.outer(2 * u - 1, t) + np.outer(2 * v - 1, b), np.tile(n, (len(u), 1))
    around, over = 2 * np.pi * u, (np.pi if shape == "sphere" else 2 * np.pi) * v
    if shape == "sphere":
        normals = np.stack([np.cos(around) * np.sin(over), np.cos(over), np.sin(around) * np.sin(over)], -1)
        return normals, normals
    outward = np.stack([np.cos(around), np.sin(around), 0 * u], -1)
    normals = outward * np.cos(over)[:, None] + np.outer(np.sin(over), [0, 0, 1])
    return outward + 0.4 * normals, normals


def jacobian(terms, factor=lambda row, column: 1):
    """Rows of GLSL expressions."""
    return [
        [
            f"{float(r == c)} + {factor(r, c):.2f} * ({' + '.join([t[r].slopes[c] for t in terms]) or '0.0'})"
            for c in range(3)
        ]
        for r in range(3)
    ]


def angles(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), np.sum(a * b, axis=-1)))


@dataclass
class Normal:
    """A way to the world's normal, in GLSL and in numpy."""

    rows: list
    change: str = "n"
    matrix: str = "normalMatrix"

    def glsl(self):
        entries = ", ".join(self.rows[r][c] for c in range(3) for r in range(3))
        return f"vec3 n = transpose(inverse(mat3({entries}))) * normal;\n    vNormal = {self.matrix} * ({self.change});"

    def values(self, points, normals, pose):
        matrices = np.array([[evaluate(entry, points) for entry in row] for row in self.rows]).transpose(2, 1, 0)
        n = np.linalg.solve(matrices, normals[..., None])[..., 0]
        changes = {
            "n": n,
            "-n": -n,
            "n.yzx": n[:, [1, 2, 0]],
            PATCH: np.where(points.sum(1)[:, None] > 0.83, normals, n),
        }
        matrix = {"normalMatrix": np.linalg.inv(pose).T, "mat3(modelViewMatrix)": pose, "mat3(viewMatrix)": np.eye(3)}
        return changes[self.change] @ matrix[self.matrix].T


PATCH = "x + y + z > 0.83 ? normal : n"


def faulty(rng, fault, terms):
    right, column = jacobian(terms), rng.randrange(3)
    scale = rng.choice([0.5, 2])
    return {
        "stale": Normal(jacobian([])),
        "inverted": Normal(right, "-n"),
        "sign": Normal(jacobian(terms, lambda r, c: -1 if c == column else 1)),
        "scale": Normal(jacobian(terms, lambda r, c: scale)),
        "term": Normal(jacobian(terms[:1])),
        "swizzle": Normal(right, "n.yzx"),
        "world-matrix": Normal(right, matrix="mat3(modelViewMatrix)"),
        "untransformed": Normal(right, matrix="mat3(viewMatrix)"),
        "patch": Normal(right, PATCH),
    }[fault]


def true_normals(moved, points, normals, pose):
    t = np.cross(normals, [0.3, 0.5, 0.8])
    along = [(moved(points + 1e-5 * way) - moved(points - 1e-5 * way)) @ pose.T for way in (t, np.cross(normals, t))]
    return np.cross(*along) * np.sign(np.linalg.det(pose))


def store_heights(folder, way, facing, moved):
    """Puts the displacement into a file. Returns the GLSL that reads it, its declarations and the object's keys."""
    points, normals = vertices("plane", facing)
    offsets = moved(points) - points
    heights = np.sum(offsets * normals, axis=1)
    if way in ("attribute", "morph"):
        first = (np.arange(SEGMENTS)[:, None] * (SEGMENTS + 1) + np.arange(SEGMENTS)).ravel()[:, None]
        triangles = first + np.array([0, SEGMENTS + 1, 1, SEGMENTS + 1, SEGMENTS + 2, 1])
        write_gltf(
            folder / "sheet.gltf",
            triangles,
            {"POSITION": points, "NORMAL": normals, "_HEIGHT": heights},
            targets=[{"POSITION": offsets}],
        )
        shape = {"shape": {"type": "mesh", "file": "sheet.gltf"}}
        if way == "morph":
            return "position + morphTarget0", "attribute vec3 morphTarget0;", shape
        return "position + height * normal", "attribute float height;", shape
    levels = np.round((heights + 0.5) * 65535).astype(np.uint16).reshape(SEGMENTS + 1, -1)
    Image.fromarray(levels).save(folder / "heights.png")
    lookup = f"texelFetch(heights, ivec2(uv * {SEGMENTS}.0 + 0.5), 0)"
    if way == "texture":
        lookup = f"texture(heights, (uv * {SEGMENTS}.0 + 0.5) / {SEGMENTS + 1}.0)"
    uniforms = {"uniforms": {"heights": {"image": "heights.png", "wrap": "clamp"}}}
    return f"position + ({lookup}.r - 0.5) * normal", "uniform sampler2D heights;", uniforms


def write_pair(folder, seed, expect=None):
    """Writes right.yaml and wrong.yaml with what they need, and returns what the pair is made of."""
    rng = random.Random(seed)
    way, fault = (FORMULAS + STORED)[seed % 8], FAULTS[seed % len(FAULTS)]
    while True:
        shape, facing = rng.choice(["plane", "sphere", "torus"]) if way in FORMULAS else "plane", rng.choice(AXES)
        pose_name, terms = rng.choice(list(POSES)), displacements(rng, way, AXES.index(facing))
        pose, (points, normals) = POSES[pose_name], vertices(shape, facing)
        formulas = [" + ".join([AXES[k], *(term[k].text for term in terms)]) for k in range(3)]

        def moved(at, formulas=formulas):
            return np.stack([evaluate(formula, at) for formula in formulas], -1)

        truth, right, wrong = (
            true_normals(moved, points, normals, pose),
            Normal(jacobian(terms)),
            faulty(rng, fault, terms),
        )
        unfolded = angles(right.values(points, normals, pose), truth).max() < 0.01
        if unfolded and np.mean(angles(wrong.values(points, normals, pose), truth) > 6) > 0.02:
            break

    folder.mkdir(parents=True, exist_ok=True)
    position, declarations, keys = (
        (f"vec3({', '.join(formulas)})", "", {}) if way in FORMULAS else store_heights(folder, way, facing, moved)
    )
    base = {"type": shape, "segments": SEGMENTS} | ({"facing": facing} if shape == "plane" else {})
    matrix = np.vstack([np.hstack([pose, [[0.3], [-0.2], [0.5]]]), [0, 0, 0, 1]]).tolist()
    for name, normal in (("right", right), ("wrong", wrong)):
        (folder / f"{name}.vert").write_text(
            f"{declarations}\nvarying vec3 vNormal;\nvoid main() {{\n"
            f"    float x = position.x, y = position.y, z = position.z;\n    {normal.glsl()}\n"
            f"    gl_Position = projectionMatrix * modelViewMatrix * vec4({position}, 1.0);\n}}\n"
        )
        subject = {"shape": base, "shader": f"{name}.vert", "transform": {"matrix": matrix}} | keys
        variants = {"variants": [{"expect": expect}]} if expect else {}
        (folder / f"{name}.yaml").write_text(json.dumps({"objects": [subject], "image": {"size": [24, 24]}} | variants))
    return f"{way} on a {shape} ({facing}), {pose_name}, {fault}"


def count_verdicts(count, first=0, step=1):
    """With no expectation norma searches for no patch, and a cause is what would have failed it."""
    with tempfile.TemporaryDirectory() as scratch:
        made = {
            str(seed): write_pair(Path(scratch, "pairs", str(seed)), seed, "nothing")
            for seed in range(first, count, step)
        }
        command = [BINARY, "check", "pairs", "--json", "--images", "none"]
        report = json.loads(subprocess.run(command, cwd=scratch, capture_output=True, check=False).stdout)
    tally = Counter()
    for result in report["results"]:
        seed, side = result["name"].split("/")
        status = "fail" if result["status"] != "error" and result["variants"][0]["causes"] else result["status"]
        tally[side, status] += 1
        if status != {"right": "pass", "wrong": "fail"}[side]:
            print(f"{seed}: the {side} shader is {status}: {made[seed]}")
    print(*(f"{side} shaders, {status}: {n}" for (side, status), n in sorted(tally.items())), sep="\n")
    return tally["wrong", "pass"] + tally["right", "fail"] + tally["right", "error"] + tally["wrong", "error"]


if __name__ == "__main__":
    sys.exit(count_verdicts(*map(int, sys.argv[1:])) > 0)
