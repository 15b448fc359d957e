"""Normal maps in DDS and KTX2, and the files that an audit can only name."""

import io
import json

import numpy as np
import pytest
from assets import Gltf, bumps, normal_png, png, sheet
from gpu_textures import bc5, bytes_of, dds, ktx2
from PIL import Image
from test_audit_models import audit, found

SIDE = 128
RELIEF = bumps(SIDE)


def with_alpha(texels):
    return np.dstack([texels, np.full((SIDE, SIDE), 255, np.uint8)]).tobytes()


def x_in_alpha(normals):
    x, y, _ = bytes_of(normals).transpose(2, 0, 1)
    return np.dstack([0 * x + 255, y, y, x]).tobytes()


PACKED = {
    "ati2.dds": lambda normals: dds(bc5(normals), SIDE, b"ATI2"),
    "bc5.dds": lambda normals: dds(bc5(normals), SIDE, dxgi=83),
    "bgra.dds": lambda normals: dds(with_alpha(bytes_of(normals)[..., ::-1]), SIDE, dxgi=87),
    "signed.dds": lambda normals: dds(np.rint(normals[..., :2] * 127).astype("i1").tobytes(), SIDE, dxgi=51),
    "x in alpha.dds": lambda normals: dds(x_in_alpha(normals), SIDE, dxgi=28),
    "bc5.ktx2": lambda normals: ktx2(bc5(normals), SIDE, 141),
    "zlib.KTX2": lambda normals: ktx2(bytes_of(normals).tobytes(), SIDE, 23, packed=True),
    "upward.ktx2": lambda normals: ktx2(with_alpha(bytes_of(normals)[::-1]), SIDE, 37, orientation=b"ru"),
}


@pytest.mark.parametrize("name", PACKED)
def test_the_convention_is_read_loose_and_in_a_model(norma, name):
    for convention, green, faults in ("opengl", 1, {}), ("directx", -1, {"green-flipped": "error"}):
        result = audit(norma, name, PACKED[name](RELIEF * [1, green, 1]), status=0)
        assert (result["convention"], result["findings"]) == (convention, [])
        assert found(audit(norma, "a.gltf", Gltf(sheet(), name).text())) == faults


@pytest.mark.parametrize("code, dxgi, size", [(b"DXT3", 0, 16), (b"DXT5", 0, 16), (b"DX10", 98, 16), (b"DXT1", 0, 8)])
def test_random_blocks_decode_as_pillow_decodes_them(norma, code, dxgi, size):
    blocks = np.random.default_rng(1).integers(0, 256, (SIDE * SIDE // 16, size), dtype=np.uint8)
    blocks[:, 0] |= dxgi == 98 and 64  # BC7 reserves a first byte of 0
    norma.write("a.dds", dds(blocks.tobytes(), SIDE, code, dxgi))
    decoded = io.BytesIO()
    Image.open(norma.folder / "a.dds").save(decoded, "PNG")
    norma.write("a.png", decoded.getvalue())
    [variant] = norma.report("compare", "a.dds", "a.png", status=None)["results"][0]["variants"]
    assert variant["pixel"]["mean"] < 0.7


def test_an_srgb_format_is_an_error(norma):
    assert found(audit(norma, "a.dds", dds(with_alpha(bytes_of(RELIEF)), SIDE, dxgi=29), status=1)) == {
        "map-srgb": "error"
    }


@pytest.mark.parametrize("name", PACKED)
def test_a_truncated_texture_is_an_error_that_names_it(norma, name):
    norma.write(name, PACKED[name](RELIEF)[:2000])
    assert name in norma.run("audit", name, status=2).stderr


def test_what_is_not_judged_is_named_and_counted_and_never_a_pass(norma):
    for index in range(5):
        norma.write(f"in/{index}.usdz", b"PK")
    norma.write("in/basis.ktx2", ktx2(bytes(64), 8, 0))
    norma.write("in/sky.dds", dds(bytes(6 * 32), 8, b"DXT1", caps=0xFE00))
    norma.write(
        "in/flow.png",
        png(np.dstack([bumps(SIDE, 4, seed=2)[..., :1], bumps(SIDE, 4)[..., :1], 0 * RELIEF[..., :1] - 1]) / 2 + 0.5),
    )
    assert norma.report("audit", "in", status=1)["status"] == "inconclusive"
    norma.write("in/wall.png", normal_png(RELIEF))
    said = norma.run("audit", "in", status=0).stdout
    assert "5 files, in a format that norma cannot read (USD): 0.usdz, 1.usdz, 2.usdz, 3.usdz, 4.usdz" in said
    assert "(Basis): basis.ktx2" in said and "(cube map): sky.dds" in said
    assert "1 file, not a normal map: flow.png" in said and "1 passed, 8 left out" in said


def test_repair_leaves_a_packed_map_and_says_why(norma):
    norma.write("in/a.dds", PACKED["bc5.dds"](RELIEF * [1, -1, 1]))
    norma.write("in/b.usdz", b"PK")
    report = json.loads(norma.run("repair", "in", "-o", "fixed", "--green", "up", "--json", status=1).stdout)
    assert "mend its source" in report["results"][0]["findings"][0]["left"]
    assert report["skipped"][0]["name"] == "b.usdz"
    assert (norma.folder / "fixed" / "a.dds").read_bytes() == (norma.folder / "in" / "a.dds").read_bytes()
