"""No guessed value, clock or size passes a wrong shader, fails a right one, or gets built into a patch."""

import re

import pytest

SMALL = ["--set", "image.size=[32,32]"]
PLANE = "new THREE.PlaneGeometry(4, 4, 128, 128)"
LIT = """varying vec3 vNormal;
void main() { gl_FragColor = vec4(max(dot(normalize(vNormal%s), normalize(vec3(0.5, 1.0, 0.3))), 0.0)); }
"""
WAVES = "uniform float uAmp, uFreq, uTime;"
HILLS = WAVES + " float h(vec2 q) { return uAmp * sin(uFreq * q.x + uTime) * cos(uFreq * q.y); }"
DIFFERENCES = """p.z += h(p.xy); vec2 e = vec2(%s, 0.0);
    n = vec3(h(p.xy - e) - h(p.xy + e), h(p.xy - e.yx) - h(p.xy + e.yx), 2.0 * e.x);"""


def three(body, declarations=""):
    return f"""{declarations}
varying vec3 vNormal;
void main() {{
    vec3 p = position, n = normal;
    {body}
    vNormal = normalMatrix * n;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
}}
"""


def check(norma, source, *flags):
    if source:
        norma.write("a.vert", source)
    return norma.report("check", "a.vert", *SMALL, *flags, status=None)["results"][0]


def beside(norma, values, more="", geometry=PLANE, fragment=LIT % ""):
    uniforms = ", ".join(f"{name}: {{value: {value}}}" for name, value in values.items())
    norma.write("package.json", "{}")
    norma.write("a.frag", fragment)
    norma.write(
        "main.js",
        f"""import vertexShader from './a.vert'; import fragmentShader from './a.frag';
        const geometry = {geometry};
        const material = new THREE.ShaderMaterial({{vertexShader, fragmentShader, uniforms: {{{uniforms}}}}});
        scene.add(new THREE.Mesh(geometry, material)); {more}""",
    )


def worst(norma, *flags):
    return check(norma, None, "--poses", "identity", *flags)["variants"][0]["vertex"]["max"]


LONG = {
    "swell": (
        WAVES + " uniform float uSwell;",
        """p.z += uAmp * sin(uFreq * p.x + uTime) + uSwell * sin(0.5 * uFreq * p.y);
    n.x = -uAmp * uFreq * cos(uFreq * p.x + uTime);""",
        "n.y = -0.5 * uSwell * uFreq * cos(0.5 * uFreq * p.y);",
    ),
    "gerstner": (
        "uniform float amplitude, wavelength, time, steepness;",
        """float k = 6.2832 / wavelength, f = k * p.x - time;
    p.x += steepness * cos(f); p.y += amplitude * sin(f); n = vec3(-amplitude * k * cos(f), 1.0, 0.0);""",
        "n.y -= steepness * k * sin(f);",
    ),
}


@pytest.mark.parametrize("name", LONG)
def test_long_waves_do_not_hide_a_missing_term(norma, name):
    declarations, body, term = LONG[name]
    assert check(norma, three(body + term, declarations))["status"] == "pass"
    assert check(norma, three(body, declarations))["status"] != "pass"


@pytest.mark.parametrize("has_script", [False, True])
def test_long_waves_do_not_pass_a_step_of_one(norma, has_script):
    if has_script:
        beside(
            norma,
            {"uAmp": 0.2, "uFreq": 3, "uTime": 0},
            "material.uniforms.uFreq.value = params.f; material.uniforms.uAmp.value = params.a;",
            "new THREE.PlaneGeometry(params.size, params.size, 128, 128)",
        )
    assert check(norma, three(DIFFERENCES % "0.01", HILLS))["status"] == "pass"
    assert check(norma, three(DIFFERENCES % "1.0", HILLS))["status"] != "pass"


@pytest.mark.parametrize("where", ["output", "detail", "fragment"])
def test_a_pair_is_not_judged_only_at_time_zero(norma, where):
    normal = "vec3(-uAmp * uFreq * cos(uFreq * p.x%s), 0.0, 1.0)"
    moving, statuses = "p.z += uAmp * sin(uFreq * p.x + uTime);", []
    for clock in (" + uTime", ""):
        vertex = three(moving + f"n = {normal % clock};", WAVES)
        fragment = LIT % (" + vec3(0.03 * sin(gl_FragCoord.x), 0.0, 0.0)" if where == "detail" else "")
        if where == "fragment":
            vertex = f"""{WAVES} varying vec3 p, vView;
            void main() {{
                p = position; {moving} vView = (modelViewMatrix * vec4(p, 1.0)).xyz;
                gl_Position = projectionMatrix * vec4(vView, 1.0);
            }}"""
            fragment = f"""{WAVES} uniform mat3 normalMatrix; varying vec3 p, vView;
            void main() {{
                vec3 n = normalize(normalMatrix * {normal % clock});
                gl_FragColor = vec4(max(dot(n, normalize(-vView)), 0.0));
            }}"""
        beside(norma, {"uAmp": 0.2, "uFreq": 3, "uTime": 0}, "material.uniforms.uTime.value = t;", fragment=fragment)
        statuses.append(check(norma, vertex)["status"])
    assert statuses == ["pass", "inconclusive" if where == "detail" else "fail"]


@pytest.mark.parametrize(
    "change",
    [
        "material.uniforms.uFreq.value = params.f;",
        "gui.add(material.uniforms.uFreq, 'value', 0, 10);",
        "gsap.to(material.uniforms.uFreq, {value: 5});",
    ],
)
def test_a_uniform_on_a_slider_is_varied(norma, change):
    beside(norma, {"uAmp": 0.3, "uFreq": 1, "uTime": 0}, change)
    body = "p.z += uAmp * sin(uFreq * p.x + uTime); n.x = -uAmp * %s cos(uFreq * p.x + uTime);"
    assert [check(norma, three(body % factor, WAVES))["status"] for factor in ("uFreq *", "")] == ["pass", "fail"]


@pytest.mark.parametrize("name", ["uSize", "uEps"])
def test_an_assigned_uniform_that_only_the_normal_reads_keeps_its_value(norma, name):
    body = {
        "uSize": "p.z += uAmp * sin(6.0 * uv.x + uTime); n.x = -6.0 * uAmp * cos(6.0 * uv.x + uTime) / uSize;",
        "uEps": DIFFERENCES % "uEps",
    }[name]
    source = three(body, f"uniform float {name};" + HILLS)
    values = {"uAmp": 0.2, "uFreq": 3, "uTime": 0, "uSize": 4, "uEps": 0.01}
    beside(norma, values)
    assert check(norma, source)["status"] == "pass"
    beside(norma, values, f"material.uniforms.{name}.value = params.{name};")
    result = check(norma, source)
    assert result["status"] == "pass", result.get("diff")


@pytest.mark.parametrize("width", [3, 400])
def test_a_right_normal_by_uv_does_not_fail_on_a_guessed_size(norma, width):
    body = "p.z += uAmp * sin(6.0 * uv.x + uTime); n.x = -6.0 * uAmp * cos(6.0 * uv.x + uTime) / WIDTH;"
    source = three(body, f"{WAVES}\nconst float WIDTH = {width}.0;")
    assert check(norma, source, "--shape", f"{{type: plane, size: {width}}}")["status"] == "pass"
    result = check(norma, source)
    assert result["status"] != "fail", result.get("diff")


def test_a_scaled_geometry_is_not_taken_at_its_first_size(norma):
    beside(norma, {"uAmp": 0.2, "uTime": 0}, "geometry.scale(10, 10, 1);", "new THREE.PlaneGeometry(1, 1, 128, 128)")
    body = "p.z += uAmp * sin(6.0 * uv.x + uTime); n.x = -6.0 * uAmp * cos(6.0 * uv.x + uTime) / %s;"
    right, wrong = (check(norma, three(body % width, WAVES))["status"] for width in ("10.0", "1.0"))
    assert (right != "fail", wrong != "pass") == (True, True)


def test_a_patch_of_a_gerstner_wave_holds_at_other_values(norma):
    source = """#version 330 core
in vec3 aPos; in vec3 aNormal; in vec2 aTexCoord;
uniform mat4 model, view, projection;
uniform float time, amplitude, wavelength, steepness; uniform vec2 direction;
out vec3 Normal;
void main() {
    vec3 p = aPos;
    float k = 6.2832 / wavelength, f = k * dot(direction, p.xz) - time;
    p.xz += steepness * amplitude * direction * cos(f);
    p.y += amplitude * sin(f);
    vec3 n = vec3(0, 1, 0);
    n.xz = -direction * k * amplitude * cos(f);
    Normal = mat3(transpose(inverse(model))) * n;
    gl_Position = projection * view * model * vec4(p, 1.0);
}
"""
    sea = ["--shape", "{type: plane, facing: y, size: 60}", "-u", "amplitude=1.5", "-u", "wavelength=30"]
    sea += ["-u", "steepness=0.5"]
    norma.write("a.vert", source)
    before = worst(norma, *sea)
    diff = check(norma, None, "--fix").get("diff")
    assert worst(norma, *sea) <= before, diff


FLOODED = "float y = 0.3 * sin(2.0 * p.x); n = vec3(-0.6 * cos(2.0 * p.x), 1, 0); p.y = max(y, waterLevel);"


def test_a_terrain_with_a_water_level_is_not_judged_on_a_sphere(norma):
    source = three(FLOODED + "if (y < waterLevel) n = vec3(0, 1, 0);", "uniform float waterLevel;")
    assert check(norma, source, "-u", "waterLevel=0.05")["status"] == "pass"
    assert check(norma, source)["status"] == "pass"


def test_a_patch_of_a_terrain_with_a_water_level_does_no_harm(norma):
    land = ["--shape", "ground", "-u", "waterLevel=-0.2"]
    norma.write("a.vert", three(FLOODED, "uniform float waterLevel;"))
    before = worst(norma, *land)
    diff = check(norma, None, "--fix").get("diff")
    assert worst(norma, *land) <= before, diff


@pytest.mark.parametrize(("sign", "status"), [("-", "pass"), ("", "fail")])
def test_a_grid_of_two_coordinates_is_a_ground(norma, sign, status):
    source = f"""#version 330
in vec2 pos; uniform mat4 viewProj; uniform float time; out vec3 normal;
void main() {{
    normal = normalize(vec3({sign}0.6 * cos(3.0 * pos.x + time), 1.0, 0.0));
    gl_Position = viewProj * vec4(pos.x, 0.2 * sin(3.0 * pos.x + time), pos.y, 1.0);
}}"""
    assert check(norma, source)["status"] == status


def test_long_waves_do_not_hide_a_mask(norma):
    body = (DIFFERENCES % "0.05").replace("+= h(p.xy)", "+= h(p.xy) * (1.0 - pow(0.0002, uFadeStart))")
    assert check(norma, three(body, "uniform float uFadeStart;" + HILLS))["status"] != "pass"


def test_a_ripple_s_centre_need_not_be_the_plane_s(norma):
    body = """vec2 way = p.xy - 0.5; float r = length(way);
        p.z += 0.1 * cos(5.0 * r); n.xy = 0.5 * sin(5.0 * r) * way / r;"""
    assert check(norma, three(body))["status"] == "inconclusive"


def test_a_patch_does_not_bring_a_dead_normal_attribute_to_life(norma):
    beside(norma, {"uAmp": 0.2, "uFreq": 3, "uTime": 0}, "geometry.deleteAttribute('normal');")
    body = "p.z += uAmp * sin(uFreq * p.x) * cos(uFreq * p.y);"
    source = three(body, WAVES).replace("n = normal;", "n = vec3(0, 0, 1);\n    vec3 unused = normal;")
    added = [line for line in check(norma, source)["diff"].splitlines() if line.startswith("+")]
    assert not re.search(r"\bnormal\b", " ".join(added))


def test_a_patch_does_not_build_a_plane_into_what_suits_any_shape(norma):
    source = """#version 330
in vec3 aPosition; uniform mat4 uModel, uViewProjection; out vec3 vNormal;
void main() {
    vec3 p = aPosition + 0.1 * sin(3.0 * aPosition.x + 2.0 * aPosition.z + aPosition.y) * vec3(0.2, 0.1, 1.0);
    vNormal = transpose(inverse(mat3(uModel))) * vec3(0.0, 0.0, 1.0);
    gl_Position = uViewProjection * uModel * vec4(p, 1.0);
}"""
    result = check(norma, source)
    assert result["status"] == "fail" and "patch" not in result


def test_a_patch_does_not_turn_up_a_normal_that_the_lighting_wants_down(norma):
    norma.write(
        "a.frag",
        """varying vec3 vNormal, vPlace;
        void main() { gl_FragColor = vec4(clamp(dot(normalize(vPlace), normalize(vNormal)), 0.0, 1.0)); }""",
    )
    body = "p.z += 0.2 * sin(3.0 * p.x); n = vec3(-0.6 * cos(3.0 * p.x), 0.0, -1.0); vPlace = (modelViewMatrix * vec4(p, 1.0)).xyz;"
    result = check(norma, three(body, "varying vec3 vPlace;"))
    assert result["status"] == "fail" and "patch" not in result and "Reverse both" in result["notes"][-1]


SPIN = "p.xy = mat2(cos(%(a)s), sin(%(a)s), -sin(%(a)s), cos(%(a)s)) * p.xy;"
SWAY = "p.x += 0.2 * p.y * p.y * sin(uTime); n.y -= %s 0.4 * p.y;"
RIPPLE = "p.z += uAmp * sin(uFreq * p.x); n = vec3(-uAmp * %s cos(uFreq * p.x), 0.0, 1.0);"


def desktop(body, declarations=""):
    inputs = "in vec3 position, normal; uniform mat4 projectionMatrix, modelViewMatrix; uniform mat3 normalMatrix;"
    return "#version 430\n" + three(body, inputs + declarations).replace("varying", "out")


def test_the_first_instance_does_not_stand_for_the_others(norma):
    spin = SPIN % {"a": "float(gl_InstanceID)"}
    assert check(norma, desktop(spin + spin.replace("p.xy", "n.xy")))["status"] == "pass"
    assert check(norma, desktop(spin))["status"] == "inconclusive"


def test_a_count_is_tried_at_one(norma):
    assert check(norma, three("if (waves == 1) p.y += 0.3 * sin(3.0 * p.x);", "uniform int waves;"))["status"] == "fail"


def test_a_storage_buffer_is_never_read_as_zeros(norma):
    buffer = "layout(std430, binding = 0) buffer Angles { float angles[]; };"
    assert check(norma, desktop(SPIN % {"a": "angles[angles.length() - 1]"}, buffer))["status"] == "fail"
    written = check(norma, desktop("p.z += angles[gl_VertexID]; angles[0] = 1.0;", buffer))
    assert written["status"] == "error"


def test_the_position_is_not_taken_for_the_normal_of_a_guessed_sphere(norma):
    check(norma, three(SPIN % {"a": "uTime"}, "uniform float uTime;"), "--fix")
    assert check(norma, None, "--shape", "torus")["status"] == "pass"


@pytest.mark.parametrize("geometry", [None, "new THREE.ConeGeometry(1, 2, 32, 32)"])
def test_a_sway_of_the_meshs_normal_must_hold_on_a_solid(norma, geometry):
    if geometry:
        beside(norma, {"uTime": 0}, geometry=geometry)
    assert check(norma, three(SWAY % "n.x * sin(uTime) *", "uniform float uTime;"))["status"] == "pass"
    assert check(norma, three(SWAY % "sin(uTime) *", "uniform float uTime;"))["status"] == "inconclusive"
    check(norma, three(SWAY % "n.x *", "uniform float uTime;"), "--fix")
    assert check(norma, None, "--shape", "sphere")["status"] == "pass"


@pytest.mark.parametrize("slope, status", [(0.6, "pass"), (1.2, "fail")])
def test_a_cylinder_is_the_scripts(norma, slope, status):
    beside(norma, {}, geometry="new THREE.CylinderGeometry(0.5, 0.5, 3, 64, 64)")
    result = check(norma, three(f"p.xz *= 1.0 + 0.2 * sin(6.0 * p.y); n.y -= {slope} * cos(6.0 * p.y);"))
    assert (result["status"], result["assumed"]["shape"]) == (status, "{type: cylinder, radius: 0.5, size: 3}")


@pytest.mark.parametrize(
    "more",
    [
        "const {uFreq} = material.uniforms; uFreq.value = 4;",
        "const sea = <waveMaterial uFreq={4} />;",
        "new THREE.ShaderMaterial({vertexShader, uniforms: {uFreq: {value: 4}}});",
    ],
)
def test_a_stated_one_hides_no_factor_if_the_script_has_other_values(norma, more):
    beside(norma, {"uAmp": 0.3, "uFreq": 1}, more)
    assert check(norma, three(RIPPLE % "uFreq *", WAVES))["status"] == "pass"
    assert check(norma, three(RIPPLE % "", WAVES))["status"] == "fail"


@pytest.mark.parametrize("start", ["true", "false"])
def test_a_switch_on_a_checkbox_is_tried_both_ways(norma, start):
    beside(norma, {"uStorm": start}, "gui.add(material.uniforms.uStorm, 'value');")
    source = f"#define uFreq (uStorm == {start} ? 2.0 : 5.0)\n#define uAmp 0.2\nuniform bool uStorm;"
    assert check(norma, three(RIPPLE % "uFreq *", source))["status"] == "pass"
    assert check(norma, three(RIPPLE % "2.0 *", source))["status"] == "fail"


def test_no_patch_is_right_only_on_steep_slopes(norma):
    sway = "p.x += 36.8 * p.y * p.y * sin(time + 1.53); n.y -= n.x * 73.6 * p.y * sin(time);"
    result = check(norma, three(sway, "uniform float time;"), "-u", "time=1.62", "--shape", "{type: plane, facing: x}")
    assert result["status"] == "fail" and "sin(sin(" not in result.get("diff", "")


def test_a_patch_for_a_cylinder_holds_on_its_caps(norma):
    beside(norma, {}, geometry="new THREE.CylinderGeometry(0.5, 0.5, 3, 64, 64)")
    check(norma, three("p += 0.1 * sin(6.0 * p.y + p.x) * normal;"), "--fix")
    assert check(norma, None)["status"] == "pass"
    assert check(norma, None, "--shape", "ground")["status"] == "pass"


@pytest.mark.parametrize("change", [".translate(0, 2, 0)", ".applyMatrix4(up)"])
def test_a_cylinder_that_is_moved_is_not_taken_to_be_centred(norma, change):
    beside(norma, {}, f"geometry{change};", "new THREE.CylinderGeometry(0.5, 0.5, 2, 64, 64)")
    assert check(norma, three("float above = max(p.y - 0.9, 0.0); p.x += above * above;"))["status"] != "pass"


@pytest.mark.parametrize(
    "more",
    [
        "console.log(material.uniforms.uFreq.value);",
        "new THREE.ShaderMaterial({vertexShader: other, uniforms: {uFreq: {value: 4}}});",
    ],
)
def test_a_value_that_never_changes_may_be_written_out(norma, more):
    beside(norma, {"uAmp": 0.3, "uFreq": 2}, more)
    assert check(norma, three(RIPPLE % "2.0 *", WAVES))["status"] == "pass"


@pytest.mark.parametrize("w, status", [(0, "pass"), (1, "fail")])
def test_a_normal_is_no_point_under_an_instances_matrix(norma, w, status):
    body = f"p = (instance * vec4(p, 1.0)).xyz; n = (instance * vec4(n, {w}.0)).xyz;"
    assert check(norma, three(body, "uniform mat4 instance;"))["status"] == status


def test_invented_rows_and_morphs_blame_nobody(norma):
    rows = "mat4 m = mat4(row0, row1, row2, row3); p = (m * vec4(p, 1)).xyz; n = mat3(m) * n;"
    assert check(norma, desktop(rows, "in vec4 row0, row1, row2, row3;"))["status"] == "inconclusive"
    morph = "p += offsets[2 * gl_VertexID].xyz; n += offsets[2 * gl_VertexID + 1].xyz;"
    buffer = "layout(std430, binding = 0) readonly buffer Morph { vec4 offsets[]; };"
    assert check(norma, desktop(morph, buffer))["status"] == "inconclusive"


def test_a_specialisation_constant_that_is_off_is_tried_and_may_be_given(norma):
    source = """#version 450
        layout(constant_id = 0) const bool WAVES = false;
        layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;
        layout(push_constant) uniform Frame { mat4 projection, modelView, normalMatrix; };
        layout(location = 0) out vec3 vNormal;
        void main() {
            vNormal = mat3(normalMatrix) * normal;
            gl_Position = projection * modelView * vec4(position + vec3(0, 0, WAVES ? sin(position.x) : 0.0), 1);
        }"""
    statuses = [check(norma, source, *flags)["status"] for flags in ([], ["-D", "WAVES"], ["-D", "WAVES=false"])]
    assert statuses == ["inconclusive", "fail", "pass"]


def test_a_normal_for_a_moved_cylinder_is_not_blamed_on_a_sphere(norma):
    beside(norma, {}, "geometry.translate(0, 1, 0);", "new THREE.CylinderGeometry(0.5, 0.5, 2, 64, 64)")
    assert check(norma, three("p.xz *= 1.0 + 0.2 * sin(6.0 * p.y); n.y -= 0.6 * cos(6.0 * p.y);"))["status"] != "fail"


@pytest.mark.parametrize("where", ["initialiser", "key", "other-file"])
def test_a_stated_one_that_may_be_changed_hides_no_factor(norma, where):
    shader = three
    declarations = WAVES
    if where == "initialiser":
        shader, declarations = desktop, "uniform float uAmp = 0.3, uFreq = 1.0, uTime;"
    else:
        beside(norma, {"uAmp": 0.3, "uFreq": 1}, "material.uniforms[key].value = 4;" if where == "key" else "")
    if where == "other-file":
        norma.write("gui.js", "gui.add(material.uniforms.uFreq, 'value');")
    assert check(norma, shader(RIPPLE % "uFreq *", declarations))["status"] == "pass"
    result = check(norma, shader(RIPPLE % "", declarations))
    assert result["status"] == "inconclusive" and "`uFreq`" in result["variants"][0]["message"]
    assert check(norma, None, "-u", "uFreq=1")["status"] == "pass"


BRANCHES = {
    "macro": ("\n#ifdef RIPPLES\n%s\n#endif\n", "-D RIPPLES"),
    "numbered-macro": ("\n#if STYLE == 2\n%s\n#endif\n", "-D STYLE=2"),
    "integer": ("if (mode == 7) { %s }", "`mode` = 7"),
    "float": ("if (style == 5.0) { %s }", "`style` = 5"),
    "far-away": ("if (length(p.xy) > 20.0) { %s }", "a shape of size"),
}


@pytest.mark.parametrize("name", BRANCHES)
def test_a_fault_in_a_branch_that_the_guesses_miss(norma, name):
    branch, setting = BRANCHES[name]
    waves = "p.z += 0.2 * sin(2.0 * p.x); n.x -= 0.4 * cos(2.0 * p.x);"
    ripples = "p.z += 0.1 * sin(5.0 * p.y); n.y %s 0.5 * cos(5.0 * p.y);"
    declarations = "uniform int mode; uniform float style;"
    assert check(norma, desktop(waves + branch % (ripples % "-="), declarations))["status"] == "pass"
    result = check(norma, desktop(waves + branch % (ripples % "+="), declarations))
    assert result["status"] == "inconclusive" and setting in result["variants"][0]["message"]


def test_a_ceiling_that_the_guessed_waves_do_not_reach(norma):
    body = "float h = uAmp * sin(2.0 * p.x); p.z += min(h, 3.0); n.x -= %s 2.0 * uAmp * cos(2.0 * p.x);"
    assert check(norma, desktop(body % "step(h, 3.0) *", WAVES))["status"] == "pass"
    assert check(norma, desktop(body % "", WAVES))["status"] == "inconclusive"


@pytest.mark.parametrize("macro, has_script", [("DEPTH_ONLY", False), ("PLAIN", True)])
def test_a_macro_that_lights_nothing_or_that_no_script_defines_is_not_tried(norma, macro, has_script):
    if has_script:
        beside(norma, {})
    body = f"p.z += 0.2 * sin(2.0 * p.x);\n#ifndef {macro}\nn.x -= 0.4 * cos(2.0 * p.x);\n#endif\n"
    assert check(norma, three(body))["status"] == "pass"


def test_more_octaves_than_the_step_suits_are_no_other_branch(norma):
    octaves = """uniform int octaves;
    float h(vec2 q) {
        float sum = 0.0, k = 1.0;
        for (int i = 0; i < 10; i++, k *= 2.0) { if (i >= octaves) break; sum += 0.1 / k * sin(k * (q.x + q.y)); }
        return sum;
    }"""
    assert check(norma, three(DIFFERENCES % "0.01", octaves))["status"] == "pass"


def test_a_branch_is_tried_on_the_shape_that_it_suits(norma):
    body = "if (mode == 7) { p.y += 0.2 * sin(2.0 * p.x); n = vec3(-0.4 * cos(2.0 * p.x), 1, 0); }"
    assert check(norma, desktop(body, "uniform int mode;"))["status"] == "pass"


@pytest.mark.parametrize(
    "slope, status",
    [
        ("k * cos(k * q.x), mode == 7 ? 3.0 * cos(3.0 * q.y) : 0.0", "pass"),
        ("k * cos(k * q.x), 0", "inconclusive"),
        ("cos(k * q.x), mode == 7 ? 3.0 * cos(3.0 * q.y) : 0.0", "inconclusive"),
    ],
    ids=["right", "lacks-a-branch", "lacks-a-factor"],
)
@pytest.mark.parametrize("branch", ["mode == 7", "mode > 6"])
def test_a_fragment_shaders_normal_is_tried_at_other_values_too(norma, slope, status, branch):
    head = "uniform float k; uniform int mode; varying vec2 q;"
    light = f"""{head} uniform mat3 normalMatrix; void main() {{
        vec3 n = normalize(normalMatrix * vec3(-0.2 * vec2({slope}), 1));
        gl_FragColor = vec4(max(dot(n, vec3(0.6, 0, 0.8)), 0.0));
    }}"""
    beside(norma, {"k": 1}, "material.uniforms[key].value = 4;", fragment=light)
    body = "q = p.xy; p.z += 0.2 * sin(k * p.x); if (mode == 7) p.z += 0.2 * sin(3.0 * p.y);"
    assert check(norma, three(body.replace("mode == 7", branch), head))["status"] == status


@pytest.mark.parametrize("mask, status", [("step(abs(q.x), 3.0)", "pass"), ("1.0", "inconclusive")])
def test_a_fragment_shaders_normal_is_tried_on_a_larger_shape(norma, mask, status):
    light = f"""varying vec2 q; uniform mat3 normalMatrix; void main() {{
        vec3 n = normalize(normalMatrix * vec3(-0.4 * cos(2.0 * q.x) * {mask}, 0, 1));
        gl_FragColor = vec4(max(dot(n, vec3(0.6, 0, 0.8)), 0.0));
    }}"""
    norma.write("a.frag", light)
    body = "q = p.xy; p.z += 0.2 * sin(2.0 * clamp(p.x, -3.0, 3.0));"
    assert check(norma, three(body, "varying vec2 q;"))["status"] == status
