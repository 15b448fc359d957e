"""The planter of `make bench-planted` gives the true errors that are known in closed form."""

import json
import os
import subprocess
import sys

import captures
import numpy as np
import pytest
from conftest import BINARY, ROOT

sys.path.insert(0, str(ROOT / "scripts" / "bench"))

from planted import attributes, deformations, faults  # noqa: E402
from planted.capture import RECORDED_POSITIONS  # noqa: E402
from planted.frame import read_draws  # noqa: E402
from planted.maps import faults as map_faults  # noqa: E402
from planted.maps.lookups import rewrite_lookups  # noqa: E402
from planted.maps.mapped import mapped_draw  # noqa: E402
from planted.maps.plan import plan as map_plan  # noqa: E402
from planted.maps.relief import shows_convention  # noqa: E402
from planted.maps.tangents import signed_tangent  # noqa: E402
from planted.mesh import face_normals, lit_mesh  # noqa: E402
from planted.patch import pick_patch  # noqa: E402
from planted.vectors import carried, degrees_between, unit  # noqa: E402

VERTEX = """in vec3 position; in vec3 normal; out vec3 vNormal;
    uniform mat4 modelViewMatrix, projectionMatrix; uniform mat3 normalMatrix;
    void main() { vNormal = normalMatrix * normal; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1); }"""
SHADE = """in vec3 vNormal; out vec4 colour;
    void shade(vec3 n, out float light) { light = max(dot(normalize(n), vec3(0.6, 0, 0.8)), 0.0); }"""
LIT = SHADE + "void main() { float light; shade(vNormal, light); colour = vec4(light); }"
UNLIT = SHADE + "void main() { float light; shade(vNormal, light); colour = vec4(1); }"


def saved(norma, shape, model_view=captures.VIEW, fragment=LIT, **more):
    capture = captures.Capture(norma, "captures/one")
    normal_matrix = np.linalg.inv(model_view[:3, :3]).T
    uniforms = {"modelViewMatrix": model_view, "projectionMatrix": captures.PROJECTION, "normalMatrix": normal_matrix}
    capture.add(shape, VERTEX, fragment, uniforms, **more)
    return norma.folder / capture.save()


def mesh_of(*args, **options):
    return lit_mesh(read_draws(saved(*args, **options))[0])


def atan(slope):
    return np.degrees(np.arctan(slope))


def test_only_a_draw_whose_colour_rests_on_the_normal_is_lit(norma):
    assert mesh_of(norma, captures.plane()).normal_output == "vNormal"
    assert mesh_of(norma, captures.plane(), fragment=UNLIT) is None
    assert mesh_of(norma, captures.plane(), fragment=f"#if 0\n{LIT}\n#else\n{UNLIT}\n#endif") is None
    assert mesh_of(norma, captures.plane(), writes_color=False) is None


def test_a_turn_is_measured_after_an_uneven_model_matrix(norma):
    mesh = mesh_of(norma, captures.sphere(), captures.VIEW @ captures.STRETCHED)
    plant = faults.stored_normals(mesh, faults.turned_normals(mesh, 20))
    matrix = mesh.draw.matrix("normalMatrix")
    stored = plant.draw.attribute("normal", len(mesh.normals))
    assert plant.error == pytest.approx(20, abs=1e-3)
    assert degrees_between(stored @ matrix.T, mesh.normals @ matrix.T) == pytest.approx(20, abs=1e-3)


def test_errors_on_a_plane(norma):
    mesh = mesh_of(norma, captures.plane(), captures.move(0, 0, -7) @ captures.turn(0, np.radians(25)))
    shear = deformations.shear(mesh, 0.5)
    assert faults.stored_normals(mesh, -mesh.normals).error == pytest.approx(180)
    assert faults.stored_normals(mesh, mesh.normals[:, [0, 2, 1]]).error == pytest.approx(90)
    assert faults.normal_matrix(mesh, np.eye(3)).error == pytest.approx(25)
    assert faults.normal_matrix(mesh, mesh.draw.matrix("normalMatrix").T).error == pytest.approx(50)
    assert faults.stored_deformation(mesh, shear, 0).error == pytest.approx(atan(0.5))
    assert faults.shader_deformation(mesh, shear, 2).error == pytest.approx(45 - atan(0.5))
    assert faults.stored_normals(mesh, mesh.normals[:, [1, 0, 2]]).error == 0
    assert faults.uneven_scale(mesh, np.array([2, 1, 1])).error == 0


def test_an_uneven_scale_is_worst_at_45_degrees(norma):
    plant = faults.uneven_scale(mesh_of(norma, captures.sphere()), np.array([1, 1, 2]))
    assert plant.errors.max() == pytest.approx(atan(2) - atan(0.5), abs=1e-3)


def test_jacobians_agree_with_the_moved_triangles(norma):
    mesh = mesh_of(norma, captures.plane(120))
    patch = pick_patch(mesh, np.random.default_rng(1))
    assert patch.inside.mean() == pytest.approx(1 / 20, abs=0.002)
    for deformation in deformations.wave(mesh, 0.5), deformations.bump(mesh, patch, 0.5):
        plant = faults.stored_deformation(mesh, deformation, 0)
        faces = face_normals(plant.draw.attribute("position", len(mesh.positions)), mesh.triangles)
        right = carried(mesh.normals, deformation.jacobians())[mesh.triangles].mean(1)
        assert plant.errors.max() == pytest.approx(atan(0.5), abs=0.1)
        assert degrees_between(faces, right).max() < 3
        assert deformations.is_resolved(mesh, deformation)


def test_a_wave_is_not_resolved_by_two_triangles(norma):
    mesh = mesh_of(norma, captures.plane(1))
    assert not deformations.is_resolved(mesh, deformations.wave(mesh, 0.5))
    assert pick_patch(mesh, np.random.default_rng(1)) is None


def test_recorded_positions_go_when_positions_change(norma):
    mesh = mesh_of(norma, captures.plane(), **{RECORDED_POSITIONS: {}})
    wave = deformations.wave(mesh, 0.5)
    assert RECORDED_POSITIONS in faults.stored_normals(mesh, -mesh.normals).draw.state
    assert RECORDED_POSITIONS not in faults.stored_deformation(mesh, wave, 0).draw.state
    assert RECORDED_POSITIONS not in faults.shader_deformation(mesh, wave, 0).draw.state


def test_octahedral_normals_come_back_within_a_degree():
    normals = unit(np.random.default_rng(1).normal(size=(500, 3)))
    assert degrees_between(attributes.unpack_octahedral(attributes.pack_octahedral(normals)), normals).max() < 1


def run_benchmark(norma, folder, *options):
    log = norma.folder / "plants.jsonl"
    command = [sys.executable, "-m", "planted", folder.parent, "--norma", BINARY, "--log", log, *options]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "scripts" / "bench")}
    printed = subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout
    return printed, [json.loads(line) for line in log.read_text().splitlines()]


def test_the_benchmark_runs_and_its_edited_shaders_are_what_it_measured(norma):
    printed, plants = run_benchmark(norma, saved(norma, captures.sphere()))
    status = {plant["kind"]: plant["status"] for plant in plants}
    assert (status["control"], status["left behind, in the shader"]) == ("pass", "fail")
    assert f"| **All** | {len(plants) - 1} |" in printed
    assert "passed 1, blamed 0" in printed


MAPPED_VERTEX = """in vec3 position; in vec3 normal; in vec2 uv; in vec4 tangent; out vec3 n, t, b; out vec2 vUv;
    uniform mat4 modelViewMatrix, projectionMatrix; uniform mat3 normalMatrix;
    void main() {
        n = normalMatrix * normal; t = normalMatrix * tangent.xyz; b = cross(n, t) * tangent.w; vUv = uv;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1);
    }"""
MAPPED = """in vec3 n, t, b; in vec2 vUv; out vec4 colour; uniform sampler2D SAMPLER; uniform vec2 normalScale;
    #define READ(map, at) texture(map, at)
    vec3 unpack(sampler2D map, vec2 at) { return READ(map, at).xyz * 2.0 - 1.0; }
    void main() {
        vec3 m = unpack(SAMPLER, vUv) * vec3(normalScale, 1.0);
        colour = vec4(max(dot(normalize(mat3(t, b, n) * m), vec3(0.6, 0.0, 0.8)), 0.0));
    }"""
ROWS, COLUMNS = np.mgrid[:64, :64]


def encoded(slope_x, slope_y):
    normals = unit(np.dstack([-slope_x, -slope_y, np.ones(ROWS.shape)]))
    return np.round(np.dstack([normals / 2 + 0.5, np.ones(ROWS.shape)]) * 255).astype("u1")


# Ridges along u, whose two faces tilt by 30 degrees in green alone.
RIDGES = encoded(0 * ROWS, np.where(ROWS % 8 < 4, 1, -1) * np.tan(np.radians(30)))
X, Y = COLUMNS * np.pi / 8, ROWS * np.pi / 8
BUMPS = encoded(0.7 * np.cos(X) * np.sin(Y), 0.7 * np.sin(X) * np.cos(Y))


def saved_with_map(norma, texels, sampler="normalMap", vertex=MAPPED_VERTEX, fragment=MAPPED, **uniforms):
    capture, (columns, indices) = captures.Capture(norma, "captures/one"), captures.plane()
    columns["tangent"] = np.tile([1, 0, 0, 1], (len(columns["uv"]), 1))
    texture = {**capture.texture(texels), "type": captures.UNSIGNED_BYTE, "data": capture.store(texels)}
    uniforms = {"normalScale": [1, 1], "normalMatrix": captures.VIEW[:3, :3], **uniforms}
    uniforms |= {"modelViewMatrix": captures.VIEW, "projectionMatrix": captures.PROJECTION}
    capture.add((columns, indices), vertex, fragment.replace("SAMPLER", sampler), uniforms, textures={sampler: texture})
    return norma.folder / capture.save()


def mapped_of(*args, **options):
    return mapped_draw(read_draws(saved_with_map(*args, **options))[0], np.random.default_rng(1))


def map_plants(mapped):
    return {planned.kind: planned.plant for planned in map_plan(mapped, np.random.default_rng(1))}


def test_a_normal_map_is_known_by_its_texels(norma):
    assert mapped_of(norma, BUMPS).map.stores_z
    assert mapped_of(norma, BUMPS, "texture7").map.sampler == "texture7"
    assert not mapped_of(norma, BUMPS * np.array([1, 1, 0, 1], "u1")).map.stores_z
    assert mapped_of(norma, BUMPS[..., [1, 1, 1, 0]]).map.x_channel == 3
    assert mapped_of(norma, BUMPS[..., [0, 0, 0, 3]], "bumpMap") is None
    assert mapped_of(norma, encoded(0 * ROWS, 0 * ROWS)) is None


def test_a_map_that_is_not_used_gets_no_plant(norma):
    assert mapped_of(norma, BUMPS, fragment=MAPPED.replace("mat3(t, b, n) * m", "n")) is None
    assert mapped_of(norma, BUMPS, normalScale=[0, 0]) is None
    assert mapped_of(norma, BUMPS, useNormalMap=[0]) is None


def test_a_series_of_maps_is_planted_together(norma):
    fragment = MAPPED.replace("D SAMPLER", "D mapX, mapY").replace("SAMPLER, vUv)", "mapX, vUv) + unpack(mapY, vUv)")
    draw = read_draws(saved_with_map(norma, BUMPS, "mapX", fragment=fragment))[0]
    draw.state["textures"]["mapY"] = dict(draw.state["textures"]["mapX"])
    plants = map_plants(mapped_draw(draw, np.random.default_rng(1)))
    assert "unpack_planted0(mapY" in plants["green reversed"].draw.shader("fragment")
    assert compiles(plants["green reversed"].draw.shader("fragment"), "frag")
    assert plants["read as sRGB"].draw.state["textures"]["mapY"]["srgb"]


def test_map_errors_on_ridges(norma):
    mapped = mapped_of(norma, RIDGES)
    plants, degrees = map_plants(mapped), pytest.approx
    assert plants["green reversed"].error == degrees(60, abs=0.5)
    assert plants["green reversed, by tangent.w"].error == degrees(60, abs=0.5)
    assert plants["red reversed"].share == plants["red reversed, by the tangent"].share == plants["control"].share == 0
    quarter_turn = np.degrees(np.arccos(0.75))
    assert plants["red and green exchanged"].error == degrees(quarter_turn, abs=0.5)
    assert map_faults.turned_uvs(mapped, 90).error == degrees(quarter_turn, abs=0.5)
    right = np.array([0, 0.5, 0.75**0.5])
    assert plants["not unpacked"].errors.min() == degrees(degrees_between(right, right + 1), abs=0.5)
    assert plants["read as sRGB"].errors.max() == degrees(degrees_between(right, [-0.572, 0.045, 0.709]), abs=0.5)
    assert plants["green reversed, a twentieth"].share == degrees(1 / 20)


def test_the_error_follows_the_strength_and_the_texels_in_use(norma):
    weak = mapped_of(norma, RIDGES, normalScale=[0.5, -0.5])
    assert map_plants(weak)["green reversed"].error == pytest.approx(2 * atan(0.5 * np.tan(np.radians(30))), abs=0.5)
    half_flat = np.where(COLUMNS[..., None] < 32, encoded(0 * ROWS, 0 * ROWS), RIDGES)
    assert map_plants(mapped_of(norma, half_flat))["green reversed"].share == pytest.approx(0.5, abs=0.02)
    flat_part = map_plants(mapped_of(norma, half_flat, normalMapTransform=np.diag([0.5, 1, 1])))
    assert flat_part["green reversed"].share == 0
    assert "green reversed, a twentieth" not in flat_part


def test_bumps_show_a_convention_and_ridges_or_a_weave_do_not(norma):
    assert shows_convention(mapped_of(norma, BUMPS))
    assert not shows_convention(mapped_of(norma, RIDGES))
    assert not shows_convention(mapped_of(norma, encoded(np.cos(X), np.cos(Y))))


def test_either_channel_may_be_named_only_where_both_were_reversed(norma):
    def causes(params):
        mapped = mapped_of(norma, BUMPS, viewProjection=captures.PROJECTION, vTangentSpaceParams=params)
        del mapped.draw.state["attributes"]["tangent"]
        return {planned.kind: planned.causes for planned in map_plan(mapped, np.random.default_rng(1))}

    assert causes([1, 1])["green reversed"] == ["green-flipped"]
    assert "tangent-sign" in causes([-1, -1])["green reversed"]


def test_tangents_are_changed_only_where_w_signs_the_bitangent(norma):
    assert signed_tangent(mapped_of(norma, BUMPS)) == "tangent"
    assert signed_tangent(mapped_of(norma, BUMPS, vertex=MAPPED_VERTEX.replace("= uv", "= position.xy"))) is None
    for unsigned in ";", "* tangent.w; b = cross(n, t);":
        assert signed_tangent(mapped_of(norma, BUMPS, vertex=MAPPED_VERTEX.replace("* tangent.w;", unsigned))) is None


def test_only_the_maps_own_lookups_are_rewritten():
    text = """#extension GL_OES_standard_derivatives : enable
        precision mediump float; uniform sampler2D map, albedo; varying vec2 uv;
        vec4 read(sampler2D map) { return texture2D(map, uv); }
        vec4 twice(float k, sampler2D any) { return k * read(any); }
        void main() { gl_FragColor = twice(2.0, map) + twice(2.0, albedo) + texture2D(map, dFdx(uv)); }"""
    changed = rewrite_lookups(text, ["map"], lambda lookup: f"{lookup.text()}.grba")
    compact = "".join(changed.split())
    assert "read(sampler2Dmap){returntexture2D(map,uv);}" in compact
    assert "read_planted0(sampler2Dmap){returntexture2D(map,uv).grba;}" in compact
    assert "twice_planted1(2.0,map)+twice(2.0,albedo)+texture2D(map,dFdx(uv)).grba;" in compact
    assert compiles(changed, "frag")


def compiles(text, stage):
    return subprocess.run(["glslangValidator", "--stdin", "-S", stage], input=text, text=True).returncode == 0


@pytest.mark.parametrize("version", ["100", "120", "300 es", "330"])
def test_planted_shaders_compile(norma, version):
    draw = read_draws(saved_with_map(norma, BUMPS))[0]
    for stage in "vertex", "fragment":
        precision = "" if version in ("120", "330") else "precision highp float;"
        text = draw.shader(stage).replace("330\n", f"{version}\n{precision}\n")
        if version in ("100", "120"):
            text = text.replace("out vec4 colour;", "").replace("colour", "gl_FragColor").replace("out ", "varying ")
            text = text.replace("in vec", "attribute vec" if stage == "vertex" else "varying vec")
            text = text.replace("texture(", "texture2D(")
        draw.set_shader(stage, text)
    plants = map_plants(mapped_draw(draw, np.random.default_rng(1)))
    assert len(plants) == 10
    for kind, plant in plants.items():
        assert compiles(plant.draw.shader("vertex"), "vert"), kind
        assert compiles(plant.draw.shader("fragment"), "frag"), kind


def test_map_faults_are_run_and_counted_apart(norma):
    folder = saved_with_map(norma, BUMPS)
    printed, plants = run_benchmark(norma, folder, "--faults", "map")
    found = {plant["kind"]: (plant["status"], plant["cause"]) for plant in plants}
    assert found["control"] == ("pass", None)
    assert found["green reversed"] == found["green reversed, by tangent.w"] == ("fail", "green-flipped")
    assert found["read as sRGB"] == ("fail", "srgb-decoded")
    assert "| read as sRGB | 1 | 1 | 1 |" in printed
    assert "mapped draws that are blamed: 0 of 1" in printed
    assert "Vertex faults" not in printed
    assert "Map faults" not in run_benchmark(norma, folder, "--faults", "vertex")[0]
