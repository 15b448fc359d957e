"""The files in the output folder: JUnit, Markdown, annotations, the page, and the schemas."""

import json
import re
import xml.etree.ElementTree as xml

import jsonschema
import pytest
import yaml
from conftest import ROOT, Norma
from PIL import Image
from samples import BROKEN, FAILING, PASSING, WAVE

HOSTILE = "<script>alert(1)</script> <img src=x> & ]]> [a](b) | ñ"
SCHEMAS = {name: json.loads((ROOT / f"schemas/{name}.schema.json").read_text()) for name in ("scene", "report")}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """The output folder and standard error of a pass, a failure and an error, run as under GitHub Actions."""
    norma = Norma(tmp_path_factory.mktemp("mixed"))
    norma.write("a.yaml", PASSING)
    norma.write("b #1.yaml", f"title: {json.dumps(HOSTILE)}\n{FAILING}")
    norma.write("c.yaml", BROKEN)
    done = norma.run("check", ".", env={"GITHUB_ACTIONS": "true"}, status=2)
    return norma.folder / "out", done.stderr


def closed(schema):
    """The schema with unlisted fields forbidden, to prove that it lists all that norma writes."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: value if key == "if" else closed(value) for key, value in schema.items()}
    return {"additionalProperties": False, **inner} if schema.get("type") == "object" else inner


def validate(report):
    jsonschema.validate(report, closed(SCHEMAS["report"]))


def test_junit_has_a_case_for_each_expectation(mixed):
    root = xml.parse(mixed[0] / "junit.xml").getroot()
    cases = root.iter("testcase")
    assert [(case.get("classname"), case.get("name"), [each.tag for each in case]) for case in cases] == [
        ("a", "right: cause == none", []),
        ("b #1", "right: vertex.max < 0.01", []),
        ("b #1", "wrong: vertex.count > 1", []),
        ("b #1", "wrong: vertex.max < 1", ["failure"]),
        ("c", "c", ["error"]),
    ]
    assert [root.get(total) for total in ("tests", "failures", "errors")] == ["5", "1", "1"]
    assert "cause: world-matrix" in root.find(".//failure").text


def test_the_summary_puts_failures_first_and_keeps_text_as_text(mixed):
    shown, folded = (mixed[0] / "summary.md").read_text().split("<details>")
    assert "1 passed, 1 failed, 1 error" in shown and "world-matrix" in shown and "tranform" in shown
    assert "✅ a" in folded and "<" not in shown and "[a](b)" not in shown


def test_annotations_point_at_the_file_and_line(mixed):
    error, failure = re.findall(r"^::.*", mixed[1], re.M)
    assert failure.startswith("::error file=b #1.yaml,title=wrong%3A vertex.max < 1::") and "%0Afix: " in failure
    assert re.match(r"::error file=c\.yaml,line=2,col=\d+,title=c::unknown key", error)


def test_the_page_needs_no_network(mixed):
    assert not re.search(r"https?:|=\"//|@import|url\(", (mixed[0] / "index.html").read_text())


def test_the_report_schema_lists_every_field_of_every_command(norma, mixed):
    validate(json.loads((mixed[0] / "report.json").read_text()))
    norma.write("sea.yaml", WAVE)
    Image.new("RGB", (32, 32), (128, 128, 255)).save(norma.folder / "flat.png")
    Image.new("RGB", (32, 32), (188, 188, 255)).save(norma.folder / "bent.png")
    for command in [
        "render sea.yaml --images reference --shard 1/2 --reference ref --update",
        "check sea.yaml --reference ref -u height=1",
        "sweep sea.yaml --vary variants.0.normals.step=0.01,0.5",
        "demo shadows terrain --set image.size=48",
        "audit flat.png bent.png --strict --images figure",
        "compare bent.png flat.png --images figure,error",
    ]:
        report = norma.report(*command.split(), status=None)
        assert report["status"] != "error"
        validate(report)


@pytest.mark.parametrize("path", sorted((ROOT / "scenes").glob("*.yaml")), ids=lambda path: path.stem)
def test_shipped_scenes_fit_the_schema(path):
    jsonschema.validate(yaml.safe_load(path.read_text()), SCHEMAS["scene"])


@pytest.mark.parametrize(
    "definition, key",
    [(name, name) for name in ("image", "camera", "figure")]
    + [(name, f"objects.0.{name}") for name in ("transform", "material", "shader", "displace")]
    + [(None, ""), ("object", "objects.0"), ("variant", "variants.0"), ("normalMap", "objects.0.normal_map")],
)
def test_the_scene_schema_has_the_keys_that_norma_takes(norma, definition, key):
    norma.write("a.yaml", PASSING)
    message = norma.run("check", "a.yaml", "--set", f"{key}.zzzzzz=1".lstrip("."), status=2).stderr
    described = SCHEMAS["scene"]["definitions"][definition] if definition else SCHEMAS["scene"]
    assert set(message.strip().split("use one of ")[1].split(", ")) == set(described["properties"])


@pytest.mark.parametrize(
    "scene",
    [
        BROKEN,
        "objects: []",
        "objects: [{shape: ball}]",
        "objects: [{shape: plane, displace: {space: world}}]",
        "objects: [{shape: plane}]\nvariants: [{expect: []}]",
        "objects: [{shape: plane}]\nvariants: [{expect: [vertex.worst < 1]}]",
        "objects: [{shape: plane}]\ncamera: {fov: 30, height: 2}",
    ],
)
def test_the_scene_schema_refuses_what_norma_does(norma, scene):
    norma.write("a.yaml", scene)
    norma.run("check", "a.yaml", status=2)
    assert not jsonschema.Draft7Validator(SCHEMAS["scene"]).is_valid(yaml.safe_load(scene))
