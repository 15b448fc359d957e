"""`norma audit` on meshes: each fault is found by name, and good ones pass in silence."""

import json
import os

import jsonschema
import numpy as np
import pytest
from assets import WRITERS, Gltf, Mesh, ball, box, bumps, fbx, normal_png, obj, rotation, sheet, unit
from conftest import ROOT
from PIL import Image

BALL = ball().but(uvs=None, tangents=None)
HILLS = sheet(24, 0.08, 2).but(uvs=None, tangents=None)
OPENGL, DIRECTX = normal_png(bumps()), normal_png(bumps() * [1, -1, 1])


def audit(norma, name, content, *options, status=None):
    norma.write(name, content)
    return norma.report("audit", name, *options, status=status)["results"][0]


def found(result):
    return {finding["id"]: finding["severity"] for finding in result["findings"]}


def changed(rows, where, value):
    rows = rows.copy()
    rows[where] = value
    return rows


def turned_over(mesh, where):
    return mesh.but(triangles=changed(mesh.triangles, where, mesh.triangles[where][:, ::-1]))


def one_side_of(mesh):
    return mesh.but(triangles=mesh.triangles[:2])


STRETCH = np.array([1, 0.3, 2])
GOOD = {
    "ball": BALL,
    "coarse ball": ball(4, 2),
    "faceted ball": BALL.flat(),
    "hard box": box().flat(),
    "one side of a smooth box": one_side_of(box()),
    "ellipsoid": BALL.but(positions=BALL.positions * STRETCH, normals=unit(BALL.normals / STRETCH)),
    "waves of four segments": sheet(16, 0.04, 4),
    "waves of six segments": sheet(24, 0.05, 4),
    "hills": HILLS,
    "far from the origin": BALL.but(positions=BALL.positions + 3000),
    "tiny": BALL.but(positions=BALL.positions * 1e-6),
    "two-sided": HILLS.joined(turned_over(HILLS, slice(None)).but(normals=-HILLS.normals)),
    "fold": sheet().but(positions=changed(sheet().positions, 40, [0.7, 0.55, 0]), uvs=None, tangents=None),
}


@pytest.mark.parametrize("name", GOOD)
def test_good_meshes_have_no_findings(norma, name):
    for extension in ("glb", "obj"):
        assert audit(norma, f"a.{extension}", WRITERS[extension](GOOD[name]), "--strict", status=0)["findings"] == []


@pytest.mark.parametrize("mesh", [box(), box((9, 1, 0.2)).smoothed(1), box((9, 1, 0.2)).smoothed(4)])
def test_a_smooth_box_has_only_its_edges_against_it(norma, mesh):
    assert found(audit(norma, "a.glb", Gltf(mesh).binary(), status=0)) == {"edges-smoothed": "warning"}


def test_honest_normals_never_deviate(norma):
    """Random shapes, coarse and fine, stretched and jittered, with exact normals or any weighting of their faces'."""
    random = np.random.default_rng(7)
    for case in range(150):
        segments, stretch = random.integers(4, 30), np.exp(random.uniform(-1.2, 1.2, 3))
        mesh = ball(segments, segments // 2 + 1) if case % 2 else sheet(4 * segments, random.uniform(0, 0.04), 3)
        positions, welded = np.unique(mesh.positions, axis=0, return_inverse=True)
        if case % 3:
            positions += random.normal(0, 0.02 / segments, positions.shape) * (case % 3 - 1)
            mesh = Mesh(positions * stretch, welded.ravel()[mesh.triangles]).smoothed(random.choice([0, 1, 3]))
        else:
            mesh = Mesh(mesh.positions * stretch, mesh.triangles, unit(mesh.normals / stretch))
        norma.write(f"in/{case}.glb", Gltf(mesh).binary())
    results = norma.report("audit", "in", "--ignore", "edges-smoothed", status=None)["results"]
    assert [result for result in results if result["findings"]] == []


FAULTS = {
    "none": (BALL, None),
    "negated": (BALL.but(normals=-BALL.normals), "normals-inverted"),
    "wound backwards": (turned_over(BALL, slice(None)), "normals-inverted"),
    "scaled": (BALL.but(positions=BALL.positions * [1, 1.6, 1]), "normals-deviate"),
    "Z up": (BALL.but(positions=BALL.positions @ rotation([1, 0, 0], 90).T), "normals-deviate"),
    "long": (BALL.but(normals=BALL.normals * 2), "normals-not-unit"),
    "NaN": (BALL.but(normals=changed(BALL.normals, 100, np.nan)), "normals-not-finite"),
}


@pytest.mark.parametrize("extension", WRITERS)
def test_every_format_is_judged_as_stored(norma, extension):
    for name, (mesh, _) in FAULTS.items():
        norma.write(f"in/{name}.{extension}", WRITERS[extension](mesh))
    for result in norma.report("audit", "in", status=1)["results"]:
        wanted = FAULTS[result["name"].split(".")[0]][1]
        assert list(found(result)) == ([wanted] if wanted else []), result


NOISE = np.random.default_rng(1).normal(size=BALL.normals.shape)
PEBBLE = ball(6, 3).but(uvs=None, tangents=None)
MISFITS = {
    "half inverted": (turned_over(BALL, slice(0, 260)), "normals-inverted", "error"),
    "one side of a box": (turned_over(box().flat(), slice(0, 2)), "normals-inverted", "error"),
    "a small piece": (
        BALL.joined(PEBBLE.but(positions=PEBBLE.positions / 9 + 2, normals=-PEBBLE.normals)),
        "normals-inverted",
        "error",
    ),
    "stray normals": (BALL.but(normals=changed(BALL.normals, [60, 140], -BALL.normals[[60, 140]])), None, "warning"),
    "stray faces": (turned_over(BALL, [100, 300]), "faces-flipped", "error"),
    "scrambled": (BALL.but(normals=unit(NOISE)), None, "error"),
    "axes exchanged": (BALL.but(normals=BALL.normals[:, [0, 2, 1]]), None, "error"),
    "one axis negated": (BALL.but(normals=BALL.normals * [1, 1, -1]), None, "error"),
    "half a turn": (BALL.but(normals=BALL.normals * [-1, 1, -1]), None, "error"),
    "hard box turned": (box().flat().but(normals=box().flat().normals @ rotation([1, 0, 0], 90)), None, "error"),
    "floor stood up": (sheet(1).but(normals=sheet(1).normals[:, [0, 2, 1]], tangents=None), None, "error"),
    "facets scaled": (BALL.flat().but(positions=BALL.flat().positions * [1, 1, 1.2]), None, "error"),
    "pancake": (BALL.but(positions=BALL.positions * [1, 0.05, 1]), None, "error"),
    "heights doubled": (HILLS.but(positions=HILLS.positions * [1, 1, 2]), None, "error"),
    "stale": (sheet(48, 0.03, 2).but(normals=sheet(48).normals, tangents=None), None, "error"),
}


@pytest.mark.parametrize("name", MISFITS)
def test_normals_that_do_not_fit(norma, name):
    mesh, finding, severity = MISFITS[name]
    result = audit(norma, "a.glb", Gltf(mesh).binary(), status=int(severity == "error"))
    assert found(result) == {finding or "normals-deviate": severity}


def test_a_lost_transform_is_named_and_measured(norma):
    fine = ball(96, 48).but(tangents=None)
    scaled = audit(norma, "a.glb", Gltf(fine.but(positions=fine.positions * [1, 2, 1])).binary())["findings"][0]
    assert "scaled by 0.50 : 1.00 : 0.50" in scaled["message"]
    assert scaled["degrees"] == pytest.approx(np.degrees(2 * np.arctan(np.sqrt(2))) - 90, abs=0.2)
    assert scaled["where"] == "node 'holder', mesh 'part'"
    turned = fine.but(positions=fine.positions @ rotation([1, 2, 3], 40))
    assert "rotated by 40°" in audit(norma, "a.glb", Gltf(turned).binary())["findings"][0]["message"]


def test_node_transforms_and_quantising_are_no_fault(norma):
    model = Gltf(ball(), OPENGL)
    model.node["scale"] = [-1, 3, 1]
    model.primitive["attributes"]["NORMAL"] = model.accessor(np.rint(ball().normals * 127), "i1")
    assert audit(norma, "a.glb", model.binary())["findings"] == []


def test_vertices_of_other_primitives_are_not_judged(norma):
    hard = box().flat()
    assert audit(norma, "a.glb", Gltf(hard.but(triangles=hard.triangles[:8])).binary())["findings"] == []


def test_missing_attributes_do_not_fail(norma):
    assert found(audit(norma, "a.obj", obj(BALL.but(normals=None)), "--strict", status=0)) == {
        "normals-missing": "info"
    }
    assert found(audit(norma, "a.glb", Gltf(ball().but(normals=None)).binary(), status=0)) == {
        "normals-missing": "warning"
    }
    no_tangents = Gltf(ball().but(tangents=None), OPENGL).binary()
    assert found(audit(norma, "a.glb", no_tangents, status=0)) == {"tangents-missing": "warning"}
    audit(norma, "a.glb", no_tangents, "--strict", status=1)
    assert audit(norma, "a.glb", no_tangents, "--strict", "--ignore", "tangents-missing", status=0)["findings"] == []
    assert "tangents-missing" in norma.run("audit", "a.glb", "--ignore", "tangent-missing", status=2).stderr


def test_a_zero_normal_fails(norma):
    result = audit(norma, "a.obj", obj(BALL.but(normals=changed(BALL.normals, 100, 0))), status=1)
    assert [(finding["id"], finding["count"]) for finding in result["findings"]] == [("normals-not-unit", 1)]


def test_a_normal_map_needs_uvs(norma):
    assert found(audit(norma, "a.glb", Gltf(BALL, OPENGL).binary(), status=1)) == {"uvs-missing": "error"}


def test_degenerate_triangles_are_counted(norma):
    flat = sheet()
    collapsed = flat.but(triangles=np.vstack([flat.triangles, [[0, 0, 1], [0, 1, 2]]]))
    assert [(f["id"], f["count"]) for f in audit(norma, "a.glb", Gltf(collapsed).binary(), status=0)["findings"]] == [
        ("degenerate-triangles", 2)
    ]
    unwrapped = flat.but(uvs=flat.uvs * 0)
    assert found(audit(norma, "a.glb", Gltf(unwrapped, OPENGL).binary())) == {"degenerate-triangles": "warning"}
    assert audit(norma, "a.glb", Gltf(unwrapped.but(tangents=None)).binary())["findings"] == []


FLAT, BENT = sheet(), sheet(8, 0.1)


@pytest.mark.parametrize(
    "positions, normals, wanted",
    [
        (BENT.positions - FLAT.positions, None, True),
        (BENT.positions - FLAT.positions, FLAT.normals * 0, True),
        (BENT.positions - FLAT.positions, BENT.normals - FLAT.normals, False),
        (FLAT.positions + [0, 0, 1], None, False),
    ],
)
def test_morph_targets(norma, positions, normals, wanted):
    model = Gltf(FLAT)
    target = {"POSITION": positions, "NORMAL": normals}
    model.primitive["targets"] = [{name: model.accessor(rows) for name, rows in target.items() if rows is not None}]
    assert list(found(audit(norma, "a.glb", model.binary()))) == ["morph-normals-missing"] * wanted


def mirrored_pair(w):
    """Two sheets, the second with its UVs mirrored in u, and the given sign."""
    twin = FLAT.but(
        positions=FLAT.positions + [1, 0, 0], uvs=FLAT.uvs * [-1, 1], tangents=FLAT.tangents * [-1, 1, 1, w]
    )
    return FLAT.joined(twin)


def with_tangent(*tangent):
    return FLAT.but(tangents=np.tile(np.array(tangent, dtype=float), (len(FLAT.positions), 1)))


def transformed(**transform):
    return {"extensions": {"KHR_texture_transform": transform}}


DOWN, GENERATED = with_tangent(1, 0, 0, -1), FLAT.but(tangents=None)
V_FLIPPED = transformed(scale=[1, -1])
FRAMES = {
    "right": (Gltf(FLAT, OPENGL), []),
    "on a ball": (Gltf(ball(), OPENGL), []),
    "mirrored": (Gltf(mirrored_pair(-1), OPENGL), []),
    "tiled and moved": (Gltf(FLAT, OPENGL, **transformed(scale=[3, 2], offset=[0.2, 0.1])), []),
    "sign lost": (Gltf(mirrored_pair(1), OPENGL), ["handedness-wrong"]),
    "sign lost, no map": (Gltf(mirrored_pair(1)), ["handedness-wrong"]),
    "sign lost on a small island": (
        Gltf(FLAT.but(positions=FLAT.positions * 20).joined(mirrored_pair(1))),
        ["handedness-wrong"],
    ),
    "sign zero": (Gltf(with_tangent(1, 0, 0, 0), OPENGL), ["handedness-wrong"]),
    "long": (Gltf(with_tangent(2, 0, 0, 1), OPENGL), ["tangents-not-unit"]),
    "along v": (Gltf(with_tangent(0, 1, 0, 1), OPENGL), ["tangents-deviate"]),
    "backwards": (Gltf(with_tangent(-1, 0, 0, -1), OPENGL), ["tangents-deviate"]),
    "leaning": (Gltf(with_tangent(0.8, 0, 0.6, 1), OPENGL), ["tangents-deviate"]),
    "DirectX": (Gltf(FLAT, DIRECTX), ["green-flipped"]),
    "DirectX, generated": (Gltf(GENERATED, DIRECTX), ["green-flipped", "tangents-missing"]),
    "DirectX, switched off": (Gltf(FLAT, DIRECTX, scale=0), []),
    "bitangents down": (Gltf(DOWN, OPENGL), ["green-flipped", "handedness-wrong"]),
    "both reversed": (Gltf(DOWN, DIRECTX), ["reversals-cancel"]),
    "v flipped": (Gltf(FLAT, OPENGL, **V_FLIPPED), ["green-flipped", "handedness-wrong"]),
    "v flipped, and w": (Gltf(DOWN, OPENGL, **V_FLIPPED), []),
    "map turned": (Gltf(FLAT, OPENGL, **transformed(rotation=np.pi / 2)), ["tangents-deviate"]),
}


@pytest.mark.parametrize("name", FRAMES)
def test_tangents_and_map_are_judged_together(norma, name):
    model, wanted = FRAMES[name]
    assert list(found(audit(norma, "a.gltf", model.text()))) == wanted


def test_green_down_swaps_the_verdicts(norma):
    assert audit(norma, "a.glb", Gltf(FLAT, DIRECTX).binary(), "--green", "down")["findings"] == []
    assert list(found(audit(norma, "a.glb", Gltf(FLAT, OPENGL).binary(), "--green", "down"))) == ["green-flipped"]


def test_the_maps_own_uv_set_counts(norma):
    for index, wanted in ((0, ["tangents-deviate"]), (1, [])):
        model = Gltf(FLAT.but(uvs=FLAT.uvs @ [[0, 1], [-1, 0]]), OPENGL, texCoord=index)
        model.set_uvs(1, FLAT.uvs)
        assert list(found(audit(norma, "a.glb", model.binary()))) == wanted


def test_fbx_tangents_and_maps(norma):
    norma.write("gl.png", OPENGL)
    norma.write("dx.png", DIRECTX)
    assert audit(norma, "a.fbx", fbx(mirrored_pair(-1), "gl.png"))["findings"] == []
    assert list(found(audit(norma, "a.fbx", fbx(mirrored_pair(1), "gl.png")))) == ["handedness-wrong"]
    assert list(found(audit(norma, "a.fbx", fbx(FLAT, "dx.png")))) == ["green-flipped"]


@pytest.mark.parametrize("slot", ["norm", "map_bump", "bump -bm 0.5"])
def test_obj_as_saved_on_windows(norma, slot):
    def saved(text):
        return b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")

    norma.write("maps/Relief é.png", DIRECTX)
    norma.write("Stone.MTL", saved(f"newmtl stone\n{slot} maps\\relief é.PNG\n".encode()))
    result = audit(norma, "A.OBJ", saved(obj(FLAT, "mtllib stone.mtl\nusemtl stone\n")), status=1)
    assert list(found(result)) == ["green-flipped"]
    assert audit(norma, "b.obj", saved(obj(BALL)))["findings"] == []


def test_heights_in_a_bump_slot_are_no_fault(norma):
    norma.write("heights.png", normal_png(bumps()[..., :1]))
    norma.write("a.mtl", "newmtl stone\nmap_bump heights.png\n")
    assert audit(norma, "a.obj", obj(FLAT, "mtllib a.mtl\nusemtl stone\n"))["findings"] == []


def test_a_missing_material_library_is_mentioned(norma):
    [finding] = audit(norma, "a.obj", obj(FLAT, "mtllib gone.mtl\nusemtl stone\n"), status=0)["findings"]
    assert finding["id"] == "map-unreadable" and "gone.mtl" in finding["where"]


@pytest.mark.parametrize("uri", ["gone.png", "cut.png", "pipe.png", "https://example.invalid/map.png"])
def test_a_map_that_cannot_be_read_is_an_error(norma, uri):
    norma.write("cut.png", OPENGL[:900])
    os.mkfifo(norma.folder / "pipe.png")
    result = audit(norma, "a.glb", Gltf(with_tangent(2, 0, 0, 1), uri).binary(), status=2)
    assert result["status"] == "error" and uri in result["message"]
    assert list(found(result)) == ["tangents-not-unit", "map-unreadable"]
    assert uri in norma.run("audit", "a.glb", status=2).stderr


def test_damaged_files_cost_only_themselves(norma):
    for extension in set(WRITERS) - {"obj"}:
        whole = WRITERS[extension](BALL)
        norma.write(f"in/cut.{extension}", whole[: len(whole) // 2])
    norma.write("in/empty.obj", b"")
    norma.write("in/wide.obj", obj(BALL).decode().encode("utf-16"))
    norma.write("in/whole.obj", obj(BALL))
    results = {result["name"]: result for result in norma.report("audit", "in", status=2)["results"]}
    assert results.pop("whole.obj")["status"] == "pass"
    assert "UTF-16" in results["wide.obj"]["message"]
    assert len(results) == 8
    for name, result in results.items():
        assert result["status"] == "error" and f"the model 'in/{name}'" in result["message"]


@pytest.mark.parametrize("order, name", [("<", "little"), (">", "big")])
def test_binary_ply_is_read_whole_or_not_at_all(norma, order, name):
    header = WRITERS["ply"](BALL).partition(b"end_header\n")[0].replace(b"ascii", f"binary_{name}_endian".encode())
    whole = header + b"end_header\n" + np.hstack([BALL.positions, BALL.normals]).astype(f"{order}f4").tobytes()
    whole += b"".join(b"\3" + triangle.astype(f"{order}i4").tobytes() for triangle in BALL.triangles)
    assert audit(norma, "a.ply", whole, status=0)["findings"] == []
    assert "less than its header" in audit(norma, "a.ply", whole[:-1], status=2)["message"]


def test_text_ply_may_omit_a_list_but_not_end_early(norma):
    whole = WRITERS["ply"](BALL)
    unwritten = whole.replace(b"element face", b"property list uchar int unused\nelement face")
    assert audit(norma, "a.ply", unwritten, status=0)["findings"] == []
    assert audit(norma, "a.ply", whole.rstrip(), status=0)["findings"] == []
    assert "less than its header" in audit(norma, "a.ply", whole[:-6], status=2)["message"]


def test_a_long_run_of_one_finding_is_summed_up(norma):
    model = Gltf(BALL.but(normals=None))
    model.root["meshes"] *= 30
    findings = audit(norma, "a.glb", model.binary())["findings"]
    assert len(findings) == 3 and sum(finding["count"] for finding in findings) == 30 * len(BALL.positions)


def test_the_figure_shows_where(norma):
    def red_and_grey(result):
        pixels = np.asarray(Image.open(norma.folder / "out" / result["figure"]).convert("RGB")).astype(int)[130:560]
        red = np.argwhere(pixels[..., 0] > pixels[..., 2] + 90)
        return red, np.argwhere((np.ptp(pixels, axis=2) == 0) & (pixels[..., 0] < 230))

    pair = BALL.joined(BALL.but(positions=BALL.positions + [3, 0, 0], normals=-BALL.normals))
    norma.write("a.obj", obj(pair))
    report = norma.report("audit", "a.obj", "--images", "figure", status=1)
    jsonschema.validate(report, json.loads((ROOT / "schemas" / "report.schema.json").read_text()))
    red, grey = red_and_grey(report["results"][0])
    assert len(red) > 5000 and len(grey) > 5000
    assert abs(red[:, 1].mean() - grey[:, 1].mean()) > 100
    assert "figure" not in audit(norma, "b.obj", obj(BALL), "--images", "figure")


def test_a_mesh_with_nothing_to_draw_gets_a_figure(norma):
    nowhere = Mesh(np.full((3, 3), np.nan), np.array([[0, 1, 2]]), np.eye(3))
    result = audit(norma, "a.glb", Gltf(nowhere).binary(), "--images", "figure", status=1)
    assert (norma.folder / "out" / result["figure"]).stat().st_size
