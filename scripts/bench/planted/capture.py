"""A draw of a saved capture, which can be changed and saved by itself. docs/capture-format.md describes both."""

import copy
import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from .vectors import Floats, Integers

Json = dict[str, Any]

TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = 4, 5, 6
FLOAT = 0x1406
NUMPY_TYPES = {
    0x1400: "i1",
    0x1401: "u1",
    0x1402: "<i2",
    0x1403: "<u2",
    0x1404: "<i4",
    0x1405: "<u4",
    FLOAT: "<f4",
    0x140B: "<f2",
    0x8D61: "<f2",
}

# The optional key of a draw that holds a sample of what its vertex shader really gave.
RECORDED_POSITIONS = "positions"


class Unreadable(Exception):
    """The draw holds something that this benchmark cannot read. The message says what."""


def digest(data: bytes) -> str:
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return f"{value:016x}"


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)


@dataclass
class Draw:
    """One draw. `added` holds, by digest, the data that has been changed and so is not in `folder`."""

    folder: Path
    number: int
    state: Json
    picture: Json | None
    added: dict[str, bytes] = field(default_factory=dict)

    def copy(self) -> "Draw":
        return type(self)(self.folder, self.number, copy.deepcopy(self.state), self.picture, dict(self.added))

    def data(self, name: str) -> bytes:
        return self.added[name] if name in self.added else (self.folder / "data" / name).read_bytes()

    def store(self, data: bytes) -> str:
        name = digest(data)
        self.added[name] = data
        return name

    def shader(self, stage: str) -> str:
        return self.data(self.state[stage]).decode(errors="replace")

    def set_shader(self, stage: str, text: str) -> None:
        self.state[stage] = self.store(text.encode())

    def uniform_in_code(self, name: str) -> str:
        """As dataflow.py knows it."""
        return name

    def matrix(self, name: str) -> Floats:
        """The upper left 3 x 3 of a mat3 or mat4 uniform."""
        values = np.array(self.state["uniforms"][name], float)
        side = 3 if len(values) == 9 else 4
        return values.reshape(side, side).T[:3, :3]

    def set_matrix(self, name: str, matrix: Floats) -> None:
        values = np.array(self.state["uniforms"][name], float)
        side = 3 if len(values) == 9 else 4
        columns = values.reshape(side, side)
        columns[:3, :3] = matrix.T
        self.state["uniforms"][name] = columns.ravel().tolist()

    def attribute(self, name: str, count: int, column: int = 0) -> Floats:
        """The first `count` values, as the shader gets them."""
        layout = self.state["attributes"][name][column]
        if "constant" in layout:
            return np.tile(np.array(layout["constant"], float), (count, 1))
        if layout["type"] not in NUMPY_TYPES:
            raise Unreadable(f"{name} has a packed type")
        kind = np.dtype(NUMPY_TYPES[layout["type"]])
        strides = (layout.get("stride") or kind.itemsize * layout["size"], kind.itemsize)
        data, offset = self.data(layout["data"]), layout.get("offset", 0)
        if offset + (count - 1) * strides[0] + layout["size"] * kind.itemsize > len(data):
            raise Unreadable(f"{name} is read past its buffer's end")
        values: Floats = np.ndarray((count, layout["size"]), kind, data, offset, strides).astype(float)
        if layout.get("normalized") and kind.kind != "f":
            values = np.maximum(values / np.iinfo(kind.name).max, -1)
        return values

    def set_attribute(self, name: str, values: Floats) -> None:
        data = self.store(values.astype("<f4").tobytes())
        self.state["attributes"][name] = [
            {"data": data, "size": values.shape[1], "type": FLOAT, "stride": 4 * values.shape[1]}
        ]

    def forget_recorded_positions(self) -> None:
        self.state.pop(RECORDED_POSITIONS, None)

    def colours_triangles(self) -> bool:
        state = self.state
        if "unread" in state or state["mode"] not in (TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN):
            return False
        return bool(state["count"] >= 3 and state.get("writes_color", True) and state.get("instances") != 0)

    def triangles(self) -> Integers:
        """Three vertex numbers for each triangle, in the order that gives its winding."""
        first, count = self.state.get("first", 0), self.state["count"]
        indices = self.state.get("indices")
        if indices:
            order = np.frombuffer(self.data(indices["data"]), NUMPY_TYPES[indices["type"]], count, first).astype(int)
        else:
            order = np.arange(first, first + count)
        if self.state["mode"] == TRIANGLES:
            corners = order[: count - count % 3].reshape(-1, 3)
        elif indices and np.any(order == indices.get("restart", -1)):
            raise Unreadable("a strip restarts")
        elif self.state["mode"] == TRIANGLE_STRIP:
            corners = np.stack([order[:-2], order[1:-1], order[2:]], 1)
            corners[1::2] = corners[1::2, ::-1]
        else:
            corners = np.stack([np.full_like(order[2:], order[0]), order[1:-1], order[2:]], 1)
        return np.asarray(corners + self.state.get("base_vertex", 0))

    def saved_state(self) -> Json:
        return self.state

    def save(self, folder: Path) -> None:
        """Writes a capture that holds only this draw."""
        frame = {"pictures": [self.picture] if self.picture else [], "draws": [{**self.saved_state(), "picture": 0}]}
        (folder / "data").mkdir(parents=True)
        stored = {path.name for path in (self.folder / "data").iterdir()}
        for name in set(strings_in(frame)):
            if name in self.added:
                (folder / "data" / name).write_bytes(self.added[name])
            elif name in stored:
                shutil.copyfile(self.folder / "data" / name, folder / "data" / name)
        (folder / "frame-1.json").write_text(json.dumps(frame))
        (folder / "capture.json").write_text(json.dumps({"format": 2, "source": self.folder.name, "frames": [1]}))
