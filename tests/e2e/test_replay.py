"""What is judged is what the program drew, and what could not be recorded is never passed over."""

import json
import math
import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from captures import by_label
from conftest import Norma

HERE = Path(__file__).parent
NO_DISPLAY = {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
needs_xvfb = pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs xvfb")


def statuses(report):
    return {label: result["status"] for label, result in by_label(report).items()}


def assert_judged_as_named(report, count):
    meant = {"wrong": "fail", "unfollowed": "inconclusive"}
    found = statuses(report)
    assert found == {label: meant.get(label.split("-")[0], "pass") for label in found} and len(found) == count
    for label, result in by_label(report).items():
        assert ("disagrees with the program" in json.dumps(result)) == label.startswith("unfollowed")


def write_page(norma, script):
    shutil.copy(HERE / "pages/sheet.js", norma.folder)
    start = '<!doctype html><body><script type="module">import { context, sheet, WAVE } from "./sheet.js";'
    return norma.write("page.html", f"{start}{script}</script>").name


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    norma = Norma(tmp_path_factory.mktemp("state"))
    for name in "sheet.js", "gl-state.html":
        shutil.copy(HERE / "pages" / name, norma.folder)
    return norma.report("run", "gl-state.html", "--save", "kept", status=1), norma.folder / "kept"


def edited(norma, recorded, edit):
    """A copy of the capture with only its first draw, the ramp in WebGL 1, after `edit`."""
    (path,) = shutil.copytree(recorded[1], norma.folder / "edited").glob("frame-*.json")
    frame = json.loads(path.read_text())
    del frame["draws"][1:]
    edit(frame["draws"][0])
    path.write_text(json.dumps(frame))
    return "edited"


def test_a_pages_state_is_replayed_as_webgl_has_it(recorded):
    assert_judged_as_named(recorded[0], 23)
    for label in "wrong-incomplete-webgl", "wrong-level-webgl2":
        worst = by_label(recorded[0])[label]["variants"][0]["vertex"]["max"]
        assert worst == pytest.approx(math.degrees(math.atan(0.5)), abs=0.01)


def test_every_srgb_byte_is_read_back_as_it_was_stored(recorded):
    (path,) = recorded[1].glob("frame-*.json")
    maps = [draw["textures"].get("map", {}) for draw in json.loads(path.read_text())["draws"]]
    stored = [(recorded[1] / "data" / each["data"]).read_bytes() for each in maps if each.get("srgb")]
    assert stored == [bytes(i >> 2 for i in range(1024))] * 2


def nudge_view(draw):
    draw["uniforms"]["view"][12] += 0.2


def test_a_replay_under_other_values_is_inconclusive(norma, recorded):
    said = norma.run("check", edited(norma, recorded, nudge_view), "--json", "--images", "none", status=1).stdout
    assert "disagrees with the program" in said


def test_a_capture_without_positions_is_judged_with_a_note(norma, recorded):
    folder = edited(norma, recorded, lambda draw: (nudge_view(draw), draw.pop("positions")))
    (result,) = norma.report("check", folder)["results"]
    assert result["status"] == "pass" and "was not confirmed" in " ".join(result["notes"])
    assert "was not confirmed" not in json.dumps(recorded[0])


def test_positions_of_vertices_that_are_not_drawn_confirm_nothing(norma, recorded):
    folder = edited(norma, recorded, lambda draw: draw.update(first=12, count=6))
    (result,) = norma.report("check", folder, status=1)["results"]
    assert result["status"] == "inconclusive" and "none of the sampled vertices" in json.dumps(result)


def test_a_position_that_rests_on_an_unrecorded_texture_is_not_confirmed(norma, recorded):
    folder = edited(norma, recorded, lambda draw: draw["textures"].update(map={"target": 0xDE1}))
    (result,) = norma.report("check", folder, status=1)["results"]
    assert result["status"] == "inconclusive" and "texture that was not recorded" in json.dumps(result)


def saved_draws(norma):
    (path,) = (norma.folder / "kept").glob("frame-*.json")
    return json.loads(path.read_text())["draws"]


@pytest.mark.parametrize("kind", ["webgl", "webgl2"])
def test_every_draw_of_a_crowded_frame_is_confirmed(norma, kind):
    script = f"""
        const gl = context("{kind}");
        const multi = gl.getExtension("WEBGL_multi_draw");
        const tilted = (lift) => ({{ height: `0.5 * position.x + ${{lift}}`, slope: "0.5" }});
        sheet(gl, "single", {{ ...tilted("lift"), declare: "uniform float lift;", draw(where) {{
            for (let i = 0; i < 270; i++) {{
                gl.uniform1f(where("lift"), i / 999);
                gl.drawElements(gl.TRIANGLES, 6, gl.UNSIGNED_SHORT, 0);
            }}
        }} }});
        const [counts, offsets] = [Array(40).fill(12), Array.from({{ length: 40 }}, (_, i) => 384 * (i % 32))];
        sheet(gl, "part", {{ ...tilted("float(gl_DrawID) / 99.0"), extension: "GL_ANGLE_multi_draw", draw() {{
            multi.multiDrawElementsWEBGL(gl.TRIANGLES, counts, 0, gl.UNSIGNED_SHORT, offsets, 0, 40);
        }} }});"""
    report = norma.report("run", write_page(norma, script), "--save", "kept")
    assert set(statuses(report).values()) == {"pass"} and "was not confirmed" not in json.dumps(report)
    assert sum("data" in draw["positions"] for draw in saved_draws(norma)) == 310


def test_a_page_that_stops_without_warning_is_confirmed(norma):
    script = """
        const gl = context("webgl2");
        for (let frame = 0; frame < 12; frame++) {
            await new Promise(requestAnimationFrame);
            sheet(gl, "stopped", WAVE);
        }"""
    assert statuses(norma.report("run", write_page(norma, script), "--save", "kept")) == {"stopped": "pass"}
    assert "data" in saved_draws(norma)[0]["positions"]


def test_a_colour_mask_and_a_constant_attribute_are_recorded_as_they_change(norma):
    script = """
        const gl = context("webgl2");
        const indexed = gl.getExtension("OES_draw_buffers_indexed");
        sheet(gl, "changing", { ...WAVE, draw() {
            const draw = () => gl.drawArrays(gl.TRIANGLES, 0, 3);
            gl.disableVertexAttribArray(0);
            draw();
            gl.colorMask(false, false, false, false);
            gl.vertexAttrib1f(0, 5);
            draw();
            indexed.colorMaskiOES(0, true, true, true, true);
            gl.vertexAttrib4fv(0, [7, 0, 0, 1]);
            draw();
        } });"""
    norma.run("run", write_page(norma, script), "--save", "kept", "--images", "none", status=None)
    seen = [(draw["writes_color"], draw["attributes"]["position"][0]["constant"][0]) for draw in saved_draws(norma)]
    assert seen == [(True, 0), (False, 5), (True, 7)]


@pytest.mark.parametrize("kind", ["webgl", "webgl2"])
def test_targets_with_no_sign_are_recorded(norma, kind):
    script = f"""
        const gl = context("{kind}");
        for (const name of ["EXT_color_buffer_float", "OES_texture_float"]) gl.getExtension(name);
        sheet(gl, "offscreen", {{ ...WAVE, draw() {{
            for (const [format, type] of [[gl.RGBA, gl.UNSIGNED_BYTE], [gl.RGBA32F ?? gl.RGBA, gl.FLOAT]]) {{
                const [texture, bound] = [gl.createTexture(), gl.getParameter(gl.TEXTURE_BINDING_2D)];
                gl.bindTexture(gl.TEXTURE_2D, texture);
                gl.texImage2D(gl.TEXTURE_2D, 0, format, 8, 8, 0, gl.RGBA, type, null);
                gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
                gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
                gl.bindTexture(gl.TEXTURE_2D, bound);
                gl.drawArrays(gl.TRIANGLES, 0, 3);
            }}
            gl.bindFramebuffer(gl.FRAMEBUFFER, null);
            gl.drawArrays(gl.TRIANGLES, 0, 3);
            if (gl.getError()) gl.drawArrays(gl.POINTS, 0, 1);
        }} }});"""
    norma.run("run", write_page(norma, script), "--save", "kept", "--images", "none", status=None)
    assert [draw["unsigned_targets"] & 1 for draw in saved_draws(norma)] == [1, 0, 0]


def test_a_draw_that_can_give_no_positions_is_inconclusive(norma):
    script = 'sheet(context("webgl2"), "own-feedback", { ...WAVE, feedback: "place" });'
    (result,) = norma.report("run", write_page(norma, script), status=1)["results"]
    assert result["status"] == "inconclusive" and "varyings of its own" in json.dumps(result)


@pytest.mark.parametrize("key", ["positions", "levels", "lod", "border"])
def test_damaged_optional_keys_are_refused(norma, recorded, key):
    def damage(draw):
        wrong = {"data": draw["indices"]["data"]}
        (draw if key == "positions" else draw["textures"]["map"])[key] = [wrong] if key == "levels" else wrong

    done = norma.run("check", edited(norma, recorded, damage), "--images", "none", status=2)
    assert "damaged" in done.stdout + done.stderr


def test_what_a_page_draws_out_of_reach_is_inconclusive(norma):
    os.truncate(norma.write("huge.bin", ""), 65 << 20)
    script = """
        delete Uint8Array.prototype.toBase64;
        const link = `<script>const gl = document.createElement("canvas").getContext("webgl");
            gl.linkProgram(gl.createProgram()); parent.postMessage(0, "*");<\\/script>`;
        document.body.append(Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", srcdoc: link }));
        await new Promise((resolve) => (onmessage = resolve));
        sheet(context("webgl", open("").document.createElement("canvas")), "far", WAVE);
        await fetch("huge.bin");
        new Response(new ReadableStream()).text();
        const thumbnail = context("webgl2");
        sheet(thumbnail, "released", { ...WAVE, slope: "0.0" });
        thumbnail.getExtension("WEBGL_lose_context").loseContext();
        sheet(context("webgl2"), "near", WAVE);"""
    report = norma.report("run", write_page(norma, script), "--save", "kept", status=1)
    unseen = dict.fromkeys(["frame", "window", "file", "loading"], "inconclusive")
    assert statuses(report) == {"near": "pass", "released": "fail", **unseen}
    (path,) = (norma.folder / "kept").glob("frame-*.json")
    assert all("positions" in draw for draw in json.loads(path.read_text())["draws"][:2])


@pytest.mark.slow
def test_a_worker_that_draws_nothing_with_webgl_is_no_obstacle(norma):
    norma.write("worker.js", "onmessage = ({ data }) => postMessage(data.getContext('2d').fillRect(0, 0, 9, 9));")
    script = """
        const canvas = document.createElement("canvas").transferControlToOffscreen();
        new Worker("worker.js").postMessage(canvas, [canvas]);
        sheet(context("webgl2"), "near", WAVE);"""
    assert statuses(norma.report("run", write_page(norma, script))) == {"near": "pass"}


@pytest.mark.slow
def test_the_last_of_very_many_instances_is_judged(norma):
    script = """
        const gl = context("webgl2");
        gl.viewport(0, 0, 1, 1);
        const height = `float(gl_InstanceID) * 0.001 + (gl_InstanceID >= 1890 ? 0.5 * position.x : 0.0)`;
        sheet(gl, "many", { height, slope: "0.0", instances: 1900 });
        sheet(gl, "too-many", { ...WAVE, instances: 1 });"""
    page = write_page(norma, script)
    (result, _) = norma.report("run", page, "--save", "kept", status=1)["results"]
    assert result["variants"][0]["vertex"]["max"] == pytest.approx(math.degrees(math.atan(0.5)), abs=0.01)

    (path,) = (norma.folder / "kept").glob("frame-*.json")
    frame = json.loads(path.read_text())
    samples = (norma.folder / "kept/data" / frame["draws"][0]["positions"]["data"]).read_bytes()
    assert max(instance for instance, *_ in struct.iter_unpack("<II4f", samples)) == 1899
    path.write_text(json.dumps({**frame, "draws": [{**frame["draws"][1], "instances": 10**6}]}))
    assert statuses(norma.report("check", "kept", status=1)) == {"too-many": "inconclusive"}


def test_what_chromium_said_as_it_ended_is_passed_on(norma):
    norma.write("chromium", "#!/bin/sh\necho 'libnss3.so: cannot open shared object file' >&2\nexit 127\n").chmod(0o755)
    done = norma.run("run", write_page(norma, ""), status=3, env={"NORMA_CHROMIUM": "./chromium"})
    assert "It said: libnss3.so: cannot open shared object file" in " ".join(done.stderr.split())


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    program = tmp_path_factory.mktemp("games") / "sheets"
    subprocess.run(["cc", HERE / "games/sheets.c", "-o", program, "-lglfw", "-lGL"], check=True)
    return program


def run_program(norma, *arguments):
    done = norma.run("run", "--json", "--images", "none", *arguments, status=1, env=NO_DISPLAY)
    return json.loads(done.stdout)


@needs_xvfb
@pytest.mark.parametrize("frame, word, count", [(1, "gl", 9), (3, "es", 4)])
def test_a_programs_state_is_replayed_as_gl_has_it(norma, sheets, frame, word, count):
    assert_judged_as_named(run_program(norma, "--frame", frame, "--", sheets, word), count)


@needs_xvfb
def test_a_draw_under_a_query_of_primitives_is_inconclusive(norma, sheets):
    result = by_label(run_program(norma, "--frame", 1, "--", sheets, "counted"))["renamed"]
    assert result["status"] == "inconclusive" and "a query counted primitives" in json.dumps(result)


@needs_xvfb
@pytest.mark.slow
def test_a_window_that_is_no_longer_drawn_still_counts(norma, sheets):
    assert statuses(run_program(norma, "--", sheets, "still"))["wrong-second-window"] == "fail"
    assert statuses(run_program(norma, "--frame", 5, "--", sheets, "still"))["window"] == "inconclusive"


@needs_xvfb
@pytest.mark.slow
def test_two_processes_that_draw_are_refused(norma, sheets):
    done = norma.run("run", "--frame", 12, "--", "sh", "-c", '"$0" es; "$0" es', sheets, status=2, env=NO_DISPLAY)
    assert "two of its processes draw" in " ".join(done.stderr.split())


@needs_xvfb
@pytest.mark.slow
def test_a_timed_wait_lasts_under_the_fixed_clock(norma):
    subprocess.run(["c++", "-std=c++17", HERE / "games/waits.cpp", "-o", norma.folder / "waits"], check=True)
    assert "every wait lasted" in norma.run("run", "--", "./waits", status=2, env=NO_DISPLAY).stderr
