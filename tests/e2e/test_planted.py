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
from planted.capture import RECORDED_POSITIONS, read_draws  # noqa: E402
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


def test_the_benchmark_runs_and_its_edited_shaders_are_what_it_measured(norma):
    folder, log = saved(norma, captures.sphere()), norma.folder / "plants.jsonl"
    command = [sys.executable, "-m", "planted", folder.parent, "--norma", BINARY, "--log", log]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "scripts" / "bench")}
    printed = subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout
    plants = [json.loads(line) for line in log.read_text().splitlines()]
    status = {plant["kind"]: plant["status"] for plant in plants}
    assert (status["control"], status["left behind, in the shader"]) == ("pass", "fail")
    assert f"| **All** | {len(plants) - 1} |" in printed
    assert "passed 1, blamed 0" in printed
