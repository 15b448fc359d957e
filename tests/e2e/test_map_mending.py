"""The line and the patch for a misread map."""

import pytest
from captures import Capture
from mapped import DIRECTX, EGG_CRATE, MATRICES, VERTEX, with_tangents

RIGHT = """
in vec3 vNormal, vPlace; in vec4 vTangent; in vec2 vUv; uniform sampler2D map; out vec4 colour;
void main() {
    vec3 texel = texture(map, vUv).rgb * 2.0 - 1.0;
    vec3 bitangent = cross(vNormal, vTangent.xyz) * vTangent.w;
    vec3 n = normalize(mat3(vTangent.xyz, bitangent, normalize(vNormal)) * texel);
    colour = vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)));
}
"""
FRAME = "mat3(vTangent.xyz, bitangent, normalize(vNormal))"


def check(norma, fragment, *maps, args=()):
    norma.write("wall.frag", fragment)
    capture = Capture(norma)
    for number, texels in enumerate(maps):
        shaded = fragment if not number else "#define OTHER\n" + fragment
        capture.add(with_tangents("mirrored"), VERTEX % "", shaded, MATRICES, textures={"map": capture.texture(texels)})
    return capture.judge(*args)["results"][0]


@pytest.mark.parametrize(
    "right, wrong, line",
    [
        (".rgb * 2.0 - 1.0", ".rgb", 4),
        (".rgb * 2.0", ".grb * 2.0", 4),
        ("texture(map, vUv).rgb", "pow(texture(map, vUv).rgb, vec3(2.2))", 4),
        ("1.0;\n", "1.0;texel.y = -texel.y;\n", 4),
        (" * vTangent.w;", ";", 5),
        ("= cross", "= -cross", 5),
        (f"{FRAME} * texel", f"texel * {FRAME}", 6),
    ],
)
def test_the_patch_undoes_the_slip(norma, right, wrong, line):
    result = check(norma, RIGHT.replace(right, wrong), EGG_CRATE, args=["--fix"])
    assert result["fixed"] and result["suspects"][0]["line"] == line
    assert (norma.folder / "wall.frag").read_text() == RIGHT


def test_a_swizzle_that_cannot_be_patched_is_not_cancelled_in_the_frame(norma):
    right = RIGHT.replace(f"vec3 n = normalize({FRAME} *", f"mat3 frame = {FRAME};\n    vec3 n = normalize(frame *")
    norma.write("wall.frag", right.split("    vec3 n =")[0])
    capture = Capture(norma)
    ran = right.replace("* texel", "* texel.yxz")
    capture.add(with_tangents("mirrored"), VERTEX % "", ran, MATRICES, textures={"map": capture.texture(EGG_CRATE)})
    result = capture.judge()["results"][0]
    assert result["status"] == "fail" and "patch" not in result


def test_a_directx_map_gets_its_green_turned(norma):
    assert (
        "+    vec3 texel = (texture(map, vUv).rgb * 2.0 - 1.0) * vec3(1.0, -1.0, 1.0);"
        in check(norma, RIGHT, DIRECTX)["diff"]
    )


def test_no_patch_harms_another_draw_that_has_the_line(norma):
    result = check(norma, RIGHT, DIRECTX, EGG_CRATE, args=["--fix"])
    assert result["status"] == "fail" and result["suspects"] and "patch" not in result
    assert (norma.folder / "wall.frag").read_text() == RIGHT
