"""Causes, named from the normals alone."""

import pytest
from conftest import Norma
from planting import FAULTS, named, plant_and_check

WAVE = """
    uniform float time;
    varying vec3 vNormal;
    float height(vec2 q) {{ return 0.2 * sin(2.5 * q.x - time) * cos(1.5 * q.y); }}
    vec2 slope(vec2 q) {{
        return vec2(0.5 * cos(2.5 * q.x - time) * cos(1.5 * q.y), -0.3 * sin(2.5 * q.x - time) * sin(1.5 * q.y));
    }}
    void main() {{
        vec2 s = slope(position.xy);
        vNormal = {};
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, height(position.xy), 1.0);
    }}
"""
RIGHT = "normalMatrix * vec3(-s, 1.0)"


def skewed(norma, normal, *options, time=1.3, segments=64):
    norma.write("wave.vert", WAVE.format(normal))
    shape = f"{{type: plane, size: 6, segments: {segments}}}"
    arguments = ["wave.vert", "-u", f"time={time}", "--shape", shape, "--poses", "skewed", *options]
    return norma.variants("check", *arguments, status=None)["skewed"]


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return plant_and_check(Norma(tmp_path_factory.mktemp("planted")), "quick", 2)


@pytest.mark.slow
def test_planted_faults_are_named_with_their_parameters_and_no_correct_shader_is_blamed(cases):
    assert len(cases) == 2 * len(FAULTS)
    assert sum(cause in named(variant) for cause, _, variant in cases) >= 0.95 * len(cases)
    for cause, fault, variant in cases:
        assert cause != "none" or (variant["status"], variant["causes"]) == ("pass", [])
        for parameter in fault.keys() & {"factor", "step"}:
            (found,) = (each for each in variant["causes"] if each["id"] == cause)
            assert found[parameter] == pytest.approx(fault[parameter], rel=0.03)


@pytest.mark.parametrize(
    ("normal", "causes"),
    [
        ("vec3(-s, 1.0)", {"untransformed", "wrong-space"}),
        ("mat3(modelViewMatrix) * normal", {"stale", "world-matrix"}),
        ("mat3(modelViewMatrix) * vec3(-0.4 * s, 1.0)", {"slope-scale", "world-matrix"}),
        ("normalMatrix * vec3(3.0 * s, 1.0)", {"slope-scale", "slope-sign"}),
        ("normalMatrix * vec3(s * vec2(-1, 1), 1.0) * step(0.1, uv.x)", {"not-finite", "slope-sign"}),
    ],
)
def test_two_mistakes_at_once_are_both_named(norma, normal, causes):
    assert set(named(skewed(norma, normal))) == causes


@pytest.mark.parametrize(
    "normal",
    [
        "vec3(-s, 1.0) * normalMatrix",
        "normalMatrix * vec3(-slope(position.xy + vec2(0.3, 1.0)), 1.0)",
        "normalMatrix * vec3(-s.x, 0.0, 1.0)",
        "normalMatrix * vec3(-s + 0.1 * sin(9.0 * position.yx), 1.0)",
    ],
)
def test_a_mistake_outside_the_table_is_unknown(norma, normal):
    assert named(skewed(norma, normal)) == ["unknown"]


def test_one_wild_vertex_is_a_fault(norma):
    variant = skewed(norma, f"{RIGHT} + (distance(uv, vec2(0.25)) < 0.001 ? vec3(3.0, 0.0, 0.0) : vec3(0.0))")
    assert variant["vertex"]["over"] < 0.001
    assert (variant["status"], named(variant)) == ("fail", ["unknown"])


def test_a_large_time_is_blamed_on_fp32(norma):
    assert not skewed(norma, RIGHT)["notes"]
    assert "fp32 itself is the limit" in skewed(norma, RIGHT, time=3e5)["notes"][0]
    (cause,) = skewed(norma, RIGHT, time=3e6)["causes"]
    assert cause["id"] == "unknown" and "fp32" in cause["message"]


def test_a_fold_is_noted(norma):
    norma.write(
        "fold.yaml",
        """
        objects:
          - shape: plane
            displace:
              code: |
                vec3 displace(vec3 p, vec3 n, vec2 uv) { return p + 0.2 * vec3(cos(6.0 * p.x), 0, sin(6.0 * p.x)); }
        variants: [{name: auto, normals: auto}]
        """,
    )
    assert "folds over" in norma.variants("check", "fold.yaml")["auto"]["notes"][0]


@pytest.mark.parametrize(
    ("vertex", "fragment", "causes"),
    [
        (RIGHT, "normalize(vNormal)", ["none"]),
        (f"normalize({RIGHT})", "normalize(vNormal)", ["none"]),
        (f"normalize({RIGHT})", "0.9 * normalize(vNormal)", ["not-unit"]),
        ("normalMatrix * vec3(s, 1.0)", "normalize(vNormal)", ["slope-sign"]),
    ],
)
def test_interpolating_exact_normals_on_a_coarse_mesh_is_only_a_note(norma, vertex, fragment, causes):
    norma.write("pass.frag", f"varying vec3 vNormal; void main() {{ gl_FragColor = vec4(0.5 * {fragment} + 0.5, 1); }}")
    variant = skewed(norma, vertex, "--fragment", "pass.frag", segments=16)
    assert variant["pixel"]["over"] > 0.1
    assert named(variant) == causes
    assert any("coarse mesh" in note for note in variant["notes"]) == (causes != ["slope-sign"])


def test_a_step_is_blamed_only_on_code_that_takes_differences(norma):
    """On one sine, central differences with a step of 0.4 scale the slope by sin(1) = 0.84."""
    shader = """
        varying vec3 vNormal;
        float h(float x) {{ return 0.4 * sin(2.5 * x); }}
        void main() {{
            vNormal = normalMatrix * vec3(-({}), 0.0, 1.0);
            gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, h(position.x), 1.0);
        }}"""

    def causes(slope):
        norma.write("sine.vert", shader.format(slope))
        found = norma.variants("check", "sine.vert", "--poses", "identity", status=1)["identity"]["causes"]
        return {cause["id"]: cause.get("either") for cause in found}

    assert causes("0.84147 * cos(2.5 * position.x)") == {"slope-scale": None}
    assert causes("(h(position.x + 0.4) - h(position.x - 0.4)) / 0.8") == {"step-too-large": None}


def test_causes_that_fit_alike_are_alternatives_and_two_at_once_are_not(norma):
    """Along a diagonal wave, exchanging the two slopes negates both."""
    assert not any("either" in cause for cause in skewed(norma, "vec3(-s, 1.0)")["causes"])
    norma.write(
        "diagonal.vert",
        """
        varying vec3 vNormal;
        void main() {
            float phase = 3.0 * (position.x - position.y);
            vNormal = normalMatrix * vec3(vec2(0.6, -0.6) * cos(phase), 1.0);
            gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, 0.2 * sin(phase), 1.0);
        }""",
    )
    causes = norma.variants("check", "diagonal.vert", "--poses", "skewed", status=1)["skewed"]["causes"]
    assert {cause["id"]: cause["either"] for cause in causes} == {"slope-sign": 1, "axes-swapped": 1}
