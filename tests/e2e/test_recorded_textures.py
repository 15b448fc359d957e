"""Both recorders store a texture as the shader samples it, and spend their budget on those that shape the surface."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

HERE = Path(__file__).parent
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
GL = pytest.param("gl", marks=pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs xvfb"))
TILE, RGBA, SRGB8_ALPHA8, FLOAT = 16, 0x1908, 0x8C43, 0x1406

# GL's number for each format, and the bytes in a block of 4 x 4.
LINEAR = {
    "dxt1": (0x83F0, 8),
    "dxt5": (0x83F3, 16),
    "bc5": (0x8DBD, 16),
    "bc5_signed": (0x8DBE, 16),
    "bc7": (0x8E8C, 16),
    "eac_rg": (0x9272, 16),
    "etc2": (0x9274, 8),
    "astc": (0x93B0, 16),
}
SRGB = {
    "dxt1_srgb": (0x8C4C, 8),
    "dxt5_srgb": (0x8C4F, 16),
    "bc7_srgb": (0x8E8D, 16),
    "etc2_srgb": (0x9275, 8),
    "etc2_cut_out_srgb": (0x9277, 8),
    "etc2_alpha_srgb": (0x9279, 16),
    "astc_srgb": (0x93D0, 16),
}


def record(norma, kind, tiles):
    """Returns the textures by their samplers' names, each with the RGB that the program showed of it as `shown`."""
    if kind == "gl":
        subprocess.run(["cc", HERE / "games/textures.c", "-o", norma.folder / "textures", "-lglfw"], check=True)
        source = ["--frame", "1", "--", "./textures", *tiles]
    else:
        shutil.copy(HERE / "pages/textures.html", norma.folder)
        source = ["textures.html?" + "&".join([kind, *tiles])]
    norma.run("run", "--save", "kept", "--images", "none", "--timeout", "300", *source, status=1, env=NO_DISPLAY)
    frame = json.loads((norma.folder / "kept/frame-1.json").read_text())
    picture = texels_of(norma, frame["pictures"][0])
    return {
        name: {**texture, "shown": picture[:, TILE * place : TILE * (place + 1), :3] / 255}
        for place, draw in enumerate(frame["draws"])
        for name, texture in draw["textures"].items()
    }


def texels_of(norma, entry):
    kind = np.float32 if entry.get("type") == FLOAT else np.uint8
    return np.memmap(norma.folder / "kept/data" / entry["data"], kind, "r").reshape(entry["height"], entry["width"], 4)


def is_stored_as_shown(norma, texture):
    corner = texels_of(norma, texture)[-TILE:, -TILE:, :3]
    sampled = corner.clip(0, 1) if texture["type"] == FLOAT else corner / 255
    if texture["srgb"]:
        sampled = np.where(sampled <= 0.04045, sampled / 12.92, ((sampled + 0.055) / 1.055) ** 2.4)
    # The picture and the texture are each rounded to bytes.
    return texture["shown"].std() > 0.05 and np.abs(sampled - texture["shown"]).max() < 1.5 / 255


@pytest.mark.parametrize("kind", [GL, "webgl", "webgl2"])
def test_every_format_is_stored_as_the_shader_samples_it(norma, kind):
    sizes = {name: f"{code}:{TILE}:{TILE}:{block * TILE**2 // 16}" for name, (code, block) in (LINEAR | SRGB).items()}
    if kind != "webgl":
        sizes["plain_srgb"] = f"{SRGB8_ALPHA8}:{TILE}:{TILE}:0"
    decoded = {name for name in sizes if name.endswith("srgb")}
    if kind == "gl":
        sizes |= {f"{name}_skipped": f"{sizes[name]}:skip" for name in sorted(decoded)}
    textures = record(norma, kind, [f"{name}:{size}" for name, size in sizes.items()])
    assert [name for name in sizes if not is_stored_as_shown(norma, textures[name])] == []
    assert {name for name in sizes if textures[name]["srgb"]} == decoded


@pytest.mark.slow
@pytest.mark.parametrize("kind", [GL, "webgl2"])
def test_large_textures_leave_room_for_a_normal_map_of_8192_pixels(norma, kind):
    sides = {"albedoMap": 2048, "smallAlbedo": 1024, "first": 2048, "past_the_budget": 8192, "normalMap": 8192}
    textures = record(norma, kind, [f"{name}:{RGBA}:{side}:{side}:0" for name, side in sides.items()])
    stored = {name: texture for name, texture in textures.items() if "data" in texture}
    assert {name: each["width"] for name, each in stored.items()} == {
        name: sides[name] for name in ("smallAlbedo", "first", "normalMap")
    }
    assert all(is_stored_as_shown(norma, texture) for texture in stored.values())
    shutil.rmtree(norma.folder / "kept")
