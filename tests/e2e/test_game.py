"""`norma run -- PROGRAM`, on games/wave.c."""

import json
import math
import os
import re
import shlex
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest
from conftest import BINARY, ROOT

pytestmark = pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs xvfb")
slow = pytest.mark.slow
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}


def compile_c(source, program, *flags):
    subprocess.run(["cc", source, "-o", program, *flags], check=True)
    return program


def compile_wave(program):
    return compile_c(ROOT / "tests/e2e/games/wave.c", program, "-lglfw", "-lSDL2")


@pytest.fixture(scope="module")
def wave(tmp_path_factory):
    return compile_wave(tmp_path_factory.mktemp("games") / "wave")


def run(norma, *arguments, status=0, env=None):
    return norma.run("run", "--json", "--images", "none", *arguments, status=status, env={**NO_DISPLAY, **(env or {})})


def variant_of(done):
    (result,) = json.loads(done.stdout)["results"]
    return result["variants"][0]


def draw_in(norma, frame):
    return json.loads((norma.folder / f"saved/frame-{frame}.json").read_text())["draws"][0]


@pytest.mark.parametrize(
    "words",
    [
        "",
        *(
            pytest.param(words, marks=slow)
            for words in ("egl binding", "sdl indirect", "egl es memory", "es strip", "parts")
        ),
    ],
)
def test_a_stale_normal_is_off_by_the_waves_slope_however_it_is_drawn(norma, wave, words):
    variant = variant_of(run(norma, "--frame", "1", "--", wave, "stale", *words.split(), status=1))
    assert variant["vertex"]["max"] == pytest.approx(math.degrees(math.atan(0.6)), abs=0.01)
    assert variant["vertex"]["count"] == 17 * 17 and "stale" in [cause["id"] for cause in variant["causes"]]


@pytest.mark.parametrize("api", ["gl", pytest.param("es", marks=slow)])
def test_a_right_program_passes_with_its_texture_label_and_output(norma, wave, api):
    done = run(norma, "--save", "saved", "--frame", "1,3", "--", wave, "heights", api)
    assert "the window is open" in done.stderr
    results = json.loads(done.stdout)["results"]
    assert all("sea" in result["name"] and result["variants"][0]["vertex"]["max"] < 0.01 for result in results)
    texture = draw_in(norma, 3)["textures"]["heights"]
    texels = struct.unpack("8f", (norma.folder / "saved/data" / texture["data"]).read_bytes())
    assert [round(255 * value) for value in texels] == [7, 7, 7, 255, 51, 51, 51, 255]


@slow
@pytest.mark.parametrize("words, ticks", [("glfw", 3), ("sdl", 3), ("paced", 18)])
def test_time_is_fixed_even_for_a_program_that_waits_on_it(norma, wave, words, ticks):
    run(norma, "--save", "saved", "--frame", "2,5", "--", wave, words)
    (early,), (late,) = (draw_in(norma, frame)["uniforms"]["time"] for frame in (2, 5))
    assert late - early == pytest.approx(ticks / 60, abs=1e-3)


@slow
def test_a_decimal_comma_in_the_program_changes_nothing(norma, wave):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", norma.folder / "de_DE"], check=True)
    run(norma, "--", wave, env={"LOCPATH": str(norma.folder), "LC_ALL": "de_DE"})


@slow
@pytest.mark.parametrize("words", ["once", "unshown"])
def test_a_program_that_ends_early_is_judged_on_its_last_frame(norma, wave, words):
    assert variant_of(run(norma, "--", wave, "stale", words, status=1))["vertex"]["max"] > 30


@slow
def test_a_script_that_leaves_its_program_running_is_followed(norma, wave):
    run(norma, "--", "sh", "-c", f"{shlex.quote(str(wave))} &")


@slow
@pytest.mark.parametrize("word", ["geometry", "points"])
def test_a_draw_that_cannot_be_recorded_is_no_pass(norma, wave, word):
    assert "geometry" in variant_of(run(norma, "--", wave, word, status=1))["message"]


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("-- WAVE crash", r"crashed \(Aborted\), having drawn 1 frame of the 3"),
        ("-- no-such-game", "there is no such program"),
        pytest.param("--frame 2 -- WAVE once", "ended, having drawn 1 frame .* --frame 1", marks=slow),
        pytest.param("-- WAVE idle", "ended and never drew", marks=slow),
        pytest.param("--timeout 4 -- WAVE hang", "timed out after 4 s", marks=slow),
        pytest.param("-- sh -c 'exit 7'", "exit status 7 and never drew", marks=slow),
    ],
)
def test_a_program_that_delivers_no_frame_is_told_why(norma, wave, arguments, message):
    arguments = [wave if word == "WAVE" else word for word in shlex.split(arguments)]
    assert re.search(message, run(norma, *arguments, status=2).stderr)


@slow
@pytest.mark.parametrize(
    "body, flags, message",
    [("", ["-static"], "statically linked"), ('dlsym(0, "vkGetInstanceProcAddr");', [], "install mesa-vulkan-drivers")],
)
def test_programs_that_cannot_be_captured_are_named(norma, body, flags, message):
    source = norma.write("game.c", f"#include <dlfcn.h>\nint main(void) {{ {body} return 0; }}\n")
    assert message in run(norma, "--", compile_c(source, norma.folder / "game", *flags), status=2).stderr


@slow
def test_a_program_under_address_sanitizer_is_captured(norma):
    program = compile_c(
        ROOT / "tests/e2e/games/wave.c", norma.folder / "wave", "-fsanitize=address", "-lglfw", "-lSDL2"
    )
    run(norma, "--", program)


def test_with_no_display_or_xvfb_the_package_is_named(norma, wave):
    assert "install xvfb" in run(norma, "--", wave, status=3, env={"PATH": str(norma.folder)}).stderr


def processes_in(folder):
    def is_there(process):
        try:
            return (process / "cwd").readlink() == folder
        except OSError:
            return False

    return [process.name for process in Path("/proc").glob("[0-9]*") if is_there(process)]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("ending", [signal.SIGINT, pytest.param(signal.SIGKILL, marks=slow)])
def test_nothing_outlives_norma(norma, ending):
    script = "trap '' TERM; setsid sleep 600 & touch started; sleep 600"
    environment = {**os.environ, **NO_DISPLAY, "TMPDIR": str(norma.folder)}
    process = subprocess.Popen(
        [BINARY, "run", "--", "sh", "-c", script],
        cwd=norma.folder,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until((norma.folder / "started").exists)
    assert len(processes_in(norma.folder)) >= 5
    process.send_signal(ending)
    assert process.wait() == -ending
    if ending == signal.SIGKILL:
        wait_until(lambda: not processes_in(norma.folder))
    assert processes_in(norma.folder) == []


@slow
def test_an_installed_copy_finds_its_library(norma, wave):
    prefix = norma.folder / "a prefix: odd"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "lib/norma").mkdir(parents=True)
    (norma.folder / "link").symlink_to(shutil.copy(BINARY, prefix / "bin"))
    command = [norma.folder / "link", "run", "--images", "none", "--", wave]
    options = {"cwd": norma.folder, "env": {**os.environ, **NO_DISPLAY}, "capture_output": True, "text": True}
    assert "there is no libnorma-capture.so" in subprocess.run(command, **options).stderr
    shutil.copy(BINARY.parent / "libnorma-capture.so", prefix / "lib/norma")
    shutil.copytree(BINARY.parent / "vulkan", prefix / "lib/norma/vulkan")
    assert "1 passed" in subprocess.run(command, **options).stdout


def test_a_context_of_opengl_3_3_gives_positions(norma, wave):
    run(norma, "--save", "saved", "--frame", "1", "--", "env", "MESA_GL_VERSION_OVERRIDE=3.3", wave, status=None)
    assert "data" in draw_in(norma, 1)["positions"]


@pytest.mark.parametrize("sign, causes", [("1", []), ("-1", ["green-flipped"])])
def test_a_large_map_is_judged(norma, sign, causes):
    wall = compile_c(ROOT / "tests/e2e/games/wall.c", norma.folder / "wall", "-lglfw", "-lm")
    done = run(norma, "--save", "saved", "--frame", "1", "--", wall, sign, status=len(causes))
    assert [cause["id"] for cause in variant_of(done)["causes"]] == causes
    assert draw_in(norma, 1)["textures"]["map"]["width"] == 1500


@pytest.mark.parametrize("api", ["gl", "es"])
def test_targets_with_no_sign_are_recorded(norma, wave, api):
    run(norma, "--save", "kept", "--", wave, "targets", api)
    (path,) = (norma.folder / "kept").glob("frame-*.json")
    assert [draw.get("unsigned_targets", 0) for draw in json.loads(path.read_text())["draws"]] == [0, 0b101]
