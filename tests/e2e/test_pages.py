"""`norma run PAGE`, in the distribution's Chromium."""

import functools
import http.server
import os
import shutil
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from captures import by_label
from conftest import BINARY, ROOT

PAGES = Path(__file__).parent / "pages"
STALE = pytest.approx(30.964, abs=0.01)


def write_page(norma, script, name="page.html"):
    page = norma.write(
        name,
        f'<!doctype html><body><script type="module">\nimport {{ loop, wave }} from "./wave.js";\n{script}</script>',
    )
    shutil.copy(PAGES / "wave.js", page.parent)
    return name


def link_engines(norma):
    (norma.folder / "node_modules").symlink_to(ROOT / "scripts/javascript/node_modules")


def figures(report):
    return [(result["status"], result["variants"][0]["vertex"]["max"]) for result in report["results"]]


def said(done):
    return " ".join((done.stdout + done.stderr).split())


def test_canvases_of_both_versions_late_assets_and_saving(norma):
    norma.write("my sité/data/height.json", "0.2")
    script = """
        wave("webgl2", { mended: 1 })();
        setTimeout(async () => {
            const draw = wave("webgl", { height: await (await fetch("data/height.json")).json() });
            loop(() => draw());
        }, 4000);"""
    write_page(norma, script, "my sité/index.html")
    report = norma.report("run", "my sité", "--save", "kept", status=1)
    assert figures(report) == [("fail", STALE), ("pass", pytest.approx(0, abs=0.01))]
    assert report["results"][0]["name"].startswith("my sité/mesh.")
    shutil.rmtree(norma.folder / "my sité")
    assert figures(norma.report("check", "kept", status=1)) == figures(report)


@pytest.mark.slow
def test_a_page_may_say_how_its_own_arrays_become_json(norma):
    script = "for (const type of [Array, Uint8Array, Float32Array]) type.prototype.toJSON = () => 'own'; wave()();"
    assert figures(norma.report("run", write_page(norma, script), status=1)) == [("fail", STALE)]


@pytest.mark.slow
def test_two_runs_capture_the_same(norma):
    """The page clears its canvas, since when the browser does so is not fixed."""
    frame = "draw.gl.clear(draw.gl.COLOR_BUFFER_BIT); draw(time + Math.random() + (new Date() % 7));"
    page = write_page(norma, f"const draw = wave(); loop((time) => {{ {frame} }});")
    for folder in "first", "second":
        report = norma.report("run", page, "--frame", "2,4..5", "--save", folder, status=1)
    mark = report["results"][0]["name"].split(".")[1]
    assert list(by_label(report)) == [f"frame-{number}/mesh.{mark}" for number in (2, 4, 5)]
    first, second = (
        [path.read_text() for path in sorted((norma.folder / name).glob("frame-*"))] for name in ("first", "second")
    )
    assert first == second and len(set(first)) == 3


@pytest.mark.slow
def test_a_server_of_the_users(norma):
    write_page(norma, "wave()();")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=norma.folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/page.html"
        assert figures(norma.report("run", url, status=1)) == [("fail", STALE)]
        server.shutdown()


@pytest.mark.slow
def test_only_the_folder_is_served(norma):
    norma.write("outside.txt", "0.2")
    script = """
        const answers = await Promise.all(["../outside.txt", "..%2Foutside.txt"].map((path) => fetch(path)));
        wave("webgl2", { height: answers.some((answer) => answer.ok) ? 0.2 : 0 })();"""
    report = norma.report("run", write_page(norma, script, "site/page.html"))
    warnings = " ".join(report["results"][0]["warnings"])
    assert "404" in warnings
    norma.run("run", "././site/page.html", "--images", "none", status=1)


@pytest.mark.parametrize(
    "script, message",
    [
        (
            "wave('webgl2', { mended: 1 })(); missing();",
            "threw an error. Its first errors: (1) page.html:3: ReferenceError",
        ),
        pytest.param("console.error('no model');", "never drew with WebGL", marks=pytest.mark.slow),
        pytest.param(
            "wave()(); window.more = Array.from({ length: 20 }, () => wave());",
            "lost its WebGL context",
            marks=pytest.mark.slow,
        ),
        pytest.param(
            "wave('webgl2', { mended: 1 })(); wave('webgl2', { fragment: 'x' })();",
            "did not compile or link. Its first errors: (1) ",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_broken_page_is_explained(norma, script, message):
    assert message in said(norma.run("run", write_page(norma, script), "--save", "kept", status=2))
    assert not list(norma.folder.glob("*kept*")) and not list(norma.folder.glob(".norma*"))


def processes_that_mention(folder):
    def mentions(process):
        try:
            return str(folder).encode() in (process / "cmdline").read_bytes()
        except OSError:
            return False

    return [process.name for process in Path("/proc").glob("[0-9]*") if mentions(process)]


@pytest.mark.slow
@pytest.mark.parametrize("interrupted", [False, True])
def test_nothing_outlives_a_page_that_hangs(norma, interrupted):
    scratch = norma.folder / "scratch"
    scratch.mkdir()
    command = [BINARY, "run", write_page(norma, "for (;;);"), "--timeout", "60" if interrupted else "3"]
    with subprocess.Popen(
        command, cwd=norma.folder, env={**os.environ, "TMPDIR": str(scratch)}, stderr=subprocess.PIPE, text=True
    ) as run:
        while run.poll() is None and len(processes_that_mention(scratch)) < 3:
            time.sleep(0.05)
        if interrupted:
            run.send_signal(signal.SIGTERM)
        assert interrupted or "did not reach its frame in 3 s" in run.stderr.read()
    assert run.returncode == (-signal.SIGTERM if interrupted else 2)
    assert not processes_that_mention(scratch) and not list(scratch.iterdir())


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        (["page.html"], 3, "install the package chromium"),
        (["absent.html"], 2, "there is no such file"),
        (["wave.js"], 2, "put `--` before it"),
        (["."], 2, "no index.html"),
        (["page.html", "--frame", "5..2"], 2, "a range N..M"),
        (["page.html", "--frame", "1..500"], 2, "limit of 100 frames"),
        (["page.html", "--save", "."], 2, "something other than a capture"),
        (["page.html", "page.html"], 2, "given twice"),
    ],
)
def test_what_is_refused_before_a_browser_starts(norma, arguments, status, message):
    write_page(norma, "")
    assert message in said(norma.run("run", *arguments, status=status, env={"NORMA_CHROMIUM": "./absent"}))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page, lit, skipped",
    [
        ("three-stock.html", 22, {"cylinder", "unlit", "lines"}),
        ("three-stock.html?tsl", 22, {"unlit", "lines", "Output-Color-Transform"}),
        ("babylon-stock.html", 13, {"unlit"}),
        ("babylon-stock.html?webgl1", 13, {"unlit"}),
        ("p5-stock.html", 8, set()),
    ],
)
def test_stock_materials_raise_no_alarm(norma, page, lit, skipped):
    link_engines(norma)
    shutil.copy(PAGES / page.split("?")[0], norma.folder)
    report = norma.report("run", page, "--api", "webgl", "--timeout", "200")
    assert len(report["results"]) == lit
    assert {entry["name"].split("/")[1] for entry in report.get("skipped", [])} == skipped


def test_a_large_map_is_judged(norma):
    link_engines(norma)
    shutil.copy(PAGES / "three-maps.html", norma.folder)
    results = by_label(norma.report("run", "three-maps.html", status=1))
    assert results["right"]["status"] == "pass"
    assert [cause["id"] for cause in results["flipped"]["variants"][0]["causes"]] == ["green-flipped"]
