"""`norma repair` brings the lit normals nearer the truth and changes nothing else, or it leaves the fault and says why."""

import struct
import subprocess

import numpy as np
import pytest
from assets import Gltf, ball, bumps, fbx, normal_png, ply, png, rotation, sheet, stl, to_srgb, unit
from bakes import CUBE, atlas, crate, flipped
from PIL import Image
from test_audit_models import DIRECTX, DOWN, FLAT, OPENGL, changed, turned_over
from test_audit_pipelines import degrees_between
from test_repair import Stored, contents, mended, pixels, repair

BASIS = b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(200)
RELIEF = bumps(128)
WAVES = sheet(24, 0.1).but(tangents=None)


def left_alone(norma, model, status, *options):
    """Returns the reasons."""
    norma.write("in/a.glb", model.binary())
    [result] = repair(norma, "in", *options, status=status)
    assert contents(norma.folder / "fixed") == contents(norma.folder / "in")
    return " ".join(finding.get("left", "") for finding in result["findings"])


@pytest.mark.parametrize("model", [Gltf(FLAT, DIRECTX), Gltf(DOWN, OPENGL)], ids=["map", "tangents"])
def test_green_is_not_reversed_where_red_could_be_at_fault(norma, model):
    assert "--green up" in left_alone(norma, model, 1)


@pytest.mark.parametrize("channels", [[-1, 1, 1], [1, -1, 1]], ids=["red", "green"])
def test_a_bake_gets_the_channel_that_is_reversed_inverted(norma, channels):
    mesh, texels = crate(smooth=True)
    copy = mended(norma, Gltf(mesh, normal_png(texels * channels)))
    assert abs(pixels(copy.view(copy.root["images"][0]["bufferView"])) - pixels(normal_png(texels))).max() <= 1


def with_occlusion(texels):
    """That of RELIEF."""
    hollows = np.gradient(RELIEF[..., 0], axis=1) - np.gradient(RELIEF[..., 1], axis=0)
    model = Gltf(FLAT, normal_png(texels))
    model.root["images"].append({"bufferView": model.view(png(0.6 + 0.3 * hollows / abs(hollows).max()))})
    model.root["textures"].append({"source": 1})
    model.root["materials"][0]["occlusionTexture"] = {"index": 1}
    return model


@pytest.mark.parametrize("channels", [[-1, 1, 1], [1, -1, 1]], ids=["red", "green"])
def test_an_occlusion_texture_shows_which_channel_it_is(norma, channels):
    copy = mended(norma, with_occlusion(RELIEF * channels))
    assert abs(pixels(copy.view(copy.root["images"][0]["bufferView"])) - pixels(normal_png(RELIEF))).max() <= 1


@pytest.mark.parametrize(
    "stored", [png(to_srgb(RELIEF / 2 + 0.5)), normal_png(RELIEF * [1, 1, -1])], ids=["sRGB", "blue"]
)
def test_a_curve_and_inverted_blue_are_undone(norma, stored):
    norma.write("a.png", stored)
    repair(norma, "a.png")
    assert degrees_between(pixels((norma.folder / "fixed" / "a.png").read_bytes()) / 127.5 - 1, RELIEF).max() < 1


def bent_panel():
    """A flat panel with a few bent normals, and the map that makes it flat again."""
    mesh = sheet(16)
    bent = [5 * 17 + 5, 11 * 17 + 11]
    mesh = mesh.but(normals=changed(mesh.normals, bent, unit(np.array([0.7, 0, 0.7]))), tangents=None)
    x, y = np.meshgrid((np.arange(256) + 0.5) / 16, 16 - (np.arange(256) + 0.5) / 16)
    weight = sum(np.maximum(1 - np.max(np.abs([x - at, y - at, x - y]), axis=0), 0) for at in (5, 11))
    normals = unit(weight[..., None] * mesh.normals[bent[0]] + (1 - weight[..., None]) * [0, 0, 1])
    return mesh, normal_png(normals * [-1, 1, 1])


def test_normals_under_a_bake_stay_and_the_same_under_a_plain_map_do_not(norma):
    mesh, bake = bent_panel()
    assert "may be baked for these" in left_alone(norma, Gltf(mesh, bake), 0, "--ignore", "tangents-missing")
    assert mended(norma, Gltf(mesh, OPENGL), "b.glb").corners("NORMAL")[:, 2].min() > 0.9999


def test_normals_under_a_map_that_cannot_be_read_stay(norma):
    assert "was not judged" in left_alone(norma, Gltf(bent_panel()[0], BASIS), 0, "--ignore", "tangents-missing")


def test_rotated_normals_are_turned_back_with_their_edits_and_tangents(norma):
    mesh = ball(48, 24)
    mesh = mesh.but(normals=unit(mesh.normals + 0.01 * np.sin(9 * mesh.positions)))
    turn = rotation([1, 0, 0], 90)
    tangents = np.column_stack([mesh.tangents[:, :3] @ turn, mesh.tangents[:, 3]])
    copy = mended(norma, Gltf(mesh.but(normals=mesh.normals @ turn, tangents=tangents)))
    assert copy.corners("NORMAL") == pytest.approx(mesh.normals[mesh.triangles.ravel()], abs=1e-6)
    assert copy.corners("TANGENT") == pytest.approx(mesh.tangents[mesh.triangles.ravel()], abs=1e-6)


@pytest.mark.parametrize("copies", ["once", "thrice"])
def test_smooth_normals_on_separate_faces_are_not_flattened(norma, copies):
    mesh = ball(12, 6)
    corners = mesh.positions[mesh.triangles]
    apart = mesh.flat().but(normals=mesh.normals[mesh.triangles.ravel()])
    apart = apart.but(positions=(0.99 * corners + 0.01 * corners.mean(1, keepdims=True)).reshape(-1, 3))
    left_alone(norma, Gltf(apart if copies == "once" else apart.joined(apart).joined(apart)), None)


def test_nor_are_those_of_a_face_that_has_a_back(norma):
    face = sheet(1).flat().but(uvs=None, tangents=None)
    face = face.but(triangles=face.triangles[:1], normals=unit(face.normals + face.positions * [0.8, 0.8, 0]))
    back = face.but(triangles=face.triangles[:, ::-1], normals=face.normals * [1, 1, -1])
    leaf = face.joined(back)
    left_alone(norma, Gltf(leaf.joined(leaf.but(positions=leaf.positions + [3, 0, 0]))), None)


def test_many_small_faces_are_not_turned_to_suit_a_large_one(norma):
    mesh = sheet(4).but(uvs=None, tangents=None)
    is_far = (mesh.positions[:, :2] == 1).all(1)
    mesh = mesh.but(positions=changed(mesh.positions, is_far, [40, 40, 0])).flat()
    assert "which is its front" in left_alone(norma, Gltf(flipped(mesh, slice(-2, None))), 1)


def test_a_quad_with_one_triangle_each_way_is_left(norma):
    assert "which is its front" in left_alone(norma, Gltf(flipped(sheet(1).flat(), slice(0, 1))), 1)


def test_a_wall_inside_a_solid_is_not_turned_with_a_clear_fault(norma):
    block = CUBE.but(positions=CUBE.positions * [2, 1, 2] - [0, 2, 0])
    post = flipped(CUBE.but(positions=CUBE.positions * [0.5, 1, 0.5]), CUBE.face_normals()[:, 1] < 0)
    aside = CUBE.but(positions=CUBE.positions + [9, 0, 0])
    right = block.joined(post).joined(aside)
    copy = mended(norma, Gltf(block.joined(post).joined(flipped(aside, slice(0, 2)))))
    assert copy.corners("NORMAL") == pytest.approx(right.normals[right.triangles.ravel()])


def test_a_few_odd_tangents_under_a_map_stay(norma):
    mesh = sheet(24)
    odd = mesh.but(tangents=changed(mesh.tangents, slice(0, 50), mesh.tangents[:50] * [1, 1, 1, -1]))
    assert "--strict" in left_alone(norma, Gltf(odd, OPENGL), 0)


def sorted_corners(path, folder):
    """Position, UV and normal of each corner, as Draco's own decoder gives them."""
    stored = Stored(path)
    (folder / "a.drc").write_bytes(
        stored.view(stored.primitive["extensions"]["KHR_draco_mesh_compression"]["bufferView"])
    )
    subprocess.run(["draco_decoder", "-i", "a.drc", "-o", "a.obj"], cwd=folder, check=True, capture_output=True)
    lines = [line.split() for line in (folder / "a.obj").read_text().splitlines()]
    tables = [[line[1:] for line in lines if line[:1] == [key]] for key in ("v", "vt", "vn")]
    corners = [word.split("/") for line in lines if line[:1] == ["f"] for word in line[1:]]
    assert stored.root["accessors"][stored.primitive["indices"]]["count"] == len(corners)
    return sorted([table[int(index) - 1] for table, index in zip(tables, corner, strict=True)] for corner in corners)


def test_draco_is_kept_and_moves_no_value(norma):
    norma.write("plain.glb", Gltf(turned_over(WAVES, slice(300, 301))).binary())
    subprocess.run(["draco_transcoder", "-i", "plain.glb", "-o", "a.glb"], cwd=norma.folder, check=True)
    [result] = repair(norma, "a.glb", "--strict")
    assert [change["id"] for change in result["changes"]] == ["faces-flipped"] and result["findings"] == []
    before, after = norma.folder / "a.glb", norma.folder / "fixed" / "a.glb"
    assert sorted_corners(after, norma.folder) == sorted_corners(before, norma.folder)
    assert after.stat().st_size < 1.1 * before.stat().st_size


@pytest.mark.parametrize("packer", [["draco_transcoder"], ["gltfpack", "-c"], ["gltfpack", "-cc"]], ids=" ".join)
def test_new_normals_are_compressed_as_the_old_were(norma, packer):
    mesh = sheet(96, 0.1).but(tangents=None)
    norma.write("plain.glb", Gltf(mesh.but(normals=sheet(96).normals)).binary())
    norma.write("right.glb", Gltf(mesh).binary())
    for source, packed in ("plain.glb", "a.glb"), ("right.glb", "b.glb"):
        subprocess.run([*packer, "-i", source, "-o", packed], cwd=norma.folder, check=True)
    [result] = repair(norma, "a.glb", "--strict")
    assert result["changes"] and result["findings"] == []
    assert (norma.folder / "fixed" / "a.glb").stat().st_size < 1.25 * (norma.folder / "b.glb").stat().st_size


def ascii_stl(mesh):
    facets = np.frombuffer(stl(mesh)[84:], [("vectors", "<f4", (4, 3)), ("spare", "<u2")])["vectors"] + 0.0
    form = "facet normal {}\r\n outer loop\r\n" + "  vertex {}\r\n" * 3 + " endloop\r\nendfacet\r\n"
    body = "".join(form.format(*(" ".join(f"{value:e}" for value in row) for row in facet)) for facet in facets)
    return f"solid a normal vertex\r\n{body}endsolid\r\n".encode()


def swapped_corners(mesh, where):
    return mesh.but(triangles=changed(mesh.triangles, where, mesh.triangles[where][:, [0, 2, 1]]))


@pytest.mark.parametrize("writer", [stl, ascii_stl])
def test_an_stl_comes_back_byte_for_byte(norma, writer):
    faulty = swapped_corners(CUBE, slice(0, 2)).but(normals=changed(CUBE.normals, slice(0, 6), [1, 0, 0]))
    norma.write("a.stl", writer(faulty))
    repair(norma, "a.stl")
    assert (norma.folder / "fixed" / "a.stl").read_bytes() == writer(CUBE)


def test_an_stl_in_capitals_is_repaired(norma):
    norma.write("A.STL", ascii_stl(swapped_corners(CUBE, slice(0, 2))).upper())
    repair(norma, "A.STL")
    assert (norma.folder / "fixed" / "A.STL").read_bytes() == ascii_stl(CUBE).upper()


def test_a_model_whose_faces_cannot_be_found_does_not_pass(norma):
    norma.write("a.stl", b"solid a\nendsolid a\n")
    norma.write("a.ply", ply(CUBE).replace(b"vertex_indices", b"corners"))
    assert "a.stl" in norma.run("audit", "a.stl", status=2).stderr
    assert "vertex_indices" in norma.run("audit", "a.ply", status=2).stderr


def binary_ply(mesh):
    """Big-endian, with a colour for each vertex and UVs for each corner."""
    head = ply(mesh).split(b"end_header")[0].replace(b"ascii", b"binary_big_endian")
    head = head.replace(b"element face", b"property uchar red\nelement face") + b"property list uchar float texcoord\n"
    rows = [
        struct.pack(">6fB", *row, index % 256) for index, row in enumerate(np.hstack([mesh.positions, mesh.normals]))
    ]
    faces = [struct.pack(">B3iB6f", 3, *corners, 6, *mesh.uvs[corners].ravel()) for corners in mesh.triangles]
    return head + b"end_header\n" + b"".join(rows + faces)


@pytest.mark.parametrize("writer", [ply, binary_ply])
def test_a_ply_comes_back_byte_for_byte(norma, writer):
    norma.write("a.ply", writer(swapped_corners(WAVES, slice(100, 103))))
    repair(norma, "a.ply")
    assert (norma.folder / "fixed" / "a.ply").read_bytes() == writer(WAVES)


def test_a_ply_gets_copies_of_the_vertices_that_need_two_normals(norma):
    corners = "".join(f"{x} {y} {z} nan 0 0 {x + 5}\r\n" for x in (-1, 1) for y in (-1, 1) for z in (-1, 1))
    quads = ["0 1 3 2", "4 6 7 5", "0 4 5 1", "2 3 7 6", "0 2 6 4", "1 5 7 3"]
    properties = "".join(f"property float {name}\r\n" for name in "x y z nx ny nz quality".split())
    head = f"ply\r\nformat ascii 1.0\r\nelement vertex 8\r\n{properties}element face 6\r\nproperty list uchar int vertex_indices\r\n"
    norma.write(
        "a.ply", f"{head}end_header\r\n{corners}".encode() + "".join(f"4 {quad}\r\n" for quad in quads).encode()
    )
    repair(norma, "a.ply", "--strict")
    lines = (norma.folder / "fixed" / "a.ply").read_bytes().decode().split("end_header\r\n")[1].split("\r\n")
    rows, faces = np.loadtxt(lines[:24]), np.loadtxt(lines[24:30], int)[:, 1:]
    assert (rows[:, 6] == rows[:, 0] + 5).all()
    assert (rows[faces, 3:6] == rows[faces, :3].mean(1, keepdims=True)).all()


def test_a_repair_is_drawn_before_and_after(norma):
    norma.write("a.glb", Gltf(flipped(CUBE, slice(8, 12))).binary())
    [result] = repair(norma, "a.glb", "--figures", "figures")
    assert result["figure"] == "figures/a.glb/figure.png"
    panels = np.array_split(np.asarray(Image.open(norma.folder / result["figure"]).convert("L"))[130:530], 2, axis=1)
    before, after = ((panel < 225).sum() for panel in panels)
    assert 0 < before < 0.7 * after


def test_red_is_not_inverted_while_it_is_in_green_s_place(norma):
    assert "put in their places" in left_alone(norma, with_occlusion((RELIEF * [-1, 1, 1])[..., [1, 0, 2]]), 1)


def test_tangents_under_a_map_that_cannot_be_read_stay(norma):
    turned = FLAT.but(tangents=FLAT.tangents[:, [1, 0, 2, 3]])
    assert "was not judged" in left_alone(norma, Gltf(turned, BASIS), 1)


def test_green_is_not_inverted_under_bitangents_that_cannot_follow(norma):
    mesh, texels = atlas(flipped=(1,))
    norma.write("in/a.fbx", fbx(mesh.but(tangents=mesh.tangents * [1, 1, 1, -1]), "a.png"))
    norma.write("in/a.png", normal_png(texels))
    [result] = repair(norma, "in/a.fbx", status=1)
    assert contents(norma.folder / "fixed") == contents(norma.folder / "in")
    assert "bitangents point down" in " ".join(finding.get("left", "") for finding in result["findings"])
