"""By default no secret is published, and no file of the user's is replaced or removed."""

import fcntl
import functools
import http.server
import json
import os
import re
import shutil
import threading

import pytest
from captures import by_label
from PIL import Image
from test_gate import SHADER
from test_pages import write_page

WRONG, RIGHT = SHADER.replace("SLOPE", "0.6"), SHADER.replace("SLOPE", "-0.6")
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nusemtl stone\nf 1//1 2//1 3//1\n"


def published(norma, done, *folders):
    files = [path for folder in folders for path in (norma.folder / folder).rglob("*") if path.is_file()]
    return (done.stdout + done.stderr).encode() + b"".join(path.read_bytes() + bytes(path) for path in files)


@pytest.mark.slow
def test_an_address_keeps_its_secrets(norma):
    script = """
        console.error("at", location.href, "with", new URLSearchParams(location.search).get("key"));
        await fetch(`${location.origin}/tiles.json?access=other-secret`);
        wave()();"""
    write_page(norma, script)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=norma.folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = (
            f"http://me:pass-secret@127.0.0.1:{server.server_port}/page.html?storm&key=a%2Fsecret&bare-secret#t=secret1"
        )
        options = "--save", "kept", "--baseline", "kept.json", "--update"
        done = norma.run("run", url, *options, env={"GITHUB_ACTIONS": "true"})
        server.shutdown()
    assert b"secret" not in published(norma, done, "out", "kept") + (norma.folder / "kept.json").read_bytes()
    assert "page.html?storm&key=…&…#t=…" in done.stderr and "tiles.json?access=…" in done.stderr
    assert json.loads((norma.folder / "kept.json").read_text())["findings"][0]["input"] == "http://127.0.0.1/page.html"
    assert b"secret" not in published(norma, norma.run("run", url, status=2), "out")


def test_a_programs_arguments_are_not_published(norma):
    norma.write("level.txt", "")
    done = norma.run("run", "--", "true", "--key", "my-secret", "level.txt", "-pmy-secret", status=2)
    assert b"secret" not in published(norma, done, "out")
    assert json.loads((norma.folder / "out/report.json").read_text())["results"][0]["input"] == "true … level.txt …"


@pytest.mark.slow
def test_hidden_files_and_links_out_of_the_folder_are_not_served(norma):
    for name in "site/.env", "site/.git/config", "site/own.txt", "private/key", "workspace/lib/a.js", "store/.env":
        norma.write(name, "x")
    norma.write("store/.pnpm/three@1/node_modules/three/a.js", "x")
    links = {
        "site/key": "../private/key",
        "site/private": "../private",
        "site/env": ".env",
        "site/lib": "../store/.pnpm/three@1/node_modules/three",
        "site/alias.txt": "own.txt",
        "site/node_modules": "../store",
        "store/three": ".pnpm/three@1/node_modules/three",
        "store/@us/lib": "../../workspace/lib",
        "workspace/lib/key": "../../private/key",
    }
    for link, target in links.items():
        (norma.folder / link).parent.mkdir(exist_ok=True)
        (norma.folder / link).symlink_to(target)
    served = ["own.txt", "alias.txt", "lib/a.js", "node_modules/three/a.js", "node_modules/@us/lib/a.js"]
    served.append("node_modules/.pnpm/three@1/node_modules/three/a.js")
    refused = [".env", "%2eenv", ".git/config", "key", "private/key", "env", "node_modules/.env"]
    refused.append("node_modules/@us/lib/key")
    script = f"""
        for (const [paths, ok] of [[{served}, true], [{refused}, false]])
            for (const path of paths) if ((await fetch(path)).ok !== ok) throw new Error(path);
        wave("webgl2", {{ mended: 1 }})();"""
    report = norma.report("run", write_page(norma, script, "site/page.html"))
    assert "norma serves no hidden file" in report["results"][0]["warnings"][0]


@pytest.mark.slow
def test_only_an_unchanged_capture_is_replaced(norma):
    page = write_page(norma, "wave()();")
    for _ in range(2):
        report = norma.report("run", page, "--save", "kept", status=1)
    assert by_label(norma.report("check", "kept", status=1)).keys() == by_label(report).keys()
    blob = min(path.name for path in (norma.folder / "kept/data").iterdir())
    for name in "notes.txt", "data/notes.txt", "frame-7.json", "frame-1.json", "capture.json", f"data/{blob}":
        copy = shutil.copytree(norma.folder / "kept", norma.folder / "copy")
        with open(copy / name, "a") as file:
            file.write("  ")
        assert "other than a capture" in norma.run("run", page, "--save", "copy", status=2).stderr
        assert (copy / name).read_bytes().endswith(b"  ")
        shutil.rmtree(copy)


@pytest.mark.parametrize("later", [RIGHT, WRONG.replace("0.6", "0.3")], ids=["passes", "has another patch"])
@pytest.mark.parametrize("edited", [False, True], ids=["own", "edited"])
def test_a_users_patch_is_kept(norma, later, edited):
    shader = norma.write("sea.vert", WRONG)
    if edited:
        norma.report("check", "sea.vert", status=1)
    norma.write("out/sea/fix.patch", "mine")
    shader.write_text(later)
    for _ in range(2):
        norma.report("check", "sea.vert", status=None)
    assert [path.read_text() for path in (norma.folder / "out/sea").iterdir()].count("mine") == 1


def test_normas_own_patch_goes_and_what_was_edited_is_set_aside(norma):
    shader = norma.write("sea.vert", WRONG)
    norma.run("check", "sea.vert", "--images", "figure", status=1)
    for name in "summary.md", "sea/figure.png":
        with open(norma.folder / "out" / name, "a") as file:
            file.write("mine")
    shader.write_text(RIGHT)
    norma.run("check", "sea.vert", "--images", "figure")
    assert not (norma.folder / "out/sea/fix.patch").exists()
    assert sorted(path.name for path in norma.folder.rglob("*.bak")) == ["figure.png.bak", "summary.md.bak"]


def test_two_runs_into_one_folder_are_not_silent(norma):
    for name in "a.vert", "b.vert":
        norma.write(name, RIGHT)
    norma.report("check", "a.vert")
    folder = os.open(norma.folder / "out", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert "another run of norma is writing here" in norma.run("check", "b.vert", status=2).stderr
    os.close(folder)
    assert "replaces one on 'a.vert'" in norma.run("check", "b.vert", "--images", "none").stderr
    assert not norma.run("check", "b.vert", "--images", "none").stderr


@pytest.mark.parametrize("name", ["::warning::sea", "\u00a0::error::sea", "a ##[error]b"])
@pytest.mark.parametrize("shader", [WRONG, "not a shader"], ids=["fails", "is an error"])
def test_a_name_is_no_command_to_the_runner(norma, name, shader):
    done = norma.run("check", norma.write(f"{name}.vert", shader).name, "--images", "none", status=None)
    log = done.stdout + done.stderr
    assert ".vert:" in log and not re.search(r"^\s*::|##\[", log, re.M)


def test_repair_copies_only_what_a_model_can_use(norma):
    for name in "private/note.txt", "private/key.png", "model/note.txt":
        norma.write(name, "my-secret")
    Image.new("RGB", (4, 4)).save(norma.folder / "private/stone.png")
    maps = "map_Kd ../private/note.txt\nmap_Ks ../private/key.png\nmap_Ke note.txt\nmap_Ka ../private/stone.png\n"
    norma.write("model/rock.mtl", f"newmtl stone\n{maps}")
    norma.write("model/rock.obj", f"mtllib rock.mtl\nmtllib ../private/note.txt\n{TRIANGLE}")
    done = norma.run("repair", "model/rock.obj", "-o", "mended", status=None)
    assert sorted(path.name for path in (norma.folder / "mended").iterdir()) == ["rock.mtl", "rock.obj", "stone.png"]
    assert "`note.txt` is not copied, since it is not an image" in done.stdout


def test_repair_keeps_a_copy_that_has_been_edited(norma):
    norma.write("rock.obj", TRIANGLE)
    norma.run("repair", "rock.obj", "-o", "mended")
    with open(norma.folder / "mended/rock.obj", "a") as file:
        file.write("# mine\n")
    assert "has been edited" in norma.run("repair", "rock.obj", "-o", "mended", status=2).stderr
    assert (norma.folder / "mended/rock.obj").read_text().endswith("# mine\n")
