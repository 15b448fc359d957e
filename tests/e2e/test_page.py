"""index.html in a browser: links, Back and reload, the viewer, the overview, phones, and no scripts."""

import json
import math
import shutil

import pytest
from browsing import CHROMIUM, DRIVER, ChromiumReader
from conftest import Norma
from PIL import Image
from samples import BROKEN, FAILING, FAR_SIDE, PASSING, WAVE
from selenium.webdriver import Keys

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs Chromium and its driver")]

HOSTILE = "</script><script>alert(1)</script> <img src=x> ' & Zürich"

# Seen from above, the picture spans x from -1 to 1. A stale normal is off by atan(x), and a zero slope is right.
TROUGH = """
    image: {size: 100, antialias: 1}
    camera: {eye: [0, 0, 5], target: [0, 0, 0], up: [0, 1, 0], height: 2}
    objects:
      - shape: {type: plane, size: [2, 2], segments: 40}
        displace: {code: "vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + n * 0.5 * p.x * p.x; }"}
    variants:
      - {name: right, normals: central}
      - {name: also-right, normals: forward}
      - {name: stale, normals: original, expect: [cause == stale]}
      - {name: wrong, normals: original}
      - {name: moved, normals: central, set: {objects.0.transform.scale: 0.5}}
      - {name: flat, normals: flat, expect: nothing}
    """


@pytest.fixture(scope="module")
def browser():
    reader = ChromiumReader()
    yield reader
    reader.driver.quit()


@pytest.fixture
def reader(browser):
    yield browser
    assert browser.errors() == []


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """A report that has been moved to another folder."""
    norma = Norma(tmp_path_factory.mktemp("page"))
    norma.write("a.yaml", PASSING)
    norma.write("b #1?%é.yaml", f"title: {json.dumps(HOSTILE)}\n{FAILING}")
    norma.write("c.yaml", BROKEN)
    norma.write("trough.yaml", TROUGH)
    norma.write("far.yaml", FAR_SIDE)
    norma.run("check", ".", "--images", "figure,shaded,error,reference", status=2)
    return (norma.folder / "out").rename(norma.folder / "moved #2")


def view_of(reader):
    """What each pane is labelled with and shows, and how it is framed."""
    reader.one(".stage.right img")
    return reader.evaluate("""["left", "right"].map((side) => {
        const image = document.querySelector(`.stage.${side} img`);
        return [document.querySelector(`.menu.${side}`).value, image.src.split("/").pop(), image.style.cssText];
    })""")


def degrees_in(reader, side):
    return float(reader.one(f".readout.{side} .live").text.strip("<°"))


def heading(reader):
    return reader.one("h2 a").text


def test_back_reload_and_a_copied_link_all_give_the_same_view(reader, out):
    reader.open(out, "#trough").choose("left", "stale")
    reader.choose("right", "also-right")
    reader.press("shaded")
    reader.press("+")
    reader.drag(reader.one(".stage.left"), 40, 0)
    chosen = view_of(reader)
    assert [side[:2] for side in chosen] == [["stale", "stale.shaded.png"], ["also-right", "also-right.shaded.png"]]
    assert chosen[0][2] == chosen[1][2] and "200%" in chosen[0][2]
    link = reader.driver.current_url
    for selector in ".result > .picture a", "nav a[href='#a']":
        reader.one(selector).click()
        reader.wait(lambda: reader.driver.current_url != link)
        reader.driver.back()
        assert view_of(reader) == chosen
    reader.driver.refresh()
    assert view_of(reader) == chosen
    assert view_of(reader.open(out, link[link.index("#") :])) == chosen


def test_links_go_by_name_and_say_when_it_is_missing(reader, out):
    assert heading(reader.open(out)) == "c"
    reader.press("✗\nb #1")
    assert reader.one("h2").text == f"FAIL b #1?%é {HOSTILE}"
    reader.driver.refresh()
    assert heading(reader) == reader.one("nav [aria-current] b").text == "b #1?%é"
    assert reader.wait(lambda: reader.one(".stage.right img").get_property("naturalWidth")) == 64
    reader.open(out, "#result-2")
    assert "no result called “result-2”" in reader.one("[role=alert]").text and not reader.visible(".result")
    assert view_of(reader.open(out, "#trough?left=gone&zoom=x&view=none"))[0][0] == "right"


def test_it_opens_on_the_failure_with_a_scale_and_never_splices_two_poses(reader, out):
    assert [side[1] for side in view_of(reader.open(out, "#trough"))] == ["right.error.png", "wrong.error.png"]
    assert "tolerance 1°" in reader.one(".scale").text
    assert reader.texts("td .badge") == ["PASS", "PASS", "MEANT TO BE WRONG", "FAIL", "PASS", "NOT JUDGED"]
    assert "norma derive" in reader.texts("dd code") and "`" not in reader.one(".result").text
    reader.press("Wipe")
    assert reader.one(".stage.left").rect == reader.one(".stage.right").rect
    reader.choose("left", "moved")
    assert reader.one(".stage.left").rect != reader.one(".stage.right").rect and not reader.visible(".divider")
    reader.press("reference")
    assert view_of(reader)[1][1] == "wrong.reference.png"


def test_the_angle_under_the_pointer_follows_zoom_and_pan_and_the_picture_can_be_saved(reader, out):
    stage = reader.open(out, "#trough", height=1600).one(".stage.left")
    place = reader.point_at(stage, 0.755, 0.3)
    assert degrees_in(reader, "right") == pytest.approx(math.degrees(math.atan(0.51)), rel=0.006)
    assert degrees_in(reader, "left") < 0.02
    assert reader.evaluate("document.elementFromPoint(arguments[0].x, arguments[0].y).tagName", place) == "IMG"
    reader.send("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=-240, **place)
    reader.wait(lambda: "200%" in view_of(reader)[1][2])
    assert degrees_in(reader, "right") == pytest.approx(math.degrees(math.atan(0.51)), rel=0.006)
    reader.point_at(stage, 0.355, 0.3)
    assert degrees_in(reader, "right") == pytest.approx(math.degrees(math.atan(0.11)), rel=0.006)


@pytest.mark.parametrize("variant, degrees, margin", [("wrong", math.degrees(math.atan(0.5)), 1), ("flat", 0.7, 0.7)])
def test_the_surface_has_the_errors_of_vertices_or_of_pixels(reader, out, variant, degrees, margin):
    canvas = reader.open(out, f"#trough?right={variant}&view=3D").one(".stage.right canvas")
    radius = math.hypot(1, 1, 0.25)
    reader.point_at(canvas, 0.5 + 0.96 * 0.5 / (2 * radius))
    assert degrees_in(reader, "right") == pytest.approx(degrees, abs=margin)


def test_a_fault_on_the_far_side_opens_in_3d_which_turns_and_jumps_back_to_it(reader, out):
    canvas = reader.open(out, "#far").one(".stage.right canvas")
    results = json.loads((out / "report.json").read_text())["results"]
    worst = next(each for each in results if each["name"] == "far")["variants"][0]["vertex"]["max"]
    reader.point_at(canvas)
    assert degrees_in(reader, "right") == pytest.approx(worst, rel=0.1)
    reader.drag(canvas, 0.9 * canvas.rect["width"] / 2, 0)
    reader.drag(canvas, 0.9 * canvas.rect["width"] / 2, 0)
    reader.one(".ring.behind")
    reader.point_at(canvas)
    assert degrees_in(reader, "right") < 1
    reader.type("w")
    reader.wait(lambda: degrees_in(reader, "right") > 0.9 * worst)


def test_the_overview_filters_and_searches_by_keyboard_and_remembers_it(reader, out):
    assert reader.open(out).texts("nav li b") == ["c", "b #1?%é", "far", "trough", "a"]
    assert reader.texts("nav li small")[3] == "wrong: stale"
    reader.type("/ZURICH transpose")
    assert reader.texts("nav li b") == ["b #1?%é"] and "1 of 5" in reader.one(".count").text
    reader.type(Keys.ENTER)
    reader.driver.refresh()
    assert reader.texts("nav li b") == ["b #1?%é"]
    reader.press("Show all")
    reader.type("jj")
    assert heading(reader) == "trough"
    reader.press("pass")
    assert reader.texts("nav li b") == ["a"]
    reader.press("pass")
    reader.press("world-matrix")
    assert reader.texts("nav li b") == ["b #1?%é"]


def test_a_phone_shows_every_number_and_scrolls_over_the_pictures(reader, out):
    assert not reader.open(out, width=390, height=800, dark=True).visible(".result")
    reader.press("✗\ntrough")
    assert reader.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(15, 18, 22)"
    cells = reader.visible("td.number")
    assert len(cells) == 24 and max(cell.rect["x"] + cell.rect["width"] for cell in cells) < 390
    assert reader.evaluate("document.documentElement.scrollWidth") == 390
    reader.press("Wipe")
    start, before, top = reader.point_at(reader.one(".stage.left")), view_of(reader), reader.evaluate("scrollY")
    reader.touch((start, {"x": start["x"] + 9, "y": start["y"] - 100}))
    reader.wait(lambda: reader.evaluate("scrollY") > top)
    assert view_of(reader) == before and reader.one(".divider").get_property("value") == "50"
    reader.driver.back()
    assert len(reader.wait(lambda: reader.visible("nav li a"))) == 5


def test_without_scripts_every_verdict_and_figure_shows(reader, out):
    reader.open(out, "#trough", scripts=False)
    assert reader.texts("h2 .badge") == ["ERROR", "FAIL", "FAIL", "FAIL", "PASS"]
    assert reader.one(":target h2 a").text == "trough"
    assert [bool(each.get_property("naturalWidth")) for each in reader.visible(".picture img")] == [True] * 4


def test_a_missing_file_is_named(browser, out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy", ignore=shutil.ignore_patterns("*.js"))
    browser.open(copy, "#trough")
    browser.wait(lambda: "trough/wrong.angles.js is missing" in browser.one(".readout.right output").text)


def test_a_sweep_links_to_its_worst_value(reader, norma):
    norma.write("sea.yaml", WAVE)
    norma.run("sweep", "sea.yaml", "--vary", "height=0.1..0.2:4")
    assert reader.open(norma.folder / "out").texts("nav li b")[1] == "height = 0.1333"
    reader.press("Worst for forward: height = 0.2")
    assert heading(reader) == "height = 0.2" and reader.driver.current_url.endswith("#sea/height=0.2")


def test_an_audit_tells_warnings_from_clean_files(reader, norma):
    Image.new("RGB", (32, 32), (128, 128, 255)).save(norma.folder / "clean.png")
    Image.new("RGB", (32, 32), (128, 128, 225)).save(norma.folder / "short.png")
    norma.run("audit", "clean.png", "short.png")
    reader.open(norma.folder / "out")
    assert reader.texts("nav li a") == ["!\nshort.png\nmap-not-unit", "✓\nclean.png"]
    norma.run("audit", "clean.png", "short.png", "--strict", status=1)
    assert "fails only because of --strict" in reader.open(norma.folder / "out").one(".message").text
