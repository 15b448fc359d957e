"""What a team installs: the npm package, the GitHub Action, and the whole job on a Vite build."""

import json
import os
import shutil
import subprocess

import pytest
import yaml
from captures import by_label
from conftest import BINARY, ROOT, output
from manual import blocks
from test_gate import SHADER
from test_pages import PAGES, write_page
from test_reaching_frames import WORKER

pytestmark = pytest.mark.slow
MODULES = ROOT / "scripts/javascript/node_modules"

DRIVER = """import assert from "node:assert";
import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { record, save, webGpuArguments } from "norma-capture";
import { chromium } from "playwright-core";

const server = createServer(({ url }, response) => {
    const path = new URL(url, "http://localhost").pathname.slice(1);
    response.setHeader("Content-Type", path.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(path === "favicon.ico" ? "" : readFileSync(path));
}).listen(0, "127.0.0.1");
const args = ["--enable-unsafe-swiftshader", "--disable-quic", ...webGpuArguments];
const browser = await chromium.launch({ executablePath: process.argv[2], args });
const page = await browser.newPage();
await assert.rejects(save(page, "early"), /before the page navigates/);
await record(page);
await page.goto(`http://127.0.0.1:${server.address().port}/page.html?key=my-secret`);
await save(page, "captures/menu");
await save(page, "captures/level");
await page.click("button");
await page.waitForFunction("window.ready");
await save(page, "captures/level");
await save(page, "edited");
appendFileSync("edited/frame-1.json", " ");
await assert.rejects(save(page, "edited"), /other than a capture/);
await page.goto(new URL("gpu.html", page.url()).href);
await page.waitForFunction("window.frames_drawn > 2");
await save(page, "captures/gpu");
const paused = await (await browser.newContext()).newPage();
await paused.clock.install();
await record(paused);
await paused.goto(page.url());
await assert.rejects(save(paused, "paused"), /before `page.clock`/);
await browser.close();
server.close();
"""


def test_the_npm_package_records_a_page_that_playwright_drives(norma, make):
    make("npm")
    norma.write("package.json", "{}")
    (tarball,) = (norma.folder / "build").glob("norma-capture-*.tgz")
    output("npm", "install", "--offline", "--no-audit", "--no-fund", tarball, cwd=norma.folder)
    for name in "playwright-core", "@types":
        (norma.folder / "node_modules" / name).symlink_to(MODULES / name)
    shutil.copy(PAGES / "sheet.js", norma.folder)
    norma.write("worker.js", WORKER)
    script = """
        loop(wave("webgl2", { mended: 1 }));
        document.body.appendChild(document.createElement("button")).onclick = () => {
            wave()();
            const canvas = document.createElement("canvas").transferControlToOffscreen();
            const worker = new Worker("worker.js", { type: "module" });
            worker.postMessage({ canvas }, [canvas]);
            worker.onmessage = () => (worker.postMessage({ time: 0 }), (window.ready = true));
        };"""
    write_page(norma, script)
    shutil.copy(PAGES / "webgpu.js", norma.folder)
    drawing = """import { canvas, sheet } from "./webgpu.js";
        const draw = await sheet(canvas(), "", "0.0");
        for (window.frames_drawn = 0; ; window.frames_drawn++) draw(await new Promise(requestAnimationFrame));"""
    norma.write("gpu.html", f'<body><script type="module">{drawing}</script>')
    output("node", norma.write("driver.mjs", DRIVER), shutil.which("chromium"), cwd=norma.folder, timeout=200)

    report = norma.report("check", "captures", status=1)
    found = sorted((result["name"].split(".")[0], result["status"]) for result in report["results"])
    assert found[0] == ("gpu/sheet", "fail")
    assert found[1:] == [("level/far", "pass"), ("level/mesh", "fail"), ("level/mesh", "pass"), ("menu/mesh", "pass")]
    assert report["results"][1]["suspects"][0]["file"] == "wave.js"
    assert "secret" not in (norma.folder / "captures/level/capture.json").read_text()
    norma.report("run", "page.html", "--save", "captures/menu")

    uses = 'import { save } from "norma-capture"; import type { Page } from "playwright-core";\n'
    norma.write("typed.mts", uses + "export const f = (page: Page) => [save(page, 'a'), save(page, 1)];")
    tsc = [MODULES / ".bin/tsc", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "typed.mts"]
    complaints = subprocess.run(tsc, cwd=norma.folder, capture_output=True, text=True).stdout.splitlines()
    assert len(complaints) == 1 and "'number' is not assignable" in complaints[0]


MAIN = """import * as T from "three";
import sea from "./sea.vert?raw";
const lit = `varying vec3 vNormal;
void main() { gl_FragColor = vec4(vec3(dot(normalize(vNormal), vec3(0.6, 0.0, 0.8))), 1.0); }`;
const sway = `varying vec3 vNormal;
void main() {
    vNormal = normalMatrix * normal;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, 0.05 * sin(2.0 * position.x), 1.0);
}`;
const scene = new T.Scene();
for (const [name, vertexShader] of Object.entries({ grass: sway, sea })) {
    const material = new T.ShaderMaterial({ vertexShader, fragmentShader: lit });
    scene.add(Object.assign(new T.Mesh(new T.PlaneGeometry(4, 4, 32, 32), material).rotateX(-1), { name }));
}
const renderer = new T.WebGLRenderer();
document.body.append(renderer.domElement);
renderer.render(scene, new T.PerspectiveCamera(40, 2).translateZ(6));
"""


def test_an_installed_copy_gates_a_vite_build(norma, make):
    make("install", f"PREFIX={norma.folder}/prefix")
    project = norma.folder / "project"
    norma.write("project/index.html", '<body><script type="module" src="/src/main.js"></script>')
    main = norma.write("project/src/main.js", MAIN)
    sea = norma.write("project/src/sea.vert", SHADER.replace("SLOPE", "-0.6"))
    (project / "node_modules").symlink_to(MODULES)

    def gate(*more, status, builds=True):
        if builds:
            output(MODULES / ".bin/vite", "build", "--sourcemap", "--logLevel", "error", cwd=project)
        options = "--baseline", "normals.json", "--require", "*/sea", "--images", "none", "--json"
        command = [norma.folder / "prefix/bin/norma", "run", "dist", *options, *more]
        done = subprocess.run(command, cwd=project, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return by_label(json.loads(done.stdout))

    gate("--update", status=0)
    assert gate(status=0, builds=False)["grass"]["variants"][0]["known"]
    sea.write_text(SHADER.replace("SLOPE", "0.6"))
    suspect = gate("--fix", status=1)["sea"]["suspects"][0]
    assert (suspect["file"], suspect["line"]) == ("src/sea.vert", 3)
    assert (main.read_text(), sea.read_text()) == (MAIN, SHADER.replace("SLOPE", "-0.6"))
    gate(status=0)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_guides_workflow_and_the_action_fit_each_other(norma):
    shutil.copytree(ROOT / "scripts/action", norma.folder / "tools/norma/scripts/action")
    output("git", "init", "-q", cwd=norma.folder)
    workflow = blocks("ci.md", "yaml")[0]
    norma.write(".github/workflows/normals.yml", workflow)
    output("actionlint", cwd=norma.folder)
    norma.write(".github/workflows/normals.yml", workflow.replace("arguments:", "argument:"))
    assert subprocess.run("actionlint", cwd=norma.folder, capture_output=True).returncode == 1


def test_the_actions_check_publishes_the_summary_of_a_failure(norma):
    steps = yaml.safe_load((ROOT / "scripts/action/action.yml").read_text())["runs"]["steps"]
    plan, *_, check = (step["run"] for step in steps if "run" in step)
    norma.write("my sea.vert", SHADER.replace("SLOPE", "0.6"))
    env = {
        **os.environ,
        "PATH": f"{BINARY.parent}:{os.environ['PATH']}",
        "GITHUB_ACTION_PATH": ROOT / "scripts/action",
        "GITHUB_OUTPUT": norma.folder / "outputs",
        "GITHUB_STEP_SUMMARY": norma.folder / "summary",
        "RUNNER_TEMP": norma.folder,
    }
    output("bash", "-c", plan, env=env)
    planned = dict(line.split("=", 1) for line in env["GITHUB_OUTPUT"].read_text().splitlines())
    env |= {"NORMA_REPORT": planned["report"], "NORMA_ARGUMENTS": "check 'my sea.vert'\n--images none"}
    assert subprocess.run(["bash", "-c", check], env=env, cwd=norma.folder).returncode == 1
    assert "my sea.vert:3" in env["GITHUB_STEP_SUMMARY"].read_text()
