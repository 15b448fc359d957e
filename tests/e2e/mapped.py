"""A mapped draw, written as a capture, with places for a test's own lines."""

import numpy as np
from captures import PROJECTION, RIGID, VIEW, Capture, plane, sphere

VERTEX = """
in vec3 position, normal; in vec4 tangent; in vec2 uv;
uniform mat4 projectionMatrix, viewMatrix, modelMatrix;
out vec3 vNormal, vPlace; out vec4 vTangent; out vec2 vUv;
void main() {
    vec3 p = position;
    %s;
    mat4 modelView = viewMatrix * modelMatrix;
    vNormal = mat3(modelView) * normal;
    vTangent = vec4(mat3(modelView) * tangent.xyz, tangent.w);
    vUv = uv;
    vPlace = (modelView * vec4(p, 1.0)).xyz;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(p, 1.0);
}
"""
FRAGMENT = """
in vec3 vNormal, vPlace; in vec4 vTangent; in vec2 vUv; uniform sampler2D map; out vec4 colour;
void main() {
    vec3 texel = texture(map, vUv).xyz, m = 2.0 * texel - 1.0, t = vTangent.xyz, b = vTangent.w * cross(vNormal, t);
    %s;
    vec3 n = normalize(m.x * t + m.y * b + m.z * normalize(vNormal));
    colour = vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)));
}
"""
MATRICES = {"projectionMatrix": PROJECTION, "viewMatrix": VIEW, "modelMatrix": RIGID}


def encode(slope_u, slope_v):
    normals = np.stack([-slope_u, -slope_v, np.ones_like(slope_u)], -1)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    return np.concatenate([0.5 * normals + 0.5, np.ones_like(normals[..., :1])], -1)


U, V = np.meshgrid(*[2 * np.pi * (np.arange(64) + 0.5) / 64] * 2)
EGG_CRATE = encode(0.4 * np.cos(2 * U) * np.sin(3 * V), 0.6 * np.sin(2 * U) * np.cos(3 * V))
DIRECTX = EGG_CRATE * [1, -1, 1, 1] + [0, 1, 0, 0]


def with_tangents(shape):
    attributes, indices = sphere() if shape == "sphere" else plane()
    u = attributes["uv"][:, 0]
    if shape == "sphere":
        tangent = np.stack([-np.sin(2 * np.pi * u), np.cos(2 * np.pi * u), 0 * u, 0 * u + 1], 1)
        return {**attributes, "tangent": tangent}, indices
    whole = {**attributes, "tangent": np.tile([1.0, 0, 0, 1], (len(u), 1))}
    if shape == "plane":
        return whole, indices
    mirrored = {
        **whole,
        "position": whole["position"] + [4.5, 0, 0],
        "uv": whole["uv"] * [-1, 1] + [1, 0],
        "tangent": -whole["tangent"],
    }
    both = {name: np.concatenate([whole[name], mirrored[name]]) for name in whole}
    return both, np.concatenate([indices, indices + len(u)])


def judge_shaders(norma, vertex, fragment, shape="plane", texels=EGG_CRATE, texture=lambda whole: whole):
    capture = Capture(norma)
    mesh = with_tangents(shape) if isinstance(shape, str) else shape
    capture.add(mesh, vertex, fragment, MATRICES, textures={"map": texture(capture.texture(texels))})
    return capture.judge()["results"][0]["variants"][0]


def judge(norma, edit="", shape="plane", texels=EGG_CRATE, bend="", texture=lambda whole: whole):
    return judge_shaders(norma, VERTEX % bend, FRAGMENT % edit, shape, texels, texture)


def outcome(variant):
    return variant["causes"][0]["id"] if variant["status"] == "fail" else variant["status"]
