"""A draw of Vulkan's or WebGPU's, shown as the planter knows draws: with GLSL, and with inputs by name."""

import copy
import functools
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .capture import Draw, Json, Unreadable
from .vectors import Floats

INTERFACE = re.compile(r"layout\(location = (\d+)\)(?: \w+)* (in|out) (?:\w+p )?(\w+) (\w+);")
RESOURCE = re.compile(r"layout\(set = (\d+), binding = (\d+)\) uniform (?:\w+p )?(texture2D|sampler2D|sampler) (\w+);")
COMBINATION = re.compile(r"\bsampler2D\((\w+), (\w+)\)")


def converted(command: list[str], given: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        made = Path(folder) / "made"
        if subprocess.run([*command, str(made)], input=given, capture_output=True).returncode:
            raise Unreadable(f"{command[0]} refuses a shader")
        return made.read_bytes()


def assembled(code: bytes) -> bytes:
    return converted(["spirv-as", "-", "-o"], code) if code.startswith(b"; SPIR-V") else code


@functools.cache
def as_glsl(code: bytes) -> str:
    code = assembled(code)
    command = ["spirv-cross", "-", "--version", "450", "--no-es"]
    with suppress(Unreadable):
        return converted([*command, "--vulkan-semantics", "--output"], code).decode()
    # GLSL cannot state some of WGSL's layouts. This text can then be read, but not compiled again.
    return converted([*command, "--glsl-emit-ubo-as-plain-uniforms", "--output"], code).decode()


class MatrixPlace(NamedTuple):
    member: str
    resource: str
    offset: int  # of its first column; the others follow 16 bytes apart


def matrix_members(types: Json, struct: str, start: int) -> Iterator[tuple[str, int]]:
    """Chromium splits a 3 x 3 matrix into columns, of which the first stands for it."""
    for member in types[struct]["members"]:
        if "array" in member or member.get("row_major") or "offset" not in member:
            continue
        if member["type"] in types:
            yield from matrix_members(types, member["type"], start + member["offset"])
        elif member["type"] in ("mat3", "mat4") or (member["type"] == "vec3" and member["name"].endswith("_col0")):
            yield member["name"], start + member["offset"]


@functools.cache
def matrix_places(code: bytes) -> dict[str, MatrixPlace]:
    """Those of the uniform blocks, by name."""
    described = json.loads(converted(["spirv-cross", "-", "--reflect", "--output"], assembled(code)))
    return {
        member.removesuffix("_col0"): MatrixPlace(member, f"{block['set']}.{block['binding']}", offset)
        for block in described.get("ubos", [])
        for member, offset in matrix_members(described["types"], block["type"], 0)
    }


def names_by_location(text: str, side: str) -> dict[str, str]:
    return {found[1]: found[4] for found in INTERFACE.finditer(text) if found[2] == side}


class SpirvDraw(Draw):
    """Of its uniforms only the matrices are decoded, so a map's strength is taken to be 1."""

    def buffer_at(self, place: MatrixPlace) -> Json:
        buffer: Json = self.state["resources"].get(place.resource, [{}])[0].get("buffer", {})
        return buffer

    def name_matrices(self) -> None:
        self.state["uniforms"] = {}
        for name, place in matrix_places(self.data(self.state["vertex"])).items():
            buffer = self.buffer_at(place)
            start = buffer.get("offset", 0) + place.offset
            if "data" in buffer and start + 44 <= len(self.data(buffer["data"])):
                columns: Floats = np.ndarray((3, 3), "<f4", self.data(buffer["data"]), start, (16, 4))
                self.state["uniforms"][name] = columns.ravel().tolist()

    def uniform_in_code(self, name: str) -> str:
        return "." + matrix_places(self.data(self.state["vertex"]))[name].member

    def set_matrix(self, name: str, matrix: Floats) -> None:
        super().set_matrix(name, matrix)
        place = matrix_places(self.data(self.state["vertex"]))[name]
        buffer = self.buffer_at(place)
        data = bytearray(self.data(buffer["data"]))
        np.ndarray((3, 3), "<f4", data, buffer.get("offset", 0) + place.offset, (16, 4))[:] = matrix.T
        buffer["data"] = self.store(bytes(data))

    def name_attributes(self) -> None:
        names = names_by_location(self.shader("vertex"), "in")
        self.state["attributes"] = {
            names[at]: columns for at, columns in self.state["attributes"].items() if at in names
        }

    def name_textures(self) -> None:
        """A texture is joined with its sampler, as shader() shows it."""
        text = as_glsl(self.data(self.state["fragment"]))
        resources = self.state["resources"]
        bound = {found[4]: resources.get(f"{found[1]}.{found[2]}", [{}])[0] for found in RESOURCE.finditer(text)}
        for texture, sampler in COMBINATION.findall(text):
            bound.get(texture, {}).update(bound.get(sampler, {}))
        self.state["textures"] = {name: entry["texture"] for name, entry in bound.items() if "texture" in entry}
        for name, texture in self.state["textures"].items():
            texture.update(bound[name].get("sampler", {}))

    def shader(self, stage: str) -> str:
        """The fragment shader's inputs get the names of the outputs that they are joined to."""
        text = as_glsl(self.data(self.state[stage]))
        if stage == "vertex":
            return text
        text = re.sub(r"\btexture2D\b", "sampler2D", COMBINATION.sub(r"\1", text))
        outputs = names_by_location(self.shader("vertex"), "out")
        renamed = {name: outputs.get(at, name) for at, name in names_by_location(text, "in").items()}
        # A struct is matched whole, so that its members keep their names.
        return re.sub(r"\bstruct\b[^}]*|(?<![.\w])\w+", lambda found: renamed.get(found[0], found[0]), text)

    def set_shader(self, stage: str, text: str) -> None:
        command = ["glslangValidator", "-V", "--target-env", "vulkan1.2", "--stdin", "-S", stage[:4], "-o"]
        self.state[stage] = self.store(converted(command, text.encode()))
        self.state["spirv"][stage] = {"constants": self.state["spirv"][stage].get("constants", {})}

    def saved_state(self) -> Json:
        locations = {name: at for at, name in names_by_location(self.shader("vertex"), "in").items()}
        state = copy.copy(self.state)
        state["attributes"] = {locations[name]: columns for name, columns in state["attributes"].items()}
        state.pop("textures", None)
        state.pop("uniforms", None)
        return state
