"""Files as people really save them give the report that clean ones give."""

import codecs
import subprocess

import pytest

SCENE = """\
title: Marée
image: {size: 32}
objects:
  - shape: {type: plane, segments: 16}
    displace: wave.glsl
    uniforms: {height: 0.5}
variants:
  - normals: {method: forward, step: 0.01}
    expect: [vertex.max < 2.5]
"""
GLSL = """\
#include "slope.glsl"
uniform float height; // in metres
#define WAVE(x) \\
    sin(SLOPE * x)
vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * height * WAVE(p.x); }
"""
FILES = {"scene.yaml": SCENE, "wave.glsl": GLSL, "slope.glsl": "#define SLOPE 1.5\n"}

SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "a BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "accents in comments": lambda text: text.replace("in metres", "höhe, 高さ /* é").encode(),
    "Latin-1 in comments": lambda text: text.encode().replace(b"in metres", b"h\xf6he"),
    "short numbers": lambda text: text.replace("0.01", "1e-2").replace("0.5", ".5").encode(),
    "capital words": lambda text: text.replace("plane", "Plane").replace("forward", "FORWARD").encode(),
}


def checked(norma, save=str.encode, scene="scene.yaml", **options):
    for name, text in FILES.items():
        norma.write(scene if name == "scene.yaml" else name, save(text))
    (result,) = norma.report("check", ".", **options)["results"]
    return result["title"], result["variants"]


@pytest.mark.parametrize("saving", SAVINGS)
def test_the_way_of_saving_changes_nothing(norma, saving):
    assert checked(norma, SAVINGS[saving]) == checked(norma)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_scene_may_be_utf_16(norma, encoding):
    assert checked(
        norma, lambda text: ("\ufeff" + text).encode(encoding) if text == SCENE else text.encode()
    ) == checked(norma)


@pytest.mark.parametrize("name", ["SCENE.YAML", "scene.Yml", "la marée & 'co'.yaml"])
def test_any_name_will_do(norma, name):
    clean = checked(norma)
    (norma.folder / "scene.yaml").unlink()
    assert checked(norma, scene=name) == clean


@pytest.mark.slow
def test_a_decimal_comma_locale_changes_nothing(norma, tmp_path_factory):
    locales = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", locales / "de_DE.UTF-8"], check=True)
    assert checked(norma, env={"LOCPATH": str(locales), "LC_ALL": "de_DE.UTF-8"}) == checked(norma)
