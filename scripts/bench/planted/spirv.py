"""A draw of Vulkan's or WebGPU's, shown as the planter knows draws: with GLSL, and with inputs by name."""

import copy
import functools
import re
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from .capture import Draw, Json, Unreadable

INTERFACE = re.compile(r"layout\(location = (\d+)\)(?: \w+)* (in|out) (?:\w+p )?(\w+) (\w+);")
RESOURCE = re.compile(r"layout\(set = (\d+), binding = (\d+)\) uniform (?:\w+p )?(texture2D|sampler2D|sampler) (\w+);")
COMBINATION = re.compile(r"\bsampler2D\((\w+), (\w+)\)")


def converted(command: list[str], given: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        made = Path(folder) / "made"
        if subprocess.run([*command, str(made)], input=given, capture_output=True).returncode:
            raise Unreadable(f"{command[0]} refuses a shader")
        return made.read_bytes()


@functools.cache
def as_glsl(code: bytes) -> str:
    if code.startswith(b"; SPIR-V"):
        code = converted(["spirv-as", "-", "-o"], code)
    command = ["spirv-cross", "-", "--version", "450", "--no-es"]
    with suppress(Unreadable):
        return converted([*command, "--vulkan-semantics", "--output"], code).decode()
    # GLSL cannot state some of WGSL's layouts. This text can then be read, but not compiled again.
    return converted([*command, "--glsl-emit-ubo-as-plain-uniforms", "--output"], code).decode()


def names_by_location(text: str, side: str) -> dict[str, str]:
    return {found[1]: found[4] for found in INTERFACE.finditer(text) if found[2] == side}


class SpirvDraw(Draw):
    """Its uniforms stay bytes, so no fault goes into a matrix, and a map's strength is taken to be 1."""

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
        return state
