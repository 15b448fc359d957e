"""docs/ci.md, followed as written."""

import re
import shlex

import yaml
from conftest import ROOT

GUIDE = (ROOT / "docs/ci.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.M | re.S)


def without_numbers(text):
    """Last digits, and which of several equal samples is the worst, depend on the processor."""
    return re.sub(r"[-<]?\d[\d.e-]*", "N", text).split()


def test_the_job_fails_and_then_passes_as_the_guide_shows(norma):
    github, gitlab, *_ = map(yaml.safe_load, blocks("yaml"))
    (command,) = gitlab["normals"]["script"]
    assert command in [step.get("run") for step in github["jobs"]["normals"]["steps"]]
    (shader,), (fix,), (failing, passing) = blocks("glsl"), blocks("diff"), blocks("text")
    old, new = (line[1:] for line in fix.splitlines())
    for source, status, shown in (shader, 1, failing), (shader.replace(old, new), 0, passing):
        norma.write("shaders/water.vert", source)
        printed = norma.run(*shlex.split(command)[1:], status=status).stdout
        for line in shown.splitlines():
            assert line == "..." or " ".join(without_numbers(line)) in " ".join(without_numbers(printed))
