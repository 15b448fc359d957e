// Forward and central differences. Neighbours lie in the tangent plane, with their own normal and uv.
uniform float normaStep;
uniform mat3 normaInverseModel;

vec2 normaNeighbourUv(vec2 along, vec3 normal) {
#ifdef NORMA_SPHERE
    // Angles are taken from the centre: a driver's atan is accurate only near zero.
    vec3 outward = vec3(-normaTangent.z, 0.0, normaTangent.x);
    float ring = length(normaNormal.xz), nextRing = length(normal.xz);
    float around = atan(dot(normal, normaTangent.xyz), dot(normal, outward));
    float down = atan(nextRing * normaNormal.y - ring * normal.y, ring * nextRing + normaNormal.y * normal.y);
    return normaUv + vec2(0.5 * around, -down) / 3.14159265;
#else
    return normaUv + along.x * normaSlideT + along.y * normaSlideB;
#endif
}

vec3 normaNeighbour(vec3 p, vec3 n, vec3 offset) {
#ifdef NORMA_WORLD
    vec3 own = normaInverseModel * offset;
#else
    vec3 own = offset;
#endif
    vec2 along = vec2(dot(own, normaTangent.xyz), dot(own, cross(normaNormal, normaTangent.xyz)));
    vec3 normal = normalize(normaNormal + along.x * normaTurnT + along.y * normaTurnB);
#if defined(NORMA_CURVATURE) && defined(NORMA_WORLD)
    n = normalize(normaBefore * normal);
#elif defined(NORMA_CURVATURE)
    n = normal;
#endif
    return normaDisplace(p + offset, n, normaNeighbourUv(along, normal));
}

vec3 normaMethod(vec3 p, vec3 n, vec2 uv) {
#if defined(NORMA_ARBITRARY)
    vec3 t = abs(n.x) < 0.8 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0);
    t = normalize(t - dot(t, n) * n);
#elif defined(NORMA_WORLD)
    vec3 t = mat3(normaModel) * normaTangent.xyz;
    t = normalize(t - dot(t, n) * n);
#else
    vec3 t = normaTangent.xyz;
#endif
    vec3 alongT = normaStep * t, alongB = normaStep * cross(n, t);
#ifdef NORMA_CENTRAL
    vec3 behindT = normaNeighbour(p, n, -alongT), behindB = normaNeighbour(p, n, -alongB);
#else
    vec3 behindT = normaMoved, behindB = normaMoved;
#endif
    return normalize(cross(normaNeighbour(p, n, alongT) - behindT, normaNeighbour(p, n, alongB) - behindB));
}
