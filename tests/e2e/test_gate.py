"""Baselines, names that stay put, --require and --exclude, and a report that is quick to read."""

import json
import math
import os
import shutil
import xml.etree.ElementTree as ET
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from captures import PROJECTION, VIEW, Capture, by_label, move, plane
from conftest import ROOT

VERTEX = """in vec3 position; uniform mat4 projection, view; uniform float height, mended; out vec3 n;
void main() {
    n = mat3(view) * vec3(-mended * 3.0 * height * cos(3.0 * position.x), 0, 1);
    gl_Position = projection * view * vec4(position + vec3(0, 0, height * sin(3.0 * position.x)), 1);
}"""
LIT = "in vec3 n; out vec4 colour; void main() { colour = vec4(dot(normalize(n), vec3(0.6, 0, 0.8))); }"
UNLIT = "out vec4 colour; void main() { colour = vec4(1); }"
SHADER = """varying vec3 vNormal;
void main() {
    vNormal = normalMatrix * vec3(SLOPE * cos(3.0 * position.x), 0.0, 1.0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, 0.2 * sin(3.0 * position.x), 1.0);
}
"""
BASELINE = "--baseline", "known.json"


def wave(label=None, height=0.1, mended=0, segments=24, x=0, remark="", fragment=LIT, **more):
    uniforms = {"projection": PROJECTION, "view": VIEW @ move(x, 0, 0), "height": height, "mended": mended}
    return (plane(segments), VERTEX + remark, fragment, uniforms), {**more, **({"label": label} if label else {})}


def frame(norma, *draws, name="frame"):
    capture = Capture(norma, name)
    for arguments, more in draws:
        capture.add(*arguments, **more)
    return capture


def entries(norma):
    return json.loads((norma.folder / "known.json").read_text())["findings"]


def rewrite(norma, findings):
    norma.write("known.json", json.dumps({"format": 1, "findings": findings}))


def failing(report):
    return [label for label, result in by_label(report).items() if result["status"] != "pass"]


GRASS, ROCK = wave("grass"), wave("rock", mended=1)


def test_a_known_fault_passes_until_it_grows_or_another_comes(norma):
    frame(norma, ROCK, GRASS).judge(*BASELINE, "--update", status=0)
    (entry,) = entries(norma)
    assert (entry["input"], entry["id"], entry["where"]) == ("frame", "stale", "grass")
    assert entry["degrees"]["vertex.max"] == pytest.approx(math.degrees(math.atan(0.3)), abs=0.01)
    rewrite(norma, [{**entry, "why": "it sways on purpose"}])

    report = frame(norma, ROCK, GRASS).judge(*BASELINE, status=0)
    jsonschema.validate(report, json.loads((ROOT / "schemas/report.schema.json").read_text()))
    (variant,) = by_label(report)["grass"]["variants"]
    assert (variant["status"], variant["known"], variant["why"]) == ("fail", True, "it sways on purpose")
    assert ET.parse(norma.folder / "out/junit.xml").getroot().get("failures") == "0"
    done = norma.run("check", "frame", *BASELINE, "--images", "none", env={"GITHUB_ACTIONS": "true"})
    assert "KNOWN  frame/grass  stale" in done.stdout and "1 passed, 1 known" in done.stdout
    assert "::error" not in done.stderr

    frame(norma, wave("grass", height=0.05)).judge(*BASELINE, status=0)
    assert failing(frame(norma, wave("flag"), GRASS).judge(*BASELINE, status=1)) == ["flag"]
    storm = frame(norma, wave("grass", height=0.11))
    report = storm.judge(*BASELINE, status=1)
    assert "has grown from 16.7° to 18.3°" in json.dumps(report, ensure_ascii=False)
    assert (report["baseline"]["new"], report["baseline"]["gone"]) == (1, [])
    storm.judge(*BASELINE, "--reference-tolerance", "degrees=2", status=0)
    storm.judge(*BASELINE, "--update", status=0)
    assert [each["why"] for each in entries(norma)] == ["it sways on purpose"]


def test_another_cause_is_new_even_if_it_is_smaller_and_a_mended_fault_is_gone(norma):
    frame(norma, GRASS).judge(*BASELINE, "--update", status=0)
    frame(norma, wave("grass", mended=0.5)).judge(*BASELINE, status=1)
    report = frame(norma, wave("grass", mended=1)).judge(*BASELINE, status=0)
    assert report["baseline"]["gone"] == [{"input": "frame", "id": "stale", "where": "grass"}]


def test_an_inconclusive_draw_can_be_known_but_is_not_judged(norma):
    unread = frame(norma, ROCK, wave("sea", unread="it has a tessellation shader"))
    unread.judge(*BASELINE, "--update", status=0)
    unread.judge(*BASELINE, status=0)
    assert "not judged" in unread.judge(*BASELINE, "--require", "*/sea", status=1)["results"][-1]["message"]
    frame(norma, ROCK, wave("sea")).judge(*BASELINE, status=1)


@pytest.mark.parametrize("label", [None, "tile"])
def test_names_and_entries_stay_when_a_draw_is_added_before(norma, label):
    old = wave(label, segments=20), wave(label, mended=1)
    before = frame(norma, *old).judge(*BASELINE, "--update", status=0)
    after = frame(norma, wave(label, mended=1, segments=16), *old).judge(*BASELINE, status=0)
    assert set(by_label(before)) < set(by_label(after))
    report = frame(norma, wave(label, height=0.05, segments=28), *old).judge(*BASELINE, status=1)
    assert len(failing(report)) == 1 and failing(report)[0] not in by_label(before)


def test_an_entry_follows_a_draw_whose_mark_has_changed_but_answers_for_one_draw_only(norma):
    frame(norma, wave()).judge(*BASELINE, "--update", status=0)
    frame(norma, wave(remark="// edited")).judge(*BASELINE, status=0)
    frame(norma, wave(remark="// another", height=0.05)).judge(*BASELINE, status=1)
    assert len(failing(frame(norma, wave(x=1), wave()).judge(*BASELINE, status=1))) == 1


def test_one_worse_copy_among_very_many_is_not_hidden(norma):
    copies = [wave("tree", segments=12, x=k / 100) for k in range(66)]
    frame(norma, *copies).judge(*BASELINE, "--update", status=0)
    frame(norma, *copies).judge(*BASELINE, status=0)
    frame(norma, *copies[:-1], wave("tree", segments=12, height=0.2)).judge(*BASELINE, status=1)


def test_a_shadow_pass_or_a_reflection_takes_no_name_away(norma):
    others = wave("rock", fragment=UNLIT), wave("rock", mended=1, x=1, offscreen=True)
    names = list(by_label(frame(norma, others[1], ROCK, others[0]).judge(status=0)))
    assert names[1] == "rock" and names[0].startswith("rock.")


def test_a_reference_stored_under_a_numbered_name_still_serves(norma):
    capture = frame(norma, wave(mended=1), wave(mended=1, segments=20))
    report = capture.judge("--reference", "stored", "--update", status=0)
    for result, numbered in zip(report["results"], ["mesh", "mesh.2"], strict=True):
        shutil.move(norma.folder / "stored" / result["name"], norma.folder / "stored/frame" / numbered)
    assert {each["stored"]["status"] for each in capture.judge("--reference", "stored")["results"]} == {"pass"}


def test_fix_leaves_a_known_shader_alone(norma):
    old, new = (norma.write(name, SHADER.replace("SLOPE", "0.6")) for name in ("old.vert", "new.vert"))
    norma.report("check", "old.vert", *BASELINE, "--update")
    norma.report("check", "old.vert", "new.vert", *BASELINE, "--fix", status=1)
    assert "-0.6" in new.read_text() and "-0.6" not in old.read_text()
    norma.report("check", "old.vert", "new.vert", *BASELINE)
    old.write_text("not a shader")
    norma.report("check", "old.vert", *BASELINE, "--update", status=2)
    assert {entry["input"] for entry in entries(norma)} == {"old.vert"}


def test_excluded_draws_are_counted_and_keep_their_entries(norma):
    capture = frame(norma, ROCK, GRASS, wave("grass", segments=20))
    capture.judge(*BASELINE, "--update", status=0)
    report = capture.judge("--exclude", "*/grass", *BASELINE, "--update", status=0)
    assert (list(by_label(report)), len(report["excluded"]), len(entries(norma))) == (["rock"], 2, 2)
    assert len(capture.judge("--exclude", report["excluded"][0], status=1)["results"]) == 2
    assert "1 passed, 2 left out" in norma.run("check", "frame", "--exclude", "grass", "--images", "none").stdout
    capture.judge("--exclude", "frame/*", status=1)


@pytest.mark.parametrize(
    "more, why",
    [
        (["*/roc"], "names such as 'frame/rock'"),
        (["*/sky"], "was skipped"),
        (["*/grass", "--exclude", "grass"], "leaves it out"),
    ],
)
def test_a_required_mesh_must_have_been_judged(norma, more, why):
    report = frame(norma, ROCK, wave("sky", fragment=UNLIT), wave("grass", mended=1)).judge(
        "--require", "*/rock", "--require", *more, status=1
    )
    assert [why in result["message"] for result in report["results"] if result["status"] != "pass"] == [True]


def test_shards_share_a_baseline_and_leave_require_to_the_merge(norma):
    for name, draw in ("a", GRASS), ("b", wave("flag")):
        frame(norma, draw, ROCK, name=name).save()

    def shards(*more):
        def one(k):
            return norma.report("check", "a", "b", "--shard", f"{k}/2", "-o", f"part{k}", *BASELINE, *more)

        with ThreadPoolExecutor() as pool:
            return list(pool.map(one, (1, 2)))

    shards("--update", "--require", "*/flag", "--exclude", "a/rock")
    assert [entry["where"] for entry in entries(norma)] == ["grass", "flag"]
    merged = json.loads(norma.run("merge", "part1", "part2", "--json").stdout)
    assert (merged["baseline"]["known"], merged["excluded"]) == (2, ["a/rock"])
    shards("--require", "*/tree")
    assert "--require */tree" in norma.run("merge", "part1", "part2", status=1).stdout


def test_failures_come_first_once_for_each_material_and_passes_as_a_count(norma):
    right = [wave(f"rock{k}", mended=1, x=k / 9) for k in range(12)]
    wrong = [wave(f"tile{k}", x=k / 9) for k in range(9)]
    frame(norma, *right, *wrong, wave("flag", remark="// another material")).save()
    done = norma.run("check", "frame", "--images", "none", status=1, env={"GITHUB_ACTIONS": "true"})
    headings = [line.split()[:2] for line in done.stdout.splitlines() if line.startswith(("FAIL", "PASS"))]
    assert headings == [["FAIL", "frame/tile0"], ["FAIL", "frame/flag"], ["PASS", "frame"]]
    assert "8 more with this material and fault" in done.stdout and "12 meshes" in done.stdout
    assert done.stderr.count("::error") == 2
    assert (norma.folder / "out/summary.md").read_text().count("###") == 3


def test_the_report_does_not_depend_on_how_many_threads_judge(norma):
    draws = [wave(None if k % 3 else "tile", mended=k % 2, segments=12 + k % 5, x=k / 9) for k in range(20)]
    frame(norma, *draws).save()

    def on_one_core():
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    assert norma.report("check", "frame", status=1) == norma.report("check", "frame", status=1, preexec_fn=on_one_core)
