"""Reads the plain meshes of a glTF file, and writes the file again with one of them changed."""

import base64
import copy
import io
import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
from PIL import Image

from .surface import Floats, Surface

TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
PACKED = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_texture_basisu"}

Place = tuple[int, int]  # of a primitive: its mesh, and its index there


class Unusable(Exception):
    """The file is compressed, or has no mesh to plant in."""


@dataclass
class Gltf:
    path: Path
    root: dict[str, Any]
    binary: bytes

    @classmethod
    def read(cls, path: Path) -> "Gltf":
        data = path.read_bytes()
        if data[:4] != b"glTF":
            return cls(path, json.loads(data.decode("utf-8-sig")), b"")
        (length,) = struct.unpack_from("<I", data, 12)
        return cls(path, json.loads(data[20 : 20 + length]), data[28 + length :])

    def resource(self, item: dict[str, Any]) -> bytes:
        uri = item.get("uri")
        if uri is None:
            return self.view(item["bufferView"]) if "bufferView" in item else self.binary
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return (self.path.parent / unquote(uri)).read_bytes()

    def view(self, index: int) -> bytes:
        view = self.root["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self.resource(self.root["buffers"][view["buffer"]])[start : start + view["byteLength"]]

    def rows(self, index: int) -> Floats:
        accessor = self.root["accessors"][index]
        if "sparse" in accessor or "bufferView" not in accessor:
            raise Unusable
        kind, width = np.dtype(TYPES[accessor["componentType"]]), WIDTHS[accessor["type"]]
        stride = self.root["bufferViews"][accessor["bufferView"]].get("byteStride") or kind.itemsize * width
        data, start = self.view(accessor["bufferView"]), accessor.get("byteOffset", 0)
        rows: Floats = np.ndarray((accessor["count"], width), kind, data, start, (stride, kind.itemsize)).astype(float)
        return rows / np.iinfo(kind).max if accessor.get("normalized") else rows

    def primitive(self, place: Place) -> dict[str, Any]:
        found: dict[str, Any] = self.root["meshes"][place[0]]["primitives"][place[1]]
        return found

    def material(self, place: Place) -> dict[str, Any]:
        index = self.primitive(place).get("material")
        return {} if index is None else dict(self.root["materials"][index])

    def largest(self) -> Place:
        """The primitive with normals that has the most triangles."""
        sizes = {
            (m, p): self.root["accessors"][primitive.get("indices", primitive["attributes"]["NORMAL"])]["count"]
            for m, mesh in enumerate(self.root.get("meshes", []))
            for p, primitive in enumerate(mesh["primitives"])
            if primitive.get("mode", 4) == 4 and "NORMAL" in primitive["attributes"]
        }
        if not sizes or PACKED & set(self.root.get("extensionsUsed", [])):
            raise Unusable
        return max(sizes, key=sizes.__getitem__)

    def surface(self, place: Place) -> Surface:
        primitive, material = self.primitive(place), self.material(place)
        stored, texture = primitive["attributes"], material.get("normalTexture")
        if texture and (texture.get("texCoord") or texture.get("extensions")):
            raise Unusable
        positions = self.rows(stored["POSITION"])
        indices = self.rows(primitive["indices"]) if "indices" in primitive else np.arange(len(positions))
        surface = Surface(positions, indices.astype(int).reshape(-1, 3), self.rows(stored["NORMAL"]))
        surface.double_sided = material.get("doubleSided", False)
        if "TEXCOORD_0" in stored:
            surface.uvs = self.rows(stored["TEXCOORD_0"])
        if "TANGENT" in stored:
            surface.tangents = self.rows(stored["TANGENT"])
        if texture and surface.uvs is not None:
            source = self.root["images"][self.root["textures"][texture["index"]]["source"]]
            surface.texels = np.asarray(Image.open(io.BytesIO(self.resource(source))).convert("RGB"))
        return surface

    def write_with(self, place: Place, was: Surface, surface: Surface, folder: Path) -> Path:
        """The file that `was` came from, with `surface` in its place. Other resources are named where they lie."""
        root, extra = copy.deepcopy(self.root), bytearray()
        (folder / "stored.bin").write_bytes(self.binary)
        for item in root["buffers"] + root.get("images", []):
            if "uri" in item and not item["uri"].startswith("data:"):
                item["uri"] = quote(str((self.path.parent / unquote(item["uri"])).resolve()))
            elif "uri" not in item and "byteLength" in item:
                item["uri"] = "stored.bin"

        def add(rows: Any, component: int) -> int:
            data = rows.astype(TYPES[component]).tobytes()
            view = {"buffer": len(root["buffers"]), "byteOffset": len(extra), "byteLength": len(data)}
            kind = next(name for name, width in WIDTHS.items() if width == rows.shape[1])
            root["accessors"].append(
                {"bufferView": len(root["bufferViews"]), "componentType": component, "count": len(rows), "type": kind}
            )
            root["bufferViews"].append(view)
            extra.extend(data)
            return len(root["accessors"]) - 1

        primitive = root["meshes"][place[0]]["primitives"][place[1]]
        if len(surface.positions) != len(was.positions):
            primitive["attributes"] = {}
            for each in root["meshes"][place[0]]["primitives"]:
                each.pop("targets", None)
        arrays = {"POSITION": surface.positions, "NORMAL": surface.normals, "TANGENT": surface.tangents}
        for name, rows in {**arrays, "TEXCOORD_0": surface.uvs}.items():
            primitive["attributes"].pop(name, None)
            if rows is not None:
                primitive["attributes"][name] = add(rows, 5126)
        primitive["indices"] = add(surface.triangles.reshape(-1, 1), 5125)
        root["buffers"].append({"uri": "planted.bin", "byteLength": len(extra)})
        (folder / "planted.bin").write_bytes(extra)
        self.write_material(root, place, was, surface, folder)
        path = folder / "planted.gltf"
        path.write_text(json.dumps(root))
        return path

    def write_material(self, root: dict[str, Any], place: Place, was: Surface, surface: Surface, folder: Path) -> None:
        material: dict[str, Any] = {**self.material(place), "doubleSided": surface.double_sided}
        if surface.texels is not None and surface.texels is not was.texels:
            Image.fromarray(surface.texels).save(folder / "planted.png", compress_level=1)
            if was.texels is not None and not surface.has_own_map:
                source = root["textures"][material["normalTexture"]["index"]]["source"]
                root["images"][source] = {"uri": "planted.png"}
            else:
                root.setdefault("images", []).append({"uri": "planted.png"})
                root.setdefault("textures", []).append({"source": len(root["images"]) - 1})
                material["normalTexture"] = {"index": len(root["textures"]) - 1}
        root.setdefault("materials", []).append(material)
        root["meshes"][place[0]]["primitives"][place[1]]["material"] = len(root["materials"]) - 1
