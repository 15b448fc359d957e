"""`norma check DIR` on a capture: its layouts, names, pictures and references, and damaged ones."""

import json
import os

import jsonschema
import numpy as np
import pytest
from captures import FLOAT, PROJECTION, RIGID, VIEW, Capture, by_label, move, plane
from conftest import ROOT
from PIL import Image

VERTEX = """
in vec3 position, normal; in float height; uniform mat4 projection, view, model; out vec3 n;
void main() {
    n = mat3(model) * normal;
    gl_Position = projection * view * model * vec4(position + vec3(0, 0, height * sin(3.0 * position.x)), 1);
}"""
FRAGMENT = "in vec3 n; out vec4 colour; void main() { colour = vec4(dot(normalize(n), vec3(0.6, 0.8, 0))); }"
STALE = np.degrees(np.arctan(0.6))


def add_wave(capture, height=0.2, model=RIGID, segments=24, **more):
    draw = capture.add(
        plane(segments), VERTEX, FRAGMENT, {"projection": PROJECTION, "view": VIEW, "model": model}, **more
    )
    draw["attributes"]["height"] = [{"constant": [height, 0, 0, 1]}]
    return draw


def worst(result):
    return result["variants"][0]["vertex"]["max"]


def test_every_layout_gives_the_same_figures(norma):
    capture = Capture(norma)
    attributes, indices = plane()
    count = len(attributes["position"])
    packed = np.zeros(count + 5, [("pad", "u1", 4), ("position", "<f2", 4), ("normal", "<u4")])
    packed["position"][5:, :3], packed["normal"] = attributes["position"], 511 << 20
    data = {"data": capture.store(packed), "stride": 16}
    add_wave(capture, label="packed", base_vertex=5)["attributes"].update(
        position=[{**data, "size": 3, "type": 0x140B, "offset": 4}],
        normal=[{**data, "size": 4, "type": 0x8D9F, "normalized": True, "offset": 12}],
    )
    rows = [[*np.ravel([(25 * (y + 1) + x, 25 * y + x) for x in range(25)]), 65535] for y in range(24)]
    strips = {"data": capture.store(np.array(rows, "<u2")), "type": 0x1403, "restart": 65535}
    add_wave(capture, label="strips", mode=5, indices=strips, count=np.size(rows), cull=0x405)
    unindexed = add_wave(capture, label="unindexed")
    del unindexed["indices"]
    for name in "position", "normal":
        unindexed["attributes"][name][0]["data"] = capture.store(attributes[name][indices].astype("<f4"))
    last_instance = add_wave(capture, label="instances", instances=3)
    heights = capture.store(np.array([0, 0, 0.2], "<f4"))
    last_instance["attributes"]["height"] = [{"data": heights, "size": 1, "type": FLOAT, "divisor": 1}]
    results = by_label(capture.judge(status=1))
    assert {label: worst(result) for label, result in results.items()} == pytest.approx(
        dict.fromkeys(["packed", "strips", "unindexed", "instances"], STALE), abs=0.01
    )
    assert results["instances"]["variants"][0]["vertex"]["count"] == 3 * count


def test_names_repeats_and_crowds(norma):
    capture = Capture(norma)
    for label, height in ("../Meer & Küste", 0), ("../Meer & Küste", 0), ("sea", 0), ("Sea", 0.2):
        add_wave(capture, height, label=label)
    for i in range(70):
        add_wave(capture, 0, move(i / 70, 0, 0), segments=2, label="crate")
    results = by_label(capture.judge(status=1))
    assert list(results) == ["Sea.2", "Meer-Küste", "sea", "crate"]
    assert results["crate"]["draw"]["copies"] == 70


def test_pictures_and_references(norma):
    capture = Capture(norma)
    add_wave(capture, 0, label="calm")
    capture.judge("--reference", "stored", "--update", status=0)
    capture.judge("--reference", "stored", "--images", "shaded", status=0)
    capture.draws.clear()
    add_wave(capture, label="calm")
    report = capture.judge("--reference", "stored", "--images", "figure,shaded,error", status=1)
    jsonschema.validate(report, json.loads((ROOT / "schemas/report.schema.json").read_text()))
    (result,) = report["results"]
    assert result["stored"]["status"] == "fail"
    frame, marked = (
        np.array(Image.open(norma.folder / "out" / result["variants"][0]["pictures"][view]))
        for view in ("shaded", "error")
    )
    assert (frame[..., :3] == 90).all()
    assert np.ptp(marked[15, 20, :3]) > 20 and np.ptp(marked[0, 0, :3]) == 0
    assert (norma.folder / "out" / result["figure"]).exists()
    assert "frame/calm" in (norma.folder / "out/junit.xml").read_text()


def test_no_lit_draw_is_no_pass(norma):
    capture = Capture(norma)
    add_wave(capture, mode=1)
    assert capture.judge(status=1)["status"] == "inconclusive"


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda folder, draw: (folder / "data" / draw["vertex"]).write_text("x"), "do not match its name"),
        (lambda folder, draw: (folder / "data" / draw["vertex"]).unlink(), "is missing"),
        (lambda folder, draw: (folder / "frame-1.json").write_text('{"draws": [\n{'), "frame-1.json:2"),
        (lambda folder, draw: (folder / "capture.json").write_text('{"format": 3}'), "use a newer norma"),
        (lambda folder, draw: (folder / "frame-1.json").write_text(json.dumps({"draws": [{}] * 20001})), "20000 draws"),
        (lambda folder, draw: os.truncate(folder / "frame-1.json", 65 << 20), "limit of 65536 KiB"),
        (lambda folder, draw: os.truncate(folder / "data" / draw["vertex"], 1 << 30), "limit of 1024 MiB"),
        (lambda folder, draw: draw.update(vertex="../capture.json"), "is no digest"),
        (lambda folder, draw: draw.update(count=-3), "no valid 'count'"),
        (lambda folder, draw: draw.update(count=2**31), "more than the limit"),
        (lambda folder, draw: draw["attributes"]["normal"][0].update(size=9), "no valid 'normal'"),
    ],
)
def test_damage_is_refused(norma, damage, message):
    capture = Capture(norma)
    draw = add_wave(capture, segments=2)
    before = json.dumps(draw)
    damage(norma.folder / capture.save(), draw)
    if json.dumps(draw) != before:
        capture.save()
    done = norma.run("check", "frame", status=2)
    assert message in done.stdout + done.stderr
