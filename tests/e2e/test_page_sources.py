"""`norma run --fix` blames and patches only the user's own source of what the page loaded."""

import base64
import functools
import http.server
import json
import shutil
import threading

import pytest
from conftest import ROOT

DRAW = """
export function draw(vertex) {
    const gl = document.body.appendChild(document.createElement("canvas")).getContext("webgl");
    const program = gl.createProgram();
    const fragment = `precision highp float; varying vec3 n;
        void main() { gl_FragColor = vec4(vec3(dot(normalize(n), vec3(0.6, 0, 0.8))), 1); }`;
    for (const [stage, code] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
        const shader = gl.createShader(stage);
        gl.shaderSource(shader, code);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    gl.useProgram(program);
    const strip = Array.from({ length: 130 }, (_, i) => [(i >> 1) / 16 - 2, i % 2 ? -1 : 1, 0]);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(strip.flat()), gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
    gl.enableVertexAttribArray(0);
    const set = (name, matrix) => gl.uniformMatrix4fv(gl.getUniformLocation(program, name), false, matrix);
    set("lens", [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.002, -1, 0, 0, -0.2, 0]);
    set("view", [1, 0, 0, 0, 0, 0.8, -0.6, 0, 0, 0.6, 0.8, 0, 0, 0, -4, 1]);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 130);
}
"""
WRONG = """attribute vec3 position; uniform mat4 lens, view; varying vec3 n;
void main() {
    float angle = 3.0 * position.x; // the phase
    n = (view * vec4(0.6 * cos(angle), 0.0, 1.0, 0.0)).xyz;
    gl_Position = lens * view * vec4(position.xy, 0.2 * sin(angle), 1.0);
}
"""
FETCHED = "draw(await (await fetch('sea.vert')).text());"


def write_site(norma, script, folder="."):
    norma.write(f"{folder}/draw.js", DRAW)
    norma.write(f"{folder}/app.js", f'import {{ draw }} from "./draw.js";\n{script}\n')
    norma.write(f"{folder}/index.html", '<!doctype html><body><script type="module" src="app.js"></script>')


def fix(norma, page=".", *more):
    return norma.report("run", page, "--fix", *more, status=1)["results"][0]


def place(result):
    return result["suspects"][0]["file"], result["suspects"][0]["line"]


def files(norma):
    paths = (path for path in norma.folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in paths if not path.is_relative_to(norma.folder / "out")}


def test_only_a_loaded_file_is_patched_now_and_from_the_saved_capture(norma):
    write_site(norma, FETCHED)
    norma.write("sea.vert", WRONG)
    norma.write("copy.vert", WRONG)
    assert place(norma.report("run", ".", "--save", "kept", status=1)["results"][0]) == ("sea.vert", 4)
    assert norma.report("check", "kept", "--fix", status=1)["results"][0]["fixed"]
    assert (norma.folder / "copy.vert").read_text() == WRONG
    norma.report("run", ".")


def test_a_page_on_the_users_server_is_found_below_the_working_folder(norma):
    write_site(norma, FETCHED, "site")
    norma.write("site/sea.vert", WRONG)
    norma.write("site/copy.vert", WRONG)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=norma.folder / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        result = fix(norma, f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    assert place(result) == ("site/sea.vert", 4) and result["fixed"]


@pytest.mark.parametrize(
    "script",
    [
        "const k = 3, s = 0.6;\ndraw(`" + WRONG.replace("3.0", "${k}.0").replace("0.6", "${s}") + "`);",
        "\ndraw([" + ",\n".join(map(json.dumps, WRONG.replace("// the phase", "").splitlines())) + "].join(''));",
        "\ndraw(`" + WRONG.replace("0.2", "HEIGHT") + "`.replace('HEIGHT', '0.2'));",
        "\ndraw(`" + WRONG + "`);\ndraw(`" + WRONG.replace("0.2", "-0.2") + "`);",
    ],
    ids=["template", "joined", "replaced", "shared line"],
)
def test_a_line_is_followed_back_into_its_script(norma, script):
    write_site(norma, script)
    result = fix(norma)
    assert place(result) == ("app.js", 6) and result["fixed"]
    norma.report("run", ".")


MINIFIED = "".join(WRONG.replace("// the phase", "").replace(" * ", "*").replace(", ", ",").split("\n"))


@pytest.mark.parametrize("kind", ["file", "inline", "webpack", "stale"])
def test_a_source_map_leads_to_the_source(norma, kind):
    name = "webpack://app/./src/sea.vert" if kind == "webpack" else "../src/sea.vert"
    listed = json.dumps({"version": 3, "sources": [name], "sourcesContent": [WRONG], "mappings": ""})
    url = "data:application/json;base64," + base64.b64encode(listed.encode()).decode()
    write_site(norma, f'draw("{MINIFIED}");\n//# sourceMappingURL={url if kind == "inline" else "m.map"}', "www")
    norma.write("www/m.map", listed)
    source = norma.write("src/sea.vert", WRONG.replace("0.2", "-0.2") if kind == "stale" else WRONG)
    before = files(norma)
    result = fix(norma, "www")
    changed = [path for path, content in files(norma).items() if content != before[path]]
    assert changed == ([] if kind == "stale" else [source])
    assert kind == "stale" or place(result) == ("src/sea.vert", 4)


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("code.js", "var " + ",".join(f"a{i}=[{i},1]" for i in range(40)) + ";"),
        ("dist/code.js", ""),
        ("js/engine.js", "/*! An engine 1.0 */\n"),
        ("vendor/code.js", ""),
    ],
    ids=["minified", "built", "library", "vendored"],
)
def test_with_no_source_line_the_edit_is_shown_and_nothing_is_written(norma, name, head):
    write_site(norma, f'import code from "./{name}";\ndraw(code);')
    norma.write(name, f"{head}export default `{WRONG}`;")
    before = files(norma)
    result = fix(norma)
    assert files(norma) == before and "patch" not in result
    assert result["suspects"][0]["file"] == "vertex shader" and result["suspects"][0]["now"]


def test_an_engine_beside_the_page_is_not_blamed(norma):
    for name in "three.module.js", "three.core.js":
        shutil.copy(ROOT / "scripts/javascript/node_modules/three/build" / name, norma.folder)
    norma.write(
        "index.html",
        """\
        <!doctype html><body><script type="module">
        import * as T from "./three.module.js";
        const material = new T.MeshPhongMaterial(), by = 0.2, sun = new T.DirectionalLight();
        material.onBeforeCompile = (s) => { s.vertexShader = s.vertexShader.replace("#include <begin_vertex>",
            `vec3 transformed = position + vec3(0, 0, ${by} * sin(3.0 * position.x));`); };
        const mesh = new T.Mesh(new T.PlaneGeometry(2, 2, 24, 24), material).rotateX(-0.4);
        const renderer = new T.WebGLRenderer();
        renderer.render(new T.Scene().add(mesh, sun), new T.PerspectiveCamera(40, 2).translateZ(5));
        </script>""",
    )
    result = norma.report("run", ".", status=1)["results"][0]
    assert place(result) == ("index.html", 5)
    assert {each["file"] for each in result["suspects"]} <= {"index.html", "vertex shader"}
