"""Writers of DDS and KTX2 files."""

import struct
import zlib

import numpy as np


def dds(blocks, side, code=b"DX10", dxgi=0, caps=0):
    header = struct.pack(
        "<4s7I44x2I4s5I2I12x", b"DDS ", 124, 0x1007, side, side, 0, 0, 1, 32, 4, code, *[0] * 5, 0x1000, caps
    )
    return header + (struct.pack("<5I", dxgi, 3, 0, 1, 0) if code == b"DX10" else b"") + blocks


def ktx2(level, side, vulkan_format, packed=False, orientation=None):
    pair = b"KTXorientation\0" + orientation + b"\0" if orientation else b""
    metadata = struct.pack("<I", len(pair)) + pair + b"\0" * (-len(pair) % 4) if pair else b""
    stored = zlib.compress(level) if packed else level
    header = struct.pack("<9I", vulkan_format, 1, side, side, 0, 0, 1, 1, 3 * packed)
    index = struct.pack("<4I5Q", 0, 0, 104, len(metadata), 0, 0, 104 + len(metadata), len(stored), len(level))
    return b"\xabKTX 20\xbb\r\n\x1a\n" + header + index + metadata + stored


def bytes_of(normals):
    return np.rint((normals + 1) * 127.5).astype(np.uint8)


def bc4_blocks(channel):
    """By block, 8 bytes: its greatest and least value, and for each texel the nearest of the eight between them."""
    side = len(channel) // 4
    tiles = channel.reshape(side, 4, side, 4).transpose(0, 2, 1, 3).reshape(-1, 16).astype(np.int64)
    most, least = tiles.max(1, keepdims=True), tiles.min(1, keepdims=True)
    steps = np.rint(7 * (most - tiles) / np.maximum(most - least, 1)).astype(int)
    codes = np.array([0, 2, 3, 4, 5, 6, 7, 1], np.uint64)[steps] << np.arange(16, 64, 3, dtype=np.uint64)
    return codes.sum(1, keepdims=True) + (most + (least << 8)).astype(np.uint64)


def bc5(normals):
    texels = bytes_of(normals)
    return np.hstack([bc4_blocks(texels[..., 0]), bc4_blocks(texels[..., 1])]).astype("<u8").tobytes()
