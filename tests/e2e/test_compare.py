"""`norma compare`, against angles computed here."""

import json

import jsonschema
import numpy as np
import pytest
from assets import bumps, exr, from_srgb, normal_png, png, rotation, to_srgb, unit
from conftest import ROOT
from PIL import Image

WANT = bumps(64, 1.5)
X, Y = np.meshgrid(np.linspace(-1, 1, 64), np.linspace(1, -1, 64))
DISC = np.hypot(X, Y) < 0.8


def compare(norma, got, want=None, *options, status):
    names = []
    for name, content in (("got", got), ("want", want or normal_png(WANT, 16))):
        names.append(norma.write(f"{name}.{'png' if content[1:4] == b'PNG' else 'exr'}", content).name)
    return norma.variants("compare", *names, *options, status=status)["default"]


def causes(variant):
    return [cause["id"] for cause in variant["causes"]]


def with_alpha(normals, alpha):
    return png(np.dstack([normals / 2 + 0.5, alpha]), 16)


def test_an_image_equals_itself(norma):
    pixel = compare(norma, normal_png(WANT, 16), status=0)["pixel"]
    assert (pixel["count"], pixel["max"]) == (64 * 64, 0)


def test_figures_match_an_independent_computation(norma):
    got = unit(WANT + np.random.default_rng(5).normal(0, 0.03, WANT.shape))
    angles = np.degrees(np.arccos((got * WANT).sum(axis=2)))
    variant = compare(norma, exr(got), exr(WANT), status=1)
    pixel, ranked = variant["pixel"], np.sort(angles, axis=None)
    assert [pixel["mean"], pixel["p50"], pixel["max"]] == pytest.approx([angles.mean(), ranked[2047], ranked[-1]], 1e-4)
    assert pixel["over"] == pytest.approx((angles > 1).mean())
    assert pixel["worst"]["position"][1::-1] == list(np.unravel_index(angles.argmax(), angles.shape))
    assert causes(variant) == ["unknown"]
    compare(norma, exr(got), exr(WANT), "--tolerance", 20, status=0)


@pytest.mark.parametrize(
    "got, most",
    [(normal_png(WANT), 0.39), (exr(WANT), 0.002), (exr(WANT / 2 + 0.5), 0.002)],
    ids=["8", "signed", "packed"],
)
def test_encodings_agree(norma, got, most):
    assert compare(norma, got, status=0)["pixel"]["max"] < most


MISTAKES = {
    "green": (WANT * [1, -1, 1], "green-flipped"),
    "red": (WANT * [-1, 1, 1], "red-flipped"),
    "both slopes": (WANT * [-1, -1, 1], "slope-sign"),
    "all": (-WANT, "inverted"),
    "z": (WANT * [1, 1, -1], "axes-swapped"),
    "y and z": (WANT[..., [0, 2, 1]], "axes-swapped"),
    "Z up": (WANT @ rotation([1, 0, 0], 90), "axes-swapped"),
    "view": (WANT @ rotation([1, 2, 0.5], 37), "wrong-space"),
    "slight tilt": (WANT @ rotation([1, 0, 0], 2), "wrong-space"),
    "half a turn": (WANT @ rotation([1, 1, 0.3], 180), "wrong-space"),
    "brightened": (2 * to_srgb(WANT / 2 + 0.5) - 1, "srgb-decoded"),
    "darkened": (2 * from_srgb(WANT / 2 + 0.5) - 1, "srgb-decoded"),
    "darkened, then normalised": (unit(2 * from_srgb(WANT / 2 + 0.5) - 1), "srgb-decoded"),
    "packed twice": (unit(WANT / 2 + 0.5), "not-unpacked"),
    "never packed": (2 * np.maximum(WANT, 0) - 1, "not-unpacked"),
    "steeper": (unit(WANT * [2, 2, 1]), "slope-scale"),
    "a blot": (np.where((np.hypot(X, Y) < 0.2)[..., None], WANT * [1, -1, 1], WANT), "unknown"),
    "another relief": (bumps(64, 1.5, seed=9), "unknown"),
    "the edge": (np.where((abs(X) == 1)[..., None], [0.6, 0, 0.8], WANT), "border"),
}


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("name", MISTAKES)
def test_causes(norma, name, bits):
    got, cause = MISTAKES[name]
    named = causes(compare(norma, normal_png(got, bits), normal_png(WANT, bits), status=1))
    # These two are rotations as well.
    assert named == [cause] + ["wrong-space"] * (name in ("both slopes", "Z up"))


def test_fitted_values_are_reported(norma):
    [cause] = compare(norma, exr(unit(WANT * [0.4, 0.4, 1])), status=1)["causes"]
    assert cause["factor"] == pytest.approx(0.4, abs=0.002)
    [cause] = compare(norma, exr(WANT @ rotation([0, 3, 4], 25).T), status=1)["causes"]
    assert "25.0° about (0, 0.6, 0.8)" in cause["message"]


def test_two_mistakes_at_once(norma):
    assert causes(compare(norma, png(to_srgb(WANT * [0.5, -0.5, 0.5] + 0.5)), status=1)) == [
        "green-flipped",
        "srgb-decoded",
    ]


def test_the_curve_may_be_on_want(norma):
    assert causes(compare(norma, normal_png(WANT), png(to_srgb(WANT / 2 + 0.5)), status=1)) == ["srgb-decoded"]


def test_rows_in_the_wrong_order_are_pointed_out(norma):
    assert "upside down" in compare(norma, normal_png(WANT[::-1]), status=1)["causes"][0]["message"]


MASKED = {
    "alpha": with_alpha(WANT, DISC),
    "black": png((WANT / 2 + 0.5) * DISC[..., None], 16),
    "zero": exr(WANT * DISC[..., None]),
    "float alpha": exr(np.dstack([WANT, DISC])),
    "no mask": normal_png(np.where(DISC[..., None], WANT, [0, 0, 1]), 16),
}


@pytest.mark.parametrize("name", MASKED)
def test_masks(norma, name):
    pixel = compare(norma, MASKED[name], MASKED["alpha" if name == "no mask" else name], status=0)["pixel"]
    assert (pixel["count"], pixel["excluded"]) == (DISC.sum(), 0)


def test_outlines_may_differ_by_a_pixel(norma):
    pixel = compare(norma, with_alpha(WANT, np.roll(DISC, 1, axis=1)), MASKED["alpha"], status=0)["pixel"]
    assert pixel["excluded"] == (DISC ^ np.roll(DISC, 1, axis=1)).sum()


def test_holes_and_nans_never_pass(norma):
    hole = np.hypot(X, Y) < 0.05
    for got in (with_alpha(WANT, ~hole), exr(np.where(hole[..., None], np.nan, WANT))):
        variant = compare(norma, got, status=1)
        assert (variant["pixel"]["invalid"], causes(variant)) == (hole.sum(), ["not-finite"])
    assert compare(norma, png(WANT * 0), status=1)["pixel"]["invalid"] == 64 * 64


def test_too_little_to_compare_is_inconclusive(norma):
    assert compare(norma, png(WANT * 0), png(WANT * 0), status=1)["status"] == "inconclusive"
    assert compare(norma, MASKED["alpha"], with_alpha(WANT, DISC & (X < 0)), status=1)["status"] == "inconclusive"


def test_a_tolerance_finer_than_8_bits_earns_a_note(norma):
    assert "8 bits" in compare(norma, normal_png(WANT), None, "--tolerance", 0.05, status=1)["notes"][0]


@pytest.mark.parametrize(
    "got, words",
    [(normal_png(WANT[:10]), "64 x 10"), (png(X), "grey"), (b"text", "not a PNG")],
    ids=["size", "grey", "text"],
)
def test_bad_input(norma, got, words):
    norma.write("got.png", got)
    norma.write("want.png", normal_png(WANT))
    message = norma.run("compare", "got.png", "want.png", status=2).stderr
    assert words in message and "got.png" in message


def test_pictures_and_report(norma):
    norma.write("got.png", with_alpha(np.where((X > 0)[..., None], -WANT, WANT), DISC))
    norma.write("want.png", MASKED["alpha"])
    report = norma.report("compare", "got.png", "want.png", "--images", "figure,error,normals", status=1)
    jsonschema.validate(report, json.loads((ROOT / "schemas" / "report.schema.json").read_text()))
    result = report["results"][0]
    assert (norma.folder / "out" / result["figure"]).stat().st_size
    error = np.asarray(Image.open(norma.folder / "out" / result["variants"][0]["pictures"]["error"])).astype(int)
    assert ((error[..., 3] > 0) == DISC).all()
    assert error[DISC & (X > 0), :3].sum(axis=1).min() > error[DISC & (X < 0), :3].sum(axis=1).max() + 300
