"""The manual's guides, followed as written, and its links."""

import re
import shlex

import pytest
import yaml
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


def without_numbers(text):
    """Last digits, and which of several equal samples is the worst, depend on the processor."""
    return " ".join(re.sub(r"[-<]?\d[\d.e-]*", "N", text).split())


def assert_prints(norma, command, status, shown):
    printed = norma.run(*shlex.split(command)[1:], status=status).stdout
    for line in shown.splitlines():
        assert line == "..." or without_numbers(line) in without_numbers(printed)


def patched(source, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+")
    return source.replace(old, new)


def test_the_ci_job_fails_and_then_passes(norma):
    github, gitlab = (yaml.safe_load(blocks(page, "yaml")[0]) for page in ("ci.md", "ci-recipes.md"))
    commands = "".join(blocks("ci.md", "sh")).splitlines()
    assert gitlab["normals"]["script"] == commands[:1]
    assert commands[0] == "norma " + github["jobs"]["normals"]["steps"][-1]["with"]["arguments"]
    (shader,), (fix,) = (blocks("ci.md", language) for language in ("glsl", "diff"))
    norma.write("shaders/water.vert", shader)
    variant = norma.variants(*shlex.split(commands[0])[1:], status=1)["identity"]
    assert (round(variant["vertex"]["max"]), variant["causes"][0]["id"]) == (31, "stale")
    norma.write("shaders/water.vert", patched(shader, fix))
    for command in commands:
        norma.run(*shlex.split(command)[1:])


def test_the_own_shader_fails_and_then_passes(norma):
    (sea,), (failing,), (checking, fixing, sweeping) = (
        blocks("own-shader.md", kind) for kind in ("glsl", "text", "sh")
    )
    norma.write("sea.vert", sea)
    assert_prints(norma, checking, 1, failing)
    norma.run(*shlex.split(fixing)[1:], status=None)
    norma.run(*shlex.split(checking)[1:])
    norma.run(*shlex.split(sweeping)[1:], "--images", "none")
    assert norma.measure(blocks("shaders.md", "yaml")[0])[0]["vertex"]["max"] < 0.01


def test_the_first_scene_passes(norma):
    assert [variant["status"] for variant in norma.measure(blocks("scenes.md", "yaml")[0])] == ["pass", "pass"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
