"""The ways of mapping a normal other than a plain tangent-space map: each right one passes, and its wrong twin fails."""

import numpy as np
import pytest
from captures import plane
from mapped import DIRECTX, EGG_CRATE, FRAGMENT, VERTEX, U, V, encode, judge, judge_shaders, outcome

TWINS = pytest.mark.parametrize("sign", [1, -1], ids=["right", "wrong"])
HEIGHTS = np.repeat((0.5 + 0.4 * np.sin(2 * U) * np.sin(3 * V))[..., None], 4, -1)


def expected(sign, cause="green-flipped"):
    return "pass" if sign > 0 else cause


@TWINS
@pytest.mark.parametrize(
    "texels, read",
    [
        (EGG_CRATE * [1, 1, 0, 1], "texture(map, vUv).rg"),
        (EGG_CRATE[..., [3, 1, 1, 0]], "texture(map, vUv).ag"),
        (EGG_CRATE[..., [0, 0, 0, 1]], "texture(map, vUv).ra"),
        (np.dstack([EGG_CRATE[..., :2], HEIGHTS[..., :2] ** 2]), "texture(map, vUv).rg"),
        (EGG_CRATE, "texelFetch(map, ivec2(vUv * 64.0) & 63, 0).rg"),
        (EGG_CRATE, "texture(map, (floor(vUv * 64.0) + 0.5) / 64.0).rg"),
        (EGG_CRATE, "texture(map, fract(9.0 * vUv)).rg"),
        (EGG_CRATE, "texture(map, vUv + 0.02 * texture(map, vUv).b * normalize(vPlace).xy).rg"),
    ],
    ids=["two-channels", "x-in-alpha", "y-in-alpha", "data-in-blue", "fetch", "snapped", "wrapped", "parallax"],
)
def test_however_x_and_y_are_stored_or_read(norma, sign, texels, read):
    edit = f"m.xy = vec2(1, {sign}) * (2.0 * {read} - 1.0); m.z = sqrt(1.0 - dot(m.xy, m.xy))"
    assert outcome(judge(norma, edit, "sphere", texels)) == expected(sign)


@TWINS
def test_rows_that_are_fetched_from_the_top(norma, sign):
    edit = f"ivec2 at = ivec2(vUv * 63.9); m = vec3(1, {-sign}, 1) * (2.0 * texelFetch(map, ivec2(at.x, 63 - at.y), 0).xyz - 1.0)"
    assert outcome(judge(norma, edit)) == expected(sign)


@TWINS
@pytest.mark.parametrize("shape", ["plane", "sphere", "mirrored"])
@pytest.mark.parametrize(
    "edit",
    [
        "vec2 e = vec2(1.0 / 64.0, 0); m = vec3(H(vUv - e) - H(vUv + e), SIGN * (H(vUv - e.yx) - H(vUv + e.yx)), 0.5)",
        "ivec2 at = ivec2(vUv * 62.0); m = vec3(F(at) - F(at + ivec2(1, 0)), SIGN * (F(at) - F(at + ivec2(0, 1))), 0.2)",
        """vec3 x = dFdx(vPlace), y = dFdy(vPlace), r = cross(y, vNormal), s = cross(vNormal, x);
           vec3 slope = 0.1 * (dFdx(H(vUv)) * r + SIGN * dFdy(H(vUv)) * s) / dot(x, r);
           m = vec3(-dot(slope, t), -dot(slope, b), 1)""",
    ],
    ids=["differences", "fetched", "screen-derivatives"],
)
def test_bump_maps(norma, sign, shape, edit):
    macros = f"\n#define H(at) texture(map, at).r\n#define F(at) texelFetch(map, at, 0).r\n#define SIGN {sign}.0\n"
    status = judge(norma, macros + edit, shape, HEIGHTS)["status"]
    assert status == expected(sign, "fail")


def test_a_bump_map_with_one_slope_backwards_is_named(norma):
    edit = """vec2 e = vec2(1.0 / 64.0, 0); float h = texel.r;
        m = vec3(h - texture(map, vUv + e).r, texture(map, vUv + e.yx).r - h, 0.2)"""
    assert outcome(judge(norma, edit, texels=HEIGHTS)) == "slope-sign"


OBJECT_SPACE = """in vec3 vPlace; in vec2 vUv; uniform mat4 viewMatrix, modelMatrix; uniform sampler2D map;
    out vec4 colour;
    void main() {
        vec3 texel = texture(map, vUv).xyz, m = 2.0 * texel - 1.0;
        %s;
        vec3 n = normalize(mat3(viewMatrix * modelMatrix) * m);
        colour = vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)));
    }"""


@pytest.mark.parametrize(
    "edit, cause",
    [
        ("", "pass"),
        ("m.y = -m.y", "green-flipped"),
        ("m = m.xzy", "axes-swapped"),
        ("m = texel", "not-unpacked"),
        ("m = 2.0 * pow(texel, vec3(2.2)) - 1.0", "srgb-decoded"),
        ("m.xy = mat2(0.97, 0.24, -0.24, 0.97) * m.xy", "unknown"),
    ],
)
def test_object_space_maps(norma, edit, cause):
    ring = np.sin(V / 2)
    normals = np.stack([ring * np.cos(U), ring * np.sin(U), -np.cos(V / 2)], -1) + 0.3 * (
        EGG_CRATE[..., [0, 1, 0]] - 0.5
    )
    texels = np.dstack([0.5 + 0.5 * normals / np.linalg.norm(normals, axis=-1, keepdims=True), np.ones_like(U)])
    assert outcome(judge_shaders(norma, VERTEX % "", OBJECT_SPACE % edit, "sphere", texels)) == cause


@TWINS
def test_a_terrain_whose_map_has_its_slopes(norma, sign):
    attributes, indices = plane(48)
    u, v = 2 * np.pi * attributes["uv"].T
    attributes["position"][:, 2] = 0.3 * np.sin(u) + 0.2 * np.sin(2 * v)
    texels = encode(0.3 * np.pi / 2 * np.cos(U), 0.2 * np.pi * np.cos(2 * V))
    vertex = (VERTEX % "").replace("vNormal = mat3(modelView) * normal", "vNormal = vec3(0)")
    mesh = {name: attributes[name] for name in ("position", "uv")}, indices
    assert outcome(judge_shaders(norma, vertex, OBJECT_SPACE % f"m.y *= {sign}.0", mesh, texels)) == expected(sign)


@TWINS
def test_triplanar(norma, sign):
    vertex = (VERTEX % "vOwn = p").replace("out vec2", "out vec3 vOwn; out vec2")
    fragment = f"""in vec3 vOwn, vNormal, vPlace; uniform mat4 viewMatrix, modelMatrix; uniform sampler2D map; out vec4 colour;
        vec2 tilt(vec2 at) {{ return 2.0 * texture(map, at).xy - 1.0; }}
        void main() {{
            mat3 toView = mat3(viewMatrix * modelMatrix);
            vec3 w = pow(abs(vNormal * toView), vec3(4));
            vec3 sum = w.x * vec3(0, tilt(vOwn.zy)).xzy + w.y * vec3(0, tilt(vOwn.xz)).yxz * vec3(1, 1, {sign}) + w.z * vec3(tilt(vOwn.xy), 0);
            vec3 n = normalize(normalize(vNormal) + toView * sum / (w.x + w.y + w.z));
            colour = vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)));
        }}"""
    assert outcome(judge_shaders(norma, vertex, fragment, "sphere")) == expected(sign)


IN_TANGENT_SPACE = {
    "rows": "vLight = (vec3(3, 4, 5) - vPlace) * frame",
    "transpose": "vLight = normalize(transpose(frame) * (vec3(3, 4, 5) - vPlace))",
    "dots": "vec3 way = vec3(3, 4, 5) - vPlace; vLight = vec3(dot(way, frame[0]), dot(frame[1], way), dot(way, frame[2]))",
    "sun": "vLight = transpose(frame) * vec3(0, 1, 1)",
}


def judge_in_tangent_space(norma, light, shape, signs="1, 1, 1"):
    frame = "mat3 frame = mat3(vTangent.xyz, vTangent.w * cross(vNormal, vTangent.xyz), vNormal)"
    vertex = (
        (VERTEX % "")
        .replace("gl_Position", f"{frame}; {light}; gl_Position")
        .replace("out vec2", "out vec3 vLight; out vec2")
    )
    fragment = f"""in vec3 vLight; in vec2 vUv; uniform sampler2D map; out vec4 colour;
        void main() {{ colour = vec4(dot(normalize(vec3({signs}) * (2.0 * texture(map, vUv).xyz - 1.0)), normalize(vLight))); }}"""
    return outcome(judge_shaders(norma, vertex, fragment, shape))


@pytest.mark.parametrize("shape", ["plane", "sphere"])
@pytest.mark.parametrize("light", IN_TANGENT_SPACE)
def test_lighting_in_tangent_space(norma, light, shape):
    assert judge_in_tangent_space(norma, IN_TANGENT_SPACE[light], shape) == "pass"
    assert judge_in_tangent_space(norma, IN_TANGENT_SPACE[light], shape, "1, -1, 1") == "green-flipped"


@pytest.mark.parametrize("shape", ["plane", "sphere"])
def test_lights_need_the_transposed_frame(norma, shape):
    assert judge_in_tangent_space(norma, "vLight = frame * (vec3(3, 4, 5) - vPlace)", shape) == "tbn-transposed"


@pytest.mark.parametrize(
    "added, cause", [("0.3 * sin(40.0 * vUv.y)", "pass"), ("-0.6 * cos(3.0 * (4.0 * vUv.x - 2.0))", "fail")]
)
def test_a_slope_may_not_be_added_in_both_stages(norma, added, cause):
    vertex = (VERTEX % "p.z = 0.2 * sin(3.0 * p.x)").replace("* normal;", "* vec3(-0.6 * cos(3.0 * p.x), 0, 1);")
    assert judge_shaders(norma, vertex, FRAGMENT % f"m = vec3({added}, 0, 1)")["status"] == cause


@pytest.mark.parametrize("at_vertices, status", [("vNormal", "pass"), ("mat3(modelView) * normal", "fail")])
def test_a_draw_that_is_lit_at_both_stages_has_both_normals_judged(norma, at_vertices, status):
    vertex = (VERTEX % "p.z = 0.2 * sin(3.0 * p.x)").replace("* normal;", "* vec3(-0.6 * cos(3.0 * p.x), 0, 1);")
    diffuse = f"vDiffuse = dot(normalize({at_vertices}), normalize(vec3(3, 4, 5) - vPlace));"
    vertex = vertex.replace("gl_Position", diffuse + "gl_Position").replace("out vec2", "out float vDiffuse; out vec2")
    fragment = (
        (FRAGMENT % "").replace("vec4(dot", "vec4(vDiffuse + dot").replace("in vec2", "in float vDiffuse; in vec2")
    )
    assert judge_shaders(norma, vertex, fragment)["status"] == status


BESIDE_THE_NORMAL = """
in vec3 vNormal, vPlace; in vec4 vTangent; in vec2 vUv; uniform sampler2D map; out vec4 colour;
void main() {
    vec3 n = normalize(vNormal), t = normalize(vTangent.xyz), m = 2.0 * texture(map, vUv).xyz - 1.0;
    vec3 mapped = normalize(mat3(t, cross(n, t), n) * %s), l = normalize(vec3(3, 4, 5) - vPlace);
    colour = vec4(dot(n, l) + dot(mapped, l) * dot(normalize(cross(n, mapped)), l));
}
"""


def test_an_anisotropy_map_turns_a_tangent_and_no_normal(norma):
    directions = np.stack([0.5 + 0.5 * np.cos(U), 0.5 + 0.5 * np.sin(U), 0 * U + 1, 0 * U + 1], -1)
    assert (
        outcome(judge_shaders(norma, VERTEX % "", BESIDE_THE_NORMAL % "vec3(m.xy, 0)", "sphere", directions)) == "pass"
    )


def test_a_normal_map_that_is_laid_into_the_surface_is_no_anisotropy_map(norma):
    ribs = encode(0.5 * np.cos(2 * U), 0 * U)
    assert judge_shaders(norma, VERTEX % "", BESIDE_THE_NORMAL % "m.xzy", "sphere", ribs)["status"] == "fail"


def test_a_normal_that_steep_texels_make_nan_fails(norma):
    edit = "m.xy *= %s; m.z = sqrt(1.0 - dot(m.xy, m.xy))"
    assert [outcome(judge(norma, edit % strength)) for strength in ("1.5", "2.5")] == ["pass", "not-finite"]


@pytest.mark.parametrize(
    "use", ["m.xy *= texelFetch(table, 0).xy", "t *= texelFetch(table, 1).x", "m.y *= float(texelFetch(signs, 0).x)"]
)
def test_a_normal_that_rests_on_a_texture_buffer_is_inconclusive(norma, use):
    variant = judge_shaders(
        norma, VERTEX % "", "uniform samplerBuffer table; uniform isamplerBuffer signs;" + FRAGMENT % use
    )
    assert variant["status"] == "inconclusive" and "texture buffer" in variant["message"]


@pytest.mark.parametrize("layer, status", [(0, "pass"), (1, "green-flipped"), (2, "inconclusive"), (3, "pass")])
def test_of_an_array_only_the_layer_that_is_read_counts(norma, layer, status):
    fragment = (FRAGMENT % "").replace("sampler2D", "sampler2DArray").replace("map, vUv", f"map, vec3(vUv, {layer})")
    layers = np.concatenate([EGG_CRATE, DIRECTX, np.full_like(EGG_CRATE, 0.3), EGG_CRATE])
    as_array = {"target": 0x8C1A, "height": len(EGG_CRATE), "layers": 4}
    variant = judge_shaders(norma, VERTEX % "", fragment, texels=layers, texture=lambda whole: whole | as_array)
    assert outcome(variant) == status
