"""`norma run PAGE` on WebGPU."""

import json
import shutil

import numpy as np
import pytest
from captures import by_label
from test_pages import PAGES, STALE, link_engines, said

pytestmark = pytest.mark.slow


def write_page(norma, script):
    shutil.copy(PAGES / "webgpu.js", norma.folder)
    start = '<!doctype html><body><script type="module">\nimport { canvas, sheet } from "./webgpu.js";\n'
    return norma.write("page.html", f"{start}{script}</script>").name


def draw_each(norma, cases, *options, status):
    """Each case is a label, and the ways and the slope of a sheet on a canvas of its own."""
    script = f"""let device;
        for (const [label, [ways, slope]] of Object.entries({json.dumps(cases)})) {{
            const draw = await sheet(canvas(), ways, slope, label, device);
            device = draw.device;
            draw();
        }}"""
    return by_label(norma.report("run", write_page(norma, script), *options, status=status))


def verdict(result):
    return (result["status"], *(cause["id"] for cause in result["variants"][0].get("causes", [])))


def test_each_way_of_drawing_is_judged(norma):
    ways = ["plain", "auto", "bundle", "indirect", "pulled", "instances"]
    cases = {f"{way}-{name}": (way, slope) for way in ways for name, slope in [("right", "1.0"), ("stale", "0.0")]}
    found = draw_each(norma, cases, "--save", "kept", status=1)
    for way in ways:
        right, stale = (found[f"{way}-{name}"] for name in ("right", "stale"))
        assert verdict(right) == ("pass",) and right["variants"][0]["resolution"] < 6 and not right.get("notes"), way
        assert verdict(stale) == ("fail", "stale") and stale["variants"][0]["vertex"]["max"] == STALE, way
    (path,) = (norma.folder / "kept").glob("frame-*")
    frame = json.loads(path.read_text())
    assert frame["draws"][0]["unsigned_targets"] == 1
    picture = frame["pictures"][0]
    pixels = np.fromfile(norma.folder / "kept/data" / picture["data"], "u1").reshape(120, 160, 4)
    is_sheet = pixels[..., 0] > 0
    assert list(pixels[0, 0]) == [0, 0, 255, 255] and is_sheet[:60].sum() > 1.1 * is_sheet[60:].sum() > 0
    assert b"localhost".hex() not in "".join(each.read_text("latin1") for each in path.parent.glob("data/*"))


def test_a_device_in_compatibility_mode_is_judged(norma):
    script = """const adapter = await navigator.gpu.requestAdapter({ featureLevel: "compatibility" });
        const device = await adapter.requestDevice({ requiredLimits: { maxStorageBuffersInVertexStage: 4 } });
        (await sheet(canvas(), "plain", "0.0", "sheet", device))();"""
    assert verdict(norma.report("run", write_page(norma, script), status=1)["results"][0]) == ("fail", "stale")


def test_textures_and_derivatives(norma):
    expected = {
        "map": ("pass",),
        "map bgra": ("pass",),
        "map green-down": ("fail", "green-flipped"),
        "map srgb": ("fail", "srgb-decoded"),
        "flat": ("pass",),
    }
    cases = {ways.replace(" ", "-"): (ways, "0.0") for ways in expected}
    found = draw_each(norma, {**cases, "heights": ("heights", "1.0"), "reversed": ("heights", "-1.0")}, status=1)
    assert {ways: verdict(found[ways.replace(" ", "-")]) for ways in expected} == expected
    assert (found["heights"]["status"], found["reversed"]["status"]) == ("pass", "fail")


def test_a_loop_has_the_fixed_clock_and_its_suspects_are_lines_of_the_page(norma):
    script = """const draw = await sheet(canvas(), "", "-1.0");
        for (;;) { draw(); await draw.device.queue.onSubmittedWorkDone(); await new Promise(requestAnimationFrame); }"""
    (result,) = norma.report("run", write_page(norma, script), status=1)["results"]
    assert result["draw"]["frame"] == 50 and verdict(result) == ("fail", "slope-sign") and "patch" not in result
    places = [(each["file"], each["source"].strip()[:8]) for each in result["suspects"]]
    assert ("vertex shader", "let n = ") in places or ("webgpu.js", "return V") in places


def test_a_script_and_a_worker(norma):
    worker = """import { sheet } from "./webgpu.js";
        onmessage = async ({ data }) => postMessage((await sheet(data, "", "0.0", "far"))());"""
    norma.write("worker.js", worker)
    script = """(await sheet(canvas()))();
        window.start = () => {
            const given = canvas().transferControlToOffscreen();
            new Worker("worker.js", { type: "module" }).postMessage(given, [given]);
        };"""
    report = norma.report("run", write_page(norma, script), "--script", norma.write("go.js", "start()"), status=1)
    assert {name: verdict(each) for name, each in by_label(report).items()} == {
        "sheet": ("pass",),
        "far": ("fail", "stale"),
    }


def test_a_frame_that_cannot_be_read_is_inconclusive(norma):
    page = write_page(norma, "const draw = await sheet(canvas()); draw(); draw.device.destroy();")
    (result,) = norma.report("run", page, status=1)["results"]
    assert result["status"] == "inconclusive" and "destroyed" in json.dumps(result)


def test_three_has_the_verdicts_of_its_webgl_twin(norma):
    link_engines(norma)
    shutil.copy(PAGES / "three-stock.html", norma.folder)
    found = {}
    for api in "auto", "webgl":
        report = norma.report("run", "three-stock.html?tsl", "--api", api, "--save", api, status=None)
        found[api] = {(name.split(".")[0], verdict(each)) for name, each in by_label(report).items()}
        assert ('"spirv"' in next((norma.folder / api).glob("frame-*")).read_text()) == (api == "auto")
    assert found["auto"] == found["webgl"] and len(found["auto"]) == 20


@pytest.mark.parametrize("script", ["(await sheet(canvas()))();", "if (!('gpu' in navigator)) document.title = 'no';"])
def test_hidden_webgpu_is_named(norma, script):
    page = write_page(norma, script)
    assert "--api webgl hides" in said(norma.run("run", page, "--api", "webgl", status=2))


def test_a_chromium_that_lacks_the_switches_is_named(norma):
    assert json.loads(norma.run("info", "--json").stdout)["webgpu"] == {"works": True}
    wrapper = '#!/bin/bash\nexec chromium "${@/--enable-dawn-features=*/--no-pings}"\n'
    norma.write("old-chromium", wrapper).chmod(0o755)
    env = {"NORMA_CHROMIUM": str(norma.folder / "old-chromium")}
    assert "does not print the shaders" in norma.run("info", env=env).stdout
    (result,) = norma.report("run", write_page(norma, "(await sheet(canvas()))();"), env=env, status=1)["results"]
    assert result["status"] == "inconclusive" and "does not print the shaders" in json.dumps(result)
