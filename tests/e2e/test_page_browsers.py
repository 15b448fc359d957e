"""What a reader does with index.html, in Chromium and in Firefox alike."""

import json
import re

import pytest
from browsing import CHROMIUM, DRIVER, FIREFOX, ChromiumReader, FirefoxReader
from captures import PROJECTION, Capture, plane
from conftest import Norma
from PIL import Image
from samples import PASSING, WAVE

pytestmark = pytest.mark.slow

FOLDER = "environment_and_props/castle_exterior_high_resolution/SM_Castle_Wall_Section_Damaged_Variant_B_LOD0_v2"

# The failure's angles are far smaller than those of the variants that are meant to be wrong.
MEANT_TO_BE_WRONG = """
    image: {size: 64}
    objects:
      - shape: {type: plane, segments: 24}
        displace: {code: "vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * 0.3 * sin(3.0 * p.x); }"}
    variants:
      - {name: stale, normals: original, expect: [cause == stale]}
      - {name: failing, normals: {method: forward, step: 0.1}, expect: [vertex.max < 1]}
    """
WRONG_SIGN = """varying vec3 vNormal;
void main() {
    float slope = 0.6 * cos(3.0 * position.x);
    vNormal = normalMatrix * vec3(slope, 0.0, 1.0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, 0.2 * sin(3.0 * position.x), 1.0);
}
"""


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    if not (FIREFOX if request.param == "firefox" else CHROMIUM and DRIVER):
        pytest.skip(f"needs {request.param}")
    reader = FirefoxReader(tmp_path_factory.mktemp("profile")) if request.param == "firefox" else ChromiumReader()
    yield reader
    reader.driver.quit()


@pytest.fixture
def reader(browser):
    yield browser
    assert browser.errors() == []


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    norma = Norma(tmp_path_factory.mktemp("checked"))
    norma.write("ball.yaml", PASSING)
    norma.run("check", "ball.yaml", "--reference", "stored", "--update", "-o", "first")
    norma.run("check", "ball.yaml", "--reference", "stored", "--set", "ambient=0.6", "-o", "changed", status=1)
    norma.write("meant.yaml", MEANT_TO_BE_WRONG)
    norma.write("water.vert", WRONG_SIGN)
    norma.run("check", "meant.yaml", "water.vert", "--set", "description=" + "A long description. " * 300, status=1)
    return norma.folder


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    norma = Norma(tmp_path_factory.mktemp("swept"))
    norma.write("sea.yaml", WAVE)
    norma.run("sweep", "sea.yaml", "--vary", "height=0.1,0.2,0.2,0.15")
    return norma.folder / "out"


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    norma = Norma(tmp_path_factory.mktemp("audited"))
    norma.write(f"art/{FOLDER}/broken.glb", "junk")
    for index in range(30):
        blue = 225 if index < 4 else 255
        Image.new("RGB", (16, 16), (128, 128, blue)).save(norma.folder / f"art/{FOLDER}/wall_{index:02}_normal.png")
    norma.run("audit", "art", status=2)
    return norma.folder / "out"


def panes(reader):
    """The file that each shows, and its width."""
    reader.one(".stage.right img")
    script = "[...document.querySelectorAll('.stage img')].map((e) => [e.src.split('/').pop(), e.style.width])"
    return reader.evaluate(script)


def test_each_row_of_a_sweep_has_its_own_address_and_its_link_names_the_worst(reader, swept):
    rows = reader.open(swept).visible("nav li a")
    assert len({row.get_property("href") for row in rows}) == 4
    rows[2].click()
    reader.driver.refresh()
    assert reader.visible("nav li a").index(reader.one("nav [aria-current]")) == 2
    assert "/sea/3/" in reader.one(".stage.right img").get_property("src")
    reader.press("Worst for forward: height = 0.2")
    assert reader.driver.current_url.endswith("#sea/height=0.2")


def test_j_and_k_in_a_sweep_keep_the_zoom_and_the_pictures_in_place(reader, swept):
    reader.open(swept, "#sea/height=0.1?view=error&zoom=4&x=0.4", height=600)
    before, top = panes(reader), reader.top(".viewer")
    for key, folder in ("j", 2), ("j", 3), ("k", 2):
        reader.type(key)
        assert f"/sea/{folder}/" in reader.one(".stage.right img").get_property("src")
        assert panes(reader) == before and before[1][1] == "400%"
        assert reader.top(".viewer") == pytest.approx(top, abs=2)


def test_the_failure_is_the_worst_and_what_is_meant_to_be_wrong_is_not_the_best(reader, checked):
    reader.open(checked / "out", "#meant")
    assert [name for name, _ in panes(reader)] == ["failing.shaded.png", "failing.error.png"]
    reader.open(checked / "out", "#meant?left=stale&right=failing&view=error").press("Worst point")
    stale, failing = json.loads((checked / "out/report.json").read_text())["results"][0]["variants"]
    assert stale["vertex"]["max"] > failing["vertex"]["max"] and stale["mark"] != failing["mark"]
    centre = {axis: min(max(failing["mark"][axis], 0.125), 0.875) for axis in "xy"}
    shown = dict(re.findall(r"&([xy])=([\d.]+)", reader.driver.current_url))
    assert {axis: float(shown.get(axis, 0.5)) for axis in "xy"} == pytest.approx(centre, abs=1e-4)


def test_a_shared_link_opens_at_its_pictures_and_the_title_keeps_them(reader, checked):
    reader.open(checked / "out", "#meant?left=failing&right=stale&view=shaded&zoom=2", height=700)
    assert reader.evaluate("scrollY") > 700 and 0 <= reader.top(".viewer") < 30
    reader.press("+")
    chosen = panes(reader)
    assert chosen == [["failing.shaded.png", "400%"], ["stale.shaded.png", "400%"]]
    assert "zoom=4" in reader.one("h2 a").get_property("href")
    reader.one("h2 a").click()
    assert panes(reader) == chosen
    assert reader.open(checked / "out", "#meant", height=700).evaluate("scrollY") == 0


def test_the_surface_is_drawn_in_3d(reader, checked):
    canvas = reader.open(checked / "out", "#meant?right=stale&view=3D").one(".stage.right canvas")
    middle = "arguments[0].getContext('2d').getImageData(arguments[0].width / 2, arguments[0].height / 2, 1, 1).data[3]"
    assert reader.evaluate(middle, canvas) == 255


def test_a_row_names_the_file_and_the_line_of_its_patch(reader, checked):
    diff = json.loads((checked / "out/report.json").read_text())["results"][1]["diff"]
    (removed,) = re.findall(r"^-( .*)", diff, re.M)
    line = WRONG_SIGN.splitlines().index(removed) + 1
    assert reader.open(checked / "out").texts("nav li small")[1].endswith(f"at water.vert:{line}, with a patch")


def test_a_difference_picture_has_a_key(reader, checked):
    reader.open(checked / "changed")
    assert reader.texts(".change figcaption")[-1].endswith("difference")
    assert [text.split(",")[0] for text in reader.texts(".difference-key span")] == ["changed", "unchanged"]


def test_a_capture_with_every_draw_skipped_says_what_the_terminal_says(reader, norma):
    capture = Capture(norma)
    vertex = "in vec3 position; uniform mat4 projection; void main() { gl_Position = projection * vec4(position, 1); }"
    capture.add(plane(2), vertex, "out vec4 colour; void main() { colour = vec4(1); }", {"projection": PROJECTION})
    printed = norma.run("check", capture.save(), status=None).stdout
    report = json.loads((norma.folder / "out/report.json").read_text())
    (skipped,) = report["skipped"]
    assert skipped["reason"] in " ".join(printed.split())
    headline = reader.open(norma.folder / "out").one("h1 span").text
    assert "1 left out" in headline and headline in printed
    # Enough different reasons that a report with results would fold them away.
    report["skipped"] += [{**skipped, "reason": f"reason {index}"} for index in range(5)]
    norma.write("out/report.json", json.dumps(report))
    norma.run("merge", "out", "-o", "merged", status=None)
    assert len(reader.open(norma.folder / "merged").visible("header dd")) == 6


def test_an_audits_header_buttons_and_rows_agree(reader, audited):
    assert reader.open(audited).one("h1 span").text == "30 passed, 1 error; 4 have warnings"
    assert reader.texts(".statuses button") == ["error 1", "pass 30", "warning 4"]
    for label, count in ("error", 1), ("pass", 30), ("warning", 4):
        reader.press(label)
        assert len(reader.visible("nav li a")) == count


def test_a_long_path_leaves_the_reason_in_its_row_and_no_button_is_cut_off(reader, audited):
    reader.open(audited, width=1000, height=700)
    assert reader.texts("nav li small")[0].startswith("the model 'broken.glb' is damaged")
    assert max(row.rect["height"] for row in reader.visible("nav li b")[:2]) < 50
    kinds = reader.one(".kinds")
    reader.evaluate(
        "Array.from({length: 30}, () => arguments[0].append(arguments[0].firstChild.cloneNode(true))).length", kinds
    )
    assert kinds.get_property("scrollHeight") == kinds.get_property("clientHeight")
    assert reader.one("nav ul").rect["height"] > 150


def test_a_phone_returns_to_its_place_in_the_list(reader, audited):
    row = reader.open(audited, width=500, height=700).visible("nav li a")[22]
    reader.evaluate("arguments[0].scrollIntoView({block: 'center'})", row)
    place, address = reader.evaluate("scrollY"), row.get_property("hash")
    row.click()
    reader.press("← All results")
    assert reader.evaluate("scrollY") == pytest.approx(place, abs=1) and place > 500
    reader.open(audited, address, width=500, height=700).press("← All results")
    assert 0 < reader.top(f"nav a[href='{address}']") < reader.evaluate("innerHeight")
