"""Usage, finding inputs, exit statuses, and the commands that are thin layers over `check`."""

import csv
import json
import math
import os
import re

import pytest
from conftest import ROOT
from PIL import Image
from samples import BROKEN, FAILING, PASSING, WAVE

COMMANDS = ["check", "render", "demo", "sweep", "derive", "audit", "compare", "merge", "info"]
WITHOUT_EGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}


def names(report):
    return [result["name"] for result in report["results"]]


def test_version(norma):
    assert re.fullmatch(r"norma \d+\.\d+\.\d+\n", norma.run("--version").stdout)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_and_the_manual_has_every_option(norma, command):
    text = norma.run(command, "--help").stdout
    example = text.split("Example:\n")[1].strip()
    assert example.startswith(f"norma {command}") and example in norma.run("--help").stdout
    manual = (ROOT / "docs/commands.md").read_text()
    assert [option for option in re.findall(r"^  (?:-., )?(--[a-z-]+)", text, re.M) if option not in manual] == []


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("", "Usage: norma COMMAND"),
        ("chek a.yaml", "did you mean 'check'"),
        ("a.yaml", "did you mean 'norma check a.yaml'"),
        ("check", "needs INPUT"),
        ("check a.yaml --tolerence 1", "did you mean '--tolerance'"),
        ("check a.yaml --tolerance 0,5", "decimal point"),
        ("check a.yaml --tolerance nan", "needs a number"),
        ("check a.yaml --images figure,eror", "did you mean 'error'"),
        ("check a.yaml -o", "needs a value"),
        ("check a.yaml -o --json", "needs a value"),
        ("check a.yaml --green up", "does not apply to 'check'"),
        ("check a.yaml --update", "or --reference DIR"),
        ("check a.yaml --jobs 0", "whole number"),
        ("check a.yaml --shard 0/2", "K/N"),
        ("check a.yaml --shard 3/2", "K/N"),
        ("check a.yaml --reference r --reference-tolerance degres=1", "did you mean 'degrees'"),
        ("check a.yaml b/a.yml", "both be reported as 'a'"),
        ("check .", "there is no scene"),
        ("check a.yaml", "cannot read 'a.yaml'"),
        ("compare a.png b.png c.png", "one argument too many"),
        ("sweep a.yaml", "what to vary"),
        ("demo gerstnr", "did you mean 'gerstner'"),
    ],
)
def test_bad_usage_says_what_to_do(norma, arguments, message):
    assert message in norma.run(*arguments.split(), status=2).stderr


def test_a_folder_gives_its_scenes_in_order_but_not_hidden_ones_or_the_demos(norma):
    for name in "in/b.YML", "in/a é/c.yaml":
        norma.write(name, PASSING)
    for name in "in/.hidden/x.yaml", "in/.x.yaml", "in/notes.txt":
        norma.write(name, BROKEN)
    norma.run("demo", "sine", "--images", "none", "-o", "in/old")
    assert names(norma.report("check", "in/", "-o", "in/out")) == ["a é/c", "b"]


def test_all_inputs_are_tried_and_the_highest_status_wins(norma):
    for name, scene in ("c", BROKEN), ("b", FAILING), ("a", PASSING):
        norma.write(f"{name}.yaml", scene)
    done = norma.run("check", "c.yaml", "b.yaml", "a.yaml", "--images=none", "--json", "-j3", status=2)
    assert [result["status"] for result in json.loads(done.stdout)["results"]] == ["error", "fail", "pass"]
    assert done.stdout == (norma.folder / "out/report.json").read_text()
    assert re.search(r"^c\.yaml:2:\d+: error: unknown key", done.stderr, re.M)
    assert len(re.findall(r"^\[\d/3\] [abc]: \w+$", done.stderr, re.M)) == 3


def test_a_machine_that_cannot_do_the_job_exits_with_3(norma):
    norma.write("a.yaml", PASSING)
    norma.write("b.yaml", BROKEN)
    assert "cannot make the folder" in norma.run("check", "a.yaml", "-o", "a.yaml/out", status=3).stderr
    assert "install" in norma.run("check", ".", "--backend", "egl", env=WITHOUT_EGL, status=3).stderr
    assert "install" in norma.run("info", "--backend", "egl", env=WITHOUT_EGL, status=3).stdout


def test_info_names_a_renderer_and_the_limits(norma):
    info = json.loads(norma.run("info", "--json").stdout)
    working = [backend for backend in info["backends"] if backend["works"]]
    text = norma.run("info").stdout
    assert working[0]["renderer"] in text and all(limit["of"] in text for limit in info["limits"])


def test_render_draws_what_is_asked_for_and_judges_nothing(norma):
    norma.write("a.yaml", FAILING)
    assert "1 drawn" in norma.run("render", "a.yaml", "--images", "normals,lines").stdout
    wanted = [f"{variant}.{view}.png" for variant in ("right", "wrong") for view in ("lines", "normals")]
    assert sorted(os.listdir(norma.folder / "out/a")) == wanted


def test_the_demo_writes_its_sources_and_keeps_edited_ones(norma):
    norma.write("out/scenes/sine.yaml", "mine")
    assert names(norma.report("demo", "sine")) == ["sine"]
    assert (norma.folder / "out/scenes/sine.yaml.bak").read_text() == "mine"
    for source in (ROOT / "scenes").iterdir():
        assert (norma.folder / "out/scenes" / source.name).read_bytes() == source.read_bytes()


def test_a_sweep_over_a_uniform_has_a_result_and_a_row_for_each_value(norma):
    norma.write("sea.yaml", WAVE)
    report = norma.report("sweep", "sea.yaml", "--set", "variants.0.normals=original", "-u", "height=9",
                          "--vary", "height=0..0.2:3", status=1)  # fmt: skip
    assert [(each["at"], each["status"]) for each in report["results"]] == [(0, "pass"), (0.1, "fail"), (0.2, "fail")]
    with open(norma.folder / "out/sweep.csv", newline="") as file:
        for row, height in zip(csv.DictReader(file), (0, 0.1, 0.2), strict=True):
            assert float(row["value"]) == height
            assert float(row["vertex.max"]) == pytest.approx(math.degrees(math.atan(3 * height)), abs=1e-3)
    assert Image.open(norma.folder / "out/sweep.png").width > 400


def test_a_step_sweep_names_the_best_step_and_survives_a_bad_value(norma):
    norma.write("sea.yaml", WAVE)
    vary = "variants.forward.normals.step=1e-7,0.001,0.5,-1"
    done = norma.run("sweep", "sea.yaml", "--vary", vary, "--images", "none", status=2)
    assert "Best step for forward: 0.001" in done.stdout and "greater than 0" in done.stderr


def test_derive_prints_only_glsl_and_nothing_on_failure(norma):
    norma.write("a.glsl", "vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * p.x * p.x; }\n")
    assert "vec3 displacedNormal(" in norma.run("derive", "a.glsl").stdout
    norma.write("b.glsl", "\nvec3 displace(vec3 p, vec3 n, vec2 uv) { return q; }\n")
    done = norma.run("derive", "b.glsl", status=2)
    assert done.stdout == "" and done.stderr.startswith("b.glsl:2")
