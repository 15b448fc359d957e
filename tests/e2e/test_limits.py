"""Past each limit, the refusal names it and needs little memory. `make bench` times the same inputs."""

import json
import os
import re
import resource

import pytest
from conftest import ROOT
from oversized import CASES, png_of_side, write_case

LIMITS = {
    name: (eval(value), counted)
    for name, value, counted in re.findall(r'X\((\w+), ([\d <]+), "(.*?)"\)', (ROOT / "src/base/limits.h").read_text())
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def test_every_limit_has_a_case_and_is_in_the_manual():
    in_test_formats, in_test_pages = {"UNPACKED_MIB", "INSTANCES"}, {"SERVED_BYTES"}
    cases = {limit for limit, _ in CASES.values()} | {"TEXTURE_MIB", "CAPTURE_BYTES"}
    assert cases == set(LIMITS) - in_test_formats - in_test_pages
    manual = (ROOT / "docs/limits.md").read_text()
    for value, counted in LIMITS.values():
        assert f"| {value:,} | {counted} |" in manual


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_refusal_names_the_limit(norma, case):
    done = norma.run("check", write_case(norma.folder, case), "--json", status=2, preexec_fn=cap_memory)
    message, value = json.loads(done.stdout)["results"][0]["message"], LIMITS[CASES[case][0]][0]
    assert re.search(rf"\b({value}|{value // 1024} KiB|{value >> 20} MiB)\b", message), message


def test_a_capture_with_too_much_data_is_refused_unread(norma):
    name = "0" * 16
    norma.write("saved/capture.json", '{"format": 1, "frames": [1]}')
    norma.write("saved/frame-1.json", json.dumps({"draws": [{"vertex": name}]}))
    os.truncate(norma.write(f"saved/data/{name}", ""), LIMITS["CAPTURE_BYTES"][0] + 1)
    assert "limit of 1024 MiB" in norma.run("check", "saved", status=2).stderr


@pytest.mark.slow
def test_the_largest_image_is_a_texture_at_8_bits_and_is_refused_at_16(norma):
    norma.write("scene.yaml", "objects: [{shape: {type: plane, segments: 2}, normal_map: map.png}]\nimage: {size: 16}")
    norma.write("map.png", png_of_side(LIMITS["IMAGE_SIDE"][0], bytes([160, 128, 251])))
    assert norma.variants("check", "scene.yaml")["default"]["pixel"]["max"] < 0.01
    norma.write("map.png", png_of_side(LIMITS["IMAGE_SIDE"][0], bytes([160, 0, 128, 0, 251, 0])))
    assert "limit of 2047 MiB" in norma.run("check", "scene.yaml", "--images", "none", status=2).stderr
