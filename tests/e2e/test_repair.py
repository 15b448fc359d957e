"""`norma repair`: what it mends, what it keeps, and where it writes."""

import base64
import io
import json
import os
import struct
import subprocess
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from assets import Gltf, ball, box, bumps, collada, exr, normal_png, obj, sheet, unit
from bakes import CUBE, atlas, flipped
from conftest import ROOT
from PIL import Image
from test_audit_models import BALL, DIRECTX, DOWN, FAULTS, FLAT, FRAMES, HILLS, MISFITS, OPENGL, changed, found
from test_audit_surfaces import FAULTY

MODULES = Path(os.environ.get("NODE_PATH", ROOT / "scripts" / "javascript" / "node_modules"))
MESHES = {name: row[0] for name, row in {**FAULTS, **MISFITS, **FAULTY}.items()}
GREEN_UP = ("--green", "up")


def repair(norma, *args, out="fixed", status=0):
    return json.loads(norma.run("repair", *args, "-o", out, "--json", status=status).stdout)["results"]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def pixels(content):
    return np.asarray(Image.open(io.BytesIO(content))).astype(int)


class Stored:
    """A glTF or GLB file with one buffer inside it, read back."""

    def __init__(self, path):
        content = path.read_bytes()
        end = 20 + struct.unpack("<I", content[12:16])[0]
        self.root = json.loads(content[20:end] if path.suffix == ".glb" else content)
        uri = self.root["buffers"][0].get("uri")
        self.buffer = base64.b64decode(uri.split(",")[1]) if uri else content[end + 8 :]
        self.primitive = self.root["meshes"][0]["primitives"][0]

    def view(self, index):
        view = self.root["bufferViews"][index]
        return self.buffer[view["byteOffset"] :][: view["byteLength"]]

    def accessor(self, index):
        accessor = self.root["accessors"][index]
        dtype = {5126: "<f4", 5125: "<u4", 5123: "<u2", 5121: "u1", 5120: "i1"}[accessor["componentType"]]
        return np.frombuffer(self.view(accessor["bufferView"]), dtype).reshape(accessor["count"], -1)

    def corners(self, name, attributes=None):
        rows = self.accessor((attributes or self.primitive["attributes"])[name])
        return rows[self.accessor(self.primitive["indices"]).ravel()]


def mended(norma, model, name="a.glb", options=()):
    norma.write(name, model.binary() if name.endswith(".glb") else model.text())
    repair(norma, name, *options)
    return Stored(norma.folder / "fixed" / name)


def write_every_fault(norma):
    for name, mesh in MESHES.items():
        norma.write(f"in/{name}.glb", Gltf(mesh).binary())
        norma.write(f"in/{name}.obj", obj(mesh))
    for name, (model, _) in FRAMES.items():
        norma.write(f"in/{name}.gltf", model.text())


def test_every_fault_is_mended_and_a_second_repair_changes_nothing(norma):
    write_every_fault(norma)
    before = contents(norma.folder / "in")
    results = repair(norma, "in", "--strict", *GREEN_UP)
    assert {finding["severity"] for result in results for finding in result["findings"]} <= {"info"}
    assert [result["changes"] for result in repair(norma, "fixed", "--strict", out="again")] == [[]] * len(before)
    assert contents(norma.folder / "again") == contents(norma.folder / "fixed")
    assert contents(norma.folder / "in") == before and before.keys() == contents(norma.folder / "fixed").keys()


@pytest.mark.slow
@pytest.mark.skipif(not (MODULES / "gltf-validator").exists(), reason="needs scripts/javascript/install")
def test_the_khronos_validator_finds_nothing_new(norma):
    write_every_fault(norma)
    repair(norma, "in", "--strict", "--exclude", "*.obj", *GREEN_UP)
    names = [path.name for path in (norma.folder / "fixed").iterdir()]
    command = [
        "node",
        ROOT / "tests" / "e2e" / "gltf_validate.mjs",
        *(f"{f}/{name}" for name in names for f in ("in", "fixed")),
    ]
    errors = json.loads(subprocess.check_output(command, cwd=norma.folder, env={**os.environ, "NODE_PATH": MODULES}))
    assert any("ACCESSOR_VECTOR3_NON_UNIT" in codes for codes in errors[::2])
    assert not any("ACCESSOR_VECTOR3_NON_UNIT" in codes for codes in errors[1::2])
    assert [set(after) - set(before) for before, after in zip(errors[::2], errors[1::2], strict=True)] == [set()] * len(
        names
    )


def test_winding_comes_back_outward(norma):
    for mesh in (flipped(CUBE, slice(0, 2)), flipped(CUBE, slice(0, 8)), CUBE.but(triangles=CUBE.triangles[:, ::-1])):
        copy = mended(norma, Gltf(mesh))
        a, b, c = copy.corners("POSITION").reshape(-1, 3, 3).transpose(1, 0, 2)
        assert unit(np.cross(b - a, c - a)) == pytest.approx(CUBE.normals[::3])
        assert copy.corners("NORMAL") == pytest.approx(CUBE.normals)


def test_a_flat_open_thing_keeps_its_top(norma):
    lid = ball().but(positions=ball().positions * [1, 0.02, 1], uvs=None, tangents=None)
    lid = lid.but(triangles=lid.triangles[:-24])
    copy = mended(norma, Gltf(flipped(lid, lid.face_normals()[:, 1] < 0)))
    assert copy.corners("NORMAL") == pytest.approx(lid.flat().normals, abs=1e-4)


def test_normals_are_recalculated_and_hard_edges_kept(norma):
    stretch, gem = np.array([1, 2, 1]), ball(48, 24).but(uvs=None, tangents=None)
    smooth = mended(norma, Gltf(gem.but(positions=gem.positions * stretch)))
    assert (smooth.corners("NORMAL") * unit(gem.normals / stretch)[gem.triangles.ravel()]).sum(axis=1).min() > 0.998
    hard = mended(norma, Gltf(gem.flat().but(positions=gem.flat().positions * stretch)))
    assert hard.corners("NORMAL") == pytest.approx(gem.but(positions=gem.positions * stretch).flat().normals, abs=1e-4)


def test_all_else_survives_a_split_of_vertices(norma):
    model = Gltf(box().but(normals=np.zeros((8, 3))))
    colors, offsets = np.random.default_rng(1).integers(-127, 127, (8, 4)), box().positions * [0, 0.5, 0]
    model.primitive["attributes"]["_MINE"] = model.accessor(colors, "i1")
    model.primitive["targets"] = [{"POSITION": model.accessor(offsets)}]
    times = model.accessor(np.array([[0.0], [0.1]]))
    model.root |= {
        "animations": [{"samplers": [{"input": times, "output": times}]}],
        "extensionsUsed": ["EXT_mine"],
        "extensions": {"EXT_mine": {"bufferView": model.view(b"hello"), "scale": 0.1, "count": 3}},
        "extras": {"é": [1.5, None]},
    }
    copy = mended(norma, model, "a.gltf")
    assert copy.corners("NORMAL") == pytest.approx(CUBE.normals)
    assert (copy.corners("_MINE") == colors[box().triangles.ravel()]).all()
    assert (copy.corners("POSITION", copy.primitive["targets"][0]) == offsets[box().triangles.ravel()]).all()
    assert copy.accessor(times).ravel() == pytest.approx([0, 0.1])
    assert copy.view(copy.root["extensions"]["EXT_mine"]["bufferView"]) == b"hello"
    kept = set(model.root) - {"accessors", "bufferViews"}
    assert {key: copy.root[key] for key in kept} == {key: model.root[key] for key in kept}
    assert '"scale":0.1,"count":3' in (norma.folder / "fixed" / "a.gltf").read_text()


def test_an_accessor_that_another_mesh_uses_stays(norma):
    model = Gltf(BALL.but(positions=BALL.positions * [1, 2, 1]))
    attributes = {**model.primitive["attributes"], "POSITION": model.accessor(BALL.positions)}
    model.root["meshes"].append({"primitives": [{**model.primitive, "attributes": attributes}]})
    copy = mended(norma, model)
    assert copy.corners("NORMAL", attributes) == pytest.approx(BALL.normals[BALL.triangles.ravel()])


def test_a_morph_target_keeps_its_shading(norma):
    model = Gltf(sheet(24).but(normals=HILLS.normals, tangents=None))
    offsets = {"POSITION": HILLS.positions - sheet(24).positions, "NORMAL": 0 * HILLS.normals}
    model.primitive["targets"] = [{name: model.accessor(rows) for name, rows in offsets.items()}]
    copy = mended(norma, model)
    morphed = copy.corners("NORMAL") + copy.corners("NORMAL", copy.primitive["targets"][0])
    assert (morphed * HILLS.normals[HILLS.triangles.ravel()]).sum(axis=1).mean() > 0.995


def test_a_morph_target_is_scaled_with_normals_that_are_too_long(norma):
    flat = sheet(24).but(tangents=None)
    model = Gltf(flat.but(normals=3 * flat.normals))
    offsets = {"POSITION": HILLS.positions - flat.positions, "NORMAL": 3 * (HILLS.normals - flat.normals)}
    model.primitive["targets"] = [{name: model.accessor(rows) for name, rows in offsets.items()}]
    copy = mended(norma, model)
    morphed = copy.corners("NORMAL") + copy.corners("NORMAL", copy.primitive["targets"][0])
    assert morphed == pytest.approx(HILLS.normals[HILLS.triangles.ravel()], abs=1e-5)


def test_tangents_and_a_map_are_not_both_reversed(norma):
    copy = mended(norma, Gltf(DOWN, OPENGL), options=GREEN_UP)
    assert copy.corners("TANGENT") == pytest.approx(FLAT.tangents[FLAT.triangles.ravel()])
    assert copy.view(copy.root["images"][0]["bufferView"]) == OPENGL
    copy = mended(norma, Gltf(FLAT.but(tangents=None), DIRECTX), options=GREEN_UP)
    assert copy.corners("TANGENT") == pytest.approx(FLAT.tangents[FLAT.triangles.ravel()])
    assert abs(pixels(copy.view(copy.root["images"][0]["bufferView"])) - pixels(OPENGL)).max() <= 1
    assert len(copy.buffer) < 1.5 * len(Gltf(FLAT, OPENGL).buffer)


def test_only_the_wrong_islands_are_inverted(norma):
    mesh, normals = atlas([1, 2])
    copy = mended(norma, Gltf(mesh, normal_png(normals)))
    wrong = abs(pixels(copy.view(copy.root["images"][0]["bufferView"])) - pixels(normal_png(atlas()[1]))) > 1
    inside = np.r_[4:92, 100:188]
    assert not wrong[np.ix_(inside, inside)].any()


def test_a_chequerboard_of_conventions_is_mended_tile_by_tile(norma):
    x, y = np.meshgrid((np.arange(256) % 32 - 15.5) / 6, (15.5 - np.arange(256) % 32) / 6)
    domes = unit(np.dstack([x, y, np.exp(x * x + y * y)]))
    odd = (np.arange(256)[:, None] // 32 + np.arange(256) // 32) % 2
    copy = mended(norma, Gltf(FLAT, normal_png(np.where(odd[..., None], domes * [1, -1, 1], domes))))
    assert abs(pixels(copy.view(copy.root["images"][0]["bufferView"])) - pixels(normal_png(domes))).max() <= 2


def test_a_lone_map_keeps_its_format_and_depth(norma):
    norma.write("in/a.png", normal_png(bumps() * [1, -1, 1], 16))
    norma.write("in/b.exr", exr(bumps() * [1, -1, 1]))
    assert [result["changes"] for result in repair(norma, "in")] == [[], []]
    assert [result["convention"] for result in repair(norma, "in", "--green", "up", out="up")] == ["opengl"] * 2
    assert (norma.folder / "up" / "a.png").read_bytes()[24] == 16


def test_an_obj_changes_only_where_it_must(norma):
    corners = "".join(f"v {x:g} {y:g} {z:g} 1 0 0\n" for x, y, z in box().positions)
    normals = "vn 1 0 0\nvn 0 -1 0\nvn 0 1 0\nvn 0 0 -1\nvn 0 0 1\n"
    faces = [
        "1//1 3//1 4//1 2//1",
        "5//1 7//1 8//1 6//1",
        "1//2 5//2 6//2 2//2",
        "3//3 4//3 8//3 7//3",
        "1//4 3//4 7//4 5//4",
    ]
    text = f"# a crate\no crate\n{corners}{normals}s off\n" + "".join(f"f {face} # side\n" for face in faces)
    text = (text + "f -7//-1 -3//-1 -1//-1 -5//-1\n").replace("\n", "\r\n")
    norma.write("a.obj", text.encode())
    repair(norma, "a.obj")
    wanted = text.replace("f 1//1 3//1 4//1 2//1", "vn -1.000000 0.000000 0.000000\r\nf 1//6 2//6 4//6 3//6")
    assert (norma.folder / "fixed" / "a.obj").read_bytes().decode() == wanted.replace("//-1", "//5")


def test_models_that_need_one_map_differently_each_get_theirs(norma):
    norma.write("in/maps/n é.png", DIRECTX)
    norma.write("in/cancels.gltf", Gltf(DOWN, "maps/n%20%C3%A9.png").text())
    norma.write("in/flipped.gltf", Gltf(FLAT, "maps/n%20%C3%A9.png").text())
    norma.write("in/a.mtl", "newmtl stone\nbump -bm 1 maps\\n é.png\n")
    norma.write("in/a.obj", obj(FLAT, "mtllib a.mtl\nusemtl stone\n"))
    repair(norma, "in", *GREEN_UP)
    assert (norma.folder / "fixed" / "maps" / "n é.png").read_bytes() == DIRECTX
    results = norma.report("audit", "fixed", "--exclude", "*.png", "--strict")["results"]
    assert [found(result) for result in results] == [{}, {"reversals-cancel": "info"}, {}]


def test_a_file_from_outside_the_models_folder_stays_inside_the_output(norma):
    norma.write("maps/n.png", DIRECTX)
    norma.write("models/a.gltf", Gltf(FLAT, "../maps/n.png").text())
    [result] = repair(norma, "models/a.gltf", *GREEN_UP)
    assert result["files"] == ["fixed/a.gltf", "fixed/n.png"] and result["findings"] == []
    assert (norma.folder / "maps" / "n.png").read_bytes() == DIRECTX


def test_nothing_of_the_users_is_replaced(norma):
    norma.write("in/n.png", DIRECTX)
    norma.write("in/a.gltf", Gltf(FLAT, "n.png").text())
    norma.write("mine/n.png", b"mine")
    (norma.folder / "link").symlink_to("in")
    before = contents(norma.folder)
    for out in ("in", "link", "mine"):
        assert "would replace" in norma.run("repair", "in/a.gltf", "-o", out, status=2).stderr
    assert contents(norma.folder) == before


def test_what_is_left_is_said(norma):
    norma.write("in/room.obj", obj(flipped(CUBE, slice(None))))
    norma.write("in/scan.dae", collada(BALL.but(normals=changed(BALL.normals, slice(None), -BALL.normals))))
    report = json.loads(norma.run("repair", "in", "-o", "fixed", "--json", status=1).stdout)
    jsonschema.validate(report, json.loads((ROOT / "schemas" / "report.schema.json").read_text()))
    room, scan = (result["findings"][0]["left"] for result in report["results"])
    assert "--strict" in room and "Collada" in scan
    assert contents(norma.folder / "fixed") == contents(norma.folder / "in")
