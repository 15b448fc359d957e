"""Living with `norma audit`: baselines, and what a folder holds beside models."""

import json

import jsonschema
import pytest
from assets import Gltf, obj
from bakes import CUBE, flipped
from conftest import ROOT
from test_audit_models import BALL, FLAT, changed

HOLED = flipped(CUBE, slice(0, 2))
KNOWN = ("--baseline", "known.json")


@pytest.fixture
def recorded(norma):
    norma.write("m/b é.obj", obj(HOLED))
    norma.write("m/a.glb", Gltf(HOLED).binary())
    norma.write("m/right.obj", obj(CUBE))
    norma.run("audit", "m", *KNOWN, "--update", "--images", "none")
    return norma.folder / "known.json"


def test_a_baseline_is_sorted_and_stable(norma, recorded):
    before = recorded.read_text()
    assert [entry["input"] for entry in json.loads(before)["findings"]] == ["m/a.glb", "m/b é.obj"]
    assert len(before.splitlines()) == 7
    norma.write("m/a.glb", Gltf(flipped(CUBE, [5])).binary())
    norma.report("audit", norma.folder / "m" / "b é.obj", "./m/../m/a.glb", *KNOWN, "--update")
    norma.report("audit", "m/right.obj", *KNOWN, "--update")
    assert recorded.read_text() == before


def test_only_new_findings_fail(norma, recorded):
    recorded.write_bytes(b"\xef\xbb\xbf" + recorded.read_bytes().replace(b"\n", b"\r\n"))
    report = norma.report("audit", "m", *KNOWN, "--strict")
    jsonschema.validate(report, json.loads((ROOT / "schemas" / "report.schema.json").read_text()))
    assert (report["baseline"]["known"], report["baseline"]["new"]) == (2, 0)
    assert "<failure" not in (norma.folder / "out" / "junit.xml").read_text()
    twice = Gltf(HOLED)
    twice.root["meshes"].append({**twice.root["meshes"][0], "name": "other"})
    norma.write("m/a.glb", twice.binary())
    findings = norma.report("audit", "m", *KNOWN, status=1)["results"][0]["findings"]
    assert [(f["where"], f.get("known")) for f in findings] == [
        ("mesh 'other'", None),
        ("node 'holder', mesh 'part'", True),
    ]


def test_a_known_warning_that_becomes_an_error_is_new(norma):
    norma.write("a.obj", obj(BALL.but(normals=changed(BALL.normals, 100, [0, 0, 1]))))
    norma.report("audit", "a.obj", *KNOWN, "--update")
    norma.report("audit", "a.obj", *KNOWN, "--strict")
    norma.write("a.obj", obj(BALL.but(positions=BALL.positions * [1, 2, 1])))
    norma.report("audit", "a.obj", *KNOWN, status=1)


def test_findings_that_are_gone_are_reported_and_dropped(norma, recorded):
    norma.write("m/a.glb", Gltf(CUBE).binary())
    (norma.folder / "m" / "b é.obj").unlink()
    assert [entry["input"] for entry in norma.report("audit", "m", *KNOWN)["baseline"]["gone"]] == [
        "m/a.glb",
        "m/b é.obj",
    ]
    norma.report("audit", "m", *KNOWN, "--update")
    assert json.loads(recorded.read_text())["findings"] == []


def test_a_known_missing_map_is_no_error(norma):
    norma.write("a.glb", Gltf(FLAT, "gone.png").binary())
    norma.report("audit", "a.glb", *KNOWN, "--update")
    norma.report("audit", "a.glb", *KNOWN)


@pytest.mark.parametrize("content", ['{"name": "a package"}', "<<<<<<< HEAD", '{"format": 2, "findings": []}'])
def test_another_file_is_never_replaced(norma, content):
    norma.write("a.obj", obj(CUBE))
    assert "--update" in norma.run("audit", "a.obj", *KNOWN, status=2).stderr
    path = norma.write("known.json", content)
    assert "known.json" in norma.run("audit", "a.obj", *KNOWN, "--update", status=2).stderr
    assert path.read_text() == content


def test_a_file_with_no_mesh_is_skipped_in_a_folder(norma):
    norma.write("m/camera.gltf", '{"asset": {"version": "2.0"}, "nodes": [{}]}')
    norma.write("m/a.obj", obj(CUBE))
    norma.write("m/old/b.obj", obj(HOLED))
    report = norma.report("audit", "m", "--exclude", "old/*")
    assert [result["name"] for result in report["results"]] == ["a.obj"]
    assert "camera.gltf" in [entry["name"] for entry in report["skipped"]]
    norma.run("audit", "m/camera.gltf", status=2)
