"""--reference and --update, and the shipped scenes' own references."""

import json
import os
import shutil

import numpy as np
import pytest
from conftest import ROOT
from PIL import Image
from samples import BALL

SCENE = BALL + "variants: [{name: v, normals: original, normal_matrix: world, expect: nothing}]\n"


@pytest.fixture
def stored(norma):
    """Stores a reference, and returns a function that gives what then changes under some more arguments."""
    norma.write("a.yaml", SCENE)
    assert norma.report("check", "a.yaml", "--reference", "ref", "--update")["results"][0]["stored"]

    def changes(*args, **options):
        report = norma.report("check", "a.yaml", "--reference", "ref", *args, **options)
        return {change["what"]: change for change in report["results"][0]["stored"]["changes"]}

    return changes


def test_a_missing_reference_fails(norma):
    norma.write("a.yaml", SCENE)
    assert "no reference is stored" in norma.run("check", "a.yaml", "--reference", "ref", status=1).stdout
    assert not (norma.folder / "ref").exists()


def test_another_processor_matches_and_leaves_no_pictures_unasked(norma, stored):
    assert stored(env={"GALLIUM_OVERRIDE_CPU_CAPS": "sse4.1"}) == {}
    assert not (norma.folder / "out/a").exists()


def test_a_change_of_colour_fails_with_before_after_and_difference(norma, stored):
    changes = stored("--set", "objects.ball.material.color=[1, 0, 0]", status=1)
    assert list(changes) == ["shaded"]
    paths = changes["shaded"]["pictures"]
    before, after, difference = (np.asarray(Image.open(norma.folder / "out" / paths[stage])) for stage in paths)
    assert (before == np.asarray(Image.open(norma.folder / "ref/a/v.shaded.png"))).all()
    marked = difference[..., 0] > difference[..., 1]
    assert marked.sum() > 100 and (before != after).any(axis=2)[marked].all()


def test_a_small_change_of_shape_fails_until_the_tolerances_allow_it(stored):
    change = ["--set", "objects.ball.transform.scale=[1, 0.52, 1]"]
    assert "vertex.mean" in stored(*change, status=1)
    assert stored(*change, "--reference-tolerance", "relative=0.2", "--reference-tolerance", "pixels=1") == {}


def test_a_renamed_variant_fails_and_an_update_removes_only_its_own_files(norma, stored):
    norma.write("ref/a/notes.png", "mine")
    rename = ["--set", "variants.0.name=w"]
    assert "variant" in stored(*rename, status=1)
    norma.report("check", "a.yaml", "--reference", "ref", "--update", *rename)
    assert sorted(os.listdir(norma.folder / "ref/a")) == ["figures.json", "notes.png", "w.normals.png", "w.shaded.png"]


def test_a_missing_picture_fails_and_a_damaged_reference_is_an_error(norma, stored):
    (norma.folder / "ref/a/v.normals.png").unlink()
    assert list(stored(status=1)) == ["normals"]
    norma.write("ref/a/figures.json", "<<<<<<< HEAD\n")
    assert "figures.json:1" in norma.run("check", "a.yaml", "--reference", "ref", status=2).stderr


def test_a_reference_that_a_windows_editor_saved_still_matches(norma, stored):
    path = norma.folder / "ref/a/figures.json"
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert stored() == {}


def test_a_reference_from_an_older_norma_passes_with_a_note_on_its_cause(norma):
    # Commit 5ca524a stored this folder, and gave `chain-rule` a second cause. `make reference` must not refresh it.
    shutil.copytree(ROOT / "tests/e2e/old_reference", norma.folder / "ref")
    arguments = ["check", ROOT / "scenes/sine.yaml", "--reference", "ref"]
    result = norma.report(*arguments)["results"][0]
    assert result["status"] == "pass" and result["stored"] == {"status": "pass", "changes": []}
    (note,) = result["notes"]
    assert "'chain-rule' is slope-scale, where the stored reference has slope-scale and step-too-large" in note
    assert "step-too-large" in norma.run(*arguments).stdout


def test_a_changed_figure_fails_whatever_becomes_of_the_cause(norma, stored):
    path = norma.folder / "ref/a/figures.json"
    reference = json.loads(path.read_text())
    reference["variants"][0]["causes"] = ["inverted"]
    reference["variants"][0]["figures"]["vertex.mean"] += 5
    path.write_text(json.dumps(reference))
    assert list(stored(status=1)) == ["vertex.mean"]


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["egl", "osmesa"])
def test_the_shipped_scenes_match_their_references(norma, backend):
    if norma.run("info", "--backend", backend, status=None).returncode and backend == "osmesa":
        pytest.skip("this machine has no OSMesa")
    done = norma.run("demo", "--reference", ROOT / "reference", "--backend", backend, "--images", "none", status=None)
    assert done.returncode == 0, f"if this is intended, run `make reference`\n{done.stdout}\n{done.stderr}"
    report = json.loads((norma.folder / "out/report.json").read_text())
    assert report["gl"]["backend"] == backend
    assert {result["name"] for result in report["results"]} == set(os.listdir(ROOT / "reference"))
