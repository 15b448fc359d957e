// A slab that bulges a little, so that the tangent frame differs from place to place.
vec3 displace(vec3 p, vec3 n, vec2 uv) {
    return p - n * 0.03 * dot(p.xy, p.xy);
}

vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) {
    return normalize(vec3(0.06 * p.xy, 1.0));
}
