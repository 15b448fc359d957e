"""A sweep's plot, its figures as frames, and its animation."""

import shutil

import numpy as np
import pytest
from conftest import output
from PIL import Image, ImageSequence
from samples import WAVE

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")


def sweep(norma, vary, *more, status=0):
    norma.write("sea.yaml", WAVE)
    return norma.report("sweep", "sea.yaml", "--vary", vary, *more, status=status)


def words(path):
    return " ".join(output("pdftotext", "-raw", path, "-").split())


@pytest.mark.parametrize("style", ["report", "plain"])
def test_frames_have_one_size_whatever_their_verdicts_and_loop_in_order(norma, style):
    figure = f"figure={{style: {style}, rows: [shaded, section, error], crop: true}}"
    more = "--animate", "--fps", "4", "--set", figure, "--set", "variants.0.normals.step=0.05"
    report = sweep(norma, "height=0.01,0.1,0.9", *more, status=1)
    assert {result["status"] for result in report["results"]} == {"pass", "fail"}
    figures = [np.asarray(Image.open(norma.folder / "out" / each["figure"]), int) for each in report["results"]]
    assert len({each.shape for each in figures}) == 1
    animation = Image.open(norma.folder / "out" / report["sweep"]["animation"])
    assert (animation.n_frames, animation.info["loop"]) == (3, 0)
    for index, frame in enumerate(ImageSequence.Iterator(animation)):
        differences = [np.abs(np.asarray(frame.convert("RGB")) - each).mean() for each in figures]
        assert np.argmin(differences) == index and min(differences) < 2 and frame.info["duration"] == 250


def test_an_animation_pads_smaller_frames_and_passes_over_errors(norma):
    report = sweep(norma, "image.size=[64,32],0,[64,64]", "--animate", status=2)
    sizes = [Image.open(norma.folder / "out" / each["figure"]).size for each in report["results"][::2]]
    animation = Image.open(norma.folder / "out/sweep.webp")
    assert animation.n_frames == 2 and animation.size == tuple(np.max(sizes, axis=0)) and sizes[0] != sizes[1]


@pytest.mark.parametrize(
    "more, message", [(["--fps", "5"], "add --animate"), (["--animate", "--fps", "0"], "0.1 to 60")]
)
def test_a_bad_speed_is_refused(norma, more, message):
    assert message in norma.run("sweep", "sea.yaml", "--vary", "height=1,2", *more, status=2).stderr


@needs_poppler
def test_a_fitted_scale_is_the_same_at_every_value(norma):
    figure = "figure={style: plain, formats: [pdf]}"
    stale = "variants=[{name: stale, normals: original, expect: nothing}]"
    sweep(norma, "height=0.02,0.2", "--images", "figure", "--set", figure, "--set", stale)
    # The steepest slope is atan(3 * 0.2), or 31°.
    assert all(words(norma.folder / f"out/sea/{value}/figure.pdf").count("32.5°") == 1 for value in (1, 2))


@needs_poppler
def test_the_plot_follows_the_formats_and_names_the_values_that_the_report_does(norma):
    norma.write("sea.yaml", WAVE.replace("height", "eps"))
    sets = "--set", "figure={formats: [svg, pdf], background: dark}"
    found = norma.report("sweep", "sea.yaml", "--vary", "eps=0.1,0.3", "--label", "<b>Swell</b> & co", *sets)["sweep"]
    assert found["plots"] == ["sweep.png", "sweep.svg", "sweep.pdf"] and found["best"][0]["at"] == 0.1
    assert "best step 0.1" in words(norma.folder / "out/sweep.pdf")
    assert "<b>Swell</b> & co" in words(norma.folder / "out/sweep.pdf")
    assert "<b>Swell" not in (norma.folder / "out/index.html").read_text()
    assert max(Image.open(norma.folder / "out/sweep.png").getpixel((0, 0))) < 40


@needs_poppler
def test_the_plot_does_not_call_an_inconclusive_value_the_worst(norma):
    report = sweep(norma, "objects.sea.uniforms.height=0.1,0.3,1e30", "--set", "figure.formats=[pdf]", status=None)
    assert report["results"][2]["status"] == "inconclusive" and report["sweep"]["worst"][0]["at"] == 0.3
    assert "worst at 0.3" in words(norma.folder / "out/sweep.pdf")


@pytest.mark.parametrize(
    "vary, label",
    [
        ("variants.forward.normals.step,variants.0.normals.step=0.01", "finite-difference step"),
        ("objects.sea.uniforms.height=0.1", "height"),
        ("objects.sea.shape.segments,camera.fov=30", "segments of sea and field of view in degrees"),
        ("objects.0.shape.size.1=3", "size along y"),
    ],
)
def test_the_axis_is_labelled_in_words(norma, vary, label):
    assert sweep(norma, vary, "--set", "objects.sea.shape.size=[2, 2]")["sweep"]["label"] == label
