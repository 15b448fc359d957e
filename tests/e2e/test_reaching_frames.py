"""Several pages, --script, workers, and the names that engines give."""

import shutil

import pytest
from captures import by_label
from test_pages import PAGES, STALE, figures, link_engines, said, write_page

pytestmark = pytest.mark.slow

MENU = """
    const [menu, button] = [wave("webgl2", { mended: 1 }), document.body.appendChild(document.createElement("button"))];
    let level;
    button.onclick = () => setTimeout(() => (level = wave()), 15000);
    loop(() => (level ?? menu)());
    window.hasStarted = () => level;"""


def test_several_pages_are_one_report_and_can_be_sharded(norma):
    write_page(norma, "wave('webgl2', { mended: Number(location.search === '?calm') })();", "sea.html")
    write_page(norma, "missing();", "broken.html")
    pages = "sea.html?calm", "broken.html", "sea.html?storm"
    whole = norma.report("run", *pages, "--save", "kept", status=2)
    assert [(result["input"], result["status"]) for result in whole["results"]] == list(
        zip(pages, ["pass", "error", "fail"], strict=True)
    )
    assert len(norma.report("check", "kept", "-o", "again", status=1)["results"]) == 2
    for k, status in (1, 1), (2, 2):
        norma.report("run", *pages, "--shard", f"{k}/2", "-o", f"part{k}", status=status)
    norma.run("merge", "part1", "part2", "-o", "merged", status=2)
    assert (norma.folder / "merged/report.json").read_text() == (norma.folder / "out/report.json").read_text()


@pytest.mark.parametrize("frames", [[], ["--frame", "1"]])
def test_a_script_may_wait_for_the_pages_clock(norma, frames):
    script = "\ufeffdocument.querySelector('button').click();\r\nwhile (!hasStarted()) await new Promise(requestAnimationFrame);"
    norma.write("press start.js", script + " // done")
    report = norma.report("run", write_page(norma, MENU), "--script", "press start.js", *frames, status=1)
    assert figures(report)[0] == ("fail", STALE) and report["results"][0]["draw"]["frame"] == (1 if frames else 50)


def test_a_script_may_log_in_and_leave_for_another_page(norma):
    write_page(norma, "wave()();", "level.html")
    norma.write("login.html", "<form action='level.html'><input name='user'></form>")
    norma.write("login.js", "document.forms[0].user.value = 'me'; document.forms[0].submit();")
    assert figures(norma.report("run", "login.html", "--script", "login.js", status=1)) == [("fail", STALE)]


def test_a_script_may_leave_a_still_page_as_it_is(norma):
    norma.write("idle.js", "await new Promise((resolve) => setTimeout(resolve, 100));")
    report = norma.report("run", write_page(norma, "wave()();"), "--script", "idle.js", status=1)
    assert figures(report) == [("fail", STALE)]


@pytest.mark.parametrize(
    "script, message",
    [
        ("\n\ndocument.querySelector('#none').click();", "start.js:3: TypeError"),
        ("\nclick(;", "start.js:2: SyntaxError"),
        ("await new Promise(() => {});", "the --script did not end in 5 s"),
    ],
)
def test_a_bad_script_is_an_error(norma, script, message):
    norma.write("start.js", script)
    seconds = 5 if "Promise" in script else 60
    page = write_page(norma, MENU)
    assert message in said(norma.run("run", page, "--script", "start.js", "--timeout", seconds, status=2))


WORKER = """import { context, sheet, WAVE } from "./sheet.js";
let gl;
const draw = (time) => sheet(gl, "far", { ...WAVE, slope: time > 500 ? "0.0" : WAVE.slope });
const loop = (time) => (draw(time), requestAnimationFrame(loop));
onmessage = async ({ data: { canvas, time, animates } }) => {
    if (!canvas) return draw(time);
    await fetch("sheet.js");
    gl = context("webgl2", canvas);
    if (animates) requestAnimationFrame(loop);
    postMessage("ready");
};"""


@pytest.mark.parametrize("animates", ["true", "false"], ids=["by its own frames", "at the page's word"])
def test_a_worker_is_recorded_by_the_pages_clock(norma, animates):
    shutil.copy(PAGES / "sheet.js", norma.folder)
    norma.write("worker.js", WORKER)
    script = f"""
        const canvas = document.createElement("canvas").transferControlToOffscreen();
        const worker = new Worker("worker.js", {{ type: "module" }});
        worker.postMessage({{ canvas, animates: {animates} }}, [canvas]);
        worker.onmessage = ({{ data }}) => {{
            if (data !== "ready") throw new Error("the page heard the recorder");
            if (!{animates}) loop((time) => worker.postMessage({{ time }}));
        }};"""
    report = norma.report("run", write_page(norma, script), "--frame", "3,40", status=1)
    assert {name: result["status"] for name, result in by_label(report).items()} == {
        "frame-3/far": "pass",
        "frame-40/far": "fail",
    }


def test_a_worker_that_ends_after_drawing_is_inconclusive(norma):
    shutil.copy(PAGES / "sheet.js", norma.folder)
    norma.write("worker.js", WORKER)
    script = """
        const [canvas, worker] = [new OffscreenCanvas(9, 9), new Worker("worker.js", { type: "module" })];
        worker.postMessage({ canvas, animates: true }, [canvas]);
        setTimeout(() => worker.terminate(), 300);
        loop(wave("webgl2", { mended: 1 }));"""
    report = norma.report("run", write_page(norma, script), status=1)
    assert by_label(report)["worker"]["status"] == "inconclusive"


ENGINES = {
    "babylon, bundled": """<script src="node_modules/babylonjs/babylon.js"></script><canvas></canvas><script>
        const B = BABYLON;
        delete window.BABYLON;
        const scene = new B.Scene(new B.Engine(document.querySelector("canvas")));
        B.MeshBuilder.CreateSphere("sphere", { segments: 8 });
        scene.createDefaultCameraOrLight(true);
        scene.getEngine().runRenderLoop(() => scene.render());
        setTimeout(() => { if ("_gl" in {}) throw new Error("the setter was left"); });</script>""",
    "playcanvas": """<canvas></canvas><script type="module">
        import * as pc from "./node_modules/playcanvas/build/playcanvas.mjs";
        const app = new pc.Application(document.querySelector("canvas"));
        for (const [name, kind, type] of [["eye", "camera"], ["sun", "light"], ["sphere", "render", "sphere"]]) {
            const entity = new pc.Entity(name);
            entity.addComponent(kind, type && { type });
            app.root.addChild(entity);
        }
        app.root.findByName("eye").setPosition(0, 0, 3);
        app.start();</script>""",
}


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engine_with_no_global_names_its_meshes(norma, engine):
    link_engines(norma)
    norma.write("page.html", ENGINES[engine])
    assert list(by_label(norma.report("run", "page.html"))) == ["sphere"]


def fake_browser(norma, path, says):
    norma.write(path, f"#!/bin/sh\necho {says}\n").chmod(0o755)


def test_a_browser_that_is_there_is_found_and_a_snap_is_not(norma):
    page = write_page(norma, "")
    env = {"PATH": str(norma.folder / "bin"), "HOME": str(norma.folder), "PLAYWRIGHT_BROWSERS_PATH": ""}
    fake_browser(norma, "bin/chromium-browser", "/snap/bin/chromium")
    assert "cannot start 'chromium'" in norma.run("run", page, env=env, status=3).stderr
    for number in 999, 1200:
        fake_browser(norma, f".cache/ms-playwright/chromium-{number}/chrome-linux64/chrome", f"build {number}")
    assert "It said: build 1200" in norma.run("run", page, env=env, status=3).stderr
    fake_browser(norma, "bin/google-chrome", "Chrome")
    assert "It said: Chrome" in norma.run("run", page, env=env, status=3).stderr
