"""Runs that cannot mislead, or lose a file."""

import json
import xml.etree.ElementTree as ElementTree

import pytest
from PIL import Image

SMALL = "image: {size: 32}\n"
BALL = SMALL + "objects: [{shape: {type: sphere, segments: 8}}]\n"
WAVE = (
    SMALL
    + """objects:
  - name: a
    shape: {type: plane, segments: 8}
    uniforms: {time: 0}
    displace:
      code: |
        uniform float time;
        vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * 0.1 * sin(4.0 * p.x) * sin(time); }
        vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) { return n; }
"""
)
STALE = """varying vec3 vNormal;
void main() {
    vNormal = normalMatrix * normal;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, 0.2 * sin(3.0 * position.x), 1.0);
}
"""
CHEAP = ["--images", "none", "--set", "image.size=32", "--shape", "{type: plane, segments: 16}"]


def names(report):
    return [result["name"] for result in report["results"]]


@pytest.mark.parametrize(
    "extra, arguments",
    [
        ("variants: [{name: v, set: {objects.a.uniforms.time: 0}}]", "--vary time=0,1"),
        ("", "--vary objects.a.uniforms.time=0,1 -u time=0"),
        ("variants: [{name: v, tolerance: 5}]", "--vary tolerance=1,2"),
    ],
)
def test_a_sweep_whose_value_is_overridden_does_not_pass(norma, extra, arguments):
    norma.write("s.yaml", WAVE + extra)
    report = norma.report("sweep", "s.yaml", *arguments.split(), status=1)
    assert report["status"] == "inconclusive"
    for result in report["results"]:
        (variant,) = result["variants"]
        assert result["status"] == variant["status"] == "inconclusive" and "overrides it" in variant["message"]


def test_a_variant_that_pins_the_swept_value_does_not_pass(norma):
    norma.write("s.yaml", WAVE + "variants: [{name: free}, {name: held, set: {objects.a.uniforms.time: 0}}]")
    for result in norma.report("sweep", "s.yaml", "--vary", "time=0,0.001", status=1)["results"]:
        assert [variant["status"] for variant in result["variants"]] == ["pass", "inconclusive"]


def test_a_sweep_warns_of_one_variant_that_it_does_not_reach(norma):
    norma.write("s.yaml", WAVE + "variants: [{name: free}, {name: held, tolerance: 5}]")
    assert "changed nothing in 'held'\n" in norma.run("sweep", "s.yaml", "--vary", "tolerance=1,2").stderr


def test_a_sweep_of_the_looks_alone_passes(norma):
    norma.write("s.yaml", BALL)
    norma.report("sweep", "s.yaml", "--vary", "objects.0.material.color=[1,0,0],[0,1,0]")


def test_a_second_vary_is_refused(norma):
    assert "given twice" in norma.run("sweep", "s.yaml", "--vary", "a=1,2", "--vary", "b=1,2", status=2).stderr


@pytest.mark.parametrize("name", ["index.html", "report.json", "junit.xml", "summary.md"])
def test_a_report_replaces_only_a_report(norma, name):
    norma.write("a.yaml", BALL)
    norma.report("check", "a.yaml", "-o", ".")
    mine = norma.write(name, '{"mine": true}')
    assert f"{name}: error: norma did not write" in norma.run("check", "a.yaml", "-o", ".", status=2).stderr
    assert "norma did not write" in norma.run("audit", "a.obj", "-o", ".", status=2).stderr
    assert mine.read_text() == '{"mine": true}'


def test_a_users_picture_is_set_aside_and_normas_own_never_are(norma):
    norma.write("a.yaml", BALL)
    norma.write("b.yaml", BALL)
    norma.write("out/a/figure.png", "mine")
    assert "kept as 'out/a/figure.png.bak'" in norma.run("check", "a.yaml", "--images", "figure").stderr
    norma.run("check", "b.yaml", "--images", "figure")
    norma.run("check", "a.yaml", "--images", "figure", "--set", "image.size=40")
    assert [path.read_text() for path in norma.folder.rglob("*.bak")] == ["mine"]


def test_a_reference_leaves_the_pictures_of_an_earlier_run(norma):
    norma.write("a.yaml", BALL)
    norma.run("check", "a.yaml", "--images", "shaded,normals")
    before = {path: path.read_bytes() for path in (norma.folder / "out/a").iterdir()}
    norma.report("check", "a.yaml", "--reference", "stored", "--update", "--set", "image.size=40")
    assert len(before) == 2 and {path: path.read_bytes() for path in (norma.folder / "out/a").iterdir()} == before


@pytest.mark.parametrize("spelling", ["r", "./r/", "link/r", "r/."])
def test_the_reference_cannot_be_the_output(norma, spelling):
    (norma.folder / "link").symlink_to(".")
    assert "with itself" in norma.run("check", "a.yaml", "-o", "r", "--reference", spelling, status=2).stderr


def test_a_folder_that_holds_a_report_still_gives_its_inputs(norma):
    norma.write("in/a.yaml", BALL)
    norma.write("in/sea/b.yaml", BALL)
    norma.run("check", "in/sea", "-o", "in/sea")
    assert names(norma.report("check", "in")) == ["a", "sea/b"]
    Image.new("RGB", (8, 8), (128, 128, 255)).save(norma.folder / "in/sea/b/flat_normal.png")
    assert names(norma.report("audit", "in")) == ["sea/b/flat_normal.png"]


def test_exclude_takes_names_paths_and_folders(norma):
    for name in "a", "b.old", "x/c", "x/deep/d", "y/e":
        norma.write(f"in/{name}.yaml", BALL)
    report = norma.report("check", "in", "--exclude", "*.old.yaml", "--exclude", "deep/", "--exclude", "./in/y")
    assert names(report) == ["a", "x/c"]
    assert "leaves no input" in norma.run("check", "in", "--exclude", "in", status=2).stderr


def test_merge_refuses_a_report_that_is_out_of_date(norma):
    def shard(k, *arguments, status=0):
        norma.run("check", "a.yaml", "b.yaml", "--shard", f"{k}/2", "-o", f"p{k}", *arguments, status=status)

    norma.write("a.yaml", BALL)
    norma.write("b.yaml", BALL)
    shard(1)
    shard(2)
    shard(2, "--exclude", "*", status=2)
    assert "did not finish" in norma.run("merge", "p1", "p2", status=2).stderr
    shard(2)
    norma.run("merge", "p1", "p2")
    norma.write("b.yaml", BALL + "tolerance: 2\n")
    shard(1)
    assert "an input changed" in norma.run("merge", "p1", "p2", status=2).stderr


def test_annotations_take_turns_and_point_at_the_suspect_from_the_workspace(norma):
    for name in "abc":
        norma.write(f"web/{name}.vert", STALE)
    workspace, norma.folder = norma.folder, norma.folder / "web"
    env = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(workspace)}
    done = norma.run("check", "a.vert", "b.vert", "c.vert", *CHEAP, status=1, env=env)
    places = [line.split(",col=")[0] for line in done.stderr.splitlines() if line.startswith("::")]
    assert places == [f"::error file=web/{name}.vert,line=3" for name in "abc"] * 3
    case = ElementTree.parse(norma.folder / "out/junit.xml").find(".//testcase")
    assert (case.get("file"), case.get("line")) == ("a.vert", "3") and "suspect: a.vert:3: " in case[0].text


def test_junit_names_are_unique(norma):
    norma.write("a.yaml", BALL + "variants: [{name: v, expect: [vertex.max < 1, vertex.max < 1, vertex.max < 1]}]")
    norma.report("check", "a.yaml")
    cases = [case.get("name") for case in ElementTree.parse(norma.folder / "out/junit.xml").iter("testcase")]
    assert len(set(cases)) == len(cases) == 3


def test_the_default_device_is_the_software_one_and_another_is_never_a_fallback(norma):
    devices = json.loads(norma.run("info", "--json").stdout)["devices"]
    norma.write("a.yaml", BALL)
    assert "EGL has no such device" in norma.run("check", "a.yaml", "--device", len(devices), status=3).stderr
    for device in filter(lambda device: device["software"], devices):
        for choice in [], ["--device", "software"], ["--device", device["device"]]:
            assert norma.report("check", "a.yaml", *choice)["gl"]["renderer"] == device["renderer"]
