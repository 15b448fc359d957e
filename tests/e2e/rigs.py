"""glTF models that deform: with attributes of their own, morph targets, a skin and an animation."""

import base64
import json

import numpy as np

TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def write_gltf(path, triangles, attributes, targets=(), weights=None, bend=None):
    """With `bend`, in degrees, it has two joints, and an animation that turns the second by that much in a second."""
    data, views, accessors = bytearray(), [], []

    def add(values, dtype="<f4"):
        values = np.asarray(values, dtype).reshape(len(values), -1)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
        data.extend(values.tobytes())
        kind = {"<f4": 5126, "<u4": 5125, "<u2": 5123}[dtype]
        bounds = {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
        accessors.append(
            {
                "bufferView": len(views) - 1,
                "componentType": kind,
                "count": len(values),
                "type": TYPES[values.shape[1]],
                **bounds,
            }
        )
        return len(accessors) - 1

    primitive = {
        "indices": add(np.ravel(triangles), "<u4"),
        "attributes": {name: add(values, "<u2" if "JOINTS" in name else "<f4") for name, values in attributes.items()},
    }
    if targets:
        primitive["targets"] = [{name: add(values) for name, values in target.items()} for target in targets]
    root = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]}
    root["meshes"] = [{"primitives": [primitive]} | ({"weights": weights} if weights else {})]
    if bend:
        half = np.radians(bend) / 2
        root["nodes"] = [{"mesh": 0, "skin": 0}, {"children": [2]}, {}]
        root["scenes"][0]["nodes"].append(1)
        root["skins"] = [{"joints": [1, 2]}]
        sampler = {"input": add([0, 1]), "output": add([[0, 0, 0, 1], [0, 0, np.sin(half), np.cos(half)]])}
        root["animations"] = [
            {"samplers": [sampler], "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}]}
        ]
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    root |= {"buffers": [{"byteLength": len(data), "uri": uri}], "bufferViews": views, "accessors": accessors}
    path.write_text(json.dumps(root))


def write_limb(path, around=24, along=32, joint=1):
    """A tube along Y that bends at its middle, with a morph target that swells it, at a weight of 0.6."""
    turn, y = (a.ravel() for a in np.meshgrid(np.linspace(0, 2 * np.pi, around + 1), np.linspace(-1, 1, along + 1)))
    outward, up = np.stack([np.sin(turn), 0 * y, np.cos(turn)], -1), np.outer(y, [0, 1, 0])
    first = (np.arange(along)[:, None] * (around + 1) + np.arange(around)).ravel()[:, None]
    share = np.clip(y + 0.5, 0, 1) ** 2 * (3 - 2 * np.clip(y + 0.5, 0, 1))
    swollen = outward - np.outer(0.3 * np.cos(3 * y), [0, 1, 0])
    attributes = {
        "POSITION": 0.25 * outward + up,
        "NORMAL": outward,
        "JOINTS_0": np.tile([0, joint, 0, 0], (len(y), 1)),
        "WEIGHTS_0": np.stack([1 - share, share, 0 * y, 0 * y], -1),
    }
    target = {
        "POSITION": 0.1 * np.sin(3 * y)[:, None] * outward,
        "NORMAL": swollen / np.linalg.norm(swollen, axis=1)[:, None] - outward,
    }
    write_gltf(path, first + np.array([0, 1, around + 2, 0, around + 2, around + 1]), attributes, [target], [0.6], 50)


def skinning_shader(normal="mat3(skin) * (normal + morphTargetInfluences[0] * morphNormal0)", joints=2):
    return f"""
        attribute vec4 skinIndex, skinWeight;
        attribute vec3 morphTarget0, morphNormal0;
        uniform mat4 boneMatrices[{joints}];
        uniform float morphTargetInfluences[1];
        varying vec3 vNormal;
        void main() {{
            mat4 skin = mat4(0.0);
            for (int i = 0; i < 4; i++)
                skin += skinWeight[i] * boneMatrices[int(skinIndex[i])];
            vNormal = normalMatrix * ({normal});
            vec3 morphed = position + morphTargetInfluences[0] * morphTarget0;
            gl_Position = projectionMatrix * modelViewMatrix * skin * vec4(morphed, 1.0);
        }}
    """
