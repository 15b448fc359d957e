"""What the README claims, beyond its commands, which test_guides.py runs."""

import shlex

from manual import blocks, commands
from mapped import judge


def test_a_flipped_green_is_worded_as_shown(norma):
    [cause] = judge(norma, "m.y = -m.y")["causes"]
    shown = blocks("README.md", "text")[0]
    assert cause["message"].replace("'map'", "'texture_normalMap'") in shown and cause["fix"] in shown


def test_a_page_and_a_game_that_draw_nothing_do_not_pass(norma):
    norma.write("page.html", "<p>Hello</p>")
    norma.write("game", "#!/bin/sh\n").chmod(0o755)
    page, game, *_ = commands("README.md")
    for command in page, game:
        assert norma.run(*shlex.split(command)[1:], status=None).returncode in (1, 2)
