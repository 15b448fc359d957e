"""`norma audit` on small faults in small meshes, and on right normals that resemble them."""

import numpy as np
import pytest
from assets import Gltf, Mesh, ball, box, grid, sheet, unit
from bakes import funnel
from test_audit_models import audit, found


def plain(mesh):
    return mesh.but(uvs=None, tangents=None)


def turned(mesh, degrees, where):
    aside = unit(np.cross([2, 3, 6], mesh.normals))
    normals = np.cos(np.radians(degrees)) * mesh.normals + np.sin(np.radians(degrees)) * aside
    return mesh.but(normals=np.where(where[:, None], normals, mesh.normals))


def nearest(mesh, point, count):
    distances = np.linalg.norm(mesh.positions - point, axis=1)
    return distances <= np.sort(distances)[count - 1]


def lathe(profile, rows, around=24):
    """With exact normals. `profile` gives the radius and the height at v."""
    u, v, triangles = grid(around, rows)
    (radius, height), (out, up) = profile(v), np.subtract(profile(v + 1e-6), profile(v - 1e-6))
    sine, cosine = np.sin(2 * np.pi * u), np.cos(2 * np.pi * u)
    positions = np.stack([radius * sine, height, radius * cosine], axis=1).round(12)
    return Mesh(positions, triangles, unit(np.stack([up * sine, -out, up * cosine], axis=1)))


def torus(around, across):
    return lathe(lambda v: (1 + 0.3 * np.cos(2 * np.pi * v), 0.3 * np.sin(2 * np.pi * v)), across, around)


def hill(segments, radius, height):
    mesh = plain(sheet(segments))
    offsets = (mesh.positions - [0.5, 0.4, 0]) / radius
    heights = height * np.exp(-(offsets**2).sum(axis=1))
    return mesh.but(
        positions=mesh.positions + np.outer(heights, [0, 0, 1]),
        normals=unit(2 * heights[:, None] * offsets / radius + [0, 0, 1]),
    )


def bumpy(mesh, height):
    x, y, z = mesh.positions.T
    return mesh.but(
        positions=mesh.positions * (1 + height * np.sin(4 * x) * np.sin(5 * y + 1) * np.cos(3 * z))[:, None]
    )


def cut_out_of(mesh, keeps):
    return mesh.but(triangles=mesh.triangles[keeps(mesh.positions[mesh.triangles].mean(axis=1))])


def exchanged(mesh, vertices):
    normals = mesh.normals.copy()
    normals[vertices] = normals[vertices][:, ::-1]
    return mesh.but(normals=normals)


def button():
    """Flat-shaded, with a bevel that is little wider than the four decimals that its positions are then rounded to."""
    radii, heights = [0.021, 0.021, 0.02085], [0, 0.004, 0.00405]
    mesh = lathe(lambda v: (np.interp(2 * v, range(3), radii), np.interp(2 * v, range(3), heights)), 2, 64).flat()
    return mesh.but(positions=mesh.positions.round(4))


def step(v):
    """A wall whose ring of vertices at an inflection has normals far outside their faces."""
    return 1 + 0.5 * v - 0.08 * np.tanh(15 * (v - 0.5)), v


TUBE, CONE = funnel(48, 1, 0, 0), funnel(24, 1, 0.24, 0.24)
COARSE, SHEET = plain(ball(10, 7)), plain(sheet(9))
ROUGH = bumpy(torus(24, 12), 0.15).smoothed(1)
SMALL = bumpy(torus(6, 5), 0.1).smoothed(0)
WRONG = {
    "a twentieth of a tube's rim turned": turned(TUBE, 6, nearest(TUBE, [0, -0.5, 1], 6)),
    "a few normals of a coarse ball turned": turned(COARSE, 10, nearest(COARSE, [1, 0.2, 0.1], 4)),
    "a twentieth of a rough mesh turned": turned(ROUGH, 6, nearest(ROUGH, [1.3, 0, 0], 15)),
    "all of a smooth box turned": turned(box(), 6, np.ones(8, bool)),
    "two normals of a small sheet sideways": exchanged(SHEET, [33, 66]),
    "gentle bumps on a coarse ball": bumpy(plain(ball(14, 9)), 0.12),
    "a thin tube stretched": torus(32, 8).but(positions=torus(32, 8).positions * [1.2, 1, 1]),
}
RIGHT = {
    "a tube": TUBE,
    "an open cone": CONE,
    "a coarse ball": COARSE,
    "a very coarse ball": plain(ball(5, 6)),
    "a rough mesh": ROUGH,
    "two weightings in one mesh": ROUGH.joined(SMALL.but(positions=SMALL.positions + 4)),
    "a hole cut through a smooth surface": cut_out_of(ROUGH, lambda p: np.linalg.norm(p - [1.3, 0, 0], axis=1) > 0.45),
    "a step": lathe(step, 8),
    "a steep hill on a plain": hill(18, 0.11, 0.12),
    "a bevel in four decimals": button(),
}


@pytest.mark.parametrize("name", WRONG)
def test_wrong_normals_are_an_error(norma, name):
    findings = found(audit(norma, "a.glb", Gltf(WRONG[name]).binary(), status=1))
    assert findings == {"normals-deviate": "error"}


@pytest.mark.parametrize("name", RIGHT)
def test_right_normals_are_no_error(norma, name):
    audit(norma, "a.glb", Gltf(RIGHT[name]).binary(), status=0)
