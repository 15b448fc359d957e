"""The shipped scenes, and the gallery that shows them."""

import re

import pytest
import yaml
from conftest import ROOT, Norma
from PIL import Image

pytestmark = pytest.mark.slow

SCENES = {path.stem: yaml.safe_load(path.read_text()) for path in sorted((ROOT / "scenes").glob("*.yaml"))}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    norma = Norma(tmp_path_factory.mktemp("demo"))
    results = norma.report("demo", "--images", "figure")["results"]
    return norma.folder / "out", {result["name"]: result for result in results}


@pytest.mark.parametrize("name", SCENES)
def test_the_demo_passes_with_a_figure_and_no_warning(demo, name):
    out, results = demo
    assert results[name]["status"] == "pass"
    assert not results[name].get("warnings")
    assert Image.open(out / results[name]["figure"]).width > 800


@pytest.mark.parametrize("name", SCENES)
def test_each_variant_expects_a_number_and_gets_its_cause_first(demo, name):
    for written, judged in zip(SCENES[name]["variants"], demo[1][name]["variants"], strict=True):
        *numbers, cause = written["expect"]
        assert numbers
        assert cause == "cause == " + (judged["causes"][0]["id"] if judged.get("causes") else "none")


def test_the_lion_is_smooth(demo):
    pixels = demo[1]["lion"]["variants"][0]["pixel"]
    assert pixels["excluded"] < 0.0005 * pixels["count"]


def test_the_gallery_is_up_to_date_with_the_scenes():
    page = (ROOT / "docs/gallery.md").read_text()
    words = " ".join(page.split())
    for name, scene in SCENES.items():
        assert f"(images/{name}.webp)" in page and scene["description"] in words, "run `make gallery`"
    for picture in re.findall(r"\]\((images/.*?)\)", page):
        Image.open(ROOT / "docs" / picture).load()


def test_one_script_draws_every_figure_of_the_article():
    page = (ROOT / "docs/why-normals-go-wrong.md").read_text()
    script = (ROOT / "scripts/gallery_figures.py").read_text()
    pictures = re.findall(r"\]\(images/(.*?)\)", page)
    assert sorted(pictures) == sorted(re.findall(r'^    "(why-.*?)":', script, re.M))
