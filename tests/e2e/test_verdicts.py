"""A pass means that the normal fits the surface that is drawn, and a right shader is not blamed."""

import numpy as np
import pytest
from pairs import write_pair
from PIL import Image
from rigs import skinning_shader, write_gltf, write_limb

SMALL = ("--set", "image.size=[64, 64]")
COLOUR = "varying vec3 vNormal; void main() { gl_FragColor = vec4(0.5 + 0.5 * normalize(%s), 1.0); }"
WAVE = "p.z += 0.2 * sin(3.0 * p.x);"
WAVE_NORMAL = "n = vec3(-0.6 * cos(3.0 * position.x), 0.0, 1.0);"
RIDGE = "p.z -= 0.4 * abs(p.x); n = position.x == 0.0 ? %s : vec3(0.4 * sign(position.x), 0.0, 1.0);"


def shader(body, head="", tail=""):
    return f"""
        {head}
        varying vec3 vNormal;
        void main() {{
            vec3 p = position, n = normal;
            {body}
            vNormal = normalMatrix * n;
            gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
            {tail}
        }}
    """


def judge(norma, text, *args, shape="{type: plane, segments: 32}", pose="skewed"):
    norma.write("s.vert", text)
    return norma.variants("check", "s.vert", "--shape", shape, "--poses", pose, *SMALL, *args, status=None)[pose]


def outcome(variant):
    return [variant["status"], *(cause["id"] for cause in variant["causes"])]


@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=[pytest.mark.slow] * (n >= 8)) for n in [*range(32), 45, 76, 197]]
)
def test_generated_pairs(norma, seed):
    made = write_pair(norma.folder / "pair", seed)
    assert [result["status"] for result in norma.report("check", "pair", status=1)["results"]] == ["pass", "fail"], made


def test_a_shape_that_is_not_bent_is_inconclusive_and_names_one_that_is(norma):
    sea = shader("p.y += 0.2 * sin(3.0 * p.x);")
    flat = judge(norma, sea)
    assert flat["status"] == "inconclusive" and "--shape ground" in flat["message"]
    on_ground = judge(norma, sea, shape="ground", pose="identity")
    assert outcome(on_ground) == ["fail", "stale"]
    assert on_ground["vertex"]["max"] == pytest.approx(np.degrees(np.arctan(0.6)), abs=0.01)


def test_a_mesh_that_shows_none_of_the_waves_is_no_test_of_stale_normals(norma):
    aliased = judge(norma, shader("p.z += 0.002 * sin(300.0 * p.x);"))
    assert aliased["status"] == "inconclusive" and "more segments" in aliased["message"]


def test_an_amplitude_of_zero_is_no_test_except_in_a_sweep(norma):
    sea = shader("p.z += a * sin(3.0 * p.x); n.x = -3.0 * a * cos(3.0 * p.x);", "uniform float a;")
    assert "`a` is 0" in judge(norma, sea, "-u", "a=0")["message"]
    norma.run(
        "sweep", "s.vert", "--vary", "a=0,0.2", "--shape", "plane", "--poses", "identity", *SMALL, "--images", "none"
    )


@pytest.mark.parametrize(
    ("on_ridge", "status"),
    [("vec3(0.2, 0, 1)", "pass"), ("vec3(0, 0.3, 1)", "fail"), ("vec3(0, 0, -1)", "fail"), ("vec3(0)", "fail")],
)
def test_a_normal_on_a_crease_lies_between_its_sides(norma, on_ridge, status):
    variant = judge(norma, shader(RIDGE % on_ridge))
    assert (variant["status"], bool(variant["causes"])) == (status, status == "fail")


@pytest.mark.parametrize(
    "tail",
    [
        "gl_Position.y = -gl_Position.y;",
        "gl_Position.x /= 1.7; gl_Position.xy += vec2(0.01, -0.02) * gl_Position.w;",
        "gl_Position.z = (0.2 * log2(max(1e-6, 1.0 + gl_Position.w)) - 1.0) * gl_Position.w;",
        "gl_Position.z -= 0.001;",
    ],
)
def test_clip_space_may_be_changed_after_projecting(norma, tail):
    assert judge(norma, shader(WAVE + WAVE_NORMAL, tail=tail))["vertex"]["max"] < 0.01
    assert outcome(judge(norma, shader(WAVE, tail=tail))) == ["fail", "stale"]


@pytest.mark.parametrize(("step", "status"), [(0.0625, "pass"), (0.00001, "pass"), (0.7, "fail")])
def test_detail_finer_than_the_mesh_may_be_lit_or_left_out(norma, step, status):
    head = "float h(float x) { return 0.2 * sin(2.0 * x) + 0.001 * sin(397.0 * x); }"
    slope = (
        f"(h(p.x + {step:f}) - h(p.x - {step:f})) / {2 * step:f}"
        if step > 0.001
        else "0.4 * cos(2.0 * p.x) + 0.397 * cos(397.0 * p.x)"
    )
    variant = judge(norma, shader(f"p.z = h(p.x); n.x = -({slope});", head))
    assert variant["status"] == status
    assert status == "fail" or variant["notes"]


@pytest.mark.parametrize(
    ("height", "step", "want"),
    [(0.5, 1 / 32, ["pass"]), (0.5, 1e-4, ["fail", "heights-quantised"]), (8, 1 / 32, ["fail", "heights-quantised"])],
)
def test_eight_bit_heights(norma, height, step, want):
    u, v = np.meshgrid(*[np.linspace(0, 1, 200)] * 2)
    Image.fromarray(np.round(128 + 60 / max(height / 2, 0.5) * np.sin(2 * u + v)).astype(np.uint8)).save(
        norma.folder / "h.png"
    )
    head = f"uniform sampler2D h; float H(vec2 t) {{ return {height:f} * (texture2D(h, 0.1 + 0.8 * t).r - 0.5); }}"
    body = f"vec2 e = vec2({step:f}, 0); p.z = H(uv); n = vec3(H(uv - e) - H(uv + e), H(uv - e.yx) - H(uv + e.yx), 4.0 * e.x);"
    assert outcome(judge(norma, shader(body, head), "-u", "h={image: h.png}")) == want


@pytest.mark.parametrize(("scale", "status"), [(1, "pass"), (0.5, "fail")])
def test_normals_may_smooth_over_the_facets_of_a_coarse_map(norma, scale, status):
    u, v = np.meshgrid(*[np.linspace(0, 1, 24)] * 2)
    Image.fromarray(np.round(32768 + 16000 * np.sin(6 * u) * np.cos(5 * v)).astype(np.uint16)).save(
        norma.folder / "h.png"
    )
    head = "uniform sampler2D h; float H(vec2 t) { return texture2D(h, 0.1 + 0.8 * t).r; }"
    body = f"vec2 e = vec2(0.052, 0); p.z = H(uv); n = vec3(H(uv - e) - H(uv + e), H(uv - e.yx) - H(uv + e.yx), 4.0 * e.x / {scale:f});"
    assert (
        judge(norma, shader(body, head), "-u", "h={image: h.png}", shape="{type: plane, segments: 96}")["status"]
        == status
    )


@pytest.mark.parametrize("lookup", ["texture(h, t)", "texelFetch(h, ivec2(t * 256.0), 0)"])
@pytest.mark.parametrize(("scale", "status"), [(1, "pass"), (0.5, "fail"), (2, "fail")])
def test_differences_over_a_texel_of_a_rough_map_that_is_finer_than_the_mesh(norma, lookup, scale, status):
    u, v = np.meshgrid(*[np.linspace(0, 1, 256)] * 2)
    heights = 32768 + 9000 * np.sin(6 * u) * np.cos(5 * v) + 150 * np.sin(230 * u + 170 * v)
    Image.fromarray(np.round(heights).astype(np.uint16)).save(norma.folder / "h.png")
    head = f"#version 300 es\nuniform sampler2D h; float H(vec2 t) {{ return {lookup}.r; }}"
    body = (
        "vec2 e = vec2(1.0 / 256.0, 0), t = uv * 0.97 + 0.0151; p.z = H(t);"
        f"n = vec3(H(t - e) - H(t + e), H(t - e.yx) - H(t + e.yx), 4.0 * e.x / 0.97 / {scale:f});"
    )
    assert judge(norma, shader(body, head), "-u", "h={image: h.png}")["status"] == status


@pytest.mark.parametrize("segments", [30, 128])
def test_heights_by_cell(norma, segments):
    body = f"p.z += 0.2 * sin(3.0 * floor(p.x * {segments / 2:f} + 0.5) / {segments / 2:f});"
    shape = f"{{type: plane, segments: {segments}}}"
    assert outcome(judge(norma, shader(body + WAVE_NORMAL), shape=shape)) == ["pass"]
    assert outcome(judge(norma, shader(body), shape=shape)) == ["fail", "stale"]


def test_heights_by_vertex_index(norma):
    body = "float x = float(gl_VertexID % 33) / 16.0 - 1.0; p.z += 0.2 * sin(3.0 * x);"
    right = judge(norma, shader(body + WAVE_NORMAL, "#version 300 es"))
    assert (right["status"], right["objects"][0]["reference"]) == ("pass", "mesh")
    assert outcome(judge(norma, shader(body, "#version 300 es"))) == ["fail", "stale"]


def test_stored_normals_that_do_not_fit_the_triangles_fail(norma):
    x, y = (a.ravel() for a in np.meshgrid(*[np.linspace(-1, 1, 17)] * 2))
    first = (np.arange(16)[:, None] * 17 + np.arange(16)).ravel()[:, None]
    for slope, want in ((0, ["fail", "stale"]), (-0.6, ["pass"])):
        normals = np.stack([slope * np.cos(2 * x), 0 * x, 1 + 0 * x], -1)
        attributes = {"POSITION": np.stack([x, y, 0.3 * np.sin(2 * x)], -1), "NORMAL": normals}
        write_gltf(norma.folder / "m.gltf", first + np.array([0, 1, 18, 0, 18, 17]), attributes)
        assert outcome(judge(norma, shader(""), shape="{type: mesh, file: m.gltf}")) == want


def test_instances_are_judged_together(norma):
    head, body = "attribute mat4 instanceMatrix;", "p = (instanceMatrix * vec4(p, 1.0)).xyz;"
    right = judge(norma, shader(body + "n = transpose(inverse(mat3(instanceMatrix))) * n;", head))
    assert (right["status"], right["vertex"]["count"]) == ("pass", 2 * 33 * 33)
    assert judge(norma, shader(body, head))["status"] == "fail"


class TestSkinning:
    POSED = "{type: mesh, file: limb.gltf, time: 0.9}"

    @pytest.fixture(autouse=True)
    def limb(self, norma):
        write_limb(norma.folder / "limb.gltf")

    def test_stock_skinning_passes_with_a_note_unless_strict(self, norma):
        stock = judge(norma, skinning_shader(), shape=self.POSED)
        assert stock["status"] == "pass" and f"{stock['vertex']['max']:.1f}°" in stock["notes"][0]
        assert outcome(judge(norma, skinning_shader(), "--strict", shape=self.POSED)) == ["fail", "weights-ignored"]

    @pytest.mark.parametrize("normal", ["normal + morphTargetInfluences[0] * morphNormal0", "mat3(skin) * normal"])
    def test_a_normal_that_is_not_skinned_or_not_morphed_fails(self, norma, normal):
        assert judge(norma, skinning_shader(normal), shape=self.POSED)["status"] == "fail"

    def test_a_skin_at_rest_is_no_test(self, norma):
        at_rest = judge(
            norma, skinning_shader(), "-u", "morphTargetInfluences=0", shape="{type: mesh, file: limb.gltf}"
        )
        assert at_rest["status"] == "inconclusive" and "time" in at_rest["message"]

    @pytest.mark.parametrize(
        ("text", "joint", "words"),
        [
            (skinning_shader(joints=1), 1, "the model has 2 joints"),
            (skinning_shader(), 7, "joint"),
            (skinning_shader().replace("morphTarget0", "morphTarget3"), 1, "'morphTarget3' has no value"),
            (
                skinning_shader()
                .replace("vec3 morphTarget0, ", "mat3 morphTarget0; attribute vec3 ")
                .replace("* morphTarget0", "* morphTarget0[0]"),
                1,
                "'morphTarget0' has 3 components",
            ),
        ],
    )
    def test_what_does_not_fit_is_named(self, norma, text, joint, words):
        write_limb(norma.folder / "limb.gltf", joint=joint)
        norma.write("s.vert", text)
        assert words in norma.run("check", "s.vert", "--shape", self.POSED, "--images", "none", status=2).stderr


class TestFragmentShaders:
    def judge(self, norma, body, normal="vNormal", **options):
        norma.write("s.frag", COLOUR % normal)
        return judge(norma, shader(body), "--fragment", "s.frag", **options)

    def test_a_fault_on_the_far_side_is_found(self, norma):
        variant = self.judge(norma, "if (normal.z < -0.9) n = -n;", shape="sphere", pose="identity")
        assert variant["status"] == "fail" and variant["pixel"]["max"] > 179

    @pytest.mark.parametrize("normal", ["vNormal", "gl_FrontFacing ? vNormal : -vNormal"])
    @pytest.mark.parametrize("pose", ["skewed", "mirrored"])
    def test_a_crease_a_coarse_mesh_and_a_back_face_are_no_faults(self, norma, normal, pose):
        body = RIDGE % "vec3(0, 0, 1)" + "p.z += 0.2 * sin(3.0 * p.y); n.y = -0.6 * cos(3.0 * p.y);"
        assert self.judge(norma, body, normal, shape="{type: plane, segments: 6}", pose=pose)["status"] == "pass"

    def test_a_back_face_turns_the_whole_normal(self, norma):
        half_turned = "vNormal * vec3(1.0, 1.0, gl_FrontFacing ? 1.0 : -1.0)"
        assert self.judge(norma, WAVE + WAVE_NORMAL, half_turned)["status"] == "fail"
