"""Scenes whose fragment shaders light with their normals, and the convention of a scene's map."""

import numpy as np
import pytest
from assets import Gltf, bumps, normal_png, sheet
from mapped import DIRECTX, EGG_CRATE, FRAGMENT, VERTEX, judge, outcome
from PIL import Image

LIGHTING = "vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)))"


def save_map(norma, texels):
    Image.fromarray(np.uint8(np.round(255 * texels[::-1, :, :3]))).save(norma.folder / "map.png")


def write_scene(norma, edit="", colour=LIGHTING, bend="", given="normal_map: map.png", shape="sphere"):
    save_map(norma, EGG_CRATE)
    norma.write("s.vert", "#version 330\n" + VERTEX % bend)
    norma.write("s.frag", "#version 330\n" + (FRAGMENT % edit).replace(LIGHTING, colour).replace("map", "normalMap"))
    return f"""
        image: {{size: 64}}
        objects:
          - shape: {shape}
            transform: {{rotate: [20, 30, 0]}}
            {given}
            shader: {{vertex: s.vert, fragment: s.frag}}
        """


@pytest.mark.parametrize("colour", [LIGHTING, "vec4(0.5 * n + 0.5, 1.0)"], ids=["lit", "written-out"])
@pytest.mark.parametrize(
    "edit, expected", [("", "pass"), ("m.y = -m.y", "green-flipped"), ("m = texel", "not-unpacked")]
)
def test_a_scene_gives_the_verdict_of_a_capture(norma, colour, edit, expected):
    [scene] = norma.measure(write_scene(norma, edit, colour, shape="plane"), status=None)
    assert outcome(scene) == outcome(judge(norma, edit)) == expected


def test_a_lit_scene_has_the_figures_of_a_capture_and_a_patch(norma):
    norma.write("scene.yaml", write_scene(norma, "m.y = -m.y", shape="plane"))
    [result] = norma.report("check", "scene.yaml", "--fix", "--images", "figure,shaded,error", status=1)["results"]
    assert result["variants"][0]["pixel"]["mean"] == pytest.approx(
        judge(norma, "m.y = -m.y")["pixel"]["mean"], rel=0.03
    )
    assert result["suspects"][0]["file"] == "s.frag" and result["suspects"][0]["was"] == "m.y = -m.y;"
    norma.run("check", "scene.yaml")


def test_the_normal_under_the_map_is_judged_too(norma):
    [variant] = norma.measure(write_scene(norma, bend="p += 0.1 * normal * sin(5.0 * p.x)"), status=1)
    assert outcome(variant) == "stale"


@pytest.mark.parametrize("edit, expected", [("", "pass"), ("m.y = -m.y", "green-flipped")])
def test_a_baked_map_is_lit_too(norma, edit, expected):
    relief = 'relief: {code: "float relief(vec2 uv) { return 0.03 * sin(12.566 * uv.x) * sin(18.85 * uv.y); }"}'
    [variant] = norma.measure(
        write_scene(norma, edit, given=relief + "\n            normal_map: {bake: 64}"), status=None
    )
    assert outcome(variant) == expected


def test_flat_shading_in_a_lit_scene(norma):
    scene = write_scene(norma, given="")
    norma.write(
        "s.frag",
        f"""#version 330
        in vec3 vPlace; out vec4 colour;
        void main() {{ vec3 n = normalize(cross(dFdx(vPlace), dFdy(vPlace))); colour = {LIGHTING}; }}""",
    )
    norma.write("scene.yaml", scene)
    [variant] = norma.variants("check", "scene.yaml", "--images", "figure,shaded,error").values()
    assert variant["pixel"]["max"] < 1


@pytest.mark.parametrize(
    "texels, declared, outcomes, warns",
    [
        (EGG_CRATE, "", ["pass", "green-flipped"], False),
        (DIRECTX, "", ["green-flipped", "pass"], True),
        (DIRECTX, ", green: down", ["pass", "green-flipped"], False),
        (DIRECTX, ", green: up", ["pass", "green-flipped"], True),
    ],
)
def test_the_texels_give_the_convention_unless_the_scene_does(norma, texels, declared, outcomes, warns):
    save_map(norma, texels)
    norma.write(
        "scene.yaml",
        f"""
        image: {{size: 64}}
        objects: [{{shape: plane, normal_map: {{file: map.png{declared}}}}}]
        variants: [{{name: plain, normals: map}}, {{name: flipped, normals: {{method: map, flip_green: true}}}}]
        """,
    )
    [result] = norma.report("check", "scene.yaml", status=1)["results"]
    assert [outcome(variant) for variant in result["variants"]] == outcomes
    assert any("DirectX" in warning for warning in result["warnings"]) == warns


@pytest.mark.parametrize("w, green, expected", [(1, 1, "pass"), (1, -1, "fail"), (-1, -1, "pass"), (-1, 1, "fail")])
def test_a_models_bitangents_may_make_up_for_its_map(norma, w, green, expected):
    flat = sheet()
    model = Gltf(
        flat.but(tangents=np.tile([1.0, 0, 0, w], (len(flat.positions), 1))), normal_png(bumps() * [1, green, 1])
    )
    norma.write("wall.gltf", model.text())
    [variant] = norma.measure("{image: {size: 64}, objects: [{shape: {type: mesh, file: wall.gltf}}]}", status=None)
    assert variant["status"] == expected


def test_a_lit_normal_sees_the_index_of_its_vertex(norma):
    scene = write_scene(norma, shape="plane")
    reversing = "vNormal = (gl_VertexID > 100 ? -1.0 : 1.0) * mat3"
    norma.write("s.vert", "#version 330\n" + (VERTEX % "").replace("vNormal = mat3", reversing))
    assert norma.measure(scene, status=1)[0]["status"] == "fail"
