"""The manual, followed as written: every command of every page, and the links."""

import json
import re
import shutil

import pytest
import yaml
from assets import Gltf, ball, bumps, normal_png, obj
from bakes import CUBE, flipped
from conftest import ROOT
from manual import NOT_RUN, PAGES, Reader, blocks, commands, excuses, in_sentences, is_synopsis, to_run
from PIL import Image
from rigs import write_limb
from test_game import NO_DISPLAY, compile_wave
from test_gate import frame, wave
from test_pages import PAGES as TEST_PAGES
from test_pages import link_engines
from test_wgsl import SEA as SEA_WGSL

# Inputs that the pages name and do not show. The first is wrong, and the rest are right.
WAVE_VERT = """uniform float time, amplitude = 0.2, frequency = 3.0;
varying vec3 vNormal;
void main() {
    float phase = frequency * position.x - time;
    vNormal = normalMatrix * vec3(-amplitude * cos(phase), 0.0, 1.0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, amplitude * sin(phase), 1.0);
}
"""
WATER_VERT = """uniform float time;
varying vec3 vNormal;
void main() {
    vNormal = normalMatrix * vec3(-0.2 * cos(position.x + time), 0.0, 1.0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, 0.2 * sin(position.x + time), 1.0);
}
"""
WAVES_GLSL = """uniform float time;
uniform vec2 wind;
vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * 0.1 * sin(dot(wind, p.xy) + time); }
"""
SEA_YAML = """image: {size: 32}
objects: [{shape: {type: plane, segments: 8}, displace: waves.glsl, uniforms: {time: 0, wind: [0, 1]}}]
variants: [{name: forward, normals: forward}]
"""
SEA_HTML = """<!doctype html><body><button id="start"></button><script type="module">
import { context, sheet, WAVE } from "./sheet.js";
document.querySelector("#start").onclick = () => (window.game = { ready: true });
sheet(context("webgl2"), "sea", WAVE);
</script>"""

FOLLOWERS = {}


def follows(page):
    """Names the function that makes a page's inputs and runs its commands."""
    return lambda function: FOLLOWERS.setdefault(page, function)


def with_the_shipped_scenes(norma, reader):
    """For a page that has no function of its own."""
    shutil.copytree(ROOT / "scenes", norma.folder / "scenes")
    reader.run_the_rest()


def write_scene(norma, name):
    norma.write(name, SEA_YAML).with_name("waves.glsl").write_text(WAVES_GLSL)


def write_page(norma, name):
    shutil.copy(TEST_PAGES / "sheet.js", norma.write(name, SEA_HTML).parent)


def patched(source, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] in (sign, " ")) for sign in "-+")
    assert old in source
    return source.replace(old, new)


def last_report(norma):
    return json.loads((norma.folder / "out/report.json").read_text())


def assert_stale_by_31_degrees(norma):
    variant = last_report(norma)["results"][0]["variants"][0]
    assert (round(variant["vertex"]["max"]), variant["causes"][0]["id"]) == (31, "stale")


@follows("README.md")
def follow_readme(norma, reader):
    page, game, shader, assets = reader.commands
    write_page(norma, "page.html")
    compile_wave(norma.folder / "game")
    (norma.folder / "assets").mkdir()
    write_limb(norma.folder / "assets/limb.gltf")
    for command in page, game, assets:
        assert "1 passed" in reader.run(command, env=NO_DISPLAY)
    norma.write("wave.vert", WAVE_VERT)
    reader.run(shader, 1, shows=reader.blocks("text")[1])


@follows("own-shader.md")
def follow_own_shader(norma, reader):
    checking, fixing, *_ = reader.commands
    norma.write("sea.vert", reader.blocks("glsl")[0])
    printed = reader.run(checking, 1, shows=reader.blocks("text")[0])
    assert blocks("guessing.md", "text")[0] in printed
    reader.run(fixing, 1)
    reader.run(checking)
    reader.run_the_rest()
    assert norma.measure(blocks("shaders.md", "yaml")[0])[0]["vertex"]["max"] < 0.01


@follows("page.md")
def follow_page(norma, reader):
    link_engines(norma)
    (html,), (fix,) = reader.blocks("html"), reader.blocks("diff")
    norma.write("sea.html", html)
    reader.run(reader.commands[0], 1)
    assert_stale_by_31_degrees(norma)
    norma.write("sea.html", patched(html, fix))
    for command in reader.commands[1:]:
        reader.run(command)


@follows("game.md")
def follow_game(norma, reader):
    compile_wave(norma.folder / "game")
    reader.run_the_rest(env=NO_DISPLAY)


@follows("models.md")
def follow_models(norma, reader):
    crate = Gltf(flipped(CUBE, slice(0, 2)))
    crate.node["name"] = crate.root["meshes"][0]["name"] = "crate"
    norma.write("assets/crate.glb", crate.binary())
    reader.run(reader.commands[0], 1, shows=reader.blocks("text")[0])
    reader.run_the_rest()
    assert (norma.folder / "known.json").read_text() == blocks("audit.md", "json")[0]


@follows("ci.md")
def follow_ci(norma, reader):
    job = yaml.safe_load(reader.blocks("yaml")[0])["jobs"]["normals"]
    assert reader.commands[0] == "norma " + job["steps"][-1]["with"]["arguments"]
    (shader,), (fix,) = reader.blocks("glsl"), reader.blocks("diff")
    norma.write("shaders/water.vert", shader)
    reader.run(reader.commands[0], 1)
    assert_stale_by_31_degrees(norma)
    norma.write("shaders/water.vert", patched(shader, fix))
    for command in reader.commands:
        reader.run(command)


@follows("ci-recipes.md")
def follow_ci_recipes(norma, reader):
    single, github_shard, github_merge, gitlab_shard, gitlab_merge = reader.commands
    norma.write("shaders/water.vert", WATER_VERT)
    write_scene(norma, "scenes/sea.yaml")
    (norma.folder / "parts").mkdir()
    for k in "123":
        reader.run(github_shard, env={"k": k})
        (norma.folder / "out").rename(norma.folder / f"parts/part-{k}")
    assert "1 passed" in reader.run(github_merge)
    shutil.rmtree(norma.folder / "parts")
    for k in "123":
        reader.run(gitlab_shard, env={"CI_NODE_INDEX": k, "CI_NODE_TOTAL": "3"})
    assert "1 passed" in reader.run(gitlab_merge)
    reader.run(single)


@follows("gate.md")
def follow_gate(norma, reader):
    for name in "dist/index.html", "menu.html", "level.html":
        write_page(norma, name)
    norma.write("start.js", reader.blocks("js")[0])
    reader.run_the_rest()


@follows("playwright.md")
def follow_playwright(norma, reader):
    """test_adopting.py records with Playwright itself."""
    frame(norma, wave("grass"), name="captures/level-1").save()
    norma.report("check", "captures", "--baseline", "normals.json", "--update")
    assert "1 known" in reader.run(reader.commands[0])


@follows("commands.md")
@follows("references.md")
def follow_command_line(norma, reader):
    write_scene(norma, "sea.yaml")
    write_scene(norma, "scenes/sea.yaml")
    norma.write("water.vert", WATER_VERT)
    for part in 1, 2, 3:
        norma.report("check", "scenes", "--shard", f"{part}/3", "-o", f"part{part}")
    reader.run_the_rest()


@follows("figures.md")
def follow_figures(norma, reader):
    checking, animating = reader.commands
    norma.write("ripple.yaml", reader.blocks("yaml")[0].replace("[700, 500]", "[140, 100]"))
    reader.run(checking)
    assert (norma.folder / "out/ripple/figure.svg").exists()
    reader.run(animating)
    assert Image.open(norma.folder / "out/sweep.webp").n_frames == 8


@follows("report.md")
def follow_report(norma, reader):
    demo, query = reader.commands
    reader.run(demo, shows=reader.blocks("text")[0])
    assert re.search(r"^gerstner stale 1\d\.\d+$", reader.run(query), re.M)


@follows("verdicts.md")
def follow_verdicts(norma, reader):
    norma.write("sea.vert", blocks("own-shader.md", "glsl")[0])
    reader.run(reader.commands[0], 1, shows=reader.blocks("text")[0])


@follows("mending.md")
def follow_mending(norma, reader):
    checking, patching = reader.commands
    norma.write("wave.vert", WAVE_VERT)
    reader.run(checking, 1, shows=reader.blocks("text")[0])
    reader.run(patching)
    reader.run(checking)


@follows("webgpu.md")
def follow_webgpu(norma, reader):
    norma.write("sea.wgsl", SEA_WGSL)
    reader.run_the_rest()


@follows("planted.md")
def follow_planted(norma, reader):
    write_page(norma, "page.html")
    compile_wave(norma.folder / "game")
    reader.run_the_rest(env=NO_DISPLAY)
    assert len(norma.report("check", "captures")["results"]) == 2


@follows("compare.md")
def follow_compare(norma, reader):
    """norma's own PNG stands in for the other renderer's."""
    rendering, comparing = reader.commands
    write_scene(norma, "scene.yaml")
    norma.write("scene.yaml", SEA_YAML.replace("name: forward", "name: default"))
    reader.run(rendering)
    shutil.copy(norma.folder / "out/scene/default.reference.png", norma.folder / "engine.png")
    reader.run(comparing)


@follows("blender.md")
def follow_blender(norma, reader):
    """norma's own EXR stands in for Blender's. test_blender.py has the real one."""
    rendering, comparing = reader.commands
    norma.write("model.yaml", reader.blocks("yaml")[0])
    norma.write("model.obj", obj(ball(), "mtllib model.mtl\nusemtl stone\ns 1\n"))
    norma.write("model.mtl", "newmtl stone\nmap_Bump -bm 1 map.png\n")
    norma.write("map.png", normal_png(bumps()))
    reader.run(rendering)
    shutil.copy(norma.folder / "out/model/default.reference.exr", norma.folder / "cycles.exr")
    reader.run(comparing)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in ("own-shader.md", "ci.md", "models.md") else [pytest.mark.slow])
        for name in PAGES
        if to_run(name)
    ],
)
def test_every_command_does_what_its_page_says(norma, name):
    reader = Reader(norma, name)
    FOLLOWERS.get(name, with_the_shipped_scenes)(norma, reader)
    assert not reader.left, "run these in the page's function, or give the reason in manual.NOT_RUN"


def test_every_reason_not_to_run_a_command_is_needed():
    assert {pattern for name in PAGES for command in commands(name) for pattern in excuses(command)} == set(NOT_RUN)


def test_the_targets_and_scripts_that_are_not_run_exist():
    makefiles = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("scripts/*.mk")])
    everything = "\n".join(command for name in PAGES for command in commands(name))
    targets = set(re.findall(r"^(?:sudo )?make ([a-z-]+)", everything, re.M))
    assert targets and targets <= set(re.findall(r"^([a-z-]+):", makefiles, re.M))
    scripts = re.findall(r"\b(?:scripts|tests)/[\w./-]+", everything)
    assert scripts and [script for script in scripts if not (ROOT / script).is_file()] == []


def test_synopses_name_commands_and_options_that_exist(norma):
    synopses = {span for name in PAGES for span in in_sentences(name) if is_synopsis(span)}
    assert synopses
    for _, command, *words in map(str.split, synopses):
        usage = norma.run(command.replace("COMMAND", "check"), "--help").stdout
        assert [word for word in words if word.startswith("-") and word not in re.split(r"[\s,]+", usage)] == []


def test_the_first_scene_passes(norma):
    assert [variant["status"] for variant in norma.measure(blocks("scenes.md", "yaml")[0])] == ["pass", "pass"]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    page = PAGES[name]
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
