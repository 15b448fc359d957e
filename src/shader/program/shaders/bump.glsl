// Differences of a height texture, one texel each way, turned into a gradient on the surface by the triangle's own uv
// (Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU", 2010).
uniform samplerBuffer normaFrameNormals;
uniform sampler2D normaHeights;
uniform float normaHeightScale;
uniform bvec2 normaClamped;

float normaHeightSlope(vec2 uv, vec2 axis) {
    vec2 texel = 1.0 / vec2(textureSize(normaHeights, 0));
    vec2 ahead = uv + axis * texel, behind = uv - axis * texel;
    // Past the last texel a clamped texture is flat, which would halve the slope at its border.
    ahead = mix(ahead, min(ahead, 1.0 - 0.5 * texel), normaClamped);
    behind = mix(behind, max(behind, 0.5 * texel), normaClamped);
    float rise = textureLod(normaHeights, ahead, 0.0).x - textureLod(normaHeights, behind, 0.0).x;
    return normaHeightScale * rise / max(dot(ahead - behind, axis), 1e-9);
}

vec3 normaPixelNormal() {
    vec2 uv = normaPixelUv();
    vec2 slope = vec2(normaHeightSlope(uv, vec2(1.0, 0.0)), normaHeightSlope(uv, vec2(0.0, 1.0)));
    vec3 n = normalize(NORMA_BLEND(normaFrameNormals).xyz);
    vec3 first = mat3(normaToObject) * normaEdge(1), second = mat3(normaToObject) * normaEdge(2);
    vec3 gradient = dot(slope, normaCornerUv(1) - normaCornerUv(0)) * cross(second, n) +
                    dot(slope, normaCornerUv(2) - normaCornerUv(0)) * cross(n, first);
    return normaMatrix * normalize(n - gradient / dot(first, cross(second, n)));
}
