"""Writes captures as docs/capture-format.md describes them, so that judging is tested with no browser or program."""

import json

import numpy as np

FLOAT, UNSIGNED_BYTE, UNSIGNED_INT, TRIANGLES, BACK, FRONT, CW, LINEAR = (
    0x1406,
    0x1401,
    0x1405,
    4,
    0x405,
    0x404,
    0x900,
    0x2601,
)


def digest(data):
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{value:016x}"


def turn(axis, angle):
    matrix, (a, b) = np.eye(4), [k for k in range(3) if k != axis]
    matrix[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    return matrix


def move(*offset):
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


PROJECTION = np.array([[1.5, 0, 0, 0], [0, 2, 0, 0], [0, 0, -1.002, -0.2002], [0, 0, -1, 0]])
VIEW = move(0, 0, -7) @ turn(0, 0.5) @ turn(1, 0.3)
RIGID = move(0.3, 0, 0) @ turn(2, 0.4) @ turn(0, 0.7)
STRETCHED = RIGID @ np.diag([2, 1, 0.5, 1])


def grid(point, columns, rows):
    u, v = (part.ravel() for part in np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)))
    corner = np.array([y * (columns + 1) + x for y in range(rows) for x in range(columns)])
    indices = corner[:, None] + [0, 1, columns + 2, 0, columns + 2, columns + 1]
    position, normal = (np.stack(part, 1) for part in point(u, v))
    return {"position": position, "normal": normal, "uv": np.stack([u, v], 1)}, indices.ravel()


def plane(segments=24):
    return grid(lambda u, v: ((4 * u - 2, 4 * v - 2, 0 * u), (0 * u, 0 * u, 0 * u + 1)), segments, segments)


def sphere(segments=24):
    def point(u, v):
        ring = np.sin(np.pi * v)
        return [(ring * np.cos(2 * np.pi * u), ring * np.sin(2 * np.pi * u), -np.cos(np.pi * v))] * 2

    return grid(point, segments, segments // 2)


class Capture:
    def __init__(self, norma, name="frame"):
        self.norma, self.name, self.draws = norma, name, []

    def store(self, content):
        data = content.encode() if isinstance(content, str) else content.tobytes()
        self.norma.write(f"{self.name}/data/{digest(data)}", data)
        return digest(data)

    def texture(self, rgba):
        height, width, _ = rgba.shape
        data = self.store(rgba.astype("<f4"))
        return {"target": 0xDE1, "width": width, "height": height, "type": FLOAT, "data": data, "filter": LINEAR}

    def add(self, mesh, vertex, fragment, uniforms, **more):
        attributes, indices = mesh
        columns = {
            name: [{"data": self.store(values.astype("<f4")), "size": values.shape[1], "type": FLOAT}]
            for name, values in attributes.items()
        }
        self.draws.append(
            {
                "vertex": self.store(f"#version 330\n{vertex}"),
                "fragment": self.store(f"#version 330\n{fragment}"),
                "mode": TRIANGLES,
                "count": len(indices),
                "indices": {"data": self.store(indices.astype("<u4")), "type": UNSIGNED_INT},
                "viewport": [0, 0, 40, 30],
                "attributes": columns,
                "uniforms": {name: np.transpose(value).ravel().tolist() for name, value in uniforms.items()},
                **more,
            }
        )
        return self.draws[-1]

    def save(self):
        picture = {"width": 40, "height": 30, "data": self.store(np.full((30, 40, 4), 90, "u1"))}
        self.norma.write(f"{self.name}/frame-1.json", json.dumps({"pictures": [picture], "draws": self.draws}))
        self.norma.write(f"{self.name}/capture.json", json.dumps({"format": 1, "source": "test", "frames": [1]}))
        return self.name

    def judge(self, *args, status=None):
        return self.norma.report("check", self.save(), *args, status=status)


def by_label(report):
    return {result["name"].split("/", 1)[1]: result for result in report["results"]}
