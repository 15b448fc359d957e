"""Meshes and normal maps with known answers, and writers for the formats that hold them."""

import base64
import json
import struct
import zlib
from dataclasses import dataclass, replace

import numpy as np


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@dataclass
class Mesh:
    """UVs have v = 0 at the bottom of an image."""

    positions: np.ndarray
    triangles: np.ndarray
    normals: np.ndarray = None
    uvs: np.ndarray = None
    tangents: np.ndarray = None

    def but(self, **changes):
        return replace(self, **changes)

    def face_normals(self):
        """Each has the length of twice its triangle's area."""
        a, b, c = self.positions[self.triangles].transpose(1, 0, 2)
        return np.cross(b - a, c - a)

    def flat(self):
        corners = self.positions[self.triangles].reshape(-1, 3)
        return Mesh(corners, np.arange(len(corners)).reshape(-1, 3), np.repeat(unit(self.face_normals()), 3, axis=0))

    def smoothed(self, power):
        """With normals from the faces, weighted by that power of their area."""
        faces, sums = self.face_normals(), np.zeros_like(self.positions)
        weighted = unit(faces) * np.linalg.norm(faces, axis=1, keepdims=True) ** power
        np.add.at(sums, self.triangles, weighted[:, None])
        return self.but(normals=unit(sums))

    def joined(self, other):
        names = [name for name in ("positions", "normals", "uvs", "tangents") if getattr(self, name) is not None]
        return Mesh(
            triangles=np.vstack([self.triangles, other.triangles + len(self.positions)]),
            **{name: np.vstack([getattr(self, name), getattr(other, name)]) for name in names},
        )


def grid(across, up):
    u, v = (values.ravel() for values in np.meshgrid(np.linspace(0, 1, across + 1), np.linspace(0, 1, up + 1)))
    first = (np.arange(up)[:, None] * (across + 1) + np.arange(across)).ravel()
    corners = [first, first + 1, first + across + 2, first, first + across + 2, first + across + 1]
    return u, v, np.stack(corners, axis=1).reshape(-1, 3)


def sheet(segments=8, height=0.0, waves=1.0):
    """z = height sin(k x) cos(k y) over the unit square, with exact normals and tangents."""
    u, v, triangles = grid(segments, segments)
    k, one = 2 * np.pi * waves, np.ones_like(u)
    dx, dy = height * k * np.cos(k * u) * np.cos(k * v), -height * k * np.sin(k * u) * np.sin(k * v)
    return Mesh(
        np.stack([u, v, height * np.sin(k * u) * np.cos(k * v)], axis=1),
        triangles,
        unit(np.stack([-dx, -dy, one], axis=1)),
        np.stack([u, v], axis=1),
        np.column_stack([unit(np.stack([one, 0 * u, dx], axis=1)), one]),
    )


def ball(around=24, down=12):
    u, v, triangles = grid(around, down)
    phi, theta = 2 * np.pi * u, np.pi * (1 - v)
    points = np.stack([-np.cos(phi) * np.sin(theta), np.cos(theta), np.sin(phi) * np.sin(theta)], axis=1).round(12)
    mesh = Mesh(points, triangles, points, np.stack([u, v], axis=1))
    return mesh.but(
        triangles=triangles[np.linalg.norm(mesh.face_normals(), axis=1) > 0],
        tangents=np.stack([np.sin(phi), 0 * u, np.cos(phi), 1 + 0 * u], axis=1),
    )


def box(size=(1, 1, 1)):
    corners = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], dtype=float)
    quads = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
    return Mesh(corners * size, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), unit(corners))


def bumps(side=96, strength=1.0, seed=1):
    """The exact normals of a random relief, with green up and rows from the top."""
    random = np.random.default_rng(seed)
    x, y = np.meshgrid(np.linspace(0, 1, side), np.linspace(1, 0, side))
    slopes = np.zeros((side, side, 2))
    for k, phase in zip(random.normal(0, 18, (12, 2)), random.uniform(0, 7, 12), strict=True):
        slopes += np.cos(k[0] * x + k[1] * y + phase)[..., None] * k * 0.008 * strength
    return unit(np.dstack([-slopes, np.ones_like(x)]))


def to_srgb(color):
    return np.where(color <= 0.0031308, 12.92 * color, 1.055 * np.maximum(color, 0) ** (1 / 2.4) - 0.055)


def from_srgb(color):
    return np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)


def png(colors, bits=8):
    """From rows of grey, RGB or RGBA values in [0, 1]."""
    colors = np.atleast_3d(colors)
    height, width, channels = colors.shape
    values = np.rint(np.clip(colors, 0, 1) * (2**bits - 1)).astype(f">u{bits // 8}")
    header = struct.pack(">IIBBBBB", width, height, bits, {1: 0, 3: 2, 4: 6}[channels], 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in values), 1)
    chunks = [b"IHDR" + header, b"IDAT" + rows, b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def normal_png(normals, bits=8):
    return png(normals / 2 + 0.5, bits)


def exr(values):
    """Uncompressed 32-bit scan lines, from rows of RGB or RGBA."""
    height, width, channels = values.shape
    names = "ABGR"[4 - channels :]
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    channel_list = b"".join(name.encode() + b"\0" + struct.pack("<4i", 2, 0, 1, 1) for name in names) + b"\0"
    attributes = [
        ("channels", "chlist", channel_list),
        ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", window),
        ("displayWindow", "box2i", window),
        ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", struct.pack("<2f", 0, 0)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)),
    ]
    head = b"\x76\x2f\x31\x01\2\0\0\0"
    head += b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(data)) + data for name, kind, data in attributes
    )
    size = 4 * width * channels
    offsets = len(head) + 1 + 8 * height + (8 + size) * np.arange(height)
    lines = [struct.pack("<2i", y, size) + row.T[::-1].astype("<f4").tobytes() for y, row in enumerate(values)]
    return head + b"\0" + offsets.astype("<u8").tobytes() + b"".join(lines)


class Gltf:
    """One mesh in one node. Change `root`, `primitive` or `node` before saving it."""

    def __init__(self, mesh, normal_map=None, **texture):
        """`normal_map` is a URI, or an image's bytes to embed; `texture` adds to normalTexture."""
        self.buffer = b""
        self.primitive, self.node = {"attributes": {}}, {"name": "holder", "mesh": 0}
        self.root = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [self.node],
            "meshes": [{"name": "part", "primitives": [self.primitive]}],
            "accessors": [],
            "bufferViews": [],
        }
        self.primitive["indices"] = self.accessor(mesh.triangles.reshape(-1, 1), "<u4")
        stored = {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TANGENT": mesh.tangents}
        self.primitive["attributes"] = {name: self.accessor(rows) for name, rows in stored.items() if rows is not None}
        if mesh.uvs is not None:
            self.set_uvs(0, mesh.uvs)
        if normal_map:
            embedded = isinstance(normal_map, bytes)
            self.root["images"] = [{"bufferView": self.view(normal_map)} if embedded else {"uri": normal_map}]
            self.root["textures"] = [{"source": 0}]
            self.root["materials"] = [{"name": "stone", "normalTexture": {"index": 0, **texture}}]
            self.primitive["material"] = 0

    def view(self, data):
        self.root["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer += data + b"\0" * (-len(data) % 4)
        return len(self.root["bufferViews"]) - 1

    def accessor(self, rows, dtype="<f4"):
        self.root["accessors"].append(
            {
                "bufferView": self.view(rows.astype(dtype).tobytes()),
                "componentType": {"<f4": 5126, "<u4": 5125, "i1": 5120}[dtype],
                "normalized": dtype == "i1",
                "count": len(rows),
                "type": f"VEC{rows.shape[1]}".replace("VEC1", "SCALAR"),
            }
        )
        return len(self.root["accessors"]) - 1

    def set_uvs(self, index, uvs):
        self.primitive["attributes"][f"TEXCOORD_{index}"] = self.accessor(uvs * [1, -1] + [0, 1])

    def text(self):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode()
        return json.dumps({**self.root, "buffers": [{"byteLength": len(self.buffer), "uri": uri}]}).encode()

    def binary(self):
        text = json.dumps({**self.root, "buffers": [{"byteLength": len(self.buffer)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(self.buffer)) + body + self.buffer


def numbers(values, separator=" "):
    return separator.join(f"{value:.8g}" for value in np.ravel(values))


def obj(mesh, header=""):
    tables = {"v": mesh.positions, "vt": mesh.uvs, "vn": mesh.normals}
    lines = [f"{key} {numbers(row)}" for key, rows in tables.items() if rows is not None for row in rows]
    corner = "/".join("" if rows is None else "{0}" for rows in tables.values()).rstrip("/")
    lines += ["f " + " ".join(corner.format(index + 1) for index in triangle) for triangle in mesh.triangles]
    return (header + "\n".join(lines) + "\n").encode()


def ply(mesh):
    properties = "".join(f"property float {name}\n" for name in "x y z nx ny nz".split())
    head = f"ply\nformat ascii 1.0\nelement vertex {len(mesh.positions)}\n{properties}"
    head += f"element face {len(mesh.triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    lines = [numbers(row) for row in np.hstack([mesh.positions, mesh.normals])]
    return (head + "\n".join(lines + [f"3 {numbers(triangle)}" for triangle in mesh.triangles]) + "\n").encode()


def stl(mesh):
    """Each facet gets the mean direction of its corners' normals, and the first one's length."""
    corners = mesh.normals[mesh.triangles]
    normals = unit(corners.sum(axis=1)) * np.linalg.norm(corners[:, 0], axis=1, keepdims=True)
    facets = np.hstack([normals, mesh.positions[mesh.triangles].reshape(-1, 9)]).astype("<f4")
    return bytes(80) + struct.pack("<I", len(facets)) + b"".join(facet.tobytes() + b"\0\0" for facet in facets)


def collada(mesh):
    sources = "".join(
        f'<source id="{name}"><float_array id="{name}s" count="{rows.size}">{numbers(rows)}</float_array>'
        f'<technique_common><accessor source="#{name}s" count="{len(rows)}" stride="3">'
        + "".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ")
        + "</accessor></technique_common></source>"
        for name, rows in (("p", mesh.positions), ("n", mesh.normals))
    )
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><up_axis>Z_UP</up_axis></asset><library_geometries><geometry id="part"><mesh>{sources}
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices><triangles count="{len(mesh.triangles)}">
<input semantic="VERTEX" source="#v" offset="0"/><input semantic="NORMAL" source="#n" offset="0"/>
<p>{numbers(mesh.triangles)}</p></triangles></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node name="holder"><instance_geometry url="#part"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>""".encode()


def fbx(mesh, normal_map=None):
    def array(name, values):
        return f"{name}: *{np.size(values)} {{\na: {numbers(values, ',')}\n}}\n"

    layers = {"Normal": array("Normals", mesh.normals)}
    if mesh.tangents is not None:
        layers["UV"] = array("UV", mesh.uvs)
        layers["Tangent"] = array("Tangents", mesh.tangents[:, :3])
        layers["Binormal"] = array("Binormals", np.cross(mesh.normals, mesh.tangents[:, :3]) * mesh.tangents[:, 3:])
    mapping = 'MappingInformationType: "ByVertice"\nReferenceInformationType: "Direct"\n'
    geometry = array("Vertices", mesh.positions) + array("PolygonVertexIndex", mesh.triangles * [1, 1, -1] - [0, 0, 1])
    geometry += "".join(f"LayerElement{kind}: 0 {{\n{mapping}{data}}}\n" for kind, data in layers.items())
    uses = "".join(f'LayerElement: {{\nType: "LayerElement{kind}"\nTypedIndex: 0\n}}\n' for kind in layers)
    material = f"""Material: 3, "Material::stone", "" {{\nShadingModel: "phong"\n}}
Texture: 4, "Texture::map", "" {{\nRelativeFilename: "{normal_map}"\n}}\n"""
    links = 'C: "OO",3,2\nC: "OP",4,3,"NormalMap"\n'
    if normal_map:
        geometry += 'LayerElementMaterial: 0 {\nMappingInformationType: "AllSame"\n'
        geometry += 'ReferenceInformationType: "IndexToDirect"\n' + array("Materials", [0]) + "}\n"
        uses += 'LayerElement: {\nType: "LayerElementMaterial"\nTypedIndex: 0\n}\n'
    return f"""; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\nObjects: {{
Geometry: 1, "Geometry::part", "Mesh" {{\n{geometry}Layer: 0 {{\n{uses}}}\n}}
Model: 2, "Model::holder", "Mesh" {{\nVersion: 232\n}}\n{material if normal_map else ""}}}
Connections: {{\nC: "OO",2,0\nC: "OO",1,2\n{links if normal_map else ""}}}\n""".encode()


WRITERS = {
    "gltf": lambda mesh: Gltf(mesh).text(),
    "glb": lambda mesh: Gltf(mesh).binary(),
    "obj": obj,
    "ply": ply,
    "stl": stl,
    "dae": collada,
    "fbx": fbx,
}


def rotation(axis, degrees):
    cross = np.cross(np.eye(3), unit(np.array(axis, dtype=float)))
    angle = np.radians(degrees)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
