"""A normal must survive its way through a G-buffer: the target holds it, and the lighting pass reads it as written."""

import numpy as np
import pytest
from captures import PROJECTION, RIGID, VIEW, Capture, plane, sphere

GEOMETRY = """
in vec3 position, normal; uniform mat4 projection, modelView; out vec3 n, p;
void main() {
    n = mat3(modelView) * normal;
    p = (modelView * vec4(position, 1)).xyz;
    gl_Position = projection * vec4(p, 1);
}"""
WRITER = """
in vec3 n, p; layout(location = 0) out vec4 place; layout(location = 1) out vec4 stored;
vec3 octahedral(vec3 n) {
    n /= abs(n.x) + abs(n.y) + abs(n.z);
    return vec3(n.z < 0.0 ? (1.0 - abs(n.yx)) * sign(n.xy) : n.xy, 0) * 0.5 + 0.5;
}
void main() { place = vec4(p, 1); stored = vec4(%s, 1); }"""
SCREEN = "in vec3 position; out vec2 uv; void main() { uv = position.xy / 2 + 0.5; gl_Position = vec4(position, 1); }"
READER = """
in vec2 uv; uniform sampler2D positions, second; uniform mat3 turn; out vec4 colour;
vec3 unfolded(vec2 e, float fold) {
    vec3 n = vec3(e, 1.0 - abs(e.x) - abs(e.y));
    return normalize(vec3(n.xy - fold * sign(n.xy) * max(-n.z, 0.0), n.z));
}
vec3 with_z(vec2 e) { return vec3(e, sqrt(max(1.0 - dot(e, e), 0.0))); }
void main() {
    vec3 p = texture(positions, uv).xyz, texel = texture(second, uv).xyz, l = normalize(vec3(3, 4, 5) - p);
    colour = vec4(%s);
}"""
SIGNED, PACKED = "normalize(n)", "normalize(n) * 0.5 + 0.5"
OCTAHEDRAL = "octahedral(normalize(n))"
AS_IT_IS, UNPACKED = "dot(normalize(texel), l)", "dot(normalize(texel * 2.0 - 1.0), l)"


def judge(norma, written, light, **state):
    """Each result's message, or its status if it has none."""
    capture = Capture(norma)
    matrices = {"projection": PROJECTION, "modelView": VIEW @ RIGID}
    capture.add(sphere(), GEOMETRY, WRITER % written, matrices, offscreen=True, **state)
    attributes, indices = plane(1)
    textures = {"positions": {"target": 0xDE1}, "second": capture.texture(np.full((4, 4, 4), 0.7))}
    quad = {"position": attributes["position"]}, indices
    capture.add(quad, SCREEN, READER % light, {"turn": RIGID[:3, :3]}, textures=textures)
    return [result["variants"][0].get("message") or result["status"] for result in capture.judge()["results"]]


@pytest.mark.parametrize(
    "written, light",
    [
        (SIGNED, AS_IT_IS),
        (PACKED, UNPACKED),
        (PACKED, "dot(turn * (texel * 2.0 - 1.0), vec3(0.6, 0.8, 0))"),
        (PACKED, "dot(texel, vec3(0.2126, 0.7152, 0.0722))"),
        (PACKED, "max(dot(normalize(p), vec3(0.6, 0.8, 0)), 0.0)"),
        (PACKED, "dot(normalize(-p), l)"),
        (OCTAHEDRAL, "dot(unfolded(texel.xy * 2.0 - 1.0, 1.0), l)"),
        (PACKED, "dot(with_z(texel.xy * 2.0 - 1.0), l)"),
    ],
    ids=["signed", "packed", "turned", "luminance", "sun-in-a-fog", "way-to-the-eye", "octahedral", "two-channels"],
)
def test_a_pass_that_reads_what_was_written(norma, written, light):
    assert judge(norma, written, light) == ["pass"]


@pytest.mark.parametrize(
    "written, light",
    [
        (PACKED, AS_IT_IS),
        (PACKED, "max(dot(turn * texel, vec3(0.6, 0.8, 0)), 0.0)"),
        (SIGNED, UNPACKED),
        (OCTAHEDRAL, UNPACKED),
        (OCTAHEDRAL, "dot(unfolded(texel.xy, 1.0), l)"),
        (OCTAHEDRAL, "dot(unfolded(texel.xy * 2.0 - 1.0, 0.0), l)"),
        (PACKED, "dot(with_z(texel.xy), l)"),
    ],
)
def test_a_pass_that_expects_another_form(norma, written, light):
    reader, writer = judge(norma, written, light)
    assert "decode them as they were encoded" in reader
    assert writer == "pass"


@pytest.mark.parametrize(
    "written, light, targets, is_clamped",
    [(SIGNED, AS_IT_IS, 2, True), (SIGNED, AS_IT_IS, 1, False), (PACKED, UNPACKED, 3, False)],
)
def test_a_target_with_no_sign(norma, written, light, targets, is_clamped):
    (writer,) = judge(norma, written, light, unsigned_targets=targets)
    assert "no negative numbers" in writer if is_clamped else writer == "pass"
