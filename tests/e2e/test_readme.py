"""The README's commands, and the output that it shows."""

import re
import shlex

from conftest import ROOT
from mapped import judge
from rigs import write_limb
from test_guides import assert_prints

(COMMANDS, _), (MISREAD_MAP, SHOWN) = (
    re.findall(rf"^```{kind}\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S) for kind in ("sh", "text")
)
PAGE, GAME, SHADER, ASSETS = (shlex.split(line, comments=True)[1:] for line in COMMANDS.splitlines())

WAVE = """uniform float time, amplitude = 0.2, frequency = 3.0;
varying vec3 vNormal;
void main() {
    float phase = frequency * position.x - time;
    vNormal = normalMatrix * vec3(-amplitude * cos(phase), 0.0, 1.0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, amplitude * sin(phase), 1.0);
}
"""


def test_the_shader_fails_as_shown_and_passes_once_fixed(norma):
    norma.write("wave.vert", WAVE)
    assert_prints(norma, shlex.join(["norma", *SHADER]), 1, SHOWN)
    norma.run(*SHADER, "--fix", "--images", "none", status=1)
    norma.run(*SHADER, "--images", "none")


def test_a_flipped_green_is_worded_as_shown(norma):
    [cause] = judge(norma, "m.y = -m.y")["causes"]
    assert cause["message"].replace("'map'", "'texture_normalMap'") in MISREAD_MAP and cause["fix"] in MISREAD_MAP


def test_the_audit_runs(norma):
    (norma.folder / "assets").mkdir()
    write_limb(norma.folder / "assets/limb.gltf")
    assert [result["name"] for result in norma.report(*ASSETS)["results"]] == ["limb.gltf"]


def test_a_page_and_a_game_that_draw_nothing_do_not_pass(norma):
    norma.write("page.html", "<p>Hello</p>")
    norma.write("game", "#!/bin/sh\n").chmod(0o755)
    for command in (PAGE, GAME):
        assert norma.run(*command, status=None).returncode in (1, 2)
