"""EXR files as renderers write them: with windows, parts, layers and long names."""

import struct

import numpy as np
import pytest
from assets import bumps, exr

NORMALS = bumps(48)
WHOLE = (0, 0, 47, 47)


def layer(prefix, values, letters="XYZ"):
    return {prefix + letter: values[..., c] for c, letter in enumerate(letters)}


def header(name, channels, data, display):
    kinds = b"".join(
        key.encode() + b"\0" + struct.pack("<4i", channels[key].itemsize // 2, 0, 1, 1) for key in sorted(channels)
    )
    attributes = [
        ("channels", "chlist", kinds + b"\0"),
        ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", struct.pack("<4i", *data)),
        ("displayWindow", "box2i", struct.pack("<4i", *display)),
        ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", struct.pack("<2f", 0, 0)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)),
        ("name", "string", name.encode()),
        ("type", "string", b"scanlineimage"),
        ("chunkCount", "int", struct.pack("<i", data[3] - data[1] + 1)),
    ]
    return b"".join(
        f"{key}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value for key, kind, value in attributes
    )


def parts(named, data=WHOLE, display=WHOLE):
    """Uncompressed scan lines. `named` maps each part's name to its channels, of float16 or float32."""
    several = len(named) > 1
    head = b"\x76\x2f\x31\x01" + struct.pack("<I", 2 | 0x400 | 0x1000 * several)
    head += (
        b"".join(header(name, channels, data, display) + b"\0" for name, channels in named.items()) + b"\0" * several
    )
    chunks = []
    for index, channels in enumerate(named.values()):
        for y in range(data[3] - data[1] + 1):
            row = b"".join(channels[key][y].tobytes() for key in sorted(channels))
            chunks.append(struct.pack("<i", index) * several + struct.pack("<2i", data[1] + y, len(row)) + row)
    offsets = len(head) + 8 * len(chunks) + np.cumsum([0, *map(len, chunks[:-1])])
    return head + offsets.astype("<u8").tobytes() + b"".join(chunks)


RIGHT, WRONG = np.float32(NORMALS), np.float32(NORMALS[..., ::-1])
FILES = {
    "denoiser": parts({"a": layer("View.Denoising Normal.", WRONG) | layer("View.Normal.", RIGHT)}),
    "long names": parts({"a": layer("", WRONG, "RGB") | layer("A view layer with a very long name.Normal.", RIGHT)}),
    "layer in a part": parts({"rgba": layer("", WRONG, "RGB"), "passes": layer("N.", RIGHT, "xyz")}),
    "named part": parts({"rgba": layer("", WRONG, "RGB"), "normal": layer("", RIGHT, "RGB")}),
    "overscan": parts({"a": layer("", np.pad(RIGHT, [(2, 1), (3, 0), (0, 0)], constant_values=1))}, (-3, -2, 47, 48)),
    "moved": parts({"a": layer("", RIGHT)}, (100, -9, 147, 38), (100, -9, 147, 38)),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_normals_are_found(norma, kind):
    norma.write("got.exr", FILES[kind])
    norma.write("want.exr", exr(NORMALS))
    pixels = norma.variants("compare", "got.exr", "want.exr")["default"]["pixel"]
    assert (pixels["count"], pixels["max"]) == (48 * 48, 0)


def test_pixels_outside_the_data_window_are_empty(norma):
    norma.write("got.exr", parts({"a": layer("", RIGHT[5:25, 8:18])}, (8, 5, 17, 24)))
    norma.write("want.exr", exr(np.pad(RIGHT[5:25, 8:18], [(5, 23), (8, 30), (0, 0)])))
    pixels = norma.variants("compare", "got.exr", "want.exr")["default"]["pixel"]
    assert (pixels["count"], pixels["max"]) == (200, 0)
