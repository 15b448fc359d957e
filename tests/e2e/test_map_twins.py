"""Slips in tangent-space lighting, in unpacking, in bump maps and on back faces, each beside its right twin."""

import numpy as np
import pytest
from captures import FRONT, RIGID, VIEW, Capture, grid, plane, turn
from mapped import (
    DIRECTX,
    EGG_CRATE,
    FRAGMENT,
    MATRICES,
    VERTEX,
    U,
    V,
    encode,
    judge,
    judge_shaders,
    outcome,
    with_tangents,
)

LIGHT = "colour = vec4(dot(n, normalize(vec3(3, 4, 5) - vPlace)));"
HEIGHTS = np.repeat((0.5 + 0.4 * np.sin(2 * U) * np.sin(3 * V))[..., None], 4, -1)


def cases(name, **values):
    """The case that is called `right` must pass, and no other may."""
    return pytest.mark.parametrize(f"{name}, passes", [(v, k == "right") for k, v in values.items()], ids=list(values))


def capture_of(norma, mesh, vertex, fragment, **uniforms):
    capture = Capture(norma)
    capture.add(mesh, vertex, fragment, {**MATRICES, **uniforms}, textures={"map": capture.texture(EGG_CRATE)})
    return capture


TANGENT_VERTEX = """in vec3 position, normal; in vec4 tangent; in vec2 uv;
    uniform mat4 projectionMatrix, viewMatrix, modelMatrix; uniform vec3 lightPos, viewPos, sun;
    out vec3 tLight, tEye, tPlace, tSun; out vec2 vUv; out mat3 toWorld;
    void main() {
        vec3 place = vec3(modelMatrix * vec4(position, 1));
        mat3 normalMatrix = mat3(modelMatrix);
        vec3 T = normalize(normalMatrix * tangent.xyz), N = normalize(normalMatrix * normal);
        toWorld = mat3(T, cross(N, T), N);
        mat3 TBN = transpose(toWorld);
        tLight = TBN * lightPos; tEye = TBN * viewPos; tPlace = TBN * place; tSun = TBN * sun; vUv = uv;
        gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(position, 1);
    }"""
TANGENT_FRAGMENT = """in vec3 tLight, tEye, tPlace, tSun; in vec2 vUv; in mat3 toWorld; uniform sampler2D map; out vec4 colour;
    void main() {
        vec3 n = normalize(texture(map, vUv).rgb * 2.0 - 1.0), l = normalize(tLight - tPlace), v = normalize(tEye - tPlace);
        colour = vec4(max(dot(l, n), 0.0) + pow(max(dot(n, normalize(l + v)), 0.0), 32.0));
    }"""


def passes_in_tangent_space(norma, edits):
    shaders = [TANGENT_VERTEX, TANGENT_FRAGMENT]
    for right, wrong in edits.items():
        assert right in "".join(shaders)
        shaders = [shader.replace(right, wrong) for shader in shaders]
    lights = {"lightPos": [3, 4, 5], "viewPos": np.linalg.inv(VIEW)[:3, 3], "sun": np.array([1, 2, 2]) / 3}
    return capture_of(norma, with_tangents("sphere"), *shaders, **lights).judge()["results"][0]["status"] == "pass"


@cases(
    "edits",
    right={},
    lamp_left={"TBN * lightPos": "lightPos"},
    eye_left={"TBN * viewPos": "viewPos"},
    eye_way_left={"TBN * viewPos": "viewPos - place", "tEye - tPlace": "tEye"},
    eye_transposed={"TBN * viewPos": "viewPos * TBN"},
    frame_in_view_space={"mat3(modelMatrix)": "mat3(viewMatrix * modelMatrix)"},
    texel_taken_to_world={
        "normalize(texture(map, vUv).rgb * 2.0 - 1.0)": "normalize(toWorld * (texture(map, vUv).rgb * 2.0 - 1.0))"
    },
)
def test_all_that_meets_a_texel_is_in_its_tangent_space(norma, edits, passes):
    assert passes_in_tangent_space(norma, edits) == passes


@cases("sun", right="TBN * sun", sun_left="sun")
def test_so_is_a_sun_on_a_curved_mesh(norma, sun, passes):
    assert passes_in_tangent_space(norma, {"tLight - tPlace": "tSun", "TBN * sun": sun}) == passes


def torus():
    def point(u, v):
        a, b = 2 * np.pi * u, 2 * np.pi * v
        ring = 1.4 + 0.5 * np.cos(b)
        return (ring * np.cos(a), ring * np.sin(a), 0.5 * np.sin(b)), (
            np.cos(b) * np.cos(a),
            np.cos(b) * np.sin(a),
            np.sin(b),
        )

    attributes, indices = grid(point, 32, 16)
    a = 2 * np.pi * attributes["uv"][:, 0]
    return {**attributes, "tangent": np.stack([-np.sin(a), np.cos(a), 0 * a, 0 * a + 1], 1)}, indices


@cases("edit", right="m.y = -m.y", one_minus_after_unpacking="m.y = 1.0 - m.y")
def test_a_lean_along_the_bitangent_does_not_cancel_round_a_sphere(norma, edit, passes):
    assert (outcome(judge(norma, edit, "sphere", DIRECTX)) == "pass") == passes


@cases(
    "edit",
    right="m.xy *= 0.5",
    strength_before_unpacking="m = vec3(0.5 * texel.xy, texel.z) * 2.0 - 1.0",
    mixed_before_unpacking="m = mix(vec3(0, 0, 1), texel, 0.5) * 2.0 - 1.0",
    wrong_bias="m = texel * 2.0 - 0.5",
)
def test_nor_does_any_lean_round_a_torus(norma, edit, passes):
    assert (outcome(judge(norma, edit, torus())) == "pass") == passes


@cases(
    "second", right="frame * soft", no_frame="soft", transposed="soft * frame", green="frame * (soft * vec3(1, -1, 1))"
)
def test_a_second_normal_from_the_same_lookup_is_judged(norma, second, passes):
    lighting = f"""mat3 frame = mat3(t, b, normalize(vNormal));
        vec3 soft = m * vec3(0.5, 0.5, 1), gloss = normalize({second}), l = normalize(vec3(3, 4, 5) - vPlace);
        colour = vec4(max(dot(n, l), 0.0) + pow(max(dot(gloss, normalize(l - normalize(vPlace))), 0.0), 32.0));"""
    assert (outcome(judge_shaders(norma, VERTEX % "", (FRAGMENT % "").replace(LIGHT, lighting))) == "pass") == passes


@cases("normal", right="mat3(t, b, normalize(vNormal)) * m", no_frame="m")
@pytest.mark.parametrize(
    "shown", ["vec4(n * 0.5 + 0.5, 1)", "vec4(mix(0.2, 1.0, n.y * 0.5 + 0.5))"], ids=["g-buffer", "hemisphere"]
)
def test_a_texel_that_stands_for_the_normal_is_not_unlit(norma, normal, shown, passes):
    fragment = (
        (FRAGMENT % "")
        .replace("m.x * t + m.y * b + m.z * normalize(vNormal)", normal)
        .replace(LIGHT, f"colour = {shown};")
    )
    capture = capture_of(norma, with_tangents("sphere"), VERTEX % "", fragment)
    capture.add(
        with_tangents("plane"), VERTEX % "", FRAGMENT % "", MATRICES, textures={"map": capture.texture(EGG_CRATE)}
    )
    capture.judge(status=0 if passes else 1)


TURNED_BEFORE_CROSS = (
    FRAGMENT % "\n    vec3 N = normalize(gl_FrontFacing ? vNormal : -vNormal);\n    b = vTangent.w * cross(N, t)"
).replace("m.z * normalize(vNormal)", "m.z * N")
TURNED_WHOLE = (FRAGMENT % "").replace(LIGHT, "if (!gl_FrontFacing) n = -n;" + LIGHT)


@cases("fragment", right=TURNED_WHOLE, turned_before_cross=TURNED_BEFORE_CROSS)
def test_leaves_that_show_their_backs_are_judged_too(norma, fragment, passes):
    leaf, indices = with_tangents("plane")
    front = {**leaf, "position": leaf["position"] - [2.1, 0, 0]}
    back = {
        **leaf,
        "position": leaf["position"] * [-1, 1, -1] + [2.1, 0, 0],
        "normal": -leaf["normal"],
        "tangent": leaf["tangent"] * [-1, 1, 1, 1],
    }
    both = (
        {name: np.concatenate([front[name], back[name]]) for name in leaf},
        np.concatenate([indices, indices + len(leaf["uv"])]),
    )
    assert (outcome(judge_shaders(norma, VERTEX % "", fragment, both)) == "pass") == passes


@pytest.mark.parametrize("angle", [0.6, 1.1, 1.6, 2.1])
def test_the_outline_of_a_coarse_open_mesh_is_not_blamed(norma, angle):
    def point(u, v):
        outward = np.sin(np.pi * (u - 0.5)), 0 * u, np.cos(np.pi * (u - 0.5))
        return (outward[0], 2 * v - 1, outward[2]), outward

    attributes, indices = grid(point, 6, 2)
    tangents = np.column_stack([np.cross([0, 1, 0], attributes["normal"]), 0 * attributes["uv"][:, 0] + 1])
    half_pipe = {**attributes, "tangent": tangents}, indices
    capture_of(norma, half_pipe, VERTEX % "", TURNED_WHOLE, modelMatrix=turn(1, angle)).judge(status=0)


def test_a_patch_for_the_back_does_not_break_the_front(norma):
    source = norma.write("leaf.frag", TURNED_BEFORE_CROSS)
    assert outcome(judge_shaders(norma, VERTEX % "", source.read_text())) == "pass"
    behind = capture_of(
        norma, with_tangents("plane"), VERTEX % "", source.read_text(), modelMatrix=RIGID @ turn(1, np.pi)
    )
    behind.judge("--fix")
    assert outcome(judge_shaders(norma, VERTEX % "", source.read_text())) == "pass"


@cases("z", right="sqrt(1.0 - dot(m.xy, m.xy))", left_at_zero="0.0")
def test_a_flat_texel_that_gives_no_normal_does_not_pass(norma, z, passes):
    assert (outcome(judge(norma, f"m.z = {z}", "sphere", EGG_CRATE * [1, 1, 0, 1])) == "pass") == passes


@cases(
    "slopes",
    right="D(e), D(e.yx)",
    same_offset_twice="D(e), D(e)",
    no_offset_along_v="D(e), D(e.yy)",
    absolute="abs(D(e)), abs(D(e.yx))",
    saturated="clamp(vec2(D(e), D(e.yx)), 0.0, 1.0)",
)
def test_a_bump_map_tilts_the_normal_every_way(norma, slopes, passes):
    macro = "\n#define D(e) (texture(map, vUv - e).r - texture(map, vUv + e).r)\n"
    edit = f"{macro} vec2 e = vec2(1.0 / 64.0, 0); m = vec3({slopes}, 0.5)"
    assert (outcome(judge(norma, edit, texels=HEIGHTS)) == "pass") == passes


@cases("xy", right="m.xy", still_packed="texel.xy")
def test_z_is_worked_out_after_unpacking(norma, xy, passes):
    edit = f"m.z = sqrt(max(1.0 - dot({xy}, {xy}), 0.0))"
    assert (outcome(judge(norma, edit, "sphere")) == "pass") == passes


@cases("ray", right="toWorld * reflect(-v, n)", left_in_tangent_space="reflect(-v, n)")
def test_a_reflection_leaves_tangent_space_before_it_reads_the_sky(norma, ray, passes):
    edits = {
        "out vec4 colour;": "uniform samplerCube sky; out vec4 colour;",
        "colour = ": f"colour = texture(sky, {ray}) + ",
    }
    assert passes_in_tangent_space(norma, edits) == passes


@cases("texel", right="m", not_unpacked="texel")
def test_a_g_buffer_s_map_is_judged_though_its_normal_is_not_unit(norma, texel, passes):
    stored = f"colour = vec4(mat3(1.5 * t, 1.5 * b, 1.5 * normalize(vNormal)) * {texel}, 1);"
    assert (
        outcome(judge_shaders(norma, VERTEX % "", (FRAGMENT % "").replace(LIGHT, stored), "sphere")) == "pass"
    ) == passes


@cases("eye", right="TBN * (viewPos - place)", left="viewPos - place")
def test_the_eye_that_meets_a_reflection_is_in_tangent_space_too(norma, eye, passes):
    edits = {"TBN * viewPos": eye, "tEye - tPlace": "tEye", "dot(n, normalize(l + v))": "dot(v, reflect(-l, n))"}
    assert passes_in_tangent_space(norma, edits) == passes


@cases("normal", right="mat3(t, b, normalize(vNormal)) * m", no_frame="m")
def test_a_texel_that_only_reads_a_matcap_is_not_unlit(norma, normal, passes):
    fragment = (FRAGMENT % "").replace(LIGHT, f"colour = texture(map, 0.5 * normalize({normal}).xy + 0.5);")
    (result,) = capture_of(norma, with_tangents("sphere"), VERTEX % "", fragment).judge()["results"]
    assert (result["status"] == "pass") == passes


@cases("green", right="0.3", flipped="-0.3")
def test_a_second_normal_that_only_reflects_the_sky_is_judged(norma, green, passes):
    gentle = f"normalize(mat3(t, b, normalize(vNormal)) * (m * vec3(0.3, {green}, 1)))"
    fragment = (FRAGMENT % "").replace(LIGHT, f"{LIGHT} colour += texture(sky, reflect(normalize(vPlace), {gentle}));")
    assert (outcome(judge_shaders(norma, VERTEX % "", "uniform samplerCube sky;" + fragment)) == "pass") == passes


@pytest.mark.parametrize("edit", ["m = vec3(vec2(texel.r - 0.5), 1)", "m = vec3(0, 0, 1) + texel.r - 0.5"])
def test_a_height_is_no_slope(norma, edit):
    variant = judge(norma, edit, texels=HEIGHTS)
    assert variant["status"] == "inconclusive" and "not their slopes" in variant["message"]


@pytest.mark.parametrize("mask", ["texel.r", "0.5 * smoothstep(0.5, 0.6, texel.r)"])
def test_but_it_may_mask_waves(norma, mask):
    assert outcome(judge(norma, f"m = vec3({mask} * sin(20.0 * vUv * 3.1416), 1)", texels=HEIGHTS)) == "pass"


@pytest.mark.parametrize("sign, expected", [(1, "pass"), (-1, "green-flipped")])
def test_a_shader_may_take_nearly_flat_texels_for_flat(norma, sign, expected):
    assert outcome(judge(norma, f"if (length(m.xy) < 0.05) m = vec3(0, 0, 1); m.y *= {sign}.0")) == expected


@cases("weights", right="pow(abs(n), vec3(4))", exchanged="pow(abs(n.yxz), vec3(4))", signed="n")
@pytest.mark.parametrize("scale", [(1, 1, 1), (3, 0.5, 0.5)], ids=["even", "stretched"])
def test_triplanar_weights_prefer_the_projection_that_the_surface_faces(norma, weights, passes, scale):
    vertex = "out vec3 vOwn, vOwnNormal;" + VERTEX % "vOwn = p; vOwnNormal = normal"
    fragment = f"""in vec3 vOwn, vOwnNormal, vPlace; uniform mat4 viewMatrix, modelMatrix; uniform sampler2D map;
        out vec4 colour;
        vec3 layer(vec2 at, vec3 n) {{ vec3 m = 2.0 * texture(map, at).xyz - 1.0; return vec3(m.xy + n.xy, m.z * n.z); }}
        void main() {{
            vec3 n = normalize(vOwnNormal), w = {weights};
            vec3 sum = w.x * layer(vOwn.zy, n.zyx).zyx + w.y * layer(vOwn.xz, n.xzy).xzy + w.z * layer(vOwn.xy, n);
            n = normalize(transpose(inverse(mat3(viewMatrix * modelMatrix))) * sum / (w.x + w.y + w.z));
            {LIGHT}
        }}"""
    capture = Capture(norma)
    uniforms = {**MATRICES, "modelMatrix": RIGID @ np.diag([*scale, 1])}
    capture.add(with_tangents("sphere"), vertex, fragment, uniforms, textures={"map": capture.texture(EGG_CRATE)})
    assert (capture.judge()["results"][0]["status"] == "pass") == passes


def test_the_few_texels_at_the_centres_of_a_quad_do_not_stand_in_for_its_slope(norma):
    attributes, indices = plane(1)
    quad = {**attributes, "tangent": np.tile([1.0, 0, 0, 1], (4, 1))}, indices
    ribs = encode(0.5 * np.cos(3 * U), 0 * U)
    assert outcome(judge(norma, shape=quad, texels=ribs)) == "pass"
    assert outcome(judge(norma, shape=quad, texels=ribs, bend="p.z += 0.2 * p.x")) == "stale"


BY_DERIVATIVES = """vec3 across = cross(dFdy(vPlace), vNormal), up = cross(vNormal, dFdx(vPlace));
    t = across * dFdx(%(at)s).x + up * dFdy(%(at)s).x; b = across * dFdx(%(at)s).y + up * dFdy(%(at)s).y;
    float longer = max(length(t), length(b)); t /= longer; b /= longer"""


def test_a_height_for_parallax_is_no_bump_map(norma):
    edit = "vec2 at = vUv + 0.2 * texture(heights, vUv).r * normalize(vPlace).xy;"
    edit += "m = (255.0 * texture(map, at).xyz - 128.0) / 127.0;"
    capture = Capture(norma)
    textures = {"map": capture.texture(EGG_CRATE), "heights": capture.texture(HEIGHTS)}
    fragment = "uniform sampler2D heights;" + FRAGMENT % (edit + BY_DERIVATIVES % {"at": "at"})
    capture.add(with_tangents("plane"), VERTEX % "", fragment, MATRICES, textures=textures)
    assert capture.judge()["results"][0]["status"] == "pass"


def test_a_frame_that_is_mirrored_only_from_behind_is_not_blamed_on_green(norma):
    edit = BY_DERIVATIVES % {"at": "vUv"} + "; b *= sign(dot(cross(t, b), vNormal)) * (gl_FrontFacing ? 1.0 : -1.0)"
    for model, expected in (RIGID, "pass"), (turn(1, 2.8), "handedness-ignored"):
        capture = Capture(norma, f"frame-{expected}")
        uniforms = {**MATRICES, "modelMatrix": model}
        capture.add(
            with_tangents("plane"), VERTEX % "", FRAGMENT % edit, uniforms, textures={"map": capture.texture(EGG_CRATE)}
        )
        assert outcome(capture.judge()["results"][0]["variants"][0]) == expected


def test_a_mirrored_mesh_that_culls_its_fronts_shows_its_outside(norma):
    capture = Capture(norma)
    uniforms = {**MATRICES, "modelMatrix": RIGID @ np.diag([-1.0, 1, 1, 1])}
    fragment = FRAGMENT % "b = -b; m.y = -m.y"
    capture.add(
        with_tangents("sphere"),
        VERTEX % "",
        fragment,
        uniforms,
        textures={"map": capture.texture(EGG_CRATE)},
        cull=FRONT,
    )
    assert "green-flipped" in [cause["id"] for cause in capture.judge()["results"][0]["variants"][0]["causes"]]


def test_lights_that_are_kept_in_a_texture_are_no_normal_map(norma):
    spot = """vec3 l = normalize(9.0 * texelFetch(map, ivec2(0, 1), 0).xyz - vPlace), axis = texelFetch(map, ivec2(0, 2), 0).xyz;
        colour = vec4(max(dot(normalize(vNormal), l), 0.0) * smoothstep(-0.9, 0.9, dot(l, normalize(axis))));"""
    fragment = (FRAGMENT % "").replace(LIGHT, spot)
    lights = np.random.default_rng(1).random((4, 4, 4))
    assert outcome(judge_shaders(norma, VERTEX % "", fragment, "sphere", lights)) == "pass"


@pytest.mark.parametrize("sign, expected", [(1, "pass"), (-1, "slope-sign")])
def test_a_height_for_parallax_may_be_a_bump_map_too(norma, sign, expected):
    edit = f"""float here = texture(heights, vUv).r, step = 1.0 / 64.0;
        m = 2.0 * texture(map, vUv + 0.02 * here * normalize(vPlace).xy).xyz - 1.0;
        m.x -= 8.0 * (texture(heights, vUv + vec2(step, 0)).r - here);
        m.y -= {sign}.0 * 8.0 * (texture(heights, vUv + vec2(0, step)).r - here)"""
    capture = Capture(norma)
    textures = {"map": capture.texture(EGG_CRATE), "heights": capture.texture(HEIGHTS)}
    fragment = "uniform sampler2D heights;" + FRAGMENT % edit
    capture.add(with_tangents("plane"), VERTEX % "", fragment, MATRICES, textures=textures)
    assert outcome(capture.judge()["results"][0]["variants"][0]) == expected


@pytest.mark.parametrize("sign, expected", [(1, "pass"), (-1, "green-flipped")])
def test_an_object_space_map_is_judged_beside_a_vertex_normal_that_lights(norma, sign, expected):
    around = np.sin(V / 2)
    normals = np.stack([around * np.cos(U), around * np.sin(U), -np.cos(V / 2), 1 + 0 * U], -1)
    light = f"""n = normalize(mat3(viewMatrix * modelMatrix) * (m * vec3(1, {sign}, 1)));
        float rim = 1.0 - max(dot(normalize(vNormal), -normalize(vPlace)), 0.0);
        colour = vec4(max(dot(n, normalize(vec3(3, 4, 5) - vPlace)), 0.0) + pow(rim, 3.0));"""
    fragment = "uniform mat4 viewMatrix, modelMatrix;" + (FRAGMENT % "").replace(LIGHT, light)
    assert outcome(judge_shaders(norma, VERTEX % "", fragment, "sphere", 0.5 * normals + 0.5)) == expected
