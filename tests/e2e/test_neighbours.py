"""A shader file is read with the fragment shader and the script beside it, and no guess decides its verdict."""

import pytest

SMALL = ["--set", "image.size=[32,32]", "--images", "none"]
SEA = """uniform float time, height;
varying vec3 vNormal, vPlace;
void main() {
    float phase = 2.0 * position.x + time;
    vec3 p = vec3(position.x, height * sin(phase), position.z), n = vec3(%s * height * cos(phase), 1.0, 0.0);
    vPlace = (modelMatrix * vec4(p, 1.0)).xyz;
    vNormal = %s * n;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
}
"""
TO_WORLD = "transpose(inverse(mat3(modelMatrix)))"
LIT = """varying vec3 vNormal, vPlace;
void main() {
    vec3 n = normalize(%s);
    gl_FragColor = vec4(max(dot(n, normalize(cameraPosition - vPlace)), 0.0));
}
"""
STILL = """varying vec3 vNormal;
void main() {
    vNormal = normalMatrix * %s;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
"""


def check(norma, name, *flags):
    return norma.report("check", name, *SMALL, *flags, status=None)["results"][0]


@pytest.mark.parametrize("matrix, status", [(TO_WORLD, "pass"), ("normalMatrix", "fail")])
@pytest.mark.parametrize("names", [("sea.vert", "sea.frag"), ("SeaVertex.glsl", "SeaFragment.glsl")])
def test_the_lighting_says_which_space_the_normal_is_in(norma, names, matrix, status):
    norma.write(names[0], SEA % ("-2.0", matrix))
    norma.write(names[1], LIT % "vNormal")
    result = check(norma, names[0])
    assert (result["status"], result["assumed"]["fragment"]) == (status, names[1])


def test_a_stale_output_does_not_count_if_the_fragment_shader_makes_its_own_normal(norma):
    norma.write("sea.vert", SEA % ("0.0", TO_WORLD))
    norma.write("sea.frag", LIT % "cross(dFdx(vPlace), dFdy(vPlace))")
    assert check(norma, "sea.vert", "--poses", "identity")["status"] == "pass"
    assert check(norma, "sea.vert", "--poses", "identity", "--alone")["status"] == "fail"


def test_a_matrix_that_the_fragment_shader_applies_is_not_missed_in_the_vertex_shader(norma):
    norma.write("sea.vert", SEA % ("-2.0", "1.0"))
    norma.write("sea.frag", "uniform mat3 toWorld;" + LIT % "toWorld * vNormal")
    assert check(norma, "sea.vert")["status"] == "pass"


@pytest.mark.parametrize(
    "script, geometry",
    [("main.js", "%s"), ("src/world/blob.js", "%s"), ("main.js", "mergeVertices(%s)")],
    ids=["above", "in another folder", "merged"],
)
def test_the_script_gives_the_shape_and_the_values(norma, script, geometry):
    norma.write("package.json", "{}")
    norma.write(
        "shaders/blob.vert", "uniform float swell;" + (STILL % "normal").replace("(position,", "(swell * position,")
    )
    norma.write(
        script,
        f"import vertexShader from './{'../' * script.count('/')}shaders/blob.vert';"
        f"const geometry = {geometry % 'new THREE.SphereGeometry(3, 64, 64)'};"
        """
        const material = new THREE.ShaderMaterial({vertexShader, uniforms: {swell: {value: 1.25}}});
        scene.add(new THREE.Mesh(geometry, material));""",
    )
    assumed = check(norma, "shaders/blob.vert")["assumed"]
    assert assumed["script"] == script and "sphere" in assumed["shape"] and "uniforms" not in assumed


@pytest.mark.parametrize("folder", ["node_modules/demo", "dist"])
def test_a_library_or_a_build_is_not_searched_for_the_script(norma, folder):
    norma.write("package.json", "{}")
    norma.write("shaders/a.vert", STILL % "normal")
    norma.write(f"{folder}/main.js", f"import vertexShader from '../{'../' * folder.count('/')}shaders/a.vert';")
    assert "script" not in check(norma, "shaders/a.vert").get("assumed", {})


@pytest.mark.parametrize(
    "normal, status", [("normal", "pass"), ("abs(normal)", "fail"), ("(normal * vec3(1, -1, 1))", "fail")]
)
def test_a_shader_that_moves_nothing_must_be_right_on_a_round_mesh(norma, normal, status):
    norma.write("a.vert", STILL % normal)
    assert check(norma, "a.vert")["status"] == status


def test_a_sea_whose_waves_lie_in_the_world_is_kept_level(norma):
    norma.write(
        "sea.vert",
        """varying vec3 vWorldNormal;
        void main() {
            vec4 place = modelMatrix * vec4(position, 1.0);
            place.y += 0.2 * sin(2.0 * place.x);
            vWorldNormal = vec3(-0.4 * cos(2.0 * place.x), 1.0, 0.0);
            gl_Position = projectionMatrix * viewMatrix * place;
        }""",
    )
    result = check(norma, "sea.vert")
    assert result["status"] == "pass" and [variant["name"] for variant in result["variants"]] == ["identity", "level"]


def test_the_macro_that_hides_the_normal_is_named(norma):
    norma.write(
        "a.vert", (STILL % "normal").replace("    vNormal =", "#ifdef LIT\nvNormal =").replace("    gl_", "#endif\ngl_")
    )
    assert "-D LIT" in norma.run("check", "a.vert", status=2).stderr


def test_a_sweep_from_zero_guesses_once(norma):
    norma.write("sea.vert", SEA % ("-2.0", "normalMatrix"))
    report = norma.report("sweep", "sea.vert", "--vary", "height=0,0.1,0.2", "--space", "view", *SMALL, status=None)
    assert [result["status"] for result in report["results"]] == ["inconclusive", "pass", "pass"]


@pytest.mark.parametrize(
    "normal, colour, status",
    [
        ("normal", "light()", "inconclusive"),
        ("-normal", "light()", "fail"),
        ("-normal", "light(dFdx(p))", "inconclusive"),
    ],
)
def test_a_fragment_shader_that_cannot_be_run_may_hold_the_fault(norma, normal, colour, status):
    norma.write("a.vert", STILL % normal)
    norma.write("a.frag", f"void main() {{ gl_FragColor = {colour}; }}")
    result = check(norma, "a.vert")
    assert result["status"] == status
    assert status == "fail" or "a.frag could not be run" in result["variants"][0]["message"]


def test_a_fragment_shader_that_is_commented_out_holds_no_fault(norma):
    norma.write("a.vert", STILL % "normal")
    norma.write("a.frag", "// void main() {}\n")
    assert check(norma, "a.vert")["status"] == "pass"


@pytest.mark.parametrize("normal, status", [("vNormal", "pass"), ("vNormal.xzy", "fail")])
def test_a_fragment_shader_is_judged_without_the_chunks_that_only_change_its_colour(norma, normal, status):
    norma.write("sea.vert", SEA % ("-2.0", TO_WORLD))
    lit = (LIT % normal).replace("0.0));\n", "0.0) / PI);\n#include <tonemapping_fragment>\n")
    norma.write("sea.frag", "#include <common>\n" + lit)
    assert check(norma, "sea.vert", "--poses", "identity")["status"] == status


def test_the_only_two_shaders_of_a_page_are_a_pair(norma):
    tags = [SEA % ("-2.0", TO_WORLD), LIT % "vNormal.xzy"]
    norma.write("a.html", "".join(f'<script type="x-shader" id="s{i}">{tag}</script>' for i, tag in enumerate(tags)))
    assert check(norma, "a.html", "--poses", "identity")["status"] == "fail"


def test_a_ground_that_fails_only_when_it_is_turned_is_inconclusive(norma):
    norma.write("sea.vert", SEA % ("-2.0", "mat3(modelViewMatrix)"))
    assert check(norma, "sea.vert")["status"] == "inconclusive"
    assert check(norma, "sea.vert", "--poses", "identity,skewed")["status"] == "fail"


def test_a_ripple_with_no_normal_at_its_centre_is_inconclusive(norma):
    text = STILL % "vec3(-0.4 * cos(4.0 * r) * position.xy / r, 1.0)"
    text = text.replace("    vNormal =", "float r = length(position.xy); vNormal =")
    norma.write("a.vert", text.replace("(position,", "(position.xy, 0.1 * sin(4.0 * r),"))
    assert "129" in check(norma, "a.vert")["variants"][0]["message"]


def test_a_right_normal_that_the_fragment_shader_reverses_is_not_blamed(norma):
    norma.write("sea.vert", SEA % ("-2.0", TO_WORLD))
    norma.write("sea.frag", LIT % "reflect(vNormal, normalize(vNormal))")
    assert check(norma, "sea.vert", "--poses", "identity")["status"] == "inconclusive"


def test_a_normal_that_is_lit_in_object_space_does_not_lose_its_matrix(norma):
    norma.write("sea.vert", (SEA % ("-2.0", TO_WORLD)).replace("(modelMatrix * vec4(p, 1.0)).xyz", "p"))
    norma.write("sea.frag", (LIT % "vNormal").replace("cameraPosition", "vec3(3, 4, 5)"))
    result = check(norma, "sea.vert", "--shape", "ground")
    assert result["status"] == "fail" and "patch" not in result and "object space" in result["notes"][-1]


@pytest.mark.parametrize("normal, status", [("gl_Normal", "pass"), ("-gl_Normal", "fail")])
@pytest.mark.parametrize(
    "light", ["n.z", "dot(n, normalize(gl_LightSource[0].position.xyz)) * gl_FrontMaterial.diffuse"]
)
def test_the_fixed_function_s_lighting_is_followed(norma, light, normal, status):
    norma.write(
        "a.vert",
        f"""void main() {{
            vec3 n = normalize(gl_NormalMatrix * {normal});
            gl_FrontColor = vec4({light});
            gl_Position = ftransform();
        }}""",
    )
    norma.write("a.frag", "void main() { gl_FragColor = gl_Color; }")
    assert check(norma, "a.vert", "--poses", "skewed")["status"] == status


def test_a_normal_matrix_that_both_stages_apply_fails(norma):
    norma.write(
        "a.vert",
        """#version 120
        varying vec3 vN, vL;
        void main() {
            vN = gl_NormalMatrix * gl_Normal;
            vL = vec3(5, 5, 0) - (gl_ModelViewMatrix * gl_Vertex).xyz;
            gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
        }""",
    )
    fragment = (
        "#version 120\nvarying vec3 vN, vL; void main() { gl_FragColor = vec4(dot(normalize(%s), normalize(vL))); }"
    )
    norma.write("a.frag", fragment % "vN")
    assert check(norma, "a.vert")["status"] == "pass"
    norma.write("a.frag", fragment % "gl_NormalMatrix * vN")
    assert check(norma, "a.vert")["status"] == "fail"
    bumped = fragment % "gl_NormalMatrix * (vN + 0.1 * texture2D(bumps, vL.xy).xyz)"
    norma.write("a.frag", bumped.replace("varying", "uniform sampler2D bumps; varying"))
    assert "+            vN = gl_Normal;" in check(norma, "a.vert")["diff"]


RIPPLED = "normalize(vNormal) + 0.06 * vec3(sin(40.0 * vPlace.x), 0.0, sin(30.0 * vPlace.z))"


def test_a_fault_under_a_fragment_shader_s_detail_is_patched_in_the_vertex_shader(norma):
    norma.write("sea.vert", SEA % ("2.0", TO_WORLD))
    norma.write("sea.frag", LIT % RIPPLED)
    result = check(norma, "sea.vert", "--poses", "identity", "--fix")
    assert result["status"] == "fail" and result["fixed"] and "sea.frag lights with is made" in result["notes"][-1]
    assert check(norma, "sea.vert", "--poses", "identity")["status"] == "pass"


def test_no_patch_of_a_vertex_shader_leaves_its_pair_failing(norma):
    norma.write("sea.vert", SEA % ("2.0", TO_WORLD))
    norma.write("sea.frag", LIT % f"({RIPPLED}) * vec3(3.0, 1.0, 3.0)")
    result = check(norma, "sea.vert", "--poses", "identity")
    assert result["status"] == "fail" and "patch" not in result


def test_no_patch_of_a_pair_builds_in_the_size_of_a_guessed_plane(norma):
    norma.write("sea.vert", (SEA % ("0.0", TO_WORLD)).replace("2.0 * position.x", "9.0 * uv.x * uv.y"))
    norma.write("sea.frag", LIT % RIPPLED)
    result = check(norma, "sea.vert", "--fragment", "sea.frag", "--normal", "auto", "--poses", "identity")
    assert result["status"] == "fail" and "patch" not in result and "Give --shape" in " ".join(result["notes"])


@pytest.mark.parametrize("slope, status", [("-2.0", "inconclusive"), ("2.0", "fail")])
def test_a_normal_that_meets_a_fixed_lamp_is_not_taken_to_view_space(norma, slope, status):
    norma.write("sea.vert", SEA % (slope, "1.0"))
    norma.write("sea.frag", (LIT % "vNormal").replace("cameraPosition - vPlace", "vec3(1.0, 2.0, 3.0)"))
    result = check(norma, "sea.vert")
    assert result["status"] == status and "--space world" in result["command"]
    assert status != "fail" or "normalMatrix" not in result["diff"]


@pytest.mark.parametrize("flags", [[], ["--fragment", "a.frag"]], ids=["found", "named"])
def test_detail_does_not_hide_an_attribute_that_moves_only_the_vertices(norma, flags):
    lifted = (SEA % ("-2.0", TO_WORLD)).replace("vPlace =", "p *= 1.0 + lift; vPlace =")
    norma.write("a.vert", "attribute float lift;" + lifted)
    norma.write("a.frag", LIT % RIPPLED)
    result = check(norma, "a.vert", "--poses", "identity", *flags)
    assert result["status"] == "inconclusive" and "`lift`" in result["variants"][0]["message"]


def test_a_uniform_that_is_named_like_a_key_does_not_give_the_shape(norma):
    norma.write("sea.vert", SEA.replace("height", "shapeMix") % ("-2.0", "normalMatrix"))
    assert check(norma, "sea.vert", "--set", "objects.0.uniforms.shapeMix=0.2")["status"] == "pass"


@pytest.mark.parametrize("sign, status", [("-2.0", "pass"), ("2.0", "fail")])
def test_an_installed_chunk_leaves_the_lights_on(norma, sign, status):
    norma.write("node_modules/three/src/renderers/shaders/ShaderChunk/two.glsl.js", "export default `#define TWO 2.0`;")
    norma.write("sea.vert", SEA % ("-2.0", TO_WORLD))
    lit = LIT % f"vNormal * vec3(-{sign} / TWO, 1.0, 1.0)".replace("--", "")
    norma.write(
        "sea.frag",
        "#include <two>\n" + lit.replace("gl_FragColor =", "for (int i = 0; i < NUM_DIR_LIGHTS; i++) gl_FragColor ="),
    )
    assert check(norma, "sea.vert")["status"] == status


@pytest.mark.parametrize("sign, status", [("-2.0", "pass"), ("2.0", "fail")])
def test_a_map_that_is_not_known_leaves_the_normal_of_its_frame_to_judge(norma, sign, status):
    frame = "frame = mat3(mat3(modelMatrix) * vec3(n.y, -n.x, 0.0), modelMatrix[2].xyz, normalize(vNormal)); vUv = uv; gl_Position ="
    declared = "varying mat3 frame; varying vec2 vUv; uniform sampler2D map;"
    norma.write("sea.vert", declared + (SEA % (sign, TO_WORLD)).replace("gl_Position =", frame))
    norma.write("sea.frag", declared + LIT % "frame * (2.0 * texture2D(map, vUv).xyz - 1.0)")
    result = check(norma, "sea.vert")
    assert result["status"] == status and any("`map`, and is not judged" in note for note in result["notes"])


@pytest.mark.parametrize("alias", ["@/shaders", "@shaders"])
@pytest.mark.parametrize("flat, status", [("flatShading: true", "inconclusive"), ("flatShading: false", "fail")])
def test_a_material_with_flat_shading_needs_no_normal(norma, alias, flat, status):
    norma.write("package.json", "{}")
    norma.write(
        "src/shaders/kelp.vert", "void main() { csm_Position = position + vec3(0, 0, 0.2 * sin(3.0 * position.x)); }"
    )
    norma.write(
        "src/world/kelp.js", f'import vertexShader from "{alias}/kelp.vert"; new Material({{ vertexShader, {flat} }});'
    )
    result = check(norma, "src/shaders/kelp.vert")
    assert (result["status"], result["assumed"]["script"]) == (status, "src/world/kelp.js")


def test_a_clock_in_milliseconds_is_run_until_something_bends(norma):
    bent = "vec4(position + vec3(0.0, 0.0, 0.1 * sin(position.y * time / 5000.0)), 1.0)"
    norma.write("grass.vert", "uniform float time;" + (STILL % "normal").replace("vec4(position, 1.0)", bent))
    assert check(norma, "grass.vert")["status"] == "fail"


@pytest.mark.parametrize("sign, status", [("-", "pass"), ("", "fail")])
def test_matrices_may_be_picked_from_arrays_by_the_draw(norma, sign, status):
    norma.write(
        "sea.vert",
        f"""#version 460
        layout(location = 0) in vec3 position; layout(location = 0) out vec3 viewNormal;
        layout(set = 0, binding = 0) uniform Scene {{ mat4 projection[2], modelView[8]; }};
        void main() {{
            mat4 toView = modelView[gl_BaseInstance + gl_DrawID];
            viewNormal = transpose(inverse(mat3(toView))) * vec3({sign}0.4 * cos(2.0 * position.x), 1.0, 0.0);
            gl_Position = projection[0] * toView * vec4(position.x, 0.2 * sin(2.0 * position.x), position.z, 1.0);
        }}""",
    )
    assert check(norma, "sea.vert")["status"] == status
