"""Inputs past each limit of src/base/limits.h.

Run as a program, it times their refusals:  oversized.py
"""

import json
import struct
import tempfile
import time
import zlib
from pathlib import Path

from conftest import Norma

SPHERE = "objects: [{shape: sphere}]\n"


def listing(key, item, count):
    items = [
        {name: value.format(i) if isinstance(value, str) else value for name, value in item.items()}
        for i in range(count)
    ]
    return {"scene.yaml": json.dumps({"objects": [{"shape": "cube"}], key: items})}


def shader(body, before="", **others):
    return {
        "scene.yaml": "objects: [{shape: plane, displace: big.glsl}]\nvariants: [{normals: forward}]\n",
        "big.glsl": f"{before}\nvec3 displace(vec3 p, vec3 n, vec2 uv) {{ {body} return p; }}\n",
        **{f"{name}.glsl": text for name, text in others.items()},
    }


def png_of_side(side, texel=b""):
    """With no `texel`, of three or six bytes, the pixels are missing."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 16 if len(texel) == 6 else 8, 2, 0, 0, 0))
    # Rows that stand alone, so that one compressed row serves for all.
    row, packer, checksum = b"\0" + texel * side, zlib.compressobj(wbits=-15), 1
    rows = (packer.compress(row) + packer.flush(zlib.Z_FULL_FLUSH)) * side + packer.flush()
    for _ in range(side):
        checksum = zlib.adler32(row, checksum)
    pixels = chunk(b"IDAT\x78\x9c" + rows + struct.pack(">I", checksum))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND")


def doubling(pattern, count):
    return "".join(pattern.format(this=i + 1, last=i) for i in range(count))


def many_overrides():
    variants = [{"name": f"v{i}", "set": {"tolerance": 2}} for i in range(250)]
    objects = [{"shape": "cube", "uniforms": {"table": [0] * 50000}}]
    return {"scene.yaml": json.dumps({"objects": objects, "variants": variants})}


def saved_capture(frames, listed):
    manifest = json.dumps({"format": 1, "frames": frames})
    return {"saved/capture.json": manifest, "saved/frame-1.json": listed, "saved/data/unused": ""}


# The limit, and a function that makes the files. The first of them, or its folder, is the input.
CASES = {
    "a long scene": ("SCENE_BYTES", lambda: {"scene.yaml": SPHERE + "# padding\n" * 200000}),
    "nested lists": ("SCENE_DEPTH", lambda: {"scene.yaml": "objects: " + "[" * 400000}),
    "doubling aliases": ("SCENE_VALUES", lambda: {"scene.yaml": "a0: &a0 [0]\n" + doubling("a{this}: &a{this} [*a{last}, *a{last}]\n", 25)}),
    "many overrides": ("OVERRIDE_VALUES", many_overrides),
    "many objects": ("OBJECTS", lambda: listing("objects", {"shape": "cube"}, 257)),
    "many variants": ("VARIANTS", lambda: listing("variants", {"name": "v{}"}, 257)),
    "many lights": ("LIGHTS", lambda: listing("lights", {"direction": [0, 0, 1]}, 9)),
    "a fine mesh": ("VERTICES", lambda: {"scene.yaml": "objects: [{shape: {type: plane, segments: 100000}}]"}),
    "many fine meshes": ("VERTICES", lambda: listing("objects", {"shape": {"type": "plane", "segments": 1000}}, 21)),
    "a large picture": ("PICTURE_SIDE", lambda: {"scene.yaml": SPHERE + "image: {size: 8193}"}),
    "a large map": ("IMAGE_SIDE", lambda: {"scene.yaml": "objects: [{shape: plane, normal_map: map.png}]", "map.png": png_of_side(60000)}),
    "long GLSL": ("GLSL_BYTES", lambda: shader("", "// padding\n" * 100000)),
    "doubling includes": ("GLSL_BYTES", lambda: shader("", '#include "i0.glsl"', i25="", **{f"i{i}": f'#include "i{i + 1}.glsl"\n' * 2 for i in range(25)})),
    "deep includes": ("INCLUDE_DEPTH", lambda: shader("", '#include "i0.glsl"', **{f"i{i}": f'#include "i{i + 1}.glsl"\n' for i in range(40)})),
    "doubling macros": ("MACRO_TOKENS", lambda: shader("p.z = M40;", "#define M0 p.x\n" + doubling("#define M{this} M{last} + M{last}\n", 40))),
    "nested macro calls": ("MACRO_TOKENS", lambda: shader("p.z = " + "D(" * 40 + "p.x" + ")" * 40 + ";", "#define D(x) x + x")),
    "a large array": ("SHADER_SCALARS", lambda: shader("float a[10000000]; a[int(p.x)] = p.y; p.z = a[0];")),
    "a long loop": ("LOOP_ITERATIONS", lambda: shader("for (int i = 0; i < 100000; i++) p.z += 0.1;")),
    "a varying loop": ("VARYING_ITERATIONS", lambda: shader("while (p.z < 5.0 + p.x) p.z += 0.001;")),
    "a long tape": ("TAPE_LENGTH", lambda: shader("for (int i = 0; i < 60000; i++) p += sin(p.yzx) * cos(p.zxy);")),
    "doubling calls": ("TAPE_LENGTH", lambda: shader("p.z = f30(p.x);", "float f0(float x) { return sin(x); }\n" + doubling("float f{this}(float x) {{ return f{last}(f{last}(x)); }}\n", 30))),
    "a long script": ("SCRIPT_BYTES", lambda: {"a.js": " " * (17 << 20)}),
    "nested strings": ("SCRIPT_DEPTH", lambda: {"a.js": "`${" * 40}),
    "many shaders": ("FILE_SHADERS", lambda: {"a.js": "`void main() { gl_Position; }`;" * 65}),
    "many frames": ("CAPTURE_FRAMES", lambda: saved_capture(list(range(1, 102)), "")),
    "many draws": ("CAPTURE_DRAWS", lambda: saved_capture([1], json.dumps({"draws": [{}] * 20001}))),
    "a long frame": ("CAPTURE_FRAME_BYTES", lambda: saved_capture([1], " " * (65 << 20))),
}  # fmt: skip


def write_case(folder, case):
    files = CASES[case][1]()
    for name, content in files.items():
        Norma(folder).write(name, content if isinstance(content, bytes) else content.encode())
    return Path(next(iter(files))).parts[0]


if __name__ == "__main__":
    for case in CASES:
        with tempfile.TemporaryDirectory() as folder:
            scene, start = write_case(Path(folder), case), time.monotonic()
            Norma(Path(folder)).run("check", scene, status=2)
            print(f"{time.monotonic() - start:.2f} s  {case}")
