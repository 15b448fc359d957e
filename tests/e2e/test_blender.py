"""docs/blender.md, followed as written."""

import os
import shlex
import shutil
import subprocess

import pytest
from assets import ball, bumps, normal_png, obj
from manual import blocks

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("blender"), reason="Blender is not installed")]
BLOCKS = {language: blocks("blender.md", language)[0] for language in ("sh", "yaml", "python")}
RENDER, BLENDER, COMPARE = map(shlex.split, BLOCKS["sh"].splitlines())


def cycles_against_norma(norma, script, normals, status):
    norma.write("model.yaml", BLOCKS["yaml"])
    norma.write("model.obj", obj(ball(48, 24), "mtllib model.mtl\nusemtl stone\ns 1\n"))
    norma.write("model.mtl", "newmtl stone\nmap_Bump -bm 1 map.png\n")
    norma.write("map.png", normal_png(bumps(128), 16))
    norma.run(*RENDER[1:])
    norma.write("map.png", normal_png(normals, 16))
    norma.write("normals.py", script)
    env = {**os.environ, "PWD": str(norma.folder)}  # which Blender believes over getcwd
    subprocess.run(BLENDER, cwd=norma.folder, env=env, check=True, capture_output=True, timeout=300)
    return norma.variants(*COMPARE[1:], status=status)["default"]


def test_the_recipe_passes(norma):
    pixels = cycles_against_norma(norma, BLOCKS["python"], bumps(128), 0)["pixel"]
    assert pixels["count"] > 5000 and pixels["max"] < 0.1


def test_it_fails_with_green_inverted(norma):
    assert cycles_against_norma(norma, BLOCKS["python"], bumps(128) * [1, -1, 1], 1)["pixel"]["mean"] > 5


def test_the_normal_pass_itself_fails_with_a_pointer_to_the_recipe(norma):
    script = BLOCKS["python"].replace('aovs.add().name = "N"', "use_pass_normal = True")
    variant = cycles_against_norma(norma, script, bumps(128), 1)
    assert variant["pixel"]["max"] > 20 and "blender.md" in variant["notes"][0]
