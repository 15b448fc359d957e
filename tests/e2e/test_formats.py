"""Each kind of file that pipelines ship gives what its plain twin gives, or an error that names the cause."""

import io
import json
import struct
import subprocess

import numpy as np
import pytest
from assets import Gltf, ball, bumps, collada, fbx, normal_png, obj, sheet
from PIL import Image

WAVES = sheet(12, 0.05)
FLIPPED = normal_png(bumps() * [1, -1, 1])
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def audited(norma, name, content=None, status=None):
    if content is not None:
        norma.write(name, content)
    return norma.report("audit", name, status=status)["results"][0]


def faults(result):
    return {finding["id"] for finding in result["findings"] if finding["severity"] != "info"}


def refusal(norma, name, content):
    return audited(norma, name, content, status=2)["message"]


def vertices(norma, name, content):
    """The figures of a model's own normals, whose `worst` is one of its vertices."""
    norma.write(name, content)
    scene = {
        "objects": [{"shape": {"type": "mesh", "file": name}}],
        "image": {"size": [32, 32]},
        "variants": [{"name": "own", "normals": "original", "expect": "nothing"}],
    }
    return norma.measure(json.dumps(scene))[0]["vertex"]


def changed_glb(data, change):
    length = struct.unpack_from("<I", data, 12)[0]
    root = json.loads(data[20 : 20 + length])
    change(root)
    text = json.dumps(root).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + data[20 + length :]
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


PACKERS = {
    "draco": ["draco_transcoder", "-qp", "14"],
    "quantised": ["gltfpack"],
    "meshopt": ["gltfpack", "-c"],
    "meshopt with filters": ["gltfpack", "-cc"],
}


def packed(norma, packer, model):
    norma.write("plain.glb", model.binary())
    command = [*PACKERS[packer], "-i", "plain.glb", "-o", "packed.glb"]
    subprocess.run(command, cwd=norma.folder, check=True, capture_output=True)
    return (norma.folder / "packed.glb").read_bytes()


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize(
    "mesh, expected",
    [
        (WAVES, {"green-flipped"}),
        (WAVES.but(tangents=WAVES.tangents * [1, 1, 1, -1]), {"handedness-wrong"}),
    ],
    ids=["map", "handedness"],
)
def test_a_compressed_model_has_its_twins_findings(norma, packer, mesh, expected):
    norma.write("map.png", FLIPPED if "green-flipped" in expected else normal_png(bumps()))
    packed(norma, packer, Gltf(mesh, "map.png"))
    assert expected <= faults(audited(norma, "packed.glb")) == faults(audited(norma, "plain.glb"))


def test_compressed_data_that_would_unpack_past_the_limits_is_refused(norma):
    def swell_views(root):
        root["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 1 << 32

    def swell_accessors(root):
        root["accessors"][root["meshes"][0]["primitives"][0]["attributes"]["POSITION"]]["count"] = 30_000_000

    meshopt, draco = (packed(norma, packer, Gltf(WAVES)) for packer in ("meshopt", "draco"))
    assert "would unpack past the limit of 2048 MiB" in refusal(norma, "a.glb", changed_glb(meshopt, swell_views))
    assert "would unpack past the limit" in refusal(norma, "b.glb", changed_glb(draco, swell_accessors))
    counts = draco.index(b"DRACO") + 12
    swollen = draco[:counts] + b"\xff\xff\xff\x7f" + draco[counts + 4 :]
    assert "would unpack past the limit" in refusal(norma, "c.glb", swollen)
    assert "Draco" in refusal(norma, "d.glb", draco.replace(b"DRACO", b"DRAKO"))


def test_too_many_instances_are_refused(norma):
    model = Gltf(WAVES)
    model.root["accessors"].append({"componentType": 5126, "type": "VEC3", "count": 1_000_001})
    model.node["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": len(model.root["accessors"]) - 1}}}
    assert "limit of 1000000 instances" in refusal(norma, "a.glb", model.binary())


@pytest.mark.parametrize(
    "members, named",
    [
        ({"extensionsRequired": ["KHR_materials_unlit", "KHR_materials_felt"]}, "KHR_materials_felt"),
        ({"asset": {"version": "3.0"}}, "version 3.0"),
        ({"asset": {"version": "2.4", "minVersion": "2.1"}}, "version 2.1"),
        ({"asset": {"version": "2.4"}, "extensionsUsed": ["EXT_felt"]}, None),
    ],
)
def test_what_a_gltf_requires_is_known_or_named(norma, members, named):
    model = Gltf(WAVES)
    model.root |= members
    result = audited(norma, "a.gltf", model.text(), status=2 if named else 0)
    assert not named or (named in result["message"] and "damaged" not in result["message"])


def saved(png, kind, **options):
    out = io.BytesIO()
    Image.open(io.BytesIO(png)).save(out, kind, **options)
    return out.getvalue()


def test_webp_is_read_in_place_of_its_fallback_and_basis_is_named(norma):
    model = Gltf(WAVES, normal_png(bumps()))
    model.root["images"].append({"bufferView": model.view(saved(FLIPPED, "WEBP", lossless=True))})
    model.root["textures"][0]["extensions"] = {"EXT_texture_webp": {"source": 1}}
    assert faults(audited(norma, "a.glb", model.binary())) == {"green-flipped"}
    model = Gltf(WAVES, b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(200))
    model.root["textures"] = [{"extensions": {"KHR_texture_basisu": {"source": 0}}}]
    [finding] = audited(norma, "b.glb", model.binary(), status=0)["findings"]
    assert "Basis" in finding["message"]


@pytest.mark.parametrize(
    "kind, options",
    [
        ("WEBP", {"lossless": True}),
        ("TIFF", {}),
        ("TIFF", {"compression": "tiff_lzw"}),
        ("TIFF", {"compression": "tiff_adobe_deflate"}),
    ],
)
def test_lossless_images_hold_what_png_does(norma, kind, options):
    norma.write("a.png", FLIPPED)
    norma.write("b.image", saved(FLIPPED, kind, **options))
    assert norma.variants("compare", "b.image", "a.png")["default"]["pixel"]["max"] == 0


def test_a_run_length_bmp(norma):
    palette = bytes([255, 128, 128, 0, 218, 128, 218, 0])
    runs = bytes([4, 0, 0, 0, 0, 3, 1, 0, 1, 0, 1, 1, 0, 1])
    header = struct.pack("<2sI4xIIiiHHI20x", b"BM", 62 + len(runs), 62, 40, 4, 2, 1, 8, 1)
    norma.write("a.bmp", header + palette + runs)
    colors = np.uint8([[128, 128, 255], [218, 128, 218]])
    Image.fromarray(colors[[[1, 0, 1, 1], [0, 0, 0, 0]], :]).save(norma.folder / "b.png")
    pixels = norma.variants("compare", "a.bmp", "b.png")["default"]["pixel"]
    assert (pixels["count"], pixels["max"]) == (8, 0)


@pytest.mark.parametrize(
    "text",
    [
        "v 0 0 0\nv 1 0 0 # right\nv .0 +1. 0e0\nf 1 2 3 # face\n",
        "v 0 0 0 1\rv 1 0 0 1 0 0\rv 0 1,0 0\rf -3 -2 -1",
        "# C:\\models\\\nf 1/1 \\\r\n\t2/2 3/3\n" + TRIANGLE + "l 1 2\nf 1 2\n",
    ],
)
def test_obj_as_exporters_write_it(norma, text):
    figures = vertices(norma, "a.obj", text.encode())
    assert (figures["count"], figures["worst"]["want"]) == (3, [0, 0, 1])


@pytest.mark.parametrize("line", ["f 1 2 4", "f 0 1 2", "f 1 2 x", "f -4 1 2", "vn 0 1"])
def test_a_bad_obj_statement_gives_its_line(norma, line):
    assert "line 4" in refusal(norma, "a.obj", TRIANGLE + line)


@pytest.mark.parametrize(
    "height, first, second, count",
    [(0.3, "", "", 6), (3, "", "", 8), (0.3, "s off", "", 8), (3, "s 1", "", 6), (0.3, "s 1", "s 2", 8)],
)
def test_obj_smoothing_groups_decide_which_edges_are_hard(norma, height, first, second, count):
    roof = f"v -1 -1 0\nv 0 -1 {height}\nv 0 1 {height}\nv -1 1 0\nv 1 -1 0\nv 1 1 0\n"
    assert vertices(norma, "a.obj", f"{roof}{first}\nf 1 2 3 4\n{second}\nf 2 5 6 3\n")["count"] == count


def test_a_concave_polygon_is_not_folded_over(norma):
    comb = [(0, 0), (5, 0), (5, 3), (4, 3), (4, 1), (3, 1), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    text = "".join(f"v {x} {y} 0\n" for x, y in comb) + "vn 0 0 1\nf " + " ".join(f"{i + 1}//1" for i in range(12))
    assert audited(norma, "a.obj", text)["findings"] == []


@pytest.mark.parametrize(
    "statement",
    [
        "map_Bump -s 2 2 2 map.png",
        "bump -bm 0.5 -o .5 -clamp off -imfchan l 2 map.png",
        "norm 2 map.png -bm 1 # baked",
        "norm 2 map.png\nbump heights.png",
    ],
)
def test_mtl_options_take_as_many_numbers_as_they_have(norma, statement):
    norma.write("map.png", FLIPPED)
    norma.write("2 map.png", FLIPPED)
    norma.write("b.mtl", f"newmtl Material #25\n{statement}\nnewmtl Material #26\n")
    norma.write("a.mtl", "newmtl other\n")
    result = audited(norma, "model.obj", obj(WAVES, "mtllib a.mtl b.mtl\nusemtl Material #25\n"))
    assert faults(result) == {"green-flipped"}


def test_an_mtl_option_belongs_to_its_own_map(norma):
    norma.write("map.png", normal_png(bumps()))
    norma.write("a.obj", obj(WAVES, "mtllib a.mtl\nusemtl m\n"))
    scene = {
        "objects": [{"shape": {"type": "mesh", "file": "a.obj"}}],
        "image": {"size": [48, 48]},
        "variants": [{"name": "flat", "normals": "original", "expect": "nothing"}],
    }

    def slant(library):
        norma.write("a.mtl", f"newmtl m\n{library}\n")
        return norma.measure(json.dumps(scene))[0]["pixel"]["mean"]

    plain = slant("norm map.png")
    assert slant("map_Ks -bm 0.1 -s 3 3 map.png\nnorm map.png\nbump -bm 0.1 map.png") == plain
    assert slant("norm -bm 0.1 map.png") < plain / 5


@pytest.mark.parametrize("order, name", [("<", "little"), (">", "big")])
def test_binary_ply_strips_whose_data_starts_with_a_line_feed(norma, order, name):
    header = f"ply\nformat binary_{name}_endian 1.0\nelement vertex 4\nproperty uchar flags\n"
    header += "".join(f"property double {axis}\n" for axis in "xyz")
    header += "element tristrips 1\nproperty list int short vertex_indices\nend_header\n"
    body = b"".join(struct.pack(order + "B3d", 10, x, y, 0) for y in (0, 1) for x in (0, 1))
    figures = vertices(norma, "a.ply", header.encode() + body + struct.pack(order + "i5h", 5, 0, 1, 2, 3, -1))
    assert (figures["count"], figures["worst"]["want"]) == (4, [0, 0, 1])


def test_stl_in_capitals(norma):
    facet = "FACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 1 0 0\nVERTEX 0 1 0\nENDLOOP\nENDFACET"
    assert vertices(norma, "a.STL", f"SOLID A\n{facet}\nENDSOLID A\n")["count"] == 3


def test_fbx_axes_are_turned_to_y_up(norma):
    axes = {"UpAxis": 2, "UpAxisSign": 1, "FrontAxis": 1, "FrontAxisSign": -1, "CoordAxis": 0, "CoordAxisSign": 1}
    settings = "".join(f'P: "{key}", "int", "Integer", "",{value}\n' for key, value in axes.items())
    z_up = fbx(sheet(1)).replace(
        b"Objects:", f"GlobalSettings: {{\nProperties70: {{\n{settings}}}\n}}\nObjects:".encode()
    )
    assert vertices(norma, "a.fbx", z_up)["worst"]["want"] == pytest.approx([0, 1, 0])


def test_fbx_turns_uvs_by_degrees(norma):
    norma.write("map.png", normal_png(bumps()))

    def turned(degrees):
        rotation = f'Properties70: {{\nP: "Rotation", "Vector", "", "A",0,0,{degrees}\n}}\nRelativeFilename'
        return faults(audited(norma, "a.fbx", fbx(WAVES, "map.png").replace(b"RelativeFilename", rotation.encode())))

    assert turned(2) == set() and "tangents-deviate" in turned(44)


@pytest.mark.parametrize("slot", ["NormalMap", "Bump", "3dsMax|Parameters|bump_map", "Maya|normalCamera"])
def test_heights_are_a_fault_only_in_a_slot_for_normals(norma, slot):
    Image.fromarray(np.uint8(127 + 127 * bumps()[..., 0])).save(norma.folder / "map.png")
    model = fbx(WAVES, "map.png").replace(b"NormalMap", slot.encode())
    assert bool(faults(audited(norma, "a.fbx", model))) == (slot == "NormalMap")
    norma.write("map.png", FLIPPED)
    assert faults(audited(norma, "a.fbx")) == {"green-flipped"}


@pytest.mark.parametrize("written", ["my%20map%C3%A9.png", "file:///C:/art/my%20map%C3%A9.png", "./my mapé.png"])
def test_collada_paths_are_uris_and_its_bump_may_be_heights(norma, written):
    libraries = f"""<library_images><image id="i"><init_from>{written}</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><phong>
<diffuse><color>  1 1 1 1 </color></diffuse></phong>
<extra><technique profile="FCOLLADA"><bump><texture texture="i" texcoord="uv"/></bump></technique></extra>
</technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials><library_geometries>"""
    bound = '><bind_material><technique_common><instance_material symbol="m" target="#m"/></technique_common>'
    text = (
        collada(ball())
        .decode()
        .replace("<library_geometries>", libraries)
        .replace("<triangles", '<triangles material="m"')
    )
    norma.write("a.dae", text.replace('"#part"/>', f'"#part"{bound}</bind_material></instance_geometry>').encode())
    assert faults(audited(norma, "a.dae")) == {"map-unreadable"}
    Image.fromarray(np.uint8(127 + 127 * bumps()[..., 0])).save(norma.folder / "my mapé.png")
    assert faults(audited(norma, "a.dae")) == set()


@pytest.mark.parametrize("name", ["a.obj", "a.glb", "a.fbx"])
def test_a_git_lfs_pointer_is_named(norma, name):
    assert "git lfs pull" in refusal(norma, name, "version https://git-lfs.github.com/spec/v1\n")
